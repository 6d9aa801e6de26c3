//! The error of loading, converting or exporting a schema.

use alloc::{boxed::Box, format, string::String};
use core::fmt::{self, Display};

/// A schema that is not valid protobuf, or that could not be read or written.
///
/// It displays as the place and then the cause: `shop.proto: shop.Order.id: field number 0 is out of range`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: String,
    element: String,
    cause: String,
    /// How to mend a derived type that has this fault. It is shown only when the schema came from Rust.
    advice: Option<&'static str>,
}

impl SchemaError {
    #[cold]
    pub(crate) fn new(element: impl Display, cause: impl Display) -> Self {
        Self(Box::new(Details {
            file: String::new(),
            element: shown(element),
            cause: format!("{cause}"),
            advice: None,
        }))
    }

    /// Names the file at fault, unless that is known already.
    pub(crate) fn in_file(mut self, file: impl Display) -> Self {
        if self.0.file.is_empty() {
            self.0.file = shown(file);
        }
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
        self
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        Some(&*self.0.file).filter(|file| !file.is_empty())
    }

    /// The full name of the declaration at fault, if there is one.
    pub fn element(&self) -> Option<&str> {
        Some(&*self.0.element).filter(|element| !element.is_empty())
    }
}

/// Text from a schema, made fit for one line of a message: cut short, and with control characters escaped.
pub(crate) fn shown(text: impl Display) -> String {
    let mut out = String::new();
    for (count, c) in format!("{text}").chars().enumerate() {
        if count == 300 {
            out.push_str("...");
            break;
        }
        if c.is_control() { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out
}

impl Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in [self.file(), self.element()].into_iter().flatten() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.0.cause)
    }
}

impl core::error::Error for SchemaError {}

/// Returns a [`SchemaError`] about `$element`, with a formatted cause.
macro_rules! refuse {
    ($element:expr, $($cause:tt)+) => {
        return Err($crate::reflect::SchemaError::new($element, format_args!($($cause)+)))
    };
}
