//! The error of reflection: one word wide, built only on failure, with the path added on the way out.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::fmt::{self, Display};

use super::{Edit, Value};
use crate::wire::error::{path_element, shortened, shortened_path};
use crate::{DecodeError, DecodeErrorKind, EncodeError};

/// Why a field could not be read or changed, and which.
///
/// It displays as `Order.items[3].count: expected u32, found a string`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReflectError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ReflectErrorKind,
    reason: String,
    path: String,
}

/// The kinds of [`ReflectError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReflectErrorKind {
    /// The message has no field, oneof or extension with that name or number.
    NotFound,
    /// The descriptor belongs to another message type.
    ForeignDescriptor,
    /// The value has another type than the field, or the operation is for a field of another shape.
    WrongType,
    /// The index is past the end of the list.
    IndexOutOfRange,
    /// The value has the right type but the field cannot hold it, such as a number that a closed enum does not list.
    InvalidValue,
    /// A field that must be present is absent, or was to be cleared.
    MissingField,
    /// A borrowed message needs an arena to hold the value.
    NeedsArena,
    /// The message's type does not keep unknown fields.
    NoUnknownFields,
    /// Two extensions in one registry have the same number or name.
    Conflict,
    /// The input is malformed.
    Malformed,
    /// The input is past a limit on depth, size or memory.
    Limit,
}

impl ReflectError {
    /// An error with an empty path.
    #[cold]
    pub fn new(kind: ReflectErrorKind, reason: impl Display) -> Self {
        Self(Box::new(Details { kind, reason: shortened(&reason, 2000), path: String::new() }))
    }

    /// The field cannot hold the value that it read.
    #[cold]
    pub fn invalid_value(reason: impl Display) -> Self {
        Self::new(ReflectErrorKind::InvalidValue, reason)
    }

    #[cold]
    pub(crate) fn wrong_type(expected: impl Display, found: impl Display) -> Self {
        Self::new(ReflectErrorKind::WrongType, format_args!("expected {expected}, found {found}"))
    }

    /// The message has no field at `index`.
    #[doc(hidden)]
    #[cold]
    pub fn no_field_at(index: usize) -> Self {
        Self::new(ReflectErrorKind::NotFound, format_args!("there is no field at index {index}"))
    }

    /// A list of `len` elements has none at `index`.
    #[doc(hidden)]
    #[cold]
    pub fn out_of_range(index: usize, len: usize) -> Self {
        Self::new(ReflectErrorKind::IndexOutOfRange, format_args!("index {index} is past the end of a list of {len}"))
    }

    /// `edit` is not for a field of this shape.
    #[doc(hidden)]
    #[cold]
    pub fn wrong_shape(edit: Edit) -> Self {
        let reason = match edit {
            Edit::Clear | Edit::Merge | Edit::Set => "the field cannot be changed",
            Edit::SetAt(_) | Edit::RemoveAt(_) => "the field is not a list",
            Edit::EditAt(_) => "the field is not a list of messages",
            Edit::EditEntry => "the field is not a map of messages",
            Edit::RemoveEntry => "the field is not a map",
        };
        Self::new(ReflectErrorKind::WrongType, reason)
    }

    /// A borrowed message has no arena to put a value in.
    #[doc(hidden)]
    #[cold]
    pub fn needs_arena() -> Self {
        Self::new(ReflectErrorKind::NeedsArena, "the field borrows its value, and needs an arena to hold this one")
    }

    #[cold]
    pub(crate) fn no_unknown_fields() -> Self {
        Self::new(ReflectErrorKind::NoUnknownFields, "the type has no #[field(unknown)] to keep unknown fields in")
    }

    /// Puts a field's name, or last of all the root message's, in front of the path.
    #[cold]
    #[must_use]
    pub fn in_field(self, name: &str) -> Self {
        self.prefixed(name.into())
    }

    /// Puts a list's index in front of the path.
    #[cold]
    #[must_use]
    pub fn in_element(self, index: usize) -> Self {
        self.prefixed(format!("[{index}]"))
    }

    /// Puts a map's key in front of the path.
    #[cold]
    #[must_use]
    pub fn in_entry(self, key: &Value<'_>) -> Self {
        self.prefixed(path_element(key))
    }

    /// Takes the name of a nested message off the front of the path, so that its parent can put the field's there.
    #[cold]
    pub(super) fn without_root(mut self, name: &str) -> Self {
        if let Some(rest) = self.0.path.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('.')) {
            self.0.path = rest.trim_start_matches('.').into();
        }
        self
    }

    fn prefixed(mut self, mut path: String) -> Self {
        if !self.0.path.is_empty() && !self.0.path.starts_with('[') {
            path.push('.');
        }
        path.push_str(&self.0.path);
        self.0.path = shortened_path(path);
        self
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ReflectErrorKind {
        self.0.kind
    }

    /// What is wrong, without the path.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// Where it is wrong, such as `Order.items[3].count`.
    pub fn path(&self) -> &str {
        &self.0.path
    }
}

impl Display for ReflectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.path.is_empty() {
            write!(f, "{}: ", self.0.path)?;
        }
        f.write_str(&self.0.reason)
    }
}

impl core::error::Error for ReflectError {}

/// For bytes that had to be decoded on the way, such as those of an extension.
impl From<DecodeError> for ReflectError {
    #[cold]
    fn from(error: DecodeError) -> Self {
        let kind = match error.kind() {
            DecodeErrorKind::TooDeep | DecodeErrorKind::TooLarge | DecodeErrorKind::TooMuchMemory => {
                ReflectErrorKind::Limit
            }
            DecodeErrorKind::InvalidValue | DecodeErrorKind::UnlistedEnum => ReflectErrorKind::InvalidValue,
            DecodeErrorKind::MissingField => ReflectErrorKind::MissingField,
            _ => ReflectErrorKind::Malformed,
        };
        let path = String::from(error.path().trim_start_matches('.'));
        Self::new(kind, error.with_path(String::new())).prefixed(path)
    }
}

impl From<EncodeError> for ReflectError {
    #[cold]
    fn from(error: EncodeError) -> Self {
        let kind = match error.kind() {
            crate::EncodeErrorKind::MissingField => ReflectErrorKind::MissingField,
            crate::EncodeErrorKind::InvalidValue => ReflectErrorKind::InvalidValue,
            _ => ReflectErrorKind::Limit,
        };
        Self::new(kind, error)
    }
}
