//! `Serialize` and `Deserialize` in the ProtoJSON mapping.
//!
//! Input is recorded on a tape of typed values, which the JSON parser then reads by each field's type. Output is the
//! JSON printer's, passed on token by token. So the mapping is written once, and a message adds no code for each
//! format.

mod dialect;
mod from_text;
mod record;
mod tape;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use self::dialect::Dialect;
use self::tape::{Tape, TapeReader};
use super::parse::parse;
use super::tokens::Parsed;
use super::{FromJson, ParseOptions, PrintOptions, print};
use crate::format::Target;
use crate::reflect::typed::fill_empty;
use crate::reflect::{DynamicMessage, DynamicRef, MessageDescriptor, Reflect, Source};

impl PrintOptions<'_> {
    /// Gives `message` to any serde format, with these options. The format decides on the layout.
    ///
    /// ```
    /// #[derive(tagwire::Message)]
    /// struct Page { #[field(1)] page_size: i32 }
    ///
    /// let options = tagwire::json::PrintOptions::new().proto_names(true);
    /// let value = options.serialize(&Page { page_size: 5 }, serde_json::value::Serializer)?;
    /// assert_eq!(value, serde_json::json!({"page_size": 5}));
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`to_string`](super::to_string), or if `serializer` fails.
    pub fn serialize<S: Serializer>(&self, message: &dyn Reflect, serializer: S) -> Result<S::Ok, S::Error> {
        let text = print::print(message, &self.pretty(false)).map_err(ser::Error::custom)?;
        from_text::serialize(&text, serializer)
    }
}

impl ParseOptions<'_> {
    /// Takes an owned message from any self-describing serde format, with these options.
    ///
    /// ```
    /// use tagwire::json::ParseOptions;
    /// use tagwire::well_known::Value;
    ///
    /// let (shallow, deep) = (serde_json::json!([1]), serde_json::json!([[[1]]]));
    /// let options = ParseOptions::new().max_depth(2);
    /// assert!(options.deserialize::<Value, _>(shallow).is_ok());
    /// assert!(options.deserialize::<Value, _>(deep).is_err());
    /// ```
    ///
    /// # Errors
    ///
    /// As [`from_str`](super::from_str), or if `deserializer` fails.
    pub fn deserialize<'de, M, D>(&self, deserializer: D) -> Result<M, D::Error>
    where
        M: for<'text> FromJson<'text>,
        D: Deserializer<'de>,
    {
        let ((tape, dialect), mut message) = (self.record(deserializer, M::descriptor())?, M::empty());
        self.replay(&tape, dialect, M::descriptor(), |source| fill_empty(&mut message, source)).map(|()| message)
    }

    /// [`deserialize`](Self::deserialize) for a message of the type `descriptor`.
    pub fn deserialize_dynamic<'de, 'p, D: Deserializer<'de>>(
        &self,
        descriptor: MessageDescriptor<'p>,
        deserializer: D,
    ) -> Result<DynamicMessage<'p>, D::Error> {
        let ((tape, dialect), mut message) = (self.record(deserializer, descriptor)?, DynamicMessage::new(descriptor));
        self.replay(&tape, dialect, descriptor, |source| source.message(&mut message)).map(|()| message)
    }

    fn record<'de, D: Deserializer<'de>>(
        &self,
        deserializer: D,
        root: MessageDescriptor<'_>,
    ) -> Result<(Tape, Dialect), D::Error> {
        let dialect = Dialect::of::<D>();
        Ok((record::record(deserializer, root, self, dialect)?, dialect))
    }

    /// Lets `read` read a message of the type `root` from `tape`.
    fn replay<'t, E: de::Error>(
        &self,
        tape: &'t Tape,
        dialect: Dialect,
        root: MessageDescriptor<'_>,
        read: impl FnOnce(&mut dyn Source<'t>) -> Parsed,
    ) -> Result<(), E> {
        parse(TapeReader::new(tape, self.limits, !dialect.is_json), self, Target::new(root), read).map_err(E::custom)
    }
}

/// Deserializes `M` and skips the fields and enum values that it does not know, as a client of a changing API should.
///
/// ```
/// use tagwire::json::IgnoreUnknown;
///
/// #[derive(tagwire::Message)]
/// struct Point { #[field(1)] x: i32 }
///
/// let IgnoreUnknown::<Point>(point) = serde_json::from_str(r#"{"x": 1, "y": 2}"#)?;
/// assert_eq!(point.x, 1);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct IgnoreUnknown<M>(pub M);

impl<'de, M: for<'text> FromJson<'text>> Deserialize<'de> for IgnoreUnknown<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ParseOptions::new().ignore_unknown_fields(true).deserialize(deserializer).map(Self)
    }
}

impl Serialize for DynamicMessage<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        PrintOptions::new().serialize(self, serializer)
    }
}

impl Serialize for DynamicRef<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        PrintOptions::new().serialize(self, serializer)
    }
}
