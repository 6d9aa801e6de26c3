//! The wire format: tags, varints and length-delimited records.
//!
//! [`CodedReader`] and [`CodedWriter`] read and write one field at a time, for code that has no message type or that
//! mixes fields of its own with whole messages.
#![allow(unsafe_code)]

pub(crate) mod bounded;
pub(crate) mod chunks;
mod coded;
pub(crate) mod context;
pub(crate) mod error;
mod insertions;
pub(crate) mod lookahead;
pub(crate) mod output;
pub(crate) mod packed;
pub(crate) mod pieces;
pub(crate) mod presence;
pub(crate) mod reader;
pub(crate) mod room;
pub(crate) mod sink;
pub(crate) mod skip;
mod store;
pub(crate) mod utf8;
pub(crate) mod varint;
pub(crate) mod writer;

use crate::raw::unlikely;
pub use coded::{CodedReader, CodedWriter};

/// The largest field number, 2^29 - 1.
pub const MAX_FIELD_NUMBER: u32 = (1 << 29) - 1;

/// The largest message that protobuf allows, in bytes: 2 GiB - 1.
pub const MAX_MESSAGE_SIZE: usize = i32::MAX as usize;

/// How a field's value is laid out after its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WireType {
    /// A varint: integers, `bool` and enums.
    Varint = 0,
    /// Eight bytes: `fixed64`, `sfixed64` and `double`.
    Fixed64 = 1,
    /// A length and that many bytes: strings, bytes, messages, map entries and packed lists.
    Len = 2,
    /// Opens a group.
    StartGroup = 3,
    /// Closes a group.
    EndGroup = 4,
    /// Four bytes: `fixed32`, `sfixed32` and `float`.
    Fixed32 = 5,
}

impl WireType {
    /// The wire type in a tag's low three bits, unless they are 6 or 7.
    #[inline]
    pub(crate) const fn of(tag: u32) -> Option<Self> {
        Some(match tag & 7 {
            0 => Self::Varint,
            1 => Self::Fixed64,
            2 => Self::Len,
            3 => Self::StartGroup,
            4 => Self::EndGroup,
            5 => Self::Fixed32,
            _ => return None,
        })
    }

    /// The tag of field `number` with this wire type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn tag(self, number: u32) -> u32 {
        number << 3 | self as u32
    }

    /// Whether a list of such values can be packed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn packs(self) -> bool {
        matches!(self, Self::Varint | Self::Fixed64 | Self::Fixed32)
    }
}

/// Panics unless `number` is a field number: a wrong one is the caller's bug, and would corrupt the output.
#[track_caller]
pub(crate) fn assert_field_number(number: u32) {
    assert!((1..=MAX_FIELD_NUMBER).contains(&number), "field number {number} is not in 1..={MAX_FIELD_NUMBER}");
}
