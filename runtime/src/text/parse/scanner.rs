//! The place in the input, and its punctuation and names.
//!
//! Each method that takes a token also takes the spaces and comments after it. So between calls the place is the start
//! of a token or the end of the input, and always the start of a character.

use alloc::borrow::Cow;
use alloc::format;
use core::fmt::Display;

use crate::format::run_length;
use crate::format::{ErrorKind, Guard, Quoted};
use crate::reflect::ReflectError;
use crate::text::lexical::{is_full_name, is_type_url, is_url_byte, is_word_byte};
use crate::wire::context::Limits;

pub(super) struct Scanner<'de> {
    pub(super) input: &'de str,
    pub(super) at: usize,
    /// Where the last value started.
    pub(super) mark: usize,
    pub(super) guard: Guard,
}

/// Whether two slices of one length are equal. For a name of the usual length, this takes two loads of each and no
/// call.
#[inline(always)]
fn same(left: &[u8], right: &[u8]) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
    }
    match left.len() {
        8..=16 => same_ends::<8>(left, right),
        4..=7 => same_ends::<4>(left, right),
        17..=32 => same_ends::<16>(left, right),
        2..=3 => same_ends::<2>(left, right),
        _ => left == right,
    }
}

impl<'de> Scanner<'de> {
    /// A scanner at the first token of `input` from `at` on.
    #[inline]
    pub(super) fn new(input: &'de str, at: usize, limits: Limits) -> Self {
        let mut scanner = Self { input, at, mark: at, guard: Guard::new(limits, input.len()) };
        scanner.advance(0);
        scanner
    }

    #[inline(always)]
    pub(super) fn rest(&self) -> &'de [u8] {
        self.input.as_bytes().get(self.at..).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Option<u8> {
        self.input.as_bytes().get(self.at).copied()
    }

    /// Takes a token of `len` bytes.
    #[inline(always)]
    pub(super) fn advance(&mut self, len: usize) {
        let (bytes, mut at) = (self.input.as_bytes(), self.at + len);
        // What a printer puts between tokens: one space, or a line end and the indentation.
        match bytes.get(at) {
            Some(b' ') => at += 1,
            Some(b'\n') => at += 1 + run_length(&bytes[at + 1..], 0, |word| word.other_than(b' ')),
            _ => {}
        }
        self.at = at;
        if bytes.get(at).is_some_and(|&byte| byte <= b' ' || byte == b'#') {
            self.skip_space();
        }
    }

    #[inline(never)]
    fn skip_space(&mut self) {
        loop {
            self.at += match self.peek() {
                Some(b' ' | b'\t'..=b'\r') => 1,
                Some(b'#') => run_length(self.rest(), b'\n', |word| word.equal(b'\n') | word.equal(b'\r')),
                _ => return,
            }
        }
    }

    /// Takes `symbol` if it is next.
    #[inline(always)]
    pub(super) fn eat(&mut self, symbol: u8) -> bool {
        let found = self.peek() == Some(symbol);
        if found {
            self.advance(1);
        }
        found
    }

    /// Takes a colon if it is next.
    #[inline(always)]
    pub(super) fn eat_colon(&mut self) -> bool {
        if let [b':', b' ', b'"' | b'$'..=0xff, ..] = self.rest() {
            self.at += 2;
            return true;
        }
        self.eat(b':')
    }

    /// Takes the comma or semicolon that may follow a field.
    #[inline(always)]
    pub(super) fn eat_separator(&mut self) {
        if matches!(self.peek(), Some(b',' | b';')) {
            self.at += 1;
            self.skip_space();
        }
    }

    /// Whether the next token is the identifier `word`.
    #[inline(always)]
    pub(super) fn is_at(&self, word: &str) -> bool {
        let (rest, word) = (self.rest(), word.as_bytes());
        if rest.first() != word.first() {
            return false;
        }
        let Some((next, after)) = rest.split_at_checked(word.len()) else { return false };
        same(next, word) && !after.first().is_some_and(|&byte| is_word_byte(byte))
    }

