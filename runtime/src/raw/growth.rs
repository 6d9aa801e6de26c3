//! Making room in a `Vec`, with code that lists of all types share.

use super::budget::Budget;
use super::pages::expect_filling;
use alloc::alloc::{Layout, alloc, handle_alloc_error, realloc};
use alloc::vec::Vec;
use core::ptr::NonNull;

/// Makes room for `extra` more elements, and tells whether `memory` had the bytes. A new list gets exactly that room.
/// Writers may interleave lists, so one that grows again doubles.
#[inline(always)]
pub(crate) fn make_room<T>(list: &mut Vec<T>, extra: usize, memory: &mut Budget) -> bool {
    let (len, capacity) = (list.len(), list.capacity());
    if capacity - len >= extra {
        return true;
    }
    // SAFETY: these are the parts of a `Vec`, which is made anew below if they change.
    let grown = unsafe { grow(list.as_mut_ptr() as _, capacity, len + extra, const { Layout::new::<T>() }, memory) };
    let Some((start, capacity)) = grown else { return false };
    // SAFETY: the block is the allocator's, for `capacity` elements, and starts with the list's. The old `Vec` no
    // longer owns anything, so it is overwritten and not dropped.
    unsafe { (&raw mut *list).write(Vec::from_raw_parts(start.as_ptr() as _, len, capacity)) };
    true
}

/// A block for at least `wanted` elements that starts with what the old one held, and its capacity.
///
/// # Safety
///
/// `start` and `capacity` are those of a `Vec` of such elements. Unless this gives `None` or panics, its block is gone.
#[inline(never)]
unsafe fn grow(
    start: *mut u8,
    capacity: usize,
    wanted: usize,
    element: Layout,
    memory: &mut Budget,
) -> Option<(NonNull<u8>, usize)> {
    let wanted = if capacity == 0 {
        wanted
    } else {
        // Near the limit it takes half of what is left, so that a list which fits is not refused.
        let affordable = capacity + memory.left() / 2 / element.size().max(1);
        wanted.max(capacity.saturating_mul(2).max(4).min(affordable))
    };
    let size = wanted.checked_mul(element.size()).filter(|&size| size > 0 && wanted > capacity);
    let layout = Layout::from_size_align(size?, element.align()).ok()?;
    // A block that moves is held twice for a moment, which may take the total to one and a half times the limit.
    let old = capacity * element.size();
    let can_move = old < 16 << 10 || layout.size() - old / 2 <= memory.left().saturating_add(memory.left() / 2);
    if !can_move || !memory.spend(wanted - capacity, element.size()) {
        return None;
    }
    let block = if capacity == 0 {
        // SAFETY: the size is not zero.
        unsafe { alloc(layout) }
    } else {
        // SAFETY: a `Vec` has its block from the global allocator with this layout, and the new size is a valid one.
        unsafe { realloc(start, Layout::from_size_align(old, element.align()).ok()?, layout.size()) }
    };
    let block = NonNull::new(block).unwrap_or_else(|| handle_alloc_error(layout));
    expect_filling(block.as_ptr(), layout.size());
    Some((block, wanted))
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::string::{String, ToString};

    #[test]
    fn a_list_keeps_its_elements_and_doubles() {
        let (mut list, mut capacities) = (Vec::<String>::new(), Vec::new());
        for round in 0..10 {
            assert!(make_room(&mut list, 3, &mut Budget::unlimited()));
            capacities.push(list.capacity());
            list.extend((0..3).map(|place| (3 * round + place).to_string()));
        }
        assert_eq!(capacities, [3, 6, 12, 12, 24, 24, 24, 24, 48, 48]);
        assert!(list.into_iter().eq((0..30).map(|number| number.to_string())));
    }

    #[test]
    fn elements_may_have_no_size_or_a_large_alignment() {
        #[repr(align(4096))]
        struct Page(u8);
        let (mut pages, mut units) = (Vec::<Page>::new(), Vec::<()>::new());
        for number in 0..10 {
            assert!(make_room(&mut pages, 1, &mut Budget::unlimited()));
            assert!(pages.as_ptr().is_aligned() && pages.capacity() > pages.len());
            pages.push(Page(number));
        }
        assert!(pages.iter().map(|page| page.0).eq(0..10));
        assert!(make_room(&mut units, usize::MAX, &mut Budget::unlimited()));
    }

    #[test]
    fn more_than_an_address_space_is_refused_and_changes_nothing() {
        let mut list = alloc::vec![1u64];
        assert!(!make_room(&mut list, usize::MAX / 8, &mut Budget::unlimited()));
        assert_eq!(list, [1]);
    }
}
