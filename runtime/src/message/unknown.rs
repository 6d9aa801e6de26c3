//! Fields that a message does not declare, kept as they arrived. The stored bytes are always whole, well-formed
//! records.

use crate::wire::context::{Context, Limits};
use crate::wire::error::DecodeError;
use crate::wire::reader::Reader;
use crate::wire::{CodedWriter, WireType, skip};
use alloc::{boxed::Box, vec::Vec};
use core::cmp::Ordering;
use core::{fmt, hash::Hash, hash::Hasher};

/// The fields that a message does not declare, so that data from a newer schema survives a round trip. Declare it as
/// `#[field(unknown)]`. It is one word, and allocates only when there is something to keep.
///
/// ```
/// use tagwire::{Message, UnknownFields, UnknownValue};
///
/// #[derive(Message)]
/// struct Point { #[field(1)] x: i32, #[field(unknown)] unknown: UnknownFields }
///
/// let point = Point::decode(b"\x08\x01\x10\x07")?;
/// let field = point.unknown.iter().next().unwrap();
/// assert_eq!((field.number, field.value), (2, UnknownValue::Varint(7)));
/// assert_eq!(point.encode_to_vec(), b"\x08\x01\x10\x07");
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
#[derive(Clone, Default)]
#[allow(clippy::box_collection, reason = "most messages have none, and each has this field")]
pub struct UnknownFields(Option<Box<Vec<u8>>>);

/// [`UnknownFields`] for arena structs: `Copy`, and borrowed from the input or the arena.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnknownFieldsRef<'a>(pub(super) &'a [u8]);

/// One unknown field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnknownField<'a> {
    /// Its field number.
    pub number: u32,
    /// Its value, as far as the wire type tells.
    pub value: UnknownValue<'a>,
}

/// The value of an unknown field, by wire type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnknownValue<'a> {
    /// An integer, a `bool` or an enum.
    Varint(u64),
    /// A `fixed64`, an `sfixed64` or a `double`.
    Fixed64(u64),
    /// A string, bytes, a message, a map entry or a packed list.
    Bytes(&'a [u8]),
    /// The fields of a group.
    Group(UnknownFieldsRef<'a>),
    /// A `fixed32`, an `sfixed32` or a `float`.
    Fixed32(u32),
}

impl<'a> UnknownFieldsRef<'a> {
    /// No fields.
    pub const fn new() -> Self {
        Self(&[])
    }

    /// The fields encoded in `bytes`. Fails unless they are whole, well-formed records.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let mut cx = Context::new(bytes, &Limits::DEFAULT);
        let checked = cx.descend(Reader::new(bytes)).and_then(|()| skip::all(Reader::new(bytes), &mut cx));
        checked.map(|()| Self(bytes)).ok_or_else(|| cx.take_error(""))
    }

    /// The same, for records that were checked when they were stored.
    pub(crate) fn from_checked(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// Whether there are no fields.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The encoded fields.
    #[inline]
    pub fn as_bytes(&self) -> &'a [u8] {
        self.0
    }

    /// The fields, in the order in which they arrived.
    pub fn iter(&self) -> impl Iterator<Item = UnknownField<'a>> + Clone + use<'a> {
        self.records().map(|(field, _)| field)
    }

    /// The same, each with its encoding.
    pub(crate) fn records(self) -> impl Iterator<Item = (UnknownField<'a>, &'a [u8])> + Clone {
        let mut rest = self.0;
        core::iter::from_fn(move || {
            let (field, after) = first_field(rest)?;
            Some((field, rest.split_off(..rest.len() - after.len())?))
        })
    }
}

/// The first field of well-formed `bytes`, and what follows it.
fn first_field(bytes: &[u8]) -> Option<(UnknownField<'_>, Reader<'_>)> {
    let cx = &mut Context::unlimited(bytes);
    let at = Reader::new(bytes).tag(0, cx);
    let (number, r) = (at.number(), at.rest());
    let (value, rest) = match WireType::of(at.tag())? {
        WireType::Varint => r.varint(cx).map(|(value, rest)| (UnknownValue::Varint(value), rest))?,
        WireType::Fixed64 => r.fixed(cx).map(|(bits, rest)| (UnknownValue::Fixed64(u64::from_le_bytes(bits)), rest))?,
        WireType::Fixed32 => r.fixed(cx).map(|(bits, rest)| (UnknownValue::Fixed32(u32::from_le_bytes(bits)), rest))?,
        WireType::Len => r.delimited(cx).map(|(body, rest)| (UnknownValue::Bytes(body.bytes()), rest))?,
        WireType::StartGroup => split_group(r, cx).map(|(body, rest)| (UnknownValue::Group(body), rest))?,
        WireType::EndGroup => return None,
    };
    Some((UnknownField { number, value }, rest))
}

