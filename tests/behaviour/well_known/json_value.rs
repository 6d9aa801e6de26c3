//! `Struct` and `Value`, to and from serde_json.

use serde_json::{Value as Json, json};
use tagwire::well_known::{ListValue, NullValue, Struct, Value, borrowed};
use tagwire::{Arena, Message};

#[test]
fn every_kind_goes_there_and_back() {
    let json = json!({"a": [null, true, "s", 1, -2, 0.5, -0.0, 1e300, 1_u64 << 63], "b": {}});
    let scalars: [Value; 4] = [NullValue::NullValue.into(), true.into(), "s".into(), 1.into()];
    let numbers = [-2.0, 0.5, -0.0, 1e300, 2_f64.powi(63)].map(Value::from);
    let list = ListValue::from_iter(scalars.into_iter().chain(numbers));
    let object = Struct::from_iter([("a", Value::from(list)), ("b", Struct::default().into())]);
    assert_eq!(Struct::try_from(json.clone()).as_ref(), Ok(&object));
    assert_eq!(Json::try_from(&object).unwrap().to_string(), json.to_string());

    let (bytes, arena) = (object.encode_to_vec(), Arena::new());
    assert_eq!(Json::try_from(&borrowed::Struct::decode_in(&bytes, &arena).unwrap()), Ok(json));
}

#[test]
fn what_the_other_side_cannot_hold_is_an_error_with_its_path() {
    let error = Value::try_from(json!({"ids": [1, 9_007_199_254_740_993_u64]})).unwrap_err();
    assert_eq!(error.to_string(), r#"["ids"][1]: a double cannot hold 9007199254740993 exactly; give it as a string"#);
    assert!(Value::try_from(json!(u64::MAX)).is_err());
    assert!(Struct::try_from(json!([])).is_err() && ListValue::try_from(json!({})).is_err());

    let error = Json::try_from(&ListValue::from_iter([1.0, f64::NAN])).unwrap_err();
    assert_eq!(error.to_string(), "[1]: JSON has no number NaN");
    assert!(Json::try_from(&Value::from(f64::INFINITY)).is_err() && Json::try_from(&Value::default()).is_err());
}
