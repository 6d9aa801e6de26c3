//! Finds the *plain* part of a string: the bytes before the first quote, backslash or control character. That part is
//! the same in JSON as in memory, so both directions copy it whole.

const ONES: u64 = u64::MAX / 0xff;

#[inline(always)]
fn is_special(byte: u8) -> bool {
    (byte < b' ') | (byte == b'"') | (byte == b'\\')
}

/// Zero if all eight bytes are plain. Otherwise its lowest bit is in the first byte that is not.
#[inline(always)]
pub(super) fn specials(bytes: [u8; 8]) -> u64 {
    let word = u64::from_le_bytes(bytes);
    // Flipping one bit makes a quote 0x20, and keeps control characters below that.
    let low = (word ^ (ONES * 0x02)).wrapping_sub(ONES * 0x21);
    let backslash = (word ^ (ONES * b'\\' as u64)).wrapping_sub(ONES);
    (low | backslash) & !word & (ONES * 0x80)
}

/// The length of the plain part of `bytes`.
#[inline(always)]
pub(super) fn len(bytes: &[u8]) -> usize {
    let Some(head) = bytes.first_chunk::<32>() else { return by_words(bytes) };
    match by_words(head) {
        32 => long_len(bytes),
        len => len,
    }
}

#[inline(never)]
fn long_len(bytes: &[u8]) -> usize {
    // With no early exit inside a block, the compiler tests it with vector instructions.
    let is_plain = |block: &&[u8; 32]| block.iter().fold(0, |any, &byte| any | u8::from(is_special(byte))) == 0;
    let len = 32 + 32 * bytes[32..].as_chunks().0.iter().take_while(is_plain).count();
    len + by_words(&bytes[len..])
}

#[inline(always)]
fn by_words(bytes: &[u8]) -> usize {
    let (words, rest) = bytes.as_chunks();
    for (index, &word) in words.iter().enumerate() {
        if let found @ 1.. = specials(word) {
            return 8 * index + found.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().take_while(|&&byte| !is_special(byte)).count()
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
