//! A message as the value of a field: behind a length, or as a group.

use super::api::{Decode, Message};
use super::decode::{bounded_decoder, decode_fields_in_place, is_bounded, merge_fields};
use super::extension::encode_extensions;
use super::fields::{Fields, FieldsMut, Summary, max_len, may_be_absent, usual_len};
use super::instance::DefaultInstance;
use super::outline::Undeclared;
use super::required;
use crate::field::convert::Get;
use crate::field::encoding::{Group, Plain, StaticCow};
use crate::field::kind::Single;
use crate::field::pointer::SharedEmpty;
use crate::field::{Check, DecodeValue, Empty, EncodeValue, Memory, Merging};
use crate::raw::arena::Arena;

use crate::raw::place::{Place, Slot};
use crate::raw::unlikely;
use crate::wire::WireType;
use crate::wire::bounded::BoundedReader;
use crate::wire::context::{Context, framed};
use crate::wire::reader::Reader;
use crate::wire::sink::{End, MaxLen, Sink, Tag, Unreadable};
use core::{marker::PhantomData, ops::RangeInclusive};

/// The encodings that a message can have.
#[diagnostic::on_unimplemented(message = "a message cannot be `sint` or `fixed`")]
pub trait Framing: 'static {
    /// Whether it is a group.
    const GROUP: bool;
}

impl Framing for Plain {
    const GROUP: bool = false;
}

impl Framing for StaticCow {
    const GROUP: bool = false;
}

impl Framing for Group {
    const GROUP: bool = true;
}

/// Writes the fields of `message`, with nothing around them.
#[inline]
pub(crate) fn encode_fields<'a, M: Message, W: Sink<'a>>(message: &'a M, at: End<W::At>, w: &mut W) -> End<W::At> {
    if M::IS_VALIDATED && !is_valid(message) {
        // Like an unset `required` field, it keeps the message from being read, but not from being merged.
        w.note(Unreadable::MissingField);
    }
    let at = message.field_list().encode(at, w);
    encode_unknown(message.unknown_bytes(), M::EXTENSIONS, at, w)
}

/// Writes the `unknown` fields, but for those in the ranges of `extensions`, which have their places among the others.
#[cfg_attr(not(debug_assertions), inline(always))]
fn encode_unknown<'a, W: Sink<'a>>(
    unknown: &'a [u8],
    extensions: &[RangeInclusive<u32>],
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    match (unknown, extensions) {
        ([], _) => at,
        (_, []) => w.raw(unknown, at),
        _ => encode_extensions(unknown, extensions, false, at, w),
    }
}

/// Whether the validator accepts `message`.
#[inline]
pub(super) fn is_valid(message: &impl Message) -> bool {
    matches!(message.run_validator(), Ok(()))
}

/// Writes `tag` and a message that is a group.
#[inline]
fn encode_group<'a, M: Message, W: Sink<'a>>(message: &'a M, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
    let at = w.tag(tag, at);
    let at = encode_fields(message, at, w);
    w.tag(tag.end_group(), at)
}

/// Whether `M` is so small that it is written with one check of the capacity. One that keeps unknown fields has no
/// bound.
pub(super) const fn fits_room<M: Message>() -> bool {
    !M::IS_VALIDATED && !matches!(M::OUTLINE.undeclared, Undeclared::Keep) && max_len(M::field_list).fits_room()
}

/// A function that writes a tag and a message.
type Encoder<'a, M, W> = fn(&'a M, Tag, End<<W as Sink<'a>>::At>, &mut W) -> End<<W as Sink<'a>>::At>;

/// The function for a message that is not written in the usual way. As with [`bounded_decoder`], a build then spends
/// nothing on those ways for other messages.
const fn special_encoder<'a, M: Message, W: Sink<'a>>(is_group: bool) -> Option<Encoder<'a, M, W>> {
    if is_group {
        Some(encode_group)
    } else if W::PREFERS_ROOM && fits_room::<M>() {
        Some(encode_in_room)
    } else {
        None
    }
}

/// Writes `tag` and a `message` that fits a room.
#[inline]
fn encode_in_room<'a, M: Message, W: Sink<'a>>(message: &'a M, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
    w.with_room(
        at,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |at, room| {
            let (mark, at) = Sink::open(room, tag, at);
            let at = message.field_list().encode(at, room);
            Sink::close(room, mark, at)
        },
    )
}

/// Does to `message` what merging the encoding of `other` would do.
pub(crate) fn merge_from_fields<'de, A: Memory, M: Decode<'de>>(message: &mut M, other: &M, how: &Merging<'de, '_, A>) {
    message.field_list_mut().merge_from(other, how);
    message.merge_from_unknown(other, how);
}

/// The codec of messages.
pub struct Messages<F>(PhantomData<F>);

