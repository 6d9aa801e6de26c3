//! One message from a `Read`, or to a `Write`.

use super::api::{DecodeOwned, Message};
use super::codec::encode_fields;
use super::encode::EncodeOptions;
use super::options::DecodeOptions;
use super::outline::Outline;
use crate::wire::CodedReader;
use crate::wire::error::{DecodeError, DecodeErrorKind};
use alloc::{format, vec::Vec};
use std::io::{self, Read, Write};

/// The most that is allocated for a message before its bytes arrive.
const TRUSTED_LENGTH: usize = 64 << 10;

/// A message of up to this many bytes is read onto the stack.
const SMALL_FRAME: usize = 128;

/// Fills `room` from `reader`, and gives the part that it had bytes for.
#[inline]
fn fill<'r>(reader: &mut impl Read, room: &'r mut [u8]) -> Result<&'r [u8], DecodeError> {
    let mut len = 0;
    while len < room.len() {
        match reader.read(&mut room[len..]) {
            Ok(0) => break,
            Ok(more) => len += more,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(DecodeError::io(error, len)),
        }
    }
    Ok(&room[..len])
}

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
    if len == 1 { Ok(Some(prefix[0].into())) } else { CodedReader::new(&prefix).read_varint().map(Some) }
}

impl DecodeOptions<'_> {
    fn read_all(&self, reader: impl Read, root: &Outline) -> Result<Vec<u8>, DecodeError> {
        let mut bytes = Vec::new();
        let read = read_up_to(reader, (self.limits.size as u64).saturating_add(1), &mut bytes);
        read.map(|()| bytes).map_err(|error| root.with_path(error))
    }

    /// Reads a length and that many bytes, and lends them to `decode`. Gives `None` at a clean end.
    #[inline]
    pub(crate) fn with_frame<T>(
        &self,
        reader: &mut impl Read,
        decode: impl FnOnce(Result<Option<&[u8]>, DecodeError>) -> T,
    ) -> T {
        let (mut small, mut large) = ([0; SMALL_FRAME], Vec::new());
        let frame = read_length(reader).and_then(|len| {
            let Some(len) = len else { return Ok(None) };
            self.limits.admit(len)?;
            let bytes = match small.get_mut(..len as usize) {
                Some(room) => fill(reader, room)?,
                None => {
                    large.reserve_exact(TRUSTED_LENGTH.min(len as usize));
                    read_up_to(reader, len, &mut large)?;
                    &large
                }
            };
            if bytes.len() < len as usize {
                let detail = format!("the length is {len}, but the stream ends");
                return Err(DecodeError::new(DecodeErrorKind::Truncated, bytes.len(), detail));
            }
            Ok(Some(bytes))
        });
        decode(frame)
    }

    /// [`Message::read_from`] with these options.
    pub fn read_from<M: DecodeOwned>(&self, reader: impl Read) -> Result<M, DecodeError> {
        self.decode(&self.read_all(reader, M::OUTLINE)?)
    }

    /// [`Message::read_delimited_from`] with these options.
    pub fn read_delimited_from<M: DecodeOwned>(&self, reader: &mut impl Read) -> Result<Option<M>, DecodeError> {
        self.with_frame(reader, |frame| match frame {
            Ok(Some(bytes)) => self.decode_some(bytes),
            Ok(None) => Ok(None),
            Err(error) => Err(M::OUTLINE.with_path(error)),
        })
    }
}

impl EncodeOptions {
    /// [`Message::write_to`] with these options.
    pub fn write_to(self, message: &impl Message, mut writer: impl Write) -> io::Result<()> {
        self.encode_with(
            false,
            |at, w| encode_fields(message, at, w),
            |encoded| encoded?.drain(|piece| writer.write_all(piece)),
        )
    }

    /// [`Message::write_delimited_to`] with these options.
    pub fn write_delimited_to(self, message: &impl Message, mut writer: impl Write) -> io::Result<()> {
        self.encode_with(
            true,
            |at, w| encode_fields(message, at, w),
            |encoded| encoded?.drain(|piece| writer.write_all(piece)),
        )
    }
}
