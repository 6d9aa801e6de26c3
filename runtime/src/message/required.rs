//! Finding a `required` field that is not set, at any depth.

use super::api::Message;
use crate::field::Check;
use crate::wire::context::ExtensionCheck;
use alloc::{boxed::Box, string::String};
use core::fmt;

/// Looks through `message` and all that it holds.
pub(crate) fn check<M: Message>(message: &M, check: &mut Check) {
    message.check_fields(check);
    if let Some(trail) = &mut check.found {
        M::OUTLINE.trace(check.number, trail);
    } else if let (Some(package), Some(extensions)) = (M::OUTLINE.extendee_package, check.extensions) {
        check.found = extensions.find_unset(package, M::OUTLINE.name, message.unknown_bytes());
    }
}

/// The path to the first `required` field of `message` that is not set, also inside the `extensions` that are known.
pub(crate) fn find_unset<M: Message>(message: &M, extensions: Option<&dyn ExtensionCheck>) -> Option<String> {
    let mut search = Check { extensions, ..Check::default() };
    check(message, &mut search);
    Some(search.found?.join(M::OUTLINE.name))
}

/// Gives `message` back if all its `required` fields are set.
pub fn try_build<M: Message>(message: M) -> Result<M, MissingField> {
    find_unset(&message, None).map_or(Ok(message), |path| Err(MissingField::new(path)))
}

/// A `required` field that is not set, found by a builder's `try_build`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(clippy::box_collection, reason = "errors are one word wide")]
pub struct MissingField(Box<String>);

impl MissingField {
    pub(crate) fn new(path: String) -> Self {
        Self(Box::new(path))
    }

    /// The message's name and the fields that lead to the missing one, such as `Tile.layers[0].name`.
    pub fn path(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for MissingField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: missing required field", self.0)
    }
}

impl core::error::Error for MissingField {}
