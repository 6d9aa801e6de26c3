//! Binary encoding of dynamic messages: into the sinks and through the codecs that derived ones use.

use alloc::vec::Vec;

use bytes::BufMut;

use super::DynamicMessage;
use super::codec::with_codec;
use super::slots::{Slots, field_at};
use super::store::{Key, List, Map, Stored};
use crate::field::encoding::Plain;
use crate::field::list::Repeated;
use crate::field::scalar::Varints;
use crate::field::{EncodeField, EncodeValue};
use crate::message::encode::{Encoded, to_vec_or_panic};
use crate::message::extension::encode_extensions;
use crate::reflect::{FieldDescriptor, Kind, Scalar};
use crate::wire::WireType;
use crate::wire::sink::{Counter, Sink, Tag};
use crate::{EncodeError, EncodeOptions};

impl DynamicMessage<'_> {
    #[inline(always)]
    fn encode_with<R>(&self, delimited: bool, finish: impl FnOnce(Result<Encoded<'_>, EncodeError>) -> R) -> R {
        let find = |_: &mut crate::field::Check| self.descriptor.name_in_package().into();
        EncodeOptions::new().encode_with(delimited, |at, w| encode_fields(self, at, w), &find, finish)
    }

    /// The message's bytes.
    ///
    /// # Panics
    ///
    /// If they are past protobuf's limit of 2 GiB - 1. [`encode`](Self::encode) gives an error instead.
    #[must_use]
    pub fn encode_to_vec(&self) -> Vec<u8> {
        self.encode_with(false, to_vec_or_panic)
    }

    #[inline]
    pub(crate) fn try_encode_to_vec(&self) -> Result<Vec<u8>, EncodeError> {
        self.encode_with(false, |encoded| encoded.map(Encoded::into_vec))
    }

    /// Appends the message's bytes to `buffer`.
    ///
    /// # Errors
    ///
    /// If they are past protobuf's limit of 2 GiB - 1, or do not fit. Nothing is then written.
    pub fn encode(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        let find = |_: &mut crate::field::Check| self.descriptor.name_in_package().into();
        EncodeOptions::new().append_with(false, |at, w| encode_fields(self, at, w), &find, buffer, |_, _| {})
    }

    /// The number of bytes that encoding gives.
    #[must_use]
    pub fn encoded_len(&self) -> usize {
        encode_fields(self, 0, &mut Counter)
    }

    /// Writes the message's bytes.
    ///
    /// # Errors
    ///
    /// If they are past protobuf's limit of 2 GiB - 1, or `writer` fails.
    #[cfg(feature = "std")]
    pub fn write_to(&self, mut writer: impl std::io::Write) -> std::io::Result<()> {
        self.encode_with(false, |encoded| encoded?.drain(|piece| writer.write_all(piece)))
    }

    /// Writes the message's length and then its bytes. Fails as [`write_to`](Self::write_to) does.
    #[cfg(feature = "std")]
    pub fn write_delimited_to(&self, mut writer: impl std::io::Write) -> std::io::Result<()> {
        self.encode_with(true, |encoded| encoded?.drain(|piece| writer.write_all(piece)))
    }

    /// The bytes of the message in the first field, as a MessageSet holds those of an extension.
    pub(in crate::reflect) fn encode_item(&self) -> Result<Option<Vec<u8>>, EncodeError> {
        match self.slots.get(0) {
            Some(Stored::Message(item)) => item.try_encode_to_vec().map(Some),
            _ => Ok(None),
        }
    }
}

fn encode_fields<'a, W: Sink<'a>>(message: &'a DynamicMessage<'_>, mut at: W::At, w: &mut W) -> W::At {
    let (Slots::Few(slots), true) = (&message.slots, message.unknown.is_empty()) else {
        return encode_any_fields(message, at, w);
    };
    for (index, value) in slots {
        at = encode_field(value, field_at(message.descriptor, *index), at, w);
    }
    at
}

