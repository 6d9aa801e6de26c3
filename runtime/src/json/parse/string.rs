//! Reads strings. Each less usual kind is a call further away, so that a short plain string pays for none of them.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use jiter::Peek;

use super::escapes::unescape;
use super::{Parsed, Parser};
use crate::format::ErrorKind;
use crate::json::{bytes, plain};
use crate::raw::window::Window;

impl<'de> Parser<'de, '_> {
    /// Reads a string, which is borrowed from the input unless it has escapes.
    #[inline(always)]
    pub(super) fn string(&mut self, expected: &str) -> Parsed<Cow<'de, str>> {
        if self.byte(self.offset) != b'"' {
            return self.spaced_string(expected);
        }
        let start = self.offset + 1;
        match plain::special_bits(self.input.window(start)) {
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
        let known = self.offset + 1 + size_of::<Window>();
        self.string_to(known + plain::len(self.input.text.as_bytes().get(known..).unwrap_or_default()))
    }

    /// Reads a string whose plain part stops at `end`.
    #[inline(always)]
    fn string_to(&mut self, end: usize) -> Parsed<Cow<'de, str>> {
        if self.byte(end) == b'"'
            && let Some(text) = self.input.text.get(self.offset + 1..end)
        {
            (self.start, self.offset) = (self.offset, end + 1);
            return Ok(Cow::Borrowed(text));
        }
        self.escaped_string(end)
    }

    #[inline(never)]
    fn escaped_string(&mut self, end: usize) -> Parsed<Cow<'de, str>> {
        self.start = self.offset;
        let unescaped = self.input.text.get(self.offset + 1..).and_then(|rest| unescape(rest, end - self.offset - 1));
        let Some((text, len)) = unescaped else {
            return self.step(|tokens| tokens.known_str().map(|text| Cow::Owned(text.into())));
        };
        self.offset += len + 2;
        Ok(Cow::Owned(text))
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
}
