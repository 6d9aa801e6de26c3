//! ProtoJSON, the canonical JSON form of protobuf, for derived, borrowed and dynamic messages.
//!
//! ```
//! use tagwire::{Message, json};
//!
//! #[derive(Message, Debug, PartialEq)]
//! struct Order {
//!     #[field(1)] order_id: u64,
//!     #[field(2)] items: Vec<String>,
//! }
//!
//! let order: Order = json::from_str(r#"{"order_id": 7, "items": ["tea"]}"#)?;
//! assert_eq!(json::to_string(&order)?, r#"{"orderId":"7","items":["tea"]}"#);
//!
//! let error = json::from_str::<Order>(r#"{"itmes": []}"#).unwrap_err();
//! assert_eq!(error.to_string(), r#"Order: unknown field "itmes" at line 1, column 2; did you mean "items"?"#);
//! # Ok::<(), json::Error>(())
//! ```
//!
//! # Errors
//!
//! Parsing refuses what is not JSON, an unknown key, a value that its field cannot hold, a field, a map's key or a
//! oneof that is given twice, a missing `required` field, and input past the limits of [`ParseOptions`]. A field that
//! is `null` counts as left out, so merging leaves it as it is.
//!
//! Printing leaves out unknown fields. It refuses an unset `required` field, a value that has no JSON form, an `Any`
//! whose type is not known or whose bytes do not decode, and a message past the limits of [`PrintOptions`].

mod bytes;
mod literal;
mod mask;
mod options;
mod output;
mod padded;
mod parse;
mod plain;
mod print;
mod scan;
#[cfg(feature = "serde")]
mod serde;
mod tokens;

use alloc::string::String;

pub use self::options::{ParseOptions, PrintOptions};
#[cfg(feature = "serde")]
pub use self::serde::IgnoreUnknown;
pub use crate::format::{Error, ErrorKind, Position};
use crate::format::{Target, entry_points};
use crate::reflect::{Reflect, ReflectError, Source};

entry_points!(json, FromJson, r#"{"name":"tea"}"#);

/// [`to_string`] with a line for each value, indented by two spaces.
#[inline]
pub fn to_string_pretty(message: &dyn Reflect) -> Result<String, Error> {
    to_string_with(message, &PrintOptions::new().pretty(true))
}

#[inline]
fn parse<'de>(
    input: &'de str,
    options: &ParseOptions<'_>,
    target: Target<'de, '_>,
    read: impl FnOnce(&mut dyn Source<'de>) -> Result<(), ReflectError>,
) -> Result<(), Error> {
    parse::parse(scan::Scanner::new(input, options.limits), options, target, read)
}
