//! Reads the tokens of JSON.
//!
//! jiter is the parser of record: it reads unusual numbers, and names what is malformed. Punctuation, and
//! strings and numbers that need no decoding, are taken in place, which spares a call and a second check of UTF-8.

use alloc::borrow::Cow;
use core::fmt::Display;
use core::mem;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::{Parsed, Parser};
use crate::format::{ErrorKind, Guard};
use crate::raw::window::among;
use crate::reflect::ReflectError;

impl<'de> Parser<'de, '_> {
    #[inline(always)]
    pub(super) fn rest(&self) -> &'de [u8] {
        self.input.text.as_bytes().get(self.offset..).unwrap_or_default()
    }

    /// Lets jiter read on from here.
    #[inline(always)]
    pub(super) fn step<T>(&mut self, step: impl FnOnce(&mut Jiter<'de>) -> Result<T, JiterError>) -> Parsed<T> {
        let mut tokens = Jiter::new(self.rest());
        let value = step(&mut tokens).map_err(|error| malformed(&mut self.guard, self.offset, error))?;
        self.offset += tokens.current_index();
        Ok(value)
    }

    /// The byte at `offset`. Zero at the end of the input.
    #[inline(always)]
    pub(super) fn byte(&self, offset: usize) -> u8 {
        self.input.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    /// The first byte from `offset` on that is not white space, and its place. Zero at the end of the input.
    #[inline(always)]
    pub(super) fn byte_from(&self, offset: usize) -> (u8, usize) {
        match self.byte(offset) {
            byte @ b'!'.. => (byte, offset),
            _ => self.byte_after_space(offset),
        }
    }

    #[inline(never)]
    fn byte_after_space(&self, mut offset: usize) -> (u8, usize) {
        if let Some(&[b' ', byte @ b'!'..=u8::MAX, ..]) = self.input.text.as_bytes().get(offset..) {
            return (byte, offset + 1);
        }
        loop {
            match (!among(self.input.window(offset), b'\t'..=b'\n', *b"\r ")).trailing_zeros() as usize {
                all @ 32 => offset += all,
                len => return (Some(self.byte(offset + len)).filter(|&byte| byte > b' ').unwrap_or(0), offset + len),
            }
        }
    }

    /// Moves to the next value, and tells how it starts.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Peek {
        let (byte, offset) = self.byte_from(self.offset);
        (self.start, self.offset) = (offset, offset);
        Peek::new(byte)
    }

    /// Moves to the next value, which must start with `token`.
    #[inline(always)]
    pub(super) fn expect(&mut self, token: Peek, expected: &str) -> Parsed {
        if self.peek() == token { Ok(()) } else { Err(self.wrong_type(expected)) }
    }

    #[inline]
    pub(super) fn bool(&mut self) -> Parsed<bool> {
        self.peek();
        let window = self.input.window(self.offset);
        let value = window.starts_with(b"true");
        if !(value | window.starts_with(b"false")) {
            return Err(self.wrong_type("true or false"));
        }
        self.offset += 5 - usize::from(value);
        Ok(value)
    }

    /// Moves to an object's next key and tells whether there is one. For the `first`, the parser is at the brace.
    #[inline(always)]
    pub(super) fn has_key(&mut self, first: bool) -> Parsed<bool> {
        let offset = self.offset;
        match (first, self.byte(offset)) {
            (true, _) | (false, b',') if self.byte(offset + 1) == b'"' => {
                (self.start, self.offset) = (offset + 1, offset + 1);
                Ok(true)
            }
            (false, b'}') => {
                self.offset = offset + 1;
                Ok(false)
            }
            _ => self.has_spaced_key(first),
        }
    }

    #[inline(never)]
    fn has_spaced_key(&mut self, first: bool) -> Parsed<bool> {
        let (byte, offset) = self.byte_from(self.offset);
        match if first || byte == b',' { (true, self.byte_from(offset + 1)) } else { (false, (byte, offset)) } {
            (true, (b'"', key)) => (self.start, self.offset) = (key, key),
            (moved, (b'}', end)) if moved == first => {
                self.offset = end + 1;
                return Ok(false);
            }
            _ => return Err(self.bad_member(first)),
        }
        Ok(true)
    }

    #[cold]
    fn bad_member(&mut self, first: bool) -> ReflectError {
        let key = self.step(|tokens| if first { tokens.known_object() } else { tokens.next_key() }.map(drop));
        key.expect_err("neither a key nor the end follows")
    }

    /// Reads the key that the parser is at, and its colon.
    #[inline(always)]
    pub(super) fn key(&mut self) -> Parsed<Cow<'de, str>> {
        let key = self.string("a key")?;
        match self.byte_from(self.offset) {
            (b':', colon) => self.offset = colon + 1,
            (_, offset) => return Err(self.guard.fail(ErrorKind::Syntax, offset, "expected `:`")),
        }
        Ok(key)
    }

    /// Moves to a list's next element and tells whether there is one. For the `first`, the parser is at the bracket.
    #[inline(always)]
    pub(super) fn has_element(&mut self, first: bool) -> Parsed<bool> {
        let (byte, offset) = if first { (b',', self.offset) } else { self.byte_from(self.offset) };
        let (moved, (byte, offset)) =
            if byte == b',' { (true, self.byte_from(offset + 1)) } else { (false, (byte, offset)) };
        match byte {
            b']' if moved == first => self.offset = offset + 1,
            0 | b']' => return self.has_odd_element(first),
            _ if moved => self.offset = offset,
            _ => return self.has_odd_element(first),
        }
        Ok(byte != b']')
    }

    #[cold]
    #[inline(never)]
    fn has_odd_element(&mut self, first: bool) -> Parsed<bool> {
        Ok(self.step(|tokens| if first { tokens.known_array() } else { tokens.array_step() })?.is_some())
    }

    /// Checks a value and drops it. A level of nesting is an object, or a list directly `in_list`, so no message
    /// is deeper to skip than to read.
    pub(super) fn skip(&mut self, in_list: bool) -> Parsed {
        let next = self.peek();
        let is_level = next == Peek::Object || (next == Peek::Array && in_list);
        if is_level {
            self.guard.descend(self.start)?;
        }
        let mut first = true;
        match next {
            Peek::Object => {
                while self.has_key(mem::take(&mut first))? {
                    self.key()?;
                    self.skip(false)?;
                }
            }
            Peek::Array => {
                while self.has_element(mem::take(&mut first))? {
                    self.skip(true)?;
                }
            }
            Peek::String => _ = self.string("a string")?,
            _ => self.step(Jiter::next_skip)?,
        }
        if is_level {
            self.guard.ascend();
        }
        Ok(())
    }

    /// The error for a value, not yet read, that is not what was `expected`.
    #[cold]
    pub(super) fn wrong_type(&mut self, expected: &str) -> ReflectError {
        let found = match self.peek() {
            Peek::Object => "an object",
            Peek::Array => "a list",
            next => match (self.step(Jiter::next_skip), next) {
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

/// The error of a jiter that started at `offset`.
#[cold]
#[inline(never)]
fn malformed(guard: &mut Guard, offset: usize, error: JiterError) -> ReflectError {
    use JsonErrorType::*;
    let reason: &dyn Display = match &error.error_type {
        JiterErrorType::JsonError(EofWhileParsingList) => &"the input ends inside a list",
        JiterErrorType::JsonError(EofWhileParsingObject) => &"the input ends inside an object",
        JiterErrorType::JsonError(EofWhileParsingString) => &"the input ends inside a string",
        JiterErrorType::JsonError(EofWhileParsingValue) => &"the input ends where a value should be",
        JiterErrorType::JsonError(ExpectedSomeIdent | ExpectedSomeValue) => &"expected a JSON value",
        JiterErrorType::JsonError(KeyMustBeAString) => &"expected a key in double quotes",
        JiterErrorType::JsonError(TrailingCharacters) => &"there is more input after the message",
        other => other,
    };
    guard.fail(ErrorKind::Syntax, offset + error.index, reason)
}
