//! Binary encoding of dynamic messages: into the sinks and through the codecs that derived ones use.

use alloc::string::String;
use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::io;

use bytes::BufMut;

use super::DynamicMessage;
use super::codec::with_codec;
use super::slots::{Slots, field_at};
use super::store::{Key, List, Map, Stored};
use crate::field::encoding::Plain;
use crate::field::list;
use crate::field::scalar::Varints;
use crate::field::{Check, EncodeValue};
use crate::message::encode::{Encoded, to_vec_or_panic};
use crate::message::extension::encode_extensions;
use crate::reflect::required::find_unset;
use crate::reflect::{FieldDescriptor, Kind, MessageDescriptor, Reflect, Scalar};
use crate::wire::WireType;
use crate::wire::sink::{Counter, End, Sink, Tag, Unreadable};
use crate::{EncodeError, EncodeOptions};

impl EncodeOptions {
    #[inline(always)]
    fn with_encoded_dynamic<R>(
        self,
        delimited: bool,
        message: &DynamicMessage<'_>,
        finish: impl FnOnce(Result<Encoded<'_>, EncodeError>) -> R,
    ) -> R {
        self.encode_with(delimited, |at, w| encode_fields(message, at, w), &|check| find_fault(message, check), finish)
    }

    /// [`DynamicMessage::encode`] with these options.
    pub fn encode_dynamic(self, message: &DynamicMessage<'_>, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        let find = |check: &mut Check| find_fault(message, check);
        self.append_with(false, |at, w| encode_fields(message, at, w), &find, buffer, |_, _| {})
    }

    /// [`DynamicMessage::write_to`] with these options.
    #[cfg(feature = "std")]
    pub fn write_dynamic(self, message: &DynamicMessage<'_>, writer: impl io::Write) -> io::Result<()> {
        self.with_encoded_dynamic(false, message, |encoded| encoded?.write_to(writer))
    }

    /// [`DynamicMessage::write_delimited_to`] with these options.
    #[cfg(feature = "std")]
    pub fn write_delimited_dynamic(self, message: &DynamicMessage<'_>, writer: impl io::Write) -> io::Result<()> {
        self.with_encoded_dynamic(true, message, |encoded| encoded?.write_to(writer))
    }
}

impl DynamicMessage<'_> {
    /// The message's bytes, whether or not its `required` fields are set.
    ///
    /// # Panics
    ///
    /// If they are past protobuf's limit of 2 GiB - 1.
    #[must_use]
    pub fn encode_to_vec(&self) -> Vec<u8> {
        EncodeOptions::new().partial(true).with_encoded_dynamic(false, self, to_vec_or_panic)
    }

    /// The message's bytes.
    ///
    /// ```
    /// use tagwire::{Message, reflect::prelude::*};
    ///
    /// #[derive(Message)]
    /// struct Ticket { #[field(1, required)] id: Option<u32> }
    ///
    /// let mut ticket = DynamicMessage::new(Ticket::descriptor());
    /// assert_eq!(ticket.try_encode_to_vec().unwrap_err().path(), "Ticket.id");
    /// ticket.set_field("id", 7_u32)?;
    /// assert_eq!(ticket.try_encode_to_vec()?, [8, 7]);
    /// # Ok::<(), ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a `required` field is not set, or the bytes are past protobuf's limit of 2 GiB - 1.
    #[inline]
    pub fn try_encode_to_vec(&self) -> Result<Vec<u8>, EncodeError> {
        EncodeOptions::new().with_encoded_dynamic(false, self, |encoded| encoded.map(Encoded::into_vec))
    }

    /// The same, whether or not the `required` fields are set.
    pub(crate) fn encode_partial(&self) -> Result<Vec<u8>, EncodeError> {
        EncodeOptions::new().partial(true).with_encoded_dynamic(false, self, |encoded| encoded.map(Encoded::into_vec))
    }

    /// Appends the message's bytes to `buffer`.
    ///
    /// # Errors
    ///
    /// As [`try_encode_to_vec`](Self::try_encode_to_vec), or if they do not fit. Nothing is then written.
    pub fn encode(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        EncodeOptions::new().encode_dynamic(self, buffer)
    }

