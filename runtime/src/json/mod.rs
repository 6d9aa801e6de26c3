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

mod bytes;
mod literal;
mod mask;
mod options;
mod output;
mod padded;
mod parse;
mod plain;
mod print;
#[cfg(feature = "serde")]
mod serde;

use alloc::string::String;

pub use self::options::{ParseOptions, PrintOptions};
use self::parse::Parser;
#[cfg(feature = "serde")]
pub use self::serde::IgnoreUnknown;
pub use crate::format::{Error, ErrorKind, Position};
use crate::raw::place::filled_in_place;
use crate::reflect::typed::fill_empty;
use crate::reflect::{DynamicMessage, MessageDescriptor, Reflect, ReflectMut};
use crate::{Arena, Decode};

/// A derived message that can be parsed from JSON that lives for `'de`. It is the bound for generic code that parses.
pub trait FromJson<'de>: Decode<'de> + ReflectMut<'de> {}

impl<'de, M: Decode<'de> + ReflectMut<'de>> FromJson<'de> for M {}

/// Prints `message` on one line. Unknown fields are left out.
///
/// # Errors
///
/// If a well-known type holds a value that has no JSON form, an `Any` holds a type that is not in the registry or bytes
/// that do not decode, or the nesting is past the limit.
#[inline]
pub fn to_string(message: &dyn Reflect) -> Result<String, Error> {
    print::print(message, &PrintOptions::new())
}

/// Prints `message` with a line for each value, indented by two spaces. Fails as [`to_string`] does.
#[inline]
pub fn to_string_pretty(message: &dyn Reflect) -> Result<String, Error> {
    print::print(message, &PrintOptions::new().pretty(true))
}

/// [`to_string`] with options.
#[inline]
pub fn to_string_with(message: &dyn Reflect, options: &PrintOptions<'_>) -> Result<String, Error> {
    print::print(message, options)
}

/// Parses a message. `&str` and `Cow<str>` fields borrow from `input` where the string has no escapes.
///
/// # Errors
///
/// If `input` is not JSON, does not fit the message, lacks a `required` field, or is past a limit; or if a borrowed field
/// needs an arena, which [`from_str_in`] takes.
#[inline]
pub fn from_str<'de, M: FromJson<'de>>(input: &'de str) -> Result<M, Error> {
    from_str_with(input, &ParseOptions::new())
}

/// [`from_str`] with options.
#[inline]
pub fn from_str_with<'de, M: FromJson<'de>>(input: &'de str, options: &ParseOptions<'_>) -> Result<M, Error> {
    parse_new(Parser::new(input, None, options))
}

/// [`from_str`] for bytes, which must be UTF-8.
#[inline]
pub fn from_slice<'de, M: FromJson<'de>>(input: &'de [u8]) -> Result<M, Error> {
    from_slice_with(input, &ParseOptions::new())
}

/// [`from_slice`] with options.
#[inline]
pub fn from_slice_with<'de, M: FromJson<'de>>(input: &'de [u8], options: &ParseOptions<'_>) -> Result<M, Error> {
    from_str_with(crate::format::utf8(input, M::descriptor())?, options)
}

/// [`from_str`] for a borrowed message, which keeps in `arena` what it cannot borrow from `input`.
#[inline]
pub fn from_str_in<'de, M: FromJson<'de>>(input: &'de str, arena: &'de Arena) -> Result<M, Error> {
    from_str_in_with(input, arena, &ParseOptions::new())
}

/// [`from_str_in`] with options.
#[inline]
pub fn from_str_in_with<'de, M: FromJson<'de>>(
    input: &'de str,
    arena: &'de Arena,
    options: &ParseOptions<'_>,
) -> Result<M, Error> {
    parse_new(Parser::new(input, Some(arena), options))
}

/// [`from_str`] for a message of the type `descriptor`.
#[inline]
pub fn from_str_dynamic<'p>(descriptor: MessageDescriptor<'p>, input: &str) -> Result<DynamicMessage<'p>, Error> {
    from_str_dynamic_with(descriptor, input, &ParseOptions::new())
}

/// [`from_str_dynamic`] with options.
pub fn from_str_dynamic_with<'p>(
    descriptor: MessageDescriptor<'p>,
    input: &str,
    options: &ParseOptions<'_>,
) -> Result<DynamicMessage<'p>, Error> {
    parse_dynamic(descriptor, Parser::new(input, None, options))
}

/// Parses `input` into `message`: scalars are replaced, messages merged and lists appended to. A field that is `null` is
/// left as it is.
///
/// # Errors
///
/// As [`from_str`]. The message then holds some of the input.
#[inline]
pub fn merge_str<'de>(message: &mut dyn ReflectMut<'de>, input: &'de str) -> Result<(), Error> {
    merge_str_with(message, input, &ParseOptions::new())
}

/// [`merge_str`] with options.
pub fn merge_str_with<'de>(
    message: &mut dyn ReflectMut<'de>,
    input: &'de str,
    options: &ParseOptions<'_>,
) -> Result<(), Error> {
    let mut parser = Parser::new(input, message.paired_arena(), options).merging();
    parser.document(message.detached_descriptor(), |source| source.message(message))
}

#[inline]
fn parse_new<'de, M: FromJson<'de>>(mut parser: Parser<'de, '_>) -> Result<M, Error> {
    filled_in_place(M::empty, (), |message, ()| parser.document(M::descriptor(), |source| fill_empty(message, source)))
}

fn parse_dynamic<'de, 'p: 'de>(
    descriptor: MessageDescriptor<'p>,
    mut parser: Parser<'de, '_>,
) -> Result<DynamicMessage<'p>, Error> {
    let mut message = DynamicMessage::new(descriptor);
    parser.document(descriptor, |source| source.message(&mut message))?;
    Ok(message)
}
