//! Sorting a run of map entries by key, with the entries of one key left in the order of their arrival.
//!
//! Comparing strings costs a call and a cache miss, so a long run is sorted by integers instead: twelve bytes of the
//! key above the entry's index. Only keys that tie are looked at again.

use super::EncodeValue;
use super::key::Key;

/// The longest run that is sorted by insertion.
pub(crate) const SHORT_RUN: usize = 16;

const DIGIT: usize = 12;

#[inline]
pub(super) fn is_ascending<K: Ord, V>(entries: &[(K, V)]) -> bool {
    entries.is_sorted_by(|a, b| a.0 < b.0)
}

/// Sorts a few entries.
#[inline]
pub(super) fn sort_short<K: Ord, V>(entries: &mut [(K, V)]) {
    for mut place in 1..entries.len() {
        while place > 0 && entries[place - 1].0 > entries[place].0 {
            entries.swap(place - 1, place);
            place -= 1;
        }
    }
}

/// Sorts `entries`, with no memory but `order`, which holds the numbers from 0, one for each entry. Tells whether
/// a key may be there twice.
#[inline(never)]
pub(super) fn sort_long<K: Ord, V, KC: EncodeValue<K>>(entries: &mut [(K, V)], order: &mut [u128]) -> bool {
    let repeats = if KC::ORDERED_AS_KEYS {
        sort_indices(&|index| KC::key(&entries[index].0).unwrap_or(Key::Bool(false)), order, 0)
    } else {
        order.sort_unstable_by_key(|&item| (&entries[index(item)].0, item));
        true
    };
    arrange(entries, order);
    repeats
}

/// [`sort_long`] for entries of any type, each of which has a `key`.
#[cfg(feature = "reflect")]
#[inline(never)]
pub(crate) fn sort_keyed<'k, T>(entries: &mut [T], key: impl Fn(&T) -> Key<&'k str>, order: &mut [u128]) -> bool {
    let repeats = sort_indices(&|index| key(&entries[index]), order, 0);
    arrange(entries, order);
    repeats
}

/// Moves the entry whose index is at each place of `order` to that place.
#[cfg_attr(not(debug_assertions), inline(always))]
fn arrange<T>(entries: &mut [T], order: &mut [u128]) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let from = index(core::mem::replace(&mut order[place], place as u128));
            if from == start || from == place {
                break;
            }
            entries.swap(place, from);
            place = from;
        }
    }
}

/// The entry's index. Callers pass at most 2^32 entries.
#[cfg_attr(not(debug_assertions), inline(always))]
fn index(item: u128) -> usize {
    item as u32 as usize
}

/// Sorts the indices of entries whose keys agree in their first `depth` bytes. Tells whether two keys may be equal.
fn sort_indices<'k>(key: &dyn Fn(usize) -> Key<&'k str>, mut order: &mut [u128], mut depth: usize) -> bool {
    let mut repeats = false;
    loop {
        sort_by(order, |index| digit(key(index), depth));
        // The largest stretch of ties is left for the next round, which bounds the recursion.
        let (half, mut largest) = (order.len() / 2, None);
        for mut tied in order.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|tied| tied.len() > 1) {
            let has_ended = |item: &u128| length(key(index(*item))) <= depth + DIGIT;
            // Keys that have ended would tie with a long one for as long as it has zero bytes, so they leave now.
            if tied[0] >> 32 == 0 || tied.iter().all(has_ended) {
                // They are equal, but for zero bytes at the end, and come before the others.
                sort_by(tied, |index| length(key(index)) as u128);
                let ended = tied.partition_point(has_ended);
                repeats |= ended > 1;
                tied = &mut tied[ended..];
            }
            if tied.len() > half {
                largest = Some(tied);
            } else if tied.len() > 1 {
                repeats |= sort_indices(key, tied, depth + DIGIT);
            }
        }
        let Some(tied) = largest else { return repeats };
        (order, depth) = (tied, depth + DIGIT);
    }
}

/// Sorts indices by a number of 96 bits for each, and then by themselves.
#[cfg_attr(not(debug_assertions), inline(always))]
fn sort_by(order: &mut [u128], number: impl Fn(usize) -> u128) {
    for item in &mut *order {
        *item = number(index(*item)) << 32 | index(*item) as u128;
    }
    order.sort_unstable();
}

/// The length of `key`, if it is text.
fn length(key: Key<&str>) -> usize {
    if let Key::Text(text) = key { text.len() } else { 0 }
}

/// The twelve bytes of `key` from `depth` on, as a number that sorts as they do.
#[cfg_attr(not(debug_assertions), inline(always))]
fn digit(key: Key<&str>, depth: usize) -> u128 {
    let text = match key {
        Key::Bool(flag) => return flag.into(),
        Key::Number(number) => return (number - i128::from(i64::MIN)) as u128,
        Key::Text(text) => text.as_bytes(),
    };
    // Two loads that overlap cover each length with no loop.
    fn ends<const N: usize>(bytes: &[u8], widen: impl Fn([u8; N]) -> u128) -> Option<u128> {
        let (first, last) = (widen(*bytes.first_chunk()?), widen(*bytes.last_chunk()?));
        Some(first << (8 * (DIGIT - N)) | last << (8 * (DIGIT - bytes.len())))
    }
    let rest = text.get(depth..).unwrap_or_default();
    let rest = &rest[..rest.len().min(DIGIT)];
    ends(rest, |bytes| u64::from_be_bytes(bytes).into())
        .or_else(|| ends(rest, |bytes| u32::from_be_bytes(bytes).into()))
        .or_else(|| ends(rest, |bytes| u16::from_be_bytes(bytes).into()))
        .or_else(|| ends(rest, |[byte]| byte.into()))
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::buffer::Buffers;
    use alloc::{format, vec::Vec};

    #[test]
    fn sorting_by_digits_equals_a_stable_sort() {
        let key = |n: usize| format!("{}{}{}", "é/".repeat(n * 7 % 45), "\0".repeat(n % 3), "x".repeat(n * n % 17 / 8));
        let mut entries: Vec<_> = (0..900).map(|n| (key(n), n)).collect();
        let mut expected = entries.clone();
        expected.sort_by(|a, b| a.0.cmp(&b.0));
        sort_long::<_, _, Buffers>(&mut entries, &mut (0..900).collect::<Vec<_>>());
        assert_eq!(entries, expected);
    }

    #[test]
    fn short_keys_are_not_looked_at_for_the_whole_length_of_a_long_one() {
        let (long, looks) = ("\0".repeat(1000 * DIGIT), core::cell::Cell::new(0));
        let key = |index: usize| {
            looks.set(looks.get() + 1);
            Key::Text(if index < 2 { &long[index..] } else { "" })
        };
        let mut order: Vec<_> = (0..1000).collect();
        assert!(sort_indices(&key, &mut order, 0));
        assert!(order.into_iter().map(index).eq((2..1000).chain([1, 0])));
        assert!(looks.get() < 20_000, "{} looks", looks.get());
    }
}
