//! The traits of a message. The derive writes the hidden items, and all that users call is provided here.

use super::decode::Unknown;
use super::encode::EncodeOptions;
use super::options::DecodeOptions;
use super::outline::Outline;
use super::required;
use crate::field::convert::IntoField;
use crate::field::{Check, Heap, InArena, Memory};
use crate::wire::arena::Arena;
use crate::wire::context::Context;
use crate::wire::error::{DecodeError, EncodeError};
use crate::wire::presence::Needed;
use crate::wire::reader::Cursor;
use crate::wire::sink::{Counter, Sink};
use alloc::{boxed::Box, vec::Vec};
use bytes::{BufMut, Bytes};
use core::any::Any;
use once_cell::race::OnceBox;
#[cfg(feature = "std")]
use std::io::{self, Read, Write};

/// A protobuf message. Derive it on a struct whose fields have numbers, or on an enum whose variants do.
///
/// ```
/// use tagwire::Message;
///
/// #[derive(Message, Debug, PartialEq)]
/// struct Point { #[field(1)] x: i32, #[field(2)] y: i32 }
///
/// let point = Point::builder().set_x(1).set_y(2).build();
/// let bytes = point.encode_to_vec();
/// assert_eq!(bytes, [0x08, 1, 0x10, 2]);
/// assert_eq!(Point::decode(&bytes)?, point);
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
///
/// Each way to decode fails with a [`DecodeError`] on malformed input, on a value that a field cannot hold, on a missing
/// `required` field, and past the default limits of [`DecodeOptions`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not a protobuf message", note = "add `#[derive(Message)]` to it")]
pub trait Message: Sized {
    #[doc(hidden)]
    const OUTLINE: &Outline;
    #[doc(hidden)]
    const NEEDED: &Needed;

    /// The message with no field set, from which decoding starts. It ignores a hand-written `Default`.
    fn empty() -> Self;

    #[doc(hidden)]
    fn put_fields<'a, W: Sink<'a>>(&'a self, at: W::At, w: &mut W) -> W::At;

    #[doc(hidden)]
    fn check_fields(&self, check: &mut Check);

    /// Whether the message's own `required` fields are set.
    #[doc(hidden)]
    #[inline(always)]
    fn has_required_fields(&self) -> bool {
        true
    }

    /// The encoded fields that the type does not declare. Empty if it has no `#[field(unknown)]`.
    #[inline]
    fn unknown_bytes(&self) -> &[u8] {
        &[]
    }

    /// Decodes a message. `&str`, `&[u8]` and `Cow` fields borrow from `bytes`.
    #[inline]
    fn decode<'de>(bytes: &'de [u8]) -> Result<Self, DecodeError>
    where
        Self: Decode<'de>,
    {
        DecodeOptions::DEFAULT.decode(bytes)
    }

    /// Decodes a message whose lists, maps and submessages live in `arena`.
    #[inline]
    fn decode_in<'de>(bytes: &'de [u8], arena: &'de Arena) -> Result<Self, DecodeError>
    where
        Self: Decode<'de>,
    {
        DecodeOptions::DEFAULT.decode_in(bytes, arena)
    }

