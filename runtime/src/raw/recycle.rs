//! Keeps the arenas of dropped [`Held`](super::held::Held) values for the next ones, within fixed bounds.
//!
//! A thread keeps its last arena, which needs no lock. The rest are in one list for the process, since a message is
//! often dropped on another thread than the one that decodes. An arena serves only inputs of one size class, so a small
//! message that is kept for long never holds the memory of a large one. Without `std` nothing is kept.

use super::held::Store;
use alloc::sync::Arc;

/// The size class of an input of `len` bytes. The first ends at 256 bytes, and each is four times the last.
#[inline]
pub(super) fn class(len: usize) -> u32 {
    (len | 0xff).ilog2() / 2 - 3
}

#[cfg(feature = "std")]
pub(super) use pool::{keep, take};

#[cfg(not(feature = "std"))]
pub(super) fn take(_class: u32) -> Option<Arc<Store>> {
    None
}

#[cfg(not(feature = "std"))]
pub(super) fn keep(_store: Arc<Store>) {}

#[cfg(feature = "std")]
mod pool {
    use super::{Arc, Store};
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
        static LAST: Cell<Option<Arc<Store>>> = const { Cell::new(None) };
    }

    struct Shared {
        /// From the one that has been unused for longest.
        stores: VecDeque<Arc<Store>>,
        bytes: usize,
    }

    static SHARED: Mutex<Shared> = Mutex::new(Shared { stores: VecDeque::new(), bytes: 0 });

    /// An empty store of `class` that nothing else refers to, if one is kept.
    #[inline]
    pub(in crate::raw) fn take(class: u32) -> Option<Arc<Store>> {
        match LAST.try_with(Cell::take).ok().flatten() {
            Some(store) if store.class == class => Some(store),
            other => take_shared(class, other),
        }
    }

    #[inline(never)]
    fn take_shared(class: u32, unfit: Option<Arc<Store>>) -> Option<Arc<Store>> {
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let found = shared.stores.iter().rposition(|store| store.class == class).and_then(|index| shared.remove(index));
        if let Some(unfit) = unfit {
            shared.add(unfit);
        }
        found
    }

    /// Keeps `store`, which is empty and not shared, or frees it.
    #[inline]
    pub(in crate::raw) fn keep(mut store: Arc<Store>) {
        let bytes = size(&mut store);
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
    fn keep_shared(store: Arc<Store>) {
        SHARED.lock().unwrap_or_else(PoisonError::into_inner).add(store);
    }

    #[inline]
    fn size(store: &mut Arc<Store>) -> usize {
        Arc::get_mut(store).map_or(0, |store| store.arena.allocated_bytes())
    }

    impl Shared {
        fn add(&mut self, mut store: Arc<Store>) {
            self.bytes += size(&mut store);
            self.stores.push_back(store);
            while self.stores.len() > SHARED_COUNT || self.bytes > SHARED_BYTES {
                self.remove(0);
            }
        }

        fn remove(&mut self, index: usize) -> Option<Arc<Store>> {
            let mut store = self.stores.remove(index)?;
            self.bytes -= size(&mut store);
            Some(store)
        }
    }
}
