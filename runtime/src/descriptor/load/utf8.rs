//! Decodes a descriptor set whose strings may not be UTF-8.
//!
//! `descriptor.proto` is proto2, so protoc copies any bytes of a comment, an option or a default into it. Each invalid
//! sequence becomes U+FFFD. Names are ASCII, and the values of custom options are not touched.

use alloc::string::String;

use super::{MAX_NESTING, Result};
use crate::descriptor::{Kind, MessageDescriptor, Scalar, SchemaError};
use crate::well_known::descriptor::FileDescriptorSet;
use crate::{DecodeErrorKind, DecodeOptions, Message, UnknownFields, UnknownFieldsRef, UnknownValue};

pub(crate) fn decode_set(bytes: &[u8], options: &DecodeOptions<'_>) -> Result<FileDescriptorSet> {
    let decoded = options.decode(bytes).or_else(|error| {
        let repaired =
            (error.kind() == DecodeErrorKind::InvalidUtf8).then(|| repair(bytes, FileDescriptorSet::descriptor(), 0));
        // An offset in the repaired bytes would mean nothing to the caller.
        repaired.flatten().and_then(|repaired| options.decode(repaired.as_bytes()).ok()).ok_or(error)
    });
    decoded.map_err(|error| SchemaError::malformed("", "a FileDescriptorSet", &error))
}

/// The fields of `message` in `bytes`, with valid strings. `None` if the bytes have some other fault.
fn repair(bytes: &[u8], message: MessageDescriptor<'_>, depth: usize) -> Option<UnknownFields> {
    // A file, a field, its options and their parts are the levels that are not nested messages.
    if depth > MAX_NESTING + 8 {
        return None;
    }
    let mut repaired = UnknownFields::default();
    for field in UnknownFieldsRef::from_bytes(bytes).ok()?.iter() {
        match (field.value, message.field_by_number(field.number).map(|field| field.kind())) {
            (UnknownValue::Bytes(text), Some(Kind::Scalar(Scalar::String))) => {
                repaired.push(field.number, UnknownValue::Bytes(String::from_utf8_lossy(text).as_bytes()))
            }
            (UnknownValue::Bytes(inner), Some(Kind::Message(message))) => {
                repaired.push(field.number, UnknownValue::Bytes(repair(inner, message, depth + 1)?.as_bytes()))
            }
            (value, _) => repaired.push(field.number, value),
        };
    }
    Some(repaired)
}
