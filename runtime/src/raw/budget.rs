//! The memory that one call may still allocate. Whatever allocates for a list, a map or a box takes a budget, and
//! spends what it really asks the allocator for before it asks.

use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A number of bytes that may be allocated.
pub struct Budget(usize);

impl Budget {
    /// A budget of `bytes`, or of the most that one allocation can have.
    #[inline]
    pub(crate) const fn new(bytes: usize) -> Self {
        Self(if bytes < isize::MAX as usize { bytes } else { isize::MAX as usize })
    }

    /// As much as can be spent.
    pub(crate) const fn unlimited() -> Self {
        Self::new(usize::MAX)
    }

    /// The bytes that are left.
    #[inline]
    pub(crate) fn left(&self) -> usize {
        self.0
    }

    /// Takes out `count` times `size` bytes, and tells whether there were enough.
    #[inline]
    pub(crate) fn spend(&mut self, count: usize, size: usize) -> bool {
        let Some(left) = self.0.checked_sub(count.saturating_mul(size)) else { return false };
        self.0 = left;
        true
    }

    /// Puts back `count` times `size` bytes that were spent, and have been freed.
    #[inline]
    pub(crate) fn refund(&mut self, count: usize, size: usize) {
        *self = Self::new(self.0.saturating_add(count.saturating_mul(size)));
    }
}

/// What a call had left, for the values that it leaves to be decoded later.
pub(crate) struct SharedBudget {
    limit: usize,
    spent: AtomicUsize,
}

impl SharedBudget {
    #[inline]
    pub(crate) fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, spent: AtomicUsize::new(0) })
    }
}

/// One value's part of a [`SharedBudget`], which is given back when it is dropped. The default belongs to none.
#[derive(Default)]
pub(crate) struct Share {
    budget: Option<Arc<SharedBudget>>,
    spent: AtomicUsize,
}

impl Share {
    #[inline]
    pub(crate) fn new(budget: Arc<SharedBudget>) -> Self {
        Self { budget: Some(budget), spent: AtomicUsize::new(0) }
    }

    pub(crate) fn budget(&self) -> Option<Arc<SharedBudget>> {
        self.budget.clone()
    }

    /// The bytes that the other values leave to this one.
    pub(crate) fn available(&self) -> usize {
        self.budget.as_ref().map_or(usize::MAX, |budget| {
            budget.limit.saturating_sub(budget.spent.load(Relaxed).saturating_sub(self.spent.load(Relaxed)))
        })
    }

    /// Records that the value now holds `bytes`.
    #[inline]
    pub(crate) fn hold(&self, bytes: usize) {
        if let Some(budget) = &self.budget {
            budget.spent.fetch_add(bytes, Relaxed);
            budget.spent.fetch_sub(self.spent.swap(bytes, Relaxed), Relaxed);
        }
    }
}

impl Drop for Share {
    #[inline]
    fn drop(&mut self) {
        if *self.spent.get_mut() > 0 {
            self.hold(0);
        }
    }
}
