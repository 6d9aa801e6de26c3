//! Reads the tokens of JSON text.
//!
//! Punctuation, and strings and numbers of the usual forms, are read here. jiter reads the other numbers, and words the
//! error for whatever is malformed.

mod digits;
mod escapes;
mod string;

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt::Display;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

pub(super) use self::digits::{Number, narrowed};
use super::padded::Padded;
use super::tokens::{Member, Numeral, Parsed, TokenCursor, Tokens, deref_to_cursor};
use crate::descriptor::JsonKey;
use crate::format::{ErrorKind, Guard, without_bom};
use crate::raw::growth::make_room;
use crate::raw::window::{Window, among};
use crate::reflect::ReflectError;
use crate::wire::context::Limits;

/// How many fields after the last one are tried before a key is looked up.
pub(super) const GUESSES: usize = 24;

pub(super) struct Scanner<'de> {
    input: Padded<'de>,
    cursor: TokenCursor,
}

deref_to_cursor!(Scanner<'_>);

impl<'de> Scanner<'de> {
    #[inline]
    pub(super) fn new(input: &'de str, limits: Limits) -> Self {
        let input = without_bom(input);
        Self { input: Padded::new(input), cursor: TokenCursor::new(Guard::new(limits, input.len())) }
    }

    #[inline(always)]
    fn rest(&self) -> &'de [u8] {
        self.input.text.as_bytes().get(self.offset..).unwrap_or_default()
    }

    /// Lets jiter read on from here.
    #[inline(always)]
    fn step<T>(&mut self, step: impl FnOnce(&mut Jiter<'de>) -> Result<T, JiterError>) -> Parsed<T> {
        let mut tokens = Jiter::new(self.rest());
        let value = step(&mut tokens).map_err(|error| malformed(&mut self.cursor, error))?;
        self.offset += tokens.current_index();
        Ok(value)
    }

    /// The byte at `offset`, or zero at the end of the input.
    #[inline(always)]
    fn byte(&self, offset: usize) -> u8 {
        self.input.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    /// The first byte from `offset` on that is not white space, and its offset. It is zero at the end of the input.
    #[inline(always)]
    fn byte_from(&self, offset: usize) -> (u8, usize) {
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

    #[inline(never)]
    fn has_spaced_element(&mut self, first: bool) -> Parsed<bool> {
        let (byte, offset) = if first { (b',', self.offset) } else { self.byte_from(self.offset) };
        let (moved, (byte, offset)) =
            if byte == b',' { (true, self.byte_from(offset + 1)) } else { (false, (byte, offset)) };
        match byte {
            b']' if moved == first => self.offset = offset + 1,
            0 | b']' => return self.bad_element(first),
            _ if moved => (self.start, self.offset) = (offset, offset),
            _ => return self.bad_element(first),
        }
        Ok(byte != b']')
    }

    /// Lets jiter word the error in a list's punctuation.
    #[cold]
    #[inline(never)]
    fn bad_element(&mut self, first: bool) -> Parsed<bool> {
        Ok(self.step(|tokens| if first { tokens.known_array() } else { tokens.array_step() })?.is_some())
    }

    /// The index and the key of the field that is named at `offset`, where `window` starts, if it is that at `next` or
    /// one soon after. A printer writes fields in number order, so it nearly always is.
    #[inline(always)]
    fn key_at<'p>(
        &self,
        offset: usize,
        window: &Window,
        keys: &'p [JsonKey],
        next: usize,
    ) -> Option<(usize, &'p JsonKey)> {
        for (index, key) in (next..).zip(keys.get(next..keys.len().min(next + GUESSES))?) {
            if key.may_start(window) && key.starts(window) {
                return (usize::from(key.len) <= window.len() || self.has_end_of(key, offset)).then_some((index, key));
            }
        }
        None
    }

    #[inline(never)]
    fn has_end_of(&self, key: &JsonKey, offset: usize) -> bool {
        key.ends_in(&self.input.text.as_bytes()[offset..])
    }
}

impl<'de> Tokens<'de> for Scanner<'de> {
    #[inline(always)]
    fn peek(&mut self) -> Peek {
        let (byte, offset) = self.byte_from(self.offset);
        (self.start, self.offset) = (offset, offset);
        Peek::new(byte)
    }

    #[inline(always)]
    fn has_key(&mut self, first: bool) -> Parsed<bool> {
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

    #[inline(always)]
    fn key(&mut self) -> Parsed<Cow<'de, str>> {
        let key = self.string("a key")?;
        match self.byte_from(self.offset) {
            (b':', colon) => self.offset = self.byte_from(colon + 1).1,
            (_, offset) => return Err(self.guard.fail(ErrorKind::Syntax, offset, "expected `:`")),
        }
        Ok(key)
    }

    #[inline(always)]
    fn has_element(&mut self, first: bool) -> Parsed<bool> {
        let offset = self.offset;
        match (first, self.byte(offset)) {
            (true, _) | (false, b',') if !matches!(self.byte(offset + 1), 0..=b' ' | b']') => {
                (self.start, self.offset) = (offset + 1, offset + 1);
                Ok(true)
            }
            (false, b']') => {
                self.offset = offset + 1;
                Ok(false)
            }
            _ => self.has_spaced_element(first),
        }
    }

    #[inline]
    fn bool(&mut self) -> Parsed<bool> {
        self.peek();
        let window = self.input.window(self.offset);
        let value = window.starts_with(b"true");
        if !(value | window.starts_with(b"false")) {
            return Err(self.wrong_type("true or false"));
        }
        self.offset += 5 - usize::from(value);
        Ok(value)
    }

    #[inline(always)]
    fn string(&mut self, expected: &str) -> Parsed<Cow<'de, str>> {
        self.read_string(expected)
    }

    fn bytes(&mut self) -> Parsed<Vec<u8>> {
        self.plain_base64().map_or_else(|| self.base64(), Ok)
    }

    fn numeral(&mut self, expected: &str) -> Parsed<Numeral<'de>> {
        match self.peek() {
            Peek::String => self.string(expected).map(Numeral::Quoted),
            next if next.is_num() => {
                self.step(|tokens| tokens.known_number_bytes(next).map(drop))?;
                Ok(Numeral::Bare(&self.input.text[self.start..self.offset]))
            }
            _ => Err(self.wrong_type(expected)),
        }
    }

    fn skip_scalar(&mut self) -> Parsed {
        if self.peek() == Peek::String { self.string("a string").map(drop) } else { self.step(Jiter::next_skip) }
    }

    #[inline]
    fn end(&mut self) -> Parsed {
        if self.offset == self.input.text.len() { Ok(()) } else { self.step(Jiter::finish) }
    }

    fn text(&self) -> Option<&'de str> {
        Some(self.input.text)
    }

    #[inline(always)]
    fn guess(&mut self, keys: &[JsonKey], next: usize) -> Option<usize> {
        let (index, key) = self.key_at(self.offset, self.input.window(self.offset), keys, next)?;
        self.offset += usize::from(key.len);
        Some(index)
    }

    /// This knows only JSON with no white space, for which one window holds the comma, the key and the value's start.
    #[inline(always)]
    fn expected_member<'p>(&self, keys: &'p [JsonKey], next: usize) -> Member<'p> {
        let (offset, bytes) = (self.offset, self.input.bytes_at::<64>(self.offset));
        if bytes[0] == b'}' {
            return Member::End(offset + 1);
        }
        if next > 0 && bytes[0] != b',' {
            return Member::Unknown;
        }
        let window = bytes[1..].first_chunk().expect("there are enough bytes");
        let Some((index, key)) = self.key_at(offset + 1, window, keys, next) else {
            return if bytes.starts_with(b"{}") { Member::End(offset + 2) } else { Member::Unknown };
        };
        let value = 1 + usize::from(key.len);
        if matches!(bytes[value % 64], 0..=b' ' | b'n') {
            Member::Unknown
        } else {
            Member::Field(index, key, offset + value)
        }
    }

    #[inline(always)]
    fn plain<N: Number>(&mut self) -> Option<N> {
        let (value, len) = N::plain(self.input.window(self.offset))?;
        (self.start, self.offset) = (self.offset, self.offset + len);
        Some(value)
    }

    #[inline(always)]
    fn plain_elements<N: Number>(&mut self, list: &mut Vec<N>) {
        // Elements are gathered here first, so that a short list takes one allocation of its own size.
        let mut run = [N::default(); 64];
        let (mut end, mut more) = (self.offset, true);
        while more {
            let mut count = 0;
            while more && let Some(slots) = run.get_mut(count..).and_then(<[N]>::first_chunk_mut) {
                match N::several(self.input.window(end + 1), slots) {
                    (read @ 1.., len) => (count, end) = (count + read, end + 1 + len),
                    _ => {
                        let (_, start) = self.byte_from(end + 1);
                        let Some((value, len)) = N::plain(self.input.window(start)) else {
                            more = false;
                            break;
                        };
                        (slots[0], count, end) = (value, count + 1, start + len);
                    }
                }
                more = self.byte(end) == b',';
            }
            let run = &run[..count];
            // The caller finds the element that is past the limit, by reading them one at a time.
            if !make_room(list, count, &mut self.guard.memory) {
                break;
            }
            self.offset = end;
            list.extend_from_slice(run);
        }
    }
}

/// The error of a jiter that started at the cursor.
#[cold]
#[inline(never)]
fn malformed(cursor: &mut TokenCursor, error: JiterError) -> ReflectError {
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
    cursor.guard.fail(ErrorKind::Syntax, cursor.offset + error.index, reason)
}
