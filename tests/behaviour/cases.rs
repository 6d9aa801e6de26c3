//! fixtures/data/cases.json: small inputs that other protobuf libraries got wrong, each with the result of Google's
//! runtime.

use serde_json::Value;
use tagwire::{DecodeOwned, Message, text};

use crate::case_types::{Awkward, Choice, Holder, Known, Lists, Maps, Point, Scalars, Shuffled};
use crate::support::hex;

pub fn cases() -> Vec<Value> {
    let file: Value = serde_json::from_str(include_str!("../fixtures/data/cases.json")).unwrap();
    file["cases"].as_array().unwrap().clone()
}

/// Calls `function::<M>(case, ..)`, where `M` is the case's message.
macro_rules! with_message {
    ($function:ident($case:expr $(, $argument:expr)*)) => {
        match $case["message"].as_str().unwrap() {
            "cases.Awkward" => $function::<Awkward>($case $(, $argument)*),
            "cases.Choice" => $function::<Choice>($case $(, $argument)*),
            "cases.Holder" => $function::<Holder>($case $(, $argument)*),
            "cases.Known" => $function::<Known>($case $(, $argument)*),
            "cases.Lists" => $function::<Lists>($case $(, $argument)*),
            "cases.Maps" => $function::<Maps>($case $(, $argument)*),
            "cases.Point" => $function::<Point>($case $(, $argument)*),
            "cases.Scalars" => $function::<Scalars>($case $(, $argument)*),
            "cases.Shuffled" => $function::<Shuffled>($case $(, $argument)*),
            other => panic!("no Rust type for {other}"),
        }
    };
}

pub(crate) use with_message;

fn recode<M: Message + DecodeOwned>(case: &Value, input: &Value) {
    let id = &case["id"];
    let message = M::decode(&hex(input.as_str().unwrap())).unwrap_or_else(|error| panic!("{id}: {error}"));
    let bytes = message.encode_to_vec();
    assert_eq!(hex::encode(&bytes), case["expected"]["hex"], "{id}: {}", case["fault"]);
    assert_eq!(message.encoded_len(), bytes.len(), "{id}");
}

#[test]
fn binary_inputs_give_the_expected_bytes() {
    let binary: Vec<_> = cases().into_iter().filter(|case| case["input_kind"] == "hex").collect();
    assert_eq!(binary.len(), 15);
    for case in &binary {
        with_message!(recode(case, &case["input"]));
    }
}

fn through_text<M: for<'de> text::FromText<'de>>(case: &Value) {
    let (id, expected) = (&case["id"], &case["expected"]);
    let print = |message: &M| text::to_string_with(message, &text::PrintOptions::new().single_line(true)).unwrap();
    let message: M = text::from_str(case["input"].as_str().unwrap()).unwrap_or_else(|error| panic!("{id}: {error}"));
    assert_eq!(hex::encode(message.encode_to_vec()), expected["hex"], "{id}: {}", case["fault"]);
    assert_eq!(print(&message), expected["text"], "{id}");
}

#[test]
fn text_inputs_give_the_expected_bytes_and_text() {
    let texts: Vec<_> = cases().into_iter().filter(|case| case["input_kind"] == "text").collect();
    assert_eq!(texts.len(), 2);
    for case in &texts {
        with_message!(through_text(case));
    }
}

#[test]
fn expected_bytes_survive_a_round_trip() {
    let accepted: Vec<_> = cases().into_iter().filter(|case| case["expected"] != "error").collect();
    assert_eq!(accepted.len(), 33);
    for case in &accepted {
        with_message!(recode(case, &case["expected"]["hex"]));
    }
}