    /// The number of bytes that encoding gives.
    #[must_use]
    pub fn encoded_len(&self) -> usize {
        Counter::count(|at, w| encode_fields(self, at, w))
    }

    /// Writes the message's bytes.
    ///
    /// # Errors
    ///
    /// As [`try_encode_to_vec`](Self::try_encode_to_vec), or if `writer` fails.
    #[cfg(feature = "std")]
    pub fn write_to(&self, writer: impl io::Write) -> io::Result<()> {
        EncodeOptions::new().write_dynamic(self, writer)
    }

    /// Writes the message's length and then its bytes. Fails as [`write_to`](Self::write_to) does.
    #[cfg(feature = "std")]
    pub fn write_delimited_to(&self, writer: impl io::Write) -> io::Result<()> {
        EncodeOptions::new().write_delimited_dynamic(self, writer)
    }

    /// The bytes of the message in the first field, as a MessageSet holds those of an extension.
    pub(in crate::reflect) fn encode_item(&self) -> Result<Option<Vec<u8>>, EncodeError> {
        match self.slots.get(0) {
            Some(Stored::Message(item)) => item.encode_partial().map(Some),
            _ => Ok(None),
        }
    }
}

/// Leaves in `check` the path to the unset `required` field that encoding noted, and gives the message's name.
pub(super) fn find_fault(message: &dyn Reflect, check: &mut Check) -> String {
    check.path = find_unset(message, &mut |_| None).unwrap_or_default();
    message.descriptor_for_type().name_in_package().into()
}

fn encode_fields<'a, W: Sink<'a>>(message: &'a DynamicMessage<'_>, mut at: End<W::At>, w: &mut W) -> End<W::At> {
    if message.slots.lacks_required(message.descriptor) {
        w.note(Unreadable::MissingField);
    }
    let (Slots::Few(slots), true) = (&message.slots, message.unknown.is_empty()) else {
        let fields = message.slots.iter().map(|(index, value)| (field_at(message.descriptor, index), value));
        return encode_among_unknown(message.descriptor, fields, message.unknown.as_bytes(), encode_field, at, w);
    };
    for (index, value) in slots {
        at = encode_field(value, field_at(message.descriptor, *index), at, w);
    }
    at
}

