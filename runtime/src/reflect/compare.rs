//! Equality and `Debug` for values and `dyn` messages.
//!
//! Equality is by content, so a derived message can equal a dynamic one. Floats compare as they do in Rust.

use core::fmt::{self, Debug};
use core::ops::ControlFlow;

use super::{ListAccess, MapAccess, MessageDescriptor, MessageRef, Reflect, Value};

/// Whether two descriptors, which may come from different pools or from a derive, name one protobuf type.
pub(crate) fn same_type(left: MessageDescriptor<'_>, right: MessageDescriptor<'_>) -> bool {
    left.full_name() == right.full_name()
}

impl<'b> PartialEq<Value<'b>> for Value<'_> {
    fn eq(&self, other: &Value<'b>) -> bool {
        match (self, other) {
            (Self::Bool(left), Value::Bool(right)) => left == right,
            (Self::I32(left), Value::I32(right)) | (Self::Enum(left), Value::Enum(right)) => left == right,
            (Self::I64(left), Value::I64(right)) => left == right,
            (Self::U32(left), Value::U32(right)) => left == right,
            (Self::U64(left), Value::U64(right)) => left == right,
            (Self::F32(left), Value::F32(right)) => left == right,
            (Self::F64(left), Value::F64(right)) => left == right,
            (Self::String(left), Value::String(right)) => left == right,
            (Self::Bytes(left), Value::Bytes(right)) => left == right,
            (Self::Message(left), Value::Message(right)) => messages_equal(&**left, &**right),
            (Self::List(left), Value::List(right)) => left.len() == right.len() && left.iter().eq(right.iter()),
            (Self::Map(left), Value::Map(right)) => {
                left.len() == right.len() && left.sorted_entries().into_iter().eq(right.sorted_entries())
            }
            _ => false,
        }
    }
}

/// Whether two messages have the same type, the same fields set to equal values, and the same unknown bytes.
pub(crate) fn messages_equal(left: &dyn Reflect, right: &dyn Reflect) -> bool {
    fn present(message: &dyn Reflect) -> impl Iterator<Item = (u32, Value<'_>)> {
        let fields = message.descriptor_for_type().fields();
        fields.filter_map(|field| Some((field.number(), message.field_value(field.index())?)))
    }
    same_type(left.descriptor_for_type(), right.descriptor_for_type())
        && left.unknown_field_bytes() == right.unknown_field_bytes()
        && present(left).eq(present(right))
}

impl Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::I32(value) | Self::Enum(value) => value.fmt(f),
            Self::I64(value) => value.fmt(f),
            Self::U32(value) => value.fmt(f),
            Self::U64(value) => value.fmt(f),
            Self::F32(value) => value.fmt(f),
            Self::F64(value) => value.fmt(f),
            Self::String(text) => text.fmt(f),
            Self::Bytes(bytes) => write!(f, "b\"{}\"", bytes.escape_ascii()),
            Self::Message(message) => message.fmt(f),
            Self::List(list) => list.fmt(f),
            Self::Map(map) => map.fmt(f),
        }
    }
}

impl Debug for MessageRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Debug for dyn Reflect + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let descriptor = self.descriptor_for_type();
        let mut out = f.debug_struct(&descriptor.full_name());
        let _ = crate::reflect::visitor::visit_values(self, |index, value| {
            out.field(descriptor.field(index).map_or("?", |field| field.name()), &value);
            ControlFlow::Continue(())
        });
        if !self.unknown_field_bytes().is_empty() {
            out.field("(unknown)", &Value::from(self.unknown_field_bytes()));
        }
        out.finish()
    }
}

impl Debug for dyn ListAccess + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Debug for dyn MapAccess + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.sorted_entries()).finish()
    }
}
