//! Compares two enums. JSON and text format store the names of values, so no value that was written may go.

use std::collections::HashSet;
use std::format;

use super::{Check, is_official};
use crate::descriptor::names::{covers, merged};
use crate::descriptor::{EnumDescriptor, EnumValueDescriptor};

/// Whether a program could have written this value, or can read it: export may have added it.
fn is_declared(value: &EnumValueDescriptor<'_>) -> bool {
    !(value.number() == 0 && value.containing_enum().def.added_zero)
}

impl<'p> Check<'p> {
    pub(super) fn enumeration(&mut self, old: EnumDescriptor<'p>, new: EnumDescriptor<'p>) {
        let name = new.full_name();
        if is_official(old.package()) && old.full_name() == name {
            return;
        }
        if new.is_closed() && !old.is_closed() {
            self.report(&name, "it became closed, but stored data may have numbers that it does not list");
        }
        for value in old.values().filter(is_declared) {
            let number = value.number();
            let found = [new.value_by_name(value.name()), new.value_by_number(number)];
            let cause = match found.map(|value| value.filter(is_declared)) {
                [Some(same), _] if same.number() == number => continue,
                [Some(moved), _] => format!("its number changed from {number} to {}", moved.number()),
                [None, Some(other)] => format!(
                    "its number, {number}, now belongs to {}; give a new value a new number, \
                     or keep a renamed one's old name with `alias = \"...\"`",
                    other.name()
                ),
                [None, None] => "the value is gone, but stored data may have it; keep it, as `#[deprecated]`".into(),
            };
            self.report(format_args!("{value:?}"), cause);
        }

        let [old_names, new_names] = [old, new].map(|values| values.reserved_names().collect::<HashSet<_>>());
        for value in new.values() {
            if covers(old.reserved_ranges(), value.number()) || old_names.contains(value.name()) {
                self.report(format_args!("{value:?}"), "its name or number was reserved; use a new one");
            }
        }
        for released in
            old.reserved_names().filter(|name| !new_names.contains(name) && new.value_by_name(name).is_none())
        {
            self.report(&name, format_args!("the name `{released}` is no longer reserved; stored data may have it"));
        }
        let used = |number| i32::try_from(number).is_ok_and(|number| new.value_by_number(number).is_some());
        self.released(&name, merged(old.reserved_ranges()), &merged(new.reserved_ranges()), used);
    }
}
