//! The entry to encoding: its options, and the ways from the writer's scratch memory to the output.

use super::api::Message;
use super::codec::encode_fields;
use crate::raw::copy::CopyFrom;
use crate::wire::CodedWriter;
use crate::wire::error::EncodeError;
use crate::wire::sink::{Sink, Tag};
use crate::wire::writer::{Distance, Writer};
use alloc::vec::Vec;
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
        Self { deterministic: false }
    }

    /// Whether to write the entries of hash maps in the order of their keys, as Google's C++ does when asked. Equal
    /// messages then give equal bytes. Other maps are always in that order.
    pub const fn deterministic(mut self, deterministic: bool) -> Self {
        self.deterministic = deterministic;
        self
    }

    /// Encodes the fields that `put` puts, behind their length if `delimited`, and lends the result to `finish`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode_with<'a, R>(
        self,
        delimited: bool,
        put: impl FnOnce(Distance, &mut Writer<'a>) -> Distance,
        finish: impl FnOnce(Result<Encoded<'_>, EncodeError>) -> R,
    ) -> R {
        #[cfg(feature = "std")]
        let mut scratch = crate::wire::scratch::Scratch::new();
        #[cfg(feature = "std")]
        let writer = scratch.writer();
        #[cfg(not(feature = "std"))]
        let writer = &mut Writer::new();
        let mut start = put(writer.start(self.deterministic), writer);
        let fits = writer.check_len(start);
        if delimited {
            start = writer.close(Tag::NONE, 0, start);
        }
        finish(fits.map(|()| Encoded { writer, start }))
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
        self.encode_with(delimited, |at, w| encode_fields(message, at, w), append)
    }

    /// [`Message::encode_to_vec`] with these options.
    #[inline]
    #[must_use]
    pub fn encode_to_vec(self, message: &impl Message) -> Vec<u8> {
        self.encode_with(false, |at, w| encode_fields(message, at, w), to_vec_or_panic)
    }

    /// [`Message::encode`] with these options.
    #[inline]
    pub fn encode(self, message: &impl Message, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        self.encode_with(false, |at, w| encode_fields(message, at, w), |encoded| encoded?.into_buffer(buffer))
    }

    /// [`Message::encode_delimited`] with these options.
    #[inline]
    pub fn encode_delimited(self, message: &impl Message, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        self.encode_with(true, |at, w| encode_fields(message, at, w), |encoded| encoded?.into_buffer(buffer))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_vec_or_panic(encoded: Result<Encoded<'_>, EncodeError>) -> Vec<u8> {
    encoded.map_or_else(|error| too_large(error), Encoded::into_vec)
}

#[cold]
fn too_large(error: EncodeError) -> ! {
    panic!("cannot encode: {error}; `encode` gives this as an error")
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
