//! The error of reading a stream of records.

use super::framing::{Limit, Position};
use crate::{DecodeError, DecodeErrorKind};
use std::{boxed::Box, error::Error, fmt, io};

/// Why a record could not be read. A clean end is not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StreamErrorKind {
    /// The stream ends inside the record, as when its writer was stopped.
    Torn,
    /// The record's length is not a varint of at most 5 bytes, or its tag or its message is not valid.
    Corrupt,
    /// The record is past a limit: on its length, or on the depth or memory of its message.
    OverLimit,
    /// The source failed; [`StreamError::io_error`] has the cause.
    Io,
}

#[derive(Debug)]
pub(super) enum Fault {
    TornPrefix,
    TornMessage {
        found: usize,
        len: usize,
    },
    TornField,
    Prefix,
    /// A field of the outer message is malformed.
    Field(DecodeError),
    OtherFields(Limit),
    TooLarge {
        len: u64,
        limit: Limit,
    },
    Message(DecodeError),
    Io(io::Error),
}

/// A record that could not be read, with the cause and the place.
///
/// ```
/// use tagwire::stream::{DelimitedReader, Position, StreamErrorKind};
///
/// let mut reader = DelimitedReader::new(&b"\x01a\x03bc"[..]);
/// reader.read_bytes()?;
/// let error = reader.read_bytes().unwrap_err();
/// assert_eq!(error.kind(), StreamErrorKind::Torn);
/// assert_eq!(error.position(), Some(Position { index: 1, offset: 2 }));
/// assert_eq!(error.to_string(), "record 1 at byte 2: the stream ends after 2 of the message's 3 bytes");
/// # Ok::<(), tagwire::stream::StreamError>(())
/// ```
pub struct StreamError(Box<(Option<Position>, Fault)>);

impl StreamError {
    pub(super) fn new(position: Option<Position>, fault: Fault) -> Self {
        Self(Box::new((position, fault)))
    }

    /// What went wrong.
    pub fn kind(&self) -> StreamErrorKind {
        use DecodeErrorKind::{TooDeep, TooMuchMemory};
        match &self.0.1 {
            Fault::TornPrefix | Fault::TornMessage { .. } | Fault::TornField => StreamErrorKind::Torn,
            Fault::TooLarge { .. } | Fault::OtherFields(_) => StreamErrorKind::OverLimit,
            Fault::Message(error) | Fault::Field(error) if matches!(error.kind(), TooDeep | TooMuchMemory) => {
                StreamErrorKind::OverLimit
            }
            Fault::Prefix | Fault::Field(_) | Fault::Message(_) => StreamErrorKind::Corrupt,
            Fault::Io(_) => StreamErrorKind::Io,
        }
    }

    /// The record's index and offset. It is `None` only for an error made from an `io::Error`, as tokio-util makes
    /// them without asking the codec.
    pub fn position(&self) -> Option<Position> {
        self.0.0
    }

    /// If the record is whole but its message was refused, why. Reading can then go on with the next record.
    pub fn decode_error(&self) -> Option<&DecodeError> {
        if let Fault::Message(error) = &self.0.1 { Some(error) } else { None }
    }

    /// If the source failed, its error.
    pub fn io_error(&self) -> Option<&io::Error> {
        if let Fault::Io(error) = &self.0.1 { Some(error) } else { None }
    }
}

impl fmt::Display for StreamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Position { index, offset }) = self.position() {
            write!(f, "record {index} at byte {offset}: ")?;
        }
        match &self.0.1 {
            Fault::TornPrefix => f.write_str("the stream ends inside the length prefix"),
            Fault::TornMessage { found, len } => {
                write!(f, "the stream ends after {found} of the message's {len} bytes")
            }
            Fault::Prefix => f.write_str("the length prefix runs past 5 bytes"),
            Fault::TooLarge { len, limit } => {
                write!(f, "{len} bytes is over the limit of {}; raise it with {}", limit.bytes, limit.option)
            }
            Fault::TornField => f.write_str("the stream ends inside a field"),
            Fault::OtherFields(Limit { bytes, option }) => {
                write!(
                    f,
                    "the other fields are over the limit of {bytes} bytes; take them out, or raise it with {option}"
                )
            }
            Fault::Message(error) | Fault::Field(error) => error.fmt(f),
            Fault::Io(error) => write!(f, "read failed: {error}"),
        }
    }
}

impl fmt::Debug for StreamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StreamError({self})")
    }
}

/// The text includes the cause, so there is no source. [`decode_error`](Self::decode_error) and
/// [`io_error`](Self::io_error) give it.
impl Error for StreamError {}

impl From<io::Error> for StreamError {
    fn from(error: io::Error) -> Self {
        Self::new(None, Fault::Io(error))
    }
}

impl From<StreamError> for io::Error {
    fn from(error: StreamError) -> Self {
        let kind = match (&error.0.1, error.kind()) {
            (Fault::Io(source), _) => source.kind(),
            (_, StreamErrorKind::Torn) => io::ErrorKind::UnexpectedEof,
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
