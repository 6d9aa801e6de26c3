//! How a dynamic message holds the value of one field.
//!
//! Lists are typed vectors, so that packed numbers take no more room, and use the same codec, as in a derived struct.
//! Maps are ordered, so that encoding is always deterministic and no key can be chosen to collide.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::DynamicMessage;
use crate::reflect::collections::visit_by_index;
use crate::reflect::{
    EntryVisitor, FieldDescriptor, Kind, ListAccess, MapAccess, MessageRef, Scalar, Scalars, Shape, Value, Visitor,
};
use crate::wire::utf8;

/// A field's value, or a map's. Its variant is always the one for the field's type and shape.
#[derive(Clone)]
pub(super) enum Stored<'p> {
    Bool(bool),
    I32(i32),
    I64(i64),
    U32(u32),
    U64(u64),
    F32(f32),
    F64(f64),
    Enum(i32),
    String(String),
    /// A string that need not be UTF-8.
    Unchecked(Vec<u8>),
    Bytes(Vec<u8>),
    Message(DynamicMessage<'p>),
    List(List<'p>),
    Map(Map<'p>),
}

impl<'p> Stored<'p> {
    /// The value that merging into an unset `field` starts from.
    #[inline]
    pub(super) fn empty(field: FieldDescriptor<'p>) -> Self {
        match field.shape() {
            Shape::Repeated { .. } => Self::List(List::new(field)),
            Shape::Map { .. } => Self::Map(Map::default()),
            Shape::Implicit | Shape::Optional | Shape::Required => Self::zero(field, field.kind()),
        }
    }

    /// The zero of `kind`, which is the type of the values or the keys of `field`.
    #[inline]
    pub(super) fn zero(field: FieldDescriptor<'p>, kind: Kind<'p>) -> Self {
        match kind {
            Kind::Scalar(Scalar::Bool) => Self::Bool(false),
            Kind::Scalar(Scalar::Int32 | Scalar::Sint32 | Scalar::Sfixed32) => Self::I32(0),
            Kind::Scalar(Scalar::Int64 | Scalar::Sint64 | Scalar::Sfixed64) => Self::I64(0),
            Kind::Scalar(Scalar::Uint32 | Scalar::Fixed32) => Self::U32(0),
            Kind::Scalar(Scalar::Uint64 | Scalar::Fixed64) => Self::U64(0),
            Kind::Scalar(Scalar::Float) => Self::F32(0.0),
            Kind::Scalar(Scalar::Double) => Self::F64(0.0),
            Kind::Scalar(Scalar::String) if !field.checks_utf8() => Self::Unchecked(Vec::new()),
            Kind::Scalar(Scalar::String) => Self::String(String::new()),
            Kind::Scalar(Scalar::Bytes) => Self::Bytes(Vec::new()),
            Kind::Enum(enumeration) => Self::Enum(enumeration.default_number()),
            Kind::Message(message) => Self::Message(DynamicMessage::new(message)),
        }
    }

    /// Whether a field of `shape` with this value counts as set, and so is written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_present(&self, shape: Shape) -> bool {
        match self {
            Self::Message(_) => true,
            Self::List(list) => list.len() != 0,
            Self::Map(map) => !map.0.is_empty(),
            _ if shape != Shape::Implicit => true,
            Self::Bool(value) => *value,
            Self::I32(value) | Self::Enum(value) => *value != 0,
            Self::I64(value) => *value != 0,
            Self::U32(value) => *value != 0,
            Self::U64(value) => *value != 0,
            Self::F32(value) => value.to_bits() != 0,
            Self::F64(value) => value.to_bits() != 0,
            Self::String(text) => !text.is_empty(),
            Self::Unchecked(bytes) | Self::Bytes(bytes) => !bytes.is_empty(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn value(&self) -> Value<'_> {
        self.value_with(string_or_bytes)
    }

    /// The value, which `unchecked` gives if it is a string that need not be UTF-8.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn value_with<'s>(&'s self, unchecked: impl FnOnce(&'s [u8]) -> Value<'s>) -> Value<'s> {
        match self {
            Self::Bool(value) => Value::Bool(*value),
            Self::I32(value) => Value::I32(*value),
            Self::I64(value) => Value::I64(*value),
            Self::U32(value) => Value::U32(*value),
            Self::U64(value) => Value::U64(*value),
            Self::F32(value) => Value::F32(*value),
            Self::F64(value) => Value::F64(*value),
            Self::Enum(number) => Value::Enum(*number),
            Self::String(text) => text.into(),
            Self::Unchecked(bytes) => unchecked(bytes),
            Self::Bytes(bytes) => bytes.into(),
            Self::Message(message) => Value::Message(MessageRef::borrowed(message)),
            Self::List(list) => Value::List(list),
            Self::Map(map) => Value::Map(map),
        }
    }

    /// Passes the value to `visitor`. Going through a [`Value`] would add the checks for dropping one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn visit(&self, index: usize, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        match self {
            Self::Bool(value) => visitor.bool(index, *value),
            Self::I32(value) => visitor.i32(index, *value),
            Self::I64(value) => visitor.i64(index, *value),
            Self::U32(value) => visitor.u32(index, *value),
            Self::U64(value) => visitor.u64(index, *value),
            Self::F32(value) => visitor.f32(index, *value),
            Self::F64(value) => visitor.f64(index, *value),
            Self::Enum(number) => visitor.enum_number(index, *number),
            Self::String(text) => visitor.string(index, text),
            Self::Unchecked(bytes) => visit_unchecked(bytes, index, visitor),
            Self::Bytes(bytes) => visitor.bytes(index, bytes),
            Self::Message(message) => visitor.message(index, message),
            Self::List(list) => visitor.list(index, list),
            Self::Map(map) => visitor.map(index, map),
        }
    }
}

