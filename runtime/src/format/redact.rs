//! Keeps the value of a redacted field out of errors.
//!
//! An error that comes out of such a field loses the path inside it, which may hold a map's keys, and is given a reason
//! that depends only on its kind.

use alloc::format;

use super::{ErrorKind, Guard};
use crate::reflect::{FieldDescriptor, MessageDescriptor, ReflectError};

impl Guard {
    /// Passes on an error in the value of `field`, which may be an extension.
    #[cold]
    pub(crate) fn in_field(&mut self, error: ReflectError, field: FieldDescriptor<'_>) -> ReflectError {
        let error = if field.is_redacted() { self.redacted(&error) } else { error };
        match field.containing_message().as_extension() {
            Some(extension) => error.in_field(&format!("{extension:?}")),
            None => error.in_field(field.name()),
        }
    }

    /// Passes on an error whose path, from the fields of `message` down, was made by a search of the whole message.
    #[cold]
    pub(crate) fn in_message(&mut self, error: ReflectError, message: MessageDescriptor<'_>) -> ReflectError {
        match end_of_redacted(error.path(), message) {
            Some(end) => self.redacted(&error).in_field(&error.path()[..end]),
            None => error,
        }
    }

    fn redacted(&mut self, error: &ReflectError) -> ReflectError {
        self.is_redacted = true;
        ReflectError::new(error.kind(), error.reason())
    }
}

/// Where the name of the first redacted field in `path` ends, if there is one.
fn end_of_redacted(path: &str, mut message: MessageDescriptor<'_>) -> Option<usize> {
    let mut rest = path;
    loop {
        let (name, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        let field = message.field_by_name(name)?;
        if field.is_redacted() {
            return Some(path.len() - after.len());
        }
        // A map's key is in quotes, with escapes, and may have dots of its own.
        let (mut is_quoted, mut is_escaped) = (false, false);
        let dot = after.bytes().position(|byte| {
            is_quoted ^= byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            byte == b'.' && !is_quoted
        })?;
        (rest, message) = (&after[dot + 1..], field.kind().as_message()?);
    }
}

/// The reason that is given for a redacted field, unless reasons of this `kind` never quote a value.
pub(super) fn reason(kind: ErrorKind) -> Option<&'static str> {
    Some(match kind {
        ErrorKind::Syntax => "the redacted value is malformed",
        ErrorKind::UnknownField => "the redacted value has an unknown field",
        ErrorKind::UnknownEnumValue => "the redacted value is not one that its enum has",
        ErrorKind::UnknownType => "the redacted value has a type that is not in the options' registry",
        ErrorKind::WrongType => "the redacted value is of the wrong type",
        ErrorKind::InvalidValue => "the redacted value is not valid",
        ErrorKind::Duplicate => "the redacted value, or a part of it, is given twice",
        ErrorKind::MissingField => "the redacted value lacks a required field",
        ErrorKind::TooDeep | ErrorKind::TooLarge | ErrorKind::TooMuchMemory | ErrorKind::NeedsArena => return None,
    })
}
