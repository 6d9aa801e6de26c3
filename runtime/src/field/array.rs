//! `[T; N]`: a repeated field with exactly `N` elements, decoded in place.
//!
//! An array cannot show how many elements it has so far, so its first record brings in all the others of its message.

use super::encoding::{OfParameter, Unpacked};
use super::kind::NotByte;
use super::list::{complete, encode_list, find};
use super::{AsField, AsValue, Check, Compound, DecodeField, DecodeValue, Empty, EncodeField, Memory, Merging};
use crate::raw::place::Overwrite;

use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind;
use crate::wire::lookahead::Lookahead;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, MaxLen, Sink, Tag};
use crate::wire::{WireType, skip};
use core::{fmt, marker::PhantomData};

/// The codec of an array of values with codec `C`. With `()` for `C`, it is also the shape.
pub struct Array<C, const PACKED: bool>(PhantomData<C>);

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E, Codec: Empty<T, Kind: NotByte>>, const N: usize> AsField<E, Compound<Array<(), true>>>
    for [T; N]
{
    type Codec = Array<T::Codec, true>;
}

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E, Codec: Empty<T, Kind: NotByte>>, const N: usize> AsField<Unpacked<E>, Compound<Array<(), false>>>
    for [T; N]
{
    type Codec = Array<T::Codec, false>;
}

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E, Codec: Empty<T>>, const N: usize> AsField<OfParameter<E>, Array<E, true>> for [T; N] {
    type Codec = Array<T::Codec, true>;
}

impl<T, C: Empty<T>, const PACKED: bool, const N: usize> EncodeField<[T; N]> for Array<C, PACKED> {
    const MUST_BE_PRESENT: bool = N > 0;
    const HAS_PLACEHOLDER: bool = N > 0;
    const EMPTY_HEAP: usize = N * C::EMPTY_HEAP;
    const SEARCHED: bool = true;
    const CHECKED: bool = true;
    const MAX_LEN: MaxLen =
        if PACKED && C::WIRE.packs() { C::MAX_LEN.times(N).delimited().tagged() } else { C::MAX_LEN.tagged().times(N) };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> [T; N] {
        core::array::from_fn(|_| C::empty())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(_: &[T; N]) -> bool {
        N > 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(field: &'a [T; N], number: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        let packs = const { PACKED && C::WIRE.packs() };
        let tag = Tag::new(number, if packs { WireType::Len } else { C::WIRE });
        if N == 0 {
            at
        } else if N > 16 {
            encode_list::<T, C, W, PACKED>(field, tag, at, w)
        } else if packs {
            let (mark, at) = w.open(tag, at);
            let at = field.iter().fold(at, |at, value| C::encode(value, Tag::NONE, at, w));
            w.close(mark, at)
        } else {
            field.iter().fold(at, |at, value| C::encode(value, tag, at, w))
        }
    }

    fn check(field: &[T; N], number: u32, check: &mut Check) -> Option<u32> {
        let is_placeholder = check.finds_placeholder(Self::id(field, number), number);
        (is_placeholder || C::CHECKED && find::<T, C>(field, 0, check)).then_some(number)
    }
}

/// A list that does not fit an array. `found` is `None` if the input was not read to its end.
pub(crate) struct WrongCount {
    pub(crate) expected: usize,
    pub(crate) found: Option<usize>,
}

impl fmt::Display for WrongCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.found {
            Some(found) => write!(f, "expected {} elements, found {found}", self.expected),
            None => write!(f, "expected {} elements, found more", self.expected),
        }
    }
}

/// An array, and how many of its elements are decoded.
struct Filling<'a, T, C> {
    elements: &'a mut [T],
    count: usize,
    number: u32,
    codec: PhantomData<C>,
}

