//! `Value`, `Struct` and `ListValue` to and from `serde_json::Value`.
//!
//! No number is rounded on the way: one that the other side cannot hold is an error. So is a value that is nested
//! too deeply for the stack.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::{Map, Number, Value as Json};

use super::stack::Stack;
use crate::field::AsValue;
use crate::field::adapter::{Adapted, Adapter};
use crate::field::encoding::{As, NoOption};
use crate::reflect::{ReflectError, ReflectErrorKind};
use crate::well_known::{ListValue, NullValue, Struct, Value, borrowed, value};

/// Converts a value that is inside another.
trait Convert<T> {
    fn convert(self, stack: Stack) -> Result<T, ReflectError>;
}

impl Convert<Value> for Json {
    fn convert(self, stack: Stack) -> Result<Value, ReflectError> {
        stack.check()?;
        Ok(match self {
            Self::Null => NullValue::NullValue.into(),
            Self::Bool(flag) => flag.into(),
            Self::Number(number) => to_double(&number)?.into(),
            Self::String(text) => text.into(),
            Self::Array(values) => elements::<Value, ListValue>(values, stack)?.into(),
            Self::Object(object) => members::<Value, Struct>(object, stack)?.into(),
        })
    }
}

/// Fails on an integer that a double cannot hold exactly.
impl TryFrom<Json> for Value {
    type Error = ReflectError;

    fn try_from(json: Json) -> Result<Self, ReflectError> {
        json.convert(Stack::here())
    }
}

/// Fails on an integer that a double cannot hold exactly.
impl TryFrom<Map<String, Json>> for Struct {
    type Error = ReflectError;

    fn try_from(object: Map<String, Json>) -> Result<Self, ReflectError> {
        members::<Value, _>(object, Stack::here())
    }
}

/// Fails on anything but an object, and on an integer that a double cannot hold exactly.
impl TryFrom<Json> for Struct {
    type Error = ReflectError;

    fn try_from(json: Json) -> Result<Self, ReflectError> {
        let Json::Object(object) = json else { return Err(expected("a Struct needs a JSON object")) };
        object.try_into()
    }
}

/// Fails on anything but an array, and on an integer that a double cannot hold exactly.
impl TryFrom<Json> for ListValue {
    type Error = ReflectError;

    fn try_from(json: Json) -> Result<Self, ReflectError> {
        let Json::Array(values) = json else { return Err(expected("a ListValue needs a JSON array")) };
        elements::<Value, _>(values, Stack::here())
    }
}

macro_rules! to_json {
    (@public $($from:ty),*) => {$(
        /// Fails on a NaN, an infinity, or a `Value` with no kind. A whole number becomes an integer.
        impl TryFrom<&$from> for Json {
            type Error = ReflectError;

            fn try_from(from: &$from) -> Result<Self, ReflectError> {
                from.convert(Stack::here())
            }
        }
    )*};
    ($($value:ty, $object:ty, $list:ty, $kind:path;)*) => {$(
        impl Convert<Json> for &$value {
            fn convert(self, stack: Stack) -> Result<Json, ReflectError> {
                use $kind as Kind;
                stack.check()?;
                match self.kind.as_ref().ok_or_else(|| ReflectError::invalid_value("a Value has no kind set"))? {
                    Kind::NullValue(_) => Ok(Json::Null),
                    Kind::NumberValue(number) => from_double(*number).map(Json::Number),
                    Kind::StringValue(text) => Ok(text[..].into()),
                    Kind::BoolValue(flag) => Ok(Json::Bool(*flag)),
                    Kind::StructValue(object) => object.convert(stack),
                    Kind::ListValue(list) => list.convert(stack),
                }
            }
        }

        impl Convert<Json> for &$object {
            fn convert(self, stack: Stack) -> Result<Json, ReflectError> {
                members(self.fields.iter().map(|(key, value)| (key[..].into(), value)), stack).map(Json::Object)
            }
        }

        impl Convert<Json> for &$list {
            fn convert(self, stack: Stack) -> Result<Json, ReflectError> {
                elements::<Json, Vec<_>>(self.values.iter(), stack).map(Json::Array)
            }
        }

        to_json!(@public $value, $object, $list);
    )*};
}

to_json! {
    Value, Struct, ListValue, value::Kind;
    borrowed::Value<'_>, borrowed::Struct<'_>, borrowed::ListValue<'_>, borrowed::value::Kind;
}

fn expected(reason: &str) -> ReflectError {
    ReflectError::new(ReflectErrorKind::WrongType, reason)
}

fn members<T, C: FromIterator<(String, T)>>(
    members: impl IntoIterator<Item = (String, impl Convert<T>)>,
    stack: Stack,
) -> Result<C, ReflectError> {
    let converted = members.into_iter().map(|(key, value)| match value.convert(stack) {
        Ok(value) => Ok((key, value)),
        Err(error) => Err(error.in_entry(&key.into())),
    });
    converted.collect()
}

fn elements<T, C: FromIterator<T>>(
    values: impl IntoIterator<Item = impl Convert<T>>,
    stack: Stack,
) -> Result<C, ReflectError> {
    (0..).zip(values).map(|(index, value)| value.convert(stack).map_err(|error| error.in_element(index))).collect()
}

fn to_double(number: &Number) -> Result<f64, ReflectError> {
    // Under serde_json's `arbitrary_precision` an integer may have any size, so a large one is compared by its digits.
    let exact = |double: &f64| {
        double.abs() < (1u64 << 53) as f64 || {
            let digits = number.to_string();
            digits.contains(['.', 'e', 'E']) || digits == format!("{double:.0}")
        }
    };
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

/// The adapter that makes `serde_json`'s value and its object fields.
pub enum Document {}

macro_rules! fields {
    ($($type:ty as $proto:ty, $from:expr;)*) => {$(
        impl<P: NoOption> AsValue<As<P>> for $type {
            type Codec = Adapted<Document, <$proto as AsValue>::Codec>;
        }

        impl Adapter<$type> for Document {
            type Proto = $proto;
            type Error = ReflectError;
            const ACCEPTS_ZERO: bool = true;

            fn empty() -> $type {
                <$type>::default()
            }

            /// What a double cannot hold is left out. It fails to encode.
            fn to_proto(json: &$type) -> $proto {
                Self::try_to_proto(json).unwrap_or_default()
            }

            fn try_to_proto(json: &$type) -> Result<$proto, ReflectError> {
                json.clone().try_into()
            }

            fn from_proto(proto: $proto) -> Result<$type, ReflectError> {
                $from(proto)
            }

            fn duplicate(json: &$type) -> $type {
                json.clone()
            }
        }
    )*};
}

fields! {
    Json as Value, |value: Value| if value.kind.is_none() { Ok(Json::Null) } else { Json::try_from(&value) };
    Map<String, Json> as Struct, |object: Struct| members(object.fields.iter().map(|(key, value)| (key.clone(), value)), Stack::here());
}
