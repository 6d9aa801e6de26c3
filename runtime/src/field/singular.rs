//! Fields of at most one value: bare, with implicit presence, and `Option`, with explicit presence.

use super::Merging;
use super::encoding::{OfParameter, Parameter, Required, ToParameter};
use super::kind::{IsBare, WholeField};
use super::{
    AsField, AsValue, Check, Compound, DecodeField, DecodeValue, Element, Empty, EncodeField, EncodeValue, Heap, Memory,
};
use crate::raw::place::Overwrite;
use crate::wire::bounded::{BoundedReader, add_lens};
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, MaxLen, Sink, Tag, Unreadable};
use core::marker::PhantomData;

/// The codec of a bare value with codec `C`. With `()` for `C`, it is also the shape.
pub struct Bare<C, const REQUIRED: bool>(PhantomData<C>);

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E, Codec: Empty<T, Kind: IsBare>>> AsField<E, Bare<(), false>> for T {
    type Codec = Bare<T::Codec, false>;
}

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E, Codec: Empty<T, Kind: IsBare>>> AsField<Required<E>, Bare<(), true>> for T {
    type Codec = Bare<T::Codec, true>;
}

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E, Codec: WholeField<T>>> AsField<Parameter<E>, Parameter<()>> for T {
    type Codec = <T::Codec as WholeField<T>>::Field;
}

#[diagnostic::do_not_recommend]
impl<E, T: Element<E>> AsField<Required<Parameter<E>>, Parameter<Required<()>>> for T {
    type Codec = Bare<T::Codec, true>;
}

#[diagnostic::do_not_recommend]
impl<E, T: Element<E>> AsField<ToParameter<E>, ToParameter<()>> for T {
    type Codec = Bare<T::Codec, false>;
}

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E, Codec: Empty<T, Kind: IsBare>>> AsField<OfParameter<E>, OfParameter<Bare<(), false>>> for T {
    type Codec = Bare<T::Codec, false>;
}

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E>> AsField<OfParameter<E>, Compound<OfParameter<Optional<(), false>>>> for Option<T> {
    type Codec = Optional<T::Codec, false>;
}

impl<T, C: Empty<T>, const REQUIRED: bool> EncodeField<T> for Bare<C, REQUIRED> {
    const MUST_BE_PRESENT: bool = REQUIRED || !C::HAS_ZERO;
    const MAX_LEN: MaxLen = C::MAX_LEN.tagged();
    const HAS_PLACEHOLDER: bool = REQUIRED || C::HAS_PLACEHOLDER;
    const EMPTY_HEAP: usize = C::EMPTY_HEAP;
    const SEARCHED: bool = C::SEARCHED || Self::HAS_PLACEHOLDER;
    const CHECKED: bool = C::CHECKED || Self::HAS_PLACEHOLDER;

