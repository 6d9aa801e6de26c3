//! The value of a field whose type is known only at run time.
//!
//! A value borrows from its message wherever it can, so reading allocates nothing. It owns only what an adapter made
//! on the way, or what a caller hands over to be set.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::{ControlFlow, Deref};

use super::{ListAccess, MapAccess, MessageDescriptor, Reflect};
use crate::{Enumeration, Open};

/// A field's value, a list's element, or a map's key or value.
///
/// Make one with `into()`: from a number, `bool`, string, bytes, or a reference to a message.
pub enum Value<'a> {
    /// `bool`.
    Bool(bool),
    /// `int32`, `sint32` or `sfixed32`.
    I32(i32),
    /// `int64`, `sint64` or `sfixed64`.
    I64(i64),
    /// `uint32` or `fixed32`.
    U32(u32),
    /// `uint64` or `fixed64`.
    U64(u64),
    /// `float`.
    F32(f32),
    /// `double`.
    F64(f64),
    /// An enum's number, which an open enum need not list.
    Enum(i32),
    /// `string`.
    String(Cow<'a, str>),
    /// `bytes`.
    Bytes(Cow<'a, [u8]>),
    /// A message or a group.
    Message(MessageRef<'a>),
    /// A whole repeated field.
    List(&'a dyn ListAccess),
    /// A whole map.
    Map(&'a dyn MapAccess),
}

macro_rules! scalars {
    ($($variant:ident $as:ident $type:ty;)*) => {$(
        impl From<$type> for Value<'_> {
            #[inline]
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }

        impl Value<'_> {
            #[doc = concat!("The `", stringify!($type), "`, if this is one.")]
            #[inline]
            pub fn $as(&self) -> Option<$type> {
                if let Self::$variant(value) = self { Some(*value) } else { None }
            }
        }
    )*};
}

scalars! {
    Bool as_bool bool;
    I32 as_i32 i32;
    I64 as_i64 i64;
    U32 as_u32 u32;
    U64 as_u64 u64;
    F32 as_f32 f32;
    F64 as_f64 f64;
}

impl<'a> Value<'a> {
    /// Whether it is a borrowed string or message. Forgetting such a value saves the call that finds nothing to drop.
    #[cfg(feature = "json")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_lent(&self) -> bool {
        matches!(self, Self::String(Cow::Borrowed(_)) | Self::Message(MessageRef(Holder::Borrowed(_))))
    }

    /// The number of a value of a derived enum.
    #[inline]
    pub fn from_enum(value: impl Enumeration) -> Self {
        Self::Enum(value.number())
    }

    /// The enum's number, if this is one.
    #[inline]
    pub fn as_enum_number(&self) -> Option<i32> {
        if let Self::Enum(number) = self { Some(*number) } else { None }
    }

    /// The text, if this is a string.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The bytes, if this is `bytes`.
    #[inline]
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    /// The message, if this is one.
    #[inline]
    pub fn as_message(&self) -> Option<&(dyn Reflect + 'a)> {
        if let Self::Message(message) = self { Some(&**message) } else { None }
    }

    /// The list, if this is one.
    #[inline]
    pub fn as_list(&self) -> Option<&'a dyn ListAccess> {
        if let Self::List(list) = self { Some(*list) } else { None }
    }

    /// The map, if this is one.
    #[inline]
    pub fn as_map(&self) -> Option<&'a dyn MapAccess> {
        if let Self::Map(map) = self { Some(*map) } else { None }
    }

    /// The same value, borrowing whatever this one owns.
    #[inline]
    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Bool(value) => Value::Bool(*value),
            Self::I32(value) => Value::I32(*value),
            Self::I64(value) => Value::I64(*value),
            Self::U32(value) => Value::U32(*value),
            Self::U64(value) => Value::U64(*value),
            Self::F32(value) => Value::F32(*value),
            Self::F64(value) => Value::F64(*value),
            Self::Enum(number) => Value::Enum(*number),
            Self::String(text) => Value::String(Cow::Borrowed(text)),
            Self::Bytes(bytes) => Value::Bytes(Cow::Borrowed(bytes)),
            Self::Message(message) => Value::Message(MessageRef::borrowed(&**message)),
            Self::List(list) => Value::List(*list),
            Self::Map(map) => Value::Map(*map),
        }
    }
}

macro_rules! conversions {
    ($($type:ty => |$value:ident| $convert:expr;)*) => {$(
        impl<'a> From<$type> for Value<'a> {
            #[inline]
            fn from($value: $type) -> Self {
                $convert
            }
        }
    )*};
}

conversions! {
    &'a str => |text| Self::String(Cow::Borrowed(text));
    &'a String => |text| Self::String(Cow::Borrowed(text));
    String => |text| Self::String(Cow::Owned(text));
    &'a [u8] => |bytes| Self::Bytes(Cow::Borrowed(bytes));
    &'a Vec<u8> => |bytes| Self::Bytes(Cow::Borrowed(bytes));
    Vec<u8> => |bytes| Self::Bytes(Cow::Owned(bytes));
    &'a dyn Reflect => |message| Self::Message(MessageRef::borrowed(message));
    &'a Value<'_> => |value| value.borrowed();
}

impl<'a, const N: usize> From<&'a [u8; N]> for Value<'a> {
    fn from(bytes: &'a [u8; N]) -> Self {
        Self::Bytes(Cow::Borrowed(bytes))
    }
}

impl<E> From<Open<E>> for Value<'_> {
    fn from(value: Open<E>) -> Self {
        Self::Enum(value.number())
    }
}

impl<'a, M: Reflect> From<&'a M> for Value<'a> {
    #[inline]
    fn from(message: &'a M) -> Self {
        Self::Message(MessageRef::borrowed(message))
    }
}

/// A message inside a [`Value`]. It derefs to `dyn Reflect`.
pub struct MessageRef<'a>(Holder<'a>);

enum Holder<'a> {
    Borrowed(&'a (dyn Reflect + 'a)),
    Owned(Box<dyn Reflect + 'a>),
    Empty(Empty<'a>),
}

impl<'a> MessageRef<'a> {
    /// Lends a message.
    #[inline]
    pub fn borrowed(message: &'a (dyn Reflect + 'a)) -> Self {
        Self(Holder::Borrowed(message))
    }

    /// Keeps a message that was made just for this read, as by an adapter.
    pub fn owned(message: Box<dyn Reflect + 'a>) -> Self {
        Self(Holder::Owned(message))
    }

    /// The default instance of a type: a message with no field set.
    #[inline]
    pub fn empty(descriptor: MessageDescriptor<'a>) -> Self {
        Self(Holder::Empty(Empty(descriptor)))
    }

    /// The message for as long as its parent lives, if it is lent from there.
    #[inline]
    pub fn as_borrowed(&self) -> Option<&'a (dyn Reflect + 'a)> {
        if let Holder::Borrowed(message) = self.0 { Some(message) } else { None }
    }
}

impl<'a> Deref for MessageRef<'a> {
    type Target = dyn Reflect + 'a;

    #[inline]
    fn deref(&self) -> &Self::Target {
        match &self.0 {
            Holder::Borrowed(message) => *message,
            Holder::Owned(message) => &**message,
            Holder::Empty(message) => message,
        }
    }
}

struct Empty<'a>(MessageDescriptor<'a>);

impl Reflect for Empty<'_> {
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.0
    }

    fn field_value(&self, _: usize) -> Option<Value<'_>> {
        None
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        &[]
    }

    fn visit_fields(&self, _: &mut dyn super::Visitor) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
