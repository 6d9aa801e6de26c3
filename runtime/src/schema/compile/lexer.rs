//! Divides the bytes of a .proto file into tokens, and holds the one that the parser is looking at.
//!
//! Only comments and strings may have bytes outside ASCII, and those need not be UTF-8. Lines and columns are those of
//! source info: they count from 0, columns count bytes, and a tab moves to the next multiple of 8.

use std::{format, prelude::rust_2024::*};

use super::error::{Result, quoted};
use super::literal;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word,
    Integer,
    Float,
    String,
    /// One byte of punctuation.
    Symbol,
    #[default]
    End,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Token<'s> {
    pub(super) kind: TokenKind,
    /// A string's text includes its quotes.
    pub(super) text: &'s [u8],
    pub(super) offset: usize,
    pub(super) line: i32,
    pub(super) column: i32,
    pub(super) end_column: i32,
}

impl<'s> Token<'s> {
    /// The text of any token but a string.
    pub(super) fn ascii(&self) -> &'s str {
        str::from_utf8(self.text).unwrap_or_default()
    }
}

/// A comment, without the marks that open and close it.
pub(super) enum Comment<'s> {
    /// This includes the end of the line.
    Line(&'s [u8]),
    Block(&'s [u8]),
}

#[derive(Clone)]
pub(super) struct Lexer<'s> {
    source: &'s [u8],
    offset: usize,
    pub(super) line: i32,
    /// The offset that column 0 of this line would have if its tabs so far were spaces.
    margin: isize,
    pub(super) token: Token<'s>,
    pub(super) previous: Token<'s>,
}

impl<'s> Lexer<'s> {
    /// A lexer that is before the first token of a file.
    pub(super) fn new(source: &'s [u8]) -> Self {
        let offset = if source.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        Self { source, offset, line: 0, margin: 0, token: Token::default(), previous: Token::default() }
    }

    /// A lexer that looks at the token at `offset`. Its lines and columns mean nothing.
    pub(super) fn resume(source: &'s [u8], offset: usize) -> Result<Self> {
        let mut lexer = Self { offset, ..Self::new(source) };
        lexer.advance()?;
        Ok(lexer)
    }

