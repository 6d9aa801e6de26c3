//! The bound on the stack for the recursive walks over messages that are already in memory.

use super::{ReflectError, ReflectErrorKind};
use crate::raw::stack::StackLimit;
use crate::wire::context::Limits;

/// The stack that one walk may use: as much as decoding has by default. Levels are not counted, since a message may
/// have been decoded with a higher limit.
#[derive(Clone, Copy)]
pub(crate) struct Stack(StackLimit);

impl Stack {
    /// The bound for a walk that starts in the caller.
    #[inline]
    pub(crate) fn here() -> Self {
        Self(StackLimit::for_depth(Limits::DEFAULT.depth))
    }

    /// Fails if the walk has used all the stack that it may.
    #[inline]
    pub(crate) fn check(self) -> Result<(), ReflectError> {
        if !self.0.has_room() {
            return Err(ReflectError::new(ReflectErrorKind::Limit, "the message is nested too deeply for the stack"));
        }
        Ok(())
    }
}
