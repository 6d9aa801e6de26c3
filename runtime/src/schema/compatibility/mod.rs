//! Finds the changes to a schema after which data that was stored before, in binary, JSON or text, is misread.
//!
//! Types are paired by name, and also by the fields that hold them, so a type that was only renamed is followed.

use core::fmt;
use std::collections::{HashMap, HashSet, VecDeque};
use std::{format, string::String, vec::Vec};

use super::{Schema, SchemaError};
use crate::descriptor::literal::default_text;
use crate::descriptor::names::{covers, merged};
use crate::reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, Scalar, Shape};

/// A change that breaks stored data, or that would let a later one do so unnoticed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BreakingChange {
    /// The full name of the field, value or type.
    pub element: String,
    /// What changed, and what to do about it.
    pub cause: String,
}

impl fmt::Display for BreakingChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.element, self.cause)
    }
}

impl Schema<'_> {
    /// The reasons why this schema cannot safely read what was written with `earlier`. It is empty if it can.
    ///
    /// Adding fields, values and types is safe, and so are renaming a type that a field holds, widening an integer,
    /// and removing a field or value whose number becomes reserved. Renaming a field or value is not, since JSON and
    /// text format store names. Services are not compared.
    ///
    /// # Errors
    ///
    /// As for [`to_descriptor_set`](Self::to_descriptor_set).
    pub fn breaking_changes(&self, earlier: &DescriptorPool) -> Result<Vec<BreakingChange>, SchemaError> {
        let now = self.to_pool()?;
        let mut check =
            Check { old: earlier, new: &now, queue: VecDeque::new(), paired: HashSet::new(), found: Vec::new() };
        check.run();
        Ok(check.found)
    }
}

struct Check<'p> {
    old: &'p DescriptorPool,
    new: &'p DescriptorPool,
    queue: VecDeque<(Kind<'p>, Kind<'p>)>,
    paired: HashSet<(Kind<'p>, Kind<'p>)>,
    found: Vec<BreakingChange>,
}

/// Whether it belongs to Google's package, whose changes between versions are not the user's.
fn is_official(package: &str) -> bool {
    package == "google.protobuf"
}

impl<'p> Check<'p> {
    fn report(&mut self, element: impl fmt::Display, cause: String) {
        self.found.push(BreakingChange { element: format!("{element}"), cause });
    }

    fn pair(&mut self, old: Kind<'p>, new: Kind<'p>) {
        if self.paired.insert((old, new)) {
            self.queue.push_back((old, new));
        }
    }

    fn run(&mut self) {
        let (old, new) = (self.old, self.new);
        for message in old.messages() {
            let same = new.message(&message.full_name());
            same.into_iter().for_each(|same| self.pair(Kind::Message(message), Kind::Message(same)));
        }
        for enumeration in old.enums() {
            let same = new.enumeration(&enumeration.full_name());
            same.into_iter().for_each(|same| self.pair(Kind::Enum(enumeration), Kind::Enum(same)));
        }
        let mut extensions: HashMap<_, Vec<_>> = HashMap::new();
        old.extensions()
            .for_each(|extension| extensions.entry(extension.extendee()).or_default().push(extension.field()));
        while let Some(pair) = self.queue.pop_front() {
            match pair {
                (Kind::Message(old), Kind::Message(new)) => {
                    self.message(old, new, extensions.get(&old).map_or(&[], |e| e))
                }
                (Kind::Enum(old), Kind::Enum(new)) => self.enumeration(old, new),
                _ => {}
            }
        }
        self.vanished_messages();
    }

