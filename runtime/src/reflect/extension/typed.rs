//! Extensions by their Rust types.

use super::{read, records, replace};
use crate::reflect::{ExtensionDescriptor, Reflect, ReflectMut};
use crate::{Arena, Decode, DecodeError, DecodeOwned, Extendable, Extension, UnknownFieldsRef, UnknownValue};

impl ExtensionDescriptor<'static> {
    /// The descriptor of the derived extension `E`.
    ///
    /// # Panics
    ///
    /// If `E` is a plain message for which [`Extension`] was implemented by hand.
    pub fn of<E: Extension>() -> Self {
        E::descriptor().as_extension().expect("`#[derive(Extension)]` describes an extension")
    }
}

/// Gets, sets and clears the extensions of a message by their types. No registry is needed.
///
/// Extensions are stored encoded, so each call decodes or encodes the value.
///
/// ```
/// use tagwire::reflect::prelude::*;
/// use tagwire::{Extension, Message, UnknownFields};
///
/// #[derive(Message)]
/// #[message(extensions(100..))]
/// struct Order {
///     #[field(unknown)]
///     unknown: UnknownFields,
/// }
///
/// #[derive(Extension)]
/// #[extension(extends = Order)]
/// struct GiftNote(#[field(100)] Option<String>);
///
/// let mut order = Order::empty();
/// order.set_extension::<GiftNote>(Some("Enjoy".into()));
/// let received = Order::decode(&order.encode_to_vec())?;
/// assert_eq!(received.get_extension::<GiftNote>()?.as_deref(), Some("Enjoy"));
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
pub trait ExtendableExt: Extendable {
    /// The value of the extension `E`: `None` or an empty list if it is unset.
    ///
    /// # Errors
    ///
    /// If its stored bytes are malformed, or do not convert to its Rust type.
    fn get_extension<E>(&self) -> Result<E::Value, DecodeError>
    where
        E: Extension<Extendee = Self::Family> + DecodeOwned,
    {
        E::decode(&own_records::<E>(self.unknown_bytes())?).map(E::into_value)
    }

    /// The same, for a value that borrows: it is kept in `arena`.
    fn get_extension_in<'a, E>(&self, arena: &'a Arena) -> Result<E::Value, DecodeError>
    where
        E: Extension<Extendee = Self::Family> + Decode<'a>,
    {
        E::decode_in(arena.alloc_slice(&own_records::<E>(self.unknown_bytes())?), arena).map(E::into_value)
    }

    /// Whether the extension `E` is set, even to something malformed.
    fn has_extension<E: Extension<Extendee = Self::Family>>(&self) -> bool {
        read(self.unknown_bytes(), ExtensionDescriptor::of::<E>())
            .map_or(true, |holder| holder.field_value(0).is_some())
    }

    /// Replaces the extension `E`. `None` or an empty list clears it.
    ///
    /// The value is stored encoded, even if a `required` field in it is not set. Encoding the extendee cannot tell, so
    /// ask [`is_initialized`](crate::Message::is_initialized) of a value that may be partial.
    ///
    /// # Panics
    ///
    /// If the value cannot be written, as [`Message::encode_to_vec`](crate::Message::encode_to_vec) does.
    fn set_extension<E: Extension<Extendee = Self::Family>>(&mut self, value: E::Value)
    where
        Self: for<'de> ReflectMut<'de>,
    {
        store(self, ExtensionDescriptor::of::<E>(), &E::from_value(value).encode_to_vec(), None);
    }

    /// The same, for a borrowed message, which keeps the extension in `arena`.
    fn set_extension_in<'a, E: Extension<Extendee = Self::Family>>(&mut self, value: E::Value, arena: &'a Arena)
    where
        Self: ReflectMut<'a>,
    {
        store(self, ExtensionDescriptor::of::<E>(), &E::from_value(value).encode_to_vec(), Some(arena));
    }

    /// Removes the extension `E`. For a borrowed message, set it to `None` or an empty list.
    fn clear_extension<E: Extension<Extendee = Self::Family>>(&mut self)
    where
        Self: for<'de> ReflectMut<'de>,
    {
        store(self, ExtensionDescriptor::of::<E>(), &[], None);
    }
}

impl<M: Extendable> ExtendableExt for M {}

/// The encoding of an `E` with the value that the `unknown` fields of its extendee hold.
fn own_records<E: Extension>(unknown: &[u8]) -> Result<alloc::vec::Vec<u8>, DecodeError> {
    let too_large = |error| DecodeError::new(crate::DecodeErrorKind::TooLarge, 0, alloc::format!("{error}"));
    read(unknown, ExtensionDescriptor::of::<E>())?.encode_partial().map_err(too_large)
}

/// Replaces `extension` with the value in its `encoded` holder.
fn store<'de>(
    message: &mut dyn ReflectMut<'de>,
    extension: ExtensionDescriptor<'_>,
    encoded: &[u8],
    arena: Option<&'de Arena>,
) {
    let first = UnknownFieldsRef::from_checked(encoded).iter().next().map(|field| field.value);
    let item = match first {
        Some(UnknownValue::Bytes(value)) if extension.extendee().is_message_set() => {
            Some(records::item(extension.number(), value))
        }
        _ => None,
    };
    let new = item.as_ref().map_or(encoded, |item| item.as_bytes());
    let stored = message.edit_unknown_fields(arena, &mut |unknown| replace(unknown, extension, new));
    stored.expect("an extendable message keeps unknown fields, and a borrowed one was given an arena");
}
