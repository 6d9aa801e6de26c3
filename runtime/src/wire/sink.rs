//! Where encoded fields go. Encoding is one pass, forwards: a record is opened, filled and closed, and the sink fills
//! in its length.
//!
//! The same code drives the [`Writer`](super::writer::Writer), the `Room` of a small message, and the [`Counter`].

use super::room::{self, Room};
use super::{WireType, varint};
use bytes::Bytes;

/// A tag, already encoded. The first byte of the little-endian word is the number of its bytes, which follow.
#[derive(Clone, Copy)]
pub struct Tag(u64);

impl Tag {
    /// No tag, for the elements of a packed list.
    pub(crate) const NONE: Self = Self(0);

    /// The tag of field `number`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new(number: u32, wire: WireType) -> Self {
        let tag = wire.tag(number) as u64;
        if tag < 0x80 {
            return Self(tag << 8 | 1);
        }
        let (word, len) = varint::to_word(tag);
        Self(word << 8 | len as u64)
    }

    /// The tag that closes the group which this one opens.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn end_group(self) -> Self {
        Self(self.0 + (1 << 8))
    }

    /// At most 7, which is what the writer's bounds rest on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn len(self) -> usize {
        (self.0 & 7) as usize
    }

    /// The tag's bytes, and then zeros.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) const fn bytes(self) -> [u8; 8] {
        (self.0 >> 8).to_le_bytes()
    }
}

/// The most bytes that a value or a field can take, as far as its type tells.
#[derive(Clone, Copy)]
pub struct MaxLen(usize);

impl MaxLen {
    /// There is no bound, or none that is small enough to be of use.
    pub const UNBOUNDED: Self = Self(usize::MAX);
    /// That of a message with no fields.
    pub const ZERO: Self = Self(0);

    pub(crate) const fn of(bytes: usize) -> Self {
        Self(bytes)
    }

    /// The bound on one thing after another.
    pub const fn and(self, next: Self) -> Self {
        Self(self.0.saturating_add(next.0))
    }

    /// The bound on `count` of them.
    pub(crate) const fn times(self, count: usize) -> Self {
        Self(self.0.saturating_mul(count))
    }

    /// The bound on a value with its tag, taking the tag for two bytes. Few have more, and a `Room` allows for those.
    pub(crate) const fn tagged(self) -> Self {
        self.and(Self(2))
    }

    /// The bound on a record with this much behind its length.
    pub(crate) const fn delimited(self) -> Self {
        if self.0 < 0x80 { Self(self.0 + 1) } else { Self::UNBOUNDED }
    }

    /// Whether so many bytes can be written to a `Room`.
    pub(crate) const fn fits_room(self) -> bool {
        self.0 <= room::MOST
    }
}

/// A number with no padding bytes, which vector code may move as plain bits. Other crates cannot name the trait, so
/// they cannot implement it.
pub trait Word: Copy {}

impl Word for bool {}
impl Word for i32 {}
impl Word for i64 {}
impl Word for u32 {}
impl Word for u64 {}

/// Why a message that is being encoded could not be read back.
#[derive(Clone, Copy)]
pub enum Unreadable {
    /// A `required` field is not set.
    MissingField = 1,
    /// A value does not convert.
    InvalidValue = 2,
}

/// The end of a sink's output so far. It cannot be copied, so code that is generic over the sink has no stale one. But
/// what it holds can be, which tells the compiler that there is nothing to drop.
pub struct End<P: Copy>(pub(super) P);

