//! The public reader and writer of single fields. The methods that take whole messages are in the message layer.

use super::context::{Context, Limits};
use super::error::{DecodeError, DecodeErrorKind};
use super::reader::Reader;
use super::{WireType, assert_field_number, skip, varint};
use alloc::vec::Vec;
use bytes::BufMut;

/// Reads the wire format one value at a time.
///
/// Each method fails on truncated or malformed input, and then leaves the position as it was.
///
/// ```
/// use tagwire::wire::{CodedReader, WireType};
///
/// let mut reader = CodedReader::new(b"\x08\x96\x01\x12\x02hi");
/// assert_eq!(reader.read_tag()?, Some((1, WireType::Varint)));
/// assert_eq!(reader.read_varint()?, 150);
/// assert_eq!(reader.read_tag()?, Some((2, WireType::Len)));
/// assert_eq!(reader.read_string()?, "hi");
/// assert_eq!(reader.read_tag()?, None);
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct CodedReader<'de> {
    input: &'de [u8],
    position: usize,
}

impl<'de> CodedReader<'de> {
    /// A reader at the start of `input`.
    pub fn new(input: &'de [u8]) -> Self {
        Self { input, position: 0 }
    }

    /// The number of bytes read so far.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The bytes not read yet.
    pub fn remaining(&self) -> &'de [u8] {
        &self.input[self.position..]
    }

    /// Whether all of the input is read.
    pub fn is_at_end(&self) -> bool {
        self.remaining().is_empty()
    }

    pub(crate) fn input(&self) -> &'de [u8] {
        self.input
    }

    /// Moves to just before the last `left` bytes.
    pub(crate) fn leave(&mut self, left: usize) {
        self.position = self.input.len() - left;
    }

    fn read<T>(
        &mut self,
        read: impl FnOnce(Reader<'de>, &mut Context<'de, '_>) -> Option<(T, Reader<'de>)>,
    ) -> Result<T, DecodeError> {
        self.read_within(&Limits::DEFAULT, read)
    }

    #[inline]
    fn read_within<T>(
        &mut self,
        limits: &Limits,
        read: impl FnOnce(Reader<'de>, &mut Context<'de, '_>) -> Option<(T, Reader<'de>)>,
    ) -> Result<T, DecodeError> {
        let mut cx = Context::new(self.input, limits);
        let (value, rest) = read(Reader::new(self.remaining()), &mut cx).ok_or_else(|| cx.take_error(""))?;
        self.leave(rest.len());
        Ok(value)
    }

    /// Reads a field number and a wire type, or gives `None` at the end.
    pub fn read_tag(&mut self) -> Result<Option<(u32, WireType)>, DecodeError> {
        self.read(|r, cx| match r.tag(0, cx) {
            at if at.is_end() => Some((None, r)),
            at => Some((Some((at.number(), skip::wire_type(at.tag(), at.rest(), cx)?)), at.rest())),
        })
    }

    /// Reads a varint. Cast it for `int32`, `int64`, `uint32` and enums.
    pub fn read_varint(&mut self) -> Result<u64, DecodeError> {
        self.read(Reader::varint)
    }

    /// Reads a `sint64` or a `sint32`.
    pub fn read_sint(&mut self) -> Result<i64, DecodeError> {
        self.read_varint().map(varint::unzigzag)
    }

    /// Reads a `bool`.
    pub fn read_bool(&mut self) -> Result<bool, DecodeError> {
        Ok(self.read_varint()? != 0)
    }

    /// Reads a `fixed32`. Cast it for `sfixed32`.
    pub fn read_fixed32(&mut self) -> Result<u32, DecodeError> {
        self.read(Reader::fixed).map(u32::from_le_bytes)
    }

    /// Reads a `fixed64`. Cast it for `sfixed64`.
    pub fn read_fixed64(&mut self) -> Result<u64, DecodeError> {
        self.read(Reader::fixed).map(u64::from_le_bytes)
    }

    /// Reads a `float`.
    pub fn read_float(&mut self) -> Result<f32, DecodeError> {
        self.read_fixed32().map(f32::from_bits)
    }

    /// Reads a `double`.
    pub fn read_double(&mut self) -> Result<f64, DecodeError> {
        self.read_fixed64().map(f64::from_bits)
    }

    /// Reads a length and that many bytes.
    pub fn read_bytes(&mut self) -> Result<&'de [u8], DecodeError> {
        self.read(Reader::delimited).map(Reader::bytes)
    }

    /// Reads a length and that much UTF-8.
    pub fn read_string(&mut self) -> Result<&'de str, DecodeError> {
        self.read(Reader::string)
    }

    /// Steps over the value of the field whose tag was just read; for a group, past its end.
    pub fn skip(&mut self, number: u32, wire_type: WireType) -> Result<(), DecodeError> {
        self.read(|r, cx| match number {
            1..=super::MAX_FIELD_NUMBER => Some(((), skip::value(wire_type.tag(number), r, cx)?)),
            _ => cx.fail(DecodeErrorKind::InvalidTag, r),
        })
    }

    /// The same for a field of the outermost message of a call that has `limits`.
    #[cfg(feature = "std")]
    pub(crate) fn skip_within(&mut self, limits: &Limits, number: u32, wire_type: WireType) -> Result<(), DecodeError> {
        self.read_within(limits, |r, cx| {
            cx.descend(r)?;
            Some(((), skip::value(wire_type.tag(number), r, cx)?))
        })
    }
}

