//! The memory that one call may still allocate. Whatever allocates for a list, a map or a box takes a budget, and
//! spends what it really asks the allocator for before it asks.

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