/// The fields of the group that starts at `start`, and what follows its end. Stored groups are known to match, so this
/// only counts them, and takes no stack however deep they are.
fn split_group<'a>(start: Reader<'a>, cx: &mut Context<'a, '_>) -> Option<(UnknownFieldsRef<'a>, Reader<'a>)> {
    let (mut r, mut inner) = (start, 0_usize);
    loop {
        let at = r.tag(0, cx);
        r = match WireType::of(at.tag())? {
            WireType::EndGroup if inner == 0 => {
                return Some((UnknownFieldsRef(start.bytes().get(..start.len() - r.len())?), at.rest()));
            }
            wire @ (WireType::StartGroup | WireType::EndGroup) => {
                inner = if wire == WireType::StartGroup { inner + 1 } else { inner - 1 };
                at.rest()
            }
            _ => skip::value(at.tag(), at.rest(), cx)?,
        };
    }
}

impl UnknownFields {
    /// What is allocated for the first field, beyond the field's own bytes: the box, and the least that a `Vec` takes.
    pub(crate) const FIRST_SIZE: usize = size_of::<Vec<u8>>() + 8;

    /// No fields.
    pub const fn new() -> Self {
        Self(None)
    }

    /// A copy of the fields encoded in `bytes`. Fails unless they are whole, well-formed records.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        UnknownFieldsRef::from_bytes(bytes).map(Self::from)
    }

    /// Whether there are no fields.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.as_bytes().is_empty()
    }

    /// The encoded fields.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The same fields, borrowed.
    #[inline]
    pub fn borrowed(&self) -> UnknownFieldsRef<'_> {
        UnknownFieldsRef(self.as_bytes())
    }

    /// The fields, in the order in which they arrived.
    pub fn iter(&self) -> impl Iterator<Item = UnknownField<'_>> + Clone {
        self.borrowed().iter()
    }

    /// Appends a field. Panics if `number` is 0 or above [`MAX_FIELD_NUMBER`](crate::wire::MAX_FIELD_NUMBER).
    #[track_caller]
    pub fn push(&mut self, number: u32, value: UnknownValue<'_>) -> &mut Self {
        let mut w = CodedWriter::new(&mut **self.0.get_or_insert_default());
        match value {
            UnknownValue::Varint(value) => w.write_tag(number, WireType::Varint).write_varint(value),
            UnknownValue::Fixed64(value) => w.write_tag(number, WireType::Fixed64).write_fixed64(value),
            UnknownValue::Fixed32(value) => w.write_tag(number, WireType::Fixed32).write_fixed32(value),
            UnknownValue::Bytes(bytes) => w.write_tag(number, WireType::Len).write_bytes(bytes),
            UnknownValue::Group(fields) => {
                w.write_tag(number, WireType::StartGroup).write_raw(fields.0).write_tag(number, WireType::EndGroup)
            }
        };
        self
    }

    /// Appends the fields of `other`.
    pub fn merge(&mut self, other: &Self) -> &mut Self {
        self.append(other.as_bytes());
        self
    }

    /// Keeps only the fields for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(UnknownField<'_>) -> bool) {
        let old = core::mem::take(self);
        old.borrowed().records().filter(|(field, _)| keep(*field)).for_each(|(_, record)| self.append(record));
    }

    /// Removes all fields.
    pub fn clear(&mut self) {
        self.0 = None;
    }

    /// Appends whole, well-formed records.
    pub(crate) fn append(&mut self, records: &[u8]) {
        if !records.is_empty() {
            self.0.get_or_insert_default().extend_from_slice(records);
        }
    }
}

impl From<UnknownFieldsRef<'_>> for UnknownFields {
    fn from(fields: UnknownFieldsRef<'_>) -> Self {
        let mut this = Self::new();
        this.append(fields.0);
        this
    }
}

impl PartialEq for UnknownFields {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl Eq for UnknownFields {}

impl PartialOrd for UnknownFields {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// In the order of the encoded bytes.
impl Ord for UnknownFields {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_bytes().cmp(other.as_bytes())
    }
}

impl Hash for UnknownFields {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl fmt::Debug for UnknownFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.borrowed().fmt(f)
    }
}

/// A group that is past the default limit on depth shows as `Group(..)`.
impl fmt::Debug for UnknownFieldsRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Nested(*self, 0).fmt(f)
    }
}

/// Fields, or the value of one, inside this many groups.
struct Nested<T>(T, usize);

impl fmt::Debug for Nested<UnknownFieldsRef<'_>> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.0.iter().map(|field| (field.number, Nested(field.value, self.1)))).finish()
    }
}

impl fmt::Debug for Nested<UnknownValue<'_>> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            UnknownValue::Group(_) if self.1 >= Limits::DEFAULT.depth => f.debug_tuple("Group").finish_non_exhaustive(),
            UnknownValue::Group(fields) => f.debug_tuple("Group").field(&Nested(fields, self.1 + 1)).finish(),
            value => value.fmt(f),
        }
    }
}
