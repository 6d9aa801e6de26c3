//! `Value`, `Struct` and `ListValue` to and from `serde_json::Value`.
//!
//! No number is rounded on the way: one that the other side cannot hold is an error.

use alloc::string::String;
use alloc::vec::Vec;

use serde_json::{Map, Number, Value as Json};

use crate::reflect::{ReflectError, ReflectErrorKind};
use crate::well_known::{ListValue, NullValue, Struct, Value, borrowed, value};

/// Fails on an integer that a double cannot hold exactly.
impl TryFrom<Json> for Value {
    type Error = ReflectError;

    fn try_from(json: Json) -> Result<Self, ReflectError> {
        Ok(match json {
            Json::Null => NullValue::NullValue.into(),
            Json::Bool(flag) => flag.into(),
            Json::Number(number) => to_double(&number)?.into(),
            Json::String(text) => text.into(),
            Json::Array(_) => ListValue::try_from(json)?.into(),
            Json::Object(members) => Struct::try_from(members)?.into(),
        })
    }
}

/// Fails on an integer that a double cannot hold exactly.
impl TryFrom<Map<String, Json>> for Struct {
    type Error = ReflectError;

    fn try_from(members: Map<String, Json>) -> Result<Self, ReflectError> {
        members.into_iter().map(|(key, json)| member(key, Value::try_from(json))).collect()
    }
}

/// Fails on anything but an object, and on an integer that a double cannot hold exactly.
impl TryFrom<Json> for Struct {
    type Error = ReflectError;

    fn try_from(json: Json) -> Result<Self, ReflectError> {
        let Json::Object(members) = json else { return Err(expected("a Struct needs a JSON object")) };
        members.try_into()
    }
}

/// Fails on anything but an array, and on an integer that a double cannot hold exactly.
impl TryFrom<Json> for ListValue {
    type Error = ReflectError;

    fn try_from(json: Json) -> Result<Self, ReflectError> {
        let Json::Array(values) = json else { return Err(expected("a ListValue needs a JSON array")) };
        elements(values.into_iter().map(Value::try_from))
    }
}

macro_rules! to_json {
    ($($value:ty, $object:ty, $list:ty, $kind:path;)*) => {$(
        /// Fails on a NaN, an infinity, or a `Value` with no kind. A whole number becomes an integer.
        impl TryFrom<&$value> for Json {
            type Error = ReflectError;

            fn try_from(value: &$value) -> Result<Self, ReflectError> {
                use $kind as Kind;
                match value.kind.as_ref().ok_or_else(|| ReflectError::invalid_value("a Value has no kind set"))? {
                    Kind::NullValue(_) => Ok(Self::Null),
                    Kind::NumberValue(number) => from_double(*number).map(Self::Number),
                    Kind::StringValue(text) => Ok(text[..].into()),
                    Kind::BoolValue(flag) => Ok(Self::Bool(*flag)),
                    Kind::StructValue(object) => object.try_into(),
                    Kind::ListValue(list) => list.try_into(),
                }
            }
        }

        /// Fails if one of its values does.
        impl TryFrom<&$object> for Json {
            type Error = ReflectError;

            fn try_from(object: &$object) -> Result<Self, ReflectError> {
                let members = object.fields.iter().map(|(key, value)| member(key[..].into(), value.try_into()));
                members.collect::<Result<_, _>>().map(Self::Object)
            }
        }

        /// Fails if one of its values does.
        impl TryFrom<&$list> for Json {
            type Error = ReflectError;

            fn try_from(list: &$list) -> Result<Self, ReflectError> {
                elements::<Self, Vec<_>>(list.values.iter().map(Self::try_from)).map(Self::Array)
            }
        }
    )*};
}

to_json! {
    Value, Struct, ListValue, value::Kind;
    borrowed::Value<'_>, borrowed::Struct<'_>, borrowed::ListValue<'_>, borrowed::value::Kind;
}

fn expected(reason: &str) -> ReflectError {
    ReflectError::new(ReflectErrorKind::WrongType, reason)
}

fn member<T>(key: String, value: Result<T, ReflectError>) -> Result<(String, T), ReflectError> {
    let value = value.map_err(|error| error.in_entry(&key.as_str().into()))?;
    Ok((key, value))
}

fn elements<T, C: FromIterator<T>>(values: impl Iterator<Item = Result<T, ReflectError>>) -> Result<C, ReflectError> {
    values.enumerate().map(|(index, value)| value.map_err(|error| error.in_element(index))).collect()
}

fn to_double(number: &Number) -> Result<f64, ReflectError> {
    let exact = |double: &f64| number.as_i128().is_none_or(|integer| *double as i128 == integer);
    number.as_f64().filter(exact).ok_or_else(|| {
        ReflectError::invalid_value(format_args!("a double cannot hold {number} exactly; give it as a string"))
    })
}

fn from_double(double: f64) -> Result<Number, ReflectError> {
    let integer = double as i128;
    let whole =
        Number::from_i128(integer).filter(|_| (integer as f64).to_bits() == double.to_bits() && integer != i128::MAX);
    whole
        .or_else(|| Number::from_f64(double))
        .ok_or_else(|| ReflectError::invalid_value(format_args!("JSON has no number {double}")))
}
