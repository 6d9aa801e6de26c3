//! Recognises the well-known types that JSON and text format treat specially, once, when a descriptor is built.
//!
//! A message counts only if its fields are the official ones too, so a format can rely on their indices and kinds.

use super::def::{FieldDef, KindDef};
use super::{Scalar, Shape};

/// A message of `google.protobuf` that has a form of its own in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant is the message of that name")]
pub enum WellKnown {
    Any,
    Duration,
    Empty,
    FieldMask,
    ListValue,
    Struct,
    Timestamp,
    Value,
    /// `Int32Value`, `StringValue` or another wrapper of one scalar.
    Wrapper(Scalar),
}

/// What a field must be. They are numbered from 1.
#[derive(Clone, Copy)]
enum Expect {
    One(Scalar),
    Strings,
    Messages,
    MessageMap,
    MemberScalar(Scalar),
    MemberEnum,
    MemberMessage,
}

const PACKAGE: &str = "google.protobuf.";

const TYPES: &[(&str, WellKnown, &[Expect])] = {
    use Expect::*;
    use Scalar::*;
    &[
        ("Any", WellKnown::Any, &[One(String), One(Bytes)]),
        ("Duration", WellKnown::Duration, &[One(Int64), One(Int32)]),
        ("Empty", WellKnown::Empty, &[]),
        ("FieldMask", WellKnown::FieldMask, &[Strings]),
        ("ListValue", WellKnown::ListValue, &[Messages]),
        ("Struct", WellKnown::Struct, &[MessageMap]),
        ("Timestamp", WellKnown::Timestamp, &[One(Int64), One(Int32)]),
        (
            "Value",
            WellKnown::Value,
            &[MemberEnum, MemberScalar(Double), MemberScalar(String), MemberScalar(Bool), MemberMessage, MemberMessage],
        ),
        ("DoubleValue", WellKnown::Wrapper(Double), &[One(Double)]),
        ("FloatValue", WellKnown::Wrapper(Float), &[One(Float)]),
        ("Int64Value", WellKnown::Wrapper(Int64), &[One(Int64)]),
        ("UInt64Value", WellKnown::Wrapper(Uint64), &[One(Uint64)]),
        ("Int32Value", WellKnown::Wrapper(Int32), &[One(Int32)]),
        ("UInt32Value", WellKnown::Wrapper(Uint32), &[One(Uint32)]),
        ("BoolValue", WellKnown::Wrapper(Bool), &[One(Bool)]),
        ("StringValue", WellKnown::Wrapper(String), &[One(String)]),
        ("BytesValue", WellKnown::Wrapper(Bytes), &[One(Bytes)]),
    ]
};

impl WellKnown {
    pub(crate) const fn recognize(full_name: &str, fields: &[FieldDef]) -> Option<Self> {
        let Some(name) = strip_package(full_name) else { return None };
        let mut i = 0;
        while i < TYPES.len() {
            let (official, which, expected) = TYPES[i];
            if equal(name, official.as_bytes()) && fields_match(fields, expected) {
                return Some(which);
            }
            i += 1;
        }
        None
    }
}

pub(crate) const fn is_null_value(full_name: &str) -> bool {
    equal(full_name.as_bytes(), b"google.protobuf.NullValue")
}

const fn fields_match(fields: &[FieldDef], expected: &[Expect]) -> bool {
    if fields.len() != expected.len() {
        return false;
    }
    let mut i = 0;
    while i < fields.len() {
        let field = &fields[i];
        let matches = match (expected[i], field.kind, field.shape, field.oneof) {
            (Expect::One(want), KindDef::Scalar(have), Shape::Implicit | Shape::Optional, None)
            | (Expect::MemberScalar(want), KindDef::Scalar(have), _, Some(0)) => want as u8 == have as u8,
            (Expect::Strings, KindDef::Scalar(Scalar::String), Shape::Repeated { .. }, _)
            | (Expect::Messages, KindDef::Message(_), Shape::Repeated { .. }, _)
            | (Expect::MessageMap, KindDef::Message(_), Shape::Map { key: Scalar::String }, _)
            | (Expect::MemberEnum, KindDef::Enum(_), _, Some(0))
            | (Expect::MemberMessage, KindDef::Message(_), _, Some(0)) => true,
            _ => false,
        };
        if !matches || field.number as usize != i + 1 {
            return false;
        }
        i += 1;
    }
    true
}

const fn strip_package(full_name: &str) -> Option<&[u8]> {
    match full_name.as_bytes().split_at_checked(PACKAGE.len()) {
        Some((package, name)) if equal(package, PACKAGE.as_bytes()) => Some(name),
        _ => None,
    }
}

const fn equal(a: &[u8], b: &[u8]) -> bool {
    let mut i = 0;
    while i < a.len() && i < b.len() && a[i] == b[i] {
        i += 1;
    }
    i == a.len() && i == b.len()
}
