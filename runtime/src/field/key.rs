//! Values as the keys of maps and the elements of sets: how they sort, and how an error's path shows them.

use super::EncodeValue;
use crate::wire::error::EncodeError;
use crate::wire::output::{Encoded, with_scratch};
use crate::wire::sink::Tag;
use crate::wire::writer::Settings;
use alloc::{string::String, vec::Vec};
use core::fmt;

/// A key as protobuf sees it. `Text` is a `&str` or a `String`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Key<Text> {
    /// A `bool`.
    Bool(bool),
    /// An integer or an enum's number.
    Number(i128),
    /// A string.
    Text(Text),
}

impl Key<&str> {
    pub(crate) fn into_owned(self) -> Key<String> {
        match self {
            Self::Bool(flag) => Key::Bool(flag),
            Self::Number(number) => Key::Number(number),
            Self::Text(text) => Key::Text(text.into()),
        }
    }
}

impl<Text: fmt::Debug> fmt::Debug for Key<Text> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => flag.fmt(f),
            // Formatting 128 bits would add a function to every program.
            Self::Number(number @ 0..) => (*number as u64).fmt(f),
            Self::Number(number) => (*number as i64).fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Sorts `items` by their keys, as protobuf sees them. Keys that it does not allow in a map go by their encodings.
pub(crate) fn sort<'k, I, K: 'k, C: EncodeValue<K>>(items: &mut [I], key: impl Fn(&I) -> &'k K) {
    if const { C::ORDERED_AS_KEYS } {
        items.sort_unstable_by(|a, b| C::key(key(a)).cmp(&C::key(key(b))));
    } else {
        items.sort_by_cached_key(|item| C::owned_key(key(item)).ok_or_else(|| encoded::<K, C>(key(item))));
    }
}

/// The bytes of `value`, or none if it cannot be written.
fn encoded<T, C: EncodeValue<T>>(value: &T) -> Vec<u8> {
    let explain = &|len| EncodeError::new(len, None);
    let settings = Settings { deterministic: true, delimited: false, partial: true, explain };
    let finish = |all: Result<Encoded<'_>, _>| all.map(Encoded::into_vec).unwrap_or_default();
    with_scratch(settings, |at, w| C::encode(value, Tag::new(1, C::WIRE), at, w), finish)
}
