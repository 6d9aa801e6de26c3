//! Finding a `required` field that is not set, at any depth.

use super::api::Message;
use super::codec::Messages;
use super::outline::Outline;
use crate::field::encoding::Plain;
use crate::field::{Check, EncodeValue};

use alloc::{boxed::Box, string::String};
use core::fmt;

/// Ends the look through one message, which has found something in its field `number`, or nothing yet. Tells whether
/// the search is over.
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

/// The first `required` field of `message` that is not set, or the first message in it that its validator refuses.
pub(crate) fn find_unset<M: Message>(message: &M) -> Option<MissingField> {
    let mut check = Check { unset: true, ..Check::default() };
    search(message, &mut check).then(|| {
        let reason = check.reason();
        MissingField::new(check.path.join(M::OUTLINE.name()), reason)
    })
}

/// Whether `message` holds what `check` looks for.
#[inline(always)]
pub(crate) fn search<M: Message>(message: &M, check: &mut Check) -> bool {
    if const { <Messages<Plain> as EncodeValue<M>>::CHECKED } {
        Messages::<Plain>::check(message, check)
    } else {
        false
    }
}

/// Why a builder's `try_build` failed: a field that must be present is not set, or a `validate` function refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingField(Box<(String, Option<String>)>);

impl MissingField {
    pub(crate) fn new(path: String, reason: Option<String>) -> Self {
        Self(Box::new((path, reason)))
    }

    /// What the `validate` function said, if that is the cause.
    pub fn reason(&self) -> Option<&str> {
        self.0.1.as_deref()
    }

    /// The message's name and the fields that lead to the missing one, such as `Tile.layers[0].name`.
    pub fn path(&self) -> &str {
        &self.0.0
    }
}

impl fmt::Display for MissingField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path(), self.reason().unwrap_or("missing required field"))
    }
}

impl core::error::Error for MissingField {}
