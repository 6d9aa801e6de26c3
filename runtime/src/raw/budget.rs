//! The memory that one call may still allocate.

/// A number of bytes that may be allocated.
pub struct Budget(pub(crate) usize);

impl Budget {
    /// More than can be spent.
    pub(crate) fn unlimited() -> Self {
        Self(usize::MAX)
    }

    /// Takes out `count` times `size` bytes, and tells whether there were enough.
    #[inline]
    pub(crate) fn spend(&mut self, count: usize, size: usize) -> bool {
        let Some(left) = self.0.checked_sub(count.saturating_mul(size)) else { return false };
        self.0 = left;
        true
    }
}
