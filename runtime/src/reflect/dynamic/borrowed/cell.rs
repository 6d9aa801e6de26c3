//! How a [`DynamicRef`] holds a field, an element of a list, or a key or a value of a map.

use core::cmp::Ordering;
use core::ops::ControlFlow;

use super::DynamicRef;
use crate::UnknownFieldsRef;
use crate::field::key::Key;
use crate::reflect::collections::{compare_keys, visit_by_index};
use crate::reflect::visitor::visit_each;
use crate::reflect::{EntryVisitor, ListAccess, MapAccess, MessageDescriptor, Scalars, Value, Visitor};

/// The index of the cell for unknown fields, which puts it last.
pub(super) const UNKNOWN: u32 = u32::MAX;

/// A value, after the index of its field. The index is in each variant, where it shares a word with the discriminant.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Cell<'a> {
    Bool(u32, bool),
    I32(u32, i32),
    I64(u32, i64),
    U32(u32, u32),
    U64(u32, u64),
    F32(u32, f32),
    F64(u32, f64),
    Enum(u32, i32),
    String(u32, &'a str),
    /// Bytes, or a string that is not UTF-8 and need not be.
    Bytes(u32, &'a [u8]),
    Message(u32, DynamicRef<'a>),
    Bools(u32, &'a [bool]),
    I32s(u32, &'a [i32]),
    I64s(u32, &'a [i64]),
    U32s(u32, &'a [u32]),
    U64s(u32, &'a [u64]),
    F32s(u32, &'a [f32]),
    F64s(u32, &'a [f64]),
    Enums(u32, &'a [i32]),
    /// A list of strings, bytes or messages.
    List(u32, &'a [Cell<'a>]),
    /// Keys and values, in the order of the keys, each of which is there once.
    Map(u32, &'a [[Cell<'a>; 2]]),
    /// The first cell of a message.
    Type(u32, MessageDescriptor<'a>),
    Unknown(u32, UnknownFieldsRef<'a>),
}

/// The type of the message that has these `cells`.
#[inline]
pub(super) fn type_of<'a>(cells: &[Cell<'a>]) -> MessageDescriptor<'a> {
    let [Cell::Type(_, descriptor), ..] = *cells else { unreachable!("a message starts with its type") };
    descriptor
}

/// The position of the cell for the field at `index` among those of a message, or the position where it belongs.
#[inline]
pub(super) fn search(fields: &[Cell<'_>], index: u32) -> Result<usize, usize> {
    // No field comes later than its index, and it is just there if all those before it are set.
    let fields = &fields[..fields.len().min((index as usize).saturating_add(1))];
    match fields.last().map(|last| last.index().cmp(&index)) {
        Some(Ordering::Equal) => Ok(fields.len() - 1),
        Some(Ordering::Greater) => fields.binary_search_by_key(&index, Cell::index),
        Some(Ordering::Less) | None => Err(fields.len()),
    }
}

impl<'a> Cell<'a> {
    #[inline(always)]
    pub(super) fn index(&self) -> u32 {
        macro_rules! of {
            ($($variant:ident)*) => {
                match *self { $(Self::$variant(index, _))|* => index }
            };
        }
        of!(
            Bool I32 I64 U32 U64 F32 F64 Enum String Bytes Message
            Bools I32s I64s U32s U64s F32s F64s Enums List Map Type Unknown
        )
    }

    /// The value, unless this is a message's type or its unknown fields.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn value(&self) -> Option<Value<'_>> {
        Some(match *self {
            Self::Bool(_, value) => Value::Bool(value),
            Self::I32(_, value) => Value::I32(value),
            Self::I64(_, value) => Value::I64(value),
            Self::U32(_, value) => Value::U32(value),
            Self::U64(_, value) => Value::U64(value),
            Self::F32(_, value) => Value::F32(value),
            Self::F64(_, value) => Value::F64(value),
            Self::Enum(_, number) => Value::Enum(number),
            Self::String(_, text) => text.into(),
            Self::Bytes(_, bytes) => bytes.into(),
            Self::Message(_, ref message) => message.into(),
            Self::Map(..) => Value::Map(self),
            Self::Type(..) | Self::Unknown(..) => return None,
            _ => Value::List(self),
        })
    }

    /// Passes the value to `visitor`. Going through a [`Value`] would add the checks for dropping one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn visit(&self, index: usize, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        match *self {
            Self::Bool(_, value) => visitor.bool(index, value),
            Self::I32(_, value) => visitor.i32(index, value),
            Self::I64(_, value) => visitor.i64(index, value),
            Self::U32(_, value) => visitor.u32(index, value),
            Self::U64(_, value) => visitor.u64(index, value),
            Self::F32(_, value) => visitor.f32(index, value),
            Self::F64(_, value) => visitor.f64(index, value),
            Self::Enum(_, number) => visitor.enum_number(index, number),
            Self::String(_, text) => visitor.string(index, text),
            Self::Bytes(_, bytes) => visitor.bytes(index, bytes),
            Self::Message(_, ref message) => visitor.message(index, message),
            Self::Map(..) => visitor.map(index, self),
            Self::Type(..) | Self::Unknown(..) => ControlFlow::Continue(()),
            _ => visitor.list(index, self),
        }
    }

    /// The value as the key of a map, unless it is a string that is not UTF-8.
    #[inline(always)]
    pub(super) fn key(&self) -> Option<Key<&'a str>> {
        Some(match *self {
            Self::String(_, key) => Key::Text(key),
            Self::Bool(_, key) => Key::Bool(key),
            Self::I32(_, key) => Key::Number(key.into()),
            Self::I64(_, key) => Key::Number(key.into()),
            Self::U32(_, key) => Key::Number(key.into()),
            Self::U64(_, key) => Key::Number(key.into()),
            _ => return None,
        })
    }

    #[inline]
    fn entries(&self) -> &'a [[Cell<'a>; 2]] {
        if let Self::Map(_, entries) = *self { entries } else { &[] }
    }
}

/// A type whose lists are plain slices.
pub(super) trait Number: Copy {
    /// Whether a field without presence leaves this value out. `-0.0` is kept.
    fn is_zero(self) -> bool;

    fn list(index: u32, values: &[Self]) -> Cell<'_>;

    /// The list in `cell`, if it is one of this type.
    fn list_in<'a>(cell: &Cell<'a>) -> Option<&'a [Self]>;
}

