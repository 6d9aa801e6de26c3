//! The JSON side of fixtures/data/cases.json.

use serde_json::Value;
use tagwire::json::{self, FromJson};
use tagwire::reflect::DynamicMessage;

use super::refusal;
use crate::case_types::*;
use crate::cases::{cases, with_message};
use crate::support::hex;

fn parse<M: for<'de> FromJson<'de>>(case: &Value, input: &Value) {
    let (id, input) = (&case["id"], input.as_str().unwrap());
    if case["expected"] == "error" {
        refusal::<M>(input);
        return;
    }
    let message = json::from_str::<M>(input).unwrap_or_else(|error| panic!("{id}: {error}"));
    assert_eq!(hex::encode(message.encode_to_vec()), case["expected"]["hex"], "{id}: {}", case["fault"]);
    assert_eq!(
        json::from_str_dynamic(M::descriptor(), input).unwrap().encode_to_vec(),
        message.encode_to_vec(),
        "{id}"
    );
}

fn print<M: for<'de> FromJson<'de>>(case: &Value) {
    let (bytes, expected) = (hex(case["expected"]["hex"].as_str().unwrap()), case["expected"]["json"].as_str());
    // Python ends a whole number in a `Value` with `.0`, which the cases do not ask for.
    let expected =
        expected.map(|json| if json.starts_with(r#"{"value":"#) { json.replace(".0}", "}") } else { json.into() });
    let dynamic = DynamicMessage::decode(M::descriptor(), &bytes).unwrap();
    for printed in [json::to_string(&M::decode(&bytes).unwrap()), json::to_string(&dynamic)] {
        assert_eq!(printed.ok(), expected, "{}: {}", case["id"], case["fault"]);
    }
}

#[test]
fn json_inputs_give_the_expected_bytes_or_an_error() {
    let inputs: Vec<_> = cases().into_iter().filter(|case| case["input_kind"] == "json").collect();
    assert_eq!(inputs.len(), 18);
    for case in &inputs {
        with_message!(parse(case, &case["input"]));
    }
}

#[test]
fn expected_bytes_print_as_the_expected_json() {
    let accepted: Vec<_> = cases().into_iter().filter(|case| case["expected"] != "error").collect();
    assert_eq!(accepted.len(), 33);
    for case in &accepted {
        with_message!(print(case));
    }
}
