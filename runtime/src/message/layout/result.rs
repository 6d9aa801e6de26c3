//! `Result<T, E>`: a message that is one oneof, of `ok = 1` and `err = 2`. It is what the derive would write for such
//! an enum.

use super::{DecodeLayout, LaidOut, Layout};
use crate::field::encoding::As;
use crate::field::{AsValue, Check, Empty, Memory, Merging};
use crate::message::described::{FieldList, FieldListMut, ListedValue, ListedValueMut};
use crate::message::fields::{Block, BlockMut};
use crate::message::oneof::codec::Whole;
use crate::message::oneof::holder::Holder;
use crate::message::oneof::member::{Member, check_member, decode_member, encode_member, merge_from_member};
use crate::message::oneof::{DecodeOneof, Oneof};
use crate::message::outline::{Outline, Undeclared};
use crate::raw::tagged::Tagged;
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::sink::{End, Sink};
use core::marker::PhantomData;

/// The layout of a `Result` whose two values have the codecs `TC` and `EC`.
pub struct Either<TC, EC>(PhantomData<(TC, EC)>);

impl<X, T, E> AsValue<As<X>> for Result<T, E>
where
    T: AsValue<As<X>, Codec: Empty<T> + ListedValue<T>>,
    E: AsValue<As<X>, Codec: ListedValue<E>>,
{
    type Codec = LaidOut<Either<T::Codec, E::Codec>>;
}

impl<T, E, TC, EC> Tagged<Result<T, E>, Either<TC, EC>> {
    pub(crate) const OK: Member<Self, T> = Member(|value| Self::new(Ok(value)), |this| this.0.as_mut().ok());
    pub(crate) const ERR: Member<Self, E> = Member(|error| Self::new(Err(error)), |this| this.0.as_mut().err());
}

impl<T, E, TC: Empty<T> + ListedValue<T>, EC: ListedValue<E>> Oneof for Tagged<Result<T, E>, Either<TC, EC>> {
    const MEMBERS: &Outline = &Outline::counting(2, "Result ok err ", Undeclared::SkipBesideMember);
    const EMPTY_HEAP: usize = TC::EMPTY_HEAP;

    #[inline]
    fn field_number(&self) -> u32 {
        if self.0.is_ok() { 1 } else { 2 }
    }

    #[inline]
    fn encode_member<'a, W: Sink<'a>>(&'a self, at: End<W::At>, w: &mut W) -> End<W::At> {
        match &self.0 {
            Ok(value) => encode_member(PhantomData::<TC>, value, 1, at, w),
            Err(error) => encode_member(PhantomData::<EC>, error, 2, at, w),
        }
    }

    #[inline]
    fn check_member(&self, check: &mut Check) -> bool {
        match &self.0 {
            Ok(value) => check_member(PhantomData::<TC>, value, check),
            Err(error) => check_member(PhantomData::<EC>, error, check),
        }
    }
}

impl<'de, T, E, TC: Empty<T> + ListedValueMut<'de, T>, EC: ListedValueMut<'de, E>> DecodeOneof<'de>
    for Tagged<Result<T, E>, Either<TC, EC>>
{
    #[inline]
    fn decode_member<A: Memory>(holder: &mut impl Holder<Self>, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        match at.number_up_to(2) {
            1 => decode_member::<A, _, _, _, _>(PhantomData::<TC>, holder, Self::OK, 1, at, cx),
            2 => decode_member::<A, _, _, _, _>(PhantomData::<EC>, holder, Self::ERR, 2, at, cx),
            _ => {}
        }
    }

    fn merge_from_member<A: Memory>(holder: &mut impl Holder<Self>, other: &Self, how: &Merging<'de, '_, A>) {
        match &other.0 {
            Ok(value) => merge_from_member(PhantomData::<TC>, holder, Self::OK, value, how),
            Err(error) => merge_from_member(PhantomData::<EC>, holder, Self::ERR, error, how),
        }
    }
}

impl<T, E, TC: Empty<T> + ListedValue<T>, EC: ListedValue<E>> Layout<Either<TC, EC>> for Result<T, E> {
    const OUTLINE: &Outline = <Tagged<Self, Either<TC, EC>> as Oneof>::MEMBERS;
    #[cfg(feature = "reflect")]
    const SPEC: crate::message::described::MessageSpec = {
        use crate::message::described::parts::*;
        let header = HeaderSpec::of::<Tagged<Self, Either<TC, EC>>>("Result", "", "", false);
        let header = HeaderSpec { arguments: const { &[Some(TC::KIND), Some(EC::KIND)] }, ..header };
        let fields = const {
            &field_defs::<Tagged<Self, Either<TC, EC>>, 2>([FieldSpec::member(1, 0, 0), FieldSpec::member(2, 0, 0)])
        };
        let oneofs = const { &[OneofDef::new("kind", "", &[0, 1])] };
        MessageSpec { unit: true, needs_member: true, oneofs, ..MessageSpec::new(header, fields) }
    };

    #[inline]
    fn empty() -> Self {
        Ok(TC::empty())
    }

    #[inline]
    fn field_list(&self) -> impl FieldList<'_> {
        Block(((Tagged::<Self, Either<TC, EC>>::from_ref(self), 0, Whole::CODEC),))
    }
}

impl<'de, T, E, TC: Empty<T> + ListedValueMut<'de, T>, EC: ListedValueMut<'de, E>> DecodeLayout<'de, Either<TC, EC>>
    for Result<T, E>
{
    #[inline]
    fn field_list_mut<'a>(&'a mut self) -> impl FieldListMut<'de, &'a Tagged<Self, Either<TC, EC>>> {
        BlockMut(((Tagged::from_mut(self), 0, Whole::CODEC),), |other: &'a Tagged<Self, Either<TC, EC>>| (other,))
    }
}
