//! serde's traits for [`Open`] and [`UnknownFields`], so that a struct which has them can use serde's own derives too.

use crate::{Enumeration, Open, UnknownFields};
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};
use serde::de::{self, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// In a format for people, the value's name in protobuf, or its number if the enum does not list it. Otherwise the
/// number.
impl<E: Enumeration> Serialize for Open<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.known() {
            Some(value) if serializer.is_human_readable() => serializer.serialize_str(value.name()),
            _ => serializer.serialize_i32(self.number()),
        }
    }
}

impl<'de, E: Enumeration> Deserialize<'de> for Open<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = NameOrNumber(PhantomData);
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(visitor)
        } else {
            deserializer.deserialize_i32(visitor)
        }
    }
}

struct NameOrNumber<E>(PhantomData<E>);

impl<E: Enumeration> Visitor<'_> for NameOrNumber<E> {
    type Value = Open<E>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a value of the enum, or a 32-bit number")
    }

    fn visit_i64<Error: de::Error>(self, number: i64) -> Result<Open<E>, Error> {
        i32::try_from(number)
            .map(Open::from_number)
            .map_err(|_| Error::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_u64<Error: de::Error>(self, number: u64) -> Result<Open<E>, Error> {
        i32::try_from(number)
            .map(Open::from_number)
            .map_err(|_| Error::invalid_value(Unexpected::Unsigned(number), &self))
    }

    /// A number is text where it is the key of a map.
    fn visit_str<Error: de::Error>(self, text: &str) -> Result<Open<E>, Error> {
        let value = E::from_name(text).map(Open::from).or_else(|| text.parse().ok().map(Open::from_number));
        value.ok_or_else(|| Error::invalid_value(Unexpected::Str(text), &self))
    }
}

/// As the encoded bytes.
impl Serialize for UnknownFields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_bytes().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for UnknownFields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(EncodedFields)
    }
}

struct EncodedFields;

impl<'de> Visitor<'de> for EncodedFields {
    type Value = UnknownFields;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of encoded fields")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut all: A) -> Result<UnknownFields, A::Error> {
        let bytes: Vec<u8> = core::iter::from_fn(|| all.next_element().transpose()).collect::<Result<_, _>>()?;
        UnknownFields::from_bytes(&bytes).map_err(de::Error::custom)
    }
}
