//! What all generated builders share. A builder knows which fields still hold placeholders, so that it never merges
//! into one and `try_build` never gives one out.

use super::api::{Decode, Message};
use super::codec::merge_from_fields;
use super::decode::{merge_fields, outline_of};
use super::encode::{EncodeOptions, Encoded};
use super::fields::{Fields, PlaceholderVisitor};
use super::options::{DecodeOptions, conclude};
use super::placeholders::{Awaited, has_placeholder};
use super::required::{self, MissingField, find_unset};
use super::store::{Keep, UnknownStore};
use crate::field::convert::{IntoField, Unfinished};
use crate::field::{Check, DecodeElement, DecodeValue, EncodeField, Heap, Merging};
use crate::wire::error::{DecodeError, ErrorPath};
use crate::wire::presence::{FieldId, Placeholders};
use crate::wire::reader::Reader;
use alloc::{string::String, vec::Vec};

/// A generated builder.
pub trait Builder: From<Self::Message> {
    /// What it builds.
    type Message: Message;
    /// The message so far, and what is known of it.
    fn parts_mut(&mut self) -> (&mut Self::Message, &mut Progress);
    /// The message.
    fn into_message(self) -> Self::Message;

    /// A builder that starts from the empty message.
    #[inline]
    fn empty() -> Self {
        let message = Self::Message::empty();
        let awaited = Awaited::of(&message);
        let mut builder = Self::from(message);
        builder.parts_mut().1.awaited = awaited;
        builder
    }

    /// The builder, with `bytes` merged into its message.
    #[inline]
    fn merged<'de>(mut self, bytes: &'de [u8]) -> Result<Self, DecodeError>
    where
        Self::Message: Decode<'de>,
    {
        let (message, progress) = self.parts_mut();
        progress.merge(message, bytes)?;
        Ok(self)
    }
}

/// A builder, standing for its message.
pub enum Built {}

impl<B: Builder> IntoField<B::Message, Built> for B {
    #[inline]
    fn into_field(self) -> B::Message {
        self.into_message()
    }

    #[inline]
    fn placeholder_path(&mut self) -> Option<Unfinished> {
        let (message, progress) = self.parts_mut();
        if progress.is_complete() { None } else { progress.find_placeholder(message).map(Unfinished) }
    }
}

/// What a builder has still to be given. The default is that of a finished message.
#[derive(Clone, Default)]
pub struct Progress {
    awaited: Awaited,
    /// The fields that were set from another builder which held a placeholder.
    unfinished: Vec<(u32, Unfinished)>,
    /// Whether the message was lent mutably, so that a field may have been set with no setter.
    was_lent: bool,
}

impl Progress {
    #[inline]
    fn is_complete(&self) -> bool {
        self.awaited.is_empty() && self.unfinished.is_empty()
    }

    /// Tells that the message is lent mutably.
    #[inline]
    pub fn lend(&mut self) {
        self.was_lent = true;
    }

    /// Merges `other` into the bare field `number`.
    #[inline]
    pub fn merge_field<'de, T: DecodeElement<'de, E>, E>(&mut self, number: u32, field: &mut T, other: &T) {
        if self.awaited.contains(number) && !self.was_lent {
            *field = T::Codec::duplicate::<Heap>(other, &Merging::new(None));
        } else {
            T::Codec::merge_from::<Heap>(field, other, &Merging::new(None));
        }
        self.awaited.remove(number);
    }

    /// The fields of `message` that hold placeholders.
    fn placeholders(&self, message: &impl Message) -> Vec<(u32, FieldId)> {
        struct Search<'a>(&'a Progress, Vec<(u32, FieldId)>);

