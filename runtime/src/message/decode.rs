//! The loop that decodes a message.
//!
//! A message is a straight list of its fields in number order, each of which takes the current tag if it is its
//! own. Input in that order needs one pass. The loop runs the list again for as long as it makes progress, and leaves
//! what no field takes to one function that all messages share.

use super::api::Decode;
use super::fields::{Fields, FieldsMut};
use super::outline::{Outline, Undeclared};
use super::store::Unknown;
use crate::field::Memory;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind as Kind;
use crate::wire::reader::Reader;
use crate::wire::{WireType, skip, unlikely};

/// Decodes the fields in `body` into `message`, which is `fresh` if this is its first piece.
pub(crate) fn merge_fields<'de, A: Memory, M: Decode<'de>>(
    message: &mut M,
    fresh: bool,
    body: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    cx.descend(body)?;
    let address = if const { M::NEEDED.is_empty() } { 0 } else { core::ptr::from_mut(message).addr() };
    let outer = if const { M::NEEDED.is_empty() } { None } else { Some(cx.expect(M::NEEDED, address, fresh)) };
    let mut at = body.tag(0, cx);
    loop {
        let before = at.rest().address();
        message.lend_fields_mut().take::<A>(&mut at, cx);
        if at.is_end() {
            break;
        }
        unlikely();
        if at.rest().address() == before {
            let (unknown, rest) = untaken(M::OUTLINE, at.tag(), at.rest(), cx)?;
            if let Some(unknown) = unknown
                && let Some(store) = message.unknown_store::<A>()
            {
                store.keep(unknown, cx)?;
            }
            at = rest.tag(0, cx);
        }
    }
    if const { !M::NEEDED.is_empty() }
        && let Some(outer) = outer
        && let Err(number) = cx.conclude(outer, address, body)
    {
        return missing(M::OUTLINE, number, body, cx);
    }
    if const { M::OUTLINE.has_required } && message.lend_fields().lacks_required() {
        cx.suspect_unset();
    }
    cx.ascend();
    Some(())
}

#[cold]
#[inline(never)]
fn missing<'de>(outline: &Outline, number: u32, body: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
    outline.trace(number, cx.trail());
    match number {
        0 => cx.fail_with(Kind::MissingField, body, &"none of the enum's variants is present"),
        _ => cx.fail(Kind::MissingField, body),
    }
}

/// Deals with a `tag` that no field took, and which `r` follows: a halt, the end of a group, or an unknown field. Gives
/// what is to be kept, and where to go on.
#[inline(never)]
fn untaken<'de>(
    outline: &Outline,
    tag: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<(Option<Unknown<'de>>, Reader<'de>)> {
    let (number, keeps) = (tag >> 3, outline.undeclared == Undeclared::Keep);
    if !cx.is_plain() && (cx.has_failed() || cx.strays() > 0) {
        if keeps && !cx.has_failed() {
            return Some((Some(Unknown::Strays), r));
        }
        outline.trace(number, cx.trail());
        return cx.refuse_strays();
    }
    if cx.close_group(tag, r) {
        return Some((None, r.split_at(r.len())?.1));
    }
    let mut rest = skip::value(tag, r, cx)?;
    if !keeps && (outline.undeclared == Undeclared::Deny || outline.declares(number)) {
        return refuse(outline, tag, r, cx);
    }
    loop {
        let next = rest.tag(15, cx);
        if next.is_end() || outline.declares(next.number()) || next.tag() & 7 == WireType::EndGroup as u32 {
            break;
        }
        rest = skip::value(next.tag(), next.rest(), cx)?;
    }
    if !keeps {
        return Some((None, rest));
    }
    let records = cx.input().get(skip::tag_offset(tag, r, cx)..cx.offset(rest))?;
    if let (Some(package), Some(extensions)) = (outline.extendee_package, cx.extensions) {
        extensions.check(package, outline.name, records, cx)?;
    }
    Some((Some(Unknown::Input(records)), rest))
}

#[cold]
fn refuse<'de, T>(outline: &Outline, tag: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<T> {
    let (number, offset) = (tag >> 3, skip::tag_offset(tag, r, cx));
    if outline.declares(number) {
        outline.trace(number, cx.trail());
        let detail = format_args!("field {number} has wire type {:?}", WireType::of(tag)?);
        cx.record(Kind::WrongWireType, offset, Some(&detail));
    } else {
        cx.record(Kind::UnknownField, offset, Some(&format_args!("number {number}")));
    }
    None
}
