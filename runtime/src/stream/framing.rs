//! Finds records in buffered bytes, and counts them. The blocking reader and the async codec share it.
//!
//! A length is only compared with the bytes that have arrived, so a false one allocates nothing.

use super::error::{Fault, StreamError};
use crate::message::stream::Prefix;

/// The place of a record in its stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The number of records before it. A [`FieldReader`](super::FieldReader) counts only its elements.
    pub index: u64,
    /// The number of bytes before its length prefix, or before its tag if it is a field.
    pub offset: u64,
}

/// The most that a record's message may take, and the option that says so.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub(super) bytes: usize,
    pub(super) option: &'static str,
}

impl Limit {
    pub(super) fn of(options: &crate::DecodeOptions<'_>) -> Self {
        Self { bytes: options.limits.size, option: "DecodeOptions::max_size" }
    }
}

/// Where a record's message starts and ends, counted from the record's first byte.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Position {
    /// The frame of the record here, whose length follows `tag` bytes, if `bytes` hold all of that length. They may not
    /// hold all of its message.
    #[inline]
    pub(super) fn frame(self, bytes: &[u8], tag: usize, limit: Limit) -> Result<Option<Frame>, StreamError> {
        match Prefix::of(&bytes[tag..]) {
            Prefix::Whole { len, .. } if len > limit.bytes as u64 => Err(self.error(Fault::TooLarge { len, limit })),
            Prefix::Whole { len, size } => {
                Ok(Some(Frame { start: tag + size, end: (len as usize).saturating_add(tag + size) }))
            }
            Prefix::Partial => Ok(None),
            Prefix::TooLong => Err(self.error(Fault::Prefix)),
        }
    }

    /// Moves past `frame`, and gives the place that it had.
    #[inline]
    pub(super) fn pass(&mut self, frame: Frame) -> Self {
        core::mem::replace(self, Self { index: self.index + 1, offset: self.offset + frame.end as u64 })
    }

    /// The stream ends here, with `left` bytes that make no whole record. That is an error unless there are none.
    pub(super) fn end(self, left: usize, frame: Option<Frame>) -> Result<(), StreamError> {
        match frame {
            None if left == 0 => Ok(()),
            None => Err(self.error(Fault::TornPrefix)),
            Some(Frame { start, end }) => Err(self.error(Fault::TornMessage { found: left - start, len: end - start })),
        }
    }

    #[cold]
    pub(super) fn error(self, fault: Fault) -> StreamError {
        StreamError::new(Some(self), fault)
    }
}