    #[inline]
    fn may_be_absent() -> bool {
        !REQUIRED && C::has_zero()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> T {
        C::empty()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(field: &T) -> bool {
        Self::MUST_BE_PRESENT || !C::is_zero(field)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(field: &'a T, number: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        if const { Self::MUST_BE_PRESENT || C::IS_MESSAGE } {
            C::encode(field, Tag::new(number, C::WIRE), at, w)
        } else {
            C::encode_unless_zero(field, Tag::new(number, C::WIRE), at, w)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(field: &T, number: u32, check: &mut Check) -> Option<u32> {
        if const { Self::HAS_PLACEHOLDER } && check.finds_placeholder(Self::id(field, number), number) {
            return Some(number);
        }
        if C::check(field, check) { Some(number) } else { None }
    }
}

impl<'de, T, C: Empty<T> + DecodeValue<'de, T>, const REQUIRED: bool> DecodeField<'de, T> for Bare<C, REQUIRED> {
    const REUSES: bool = C::REUSES && !Self::HAS_PLACEHOLDER;
    const IS_BOUNDED: bool = C::IS_BOUNDED && !Self::HAS_PLACEHOLDER;
    const USUAL_LEN: Option<usize> = add_lens(Some(1), C::USUAL_LEN);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_usual(field: &mut T, number: u32, bytes: &[u8]) -> bool {
        matches!(bytes, [tag, value @ ..] if u32::from(*tag) == C::WIRE.tag(number) && C::decode_usual(field, value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(field: &mut T, number: u32, r: &mut BoundedReader<'de>) {
        C::decode_bounded(&mut Overwrite(field), number, r);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut T, number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        let Some(r) = at.enter(number, C::WIRE) else { return };
        let rest = if const { Self::HAS_PLACEHOLDER } && cx.awaits(Self::id(field, number)) {
            let rest = C::decode_singular::<A>(&mut Overwrite(field), number, r, cx);
            if !C::IS_CLOSED_ENUM || cx.unknown_enums() == 0 {
                cx.saw(Self::id(field, number));
            }
            rest
        } else {
            C::merge::<A>(field, number, r, cx)
        };
        at.resume(number, rest, C::IS_CLOSED_ENUM, cx);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place(
        field: &mut T,
        used: &mut usize,
        number: u32,
        at: &mut Lookahead<'de>,
        cx: &mut Context<'de, '_>,
    ) {
        if *used == 0 {
            decode_in_place::<T, C>(field, used, number, at, cx)
        } else {
            Self::decode::<Heap>(field, number, at, cx)
        }
    }

    #[inline]
    fn merge_from<A: Memory>(field: &mut T, number: u32, other: &T, how: &Merging<'de, '_, A>) {
        let mut fresh = how.fresh;
        if const { Self::HAS_PLACEHOLDER } {
            if how.is_placeholder(Self::id(other, number)) {
                return;
            }
            fresh |= how.is_placeholder(Self::id(field, number));
        }
        if fresh && (C::IS_MESSAGE || Self::HAS_PLACEHOLDER || how.replaces) {
            *field = C::duplicate::<A>(other, how);
        } else if Self::is_present(other) {
            C::merge_from::<A>(field, other, how);
        }
    }
}

/// The codec of an `Option` of a value with codec `C`. With `()` for `C`, it is also the shape.
pub struct Optional<C, const REQUIRED: bool>(PhantomData<C>);

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E>> AsField<E, Compound<Optional<(), false>>> for Option<T> {
    type Codec = Optional<T::Codec, false>;
}

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E>> AsField<Required<E>, Optional<(), true>> for Option<T> {
    type Codec = Optional<T::Codec, true>;
}

impl<T, C: EncodeValue<T>, const REQUIRED: bool> EncodeField<Option<T>> for Optional<C, REQUIRED> {
    const REQUIRED: bool = REQUIRED;
    const SEARCHED: bool = REQUIRED || C::SEARCHED;
    const CHECKED: bool = REQUIRED || C::CHECKED;
    const MAX_LEN: MaxLen = C::MAX_LEN.tagged();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> Option<T> {
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(field: &Option<T>) -> bool {
        field.is_some()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(field: &'a Option<T>, number: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        match field {
            Some(value) => C::encode(value, Tag::new(number, C::WIRE), at, w),
            None if REQUIRED => {
                w.note(Unreadable::MissingField);
                at
            }
            None => at,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(field: &Option<T>, number: u32, check: &mut Check) -> Option<u32> {
        match field {
            Some(value) if C::check(value, check) => Some(number),
            None if REQUIRED && check.unset => Some(number),
            _ => None,
        }
    }
}

/// If `at` is at field `number`, decodes it over `value`, notes that in `used`, and moves on.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn decode_in_place<'de, T, C: DecodeValue<'de, T>>(
    value: &mut T,
    used: &mut usize,
    number: u32,
    at: &mut Lookahead<'de>,
    cx: &mut Context<'de, '_>,
) {
    if let Some(r) = at.enter(number, C::WIRE) {
        let rest = C::decode_in_place(value, number, r, cx);
        *used = 1;
        at.resume(number, rest, false, cx);
    }
}

/// A message's second piece is rare, so its code is kept out of the way.
#[cold]
#[inline(never)]
pub(crate) fn merge_again<'de, A: Memory, T, C: DecodeValue<'de, T> + ?Sized>(
    value: &mut T,
    number: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    C::merge::<A>(value, number, r, cx)
}

impl<'de, T, C: DecodeValue<'de, T>, const REQUIRED: bool> DecodeField<'de, Option<T>> for Optional<C, REQUIRED> {
    const REUSES: bool = C::REUSES;
    const IS_BOUNDED: bool = C::IS_BOUNDED && !REQUIRED;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(field: &mut Option<T>, number: u32, r: &mut BoundedReader<'de>) {
        C::decode_bounded(field, number, r);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut Option<T>, number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        if let Some(r) = at.enter(number, C::WIRE) {
            let rest = C::decode_optional::<A>(field, number, r, cx);
            at.resume(number, rest, C::IS_CLOSED_ENUM, cx);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place(
        field: &mut Option<T>,
        used: &mut usize,
        number: u32,
        at: &mut Lookahead<'de>,
        cx: &mut Context<'de, '_>,
    ) {
        if let (0, Some(value)) = (*used, &mut *field) {
            return decode_in_place::<T, C>(value, used, number, at, cx);
        }
        *used = 1;
        Self::decode::<Heap>(field, number, at, cx);
    }

    #[inline]
    fn merge_from<A: Memory>(field: &mut Option<T>, _: u32, other: &Option<T>, how: &Merging<'de, '_, A>) {
        match (field, other) {
            (_, None) => {}
            (Some(value), Some(other)) => C::merge_from::<A>(value, other, how),
            (field, Some(other)) => *field = Some(C::duplicate::<A>(other, how)),
        }
    }
}
