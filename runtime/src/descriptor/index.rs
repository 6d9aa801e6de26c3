//! Sorted indexes, which find a field or an enum's value by name in logarithmic time.
//!
//! An index lists the places of some items, ordered by name and then by place. Names are ordered by length first, so
//! that most comparisons read no text. A derived type's indexes are constants, and a pool builds its own.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// Among this many items, a scan is quicker than a search.
const FEW: usize = 12;

/// What a name is ordered by.
#[inline]
pub(crate) fn name_key(name: &str) -> (usize, &str) {
    (name.len(), name)
}

/// The order of [`name_key`], for constants.
pub(crate) const fn compare_names(left: &str, right: &str) -> Ordering {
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

/// The places of `items`, ordered by key and then by place.
pub(crate) fn of<'a, T, K: Ord>(items: &'a [T], key: impl Fn(&'a T) -> K) -> Vec<u32> {
    let mut index: Vec<u32> = (0..items.len() as u32).collect();
    index.sort_by_key(|&place| key(&items[place as usize]));
    index
}

/// The index of `names`, for constants, which cannot call the standard sorts. This is a merge sort.
pub(crate) const fn of_names<const N: usize>(names: &[&str; N]) -> [u32; N] {
    let (mut index, mut place) = ([0; N], 0);
    while place < N {
        index[place] = place as u32;
        place += 1;
    }
    // `find` does not read the index of a short list.
    let mut width = if N <= FEW { N } else { 1 };
    while width < N {
        let (runs, mut out) = (index, 0);
        while out < N {
            let middle = if out + width < N { out + width } else { N };
            let end = if middle + width < N { middle + width } else { N };
            let (mut left, mut right) = (out, middle);
            while out < end {
                let is_left = right == end
                    || left < middle && compare_names(names[runs[left] as usize], names[runs[right] as usize]).is_le();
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

/// The first of `items` whose key is `key`.
#[inline]
pub(crate) fn find<'a, T, K: Ord>(items: &'a [T], index: &[u32], key: K, key_of: impl Fn(&'a T) -> K) -> Option<&'a T> {
    if items.len() <= FEW {
        return items.iter().find(|item| key_of(item) == key);
    }
    let first = index.partition_point(|&place| key_of(&items[place as usize]) < key);
    index.get(first).map(|&place| &items[place as usize]).filter(|item| key_of(item) == key)
}

/// Whether two lists of names, each in the order of an index, have no name in common.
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
    use alloc::{format, string::String};

    #[test]
    fn a_constant_index_is_the_one_that_a_pool_builds() {
        fn check<const N: usize>() {
            let names: [String; N] = core::array::from_fn(|place| format!("n{}", place * 7919 % 150));
            let built = super::of(&names, |name| super::name_key(name));
            assert_eq!(super::of_names(&names.each_ref().map(String::as_str)), *built);
        }
        check::<13>();
        check::<64>();
        check::<333>();
    }
}
