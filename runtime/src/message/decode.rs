//! The loop that decodes a message.
//!
//! A message is a straight list of its fields in number order, each of which takes the current tag if it is its
//! own. Input in that order needs one pass. The loop runs the list again for as long as it makes progress, and leaves
//! what no field takes to one function that all messages share.

use super::api::{Decode, Message};
use super::codec::{fits_room, is_valid};
use super::fields::{Fields, FieldsMut, Summary, are_bounded, has_oneof, usual_len};
use super::outline::{Outline, Undeclared};
use super::placeholders::{self, has_placeholder};
use super::store::{Keep, Unknown};
use super::unknown::UnknownFields;
use crate::field::{Heap, Memory};
use crate::raw::unlikely;
use crate::wire::bounded::BoundedReader;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind as Kind;
use crate::wire::lookahead::Lookahead;
use crate::wire::reader::Reader;
use crate::wire::{WireType, skip};
use alloc::format;
use alloc::vec::Vec;

/// A message with more fields than this is likely to have few of them set. Each pass then decodes one field, which the
/// compiler finds with a table of jumps: that is one branch to mispredict, where stepping over the others takes
/// several.
const WIDE: u32 = 64;

/// Decodes `$body` into `$message`, by running `$pass` over its fields until the input is used up, and then `$after`.
///
/// A closure or a constant could choose the pass, but a debug build would then pay for it in each message, used or not.
/// It would also pay for the variables of each `?`, even in a branch that is never taken.
macro_rules! decode_piece {
    ($memory:ty, $message:ident, $fresh:expr, $body:ident, $cx:ident, |$at:ident| $pass:expr, $after:expr) => {{
        #[allow(clippy::question_mark)]
        let Some(()) = $cx.descend_into(const { size_of::<M>() }, $body) else { return None };
        if const { Summary::of(M::field_list).empty_heap > 0 }
            && $fresh
            && $cx.charge(const { Summary::of(M::field_list).empty_heap }, $body).is_none()
        {
            return None;
        }
        let mut outer = 0;
        if const { has_placeholder::<M>() } {
            outer = core::mem::take(&mut $cx.awaited);
            if $fresh
                && let Some(start) = const { placeholders::starter::<M>() }
                && start(&*$message, $body, $cx).is_none()
            {
                return None;
            }
        }
        let mut $at = Lookahead::new($body);
        loop {
            let before = $at.address();
            $pass;
            if $at.is_end() {
                break;
            }
            if const { M::OUTLINE.count <= WIDE } {
                unlikely();
            }
            if !go_on(M::OUTLINE, before, &mut $at, $message.unknown_store::<$memory>(), $cx) {
                return None;
            }
            // Otherwise the address of each field would be worked out before the loop, and kept on the stack.
            if cfg!(not(debug_assertions)) {
                $message = core::hint::black_box($message);
            }
        }
        $after;
        if const { has_placeholder::<M>() } {
            if $fresh
                && ($cx.awaited != 0 || !$cx.is_plain())
                && let Some(end) = const { placeholders::ender::<M>() }
                && end(&*$message, $body, $cx).is_none()
            {
                return None;
            }
            $cx.awaited = outer;
        }
        if const { M::OUTLINE.has_required } && $message.field_list().has_unset_required() {
            $cx.suspect_unset();
        }
        // The validator sees only a whole message. If this may not be one, or if it fails, the search at the end calls
        // it.
        if const { M::IS_VALIDATED } && (!$fresh || !$cx.is_plain() || !is_valid(&*$message)) {
            $cx.suspect_unset();
        }
        $cx.ascend();
        Some(())
    }};
}

/// Decodes the fields in `body` into `message`, which is `fresh` if this is its first piece.
pub(crate) fn merge_fields<'de, A: Memory, M: Decode<'de>>(
    mut message: &mut M,
    fresh: bool,
    body: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    decode_piece!(
        A,
        message,
        fresh,
        body,
        cx,
        |at| if const { M::OUTLINE.count <= WIDE } {
            message.field_list_mut().decode::<A>(&mut at, cx)
        } else if let Some(decode_one) = const { wide_pass::<A, M>() } {
            decode_one(message, &mut at, cx)
        },
        {}
    )
}

