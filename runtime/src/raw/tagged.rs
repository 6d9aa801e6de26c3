//! A value together with a type that says how to treat it, so that one reference carries both.

use core::marker::PhantomData;

/// A `T`, tagged with the type `L`.
#[repr(transparent)]
pub struct Tagged<T, L>(pub T, PhantomData<fn() -> L>);

impl<T, L> Tagged<T, L> {
    /// Tags `value`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(value: T) -> Self {
        Self(value, PhantomData)
    }

    /// Tags `value` where it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn from_ref(value: &T) -> &Self {
        // SAFETY: the type is transparent, and adds no invariant.
        unsafe { &*core::ptr::from_ref(value).cast() }
    }

    /// Tags `value` where it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn from_mut(value: &mut T) -> &mut Self {
        // SAFETY: the type is transparent, and adds no invariant.
        unsafe { &mut *core::ptr::from_mut(value).cast() }
    }
}
