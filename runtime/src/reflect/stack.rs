//! The bound on the stack for the recursive walks over messages that are already in memory.

use super::{ReflectError, ReflectErrorKind};

/// The place on the stack at which a walk started.
#[derive(Clone, Copy)]
pub(crate) struct Stack(usize);

impl Stack {
    #[inline(always)]
    pub(crate) fn here() -> Self {
        let marker = 0_u8;
        Self((&raw const marker).addr())
    }

    /// Fails if the walk has used all the stack that it may.
    #[inline]
    pub(crate) fn check(self) -> Result<(), ReflectError> {
        if self.0.abs_diff(Self::here().0) > 1 << 20 {
            return Err(ReflectError::new(ReflectErrorKind::Limit, "the message is nested too deeply for the stack"));
        }
        Ok(())
    }
}
