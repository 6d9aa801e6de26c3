//! Making `Value`, `Struct` and `ListValue` from Rust's own values.

use alloc::string::String;

use super::value::Kind;
use super::{ListValue, NullValue, Struct, Value};

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }
}

macro_rules! values {
    ($($variant:ident: $($type:ty),*;)*) => {$($(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Kind::$variant(value.into()).into()
            }
        }
    )*)*};
}

// A double cannot hold every 64-bit integer, so those are left out.
values! {
    NullValue: NullValue;
    NumberValue: f64, f32, i32, u32;
    StringValue: String, &str;
    BoolValue: bool;
    StructValue: Struct;
    ListValue: ListValue;
}

impl<K: Into<String>, V: Into<Value>> FromIterator<(K, V)> for Struct {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(members: I) -> Self {
        Self { fields: members.into_iter().map(|(key, value)| (key.into(), value.into())).collect(), ..Self::default() }
    }
}

impl<V: Into<Value>> FromIterator<V> for ListValue {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        Self { values: values.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}
