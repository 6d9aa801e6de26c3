//! The traits of a message. The derive writes the hidden items, and all that users call is provided here.

use super::codec::{encode_fields, merge_from_fields};
use super::described::{FieldList, FieldListMut};
use super::encode::EncodeOptions;
use super::instance::DefaultInstance;
use super::options::{self, DecodeOptions, Defaults};
use super::outline::Outline;
use super::required;
use super::store::Keep;
use crate::field::{Heap, InArena, Memory, Merging};
use crate::raw::arena::Arena;
use crate::wire::chunks::Chunks;
use crate::wire::error::{DecodeError, EncodeError};

use crate::wire::sink::Counter;
use alloc::{string::String, vec::Vec};
use bytes::{Buf, BufMut, Bytes};
use core::ops::RangeInclusive;
#[cfg(feature = "std")]
use std::io::{self, Read, Write};

/// A protobuf message. Derive it on a struct whose fields have numbers, or on an enum whose variants do.
///
/// ```
/// use tagwire::Message;
///
/// #[derive(Message, Debug, PartialEq)]
/// struct Point { #[field(1)] x: i32, #[field(2)] y: i32 }
///
/// let point = Point::builder().set_x(1).set_y(2).build();
/// let bytes = point.encode_to_vec();
/// assert_eq!(bytes, [0x08, 1, 0x10, 2]);
/// assert_eq!(Point::decode(&bytes)?, point);
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
///
/// Each way to decode fails with a [`DecodeError`] on malformed input, on a value that a field cannot hold, on a
/// missing `required` field, and past the default limits of [`DecodeOptions`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not a protobuf message", note = "add `#[derive(Message)]` to it")]
pub trait Message: Sized {
    #[doc(hidden)]
    const OUTLINE: &Outline;

    /// The numbers of the unknown fields that are encoded among the known ones.
    #[doc(hidden)]
    const EXTENSIONS: &[RangeInclusive<u32>] = &[];
    #[cfg(feature = "reflect")]
    #[doc(hidden)]
    const SPEC: crate::descriptor::def::MessageSpec;
    /// Whether it has a `validate` option.
    #[doc(hidden)]
    const IS_VALIDATED: bool = false;
    /// Where its default instance comes from.
    #[doc(hidden)]
    type Instances;

    /// The message with no field set, from which decoding starts. It ignores a hand-written `Default`.
    ///
    /// A bare field with no zero, such as a `Uuid`, holds a placeholder, which counts as a real value from then on.
    fn empty() -> Self;

    #[doc(hidden)]
    fn field_list(&self) -> impl FieldList<'_>;

