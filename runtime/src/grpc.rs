//! gRPC through tonic: the codec that [`service`](crate::service) gives to tonic's generated clients and servers.
//!
//! It also serves tonic's `client::Grpc` and `server::Grpc` directly, and `tonic_build::manual` as a `codec_path`.

use crate::well_known::Empty;
use crate::{
    DecodeError, DecodeErrorKind, DecodeOptions, DecodeShared, EncodeError, EncodeErrorKind, EncodeOptions, Message,
};
use bytes::{Buf, Bytes};
use std::string::{String, ToString};
use std::{fmt, format, marker::PhantomData, sync::Arc};
use tonic::codec::{self, DecodeBuf, EncodeBuf};
use tonic::{Code, Status};

/// The characters kept from each end of a long error. A status travels in HTTP/2 headers, which peers limit to 8 KiB or
/// so; a path can hold a map's key of any length; and a character can take 12 bytes once it is escaped.
const KEPT_CHARACTERS: usize = 250;

/// The limits and options of a [`Codec`]. They are a type because tonic's generated code makes its codec with
/// `default()`.
///
/// ```
/// use tagwire::{DecodeOptions, grpc::Limits};
///
/// struct Shallow;
///
/// impl Limits for Shallow {
///     fn decode_options() -> DecodeOptions<'static> {
///         DecodeOptions::new().max_depth(8).max_memory(16 << 20)
///     }
/// }
/// ```
///
/// tonic has its own limit on a received message, 4 MiB unless `max_decoding_message_size` lifts it.
pub trait Limits: 'static {
    /// The options for each message that is received.
    fn decode_options() -> DecodeOptions<'static> {
        DecodeOptions::new()
    }

    /// The options for each message that is sent.
    fn encode_options() -> EncodeOptions {
        EncodeOptions::new()
    }
}

/// The defaults of [`DecodeOptions`] and [`EncodeOptions`].
#[derive(Debug)]
pub enum DefaultLimits {}

impl Limits for DefaultLimits {}

/// A tonic codec that sends `Sent` and receives `Received`, in unary and streaming calls.
///
/// Each is a message, an [`Owned`](crate::Owned), or `()` for `google.protobuf.Empty`. `Bytes` and
/// [`SharedStr`](crate::SharedStr) fields are slices of tonic's buffer, and an `Owned` borrows from it. A message that
/// does not decode fails the call with the [`Status`] that its [`DecodeError`] converts to.
///
/// `S` and `R` say whose messages are sent and received: [`Ours`], or `prost::Prost` for those of prost.
pub struct Codec<Sent, Received, L = DefaultLimits, S = Ours, R = Ours>(Marker<Sent, Received, (L, S, R)>);

type Marker<Sent, Received, Settings> = PhantomData<fn(Sent, Settings) -> Received>;

impl<Sent, Received> Codec<Sent, Received> {
    /// A codec with the default limits.
    ///
    /// The code that tonic-build generates for a `codec_path` calls this with no type arguments, and through
    /// [`Default`] Rust could not infer the limits. For other limits, the path names an alias:
    ///
    /// ```
    /// # struct Strict;
    /// # impl tagwire::grpc::Limits for Strict {}
    /// pub type StrictCodec<Sent, Received> = tagwire::grpc::Codec<Sent, Received, Strict>;
    /// ```
    #[expect(clippy::should_implement_trait, reason = "it does, and this fixes the limits")]
    pub fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Sent, Received, L, S, R> Default for Codec<Sent, Received, L, S, R> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Sent, Received, L, S, R> Clone for Codec<Sent, Received, L, S, R> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<Sent, Received, L, S, R> fmt::Debug for Codec<Sent, Received, L, S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Codec")
    }
}

impl<Sent: Send + 'static, Received: Send + 'static, L: Limits, S: Sends<Sent>, R: Receives<Received>> codec::Codec
    for Codec<Sent, Received, L, S, R>
{
    type Encode = Sent;
    type Decode = Received;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self(PhantomData)
    }

    fn decoder(&mut self) -> Self {
        Self(PhantomData)
    }
}

