//! An `Option`, a list or a map behind a pointer, as in `Arc<Vec<T>>`. To protobuf it is the field that it points to.

use super::pointer::Owner;
use super::{AsField, Check, Compound, DecodeField, EncodeField, Memory, Merging};
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::presence::FieldId;
use crate::wire::sink::{End, Sink};
use alloc::{boxed::Box, rc::Rc, sync::Arc};
use core::marker::PhantomData;

/// The codec of pointers to fields whose codec is `F`. With a shape for `F`, it is also the shape.
pub struct PointerField<F>(PhantomData<F>);

macro_rules! fields {
    ($($pointer:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<E, S, T: AsField<E, Compound<S>>> AsField<E, Compound<PointerField<S>>> for $pointer<T> {
            type Codec = PointerField<T::Codec>;
        }
    )*};
}

fields!(Box, Arc, Rc);

impl<P: Owner, F: EncodeField<P::Target>> EncodeField<P> for PointerField<F> {
    const MUST_BE_PRESENT: bool = F::MUST_BE_PRESENT;
    const HAS_PLACEHOLDER: bool = F::HAS_PLACEHOLDER;
    const EMPTY_HEAP: usize = P::SIZE + F::EMPTY_HEAP;
    const SEARCHED: bool = F::SEARCHED;
    const CHECKED: bool = F::CHECKED;

    #[inline]
    fn empty() -> P {
        P::new_with(F::empty)
    }

    #[inline]
    fn id(field: &P, number: u32) -> FieldId {
        F::id(field, number)
    }

    #[inline]
    fn is_present(field: &P) -> bool {
        F::is_present(field)
    }

    #[inline]
    fn encode<'a, W: Sink<'a>>(field: &'a P, number: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        F::encode(field, number, at, w)
    }

    #[inline]
    fn check(field: &P, number: u32, check: &mut Check) -> Option<u32> {
        F::check(field, number, check)
    }
}

/// What `field` points to, which is first replaced by a copy if it is shared.
pub(crate) fn own<'de, 'f, A: Memory, P: Owner, F: DecodeField<'de, P::Target>>(
    field: &'f mut P,
    number: u32,
    how: &Merging<'de, '_, A>,
) -> &'f mut P::Target {
    field.own(|shared| {
        let mut copy = F::empty();
        F::merge_from(&mut copy, number, shared, &Merging::<A>::replacing(how.arena).with_fresh(true));
        copy
    })
}

impl<'de, P: Owner, F: DecodeField<'de, P::Target>> DecodeField<'de, P> for PointerField<F> {
    #[inline]
    fn decode<A: Memory>(field: &mut P, number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        if at.number() == number {
            F::decode::<A>(own::<A, P, F>(field, number, &Merging::new(cx.arena)), number, at, cx);
        }
    }

    fn merge_from<A: Memory>(field: &mut P, number: u32, other: &P, how: &Merging<'de, '_, A>) {
        if F::is_present(other) {
            F::merge_from(own::<A, P, F>(field, number, how), number, other, how);
        }
    }
}
