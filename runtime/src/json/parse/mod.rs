//! Parses JSON into any message, with no value tree: each field pulls its own value from the tokens.
//!
//! This file has the parser's state and its tokens, which jiter reads. The methods that fill a message take one that
//! may borrow for any `'t` within the input's lifetime, because the message inside an `Any` lives only for the call.

mod map;
mod message;
mod number;
mod source;
mod well_known;

use alloc::borrow::Cow;
use core::fmt::Display;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use self::source::Values;
use super::ParseOptions;
use crate::Arena;
use crate::format::{Error, ErrorKind, Guard, without_bom};
use crate::reflect::{MessageDescriptor, ReflectError, Source};

type Parsed<T = ()> = Result<T, ReflectError>;

pub(super) struct Parser<'de, 'o> {
    input: &'de str,
    tokens: Jiter<'de>,
    /// The offset of the value or key that is being read, which is where errors point.
    start: usize,
    guard: Guard,
    options: &'o ParseOptions<'o>,
    arena: Option<&'de Arena>,
    /// Whether the message may hold something already.
    merging: bool,
    /// Whether numbers with a fraction or an exponent went through `f64` on their way here.
    rounded: bool,
}

impl<'de, 'o> Parser<'de, 'o> {
    #[inline]
    pub(super) fn new(input: &'de str, arena: Option<&'de Arena>, options: &'o ParseOptions<'o>) -> Self {
        let input = without_bom(input);
        let (tokens, guard) = (Jiter::new(input.as_bytes()), Guard::new(options.limits, input.len()));
        Self { input, tokens, start: 0, guard, options, arena, merging: false, rounded: false }
    }

    pub(super) fn merging(self) -> Self {
        Self { merging: true, ..self }
    }

    #[cfg(feature = "serde")]
    pub(super) fn rounded(self) -> Self {
        Self { rounded: true, ..self }
    }

