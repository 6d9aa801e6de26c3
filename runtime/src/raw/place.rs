//! Where a decoded value goes. A message is put in its place empty and then filled, so it is never moved.

use alloc::vec::Vec;
use core::mem::{ManuallyDrop, MaybeUninit};

/// A place for one new value.
pub trait Place<T> {
    /// Stores `value`, and lends it back.
    fn store(&mut self, value: T) -> &mut T;

    /// [`store`](Self::store) for a large value. All that can panic comes before `make`, which lets the compiler build
    /// the value in its place: it would otherwise be kept aside to be dropped, and the copy would wait for its stores.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        self.store(make())
    }
}

/// A place that may hold a value already.
pub trait Slot<T>: Place<T> {
    /// That value.
    fn current(&mut self) -> Option<&mut T>;
}

impl<T> Place<T> for Option<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: T) -> &mut T {
        *self = Some(value);
        let Some(value) = self else { not_stored() };
        value
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        if self.is_some() {
            super::unlikely();
            *self = None;
        }
        // SAFETY: it is a valid place, and holds nothing to drop.
        unsafe { (&raw mut *self).write(Some(make())) };
        let Some(value) = self else { not_stored() };
        value
    }
}

/// Replaces a value that is already there.
pub(crate) struct Overwrite<'s, T>(pub(crate) &'s mut T);

impl<T> Place<T> for Overwrite<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: T) -> &mut T {
        *self.0 = value;
        self.0
    }
}

impl<T> Slot<T> for Overwrite<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self) -> Option<&mut T> {
        Some(self.0)
    }
}

impl<T> Slot<T> for Option<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self) -> Option<&mut T> {
        self.as_mut()
    }
}

/// The end of a list, with room reserved. [`Place::store`] panics when the room is used up.
///
/// # Safety
///
/// `room` gives the same memory until `commit` is called, and that is the memory which `commit` takes into the list.
pub unsafe trait Tail<T>: Place<T> {
    /// The number of elements in the list.
    fn count(&self) -> usize;

    /// The reserved slots after the elements.
    fn room(&mut self) -> &mut [MaybeUninit<T>];

    /// Takes the first `count` slots into the list.
    ///
    /// # Safety
    ///
    /// They exist and are initialised.
    unsafe fn commit(&mut self, count: usize);
}

/// Panics, in fewer bytes at each caller than an assertion takes.
#[cold]
#[inline(never)]
pub(crate) fn no_room() -> ! {
    panic!("no room was reserved for this element")
}

/// Panics, where a value that was just put is not found.
#[cold]
pub(crate) fn not_stored() -> ! {
    unreachable!("the value was just put")
}

/// Appends as many of `values` as there is room for.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn extend<T>(tail: &mut impl Tail<T>, values: impl Iterator<Item = T>) {
    if core::mem::needs_drop::<T>() {
        // One at a time, so that a panic in `values` leaks none of those before it.
        return values.take(tail.room().len()).for_each(|value| _ = tail.store(value));
    }
    let written = tail.room().iter_mut().zip(values).map(|(slot, value)| _ = slot.write(value)).count();
    // SAFETY: that many slots were just written.
    unsafe { tail.commit(written) };
}

impl<T> Place<T> for &mut Vec<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: T) -> &mut T {
        self.store_with(|| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let len = self.len();
        if len == self.capacity() {
            no_room();
        }
        // SAFETY: the slot is within the capacity, and is written before the list takes it.
        unsafe {
            let slot = self.as_mut_ptr().add(len);
            slot.write(make());
            self.set_len(len + 1);
            &mut *slot
        }
    }
}

// SAFETY: this is the contract of `spare_capacity_mut` and `set_len`.
unsafe impl<T> Tail<T> for &mut Vec<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count(&self) -> usize {
        self.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn room(&mut self) -> &mut [MaybeUninit<T>] {
        self.spare_capacity_mut()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn commit(&mut self, count: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.set_len(self.len() + count) }
    }
}

/// A list of up to `N` plain values, on the stack. Its first `len` slots are initialised.
pub(crate) struct Batch<T: Copy, const N: usize> {
    slots: [MaybeUninit<T>; N],
    len: usize,
}

impl<T: Copy, const N: usize> Batch<T, N> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { slots: [const { MaybeUninit::uninit() }; N], len: 0 }
    }

    #[inline]
    pub(crate) fn values(&self) -> &[T] {
        // SAFETY: the type's invariant.
        unsafe { core::slice::from_raw_parts(self.slots.as_ptr().cast(), self.len) }
    }
}

impl<T: Copy, const N: usize> Place<T> for Batch<T, N> {
    #[inline]
    fn store(&mut self, value: T) -> &mut T {
        let Some(slot) = self.slots.get_mut(self.len) else { no_room() };
        self.len += 1;
        slot.write(value)
    }
}

// SAFETY: `room` is the slots after `len`, and only `commit` moves `len` without writing them.
unsafe impl<T: Copy, const N: usize> Tail<T> for Batch<T, N> {
    #[inline]
    fn count(&self) -> usize {
        self.len
    }

    #[inline]
    fn room(&mut self) -> &mut [MaybeUninit<T>] {
        &mut self.slots[self.len..]
    }

    #[inline]
    unsafe fn commit(&mut self, count: usize) {
        self.len += count;
    }
}

/// Gives what `make` makes, after `fill` has taken `input` into it, or else the error. The value is filled where the
/// caller will find it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn filled_in_place<T, I, E>(
    make: impl FnOnce() -> T,
    input: I,
    fill: impl FnOnce(&mut T, I) -> Result<(), E>,
) -> Result<T, E> {
    let finish = move |result: &mut Result<T, E>, input| {
        if let Ok(value) = result
            && let Err(error) = fill(value, input)
        {
            *result = Err(error);
        }
    };
    built_in_place(|| Ok(make()), input, finish)
}

/// Gives what `make` makes, after `finish` has worked on it. A plain local would be copied to the caller at the end.
/// When one call fills uninitialised memory, the compiler hands it the caller's memory instead.
///
/// If `with` and `finish` are of two words each they stay in registers; read back from memory, they would stall.
#[cfg_attr(not(debug_assertions), inline(always))]
fn built_in_place<T, W>(make: impl FnOnce() -> T, with: W, finish: impl FnOnce(&mut T, W)) -> T {
    /// Drops the value if `finish` panics.
    struct Unfinished<'s, T>(&'s mut T);

    impl<T> Drop for Unfinished<'_, T> {
        fn drop(&mut self) {
            // SAFETY: the value is in a `MaybeUninit` that nothing reads or drops after a panic.
            unsafe { core::ptr::drop_in_place(self.0) }
        }
    }

    #[inline(never)]
    fn fill<T, W>(slot: &mut MaybeUninit<T>, make: impl FnOnce() -> T, with: W, finish: impl FnOnce(&mut T, W)) {
        let value = Unfinished(slot.write(make()));
        finish(value.0, with);
        _ = ManuallyDrop::new(value);
    }

    let mut slot = MaybeUninit::uninit();
    fill(&mut slot, make, with, finish);
    // SAFETY: `fill` has written it.
    unsafe { slot.assume_init() }
}
