//! Copies what a deserializer holds onto a [`Tape`], within the limits on depth and size.
//!
//! For a format that guesses, this follows the message's descriptor and asks for the string or the list that a field has.

use alloc::string::String;
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::dialect::Dialect;
use super::tape::{Tape, Token};
use crate::format::{Guard, any};
use crate::json::ParseOptions;
use crate::reflect::{FieldDescriptor, Kind, MessageDescriptor, ReflectError, Registry, Scalar, WellKnown};

/// With its feature `arbitrary_precision`, which any crate in a build can turn on, serde_json gives a number as a map
/// from this key to the number's text.
const SERDE_JSON_NUMBER: &str = "$serde_json::private::Number";

/// toml gives a date or a time as a map from this key to its text.
const TOML_DATETIME: &str = "$__toml_private_datetime";

pub(super) fn record<'de, D: Deserializer<'de>>(
    deserializer: D,
    root: MessageDescriptor<'_>,
    options: &ParseOptions<'_>,
    dialect: Dialect,
) -> Result<Tape, D::Error> {
    let (guard, max_size) = (Guard::new(options.limits, 0), options.limits.size);
    let mut recorder = Recorder { tape: Tape::default(), guard, max_size, registry: options.registry, root, dialect };
    let is_guided = dialect.guesses_types || dialect.guesses_shapes;
    let expected = if is_guided { Expected::message(root, None) } else { Expected::Anything };
    let next = Next { recorder: &mut recorder, expected, in_list: false };
    match expected {
        // Asked for a map, YAML takes an empty document as one.
        Expected::Object(..) => deserializer.deserialize_map(next)?,
        _ => next.deserialize(deserializer)?,
    }
    Ok(recorder.tape)
}

/// What the parser will want at some place in the input.
#[derive(Clone, Copy)]
enum Expected<'p> {
    Anything,
    /// A string or null.
    Text,
    /// A message that is written as an object, and the field that holds it.
    Object(MessageDescriptor<'p>, Option<FieldDescriptor<'p>>),
    /// An `Any` that has this message under the key `value`, and the field that holds the `Any`.
    Packed(MessageDescriptor<'p>, Option<FieldDescriptor<'p>>),
    /// The list or the map of this field.
    Collection(FieldDescriptor<'p>),
}

impl<'p> Expected<'p> {
    fn message(message: MessageDescriptor<'p>, field: Option<FieldDescriptor<'p>>) -> Self {
        match message.well_known() {
            None | Some(WellKnown::Any | WellKnown::Empty) => Self::Object(message, field),
            Some(WellKnown::FieldMask | WellKnown::Wrapper(Scalar::String | Scalar::Bytes)) => Self::Text,
            Some(_) => Self::Anything,
        }
    }

    /// One value of `field`.
    fn value_of(field: FieldDescriptor<'p>) -> Self {
        match field.kind() {
            Kind::Scalar(Scalar::String | Scalar::Bytes) | Kind::Enum(_) => Self::Text,
            Kind::Scalar(_) => Self::Anything,
            Kind::Message(message) => Self::message(message, Some(field)),
        }
    }

    /// What is inside this: under `key`, or as an element.
    fn inner(self, key: &str) -> Self {
        match self {
            Self::Object(message, _) => match message.field_by_json_key(key) {
                Some(field) if field.is_list() || field.is_map() => Self::Collection(field),
                field => field.map_or(Self::Anything, Self::value_of),
            },
            Self::Packed(message, field) if key == "value" => Self::message(message, field),
            Self::Collection(field) => Self::value_of(field),
            _ => Self::Anything,
        }
    }
}

struct Recorder<'p> {
    tape: Tape,
    guard: Guard,
    max_size: usize,
    registry: &'p Registry<'p>,
    root: MessageDescriptor<'p>,
    dialect: Dialect,
}

