//! String literals: their escapes, and joining those that stand side by side.
//!
//! One literal without escapes is lent from the input. Anything else is put together in a buffer.

use alloc::vec::Vec;

use super::scanner::Scanner;
use crate::descriptor::literal::push_unescaped;
use crate::format::{ErrorKind, Quoted, Word, run_length};
use crate::reflect::ReflectError;

/// Marks what ends a run of plain bytes: the quote, a backslash, a NUL, a line feed, and harmless others below that.
#[inline(always)]
fn special(word: Word, quote: u8) -> u64 {
    word.equal(quote) | word.equal(b'\\') | word.below(b'\n' + 1)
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
                    Some(b'\\') if rest.len() > 1 => match push_unescaped(rest, out) {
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
