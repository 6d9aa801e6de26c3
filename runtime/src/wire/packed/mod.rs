//! Packed lists of varints, in bulk: with AVX2 where the processor has it, and a value at a time elsewhere.

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;

use super::context::Context;
use super::reader::Reader;
use super::sink::{Tag, Word};
use super::store::{self, Span};
use super::varint;
use crate::raw::load::{WINDOW, high_bits};
use crate::raw::place::{self, Batch, Tail};
use core::mem::MaybeUninit;

/// The number of values that the vector code handles at once.
pub(super) const LANES: usize = 8;

/// The room that [`read_varints`] needs for `body`: at least its number of varints, and some for a last vector store.
#[inline]
pub(crate) fn room_for(body: Reader<'_>) -> usize {
    if body.len() <= WINDOW { body.len().next_multiple_of(LANES) } else { count(body.bytes()) + LANES - 1 }
}

/// The number of varints that end in `bytes`, which are at least 32.
#[inline(never)]
fn count(bytes: &[u8]) -> usize {
    let (blocks, rest) = bytes.as_chunks();
    let last = bytes.last_chunk().map_or(0, |last| u64::from(high_bits(last)) >> (32 - rest.len()));
    let continued: usize = blocks.iter().map(|block| high_bits(block).count_ones() as usize).sum();
    bytes.len() - continued - last.count_ones() as usize
}

/// A packed list of at most 24 bytes, which is well formed and has no varint of more than four.
#[derive(Clone, Copy)]
pub struct Short<'de> {
    /// The input from the start of the list.
    window: &'de [u8; WINDOW],
    /// One bit for each of its bytes that does not end a varint.
    continued: u32,
    len: u8,
}

impl<'de> Short<'de> {
    /// The list whose length is at `r`, if it is such a one, and what follows it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn at(r: Reader<'de>, cx: &Context<'de, '_>) -> Option<(Self, Reader<'de>)> {
        let (len @ 1..=24, body) = r.short_varint()? else { return None };
        let ((_, rest), window) = (body.split_at(len.into())?, cx.window(body)?);
        let own = (1 << len) - 1;
        let continued = high_bits(window) & own;
        let two_more = continued & continued >> 1;
        let is_short = (two_more & two_more >> 2) | continued >> (len - 1) == 0;
        is_short.then_some((Self { window, continued, len }, rest))
    }

    /// One bit for each byte at which a varint starts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn starts(self) -> u32 {
        !(self.continued << 1) & ((1 << self.len) - 1)
    }

    /// The room that [`read`](Self::read) needs. A count of the values would keep the allocation waiting.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn room(self) -> usize {
        usize::from(self.len).wrapping_add(LANES - 1) / LANES * LANES
    }

    /// Appends what `convert` makes of each varint to `tail`, which has that room.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read<T: Copy>(self, convert: impl Fn(u64) -> T, tail: &mut impl Tail<T>) {
        let room = tail.room();
        // Up to eight values of one byte each need only widening.
        if self.len <= LANES as u8
            && self.continued == 0
            && let Some(slots) = room.first_chunk_mut::<LANES>()
        {
            *slots = core::array::from_fn(|lane| MaybeUninit::new(convert(self.window[lane].into())));
            // SAFETY: at least that many slots were just written.
            return unsafe { tail.commit(self.len.into()) };
        }
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        let count = if crate::raw::cpu::has_avx2() {
            // SAFETY: the processor has the features.
            unsafe { avx2::read_short(self.window, self.starts(), convert, room) }
        } else {
            read_starting(self.window, self.starts(), convert, room)
        };
        #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
        let count = read_starting(self.window, self.starts(), convert, room);
        // SAFETY: either has written that many slots.
        unsafe { tail.commit(count) };
    }
}

/// The portable way to decode the varints that begin at the `starts` in `window`. Gives their number.
#[inline(never)]
fn read_starting<T>(
    window: &[u8; WINDOW],
    mut starts: u32,
    convert: impl Fn(u64) -> T,
    room: &mut [MaybeUninit<T>],
) -> usize {
    let mut count = 0;
    while let Some(&bytes) = window.get(starts.trailing_zeros() as usize..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(bytes);
        let ends = !word & varint::CONTINUE;
        room[count].write(convert(varint::gather(word & (ends ^ ends.wrapping_sub(1)))));
        (starts, count) = (starts & (starts - 1), count + 1);
    }
    count
}