/// The outline of `M`, for code that is compiled apart from this module's. Naming the constant there would copy it.
#[inline(never)]
pub(super) fn outline_of<M: Message>() -> &'static Outline {
    M::OUTLINE
}

/// A function that makes one pass over the fields of a message.
type Pass<'de, M> = fn(&mut M, &mut Lookahead<'de>, &mut Context<'de, '_>);

/// The pass for a [`WIDE`] message. As with [`bounded_decoder`], a build then spends nothing on other messages.
const fn wide_pass<'de, A: Memory, M: Decode<'de>>() -> Option<Pass<'de, M>> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_one<'de, A: Memory, M: Decode<'de>>(message: &mut M, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        message.field_list_mut().decode_one::<A>(at, cx);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_oneofs<'de, A: Memory, M: Decode<'de>>(
        message: &mut M,
        at: &mut Lookahead<'de>,
        cx: &mut Context<'de, '_>,
    ) {
        if !message.field_list_mut().decode_one::<A>(at, cx) {
            message.field_list_mut().decode_oneofs::<A>(at, cx);
        }
    }
    match M::OUTLINE.count {
        ..=WIDE => None,
        _ if has_oneof(M::field_list_mut) => Some(with_oneofs::<A, M>),
        _ => Some(decode_one::<A, M>),
    }
}

/// Whether a [`BoundedReader`] can decode `M`. That does nothing but store the fields, so it is not for a message that
/// needs any other step of `decode_piece`.
pub(crate) const fn is_bounded<'de, M: Decode<'de>>() -> bool {
    fits_room::<M>() && M::OUTLINE.has_one_byte_tags() && are_bounded(M::field_list_mut)
}

/// A function that merges the message whose length is at a position, and gives what follows it. If it gives nothing,
/// the same bytes are to be merged by [`merge_fields`].
type Decoder<'de, M> = fn(&mut M, Reader<'de>, &Context<'de, '_>) -> Option<Reader<'de>>;

/// [`merge_bounded`], if it `applies`. The compiler checks the code behind a false `if const` for each message, but
/// never looks at a function that a constant does not point to.
pub(crate) const fn bounded_decoder<'de, M: Decode<'de>>(applies: bool) -> Option<Decoder<'de, M>> {
    if applies { Some(merge_bounded) } else { None }
}

#[inline]
fn merge_bounded<'de, M: Decode<'de>>(message: &mut M, r: Reader<'de>, cx: &Context<'de, '_>) -> Option<Reader<'de>> {
    // Each level of a message takes two bytes, which bounds its depth.
    if let Some(len @ ..0x80) = const { usual_len(M::field_list_mut) }
        && let Some((value, rest)) = r.split_at(1 + len)
        && let [first, body @ ..] = value.bytes()
        && (usize::from(*first) == len && cx.depth() > len / 2)
        && message.field_list_mut().decode_usual(body)
    {
        return Some(rest);
    }
    let (mut body, rest) = BoundedReader::open(r, cx)?;
    message.field_list_mut().decode_bounded(&mut body);
    if body.is_finished() { Some(rest) } else { None }
}

/// Decodes the first piece of a message over an earlier one, whose memory is used again and whose values are all gone
/// if this succeeds.
pub(crate) fn decode_fields_in_place<'de, M: Decode<'de>>(
    mut message: &mut M,
    body: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    message.reset_skipped();
    if !message.unknown_bytes().is_empty()
        && let Some(store) = message.unknown_store::<Heap>()
    {
        _ = store.change(None, &mut UnknownFields::clear);
    }
    let (reusing, mut few, mut many) = (message.field_list_mut().ready(&mut cx.spare), [0; 64], Vec::new());
    let used = if reusing <= few.len() {
        &mut few[..reusing]
    } else {
        many.resize(reusing, 0);
        &mut many
    };
    decode_piece!(
        Heap,
        message,
        true,
        body,
        cx,
        |at| message.field_list_mut().decode_in_place(used, &mut at, cx),
        message.field_list_mut().trim(used, &mut cx.spare)
    )
}

/// Follows a pass that began at the address `before`, and stopped short of the end. Tells whether there can be another.
#[cfg_attr(not(debug_assertions), inline(always))]
fn go_on<'de, A>(
    outline: &Outline,
    before: usize,
    at: &mut Lookahead<'de>,
    store: Option<&mut dyn Keep<'de, A>>,
    cx: &mut Context<'de, '_>,
) -> bool {
    if at.address() == before {
        // The call gets a copy, so that the position itself can stay in registers.
        let mut next = *at;
        if decode_unmatched(outline, &mut next, store, cx).is_none() {
            return false;
        }
        *at = next;
    }
    true
}

