//! The error of JSON and text format: one word wide, with its cause, field path and position.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt::{self, Display};

/// Why a message could not be parsed or printed, and where.
///
/// It displays as `Order.items[3]: unknown field "cuont" at line 7, column 5; did you mean "count"?`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(super) Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Details {
    pub(super) kind: ErrorKind,
    pub(super) reason: String,
    pub(super) path: String,
    pub(super) position: Option<Position>,
    pub(super) suggestion: Option<String>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input does not follow the format's grammar, or is not UTF-8.
    Syntax,
    /// The message has no field or registered extension with that name.
    UnknownField,
    /// The enum has no value with that name, or is closed and has none with that number.
    UnknownEnumValue,
    /// An `Any` names a type that is not in the registry.
    UnknownType,
    /// The value is of another sort than the field takes, such as a list for a string.
    WrongType,
    /// The value is of the right sort, but out of range or ill-formed.
    InvalidValue,
    /// A field, a map's key or a oneof is given twice.
    Duplicate,
    /// A `required` field is not set.
    MissingField,
    /// The nesting is past `max_depth`.
    TooDeep,
    /// The input is past `max_size`.
    TooLarge,
    /// The message would take more than `max_memory`.
    TooMuchMemory,
    /// A borrowed message needs an arena to hold a value.
    NeedsArena,
}

/// A place in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The line, from 1. A line ends in LF, CRLF or CR.
    pub line: usize,
    /// The character within the line, from 1. A byte order mark is not counted.
    pub column: usize,
}

impl Position {
    /// The place of the byte at `offset`.
    pub(super) fn of(input: &[u8], offset: usize) -> Self {
        let mut position = Self { line: 1, column: 1 };
        for (index, &byte) in input.iter().enumerate().take(offset) {
            match byte {
                b'\r' if input.get(index + 1) == Some(&b'\n') => {}
                b'\r' | b'\n' => position = Self { line: position.line + 1, column: 1 },
                // The later bytes of a character.
                0x80..=0xbf => {}
                _ => position.column += 1,
            }
        }
        position
    }
}

impl Error {
    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the path, the position and the suggestion.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The field, such as `Order.items[3].count`, by the names in the schema.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The line and column in the input. An error in printing, or from a serde format, has none.
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }

    /// The known name that is nearest to a misspelt one.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { reason, path, position, suggestion, .. } = &*self.0;
        write!(f, "{path}: {reason}")?;
        if let Some(Position { line, column }) = position {
            write!(f, " at line {line}, column {column}")?;
        }
        suggestion.iter().try_for_each(|name| write!(f, "; did you mean {name:?}?"))
    }
}

impl core::error::Error for Error {}