macro_rules! numbers {
    ($($type:ty, $list:ident $(| $other:ident)?, |$value:ident| $is_zero:expr;)*) => {$(
        impl Number for $type {
            #[inline(always)]
            fn is_zero(self) -> bool {
                let $value = self;
                $is_zero
            }

            #[inline(always)]
            fn list(index: u32, values: &[Self]) -> Cell<'_> {
                Cell::$list(index, values)
            }

            #[inline(always)]
            fn list_in<'a>(cell: &Cell<'a>) -> Option<&'a [Self]> {
                match *cell {
                    Cell::$list(_, values) $(| Cell::$other(_, values))? => Some(values),
                    _ => None,
                }
            }
        }
    )*};
}

numbers! {
    bool, Bools, |value| !value;
    i32, I32s | Enums, |value| value == 0;
    i64, I64s, |value| value == 0;
    u32, U32s, |value| value == 0;
    u64, U64s, |value| value == 0;
    f32, F32s, |value| value.to_bits() == 0;
    f64, F64s, |value| value.to_bits() == 0;
}

impl ListAccess for Cell<'_> {
    #[inline]
    fn len(&self) -> usize {
        match *self {
            Self::Bools(_, list) => list.len(),
            Self::I32s(_, list) | Self::Enums(_, list) => list.len(),
            Self::I64s(_, list) => list.len(),
            Self::U32s(_, list) => list.len(),
            Self::U64s(_, list) => list.len(),
            Self::F32s(_, list) => list.len(),
            Self::F64s(_, list) => list.len(),
            Self::List(_, list) => list.len(),
            _ => 0,
        }
    }

    fn get(&self, index: usize) -> Option<Value<'_>> {
        match *self {
            Self::List(_, list) => list.get(index)?.value(),
            Self::Enums(_, numbers) => numbers.get(index).copied().map(Value::Enum),
            _ => self.as_scalars()?.get(index),
        }
    }

    fn visit_elements(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        let Self::List(_, list) = *self else { return visit_by_index(self, visitor) };
        visit_each(list.iter().enumerate(), visitor, |(index, element), visitor| element.visit(index, visitor))
    }

    fn as_scalars(&self) -> Option<Scalars<'_>> {
        Some(match *self {
            Self::Bools(_, list) => Scalars::Bool(list),
            Self::I32s(_, list) => Scalars::I32(list),
            Self::I64s(_, list) => Scalars::I64(list),
            Self::U32s(_, list) => Scalars::U32(list),
            Self::U64s(_, list) => Scalars::U64(list),
            Self::F32s(_, list) => Scalars::F32(list),
            Self::F64s(_, list) => Scalars::F64(list),
            _ => return None,
        })
    }
}

impl MapAccess for Cell<'_> {
    fn len(&self) -> usize {
        self.entries().len()
    }

    fn lookup(&self, key: &Value<'_>) -> Option<Value<'_>> {
        let entries = self.entries();
        let order = |[own, _]: &[Cell<'_>; 2]| own.value().map_or(Ordering::Less, |own| compare_keys(&own, key));
        let [found, value] = &entries[entries.binary_search_by(order).ok()?];
        // Keys of different types may be ordered alike.
        if found.value()? == *key { value.value() } else { None }
    }

    fn visit_entries<'v>(&'v self, visitor: &mut EntryVisitor<'_, 'v>) -> ControlFlow<()> {
        self.entries().iter().try_for_each(|[key, value]| match (key.value(), value.value()) {
            (Some(key), Some(value)) => visitor(key, value),
            _ => ControlFlow::Continue(()),
        })
    }
}