    /// Lets `read` pull one message of the type `root`, which must be the whole input.
    pub(super) fn document(
        &mut self,
        root: MessageDescriptor<'_>,
        read: &mut dyn FnMut(&mut dyn Source<'de>) -> Parsed,
    ) -> Result<(), Error> {
        let parsed = self.guard.admit().and_then(|()| read(&mut Values::new(self, None)));
        let parsed = parsed.and_then(|()| self.step(Jiter::finish));
        parsed.map_err(|error| self.guard.finish(error, root, Some((self.input.as_bytes(), self.start))))
    }

    #[inline(always)]
    fn step<T>(&mut self, step: impl FnOnce(&mut Jiter<'de>) -> Result<T, JiterError>) -> Parsed<T> {
        step(&mut self.tokens).map_err(|error| malformed(&mut self.guard, error))
    }

    /// Moves to the next value, and tells how it starts.
    #[inline(always)]
    fn peek(&mut self) -> Parsed<Peek> {
        self.start = self.tokens.current_index();
        match self.input.as_bytes().get(self.start) {
            Some(&byte) if byte > b' ' => Ok(Peek::new(byte)),
            _ => self.peek_past_space(),
        }
    }

    #[inline(never)]
    fn peek_past_space(&mut self) -> Parsed<Peek> {
        let next = self.step(Jiter::peek)?;
        self.start = self.tokens.current_index();
        Ok(next)
    }

    /// Moves to the next value, which must start with `token`.
    #[inline(always)]
    fn expect(&mut self, token: Peek, expected: &str) -> Parsed {
        if self.peek()? == token { Ok(()) } else { Err(self.wrong_type(expected)) }
    }

    /// Reads a string, which may be lent from a scratch buffer.
    #[inline(always)]
    fn string(&mut self, expected: &str) -> Parsed<&str> {
        self.expect(Peek::String, expected)?;
        self.tokens.known_str().map_err(|error| malformed(&mut self.guard, error))
    }

    /// Reads a string, which is borrowed from the input unless it has escapes.
    #[inline]
    fn lasting_string(&mut self, expected: &str) -> Parsed<Cow<'de, str>> {
        let input = self.input;
        Ok(lasting(input, self.string(expected)?))
    }

    fn bool(&mut self) -> Parsed<bool> {
        match self.peek()? {
            next @ (Peek::True | Peek::False) => self.step(|tokens| tokens.known_bool(next)),
            _ => Err(self.wrong_type("true or false")),
        }
    }

    /// Reads an object's next key, or its end. For the `first`, the parser is at the brace.
    #[inline(always)]
    fn key(&mut self, first: bool) -> Parsed<Option<&str>> {
        let key = if first { self.tokens.known_object() } else { self.tokens.next_key() };
        key.map_err(|error| malformed(&mut self.guard, error))
    }

    /// Makes errors point at the key that follows the offset `before`.
    fn point_at_key(&mut self, before: usize) {
        self.start = before + self.input.as_bytes()[before..].iter().position(|&byte| byte == b'"').unwrap_or(0);
    }

    /// Moves to a list's next element and tells whether there is one. For the `first`, the parser is at the bracket.
    #[inline(always)]
    fn element(&mut self, first: bool) -> Parsed<bool> {
        Ok(self.step(|tokens| if first { tokens.known_array() } else { tokens.array_step() })?.is_some())
    }

    /// Checks a value and drops it. A level of nesting is an object, or a list directly `in_list`, so no message
    /// is deeper to skip than to read.
    fn skip(&mut self, in_list: bool) -> Parsed {
        let next = self.peek()?;
        let is_level = next == Peek::Object || (next == Peek::Array && in_list);
        if is_level {
            self.guard.descend(self.start)?;
        }
        let mut first = true;
        match next {
            Peek::Object => {
                while self.key(core::mem::take(&mut first))?.is_some() {
                    self.skip(false)?;
                }
            }
            Peek::Array => {
                while self.element(core::mem::take(&mut first))? {
                    self.skip(true)?;
                }
            }
            Peek::String => _ = self.string("")?,
            _ => self.step(|tokens| tokens.known_skip(next))?,
        }
        if is_level {
            self.guard.ascend();
        }
        Ok(())
    }

    #[cold]
    fn fail(&mut self, kind: ErrorKind, reason: impl Display) -> ReflectError {
        self.guard.fail(kind, self.start, reason)
    }

    /// The error for a value, not yet read, that is not what was `expected`.
    #[cold]
    fn wrong_type(&mut self, expected: &str) -> ReflectError {
        let next = Peek::new(self.input.as_bytes()[self.start]);
        let found = match next {
            Peek::Object => "an object",
            Peek::Array => "a list",
            _ => match (self.step(|tokens| tokens.known_skip(next)), next) {
                (Err(malformed), _) => return malformed,
                (_, Peek::String) => "a string",
                (_, Peek::Null) => "null",
                (_, Peek::True) => "true",
                (_, Peek::False) => "false",
                _ => "a number",
            },
        };
        self.fail(ErrorKind::WrongType, format_args!("expected {expected}, found {found}"))
    }
}

/// `text` as a part of `input` if it is one, or else a copy.
#[inline(always)]
fn lasting<'de>(input: &'de str, text: &str) -> Cow<'de, str> {
    let offset = text.as_ptr().addr().wrapping_sub(input.as_ptr().addr());
    match input.get(offset..offset.wrapping_add(text.len())) {
        Some(part) => Cow::Borrowed(part),
        None => Cow::Owned(text.into()),
    }
}

#[cold]
#[inline(never)]
fn malformed(guard: &mut Guard, error: JiterError) -> ReflectError {
    use JsonErrorType::*;
    let JiterErrorType::JsonError(cause) = &error.error_type else {
        return guard.fail(ErrorKind::Syntax, error.index, &error.error_type);
    };
    let reason: &dyn Display = match cause {
        EofWhileParsingList => &"the input ends inside a list",
        EofWhileParsingObject => &"the input ends inside an object",
        EofWhileParsingString => &"the input ends inside a string",
        EofWhileParsingValue => &"the input ends where a value should be",
        ExpectedSomeIdent | ExpectedSomeValue => &"expected a JSON value",
        KeyMustBeAString => &"expected a key in double quotes",
        TrailingCharacters => &"there is more input after the message",
        other => other,
    };
    guard.fail(ErrorKind::Syntax, error.index, reason)
}