    /// Decodes a message whose [`Bytes`] and [`SharedStr`](crate::SharedStr) fields are slices of `bytes`.
    #[inline]
    fn decode_shared(bytes: Bytes) -> Result<Self, DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.decode_shared(bytes)
    }

    /// Decodes `bytes` into this message: scalars are replaced, messages merged, and lists appended to. After a
    /// failure the message holds some of the input.
    #[inline]
    fn merge<'de>(&mut self, bytes: &'de [u8]) -> Result<(), DecodeError>
    where
        Self: Decode<'de>,
    {
        DecodeOptions::DEFAULT.merge(self, bytes)
    }

    /// [`merge`](Self::merge) for a message that needs an arena.
    #[inline]
    fn merge_in<'de>(&mut self, bytes: &'de [u8], arena: &'de Arena) -> Result<(), DecodeError>
    where
        Self: Decode<'de>,
    {
        DecodeOptions::DEFAULT.merge_in(self, bytes, arena)
    }

    /// Does what merging the encoding of `other` would do.
    #[inline]
    fn merge_from<'de>(&mut self, other: &Self)
    where
        Self: Decode<'de>,
    {
        self.absorb_fields::<Heap>(other, false, None);
    }

    /// [`merge_from`](Self::merge_from) for a message that needs an arena.
    #[inline]
    fn merge_from_in<'de>(&mut self, other: &Self, arena: &'de Arena)
    where
        Self: Decode<'de>,
    {
        self.absorb_fields::<InArena>(other, false, Some(arena));
    }

    /// Makes the message [`empty`](Self::empty).
    #[inline]
    fn clear(&mut self) {
        *self = Self::empty();
    }

    /// Encodes the message, with no length in front. Panics if it is past protobuf's limit of 2 GiB - 1.
    #[inline]
    #[must_use]
    #[track_caller]
    fn encode_to_vec(&self) -> Vec<u8> {
        EncodeOptions::new().encode_to_vec(self)
    }

    /// Appends the message to `buffer`. Fails, and writes nothing, if it does not fit or is past 2 GiB - 1.
    #[inline]
    fn encode(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        EncodeOptions::new().encode(self, buffer)
    }

    /// [`encode`](Self::encode) with the message's length in front, as a varint.
    #[inline]
    fn encode_delimited(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        EncodeOptions::new().encode_delimited(self, buffer)
    }

    /// The size of the encoded message. Encoding does not need it.
    #[inline]
    #[must_use]
    fn encoded_len(&self) -> usize {
        self.put_fields(0, &mut Counter)
    }

    /// Reads `reader` to its end, and decodes that.
    #[cfg(feature = "std")]
    fn read_from(reader: impl Read) -> Result<Self, DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.read_from(reader)
    }

    /// Reads a varint length and a message of that length, and not a byte more. Gives `None` if `reader` is at its end.
    #[cfg(feature = "std")]
    fn read_delimited_from(reader: &mut impl Read) -> Result<Option<Self>, DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.read_delimited_from(reader)
    }

    /// Writes the message, with no length in front. Fails if `writer` does, or past 2 GiB - 1.
    #[cfg(feature = "std")]
    fn write_to(&self, writer: impl Write) -> io::Result<()> {
        EncodeOptions::new().write_to(self, writer)
    }

    /// [`write_to`](Self::write_to) with the message's length in front, as Java's `writeDelimitedTo` does.
    #[cfg(feature = "std")]
    fn write_delimited_to(&self, writer: impl Write) -> io::Result<()> {
        EncodeOptions::new().write_delimited_to(self, writer)
    }

    /// Whether every `required` field is set, at any depth.
    #[must_use]
    fn is_initialized(&self) -> bool {
        required::find_unset(self, None).is_none()
    }

    /// A shared [`empty`](Self::empty) message. There is one for each type that is `Send` and `Sync` and has no type
    /// parameters.
    #[inline]
    #[must_use]
    fn default_instance<'a>() -> &'a Self
    where
        Self: DefaultInstance,
    {
        Self::instance()
    }

    /// The message's type: its name and its fields.
    #[cfg(feature = "reflect")]
    #[must_use]
    fn descriptor() -> crate::reflect::MessageDescriptor<'static>
    where
        Self: crate::reflect::Described,
    {
        crate::reflect::MessageDescriptor::from_def(Self::def())
    }
}

/// A message that can be decoded from input that lives for `'de`. It is the bound for generic code that decodes.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a protobuf message", note = "add `#[derive(Message)]` to it")]
pub trait Decode<'de>: Message {
    #[doc(hidden)]
    fn take_fields<A: Memory>(&mut self, at: &mut Cursor<'de>, cx: &mut Context<'de, '_>);

    #[doc(hidden)]
    #[inline(always)]
    fn keep_unknown<A: Memory>(&mut self, _unknown: Unknown<'de>, _cx: &mut Context<'de, '_>) -> Option<()> {
        Some(())
    }

    /// Merges `other` in. If `fresh`, this message was just made, and its placeholders are replaced, not merged into.
    #[doc(hidden)]
    fn absorb_fields<A: Memory>(&mut self, other: &Self, fresh: bool, arena: Option<&'de Arena>);
}

/// A message that borrows nothing from its input.
pub trait DecodeOwned: for<'de> Decode<'de> {}

impl<M: for<'de> Decode<'de>> DecodeOwned for M {}

/// A message that has a [`default_instance`](Message::default_instance).
#[diagnostic::on_unimplemented(message = "`{Self}` has no default instance: it is generic, or not `Send` and `Sync`")]
pub trait DefaultInstance: Message {
    /// The instance.
    fn instance<'a>() -> &'a Self;
}

/// Holds a default instance. It hides the type, so that a `static` of it compiles even for a message that is not `Sync`.
#[derive(Default)]
pub struct InstanceCell(OnceBox<Box<dyn Any + Send + Sync>>);

impl InstanceCell {
    /// A cell with nothing in it.
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    /// The instance. Each cell serves one type.
    pub fn get<M: Message + Send + Sync + 'static>(&self) -> &M {
        self.0.get_or_init(|| Box::new(Box::new(M::empty()))).downcast_ref().expect("a cell serves one type")
    }
}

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
