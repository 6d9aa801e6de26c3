//! Reads strings. A short one without escapes is read inline, and each less usual kind in a function of its own.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use jiter::Peek;

use super::Scanner;
use super::escapes::unescape;
use crate::json::tokens::{Parsed, Tokens};
use crate::json::{bytes, plain};
use crate::raw::window::Window;

impl<'de> Scanner<'de> {
    /// Reads a string, which is borrowed from the input unless it has escapes.
    #[inline(always)]
    pub(super) fn read_string(&mut self, expected: &str) -> Parsed<Cow<'de, str>> {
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
        self.read_string(expected)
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

    /// Reads a string of base64 that has no escapes. If what comes before the next quote decodes, it holds no backslash
    /// and so is the whole string.
    pub(super) fn plain_base64(&mut self) -> Option<Vec<u8>> {
        let rest = self.rest().strip_prefix(b"\"")?;
        let len = memchr::memchr(b'"', rest)?;
        let decoded = bytes::decode(&rest[..len])?;
        (self.start, self.offset) = (self.offset, self.offset + len + 2);
        Some(decoded)
    }
}
