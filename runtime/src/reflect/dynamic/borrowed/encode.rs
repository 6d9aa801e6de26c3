//! Binary encoding of a [`DynamicRef`], with the parts that encode a `DynamicMessage`.

use alloc::vec::Vec;

use super::DynamicRef;
use super::cell::{Cell, Number, UNKNOWN};
use crate::EncodeOptions;
use crate::field::Check;
use crate::field::encoding::Plain;
use crate::field::scalar::Varints;
use crate::message::encode::to_vec_or_panic;
use crate::reflect::dynamic::codec::match_numbers;
use crate::reflect::dynamic::encode::{
    encode_among_unknown, encode_nested, encode_scalar, encode_scalars, find_fault, scalar_of,
};
use crate::reflect::dynamic::slots::field_at;
use crate::reflect::{FieldDescriptor, Scalar};
use crate::wire::WireType;
use crate::wire::sink::{End, Sink, Tag};

const MISMATCH: &str = "a cell has the type of its field";

impl DynamicRef<'_> {
    /// The message's bytes, as [`DynamicMessage::encode_to_vec`](crate::reflect::DynamicMessage::encode_to_vec) writes
    /// them.
    ///
    /// # Panics
    ///
    /// If they are past protobuf's limit of 2 GiB - 1.
    #[must_use]
    pub fn encode_to_vec(&self) -> Vec<u8> {
        let (options, find) = (EncodeOptions::new().partial(true), |check: &mut Check| find_fault(self, check));
        options.encode_with(false, |at, w| encode_fields(*self, at, w), &find, to_vec_or_panic)
    }
}

fn encode_fields<'a, W: Sink<'a>>(message: DynamicRef<'a>, at: End<W::At>, w: &mut W) -> End<W::At> {
    let descriptor = message.descriptor();
    let with_field = |cell: &'a Cell<'a>| (field_at(descriptor, cell.index() as usize), cell);
    match message.fields() {
        [fields @ .., Cell::Unknown(UNKNOWN, unknown)] => {
            encode_among_unknown(descriptor, fields.iter().map(with_field), unknown.as_bytes(), encode_field, at, w)
        }
        fields => fields.iter().map(with_field).fold(at, |at, (field, cell)| encode_field(cell, field, at, w)),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn encode_field<'a, W: Sink<'a>>(
    cell: &'a Cell<'a>,
    field: FieldDescriptor<'_>,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    if field.is_list() || field.is_map() {
        encode_repeated(cell, field, at, w)
    } else {
        encode_value(cell, field, || scalar_of(field), field.number(), at, w)
    }
}

/// Encodes a value or a key of `field`, as field `number`. If it is a number, `scalar` gives its type.
#[cfg_attr(not(debug_assertions), inline(always))]
fn encode_value<'a, W: Sink<'a>>(
    cell: &'a Cell<'a>,
    field: FieldDescriptor<'_>,
    scalar: impl FnOnce() -> Scalar,
    number: u32,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    macro_rules! encode {
        ($variant:ident, $type:ty, $codec:ty) => {{
            let Cell::$variant(_, value) = cell else { unreachable!("{MISMATCH}") };
            encode_scalar::<$type, $codec, W>(value, number, at, w)
        }};
    }
    match cell {
        Cell::Message(_, nested) => {
            let tag = Tag::new(number, field.value_wire());
            encode_nested(|at, w| encode_fields(*nested, at, w), tag, field.is_group(), at, w)
        }
        Cell::String(_, text) => w.delimited(Tag::new(number, WireType::Len), text.as_bytes(), at),
        Cell::Bytes(_, bytes) => w.delimited(Tag::new(number, WireType::Len), bytes, at),
        Cell::Enum(_, value) => encode_scalar::<i32, Varints<Plain>, W>(value, number, at, w),
        _ => match_numbers!(Scalar, scalar(), encode, { Scalar::String | Scalar::Bytes => unreachable!("{MISMATCH}") }),
    }
}

#[inline(never)]
fn encode_repeated<'a, W: Sink<'a>>(
    cell: &'a Cell<'a>,
    field: FieldDescriptor<'_>,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    macro_rules! encode {
        ($variant:ident, $type:ty, $codec:ty) => {
            encode_scalars::<$type, $codec, W>(<$type>::list_in(cell).expect(MISMATCH), field, at, w)
        };
    }
    let scalar = || scalar_of(field);
    match *cell {
        Cell::List(_, list) => {
            list.iter().fold(at, |at, each| encode_value(each, field, scalar, field.number(), at, w))
        }
        Cell::Map(_, entries) => entries.iter().fold(at, |at, [key, value]| {
            let (mark, at) = w.open(Tag::new(field.number(), WireType::Len), at);
            let at = encode_value(key, field, || field.map_key().expect(MISMATCH), 1, at, w);
            let at = encode_value(value, field, scalar, 2, at, w);
            w.close(mark, at)
        }),
        Cell::Enums(_, numbers) => encode_scalars::<i32, Varints<Plain>, W>(numbers, field, at, w),
        _ => match_numbers!(Scalar, scalar(), encode, { Scalar::String | Scalar::Bytes => unreachable!("{MISMATCH}") }),
    }
}