/// Takes encoded fields, in order. Each method writes its bytes at position `at`, and gives the position after them.
/// Data that lives for `'a` may be copied later.
pub trait Sink<'a>: Sized {
    /// What its [`End`] holds.
    type At: Copy;
    /// The start of a record that is open.
    type Mark: Copy;
    /// The sink that [`temporary`](Self::temporary) lends.
    type Copying<'t>: Sink<'t, At = Self::At>;

    /// Whether fields with a `MaxLen` are written sooner by way of [`with_room`](Self::with_room).
    const PREFERS_ROOM: bool = false;
    /// Whether this is a `Room`.
    const IS_ROOM: bool = false;

    /// Whether hash maps are to be sorted.
    fn is_deterministic(&self) -> bool;

    /// Notes a fault. Encoding goes on, and whoever started it then looks for the field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, _fault: Unreadable) {}

    /// Writes a tag alone.
    fn tag(&mut self, tag: Tag, at: End<Self::At>) -> End<Self::At>;

    /// Writes a tag and a varint.
    fn varint(&mut self, tag: Tag, value: u64, at: End<Self::At>) -> End<Self::At>;

    /// Writes a tag and a varint that nearly always takes one byte, if they are `present`. One that is not present is
    /// zero.
    fn small(&mut self, present: bool, tag: Tag, value: u64, at: End<Self::At>) -> End<Self::At>;

    /// Writes a tag and up to eight bytes, if they are `present`.
    fn fixed<const N: usize>(&mut self, present: bool, tag: Tag, value: [u8; N], at: End<Self::At>) -> End<Self::At>;

    /// Writes a tag, a length and `bytes`.
    fn delimited(&mut self, tag: Tag, bytes: &'a [u8], at: End<Self::At>) -> End<Self::At>;

    /// The same for bytes of which the output may keep a share.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shared(&mut self, tag: Tag, bytes: &'a Bytes, at: End<Self::At>) -> End<Self::At> {
        self.delimited(tag, bytes, at)
    }

    /// Writes bytes that are encoded already.
    fn raw(&mut self, bytes: &'a [u8], at: End<Self::At>) -> End<Self::At>;

    /// Writes the varint that `convert` gives for each of `values`.
    #[inline]
    fn varints<T: Word>(&mut self, values: &[T], convert: impl Fn(T) -> u64, at: End<Self::At>) -> End<Self::At> {
        values.iter().fold(at, |at, &value| self.varint(Tag::NONE, convert(value), at))
    }

    /// Writes the bytes that `convert` gives for each of `values`.
    #[inline]
    fn fixeds<T: Copy, const N: usize>(
        &mut self,
        values: &[T],
        convert: impl Fn(T) -> [u8; N],
        at: End<Self::At>,
    ) -> End<Self::At> {
        values.iter().fold(at, |at, &value| self.fixed(true, Tag::NONE, convert(value), at))
    }

    /// Writes a tag, and opens a record whose length is not known yet.
    fn open(&mut self, tag: Tag, at: End<Self::At>) -> (Self::Mark, End<Self::At>);

    /// Closes the innermost open record, which started at `mark`.
    fn close(&mut self, mark: Self::Mark, at: End<Self::At>) -> End<Self::At>;

    /// Lends `encode` a sink for data that does not live for `'a`.
    fn temporary<'t>(&mut self, encode: impl FnOnce(&mut Self::Copying<'t>) -> End<Self::At>) -> End<Self::At>;

    /// Writes what `fill` writes to a room, which is no more than a `MaxLen` that fits one.
    fn with_room(&mut self, at: End<Self::At>, fill: impl Fill) -> End<Self::At>;
}

/// Writes fields to a room.
pub trait Fill: FnOnce(End<()>, &mut Room<'_>) -> End<()> {}

impl<F: FnOnce(End<()>, &mut Room<'_>) -> End<()>> Fill for F {}

/// Counts bytes and writes none. Its position is the count.
pub(crate) struct Counter;

impl Counter {
    /// The number of bytes that `encode` writes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn count(encode: impl FnOnce(End<usize>, &mut Self) -> End<usize>) -> usize {
        encode(End(0), &mut Self).0
    }
}

/// [`varint::len`], with no bit scan for one or two bytes: some processors are slow at it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn longer_len(value: u64) -> usize {
    if value < 0x4000 { 1 + usize::from(value >= 0x80) } else { varint::len(value) }
}

impl<'a> Sink<'a> for Counter {
    type At = usize;
    type Mark = usize;
    type Copying<'t> = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_deterministic(&self) -> bool {
        false
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tag(&mut self, tag: Tag, End(at): End<usize>) -> End<usize> {
        End(at + tag.len())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn varint(&mut self, tag: Tag, value: u64, End(at): End<usize>) -> End<usize> {
        End(at + tag.len() + if value < 0x80 { 1 } else { longer_len(value) })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn small(&mut self, present: bool, tag: Tag, value: u64, End(at): End<usize>) -> End<usize> {
        if present { self.varint(tag, value, End(at)) } else { End(at) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fixed<const N: usize>(&mut self, present: bool, tag: Tag, _: [u8; N], End(at): End<usize>) -> End<usize> {
        End(if present { at + tag.len() + N } else { at })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn delimited(&mut self, tag: Tag, bytes: &'a [u8], End(at): End<usize>) -> End<usize> {
        self.varint(tag, bytes.len() as u64, End(at + bytes.len()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn raw(&mut self, bytes: &'a [u8], End(at): End<usize>) -> End<usize> {
        End(at + bytes.len())
    }

    #[inline]
    fn varints<T: Word>(&mut self, values: &[T], convert: impl Fn(T) -> u64, End(at): End<usize>) -> End<usize> {
        End(values.iter().fold(at, |at, &value| at + longer_len(convert(value))))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fixeds<T: Copy, const N: usize>(
        &mut self,
        values: &[T],
        _: impl Fn(T) -> [u8; N],
        End(at): End<usize>,
    ) -> End<usize> {
        End(at + values.len() * N)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, tag: Tag, End(at): End<usize>) -> (usize, End<usize>) {
        (at + tag.len(), End(at + tag.len()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self, mark: usize, End(at): End<usize>) -> End<usize> {
        self.varint(Tag::NONE, at.wrapping_sub(mark) as u64, End(at))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn temporary<'t>(&mut self, encode: impl FnOnce(&mut Self::Copying<'t>) -> End<usize>) -> End<usize> {
        encode(self)
    }

    fn with_room(&mut self, End(at): End<usize>, fill: impl Fill) -> End<usize> {
        End(at + Room::fill(&mut [const { core::mem::MaybeUninit::uninit() }; room::SIZE], fill).0)
    }
}
