//! Searching text thirty-two bytes at a time. A search gives one bit for each byte, the first byte's lowest.

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(crate) use portable::{among, same};
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use sse2::{among, same};

/// Bytes of text to search at once.
pub(crate) type Window = [u8; 32];

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2 {
    use core::arch::x86_64::*;
    use core::ops::RangeInclusive;

    use super::Window;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn halves(window: &Window) -> [__m128i; 2] {
        // SAFETY: both types are 32 bytes, and any bytes are a value of either.
        unsafe { core::mem::transmute::<Window, [__m128i; 2]>(*window) }
    }

    #[inline]
    #[target_feature(enable = "sse2")]
    fn same_in_half(left: __m128i, right: __m128i) -> u32 {
        _mm_movemask_epi8(_mm_cmpeq_epi8(left, right)) as u32
    }

    #[inline]
    #[target_feature(enable = "sse2")]
    fn among_in_half<const N: usize>(half: __m128i, low: u8, high: u8, others: [u8; N]) -> u32 {
        let above_low = _mm_sub_epi8(half, _mm_set1_epi8(low as i8));
        let mut found = _mm_cmpeq_epi8(_mm_min_epu8(above_low, _mm_set1_epi8((high - low) as i8)), above_low);
        for other in others {
            found = _mm_or_si128(found, _mm_cmpeq_epi8(half, _mm_set1_epi8(other as i8)));
        }
        _mm_movemask_epi8(found) as u32
    }

    /// Marks the places where two windows agree.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn same(left: &Window, right: &Window) -> u32 {
        let (left, right) = (halves(left), halves(right));
        // SAFETY: this module is compiled only where SSE2 is enabled.
        unsafe { same_in_half(left[0], right[0]) | same_in_half(left[1], right[1]) << 16 }
    }

    /// Marks the bytes that are in `range`, which is not empty, or are one of `others`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn among<const N: usize>(window: &Window, range: RangeInclusive<u8>, others: [u8; N]) -> u32 {
        let ([first, second], (low, high)) = (halves(window), range.into_inner());
        // SAFETY: this module is compiled only where SSE2 is enabled.
        unsafe { among_in_half(first, low, high, others) | among_in_half(second, low, high, others) << 16 }
    }
}

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
mod portable {
    use core::{array, ops::RangeInclusive};

    use super::Window;
    use crate::raw::load::high_bits;

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn same(left: &Window, right: &Window) -> u32 {
        high_bits(&array::from_fn(|place| u8::from(left[place] == right[place]).wrapping_neg()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn among<const N: usize>(window: &Window, range: RangeInclusive<u8>, others: [u8; N]) -> u32 {
        let is_among = |byte| others.iter().fold(range.contains(&byte), |found, &other| found | (byte == other));
        high_bits(&window.map(|byte| u8::from(is_among(byte)).wrapping_neg()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_to_search_agree_on_every_byte_in_every_place() {
        let window =
            |first: u8, step: u8| core::array::from_fn(|place| first.wrapping_add(step.wrapping_mul(place as u8)));
        for (first, step) in (0..=255).flat_map(|first| [0, 1, 8, 37, 128].map(|step| (first, step))) {
            let (left, right) = (window(first, step), window(first, 16));
            assert_eq!(same(&left, &right), portable::same(&left, &right));
            assert_eq!(among(&left, 0..=31, *b"\"\\"), portable::among(&left, 0..=31, *b"\"\\"));
            assert_eq!(among(&left, b'0'..=b'9', []), portable::among(&left, b'0'..=b'9', []));
            assert_eq!(among(&left, 100..=255, [0]), portable::among(&left, 100..=255, [0]));
        }
    }
}
