//! `#[message(transparent)]`: a struct that is, to protobuf, the one field inside it.

use super::Merging;
use super::map::{Key, KeyCodec};
use super::{AsField, Check, Compound, DecodeField, DecodeValue, Empty, EncodeField, EncodeValue, Memory};
use crate::raw::place::{Place, Slot};
use crate::wire::WireType;
use crate::wire::bounded::BoundedReader;
use crate::wire::context::Context;
use crate::wire::reader::{Cursor, Reader};
use crate::wire::sink::{MaxLen, Sink, Tag};
use core::marker::PhantomData;

/// A transparent struct.
pub trait Newtype: Sized {
    /// The type of its field.
    type Inner;
    /// Makes one.
    fn wrap(inner: Self::Inner) -> Self;
    /// Its field.
    fn inner(&self) -> &Self::Inner;
    /// Its field.
    fn inner_mut(&mut self) -> &mut Self::Inner;
    /// Clones the `skip` fields of `other`.
    #[inline]
    fn copy_skipped(&mut self, _other: &Self) {}
}

/// The codec of newtypes whose field has codec `C`: that of a value, or of a whole field.
pub struct Newtypes<C>(PhantomData<C>);

impl<N: Newtype, C: EncodeValue<N::Inner>> EncodeValue<N> for Newtypes<C> {
    const WIRE: WireType = C::WIRE;
    const HAS_ZERO: bool = C::HAS_ZERO;
    const IS_CLOSED_ENUM: bool = C::IS_CLOSED_ENUM;
    const IS_MESSAGE: bool = C::IS_MESSAGE;
    const SEARCHED: bool = C::SEARCHED;
    const CHECKED: bool = C::CHECKED;
    const MAX_LEN: MaxLen = C::MAX_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &N) -> bool {
        C::is_zero(value.inner())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a N, tag: Tag, at: W::At, w: &mut W) -> W::At {
        C::encode(value.inner(), tag, at, w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_unless_zero<'a, W: Sink<'a>>(value: &'a N, tag: Tag, at: W::At, w: &mut W) -> W::At {
        C::encode_unless_zero(value.inner(), tag, at, w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(value: &N, check: &mut Check) -> bool {
        C::check(value.inner(), check)
    }
}

impl<N: Newtype, C: Empty<N::Inner>> Empty<N> for Newtypes<C> {
    const HAS_PLACEHOLDER: bool = C::HAS_PLACEHOLDER;
    const EMPTY_HEAP: usize = C::EMPTY_HEAP;

    #[inline]
    fn has_zero() -> bool {
        C::has_zero()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> N {
        N::wrap(C::empty())
    }
}

impl<N: Newtype, C: KeyCodec<N::Inner>> KeyCodec<N> for Newtypes<C> {
    const ORDERED_AS_KEYS: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(value: &N) -> Key<'_> {
        C::key(value.inner())
    }
}

/// Wraps a value on its way to a place of newtypes.
pub(crate) struct Wrapping<'p, N, P>(pub(crate) &'p mut P, pub(crate) PhantomData<N>);

impl<N: Newtype, P: Place<N>> Place<N::Inner> for Wrapping<'_, N, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: N::Inner) -> &mut N::Inner {
        self.0.store(N::wrap(value)).inner_mut()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> N::Inner) -> &mut N::Inner {
        self.0.store_with(|| N::wrap(make())).inner_mut()
    }
}

impl<N: Newtype, P: Slot<N>> Slot<N::Inner> for Wrapping<'_, N, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self) -> Option<&mut N::Inner> {
        self.0.current().map(N::inner_mut)
    }
}

impl<'de, N: Newtype, C: DecodeValue<'de, N::Inner>> DecodeValue<'de, N> for Newtypes<C> {
    const IS_BOUNDED: bool = C::IS_BOUNDED;
    const USUAL_LEN: Option<usize> = C::USUAL_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_usual(value: &mut N, bytes: &[u8]) -> bool {
        C::decode_usual(value.inner_mut(), bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(slot: &mut impl Slot<N>, number: u32, r: &mut BoundedReader<'de>) {
        C::decode_bounded(&mut Wrapping::<N, _>(slot, PhantomData), number, r);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        place: &mut impl Place<N>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        C::decode::<A>(&mut Wrapping::<N, _>(place, PhantomData), number, r, cx)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge<A: Memory>(value: &mut N, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        C::merge::<A>(value.inner_mut(), number, r, cx)
    }

    #[inline]
    fn duplicate<A: Memory>(value: &N, how: &Merging<'de, '_, A>) -> N {
        let mut copy = N::wrap(C::duplicate::<A>(value.inner(), how));
        if how.replaces {
            copy.copy_skipped(value);
        }
        copy
    }

    #[inline]
    fn merge_from<A: Memory>(value: &mut N, other: &N, how: &Merging<'de, '_, A>) {
        C::merge_from::<A>(value.inner_mut(), other.inner(), how);
    }
}

/// The shape of a newtype around an `Option`, a list or a map. One around a value is a value itself.
pub struct Wrapped<S>(PhantomData<S>);

#[diagnostic::do_not_recommend]
impl<E, S, N: Newtype<Inner: AsField<E, Compound<S>>>> AsField<E, Wrapped<S>> for N {
    type Codec = Newtypes<<N::Inner as AsField<E, Compound<S>>>::Codec>;
}

impl<N: Newtype, C: EncodeField<N::Inner>> EncodeField<N> for Newtypes<C> {
    const SEARCHED: bool = C::SEARCHED;
    const CHECKED: bool = C::CHECKED;
    const MAX_LEN: MaxLen = C::MAX_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> N {
        N::wrap(C::empty())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(field: &N) -> bool {
        C::is_present(field.inner())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(field: &'a N, number: u32, at: W::At, w: &mut W) -> W::At {
        C::encode(field.inner(), number, at, w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(field: &N, number: u32, check: &mut Check) -> Option<u32> {
        C::check(field.inner(), number, check)
    }
}

impl<'de, N: Newtype, C: DecodeField<'de, N::Inner>> DecodeField<'de, N> for Newtypes<C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut N, number: u32, at: &mut Cursor<'de>, cx: &mut Context<'de, '_>) {
        C::decode::<A>(field.inner_mut(), number, at, cx);
    }

    #[inline]
    fn merge_from<A: Memory>(field: &mut N, number: u32, other: &N, how: &Merging<'de, '_, A>) {
        C::merge_from::<A>(field.inner_mut(), number, other.inner(), how);
        if how.replaces {
            field.copy_skipped(other);
        }
    }
}
