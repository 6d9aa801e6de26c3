//! Our methods under prost's names and signatures.

use crate::message::buf;
use crate::wire::{CodedWriter, varint};
use crate::{DecodeError, DecodeErrorKind, DecodeOptions, DecodeOwned, EncodeError};
use alloc::vec::Vec;
use bytes::{Buf, BufMut};

/// The methods of `prost::Message`, for every owned message. Import this trait or [ours](trait@crate::Message), not
/// both.
///
/// Input that is in one piece is not copied first. Decoding a `Bytes` or a `&mut Bytes` slices `Bytes` fields from it, as
/// [`decode_shared`](crate::Message::decode_shared) does. Each method fails as its namesake in our trait does.
///
/// ```
/// use tagwire::prost::{Message, bytes::Buf, types::Duration};
///
/// let bytes = Duration { seconds: 5, nanos: 0 }.encode_length_delimited_to_vec();
/// assert_eq!(bytes, [2, 0x08, 5]);
/// assert_eq!(Duration::decode_length_delimited(bytes[..2].chain(&bytes[2..]))?.seconds, 5);
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
pub trait Message: Send + Sync {
    /// The size of the encoded message.
    fn encoded_len(&self) -> usize;
    /// Appends the message to `buffer`.
    fn encode(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError>
    where
        Self: Sized;
    /// Encodes the message.
    fn encode_to_vec(&self) -> Vec<u8>
    where
        Self: Sized;
    /// Appends the message's length, and then the message.
    fn encode_length_delimited(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError>
    where
        Self: Sized;
    /// Encodes the message's length, and then the message.
    fn encode_length_delimited_to_vec(&self) -> Vec<u8>
    where
        Self: Sized;
    /// Decodes all of `buffer`.
    fn decode(buffer: impl Buf) -> Result<Self, DecodeError>
    where
        Self: Sized;
    /// Decodes a length and a message of that length, and leaves the rest in `buffer`.
    fn decode_length_delimited(buffer: impl Buf) -> Result<Self, DecodeError>
    where
        Self: Sized;
    /// Decodes all of `buffer` into this message.
    fn merge(&mut self, buffer: impl Buf) -> Result<(), DecodeError>
    where
        Self: Sized;
    /// Decodes a length and a message of that length into this message, and leaves the rest in `buffer`.
    fn merge_length_delimited(&mut self, buffer: impl Buf) -> Result<(), DecodeError>
    where
        Self: Sized;
    /// Clears every field.
    fn clear(&mut self);
}

impl<M: DecodeOwned + Send + Sync> Message for M {
    #[inline]
    fn encoded_len(&self) -> usize {
        crate::Message::encoded_len(self)
    }

    #[inline]
    fn encode(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        crate::Message::encode(self, buffer)
    }

    #[inline]
    fn encode_to_vec(&self) -> Vec<u8> {
        crate::Message::encode_to_vec(self)
    }

    #[inline]
    fn encode_length_delimited(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        self.encode_delimited(buffer)
    }

    #[inline]
    fn encode_length_delimited_to_vec(&self) -> Vec<u8> {
        self.encode_delimited_to_vec()
    }

    #[inline]
    fn decode(buffer: impl Buf) -> Result<Self, DecodeError> {
        DecodeOptions::DEFAULT.decode_slicing(buffer, false)
    }

    #[inline]
    fn decode_length_delimited(buffer: impl Buf) -> Result<Self, DecodeError> {
        DecodeOptions::DEFAULT.decode_slicing(buffer, true)
    }

    #[inline]
    fn merge(&mut self, buffer: impl Buf) -> Result<(), DecodeError> {
        self.merge_buf(buffer)
    }

    #[inline]
    fn merge_length_delimited(&mut self, buffer: impl Buf) -> Result<(), DecodeError> {
        self.merge_delimited(buffer)
    }

    #[inline]
    fn clear(&mut self) {
        crate::Message::clear(self);
    }
}

/// The bytes that `length` takes in front of a message.
pub fn length_delimiter_len(length: usize) -> usize {
    varint::len(length as u64)
}

/// Appends `length` as it goes in front of a message. Fails, and writes nothing, if it does not fit.
pub fn encode_length_delimiter(length: usize, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
    let (len, room) = (length_delimiter_len(length), buffer.remaining_mut());
    if len > room {
        return Err(EncodeError::new(len, Some(room)));
    }
    CodedWriter::new(buffer).write_varint(length as u64);
    Ok(())
}

/// Takes the length in front of a message. Fails if it is not a whole varint, or is past `usize::MAX`.
///
/// ```
/// use tagwire::prost::{decode_length_delimiter, encode_length_delimiter, length_delimiter_len};
///
/// let mut bytes = Vec::new();
/// encode_length_delimiter(300, &mut bytes)?;
/// assert_eq!((bytes.len(), decode_length_delimiter(&bytes[..])?), (length_delimiter_len(300), 300));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decode_length_delimiter(mut buffer: impl Buf) -> Result<usize, DecodeError> {
    let length = buf::read_varint(&mut buffer)?;
    usize::try_from(length)
        .map_err(|_| DecodeError::new(DecodeErrorKind::TooLarge, 0, alloc::format!("the length is {length}")))
}

/// The names of a message's type, as in `prost::Name`. Every [`Message`] has them.
///
/// ```
/// use tagwire::prost::{Name, types::Duration};
///
/// assert_eq!((Duration::PACKAGE, Duration::NAME), ("google.protobuf", "Duration"));
/// assert_eq!(Duration::full_name(), "google.protobuf.Duration");
/// assert_eq!(Duration::type_url(), "type.googleapis.com/google.protobuf.Duration");
/// ```
#[cfg(feature = "reflect")]
pub trait Name: Message {
    /// The name without its package, the messages around it, or type arguments.
    const NAME: &'static str;
    /// The package, or `""`.
    const PACKAGE: &'static str;

    /// The name with its package.
    fn full_name() -> alloc::string::String;

    /// The URL that an `Any` has for this type.
    fn type_url() -> alloc::string::String;
}

#[cfg(feature = "reflect")]
impl<M: DecodeOwned + Send + Sync> Name for M {
    const NAME: &'static str = {
        let full_name = M::SPEC.header.full_name;
        let mut start = full_name.len();
        while start > 0 && full_name.as_bytes()[start - 1] != b'.' {
            start -= 1;
        }
        full_name.split_at(start).1
    };
    const PACKAGE: &'static str = M::SPEC.header.package;

    fn full_name() -> alloc::string::String {
        M::descriptor().full_name().into()
    }

    fn type_url() -> alloc::string::String {
        M::descriptor().type_url()
    }
}
