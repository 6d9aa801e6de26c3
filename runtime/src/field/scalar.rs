//! Numbers and `bool`. `u8` is left out on purpose: that is what makes `Vec<u8>` bytes and not a list.

use super::Merging;
use super::encoding::{As, Fixed, Plain, Sint};
use super::map::{Key, KeyCodec};
use super::{AsValue, DecodeValue, Empty, EncodeValue, Memory};
use crate::raw::place::{self, Place, Tail};
use crate::wire::context::Context;
use crate::wire::reader::Reader;
use crate::wire::sink::{Sink, Tag, Word};
use crate::wire::varint::{unzigzag, zigzag};
use crate::wire::{WireType, packed};
use core::marker::PhantomData;

/// A type that every varint converts to, in encoding `E`.
pub trait Varint<E>: Word {
    /// The varint to write.
    fn to_varint(self) -> u64;
    /// The value of a varint that was read. Excess bits are dropped.
    fn from_varint(varint: u64) -> Self;
}

/// The codec of [`Varint`] types.
pub struct Varints<E>(PhantomData<E>);

impl<E, T: Varint<E>> EncodeValue<T> for Varints<E> {
    const WIRE: WireType = WireType::Varint;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &T) -> bool {
        value.to_varint() == 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: W::At, w: &mut W) -> W::At {
        w.varint(tag, value.to_varint(), at)
    }

    #[inline]
    fn encode_packed<'a, W: Sink<'a>>(values: &'a [T], at: W::At, w: &mut W) -> W::At {
        w.varints(values, T::to_varint, at)
    }
}

impl<E, T: Varint<E>> Empty<T> for Varints<E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> T {
        T::from_varint(0)
    }
}

impl<'de, E, T: Varint<E>> DecodeValue<'de, T> for Varints<E> {
    const READS_SHORT_LISTS: bool = true;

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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate<A: Memory>(value: &T, _: &Merging<'de, '_, A>) -> T {
        *value
    }
}

macro_rules! varints {
    ($($type:ty, $encoding:ty: |$value:ident| $to:expr, |$varint:ident| $from:expr;)*) => {$(
        impl AsValue<As<$encoding>> for $type {
            type Codec = Varints<$encoding>;
        }

        impl Varint<$encoding> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_varint(self) -> u64 {
                let $value = self;
                $to
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_varint($varint: u64) -> Self {
                $from
            }
        }
    )*};
}

varints! {
    bool, Plain: |value| value.into(), |varint| varint != 0;
    i32, Plain: |value| value as u64, |varint| varint as i32;
    i64, Plain: |value| value as u64, |varint| varint as i64;
    u32, Plain: |value| value.into(), |varint| varint as u32;
    u64, Plain: |value| value, |varint| varint;
    i32, Sint: |value| zigzag(value.into()), |varint| unzigzag(u64::from(varint as u32)) as i32;
    i64, Sint: |value| zigzag(value), |varint| unzigzag(varint);
}

/// A type of `N` little-endian bytes.
pub trait Bits<const N: usize>: Copy {
    /// The bytes to write.
    fn to_bytes(self) -> [u8; N];
    /// The value of the bytes that were read.
    fn from_bytes(bytes: [u8; N]) -> Self;
}

/// The codec of [`Bits`] types.
pub struct Fixeds<const N: usize>;

impl<const N: usize, T: Bits<N>> EncodeValue<T> for Fixeds<N> {
    const WIRE: WireType = if N == 4 { WireType::Fixed32 } else { WireType::Fixed64 };

    /// By its bits, so that `-0.0` is written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &T) -> bool {
        value.to_bytes() == [0; N]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: W::At, w: &mut W) -> W::At {
        w.fixed(tag, value.to_bytes(), at)
    }

    #[inline]
    fn encode_packed<'a, W: Sink<'a>>(values: &'a [T], at: W::At, w: &mut W) -> W::At {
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate<A: Memory>(value: &T, _: &Merging<'de, '_, A>) -> T {
        *value
    }
}

macro_rules! fixeds {
    ($($type:ty, $encoding:ty, $size:literal;)*) => {$(
        impl AsValue<As<$encoding>> for $type {
            type Codec = Fixeds<$size>;
        }

        impl Bits<$size> for $type {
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
    f32, Plain, 4;
    f64, Plain, 8;
    i32, Fixed, 4;
    i64, Fixed, 8;
    u32, Fixed, 4;
    u64, Fixed, 8;
}

macro_rules! keys {
    ($($variant:ident $type:ty: $($codec:ty),*;)*) => {$($(
        impl KeyCodec<$type> for $codec {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn key(value: &$type) -> Key<'_> {
                Key::$variant((*value).into())
            }
        }
    )*)*};
}

keys! {
    Bool bool: Varints<Plain>;
    Number i32: Varints<Plain>, Varints<Sint>, Fixeds<4>;
    Number i64: Varints<Plain>, Varints<Sint>, Fixeds<8>;
    Number u32: Varints<Plain>, Fixeds<4>;
    Number u64: Varints<Plain>, Fixeds<8>;
}