impl<Sent, Received, L: Limits, S: Sends<Sent>, R> codec::Encoder for Codec<Sent, Received, L, S, R> {
    type Item = Sent;
    type Error = Status;

    fn encode(&mut self, message: Sent, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        Ok(S::encode(&message, L::encode_options(), buffer)?)
    }
}

impl<Sent, Received, L: Limits, S, R: Receives<Received>> codec::Decoder for Codec<Sent, Received, L, S, R> {
    type Item = Received;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Received>, Status> {
        // Despite its name, this splits tonic's buffer and copies nothing.
        let bytes = buffer.copy_to_bytes(buffer.remaining());
        Ok(Some(R::decode(bytes, &L::decode_options())?))
    }
}

/// Tells a [`Codec`] that a payload is a message of ours, an [`Owned`](crate::Owned), or `()`.
#[derive(Debug)]
pub enum Ours {}

/// A way to send a `T`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(message = "`{T}` is not a protobuf message", note = "add `#[derive(Message)]` to it")]
pub trait Sends<T>: 'static {
    /// The message that descriptors show.
    type Described: Message;

    fn encode(payload: &T, options: EncodeOptions, buffer: &mut EncodeBuf<'_>) -> Result<(), EncodeError>;
}

/// A way to receive a `T`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{T}` is not a message that can outlive its input",
    note = "for a message with a lifetime, write `tagwire::Owned<YourMessage<'static>>`"
)]
pub trait Receives<T>: 'static {
    fn decode(bytes: Bytes, options: &DecodeOptions<'_>) -> Result<T, DecodeError>;
}

#[diagnostic::do_not_recommend]
impl<M: Message> Sends<M> for Ours {
    type Described = M;

    #[inline]
    fn encode(message: &M, options: EncodeOptions, buffer: &mut EncodeBuf<'_>) -> Result<(), EncodeError> {
        options.encode_reserving(false, message, buffer, EncodeBuf::reserve)
    }
}

#[diagnostic::do_not_recommend]
impl<M: DecodeShared> Receives<M> for Ours {
    #[inline]
    fn decode(bytes: Bytes, options: &DecodeOptions<'_>) -> Result<M, DecodeError> {
        options.decode_shared(bytes)
    }
}

impl Sends<()> for Ours {
    type Described = Empty;

    fn encode((): &(), _: EncodeOptions, _: &mut EncodeBuf<'_>) -> Result<(), EncodeError> {
        Ok(())
    }
}

impl Receives<()> for Ours {
    fn decode(bytes: Bytes, options: &DecodeOptions<'_>) -> Result<(), DecodeError> {
        options.decode::<Empty>(&bytes).map(drop)
    }
}

/// The status's message, which is all that a peer gets, is the error's text with the field's path. For a local caller
/// the error is also its source. Its code is `ResourceExhausted` past a limit on size or memory, and otherwise
/// `Internal`, as gRPC has it for a bad message.
impl From<DecodeError> for Status {
    fn from(error: DecodeError) -> Self {
        let code = match error.kind() {
            DecodeErrorKind::TooLarge | DecodeErrorKind::TooMuchMemory => Code::ResourceExhausted,
            _ => Code::Internal,
        };
        let mut status = Self::new(code, shortened(error.to_string()));
        status.set_source(Arc::new(error));
        status
    }
}

/// The code is `ResourceExhausted` for a message that is too large, and `Internal` for a field that cannot be written.
impl From<EncodeError> for Status {
    fn from(error: EncodeError) -> Self {
        match error.kind() {
            EncodeErrorKind::TooLarge | EncodeErrorKind::BufferFull => Self::resource_exhausted(error.to_string()),
            _ => Self::internal(shortened(error.to_string())),
        }
    }
}

/// `text`, without its middle if it is long.
fn shortened(text: String) -> String {
    let mut places = text.char_indices().map(|(place, _)| place);
    match (places.nth(KEPT_CHARACTERS), places.nth_back(KEPT_CHARACTERS)) {
        (Some(head), Some(tail)) => format!("{}...{}", &text[..head], &text[tail..]),
        _ => text,
    }
}
