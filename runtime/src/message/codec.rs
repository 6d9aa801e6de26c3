//! A message as the value of a field: behind a length, or as a group.

use super::api::{Decode, Message};
use super::decode::{merge_fields, refill_fields};
use super::extension::put_extensions;
use super::fields::{Fields, FieldsMut, holds_messages};
use super::instance::DefaultInstance;
use super::required;
use crate::field::convert::Get;
use crate::field::encoding::{Group, Plain};
use crate::field::pointer::SharedEmpty;
use crate::field::{Absorbing, Check, Codec, DecodeCodec, Empty, Memory};
use crate::wire::WireType;
use crate::wire::arena::Arena;
use crate::wire::context::{Context, framed};
use crate::wire::place::{Place, Slot};
use crate::wire::reader::Reader;
use crate::wire::sink::{Sink, Tag};
use core::marker::PhantomData;

/// The encodings that a message can have.
#[diagnostic::on_unimplemented(message = "a message cannot be `sint` or `fixed`")]
pub trait Framing {
    /// Whether it is a group.
    const GROUP: bool;
}

impl Framing for Plain {
    const GROUP: bool = false;
}

impl Framing for Group {
    const GROUP: bool = true;
}

/// Puts the fields of `message`, with nothing around them.
pub(crate) fn put_fields<'a, M: Message, W: Sink<'a>>(message: &'a M, mut at: W::At, w: &mut W) -> W::At {
    if let unknown @ [_, ..] = message.unknown_bytes() {
        at = if const { M::EXTENSIONS.is_empty() } {
            w.raw(unknown, at)
        } else {
            put_extensions(unknown, M::EXTENSIONS, false, at, w)
        };
    }
    message.lend_fields().put(at, w)
}

/// Does to `message` what merging the encoding of `other` would do.
pub(crate) fn absorb_fields<'de, A: Memory, M: Decode<'de>>(message: &mut M, other: &M, how: &Absorbing<'de, A>) {
    message.lend_fields_mut().absorb(other, how);
    message.absorb_unknown(other, how);
}

/// The codec of messages.
pub struct Messages<F>(PhantomData<F>);

impl<M: Message, F: Framing> Codec<M> for Messages<F> {
    const WIRE: WireType = if F::GROUP { WireType::StartGroup } else { WireType::Len };
    const HAS_ZERO: bool = M::NEEDED.is_empty() && !M::OUTLINE.has_required;
    const IS_MESSAGE: bool = true;
    // It cannot ask the messages inside, as they may hold this one.
    const CHECKED: bool =
        M::OUTLINE.has_required || M::OUTLINE.extendee_package().is_some() || holds_messages(M::lend_fields);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(_: &M) -> bool {
        false
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<'a, W: Sink<'a>>(value: &'a M, tag: Tag, at: W::At, w: &mut W) -> W::At {
        if F::GROUP {
            let at = w.tag(tag.end_group(), at);
            let at = put_fields(value, at, w);
            return w.tag(tag, at);
        }
        let mark = w.written(at);
        let at = put_fields(value, at, w);
        w.close(tag, mark, at)
    }

    fn check(value: &M, check: &mut Check) -> bool {
        let number = value.lend_fields().check(check);
        let unknown = if const { M::OUTLINE.extendee_package().is_some() } { value.unknown_bytes() } else { &[] };
        required::conclude(M::OUTLINE, number, unknown, check)
    }
}

impl<M: Message, F: Framing> Empty<M> for Messages<F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> M {
        M::empty()
    }
}

impl<M: DefaultInstance, F> SharedEmpty<M> for Messages<F> {
    #[inline]
    fn shared<'a>() -> &'a M {
        M::instance()
    }
}

impl<M: DefaultInstance, F> Get<M> for Messages<F> {
    type Ref<'s>
        = &'s M
    where
        M: 's;

    #[inline]
    fn get(value: &M) -> &M {
        value
    }

    #[inline]
    fn unset<'s>() -> Self::Ref<'s>
    where
        M: 's,
    {
        M::instance()
    }
}

impl<'de, M: Decode<'de>, F: Framing> DecodeCodec<'de, M> for Messages<F> {
    const REUSES: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<A: Memory>(
        place: &mut impl Place<M>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let message = place.put_with(M::empty);
        framed!(F::GROUP, number, r, cx, |body| merge_fields::<A, M>(message, true, body, cx))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge<A: Memory>(value: &mut M, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        framed!(F::GROUP, number, r, cx, |body| merge_fields::<A, M>(value, false, body, cx))
    }

    /// With one call for both cases, a message that only this field holds is decoded inline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_optional<A: Memory>(
        slot: &mut Option<M>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let mut fresh = true;
        match slot {
            Some(_) => fresh = false,
            None => *slot = Some(M::empty()),
        }
        let Some(message) = slot else { return None };
        framed!(F::GROUP, number, r, cx, |body| merge_fields::<A, M>(message, fresh, body, cx))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_member<A: Memory>(
        slot: &mut impl Slot<M>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let (message, fresh) = match slot.current() {
            Some(message) => (message, false),
            None => (slot.put_with(M::empty), true),
        };
        framed!(F::GROUP, number, r, cx, |body| merge_fields::<A, M>(message, fresh, body, cx))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reread(value: &mut M, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        framed!(F::GROUP, number, r, cx, |body| refill_fields(value, body, cx))
    }

    fn duplicate<A: Memory>(value: &M, arena: Option<&'de Arena>) -> M {
        let mut copy = M::empty();
        absorb_fields(&mut copy, value, &Absorbing::<A>::new(true, arena));
        copy
    }

    #[inline]
    fn absorb<A: Memory>(value: &mut M, other: &M, arena: Option<&'de Arena>) {
        absorb_fields(value, other, &Absorbing::<A>::new(false, arena));
    }
}
