//! Protobuf's rules for names and for ranges of numbers, which loading and converting share.

use alloc::{string::String, vec::Vec};
use core::ops::RangeInclusive;

use super::Scalar;
use crate::well_known::descriptor::field_descriptor_proto::Type;

/// What a type URL starts with, unless its writer chose otherwise.
pub(crate) const TYPE_URL_PREFIX: &str = "type.googleapis.com";

/// Each scalar beside the type that stands for it in a `FieldDescriptorProto`.
pub(crate) const SCALAR_TYPES: [(Scalar, Type); 15] = [
    (Scalar::Double, Type::Double),
    (Scalar::Float, Type::Float),
    (Scalar::Int32, Type::Int32),
    (Scalar::Int64, Type::Int64),
    (Scalar::Uint32, Type::Uint32),
    (Scalar::Uint64, Type::Uint64),
    (Scalar::Sint32, Type::Sint32),
    (Scalar::Sint64, Type::Sint64),
    (Scalar::Fixed32, Type::Fixed32),
    (Scalar::Fixed64, Type::Fixed64),
    (Scalar::Sfixed32, Type::Sfixed32),
    (Scalar::Sfixed64, Type::Sfixed64),
    (Scalar::Bool, Type::Bool),
    (Scalar::String, Type::String),
    (Scalar::Bytes, Type::Bytes),
];

pub(crate) fn is_identifier(name: &str) -> bool {
    name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// `name` inside `scope`, which may be empty.
pub(crate) fn join(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.into() } else { [scope, name].join(".") }
}

/// The scope of a dotted name, which may be empty, and its last part.
pub(crate) fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or(("", name))
}

/// Protobuf's own camel case, as in JSON names and map entries: underscores go, and raise the letter after them.
pub(crate) fn camel_case(name: &str, mut raise: bool) -> impl Iterator<Item = char> {
    name.chars().filter_map(move |c| {
        let raised = core::mem::replace(&mut raise, c == '_');
        (c != '_').then_some(if raised { c.to_ascii_uppercase() } else { c })
    })
}

/// The same numbers as `ranges`, in ascending ranges that do not touch.
pub(crate) fn merged<T: Copy + Into<i64>>(ranges: &[RangeInclusive<T>]) -> Vec<RangeInclusive<i64>> {
    let mut bounds: Vec<(i64, i64)> = ranges.iter().map(|r| ((*r.start()).into(), (*r.end()).into())).collect();
    bounds.sort_unstable();
    bounds.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1 + 1;
        if touches {
            kept.1 = kept.1.max(next.1);
        }
        touches
    });
    bounds.into_iter().map(|(start, end)| start..=end).collect()
}

/// Whether `number` is in one of `ranges`, which are ascending and disjoint.
pub(crate) fn covers<T: Ord>(ranges: &[RangeInclusive<T>], number: T) -> bool {
    ranges.get(ranges.partition_point(|range| *range.end() < number)).is_some_and(|range| range.contains(&number))
}
