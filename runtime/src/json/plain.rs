//! Finds the *plain* part of a string: the bytes before the first quote, backslash or control character. That part is
//! the same in JSON as in memory, so both directions copy it whole.

use crate::format::{Word, run_length};
use crate::raw::copy::four_starts;
use crate::raw::window::{Window, among};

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

/// Copies `text`, of up to 64 bytes, to `to`, which has its length, and tells whether all of it is plain.
#[inline(always)]
pub(super) fn copy_short(text: &[u8], to: &mut [u8]) -> bool {
    let pieces = |size| four_starts(text.len(), size);
    let mut window = [b' '; 32];
    match text.len() {
        4..=16 => {
            for (piece, start) in window.as_chunks_mut::<4>().0.iter_mut().zip(pieces(4)) {
                piece.copy_from_slice(&text[start..][..4]);
                to[start..][..4].copy_from_slice(piece);
            }
            special_bits(&window) == 0
        }
        17.. => {
            let mut found = 0;
            for start in pieces(16) {
                window[..16].copy_from_slice(&text[start..][..16]);
                to[start..][..16].copy_from_slice(&window[..16]);
                found |= special_bits(&window);
            }
            found == 0
        }
        0 => true,
        len => {
            let (first, middle, last) = (text[0], text[len / 2], text[len - 1]);
            (to[0], to[len / 2], to[len - 1]) = (first, middle, last);
            let word = u64::from(first) | u64::from(middle) << 8 | u64::from(last) << 16 | u64::MAX << 24;
            specials(Word::new(word.to_le_bytes())) == 0
        }
    }
}

/// Copies `text` to `to`, which has its length, and tells whether all of it is plain. Gives up as soon as it is not, or
/// if it is shorter than a window.
#[inline(always)]
pub(super) fn copy_long(text: &[u8], to: &mut [u8]) -> bool {
    let copy = |(from, to): (&Window, &mut Window)| {
        *to = *from;
        special_bits(from) == 0
    };
    text.last_chunk().zip(to.last_chunk_mut()).is_some_and(copy)
        && text.as_chunks().0.iter().zip(to.as_chunks_mut().0).all(copy)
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
