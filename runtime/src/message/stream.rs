//! One message from a `Read`, or to a `Write`, and the length prefix that every reader of streams parses.

use super::api::{DecodeOwned, Message};
use super::encode::EncodeOptions;
use super::options::DecodeOptions;
use super::outline::Outline;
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

/// The most bytes that a length takes, here as inside a message.
const MAX_PREFIX: usize = 5;

/// The length that some bytes of a stream start with.
pub(crate) enum Prefix {
    /// The length is `len`, and takes `size` bytes.
    Whole { len: u64, size: usize },
    /// The bytes end inside the length, or before it.
    Partial,
    /// The length runs past 5 bytes.
    TooLong,
}

impl Prefix {
    #[inline]
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let mut len = 0;
        for (index, &byte) in bytes.iter().take(MAX_PREFIX).enumerate() {
            len |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                return Self::Whole { len, size: index + 1 };
            }
        }
        if bytes.len() < MAX_PREFIX { Self::Partial } else { Self::TooLong }
    }
}

/// Reads a length prefix a byte at a time, so as not to read past it. Gives `None` at a clean end.
///
/// `read_exact` cannot serve: it reports an end as `UnexpectedEof`, which is also how a decompressor reports a cut
/// file.
fn read_length(reader: &mut impl Read) -> Result<Option<u64>, DecodeError> {
    let (mut prefix, mut size) = ([0; MAX_PREFIX], 0);
    let kind = loop {
        match fill(reader, &mut prefix[size..=size])? {
            [] if size == 0 => return Ok(None),
            [] => break DecodeErrorKind::Truncated,
            _ => size += 1,
        }
        match Prefix::of(&prefix[..size]) {
            Prefix::Whole { len, .. } => return Ok(Some(len)),
            Prefix::Partial => {}
            Prefix::TooLong => break DecodeErrorKind::VarintTooLong,
        }
    };
    Err(DecodeError::new(kind, 0, "in the length prefix".into()))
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
    pub fn write_to(self, message: &impl Message, writer: impl Write) -> io::Result<()> {
        self.encode_message(false, message, |encoded| encoded?.write_to(writer))
    }

    /// [`Message::write_delimited_to`] with these options.
    pub fn write_delimited_to(self, message: &impl Message, writer: impl Write) -> io::Result<()> {
        self.encode_message(true, message, |encoded| encoded?.write_to(writer))
    }
}
