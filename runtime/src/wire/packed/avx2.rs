//! Eight varints at a time. Each function leaves long varints to its portable twin in the parent module.

use super::{LANES, Span, WINDOW, Word, put_each, span, store};
use core::arch::x86_64::*;
use core::mem::{MaybeUninit, transmute};

/// For each set of lanes, their indices, one to a byte.
static CHOSEN: [u64; 256] = {
    let (mut table, mut set) = ([0; 256], 0);
    while set < 256 {
        let mut lane = LANES;
        while lane > 0 {
            lane -= 1;
            if set >> lane & 1 == 1 {
                table[set] = table[set] << 8 | lane as u64;
            }
        }
        set += 1;
    }
    table
};

/// Decodes varints of up to four bytes from the first `len` bytes of `input`, and stops at anything else. It may load
/// from the rest of `input`. Gives the number of slots of `room` that hold values, and of bytes that those took.
///
/// Each step takes eight bytes, decodes a varint at every one of them, and keeps those where one really starts.
#[target_feature(enable = "avx2,popcnt")]
pub(super) fn read<T: Copy>(
    input: &[u8],
    len: usize,
    convert: impl Fn(u64) -> T,
    room: &mut [MaybeUninit<T>],
) -> (usize, usize) {
    // A last varint that is cut short must not be completed by what follows the list.
    if input.get(len.wrapping_sub(1)).is_none_or(|&last| last >= 0x80) {
        return (0, 0);
    }
    let (mut values, mut offset, mut first_starts) = (0, 0, 1);
    while offset < len {
        let bytes = input.get(offset..).and_then(<[u8]>::first_chunk::<16>);
        let (Some(&bytes), Some(slots)) = (bytes, room.get_mut(values..).and_then(<[_]>::first_chunk_mut::<LANES>))
        else {
            break;
        };
        // SAFETY: both are 16 bytes of plain data.
        let bytes = unsafe { transmute::<[u8; 16], __m128i>(bytes) };
        let continued = _mm_movemask_epi8(bytes) as u32;
        let starts = (!continued << 1 | first_starts) & ((1 << (len - offset).min(LANES)) - 1);
        let two_more = continued & continued >> 1;
        if starts & two_more & two_more >> 2 != 0 {
            break;
        }
        *slots = decode(bytes, starts as u8, &convert);
        values += starts.count_ones() as usize;
        (offset, first_starts) = (offset + LANES, !continued >> 7 & 1);
    }
    if offset >= len {
        return (values, len);
    }
    // The last varint that was decoded may reach into this block.
    let reach =
        if first_starts == 1 { 0 } else { 1 + input[offset..].iter().take_while(|&&byte| byte >= 0x80).count() };
    (values, offset + reach)
}

/// Decodes the varints, of up to four bytes, that begin at the `starts` in the first 24 bytes of `window`. Gives the
/// number of slots of `room` that hold values.
#[target_feature(enable = "avx2,popcnt")]
pub(super) fn read_short<T: Copy>(
    window: &[u8; WINDOW],
    mut starts: u32,
    convert: impl Fn(u64) -> T,
    room: &mut [MaybeUninit<T>],
) -> usize {
    let mut values = 0;
    for offset in [0, LANES, 2 * LANES] {
        let slots = room.get_mut(values..).and_then(<[_]>::first_chunk_mut);
        let (Some(&bytes), Some(slots)) = (window[offset..].first_chunk(), slots) else { break };
        // SAFETY: both are 16 bytes of plain data.
        *slots = decode(unsafe { transmute::<[u8; 16], __m128i>(bytes) }, starts as u8, &convert);
        (values, starts) = (values + (starts as u8).count_ones() as usize, starts >> LANES);
        if starts == 0 {
            break;
        }
    }
    values
}

/// The varints, of up to four bytes, that begin at the `starts` in the first eight of `bytes`, and then anything.
#[target_feature(enable = "avx2")]
#[inline]
fn decode<T>(bytes: __m128i, starts: u8, convert: impl Fn(u64) -> T) -> [MaybeUninit<T>; LANES] {
    let overlapping = _mm256_setr_epi32(
        0x03020100, 0x04030201, 0x05040302, 0x06050403, 0x07060504, 0x08070605, 0x09080706, 0x0a090807,
    );
    let words = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytes), overlapping);
    let chosen = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(CHOSEN[usize::from(starts)] as i64));
    let words = _mm256_permutevar8x32_epi32(words, chosen);
    let ends = _mm256_andnot_si256(words, _mm256_set1_epi8(-0x80));
    let own = _mm256_xor_si256(ends, _mm256_sub_epi32(ends, _mm256_set1_epi32(1)));
    let groups = _mm256_and_si256(_mm256_and_si256(words, own), _mm256_set1_epi8(0x7f));
    let halves = _mm256_maddubs_epi16(_mm256_set1_epi16(0x8001_u16 as i16), groups);
    // SAFETY: both are 32 bytes of plain data.
    let decoded =
        unsafe { transmute::<__m256i, [u32; LANES]>(_mm256_madd_epi16(halves, _mm256_set1_epi32(0x4000_0001))) };
    core::array::from_fn(|lane| MaybeUninit::new(convert(decoded[lane].into())))
}

