//! Enums: bare, where the field holds only listed numbers, and [`Open`], where it holds any.

use super::Merging;
use super::encoding::{As, NoOption, Plain};
use super::key::Key;
use super::kind::Single;
use super::scalar::{Varint, Varints};
use super::{AsValue, DecodeValue, Empty, EncodeValue, Memory};
use crate::raw::arena::Arena;
use crate::raw::place::{Place, Slot};
use crate::wire::WireType;
use crate::wire::bounded::BoundedReader;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, MaxLen, Sink, Tag, Word};
use core::{cmp::Ordering, fmt, hash::Hash, hash::Hasher, marker::PhantomData};

/// A protobuf enum. Derive it on a fieldless Rust enum whose discriminants are the numbers.
///
/// ```
/// use tagwire::Enumeration;
///
/// #[derive(Enumeration, Clone, Copy, Debug, PartialEq)]
/// enum Status { Unspecified = 0, #[value(alias = "SETTLED")] Paid = 1 }
///
/// assert_eq!(Status::Unspecified.name(), "STATUS_UNSPECIFIED");
/// assert_eq!(Status::from_name("SETTLED"), Some(Status::Paid));
/// assert_eq!(Status::from_number(7), None);
/// ```
pub trait Enumeration: Copy + 'static {
    /// The values, in the order of their declaration.
    const VALUES: &[Self];
    #[doc(hidden)]
    const ALIASES: &[(&str, Self)] = &[];
    #[doc(hidden)]
    const CLOSED: bool;
    #[doc(hidden)]
    const HAS_ZERO: bool;

    /// The value's number.
    fn number(self) -> i32;

    /// The value with this number, if one is listed.
    fn from_number(number: i32) -> Option<Self>;

    /// The value's name in protobuf.
    fn name(self) -> &'static str;

    /// The value with this name or alias, if one is listed.
    fn from_name(name: &str) -> Option<Self> {
        let named = Self::VALUES.iter().map(|&value| (value.name(), value));
        named.chain(Self::ALIASES.iter().copied()).find_map(|(own, value)| (own == name).then_some(value))
    }
}

/// An enum that is not `#[enumeration(closed)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be `Open`: it is closed, or does not derive `Enumeration`")]
pub trait NotClosed: Enumeration {}

/// An enum field that keeps any number, listed in `E` or not, so that values from a newer schema survive.
///
/// ```
/// use tagwire::{Enumeration, Open};
///
/// #[derive(Enumeration, Clone, Copy, Debug, PartialEq)]
/// enum Status { Unspecified = 0, Paid = 1 }
///
/// assert_eq!(Open::from(Status::Paid), Status::Paid);
/// let newer = Open::<Status>::from_number(7);
/// assert_eq!((newer.known(), newer.number()), (None, 7));
/// ```
pub struct Open<E>(i32, PhantomData<E>);

impl<E> Open<E> {
    /// Holds `number`, listed or not.
    #[inline]
    pub const fn from_number(number: i32) -> Self {
        Self(number, PhantomData)
    }

    /// The number.
    #[inline]
    pub const fn number(self) -> i32 {
        self.0
    }
}

impl<E: Enumeration> Open<E> {
    /// The value, if `E` lists its number.
    #[inline]
    pub fn known(self) -> Option<E> {
        E::from_number(self.0)
    }
}

impl<E: Enumeration> From<E> for Open<E> {
    #[inline]
    fn from(value: E) -> Self {
        Self::from_number(value.number())
    }
}

impl<E> From<i32> for Open<E> {
    #[inline]
    fn from(number: i32) -> Self {
        Self::from_number(number)
    }
}

impl<E> From<Open<E>> for i32 {
    #[inline]
    fn from(value: Open<E>) -> Self {
        value.0
    }
}

/// A number that an enum does not list, from its `TryFrom<i32>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownEnumValue(pub i32);

impl fmt::Display for UnknownEnumValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the enum does not list the number {}", self.0)
    }
}

impl core::error::Error for UnknownEnumValue {}

