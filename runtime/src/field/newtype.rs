//! `#[message(transparent)]`: a struct that is, to protobuf, the one field inside it. The same codec serves any
//! type that can be seen as another.

use super::Merging;
use super::adapter::JsonForm;
use super::key::Key;
use super::kind::ValueKind;
use super::{AsField, Check, Compound, DecodeField, DecodeValue, Empty, EncodeField, EncodeValue, Memory};
use crate::raw::arena::Arena;
use crate::raw::place::{Place, Slot};
use crate::wire::WireType;
use crate::wire::bounded::BoundedReader;
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::presence::FieldId;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, MaxLen, Sink, Tag};
use alloc::string::String;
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

/// A transparent struct in a field of encoding `E`.
pub trait Passes<E>: Newtype {
    /// The encoding of the field inside it: its own, or else `E`.
    type Encoding;
}

/// Gives a type a second name, under which a public impl can speak of a private type.
pub trait SameAs {
    /// The type itself.
    type Type;
    /// The same value.
    fn from_same(value: Self::Type) -> Self;
    /// The same value.
    fn as_same(&self) -> &Self::Type;
    /// The same value.
    fn as_same_mut(&mut self) -> &mut Self::Type;
}

impl<T> SameAs for T {
    type Type = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_same(value: T) -> T {
        value
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn as_same(&self) -> &T {
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn as_same_mut(&mut self) -> &mut T {
        self
    }
}

/// A way to see an `N` as another type, in the same place.
pub trait Unwrap<N>: 'static {
    /// That type.
    type Inner;
    /// The kind of an `N`, if the other has kind `K`.
    type Kind<K: ValueKind>: ValueKind;
    /// How JSON has an `N`, if the other is bytes.
    const JSON: JsonForm = JsonForm::BASE64;
    /// Makes an `N`.
    fn wrap(inner: Self::Inner) -> N;
    /// Lends it as the other type.
    fn inner(outer: &N) -> &Self::Inner;
    /// Lends it as the other type.
    fn inner_mut(outer: &mut N) -> &mut Self::Inner;
    /// Clones the `skip` fields of `other`.
    #[inline]
    fn copy_skipped(_outer: &mut N, _other: &N) {}
}

/// Sees a transparent struct as its field.
pub enum Transparent {}

impl<N: Newtype> Unwrap<N> for Transparent {
    type Inner = N::Inner;
    type Kind<K: ValueKind> = K::InNewtype;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wrap(inner: N::Inner) -> N {
        N::wrap(inner)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn inner(outer: &N) -> &N::Inner {
        outer.inner()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn inner_mut(outer: &mut N) -> &mut N::Inner {
        outer.inner_mut()
    }

    #[inline]
    fn copy_skipped(outer: &mut N, other: &N) {
        outer.copy_skipped(other);
    }
}

/// The codec of types that `U` sees as one with codec `C`: that of a value, or of a whole field.
pub struct Newtypes<C, U = Transparent>(PhantomData<(C, U)>);

impl<N, U: Unwrap<N>, C: EncodeValue<U::Inner>> EncodeValue<N> for Newtypes<C, U> {
    type Kind = U::Kind<C::Kind>;
    const WIRE: WireType = C::WIRE;
    const HAS_ZERO: bool = C::HAS_ZERO;
    const IS_CLOSED_ENUM: bool = C::IS_CLOSED_ENUM;
    const IS_MESSAGE: bool = C::IS_MESSAGE;
    const SEARCHED: bool = C::SEARCHED;
    const CHECKED: bool = C::CHECKED;
    const MAX_LEN: MaxLen = C::MAX_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(value: &N) -> Option<Key<&str>> {
        C::key(U::inner(value))
    }

    #[inline]
    fn owned_key(value: &N) -> Option<Key<String>> {
        C::owned_key(U::inner(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(value: &N) -> bool {
        C::is_zero(U::inner(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a N, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        C::encode(U::inner(value), tag, at, w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_unless_zero<'a, W: Sink<'a>>(value: &'a N, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        C::encode_unless_zero(U::inner(value), tag, at, w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(value: &N, check: &mut Check) -> bool {
        C::check(U::inner(value), check)
    }
}

impl<N, U: Unwrap<N>, C: Empty<U::Inner>> Empty<N> for Newtypes<C, U> {
    const HAS_PLACEHOLDER: bool = C::HAS_PLACEHOLDER;
    const EMPTY_HEAP: usize = C::EMPTY_HEAP;

    #[inline]
    fn has_zero() -> bool {
        C::has_zero()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> N {
        U::wrap(C::empty())
    }
}

/// Wraps a value on its way to a place of newtypes.
pub(crate) struct Wrapping<'p, N, U, P>(pub(crate) &'p mut P, pub(crate) PhantomData<(N, U)>);

impl<N, U: Unwrap<N>, P: Place<N>> Place<U::Inner> for Wrapping<'_, N, U, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: U::Inner) -> &mut U::Inner {
        U::inner_mut(self.0.store(U::wrap(value)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> U::Inner) -> &mut U::Inner {
        U::inner_mut(self.0.store_with(|| U::wrap(make())))
    }
}

impl<N, U: Unwrap<N>, P: Slot<N>> Slot<U::Inner> for Wrapping<'_, N, U, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self) -> Option<&mut U::Inner> {
        self.0.current().map(U::inner_mut)
    }
}

impl<'de, N, U: Unwrap<N>, C: DecodeValue<'de, U::Inner>> DecodeValue<'de, N> for Newtypes<C, U> {
    const ZERO_HEAP: usize = C::ZERO_HEAP;
    const IS_BOUNDED: bool = C::IS_BOUNDED;
    const USUAL_LEN: Option<usize> = C::USUAL_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_usual(value: &mut N, bytes: &[u8]) -> bool {
        C::decode_usual(U::inner_mut(value), bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(slot: &mut impl Slot<N>, number: u32, r: &mut BoundedReader<'de>) {
        C::decode_bounded(&mut Wrapping::<N, U, _>(slot, PhantomData), number, r);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        place: &mut impl Place<N>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        C::decode::<A>(&mut Wrapping::<N, U, _>(place, PhantomData), number, r, cx)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge<A: Memory>(value: &mut N, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        C::merge::<A>(U::inner_mut(value), number, r, cx)
    }

    #[inline]
    fn zero(arena: Option<&'de Arena>) -> Option<N> {
        C::zero(arena).map(U::wrap)
    }

    #[inline]
    fn duplicate<A: Memory>(value: &N, how: &Merging<'de, '_, A>) -> N {
        let mut copy = U::wrap(C::duplicate::<A>(U::inner(value), how));
        if how.replaces {
            U::copy_skipped(&mut copy, value);
        }
        copy
    }

    #[inline]
    fn merge_from<A: Memory>(value: &mut N, other: &N, how: &Merging<'de, '_, A>) {
        C::merge_from::<A>(U::inner_mut(value), U::inner(other), how);
    }
}

#[diagnostic::do_not_recommend]
impl<E, S, N: Passes<E, Inner: AsField<N::Encoding, Compound<S>>>> AsField<E, Compound<Newtypes<S>>> for N {
    type Codec = Newtypes<<N::Inner as AsField<N::Encoding, Compound<S>>>::Codec>;
}

impl<N: Newtype, C: EncodeField<N::Inner>> EncodeField<N> for Newtypes<C> {
    const MUST_BE_PRESENT: bool = C::MUST_BE_PRESENT;
    const HAS_PLACEHOLDER: bool = C::HAS_PLACEHOLDER;
    const EMPTY_HEAP: usize = C::EMPTY_HEAP;
    const SEARCHED: bool = C::SEARCHED;
    const CHECKED: bool = C::CHECKED;
    const MAX_LEN: MaxLen = C::MAX_LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> N {
        N::wrap(C::empty())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn id(field: &N, number: u32) -> FieldId {
        C::id(field.inner(), number)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(field: &N) -> bool {
        C::is_present(field.inner())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(field: &'a N, number: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        C::encode(field.inner(), number, at, w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(field: &N, number: u32, check: &mut Check) -> Option<u32> {
        C::check(field.inner(), number, check)
    }
}

impl<'de, N: Newtype, C: DecodeField<'de, N::Inner>> DecodeField<'de, N> for Newtypes<C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut N, number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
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
