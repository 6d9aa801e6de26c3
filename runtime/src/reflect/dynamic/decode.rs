//! Binary decoding of dynamic messages.
//!
//! Values and lists of scalars go through the codecs of derived fields. Only what needs a descriptor is here: finding
//! the field, closed enums, nested messages and maps. Each fails at the offset and with the path that a struct would.

use alloc::vec::Vec;

use super::DynamicMessage;
use super::codec::with_codec;
use super::slots::Slots;
use super::store::{Key, List, Map, Stored};
use crate::descriptor::decode_table::Types;
use crate::field::encoding::Plain;
use crate::field::list::read_records;
use crate::field::scalar::Varints;
use crate::field::{DecodeValue, EncodeValue, Heap};
use crate::raw::growth::make_room;
use crate::raw::place::Place;
use crate::reflect::assign;
use crate::reflect::extension::find_unset_within;
use crate::reflect::stack::Stack;
use crate::reflect::{EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, Reflect, ReflectError, Scalar, Shape};
use crate::wire::context::{Context, framed};
use crate::wire::reader::{Cursor, Reader};
use crate::wire::varint::of_unlisted;
use crate::wire::{WireType, skip};
use crate::{DecodeError, DecodeErrorKind, DecodeOptions, UnknownFields, UnknownValue};

impl<'p> DynamicMessage<'p> {
    /// Decodes a message of the type `descriptor`.
    ///
    /// # Errors
    ///
    /// As [`Message::decode`](crate::Message::decode).
    #[inline]
    pub fn decode(descriptor: MessageDescriptor<'p>, bytes: &[u8]) -> Result<Self, DecodeError> {
        DecodeOptions::DEFAULT.decode_dynamic(descriptor, bytes)
    }

    /// Decodes `bytes` into this message: scalars are replaced, messages merged and lists appended to.
    ///
    /// # Errors
    ///
    /// As [`Message::merge`](crate::Message::merge). What came before the fault is then merged.
    pub fn merge(&mut self, bytes: &[u8]) -> Result<(), DecodeError> {
        DecodeOptions::DEFAULT.merge_dynamic(self, bytes)
    }

    /// Decodes the input of `cx` into this message. Unless `partial`, it fails if a `required` field is then unset.
    pub(crate) fn merge_within(&mut self, cx: &mut Context<'_, '_>, partial: bool) -> Result<(), DecodeError> {
        let descriptor = self.descriptor;
        merge_fields(self, Reader::new(cx.input()), cx).ok_or_else(|| cx.take_error(&descriptor.name_in_package()))?;
        check_required(self, cx, partial)
    }

    /// What decoding the bytes of `message` as `descriptor` gives, though `required` fields be unset.
    pub(in crate::reflect) fn transcode(
        message: &dyn Reflect,
        descriptor: MessageDescriptor<'p>,
        stack: Stack,
    ) -> Result<Self, ReflectError> {
        let mut original = DynamicMessage::new(message.descriptor_for_type());
        assign::merge(&mut original, message, None, stack)?;
        let (bytes, mut copy) = (original.encode_partial()?, Self::new(descriptor));
        let mut cx = DecodeOptions::DEFAULT.context(&bytes);
        merge_fields(&mut copy, Reader::new(&bytes), &mut cx).ok_or_else(|| cx.take_error(""))?;
        Ok(copy)
    }
}

impl DecodeOptions<'_> {
    /// [`DynamicMessage::decode`] with these options.
    #[inline]
    pub fn decode_dynamic<'p>(
        &self,
        descriptor: MessageDescriptor<'p>,
        bytes: &[u8],
    ) -> Result<DynamicMessage<'p>, DecodeError> {
        let mut message = DynamicMessage::new(descriptor);
        self.merge_dynamic(&mut message, bytes).map(|()| message)
    }

    /// [`DynamicMessage::merge`] with these options.
    pub fn merge_dynamic(&self, message: &mut DynamicMessage<'_>, bytes: &[u8]) -> Result<(), DecodeError> {
        self.admit_dynamic(message.descriptor, bytes)?;
        message.merge_within(&mut self.context(bytes), false)
    }

    /// Refuses `bytes` if they are past the limit on size.
    #[inline]
    pub(super) fn admit_dynamic(&self, descriptor: MessageDescriptor<'_>, bytes: &[u8]) -> Result<(), DecodeError> {
        self.limits.admit(bytes.len() as u64).map_err(|error| error.with_path(descriptor.name_in_package().into()))
    }

    /// Reads a message of the type `descriptor` behind its length, or `None` at a clean end of the stream.
    ///
    /// # Errors
    ///
    /// As [`Message::read_delimited_from`](crate::Message::read_delimited_from).
    #[cfg(feature = "std")]
    pub fn read_delimited_dynamic<'p>(
        &self,
        descriptor: MessageDescriptor<'p>,
        reader: &mut impl std::io::Read,
    ) -> Result<Option<DynamicMessage<'p>>, DecodeError> {
        self.with_frame(reader, |frame| {
            let frame = frame.map_err(|error| error.with_path(descriptor.name_in_package().into()))?;
            frame.map(|bytes| self.decode_dynamic(descriptor, bytes)).transpose()
        })
    }
}