    /// Reports the messages that are gone, unless they went with a field, which has been judged already.
    fn vanished_messages(&mut self) {
        let mut stack: Vec<_> = self.paired.iter().filter_map(|(old, _)| old.as_message()).collect();
        stack.extend(self.old.extensions().map(|extension| extension.holder()));
        let mut accounted: HashSet<_> = stack.iter().copied().collect();
        while let Some(message) = stack.pop() {
            stack.extend(
                message.fields().filter_map(|field| field.kind().as_message()).filter(|&m| accounted.insert(m)),
            );
        }
        for message in self.old.messages() {
            let holds_data = message.fields().len() > 0 || !message.extension_ranges().is_empty();
            if holds_data && !accounted.contains(&message) && !is_official(message.package()) {
                let cause =
                    "the message is gone; if it was renamed, keep its old name with `#[message(name = \"...\")]`";
                self.report(message.full_name(), cause.into());
            }
        }
    }

    fn message(&mut self, old: MessageDescriptor<'p>, new: MessageDescriptor<'p>, extensions: &[FieldDescriptor<'p>]) {
        let name = new.full_name();
        if old.is_message_set() != new.is_message_set() {
            self.report(&name, "`message_set` changed, and with it the format of its extensions".into());
        }
        let reserved = merged(new.reserved_ranges());
        let own = old.fields().filter(|_| !(is_official(old.package()) && old.full_name() == name));
        // For each new oneof: the first old field seen to be in it.
        let mut founders = HashMap::new();
        for before in own.chain(extensions.iter().copied()) {
            let number = before.number();
            let extension = || self.new.extension_by_number(&name, number).map(|extension| extension.field());
            let Some(after) = new.field_by_number(number).or_else(extension) else {
                if !covers(&reserved, number.into()) {
                    let cause =
                        format!("field {number} is gone; add `reserved({number})` so that it is never used again");
                    self.report(before.full_name(), cause);
                }
                continue;
            };
            self.field(before, after);
            if let Some(oneof) = after.oneof() {
                let first = *founders.entry(oneof).or_insert(before);
                if first != before && (before.oneof().is_none() || before.oneof() != first.oneof()) {
                    let cause = format!("it now shares a oneof with `{}`, but stored data may have both", first.name());
                    self.report(after.full_name(), cause);
                }
            }
        }

        for field in new.fields() {
            let (number, before) = (field.number(), old.field_by_number(field.number()));
            if covers(old.reserved_ranges(), number) {
                self.report(field.full_name(), format!("the number {number} was reserved; use a new one"));
            } else if old.is_reserved_name(field.name()) {
                self.report(field.full_name(), "the name was reserved; use a new one".into());
            } else if before.is_none() && old.field_by_name(field.name()).is_some() {
                self.report(field.full_name(), format!("its number changed to {number}; stored data has the old one"));
            }
            if field.is_required() && !before.is_some_and(FieldDescriptor::is_required) {
                self.report(field.full_name(), "it is newly required, but stored data may lack it".into());
            }
        }
        let used = |number| u32::try_from(number).is_ok_and(|number| new.field_by_number(number).is_some());
        self.released(&name, merged(old.reserved_ranges()), &reserved, used);
    }

    /// Reports the reserved numbers that no longer are. One that is `used` has its own report.
    fn released(
        &mut self,
        owner: &str,
        old: Vec<core::ops::RangeInclusive<i64>>,
        new: &[core::ops::RangeInclusive<i64>],
        used: impl Fn(i64) -> bool,
    ) {
        for range in old {
            let kept = new.get(new.partition_point(|kept| kept.end() < range.start()));
            let free = kept.filter(|kept| kept.contains(range.start())).map_or(*range.start(), |kept| kept.end() + 1);
            if range.contains(&free) && !used(free) {
                self.report(owner, format!("the number {free} is no longer reserved; stored data may have it"));
            }
        }
    }

    fn field(&mut self, old: FieldDescriptor<'p>, new: FieldDescriptor<'p>) {
        let (name, number) = (new.full_name(), new.number());
        let keys = |field: FieldDescriptor<'p>| match field.containing_message().as_extension() {
            Some(extension) => [(); 2].map(|()| format!("[{}]", extension.full_name())),
            None => [field.name(), field.json_name()].map(String::from),
        };
        let ([old_name, old_json], [new_name, new_json]) = (keys(old), keys(new));
        if old_name != new_name {
            let cause = format!(
                "the number {number} belonged to `{old_name}`; give a new field a new number, \
                 or keep a renamed one's old name with `name = \"...\"`"
            );
            return self.report(name, cause);
        }
        if old_json != new_json && old_json != new_name {
            self.report(&name, format!("its JSON name changed from {old_json:?} to {new_json:?}"));
        }

        let shapes_fit = match (old.shape(), new.shape()) {
            (Shape::Map { key: old }, Shape::Map { key: new }) => widens(old, new),
            _ => old.is_list() == new.is_list() && old.is_map() == new.is_map(),
        };
        let kinds_fit = match (old.kind(), new.kind()) {
            (Kind::Scalar(old), Kind::Scalar(new)) => widens(old, new),
            (Kind::Scalar(Scalar::Int32), Kind::Enum(new)) => !new.is_closed() && !new.is_null_value(),
            (Kind::Enum(_), Kind::Enum(_)) => true,
            // The well-known types have their own forms in JSON.
            (Kind::Message(was), Kind::Message(is)) => {
                was.well_known() == is.well_known() && old.is_group() == new.is_group()
            }
            _ => false,
        };
        if !shapes_fit || !kinds_fit {
            let (old, new) = (type_text(old), type_text(new));
            return self.report(
                name,
                format!("its type changed from `{old}` to `{new}`; add a new field and reserve {number}"),
            );
        }
        self.pair(old.kind(), new.kind());
        if !old.is_list() && !old.is_map() && unset_value(old) != unset_value(new) {
            self.report(name, format!("its default changed from {:?} to {:?}", unset_value(old), unset_value(new)));
        }
    }

