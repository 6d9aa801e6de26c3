//! Writes one large message, an element of its repeated field at a time.

use crate::wire::{CodedWriter, MAX_MESSAGE_SIZE, WireType, varint};
use crate::{EncodeOptions, Message, UnknownFields};
use std::io::{self, BufWriter, Write};
use std::vec::Vec;

const BUFFER_SIZE: usize = 64 << 10;

/// Writes a message whose repeated field is too large to hold, one element at a time.
///
/// The elements are messages, strings or bytes. Each may take up to protobuf's 2 GiB - 1, and the whole has no limit.
/// It buffers, so give it a `File` and not a `BufWriter`, and call [`finish`](Self::finish).
///
/// ```
/// use tagwire::{Message, stream::FieldWriter};
///
/// #[derive(Message)]
/// struct Packet { #[field(1)] time: u64 }
///
/// #[derive(Message)]
/// struct Trace { #[field(1)] packets: Vec<Packet>, #[field(2)] host: String }
///
/// let mut writer = FieldWriter::new(Vec::new(), Trace::PACKETS_FIELD_NUMBER);
/// for time in 0..3 {
///     writer.write(&Packet { time })?;
/// }
/// writer.write_fields(&Trace { packets: Vec::new(), host: "a".into() })?;
/// let trace = Trace::decode(&writer.finish()?)?;
/// assert_eq!((trace.packets.len(), &*trace.host), (3, "a"));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// Each way to write fails if the destination does. If a message cannot be encoded, none of it is written, and the
/// writer can go on.
#[derive(Debug)]
#[must_use = "call `finish` to learn whether the last bytes were written"]
pub struct FieldWriter<W: Write> {
    destination: BufWriter<W>,
    /// The encoded tag of each element.
    tag: Vec<u8>,
    options: EncodeOptions,
}

impl<W: Write> FieldWriter<W> {
    /// A writer of the field with this `number`.
    ///
    /// # Panics
    ///
    /// If `number` is 0 or above [`MAX_FIELD_NUMBER`](crate::wire::MAX_FIELD_NUMBER).
    #[track_caller]
    pub fn new(destination: W, number: u32) -> Self {
        Self::with_options(destination, number, EncodeOptions::new())
    }

    /// [`new`](Self::new) with `options` for each message.
    #[track_caller]
    pub fn with_options(destination: W, number: u32, options: EncodeOptions) -> Self {
        let mut tag = CodedWriter::new(Vec::new());
        tag.write_tag(number, WireType::Len);
        Self { destination: BufWriter::with_capacity(BUFFER_SIZE, destination), tag: tag.into_inner(), options }
    }

    /// Appends an element.
    pub fn write(&mut self, element: &impl Message) -> io::Result<()> {
        self.options.write_delimited_to(element, Tagged { tag: &self.tag, destination: &mut self.destination })
    }

    /// Appends an element as it is: a string, bytes, or an encoded message.
    pub fn write_bytes(&mut self, element: &[u8]) -> io::Result<()> {
        if element.len() > MAX_MESSAGE_SIZE {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the element is past protobuf's limit of 2 GiB - 1",
            ));
        }
        self.destination.write_all(&self.tag)?;
        self.destination.write_all(varint::encode(element.len() as u64, &mut [0; 10]))?;
        self.destination.write_all(element)
    }

    /// Appends the fields of `message`, which has the type of the whole. They merge with any that were written before.
    pub fn write_fields(&mut self, message: &impl Message) -> io::Result<()> {
        self.options.write_to(message, &mut self.destination)
    }

    /// Appends the [`other_fields`](super::FieldReader::other_fields) of a reader.
    pub fn write_other_fields(&mut self, fields: &UnknownFields) -> io::Result<()> {
        self.destination.write_all(fields.as_bytes())
    }

    /// Writes what is buffered, and flushes the destination.
    pub fn flush(&mut self) -> io::Result<()> {
        self.destination.flush()
    }

    /// Flushes, and gives the destination back. Dropping the writer also writes what is buffered, but hides an error.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        Ok(self.destination.into_inner()?)
    }
}

/// Writes a tag before the first bytes that it is given, so a message that fails to encode leaves no tag behind.
struct Tagged<'a, W> {
    tag: &'a [u8],
    destination: W,
}

impl<W: Write> Write for Tagged<'_, W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.destination.write_all(core::mem::take(&mut self.tag))?;
        self.destination.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.destination.flush()
    }
}
