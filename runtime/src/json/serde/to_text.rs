//! Writes what a deserializer holds as JSON text for the parser, within the limits on depth and size.

use alloc::string::String;
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::json::literal;
use crate::json::output::{Opened, Output};
use crate::wire::context::Limits;

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D, limits: &Limits) -> Result<String, D::Error> {
    let mut out = Output::new(false);
    Next { out: &mut out, limits, depth: 0 }.deserialize(deserializer)?;
    Ok(out.finish())
}

/// Copies one value.
struct Next<'a> {
    out: &'a mut Output,
    limits: &'a Limits,
    depth: usize,
}

impl Next<'_> {
    fn inner<E: Error>(&mut self) -> Result<Next<'_>, E> {
        // A level of messages is at most an object and a list. The parser has the exact count.
        let Limits { depth, size, .. } = *self.limits;
        if self.depth / 2 > depth {
            return Err(E::custom(format_args!(
                "the nesting is over the limit of {depth} levels (raise it with `max_depth`)"
            )));
        }
        if self.out.len() > size {
            return Err(E::custom(format_args!(
                "the input is over the limit of {size} bytes (raise it with `max_size`)"
            )));
        }
        Ok(Next { out: self.out, limits: self.limits, depth: self.depth + 1 })
    }
}

impl<'de> DeserializeSeed<'de> for Next<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Visitor methods that are each one call of the writer.
macro_rules! copy {
    ($($visit:ident($type:ty) => |$out:ident, $value:ident| $write:expr;)*) => {$(
        fn $visit<E: Error>(self, $value: $type) -> Result<(), E> {
            let $out = self.out;
            $write;
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Next<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    copy! {
        visit_bool(bool) => |out, value| out.literal(|to| literal::bool(to, value));
        visit_i64(i64) => |out, value| out.literal(|to| literal::integer(to, value));
        visit_u64(u64) => |out, value| out.number(itoa::Buffer::new().format(value));
        visit_i128(i128) => |out, value| out.number(itoa::Buffer::new().format(value));
        visit_u128(u128) => |out, value| out.number(itoa::Buffer::new().format(value));
        visit_f64(f64) => |out, value| out.literal(|to| literal::float(to, value));
        visit_str(&str) => |out, value| out.string(value);
        visit_bytes(&[u8]) => |out, value| out.bytes(value);
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.out.null();
        Ok(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(mut self, deserializer: D) -> Result<(), D::Error> {
        self.inner()?.deserialize(deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.visit_some(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        let opened = self.out.open(b'[');
        while list.next_element_seed(self.inner()?)?.is_some() {}
        self.out.close(opened, b']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let mut opened = None;
        while let Some(is_number) = map.next_key_seed(Key { out: self.out, opened: &mut opened })? {
            if is_number {
                let number: String = map.next_value()?;
                jiter::NumberFloat::from_bytes(number.as_bytes(), false).map_err(Error::custom)?;
                self.out.number(&number);
                return Ok(());
            }
            map.next_value_seed(self.inner()?)?;
        }
        let opened = opened.unwrap_or_else(|| self.out.open(b'{'));
        self.out.close(opened, b'}');
        Ok(())
    }
}

/// With its feature `arbitrary_precision`, which any crate in a build can turn on, serde_json gives a number as a map
/// from this key to the number's text.
const SERDE_JSON_NUMBER: &str = "$serde_json::private::Number";

/// Copies one key, which formats other than JSON may give as an integer or a bool, and opens the object for the `first`.
/// Tells whether the map is a number of serde_json's, for which it writes nothing.
struct Key<'a> {
    out: &'a mut Output,
    /// The object, which its first key opens.
    opened: &'a mut Option<Opened>,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key that is a string, an integer or a bool")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<bool, E> {
        if self.opened.is_none() {
            if key == SERDE_JSON_NUMBER {
                return Ok(true);
            }
            *self.opened = Some(self.out.open(b'{'));
        }
        self.out.key(key);
        Ok(false)
    }

    fn visit_bool<E: Error>(self, key: bool) -> Result<bool, E> {
        self.visit_str(if key { "true" } else { "false" })
    }

    fn visit_i64<E: Error>(self, key: i64) -> Result<bool, E> {
        self.visit_str(itoa::Buffer::new().format(key))
    }

    fn visit_u64<E: Error>(self, key: u64) -> Result<bool, E> {
        self.visit_str(itoa::Buffer::new().format(key))
    }
}