/// Encodes the fields, each range of extensions at its place among them, and then the other unknown fields.
#[inline(never)]
fn encode_any_fields<'a, W: Sink<'a>>(message: &'a DynamicMessage<'_>, mut at: W::At, w: &mut W) -> W::At {
    let unknown = message.unknown.as_bytes();
    let mut ranges = message.descriptor.extension_ranges().to_vec();
    ranges.sort_unstable_by_key(|range| *range.start());
    let mut later = ranges.chunks(1).peekable();
    for (index, value) in message.slots.iter() {
        let field = field_at(message.descriptor, index);
        while let Some(range) = later.next_if(|range| *range[0].start() <= field.number()) {
            at = encode_extensions(unknown, range, true, at, w);
        }
        at = encode_field(value, field, at, w);
    }
    at = later.fold(at, |at, range| encode_extensions(unknown, range, true, at, w));
    if ranges.is_empty() { w.raw(unknown, at) } else { encode_extensions(unknown, &ranges, false, at, w) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn encode_field<'a, W: Sink<'a>>(value: &'a Stored<'_>, field: FieldDescriptor<'_>, at: W::At, w: &mut W) -> W::At {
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
    at: W::At,
    w: &mut W,
) -> W::At {
    macro_rules! encode {
        ($variant:ident, $type:ty, $codec:ty) => {{
            let Stored::$variant(value) = value else { unreachable!("a slot has the type of its field") };
            encode_scalar::<$type, $codec, W>(value, number, at, w)
        }};
    }
    match value {
        Stored::Message(nested) => encode_nested(nested, Tag::new(number, nested_wire(field)), field.is_group(), at, w),
        Stored::String(text) => w.delimited(Tag::new(number, WireType::Len), text.as_bytes(), at),
        Stored::Enum(value) => encode_scalar::<i32, Varints<Plain>, W>(value, number, at, w),
        _ => with_codec!(scalar_of(field), field, encode),
    }
}

#[inline(always)]
fn scalar_of(field: FieldDescriptor<'_>) -> Scalar {
    let Kind::Scalar(scalar) = field.kind() else { unreachable!("a slot has the type of its field") };
    scalar
}

#[inline(always)]
fn nested_wire(field: FieldDescriptor<'_>) -> WireType {
    if field.is_group() { WireType::StartGroup } else { WireType::Len }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn encode_scalar<'a, T, C: EncodeValue<T>, W: Sink<'a>>(value: &'a T, number: u32, at: W::At, w: &mut W) -> W::At {
    C::encode(value, Tag::new(number, C::WIRE), at, w)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn encode_nested<'a, W: Sink<'a>>(
    nested: &'a DynamicMessage<'_>,
    tag: Tag,
    group: bool,
    at: W::At,
    w: &mut W,
) -> W::At {
    if group {
        let at = w.tag(tag, at);
        let at = encode_fields(nested, at, w);
        return w.tag(tag.end_group(), at);
    }
    let (mark, at) = w.open(tag, at);
    let at = encode_fields(nested, at, w);
    w.close(mark, at)
}

#[inline(never)]
fn encode_list<'a, W: Sink<'a>>(list: &'a List<'_>, field: FieldDescriptor<'_>, at: W::At, w: &mut W) -> W::At {
    macro_rules! encode {
        ($variant:ident, $type:ty, $codec:ty) => {{
            let List::$variant(list) = list else { unreachable!("a slot has the type of its field") };
            encode_scalars::<$type, $codec, W>(list, field, at, w)
        }};
    }
    match list {
        List::Message(messages) => {
            let (tag, group) = (Tag::new(field.number(), nested_wire(field)), field.is_group());
            messages.iter().fold(at, |at, nested| encode_nested(nested, tag, group, at, w))
        }
        List::Enum(numbers) => encode_scalars::<i32, Varints<Plain>, W>(numbers, field, at, w),
        _ => with_codec!(scalar_of(field), field, encode),
    }
}

fn encode_scalars<'a, T, C: EncodeValue<T>, W: Sink<'a>>(
    list: &'a Vec<T>,
    field: FieldDescriptor<'_>,
    at: W::At,
    w: &mut W,
) -> W::At {
    if field.is_packed() {
        Repeated::<C, true>::encode(list, field.number(), at, w)
    } else {
        Repeated::<C, false>::encode(list, field.number(), at, w)
    }
}

#[inline(never)]
fn encode_map<'a, W: Sink<'a>>(Map(map): &'a Map<'_>, field: FieldDescriptor<'_>, at: W::At, w: &mut W) -> W::At {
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
    at: W::At,
    w: &mut W,
) -> W::At {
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
