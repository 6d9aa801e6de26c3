//! What the parser reads from: a sequence of values in JSON's data model.
//!
//! JSON text is one such input, and what a serde deserializer gave is another. The parser holds all the rules of the
//! mapping, so an input only says what comes next.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::mem;
use core::ops::DerefMut;

use jiter::Peek;

use super::scan::Number;
use crate::descriptor::JsonKey;
use crate::field::adapter::Spelling;
use crate::format::{ErrorKind, Guard, Quoted};
use crate::reflect::ReflectError;

pub(super) type Parsed<T = ()> = Result<T, ReflectError>;

/// How far an input has been read, and the limits of the call.
pub(super) struct TokenCursor {
    /// Where the next token is. Setting it to an earlier value reads the input again from there.
    pub(super) offset: usize,
    /// The offset of the value or key that is being read, which is where errors point.
    pub(super) start: usize,
    pub(super) guard: Guard,
}

impl TokenCursor {
    #[inline]
    pub(super) fn new(guard: Guard) -> Self {
        Self { offset: 0, start: 0, guard }
    }

    /// An error at the value that is being read.
    #[cold]
    pub(super) fn fail(&mut self, kind: ErrorKind, reason: impl Display) -> ReflectError {
        self.guard.fail(kind, self.start, reason)
    }
}

/// A value where a number is expected, before its field's type is applied.
pub(super) enum Numeral<'de> {
    /// The text of a valid JSON number.
    Bare(&'de str),
    /// Any string.
    Quoted(Cow<'de, str>),
    #[cfg(feature = "serde")]
    Integer(i128),
    /// A number that a deserializer has already rounded. It need not be finite.
    #[cfg(feature = "serde")]
    Float(f64),
}

impl Numeral<'_> {
    /// The number as text, with no quotes.
    pub(super) fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Bare(text) => Cow::Borrowed(text),
            Self::Quoted(text) => Cow::Borrowed(text),
            #[cfg(feature = "serde")]
            Self::Integer(value) => alloc::format!("{value}").into(),
            #[cfg(feature = "serde")]
            Self::Float(value) => alloc::format!("{value:?}").into(),
        }
    }
}

/// The number as an error shows it.
impl Display for Numeral<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text();
        if matches!(self, Self::Quoted(_)) || text.len() > 40 { Quoted(&text).fmt(f) } else { f.write_str(&text) }
    }
}

/// What follows in an object, as far as [`Tokens::expected_member`] can tell.
pub(super) enum Member<'p> {
    /// The key of the field with this index, and at this offset a value that is not null.
    Field(usize, &'p JsonKey, usize),
    /// The end of the object, which is followed by this offset.
    End(usize),
    Unknown,
}

/// An input of the parser. Each method that reads a value fails if the next one is of another sort.
pub(super) trait Tokens<'de>: DerefMut<Target = TokenCursor> {
    /// Moves to the next value, and tells how it starts.
    fn peek(&mut self) -> Peek;

    /// Moves to an object's next key and tells whether there is one. For the `first`, the cursor is at the object.
    fn has_key(&mut self, first: bool) -> Parsed<bool>;

    /// Reads the key that the cursor is at.
    fn key(&mut self) -> Parsed<Cow<'de, str>>;

    /// Moves to a list's next element and tells whether there is one. For the `first`, the cursor is at the list.
    fn has_element(&mut self, first: bool) -> Parsed<bool>;

    fn bool(&mut self) -> Parsed<bool>;

    fn string(&mut self, expected: &str) -> Parsed<Cow<'de, str>>;

    fn bytes(&mut self) -> Parsed<Vec<u8>>;

    /// Whether the next value is raw bytes, which some of serde's formats have.
    fn is_at_raw_bytes(&mut self) -> bool {
        false
    }

    /// Reads a number or a string.
    fn numeral(&mut self, expected: &str) -> Parsed<Numeral<'de>>;

    /// Checks and drops the next value, which is neither an object nor a list.
    fn skip_scalar(&mut self) -> Parsed;

    /// Checks that nothing follows the outermost value.
    fn end(&mut self) -> Parsed;

    /// The text that offsets count into, if the caller has seen it.
    fn text(&self) -> Option<&'de str>;

    /// A shortcut that reads the key if it is that of the field at `next`, or of one soon after, and gives its index.
    #[inline(always)]
    fn guess(&mut self, _keys: &[JsonKey], _next: usize) -> Option<usize> {
        None
    }

    /// A shortcut that looks for the end of the object, or for the field at `next` or one soon after. It reads nothing.
    /// If `next` is 0, the cursor is at the object.
    #[inline(always)]
    fn expected_member<'p>(&self, _keys: &'p [JsonKey], _next: usize) -> Member<'p> {
        Member::Unknown
    }

    /// A shortcut that reads a number if it is written in the usual way, and fits `N`.
    #[inline(always)]
    fn plain<N: Number>(&mut self) -> Option<N> {
        None
    }

    /// A shortcut that appends a list's first elements while they are plain numbers. The cursor is at the list.
    #[inline(always)]
    fn plain_elements<N: Number>(&mut self, _list: &mut Vec<N>) {}

    /// Moves to the next value, which must start with `token`.
    #[inline(always)]
    fn expect(&mut self, token: Peek, expected: &str) -> Parsed {
        if self.peek() == token { Ok(()) } else { Err(self.wrong_type(expected)) }
    }

    /// Reads a string of base64.
    fn base64(&mut self) -> Parsed<Vec<u8>> {
        let decoded = super::bytes::decode(self.string("a string of base64")?.as_bytes());
        decoded.ok_or_else(|| self.fail(ErrorKind::InvalidValue, "the string is not base64"))
    }

    /// Reads bytes whose `spelling` is not base64.
    #[inline(never)]
    fn spelt_bytes(&mut self, spelling: Spelling<'_>) -> Parsed<Vec<u8>> {
        if self.is_at_raw_bytes() {
            return self.bytes();
        }
        let read = super::bytes::read_spelt(&self.string("a string")?, spelling);
        read.map_err(|cause| self.fail(ErrorKind::InvalidValue, cause))
    }

    /// Checks a value and drops it. An object counts as a level of nesting, and so does a list that is directly
    /// `in_list`. Thus no message is deeper to skip than to read.
    fn skip(&mut self, in_list: bool) -> Parsed {
        let (next, start) = (self.peek(), self.start);
        let is_level = next == Peek::Object || (next == Peek::Array && in_list);
        if is_level {
            self.guard.descend(start)?;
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
            _ => self.skip_scalar()?,
        }
        if is_level {
            self.guard.ascend();
        }
        Ok(())
    }

    /// The error for a value, not yet read, that is not what was `expected`.
    #[cold]
    fn wrong_type(&mut self, expected: &str) -> ReflectError {
        let found = match self.peek() {
            Peek::Object => "an object",
            Peek::Array => "a list",
            next => match (self.skip_scalar(), next) {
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

/// Lets an input that has a field `cursor` stand for it.
macro_rules! deref_to_cursor {
    ($input:ty) => {
        impl core::ops::Deref for $input {
            type Target = TokenCursor;

            #[inline(always)]
            fn deref(&self) -> &TokenCursor {
                &self.cursor
            }
        }

        impl core::ops::DerefMut for $input {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut TokenCursor {
                &mut self.cursor
            }
        }
    };
}

pub(super) use deref_to_cursor;
