//! A list of a fixed capacity that is filled in an arena. It is three pointers, so appending costs one comparison.

use super::place::{self, Place};
use core::{marker::PhantomData, mem::MaybeUninit, ops::Range};

/// `start..end` are slots that only this value can reach for `'a`, and those before `next` are initialised.
pub(crate) struct Row<'a, T: Copy> {
    start: *mut T,
    next: *mut T,
    end: *mut T,
    slots: PhantomData<&'a mut [T]>,
}

impl<'a, T: Copy> Row<'a, T> {
    /// An empty row in `slots`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(slots: &'a mut [MaybeUninit<T>]) -> Self {
        const { assert!(size_of::<T>() > 0) };
        let Range { start, end } = slots.as_mut_ptr_range();
        Self { start: start.cast(), next: start.cast(), end: end.cast(), slots: PhantomData }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_full(&self) -> bool {
        self.next == self.end
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filled(&self) -> *mut [T] {
        // SAFETY: both point into one slice, in order.
        core::ptr::slice_from_raw_parts_mut(self.start, unsafe { self.next.offset_from_unsigned(self.start) })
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
        let mut slots = [MaybeUninit::uninit(); 3];
        let mut row = Row::new(&mut slots);
        row.pop();
        (1..=3).for_each(|number| _ = row.store(number));
        assert!(row.is_full());
        row.pop();
        row.elements()[0] = 7;
        *row.store(4) += 1;
        assert_eq!(row.finish(), [7, 2, 5]);
    }

    #[test]
    #[should_panic = "no room"]
    fn a_full_row_refuses_more() {
        Row::new(&mut []).store(1);
    }
}