    /// Moves to the next token, and gives the one that it leaves.
    pub(super) fn advance(&mut self) -> Result<Token<'s>> {
        loop {
            self.skip_blanks();
            if !self.eat_newline() && self.comment()?.is_none() {
                break;
            }
        }
        let (start, column) = (self.offset, self.column());
        let kind = match self.peek(0) {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                self.skip_while(is_word_byte);
                TokenKind::Word
            }
            b'0'..=b'9' => self.number()?,
            b'.' if self.peek(1).is_ascii_digit() => self.number()?,
            quote @ (b'"' | b'\'') => self.quoted_text(quote)?,
            b'!'..=b'~' => {
                self.offset += 1;
                TokenKind::Symbol
            }
            _ if start == self.source.len() => TokenKind::End,
            _ => fail!(Syntax, start, "{}", foreign_character(self.source, start)),
        };
        let text = &self.source[start..self.offset];
        self.previous = self.token;
        self.token = Token { kind, text, offset: start, line: self.line, column, end_column: self.column() };
        Ok(self.previous)
    }

    /// The byte `ahead` of the next, or 0 past the end.
    fn peek(&self, ahead: usize) -> u8 {
        self.source.get(self.offset + ahead).copied().unwrap_or(0)
    }

    fn column(&self) -> i32 {
        (self.offset as isize - self.margin) as i32
    }

    /// Gives how many bytes it skipped. None of them may be a tab or the end of a line.
    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> usize {
        let count = self.source[self.offset..].iter().take_while(|&&byte| wanted(byte)).count();
        self.offset += count;
        count
    }

    /// Steps over one byte of any kind.
    fn step(&mut self) {
        match self.peek(0) {
            b'\t' => self.margin -= 7 - self.column() as isize % 8,
            b'\n' => (self.line, self.margin) = (self.line + 1, self.offset as isize + 1),
            _ => {}
        }
        self.offset += 1;
    }

    /// Skips white space up to the end of the line.
    pub(super) fn skip_blanks(&mut self) {
        while is_blank(self.peek(0)) {
            self.step();
        }
    }

    pub(super) fn eat_newline(&mut self) -> bool {
        let found = self.peek(0) == b'\n';
        if found {
            self.step();
        }
        found
    }

    /// Reads the comment that starts at the next byte, if one does.
    pub(super) fn comment(&mut self) -> Result<Option<Comment<'s>>> {
        let start = self.offset + 2;
        match [self.peek(0), self.peek(1)] {
            [b'/', b'/'] => {
                let rest = &self.source[start..];
                self.offset = start + memchr::memchr2(b'\n', 0, rest).unwrap_or(rest.len());
                if !self.eat_newline() && self.line == 0 && rest.trim_ascii_end().contains(&b'\r') {
                    fail!(Syntax, start - 2, "the lines end in CR alone, so this comment would hide the rest: use LF");
                }
                Ok(Some(Comment::Line(&self.source[start..self.offset])))
            }
            [b'/', b'*'] => {
                self.offset = start;
                loop {
                    match [self.peek(0), self.peek(1)] {
                        [b'*', b'/'] => break,
                        [b'/', b'*'] => fail!(Syntax, self.offset, "block comments cannot be nested"),
                        [0, _] => fail!(Syntax, start - 2, "this comment has no `*/`"),
                        _ => self.step(),
                    }
                }
                self.offset += 2;
                Ok(Some(Comment::Block(&self.source[start..self.offset - 2])))
            }
            _ => Ok(None),
        }
    }

    fn number(&mut self) -> Result<TokenKind> {
        let (start, mut kind, mut whole) = (self.offset, TokenKind::Integer, true);
        match [self.peek(0), self.peek(1)] {
            [b'0', b'x' | b'X'] => {
                self.offset += 2;
                whole = self.skip_while(|byte| byte.is_ascii_hexdigit()) > 0;
            }
            [b'0', b'0'..=b'9'] => {
                self.skip_while(|byte| matches!(byte, b'0'..=b'7'));
                if self.peek(0).is_ascii_digit() {
                    fail!(Syntax, start, "a number that starts with 0 is octal, and cannot have the digits 8 and 9");
                }
            }
            _ => {
                self.skip_while(|byte| byte.is_ascii_digit());
                if self.peek(0) == b'.' {
                    (self.offset, kind) = (self.offset + 1, TokenKind::Float);
                    self.skip_while(|byte| byte.is_ascii_digit());
                }
                if matches!(self.peek(0), b'e' | b'E') {
                    self.offset += if matches!(self.peek(1), b'+' | b'-') { 2 } else { 1 };
                    (kind, whole) = (TokenKind::Float, self.skip_while(|byte| byte.is_ascii_digit()) > 0);
                }
            }
        }
        if self.skip_while(|byte| is_word_byte(byte) || byte == b'.') > 0 || !whole {
            fail!(Syntax, start, "{} is not a number", quoted(&self.source[start..self.offset]));
        }
        Ok(kind)
    }

    fn quoted_text(&mut self, quote: u8) -> Result<TokenKind> {
        let start = self.offset;
        self.offset += 1;
        loop {
            match self.peek(0) {
                0 | b'\n' => fail!(Syntax, start, "this string does not end on its line"),
                b'\\' => match literal::escape(&self.source[self.offset + 1..]) {
                    Some((_, len)) => self.offset += 1 + len,
                    None => fail!(Syntax, self.offset, "this is not an escape sequence; a backslash is written `\\\\`"),
                },
                byte => {
                    self.step();
                    if byte == quote {
                        return Ok(TokenKind::String);
                    }
                }
            }
        }
    }

    /// Whether the token is this word or symbol.
    #[inline]
    pub(super) fn is(&self, text: &str) -> bool {
        self.token.text == text.as_bytes()
    }

    /// Moves past the token if it is this word or symbol.
    #[inline]
    pub(super) fn eat(&mut self, text: &str) -> Result<bool> {
        let found = self.is(text);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    #[inline]
    pub(super) fn expect(&mut self, text: &str) -> Result {
        if self.eat(text)? { Ok(()) } else { self.expected(&quoted(text)) }
    }

    /// Fails, saying what should have been here.
    #[cold]
    pub(super) fn expected<T>(&self, what: &str) -> Result<T> {
        if self.token.kind == TokenKind::End {
            fail!(Syntax, self.previous.offset + self.previous.text.len(), "expected {what}, but the file ends");
        }
        fail!(Syntax, self.token.offset, "expected {what}, but found {}", quoted(self.token.text))
    }

    pub(super) fn word(&mut self, what: &str) -> Result<&'s str> {
        if self.token.kind == TokenKind::Word { Ok(self.advance()?.ascii()) } else { self.expected(what) }
    }

    /// Reads words with dots between them. `rooted` allows a dot before the first.
    pub(super) fn dotted_name(&mut self, what: &str, rooted: bool) -> Result<String> {
        let mut name = String::from(if rooted && self.eat(".")? { "." } else { "" });
        name.push_str(self.word(what)?);
        while self.eat(".")? {
            name.extend([".", self.word("a name after the dot")?]);
        }
        Ok(name)
    }

    /// Reads an integer without a sign.
    pub(super) fn unsigned(&mut self, what: &str, most: u64) -> Result<u64> {
        if self.token.kind != TokenKind::Integer {
            return self.expected(what);
        }
        let token = self.advance()?;
        match literal::integer(token.ascii()) {
            Some(value) if value <= most => Ok(value),
            _ => fail!(Syntax, token.offset, "{} is out of range for {what}", quoted(token.text)),
        }
    }

    /// Reads an integer from `-most - 1` to `most`.
    pub(super) fn signed(&mut self, what: &str, most: i64) -> Result<i64> {
        let negative = self.eat("-")?;
        let magnitude = self.unsigned(what, most as u64 + u64::from(negative))? as i64;
        Ok(if negative { magnitude.wrapping_neg() } else { magnitude })
    }

    /// Reads one or more adjacent strings.
    pub(super) fn bytes(&mut self, what: &str) -> Result<Vec<u8>> {
        if self.token.kind != TokenKind::String {
            return self.expected(what);
        }
        let mut bytes = Vec::new();
        while self.token.kind == TokenKind::String {
            let text = self.advance()?.text;
            literal::unescape(&text[1..text.len() - 1], &mut bytes);
        }
        Ok(bytes)
    }

    /// As [`bytes`](Self::bytes), for text that a descriptor holds as a string.
    pub(super) fn string(&mut self, what: &str) -> Result<String> {
        let start = self.token.offset;
        String::from_utf8(self.bytes(what)?).or_else(|_| fail!(Syntax, start, "{what} must be valid UTF-8"))
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c)
}

