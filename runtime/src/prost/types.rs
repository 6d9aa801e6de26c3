//! Google's types in the shape that `prost_types` gives them: with no member for unknown fields.
//!
//! Each converts to and from its namesake in [`well_known`], which has the methods.

use super::EnumNumber;
use crate::{Message, well_known};
use alloc::{collections::BTreeMap, string::String, vec::Vec};

#[doc(no_inline)]
pub use crate::well_known::{
    Duration, NullValue, TimeError as DurationError, TimeError as TimestampError, Timestamp,
    descriptor::FileDescriptorSet,
};

macro_rules! messages {
    ($($(#[$attribute:meta])* pub struct $name:ident $fields:tt)*) => {$(
        #[derive(Message, Clone, Debug, Default, PartialEq)]
        #[message(package = "google.protobuf", no_builder, no_accessors)]
        #[cfg_attr(feature = "serde", message(serde))]
        $(#[$attribute])*
        pub struct $name $fields
    )*};
}

messages! {
    /// An encoded message of any type.
    #[derive(Eq, Hash)]
    pub struct Any {
        /// A URL that ends in `/` and the full name of the message's type.
        #[field(1)] pub type_url: String,
        /// The encoded message.
        #[field(2)] pub value: Vec<u8>,
    }

    /// A set of fields.
    #[derive(Eq, Hash)]
    pub struct FieldMask {
        /// The path of each field, with `.` between its names.
        #[field(1)] pub paths: Vec<String>,
    }

    /// A JSON object.
    pub struct Struct {
        /// Its members.
        #[field(1)] pub fields: BTreeMap<String, Value>,
    }

    /// A JSON value.
    pub struct Value {
        /// What it is.
        #[field(oneof(1, 2, 3, 4, 5, 6))] pub kind: Option<value::Kind>,
    }

    /// A JSON array.
    pub struct ListValue {
        /// Its elements.
        #[field(1)] pub values: Vec<Value>,
    }
}

/// The types inside [`Value`].
pub mod value {
    use super::{EnumNumber, ListValue, NullValue, String, Struct};

    /// What a [`Value`](super::Value) is.
    #[derive(crate::Oneof, Clone, Debug, PartialEq)]
    #[allow(clippy::enum_variant_names, reason = "they are the schema's")]
    pub enum Kind {
        /// `null`.
        #[field(1, with = EnumNumber<NullValue>)]
        NullValue(i32),
        /// A number.
        #[field(2)]
        NumberValue(f64),
        /// A string.
        #[field(3)]
        StringValue(String),
        /// `true` or `false`.
        #[field(4)]
        BoolValue(bool),
        /// An object.
        #[field(5)]
        StructValue(Struct),
        /// An array.
        #[field(6)]
        ListValue(ListValue),
    }
}

#[cfg(feature = "reflect")]
impl Any {
    /// Packs a message.
    ///
    /// # Errors
    ///
    /// As [`Message::try_encode_to_vec`].
    pub fn from_msg<M: super::Name>(message: &M) -> Result<Self, crate::EncodeError> {
        let mut value = Vec::new();
        message.encode(&mut value)?;
        Ok(Self { type_url: M::type_url(), value })
    }

    /// Unpacks a message.
    ///
    /// # Errors
    ///
    /// If this holds another type, or if the message does not decode.
    pub fn to_msg<M: super::Name>(&self) -> Result<M, crate::DecodeError> {
        let any = well_known::borrowed::Any { type_url: &self.type_url, ..Default::default() };
        let expected = M::full_name();
        if any.type_name() == Some(&expected) {
            return M::decode(&self.value[..]);
        }
        let found = crate::wire::error::shortened(&self.type_url, 200);
        let detail = alloc::format!("expected an Any of {expected}, found one with the type URL {found:?}");
        Err(crate::DecodeError::new(crate::DecodeErrorKind::InvalidValue, 0, detail))
    }
}

macro_rules! values_from {
    ($($($type:ty),* => |$value:ident| $kind:expr;)*) => {$($(
        impl From<$type> for Value {
            #[allow(clippy::useless_conversion, reason = "only some of the types need it")]
            fn from($value: $type) -> Self {
                Self { kind: Some($kind) }
            }
        }
    )*)*};
}

values_from! {
    value::Kind => |kind| kind;
    bool => |flag| value::Kind::BoolValue(flag);
    u8, u16, u32, i8, i16, i32, f32, f64 => |number| value::Kind::NumberValue(number.into());
    String, &str => |text| value::Kind::StringValue(text.into());
    Vec<Value> => |values| value::Kind::ListValue(ListValue { values });
    BTreeMap<String, Value> => |fields| value::Kind::StructValue(Struct { fields });
}

/// Converts between the types of the module `$from` and their namesakes in `$to`.
macro_rules! conversions {
    ($from:ident => $to:ident) => {
        #[allow(clippy::needless_update, clippy::useless_conversion, reason = "only one side needs them")]
        const _: () = {
            impl From<$from::Any> for $to::Any {
                fn from(any: $from::Any) -> Self {
                    Self { type_url: any.type_url, value: any.value, ..Self::default() }
                }
            }

            impl From<$from::FieldMask> for $to::FieldMask {
                fn from(mask: $from::FieldMask) -> Self {
                    Self { paths: mask.paths, ..Self::default() }
                }
            }

            impl From<$from::Struct> for $to::Struct {
                fn from(object: $from::Struct) -> Self {
                    let fields = object.fields.into_iter().map(|(key, value)| (key, value.into()));
                    Self { fields: fields.collect(), ..Self::default() }
                }
            }

            impl From<$from::ListValue> for $to::ListValue {
                fn from(list: $from::ListValue) -> Self {
                    Self { values: list.values.into_iter().map(Into::into).collect(), ..Self::default() }
                }
            }

            impl From<$from::Value> for $to::Value {
                fn from(value: $from::Value) -> Self {
                    use {$from::value::Kind as Old, $to::value::Kind as New};
                    let kind = value.kind.map(|kind| match kind {
                        Old::NullValue(number) => New::NullValue(number.into()),
                        Old::NumberValue(number) => New::NumberValue(number),
                        Old::StringValue(text) => New::StringValue(text),
                        Old::BoolValue(flag) => New::BoolValue(flag),
                        Old::StructValue(object) => New::StructValue(object.into()),
                        Old::ListValue(list) => New::ListValue(list.into()),
                    });
                    Self { kind, ..Self::default() }
                }
            }
        };
    };
}

#[cfg(feature = "prost")]
pub(super) use conversions;

use super::types;
conversions!(types => well_known);
conversions!(well_known => types);
