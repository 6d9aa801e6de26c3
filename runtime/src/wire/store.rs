//! The stores that write a tag and a value into memory that is known to be there.
//!
//! Each function gives a length, and has initialised at least that many bytes at the start of its span. It may
//! scribble on the rest. Lengths and absences vary at random in real data, so they are computed and not branched on.

use super::sink::Tag;
use super::varint;
use core::{hint::select_unpredictable, mem::MaybeUninit};

/// Enough for the longest tag, the longest varint and the spill of a wide store.
pub(super) const WIDTH: usize = 24;

/// Where one tag and its value go.
pub(super) type Span = [MaybeUninit<u8>; WIDTH];

/// The varints below this are stored by [`short_varint`].
pub(super) const SHORT_VARINTS: u64 = 1 << 21;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn bytes<const N: usize>(to: &mut [MaybeUninit<u8>], bytes: [u8; N]) {
    // SAFETY: the slice has `N` bytes, and bytes need no alignment.
    unsafe { to[..N].as_mut_ptr().cast::<[u8; N]>().write(bytes) }
}

/// Stores `tag`. Stores that overlap or straddle a cache line are slow, so the usual tag gets a narrow one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn tag(to: &mut Span, tag: Tag) {
    let [first, second, ..] = tag.bytes();
    match tag.len() {
        ..=1 => bytes(to, [first]),
        2 => bytes(to, [first, second]),
        _ => bytes(to, tag.bytes()),
    }
}

/// Stores `tag` and `value`, which count only if they are `present`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn fixed<const N: usize>(to: &mut Span, present: bool, tag: Tag, value: [u8; N]) -> usize {
    self::tag(to, tag);
    bytes(&mut to[tag.len()..], value);
    select_unpredictable(present, tag.len() + N, 0)
}

/// Stores `tag` and a `value` below [`SHORT_VARINTS`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn short_varint(to: &mut Span, tag: Tag, value: u32) -> usize {
    let more = usize::from(value >= 1 << 7) + usize::from(value >= 1 << 14);
    // Adding the upper bits to themselves moves them up by one, which makes way for a continuation bit.
    let word = value.wrapping_add(value & !0x7f);
    let word = word.wrapping_add(word & !0x7fff);
    self::tag(to, tag);
    bytes(&mut to[tag.len()..], (word | const { &[0, 0x80, 0x8080] }[more]).to_le_bytes());
    tag.len() + 1 + more
}

/// Stores `tag` and any varint.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn varint(to: &mut Span, tag: Tag, value: u64) -> usize {
    self::tag(to, tag);
    let to = &mut to[tag.len()..];
    if value >> 56 == 0 {
        let (word, len) = varint::to_word(value);
        bytes(to, word.to_le_bytes());
        return tag.len() + len;
    }
    // The last byte of the value is also its ninth varint byte: its top bit says that a tenth follows.
    bytes(to, (varint::scatter(value) | varint::CONTINUE).to_le_bytes());
    bytes(&mut to[8..], [(value >> 56) as u8, 1]);
    tag.len() + 9 + (value >> 63) as usize
}

/// Turns one byte, a body of 128 to 16,383 bytes and one spare byte into a length of two bytes and that body.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn widen(record: &mut [MaybeUninit<u8>]) {
    let len = record.len() - 2;
    record.copy_within(1..1 + len, 2);
    bytes(record, [len as u8 | 0x80, (len >> 7) as u8]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::WireType;

    /// What `store` writes over `0xff`s.
    fn stored(store: impl FnOnce(&mut Span) -> usize) -> alloc::vec::Vec<u8> {
        let mut target = [MaybeUninit::new(0xff); WIDTH];
        let len = store(&mut target);
        // SAFETY: all of it is initialised.
        target[..len].iter().map(|byte| unsafe { byte.assume_init() }).collect()
    }

    #[test]
    fn each_store_agrees_with_the_byte_loop() {
        let values = (0..64).flat_map(|bit| [(1u64 << bit) - 1, 1 << bit, 0xf1a5_5a3c_c396_69f1 >> bit]);
        for (value, number) in values.flat_map(|value| [1, 15, 16, 2048, (1 << 29) - 1].map(|number| (value, number))) {
            let (tag, mut expected) = (Tag::new(number, WireType::Varint), alloc::vec::Vec::new());
            varint::push(u64::from(number) << 3, &mut expected);
            varint::push(value, &mut expected);
            assert_eq!(stored(|to| varint(to, tag, value)), expected);
            if value < SHORT_VARINTS {
                assert_eq!(stored(|to| short_varint(to, tag, value as u32)), expected);
            }
        }
    }
}
