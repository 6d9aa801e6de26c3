//! The tokio-util codec. It takes nothing from the buffer until a record is whole, so a cancelled read loses nothing.

use super::error::{Fault, StreamError};
use super::framing::{Frame, Limit, Position};
use crate::{DecodeOptions, DecodeShared, EncodeOptions, Message};
use bytes::{Buf, BytesMut};
use std::{fmt, io, marker::PhantomData};
use tokio_util::codec::{Decoder, Encoder};

const DEFAULT_MAX_FRAME_SIZE: usize = 64 << 20;

/// A tokio-util codec that decodes length-delimited messages of type `M`, and encodes messages of any type.
///
/// `Bytes` and [`SharedStr`](crate::SharedStr) fields are slices of the read buffer, and an [`Owned`](crate::Owned)
/// borrows from it. Decoding fails with a [`StreamError`]; encoding fails as [`Message::encode`] does, and then writes
/// nothing.
///
/// ```
/// use tagwire::{Message, bytes::BytesMut, stream::DelimitedCodec};
/// use tokio_util::codec::{Decoder, Encoder};
///
/// #[derive(Message, Debug, PartialEq)]
/// struct Ping { #[field(1)] id: u32 }
///
/// let (mut codec, mut buffer) = (DelimitedCodec::<Ping>::new(), BytesMut::new());
/// codec.encode(Ping { id: 7 }, &mut buffer)?;
/// assert_eq!(buffer[..], [2, 0x08, 7]);
/// assert_eq!(codec.decode(&mut buffer)?, Some(Ping { id: 7 }));
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use]
pub struct DelimitedCodec<'r, M> {
    decode: DecodeOptions<'r>,
    encode: EncodeOptions,
    max_frame_size: usize,
    position: Position,
    message: PhantomData<fn() -> M>,
}

impl<M> DelimitedCodec<'static, M> {
    /// A codec with the default limits.
    pub const fn new() -> Self {
        Self::with_options(DecodeOptions::new(), EncodeOptions::new())
    }
}

impl<'r, M> DelimitedCodec<'r, M> {
    /// A codec that applies these options to each message.
    pub const fn with_options(decode: DecodeOptions<'r>, encode: EncodeOptions) -> Self {
        let position = Position { index: 0, offset: 0 };
        Self { decode, encode, max_frame_size: DEFAULT_MAX_FRAME_SIZE, position, message: PhantomData }
    }

    /// How large a received message may be. The default is 64 MiB. A larger one is refused as soon as its length
    /// arrives.
    pub const fn max_frame_size(mut self, bytes: usize) -> Self {
        self.max_frame_size = bytes;
        self
    }

    /// The place of the next record to be decoded.
    pub fn position(&self) -> Position {
        self.position
    }

    fn frame(&self, bytes: &[u8]) -> Result<Option<Frame>, StreamError> {
        let ours = Limit { bytes: self.max_frame_size, option: "DelimitedCodec::max_frame_size" };
        self.position.frame(bytes, 0, core::cmp::min_by_key(ours, Limit::of(&self.decode), |limit| limit.bytes))
    }
}

impl<M: DecodeShared> Decoder for DelimitedCodec<'_, M> {
    type Item = M;
    type Error = StreamError;

    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<M>, StreamError> {
        let Some(frame) = self.frame(buffer)?.filter(|frame| frame.end <= buffer.len()) else { return Ok(None) };
        let position = self.position.pass(frame);
        buffer.advance(frame.start);
        let bytes = buffer.split_to(frame.end - frame.start).freeze();
        self.decode.decode_shared(bytes).map(Some).map_err(|error| position.error(Fault::Message(error)))
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> Result<Option<M>, StreamError> {
        let message = self.decode(buffer)?;
        if message.is_none() {
            self.position.end(buffer.len(), self.frame(buffer)?)?;
        }
        Ok(message)
    }
}

impl<M, Sent: Message> Encoder<Sent> for DelimitedCodec<'_, M> {
    type Error = io::Error;

    fn encode(&mut self, message: Sent, buffer: &mut BytesMut) -> io::Result<()> {
        Ok(self.encode.encode_reserving(true, &message, buffer, BytesMut::reserve)?)
    }
}

impl<M> Default for DelimitedCodec<'static, M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M> Clone for DelimitedCodec<'_, M> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<M> fmt::Debug for DelimitedCodec<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DelimitedCodec");
        fields.field("max_frame_size", &self.max_frame_size).field("position", &self.position).finish_non_exhaustive()
    }
}
