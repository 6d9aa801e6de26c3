//! Reads records from a blocking source, and decodes each where it lies in the buffer.
//!
//! The buffer grows only when one record has filled it, and never past that record's size.

use super::error::{Fault, StreamError};
use super::framing::{Frame, Limit, Position};
use crate::{Arena, Decode, DecodeError, DecodeOptions, DecodeShared};
use std::io::{self, Read};
use std::{fmt, iter::FusedIterator, marker::PhantomData, vec, vec::Vec};

const BUFFER_SIZE: usize = 64 << 10;

/// Reads length-delimited messages, holding 64 KiB or the largest record so far, however long the stream is.
///
/// It buffers, so give it a `File` and not a `BufReader`. It reads ahead: to take one message and leave the rest in the
/// source, use [`read_delimited_from`](crate::Message::read_delimited_from).
///
/// ```
/// use tagwire::{Message, stream::DelimitedReader};
///
/// #[derive(Message)]
/// struct Sale { #[field(1)] cents: u64 }
///
/// let mut file = Vec::new();
/// for cents in [250, 400] {
///     Sale { cents }.write_delimited_to(&mut file)?;
/// }
///
/// let mut total = 0;
/// for sale in DelimitedReader::new(&file[..]).messages::<Sale>() {
///     total += sale?.cents;
/// }
/// assert_eq!(total, 650);
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// Each way to read gives `None` at a clean end, and fails with a [`StreamError`]. A message that does not decode is
/// passed over. After any other error the reader stays where it was, so a call can be repeated once a file has grown
/// or a socket is ready.
pub struct DelimitedReader<'r, R> {
    source: R,
    pub(super) options: DecodeOptions<'r>,
    buffer: Vec<u8>,
    /// The bytes that were read and not yet given out are `buffer[start..end]`.
    start: usize,
    end: usize,
    position: Position,
}

impl<R: Read> DelimitedReader<'static, R> {
    /// A reader with the default limits.
    pub fn new(source: R) -> Self {
        Self::with_options(source, DecodeOptions::new())
    }
}

impl<'r, R: Read> DelimitedReader<'r, R> {
    /// A reader that applies `options` to each record. [`max_size`](DecodeOptions::max_size) bounds its buffer.
    pub fn with_options(source: R, options: DecodeOptions<'r>) -> Self {
        Self { source, options, buffer: vec![0; BUFFER_SIZE], start: 0, end: 0, position: Position::default() }
    }

    /// The remaining records as messages of type `M`, which borrows nothing or is an [`Owned`](crate::Owned).
    pub fn messages<M: DecodeShared>(self) -> Messages<'r, R, M> {
        Messages { reader: self, ended: false, message: PhantomData }
    }

    /// Reads the next message. Its `&str`, `&[u8]` and `Cow` fields borrow from the reader.
    #[inline]
    pub fn read<'de, M: Decode<'de>>(&'de mut self) -> Result<Option<M>, StreamError> {
        let frame = self.next_frame()?;
        self.decode(frame, |options, bytes| options.decode(bytes))
    }

    /// [`read`](Self::read) for a message that needs an arena.
    #[inline]
    pub fn read_in<'de, M: Decode<'de>>(&'de mut self, arena: &'de Arena) -> Result<Option<M>, StreamError> {
        let frame = self.next_frame()?;
        self.decode(frame, |options, bytes| options.decode_in(bytes, arena))
    }

    /// Reads the next message and leaves it encoded, to copy it or to decode it as a dynamic message.
    #[inline]
    pub fn read_bytes(&mut self) -> Result<Option<&[u8]>, StreamError> {
        let frame = self.next_frame()?;
        self.decode(frame, |_, bytes| Ok(bytes))
    }

    /// The place of the next record, counted from where the source was when the reader got it.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Reads until the buffer holds a whole record.
    #[inline(always)]
    fn next_frame(&mut self) -> Result<Option<Frame>, StreamError> {
        loop {
            let (frame, left) = (self.position.frame(self.held(), 0, self.limit())?, self.held().len());
            if frame.is_some_and(|frame| frame.end <= left) {
                return Ok(frame);
            }
            if !self.fill(frame.map_or(usize::MAX, |frame| frame.end))? {
                return self.position.end(left, frame).map(|()| None);
            }
        }
    }

    /// The bytes that were read and not yet given out.
    #[inline(always)]
    pub(super) fn held(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    #[inline(always)]
    pub(super) fn limit(&self) -> Limit {
        Limit::of(&self.options)
    }

    /// Passes `len` held bytes that do not count as a record.
    pub(super) fn skip(&mut self, len: usize) {
        self.start += len;
        self.position.offset += len as u64;
    }

    /// Passes the held record that has `frame`, if there is one, and gives what `decode` makes of its message.
    #[inline(always)]
    pub(super) fn decode<'de, T>(
        &'de mut self,
        frame: Option<Frame>,
        decode: impl FnOnce(&DecodeOptions<'r>, &'de [u8]) -> Result<T, DecodeError>,
    ) -> Result<Option<T>, StreamError> {
        let Some(frame) = frame else { return Ok(None) };
        let bytes = &self.buffer[self.start + frame.start..self.start + frame.end];
        let position = self.position.pass(frame);
        self.start += frame.end;
        decode(&self.options, bytes).map(Some).map_err(|error| position.error(Fault::Message(error)))
    }

    /// Reads more of a record that takes at most `most` bytes. Gives `false` at the end of the source.
    #[inline(never)]
    pub(super) fn fill(&mut self, most: usize) -> Result<bool, StreamError> {
        let position = self.position;
        let failed = |error| position.error(Fault::Io(error));
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.buffer.len() {
            let size = most.min(self.end.saturating_mul(2));
            self.buffer.try_reserve_exact(size - self.end).map_err(|error| failed(error.into()))?;
            self.buffer.resize(size, 0);
        }
        loop {
            match self.source.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.inspect(|count| self.end += count).map(|count| count > 0).map_err(failed),
            }
        }
    }
}

/// Whether an iterator ends with `next`. It goes on only after a message, or after one that did not decode.
pub(super) fn is_final<M>(next: &Option<Result<M, StreamError>>) -> bool {
    next.as_ref().is_none_or(|next| next.as_ref().is_err_and(|error| error.decode_error().is_none()))
}

impl<R> fmt::Debug for DelimitedReader<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DelimitedReader").field("position", &self.position).finish_non_exhaustive()
    }
}

/// The iterator of [`DelimitedReader::messages`]. It goes on after a message that does not decode, and ends after any
/// other error.
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct Messages<'r, R, M> {
    reader: DelimitedReader<'r, R>,
    ended: bool,
    message: PhantomData<fn() -> M>,
}

impl<R, M> Messages<'_, R, M> {
    /// The place of the next record.
    pub fn position(&self) -> Position {
        self.reader.position
    }
}

impl<R: Read, M: DecodeShared> Iterator for Messages<'_, R, M> {
    type Item = Result<M, StreamError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let next = self.reader.next_frame().and_then(|frame| self.reader.decode(frame, M::from_copied)).transpose();
        self.ended = is_final(&next);
        next
    }
}

impl<R: Read, M: DecodeShared> FusedIterator for Messages<'_, R, M> {}