/// Writes the wire format one value at a time, to a `Vec<u8>` or any other [`BufMut`].
///
/// Like `BufMut`, its methods panic if the buffer is full and cannot grow.
///
/// ```
/// use tagwire::wire::{CodedWriter, WireType};
///
/// let mut writer = CodedWriter::new(Vec::new());
/// writer.write_tag(1, WireType::Varint).write_varint(150);
/// writer.write_tag(2, WireType::Len).write_string("hi");
/// assert_eq!(writer.into_inner(), b"\x08\x96\x01\x12\x02hi");
/// ```
#[derive(Clone, Debug, Default)]
pub struct CodedWriter<B = Vec<u8>>(pub(crate) B);

impl<B: BufMut> CodedWriter<B> {
    /// A writer that appends to `buffer`.
    pub fn new(buffer: B) -> Self {
        Self(buffer)
    }

    /// Gives the buffer back.
    pub fn into_inner(self) -> B {
        self.0
    }

    /// Writes bytes as they are.
    pub fn write_raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.put_slice(bytes);
        self
    }

    /// Writes a tag. Panics if `number` is 0 or above [`MAX_FIELD_NUMBER`](super::MAX_FIELD_NUMBER).
    #[track_caller]
    pub fn write_tag(&mut self, number: u32, wire_type: WireType) -> &mut Self {
        assert_field_number(number);
        self.write_varint(wire_type.tag(number).into())
    }

    /// Writes a varint. Cast a negative `int32` or enum to `i64` first: it takes ten bytes.
    pub fn write_varint(&mut self, value: u64) -> &mut Self {
        self.write_raw(varint::encode(value, &mut [0; 10]))
    }

    /// Writes a `sint64` or a `sint32`.
    pub fn write_sint(&mut self, value: i64) -> &mut Self {
        self.write_varint(varint::zigzag(value))
    }

    /// Writes a `bool`.
    pub fn write_bool(&mut self, value: bool) -> &mut Self {
        self.write_varint(value.into())
    }

    /// Writes a `fixed32`.
    pub fn write_fixed32(&mut self, value: u32) -> &mut Self {
        self.write_raw(&value.to_le_bytes())
    }

    /// Writes a `fixed64`.
    pub fn write_fixed64(&mut self, value: u64) -> &mut Self {
        self.write_raw(&value.to_le_bytes())
    }

    /// Writes a `float`.
    pub fn write_float(&mut self, value: f32) -> &mut Self {
        self.write_fixed32(value.to_bits())
    }

    /// Writes a `double`.
    pub fn write_double(&mut self, value: f64) -> &mut Self {
        self.write_fixed64(value.to_bits())
    }

    /// Writes a length and `bytes`.
    pub fn write_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.write_varint(bytes.len() as u64).write_raw(bytes)
    }

    /// Writes a length and `text`.
    pub fn write_string(&mut self, text: &str) -> &mut Self {
        self.write_bytes(text.as_bytes())
    }
}
