//! The text format, as in `.txtpb` files and `protoc --decode`, for derived, borrowed and dynamic messages.
//!
//! ```
//! use tagwire::{Message, text};
//!
//! #[derive(Message, Debug, PartialEq)]
//! struct Order {
//!     #[field(1)] id: u64,
//!     #[field(2)] items: Vec<String>,
//! }
//!
//! let order: Order = text::from_str("id: 7  # a comment\nitems: ['tea', 'milk']")?;
//! assert_eq!(text::to_string(&order)?, "id: 7\nitems: \"tea\"\nitems: \"milk\"\n");
//!
//! let error = text::from_str::<Order>("id: 7\nitmes: 'tea'").unwrap_err();
//! assert_eq!(error.to_string(), r#"Order: unknown field "itmes" at line 2, column 1; did you mean "items"?"#);
//! # Ok::<(), text::Error>(())
//! ```
//!
//! Each way to parse fails on bad syntax, an unknown name, a value that its field cannot hold, a second value for a
//! field or a oneof that takes one, a missing `required` field, and past the limits of [`ParseOptions`].

mod lexical;
mod options;
mod parse;
mod print;

use alloc::string::String;

pub use self::options::{ParseOptions, PrintOptions};
use self::parse::Parser;
pub use crate::format::{Error, ErrorKind, Position};
use crate::reflect::typed::pull_message;
use crate::reflect::{DynamicMessage, MessageDescriptor, Reflect, ReflectMut};
use crate::{Arena, Decode};

/// A derived message that can be parsed from text that lives for `'de`. It is the bound for generic code.
pub trait FromText<'de>: Decode<'de> + ReflectMut<'de> {}

impl<'de, M: Decode<'de> + ReflectMut<'de>> FromText<'de> for M {}

/// Prints a message, one value a line.
///
/// # Errors
///
/// If it is nested past the limit on depth, or the bytes of a registered extension do not decode.
pub fn to_string(message: &dyn Reflect) -> Result<String, Error> {
    to_string_with(message, &PrintOptions::new())
}

/// [`to_string`] with options.
pub fn to_string_with(message: &dyn Reflect, options: &PrintOptions<'_>) -> Result<String, Error> {
    print::print(message, options)
}

/// Parses a message. `&str` and `&[u8]` fields borrow from `input`, and so take only a single literal with no escapes.
pub fn from_str<'de, M: FromText<'de>>(input: &'de str) -> Result<M, Error> {
    from_str_with(input, &ParseOptions::new())
}

/// [`from_str`] with options.
pub fn from_str_with<'de, M: FromText<'de>>(input: &'de str, options: &ParseOptions<'_>) -> Result<M, Error> {
    pull(Parser::new(input, None, options))
}

/// Parses a borrowed message, which keeps in `arena` what it cannot borrow from `input`.
pub fn from_str_in<'de, M: FromText<'de>>(input: &'de str, arena: &'de Arena) -> Result<M, Error> {
    from_str_in_with(input, arena, &ParseOptions::new())
}

/// [`from_str_in`] with options.
pub fn from_str_in_with<'de, M: FromText<'de>>(
    input: &'de str,
    arena: &'de Arena,
    options: &ParseOptions<'_>,
) -> Result<M, Error> {
    pull(Parser::new(input, Some(arena), options))
}

/// [`from_str`] for bytes, such as those of a file. Also fails if they are not UTF-8.
pub fn from_slice<'de, M: FromText<'de>>(input: &'de [u8]) -> Result<M, Error> {
    from_slice_with(input, &ParseOptions::new())
}

/// [`from_slice`] with options.
pub fn from_slice_with<'de, M: FromText<'de>>(input: &'de [u8], options: &ParseOptions<'_>) -> Result<M, Error> {
    from_str_with(crate::format::utf8(input, M::descriptor())?, options)
}

fn pull<'de, M: FromText<'de>>(mut parser: Parser<'de, '_>) -> Result<M, Error> {
    pull_message(&mut parser).map_err(|error| parser.finish(error, M::descriptor()))
}

/// Parses a message whose type is known only at run time.
pub fn from_str_dynamic<'p>(descriptor: MessageDescriptor<'p>, input: &str) -> Result<DynamicMessage<'p>, Error> {
    from_str_dynamic_with(descriptor, input, &ParseOptions::new())
}

/// [`from_str_dynamic`] with options.
pub fn from_str_dynamic_with<'p>(
    descriptor: MessageDescriptor<'p>,
    input: &str,
    options: &ParseOptions<'_>,
) -> Result<DynamicMessage<'p>, Error> {
    let (mut message, mut parser) = (DynamicMessage::new(descriptor), Parser::new(input, None, options));
    parser.root(&mut message).map_err(|error| parser.finish(error, descriptor))?;
    Ok(message)
}

/// Parses `input` into `message`: scalars are replaced, messages merged, and lists appended to.
///
/// A field or a oneof may be given more than once, and the last value wins. After a failure the message holds some of
/// the input. A borrowed message is passed [`in_arena`](crate::reflect::ReflectMutExt::in_arena).
pub fn merge_str<'de>(message: &mut dyn ReflectMut<'de>, input: &'de str) -> Result<(), Error> {
    merge_str_with(message, input, &ParseOptions::new())
}

/// [`merge_str`] with options.
pub fn merge_str_with<'de>(
    message: &mut dyn ReflectMut<'de>,
    input: &'de str,
    options: &ParseOptions<'_>,
) -> Result<(), Error> {
    let mut parser = Parser::new(input, message.paired_arena(), options);
    parser.merge(message).map_err(|error| parser.finish(error, message.detached_descriptor()))
}
