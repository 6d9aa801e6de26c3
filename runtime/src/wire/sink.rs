//! Where encoded fields go. Encoding runs backwards, from the last field to the first, so the length of a record is
//! known by the time that it is written: one pass, at any depth.
//!
//! The same generated code drives the [`Writer`](super::writer::Writer) and the [`Counter`].

use super::{WireType, varint};

/// A tag, already encoded. The first byte of the little-endian word is the number of its bytes, which follow. Most then
/// fit in the short form of an instruction.
#[derive(Clone, Copy)]
pub struct Tag(u64);

impl Tag {
    /// No tag, for the elements of a packed list.
    pub(crate) const NONE: Self = Self(0);

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn new(number: u32, wire: WireType) -> Self {
        let tag = wire.tag(number) as u64;
        if tag < 0x80 {
            return Self(tag << 8 | 1);
        }
        let (word, len) = varint::to_word_end(tag);
        Self(word >> (64 - 8 * len) << 8 | len as u64)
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

    /// A little-endian word that ends with the tag's bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) const fn word(self) -> u64 {
        self.0 << (56 - 8 * self.len())
    }
}

/// A tag of up to two bytes, laid out for one store with the byte that follows it. Its length is in the spare low byte.
#[derive(Clone, Copy)]
pub(super) struct ShortTag(u32);

impl ShortTag {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(tag: Tag) -> Option<Self> {
        if tag.len() <= 2 { Some(Self((tag.word() >> 40) as u32 & !0xff | tag.len() as u32)) } else { None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn len(self) -> usize {
        usize::from(self.0 as u8)
    }

    /// Four bytes that end with the tag and `next`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn before(self, next: u8) -> [u8; 4] {
        (self.0 | u32::from(next) << 24).to_le_bytes()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn widen(self) -> Tag {
        Tag(u64::from(self.0 >> (24 - 8 * self.len())) << 8 | self.len() as u64)
    }
}

/// A number with no padding bytes, which vector code may move as plain bits. Other crates cannot name the trait, so they
/// cannot implement it.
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

/// Takes encoded fields, last first. Each method puts its bytes before position `at`, and gives the position before
/// them. Data that lives for `'a` may be noted instead of copied.
pub trait Sink<'a>: Sized {
    /// A position in the output.
    type At: Copy;
    /// The sink that [`temporary`](Self::temporary) lends.
    type Copying<'t>: Sink<'t, At = Self::At>;

    /// Whether hash maps are to be sorted.
    fn is_deterministic(&self) -> bool;

    /// Notes a fault. Encoding goes on, and whoever started it then looks for the field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, _fault: Unreadable) {}

    /// The number of bytes from `at` to the end of the output.
    fn written(&self, at: Self::At) -> usize;

    /// Puts a tag alone.
    fn tag(&mut self, tag: Tag, at: Self::At) -> Self::At;

    /// Puts a tag and a varint.
    fn varint(&mut self, tag: Tag, value: u64, at: Self::At) -> Self::At;

    /// Puts a tag and up to eight bytes.
    fn fixed<const N: usize>(&mut self, tag: Tag, value: [u8; N], at: Self::At) -> Self::At;

    /// Puts a tag, a length and `bytes`.
    fn delimited(&mut self, tag: Tag, bytes: &'a [u8], at: Self::At) -> Self::At;

    /// Puts bytes that are encoded already.
    fn raw(&mut self, bytes: &'a [u8], at: Self::At) -> Self::At;

    /// Puts the varint that `convert` gives for each of `values`.
    fn varints<T: Word>(&mut self, values: &[T], convert: impl Fn(T) -> u64, at: Self::At) -> Self::At;

    /// Puts the bytes that `convert` gives for each of `values`.
    fn fixeds<T: Copy, const N: usize>(
        &mut self,
        values: &[T],
        convert: impl Fn(T) -> [u8; N],
        at: Self::At,
    ) -> Self::At;

    /// Lends `put` a sink for data that does not live for `'a`.
    fn temporary<'t>(&mut self, put: impl FnOnce(&mut Self::Copying<'t>) -> Self::At) -> Self::At;

    /// Puts a tag and the length of all that was put since [`written`](Self::written) gave `mark`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self, tag: Tag, mark: usize, at: Self::At) -> Self::At {
        self.varint(tag, self.written(at).wrapping_sub(mark) as u64, at)
    }
}

/// Counts bytes and writes none. Its position is the count.
pub(crate) struct Counter;

/// [`varint::len`], with no bit scan for one or two bytes: some processors are slow at it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn longer_len(value: u64) -> usize {
    if value < 0x4000 { 1 + usize::from(value >= 0x80) } else { varint::len(value) }
}

impl<'a> Sink<'a> for Counter {
    type At = usize;
    type Copying<'t> = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_deterministic(&self) -> bool {
        false
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn written(&self, at: usize) -> usize {
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tag(&mut self, tag: Tag, at: usize) -> usize {
        at + tag.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn varint(&mut self, tag: Tag, value: u64, at: usize) -> usize {
        at + tag.len() + if value < 0x80 { 1 } else { longer_len(value) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fixed<const N: usize>(&mut self, tag: Tag, _: [u8; N], at: usize) -> usize {
        at + tag.len() + N
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn delimited(&mut self, tag: Tag, bytes: &'a [u8], at: usize) -> usize {
        self.varint(tag, bytes.len() as u64, at + bytes.len())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn raw(&mut self, bytes: &'a [u8], at: usize) -> usize {
        at + bytes.len()
    }

    #[inline]
    fn varints<T: Word>(&mut self, values: &[T], convert: impl Fn(T) -> u64, at: usize) -> usize {
        values.iter().fold(at, |at, &value| at + longer_len(convert(value)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fixeds<T: Copy, const N: usize>(&mut self, values: &[T], _: impl Fn(T) -> [u8; N], at: usize) -> usize {
        at + values.len() * N
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn temporary<'t>(&mut self, put: impl FnOnce(&mut Self::Copying<'t>) -> usize) -> usize {
        put(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_tag_has_the_bytes_of_its_tag() {
        for (number, bytes) in [(1, &[0x0a][..]), (15, &[0x7a]), (16, &[0x82, 0x01]), (2047, &[0xfa, 0x7f])] {
            let tag = Tag::new(number, WireType::Len);
            let short = ShortTag::new(tag).unwrap();
            assert_eq!(short.before(9)[3 - short.len()..], [bytes, &[9]].concat());
            assert_eq!(short.widen().0, tag.0);
        }
        assert_eq!(ShortTag::new(Tag::NONE).unwrap().widen().0, Tag::NONE.0);
        assert!(ShortTag::new(Tag::new(2048, WireType::Len)).is_none());
    }
}
