//! Our methods under prost's names and signatures.

use crate::{DecodeError, DecodeErrorKind, DecodeOwned, EncodeError, wire::CodedReader};
use alloc::vec::Vec;
use bytes::{Buf, BufMut};

/// The methods of `prost::Message`, for every owned message. Import this trait or [ours](trait@crate::Message), not
/// both.
///
/// Input that is in one piece is not copied first. `Bytes` fields are copied out of it; to slice them from it, use
/// [`decode_shared`](crate::Message::decode_shared). Each method fails as its namesake in our trait does.
///
/// ```
/// use tagwire::prost::{Message, bytes::Buf, types::Duration};
///
/// let bytes = Duration { seconds: 5, nanos: 0 }.encode_length_delimited_to_vec();
/// assert_eq!(bytes, [2, 0x08, 5]);
/// assert_eq!(Duration::decode_length_delimited(bytes[..2].chain(&bytes[2..]))?.seconds, 5);
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
pub trait Message: Sized {
    /// The size of the encoded message.
    fn encoded_len(&self) -> usize;
    /// Appends the message to `buffer`.
    fn encode(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError>;
    /// Encodes the message.
    fn encode_to_vec(&self) -> Vec<u8>;
    /// Appends the message's length, and then the message.
    fn encode_length_delimited(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError>;
    /// Encodes the message's length, and then the message.
    fn encode_length_delimited_to_vec(&self) -> Vec<u8>;
    /// Decodes all of `buffer`.
    fn decode(buffer: impl Buf) -> Result<Self, DecodeError>;
    /// Decodes a length and a message of that length, and leaves the rest in `buffer`.
    fn decode_length_delimited(buffer: impl Buf) -> Result<Self, DecodeError>;
    /// Decodes all of `buffer` into this message.
    fn merge(&mut self, buffer: impl Buf) -> Result<(), DecodeError>;
    /// Decodes a length and a message of that length into this message, and leaves the rest in `buffer`.
    fn merge_length_delimited(&mut self, buffer: impl Buf) -> Result<(), DecodeError>;
    /// Clears every field.
    fn clear(&mut self);
}

impl<M: DecodeOwned> Message for M {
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
        let mut bytes = Vec::new();
        match crate::EncodeOptions::new().partial(true).encode_delimited(self, &mut bytes) {
            Ok(()) => bytes,
            Err(error) => panic!("{error}"),
        }
    }

    #[inline]
    fn decode(mut buffer: impl Buf) -> Result<Self, DecodeError> {
        let length = buffer.remaining();
        consume(&mut buffer, length, |bytes| crate::Message::decode(bytes))
    }

    #[inline]
    fn decode_length_delimited(mut buffer: impl Buf) -> Result<Self, DecodeError> {
        let length = read_length(&mut buffer)?;
        consume(&mut buffer, length, |bytes| crate::Message::decode(bytes))
    }

    #[inline]
    fn merge(&mut self, mut buffer: impl Buf) -> Result<(), DecodeError> {
        let length = buffer.remaining();
        consume(&mut buffer, length, |bytes| crate::Message::merge(self, bytes))
    }

    #[inline]
    fn merge_length_delimited(&mut self, mut buffer: impl Buf) -> Result<(), DecodeError> {
        let length = read_length(&mut buffer)?;
        consume(&mut buffer, length, |bytes| crate::Message::merge(self, bytes))
    }

    #[inline]
    fn clear(&mut self) {
        crate::Message::clear(self);
    }
}

/// Takes the next `length` bytes of `buffer`, which has them, and shows them to `read` in one piece.
#[inline]
fn consume<T>(buffer: &mut impl Buf, length: usize, read: impl FnOnce(&[u8]) -> T) -> T {
    let Some(bytes) = buffer.chunk().get(..length) else { return read(&buffer.copy_to_bytes(length)) };
    let result = read(bytes);
    buffer.advance(length);
    result
}

/// Takes a length from `buffer`, and fails unless that many bytes follow.
fn read_length(buffer: &mut impl Buf) -> Result<usize, DecodeError> {
    let (mut prefix, mut count) = ([0; 10], 0);
    while count < prefix.len() && buffer.has_remaining() && (count == 0 || prefix[count - 1] >= 0x80) {
        prefix[count] = buffer.get_u8();
        count += 1;
    }
    let length = usize::try_from(CodedReader::new(&prefix[..count]).read_varint()?).ok();
    let left = buffer.remaining();
    length.filter(|length| *length <= left).ok_or_else(|| {
        DecodeError::new(DecodeErrorKind::Truncated, count + left, "the message is shorter than its length".into())
    })
}

/// The names of a message's type, as in `prost::Name`. Every message has them.
///
/// ```
/// use tagwire::prost::{Name, types::Duration};
///
/// assert_eq!(Duration::full_name(), "google.protobuf.Duration");
/// assert_eq!(Duration::type_url(), "type.googleapis.com/google.protobuf.Duration");
/// ```
#[cfg(feature = "reflect")]
pub trait Name {
    /// The name with its package.
    fn full_name() -> alloc::string::String;

    /// The URL that an `Any` has for this type.
    fn type_url() -> alloc::string::String {
        alloc::format!("type.googleapis.com/{}", Self::full_name())
    }
}

#[cfg(feature = "reflect")]
impl<M: crate::Message> Name for M {
    fn full_name() -> alloc::string::String {
        M::descriptor().full_name().into()
    }
}
