//! Writing into the spare capacity of a growable buffer. The buffer's content stays as it is until the write is
//! committed, so a write that is given up leaves no trace.

use super::pages::expect_filling;
use alloc::vec::Vec;
use bytes::BytesMut;
use core::{any::TypeId, marker::PhantomData, mem::MaybeUninit};

/// A buffer with spare capacity after its content.
///
/// # Safety
///
/// `spare` gives the same memory, with what was written to it, until `grow` or `commit` is called. Moving or borrowing
/// the buffer does not move that memory.
pub(crate) unsafe trait Spare {
    /// The memory after the content.
    fn spare(&mut self) -> &mut [MaybeUninit<u8>];

    /// Makes the spare memory at least `wanted` bytes long, and keeps its first `written` bytes. `is_first` tells that
    /// this write has not grown the buffer before.
    ///
    /// # Safety
    ///
    /// That many spare bytes are initialised.
    unsafe fn grow(&mut self, written: usize, wanted: usize, is_first: bool);

    /// Takes the first `written` spare bytes into the content.
    ///
    /// # Safety
    ///
    /// That many spare bytes are initialised.
    unsafe fn commit(&mut self, written: usize);
}

// SAFETY: this is the contract of `spare_capacity_mut`, and `grow` has the bytes in the content while they move.
unsafe impl Spare for Vec<u8> {
    #[inline]
    fn spare(&mut self) -> &mut [MaybeUninit<u8>] {
        self.spare_capacity_mut()
    }

    unsafe fn grow(&mut self, written: usize, wanted: usize, is_first: bool) {
        // A caller who has reserved the exact size lacks only the few bytes that wide stores may spill into.
        let is_nearly_enough = is_first && written > self.len();
        let step = if is_nearly_enough { 4096 } else { self.capacity() / 2 };
        let extra = wanted.max(self.spare().len() + step).saturating_sub(written);
        let len = self.len();
        // SAFETY: the caller's promise.
        unsafe { self.commit(written) };
        self.reserve_exact(extra);
        expect_filling(self.as_ptr(), self.capacity());
        // SAFETY: the content was this long before.
        unsafe { self.set_len(len) };
    }

    #[inline]
    unsafe fn commit(&mut self, written: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.set_len(self.len() + written) }
    }
}

// SAFETY: the same as for a `Vec`.
unsafe impl Spare for BytesMut {
    #[inline]
    fn spare(&mut self) -> &mut [MaybeUninit<u8>] {
        self.spare_capacity_mut()
    }

    unsafe fn grow(&mut self, written: usize, wanted: usize, _: bool) {
        let len = self.len();
        // SAFETY: the caller's promise.
        unsafe { self.commit(written) };
        // One that has been split grows by no more than it is asked to.
        self.reserve(wanted.saturating_sub(written).max(self.len() / 2));
        // SAFETY: the content was this long before.
        unsafe { self.set_len(len) };
    }

    #[inline]
    unsafe fn commit(&mut self, written: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.set_len(self.len() + written) }
    }
}

/// A caller's buffer, by what is known of its type.
pub(crate) enum Known<'b, B> {
    Vec(&'b mut Vec<u8>),
    BytesMut(&'b mut BytesMut),
    Other(&'b mut B),
}

impl<'b, B> Known<'b, B> {
    /// `BufMut` alone cannot tell whether the memory after the content is free to scribble on, as a slice's is not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn of(buffer: &'b mut B) -> Self {
        let id = erased_type_id::<B>();
        if id == TypeId::of::<Vec<u8>>() {
            // SAFETY: `B` is this type but for lifetimes, of which it has none.
            Self::Vec(unsafe { &mut *core::ptr::from_mut(buffer).cast() })
        } else if id == TypeId::of::<BytesMut>() {
            // SAFETY: the same.
            Self::BytesMut(unsafe { &mut *core::ptr::from_mut(buffer).cast() })
        } else {
            Self::Other(buffer)
        }
    }
}

/// `value`, if it is a `Bytes`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn as_shared<T>(value: &T) -> Option<&bytes::Bytes> {
    // SAFETY: `T` is this type but for lifetimes, of which it has none.
    (erased_type_id::<T>() == TypeId::of::<bytes::Bytes>()).then(|| unsafe { &*core::ptr::from_ref(value).cast() })
}

/// Whether `T` is a `Bytes`, or a mutable reference to one.
#[inline]
pub(crate) fn is_bytes<T>() -> bool {
    [TypeId::of::<bytes::Bytes>(), TypeId::of::<&mut bytes::Bytes>()].contains(&erased_type_id::<T>())
}

/// The `TypeId` of `T` with `'static` for each of its lifetimes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn erased_type_id<T>() -> TypeId {
    trait Identified {
        fn id(&self) -> TypeId
        where
            Self: 'static;
    }

    impl<T> Identified for PhantomData<T> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn id(&self) -> TypeId
        where
            Self: 'static,
        {
            TypeId::of::<T>()
        }
    }

    // SAFETY: only the lifetime changes, and the value holds no data that could outlive it.
    unsafe { core::mem::transmute::<&dyn Identified, &(dyn Identified + 'static)>(&PhantomData::<T>) }.id()
}