    /// The letters, digits and underscores that are next, if any.
    #[inline]
    pub(super) fn peek_word(&self) -> &'de str {
        let len = self.rest().iter().take_while(|&&byte| is_word_byte(byte)).count();
        &self.input[self.at..self.at + len]
    }

    /// The name or number that must be next, in a message that `close` will end.
    pub(super) fn field_name(&mut self, close: Option<u8>) -> Result<&'de str, ReflectError> {
        match (self.peek_word(), close) {
            ("", Some(close)) => Err(self.expected(format_args!("a field name or `{}`", char::from(close)))),
            ("", None) => Err(self.expected("a field name")),
            (name, _) => Ok(name),
        }
    }

    /// Takes the start of a message or a map entry, goes one level down, and gives the symbol that will end it.
    #[inline(always)]
    pub(super) fn open(&mut self) -> Result<u8, ReflectError> {
        let close = match self.peek() {
            Some(b'{') => b'}',
            Some(b'<') => b'>',
            _ => return Err(self.expected_value("a message in braces")),
        };
        self.guard.descend(self.at)?;
        self.advance(1);
        Ok(close)
    }

    /// Takes the symbol that [`open`](Self::open) gave, if it is next, and goes one level up.
    #[inline(always)]
    pub(super) fn eat_close(&mut self, close: u8) -> bool {
        let found = self.eat(close);
        if found {
            self.guard.ascend();
        }
        found
    }

    /// Takes what follows an element in brackets, and tells whether another is next.
    #[inline]
    pub(super) fn list_goes_on(&mut self) -> Result<bool, ReflectError> {
        let more = match self.peek() {
            Some(b',') => true,
            Some(b']') => false,
            _ => return Err(self.expected("`,` or `]`")),
        };
        self.advance(1);
        Ok(more)
    }

    /// Takes an extension's name or a type URL with its brackets. Spaces and comments inside count for nothing.
    pub(super) fn bracketed_name(&mut self) -> Result<Cow<'de, str>, ReflectError> {
        let (start, mut name) = (self.at, Cow::Borrowed(""));
        self.advance(1);
        while !self.eat(b']') {
            let len = self.rest().iter().take_while(|&&byte| is_url_byte(byte)).count();
            if len == 0 {
                return Err(self.expected("the rest of the name, or `]`"));
            }
            name += &self.input[self.at..self.at + len];
            self.advance(len);
        }
        if is_full_name(&name) || is_type_url(&name) {
            return Ok(name);
        }
        let reason = format!("{} is neither the full name of an extension nor a type URL", Quoted(&name));
        Err(self.guard.fail(ErrorKind::Syntax, start, reason))
    }

    /// The error for a next token that the grammar does not allow.
    #[cold]
    pub(super) fn expected(&mut self, what: impl Display) -> ReflectError {
        self.unexpected(ErrorKind::Syntax, &what)
    }

    /// The error for a next token that is not the sort of value that a field takes.
    #[cold]
    pub(super) fn expected_value(&mut self, what: impl Display) -> ReflectError {
        let is_value = self.peek().is_some_and(|byte| is_word_byte(byte) || b"\"'-.{<[".contains(&byte));
        self.unexpected(if is_value { ErrorKind::WrongType } else { ErrorKind::Syntax }, &what)
    }

    fn unexpected(&mut self, kind: ErrorKind, what: &dyn Display) -> ReflectError {
        let rest = &self.input[self.at..];
        let found: &dyn Display = match rest.chars().next() {
            None => &"the end of the input",
            Some('"' | '\'') => &"a string",
            Some(first) => &Quoted(&rest[..self.token_len().max(first.len_utf8())]),
        };
        self.guard.fail(kind, self.at, format_args!("expected {what}, found {found}"))
    }

    /// The length of the word or number that is next, well-formed or not.
    pub(super) fn token_len(&self) -> usize {
        self.rest().iter().take_while(|&&byte| is_word_byte(byte) || b".+-".contains(&byte)).count()
    }
}
