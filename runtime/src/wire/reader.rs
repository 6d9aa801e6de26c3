//! Positions in the input, small enough to stay in registers.
//!
//! A [`Reader`] is a slice held as two pointers. A [`Cursor`] is a reader that has already decoded the next tag. Each
//! read has an inline path for one-byte varints, and leaves the rest, errors included, to a shared function.

use super::context::Context;
use super::error::DecodeErrorKind as Kind;
use super::{WireType, utf8, varint};
use core::{marker::PhantomData, ptr::NonNull};

/// The unread part of a record. `next..end` is always a valid `&'de [u8]`.
#[derive(Clone, Copy)]
pub struct Reader<'de> {
    next: NonNull<u8>,
    end: NonNull<u8>,
    input: PhantomData<&'de [u8]>,
}

/// A number and the address after it, which lies within the reader that it was read from. Two words come back from a
/// call in registers; three would not.
type Step = Option<(NonNull<u8>, u64)>;

impl<'de> Reader<'de> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(bytes: &'de [u8]) -> Self {
        let next = NonNull::from(bytes).cast::<u8>();
        // SAFETY: the end of a slice is in bounds of it.
        Self { next, end: unsafe { next.add(bytes.len()) }, input: PhantomData }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn len(self) -> usize {
        // SAFETY: both point into one slice, in order.
        unsafe { self.end.offset_from_unsigned(self.next) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_empty(self) -> bool {
        self.next >= self.end
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bytes(self) -> &'de [u8] {
        // SAFETY: the type's invariant.
        unsafe { core::slice::from_raw_parts(self.next.as_ptr(), self.len()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn address(self) -> usize {
        self.next.addr().get()
    }

    /// # Safety
    ///
    /// `count` is at most `self.len()`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn advance(self, count: usize) -> Self {
        debug_assert!(count <= self.len());
        // SAFETY: the caller's promise.
        Self { next: unsafe { self.next.add(count) }, ..self }
    }

    /// The first `len` bytes and the rest, if there are that many.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn split_at(self, len: usize) -> Option<(Self, Self)> {
        if len > self.len() {
            return None;
        }
        // SAFETY: just checked.
        let rest = unsafe { self.advance(len) };
        Some((Self { end: rest.next, ..self }, rest))
    }

    /// The next byte and the rest, if that byte is a whole varint.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn short_varint(self) -> Option<(u8, Self)> {
        if self.is_empty() {
            return None;
        }
        // SAFETY: the reader is not empty.
        let byte = unsafe { self.next.read() };
        // SAFETY: the reader is not empty.
        (byte < 0x80).then_some((byte, unsafe { self.advance(1) }))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn varint(self, cx: &mut Context<'de, '_>) -> Option<(u64, Self)> {
        if let Some((byte, rest)) = self.short_varint() {
            return Some((byte.into(), rest));
        }
        let (next, value) = self.long_varint(cx)?;
        Some((value, Self { next, ..self }))
    }

    /// [`varint`](Self::varint) with more of it inline, for code that serves many fields.
    #[cfg(feature = "reflect")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn varint_inline(self, cx: &mut Context<'de, '_>) -> Option<(u64, Self)> {
        if let Some((byte, rest)) = self.short_varint() {
            return Some((byte.into(), rest));
        }
        self.word_varint(cx).or_else(|| self.long_varint(cx).map(|(next, value)| (value, Self { next, ..self })))
    }

    #[cold]
    #[inline(never)]
    fn long_varint(self, cx: &mut Context<'de, '_>) -> Step {
        if let Some(bytes) = cx.input().get(cx.offset(self)..).and_then(<[u8]>::first_chunk)
            && let Some((value, len)) = varint::from_bytes(bytes)
            && let Some((_, rest)) = self.split_at(len)
        {
            return Some((rest.next, value));
        }
        self.last_varint(cx)
    }

    /// Reads a varint near the end of the input, or fails on a bad one.
    #[inline(never)]
    fn last_varint(self, cx: &mut Context<'de, '_>) -> Step {
        match self.word_varint(cx) {
            Some((value, rest)) => Some((rest.next, value)),
            None => self.bytewise::<10>(Kind::VarintTooLong, cx),
        }
    }

    /// Reads a varint with one load and no branch on its length, if it has at most eight bytes. Records no error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn word_varint(self, cx: &Context<'de, '_>) -> Option<(u64, Self)> {
        let (value, len) = varint::from_word(cx.word(self)?)?;
        Some((value, self.split_at(len)?.1))
    }

    /// Reads a varint of at most `MAX` bytes. A tenth byte's excess bits are dropped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bytewise<const MAX: usize>(self, too_long: Kind, cx: &mut Context<'de, '_>) -> Step {
        let mut value = 0;
        for index in 0..MAX {
            let Some(&byte) = self.bytes().get(index) else { return cx.fail(Kind::Truncated, self) };
            value |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                return Some((self.split_at(index + 1)?.1.next, value));
            }
        }
        cx.fail(too_long, self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn fixed<const N: usize>(self, cx: &mut Context<'de, '_>) -> Option<([u8; N], Self)> {
        match self.split_at(N) {
            Some((value, rest)) => Some((*value.bytes().first_chunk()?, rest)),
            None => cx.fail(Kind::Truncated, self),
        }
    }

    /// Reads a length, and gives that many bytes and the rest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn delimited(self, cx: &mut Context<'de, '_>) -> Option<(Self, Self)> {
        if let Some((len, rest)) = self.short_varint()
            && let Some(parts) = rest.split_at(len.into())
        {
            return Some(parts);
        }
        let (next, len) = self.long_length(cx)?;
        // SAFETY: `long_length` has checked that `len` bytes follow `next`.
        let rest = unsafe { Self { next, ..self }.advance(len as usize) };
        Some((Self { next, end: rest.next, ..self }, rest))
    }

    #[cold]
    #[inline(never)]
    fn long_length(self, cx: &mut Context<'de, '_>) -> Step {
        if let [low @ 0x80..=0xff, high @ 0..0x80, ..] = *self.bytes()
            && let len = usize::from(low & 0x7f) | usize::from(high) << 7
            && len <= self.len() - 2
        {
            return Some((self.split_at(2)?.1.next, len as u64));
        }
        self.longest_length(cx)
    }

    #[inline(never)]
    fn longest_length(self, cx: &mut Context<'de, '_>) -> Step {
        let (next, len) = self.bytewise::<5>(Kind::VarintTooLong, cx)?;
        let left = Self { next, ..self }.len();
        if len > left as u64 { self.overrun(len, left, cx) } else { Some((next, len)) }
    }

    #[cold]
    #[inline(never)]
    fn overrun(self, len: u64, left: usize, cx: &mut Context<'de, '_>) -> Step {
        cx.fail_with(Kind::Truncated, self, &format_args!("the length is {len}, but {left} bytes are left"))
    }

    /// Reads a length and that much UTF-8.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string(self, cx: &mut Context<'de, '_>) -> Option<(&'de str, Self)> {
        let (text, rest) = self.delimited(cx)?;
        Some((utf8::check(text, cx)?, rest))
    }

    /// Reads the next tag. `after` is the number of the field before it, which tells whether to expect two bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn tag(self, after: u32, cx: &mut Context<'de, '_>) -> Cursor<'de> {
        if let Some([low, high]) = self.first_two().map(u16::to_le_bytes) {
            if low < 0x80 {
                // SAFETY: two bytes are left.
                return Cursor { rest: unsafe { self.past_first_of_two() }, tag: low.into() };
            }
            if after >= 15
                && matches!(high, 1..0x80)
                && let Some((_, rest)) = self.split_at(2)
                && !rest.is_empty()
            {
                return Cursor { rest, tag: u32::from(low & 0x7f) | u32::from(high) << 7 };
            }
        } else if self.is_empty() {
            return Cursor { rest: self, tag: Cursor::END };
        }
        let (next, tag) = self.long_tag(cx);
        Cursor { rest: Self { next, ..self }, tag }
    }

    /// The next two bytes, as a little-endian number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn first_two(self) -> Option<u16> {
        // SAFETY: two bytes are left.
        let read = || unsafe { self.next.cast::<[u8; 2]>().read() };
        if self.next.as_ptr().wrapping_add(1) < self.end.as_ptr() { Some(u16::from_le_bytes(read())) } else { None }
    }

    /// What follows the next byte. The compiler then knows that this is not empty.
    ///
    /// # Safety
    ///
    /// Two bytes are left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn past_first_of_two(self) -> Self {
        // SAFETY: the caller's promise.
        let rest = unsafe { self.advance(1) };
        // SAFETY: the same.
        unsafe { core::hint::assert_unchecked(rest.next < rest.end) };
        rest
    }

    #[cold]
    #[inline(never)]
    fn long_tag(self, cx: &mut Context<'de, '_>) -> (NonNull<u8>, u32) {
        let checked = self.bytewise::<5>(Kind::InvalidTag, cx).and_then(|(next, tag)| {
            let rest = Self { next, ..self };
            match u32::try_from(tag).map(|tag| (tag, WireType::of(tag))) {
                Err(_) => cx.fail(Kind::InvalidTag, self),
                Ok((..8, _)) => cx.fail_with(Kind::InvalidTag, self, &"field number 0"),
                Ok((_, None)) => cx.fail(Kind::InvalidWireType, self),
                Ok((tag, Some(wire))) if wire == WireType::EndGroup || !rest.is_empty() => Some((next, tag)),
                Ok(_) => cx.fail(Kind::Truncated, rest),
            }
        });
        checked.unwrap_or((self.next, Cursor::FAILED))
    }
}

/// A reader just past a tag, or at the end of its record, or at a tag that could not be read. The two special states
/// have wire types 7 and 6, so they match no field.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'de> {
    rest: Reader<'de>,
    tag: u32,
}

impl<'de> Cursor<'de> {
    const END: u32 = u32::MAX;
    const FAILED: u32 = 6;

    /// A cursor at `tag`, which `rest` follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(tag: u32, rest: Reader<'de>) -> Self {
        Self { rest, tag }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_end(&self) -> bool {
        self.tag == Self::END
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn tag(&self) -> u32 {
        self.tag
    }

    /// The field number of the tag. At the end it is the largest one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn number(&self) -> u32 {
        self.tag >> 3
    }

    /// What follows the tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rest(&self) -> Reader<'de> {
        self.rest
    }

    /// What follows the tag, if it is that of field `number` with wire type `wire`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter(&self, number: u32, wire: WireType) -> Option<Reader<'de>> {
        if self.tag == wire.tag(number) { Some(self.rest) } else { None }
    }
}
