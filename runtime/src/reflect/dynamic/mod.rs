//! Messages whose type is known only at run time.
//!
//! A message holds one slot for each field that is present, sorted by the field's index. So its size follows its data
//! and not its schema, and decoding input that is in number order only appends.

mod codec;
pub(super) mod decode;
mod edit;
mod encode;
mod store;

use alloc::vec::Vec;
use core::fmt;
use core::ops::ControlFlow;

use self::store::Stored;
use super::compare::{messages_equal, require_same_type};
use super::{FieldDescriptor, MessageDescriptor, Reflect, ReflectError, ReflectExt, ReflectMutExt, Value, Visitor};
use crate::{DecodeOwned, UnknownFields};

/// A message of any type, given by a descriptor. `'p` is how long the descriptor's pool lives.
///
/// Read and change it with the methods of [`ReflectExt`] and [`ReflectMutExt`]. It decodes and encodes as a derived
/// struct that keeps its unknown fields does, with the same errors and limits, and its output is always deterministic.
///
/// ```
/// use tagwire::Message;
/// use tagwire::reflect::prelude::*;
/// use tagwire::well_known::Duration;
///
/// let mut message = DynamicMessage::decode(Duration::descriptor(), b"\x08\x05")?;
/// assert_eq!(message.get_field("seconds")?, Value::I64(5));
/// message.set_field("nanos", 7)?;
/// assert_eq!(message.encode_to_vec(), b"\x08\x05\x10\x07");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct DynamicMessage<'p> {
    descriptor: MessageDescriptor<'p>,
    slots: Vec<Slot<'p>>,
    unknown: UnknownFields,
}

#[derive(Clone)]
struct Slot<'p> {
    index: usize,
    value: Stored<'p>,
}

impl<'p> DynamicMessage<'p> {
    /// A message with no field set.
    #[inline]
    pub const fn new(descriptor: MessageDescriptor<'p>) -> Self {
        Self { descriptor, slots: Vec::new(), unknown: UnknownFields::new() }
    }

    /// A copy of any message.
    ///
    /// # Errors
    ///
    /// If it is nested too deeply for the stack, or a hand-written [`Reflect`] disagrees with its own descriptor.
    pub fn from_message(message: &'p dyn Reflect) -> Result<Self, ReflectError> {
        let mut copy = Self::new(message.descriptor_for_type());
        copy.merge_from_dyn(message)?;
        Ok(copy)
    }

    /// A copy as the derived type `M`.
    ///
    /// # Errors
    ///
    /// If `M` has another full name, or cannot decode this message's bytes.
    pub fn to_message<M: DecodeOwned>(&self) -> Result<M, ReflectError> {
        require_same_type(M::descriptor(), self.descriptor)?;
        Ok(M::decode(&self.try_encode_to_vec()?)?)
    }

    /// The message's type.
    #[inline]
    pub fn descriptor(&self) -> MessageDescriptor<'p> {
        self.descriptor
    }

    /// The fields that the type does not declare, extensions included.
    pub fn unknown_fields(&self) -> &UnknownFields {
        &self.unknown
    }

    /// The same, to change.
    pub fn unknown_fields_mut(&mut self) -> &mut UnknownFields {
        &mut self.unknown
    }

    /// Unsets every field, and drops the unknown ones.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.unknown.clear();
    }

    /// Whether every `required` field is set, at any depth.
    pub fn is_initialized(&self) -> bool {
        self.missing_field().is_none()
    }

    /// The place of the slot for the field at `index`, or the place where it belongs.
    #[inline]
    fn find(&self, index: usize) -> Result<usize, usize> {
        match self.slots.last() {
            Some(last) if last.index >= index => self.slots.binary_search_by_key(&index, |slot| slot.index),
            _ => Err(self.slots.len()),
        }
    }

    /// Whether a slot for `field` can be built in place at the end, with no look at the others.
    #[inline(always)]
    fn can_append(&self, field: FieldDescriptor<'p>) -> bool {
        self.slots.len() < self.slots.capacity()
            && self.slots.last().is_none_or(|last| last.index < field.index() && field.oneof().is_none())
    }

    /// Replaces the value of `field`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, field: FieldDescriptor<'p>, value: Stored<'p>) {
        if self.can_append(field) && value.is_present(field.shape()) {
            self.slots.push(Slot { index: field.index(), value });
        } else {
            self.put_anywhere(field, value);
        }
    }

    #[inline(never)]
    fn put_anywhere(&mut self, field: FieldDescriptor<'p>, value: Stored<'p>) {
        match (self.find(field.index()), value.is_present(field.shape())) {
            (Ok(at), true) => self.slots[at].value = value,
            (Ok(at), false) => _ = self.slots.remove(at),
            (Err(at), true) => _ = self.insert(at, field, value),
            (Err(_), false) => {}
        }
    }

    /// The place of the slot for `field`, which starts as `empty` if it is unset. The caller fills it or removes it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, field: FieldDescriptor<'p>, empty: impl FnOnce() -> Stored<'p>) -> usize {
        if self.can_append(field) {
            self.slots.push(Slot { index: field.index(), value: empty() });
            return self.slots.len() - 1;
        }
        self.find(field.index()).unwrap_or_else(|at| self.insert(at, field, empty()))
    }

    /// Adds a slot for `field` at `at`, unsets the other members of its oneof, and gives the slot's place after that.
    fn insert(&mut self, mut at: usize, field: FieldDescriptor<'p>, value: Stored<'p>) -> usize {
        if let Some(rival) = self.set_rival(field) {
            self.slots.remove(rival);
            at -= usize::from(rival < at);
        }
        self.slots.insert(at, Slot { index: field.index(), value });
        at
    }

    /// The place of the slot for the member of `field`'s oneof that is set.
    fn set_rival(&self, field: FieldDescriptor<'p>) -> Option<usize> {
        let oneof = field.oneof()?;
        let first = self.find(oneof.fields().next()?.index()).unwrap_or_else(|at| at);
        let is_member = |slot: &Slot<'p>| self.field(slot).oneof().is_some_and(|other| other.index() == oneof.index());
        self.slots[first..].iter().position(is_member).map(|offset| first + offset)
    }

    #[inline(always)]
    fn field(&self, slot: &Slot<'p>) -> FieldDescriptor<'p> {
        self.descriptor.field(slot.index).expect("a slot is for a field of its message")
    }
}

impl Reflect for DynamicMessage<'_> {
    #[inline]
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.descriptor
    }

    #[inline]
    fn field_value(&self, index: usize) -> Option<Value<'_>> {
        Some(self.slots[self.find(index).ok()?].value.value())
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        self.unknown.as_bytes()
    }

    fn visit_fields(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        self.slots.iter().try_for_each(|slot| slot.value.value().visit(slot.index, visitor))
    }
}

/// As [`ReflectExt::eq_dyn`].
impl PartialEq for DynamicMessage<'_> {
    fn eq(&self, other: &Self) -> bool {
        messages_equal(self, other)
    }
}

impl fmt::Debug for DynamicMessage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_reflect().fmt(f)
    }
}
