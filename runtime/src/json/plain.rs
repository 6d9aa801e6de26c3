//! Finds the *plain* part of a string: the bytes before the first quote, backslash or control character. That part is
//! the same in JSON as in memory, so both directions copy it whole.

use crate::format::{Word, run_length};
use crate::wire::window::{Window, among};

/// Marks the bytes that are not plain.
#[inline(always)]
fn specials(word: Word) -> u64 {
    word.below(b' ') | word.equal(b'"') | word.equal(b'\\')
}

/// One bit for each byte that is not plain.
#[inline(always)]
pub(super) fn special_bits(window: &Window) -> u32 {
    among(window, 0..=0x1f, *b"\"\\")
}

/// The length of the plain part of `bytes`.
#[inline(always)]
pub(super) fn len(bytes: &[u8]) -> usize {
    let mut rest = bytes;
    while let Some((block, after)) = rest.split_first_chunk() {
        match special_bits(block) {
            0 => rest = after,
            found => return bytes.len() - rest.len() + found.trailing_zeros() as usize,
        }
    }
    // The last window overlaps those before it, in which nothing was found.
    match bytes.last_chunk() {
        Some(last) => bytes.len() - last.len() + special_bits(last).trailing_zeros() as usize,
        None => run_length(rest, b'"', specials),
    }
}

/// Copies `text` to `to`, which has its length, and tells whether all of it is plain. The last move overlaps the one
/// before it, so there is no loop over single bytes.
#[inline(always)]
pub(super) fn copy(text: &[u8], to: &mut [u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(text: &[u8], to: &mut [u8]) -> [[u8; N]; 2] {
        let (mut ends, last) = ([[0; N]; 2], text.len() - N);
        ends[0].copy_from_slice(&text[..N]);
        ends[1].copy_from_slice(&text[last..]);
        to[..N].copy_from_slice(&ends[0]);
        to[last..][..N].copy_from_slice(&ends[1]);
        ends
    }
    let is_plain = |word| specials(Word::new(word)) == 0;
    match *text {
        [] => true,
        [first, ..] if text.len() < 4 => {
            let (middle, last) = (text[text.len() / 2], text[text.len() - 1]);
            (to[0], to[text.len() / 2], to[text.len() - 1]) = (first, middle, last);
            is_plain(u64::to_le_bytes(
                u64::from(first) | u64::from(middle) << 8 | u64::from(last) << 16 | u64::MAX << 24,
            ))
        }
        _ if text.len() < 8 => {
            let [head, tail] = ends(text, to).map(|end| u64::from(u32::from_le_bytes(end)));
            is_plain((head | tail << 32).to_le_bytes())
        }
        _ if text.len() < 16 => {
            let [head, tail] = ends(text, to);
            is_plain(head) & is_plain(tail)
        }
        _ if text.len() < 32 => ends::<16>(text, to).as_flattened().first_chunk().map(special_bits) == Some(0),
        _ => {
            let [_, last] = ends(text, to);
            let blocks = text.as_chunks().0.iter().zip(to.as_chunks_mut().0);
            blocks.fold(special_bits(&last), |found, (block, to)| {
                *to = *block;
                found | special_bits(block)
            }) == 0
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_is_told_apart_in_every_place() {
        for (byte, place, filler) in (0..=255).flat_map(|b| (0..107).flat_map(move |p| [b'!', 0xe9].map(|f| (b, p, f))))
        {
            let mut bytes = [filler; 107];
            bytes[place] = byte;
            let is_special = matches!(byte, 0..0x20 | b'"' | b'\\');
            assert_eq!(super::len(&bytes), if is_special { place } else { 107 }, "{byte} at {place}");
            assert_eq!(super::len(&bytes[..=place]), place + usize::from(!is_special), "{byte} last, at {place}");
        }
    }
}
