//! An enum field that is an `i32` in Rust. It is encoded as any `i32` is, and only reflection knows of the enum.

use crate::field::convert::Get;
use crate::field::encoding::{Here, Plain, Unmarked, With};
use crate::field::kind::Single;
use crate::field::scalar::Varints;
use crate::field::{AsValue, DecodeValue, Empty, EncodeValue, Memory, Merging};
use crate::raw::place::{Place, Slot, Tail};
use crate::wire::sink::{End, MaxLen, Sink, Tag};
use crate::wire::{WireType, bounded::BoundedReader, context::Context, packed::Short, reader::Reader};
use crate::{Arena, Enumeration, Open};
use core::marker::PhantomData;

/// Makes an `i32` a field of the enum `E`. It keeps any number, as prost does, even if `E` is closed.
///
/// ```
/// use tagwire::{Enumeration, Message, prost::EnumNumber};
///
/// #[derive(Enumeration, Clone, Copy)]
/// enum Status { Unspecified = 0, Paid = 1 }
///
/// #[derive(Message)]
/// struct Order { #[field(1, with = EnumNumber<Status>)] status: i32 }
///
/// assert_eq!(Order { status: Status::Paid as i32 }.encode_to_vec(), [0x08, 1]);
/// ```
#[derive(Debug)]
pub struct EnumNumber<E>(
    PhantomData<E>,
    #[allow(dead_code, reason = "it keeps other crates from making this an `Adapter`")] [()],
);

/// The codec that [`EnumNumber`] chooses.
#[allow(unreachable_pub, reason = "it is an associated type of a public impl")]
pub struct EnumNumbers<E>(PhantomData<E>);

type Int32 = Varints<Plain>;

impl<E: Enumeration> AsValue<With<EnumNumber<E>, Unmarked, Here>> for i32 {
    type Codec = EnumNumbers<E>;
}

impl<E: Enumeration> EncodeValue<i32> for EnumNumbers<E> {
    type Kind = Single;
    const WIRE: WireType = WireType::Varint;
    const MAX_LEN: MaxLen = <Int32 as EncodeValue<i32>>::MAX_LEN;

    #[inline]
    fn is_zero(value: &i32) -> bool {
        *value == 0
    }

    #[inline]
    fn encode<'a, W: Sink<'a>>(value: &'a i32, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        w.small(true, tag, *value as u64, at)
    }

    #[inline]
    fn encode_unless_zero<'a, W: Sink<'a>>(value: &'a i32, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        w.small(*value != 0, tag, *value as u64, at)
    }

    #[inline]
    fn encode_packed<'a, W: Sink<'a>>(values: &'a [i32], at: End<W::At>, w: &mut W) -> End<W::At> {
        Int32::encode_packed(values, at, w)
    }
}

impl<E: Enumeration> Empty<i32> for EnumNumbers<E> {
    #[inline]
    fn empty() -> i32 {
        0
    }
}

impl<'de, E: Enumeration> DecodeValue<'de, i32> for EnumNumbers<E> {
    const READS_SHORT_LISTS: bool = true;
    const IS_BOUNDED: bool = true;

    #[inline]
    fn decode_bounded(slot: &mut impl Slot<i32>, number: u32, r: &mut BoundedReader<'de>) {
        Int32::decode_bounded(slot, number, r);
    }

    #[inline]
    fn decode<A: Memory>(
        place: &mut impl Place<i32>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        Int32::decode::<A>(place, number, r, cx)
    }

    #[inline]
    fn read_packed<A: Memory>(
        tail: &mut impl Tail<i32>,
        number: u32,
        body: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<()> {
        Int32::read_packed::<A>(tail, number, body, cx)
    }

    #[inline]
    fn read_short(list: Short<'de>, tail: &mut impl Tail<i32>) {
        Int32::read_short(list, tail);
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<i32> {
        Some(0)
    }

    #[inline]
    fn duplicate<A: Memory>(value: &i32, _: &Merging<'de, '_, A>) -> i32 {
        *value
    }
}

/// This is how a field's `default` reaches its descriptor.
impl<E> Get<i32> for EnumNumbers<E> {
    type Ref<'s> = Open<E>;

    #[inline]
    fn get(value: &i32) -> Open<E> {
        Open::from_number(*value)
    }

    #[inline]
    fn unset<'s>() -> Self::Ref<'s> {
        Open::from_number(0)
    }
}

#[cfg(feature = "reflect")]
mod reflection {
    use super::{EnumNumbers, Place};
    use crate::descriptor::def::{KindDef, Link};
    use crate::reflect::typed::{EditValue, ViewValue};
    use crate::reflect::{DescribedEnum, ReflectError, Source, Value};

    impl<E: DescribedEnum> ViewValue<i32> for EnumNumbers<E> {
        const KIND: KindDef = KindDef::Enum(Link::Static(E::def));

        #[inline]
        fn view(value: &i32) -> Value<'_> {
            Value::Enum(*value)
        }
    }

    impl<'de, E: DescribedEnum> EditValue<'de, i32> for EnumNumbers<E> {
        #[inline]
        fn read(place: &mut impl Place<i32>, source: &mut dyn Source<'de>) -> Result<(), ReflectError> {
            source.enum_number().map(|number| _ = place.store(number))
        }
    }
}
