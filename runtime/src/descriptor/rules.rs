//! What the Rust types of a schema accept, in the form in which a descriptor set records it.
//!
//! The record is one unknown field of the `FileDescriptorSet` itself. So the files in the set are as protoc would
//! write them, and other tools pass over it. Users commit these bytes: never change the meaning of a number here.

use alloc::{borrow::Cow, boxed::Box, format, string::String, vec::Vec};

use super::constraint::Constraint;
use super::def::{FieldRulesDef, MessageRulesDef};
use super::{FieldDescriptor, MessageDescriptor};
use crate::Message;
use crate::message::outline::Undeclared;

/// The number of the field of a `FileDescriptorSet` that holds its [`SetRules`].
pub(crate) const RULES_FIELD_NUMBER: u32 = 84_657_100;

#[derive(Message, Default)]
#[message(no_builder)]
pub(crate) struct SetRules {
    /// One for each message and extension that was derived.
    #[field(1)]
    pub(crate) messages: Vec<NamedRules>,
    /// The full names of the enums whose value 0 was added by export.
    #[field(2)]
    pub(crate) added_zeros: Vec<String>,
}

#[derive(Message, Default)]
#[message(no_builder)]
pub(crate) struct NamedRules {
    #[field(1)]
    pub(crate) full_name: String,
    #[field(2)]
    pub(crate) own: MessageRules,
    /// Only the fields that have any.
    #[field(3)]
    pub(crate) fields: Vec<FieldRules>,
    /// The reserved names that are not identifiers, which a .proto file cannot have. They are keys in JSON.
    #[field(4)]
    pub(crate) reserved_keys: Vec<String>,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(no_builder)]
pub(crate) struct MessageRules {
    #[field(1)]
    pub(crate) keeps_unknown: bool,
    #[field(2)]
    pub(crate) denies_unknown: bool,
    /// It is a Rust enum, so one of its fields must be present.
    #[field(3)]
    pub(crate) needs_member: bool,
    /// The name of the function that checks it.
    #[field(4)]
    pub(crate) validator: Option<String>,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(no_builder)]
pub(crate) struct FieldRules {
    #[field(1)]
    pub(crate) number: u32,
    #[field(2)]
    pub(crate) value: ValueRules,
    #[field(3)]
    pub(crate) key: ValueRules,
    #[field(4)]
    pub(crate) element_count: Option<u64>,
    #[field(5)]
    pub(crate) distinct: bool,
    /// It must be present, though it is exported as optional.
    #[field(6)]
    pub(crate) present: bool,
    #[field(7)]
    pub(crate) aliases: Vec<String>,
    /// The full names of the types that `any(..)` lists.
    #[field(8)]
    pub(crate) any_types: Vec<String>,
    /// An adapter refuses the zero that its absence stands for.
    #[field(9)]
    pub(crate) refuses_zero: bool,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(no_builder)]
pub(crate) struct ValueRules {
    #[field(1, sint)]
    pub(crate) min: Option<i64>,
    #[field(2)]
    pub(crate) max: Option<u64>,
    /// The first and the last of each run of integers that is refused.
    #[field(3)]
    pub(crate) outside: Vec<u32>,
    #[field(4)]
    pub(crate) byte_length: Option<u64>,
    #[field(5)]
    pub(crate) listed: bool,
    /// The conversions, from the one that gives the field's Rust type to the one that takes the protobuf type.
    #[field(6)]
    pub(crate) conversions: Vec<String>,
    /// How many of the first conversions cannot fail.
    #[field(7)]
    pub(crate) infallible: u32,
    /// Bytes are hex in JSON.
    #[field(8)]
    pub(crate) hex: bool,
    /// The name of the custom form that bytes have in JSON.
    #[field(9)]
    pub(crate) json_form: Option<String>,
}

impl MessageDescriptor<'_> {
    /// What its Rust type accepts. `None` if it was loaded from a set that does not say.
    pub(crate) fn rules(self) -> Option<MessageRules> {
        match &self.def.rules {
            MessageRulesDef::Derived { undeclared, needs_member, validator } => Some(MessageRules {
                keeps_unknown: *undeclared == Undeclared::Keep,
                denies_unknown: *undeclared == Undeclared::Deny,
                needs_member: *needs_member,
                validator: validator.map(without_modules),
            }),
            MessageRulesDef::Loaded(rules) => rules.as_deref().cloned(),
        }
    }
}