/// Unless `partial`, fails if a `required` field is unset in `message`, which `cx` has decoded.
#[inline]
pub(super) fn check_required(
    message: &dyn Reflect,
    cx: &mut Context<'_, '_>,
    partial: bool,
) -> Result<(), DecodeError> {
    if cx.suspects_unset()
        && !partial
        && let Some(path) = find_unset_within(message, cx)
    {
        return Err(cx.unset_error(path, &message.descriptor_for_type().name_in_package()));
    }
    Ok(())
}

/// Decodes the fields in `body` into `message`.
pub(super) fn merge_fields<'de>(
    message: &mut DynamicMessage<'_>,
    body: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    cx.descend(body)?;
    let descriptor = message.descriptor;
    cx.charge(message.slots.prepare(descriptor, body.len()), body)?;
    let (mut at, mut next) = (body.tag(0, cx), 0);
    while !at.is_end() {
        let expected = descriptor.field(next).filter(|field| field.number() == at.number());
        let field = expected.or_else(|| find_field(descriptor, at.tag()));
        let rest = if let Some(field) = field
            && field.accepts(at.tag())
        {
            next = field.index() + 1;
            let Some(rest) = decode_field(message, field, field.kind(), at, cx) else { return failed_in(field, cx) };
            rest
        } else if cx.close_group(at.tag(), at.rest()) {
            break;
        } else {
            keep_unknown(message, at, cx)?
        };
        at = rest.tag(15, cx);
    }
    if message.slots.lacks_required(descriptor) {
        cx.suspect_unset();
    }
    cx.ascend();
    Some(())
}

/// The field of `message` that may accept a record with `tag`.
#[inline(always)]
fn find_field(message: MessageDescriptor<'_>, tag: u32) -> Option<FieldDescriptor<'_>> {
    /// Among up to this many fields, a search is quicker than fetching the table.
    const FEW: usize = 24;

    #[inline(never)]
    fn index_in_table(message: MessageDescriptor<'_>, tag: u32) -> Option<usize> {
        Some(Types::new(message).of(message).table.find(tag)?.index as usize)
    }

    if message.fields().len() <= FEW {
        message.field_by_number(tag >> 3)
    } else {
        message.field(index_in_table(message, tag)?)
    }
}

#[cold]
pub(super) fn failed_in(field: FieldDescriptor<'_>, cx: &mut Context<'_, '_>) -> Option<()> {
    cx.path().field(&field.name());
    None
}

#[inline(never)]
fn keep_unknown<'de>(
    message: &mut DynamicMessage<'_>,
    at: Cursor<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let (record, rest) = read_unknown(message.descriptor, at.tag(), at.rest(), cx)?;
    charge_unknown(&message.unknown, at.rest(), cx)?;
    message.unknown.append(record);
    Some(rest)
}

/// Steps over an unknown field of a `message`, whose `tag` comes before `r`. Gives its whole record, and what follows.
#[inline(always)]
pub(super) fn read_unknown<'de>(
    message: MessageDescriptor<'_>,
    tag: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<(&'de [u8], Reader<'de>)> {
    let rest = skip::value(tag, r, cx)?;
    let record = cx.input().get(skip::tag_offset(tag, r, cx)..cx.offset(rest))?;
    if let Some(extensions) = cx.extensions.filter(|_| !message.extension_ranges().is_empty()) {
        extensions.check(message.package(), &message.name_in_package(), record, cx)?;
    }
    Some((record, rest))
}

/// Decodes the record at `at`, which `field` accepts, and gives what follows. A list may take a run of records.
#[cfg_attr(not(debug_assertions), inline(always))]
fn decode_field<'de, 'p>(
    message: &mut DynamicMessage<'p>,
    field: FieldDescriptor<'p>,
    kind: Kind<'p>,
    at: Cursor<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let r = at.rest();
    match (field.shape(), kind) {
        (Shape::Repeated { .. } | Shape::Map { .. }, _) => decode_repeated(message, field, at, cx),
        (_, Kind::Scalar(scalar)) => {
            macro_rules! read {
                ($variant:ident, $type:ty, $codec:ty) => {{
                    let (value, rest) = read_value::<$type, $codec>(r, cx)?;
                    let is_zero = <$codec as EncodeValue<$type>>::is_zero(&value);
                    set(&mut message.slots, field, is_zero, || Stored::$variant(value), r, cx)?;
                    Some(rest)
                }};
            }
            with_codec!(scalar, field, read)
        }
        (_, Kind::Enum(enumeration)) => {
            let (varint, rest) = r.varint(cx)?;
            if enumeration.accepts(varint as i32) {
                set(&mut message.slots, field, varint as i32 == 0, || Stored::Enum(varint as i32), r, cx)?;
            } else {
                keep_unlisted(&mut message.unknown, field.number(), varint, r, cx)?;
            }
            Some(rest)
        }
        (_, Kind::Message(descriptor)) => {
            merge_nested(open_message(&mut message.slots, field, descriptor, r, cx)?, field, r, cx)
        }
    }
}