/// Appends what `convert` makes of each varint of `body` to `tail`, which has the room that [`room_for`] gives.
#[inline]
pub(crate) fn read_varints<'de, T: Copy>(
    body: Reader<'de>,
    convert: impl Fn(u64) -> T + Copy,
    tail: &mut impl Tail<T>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    if crate::raw::cpu::has_avx2() {
        let mut body = body;
        loop {
            // SAFETY: the processor has the features.
            let (values, bytes) = unsafe { avx2::read(cx.beyond(body), body.len(), convert, tail.room()) };
            // SAFETY: `read` has written that many slots.
            unsafe { tail.commit(values) };
            body = body.split_at(bytes)?.1;
            if body.is_empty() {
                return Some(());
            }
            // Long varints come in company, so stay with them for a while.
            body = read_each(body, 4 * LANES, convert, tail, cx)?;
        }
    }
    read_each(body, usize::MAX, convert, tail, cx).map(drop)
}

/// Appends what `convert` makes of each varint of `body` to `tail`, a batch at a time. Stops before a batch that is not
/// well formed or has a varint that does not convert, and gives what is left.
#[inline]
pub(crate) fn read_checked<'de, T: Copy>(
    mut body: Reader<'de>,
    convert: impl Fn(u64) -> Option<T>,
    filler: T,
    tail: &mut impl Tail<T>,
    cx: &Context<'de, '_>,
) -> Reader<'de> {
    while !body.is_empty() {
        let mut batch = Batch::new();
        let Some(rest) = read_batch(body, &mut batch, cx) else { break };
        if !batch.values().iter().fold(true, |all, &varint| all & convert(varint).is_some()) {
            break;
        }
        place::extend(tail, batch.values().iter().map(|&varint| convert(varint).unwrap_or(filler)));
        body = rest;
    }
    body
}

/// The most bytes of a batch.
const BATCH: usize = 256;

/// Reads the whole varints in the first bytes of `body`, if there are any and none is too long. Gives what follows.
#[inline(never)]
fn read_batch<'de>(
    body: Reader<'de>,
    batch: &mut Batch<u64, { BATCH + LANES }>,
    cx: &Context<'de, '_>,
) -> Option<Reader<'de>> {
    let bytes = &body.bytes()[..body.len().min(BATCH)];
    let (first, rest) = body.split_at(1 + bytes.iter().rposition(|&byte| byte < 0x80)?)?;
    // An error is left for the caller to find again, with its index.
    read_varints(first, core::convert::identity, batch, &mut Context::unlimited(cx.input())).map(|()| rest)
}

/// Reads at most `most` varints, and gives what is left.
#[inline(never)]
fn read_each<'de, T>(
    mut body: Reader<'de>,
    most: usize,
    convert: impl Fn(u64) -> T,
    tail: &mut impl Tail<T>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    for _ in 0..most {
        if body.is_empty() {
            break;
        }
        let value;
        (value, body) = body.word_varint(cx).or_else(|| body.varint(cx))?;
        tail.store(convert(value));
    }
    Some(body)
}

/// Writes the varints of `values` at the start of `to` and gives their length, if they are few and short. Such lists
/// are common, and for them the set-up of [`put_varints`] is most of the work.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn put_few<T: Word>(values: &[T], convert: impl Fn(T) -> u64, to: &mut Span) -> Option<usize> {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    if crate::raw::cpu::has_avx2() {
        // SAFETY: the processor has the features.
        return unsafe { avx2::put_few(values, convert, to) };
    }
    let _ = (values, convert, to);
    None
}

/// Writes the varints of `values` at the start of `memory`, which has room for them and for a [`Span`] more. Gives
/// their length, and has initialised that many bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn put_varints<T: Word>(
    values: &[T],
    convert: impl Fn(T) -> u64 + Copy,
    memory: &mut [MaybeUninit<u8>],
) -> usize {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    if crate::raw::cpu::has_avx2() {
        // SAFETY: the processor has the features.
        return unsafe { avx2::put(values, convert, memory) };
    }
    put_each(values, convert, memory)
}

