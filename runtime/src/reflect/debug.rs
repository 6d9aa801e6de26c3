//! `Debug` for values and `dyn` messages. A message that is past the default limit on depth shows as `Name { .. }`.

use core::fmt::{self, Debug};
use core::ops::ControlFlow;

use super::stack::Stack;
use super::visitor::visit_values;
use super::{ListAccess, MapAccess, MessageRef, Reflect, Value};
use crate::wire::context::Limits;

/// A value that lies inside `depth` messages.
struct Nested<'a> {
    value: Value<'a>,
    depth: usize,
    stack: Stack,
}

impl Nested<'_> {
    fn message(&self, message: &dyn Reflect, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(error) = message.decode_error() {
            return f.debug_tuple("Undecodable").field(&error.kind()).finish();
        }
        let descriptor = message.descriptor_for_type();
        let mut out = f.debug_struct(&descriptor.full_name());
        if self.depth > Limits::DEFAULT.depth || self.stack.check().is_err() {
            return out.finish_non_exhaustive();
        }
        let _ = visit_values(message, |index, value| {
            let name = descriptor.field(index).map_or("?", |field| field.name());
            out.field(name, &Nested { value, depth: self.depth + 1, stack: self.stack });
            ControlFlow::Continue(())
        });
        if !message.unknown_field_bytes().is_empty() {
            out.field("(unknown)", &Value::from(message.unknown_field_bytes()));
        }
        out.finish()
    }
}

impl Debug for Nested<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = |value| Nested { value, depth: self.depth, stack: self.stack };
        match &self.value {
            Value::Bool(value) => value.fmt(f),
            Value::I32(value) | Value::Enum(value) => value.fmt(f),
            Value::I64(value) => value.fmt(f),
            Value::U32(value) => value.fmt(f),
            Value::U64(value) => value.fmt(f),
            Value::F32(value) => value.fmt(f),
            Value::F64(value) => value.fmt(f),
            Value::String(text) => text.fmt(f),
            Value::Bytes(bytes) => write!(f, "b\"{}\"", bytes.escape_ascii()),
            Value::Message(message) => self.message(&**message, f),
            Value::List(list) => f.debug_list().entries(list.iter().map(element)).finish(),
            Value::Map(map) => f
                .debug_map()
                .entries(map.sorted_entries().into_iter().map(|(key, value)| (key, element(value))))
                .finish(),
        }
    }
}

impl Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Nested { value: self.borrowed(), depth: 0, stack: Stack::here() }.fmt(f)
    }
}

impl Debug for MessageRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Debug for dyn Reflect + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::from(self).fmt(f)
    }
}

impl Debug for dyn ListAccess + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::List(self).fmt(f)
    }
}

impl Debug for dyn MapAccess + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::Map(self).fmt(f)
    }
}