#[inline(never)]
fn visit_unchecked(bytes: &[u8], index: usize, visitor: &mut dyn Visitor) -> ControlFlow<()> {
    match utf8::from_bytes(bytes) {
        Some(text) => visitor.string(index, text),
        None => visitor.bytes(index, bytes),
    }
}

/// A string that need not be UTF-8, as reflection gives it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn string_or_bytes(bytes: &[u8]) -> Value<'_> {
    utf8::from_bytes(bytes).map_or_else(|| bytes.into(), Value::from)
}

/// The elements of a repeated field.
#[derive(Clone)]
pub(super) enum List<'p> {
    Bool(Vec<bool>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    U32(Vec<u32>),
    U64(Vec<u64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
    Enum(Vec<i32>),
    String(Vec<String>),
    Unchecked(Vec<Vec<u8>>),
    Bytes(Vec<Vec<u8>>),
    Message(Vec<DynamicMessage<'p>>),
}

/// Evaluates `$body` with `$elements` bound to the vector in `$list`, whatever its type.
macro_rules! with_elements {
    ($list:expr, $elements:ident => $body:expr) => {
        match $list {
            List::Bool($elements) => $body,
            List::I32($elements) | List::Enum($elements) => $body,
            List::I64($elements) => $body,
            List::U32($elements) => $body,
            List::U64($elements) => $body,
            List::F32($elements) => $body,
            List::F64($elements) => $body,
            List::String($elements) => $body,
            List::Unchecked($elements) | List::Bytes($elements) => $body,
            List::Message($elements) => $body,
        }
    };
}

pub(super) use with_elements;

impl<'p> List<'p> {
    #[inline]
    pub(super) fn new(field: FieldDescriptor<'p>) -> Self {
        match field.kind() {
            Kind::Scalar(Scalar::Bool) => Self::Bool(Vec::new()),
            Kind::Scalar(Scalar::Int32 | Scalar::Sint32 | Scalar::Sfixed32) => Self::I32(Vec::new()),
            Kind::Scalar(Scalar::Int64 | Scalar::Sint64 | Scalar::Sfixed64) => Self::I64(Vec::new()),
            Kind::Scalar(Scalar::Uint32 | Scalar::Fixed32) => Self::U32(Vec::new()),
            Kind::Scalar(Scalar::Uint64 | Scalar::Fixed64) => Self::U64(Vec::new()),
            Kind::Scalar(Scalar::Float) => Self::F32(Vec::new()),
            Kind::Scalar(Scalar::Double) => Self::F64(Vec::new()),
            Kind::Scalar(Scalar::String) if !field.checks_utf8() => Self::Unchecked(Vec::new()),
            Kind::Scalar(Scalar::String) => Self::String(Vec::new()),
            Kind::Scalar(Scalar::Bytes) => Self::Bytes(Vec::new()),
            Kind::Enum(_) => Self::Enum(Vec::new()),
            Kind::Message(_) => Self::Message(Vec::new()),
        }
    }

    /// Removes the element at `index`, which must be there.
    pub(super) fn remove(&mut self, index: usize) {
        with_elements!(self, elements => { elements.remove(index); });
    }

    /// Moves the last element onto the one at `index`, which must be there.
    pub(super) fn move_last_to(&mut self, index: usize) {
        with_elements!(self, elements => { elements.swap_remove(index); });
    }
}

impl ListAccess for List<'_> {
    #[inline]
    fn len(&self) -> usize {
        with_elements!(self, elements => Vec::len(elements))
    }

    fn get(&self, index: usize) -> Option<Value<'_>> {
        match self {
            Self::Enum(numbers) => numbers.get(index).copied().map(Value::Enum),
            Self::String(texts) => texts.get(index).map(Value::from),
            Self::Unchecked(texts) => texts.get(index).map(|text| string_or_bytes(text)),
            Self::Bytes(blobs) => blobs.get(index).map(Value::from),
            Self::Message(messages) => messages.get(index).map(Value::from),
            _ => self.as_scalars()?.get(index),
        }
    }

    fn visit_elements(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        match self {
            Self::Message(messages) => (0..).zip(messages).try_for_each(|(index, each)| visitor.message(index, each)),
            Self::String(texts) => (0..).zip(texts).try_for_each(|(index, text)| visitor.string(index, text)),
            Self::Unchecked(texts) => {
                (0..).zip(texts).try_for_each(|(index, text)| visit_unchecked(text, index, visitor))
            }
            _ => visit_by_index(self, visitor),
        }
    }

    fn as_scalars(&self) -> Option<Scalars<'_>> {
        Some(match self {
            Self::Bool(list) => Scalars::Bool(list),
            Self::I32(list) => Scalars::I32(list),
            Self::I64(list) => Scalars::I64(list),
            Self::U32(list) => Scalars::U32(list),
            Self::U64(list) => Scalars::U64(list),
            Self::F32(list) => Scalars::F32(list),
            Self::F64(list) => Scalars::F64(list),
            Self::Enum(_) | Self::String(_) | Self::Unchecked(_) | Self::Bytes(_) | Self::Message(_) => return None,
        })
    }
}