impl<'de, T, C: DecodeValue<'de, T>> Filling<'_, T, C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element<A: Memory>(&mut self, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        let expected = self.elements.len();
        let Some(element) = self.elements.get_mut(self.count) else {
            return cx.fail_with(DecodeErrorKind::InvalidValue, r, &WrongCount { expected, found: None });
        };
        let Some(rest) = C::decode::<A>(&mut Overwrite(element), self.number, r, cx) else {
            cx.failed_at_index(self.count);
            return None;
        };
        if C::IS_CLOSED_ENUM && cx.unknown_enums() > 0 {
            // The element cannot go to the unknown fields, as the array would be short.
            cx.failed_at_index(self.count);
            return cx.refuse_unknown_enums();
        }
        self.count += 1;
        Some(rest)
    }

    /// Decodes the record at `r`, which has this `tag`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn record<A: Memory>(&mut self, tag: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        if !C::WIRE.packs() || tag == C::WIRE.tag(self.number) {
            return self.element::<A>(r, cx);
        }
        let (mut body, rest) = r.delimited(cx)?;
        while !body.is_empty() {
            body = self.element::<A>(body, cx)?;
        }
        Some(rest)
    }
}

impl<C, const PACKED: bool> Array<C, PACKED> {
    /// Decodes the record at `r`, which has this `tag`, and the others that the array needs.
    #[inline(never)]
    fn decode_records<'de, A: Memory, T, const N: usize>(
        field: &mut [T; N],
        tag: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>>
    where
        C: Empty<T> + DecodeValue<'de, T>,
    {
        let (number, id) = (tag >> 3, Self::id(field, tag >> 3));
        if cx.was_merged(r) {
            return skip::value(tag, r, cx);
        }
        // A merge replaces the array, since it cannot be appended to.
        let count = if cx.awaits(id) || cx.merges { 0 } else { N };
        let mut filling = Filling::<T, C> { elements: field, count, number, codec: PhantomData };
        let mut rest = filling.record::<A>(tag, r, cx)?;
        while let Some(next) = skip::past_tag(tag, rest) {
            rest = filling.record::<A>(tag, next, cx)?;
        }
        if filling.count < N {
            for later in cx.take_later_elements(number, C::WIRE, rest)? {
                filling.record::<A>(later.tag, later.value, cx)?;
            }
        }
        if filling.count < N {
            return cx.fail_with(
                DecodeErrorKind::InvalidValue,
                r,
                &WrongCount { expected: N, found: Some(filling.count) },
            );
        }
        cx.saw(id);
        complete::<T, C>(field, 0, r, cx).map(|()| rest)
    }
}

impl<'de, T, C: Empty<T> + DecodeValue<'de, T>, const PACKED: bool, const N: usize> DecodeField<'de, [T; N]>
    for Array<C, PACKED>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut [T; N], number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        let packed = if const { C::WIRE.packs() } { at.enter(number, WireType::Len) } else { None };
        let Some(r) = packed.or_else(|| at.enter(number, C::WIRE)) else { return };
        let id = Self::id(field, number);
        // Numbers of fixed width nearly always come as one packed record.
        let rest = if let (Some(size), Some(_)) = (C::USUAL_LEN, packed)
            && let Some((len, body)) = r.short_varint()
            && usize::from(len) == N * size
            && let Some((body, rest)) = body.split_at(N * size)
            && cx.awaits(id)
            && fill::<T, C>(field, body.bytes())
        {
            cx.saw(id);
            Some(rest)
        } else {
            Self::decode_records::<A, T, N>(
                field,
                if packed.is_some() { WireType::Len } else { C::WIRE }.tag(number),
                r,
                cx,
            )
        };
        at.resume(number, rest, false, cx);
    }

    fn merge_from<A: Memory>(field: &mut [T; N], number: u32, other: &[T; N], how: &Merging<'de, '_, A>) {
        if !how.is_placeholder(Self::id(other, number)) {
            *field = other.each_ref().map(|value| C::duplicate::<A>(value, how));
        }
    }
}

/// Decodes `elements` of fixed width from `bytes`, which have the right length.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fill<'de, T, C: DecodeValue<'de, T>>(elements: &mut [T], bytes: &[u8]) -> bool {
    let parts = bytes.chunks_exact(C::USUAL_LEN.unwrap_or(1));
    elements.iter_mut().zip(parts).all(|(element, bytes)| C::decode_usual(element, bytes))
}
