//! Numbers and `bool`.  Those that hold less than their protobuf type are in `narrow`.

use super::Merging;
use super::encoding::{As, Fixed, Plain, Sint, StaticCow};
use super::key::Key;
use super::kind::Single;
use super::{AsValue, DecodeValue, Empty, EncodeValue, Memory};
use crate::raw::arena::Arena;
use crate::raw::place::{self, Place, Slot, Tail};
use crate::wire::bounded::BoundedReader;
use crate::wire::context::Context;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, MaxLen, Sink, Tag, Word};
use crate::wire::varint::{unzigzag, zigzag};
use crate::wire::{WireType, packed};
use core::{hint::select_unpredictable, marker::PhantomData};

/// A type that every varint converts to, in encoding `E`.
pub trait Varint<E>: Word {
    /// The most bytes that its varint takes.
    const MAX_LEN: usize = 10;
    /// Whether its varint nearly always takes one byte.
    const IS_SMALL: bool = Self::MAX_LEN == 1;

    /// The varint to write.
    fn to_varint(self) -> u64;
    /// The value of a varint that was read. Excess bits are dropped.
    fn from_varint(varint: u64) -> Self;
    /// The value as a key.
    fn to_key(self) -> Key<&'static str>;
}

/// The codec of [`Varint`] types.
pub struct Varints<E>(PhantomData<E>);

impl<E: 'static, T: Varint<E>> EncodeValue<T> for Varints<E> {
    type Kind = Single;
    const WIRE: WireType = WireType::Varint;
    const MAX_LEN: MaxLen = MaxLen::of(T::MAX_LEN);
    const ORDERED_AS_KEYS: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(value: &T) -> Option<Key<&str>> {
        Some(value.to_key())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &T) -> bool {
        value.to_varint() == 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        if T::IS_SMALL { w.small(true, tag, value.to_varint(), at) } else { w.varint(tag, value.to_varint(), at) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_unless_zero<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        match value.to_varint() {
            varint if T::IS_SMALL => w.small(varint != 0, tag, varint, at),
            0 => at,
            varint => w.varint(tag, varint, at),
        }
    }

    #[inline]
    fn encode_packed<'a, W: Sink<'a>>(values: &'a [T], at: End<W::At>, w: &mut W) -> End<W::At> {
        w.varints(values, T::to_varint, at)
    }
}

impl<E: 'static, T: Varint<E>> Empty<T> for Varints<E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> T {
        T::from_varint(0)
    }
}

