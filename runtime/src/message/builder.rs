//! What all generated builders share.

use super::api::{Decode, Message};
use super::required::{MissingField, find_unset};
use super::store::{Keep, UnknownStore};
use crate::field::Heap;
use crate::field::convert::IntoField;
use crate::wire::error::DecodeError;
use core::ops::DerefMut;

/// A generated builder.
pub trait Builder {
    /// What it builds.
    type Message;
    /// The message.
    fn into_message(self) -> Self::Message;
}

/// A builder, standing for its message.
pub enum Built {}

impl<B: Builder> IntoField<B::Message, Built> for B {
    #[inline]
    fn into_field(self) -> B::Message {
        self.into_message()
    }
}

/// Gives `message` back if all its `required` fields are set.
pub fn try_build<M: Message>(message: M) -> Result<M, MissingField> {
    find_unset(&message).map_or(Ok(message), |path| Err(MissingField::new(path)))
}

/// Gives `builder` back with `bytes` merged into its message.
#[inline]
pub fn merged<'de, B: DerefMut<Target: Decode<'de>>>(mut builder: B, bytes: &'de [u8]) -> Result<B, DecodeError> {
    builder.merge(bytes).map(|()| builder)
}

/// Appends `other` to `fields`.
#[inline]
pub fn merge_unknown<'de, U: UnknownStore + Keep<'de, Heap>>(fields: &mut U, other: &U) {
    fields.merge_from(other, None);
}
