//! Reads one large message, giving out the elements of one repeated field and keeping the other fields.
//!
//! An element is a length-delimited record behind a tag, so the buffering is that of [`DelimitedReader`].

use super::error::{Fault, StreamError};
use super::framing::{Frame, Limit, Position};
use super::reader::{DelimitedReader, is_final};
use crate::wire::{CodedReader, WireType, assert_field_number};
use crate::{Arena, Decode, DecodeError, DecodeErrorKind, DecodeOptions, DecodeShared, UnknownFields};
use std::{fmt, io::Read, iter};

/// A group has no length, so it is scanned again as more arrives. Past this size, only once twice as much has.
const RESCANNED: usize = 256;

/// Reads the elements of one repeated field of a message, one at a time, however large the message is.
///
/// The elements are messages, strings or bytes. It holds 64 KiB or the largest field so far, and the message's other
/// fields, which it keeps encoded. It buffers, so give it a `File` and not a `BufReader`.
///
/// ```
/// use tagwire::{Message, stream::FieldReader};
///
/// #[derive(Message)]
/// struct Packet { #[field(1)] time: u64 }
///
/// #[derive(Message)]
/// struct Trace { #[field(1)] packets: Vec<Packet>, #[field(2)] host: String }
///
/// let file = Trace { packets: vec![Packet { time: 5 }], host: "a".into() }.encode_to_vec();
/// let mut reader = FieldReader::new(&file[..], Trace::PACKETS_FIELD_NUMBER);
/// while let Some(packet) = reader.read::<Packet>()? {
///     assert_eq!(packet.time, 5);
/// }
/// assert_eq!(Trace::decode(reader.other_fields().as_bytes())?.host, "a");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// Each way to read gives `None` at the end of the message, and fails as those of [`DelimitedReader`] do.
pub struct FieldReader<'r, R> {
    records: DelimitedReader<'r, R>,
    number: u32,
    others: UnknownFields,
}

/// The next field of the message.
enum Next {
    /// An element, or another field, that is whole in the buffer.
    Whole { frame: Frame, is_element: bool },
    /// More bytes are needed. The frame is known once a length has arrived.
    Partial(Option<Frame>),
}

impl<R: Read> FieldReader<'static, R> {
    /// A reader of the field with this `number`, with the default limits.
    ///
    /// # Panics
    ///
    /// If `number` is 0 or above [`MAX_FIELD_NUMBER`](crate::wire::MAX_FIELD_NUMBER).
    #[track_caller]
    pub fn new(source: R, number: u32) -> Self {
        Self::with_options(source, number, DecodeOptions::new())
    }
}

impl<'r, R: Read> FieldReader<'r, R> {
    /// [`new`](FieldReader::new) with `options` for each element. The limits on size and depth also bound each other
    /// field, and [`max_memory`](DecodeOptions::max_memory) all that are kept.
    #[track_caller]
    pub fn with_options(source: R, number: u32, options: DecodeOptions<'r>) -> Self {
        assert_field_number(number);
        Self { records: DelimitedReader::with_options(source, options), number, others: UnknownFields::new() }
    }

    /// The remaining elements as messages of type `M`. It goes on after one that does not decode, and ends after any
    /// other error.
    pub fn messages<M: DecodeShared>(&mut self) -> impl Iterator<Item = Result<M, StreamError>> + use<'_, 'r, R, M> {
        let mut ended = false;
        iter::from_fn(move || {
            let next = match ended {
                true => None,
                false => self.next_element().and_then(|frame| self.records.decode(frame, M::from_copied)).transpose(),
            };
            ended = is_final(&next);
            next
        })
    }

    /// Reads the next element. Its `&str`, `&[u8]` and `Cow` fields borrow from the reader.
    #[inline]
    pub fn read<'de, M: Decode<'de>>(&'de mut self) -> Result<Option<M>, StreamError> {
        let frame = self.next_element()?;
        self.records.decode(frame, |options, bytes| options.decode(bytes))
    }

    /// [`read`](Self::read) for a message that needs an arena.
    #[inline]
    pub fn read_in<'de, M: Decode<'de>>(&'de mut self, arena: &'de Arena) -> Result<Option<M>, StreamError> {
        let frame = self.next_element()?;
        self.records.decode(frame, |options, bytes| options.decode_in(bytes, arena))
    }