    #[cfg(feature = "reflect")]
    #[doc(hidden)]
    #[inline]
    fn def() -> &'static crate::descriptor::def::MessageDef {
        const { &crate::descriptor::def::MessageDef::new(Self::SPEC) }
    }

    /// Calls the function of the `validate` option, and gives its error as text.
    #[doc(hidden)]
    #[inline]
    fn run_validator(&self) -> Result<(), String> {
        Ok(())
    }

    /// The encoded fields that the type does not declare. Empty if it has no `#[field(unknown)]`.
    #[inline]
    fn unknown_bytes(&self) -> &[u8] {
        &[]
    }

    /// Decodes a message. `&str`, `&[u8]` and `Cow` fields borrow from `bytes`.
    #[inline(always)]
    fn decode<'de>(bytes: &'de [u8]) -> Result<Self, DecodeError>
    where
        Self: Decode<'de>,
    {
        options::decode(Defaults, bytes)
    }

    /// Decodes a message whose lists, maps and submessages live in `arena`.
    #[inline(always)]
    fn decode_in<'de>(bytes: &'de [u8], arena: &'de Arena) -> Result<Self, DecodeError>
    where
        Self: Decode<'de>,
    {
        options::decode_in(Defaults, bytes, arena)
    }

    /// Decodes a message whose [`Bytes`] and [`SharedStr`](crate::SharedStr) fields are slices of `bytes`.
    #[inline(always)]
    fn decode_shared(bytes: Bytes) -> Result<Self, DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.decode_shared(bytes)
    }

    /// Decodes all of `buffer`, which is copied first only if it is in several pieces. To slice [`Bytes`] fields from
    /// the input, call [`decode_shared`](Self::decode_shared).
    ///
    /// ```
    /// use tagwire::{Message, bytes::Buf, well_known::Duration};
    ///
    /// assert_eq!(Duration::decode_buf(b"\x08".chain(&b"\x05"[..]))?.seconds, 5);
    /// # Ok::<(), tagwire::DecodeError>(())
    /// ```
    #[inline]
    fn decode_buf(buffer: impl Buf) -> Result<Self, DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.decode_buf(buffer)
    }

    /// Takes a varint length and a message of that length from `buffer`, and leaves the rest there. It also fails if
    /// `buffer` is empty, or ends before the message does.
    ///
    /// ```
    /// use tagwire::{Message, well_known::Duration};
    ///
    /// let bytes = [5, 6].map(|seconds| Duration { seconds, nanos: 0 }.encode_delimited_to_vec()).concat();
    /// let mut rest = &bytes[..];
    /// assert_eq!(Duration::decode_delimited(&mut rest)?.seconds, 5);
    /// assert_eq!(rest, [2, 0x08, 6]);
    /// # Ok::<(), tagwire::DecodeError>(())
    /// ```
    #[inline]
    fn decode_delimited(buffer: impl Buf) -> Result<Self, DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.decode_delimited(buffer)
    }

    /// Replaces this message with the one in `bytes`, and uses the memory of its strings, lists and submessages again.
    /// In a loop over like messages, that allocates little or nothing. After a failure the message is empty.
    ///
    /// ```
    /// use tagwire::Message;
    ///
    /// #[derive(Message, Debug, PartialEq)]
    /// struct Line { #[field(1)] text: String, #[field(2)] level: u32 }
    ///
    /// let mut line = Line::decode(b"\x0a\x05first\x10\x03")?;
    /// line.decode_in_place(b"\x0a\x04next")?;
    /// assert_eq!(line, Line { text: "next".into(), level: 0 });
    /// # Ok::<(), tagwire::DecodeError>(())
    /// ```
    #[inline(always)]
    fn decode_in_place<'de>(&mut self, bytes: &'de [u8]) -> Result<(), DecodeError>
    where
        Self: Decode<'de>,
    {
        DecodeOptions::DEFAULT.decode_in_place(self, bytes)
    }

    /// Decodes `bytes` into this message: scalars are replaced, messages merged, and lists appended to. After a
    /// failure the message holds some of the input.
    #[inline(always)]
    fn merge<'de>(&mut self, bytes: &'de [u8]) -> Result<(), DecodeError>
    where
        Self: Decode<'de>,
    {
        DecodeOptions::DEFAULT.merge(self, bytes)
    }

    /// [`merge`](Self::merge) for a message that needs an arena.
    #[inline(always)]
    fn merge_in<'de>(&mut self, bytes: &'de [u8], arena: &'de Arena) -> Result<(), DecodeError>
    where
        Self: Decode<'de>,
    {
        DecodeOptions::DEFAULT.merge_in(self, bytes, arena)
    }

    /// [`merge`](Self::merge) for input that [`decode_buf`](Self::decode_buf) takes.
    #[inline]
    fn merge_buf(&mut self, buffer: impl Buf) -> Result<(), DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.merge_buf(self, buffer)
    }

    /// [`merge`](Self::merge) for input that [`decode_delimited`](Self::decode_delimited) takes.
    #[inline]
    fn merge_delimited(&mut self, buffer: impl Buf) -> Result<(), DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.merge_delimited(self, buffer)
    }

    /// Does what merging the encoding of `other` would do.
    #[inline]
    fn merge_from<'de>(&mut self, other: &Self)
    where
        Self: Decode<'de>,
    {
        merge_from_fields(self, other, &Merging::<Heap>::new(None));
    }

    /// [`merge_from`](Self::merge_from) for a message that needs an arena.
    #[inline]
    fn merge_from_in<'de>(&mut self, other: &Self, arena: &'de Arena)
    where
        Self: Decode<'de>,
    {
        merge_from_fields(self, other, &Merging::<InArena>::new(Some(arena)));
    }

    /// Makes the message [`empty`](Self::empty).
    #[inline]
    fn clear(&mut self) {
        *self = Self::empty();
    }

    /// Encodes the message, with no length in front. It does not check `required` fields.
    ///
    /// # Panics
    ///
    /// If it is past protobuf's limit of 2 GiB - 1, or holds a value that cannot be written, such as one that its
    /// adapter refuses. [`try_encode_to_vec`](Self::try_encode_to_vec) gives an error instead.
    #[inline(always)]
    #[must_use]
    fn encode_to_vec(&self) -> Vec<u8> {
        EncodeOptions::new().encode_to_vec(self)
    }

    /// Encodes the message, with no length in front, if the result can be decoded.
    ///
    /// # Errors
    ///
    /// If a `required` field is not set, a value cannot be written, or the message is past 2 GiB - 1.
    #[inline(always)]
    fn try_encode_to_vec(&self) -> Result<Vec<u8>, EncodeError> {
        EncodeOptions::new().try_encode_to_vec(self)
    }

    /// Encodes the message as a [`Buf`](bytes::Buf) that shares its [`Bytes`] and unchanged [`Lazy`](crate::Lazy)
    /// fields of 4 KiB or more, and does not copy them.
    ///
    /// ```
    /// use tagwire::{Bytes, Message, bytes::Buf};
    ///
    /// #[derive(Message)]
    /// struct Upload { #[field(1)] data: Bytes }
    ///
    /// let upload = Upload { data: vec![7; 1 << 20].into() };
    /// assert_eq!(upload.encode_to_chunks()?.remaining(), upload.encoded_len());
    /// # Ok::<(), tagwire::EncodeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`try_encode_to_vec`](Self::try_encode_to_vec).
    #[inline]
    fn encode_to_chunks(&self) -> Result<Chunks, EncodeError> {
        EncodeOptions::new().encode_to_chunks(self)
    }

    /// Appends the message to `buffer`. Fails, and writes nothing, if it does not fit or as
    /// [`try_encode_to_vec`](Self::try_encode_to_vec) does.
    #[inline(always)]
    fn encode(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        EncodeOptions::new().encode(self, buffer)
    }

    /// [`encode`](Self::encode) with the message's length in front, as a varint.
    #[inline(always)]
    fn encode_delimited(&self, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        EncodeOptions::new().encode_delimited(self, buffer)
    }

    /// [`encode_to_vec`](Self::encode_to_vec) with the message's length in front, as a varint. It panics as that does.
    #[inline]
    #[must_use]
    fn encode_delimited_to_vec(&self) -> Vec<u8> {
        EncodeOptions::new().encode_delimited_to_vec(self)
    }

    /// The size of the encoded message. Encoding does not need it.
    #[inline]
    #[must_use]
    fn encoded_len(&self) -> usize {
        Counter::count(|at, w| encode_fields(self, at, w))
    }

    /// Reads `reader` to its end, and decodes that.
    #[cfg(feature = "std")]
    fn read_from(reader: impl Read) -> Result<Self, DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.read_from(reader)
    }

    /// Reads a varint length and a message of that length, and not a byte more. Gives `None` if `reader` is at its end.
    #[cfg(feature = "std")]
    fn read_delimited_from(reader: &mut impl Read) -> Result<Option<Self>, DecodeError>
    where
        Self: DecodeOwned,
    {
        DecodeOptions::DEFAULT.read_delimited_from(reader)
    }

    /// Writes the message, with no length in front. Fails if `writer` does, or as [`encode`](Self::encode) does.
    #[cfg(feature = "std")]
    fn write_to(&self, writer: impl Write) -> io::Result<()> {
        EncodeOptions::new().write_to(self, writer)
    }

    /// [`write_to`](Self::write_to) with the message's length in front, as Java's `writeDelimitedTo` does.
    #[cfg(feature = "std")]
    fn write_delimited_to(&self, writer: impl Write) -> io::Result<()> {
        EncodeOptions::new().write_delimited_to(self, writer)
    }

    /// Whether every `required` field is set, and every `validate` function is satisfied, at any depth.
    #[must_use]
    fn is_initialized(&self) -> bool {
        required::find_unset(self).is_none()
    }

    /// A shared [`empty`](Self::empty) message. There is one for each type that is `Send` and `Sync`, unless it has
    /// both type parameters and a lifetime that is not `'static`.
    #[inline]
    #[must_use]
    fn default_instance<'a>() -> &'a Self
    where
        Self: DefaultInstance,
    {
        Self::instance()
    }

    /// The message's type: its name, its type URL and its fields.
    #[cfg(feature = "reflect")]
    #[must_use]
    fn descriptor() -> crate::reflect::MessageDescriptor<'static> {
        crate::reflect::MessageDescriptor::from_def(Self::def())
    }
}

/// A message that can be decoded from input that lives for `'de`. It is the bound for generic code that decodes.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a protobuf message", note = "add `#[derive(Message)]` to it")]
pub trait Decode<'de>: Message {
    #[doc(hidden)]
    fn field_list_mut(&mut self) -> impl FieldListMut<'de, &Self>;

    /// Where its unknown fields go.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unknown_store<A: Memory>(&mut self) -> Option<&mut dyn Keep<'de, A>> {
        None
    }

    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reset_skipped(&mut self) {}

    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy_skipped(&mut self, _other: &Self) {}

    /// Appends the unknown fields of `other`. A message that may share them, and need not copy, says how.
    #[doc(hidden)]
    #[inline]
    fn merge_from_unknown<A: Memory>(&mut self, other: &Self, how: &Merging<'de, '_, A>) {
        if let records @ [_, ..] = other.unknown_bytes()
            && let Some(store) = self.unknown_store::<A>()
        {
            _ = store.change(how.arena, &mut |fields| fields.append(records));
        }
    }
}

/// A message that borrows nothing from its input.
pub trait DecodeOwned: for<'de> Decode<'de> {}

impl<M: for<'de> Decode<'de>> DecodeOwned for M {}
