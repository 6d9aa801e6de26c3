//! A prost message as the payload of a service, under the service's limits.
//!
//! prost keeps no schema, so of the memory that a message takes only its encoded size is counted, and its maps are
//! written in their own order.

use super::Prost;
use crate::grpc::{Receives, Sends};
use crate::wire::MAX_MESSAGE_SIZE;
use crate::{DecodeError, DecodeErrorKind, DecodeOptions, EncodeError, EncodeOptions, Message};
use ::prost::encoding::{self, DecodeContext, WireType};
use alloc::{format, string::ToString};
use bytes::{Buf, BufMut, Bytes};
use tonic::codec::EncodeBuf;

/// The levels of nesting that prost allows.
const PROST_DEPTH: usize = 100;

/// Stands for a prost message in descriptors.
#[derive(Message)]
#[message(package = "tagwire", no_builder)]
#[allow(unreachable_pub, reason = "it is an associated type of a public impl")]
pub struct ProstMessage {}

impl<M: ::prost::Message> Sends<M> for Prost {
    type Described = ProstMessage;

    fn encode(message: &M, _: EncodeOptions, buffer: &mut EncodeBuf<'_>) -> Result<(), EncodeError> {
        let len = message.encoded_len();
        if len > MAX_MESSAGE_SIZE {
            return Err(EncodeError::new(len, None));
        }
        buffer.reserve(len);
        message.encode_raw(buffer);
        Ok(())
    }
}

impl<M: ::prost::Message + Default> Receives<M> for Prost {
    fn decode(mut bytes: Bytes, options: &DecodeOptions<'_>) -> Result<M, DecodeError> {
        let (limits, len) = (&options.limits, bytes.len());
        limits.admit(len as u64)?;
        if len > limits.memory_for(len) {
            let detail = format!("the message has {len} bytes; raise the limit with DecodeOptions::max_memory");
            return Err(DecodeError::new(DecodeErrorKind::TooMuchMemory, 0, detail));
        }
        decode_to_depth(&mut bytes, limits.depth)
            .map_err(|error| DecodeError::new(DecodeErrorKind::InvalidValue, len - bytes.len(), error.to_string()))
    }
}

/// Decodes a message that nests at most `depth` levels, or as many as prost allows if that is fewer.
///
/// prost counts levels down in a context that has no setter, so this first descends through the levels that are not
/// allowed. It calls only what prost's derive calls.
fn decode_to_depth<M: ::prost::Message + Default>(bytes: &mut Bytes, depth: usize) -> Result<M, ::prost::DecodeError> {
    let mut level = Level(DecodeContext::default());
    for _ in depth..PROST_DEPTH {
        let context = level.0.clone();
        // The input is a length of 1, and a tag.
        encoding::message::merge(WireType::LengthDelimited, &mut level, &mut &[1, 0x08][..], context)?;
    }
    let mut message = M::default();
    while bytes.has_remaining() {
        let (number, wire_type) = encoding::decode_key(bytes)?;
        message.merge_field(number, wire_type, bytes, level.0.clone())?;
    }
    Ok(message)
}

/// A prost message that keeps the context in which its field is decoded.
struct Level(DecodeContext);

impl ::prost::Message for Level {
    fn merge_field(
        &mut self,
        _: u32,
        _: WireType,
        _: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), ::prost::DecodeError> {
        self.0 = context;
        Ok(())
    }

    fn encode_raw(&self, _: &mut impl BufMut) {}

    fn encoded_len(&self) -> usize {
        0
    }

    fn clear(&mut self) {}
}