/// Replaces the value of `field` with one that was read at `r`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn set<'de, 'p>(
    slots: &mut Slots<'p>,
    field: FieldDescriptor<'p>,
    is_zero: bool,
    value: impl FnOnce() -> Stored<'p>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    match slots.appendable(field) {
        Some(mut few) if !is_zero || field.shape() != Shape::Implicit => {
            _ = few.store_with(|| (field.index(), value()))
        }
        _ => set_anywhere(slots, field, value(), r, cx)?,
    }
    Some(())
}

#[inline(never)]
fn set_anywhere<'de, 'p>(
    slots: &mut Slots<'p>,
    field: FieldDescriptor<'p>,
    value: Stored<'p>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    cx.charge(slots.growth(field), r)?;
    slots.set(field, value);
    Some(())
}

/// The value of `field`, for the record at `r` to merge into. If the field is unset, it starts as `empty`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn open<'s, 'de, 'p>(
    slots: &'s mut Slots<'p>,
    field: FieldDescriptor<'p>,
    empty: impl FnOnce() -> Stored<'p>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<&'s mut Stored<'p>> {
    let position = if let Some(mut few) = slots.appendable(field) {
        few.store_with(|| (field.index(), empty()));
        few.len() - 1
    } else if let Some(position) = slots.position(field.index()) {
        position
    } else {
        cx.charge(slots.growth(field), r)?;
        return Some(slots.insert(field, empty()));
    };
    slots.at_mut(position)
}

/// The same for a field that holds one message, of the type `descriptor`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn open_message<'s, 'de, 'p>(
    slots: &'s mut Slots<'p>,
    field: FieldDescriptor<'p>,
    descriptor: MessageDescriptor<'p>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<&'s mut DynamicMessage<'p>> {
    match open(slots, field, || Stored::Message(DynamicMessage::new(descriptor)), r, cx)? {
        Stored::Message(nested) => Some(nested),
        _ => unreachable!("a slot has the type of its field"),
    }
}

/// Charges for the box that `unknown` allocates for its first field. Like strings, the fields themselves are not
/// counted, since they are no larger than the input.
fn charge_unknown<'de>(unknown: &UnknownFields, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
    cx.charge(if unknown.is_empty() { UnknownFields::FIRST_SIZE } else { 0 }, r)
}

/// Keeps `varint`, which the closed enum of field `number` does not list, as an unknown field.
#[cold]
fn keep_unlisted<'de>(
    unknown: &mut UnknownFields,
    number: u32,
    varint: u64,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    charge_unknown(unknown, r, cx)?;
    // A number from a packed list gains a tag, in a vector that may be half empty.
    cx.charge(2 * skip::tag_len(WireType::Varint.tag(number)), r)?;
    unknown.push(number, UnknownValue::Varint(of_unlisted(varint)));
    Some(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_value<'de, T, C: DecodeValue<'de, T>>(r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<(T, Reader<'de>)> {
    let mut value = None;
    let rest = C::decode::<Heap>(&mut value, 0, r, cx)?;
    Some((value?, rest))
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

/// Merges the value of `field` at `r`, a group or a message behind its length, into `nested`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn merge_nested<'de>(
    nested: &mut DynamicMessage<'_>,
    field: FieldDescriptor<'_>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    framed!(field.is_group(), field.number(), r, cx, |body| merge_fields(nested, body, cx))
}

/// Decodes records of a list or a map.
#[inline(never)]
fn decode_repeated<'de, 'p>(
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

/// One stored record of an extension.
#[derive(Clone, Copy)]
pub(in crate::reflect) enum Record<'de> {
    /// A whole field, tag and all.
    Field(&'de [u8]),
    /// The message in an item of a MessageSet.
    Item(&'de [u8]),
}

impl Record<'_> {
    /// Whether this is a value of the extension `field`, and not just a record with its number.
    pub(in crate::reflect) fn fits(self, field: FieldDescriptor<'_>) -> bool {
        match self {
            Self::Field(bytes) => bytes.first().is_some_and(|&tag| field.accepts(tag.into())),
            Self::Item(_) => field.kind().as_message().is_some() && !field.is_list(),
        }
    }
}

/// Decodes `record`, which [`fits`](Record::fits) and lies within the context's input, into the `holder` of its
/// extension. Unlisted numbers of a closed enum end up in the holder's unknown fields.
pub(in crate::reflect) fn merge_record<'de>(
    holder: &mut DynamicMessage<'_>,
    record: Record<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    let field = holder.descriptor.field(0)?;
    match record {
        Record::Field(bytes) => decode_field(holder, field, field.kind(), Reader::new(bytes).tag(0, cx), cx).map(drop),
        Record::Item(body) => {
            let body = Reader::new(body);
            merge_fields(open_message(&mut holder.slots, field, field.kind().as_message()?, body, cx)?, body, cx)
        }
    }
}
