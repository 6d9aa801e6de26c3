//! How one value is merged into another, or copied, with no need for `Clone`.

use crate::raw::arena::Arena;
use crate::wire::context::Context;
use crate::wire::presence::{FieldId, Placeholders};
use core::marker::PhantomData;

/// What one merge or copy needs to know. `A` is its [`Memory`](super::Memory).
pub struct Merging<'de, 'p, A> {
    /// Whether the target was just made, so that its placeholders are replaced and not merged into.
    pub(crate) fresh: bool,
    /// Whether the target is a copy that takes the original's place, and so needs its `skip` fields too.
    pub(crate) replaces: bool,
    pub(crate) arena: Option<&'de Arena>,
    /// The fields, on either side, that hold no real value.
    pub(crate) placeholders: Option<&'p Placeholders>,
    memory: PhantomData<A>,
}

impl<'de, 'p, A> Merging<'de, 'p, A> {
    /// For doing what merging a message's encoding would do.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(arena: Option<&'de Arena>) -> Self {
        Self { fresh: false, replaces: false, arena, placeholders: None, memory: PhantomData }
    }

    /// For copying a value that is shared, so as to change it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn replacing(arena: Option<&'de Arena>) -> Self {
        Self { replaces: true, ..Self::new(arena) }
    }

    /// The same, in the middle of decoding.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn replacing_in(cx: &'p Context<'de, '_>) -> Self {
        Self::replacing(cx.arena).with_placeholders(cx.placeholders())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn with_placeholders(self, placeholders: Option<&'p Placeholders>) -> Self {
        Self { placeholders, ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn with_fresh(&self, fresh: bool) -> Self {
        Self { fresh, ..*self }
    }

    pub(crate) fn is_placeholder(&self, field: FieldId) -> bool {
        self.placeholders.is_some_and(|noted| noted.get(field).is_some())
    }
}

/// A `skip` field, as generated code copies it. The inherent method is chosen if its type is `Clone`.
pub struct Skipped<'a, T>(pub &'a T);

impl<T: Clone> Skipped<'_, T> {
    /// Makes `target` a clone of the field.
    #[inline]
    pub fn copy_skipped_to(self, target: &mut T) {
        target.clone_from(self.0);
    }

    /// A clone of a skipped variant.
    #[inline]
    pub fn copy_variant(self) -> T {
        self.0.clone()
    }
}

/// The method of a `skip` field that cannot be cloned.
pub trait NotCloned<T>: Sized {
    /// Leaves `target` with the value that decoding gives.
    #[inline]
    fn copy_skipped_to(self, _target: &mut T) {}

    /// Panics, as encoding the variant would.
    #[cold]
    fn copy_variant(self) -> T {
        panic!("a variant with `skip` cannot be merged, unless its enum is `Clone`")
    }
}

impl<T> NotCloned<T> for Skipped<'_, T> {}
