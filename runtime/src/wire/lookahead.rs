//! The position of the decoding loop: at a tag, whose first two bytes are loaded and not decoded.
//!
//! Each field compares those bytes with the shortest form of its own tag, which is a constant. So reading a tag costs
//! one load whatever its length, and has no code for errors. A tag that no field takes is read in full by the loop.

use super::context::Context;
use super::reader::{Cursor, Reader};
use super::{WireType, skip, unlikely};
use core::hint::select_unpredictable;

/// A reader at a tag, and a key that fields know the tag by.
///
/// The key is the next two bytes, as a little-endian number. Otherwise it is `END`, or a tag that was read in full;
/// the reader is then where the shortest form of that tag would start. Unless the key is a `long_key`, the reader
/// has at least two bytes.
#[derive(Clone, Copy)]
pub struct Lookahead<'de> {
    r: Reader<'de>,
    key: u64,
}

/// The key when fewer than two bytes are left. Its wire type is 7, which no tag that was read has.
const END: u64 = long_key(0xffff);

/// The wire type in the key of a field that has stopped the loop. No field has it.
const STOPPED: u32 = 6;

/// The first tag that takes three bytes.
const LONG: u32 = 0x4000;

/// The first two bytes of `tag`, which has two or more.
#[cfg_attr(not(debug_assertions), inline(always))]
const fn first_bytes(tag: u32) -> u64 {
    (tag & 0x7f | 0x80 | (tag >> 7 & 0x7f) << 8 | if tag < LONG { 0 } else { 0x8000 }) as u64
}

/// A key that has all of `tag`, and is not any two bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
const fn long_key(tag: u32) -> u64 {
    (tag as u64) << 16 | 0xffff
}

/// The key of `tag`. The keys of tags of two bytes or more are in the order of those tags.
#[cfg_attr(not(debug_assertions), inline(always))]
const fn key_of(tag: u32) -> u64 {
    match tag {
        ..0x80 => tag as u64,
        0x80..LONG => first_bytes(tag),
        LONG.. => long_key(tag),
    }
}

impl<'de> Lookahead<'de> {
    /// Looks at the tag that `r` starts with.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(r: Reader<'de>) -> Self {
        Self { r, key: r.first_two().map_or(END, u64::from) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_end(&self) -> bool {
        self.key == END && self.r.is_empty()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn address(&self) -> usize {
        self.r.address()
    }

    /// The field number of the tag. Until a tag of three bytes or more has been read in full, it is zero. At the
    /// end it means nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn number(&self) -> u32 {
        self.number_up_to(u32::MAX)
    }

    /// The same if it is at most `last`, and otherwise some other number that is not from 1 to `last`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn number_up_to(&self, last: u32) -> u32 {
        let low = u32::from(self.key as u8);
        if last < 16 {
            return low >> 3;
        }
        // With branches here, the compiler would make a table of jumps for each.
        let of_two_bytes = (low & 0x7f) >> 3 | (self.key as u32 >> 8) << 4;
        let of_more = select_unpredictable(self.key < 0x8000, of_two_bytes, (self.key >> 19) as u32);
        select_unpredictable(low < 0x80, low >> 3, of_more)
    }

    /// Whether the tag may be that of a field up to `number`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_at_most(&self, number: u32) -> bool {
        let last = key_of(number << 3 | 7);
        // After a tag of one byte comes its value, which must not count.
        let unless_one_byte = (self.key as i8 >> 7) as u64;
        if number < 16 { self.key as u8 <= last as u8 } else { self.key & unless_one_byte <= last }
    }

    /// What follows the tag, if it is that of field `number` with wire type `wire`, and the record goes on after it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter(&self, number: u32, wire: WireType) -> Option<Reader<'de>> {
        let tag = wire.tag(number);
        let rest = if tag < 0x80 {
            if self.key as u8 != tag as u8 {
                return None;
            }
            // SAFETY: the type's invariant.
            return Some(unsafe { self.r.past_first_of_two() });
        } else if tag < LONG && self.key == first_bytes(tag) {
            // SAFETY: the same.
            unsafe { self.r.advance(2) }
        } else if tag >= LONG && self.key == first_bytes(tag) {
            skip::past_tag(tag, self.r)?
        } else if tag >= LONG && self.key == long_key(tag) {
            self.r.split_at(skip::tag_len(tag))?.1
        } else {
            return None;
        };
        if rest.is_empty() { None } else { Some(rest) }
    }

    /// Moves on after field `number`, whose decoding gave `rest`. It stops instead if that failed, or if the field
    /// `is_closed_enum` and has met a value that must go to the unknown fields.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn resume(
        &mut self,
        number: u32,
        rest: Option<Reader<'de>>,
        is_closed_enum: bool,
        cx: &Context<'de, '_>,
    ) {
        let stopped = long_key(number << 3 | STOPPED);
        match rest {
            Some(rest) if is_closed_enum && cx.unknown_enums() > 0 => (self.r, self.key) = (rest, stopped),
            Some(rest) => *self = Self::new(rest),
            None => {
                unlikely();
                self.key = stopped;
            }
        }
    }

    /// Reads the tag in full, after no field has taken it. If a field has stopped the loop, the tag has its number.
    ///
    /// No field matches a padded tag, and a oneof or a wide message cannot tell the number of a tag of three bytes or
    /// more. The first time that such a tag is read, the second result is a position with a key that they do match.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read(self, cx: &mut Context<'de, '_>) -> Option<(Cursor<'de>, Option<Self>)> {
        if self.key == END || self.r.first_two().map(u64::from) == Some(self.key) {
            let at = self.r.tag(15, cx);
            let (tag, len) = (at.tag(), self.r.len() - at.rest().len());
            let is_unusual = tag >= LONG || len > skip::tag_len(tag);
            if !is_unusual || at.rest().is_empty() {
                return Some((at, None));
            }
            // The reader has the shortest form of the tag, and at least one byte more.
            let r = self.r.split_at(len.checked_sub(skip::tag_len(tag))?)?.1;
            return Some((at, Some(Self { r, key: key_of(tag) })));
        }
        let tag = match self.key {
            0x1_0000.. => (self.key >> 16) as u32,
            key => (key & 0x7f | key >> 8 << 7) as u32,
        };
        let rest = if tag & 7 == STOPPED { self.r } else { self.r.split_at(skip::tag_len(tag))?.1 };
        Some((Cursor::new(tag, rest), None))
    }
}
