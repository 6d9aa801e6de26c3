//! `default = x` on a bare field: it is always written, and holds `x` when it is absent.

use super::encoding::Defaulted;
use super::kind::IsBare;

use super::{AsField, AsValue, Check, DecodeField, DecodeValue, EncodeField, EncodeValue, Memory, Merging};
use crate::raw::place::Overwrite;
use crate::wire::bounded::BoundedReader;
use crate::wire::context::Context;

use crate::wire::lookahead::Lookahead;
use crate::wire::sink::{End, MaxLen, Sink, Tag};
use core::marker::PhantomData;

/// A message whose field `N` has a default of type `T`.
pub trait FieldDefault<T, const N: u64> {
    /// The default.
    fn make() -> T;
}

/// Names the default of the field `N` of the message `M`.
pub struct DefaultOf<M, const N: u64>(PhantomData<M>);

impl<T, M: FieldDefault<T, N>, const N: u64> MakeDefault<T> for DefaultOf<M, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn make() -> T {
        M::make()
    }
}

/// Makes the default of one field.
pub trait MakeDefault<T> {
    /// The default.
    fn make() -> T;
}

/// The codec of a bare value with codec `C`, whose default `D` makes. With `()` for both, it is also the shape.
pub struct WithDefault<C, D>(PhantomData<(C, D)>);

#[diagnostic::do_not_recommend]
impl<E, D: MakeDefault<T>, T: AsValue<E, Codec: EncodeValue<T, Kind: IsBare>>>
    AsField<Defaulted<D, E>, WithDefault<(), ()>> for T
{
    type Codec = WithDefault<T::Codec, D>;
}

impl<T, C: EncodeValue<T>, D: MakeDefault<T>> EncodeField<T> for WithDefault<C, D> {
    // The first piece of a message replaces the default, as it would a placeholder. It is not merged into it.
    const HAS_PLACEHOLDER: bool = C::IS_MESSAGE;
    // What the default allocates is not known, so this is a guess.
    const EMPTY_HEAP: usize = if core::mem::needs_drop::<T>() { 64 } else { 0 };
    const SEARCHED: bool = C::SEARCHED;
    const CHECKED: bool = C::CHECKED;
    const MAX_LEN: MaxLen = C::MAX_LEN.tagged();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> T {
        D::make()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(_: &T) -> bool {
        true
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(field: &'a T, number: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        C::encode(field, Tag::new(number, C::WIRE), at, w)
    }

    #[inline]
    fn check(field: &T, number: u32, check: &mut Check) -> Option<u32> {
        C::check(field, check).then_some(number)
    }
}

impl<'de, T, C: DecodeValue<'de, T>, D: MakeDefault<T>> DecodeField<'de, T> for WithDefault<C, D> {
    const IS_BOUNDED: bool = C::IS_BOUNDED && !C::IS_MESSAGE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(field: &mut T, number: u32, r: &mut BoundedReader<'de>) {
        C::decode_bounded(&mut Overwrite(field), number, r);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut T, number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        let Some(r) = at.enter(number, C::WIRE) else { return };
        let rest = if const { C::IS_MESSAGE } && cx.awaits(Self::id(field, number)) {
            cx.saw(Self::id(field, number));
            C::decode_singular::<A>(&mut Overwrite(field), number, r, cx)
        } else {
            C::merge::<A>(field, number, r, cx)
        };
        at.resume(number, rest, C::IS_CLOSED_ENUM, cx);
    }

    #[inline]
    fn merge_from<A: Memory>(field: &mut T, _: u32, other: &T, how: &Merging<'de, '_, A>) {
        if how.fresh { *field = C::duplicate(other, how) } else { C::merge_from(field, other, how) }
    }
}
