//! The reader for a short message of numbers, and of messages like it. It is inlined into the parent's code.
//!
//! Each field in turn takes the next record if that is its own and is well formed, and otherwise leaves it. If the
//! fields do not get to the end, the general decoder reads the message again, and deals with whatever is unusual. So
//! this reader has no errors. It finds a varint's length with no branch, as lengths vary at random in real data.

use super::context::Context;
use super::reader::Reader;
use super::{WireType, varint};
use core::{hint::select_unpredictable, marker::PhantomData};

/// The bytes after a message that can be loaded: eight for a value whose tag is its last byte, and two for the next
/// field.
const PADDING: usize = 10;

/// A position in a message whose tags all take one byte. It is at most eight bytes past `end`, and the input goes on
/// for `PADDING` bytes past `end`.
#[derive(Clone, Copy)]
pub struct BoundedReader<'de> {
    next: *const u8,
    end: *const u8,
    /// How many more levels of messages the limit on depth allows.
    levels: usize,
    input: PhantomData<&'de [u8]>,
}

impl<'de> BoundedReader<'de> {
    /// A reader for the message whose length is at `r`, and what follows that message. There is none if the message is
    /// long or too deep, or if the input ends soon after it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open(r: Reader<'de>, cx: &Context<'de, '_>) -> Option<(Self, Reader<'de>)> {
        let (len, body) = r.short_varint()?;
        let (len, levels) = (usize::from(len), cx.depth().checked_sub(1)?);
        let rest = body.split_at(len)?.1;
        // In a list, the later elements are padding enough.
        let padded = if rest.len() >= PADDING { body.bytes() } else { cx.beyond(body).get(..len + PADDING)? };
        let next = padded.as_ptr();
        Some((Self { next, end: next.wrapping_add(len), levels, input: PhantomData }, rest))
    }

    /// Whether the fields have taken exactly the whole message.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_finished(self) -> bool {
        self.next == self.end
    }

    /// The `N` bytes that are `offset` bytes on.
    ///
    /// # Safety
    ///
    /// They end at most `PADDING` bytes past the message.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn load<const N: usize>(self, offset: usize) -> [u8; N] {
        debug_assert!(self.next.addr() + offset + N <= self.end.addr() + PADDING);
        // SAFETY: the caller's promise, and the type's invariant.
        unsafe { self.next.wrapping_add(offset).cast::<[u8; N]>().read() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(self, count: usize) -> Self {
        Self { next: self.next.wrapping_add(count), ..self }
    }

    /// Whether the message has more, and the next byte is this tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at(self, number: u32, wire: WireType) -> bool {
        // SAFETY: the byte is within the message.
        self.next < self.end && unsafe { self.load(0) } == [wire.tag(number) as u8]
    }

    /// The varint of field `number` and what follows it, if that field is next. One of more than `most` bytes may be
    /// left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn varint(self, number: u32, most: usize) -> Option<(u64, Self)> {
        if !self.is_at(number, WireType::Varint) {
            return None;
        }
        // SAFETY: the tag is within the message.
        let low = u32::from_le_bytes(unsafe { self.load(1) });
        if let Some((value, len)) = varint::from_half_word(low) {
            return Some((value.into(), self.advance(1 + len)));
        }
        // SAFETY: the same.
        let (low, high) = (u64::from(varint::gather_half(low)), u32::from_le_bytes(unsafe { self.load(5) }));
        if high & 0x80 == 0 {
            return Some((low | u64::from(high as u8) << 28, self.advance(6)));
        } else if most <= 5 {
            return None;
        } else if let Some((high, len)) = varint::from_half_word(high) {
            return Some((low | u64::from(high) << 28, self.advance(5 + len)));
        } else if self.end.addr() - self.next.addr() < 10 {
            return None;
        }
        // SAFETY: the message has ten bytes more.
        let [ninth, tenth] = unsafe { self.load(9) };
        let more = ninth >> 7;
        let value = low | u64::from(varint::gather_half(high)) << 28 | u64::from(ninth & (0x7f | tenth << 7)) << 56;
        (ninth & tenth < 0x80).then_some((value, self.advance(10 + usize::from(more))))
    }

    /// The same for a varint that nearly always takes one byte, with no branch on whether the field is there. Gives
    /// that, the varint or else zero, and what follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn small(self, number: u32) -> (bool, u64, Self) {
        // SAFETY: the type's invariant.
        let pair = u16::from_le_bytes(unsafe { self.load(0) });
        let pair = select_unpredictable(self.next < self.end, pair, 0);
        let tag = WireType::Varint.tag(number) as u16;
        if pair & 0x80ff == 0x8000 | tag {
            super::unlikely();
            return self.varint(number, 5).map_or((false, 0, self), |(value, rest)| (true, value, rest));
        }
        // A tag is never zero, so the field is within the message if it is present.
        let present = (pair & 0xff == tag) & (tag != 0);
        (present, select_unpredictable(present, pair >> 8, 0).into(), self.advance(2 * usize::from(present)))
    }

    /// The four or eight bytes of field `number` and what follows them, if that field is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fixed<const N: usize>(self, number: u32, wire: WireType) -> Option<([u8; N], Self)> {
        const { assert!(N <= 8) };
        // SAFETY: the tag is within the message.
        if self.is_at(number, wire) { Some((unsafe { self.load(1) }, self.advance(1 + N))) } else { None }
    }

    /// A reader for the message of field `number`, if that field is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter(self, number: u32) -> Option<Self> {
        if !self.is_at(number, WireType::Len) {
            return None;
        }
        // SAFETY: the tag is within the message, which has fewer than 128 bytes; so a length that fits has one byte.
        let [len] = unsafe { self.load(1) };
        let end = 2 + usize::from(len);
        let (fits, levels) = (end <= self.end.addr() - self.next.addr(), self.levels.checked_sub(1)?);
        fits.then_some(Self { end: self.next.wrapping_add(end), levels, ..self.advance(2) })
    }

    /// The rest of the message and the position after it, if that has `len` bytes and cannot nest past the limit on
    /// depth.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn whole(self, len: usize) -> Option<(&'de [u8], Self)> {
        if self.end.addr().wrapping_sub(self.next.addr()) != len || len > 0x80 || self.levels < len / 2 {
            return None;
        }
        // SAFETY: the bytes up to the end are in the input.
        Some((unsafe { core::slice::from_raw_parts(self.next, len) }, self.advance(len)))
    }

    /// Moves past the message that `inner` has read, if it got to the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn leave(&mut self, inner: Self) {
        if inner.is_finished() && (self.next..=self.end).contains(&inner.next) {
            *self = self.advance(inner.next.addr() - self.next.addr());
        }
    }
}

/// The length of one thing after another, if both have one.
pub(crate) const fn add_lens(first: Option<usize>, second: Option<usize>) -> Option<usize> {
    if let (Some(first), Some(second)) = (first, second) { Some(first + second) } else { None }
}