/// For each set of two-byte lanes, the shuffle that moves the bytes in use to the start.
static SQUEEZED: [[u8; 16]; 256] = {
    let (mut table, mut set) = ([[0; 16]; 256], 0);
    while set < 256 {
        let (mut from, mut to) = (0, 0);
        while from < 16 {
            if from % 2 == 0 || set >> (from / 2) & 1 == 1 {
                table[set][to] = from as u8;
                to += 1;
            }
            from += 1;
        }
        set += 1;
    }
    table
};

/// The twin of [`put_each`].
#[target_feature(enable = "avx2,popcnt")]
pub(super) fn put<T: Word>(values: &[T], convert: impl Fn(T) -> u64 + Copy, memory: &mut [MaybeUninit<u8>]) -> usize {
    let mut len = 0;
    for block in values.chunks(LANES) {
        let short = match block.first_chunk() {
            Some(&whole) => put_short(whole, LANES, convert, span(memory, len)),
            None => put_few(block, convert, span(memory, len)),
        };
        len += short.unwrap_or_else(|| put_each(block, convert, &mut memory[len..]));
    }
    len
}

/// Writes one to eight `values` at the start of `to` and gives their length, if none takes over two bytes.
#[target_feature(enable = "avx2,popcnt")]
#[inline]
pub(super) fn put_few<T: Word>(values: &[T], convert: impl Fn(T) -> u64, to: &mut Span) -> Option<usize> {
    if !(1..=LANES).contains(&values.len()) {
        return None;
    }
    put_short(padded(values), values.len(), convert, to)
}

/// A block that starts with `values`, of which there are one to eight, and repeats the last after them.
#[target_feature(enable = "avx2")]
#[inline]
fn padded<T: Word>(values: &[T]) -> [T; LANES] {
    let last = values.len() - 1;
    if size_of::<T>() != 4 {
        return core::array::from_fn(|lane| values[lane.min(last)]);
    }
    let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    let used = _mm256_cmpgt_epi32(_mm256_set1_epi32(values.len() as i32), lanes);
    // SAFETY: the mask lets it read only the lanes within `values`, and a `Word` has no padding.
    let loaded = unsafe { _mm256_maskload_epi32(values.as_ptr().cast(), used) };
    let from = _mm256_min_epi32(lanes, _mm256_set1_epi32(last as i32));
    // SAFETY: the sizes are equal, and each lane is a copy of one of `values`.
    unsafe { core::mem::transmute_copy(&_mm256_permutevar8x32_epi32(loaded, from)) }
}

/// Writes the first `count` of `block` at the start of `to` and gives their length, if none takes over two bytes.
#[target_feature(enable = "avx2,popcnt")]
#[inline]
fn put_short<T: Word>(block: [T; LANES], count: usize, convert: impl Fn(T) -> u64, to: &mut Span) -> Option<usize> {
    let block: [u64; LANES] = core::array::from_fn(|lane| convert(block[lane]));
    if size_of::<T>() > 4 && block.iter().fold(0, |all, value| all | value) >> 14 != 0 {
        return None;
    }
    // SAFETY: both are 32 bytes of plain data.
    let block = unsafe { transmute::<[u32; LANES], __m256i>(core::array::from_fn(|lane| block[lane] as u32)) };
    if size_of::<T>() <= 4 && _mm256_testz_si256(block, _mm256_set1_epi32(-1 << 14)) == 0 {
        return None;
    }
    let values = _mm_packus_epi32(_mm256_castsi256_si128(block), _mm256_extracti128_si256::<1>(block));
    let wide = _mm_cmpgt_epi16(values, _mm_set1_epi16(0x7f));
    let high = _mm_and_si128(_mm_add_epi16(values, values), _mm_set1_epi16(0x7f00));
    let low = _mm_or_si128(_mm_and_si128(values, _mm_set1_epi16(0x7f)), _mm_and_si128(wide, _mm_set1_epi16(0x80)));
    let set = _mm_movemask_epi8(_mm_packs_epi16(wide, wide)) as u8;
    // SAFETY: both are 16 bytes of plain data.
    let shuffle = unsafe { transmute::<[u8; 16], __m128i>(SQUEEZED[usize::from(set)]) };
    // SAFETY: both are 16 bytes of plain data.
    store::bytes(to, unsafe { transmute::<__m128i, [u8; 16]>(_mm_shuffle_epi8(_mm_or_si128(high, low), shuffle)) });
    Some(count + (set << (LANES - count)).count_ones() as usize)
}