impl<'p> Recorder<'p> {
    fn push<E: Error>(&mut self, token: Token<'_>) -> Result<(), E> {
        self.tape.push(token);
        if self.tape.size <= self.max_size {
            return Ok(());
        }
        let error = self.guard.too_large();
        Err(self.failure(error))
    }

    /// Runs `body`, one level down if this `is_level`.
    fn nested<E: Error>(&mut self, is_level: bool, body: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        if !is_level {
            return body(self);
        }
        self.guard.descend(0).map_err(|error| self.failure(error))?;
        body(self).map(|()| self.guard.ascend())
    }

    #[cold]
    fn failure<E: Error>(&mut self, error: ReflectError) -> E {
        E::custom(self.guard.finish(error, self.root, None))
    }

    fn string_at(&self, offset: usize) -> &str {
        if let Some((Token::String(text), _)) = self.tape.get(offset) { text } else { "" }
    }

    /// What the rest of an object holds, once the value at `offset` has been given as its `@type`.
    fn retyped(&self, object: Expected<'p>, offset: usize) -> Expected<'p> {
        let Expected::Object(message, field) = object else { return object };
        let is_any = message.well_known() == Some(WellKnown::Any);
        match any::type_of(self.string_at(offset), self.registry, field).filter(|_| is_any) {
            Some(packed) if packed.well_known().is_some() => Expected::Packed(packed, field),
            Some(packed) => Expected::Object(packed, None),
            None => object,
        }
    }

    /// What is expected under the key at `offset` of `object`.
    fn under_key(&self, object: Expected<'p>, offset: usize) -> Expected<'p> {
        let key = self.string_at(offset);
        let name = key.strip_prefix('[').and_then(|key| key.strip_suffix(']'));
        match (object, name) {
            (Expected::Object(message, _), Some(name)) => match self.registry.extension_by_name(message, name) {
                Some(extension) => Expected::Object(extension.holder(), None).inner(extension.field().name()),
                None => Expected::Anything,
            },
            _ => object.inner(key),
        }
    }

    /// Copies the members of a map whose first key is the last token, at `key`.
    fn members<'de, A: MapAccess<'de>>(
        &mut self,
        mut map: A,
        mut object: Expected<'p>,
        mut key: usize,
    ) -> Result<(), A::Error> {
        loop {
            let (is_guided, value) = (!matches!(object, Expected::Anything), self.tape.len());
            let expected = if is_guided { self.under_key(object, key) } else { object };
            map.next_value_seed(Next { recorder: self, expected, in_list: false })?;
            if is_guided && self.string_at(key) == "@type" {
                object = self.retyped(object, value);
            }
            key = self.tape.len();
            if map.next_key_seed(Key { recorder: self, object, is_first: false })?.is_none() {
                return self.push(Token::End);
            }
        }
    }
}

/// Copies one value. Levels of nesting are counted as when the parser skips a value; the parser has the exact count.
struct Next<'r, 'p> {
    recorder: &'r mut Recorder<'p>,
    expected: Expected<'p>,
    /// Whether the value is directly inside a list, an option or a newtype.
    in_list: bool,
}

impl<'de> DeserializeSeed<'de> for Next<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Dialect { guesses_types, guesses_shapes, .. } = self.recorder.dialect;
        match self.expected {
            Expected::Text if guesses_types => deserializer.deserialize_option(self),
            Expected::Collection(field) if guesses_shapes && field.is_list() => deserializer.deserialize_seq(self),
            Expected::Collection(_) | Expected::Object(..) if guesses_shapes => deserializer.deserialize_map(self),
            _ => deserializer.deserialize_any(self),
        }
    }
}

/// Visitor methods that each push one token.
macro_rules! scalars {
    (|$value:ident| $($visit:ident($type:ty) => $token:expr;)*) => {$(
        fn $visit<E: Error>(self, $value: $type) -> Result<(), E> {
            self.recorder.push($token)
        }
    )*};
}

