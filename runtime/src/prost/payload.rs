//! What `#[service]` expands to for a method that sends `()` or a prost message, neither of which is a message of ours.

use crate::grpc::Limits;
use crate::well_known::Empty;
use crate::{Bytes, DecodeOwned, Message};
use bytes::Buf;
use core::marker::PhantomData;
use tonic::Status;
use tonic::codec::{self, DecodeBuf, EncodeBuf};

/// A way to send and receive a `T`.
pub trait Payload<T>: 'static {
    /// The message that descriptors show.
    type Described: Message;

    fn encode<L: Limits>(value: T, buffer: &mut EncodeBuf<'_>) -> Result<(), Status>;
    fn decode<L: Limits>(bytes: Bytes) -> Result<T, Status>;
}

/// As a message of ours.
pub enum Ours {}

impl<M: DecodeOwned> Payload<M> for Ours {
    type Described = M;

    fn encode<L: Limits>(message: M, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        codec::Encoder::encode(&mut <crate::grpc::Codec<M, M, L> as Default>::default(), message, buffer)
    }

    fn decode<L: Limits>(bytes: Bytes) -> Result<M, Status> {
        Ok(L::decode_options().decode_shared(bytes)?)
    }
}

/// As `google.protobuf.Empty`.
pub enum Unit {}

impl Payload<()> for Unit {
    type Described = Empty;

    fn encode<L: Limits>((): (), _: &mut EncodeBuf<'_>) -> Result<(), Status> {
        Ok(())
    }

    fn decode<L: Limits>(bytes: Bytes) -> Result<(), Status> {
        <Ours as Payload<Empty>>::decode::<L>(bytes).map(drop)
    }
}

/// Stands for a prost message in descriptors, as prost keeps no schema.
#[cfg(feature = "prost")]
#[derive(Message)]
#[message(package = "tagwire", no_builder)]
pub struct ProstMessage {}

#[cfg(feature = "prost")]
impl<M: ::prost::Message + Default> Payload<M> for super::Prost {
    type Described = ProstMessage;

    fn encode<L: Limits>(message: M, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        message.encode(buffer).map_err(|error| Status::resource_exhausted(alloc::format!("{error}")))
    }

    fn decode<L: Limits>(bytes: Bytes) -> Result<M, Status> {
        M::decode(bytes).map_err(|error| Status::internal(alloc::format!("{error}")))
    }
}

/// The codec that sends as `A` and receives as `B`.
#[allow(clippy::type_complexity, reason = "it only marks the parameters as used")]
pub struct Codec<Sent, Received, A, B, L>(PhantomData<fn(Sent, A, B, L) -> Received>);

impl<Sent, Received, A, B, L> Default for Codec<Sent, Received, A, B, L> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Sent: Send + 'static, Received: Send + 'static, A: Payload<Sent>, B: Payload<Received>, L: Limits> codec::Codec
    for Codec<Sent, Received, A, B, L>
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

impl<Sent, Received, A: Payload<Sent>, B, L: Limits> codec::Encoder for Codec<Sent, Received, A, B, L> {
    type Item = Sent;
    type Error = Status;

    fn encode(&mut self, value: Sent, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        A::encode::<L>(value, buffer)
    }
}

impl<Sent, Received, A, B: Payload<Received>, L: Limits> codec::Decoder for Codec<Sent, Received, A, B, L> {
    type Item = Received;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Received>, Status> {
        B::decode::<L>(buffer.copy_to_bytes(buffer.remaining())).map(Some)
    }
}
