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
        if self.0.has_room() { Ok(()) } else { Err(too_deep()) }
    }

    /// The same for a level that builds large messages, of `size` bytes.
    pub(crate) fn check_for(self, size: usize) -> Result<(), ReflectError> {
        if self.0.has_room_to_edit(size) { Ok(()) } else { Err(too_deep()) }
    }
}

#[cold]
fn too_deep() -> ReflectError {
    ReflectError::new(ReflectErrorKind::Limit, "the message is nested too deeply for the stack")
}
