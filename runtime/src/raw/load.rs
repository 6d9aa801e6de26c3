//! Wide loads: looking at 32 bytes at once.

/// The size of the widest load.
pub(crate) const WINDOW: usize = 32;

/// One bit for each byte of `window`: its highest.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn high_bits(window: &[u8; WINDOW]) -> u32 {
    use core::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
    // SAFETY: SSE2 is enabled, and each caller below leaves 16 bytes to load.
    let half = |from: usize| unsafe { _mm_movemask_epi8(_mm_loadu_si128(window[from..].as_ptr().cast())) } as u32;
    half(0) | half(16) << 16
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(crate) use portable_high_bits as high_bits;

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn portable_high_bits(window: &[u8; WINDOW]) -> u32 {
    // The multiplication moves the eight high bits of a word into its last byte.
    let byte = |word: &[u8; 8]| {
        ((u64::from_le_bytes(*word) & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32
    };
    window.as_chunks().0.iter().rev().fold(0, |bits, word| bits << 8 | byte(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_to_collect_high_bits_agree() {
        for bits in (0..2000u32).map(|n| n.wrapping_mul(0x9e37_79b9)).chain([u32::MAX]) {
            let window = core::array::from_fn(|i| ((bits >> i) as u8 & 1) << 7 | (bits as u8 ^ i as u8) & 0x7f);
            assert_eq!((high_bits(&window), portable_high_bits(&window)), (bits, bits));
        }
    }
}
