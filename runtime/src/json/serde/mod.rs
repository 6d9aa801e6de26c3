//! `Serialize` and `Deserialize` in the ProtoJSON mapping.
//!
//! serde's data goes through JSON text on its way to the parser and from the printer. So the mapping is written once,
//! `@type` may come last, and a message adds no code that is generic over the format.

mod from_text;
mod to_text;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Error, FromJson, ParseOptions, Parser, PrintOptions, parse_new, print};
use crate::reflect::{DynamicMessage, MessageDescriptor, Reflect};

impl PrintOptions<'_> {
    /// Gives `message` to any serde format, with these options. The format decides on the layout.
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
    /// # Errors
    ///
    /// As [`from_str`](super::from_str), or if `deserializer` fails.
    pub fn deserialize<'de, M, D>(&self, deserializer: D) -> Result<M, D::Error>
    where
        M: for<'text> FromJson<'text>,
        D: Deserializer<'de>,
    {
        let text = to_text::deserialize(deserializer, &self.limits)?;
        parse_new(Parser::new(&text, None, self).rounded()).map_err(without_position)
    }

    /// [`deserialize`](Self::deserialize) for a message of the type `descriptor`.
    pub fn deserialize_dynamic<'de, 'p, D: Deserializer<'de>>(
        &self,
        descriptor: MessageDescriptor<'p>,
        deserializer: D,
    ) -> Result<DynamicMessage<'p>, D::Error> {
        let text = to_text::deserialize(deserializer, &self.limits)?;
        super::parse_dynamic(descriptor, Parser::new(&text, None, self).rounded()).map_err(without_position)
    }
}

/// The position is one in text that the caller never saw.
fn without_position<E: de::Error>(error: Error) -> E {
    E::custom(error.without_position())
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
