//! The error of loading, converting or exporting a schema.

use alloc::{boxed::Box, format, string::String};
use core::fmt::{self, Display, Write};

/// A schema that is not valid protobuf, or that could not be read or written.
///
/// It displays as the place and then the cause: `shop.proto:7:3: shop.Order.id: field number 0 is out of range`. The
/// cause is all in that text, so there is no `source()`.
///
/// ```
/// use tagwire::reflect::{DescriptorPool, SchemaErrorKind};
///
/// let error = DescriptorPool::decode(b"\x0a\x06\x0a\x01a\x1a\x01b").unwrap_err();
/// assert_eq!((error.kind(), error.file()), (SchemaErrorKind::Import, Some("a")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaError(Box<Details>);

/// What went wrong with a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SchemaErrorKind {
    /// The bytes are not an encoded descriptor.
    Malformed,
    /// An imported file is missing or imports itself, or a type's file is not imported.
    Import,
    /// The name of a type stands for nothing.
    Undefined,
    /// Two declarations have one name or one number.
    Conflict,
    /// A declaration breaks another of protobuf's rules.
    Invalid,
    /// The syntax, the edition or a feature is one that tagwire does not know.
    Unsupported,
    /// A name is too long, messages nest too deeply, or loading would take too much memory.
    TooLarge,
    /// A file could not be read or written.
    Io,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: SchemaErrorKind,
    file: String,
    line_and_column: Option<(u32, u32)>,
    offset: Option<usize>,
    element: String,
    cause: String,
    /// How to mend a derived type that has this fault. It is shown only when the schema came from Rust.
    advice: Option<&'static str>,
}

impl SchemaError {
    /// An error of the kind `Invalid`.
    #[cold]
    pub(crate) fn new(element: impl Display, cause: impl Display) -> Self {
        Self(Box::new(Details {
            kind: SchemaErrorKind::Invalid,
            file: String::new(),
            line_and_column: None,
            offset: None,
            element: shown(element),
            cause: cut(cause, 4000),
            advice: None,
        }))
    }

    /// Bytes that are not the encoding of `what`.
    pub(crate) fn malformed(element: impl Display, what: &str, error: &crate::DecodeError) -> Self {
        let mut this = Self::new(element, format_args!("not {what}: {error}"));
        this.0.offset = error.offset().into();
        this.of_kind(match error.kind() {
            crate::DecodeErrorKind::TooDeep
            | crate::DecodeErrorKind::TooLarge
            | crate::DecodeErrorKind::TooMuchMemory => SchemaErrorKind::TooLarge,
            _ => SchemaErrorKind::Malformed,
        })
    }

    pub(crate) fn of_kind(mut self, kind: SchemaErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Names the file at fault, unless that is known already.
    pub(crate) fn in_file(mut self, file: impl Display) -> Self {
        if self.0.file.is_empty() {
            self.0.file = shown(file);
        }
        self
    }

    pub(crate) fn at(mut self, line_and_column: Option<(u32, u32)>) -> Self {
        self.0.line_and_column = line_and_column;
        self
    }

    pub(crate) fn with_advice(mut self, advice: &'static str) -> Self {
        self.0.advice = Some(advice);
        self
    }

    /// Recasts a fault in a file that we made as a fault in the Rust types that it came from.
    pub(crate) fn for_rust_author(mut self) -> Self {
        self.0.file.clear();
        if let Some(advice) = self.0.advice.take() {
            self.0.cause = format!("{}; {advice}", self.0.cause);
        }
        self.at(None)
    }

    /// What went wrong.
    pub fn kind(&self) -> SchemaErrorKind {
        self.0.kind
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        Some(&*self.0.file).filter(|file| !file.is_empty())
    }

    /// The line of that file on which the declaration starts, from 1, if the set has source info.
    pub fn line(&self) -> Option<u32> {
        Some(self.0.line_and_column?.0)
    }

    /// The column at which the declaration starts, from 1, as protoc counts it.
    pub fn column(&self) -> Option<u32> {
        Some(self.0.line_and_column?.1)
    }

    /// The offset of the byte at fault, if the input could not be decoded.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The full name of the declaration at fault, if there is one.
    pub fn element(&self) -> Option<&str> {
        Some(&*self.0.element).filter(|element| !element.is_empty())
    }
}

/// Text from a schema, made fit for one line of a message: cut short, and with control characters escaped.
pub(crate) fn shown(text: impl Display) -> String {
    cut(text, 300)
}

/// The first `most` characters of `text`, with control characters escaped. The rest is never formatted.
pub(crate) fn cut(text: impl Display, most: usize) -> String {
    struct Bounded(String, usize);

    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for c in text.chars() {
                self.1 = self.1.checked_sub(1).ok_or(fmt::Error)?;
                if c.is_control() { self.0.extend(c.escape_default()) } else { self.0.push(c) }
            }
            Ok(())
        }
    }

    let mut out = Bounded(String::new(), most);
    if write!(out, "{text}").is_err() { out.0 + "..." } else { out.0 }
}

impl Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.0.line_and_column) {
            (Some(file), Some((line, column))) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        if let Some(element) = self.element() {
            write!(f, "{element}: ")?;
        }
        f.write_str(&self.0.cause)
    }
}

impl core::error::Error for SchemaError {}

/// Returns a [`SchemaError`] about `$element`, with a formatted cause. Its kind is `Invalid` unless one is given.
macro_rules! refuse {
    ($kind:ident: $element:expr, $($cause:tt)+) => {
        return Err($crate::descriptor::SchemaError::new($element, format_args!($($cause)+))
            .of_kind($crate::descriptor::SchemaErrorKind::$kind))
    };
    ($element:expr, $($cause:tt)+) => {
        refuse!(Invalid: $element, $($cause)+)
    };
}
