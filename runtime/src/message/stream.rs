//! One message from a `Read`, or to a `Write`.

use super::api::{DecodeOwned, Message};
use super::encode::EncodeOptions;
use super::options::DecodeOptions;
use crate::wire::CodedReader;
use crate::wire::error::{DecodeError, DecodeErrorKind};
use alloc::{format, vec::Vec};
use std::io::{self, Read, Write};

/// The most that is allocated for a message before its bytes arrive.
const TRUSTED_LENGTH: usize = 64 << 10;

/// Appends at most `limit` bytes of `reader` to `bytes`.
fn read_up_to(reader: impl Read, limit: u64, bytes: &mut Vec<u8>) -> Result<(), DecodeError> {
    reader.take(limit).read_to_end(bytes).map(drop).map_err(|error| DecodeError::io(error, bytes.len()))
}

/// Reads a length prefix a byte at a time, so as not to read past it. Gives `None` at a clean end.
fn read_length(reader: &mut impl Read) -> Result<Option<u64>, DecodeError> {
    let (mut prefix, mut len) = ([0; 5], 0);
    while len == 0 || prefix[len - 1] >= 0x80 {
        let Some(byte) = prefix.get_mut(len..=len) else {
            return Err(DecodeError::new(DecodeErrorKind::VarintTooLong, 0, "in the length prefix".into()));
        };
        match reader.read_exact(byte) {
            Ok(()) => len += 1,
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(DecodeError::io(error, 0)),
            Err(_) if len == 0 => return Ok(None),
            Err(_) => return Err(DecodeError::new(DecodeErrorKind::Truncated, 0, "in the length prefix".into())),
        }
    }
    CodedReader::new(&prefix).read_varint().map(Some)
}

impl DecodeOptions<'_> {
    fn read_all(&self, reader: impl Read, root: &str) -> Result<Vec<u8>, DecodeError> {
        let mut bytes = Vec::new();
        let read = read_up_to(reader, (self.limits.size as u64).saturating_add(1), &mut bytes);
        read.map(|()| bytes).map_err(|error| error.with_path(root.into()))
    }

    pub(crate) fn read_frame(&self, reader: &mut impl Read) -> Result<Option<Vec<u8>>, DecodeError> {
        let Some(len) = read_length(reader)? else { return Ok(None) };
        self.limits.admit(len)?;
        let mut bytes = Vec::with_capacity(TRUSTED_LENGTH.min(len as usize));
        read_up_to(reader, len, &mut bytes)?;
        if bytes.len() < len as usize {
            let detail = format!("the length is {len}, but the stream ends");
            return Err(DecodeError::new(DecodeErrorKind::Truncated, bytes.len(), detail));
        }
        Ok(Some(bytes))
    }

    /// [`Message::read_from`] with these options.
    pub fn read_from<M: DecodeOwned>(&self, reader: impl Read) -> Result<M, DecodeError> {
        self.decode(&self.read_all(reader, M::OUTLINE.name)?)
    }

    /// [`Message::read_delimited_from`] with these options.
    pub fn read_delimited_from<M: DecodeOwned>(&self, reader: &mut impl Read) -> Result<Option<M>, DecodeError> {
        let frame = self.read_frame(reader).map_err(|error| error.with_path(M::OUTLINE.name.into()))?;
        frame.map(|bytes| self.decode(&bytes)).transpose()
    }
}

impl EncodeOptions {
    /// [`Message::write_to`] with these options.
    pub fn write_to(self, message: &impl Message, mut writer: impl Write) -> io::Result<()> {
        self.encode_with(
            false,
            |at, w| message.put_fields(at, w),
            |encoded| encoded?.drain(|piece| writer.write_all(piece)),
        )
    }

    /// [`Message::write_delimited_to`] with these options.
    pub fn write_delimited_to(self, message: &impl Message, mut writer: impl Write) -> io::Result<()> {
        self.encode_with(
            true,
            |at, w| message.put_fields(at, w),
            |encoded| encoded?.drain(|piece| writer.write_all(piece)),
        )
    }
}
