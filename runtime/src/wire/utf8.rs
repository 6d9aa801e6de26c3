//! UTF-8 checking, with a quick way out for short ASCII strings, which most strings are.

use super::context::Context;
use super::error::DecodeErrorKind;
use super::reader::Reader;
use super::varint::CONTINUE;
use crate::raw::load::high_bits;

/// Checks that all of `text` is UTF-8.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn check<'de>(text: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<&'de str> {
    to_str::<true>(text, cx)
}

/// The same for text that need not be UTF-8, so no error is recorded.
#[cfg(feature = "reflect")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn as_text<'de>(text: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<&'de str> {
    to_str::<false>(text, cx)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn to_str<'de, const MUST: bool>(text: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<&'de str> {
    let ascii = |window| high_bits(window).trailing_zeros() as usize >= text.len();
    if !cx.window(text).is_some_and(ascii) {
        if MUST { check_long(text, cx) } else { is_long_text(text, cx) }?;
    }
    // SAFETY: the bytes are ASCII (the window starts at their address), or the call accepted them.
    Some(unsafe { core::str::from_utf8_unchecked(text.bytes()) })
}

/// `bytes` as text, if they are UTF-8. They need not be part of an input.
#[cfg(feature = "reflect")]
#[inline(never)]
pub(crate) fn from_bytes(bytes: &[u8]) -> Option<&str> {
    if !is_ascii(bytes) {
        return simdutf8::basic::from_utf8(bytes).ok();
    }
    // SAFETY: the bytes are ASCII.
    Some(unsafe { core::str::from_utf8_unchecked(bytes) })
}

#[cold]
#[inline(never)]
fn check_long<'de>(text: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
    if is_ascii(text.bytes()) { Some(()) } else { check_unicode(text, true, cx) }
}

#[cold]
#[inline(never)]
fn is_long_text<'de>(text: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
    if is_ascii(text.bytes()) { Some(()) } else { check_unicode(text, false, cx) }
}

#[inline(never)]
fn check_unicode<'de>(text: Reader<'de>, must: bool, cx: &mut Context<'de, '_>) -> Option<()> {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    // SAFETY: the processor has the feature.
    if crate::raw::cpu::has_avx2() && unsafe { is_utf8_by_blocks(text.bytes(), cx.beyond(text)) } {
        return Some(());
    }
    if simdutf8::basic::from_utf8(text.bytes()).is_ok() {
        return Some(());
    }
    must.then_some(())?;
    let valid = core::str::from_utf8(text.bytes()).map_or_else(|error| error.valid_up_to(), str::len);
    cx.fail(DecodeErrorKind::InvalidUtf8, text.split_at(valid)?.1)
}

/// Whether `text` is UTF-8 and starts `input`, which goes on to the end of the text's last block of 64 bytes.
///
/// simdutf8 would copy that block to pad it, and then wait for the copy; below one block it goes a byte at a time.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[target_feature(enable = "avx2")]
fn is_utf8_by_blocks(text: &[u8], input: &[u8]) -> bool {
    use simdutf8::basic::imp::{ChunkedUtf8Validator, x86::avx2::ChunkedUtf8ValidatorImp};

    /// The 64 bytes that start `n` before the middle keep the first `n` of a block.
    static KEEP: [[u8; 64]; 2] = [[0xff; 64], [0; 64]];
    let (whole, left) = text.split_at(text.len() / 64 * 64);
    let block = input.get(whole.len()..).and_then(<[u8]>::first_chunk::<64>);
    let Some(block) = block.filter(|_| core::ptr::eq(text.as_ptr(), input.as_ptr())) else { return false };
    let keep = &KEEP.as_flattened()[64 - left.len()..][..64];
    let last: [u8; 64] = core::array::from_fn(|place| block[place] & keep[place]);
    // SAFETY: each call needs only the feature that this function has.
    unsafe {
        let mut validator = ChunkedUtf8ValidatorImp::new();
        validator.update_from_chunks(whole);
        validator.update_from_chunks(&last);
        validator.finalize(None).is_ok()
    }
}

/// Like `<[u8]>::is_ascii`, but with overlapping loads in place of a loop over the last bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_ascii(bytes: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<[[u8; N]; 2]> {
        Some([*bytes.first_chunk()?, *bytes.last_chunk()?])
    }
    if let Some(last) = bytes.last_chunk() {
        high_bits(last) == 0 && bytes[..bytes.len() - 1].as_chunks().0.iter().all(|block| high_bits(block) == 0)
    } else if let Some([a, b]) = ends(bytes) {
        let both = u128::from_ne_bytes(a) | u128::from_ne_bytes(b);
        (both as u64 | (both >> 64) as u64) & CONTINUE == 0
    } else if let Some([a, b]) = ends(bytes) {
        (u64::from_ne_bytes(a) | u64::from_ne_bytes(b)) & CONTINUE == 0
    } else if let Some([a, b]) = ends(bytes) {
        (u32::from_ne_bytes(a) | u32::from_ne_bytes(b)) & CONTINUE as u32 == 0
    } else {
        bytes.iter().all(u8::is_ascii)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    #[test]
    fn checking_by_blocks_agrees_with_the_standard_library() {
        let input = "aé€😀".repeat(30).into_bytes();
        for (start, len) in (0..10).flat_map(|start| (0..200).map(move |len| (start, len))) {
            let (text, input) = (&input[start..][..len], &input[start..]);
            if crate::raw::cpu::has_avx2() {
                // SAFETY: the processor has the feature.
                assert_eq!(unsafe { is_utf8_by_blocks(text, input) }, str::from_utf8(text).is_ok(), "{start}, {len}");
            }
        }
    }

    #[test]
    fn one_high_byte_is_found_at_any_length_and_place() {
        for len in 0..100 {
            let mut bytes = alloc::vec![b'a'; len];
            assert!(is_ascii(&bytes));
            for place in 0..len {
                bytes[place] = 0x80;
                assert!(!is_ascii(&bytes), "{place} of {len}");
                bytes[place] = b'a';
            }
        }
    }
}
