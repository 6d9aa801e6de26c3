//! Compares two messages: which fields they have, their oneofs, what they reserve, and what their Rust types demand.

use std::collections::HashMap;
use std::{format, string::String};

use super::field::{keys, reads_key};
use super::{Check, is_official};
use crate::descriptor::names::{camel_case, covers, merged};
use crate::descriptor::rules::MessageRules;
use crate::descriptor::{FieldDescriptor, MessageDescriptor};

/// What a message's Rust type accepted, if that is known. Google's own messages accept anything.
fn known_rules(message: MessageDescriptor<'_>) -> Option<MessageRules> {
    message.rules().or_else(|| is_official(message.package()).then(MessageRules::default))
}

impl<'p> Check<'p> {
    /// `extensions` are those of `old`.
    pub(super) fn message(
        &mut self,
        old: MessageDescriptor<'p>,
        new: MessageDescriptor<'p>,
        extensions: &[FieldDescriptor<'p>],
    ) {
        let name = new.full_name();
        if old.is_message_set() != new.is_message_set() {
            self.report(&name, "`message_set` changed, and with it the format of its extensions");
        }
        let is_googles = is_official(old.package()) && old.full_name() == name;
        // For each oneof, old or new: the first of its fields that both messages have, as it was and as it is.
        let mut firsts = HashMap::new();
        for before in old.fields().filter(|_| !is_googles).chain(extensions.iter().copied()) {
            let extension = || Some(self.new.extension_by_number(&name, before.number())?.field());
            let Some(after) = new.field_by_number(before.number()).or_else(extension) else {
                self.removed_field(before, new);
                continue;
            };
            self.field(before, after);
            if let Some(oneof) = after.oneof() {
                let (first, _) = *firsts.entry(oneof).or_insert((before, after));
                if first != before && (before.oneof().is_none() || before.oneof() != first.oneof()) {
                    let cause = format!("it now shares a oneof with `{}`, but stored data may have both", first.name());
                    self.report(after.full_name(), cause);
                }
            }
            if let Some(oneof) = before.oneof() {
                let (_, first) = *firsts.entry(oneof).or_insert((before, after));
                if first != after && (after.oneof().is_none() || after.oneof() != first.oneof()) {
                    let cause = format!("it left its oneof with `{}`, but old programs keep only one", first.name());
                    self.report(after.full_name(), cause);
                }
            }
        }
        if !is_googles {
            new.fields().for_each(|field| self.added_field(old, field));
            self.reserved(old, new);
            self.rust_type(old, new);
        }
    }

    fn removed_field(&mut self, old: FieldDescriptor<'p>, new: MessageDescriptor<'p>) {
        let number = old.number();
        let is_extension = old.containing_message().extendee().is_some();
        // JSON passes over a reserved name in lowerCamelCase too.
        let is_reserved = |key: &str| {
            let mut names = [old.name()].into_iter().chain(old.aliases());
            new.is_reserved_name(key)
                || names.any(|name| new.is_reserved_name(name) && camel_case(name, false).eq(key.chars()))
        };
        let mut missing = String::new();
        for key in keys(old).iter().filter(|_| !is_extension) {
            if let Some(other) = new.field_by_json_key(key) {
                let cause = match other.name() == old.name() {
                    true => format!("its number changed to {}; stored data has the old one", other.number()),
                    false => format!("JSON's key {key:?} belonged to field {number}, `{}`; use another", old.name()),
                };
                return self.report(other.full_name(), cause);
            }
            let is_implied = key != old.name() && camel_case(old.name(), false).eq(key.chars());
            if !is_implied && !is_reserved(key) {
                missing += &format!(", {key:?}");
            }
        }
        let cause = if new.rules().is_some_and(|rules| rules.denies_unknown || rules.needs_member) {
            "its message refuses a field that it does not declare; keep it, as `#[deprecated]`".into()
        } else if is_extension {
            "JSON and text format refuse an extension that they do not know; keep it, as `#[deprecated]`".into()
        } else if !missing.is_empty() || !covers(new.reserved_ranges(), number) {
            format!("add `reserved({number}{missing})`, so that stored data is still read and never misread")
        } else if old.is_marked_required() && !is_official(old.containing_message().package()) {
            "it was required, so old programs refuse data without it".into()
        } else {
            return;
        };
        self.report(old.full_name(), format_args!("field {number} is gone; {cause}"));
    }

    /// Checks what `field` demands, and what it takes over, if `old` had no field of its number.
    fn added_field(&mut self, old: MessageDescriptor<'p>, field: FieldDescriptor<'p>) {
        let number = field.number();
        if old.field_by_number(number).is_some() {
            return;
        }
        if covers(old.reserved_ranges(), number) {
            self.report(field.full_name(), format_args!("the number {number} was reserved; use a new one"));
        }
        let rules = field.rules();
        if field.is_required() || rules.refuses_zero || rules.element_count.is_some_and(|count| count > 0) {
            self.report(field.full_name(), "it is newly required, but stored data may lack it");
        }
    }

    fn reserved(&mut self, old: MessageDescriptor<'p>, new: MessageDescriptor<'p>) {
        let name = new.full_name();
        for reserved in old.reserved_names() {
            let keys = [reserved.into(), camel_case(reserved, false).collect::<String>()];
            let readers = keys.iter().filter_map(|key| Some((key, new.field_by_json_key(key)?)));
            let mut readers = readers.peekable();
            let is_read = readers.peek().is_some();
            if let Some((_, field)) = readers.find(|(key, field)| !reads_key(old, key, field.number())) {
                self.report(field.full_name(), format_args!("the name `{reserved}` was reserved; use a new one"));
            } else if !is_read && !new.is_reserved_name(reserved) {
                self.report(
                    &name,
                    format_args!("the name `{reserved}` is no longer reserved; stored data may have it"),
                );
            }
        }
        let used = |number| u32::try_from(number).is_ok_and(|number| new.field_by_number(number).is_some());
        self.released(&name, merged(old.reserved_ranges()), &merged(new.reserved_ranges()), used);
    }

    fn rust_type(&mut self, old: MessageDescriptor<'p>, new: MessageDescriptor<'p>) {
        let (name, Some(now)) = (new.full_name(), new.rules()) else { return };
        // A set with no record may have come from the same type, as far as its fields allow.
        let is_one_oneof = old.oneofs().len() == 1 && old.fields().all(|field| field.oneof().is_some());
        let before = known_rules(old).unwrap_or(MessageRules {
            needs_member: now.needs_member && is_one_oneof,
            validator: None,
            ..now
        });
        if now.needs_member && !before.needs_member {
            let cause = "it must now hold one of its variants, but stored data may have none or another; \
                         add a `#[field(unknown)]` variant";
            self.report(&name, cause);
        } else if now.denies_unknown && !before.denies_unknown {
            self.report(&name, "it now refuses the fields that it does not declare, but stored data may have some");
        } else if before.keeps_unknown && !now.keeps_unknown {
            self.report(&name, "it no longer keeps unknown fields, but stored data may have some");
        }
        if let Some(validator) = now.validator.filter(|validator| before.validator.as_ref() != Some(validator)) {
            self.report(&name, format_args!("it is now checked by `{validator}`, which stored data may not pass"));
        }
    }
}
