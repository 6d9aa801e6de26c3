//! Keeps the arenas of dropped [`Held`](super::held::Held) values for the next ones, within fixed bounds.
//!
//! A thread keeps its last arena, which needs no lock. The rest are in one list for the process, since a message is
//! often dropped on another thread than the one that decodes. An arena serves only inputs of one size class, so a small
//! message that is kept for long never holds the memory of a large one. Without `std` nothing is kept.

use super::held::Store;
use alloc::boxed::Box;

/// The size class of an input of `len` bytes. The first ends at 256 bytes, and each is four times the last.
#[inline]
pub(super) fn class(len: usize) -> u32 {
    (len | 0xff).ilog2() / 2 - 3
}

#[cfg(feature = "std")]
pub(super) use pool::{keep, take};

#[cfg(not(feature = "std"))]
pub(super) fn take(_class: u32) -> Option<Box<Store>> {
    None
}

#[cfg(not(feature = "std"))]
#[allow(clippy::boxed_local, reason = "it stands in for the pool's function")]
pub(super) fn keep(_store: Box<Store>) {}

#[cfg(feature = "std")]
mod pool {
    use super::{Box, Store};
    use alloc::collections::VecDeque;
    use core::cell::Cell;
    use std::sync::{Mutex, PoisonError};

    /// The largest arena that a thread keeps.
    const THREAD_BYTES: usize = 1 << 20;
    /// The most arenas that the process keeps besides those, and their total size.
    const SHARED_COUNT: usize = 256;
    const SHARED_BYTES: usize = 32 << 20;
    /// The largest arena that is kept for the first class: 32 times its largest input.
    const FIRST_CLASS_BYTES: u64 = 8 << 10;

    std::thread_local! {
        static LAST: Cell<Option<Box<Store>>> = const { Cell::new(None) };
    }

    struct Shared {
        /// From the one that has been unused for longest.
        stores: VecDeque<Box<Store>>,
        bytes: usize,
    }

    static SHARED: Mutex<Shared> = Mutex::new(Shared { stores: VecDeque::new(), bytes: 0 });

    /// An empty store of `class`, if one is kept.
    #[inline]
    pub(in crate::raw) fn take(class: u32) -> Option<Box<Store>> {
        match LAST.try_with(Cell::take).ok().flatten() {
            Some(store) if store.class == class => Some(store),
            other => take_shared(class, other),
        }
    }

    #[inline(never)]
    fn take_shared(class: u32, unfit: Option<Box<Store>>) -> Option<Box<Store>> {
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let found = shared.stores.iter().rposition(|store| store.class == class).and_then(|index| shared.remove(index));
        if let Some(unfit) = unfit {
            shared.add(unfit);
        }
        found
    }

    /// Keeps `store`, which is empty, or frees it.
    #[inline]
    pub(in crate::raw) fn keep(store: Box<Store>) {
        let bytes = store.arena.allocated_bytes();
        if bytes > SHARED_BYTES / 2 || bytes as u64 > FIRST_CLASS_BYTES << (2 * store.class.min(16)) {
            return;
        }
        let left = if bytes <= THREAD_BYTES {
            LAST.try_with(|last| last.replace(Some(store))).ok().flatten()
        } else {
            Some(store)
        };
        if let Some(store) = left {
            keep_shared(store);
        }
    }

    #[inline(never)]
    fn keep_shared(store: Box<Store>) {
        SHARED.lock().unwrap_or_else(PoisonError::into_inner).add(store);
    }

    impl Shared {
        fn add(&mut self, store: Box<Store>) {
            self.bytes += store.arena.allocated_bytes();
            self.stores.push_back(store);
            while self.stores.len() > SHARED_COUNT || self.bytes > SHARED_BYTES {
                self.remove(0);
            }
        }

        fn remove(&mut self, index: usize) -> Option<Box<Store>> {
            let store = self.stores.remove(index)?;
            self.bytes -= store.arena.allocated_bytes();
            Some(store)
        }
    }
}
