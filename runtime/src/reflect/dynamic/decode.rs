//! Binary decoding of dynamic messages.
//!
//! Values and lists of scalars go through the codecs of derived fields. Only what needs a descriptor is here: finding
//! the field, closed enums and nested messages. Each fails at the offset and with the path that a struct would.

use super::DynamicMessage;
use super::codec::with_codec;
use super::repeated::decode_repeated;
use super::slots::Slots;
use super::store::Stored;
use crate::descriptor::decode_table::Types;
use crate::field::{DecodeValue, EncodeValue, Heap};
use crate::raw::place::Place;
use crate::reflect::assign;
use crate::reflect::extension::find_unset_within;
use crate::reflect::stack::Stack;
use crate::reflect::{FieldDescriptor, Kind, MessageDescriptor, Reflect, ReflectError, Shape};
use crate::wire::context::{Context, framed};
use crate::wire::reader::{Cursor, Reader};
use crate::wire::varint::of_unlisted;
use crate::wire::{WireType, skip};
use crate::{DecodeError, DecodeOptions, UnknownFields, UnknownValue};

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
        assign::merge(&mut original, message, None, stack, assign::Unwritable::Refuse)?;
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
pub(super) fn open<'s, 'de, 'p>(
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
pub(super) fn charge_unknown<'de>(unknown: &UnknownFields, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
    cx.charge(if unknown.is_empty() { UnknownFields::FIRST_SIZE } else { 0 }, r)
}

/// Keeps `varint`, which the closed enum of field `number` does not list, as an unknown field.
#[cold]
pub(super) fn keep_unlisted<'de>(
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
pub(super) fn read_value<'de, T, C: DecodeValue<'de, T>>(
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<(T, Reader<'de>)> {
    let mut value = None;
    let rest = C::decode::<Heap>(&mut value, 0, r, cx)?;
    Some((value?, rest))
}

/// Merges the value of `field` at `r`, a group or a message behind its length, into `nested`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn merge_nested<'de>(
    nested: &mut DynamicMessage<'_>,
    field: FieldDescriptor<'_>,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    framed!(field.is_group(), field.number(), r, cx, |body| merge_fields(nested, body, cx))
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
