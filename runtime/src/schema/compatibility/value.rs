//! Compares the values that two Rust types accept for one protobuf type.

use core::ops::RangeInclusive;
use std::{format, string::String};

use crate::descriptor::rules::ValueRules;
use crate::descriptor::{DefaultValue, Kind, Scalar};

/// The type of a field's values or keys, old or new, and what its Rust type accepts of it.
#[derive(Clone, Copy)]
pub(super) struct Side<'a>(pub(super) Kind<'a>, pub(super) &'a ValueRules);

/// The integers that a protobuf type holds and `rules` allow. For a time, these are its seconds.
fn range(kind: Kind<'_>, rules: &ValueRules) -> RangeInclusive<i128> {
    let (min, max) = match kind {
        Kind::Scalar(scalar) => match scalar.zero() {
            DefaultValue::I32(_) => (i32::MIN.into(), i32::MAX.into()),
            DefaultValue::U32(_) => (0, u32::MAX.into()),
            DefaultValue::U64(_) => (0, u64::MAX.into()),
            _ => (i64::MIN.into(), i64::MAX.into()),
        },
        Kind::Enum(_) => (i32::MIN.into(), i32::MAX.into()),
        Kind::Message(_) => (i128::from(i64::MIN), i128::from(i64::MAX)),
    };
    rules.min.map_or(min, |own| min.max(own.into()))..=rules.max.map_or(max, |own| max.min(own.into()))
}

fn contains(outer: &RangeInclusive<i128>, inner: &RangeInclusive<i128>) -> bool {
    outer.start() <= inner.start() && inner.end() <= outer.end()
}

/// Whether `new` reads each value of `old` that `rules` allow as the same value, in every format.
pub(super) fn scalars_fit(old: Scalar, rules: &ValueRules, new: Scalar) -> bool {
    use Scalar::{Fixed32, Fixed64, Int32, Int64, Sfixed32, Sfixed64, Sint32, Sint64, Uint32, Uint64};
    let encodings: [&[Scalar]; 4] =
        [&[Int32, Int64, Uint32, Uint64], &[Sint32, Sint64], &[Fixed32, Sfixed32], &[Fixed64, Sfixed64]];
    old == new
        || encodings.iter().any(|alike| alike.contains(&old) && alike.contains(&new))
            && contains(&range(Kind::Scalar(new), &ValueRules::default()), &range(Kind::Scalar(old), rules))
}

/// How `new` refuses or reinterprets a value that `old` accepted, if it does.
///
/// Unless the old rules are `recorded`, those that its set could have had without saying so are taken to be the same.
pub(super) fn narrowing(Side(was, old): Side<'_>, Side(is, new): Side<'_>, recorded: bool) -> Option<String> {
    let (before, now) = (range(was, old), range(is, new));
    let is_time = matches!(is, Kind::Message(_)) && new.min.is_some();
    if is_time && recorded && (old.min.is_none() || !contains(&now, &before)) {
        return Some(format!("it must now be a valid time of {} to {} seconds", now.start(), now.end()));
    }
    if !is_time && !contains(&now, &before) {
        return Some(format!("it must now be between {} and {}", now.start(), now.end()));
    }
    for &[first, last] in new.outside.as_chunks().0 {
        let was_outside = old.outside.as_chunks().0.iter().any(|&[from, to]| from <= first && last <= to);
        if !was_outside && i128::from(first) <= *before.end() && *before.start() <= i128::from(last) {
            let values = if first == last { format!("{first}") } else { format!("between {first} and {last}") };
            return Some(format!("it can no longer be {values}"));
        }
    }
    let was_listed = was.as_enum().is_some_and(|values| old.listed || values.is_closed() || !recorded);
    if new.listed && !was_listed {
        return Some("it now refuses the numbers that its enum does not list, which `Open<_>` keeps".into());
    }
    if !recorded {
        return None;
    }
    if let Some(len) = new.byte_length.filter(|&len| old.byte_length != Some(len)) {
        return Some(format!("it must now have {len} bytes"));
    }
    // Dropping the last conversions is safe, and so is adding some that cannot fail.
    let added = new.conversions.ends_with(&old.conversions).then(|| new.conversions.len() - old.conversions.len());
    if old.conversions.ends_with(&new.conversions) || added.is_some_and(|added| added <= new.infallible as usize) {
        return None;
    }
    let before = old.conversions.first().map(|name| format!(" and not by `{name}`")).unwrap_or_default();
    Some(format!("it is now converted by `{}`{before}", new.conversions.first()?))
}
