//! Compares two fields that have one number: their names in each format, their types and their presence.

use std::{format, string::String, vec, vec::Vec};

use super::Check;
use super::value::{Side, narrowing, scalars_fit};
use crate::descriptor::literal::default_text;
use crate::descriptor::names::camel_case;
use crate::descriptor::{DefaultValue, FieldDescriptor, Kind, MessageDescriptor, Scalar, Shape, WellKnown};
use crate::field::adapter::Spelling;

/// The keys under which stored JSON or text may have a field that is not an extension.
pub(super) fn keys(field: FieldDescriptor<'_>) -> Vec<String> {
    let mut keys = vec![field.name().into(), field.json_name().into()];
    keys.dedup();
    keys.extend(field.aliases().flat_map(|alias| [alias.into(), camel_case(alias, false).collect()]));
    keys.dedup();
    keys
}

/// Whether `message` reads `key` as its field of this `number`.
pub(super) fn reads_key(message: MessageDescriptor<'_>, key: &str, number: u32) -> bool {
    message.field_by_json_key(key).is_some_and(|field| field.number() == number)
}

impl<'p> Check<'p> {
    pub(super) fn field(&mut self, old: FieldDescriptor<'p>, new: FieldDescriptor<'p>) {
        if !self.names(old, new) {
            return;
        }
        let (name, number) = (new.full_name(), new.number());
        let (before, now) = (old.rules(), new.rules());
        let is_recorded = old.containing_message().rules().is_some();
        let mut parts = vec![(Side(old.kind(), &before.value), Side(new.kind(), &now.value), "")];
        if let (Some(old), Some(new)) = (old.map_key(), new.map_key()) {
            parts.push((Side(Kind::Scalar(old), &before.key), Side(Kind::Scalar(new), &now.key), "as a key, "));
        }
        let shapes_fit = (old.is_list(), old.is_map(), old.is_group()) == (new.is_list(), new.is_map(), new.is_group());
        if !shapes_fit || !parts.iter().all(|(old, new, _)| kinds_fit(*old, *new)) {
            let (old, new) = (type_text(old), type_text(new));
            let cause = format!("its type changed from `{old}` to `{new}`; add a new field and reserve {number}");
            return self.report(name, cause);
        }
        self.pair(old.kind(), new.kind());

        let narrowed =
            parts.iter().find_map(|(old, new, part)| Some(format!("{part}{}", narrowing(*old, *new, is_recorded)?)));
        let narrowed = narrowed.or_else(|| match now.element_count {
            Some(count) if before.element_count != Some(count) => Some(format!("it must now have {count} elements")),
            _ if now.distinct && !before.distinct => Some("it is now a set, which drops equal elements".into()),
            _ => None,
        });
        if let Some(narrowed) = narrowed {
            self.report(&name, format_args!("{narrowed}; stored data may not fit, so add a new field"));
        }
        let (was, is) = (spelling(old), spelling(new));
        if was != is {
            self.report(&name, format_args!("JSON now has it as {is}, but stored JSON has {was}; add a new field"));
        }
        if let Some(gone) = before.any_types.iter().find(|name| !now.any_types.contains(name)) {
            self.report(&name, format_args!("`any(..)` no longer lists `{gone}`, but stored JSON or text may have it"));
        }
        // With no record, `required` may only mean that the Rust type had no zero. Such a type has rules of its own.
        let was_marked = old.is_marked_required() && (is_recorded || now.is_empty());
        let needs_value = new.is_required() || is_recorded && now.refuses_zero;
        if needs_value && !old.is_required() && !before.refuses_zero {
            self.report(&name, "it is newly required, but stored data may lack it");
        } else if was_marked && !new.is_required() {
            self.report(&name, "it is no longer required, but old programs refuse data without it");
        } else if !old.is_list() && !old.is_map() && unset_value(old) != unset_value(new) {
            self.report(
                name,
                format_args!("its default changed from {:?} to {:?}", unset_value(old), unset_value(new)),
            );
        }
    }