/// Explains the character at `offset`, which no token can have. Many such characters cannot be seen in an editor.
fn foreign_character(source: &[u8], offset: usize) -> String {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] = source {
        return "the file is in UTF-16 or UTF-32: save it as UTF-8".into();
    }
    let Some(c) = source[offset..].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) else {
        return format!("the byte 0x{:02X} is not allowed outside strings and comments", source[offset]);
    };
    let name = match c {
        '\0' => return "a NUL byte (U+0000) is not allowed in a .proto file".into(),
        '\u{a0}' | '\u{202f}' => "a no-break space".into(),
        '\u{ad}' => "a soft hyphen".into(),
        '\u{200b}' => "a zero-width space".into(),
        '\u{200c}' | '\u{200d}' | '\u{2060}' => "a zero-width joining mark".into(),
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => "a text direction mark".into(),
        '\u{feff}' => "a byte order mark".into(),
        '\u{85}' | '\u{2028}' | '\u{2029}' => "a Unicode line separator".into(),
        '\u{2018}'..='\u{201f}' => "a curly quote".into(),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "a typographic dash".into(),
        _ if c.is_whitespace() => "a Unicode space".into(),
        _ if c.is_control() => "a control character".into(),
        _ => format!("the character `{c}`"),
    };
    format!("{name} (U+{:04X}) is not allowed outside strings and comments", u32::from(c))
}
