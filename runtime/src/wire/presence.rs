//! Tracks placeholders: the values that stand in bare fields which have no zero, until the input brings real ones.
//!
//! The first piece of a message keeps one bit for each such field with a number below 64. A message may arrive in
//! pieces, and any piece may bring the field, so one that is still absent at the end of the first piece gets a note
//! under its address. Once a value can get no more pieces it is searched for noted fields, and any is an error. So a
//! placeholder is never merged into, converted, copied or returned.

use super::context::Context;
use super::reader::Reader;
use alloc::{collections::BTreeMap, vec::Vec};

/// Names a field in memory. A message can share its address with its first field, so the address is not enough.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldId {
    address: usize,
    number: u32,
    types: &'static str,
}

impl FieldId {
    /// The field `number`, whose codec is `C`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn of<T, C: ?Sized>(field: &T, number: u32) -> Self {
        Self { address: core::ptr::from_ref(field).addr(), number, types: core::any::type_name::<(T, C)>() }
    }

    /// The field's bit among those that a piece awaits, or zero if it has a note from the start.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bit(self) -> u64 {
        1u64.checked_shl(self.number).unwrap_or(0)
    }
}

/// The fields that hold placeholders, each with the offset of its message's first piece.
#[derive(Default)]
pub(crate) struct Placeholders {
    notes: BTreeMap<FieldId, usize>,
    /// The notes in the order in which they were made, so that those of one value are at the end.
    log: Vec<(FieldId, usize)>,
}

impl Placeholders {
    /// About what a note takes.
    const NOTE_SIZE: usize = 4 * size_of::<(FieldId, usize)>();

    pub(crate) fn insert(&mut self, field: FieldId, offset: usize) {
        self.notes.insert(field, offset);
        self.log.push((field, offset));
    }

    pub(crate) fn remove(&mut self, field: FieldId) -> bool {
        self.notes.remove(&field).is_some()
    }

    /// The offset of the message that lacks `field`, if it holds a placeholder.
    pub(crate) fn get(&self, field: FieldId) -> Option<usize> {
        self.notes.get(&field).copied()
    }
}

/// What decoding has left open about fields that must be present.
#[derive(Default)]
pub(super) struct Incomplete {
    placeholders: Placeholders,
    /// Whether a piece ended with a `required` `Option` unset.
    unset: bool,
    /// The offset and the number of the last undeclared field that an enum stepped over.
    undeclared: Option<(usize, u32)>,
}

impl<'de> Context<'de, '_> {
    /// Whether `field` still holds a placeholder.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn awaits(&self, field: FieldId) -> bool {
        self.awaited & field.bit() != 0 || self.placeholders().is_some_and(|noted| noted.get(field).is_some())
    }

    /// Tells that `field` holds a real value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn saw(&mut self, field: FieldId) {
        self.awaited &= !field.bit();
        if !self.is_plain() {
            self.rare().incomplete.placeholders.remove(field);
        }
    }

    /// Notes that `field`, of the message whose first piece is `body`, holds a placeholder.
    #[cold]
    #[inline(never)]
    pub(crate) fn note_placeholder(&mut self, field: FieldId, body: Reader<'de>) -> Option<()> {
        self.charge(Placeholders::NOTE_SIZE, body)?;
        let offset = self.offset(body);
        self.rare().incomplete.placeholders.insert(field, offset);
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn placeholders(&self) -> Option<&Placeholders> {
        self.rare.as_ref().map(|rare| &rare.incomplete.placeholders)
    }

    pub(crate) fn placeholders_mut(&mut self) -> &mut Placeholders {
        &mut self.rare().incomplete.placeholders
    }

    /// Whether a message from `r` on may have been left with a placeholder.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn may_have_placeholders(&self, r: Reader<'de>) -> bool {
        self.placeholders().and_then(|noted| noted.log.last()).is_some_and(|&(_, offset)| offset >= self.offset(r))
    }

    /// Drops the notes of the messages from `r` on. They were searched, so any that is left is of a value that is gone.
    pub(crate) fn forget_placeholders(&mut self, r: Reader<'de>) {
        let (start, noted) = (self.offset(r), self.placeholders_mut());
        let mut count = 0;
        while let Some((field, offset)) = noted.log.pop_if(|(_, offset)| *offset >= start) {
            if noted.get(field) == Some(offset) {
                noted.remove(field);
            }
            count += 1;
        }
        self.memory.refund(count, Placeholders::NOTE_SIZE);
    }

    /// Tells that `to` is a copy of `from` and takes its place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn moved<T>(&mut self, from: &T, to: &T) {
        if !self.is_plain() {
            self.move_notes(core::ptr::from_ref(from).addr(), core::ptr::from_ref(to).addr(), size_of::<T>());
        }
    }

    #[cold]
    fn move_notes(&mut self, from: usize, to: usize, size: usize) {
        let noted = self.placeholders_mut();
        let first = |address| FieldId { address, number: 0, types: "" };
        let found: Vec<_> = noted.notes.range(first(from)..first(from + size)).map(|(&id, &at)| (id, at)).collect();
        for (field, offset) in found {
            noted.remove(field);
            noted.insert(FieldId { address: field.address - from + to, ..field }, offset);
        }
    }

    /// Tells that a piece ended with a `required` `Option` unset, so the finished message needs a look.
    #[cold]
    pub(crate) fn suspect_unset(&mut self) {
        self.rare().incomplete.unset = true;
    }

    pub(crate) fn suspects_unset(&self) -> bool {
        self.rare.as_ref().is_some_and(|rare| rare.incomplete.unset)
    }

    /// The last undeclared field that an enum stepped over, as an offset and a number. It is the cause of the error if
    /// the enum turns out to have no member.
    pub(crate) fn undeclared_member(&mut self) -> &mut Option<(usize, u32)> {
        &mut self.rare().incomplete.undeclared
    }
}