    /// Checks that each name that `old` was stored under still finds `new`. Gives whether they are the same field.
    fn names(&mut self, old: FieldDescriptor<'p>, new: FieldDescriptor<'p>) -> bool {
        let (was, is, number) = (old.containing_message(), new.containing_message(), new.number());
        let (old_name, is_same) = match (was.as_extension(), is.as_extension()) {
            (None, None) => (old.name().into(), is.field_by_name(old.name()) == Some(new)),
            (Some(_), _) => {
                (format!("[{}]", was.full_name()), is.extendee().is_some() && was.full_name() == is.full_name())
            }
            (None, Some(_)) => (old.name().into(), false),
        };
        if !is_same {
            let cause = format!(
                "the number {number} belonged to `{old_name}`; give a new field a new number, \
                 or keep a renamed one's old name with `alias = \"{old_name}\"`"
            );
            self.report(new.full_name(), cause);
            return false;
        }
        // Where fields shared a key, only the one that was read by it matters.
        let lost = keys(old).into_iter().find(|key| reads_key(was, key, number) && !reads_key(is, key, number));
        match lost.filter(|_| was.extendee().is_none()) {
            Some(key) if key == old.json_name() && key != new.json_name() => {
                let cause =
                    format!("its JSON name changed from {key:?} to {:?}; add `alias = {key:?}`", new.json_name());
                self.report(new.full_name(), cause);
            }
            Some(key) => self
                .report(new.full_name(), format_args!("stored data may have it as {key:?}, which no longer names it")),
            None => {}
        }
        if let (true, Kind::Message(old_group), Kind::Message(new_group)) =
            (old.is_group_like(), old.kind(), new.kind())
            && new.is_group()
            && !(new.is_group_like() && old_group.name() == new_group.name())
            && is.field_by_name(&old_group.name()) != Some(new)
        {
            let cause =
                format!("text format calls it `{}`, after its type, which must keep its name", old_group.name());
            self.report(new.full_name(), cause);
        }
        true
    }
}

/// Whether values are written alike in every format. The values that `new` refuses are for `narrowing` to find.
fn kinds_fit(old: Side<'_>, new: Side<'_>) -> bool {
    // Each well-known type but `Empty` has its own form in JSON.
    let form = |message: MessageDescriptor<'_>| message.well_known().filter(|known| *known != WellKnown::Empty);
    match (old.0, new.0) {
        (Kind::Scalar(was), Kind::Scalar(is)) => scalars_fit(was, old.1, is),
        (Kind::Scalar(was), Kind::Enum(is)) => {
            scalars_fit(was, old.1, Scalar::Int32) && !is.is_closed() && !is.is_null_value()
        }
        (Kind::Enum(was), Kind::Enum(is)) => was.is_null_value() == is.is_null_value(),
        (Kind::Message(was), Kind::Message(is)) => form(was) == form(is),
        _ => false,
    }
}

/// How JSON has the field's bytes, in words.
fn spelling(field: FieldDescriptor<'_>) -> String {
    match field.spelling() {
        Spelling::Base64 => "base64".into(),
        Spelling::Hex => "hex".into(),
        Spelling::Custom(name, _) => format!("{name:?}"),
    }
}

fn type_text(field: FieldDescriptor<'_>) -> String {
    let kind = format!("{}{}", if field.is_group() { "group " } else { "" }, field.kind());
    match field.shape() {
        Shape::Map { key } => format!("map<{}, {kind}>", key.name()),
        Shape::Repeated { .. } => format!("repeated {kind}"),
        _ => kind,
    }
}

/// What a singular field reads as while unset, in a form that is the same for types that fit each other.
fn unset_value(field: FieldDescriptor<'_>) -> String {
    let zero = match (field.kind(), field.default_value()) {
        (_, Some(DefaultValue::Enum(number))) => return format!("{number}"),
        (Kind::Scalar(Scalar::String | Scalar::Bytes), _) => "",
        (Kind::Scalar(Scalar::Float | Scalar::Double), _) => "0.0",
        (Kind::Scalar(Scalar::Bool), _) => "false",
        _ => "0",
    };
    default_text(field).unwrap_or_else(|| zero.into())
}
