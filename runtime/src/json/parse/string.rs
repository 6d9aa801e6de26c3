//! Reads strings. Each less usual kind is a call further away, so that a short plain string pays for none of them.

use alloc::borrow::{Cow, ToOwned};
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use jiter::{Jiter, Peek};

use super::tokens::malformed;
use super::{Parsed, Parser};
use crate::format::ErrorKind;
use crate::json::{bytes, plain};
use crate::wire::window::Window;

impl<'de> Parser<'de, '_> {
    /// Reads a string, which is borrowed from the input unless it has escapes.
    #[inline(always)]
    pub(super) fn string(&mut self, expected: &str) -> Parsed<Cow<'de, str>> {
        if self.byte(self.offset) != b'"' {
            return self.spaced_string(expected);
        }
        let start = self.offset + 1;
        match plain::special_bits(self.window(start)) {
            0 => self.long_string(),
            found => self.string_to(start + found.trailing_zeros() as usize),
        }
    }

    #[inline(never)]
    fn spaced_string(&mut self, expected: &str) -> Parsed<Cow<'de, str>> {
        self.expect(Peek::String, expected)?;
        self.string(expected)
    }

    /// Reads a string whose first window is plain.
    #[inline(never)]
    fn long_string(&mut self) -> Parsed<Cow<'de, str>> {
        self.string_to(self.plain_end(self.offset + 1 + size_of::<Window>()))
    }

    /// Reads a string whose plain part stops at `end`.
    #[inline(always)]
    fn string_to(&mut self, end: usize) -> Parsed<Cow<'de, str>> {
        if self.byte(end) == b'"'
            && let Some(text) = self.input.get(self.offset + 1..end)
        {
            (self.start, self.offset) = (self.offset, end + 1);
            return Ok(Cow::Borrowed(text));
        }
        self.escaped_string(end)
    }

    #[inline(never)]
    fn escaped_string(&mut self, end: usize) -> Parsed<Cow<'de, str>> {
        self.start = self.offset;
        if let Some(text) = self.lightly_escaped(end) {
            return Ok(Cow::Owned(text));
        }
        let mut tokens = Jiter::with_tape(self.rest(), mem::take(&mut self.tape));
        let text = tokens.known_str().map_err(|error| malformed(&mut self.guard, self.offset, error))?.to_owned();
        self.offset += tokens.current_index();
        self.tape = tokens.into_tape();
        Ok(Cow::Owned(text))
    }

    /// Reads a string whose plain part stops at `end`, if it is valid and has only a few escapes, all of two bytes.
    #[inline(always)]
    fn lightly_escaped(&mut self, mut end: usize) -> Option<String> {
        let (mut escapes, mut count) = ([(0, 0); 16], 0);
        while self.byte(end) == b'\\' {
            let byte = match self.byte(end + 1) {
                byte @ (b'"' | b'\\' | b'/') => byte,
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                _ => return None,
            };
            *escapes.get_mut(count)? = (u32::try_from(end - self.offset).ok()?, byte);
            (count, end) = (count + 1, self.plain_end(end + 2));
        }
        if self.byte(end) != b'"' {
            return None;
        }
        let (quoted, mut from) = (self.input.get(self.offset..end)?, 1);
        let mut text = String::with_capacity(quoted.len() - 1 - count);
        for &(place, byte) in &escapes[..count] {
            text.push_str(quoted.get(from..place as usize)?);
            text.push(char::from(byte & 0x7f));
            from = place as usize + 2;
        }
        text.push_str(quoted.get(from..)?);
        self.offset = end + 1;
        Some(text)
    }

    /// Reads a string of base64.
    pub(super) fn bytes(&mut self) -> Parsed<Vec<u8>> {
        // Base64 is plain, so if what comes before the next quote decodes, that is the whole string.
        if let [b'"', rest @ ..] = self.rest()
            && let Some(len) = memchr::memchr(b'"', rest)
            && let Some(decoded) = bytes::decode(&rest[..len])
        {
            (self.start, self.offset) = (self.offset, self.offset + len + 2);
            return Ok(decoded);
        }
        let decoded = bytes::decode(self.spaced_string("a string of base64")?.as_bytes());
        decoded.ok_or_else(|| self.fail(ErrorKind::InvalidValue, "the string is not base64"))
    }

    /// Where the plain part that starts at `offset` stops.
    #[inline(always)]
    fn plain_end(&self, offset: usize) -> usize {
        offset + plain::len(self.input.as_bytes().get(offset..).unwrap_or_default())
    }
}