/// The value with this number, for an enum's `TryFrom<i32>`.
#[inline]
pub fn listed<E: Enumeration>(number: i32) -> Result<E, UnknownEnumValue> {
    E::from_number(number).ok_or(UnknownEnumValue(number))
}

impl<E> Clone for Open<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Open<E> {}

impl<E> Default for Open<E> {
    fn default() -> Self {
        Self::from_number(0)
    }
}

impl<E> PartialEq for Open<E> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<E> Eq for Open<E> {}

impl<E: Enumeration> PartialEq<E> for Open<E> {
    fn eq(&self, other: &E) -> bool {
        self.0 == other.number()
    }
}

impl<E> PartialOrd for Open<E> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<E> Ord for Open<E> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<E> Hash for Open<E> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<E: Enumeration + fmt::Debug> fmt::Debug for Open<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.known() {
            Some(value) => value.fmt(f),
            None => f.debug_tuple("Unlisted").field(&self.0).finish(),
        }
    }
}

/// The value's name in protobuf, or its number if it is not listed.
impl<E: Enumeration> fmt::Display for Open<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.known() {
            Some(value) => f.pad(value.name()),
            None => self.0.fmt(f),
        }
    }
}

impl<E: NotClosed, P: NoOption> AsValue<As<P>> for Open<E> {
    type Codec = Varints<Plain>;
}

impl<E> Word for Open<E> {}

impl<E> Varint<Plain> for Open<E> {
    const IS_SMALL: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_varint(self) -> u64 {
        self.0 as u64
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_varint(varint: u64) -> Self {
        Self::from_number(varint as i32)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_key(self) -> Key<&'static str> {
        Key::Number(self.0.into())
    }
}

/// The codec of bare enums.
pub struct Enums;

impl<E: Enumeration> EncodeValue<E> for Enums {
    type Kind = Single;
    const WIRE: WireType = WireType::Varint;
    const HAS_ZERO: bool = E::HAS_ZERO;
    const IS_CLOSED_ENUM: bool = E::CLOSED;
    const MAX_LEN: MaxLen = MaxLen::of(10);

    #[inline]
    fn key(value: &E) -> Option<Key<&str>> {
        Some(Key::Number(value.number().into()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &E) -> bool {
        value.number() == 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a E, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        w.small(true, tag, value.number() as u64, at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_unless_zero<'a, W: Sink<'a>>(value: &'a E, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        w.small(value.number() != 0, tag, value.number() as u64, at)
    }
}

impl<E: Enumeration> Empty<E> for Enums {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> E {
        E::from_number(0).unwrap_or(E::VALUES[0])
    }
}

#[inline(never)]
fn from_sparse_number<E: Enumeration>(number: i32) -> Option<E> {
    E::from_number(number)
}

impl<'de, E: Enumeration> DecodeValue<'de, E> for Enums {
    const IS_BOUNDED: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(slot: &mut impl Slot<E>, number: u32, r: &mut BoundedReader<'de>) {
        let (present, varint, rest) = r.small(number);
        // Most enums count from zero. Looking the value up keeps the compiler from making a jump for each.
        let listed = match E::VALUES.get(varint as usize) {
            Some(&value) if value.number() == varint as i32 => value,
            _ => match from_sparse_number(varint as i32) {
                Some(value) => value,
                None => return,
            },
        };
        match slot.current() {
            Some(value) => *value = core::hint::select_unpredictable(present, listed, *value),
            None if present => _ = slot.store(listed),
            None => {}
        }
        *r = rest;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        place: &mut impl Place<E>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let (varint, rest) = r.varint(cx)?;
        match E::from_number(varint as i32) {
            Some(value) => _ = place.store(value),
            None if E::CLOSED => cx.hold_unknown_enum(number, varint, r),
            None => return cx.fail_with(DecodeErrorKind::UnlistedEnum, r, &(varint as i32)),
        }
        Some(rest)
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<E> {
        E::from_number(0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate<A: Memory>(value: &E, _: &Merging<'de, '_, A>) -> E {
        *value
    }
}
