//! The values that a deserializer gave, kept in their own types until the parser asks for them.
//!
//! serde pushes values and the parser reads them, and an `Any` may name its type last, so they must be stored between
//! the two. Each token is a byte for its kind and then its contents, so a tape is about as large as the input was.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use jiter::Peek;

use crate::format::{ErrorKind, Guard};
use crate::json::tokens::{Numeral, Parsed, TokenCursor, Tokens, deref_to_cursor};
use crate::wire::context::Limits;
use crate::wire::{CodedReader, varint};

#[derive(Clone, Copy)]
pub(super) enum Token<'t> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    /// The text of a valid JSON number that none of the above holds exactly.
    Digits(&'t str),
    String(&'t str),
    Bytes(&'t [u8]),
    /// Elements follow, up to an `End`.
    List,
    /// Keys, which are strings, alternate with values up to an `End`.
    Object,
    End,
}

#[derive(Default)]
pub(super) struct Tape {
    bytes: Vec<u8>,
    /// The fewest bytes that the tokens could take as JSON. This is what `max_size` limits.
    pub(super) size: usize,
}

impl Tape {
    pub(super) fn push(&mut self, token: Token<'_>) {
        let with_length = |kind, contents: &'_ [u8]| (kind, Some(contents.len() as u64));
        let float;
        let ((kind, number), contents): (_, &[u8]) = match token {
            Token::Null => ((b'n', None), &[]),
            Token::Bool(value) => ((if value { b't' } else { b'f' }, None), &[]),
            Token::Unsigned(value) => ((b'u', Some(value)), &[]),
            Token::Signed(value) => ((b'i', Some(varint::zigzag(value))), &[]),
            Token::Float(value) => {
                float = value.to_le_bytes();
                ((b'.', None), &float)
            }
            Token::Digits(text) => (with_length(b'd', text.as_bytes()), text.as_bytes()),
            Token::String(text) => (with_length(b'"', text.as_bytes()), text.as_bytes()),
            Token::Bytes(bytes) => (with_length(b'b', bytes), bytes),
            Token::List => ((b'[', None), &[]),
            Token::Object => ((b'{', None), &[]),
            Token::End => ((b']', None), &[]),
        };
        self.bytes.push(kind);
        if let Some(number) = number {
            varint::push(number, &mut self.bytes);
        }
        self.bytes.extend_from_slice(contents);
        self.size += 1 + number.map_or(0, |_| contents.len());
    }

    /// The offset of the next token to be pushed.
    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The token at `offset`, and the offset of the one after it.
    pub(super) fn get(&self, offset: usize) -> Option<(Token<'_>, usize)> {
        let (kind, rest) = self.bytes.get(offset..)?.split_first()?;
        let mut reader = CodedReader::new(rest);
        let token = match kind {
            b'n' => Token::Null,
            b't' | b'f' => Token::Bool(*kind == b't'),
            b'u' => Token::Unsigned(reader.read_varint().ok()?),
            b'i' => Token::Signed(varint::unzigzag(reader.read_varint().ok()?)),
            b'.' => Token::Float(f64::from_bits(reader.read_fixed64().ok()?)),
            b'd' => Token::Digits(reader.read_string().ok()?),
            b'"' => Token::String(reader.read_string().ok()?),
            b'b' => Token::Bytes(reader.read_bytes().ok()?),
            b'[' => Token::List,
            b'{' => Token::Object,
            _ => Token::End,
        };
        Some((token, self.bytes.len() - reader.remaining().len()))
    }
}

/// Gives a tape that holds one whole value to the parser.
pub(super) struct TapeReader<'t> {
    tape: &'t Tape,
    cursor: TokenCursor,
    /// Whether the strings `true` and `false` stand for bools, as they must in a query string.
    quoted_bools: bool,
}

deref_to_cursor!(TapeReader<'_>);

impl<'t> TapeReader<'t> {
    pub(super) fn new(tape: &'t Tape, limits: Limits, quoted_bools: bool) -> Self {
        Self { tape, cursor: TokenCursor::new(Guard::new(limits, tape.size)), quoted_bools }
    }

    /// Reads the next token, if `convert` accepts it.
    fn read<V>(&mut self, expected: &str, convert: impl FnOnce(Token<'t>) -> Option<V>) -> Parsed<V> {
        match self.tape.get(self.offset).and_then(|(token, end)| Some((convert(token)?, end))) {
            Some((value, end)) => {
                (self.start, self.offset) = (self.offset, end);
                Ok(value)
            }
            None => Err(self.wrong_type(expected)),
        }
    }

    fn kind(&self) -> u8 {
        self.tape.bytes.get(self.offset).copied().unwrap_or(b']')
    }
}

impl<'t> Tokens<'t> for TapeReader<'t> {
    fn peek(&mut self) -> Peek {
        self.start = self.offset;
        Peek::new(match self.kind() {
            b'u' | b'i' | b'.' | b'd' => b'0',
            b'b' => b'"',
            // The other kinds are the first bytes of their values in JSON.
            kind => kind,
        })
    }

    fn has_key(&mut self, first: bool) -> Parsed<bool> {
        self.has_element(first)
    }

    fn key(&mut self) -> Parsed<Cow<'t, str>> {
        self.string("a key")
    }

    fn has_element(&mut self, first: bool) -> Parsed<bool> {
        self.offset += usize::from(first);
        let is_end = self.kind() == b']';
        (self.start, self.offset) = (self.offset, self.offset + usize::from(is_end));
        Ok(!is_end)
    }

    fn bool(&mut self) -> Parsed<bool> {
        let quoted_bools = self.quoted_bools;
        self.read("true or false", |token| match token {
            Token::Bool(value) => Some(value),
            Token::String(text) if quoted_bools => text.parse().ok(),
            _ => None,
        })
    }

    fn string(&mut self, expected: &str) -> Parsed<Cow<'t, str>> {
        let text = self.read(expected, |token| match token {
            Token::String(text) => Some(Ok(text)),
            Token::Bytes(bytes) => Some(str::from_utf8(bytes)),
            _ => None,
        })?;
        text.map(Cow::Borrowed).map_err(|_| self.fail(ErrorKind::InvalidValue, "the bytes are not UTF-8"))
    }

    fn is_at_raw_bytes(&mut self) -> bool {
        self.kind() == b'b'
    }

    fn bytes(&mut self) -> Parsed<Vec<u8>> {
        if !self.is_at_raw_bytes() {
            return self.base64();
        }
        self.read("bytes", |token| if let Token::Bytes(bytes) = token { Some(bytes.into()) } else { None })
    }

    fn numeral(&mut self, expected: &str) -> Parsed<Numeral<'t>> {
        if self.peek() == Peek::String {
            return self.string(expected).map(Numeral::Quoted);
        }
        self.read(expected, |token| match token {
            Token::Unsigned(value) => Some(Numeral::Integer(value.into())),
            Token::Signed(value) => Some(Numeral::Integer(value.into())),
            Token::Float(value) => Some(Numeral::Float(value)),
            Token::Digits(text) => Some(Numeral::Bare(text)),
            _ => None,
        })
    }

    fn skip_scalar(&mut self) -> Parsed {
        let (_, end) = self.tape.get(self.offset).ok_or_else(|| self.fail(ErrorKind::Syntax, "a value is missing"))?;
        self.offset = end;
        Ok(())
    }

    fn end(&mut self) -> Parsed {
        Ok(())
    }

    fn text(&self) -> Option<&'t str> {
        None
    }
}
