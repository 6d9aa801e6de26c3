//! Finding a `required` field that is not set, at any depth.

use super::api::Message;
use super::codec::Messages;
use super::outline::Outline;
use crate::field::encoding::Plain;
use crate::field::{Check, EncodeValue};

use alloc::{boxed::Box, string::String};
use core::fmt;

/// Ends the look through one message, which has found something in its field `number`, or nothing yet. Tells whether the
/// search is over.
#[inline]
pub(crate) fn conclude(outline: &Outline, number: Option<u32>, unknown: &[u8], check: &mut Check) -> bool {
    if let Some(number) = number {
        outline.trace(number, &mut check.path);
    } else if let (Some(package), Some(extensions)) = (outline.extendee_package(), &mut check.extensions)
        && let Some(path) = extensions(package, outline.name(), unknown)
    {
        check.path = path;
    } else {
        return false;
    }
    true
}

/// The path to the first `required` field of `message` that is not set.
pub(crate) fn find_unset<M: Message>(message: &M) -> Option<String> {
    let mut check = Check { unset: true, ..Check::default() };
    search(message, &mut check).then(|| check.path.join(M::OUTLINE.name()))
}

/// Whether `message` holds what `check` looks for.
#[inline(always)]
pub(crate) fn search<M: Message>(message: &M, check: &mut Check) -> bool {
    if const { <Messages<Plain> as EncodeValue<M>>::CHECKED } { Messages::<Plain>::check(message, check) } else { false }
}

/// A field that must be present and is not set, found by a builder's `try_build`.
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
