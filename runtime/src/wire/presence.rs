//! Tracks fields that must be present but whose Rust type cannot show that they are absent.
//!
//! A message may arrive in pieces, and any piece may bring such a field. So a piece that ends with some still missing
//! leaves a note under the message's address, which a later piece clears. A note that outlives the decoding is an error.

use super::context::Context;
use super::reader::Reader;
use alloc::{collections::BTreeMap, vec::Vec};

/// The numbers of a message's fields that must be seen.
pub struct RequiredFields {
    numbers: [u32; 64],
    len: usize,
}

impl RequiredFields {
    /// Picks the needed numbers from all of a message's fields.
    pub const fn of(mut fields: &[(u32, bool)]) -> Self {
        let mut this = Self { numbers: [0; 64], len: 0 };
        while let [(number, needed), rest @ ..] = fields {
            if *needed {
                assert!(this.len < 64, "a message can have 64 bare fields that must be present: make some `Option`");
                this.numbers[this.len] = *number;
                this.len += 1;
            }
            fields = rest;
        }
        this
    }

    #[cfg(feature = "reflect")]
    pub(crate) fn numbers(&self) -> &[u32] {
        &self.numbers[..self.len]
    }

    pub(crate) const fn is_empty(&self) -> bool {
        self.len == 0
    }
}

/// What the innermost tracked message still waits for.
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    needed: &'static RequiredFields,
    /// One bit for each of `needed`'s numbers.
    missing: u64,
}

impl Expected {
    pub(crate) const NONE: Self = Self { needed: &RequiredFields::of(&[]), missing: 0 };
}

/// A message's address, and its nesting depth: a message can share its address with its first field.
type Identity = (usize, usize);

#[derive(Clone, Copy)]
struct Note {
    missing: u64,
    /// The offset of the message's first piece.
    offset: usize,
}

#[derive(Default)]
pub(super) struct Incomplete {
    notes: BTreeMap<Identity, Note>,
    /// An incomplete message that can get no more pieces.
    lost: Option<Note>,
    /// On a second run, the message to fail on.
    fail_on: Option<Note>,
    /// Whether a piece ended with a `required` `Option` unset.
    unset: bool,
}

impl<'de> Context<'de, '_> {
    /// Starts a piece of the message at `address`, and gives the state to restore after it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expect(&mut self, needed: &'static RequiredFields, address: usize, fresh: bool) -> Expected {
        let earlier = if self.is_plain() { 0 } else { self.reopen(address, fresh) };
        let missing = if fresh { u64::MAX >> (64 - needed.len) } else { earlier };
        core::mem::replace(&mut self.expected, Expected { needed, missing })
    }

    #[cold]
    fn reopen(&mut self, address: usize, fresh: bool) -> u64 {
        let identity = (address, self.depth());
        let incomplete = &mut self.rare().incomplete;
        if fresh && let Some(note) = incomplete.notes.remove(&identity) {
            incomplete.lost.get_or_insert(note);
        }
        incomplete.notes.get(&identity).map_or(0, |note| note.missing)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bit_of(&self, number: u32) -> u64 {
        let needed = self.expected.needed;
        needed.numbers.iter().take(needed.len).position(|&n| n == number).map_or(0, |index| 1 << index)
    }

    /// Whether the needed field `number` has not been seen yet.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn awaits(&self, number: u32) -> bool {
        self.expected.missing & self.bit_of(number) != 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn saw(&mut self, number: u32) {
        self.expected.missing &= !self.bit_of(number);
    }

    /// Ends the piece `body` of the message at `address`. Fails, with a missing number, only on a second run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn conclude(&mut self, outer: Expected, address: usize, body: Reader<'de>) -> Result<(), u32> {
        let expected = core::mem::replace(&mut self.expected, outer);
        if expected.missing == 0 && self.is_plain() { Ok(()) } else { self.leave_note(expected, address, body) }
    }

    #[cold]
    fn leave_note(
        &mut self,
        Expected { needed, missing }: Expected,
        address: usize,
        body: Reader<'de>,
    ) -> Result<(), u32> {
        let (identity, offset) = ((address, self.depth()), self.offset(body));
        let incomplete = &mut self.rare().incomplete;
        if missing == 0 {
            incomplete.notes.remove(&identity);
        } else if let Some(fail_on) = incomplete.fail_on.filter(|note| note.offset == offset) {
            return Err(needed.numbers[fail_on.missing.trailing_zeros() as usize]);
        } else {
            incomplete.notes.entry(identity).or_insert(Note { missing, offset }).missing = missing;
        }
        Ok(())
    }

    /// Tells that the value which was at address `from` is now `to`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn moved<T>(&mut self, from: Option<&T>, to: &T) {
        if !self.is_plain() {
            let address = |value: &T| core::ptr::from_ref(value).addr();
            self.move_notes(from.map(address), address(to), size_of::<T>());
        }
    }

    #[cold]
    fn move_notes(&mut self, from: Option<usize>, to: usize, size: usize) {
        let Incomplete { notes, lost, .. } = &mut self.rare().incomplete;
        let mut take = |start: usize| {
            let found: Vec<_> = notes.range((start, 0)..(start + size, 0)).map(|(&key, &note)| (key, note)).collect();
            found.iter().for_each(|(key, _)| _ = notes.remove(key));
            found
        };
        if let Some((_, note)) = take(to).first() {
            lost.get_or_insert(*note);
        }
        if let Some(from) = from {
            let found = take(from);
            notes.extend(found.into_iter().map(|((address, depth), note)| ((address - from + to, depth), note)));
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

    /// If a needed field never came, readies this context for a second run that fails on the message which lacks it.
    /// Only a failure on the way gives the path.
    pub(crate) fn restart_if_incomplete(&mut self) -> Option<usize> {
        let Incomplete { notes, lost, .. } = &self.rare.as_ref()?.incomplete;
        let fail_on = notes.values().chain(lost).copied().min_by_key(|note| note.offset)?;
        self.restart();
        self.rare().incomplete.fail_on = Some(fail_on);
        Some(fail_on.offset)
    }
}
