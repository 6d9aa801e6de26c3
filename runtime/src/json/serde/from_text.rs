//! Gives the printer's output to a serializer, token by token. That text is compact and valid, and its depth is
//! bounded.

use core::cell::Cell;

use jiter::{Jiter, JiterError, NumberAny, NumberInt, Peek};
use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

pub(super) fn serialize<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    First { text: text.as_bytes(), len: Cell::new(None) }.serialize(serializer)
}

/// The value that `text` starts with. A serializer may go over it any number of times.
struct First<'a> {
    text: &'a [u8],
    /// The length of the value's text, once that is known.
    len: Cell<Option<usize>>,
}

impl<'a> First<'a> {
    /// Passes the value that `text` starts with to `give`, and gives the text after it.
    fn pass<E: Error>(text: &'a [u8], give: impl FnOnce(&Self) -> Result<(), E>) -> Result<&'a [u8], E> {
        let value = Self { text, len: Cell::new(None) };
        give(&value)?;
        let skip = || {
            let mut tokens = Jiter::new(text);
            tokens.next_skip().map(|()| tokens.current_index()).map_err(malformed)
        };
        Ok(&text[value.len.get().map_or_else(skip, Ok)?..])
    }

    /// Passes the text of each element or member to `item`, which gives the text after it.
    fn each<E>(&self, mut item: impl FnMut(&'a [u8]) -> Result<&'a [u8], E>) -> Result<(), E> {
        let mut rest = &self.text[1..];
        while !matches!(rest, [b']' | b'}', ..]) {
            rest = item(rest.strip_prefix(b",").unwrap_or(rest))?;
        }
        self.len.set(Some(self.text.len() - rest.len() + 1));
        Ok(())
    }
}

impl Serialize for First<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tokens = Jiter::new(self.text);
        let result = match Peek::new(self.text[0]) {
            Peek::Object => {
                let mut map = serializer.serialize_map(self.text.starts_with(b"{}").then_some(0))?;
                self.each(|member| {
                    let after_key = Self::pass(member, |key| map.serialize_key(key))?;
                    Self::pass(&after_key[1..], |value| map.serialize_value(value))
                })?;
                return map.end();
            }
            Peek::Array => {
                let mut list = serializer.serialize_seq(self.text.starts_with(b"[]").then_some(0))?;
                self.each(|element| Self::pass(element, |element| list.serialize_element(element)))?;
                return list.end();
            }
            Peek::String => serializer.serialize_str(tokens.known_str().map_err(malformed)?),
            Peek::Null => tokens.known_null().map_err(malformed).and_then(|()| serializer.serialize_unit()),
            next @ (Peek::True | Peek::False) => serializer.serialize_bool(tokens.known_bool(next).map_err(malformed)?),
            next => match tokens.known_number(next).map_err(malformed)? {
                NumberAny::Int(NumberInt::Int(integer)) => serializer.serialize_i64(integer),
                float => serializer.serialize_f64(float.into()),
            },
        };
        self.len.set(Some(tokens.current_index()));
        result
    }
}

#[cold]
fn malformed<E: Error>(error: JiterError) -> E {
    E::custom(error)
}
