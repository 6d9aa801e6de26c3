//! Messages from a `Buf`, which may be in several pieces, and a delimited message as a `Vec`.

use super::api::{DecodeOwned, Message};
use super::encode::{EncodeOptions, to_vec_or_panic};
use super::options::DecodeOptions;
use crate::raw::spare::is_bytes;
use crate::wire::CodedReader;
use crate::wire::error::{DecodeError, DecodeErrorKind};
use alloc::{format, vec::Vec};
use bytes::Buf;

impl DecodeOptions<'_> {
    /// [`Message::decode_buf`] with these options.
    #[inline]
    pub fn decode_buf<M: DecodeOwned>(&self, buffer: impl Buf) -> Result<M, DecodeError> {
        self.consume::<M, _>(buffer, false, |bytes| self.decode(bytes))
    }

    /// [`Message::merge_buf`] with these options.
    #[inline]
    pub fn merge_buf<M: DecodeOwned>(&self, message: &mut M, buffer: impl Buf) -> Result<(), DecodeError> {
        self.consume::<M, _>(buffer, false, |bytes| self.merge(message, bytes))
    }

    /// [`Message::decode_delimited`] with these options.
    #[inline]
    pub fn decode_delimited<M: DecodeOwned>(&self, buffer: impl Buf) -> Result<M, DecodeError> {
        self.consume::<M, _>(buffer, true, |bytes| self.decode(bytes))
    }

    /// [`Message::merge_delimited`] with these options.
    #[inline]
    pub fn merge_delimited<M: DecodeOwned>(&self, message: &mut M, buffer: impl Buf) -> Result<(), DecodeError> {
        self.consume::<M, _>(buffer, true, |bytes| self.merge(message, bytes))
    }

    /// Decodes one `M` from `buffer`, which its fields may take shares of if it is a `Bytes`.
    #[inline]
    pub(crate) fn decode_slicing<M: DecodeOwned, B: Buf>(
        &self,
        mut buffer: B,
        delimited: bool,
    ) -> Result<M, DecodeError> {
        if !is_bytes::<B>() {
            return self.consume::<M, _>(buffer, delimited, |bytes| self.decode(bytes));
        }
        let len = self.next_len(&mut buffer, delimited).map_err(|error| M::OUTLINE.with_path(error))?;
        self.decode_sharing(buffer.copy_to_bytes(len))
    }

    /// Takes the bytes of one `M` from `buffer`, and shows them to `decode` in one piece.
    #[inline]
    fn consume<M: Message, T>(
        &self,
        mut buffer: impl Buf,
        delimited: bool,
        decode: impl FnOnce(&[u8]) -> Result<T, DecodeError>,
    ) -> Result<T, DecodeError> {
        let len = self.next_len(&mut buffer, delimited).map_err(|error| M::OUTLINE.with_path(error))?;
        let Some(bytes) = buffer.chunk().get(..len) else { return decode(&buffer.copy_to_bytes(len)) };
        let result = decode(bytes);
        buffer.advance(len);
        result
    }

    /// The length of the next message, if it is within the limit on size and `buffer` has all of it.
    #[inline]
    fn next_len(&self, buffer: &mut impl Buf, delimited: bool) -> Result<usize, DecodeError> {
        let len = if delimited { read_varint(buffer)? } else { buffer.remaining() as u64 };
        self.limits.admit(len)?;
        let left = buffer.remaining();
        if len > left as u64 {
            let detail = format!("the length is {len}, but the input ends");
            return Err(DecodeError::new(DecodeErrorKind::Truncated, left, detail));
        }
        Ok(len as usize)
    }
}

/// Takes a varint from `buffer`.
pub(crate) fn read_varint(buffer: &mut impl Buf) -> Result<u64, DecodeError> {
    let (mut bytes, mut count) = ([0; 10], 0);
    while count < bytes.len() && buffer.has_remaining() && (count == 0 || bytes[count - 1] >= 0x80) {
        bytes[count] = buffer.get_u8();
        count += 1;
    }
    CodedReader::new(&bytes[..count]).read_varint()
}

impl EncodeOptions {
    /// [`Message::encode_delimited_to_vec`] with these options.
    #[inline]
    #[must_use]
    pub fn encode_delimited_to_vec(self, message: &impl Message) -> Vec<u8> {
        self.partial(true).encode_message(true, message, to_vec_or_panic)
    }
}
