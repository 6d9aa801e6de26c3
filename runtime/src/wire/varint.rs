//! Varint arithmetic on whole words, with no access to memory.

use core::num::NonZero;

/// The continuation bit of each byte of a word.
pub(crate) const CONTINUE: u64 = 0x8080_8080_8080_8080;

/// The number of bytes in `value`'s shortest varint.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) const fn len(value: u64) -> usize {
    (((value | 1).ilog2() * 9 + 73) / 64) as usize
}

/// Joins the low seven bits of each byte of `word`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) const fn gather(word: u64) -> u64 {
    let word = word & 0x007f_007f_007f_007f | (word & 0x7f00_7f00_7f00_7f00) >> 1;
    let word = word & 0x0000_3fff_0000_3fff | (word & 0x3fff_0000_3fff_0000) >> 2;
    word & 0x0fff_ffff | (word >> 32) << 28
}

/// The varint at the start of a little-endian `word` and its length, if it ends within the word.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn from_word(word: u64) -> Option<(u64, usize)> {
    let ends = NonZero::new(!word & CONTINUE)?;
    Some((gather(word & (ends.get() ^ (ends.get() - 1))), ends.trailing_zeros() as usize / 8 + 1))
}

/// The same for any varint. A tenth byte's excess bits are dropped.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn from_bytes(&[ref first @ .., ninth, tenth]: &[u8; 10]) -> Option<(u64, usize)> {
    let word = u64::from_le_bytes(*first);
    from_word(word).or_else(|| {
        let value = gather(word) | u64::from(ninth & (0x7f | tenth << 7)) << 56;
        (ninth & tenth < 0x80).then_some((value, 9 + usize::from(ninth >> 7)))
    })
}

/// The same for four bytes, which takes fewer steps.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn from_half_word(word: u32) -> Option<(u32, usize)> {
    let ends = NonZero::new(!word & CONTINUE as u32)?;
    // Subtracting one sets the bits below the first end. The later ends that it leaves are clear in `word`.
    Some((gather_half(word & (ends.get() - 1)), ends.trailing_zeros() as usize / 8 + 1))
}

/// [`gather`] for four bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn gather_half(word: u32) -> u32 {
    let halves = word & 0x007f_007f | (word & 0x7f00_7f00) >> 1;
    halves - (halves >> 16) * 0xc000
}

/// The varint of `value`, which is below 2^56, as a little-endian word; and its length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) const fn to_word(value: u64) -> (u64, usize) {
    // Counting trailing zeros is quick on every processor, where counting leading ones is not.
    let word = scatter(value);
    let unused = (word | 1).swap_bytes().trailing_zeros() & 56;
    (word | CONTINUE >> 8 >> unused, 8 - unused as usize / 8)
}

/// Spreads the low 56 bits of `value` over the low seven bits of each byte.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) const fn scatter(value: u64) -> u64 {
    let word = value & 0x0fff_ffff | (value >> 28 & 0x0fff_ffff) << 32;
    // Adding a multiple of some bits to themselves moves them up.
    let word = word + (word & 0x0fff_c000_0fff_c000) * 3;
    word + (word & 0x3f80_3f80_3f80_3f80)
}

/// Writes `value` at the start of `buffer` and gives the bytes that it took.
pub(crate) fn encode(mut value: u64, buffer: &mut [u8; 10]) -> &[u8] {
    let len = len(value);
    for byte in &mut buffer[..len] {
        *byte = value as u8 | 0x80;
        value >>= 7;
    }
    buffer[len - 1] &= 0x7f;
    &buffer[..len]
}

/// Appends `value` to `out`.
pub(crate) fn push(value: u64, out: &mut alloc::vec::Vec<u8>) {
    out.extend_from_slice(encode(value, &mut [0; 10]));
}

/// What is kept of a varint that a closed enum does not list. An enum's number has 32 bits, and C++ keeps only those.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) const fn of_unlisted(varint: u64) -> u64 {
    varint as i32 as u64
}

/// Maps a signed number to the unsigned one that `sint` fields hold.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) const fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

/// The inverse of [`zigzag`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) const fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_varint_of_any_length_is_read_whatever_follows_it() {
        let values = (0..64).flat_map(|bit| [(1u64 << bit) - 1, 1 << bit, 0xf1a5_5a3c_c396_69f1 >> bit]);
        for (value, following) in values.flat_map(|value| [(value, 0), (value, 0x7f), (value, 0xff)]) {
            let mut bytes = [following; 10];
            let len = encode(value, &mut bytes).len();
            assert_eq!(from_bytes(&bytes), Some((value, len)));
        }
        assert_eq!(from_bytes(b"\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f"), Some((1 << 63, 10)));
        assert_eq!(from_bytes(b"\x81\x80\x80\x80\x80\x80\x80\x80\x80\x7e"), Some((1, 10)));
        assert_eq!(from_bytes(&[0x80; 10]), None);
    }

    #[test]
    fn word_arithmetic_agrees_with_the_byte_loop() {
        for value in (0..56).flat_map(|bit| [(1u64 << bit) - 1, 1 << bit, (0x00a5_5a3c_c396_69f1 >> bit)]) {
            let (word, len) = to_word(value);
            assert_eq!(&word.to_le_bytes()[..len], encode(value, &mut [0; 10]));
            assert_eq!(gather(word), value);
        }
    }
}