impl<'de, E: 'static, T: Varint<E>> DecodeValue<'de, T> for Varints<E> {
    const READS_SHORT_LISTS: bool = true;
    const IS_BOUNDED: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(slot: &mut impl Slot<T>, number: u32, r: &mut BoundedReader<'de>) {
        if const { T::IS_SMALL }
            && let Some(value) = slot.current()
        {
            let (present, varint, rest) = r.small(number);
            (*value, *r) = (select_unpredictable(present, T::from_varint(varint), *value), rest);
        } else if let Some((varint, rest)) = r.varint(number, T::MAX_LEN) {
            slot.store(T::from_varint(varint));
            *r = rest;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        place: &mut impl Place<T>,
        _: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let (varint, rest) = r.varint(cx)?;
        place.store(T::from_varint(varint));
        Some(rest)
    }

    #[inline]
    fn read_packed<A: Memory>(
        tail: &mut impl Tail<T>,
        _: u32,
        body: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<()> {
        packed::read_varints(body, T::from_varint, tail, cx)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_short(list: packed::Short<'de>, tail: &mut impl Tail<T>) {
        list.read(T::from_varint, tail);
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<T> {
        Some(T::from_varint(0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate<A: Memory>(value: &T, _: &Merging<'de, '_, A>) -> T {
        *value
    }
}

macro_rules! varints {
    ($($key:ident $type:ty, $encoding:ty, $most:literal: |$value:ident| $to:expr, |$varint:ident| $from:expr;)*) => {$(
        impl AsValue<As<$encoding>> for $type {
            type Codec = Varints<$encoding>;
        }

        impl Varint<$encoding> for $type {
            const MAX_LEN: usize = $most;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_varint(self) -> u64 {
                let $value = self;
                $to
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_varint($varint: u64) -> Self {
                $from
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_key(self) -> Key<&'static str> {
                Key::$key(self.into())
            }
        }
    )*};
}

varints! {
    Bool bool, Plain, 1: |value| value.into(), |varint| varint != 0;
    Number i32, Plain, 10: |value| value as u64, |varint| varint as i32;
    Number i64, Plain, 10: |value| value as u64, |varint| varint as i64;
    Number u32, Plain, 5: |value| value.into(), |varint| varint as u32;
    Number u64, Plain, 10: |value| value, |varint| varint;
    Number i32, Sint, 5: |value| zigzag(value.into()), |varint| unzigzag(u64::from(varint as u32)) as i32;
    Number i64, Sint, 10: |value| zigzag(value), |varint| unzigzag(varint);
}

/// A type of `N` little-endian bytes.
pub trait Bits<const N: usize>: Copy {
    /// Whether it is not a float.
    const IS_INTEGER: bool;

    /// The bytes to write.
    fn to_bytes(self) -> [u8; N];
    /// The value of the bytes that were read.
    fn from_bytes(bytes: [u8; N]) -> Self;
    /// The value as a key, unless it is a float.
    fn to_key(self) -> Option<Key<&'static str>>;
}

/// The codec of [`Bits`] types.
pub struct Fixeds<const N: usize>;

impl<const N: usize, T: Bits<N>> EncodeValue<T> for Fixeds<N> {
    type Kind = Single;
    const WIRE: WireType = if N == 4 { WireType::Fixed32 } else { WireType::Fixed64 };
    const MAX_LEN: MaxLen = MaxLen::of(N);
    const ORDERED_AS_KEYS: bool = T::IS_INTEGER;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(value: &T) -> Option<Key<&str>> {
        value.to_key()
    }

    /// By its bits, so that `-0.0` is written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &T) -> bool {
        value.to_bytes() == [0; N]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        w.fixed(true, tag, value.to_bytes(), at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_unless_zero<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        w.fixed(!Self::is_zero(value), tag, value.to_bytes(), at)
    }

    #[inline]
    fn encode_packed<'a, W: Sink<'a>>(values: &'a [T], at: End<W::At>, w: &mut W) -> End<W::At> {
        w.fixeds(values, T::to_bytes, at)
    }
}

impl<const N: usize, T: Bits<N>> Empty<T> for Fixeds<N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> T {
        T::from_bytes([0; N])
    }
}

impl<'de, const N: usize, T: Bits<N>> DecodeValue<'de, T> for Fixeds<N> {
    const IS_BOUNDED: bool = true;
    const USUAL_LEN: Option<usize> = Some(N);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_usual(value: &mut T, bytes: &[u8]) -> bool {
        bytes.try_into().map(|bytes| *value = T::from_bytes(bytes)).is_ok()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(slot: &mut impl Slot<T>, number: u32, r: &mut BoundedReader<'de>) {
        if let Some((bytes, rest)) = r.fixed(number, <Self as EncodeValue<T>>::WIRE) {
            slot.store(T::from_bytes(bytes));
            *r = rest;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        place: &mut impl Place<T>,
        _: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let (bytes, rest) = r.fixed(cx)?;
        place.store(T::from_bytes(bytes));
        Some(rest)
    }

    #[inline]
    fn read_packed<A: Memory>(
        tail: &mut impl Tail<T>,
        _: u32,
        body: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<()> {
        let (whole, torn) = body.bytes().as_chunks();
        place::extend(tail, whole.iter().map(|&bytes| T::from_bytes(bytes)));
        if torn.is_empty() { Some(()) } else { Reader::new(torn).fixed::<N>(cx).map(drop) }
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<T> {
        Some(T::from_bytes([0; N]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate<A: Memory>(value: &T, _: &Merging<'de, '_, A>) -> T {
        *value
    }
}

macro_rules! fixeds {
    ($($type:ty, $encoding:ty, $size:literal, $is_integer:literal;)*) => {$(
        impl AsValue<As<$encoding>> for $type {
            type Codec = Fixeds<$size>;
        }

        impl Bits<$size> for $type {
            const IS_INTEGER: bool = $is_integer;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_key(self) -> Option<Key<&'static str>> {
                $is_integer.then_some(Key::Number(self as i128))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_bytes(self) -> [u8; $size] {
                self.to_le_bytes()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_bytes(bytes: [u8; $size]) -> Self {
                Self::from_le_bytes(bytes)
            }
        }
    )*};
}

fixeds! {
    f32, Plain, 4, false;
    f64, Plain, 8, false;
    i32, Fixed, 4, true;
    i64, Fixed, 8, true;
    u32, Fixed, 4, true;
    u64, Fixed, 8, true;
}

macro_rules! owned {
    ($($type:ty),*) => {$(
        impl AsValue<As<StaticCow>> for $type {
            type Codec = <Self as AsValue>::Codec;
        }
    )*};
}

owned!(bool, i32, i64, u32, u64, f32, f64);
