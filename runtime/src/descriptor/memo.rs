//! Remembers where names were found in derived types, whose lists are constants and have no index to search.
//!
//! One table serves every type and thread. An entry is the address of an item that a search gave, plus which of its
//! names was asked for. Constants last for ever, so an entry is never out of date, and one that is lost or belongs to
//! another name only costs a search.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SETS: usize = 2048;

/// With two entries in a set, names that are in use seldom evict each other, so threads seldom write.
static FOUND: [[AtomicUsize; 2]; SETS] = [const { [const { AtomicUsize::new(0) }; 2] }; SETS];

/// What `search` gives: the one of `items`, a constant, that is known by `name`. `names` gives the names of an item.
#[inline(always)]
pub(crate) fn recall<'a, T, const N: usize>(
    items: &'a [T],
    name: &str,
    names: impl Fn(&T) -> [&str; N],
    search: impl FnOnce() -> Option<&'a T>,
) -> Option<&'a T> {
    const { assert!(N <= align_of::<T>()) };
    let start = items.as_ptr().addr();
    let set = &FOUND[set_of(name.as_bytes(), start)];
    for entry in set {
        let offset = entry.load(Relaxed).wrapping_sub(start);
        if let Some(item) = items.get(offset / size_of::<T>())
            && names(item).get(offset % align_of::<T>()) == Some(&name)
        {
            return Some(item);
        }
    }
    let item = search()?;
    let which = names(item).iter().position(|known| *known == name)?;
    set[1].store(set[0].load(Relaxed), Relaxed);
    set[0].store(core::ptr::from_ref(item).addr() + which, Relaxed);
    Some(item)
}

/// Mixes the start, middle and end of `name`, since names in one list often share any two of them.
#[inline(always)]
fn set_of(name: &[u8], list: usize) -> usize {
    let word = |at: usize| name.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&word| u64::from_le_bytes(word));
    let text = match (name.len().checked_sub(8), name.first_chunk().zip(name.last_chunk())) {
        (Some(last), _) => word(0) ^ word(last / 2).rotate_left(21) ^ word(last).rotate_left(43),
        (None, Some((&head, &tail))) => u64::from(u32::from_le_bytes(head)) << 27 ^ u64::from(u32::from_le_bytes(tail)),
        (None, None) => name.iter().fold(0, |text, &byte| text << 8 | u64::from(byte)),
    };
    let mixed = text.wrapping_add((list + name.len()) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed >> (64 - SETS.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use alloc::{format, string::String, vec::Vec};

    #[test]
    fn what_is_recalled_is_what_a_search_finds() {
        // There are more names than entries, and each item's second name is also the first name of the next.
        let items =
            (0..6000).map(|n| [n, n + 1].map(|n| format!("{n:0width$}", width = n % 20))).collect::<Vec<_>>().leak();
        for _ in 0..2 {
            for (index, [name, _]) in items.iter().enumerate().flat_map(|item| [item; 2]) {
                let found = super::recall(items, name, |item| item.each_ref().map(String::as_str), || items.get(index));
                assert_eq!(found, Some(&items[index]));
            }
        }
        assert_eq!(super::recall(items, "none", |item| item.each_ref().map(String::as_str), || None), None);
    }
}
