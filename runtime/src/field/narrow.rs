//! Integers that hold less than their protobuf type: `u8`, `i16`, `usize`, `char`, `NonZero` and so on. A value that
//! does not fit is an error, and is never cut.

use super::adapter::{Adapted, Adapter};
use super::encoding::{As, Fixed, NoOption, Plain, Sint};
use super::key::Key;
use super::kind::{Byte, Single, ValueKind};
use super::scalar::Varint;
use super::{AsValue, DecodeValue, Empty, EncodeValue, Memory, Merging, read_each_packed};
use crate::raw::arena::Arena;
use crate::raw::place::{Place, Slot, Tail};
use crate::wire::bounded::BoundedReader;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, MaxLen, Sink, Tag};
use crate::wire::{WireType, packed};
use core::{fmt, marker::PhantomData, num::NonZero};

/// A type that holds some of the values of a protobuf integer.
pub trait Narrow: Copy + 'static {
    /// That integer.
    type Wide: Copy + Into<i128>;
    /// Its name, for errors.
    const NAME: &str;
    /// Its zero, or else a placeholder.
    const EMPTY: Self;
    /// The least and the greatest of its values.
    const RANGE: (i64, u64);
    /// The values between those that it lacks.
    const GAP: Option<(u32, u32)> = None;

    /// The value as protobuf has it.
    fn widen(self) -> Self::Wide;
    /// The same value, if this type has it.
    fn narrow(wide: Self::Wide) -> Option<Self>;
}

const fn has_zero<T: Narrow>() -> bool {
    !matches!(T::GAP, Some((0, _)))
}

/// A number that a narrow type does not have.
pub struct OutOfRange(i128, &'static str);

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not a value of `{}`", Key::<&str>::Number(self.0), self.1)
    }
}

/// The codec of narrow types that are varints in encoding `E`. `K` is their [`ValueKind`].
pub struct Narrowed<E, K = Single>(PhantomData<(E, K)>);