/// A map's key. Those of one map all have the same variant.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Bool(bool),
    I32(i32),
    I64(i64),
    U32(u32),
    U64(u64),
    String(String),
    /// A string that need not be UTF-8.
    Unchecked(Vec<u8>),
}

impl Key {
    /// The key that was read as `value`.
    #[inline]
    pub(super) fn new(value: Stored<'_>) -> Self {
        match value {
            Stored::Bool(key) => Self::Bool(key),
            Stored::I32(key) => Self::I32(key),
            Stored::I64(key) => Self::I64(key),
            Stored::U32(key) => Self::U32(key),
            Stored::U64(key) => Self::U64(key),
            Stored::String(key) => Self::String(key),
            Stored::Unchecked(key) => Self::Unchecked(key),
            _ => unreachable!("the derive and the pool allow only integers, bools and strings as keys"),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn value(&self) -> Value<'_> {
        match self {
            Self::Bool(key) => Value::Bool(*key),
            Self::I32(key) => Value::I32(*key),
            Self::I64(key) => Value::I64(*key),
            Self::U32(key) => Value::U32(*key),
            Self::U64(key) => Value::U64(*key),
            Self::String(key) => key.into(),
            Self::Unchecked(key) => string_or_bytes(key),
        }
    }
}

/// The entries of a map field.
#[derive(Clone, Default)]
pub(super) struct Map<'p>(pub(super) BTreeMap<Key, Stored<'p>>);

impl Map<'_> {
    /// The bytes that one more entry takes. The first allocates a whole node.
    pub(super) fn growth(&self) -> usize {
        if self.0.is_empty() { node_size::<Key, Stored<'_>>() } else { tree_entry_size::<Key, Stored<'_>>() }
    }
}

/// The size of a `BTreeMap`'s node, which has two words and room for eleven entries.
const fn node_size<K, V>() -> usize {
    11 * (size_of::<K>() + size_of::<V>()) + 2 * size_of::<usize>()
}

/// The most memory that each entry of a large `BTreeMap` takes: every node but the root holds at least five.
pub(super) const fn tree_entry_size<K, V>() -> usize {
    node_size::<K, V>() / 5
}

impl MapAccess for Map<'_> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn lookup(&self, key: &Value<'_>) -> Option<Value<'_>> {
        let is_unchecked = || matches!(self.0.keys().next(), Some(Key::Unchecked(_)));
        let key = match key {
            Value::Bool(key) => Key::Bool(*key),
            Value::I32(key) => Key::I32(*key),
            Value::I64(key) => Key::I64(*key),
            Value::U32(key) => Key::U32(*key),
            Value::U64(key) => Key::U64(*key),
            Value::String(key) if is_unchecked() => Key::Unchecked(key.as_bytes().into()),
            Value::Bytes(key) => Key::Unchecked(key.to_vec()),
            Value::String(key) => Key::String(String::from(&**key)),
            _ => return None,
        };
        self.0.get(&key).map(Stored::value)
    }

    fn visit_entries<'a>(&'a self, visitor: &mut EntryVisitor<'_, 'a>) -> ControlFlow<()> {
        self.0.iter().try_for_each(|(key, value)| visitor(key.value(), value.value()))
    }
}
