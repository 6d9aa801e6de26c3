//! Parses [`Tokens`] into any message by the rules of ProtoJSON. There is no value tree: each field reads its own
//! value.
//!
//! This file has the parser's state. The methods that fill a message take one that may borrow for any `'t` within the
//! input's lifetime, because the message inside an `Any` lives only for the call.

mod map;
mod message;
mod number;
mod source;
mod well_known;

use self::source::FieldSource;
use super::ParseOptions;
use super::tokens::{Parsed, Tokens};
use crate::Arena;
use crate::format::{Error, Target};
use crate::reflect::{MessageDescriptor, ReflectError, Source};

pub(super) struct Parser<'de, 'o, T> {
    tokens: T,
    options: &'o ParseOptions<'o>,
    arena: Option<&'de Arena>,
    /// A copy of `ignore_unknown_fields`, which is asked for at each value.
    ignoring: bool,
    /// Whether the message may hold something already.
    merging: bool,
}

/// Lets `read` read the message `target`, which must be all of `tokens`.
#[inline]
pub(super) fn parse<'de>(
    tokens: impl Tokens<'de>,
    options: &ParseOptions<'_>,
    target: Target<'de, '_>,
    read: impl FnOnce(&mut dyn Source<'de>) -> Parsed,
) -> Result<(), Error> {
    let Target { descriptor, arena, merging } = target;
    let mut parser = Parser { tokens, options, arena, ignoring: options.ignore_unknown_fields, merging };
    let parsed =
        parser.tokens.guard.admit().and_then(|()| read(&mut FieldSource::before_first(&mut parser, descriptor)));
    parsed.and_then(|()| parser.tokens.end()).map_err(|error| parser.finish(error, descriptor))
}

impl<'de, T: Tokens<'de>> Parser<'de, '_, T> {
    #[cold]
    fn finish(&mut self, error: ReflectError, root: MessageDescriptor<'_>) -> Error {
        let input = self.tokens.text().map(|text| (text.as_bytes(), self.tokens.start));
        self.tokens.guard.finish(error, root, input)
    }
}
