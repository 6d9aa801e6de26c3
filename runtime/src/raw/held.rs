//! A value that is kept together with the input and the arena that it borrows from.
//!
//! The value is made by a function that works for every lifetime, so it borrows nothing else. It is lent only through
//! [`Family::shorten`], which is safe code for every lifetime too, so a type that is not covariant cannot get out. All
//! that it borrows is on the heap, and stays unchanged until the value has been dropped.

use super::arena::Arena;
use super::recycle;
use alloc::sync::Arc;
use bytes::Bytes;
use core::mem::{ManuallyDrop, needs_drop};
use core::{marker::PhantomData, ptr::NonNull};

/// One type for each lifetime. Since each outlives its lifetime, `'static` included, none names any other.
pub(crate) trait Family {
    type At<'a>: Send + Sync + 'a;

    /// Lends `value` with the lifetime of the loan.
    fn shorten<'s, 'a: 's>(value: &'s Self::At<'a>) -> &'s Self::At<'s>;
}

/// What a value borrows from. It has no type of its own, so it can serve any value next.
#[derive(Default)]
pub(super) struct Store {
    input: Bytes,
    /// The store of the value that this one was made from.
    parent: Option<Arc<Store>>,
    pub(super) arena: Arena,
    /// The size class of the inputs that it serves.
    pub(super) class: u32,
    /// The value, in the arena, if it needs to be dropped.
    undropped: Option<(NonNull<()>, DropValue)>,
}

/// [`drop_value`] for some type.
type DropValue = unsafe fn(NonNull<()>);

// SAFETY: the value is `Send`, and so is everything else.
unsafe impl Send for Store {}
// SAFETY: the arena and `undropped` are used only through `&mut Store`, and the rest is `Sync`.
unsafe impl Sync for Store {}

/// # Safety
///
/// `value` points to a `T` that nothing uses again.
unsafe fn drop_value<T>(value: NonNull<()>) {
    // SAFETY: the caller's promise.
    unsafe { value.cast::<T>().drop_in_place() }
}

impl Store {
    #[inline]
    fn drop_value(&mut self) {
        if let Some((value, drop)) = self.undropped.take() {
            // SAFETY: the function is for the value's type, all that the value borrows is still here, and with
            // `&mut self` no `Held` is left to lend it.
            unsafe { drop(value) }
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.drop_value();
        // With a loop, a long line of parents takes no stack.
        while let Some(mut parent) = self.parent.take().and_then(Arc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

/// A share of a store, whose value may also borrow for `'i`. The last one gives the store back for reuse.
#[derive(Clone)]
struct Lease<'i>(Option<Arc<Store>>, PhantomData<&'i [u8]>);

impl Drop for Lease<'_> {
    #[inline]
    fn drop(&mut self) {
        while let Some(mut store) = self.0.take()
            && let Some(unique) = Arc::get_mut(&mut store)
        {
            unique.drop_value();
            unique.arena.reset();
            (unique.input, self.0) = (Bytes::new(), unique.parent.take());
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

// SAFETY: the value is `Send` and `Sync`, and is shared as an `Arc` shares one.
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
    /// Holds what `make` makes of `input`. It also gets the owner of those bytes, to take shares of.
    #[inline]
    pub(crate) fn sharing<E>(
        input: Bytes,
        make: impl for<'a> FnOnce(&'a [u8], &Bytes, &'a Arena) -> Result<F::At<'a>, E>,
    ) -> Result<Self, E> {
        Self::new(recycle::class(input.len()), input, None, |input, arena| {
            make(input, input, arena).map(Self::place(arena))
        })
    }

    /// Holds what `make` makes of `input`, which stays where it is.
    #[inline]
    pub(crate) fn borrowing<E>(
        input: &'i [u8],
        make: impl for<'a> FnOnce(&'a [u8], &'a Arena) -> Result<F::At<'a>, E>,
    ) -> Result<Self, E> {
        Self::new(recycle::class(input.len()), Bytes::new(), None, |_, arena| {
            make(input, arena).map(Self::place(arena))
        })
    }

    /// Holds what `make` makes in an arena that is fit for an input of `len` bytes.
    #[inline]
    pub(crate) fn building<E>(
        len: usize,
        make: impl for<'a> FnOnce(&'a Arena) -> Result<F::At<'a>, E>,
    ) -> Result<Self, E> {
        Self::new(recycle::class(len), Bytes::new(), None, |_, arena| make(arena).map(Self::place(arena)))
    }

    /// Holds what `make` makes of the value of `parent`, which it keeps alive.
    #[inline]
    pub(crate) fn derived<P: Family, E>(
        parent: &Held<'i, P>,
        make: impl for<'a> FnOnce(&'a P::At<'a>, &'a Arena) -> Result<F::At<'a>, E>,
    ) -> Result<Self, E> {
        let store = parent.lease.0.clone();
        let class = store.as_ref().map_or(0, |store| store.class);
        Self::new(class, Bytes::new(), store, |_, arena| make(parent.get(), arena).map(Self::place(arena)))
    }

    /// The function that moves a value into `arena`.
    #[inline]
    fn place<'a>(arena: &'a Arena) -> impl FnOnce(F::At<'a>) -> NonNull<()> {
        |value| NonNull::from(arena.alloc(ManuallyDrop::new(value))).cast()
    }

    /// `make` gives what [`place`](Self::place) gave for a value that borrows only from its arguments, from `parent`
    /// and for `'i`.
    #[inline]
    fn new<E>(
        class: u32,
        input: Bytes,
        parent: Option<Arc<Store>>,
        make: impl FnOnce(&Bytes, &Arena) -> Result<NonNull<()>, E>,
    ) -> Result<Self, E> {
        let mut lease = Lease(Some(recycle::take(class).unwrap_or_default()), PhantomData);
        let store = lease.0.as_mut().and_then(Arc::get_mut).expect("a free store is not shared");
        (store.class, store.input, store.parent) = (class, input, parent);
        let value = make(&store.input, &store.arena)?;
        if needs_drop::<F::At<'static>>() {
            store.undropped = Some((value, drop_value::<F::At<'static>>));
        }
        Ok(Self { lease, value, family: PhantomData })
    }

    #[inline]
    pub(crate) fn get(&self) -> &F::At<'_> {
        // SAFETY: the lease keeps the value and all that it borrows. Its true lifetime is longer than the one that is
        // named here, but only `shorten` sees this reference, and that is written for any longer one.
        F::shorten(unsafe { self.value.cast::<F::At<'_>>().as_ref() })
    }
}
