//! Sorted indexes, which find a field or an enum's value by name in logarithmic time.
//!
//! An index orders some items by the hashes of their names, then by name and then by place, so a search compares text
//! about once. Entry `i` of the index is stored in item `i`. That lets one constant expression give a derived type both
//! its items and their index, which the compiler then evaluates only if the program uses the descriptor.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// Among this many items, a scan is quicker than a search, and the index is not filled in.
const FEW: usize = 12;

/// One entry of an index.
#[derive(Clone, Copy)]
pub(crate) struct IndexEntry {
    /// The hash of a name, or an enum value's number.
    key: u32,
    /// Which item has it.
    pub(super) place: u32,
}

impl IndexEntry {
    pub(crate) const BLANK: Self = Self { key: 0, place: 0 };
}

#[inline]
pub(crate) const fn hash(name: &str) -> u32 {
    const fn mix(state: u64, word: u64) -> u64 {
        (state.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
    let (mut state, mut rest) = (name.len() as u64, name.as_bytes());
    while let Some((word, tail)) = rest.split_first_chunk() {
        (state, rest) = (mix(state, u64::from_le_bytes(*word)), tail);
    }
    let mut last = 0;
    if let Some(word) = name.as_bytes().last_chunk() {
        (last, rest) = (u64::from_le_bytes(*word), &[]);
    }
    while let [byte, tail @ ..] = rest {
        (last, rest) = (last << 8 | *byte as u64, tail);
    }
    (mix(state, last) >> 32) as u32
}

/// Orders names by length and then by bytes, which constants can do.
const fn compare_names(left: &str, right: &str) -> Ordering {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    if left.len() != right.len() {
        return if left.len() < right.len() { Ordering::Less } else { Ordering::Greater };
    }
    while let ([ours, left_rest @ ..], [theirs, right_rest @ ..]) = (left, right) {
        if *ours != *theirs {
            return if *ours < *theirs { Ordering::Less } else { Ordering::Greater };
        }
        (left, right) = (left_rest, right_rest);
    }
    Ordering::Equal
}

/// The index of items that have these keys and names. Items that are found by number all have the name `""`.
pub(crate) fn of<'a>(items: impl Iterator<Item = (u32, &'a str)>) -> Vec<IndexEntry> {
    let mut sorted: Vec<_> = items.zip(0..).map(|((key, name), place)| (key, name.len(), name, place)).collect();
    sorted.sort_unstable();
    sorted.into_iter().map(|(key, _, _, place)| IndexEntry { key, place }).collect()
}

/// [`of`] for items that are found by name.
pub(crate) fn of_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<IndexEntry> {
    of(names.map(|name| (hash(name), name)))
}

/// [`of_names`] for constants, which cannot call the standard sorts. With `numbers`, it is their index instead.
pub(crate) const fn of_constant<const N: usize>(names: &[&str; N], numbers: Option<&[i32; N]>) -> [IndexEntry; N] {
    let (mut index, mut place) = ([IndexEntry::BLANK; N], 0);
    if N <= FEW {
        return index;
    }
    while place < N {
        let key = if let Some(numbers) = numbers { numbers[place] as u32 } else { hash(names[place]) };
        index[place] = IndexEntry { key, place: place as u32 };
        place += 1;
    }
    // This is a merge sort, which keeps equal items in order.
    let mut width = 1;
    while width < N {
        let (runs, mut out) = (index, 0);
        while out < N {
            let middle = if out + width < N { out + width } else { N };
            let end = if middle + width < N { middle + width } else { N };
            let (mut left, mut right) = (out, middle);
            while out < end {
                let is_left = right == end
                    || left < middle && {
                        let (ours, theirs) = (runs[left], runs[right]);
                        ours.key < theirs.key
                            || ours.key == theirs.key
                                && compare_names(names[ours.place as usize], names[theirs.place as usize]).is_le()
                    };
                let from = if is_left { &mut left } else { &mut right };
                index[out] = runs[*from];
                *from += 1;
                out += 1;
            }
        }
        width *= 2;
    }
    index
}

/// The first of `items` that has `name`. `entry` gives the part of the index that an item stores.
#[inline]
pub(crate) fn find_name<'a, T>(
    items: &'a [T],
    name: &str,
    entry: impl Fn(&T) -> IndexEntry,
    name_of: impl Fn(&T) -> &str,
) -> Option<&'a T> {
    if items.len() <= FEW {
        return items.iter().find(|item| name_of(item) == name);
    }
    let (key, listed) = (hash(name), |holder: &T| &items[entry(holder).place as usize]);
    let from = &items[items.partition_point(|holder| entry(holder).key < key)..];
    let first = listed(from.first().filter(|holder| entry(holder).key == key)?);
    if name_of(first) == name {
        return Some(first);
    }
    // A pool's names can be chosen to share a hash, so those that do are bisected too.
    let is_before = |holder: &T| entry(holder).key == key && compare_names(name_of(listed(holder)), name).is_lt();
    from.get(from.partition_point(is_before)).map(listed).filter(|item| name_of(item) == name)
}

/// The first of `items` that has `number`.
#[inline]
pub(crate) fn find_number<T>(
    items: &[T],
    number: i32,
    entry: impl Fn(&T) -> IndexEntry,
    number_of: impl Fn(&T) -> i32,
) -> Option<&T> {
    if items.len() <= FEW {
        return items.iter().find(|item| number_of(item) == number);
    }
    let found = entry(items.get(items.partition_point(|holder| entry(holder).key < number as u32))?);
    (found.key == number as u32).then(|| &items[found.place as usize])
}

/// Whether two lists of names, each ordered by length and then by bytes, have no name in common.
pub const fn are_disjoint(mut left: &[&str], mut right: &[&str]) -> bool {
    while let ([ours, left_rest @ ..], [theirs, right_rest @ ..]) = (left, right) {
        match compare_names(ours, theirs) {
            Ordering::Less => left = left_rest,
            Ordering::Greater => right = right_rest,
            Ordering::Equal => return false,
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

    use super::*;

    #[test]
    fn a_constant_index_is_the_one_that_a_pool_builds() {
        fn check<const N: usize>() {
            let names: [String; N] = core::array::from_fn(|place| format!("n{}", place * 7919 % 150));
            let names = names.each_ref().map(String::as_str);
            let built = of_names(names.into_iter());
            assert!(
                of_constant(&names, None).iter().map(|entry| entry.place).eq(built.iter().map(|entry| entry.place))
            );
        }
        check::<13>();
        check::<64>();
        check::<333>();
    }

    #[test]
    fn names_that_share_a_hash_are_told_apart() {
        let mut seen = BTreeMap::new();
        let mut candidates = (0_u64..).map(|count| format!("n{:x}", count.wrapping_mul(0x2545_f491_4f6c_dd1d)));
        let twins = candidates.find_map(|name| Some([seen.insert(hash(&name), name.clone())?, name])).unwrap();
        let names: Vec<_> = seen.into_values().take(FEW).chain(twins).collect();
        let items: Vec<_> = names.iter().zip(of_names(names.iter().map(String::as_str))).collect();
        for name in &names {
            assert_eq!(find_name(&items, name, |item| item.1, |item| item.0).map(|item| item.0), Some(name));
        }
    }
}