        impl PlaceholderVisitor for Search<'_> {
            fn visit<T, C: EncodeField<T>>(&mut self, field: &T, number: u32) {
                let is_unchanged = || !self.0.was_lent || encoding::<T, C>(field) == encoding::<T, C>(&C::empty());
                if self.0.awaited.contains(number) && !C::may_be_absent() && is_unchanged() {
                    self.1.push((number, C::id(field, number)));
                }
            }
        }

        let mut search = Search(self, Vec::new());
        message.field_list().visit_placeholders(&mut search);
        search.1
    }

    #[inline(never)]
    fn find_placeholder<M: Message>(&self, message: &M) -> Option<ErrorPath> {
        let own = self.placeholders(message).first().map(|&(number, _)| (number, Unfinished(ErrorPath::default())));
        let (number, Unfinished(mut path)) = own.or_else(|| self.unfinished.first().cloned())?;
        M::OUTLINE.trace(number, &mut path);
        Some(path)
    }

    /// Gives `message` back if it has every field that must be present.
    pub fn try_build<M: Message>(self, message: M) -> Result<M, MissingField> {
        let placeholder = if self.is_complete() { None } else { self.find_placeholder(&message) };
        let placeholder = placeholder.map(|path| MissingField::new(path.join(M::OUTLINE.name()), None));
        placeholder.or_else(|| find_unset(&message)).map_or(Ok(message), Err)
    }

    /// Merges `bytes` into `message`. They need not bring the fields that it still lacks.
    fn merge<'de, M: Decode<'de>>(&mut self, message: &mut M, bytes: &'de [u8]) -> Result<(), DecodeError> {
        if const { !has_placeholder::<M>() && !M::IS_VALIDATED } {
            return message.merge(bytes);
        }
        DecodeOptions::DEFAULT.admit(bytes, outline_of::<M>)?;
        let (body, cx) = (Reader::new(bytes), &mut DecodeOptions::DEFAULT.context(bytes));
        cx.merges = true;
        let placeholders = self.placeholders(message);
        placeholders.iter().for_each(|&(_, field)| cx.placeholders_mut().insert(field, 0));
        let decoded = merge_fields::<Heap, M>(message, false, body, cx);
        self.awaited = Awaited::default();
        for (number, field) in placeholders {
            if cx.placeholders_mut().remove(field) {
                self.awaited.insert(number);
            }
        }
        // The builder's own validator waits for `try_build`.
        let search = |check: &mut Check| {
            let number = message.field_list().check(check);
            required::conclude(M::OUTLINE, number, &[], check)
        };
        conclude(decoded, outline_of::<M>, &search, body, cx)
    }

    /// Merges `other`, which has every field, into `message`.
    pub fn merge_from<'de, M: Decode<'de>>(&mut self, message: &mut M, other: &M) {
        let mut noted = Placeholders::default();
        if const { has_placeholder::<M>() } {
            self.placeholders(message).into_iter().for_each(|(_, field)| noted.insert(field, 0));
        }
        merge_from_fields(message, other, &Merging::<Heap>::new(None).with_placeholders(Some(&noted)));
        self.awaited = Awaited::default();
    }
}

/// Tells that field `number` is given a whole new value.
#[inline]
pub fn note_replaced(progress: &mut Progress, number: u32) {
    progress.awaited.remove(number);
    if !progress.unfinished.is_empty() {
        progress.unfinished.retain(|(other, _)| *other != number);
    }
}

/// Tells that field `number` is made empty.
#[inline]
pub fn note_cleared(progress: &mut Progress, number: u32) {
    note_replaced(progress, number);
    progress.awaited.insert(number);
}

/// Converts `value`, which replaces field `number`.
#[inline]
pub fn to_set<T, How>(progress: &mut Progress, number: u32, value: impl IntoField<T, How>) -> T {
    note_replaced(progress, number);
    to_add(progress, number, value)
}

/// Converts `value`, which is added to the list or the map `number`.
#[inline]
pub fn to_add<T, How>(progress: &mut Progress, number: u32, mut value: impl IntoField<T, How>) -> T {
    if let Some(path) = value.placeholder_path() {
        progress.unfinished.push((number, path));
    }
    value.into_field()
}

/// Appends `values` to the list `number`.
#[inline]
pub fn add_all<T, How>(
    progress: &mut Progress,
    number: u32,
    list: &mut impl Extend<T>,
    values: impl IntoIterator<Item = impl IntoField<T, How>>,
) {
    list.extend(values.into_iter().map(|value| to_add(progress, number, value)));
}

/// The bytes of `field` alone, unless it cannot be written.
fn encoding<T, C: EncodeField<T>>(field: &T) -> Option<Vec<u8>> {
    let options = EncodeOptions::new().deterministic(true).partial(true);
    options.encode_with(
        false,
        |at, w| C::encode(field, 1, at, w),
        &|_| String::new(),
        |all| all.ok().map(Encoded::into_vec),
    )
}

/// Appends `other` to `fields`.
#[inline]
pub fn merge_unknown<'de, U: UnknownStore + Keep<'de, Heap>>(fields: &mut U, other: &U) {
    fields.merge_from(other, None);
}
