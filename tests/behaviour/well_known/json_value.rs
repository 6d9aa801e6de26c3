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

#[test]
fn an_integer_of_any_size_is_kept_or_refused() {
    for (digits, is_exact) in [
        ("9007199254740992", true),
        ("9223372036854775807", false),
        ("170141183460469231731687303715884105727", false),
        ("340282366920938463463374607431768211456", true),
        ("-340282366920938463463374607431768211457", false),
    ] {
        let json: Json = serde_json::from_str(digits).unwrap();
        // Without its feature `arbitrary_precision`, serde_json has made a float of the larger ones.
        let printed = json.to_string();
        let is_float = printed != digits;
        assert_eq!(Value::try_from(json).is_ok(), is_exact || is_float, "{digits}");
    }
}

#[test]
fn a_value_that_is_too_deep_for_the_stack_is_an_error() {
    let deep = (0..100_000).fold(Value::from(1), |inner, _| ListValue::from_iter([inner]).into());
    assert_eq!(Json::try_from(&deep).unwrap_err().kind(), tagwire::reflect::ReflectErrorKind::Limit);
    // Dropping it would recurse too.
    std::mem::forget(deep);
}
