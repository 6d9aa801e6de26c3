//! Binary decoding of the lists and maps of a `DynamicMessage`.

use alloc::vec::Vec;

use super::DynamicMessage;
use super::codec::with_codec;
use super::decode::{charge_unknown, keep_unlisted, merge_nested, open, read_value};
use super::store::{Key, List, Map, Stored};
use crate::field::Heap;
use crate::field::encoding::Plain;
use crate::field::list::read_records;
use crate::field::scalar::Varints;
use crate::raw::growth::make_room;
use crate::raw::place::Place;
use crate::reflect::{EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, Scalar};
use crate::wire::context::Context;
use crate::wire::reader::{Cursor, Reader};
use crate::wire::{WireType, skip};
use crate::{DecodeErrorKind, UnknownFields, UnknownValue};

/// Decodes records of a list or a map.
#[inline(never)]
pub(super) fn decode_repeated<'de, 'p>(
    message: &mut DynamicMessage<'p>,
    field: FieldDescriptor<'p>,
    at: Cursor<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let value = open(&mut message.slots, field, || Stored::empty(field), at.rest(), cx)?;
    let unknown = &mut message.unknown;
    let rest = match (&mut *value, field.kind(), field.map_key()) {
        (Stored::List(List::Message(list)), Kind::Message(descriptor), _) => {
            read_messages(list, field, descriptor, at, cx)
        }
        (Stored::List(List::Enum(list)), Kind::Enum(enumeration), _) => read_enums(list, enumeration, unknown, at, cx),
        (Stored::List(list), Kind::Scalar(scalar), _) => {
            macro_rules! read {
                ($variant:ident, $type:ty, $codec:ty) => {{
                    let List::$variant(list) = list else { unreachable!("a slot has the type of its field") };
                    read_records::<Heap, _, $codec>(list, at.tag(), at.rest(), cx)
                }};
            }
            with_codec!(scalar, field, read)
        }
        (Stored::Map(map), _, Some(key)) => each_record(at, |r| read_entry(map, field, key, unknown, r, cx)),
        _ => unreachable!("a slot has the type of its field"),
    };
    if !value.is_present(field.shape()) {
        message.slots.remove(field);
    }
    rest
}

/// Runs `read` on the value at `at`, and on those of the records with the same tag that directly follow it.
#[inline(always)]
fn each_record<'de>(at: Cursor<'de>, mut read: impl FnMut(Reader<'de>) -> Option<Reader<'de>>) -> Option<Reader<'de>> {
    let mut rest = read(at.rest())?;
    while let Some(next) = skip::past_tag(at.tag(), rest) {
        rest = read(next)?;
    }
    Some(rest)
}

#[inline(always)]
fn reserve<'de, T>(list: &mut Vec<T>, extra: usize, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
    if make_room(list, extra, &mut cx.memory) { Some(()) } else { cx.overspent(r) }
}

fn read_messages<'de, 'p>(
    mut list: &mut Vec<DynamicMessage<'p>>,
    field: FieldDescriptor<'p>,
    descriptor: MessageDescriptor<'p>,
    at: Cursor<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let (tag, mut r) = (at.tag(), at.rest());
    let mut left = skip::run_length(tag, WireType::of(tag)?, r);
    reserve(list, left, r, cx)?;
    loop {
        let index = list.len();
        let Some(rest) = merge_nested(list.store_with(|| DynamicMessage::new(descriptor)), field, r, cx) else {
            cx.failed_at_index(index);
            return None;
        };
        left -= 1;
        match skip::past_tag(tag, rest) {
            Some(next) if left > 0 => r = next,
            _ => return Some(rest),
        }
    }
}