impl<'de> Visitor<'de> for Next<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.expected {
            Expected::Text => "a string",
            Expected::Object(..) => "an object",
            _ => "a value that JSON can hold",
        })
    }

    scalars! {
        |value|
        visit_bool(bool) => Token::Bool(value);
        visit_i64(i64) => Token::Signed(value);
        visit_u64(u64) => Token::Unsigned(value);
        visit_i128(i128) => Token::Digits(itoa::Buffer::new().format(value));
        visit_u128(u128) => Token::Digits(itoa::Buffer::new().format(value));
        visit_f64(f64) => Token::Float(value);
        visit_str(&str) => Token::String(value);
        visit_bytes(&[u8]) => Token::Bytes(value);
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.recorder.push(Token::Null)
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.expected {
            Expected::Text => deserializer.deserialize_str(Next { expected: Expected::Text, ..self }),
            _ => self.visit_newtype_struct(deserializer),
        }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Self { recorder, expected, in_list } = self;
        recorder.nested(in_list, |recorder| deserializer.deserialize_any(Next { recorder, expected, in_list: true }))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let expected = self.expected.inner("");
        self.recorder.nested(self.in_list, |recorder| {
            recorder.push(Token::List)?;
            while list.next_element_seed(Next { recorder, expected, in_list: true })?.is_some() {}
            recorder.push(Token::End)
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { recorder, expected: object, .. } = self;
        match map.next_key_seed(Key { recorder, object, is_first: true })? {
            None => recorder.push(Token::Object).and_then(|()| recorder.push(Token::End)),
            Some(KeyKind::Member(key)) => recorder.nested(true, |recorder| recorder.members(map, object, key)),
            Some(KeyKind::Datetime) => recorder.push(Token::String(&map.next_value::<String>()?)),
            Some(KeyKind::Number) => {
                let number: String = map.next_value()?;
                jiter::NumberFloat::from_bytes(number.as_bytes(), false).map_err(Error::custom)?;
                recorder.push(Token::Digits(&number))
            }
        }
    }
}

/// Copies one key, which formats other than JSON may give as an integer, a bool or bytes.
struct Key<'r, 'p> {
    recorder: &'r mut Recorder<'p>,
    object: Expected<'p>,
    /// The first key opens the object, unless it shows that the map stands for a scalar.
    is_first: bool,
}

enum KeyKind {
    /// An ordinary key, which is on the tape at this offset.
    Member(usize),
    Number,
    Datetime,
}

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = KeyKind;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<KeyKind, D::Error> {
        let is_text = !matches!(self.object, Expected::Collection(map) if map.map_key() != Some(Scalar::String));
        if is_text && self.recorder.dialect.guesses_types {
            deserializer.deserialize_str(self)
        } else {
            deserializer.deserialize_any(self)
        }
    }
}

impl Visitor<'_> for Key<'_, '_> {
    type Value = KeyKind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key that is a string, an integer or a bool")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<KeyKind, E> {
        match key {
            _ if !self.is_first => {}
            SERDE_JSON_NUMBER => return Ok(KeyKind::Number),
            TOML_DATETIME if !self.recorder.dialect.is_json => return Ok(KeyKind::Datetime),
            _ => self.recorder.push(Token::Object)?,
        }
        let offset = self.recorder.tape.len();
        self.recorder.push(Token::String(key)).map(|()| KeyKind::Member(offset))
    }

    fn visit_bytes<E: Error>(self, key: &[u8]) -> Result<KeyKind, E> {
        self.visit_str(str::from_utf8(key).map_err(|_| E::custom("a key is not UTF-8"))?)
    }

    fn visit_bool<E: Error>(self, key: bool) -> Result<KeyKind, E> {
        self.visit_str(if key { "true" } else { "false" })
    }

    fn visit_i64<E: Error>(self, key: i64) -> Result<KeyKind, E> {
        self.visit_str(itoa::Buffer::new().format(key))
    }

    fn visit_u64<E: Error>(self, key: u64) -> Result<KeyKind, E> {
        self.visit_str(itoa::Buffer::new().format(key))
    }
}
