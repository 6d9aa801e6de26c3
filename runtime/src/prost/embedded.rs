//! A prost message as a field. prost keeps no schema, so reflection sees the message's bytes.

use crate::field::buffer::Buffers;
use crate::field::encoding::Unmarked;
use crate::field::kind::Single;
use crate::field::{AsValue, DecodeValue, Empty, EncodeValue, Memory, Merging};
use crate::raw::place::Place;
use crate::wire::sink::{End, Sink, Tag};
use crate::wire::{WireType, context::Context, reader::Reader};
use crate::{Adapter, Arena};
use alloc::vec::Vec;

/// Makes a prost message a field. In a service, write the payload as `Prost<T>`.
///
/// The binary format is that of a message field. Descriptors, JSON and text have the field as `bytes`. prost decodes
/// the message under its own limit of depth, and of the memory that it takes only the encoded size is counted.
///
/// ```
/// use tagwire::{Message, prost::Prost};
///
/// #[derive(Message)]
/// struct Job { #[field(1, with = Prost)] timeout: Option<prost_types::Duration> }
///
/// assert_eq!(Job::decode(&[0x0a, 2, 0x08, 5])?.timeout.unwrap().seconds, 5);
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
#[derive(Debug)]
pub enum Prost {}

impl<M: ::prost::Message + Default> Adapter<M> for Prost {
    type Proto = Encoded;
    type Error = ::prost::DecodeError;
    const ACCEPTS_ZERO: bool = true;

    fn empty() -> M {
        M::default()
    }

    fn to_proto(message: &M) -> Encoded {
        Encoded(message.encode_to_vec())
    }

    fn try_to_proto(message: &M) -> Result<Encoded, Self::Error> {
        Ok(Self::to_proto(message))
    }

    fn from_proto(encoded: Encoded) -> Result<M, Self::Error> {
        M::decode(&*encoded.0)
    }
}

/// The bytes of a message. Unlike `bytes`, a second occurrence is appended to the first, which is how messages merge.
/// The type is its own codec.
#[allow(unreachable_pub, reason = "it is an associated type of a public impl")]
pub struct Encoded(Vec<u8>);

impl AsValue<Unmarked> for Encoded {
    type Codec = Self;
}

impl EncodeValue<Self> for Encoded {
    type Kind = Single;
    const WIRE: WireType = WireType::Len;
    const IS_MESSAGE: bool = true;

    fn is_zero(_: &Self) -> bool {
        false
    }

    fn encode<'a, W: Sink<'a>>(value: &'a Self, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        Buffers::encode(&value.0, tag, at, w)
    }
}

impl Empty<Self> for Encoded {
    fn empty() -> Self {
        Self(Vec::new())
    }
}

impl<'de> DecodeValue<'de, Self> for Encoded {
    fn decode<A: Memory>(
        place: &mut impl Place<Self>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let mut value = Self::empty();
        let rest = Self::merge::<A>(&mut value, number, r, cx)?;
        place.store(value);
        Some(rest)
    }

    fn merge<A: Memory>(
        value: &mut Self,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let mut piece = Vec::new();
        let rest = <Buffers as DecodeValue<Vec<u8>>>::merge::<A>(&mut piece, number, r, cx)?;
        if value.0.is_empty() {
            value.0 = piece;
        } else {
            value.0.append(&mut piece);
        }
        Some(rest)
    }

    fn zero(_: Option<&'de Arena>) -> Option<Self> {
        Some(Self::empty())
    }

    fn duplicate<A: Memory>(value: &Self, _: &Merging<'de, '_, A>) -> Self {
        Self(value.0.clone())
    }

    fn merge_from<A: Memory>(value: &mut Self, other: &Self, _: &Merging<'de, '_, A>) {
        value.0.extend_from_slice(&other.0);
    }
}

#[cfg(feature = "reflect")]
mod reflection {
    use super::{Buffers, Encoded, Place, Vec};
    use crate::descriptor::def::{KindDef, Scalar};
    use crate::reflect::typed::{EditValue, ViewValue};
    use crate::reflect::{ReflectError, Source, Value};

    impl ViewValue<Self> for Encoded {
        const KIND: KindDef = KindDef::Scalar(Scalar::Bytes);

        fn view(value: &Self) -> Value<'_> {
            Buffers::view(&value.0)
        }

        fn into_view<'a>(value: Self) -> Value<'a>
        where
            Self: 'a,
        {
            Buffers::into_view(value.0)
        }
    }

    impl<'de> EditValue<'de, Self> for Encoded {
        fn read(place: &mut impl Place<Self>, source: &mut dyn Source<'de>) -> Result<(), ReflectError> {
            let mut bytes = Vec::<u8>::new();
            Buffers::read_into(&mut bytes, source).map(|()| _ = place.store(Self(bytes)))
        }
    }
}
