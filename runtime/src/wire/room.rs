//! The sink for fields whose size has a small bound: the writer checks its capacity once for all of them.
//!
//! Memory safety does not rest on that bound. Each write checks its offset against a constant, and the compiler drops
//! those checks, because it can add up the largest size of each write before.

use super::sink::{End, Fill, Sink, Tag, Unreadable};
use super::store::{self, Span};
use crate::raw::unlikely;
use core::mem::MaybeUninit;

/// The largest [`MaxLen`](super::sink::MaxLen) that fits.
pub(super) const MOST: usize = 192;

/// A bound takes a tag for two bytes, so a field with the longest tag and the shortest value is twice its bound.
pub(super) const SIZE: usize = 2 * MOST + 64;

/// Memory for a few fields, of which the first `len` bytes are written.
pub struct Room<'r> {
    memory: &'r mut [MaybeUninit<u8>; SIZE],
    len: usize,
    /// One bit for each kind of fault that was noted.
    faults: u8,
}

impl Room<'_> {
    /// Lets `fill` write to `memory`, and gives the number of bytes that it has initialised, and its faults.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fill(memory: &mut [MaybeUninit<u8>; SIZE], fill: impl Fill) -> (usize, u8) {
        let mut room = Room { memory, len: 0, faults: 0 };
        fill(End(()), &mut room);
        (room.len, room.faults)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn span(&mut self) -> &mut Span {
        match self.memory.get_mut(self.len..).and_then(<[_]>::first_chunk_mut) {
            Some(span) if self.len <= SIZE - store::WIDTH => span,
            _ => overfull(),
        }
    }
}

#[cold]
#[inline(never)]
fn overfull() -> ! {
    panic!("a field is larger than the bound on its type")
}

#[inline(never)]
fn long_varint(to: &mut Span, tag: Tag, value: u64) -> usize {
    store::varint(to, tag, value)
}

/// Gives the record after `memory[0]` a length of two bytes. Only tags of three bytes or more make that necessary.
#[cold]
#[inline(never)]
fn widen(memory: &mut [MaybeUninit<u8>], len: usize) {
    store::widen(&mut memory[..len.saturating_add(2)]);
}

impl<'a, 'r> Sink<'a> for Room<'r> {
    type At = ();
    type Mark = usize;
    type Copying<'t> = Self;

    const IS_ROOM: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, fault: Unreadable) {
        self.faults |= fault as u8;
    }

    fn is_deterministic(&self) -> bool {
        false
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tag(&mut self, tag: Tag, at: End<()>) -> End<()> {
        self.fixed(true, tag, [], at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn varint(&mut self, tag: Tag, value: u64, at: End<()>) -> End<()> {
        self.len += if value < store::SHORT_VARINTS {
            store::short_varint(self.span(), tag, value as u32)
        } else {
            store::varint(self.span(), tag, value)
        };
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn small(&mut self, present: bool, tag: Tag, value: u64, at: End<()>) -> End<()> {
        if value < 0x80 {
            return self.fixed(present, tag, [value as u8], at);
        }
        unlikely();
        // The minimum changes nothing, but tells the compiler the bound.
        self.len += long_varint(self.span(), tag, value).min(tag.len() + 10);
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fixed<const N: usize>(&mut self, present: bool, tag: Tag, value: [u8; N], at: End<()>) -> End<()> {
        self.len += store::fixed(self.span(), present, tag, value);
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn delimited(&mut self, tag: Tag, bytes: &'a [u8], at: End<()>) -> End<()> {
        let at = self.varint(tag, bytes.len() as u64, at);
        self.raw(bytes, at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn raw(&mut self, bytes: &'a [u8], at: End<()>) -> End<()> {
        let Some(slots) = self.memory.get_mut(self.len..self.len + bytes.len()) else { overfull() };
        slots.iter_mut().zip(bytes).for_each(|(slot, &byte)| _ = slot.write(byte));
        self.len += bytes.len();
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, tag: Tag, at: End<()>) -> (usize, End<()>) {
        let at = self.fixed(true, tag, [0], at);
        (self.len, at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self, mark: usize, at: End<()>) -> End<()> {
        let len = self.len.wrapping_sub(mark);
        let Some(length) = self.memory.get_mut(mark.wrapping_sub(1)) else { overfull() };
        length.write(len as u8);
        if len >= 0x80 {
            widen(&mut self.memory[mark - 1..], len);
            self.len += 1;
        }
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn temporary<'t>(&mut self, encode: impl FnOnce(&mut Self::Copying<'t>) -> End<()>) -> End<()> {
        encode(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_room(&mut self, at: End<()>, fill: impl Fill) -> End<()> {
        fill(at, self)
    }
}
