//! Lists of a fixed capacity that are filled in an arena, for a decoder that makes one for each message.
//!
//! A row is three pointers, so appending costs one comparison. Small rows are cut from a slab of the arena's memory,
//! which takes a third of the steps that the arena itself would.

use super::arena::Arena;
use super::budget::Budget;
use super::place::{self, Place};
use core::{alloc::Layout, cell::Cell, marker::PhantomData, mem::MaybeUninit, ptr};

/// The alignment of a slab and of each row, in bytes. The size of an element is a multiple of it.
const ALIGN: usize = align_of::<u64>();

/// The most bytes that a slab has.
const SLAB: usize = 4096;

/// Memory of an arena that nothing refers to: `next..end`, which may be empty.
pub(super) struct Slab {
    next: Cell<*mut u8>,
    end: Cell<*mut u8>,
}

// SAFETY: a slab points into the arena that holds it, and moves between threads only with that arena.
unsafe impl Send for Slab {}

impl Default for Slab {
    #[inline]
    fn default() -> Self {
        let nowhere = ptr::dangling_mut::<u64>().cast();
        Self { next: Cell::new(nowhere), end: Cell::new(nowhere) }
    }
}

impl Arena {
    /// An empty row with room for `capacity` elements, if `memory` has the bytes. A slab is charged for as a whole.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn row<T: Copy>(&self, capacity: usize, memory: &mut Budget) -> Option<Row<'_, T>> {
        const { assert!(size_of::<T>() > 0 && size_of::<T>().is_multiple_of(ALIGN) && align_of::<T>() <= ALIGN) };
        let (bytes, mut start) = (capacity.saturating_mul(size_of::<T>()), self.slab.next.get());
        if bytes <= self.slab.end.get().addr() - start.addr() {
            self.slab.next.set(start.wrapping_add(bytes));
        } else {
            start = self.beyond_slab(bytes, memory)?.as_ptr();
        }
        Some(Row { start: start.cast(), next: start.cast(), end: start.wrapping_add(bytes).cast(), slots: PhantomData })
    }

    /// Allocates `bytes`, which are a multiple of [`ALIGN`]. If they are few, they are the start of a new slab.
    #[cold]
    #[inline(never)]
    fn beyond_slab(&self, bytes: usize, memory: &mut Budget) -> Option<ptr::NonNull<u8>> {
        self.reserve::<u64>(bytes.div_ceil(size_of::<u64>()), memory).then_some(())?;
        let allocate = |size| Some(self.bump.alloc_layout(Layout::from_size_align(size, ALIGN).ok()?));
        if bytes > SLAB / 4 {
            return allocate(bytes);
        }
        // A slab takes only what the arena's block has left, so it never makes the arena grow.
        let spare = (self.bump.chunk_capacity().min(SLAB).saturating_sub(bytes)).min(memory.left() / 8) / ALIGN * ALIGN;
        let size = memory.spend(1, spare).then_some(bytes + spare)?;
        let start = allocate(size)?;
        self.slab.next.set(start.as_ptr().wrapping_add(bytes));
        self.slab.end.set(start.as_ptr().wrapping_add(size));
        Some(start)
    }
}

/// `start..end` are slots that only this value can reach for `'a`, and those before `next` are initialised.
pub(crate) struct Row<'a, T: Copy> {
    start: *mut T,
    next: *mut T,
    end: *mut T,
    slots: PhantomData<&'a mut [T]>,
}

impl<'a, T: Copy> Row<'a, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_full(&self) -> bool {
        self.next == self.end
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filled(&self) -> *mut [T] {
        // SAFETY: both point into one slice, in order.
        ptr::slice_from_raw_parts_mut(self.start, unsafe { self.next.offset_from_unsigned(self.start) })
    }

    /// The elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn elements(&mut self) -> &mut [T] {
        // SAFETY: the type's invariant.
        unsafe { &mut *self.filled() }
    }

    /// The same, for good.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn finish(self) -> &'a mut [T] {
        // SAFETY: the type's invariant. With `self` gone nothing else can reach the slots.
        unsafe { &mut *self.filled() }
    }

    /// Forgets the last element, if there is one.
    #[inline]
    pub(crate) fn pop(&mut self) {
        if self.next != self.start {
            self.next = self.next.wrapping_sub(1);
        }
    }
}

/// [`store`](Place::store) panics if the row is full.
impl<T: Copy> Place<T> for Row<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: T) -> &mut T {
        if self.is_full() {
            place::no_room();
        }
        let slot = self.next;
        self.next = slot.wrapping_add(1);
        // SAFETY: the slot is before `end`, and nothing else refers to it. Nothing can fail before it is written.
        unsafe { &mut *slot.cast::<MaybeUninit<T>>() }.write(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_holds_what_was_stored_and_not_popped() {
        let arena = Arena::new();
        let mut row = arena.row::<u64>(3, &mut Budget::unlimited()).unwrap();
        row.pop();
        (1..=3).for_each(|number| _ = row.store(number));
        assert!(row.is_full());
        row.pop();
        row.elements()[0] = 7;
        *row.store(4) += 1;
        assert_eq!(row.finish(), [7, 2, 5]);
    }

    #[test]
    fn rows_of_any_size_do_not_overlap_and_are_charged() {
        let mut arena = Arena::new();
        for _ in 0..3 {
            let memory = &mut Budget::new(1 << 20);
            let filled = |len: usize| {
                let mut row = arena.row(len, memory).unwrap();
                (0..len).for_each(|_| _ = row.store(len as u64));
                arena.alloc(0_u8);
                &*row.finish()
            };
            let rows: alloc::vec::Vec<_> = (0..200).map(filled).collect();
            assert!(rows.iter().zip(0..).all(|(row, len)| row.len() as u64 == len && row.iter().all(|&it| it == len)));
            assert!(memory.left() <= (1 << 20) - 8 * (0..200).sum::<usize>());
            assert!(arena.row::<u64>(SLAB, &mut Budget::new(8 * SLAB - 1)).is_none());
            assert!(arena.row::<u64>(usize::MAX, &mut Budget::unlimited()).is_none());
            arena.reset();
        }
    }

    #[test]
    #[should_panic = "no room"]
    fn a_full_row_refuses_more() {
        Arena::new().row::<u64>(0, &mut Budget::unlimited()).unwrap().store(1);
    }
}
