//! `u128` and `i128`: 16 bytes, big-endian. No bytes, which is protobuf's default, are zero.

use super::adapter::{Adapted, Adapter};
use super::buffer::WrongLength;
use super::encoding::{As, NoOption};
use super::kind::Single;
use super::{AsValue, DecodeValue, Empty, EncodeValue, Memory, Merging};
use crate::raw::arena::Arena;
use crate::raw::place::Place;
use crate::wire::WireType;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, Sink, Tag};
use core::num::{NonZero, TryFromIntError};

/// The codec of integers of 128 bits.
pub struct Int128s;

/// The bytes of such an integer, in `bytes` of the right length or none.
pub(crate) fn sixteen(bytes: &[u8]) -> Result<[u8; 16], WrongLength> {
    if bytes.is_empty() {
        Ok([0; 16])
    } else {
        bytes.try_into().map_err(|_| WrongLength { expected: 16, found: bytes.len() })
    }
}

/// The adapter of their `NonZero` forms.
pub enum NonZero128 {}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl<P: NoOption> AsValue<As<P>> for $type {
            type Codec = Int128s;
        }

        impl EncodeValue<$type> for Int128s {
            type Kind = Single;
            const WIRE: WireType = WireType::Len;

            #[inline]
            fn is_zero(value: &$type) -> bool {
                *value == 0
            }

            #[inline]
            fn encode<'a, W: Sink<'a>>(value: &'a $type, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
                let bytes = value.to_be_bytes();
                w.temporary(|w| w.delimited(tag, &bytes, at))
            }
        }

        impl Empty<$type> for Int128s {
            #[inline]
            fn empty() -> $type {
                0
            }
        }

        impl<'de> DecodeValue<'de, $type> for Int128s {
            #[inline]
            fn decode<A: Memory>(
                place: &mut impl Place<$type>,
                _: u32,
                r: Reader<'de>,
                cx: &mut Context<'de, '_>,
            ) -> Option<Reader<'de>> {
                let (bytes, rest) = r.delimited(cx)?;
                match sixteen(bytes.bytes()) {
                    Ok(bytes) => place.store(<$type>::from_be_bytes(bytes)),
                    Err(error) => return cx.fail_with(DecodeErrorKind::InvalidValue, r, &error),
                };
                Some(rest)
            }

            #[inline]
            fn zero(_: Option<&'de Arena>) -> Option<$type> {
                Some(0)
            }

            #[inline]
            fn duplicate<A: Memory>(value: &$type, _: &Merging<'de, '_, A>) -> $type {
                *value
            }
        }

        impl<P: NoOption> AsValue<As<P>> for NonZero<$type> {
            type Codec = Adapted<NonZero128, Int128s>;
        }

        impl Adapter<NonZero<$type>> for NonZero128 {
            type Proto = $type;
            type Error = TryFromIntError;
            const HAS_ZERO: bool = false;

            fn empty() -> NonZero<$type> {
                NonZero::<$type>::MAX
            }

            #[inline]
            fn to_proto(value: &NonZero<$type>) -> $type {
                value.get()
            }

            #[inline]
            fn from_proto(value: $type) -> Result<NonZero<$type>, TryFromIntError> {
                value.try_into()
            }
        }
    )*};
}

integers!(u128, i128);