impl<E: 'static, K: ValueKind + 'static, T: Narrow<Wide: Varint<E>>> EncodeValue<T> for Narrowed<E, K> {
    type Kind = K;
    const WIRE: WireType = WireType::Varint;
    const HAS_ZERO: bool = has_zero::<T>();
    const MAX_LEN: MaxLen = MaxLen::of(max_len::<E, T>());
    const ORDERED_AS_KEYS: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &T) -> bool {
        value.widen().to_varint() == 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        w.varint(tag, value.widen().to_varint(), at)
    }

    /// Widens a block at a time, for the code that writes many varints at once.
    #[inline]
    fn encode_packed<'a, W: Sink<'a>>(values: &'a [T], at: End<W::At>, w: &mut W) -> End<W::At> {
        values.chunks(32).fold(at, |at, block| {
            let mut wide = [T::EMPTY.widen(); 32];
            wide.iter_mut().zip(block).for_each(|(wide, value)| *wide = value.widen());
            w.varints(&wide[..block.len()], T::Wide::to_varint, at)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(value: &T) -> Option<Key<&str>> {
        Some(Key::Number(value.widen().into()))
    }
}

const fn max_len<E, T: Narrow<Wide: Varint<E>>>() -> usize {
    if T::RANGE.0 < 0 { T::Wide::MAX_LEN } else { crate::wire::varint::len(T::RANGE.1) }
}

impl<E: 'static, K: ValueKind + 'static, T: Narrow<Wide: Varint<E>>> Empty<T> for Narrowed<E, K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> T {
        T::EMPTY
    }
}

/// The value of `varint`, unless that has bits which the type, or its protobuf integer, would drop.
#[cfg_attr(not(debug_assertions), inline(always))]
fn exact<E, T: Narrow<Wide: Varint<E>>>(varint: u64) -> Option<T> {
    let wide = T::Wide::from_varint(varint);
    if varint <= u32::MAX.into() || wide.to_varint() == varint { T::narrow(wide) } else { None }
}

#[cold]
fn out_of_range<E, T: Narrow<Wide: Varint<E>>>(varint: u64) -> OutOfRange {
    let wide = T::Wide::from_varint(varint);
    OutOfRange(if T::narrow(wide).is_none() { wide.into() } else { varint.into() }, T::NAME)
}

impl<'de, E: 'static, K: ValueKind + 'static, T: Narrow<Wide: Varint<E>>> DecodeValue<'de, T> for Narrowed<E, K> {
    const IS_BOUNDED: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(slot: &mut impl Slot<T>, number: u32, r: &mut BoundedReader<'de>) {
        if let Some((varint, rest)) = r.varint(number, const { max_len::<E, T>() })
            && let Some(value) = exact::<E, T>(varint)
        {
            slot.store(value);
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
        let Some(value) = exact::<E, T>(varint) else {
            return cx.fail_with(DecodeErrorKind::InvalidValue, r, &out_of_range::<E, T>(varint));
        };
        place.store(value);
        Some(rest)
    }

    #[inline]
    fn read_packed<A: Memory>(
        tail: &mut impl Tail<T>,
        number: u32,
        body: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<()> {
        let rest = packed::read_checked(body, exact::<E, T>, T::EMPTY, tail, cx);
        read_each_packed::<A, T, Self>(tail, number, rest, cx)
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<T> {
        has_zero::<T>().then_some(T::EMPTY)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate<A: Memory>(value: &T, _: &Merging<'de, '_, A>) -> T {
        *value
    }
}

/// The adapter of narrow types that are `fixed`.
pub struct Widened<const HAS_ZERO: bool>;

impl<T: Narrow, const HAS_ZERO: bool> Adapter<T> for Widened<HAS_ZERO> {
    type Proto = T::Wide;
    type Error = OutOfRange;
    const HAS_ZERO: bool = HAS_ZERO;
    const ACCEPTS_ZERO: bool = true;

    #[inline]
    fn empty() -> T {
        T::EMPTY
    }

    #[inline]
    fn to_proto(value: &T) -> T::Wide {
        value.widen()
    }

    #[inline]
    fn try_to_proto(value: &T) -> Result<T::Wide, OutOfRange> {
        Ok(value.widen())
    }

    #[inline]
    fn from_proto(wide: T::Wide) -> Result<T, OutOfRange> {
        T::narrow(wide).ok_or(OutOfRange(wide.into(), T::NAME))
    }
}

macro_rules! values {
    ($type:ty as $wide:ty, $kind:ty $(, $sint:ty)?) => {
        impl<P: NoOption> AsValue<As<P>> for $type {
            type Codec = Narrowed<Plain, $kind>;
        }

        impl AsValue<As<Fixed>> for $type {
            type Codec = Adapted<Widened<{ has_zero::<$type>() }>, <$wide as AsValue<As<Fixed>>>::Codec>;
        }

        $(impl AsValue<As<$sint>> for $type {
            type Codec = Narrowed<$sint>;
        })?
    };
}

macro_rules! integers {
    ($($type:ident as $wide:ty, $kind:ty $(, $sint:ty)?;)*) => {$(
        impl Narrow for $type {
            type Wide = $wide;
            const NAME: &str = stringify!($type);
            const EMPTY: Self = 0;
            const RANGE: (i64, u64) = (Self::MIN as i64, Self::MAX as u64);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn widen(self) -> $wide {
                self as $wide
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn narrow(wide: $wide) -> Option<Self> {
                wide.try_into().ok()
            }
        }

        values!($type as $wide, $kind $(, $sint)?);
        non_zero!($type as $wide $(, $sint)?);
    )*};
}

macro_rules! non_zero {
    ($type:ident as $wide:ty $(, $sint:ty)?) => {
        impl Narrow for NonZero<$type> {
            type Wide = $wide;
            const NAME: &str = concat!("NonZero<", stringify!($type), ">");
            const EMPTY: Self = Self::new(1).unwrap();
            const RANGE: (i64, u64) = ($type::MIN as i64, $type::MAX as u64);
            const GAP: Option<(u32, u32)> = Some((0, 0));

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn widen(self) -> $wide {
                self.get() as $wide
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn narrow(wide: $wide) -> Option<Self> {
                Self::new(wide.try_into().ok()?)
            }
        }

        values!(NonZero<$type> as $wide, Single $(, $sint)?);
    };
}

integers! {
    u8 as u32, Byte;
    u16 as u32, Single;
    usize as u64, Single;
    i8 as i32, Single, Sint;
    i16 as i32, Single, Sint;
    isize as i64, Single, Sint;
}

non_zero!(u32 as u32);
non_zero!(u64 as u64);
non_zero!(i32 as i32, Sint);
non_zero!(i64 as i64, Sint);

impl Narrow for char {
    type Wide = u32;
    const NAME: &str = "char";
    const EMPTY: Self = '\0';
    const RANGE: (i64, u64) = (0, Self::MAX as u64);
    const GAP: Option<(u32, u32)> = Some((0xd800, 0xdfff));

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn widen(self) -> u32 {
        self.into()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn narrow(wide: u32) -> Option<Self> {
        Self::from_u32(wide)
    }
}

values!(char as u32, Single);
