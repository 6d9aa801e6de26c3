//! A value that is kept together with the input and the arena that it borrows from.
//!
//! The value is made by a function that works for every lifetime, so it borrows nothing else. It is lent only through
//! [`Family::shorten`], which is safe code for every lifetime too, so a type that is not covariant cannot get out. All
//! that it borrows is on the heap, and stays unchanged until the value has been dropped.

use super::arena::Arena;
use super::recycle;
use alloc::boxed::Box;
use bytes::Bytes;
use core::mem::{ManuallyDrop, needs_drop};
use core::sync::atomic::{AtomicUsize, Ordering};
use core::{cell::Cell, marker::PhantomData, ptr::NonNull};

/// One type for each lifetime. Since each outlives its lifetime, `'static` included, none names any other.
pub(crate) trait Family {
    type At<'a>: Send + Sync + 'a;

    /// Lends `value` with the lifetime of the loan.
    fn shorten<'s, 'a: 's>(value: &'s Self::At<'a>) -> &'s Self::At<'s>;
}

/// What a value borrows from. It has no type of its own, so it can serve any value next.
///
/// In a `Box` it is empty. While it holds a value, its [`Lease`]s own it together, and nothing borrows it mutably.
#[derive(Default)]
pub(super) struct Store {
    leases: AtomicUsize,
    input: Bytes,
    /// The store of the value that this one was made from. It counts as one of that store's leases.
    parent: Option<NonNull<Store>>,
    pub(super) arena: Arena,
    /// The size class of the inputs that it serves.
    pub(super) class: u32,
    /// The value, in the arena, if it needs to be dropped.
    undropped: Cell<Option<(NonNull<()>, DropValue)>>,
}

/// [`drop_value`] for some type.
type DropValue = unsafe fn(NonNull<()>);

// SAFETY: a store is moved only while it is empty, and it then has no pointers.
unsafe impl Send for Store {}

/// # Safety
///
/// `value` points to a `T` that nothing uses again.
unsafe fn drop_value<T>(value: NonNull<()>) {
    // SAFETY: the caller's promise.
    unsafe { value.cast::<T>().drop_in_place() }
}

/// A share of a store, whose value may also borrow for `'i`. The last one gives the store back for reuse.
///
/// An `Arc` would take an atomic write to prove each time that it is unique, and frees what its last two owners drop at
/// once. This takes none unless it is cloned.
struct Lease<'i>(NonNull<Store>, PhantomData<&'i [u8]>);

impl<'i> Lease<'i> {
    /// The only lease on a store of `class` that keeps `input` and `parent`.
    #[inline]
    fn new(class: u32, input: Bytes, parent: Option<Lease<'i>>) -> Self {
        let mut store = recycle::take(class).unwrap_or_default();
        (*store.leases.get_mut(), store.class) = (1, class);
        store.parent = parent.map(|parent| ManuallyDrop::new(parent).0);
        // An empty store's input owns nothing.
        core::mem::forget(core::mem::replace(&mut store.input, input));
        Self(NonNull::from(Box::leak(store)), PhantomData)
    }

    #[inline]
    fn store(&self) -> &Store {
        // SAFETY: the lease keeps it, and nothing borrows it mutably until the last one ends.
        unsafe { self.0.as_ref() }
    }
}

impl Clone for Lease<'_> {
    #[inline]
    fn clone(&self) -> Self {
        let before = self.store().leases.fetch_add(1, Ordering::Relaxed);
        // It exists before the check, so that a panic takes the count down again.
        let lease = Self(self.0, PhantomData);
        assert!(before < isize::MAX as usize, "a message has too many clones");
        lease
    }
}

impl Drop for Lease<'_> {
    #[inline]
    fn drop(&mut self) {
        // With a loop, a long line of parents takes no stack.
        let mut next = Some(self.0);
        while let Some(leased) = next {
            // SAFETY: the lease that is ending keeps the count. Another thread may free the store once that is lowered,
            // so only the count is borrowed.
            let leases = unsafe { &(*leased.as_ptr()).leases };
            // Only a lease can add one, so a count of one stays so.
            if leases.load(Ordering::Acquire) != 1 && leases.fetch_sub(1, Ordering::AcqRel) != 1 {
                return;
            }
            // SAFETY: this was the last lease.
            if let Some((value, drop)) = unsafe { leased.as_ref() }.undropped.take() {
                // SAFETY: the function is for the value's type, all that the value borrows is still here, and no
                // `Held` is left to lend it.
                unsafe { drop(value) }
            }
            // SAFETY: it came from a box, and neither a lease nor a value refers to it.
            let mut store = unsafe { Box::from_raw(leased.as_ptr()) };
            store.arena.reset();
            (store.input, next) = (Bytes::new(), store.parent.take());
            recycle::keep(store);
        }
    }
}