#[inline(never)]
fn put_each<T: Copy>(values: &[T], convert: impl Fn(T) -> u64, memory: &mut [MaybeUninit<u8>]) -> usize {
    values.iter().fold(0, |len, &value| len + store::varint(span(memory, len), Tag::NONE, convert(value)))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn span(memory: &mut [MaybeUninit<u8>], offset: usize) -> &mut Span {
    memory[offset..].first_chunk_mut().expect("room was reserved")
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::{vec, vec::Vec};

    fn widen(value: i32) -> u64 {
        value as u64
    }

    fn written(put: impl FnOnce(&mut [MaybeUninit<u8>]) -> usize) -> Vec<u8> {
        let mut memory = [MaybeUninit::new(0xff); 800];
        let len = put(&mut memory);
        // SAFETY: all of it is initialised.
        memory[..len].iter().map(|byte| unsafe { byte.assume_init() }).collect()
    }

    /// Lists of each length up to 70, with values of up to `bits` bits, for each `bits`.
    fn lists() -> impl Iterator<Item = Vec<u64>> {
        let mut state = 1u64;
        let mut next = move || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            state
        };
        let shapes = [7, 14, 15, 28, 29, 64].into_iter().flat_map(|bits| (0..70).map(move |len| (bits, len)));
        shapes.map(move |(bits, len)| (0..len).map(|_| next() >> (63 - (next() >> 32) % bits)).collect())
    }

    #[test]
    fn the_bulk_and_the_one_by_one_code_agree_with_the_byte_loop() {
        for (values, following) in lists().flat_map(|values| [0, 5, 40].map(|following| (values.clone(), following))) {
            let mut bytes = Vec::new();
            values.iter().for_each(|&value| varint::push(value, &mut bytes));
            for put in [put_varints, put_each] {
                assert_eq!(written(|memory| put(&values, core::convert::identity, memory)), bytes);
            }
            let narrow: Vec<_> = values.iter().map(|&value| value as i32).collect();
            let [bulk, each] = [put_varints, put_each].map(|put| written(|memory| put(&narrow, widen, memory)));
            assert_eq!(bulk, each);

            let input = [&bytes[..], &vec![0x81; following]].concat();
            let (body, cx) = (Reader::new(&input[..bytes.len()]), &mut Context::unlimited(&input));
            let (mut bulk, mut each) = (Vec::with_capacity(room_for(body)), Vec::with_capacity(room_for(body)));
            read_varints(body, core::convert::identity, &mut &mut bulk, cx).unwrap();
            read_each(body, usize::MAX, core::convert::identity, &mut &mut each, cx).unwrap();
            assert_eq!((&bulk, &each), (&values, &values));

            let input = [&[bytes.len() as u8], &input[..]].concat();
            let short = Short::at(Reader::new(&input), &Context::unlimited(&input)).filter(|_| bytes.len() < 0x80);
            let fits = (1..=24).contains(&bytes.len()) && values.iter().all(|value| value >> 28 == 0);
            assert_eq!(short.is_some(), fits && input.len() > WINDOW);
            if let Some((short, rest)) = short {
                let (mut bulk, mut each) = (Vec::with_capacity(short.room()), Vec::with_capacity(short.room()));
                short.read(core::convert::identity, &mut &mut bulk);
                let count =
                    read_starting(short.window, short.starts(), core::convert::identity, each.spare_capacity_mut());
                // SAFETY: that many slots were just written.
                unsafe { each.set_len(count) };
                assert_eq!((&bulk, &each, rest.len()), (&values, &values, following));
            }
        }
    }

    #[test]
    fn a_varint_does_not_run_past_its_list() {
        for len in 1..50 {
            let mut input = vec![1; 100];
            input[len - 1] = 0x80;
            let (body, cx) = (Reader::new(&input[..len]), &mut Context::unlimited(&input));
            assert!(read_varints(body, |value| value, &mut &mut Vec::with_capacity(room_for(body)), cx).is_none());
            assert_eq!(cx.take_error("").offset(), len - 1);
        }
    }
}
