//! String literals: their escapes, and joining those that stand side by side.
//!
//! One literal without escapes is lent from the input. Anything else is put together in a buffer.

use alloc::vec::Vec;

use super::scanner::Scanner;
use crate::format::{ErrorKind, Quoted};
use crate::format::{Word, run_length};
use crate::reflect::ReflectError;

/// Marks what ends a run of plain bytes: the quote, a backslash, a NUL, a line feed, and harmless others below that.
#[inline(always)]
fn special(word: Word, quote: u8) -> u64 {
    word.equal(quote) | word.equal(b'\\') | word.below(b'\n' + 1)
}

/// The number that up to `most` digits at the start of `rest` spell, and how many there are.
fn number(rest: &[u8], radix: u32, most: usize) -> (u32, usize) {
    let digits = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(value, len), digit| (value * radix + digit, len + 1))
}

/// Appends what the escape at the start of `rest` stands for, and gives its length; or why it is none, and its length.
#[inline(always)]
fn unescape(rest: &[u8], out: &mut Vec<u8>) -> Result<usize, (&'static str, usize)> {
    let (byte, len) = match rest[1..] {
        [high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
            ((high & 7) << 6 | (middle & 7) << 3 | (low & 7), 4)
        }
        [byte @ (b'"' | b'\'' | b'\\' | b'?'), ..] => (byte, 2),
        [b'n', ..] => (b'\n', 2),
        [b'r', ..] => (b'\r', 2),
        [b't', ..] => (b'\t', 2),
        _ => return unescape_rare(rest, out),
    };
    out.push(byte);
    Ok(len)
}

#[inline(never)]
fn unescape_rare(rest: &[u8], out: &mut Vec<u8>) -> Result<usize, (&'static str, usize)> {
    let (byte, len) = match rest.get(1) {
        Some(b'a') => (0x07, 2),
        Some(b'b') => (0x08, 2),
        Some(b'v') => (0x0b, 2),
        Some(b'f') => (0x0c, 2),
        Some(b'0'..=b'7') => {
            let (value, len) = number(&rest[1..], 8, 3);
            (u8::try_from(value).map_err(|_| ("is more than a byte", 4))?, 1 + len)
        }
        Some(b'x' | b'X') => match number(&rest[2..], 16, 2) {
            (_, 0) => return Err(("needs a hex digit", 2)),
            (value, len) => (value as u8, 2 + len),
        },
        Some(&letter @ (b'u' | b'U')) => {
            let (wanted, needs) = if letter == b'u' { (4, "needs 4 hex digits") } else { (8, "needs 8 hex digits") };
            let (value, len) = number(&rest[2..], 16, wanted);
            if len < wanted {
                return Err((needs, 2 + len));
            }
            let character = char::from_u32(value).ok_or(("is a surrogate or past U+10FFFF", 2 + len))?;
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            return Ok(2 + len);
        }
        _ => return Err(("is not known; write a backslash twice", 2)),
    };
    out.push(byte);
    Ok(len)
}

impl<'de> Scanner<'de> {
    /// Takes one or more literals. Gives their text if the input holds it as it is, and else leaves it in `buffer`.
    #[inline(always)]
    pub(super) fn literals(&mut self, buffer: &mut Vec<u8>) -> Result<Option<&'de str>, ReflectError> {
        self.mark = self.at;
        let [quote @ (b'"' | b'\''), ref body @ ..] = *self.rest() else {
            return Err(self.expected_value("a string in quotes"));
        };
        let len = run_length(body, 0, |word| special(word, quote));
        if body.get(len) == Some(&quote) {
            let text = &self.input[self.at + 1..self.at + 1 + len];
            self.advance(len + 2);
            if !matches!(self.peek(), Some(b'"' | b'\'')) {
                return Ok(Some(text));
            }
            self.at = self.mark;
        }
        self.join_literals(buffer).map(|()| None)
    }

    #[inline(never)]
    fn join_literals(&mut self, out: &mut Vec<u8>) -> Result<(), ReflectError> {
        out.clear();
        while let [quote @ (b'"' | b'\''), ref body @ ..] = *self.rest() {
            let mut rest = body;
            loop {
                let len = match rest.first() {
                    Some(b'\\') if rest.len() > 1 => match unescape(rest, out) {
                        Ok(len) => len,
                        Err((fault, len)) => return Err(self.bad_escape(self.input.len() - rest.len(), len, fault)),
                    },
                    Some(&byte) if byte == quote => break,
                    None | Some(b'\n') => {
                        return Err(self.guard.fail(ErrorKind::Syntax, self.at, "the string has no closing quote"));
                    }
                    Some(0) => {
                        let at = self.input.len() - rest.len();
                        return Err(self.guard.fail(ErrorKind::Syntax, at, "a NUL in a string must be written \\0"));
                    }
                    Some(&byte) => copy_plain(byte, rest, quote, out),
                };
                rest = &rest[len..];
            }
            self.advance(body.len() - rest.len() + 2);
        }
        Ok(())
    }

    #[cold]
    fn bad_escape(&mut self, at: usize, len: usize, fault: &str) -> ReflectError {
        let escape: alloc::string::String = self.input[at..].chars().take(len).collect();
        self.guard.fail(ErrorKind::Syntax, at, format_args!("the escape {} {fault}", Quoted(&escape)))
    }

    /// The text of the literals that were just put together in `buffer`.
    #[inline]
    pub(super) fn utf8<'b>(&mut self, buffer: &'b [u8]) -> Result<&'b str, ReflectError> {
        simdutf8::basic::from_utf8(buffer)
            .map_err(|_| self.guard.fail(ErrorKind::InvalidValue, self.mark, "the escapes in the string are not UTF-8"))
    }
}

/// Appends `first`, the first byte of `rest`, and up to seven plain bytes after it. Gives how many that is.
#[inline(always)]
fn copy_plain(first: u8, rest: &[u8], quote: u8, out: &mut Vec<u8>) -> usize {
    let Some(word) = rest.first_chunk::<8>() else {
        out.push(first);
        return 1;
    };
    // A copy of a fixed size needs no call.
    let len = (special(Word::new(*word), quote).trailing_zeros() as usize / 8).max(1);
    out.extend_from_slice(word);
    out.truncate(out.len() - 8 + len);
    len
}
