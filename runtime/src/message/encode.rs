//! The entry to encoding: its options, and the ways from the writer's scratch memory to the output.

use super::api::Message;
use super::codec::encode_fields;
use super::required;
use crate::field::Check;
use crate::raw::copy::CopyFrom;
use crate::wire::CodedWriter;
use crate::wire::error::EncodeError;
use crate::wire::sink::{Sink, Tag, Unreadable};
use crate::wire::writer::{Distance, Writer};
use alloc::{string::String, vec::Vec};
use bytes::BufMut;
use core::convert::Infallible;

/// Options for encoding, and every way to encode with them. The methods of [`Message`] use the defaults.
///
/// ```
/// use std::collections::HashMap;
/// use tagwire::{EncodeOptions, Message};
///
/// #[derive(Message)]
/// struct Scores { #[field(1)] by_id: HashMap<u32, bool> }
///
/// let scores = Scores { by_id: HashMap::from([(2, true), (1, true)]) };
/// let bytes = EncodeOptions::new().deterministic(true).encode_to_vec(&scores);
/// assert_eq!(bytes, b"\x0a\x04\x08\x01\x10\x01\x0a\x04\x08\x02\x10\x01");
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct EncodeOptions {
    deterministic: bool,
    partial: bool,
}

/// A message that is encoded, but not yet copied to its output.
#[derive(Clone, Copy)]
pub(crate) struct Encoded<'w> {
    writer: &'w Writer<'w>,
    start: Distance,
}

impl Encoded<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len(self) -> usize {
        self.writer.written(self.start)
    }

    /// Gives `take` the bytes, piece by piece.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn drain<E>(self, take: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        self.writer.pieces(self.start, take)
    }

    #[inline(never)]
    pub(crate) fn into_vec(self) -> Vec<u8> {
        self.writer.whole(self.start).map_or_else(|| self.joined(), Vec::filled)
    }

    #[inline(never)]
    fn joined(self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.len());
        let Ok(()) = self.drain(|piece| {
            bytes.extend_from_slice(piece);
            Ok::<_, Infallible>(())
        });
        bytes
    }

    #[inline]
    pub(crate) fn into_buffer(self, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        if buffer.remaining_mut() < self.len() {
            return Err(EncodeError::new(self.len(), Some(buffer.remaining_mut())));
        }
        self.drain(|piece| {
            buffer.put_slice(piece);
            Ok(())
        })
    }
}

impl EncodeOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self { deterministic: false, partial: false }
    }

    /// Whether to write the entries of hash maps in the order of their keys, as Google's C++ does when asked. Equal
    /// messages then give equal bytes. Other maps are always in that order.
    pub const fn deterministic(mut self, deterministic: bool) -> Self {
        self.deterministic = deterministic;
        self
    }

    /// Whether to write a message whose `required` fields are not all set. A decoder refuses such a message, unless it
    /// is merged with another that has the rest.
    pub const fn partial(mut self, partial: bool) -> Self {
        self.partial = partial;
        self
    }

    /// Encodes the fields that `try_encode_to_vec` gives, behind their length if `delimited`, and lends the result to `finish`. If
    /// `encode` notes a fault, `find` searches the message for it, and gives the message's name.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode_with<'a, R>(
        self,
        delimited: bool,
        encode: impl FnOnce(Distance, &mut Writer<'a>) -> Distance,
        find: &dyn Fn(&mut Check) -> String,
        finish: impl FnOnce(Result<Encoded<'_>, EncodeError>) -> R,
    ) -> R {
        #[cfg(feature = "std")]
        let mut scratch = crate::wire::scratch::Scratch::new();
        #[cfg(feature = "std")]
        let writer = scratch.writer();
        #[cfg(not(feature = "std"))]
        let writer = &mut Writer::new();
        let mut start = encode(writer.start(self.deterministic), writer);
        let mut fits = writer.check_len(start);
        if writer.has_noted(Unreadable::InvalidValue) || !self.partial && writer.has_noted(Unreadable::MissingField) {
            fits = Err(self.explain(writer.written(start), find));
        }
        if delimited {
            start = writer.close(Tag::NONE, 0, start);
        }
        finish(fits.map(|()| Encoded { writer, start }))
    }

    #[cold]
    #[inline(never)]
    fn explain(self, len: usize, find: &dyn Fn(&mut Check) -> String) -> EncodeError {
        let mut check = Check { unset: !self.partial, values: true, ..Check::default() };
        let root = find(&mut check);
        EncodeError::in_field(len, check.path.join(&root), check.found.into_reason())
    }

    /// The same for a derived message.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode_message<M: Message, R>(
        self,
        delimited: bool,
        message: &M,
        finish: impl FnOnce(Result<Encoded<'_>, EncodeError>) -> R,
    ) -> R {
        let find = |check: &mut Check| {
            required::search(message, check);
            M::OUTLINE.name().into()
        };
        self.encode_with(delimited, |at, w| encode_fields(message, at, w), &find, finish)
    }

    /// Appends `message` to a `buffer` that grows once, by `reserve`.
    #[cfg(any(feature = "tokio", feature = "tonic"))]
    #[inline]
    pub(crate) fn encode_reserving<B: BufMut>(
        self,
        delimited: bool,
        message: &impl Message,
        buffer: &mut B,
        reserve: fn(&mut B, usize),
    ) -> Result<(), EncodeError> {
        let append = |encoded: Result<Encoded<'_>, EncodeError>| {
            let encoded = encoded?;
            reserve(buffer, encoded.len());
            encoded.into_buffer(buffer)
        };
        self.encode_message(delimited, message, append)
    }

    /// [`Message::encode_to_vec`] with these options.
    #[inline]
    #[must_use]
    pub fn encode_to_vec(self, message: &impl Message) -> Vec<u8> {
        self.partial(true).encode_message(false, message, to_vec_or_panic)
    }

    /// [`Message::try_encode_to_vec`] with these options.
    #[inline]
    pub fn try_encode_to_vec(self, message: &impl Message) -> Result<Vec<u8>, EncodeError> {
        self.encode_message(false, message, |encoded| encoded.map(Encoded::into_vec))
    }

    /// [`Message::encode`] with these options.
    #[inline]
    pub fn encode(self, message: &impl Message, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        self.encode_message(false, message, |encoded| encoded?.into_buffer(buffer))
    }

    /// [`Message::encode_delimited`] with these options.
    #[inline]
    pub fn encode_delimited(self, message: &impl Message, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        self.encode_message(true, message, |encoded| encoded?.into_buffer(buffer))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_vec_or_panic(encoded: Result<Encoded<'_>, EncodeError>) -> Vec<u8> {
    encoded.map_or_else(|error| cannot_encode(error), Encoded::into_vec)
}

#[cold]
fn cannot_encode(error: EncodeError) -> ! {
    panic!("cannot encode: {error}; `try_encode_to_vec` gives this as an error")
}

impl<B: BufMut> CodedWriter<B> {
    /// Writes the length of `message`, and its fields. Fails as [`Message::encode`] does.
    pub fn write_message(&mut self, message: &impl Message) -> Result<&mut Self, EncodeError> {
        message.encode_delimited(&mut self.0).map(|()| self)
    }

    /// Writes the fields of `message`, with no length. Fails as [`Message::encode`] does.
    pub fn write_fields(&mut self, message: &impl Message) -> Result<&mut Self, EncodeError> {
        message.encode(&mut self.0).map(|()| self)
    }
}