/// A value of the family `F`, with all that it borrows but for data that lives for `'i`.
pub(crate) struct Held<'i, F> {
    lease: Lease<'i>,
    /// An `F::At`, in the store's arena.
    value: NonNull<()>,
    /// It is invariant, since a subtype of `F` may be another family.
    family: PhantomData<fn(F) -> F>,
}

// SAFETY: the value is `Send` and `Sync`, and is shared as an `Arc` shares one. The store's arena and cell are used only
// before there is a second lease, and by the last.
unsafe impl<F> Send for Held<'_, F> {}
// SAFETY: the same.
unsafe impl<F> Sync for Held<'_, F> {}

impl<F> Clone for Held<'_, F> {
    #[inline]
    fn clone(&self) -> Self {
        Self { lease: self.lease.clone(), ..*self }
    }
}

impl<'i, F: Family> Held<'i, F> {
    /// Holds what `empty` makes, once `fill` has worked on it where it will stay. That gets `input` back, and an arena
    /// that is fit for an input of `len` bytes.
    #[inline]
    pub(crate) fn filling<E>(
        len: usize,
        input: Bytes,
        empty: impl for<'a> FnOnce(&'a Arena) -> F::At<'a>,
        fill: impl for<'a> FnOnce(&mut F::At<'a>, &'a Bytes, &'a Arena) -> Result<(), E>,
    ) -> Result<Self, E> {
        let lease = Self::lease(len, input, None);
        let store = lease.store();
        let value = Self::place(store, || empty(&store.arena));
        // SAFETY: it was just put there, with the lifetime of `store`, and nothing else refers to it yet.
        fill(unsafe { value.cast().as_mut() }, &store.input, &store.arena)?;
        Ok(Self { lease, value, family: PhantomData })
    }

    /// Holds what `make` makes of `input`, which stays where it is.
    #[inline]
    pub(crate) fn borrowing<E>(
        input: &'i [u8],
        make: impl for<'a> FnOnce(&'a [u8], &'a Arena) -> Result<F::At<'a>, E>,
    ) -> Result<Self, E> {
        let lease = Self::lease(input.len(), Bytes::new(), None);
        let made = make(input, &lease.store().arena)?;
        Ok(Self { value: Self::place(lease.store(), || made), lease, family: PhantomData })
    }

    /// Holds what `make` makes of the value of `parent`, which it keeps alive.
    #[inline]
    pub(crate) fn derived<P: Family, E>(
        parent: &Held<'i, P>,
        make: impl for<'a> FnOnce(&'a P::At<'a>, &'a Arena) -> Result<F::At<'a>, E>,
    ) -> Result<Self, E> {
        let lease = Self::lease(0, Bytes::new(), Some(parent.lease.clone()));
        let made = make(parent.get(), &lease.store().arena)?;
        Ok(Self { value: Self::place(lease.store(), || made), lease, family: PhantomData })
    }

    /// A store that is fit for an input of `len` bytes, for that of `parent`, and for the value itself: a struct of
    /// many fields can be far larger than its input.
    #[inline]
    fn lease(len: usize, input: Bytes, parent: Option<Lease<'i>>) -> Lease<'i> {
        let class = recycle::class(len.max(size_of::<F::At<'static>>() / 8));
        Lease::new(parent.as_ref().map_or(class, |parent| class.max(parent.store().class)), input, parent)
    }

    /// Puts what `make` makes in `store`, which will drop it. It must borrow only from the store, from its parent and
    /// for `'i`.
    #[inline]
    fn place<'a>(store: &'a Store, make: impl FnOnce() -> F::At<'a>) -> NonNull<()> {
        let value = NonNull::from(store.arena.alloc_with(|| ManuallyDrop::new(make()))).cast();
        if needs_drop::<F::At<'static>>() {
            store.undropped.set(Some((value, drop_value::<F::At<'static>>)));
        }
        value
    }

    #[inline]
    pub(crate) fn get(&self) -> &F::At<'_> {
        // SAFETY: the lease keeps the value and all that it borrows. Its true lifetime is longer than the one that is
        // named here, but only `shorten` sees this reference, and that is written for any longer one.
        F::shorten(unsafe { self.value.cast::<F::At<'_>>().as_ref() })
    }
}