    /// Reads the next element as it is: a string, bytes, or an encoded message.
    #[inline]
    pub fn read_bytes(&mut self) -> Result<Option<&[u8]>, StreamError> {
        let frame = self.next_element()?;
        self.records.decode(frame, |_, bytes| Ok(bytes))
    }

    /// The fields that have been passed on the way, in their order. Once the end is reached, their bytes decode as the
    /// message without its elements.
    pub fn other_fields(&self) -> &UnknownFields {
        &self.others
    }

    /// Takes those fields out, so that a message with many can be read in constant memory too.
    pub fn take_other_fields(&mut self) -> UnknownFields {
        core::mem::take(&mut self.others)
    }

    /// The number of elements that have been read, and the offset of the next field.
    pub fn position(&self) -> Position {
        self.records.position()
    }

    /// Reads until the buffer starts with a whole element.
    fn next_element(&mut self) -> Result<Option<Frame>, StreamError> {
        loop {
            match self.peek()? {
                Next::Whole { frame, is_element: true } => return Ok(Some(frame)),
                Next::Whole { frame, is_element: false } => self.keep(frame.end)?,
                Next::Partial(frame) if self.read_more(frame)? => {}
                Next::Partial(None) if self.records.held().is_empty() => return Ok(None),
                Next::Partial(_) => return Err(self.position().error(Fault::TornField)),
            }
        }
    }

    fn peek(&self) -> Result<Next, StreamError> {
        let (held, position, limit) = (self.records.held(), self.position(), self.records.limit());
        let mut reader = CodedReader::new(held);
        let admit = |len: usize| match len > limit.bytes.max(RESCANNED) {
            true => Err(position.error(Fault::TooLarge { len: len as u64, limit })),
            false => Ok(len),
        };
        let partial = |error: DecodeError| match error.kind() {
            DecodeErrorKind::Truncated => admit(held.len()).map(|_| Next::Partial(None)),
            _ => Err(position.error(Fault::Field(error))),
        };
        match reader.read_tag() {
            Ok(None) => Ok(Next::Partial(None)),
            Ok(Some((number, WireType::Len))) => Ok(match position.frame(held, reader.position(), limit)? {
                Some(frame) if frame.end <= held.len() => Next::Whole { frame, is_element: number == self.number },
                frame => Next::Partial(frame),
            }),
            Ok(Some((number, wire_type))) => {
                match reader.skip_within(&self.records.options.limits, number, wire_type) {
                    Ok(()) => {
                        Ok(Next::Whole { frame: Frame { start: 0, end: admit(reader.position())? }, is_element: false })
                    }
                    Err(error) => partial(error),
                }
            }
            Err(error) => partial(error),
        }
    }

    /// Reads more of a field that has `frame`, if that is known. Gives `false` if the source has nothing more.
    fn read_more(&mut self, frame: Option<Frame>) -> Result<bool, StreamError> {
        let before = self.records.held().len();
        let wanted = if frame.is_none() && before > RESCANNED { before.saturating_mul(2) } else { before + 1 };
        while self.records.held().len() < wanted && self.records.fill(frame.map_or(usize::MAX, |frame| frame.end))? {}
        Ok(self.records.held().len() > before)
    }

    /// Moves the first `len` bytes of the buffer, which are one field, to the other fields.
    fn keep(&mut self, len: usize) -> Result<(), StreamError> {
        let limit = Limit { bytes: self.records.options.limits.memory_for(0), option: "DecodeOptions::max_memory" };
        let kept = self.others.as_bytes().len();
        // One field is always accepted, so that taking the others out lets reading go on.
        if kept > 0 && kept.saturating_add(len) > limit.bytes {
            return Err(self.position().error(Fault::OtherFields(limit)));
        }
        self.others.append(&self.records.held()[..len]);
        self.records.skip(len);
        Ok(())
    }
}

impl<R> fmt::Debug for FieldReader<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FieldReader")
            .field("number", &self.number)
            .field("records", &self.records)
            .finish_non_exhaustive()
    }
}