/// Has `encode` write the `fields` of a `message`. Each range of extensions goes at its place among them, and the other
/// `unknown` fields go last.
#[inline(never)]
pub(super) fn encode_among_unknown<'a, 'p, V, W: Sink<'a>>(
    message: MessageDescriptor<'p>,
    fields: impl Iterator<Item = (FieldDescriptor<'p>, V)>,
    unknown: &'a [u8],
    encode: impl Fn(V, FieldDescriptor<'p>, End<W::At>, &mut W) -> End<W::At>,
    mut at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    let mut ranges = message.extension_ranges().to_vec();
    ranges.sort_unstable_by_key(|range| *range.start());
    let mut later = ranges.chunks(1).peekable();
    for (field, value) in fields {
        while let Some(range) = later.next_if(|range| *range[0].start() <= field.number()) {
            at = encode_extensions(unknown, range, true, at, w);
        }
        at = encode(value, field, at, w);
    }
    at = later.fold(at, |at, range| encode_extensions(unknown, range, true, at, w));
    if ranges.is_empty() { w.raw(unknown, at) } else { encode_extensions(unknown, &ranges, false, at, w) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn encode_field<'a, W: Sink<'a>>(
    value: &'a Stored<'_>,
    field: FieldDescriptor<'_>,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    match value {
        Stored::List(list) => encode_list(list, field, at, w),
        Stored::Map(map) => encode_map(map, field, at, w),
        value => encode_value(value, field, field.number(), at, w),
    }
}

/// Encodes one value of `field`'s type, as field `number`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn encode_value<'a, W: Sink<'a>>(
    value: &'a Stored<'_>,
    field: FieldDescriptor<'_>,
    number: u32,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    macro_rules! encode {
        ($variant:ident, $type:ty, $codec:ty) => {{
            let Stored::$variant(value) = value else { unreachable!("a slot has the type of its field") };
            encode_scalar::<$type, $codec, W>(value, number, at, w)
        }};
    }
    match value {
        Stored::Message(nested) => encode_nested(
            |at, w| encode_fields(nested, at, w),
            Tag::new(number, nested_wire(field)),
            field.is_group(),
            at,
            w,
        ),
        Stored::String(text) => w.delimited(Tag::new(number, WireType::Len), text.as_bytes(), at),
        Stored::Enum(value) => encode_scalar::<i32, Varints<Plain>, W>(value, number, at, w),
        _ => with_codec!(scalar_of(field), field, encode),
    }
}

#[inline(always)]
pub(super) fn scalar_of(field: FieldDescriptor<'_>) -> Scalar {
    let Kind::Scalar(scalar) = field.kind() else { unreachable!("a slot has the type of its field") };
    scalar
}

#[inline(always)]
fn nested_wire(field: FieldDescriptor<'_>) -> WireType {
    if field.is_group() { WireType::StartGroup } else { WireType::Len }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn encode_scalar<'a, T, C: EncodeValue<T>, W: Sink<'a>>(
    value: &'a T,
    number: u32,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    C::encode(value, Tag::new(number, C::WIRE), at, w)
}

/// Writes a message or a `group`, around what `fields` writes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn encode_nested<'a, W: Sink<'a>>(
    fields: impl FnOnce(End<W::At>, &mut W) -> End<W::At>,
    tag: Tag,
    group: bool,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    if group {
        let at = w.tag(tag, at);
        let at = fields(at, w);
        return w.tag(tag.end_group(), at);
    }
    let (mark, at) = w.open(tag, at);
    let at = fields(at, w);
    w.close(mark, at)
}

#[inline(never)]
fn encode_list<'a, W: Sink<'a>>(
    list: &'a List<'_>,
    field: FieldDescriptor<'_>,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    macro_rules! encode {
        ($variant:ident, $type:ty, $codec:ty) => {{
            let List::$variant(list) = list else { unreachable!("a slot has the type of its field") };
            encode_scalars::<$type, $codec, W>(list, field, at, w)
        }};
    }
    match list {
        List::Message(messages) => {
            let (tag, group) = (Tag::new(field.number(), nested_wire(field)), field.is_group());
            messages
                .iter()
                .fold(at, |at, nested| encode_nested(|at, w| encode_fields(nested, at, w), tag, group, at, w))
        }
        List::Enum(numbers) => encode_scalars::<i32, Varints<Plain>, W>(numbers, field, at, w),
        _ => with_codec!(scalar_of(field), field, encode),
    }
}

/// Writes a list that is not empty.
pub(super) fn encode_scalars<'a, T, C: EncodeValue<T>, W: Sink<'a>>(
    list: &'a [T],
    field: FieldDescriptor<'_>,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    if field.is_packed() {
        list::encode_list::<T, C, W, true>(list, Tag::new(field.number(), WireType::Len), at, w)
    } else {
        list::encode_list::<T, C, W, false>(list, Tag::new(field.number(), C::WIRE), at, w)
    }
}

#[inline(never)]
fn encode_map<'a, W: Sink<'a>>(
    Map(map): &'a Map<'_>,
    field: FieldDescriptor<'_>,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    let tag = Tag::new(field.number(), WireType::Len);
    let key_type = field.map_key().expect("a slot has the type of its field");
    map.iter().fold(at, |at, (key, value)| {
        let (mark, at) = w.open(tag, at);
        let at = encode_key(key, field, key_type, at, w);
        let at = encode_value(value, field, 2, at, w);
        w.close(mark, at)
    })
}

fn encode_key<'a, W: Sink<'a>>(
    key: &'a Key,
    field: FieldDescriptor<'_>,
    key_type: Scalar,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    macro_rules! encode {
        (F32, $($rest:tt)*) => {
            encode!()
        };
        (F64, $($rest:tt)*) => {
            encode!()
        };
        (Bytes, $($rest:tt)*) => {
            encode!()
        };
        () => {
            unreachable!("a key has the type of its map")
        };
        ($variant:ident, $type:ty, $codec:ty) => {{
            let Key::$variant(key) = key else { encode!() };
            encode_scalar::<$type, $codec, W>(key, 1, at, w)
        }};
    }
    with_codec!(key_type, field, encode)
}