impl<'p> FieldDescriptor<'p> {
    /// What its Rust type accepts. That is anything, if its message has no [`rules`](MessageDescriptor::rules).
    pub(crate) fn rules(self) -> Cow<'p, FieldRules> {
        let constraint = match &self.def.rules {
            FieldRulesDef::Loaded(rules) => return Cow::Borrowed(rules),
            FieldRulesDef::Derived(constraint) => constraint,
        };
        let mut rules = FieldRules {
            number: self.number(),
            aliases: self.aliases().map(String::from).collect(),
            any_types: self.any_types().map(|message| message.full_name().into()).collect(),
            ..FieldRules::default()
        };
        rules.add(constraint, false);
        Cow::Owned(rules)
    }

    /// Whether its Rust type is an array, which a merge replaces and cannot append to.
    #[cfg(feature = "text")]
    pub(crate) fn is_array(self) -> bool {
        matches!(&self.def.rules, FieldRulesDef::Derived(constraint) if constraint.has_element_count())
    }

    /// Whether the schema says `required`. A field whose Rust type has no zero is required without saying so.
    pub(crate) fn is_marked_required(self) -> bool {
        self.is_required() && !self.rules().present
    }
}

impl FieldRulesDef {
    pub(crate) const NONE: Self = Self::Derived(&Constraint::NONE);
}

impl From<FieldRules> for FieldRulesDef {
    fn from(rules: FieldRules) -> Self {
        Self::Loaded(Box::new(rules))
    }
}

impl FieldRules {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self { number: self.number, ..Self::default() }
    }

    fn add(&mut self, constraint: &Constraint, on_keys: bool) {
        let value = if on_keys { &mut self.key } else { &mut self.value };
        match *constraint {
            Constraint::All(all) => all.iter().for_each(|constraint| self.add(constraint, on_keys)),
            Constraint::Keys(constraint) => self.add(constraint, true),
            Constraint::Range(min, max) | Constraint::Seconds(min, max) => {
                value.min = Some(value.min.map_or(min, |earlier| earlier.max(min)));
                value.max = Some(value.max.map_or(max, |earlier| earlier.min(max)));
            }
            Constraint::Outside(first, last) => value.outside.extend([first, last]),
            Constraint::ByteLength(len) => value.byte_length = Some(len as u64),
            Constraint::Listed => value.listed = true,
            Constraint::Conversion(conversion) => {
                let [adapter, target, error] =
                    [conversion.adapter, conversion.target, conversion.error].map(|name| without_modules(name()));
                if matches!(&*error, "Infallible" | "!") && value.infallible as usize == value.conversions.len() {
                    value.infallible += 1;
                }
                value.conversions.push(format!("{adapter} for {target}"));
            }
            Constraint::Json(form) => value.record_spelling(form.0),
            Constraint::ElementCount(count) => self.element_count = Some(count as u64),
            Constraint::Distinct => self.distinct = true,
            Constraint::BesideSkipped | Constraint::Lazy => {}
            Constraint::Present => self.present = true,
            Constraint::PresentUnless(has_zero) => self.refuses_zero = !has_zero(),
        }
    }
}

/// A Rust type's name as a user writes it. Modules and lifetimes go, since they change when code is moved, and with
/// the compiler's version.
fn without_modules(name: &str) -> String {
    let name = name.replace("'_, ", "").replace("<'_>", "").replace("'_ ", "");
    let mut short = String::new();
    for part in name.split("::") {
        short.truncate(short.trim_end_matches(|c: char| c.is_alphanumeric() || "_{}".contains(c)).len());
        short.push_str(part);
    }
    short
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_type_is_named_without_its_modules() {
        let name = "a::f::{{closure}}::Via<'_, alloc::vec::Vec<(u8, &'_ b::C<'_>)>>";
        assert_eq!(super::without_modules(name), "Via<Vec<(u8, &C)>>");
    }
}