    fn enumeration(&mut self, old: EnumDescriptor<'p>, new: EnumDescriptor<'p>) {
        let name = new.full_name();
        if is_official(old.package()) && old.full_name() == name {
            return;
        }
        if new.is_closed() && !old.is_closed() {
            self.report(&name, "it became closed, but stored data may have numbers that it does not list".into());
        }
        let reserved = merged(new.reserved_ranges());
        for value in old.values() {
            let number = value.number();
            let cause = match (new.value_by_name(value.name()), new.value_by_number(number)) {
                (Some(same), _) if same.number() == number => continue,
                (Some(moved), _) => format!("its number changed from {number} to {}", moved.number()),
                (None, Some(other)) => format!(
                    "its number, {number}, now belongs to {}; give a new value a new number, \
                     or keep a renamed one's old name with `alias = \"...\"`",
                    other.name()
                ),
                (None, None) if covers(&reserved, number.into()) => continue,
                (None, None) => format!("the value is gone; add `reserved({number})` so that it is never used again"),
            };
            self.report(format_args!("{value:?}"), cause);
        }
        let reserved_names: HashSet<_> = old.reserved_names().collect();
        for value in new.values() {
            if covers(old.reserved_ranges(), value.number()) || reserved_names.contains(value.name()) {
                self.report(format_args!("{value:?}"), "its name or number was reserved; use a new one".into());
            }
        }
        let used = |number| i32::try_from(number).is_ok_and(|number| new.value_by_number(number).is_some());
        self.released(&name, merged(old.reserved_ranges()), &reserved, used);
    }
}

/// Whether `new` reads every value that `old` writes as the same value, in every format.
fn widens(old: Scalar, new: Scalar) -> bool {
    use Scalar::{Int32, Int64, Sint32, Sint64, Uint32, Uint64};
    old == new || matches!((old, new), (Int32 | Uint32, Int64) | (Uint32, Uint64) | (Sint32, Sint64))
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
        (_, Some(crate::reflect::DefaultValue::Enum(number))) => return format!("{number}"),
        (Kind::Scalar(Scalar::String | Scalar::Bytes), _) => "",
        (Kind::Scalar(Scalar::Float | Scalar::Double), _) => "0.0",
        (Kind::Scalar(Scalar::Bool), _) => "false",
        _ => "0",
    };
    default_text(field).unwrap_or_else(|| zero.into())
}
