//! Parses JSON into any message, with no value tree: each field pulls its own value from the tokens.
//!
//! This file has the parser's state. The methods that fill a message take one that
//! may borrow for any `'t` within the input's lifetime, because the message inside an `Any` lives only for the call.

mod digits;
mod escapes;
mod map;
mod message;
mod number;
mod source;
mod string;
mod tokens;
mod well_known;

use alloc::collections::BTreeSet;
use core::fmt::Display;

use jiter::Jiter;

use self::source::Values;
use super::ParseOptions;
use super::padded::Padded;
use crate::Arena;
use crate::format::{Error, ErrorKind, Guard, without_bom};
use crate::reflect::{MessageDescriptor, ReflectError, Source};

type Parsed<T = ()> = Result<T, ReflectError>;

pub(super) struct Parser<'de, 'o> {
    input: Padded<'de>,
    /// How much of the input has been read.
    offset: usize,
    /// The offset of the value or key that is being read, which is where errors point.
    start: usize,
    /// What each open object, known by its offset, has given and has no bit for.
    seen: Option<BTreeSet<(usize, usize)>>,
    guard: Guard,
    options: &'o ParseOptions<'o>,
    arena: Option<&'de Arena>,
    /// A copy of the option, which is asked for at each value.
    ignoring: bool,
    /// Whether the message may hold something already.
    merging: bool,
    /// Whether numbers with a fraction or an exponent went through `f64` on their way here.
    rounded: bool,
}

impl<'de, 'o> Parser<'de, 'o> {
    #[inline]
    pub(super) fn new(input: &'de str, arena: Option<&'de Arena>, options: &'o ParseOptions<'o>) -> Self {
        let input = without_bom(input);
        Self {
            input: Padded::new(input),
            offset: 0,
            start: 0,
            seen: None,
            guard: Guard::new(options.limits, input.len()),
            options,
            arena,
            ignoring: options.ignore_unknown_fields,
            merging: false,
            rounded: false,
        }
    }

    pub(super) fn merging(self) -> Self {
        Self { merging: true, ..self }
    }

    #[cfg(feature = "serde")]
    pub(super) fn rounded(self) -> Self {
        Self { rounded: true, ..self }
    }

    /// Lets `read` pull one message of the type `root`, which must be the whole input.
    #[inline]
    pub(super) fn document(
        &mut self,
        root: MessageDescriptor<'_>,
        read: impl FnOnce(&mut dyn Source<'de>) -> Parsed,
    ) -> Result<(), Error> {
        let parsed = self.guard.admit().and_then(|()| read(&mut Values::new(self, root, Values::NO_FIELD)));
        if parsed.is_ok() && self.offset == self.input.text.len() { Ok(()) } else { self.finish(root, parsed) }
    }

    #[inline(never)]
    fn finish(&mut self, root: MessageDescriptor<'_>, parsed: Parsed) -> Result<(), Error> {
        let parsed = parsed.and_then(|()| self.step(Jiter::finish));
        parsed.map_err(|error| self.guard.finish(error, root, Some((self.input.text.as_bytes(), self.start))))
    }

    #[cold]
    fn fail(&mut self, kind: ErrorKind, reason: impl Display) -> ReflectError {
        self.guard.fail(kind, self.start, reason)
    }
}
