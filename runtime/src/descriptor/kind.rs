//! The vocabulary of a field: the type of its values, how many it holds, and its default.

use super::{EnumDescriptor, MessageDescriptor};
use crate::wire::WireType;

/// One of protobuf's fifteen scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "each variant is the protobuf type of that name")]
pub enum Scalar {
    Double,
    Float,
    Int32,
    Int64,
    Uint32,
    Uint64,
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    Sfixed32,
    Sfixed64,
    Bool,
    String,
    Bytes,
}

impl Scalar {
    /// The type's keyword in a .proto file.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Double => "double",
            Self::Float => "float",
            Self::Int32 => "int32",
            Self::Int64 => "int64",
            Self::Uint32 => "uint32",
            Self::Uint64 => "uint64",
            Self::Sint32 => "sint32",
            Self::Sint64 => "sint64",
            Self::Fixed32 => "fixed32",
            Self::Fixed64 => "fixed64",
            Self::Sfixed32 => "sfixed32",
            Self::Sfixed64 => "sfixed64",
            Self::Bool => "bool",
            Self::String => "string",
            Self::Bytes => "bytes",
        }
    }

    /// Whether a list of this type can be packed: all but strings and bytes.
    pub const fn is_packable(self) -> bool {
        !matches!(self, Self::String | Self::Bytes)
    }

    /// The wire type of one value.
    #[inline(always)]
    pub(crate) const fn wire_type(self) -> WireType {
        match self {
            Self::Bool | Self::Int32 | Self::Int64 | Self::Uint32 | Self::Uint64 | Self::Sint32 | Self::Sint64 => {
                WireType::Varint
            }
            Self::Fixed32 | Self::Sfixed32 | Self::Float => WireType::Fixed32,
            Self::Fixed64 | Self::Sfixed64 | Self::Double => WireType::Fixed64,
            Self::String | Self::Bytes => WireType::Len,
        }
    }

    /// The value of an unset field that declares no default.
    pub const fn zero(self) -> DefaultValue<'static> {
        match self {
            Self::Double => DefaultValue::F64(0.0),
            Self::Float => DefaultValue::F32(0.0),
            Self::Int32 | Self::Sint32 | Self::Sfixed32 => DefaultValue::I32(0),
            Self::Int64 | Self::Sint64 | Self::Sfixed64 => DefaultValue::I64(0),
            Self::Uint32 | Self::Fixed32 => DefaultValue::U32(0),
            Self::Uint64 | Self::Fixed64 => DefaultValue::U64(0),
            Self::Bool => DefaultValue::Bool(false),
            Self::String => DefaultValue::String(""),
            Self::Bytes => DefaultValue::Bytes(&[]),
        }
    }
}

/// The type of a field's values: of its elements if it is a list, and of its values if it is a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind<'p> {
    /// A number, a bool, a string or bytes.
    Scalar(Scalar),
    /// An enum, open or closed.
    Enum(EnumDescriptor<'p>),
    /// A message. [`FieldDescriptor::is_group`](super::FieldDescriptor::is_group) tells how it is framed.
    Message(MessageDescriptor<'p>),
}

impl<'p> Kind<'p> {
    /// The message type, if this is one.
    pub fn as_message(self) -> Option<MessageDescriptor<'p>> {
        if let Self::Message(message) = self { Some(message) } else { None }
    }

    /// The enum type, if this is one.
    pub fn as_enum(self) -> Option<EnumDescriptor<'p>> {
        if let Self::Enum(enumeration) = self { Some(enumeration) } else { None }
    }

    /// Whether a list of this type can be packed: numbers, bools and enums.
    pub fn is_packable(self) -> bool {
        match self {
            Self::Scalar(scalar) => scalar.is_packable(),
            Self::Enum(_) => true,
            Self::Message(_) => false,
        }
    }
}

/// The scalar's keyword, or the full name of the enum or message.
impl core::fmt::Display for Kind<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Enum(enumeration) => f.write_str(&enumeration.full_name()),
            Self::Message(message) => f.write_str(&message.full_name()),
        }
    }
}

/// How many values a field holds, and whether it knows if it is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// One value that is always there: a bare Rust field, or a plain proto3 scalar.
    Implicit,
    /// One value or none. Members of oneofs have this shape, and so do a pool's singular message fields.
    Optional,
    /// One value, whose absence fails decoding.
    Required,
    /// A list.
    Repeated {
        /// Whether it is written as one length-delimited run. Both forms are read.
        packed: bool,
    },
    /// A map. Its entry message is implied, and has no descriptor.
    Map {
        /// The type of the keys.
        key: Scalar,
    },
}

/// The value that a scalar or enum field reads as while it is unset.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant holds the Rust type of that name")]
pub enum DefaultValue<'p> {
    Bool(bool),
    I32(i32),
    I64(i64),
    U32(u32),
    U64(u64),
    F32(f32),
    F64(f64),
    String(&'p str),
    Bytes(&'p [u8]),
    /// The number of an enum's value.
    Enum(i32),
}