fn read_enums<'de>(
    list: &mut Vec<i32>,
    enumeration: EnumDescriptor<'_>,
    unknown: &mut UnknownFields,
    at: Cursor<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    if !enumeration.is_closed() {
        return read_records::<Heap, _, Varints<Plain>>(list, at.tag(), at.rest(), cx);
    }
    let mut read = |r: Reader<'de>, cx: &mut Context<'de, '_>| {
        let Some((varint, rest)) = r.varint(cx) else {
            cx.failed_at_index(list.len());
            return None;
        };
        if enumeration.accepts(varint as i32) {
            reserve(list, 1, r, cx)?;
            list.push(varint as i32);
        } else {
            keep_unlisted(unknown, at.number(), varint, r, cx)?;
        }
        Some(rest)
    };
    let Some(r) = at.enter(at.number(), WireType::Len) else { return each_record(at, |r| read(r, cx)) };
    let (mut body, rest) = r.delimited(cx)?;
    while !body.is_empty() {
        body = read(body, cx)?;
    }
    Some(rest)
}

fn read_entry<'de, 'p>(
    map: &mut Map<'p>,
    field: FieldDescriptor<'p>,
    key_type: Scalar,
    unknown: &mut UnknownFields,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let (body, rest) = r.delimited(cx)?;
    cx.descend(body)?;
    let (kind, mut key, mut value) = (field.kind(), None, None);
    let mut at = body.tag(0, cx);
    while !at.is_end() {
        let next = if let Some(r) = at.enter(1, key_type.wire_type()) {
            let (read, next) = read_scalar(field, key_type, r, cx)?;
            key = Some(Key::new(read));
            next
        } else if let Some(r) = at.enter(2, field.value_wire()) {
            read_entry_value(&mut value, field, r, cx).or_else(|| failed_in_entry(key.as_ref(), cx))?
        } else {
            skip::value(at.tag(), at.rest(), cx)?
        };
        at = next.tag(0, cx);
    }
    cx.ascend();
    match (&value, kind) {
        (Some(Stored::Enum(number)), Kind::Enum(enumeration)) if !enumeration.accepts(*number) => {
            charge_unknown(unknown, r, cx)?;
            unknown.push(field.number(), UnknownValue::Bytes(body.bytes()));
        }
        (None, Kind::Message(descriptor)) if descriptor.required_count() > 0 => {
            cx.fail_with::<()>(DecodeErrorKind::MissingField, body, &"the entry has no value");
            return failed_in_entry(key.as_ref(), cx);
        }
        _ => {
            let key = key.unwrap_or_else(|| Key::new(Stored::zero(field, Kind::Scalar(key_type))));
            let growth = map.growth();
            if map.0.insert(key, value.unwrap_or_else(|| Stored::zero(field, kind))).is_none() {
                cx.charge(growth, r)?;
            }
        }
    }
    Some(rest)
}

fn read_entry_value<'de, 'p>(
    value: &mut Option<Stored<'p>>,
    field: FieldDescriptor<'p>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let (read, rest) = match field.kind() {
        Kind::Scalar(scalar) => read_scalar(field, scalar, r, cx)?,
        Kind::Enum(_) => r.varint(cx).map(|(varint, rest)| (Stored::Enum(varint as i32), rest))?,
        Kind::Message(descriptor) => {
            let mut nested = match value.take() {
                Some(Stored::Message(earlier)) => earlier,
                _ => DynamicMessage::new(descriptor),
            };
            let rest = merge_nested(&mut nested, field, r, cx)?;
            (Stored::Message(nested), rest)
        }
    };
    *value = Some(read);
    Some(rest)
}

#[cold]
fn failed_in_entry<'de>(key: Option<&Key>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
    cx.path().element(&key?.value());
    None
}

fn read_scalar<'de, 'p>(
    field: FieldDescriptor<'p>,
    scalar: Scalar,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<(Stored<'p>, Reader<'de>)> {
    macro_rules! read {
        ($variant:ident, $type:ty, $codec:ty) => {
            read_value::<$type, $codec>(r, cx).map(|(value, rest)| (Stored::$variant(value), rest))
        };
    }
    with_codec!(scalar, field, read)
}