/// Deals with a tag that no field took, and moves on.
#[inline(never)]
fn decode_unmatched<'de, A>(
    outline: &Outline,
    at: &mut Lookahead<'de>,
    store: Option<&mut dyn Keep<'de, A>>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    *at = match at.read(cx)? {
        (whole, Some(again)) if outline.declares(whole.number()) => again,
        (whole, _) => Lookahead::new(step_over(outline, whole.tag(), whole.rest(), store, cx)?),
    };
    Some(())
}

/// Deals with whatever stopped the fields at `tag`: a failure, unknown enum values to keep, the end of a group, or
/// unknown fields, which go to `store`. Gives what follows.
#[cfg_attr(not(debug_assertions), inline(always))]
fn step_over<'de, A>(
    outline: &Outline,
    tag: u32,
    r: Reader<'de>,
    store: Option<&mut dyn Keep<'de, A>>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let number = tag >> 3;
    if !cx.is_plain() && (cx.has_failed() || cx.unknown_enums() > 0) {
        if let Some(store) = store.filter(|_| !cx.has_failed()) {
            return store.keep(Unknown::EnumValues, cx).map(|()| r);
        }
        outline.trace(number, cx.path());
        return cx.refuse_unknown_enums();
    }
    if cx.close_group(tag, r) {
        return Some(r.split_at(r.len())?.1);
    }
    let mut rest = skip::value(tag, r, cx)?;
    if store.is_none() && (outline.undeclared == Undeclared::Deny || outline.declares(number)) {
        return refuse(outline, tag, r, cx);
    }
    if outline.undeclared == Undeclared::SkipBesideMember {
        *cx.undeclared_member() = Some((skip::tag_offset(tag, r, cx), number));
    }
    loop {
        let next = rest.tag(15, cx);
        if next.is_end() || outline.declares(next.number()) || next.tag() & 7 == WireType::EndGroup as u32 {
            break;
        }
        rest = skip::value(next.tag(), next.rest(), cx)?;
    }
    let Some(store) = store else { return Some(rest) };
    let records = cx.input().get(skip::tag_offset(tag, r, cx)..cx.offset(rest))?;
    if let (Some(extensions), Some(package)) = (cx.extensions, outline.extendee_package()) {
        extensions.check(package, outline.name(), records, cx)?;
    }
    store.keep(Unknown::Input(records), cx).map(|()| rest)
}

#[cold]
fn refuse<'de, T>(outline: &Outline, tag: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<T> {
    let (number, offset) = (tag >> 3, skip::tag_offset(tag, r, cx));
    if outline.declares(number) {
        outline.trace(number, cx.path());
        let detail = format!("field {number} has wire type {:?}", WireType::of(tag)?);
        cx.record(Kind::WrongWireType, offset, Some(&detail));
    } else {
        cx.record(Kind::UnknownField, offset, Some(&format_args!("number {number}")));
    }
    None
}