impl<M: Message, F: Framing> EncodeValue<M> for Messages<F> {
    type Kind = Single;
    const WIRE: WireType = if F::GROUP { WireType::StartGroup } else { WireType::Len };
    const HAS_ZERO: bool = !Summary::of(M::field_list).must_be_present && !M::OUTLINE.has_required;
    const IS_MESSAGE: bool = true;
    const SEARCHED: bool = true;
    const CHECKED: bool =
        M::IS_VALIDATED || M::OUTLINE.extendee_package().is_some() || Summary::of(M::field_list).searched;
    const MAX_LEN: MaxLen =
        if !F::GROUP && fits_room::<M>() { max_len(M::field_list).delimited() } else { MaxLen::UNBOUNDED };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(_: &M) -> bool {
        false
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(value: &'a M, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        if const { special_encoder::<M, W>(F::GROUP).is_some() }
            && let Some(encode) = const { special_encoder::<M, W>(F::GROUP) }
        {
            return encode(value, tag, at, w);
        }
        let (mark, at) = w.open(tag, at);
        let at = if W::IS_ROOM { value.field_list().encode(at, w) } else { encode_fields(value, at, w) };
        w.close(mark, at)
    }

    fn check(value: &M, check: &mut Check) -> bool {
        let number = value.field_list().check(check);
        let unknown = if const { M::OUTLINE.extendee_package().is_some() } { value.unknown_bytes() } else { &[] };
        required::conclude(M::OUTLINE, number, unknown, check)
            || M::IS_VALIDATED && check.unset && check.refuses(value.run_validator())
    }
}

impl<M: Message, F: Framing> Empty<M> for Messages<F> {
    const HAS_PLACEHOLDER: bool =
        M::IS_VALIDATED || !<Self as EncodeValue<M>>::HAS_ZERO || Summary::of(M::field_list).has_placeholder;
    const EMPTY_HEAP: usize = Summary::of(M::field_list).empty_heap;

    #[inline]
    fn has_zero() -> bool {
        !<Self as Empty<M>>::HAS_PLACEHOLDER
            || <Self as EncodeValue<M>>::HAS_ZERO
                && may_be_absent(M::field_list)
                && (!M::IS_VALIDATED || M::empty().run_validator().is_ok())
    }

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

/// Merges the value of field `$number` at `$r` into `$message`, and gives what follows it.
macro_rules! merge_value {
    ($message:ident, $fresh:expr, $number:ident, $r:ident, $cx:ident) => {{
        if <Self as DecodeValue<'de, M>>::IS_BOUNDED
            && let Some(merge_bounded) = const { bounded_decoder::<M>(<Self as DecodeValue<'de, M>>::IS_BOUNDED) }
        {
            match merge_bounded($message, $r, $cx) {
                None => unlikely(),
                rest => return rest,
            }
        }
        framed!(F::GROUP, $number, $r, $cx, |body| merge_fields::<A, M>($message, $fresh, body, $cx))
    }};
}

impl<'de, M: Decode<'de>, F: Framing> DecodeValue<'de, M> for Messages<F> {
    const REUSES: bool = true;
    const ZERO_HEAP: usize = <Self as Empty<M>>::EMPTY_HEAP;
    const IS_BOUNDED: bool = !F::GROUP && is_bounded::<M>();
    const USUAL_LEN: Option<usize> = if <Self as DecodeValue<'de, M>>::IS_BOUNDED {
        match usual_len(M::field_list_mut) {
            Some(len @ ..0x80) => Some(1 + len),
            _ => None,
        }
    } else {
        None
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_usual(value: &mut M, bytes: &[u8]) -> bool {
        matches!(bytes, [len, body @ ..] if usize::from(*len) == body.len() && value.field_list_mut().decode_usual(body))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(slot: &mut impl Slot<M>, number: u32, r: &mut BoundedReader<'de>) {
        let Some(mut body) = r.enter(number) else { return };
        let message = match slot.current() {
            Some(message) => message,
            None => slot.store_with(M::empty),
        };
        if const { usual_len(M::field_list_mut).is_some() }
            && let Some((bytes, end)) = body.whole(const { usual_len(M::field_list_mut) }.unwrap_or(0))
            && message.field_list_mut().decode_usual(bytes)
        {
            return r.leave(end);
        }
        message.field_list_mut().decode_bounded(&mut body);
        r.leave(body);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        place: &mut impl Place<M>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let message = place.store_with(M::empty);
        merge_value!(message, true, number, r, cx)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge<A: Memory>(value: &mut M, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        if !F::GROUP {
            cx.enter_later_piece(number, r);
        }
        merge_value!(value, false, number, r, cx)
    }

    /// With one call for both cases, a message that only this field holds is decoded inline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_optional<A: Memory>(
        slot: &mut Option<M>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let mut fresh = true;
        match slot {
            Some(_) => {
                fresh = false;
                if !F::GROUP {
                    cx.enter_later_piece(number, r);
                }
            }
            None => *slot = Some(M::empty()),
        }
        let Some(message) = slot else { return None };
        merge_value!(message, fresh, number, r, cx)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_member<A: Memory>(
        slot: &mut impl Slot<M>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let (message, fresh) = match slot.current() {
            Some(message) => {
                if !F::GROUP {
                    cx.enter_later_piece(number, r);
                }
                (message, false)
            }
            None => (slot.store_with(M::empty), true),
        };
        merge_value!(message, fresh, number, r, cx)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place(value: &mut M, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        framed!(F::GROUP, number, r, cx, |body| decode_fields_in_place(value, body, cx))
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<M> {
        <Self as Empty<M>>::has_zero().then(M::empty)
    }

    fn duplicate<A: Memory>(value: &M, how: &Merging<'de, '_, A>) -> M {
        let mut copy = M::empty();
        merge_from_fields(&mut copy, value, &how.with_fresh(true));
        if how.replaces {
            copy.copy_skipped(value);
        }
        copy
    }

    #[inline]
    fn merge_from<A: Memory>(value: &mut M, other: &M, how: &Merging<'de, '_, A>) {
        merge_from_fields(value, other, &how.with_fresh(false));
    }
}
