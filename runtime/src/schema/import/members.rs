//! Names the members of one message: its struct's fields, its oneofs' variants, and their accessors.
//!
//! The derives put constants and methods for all of these on the message and its builder. Where two would collide, the
//! later member gets an `accessor` of its own.

use std::collections::HashMap;
use std::{format, iter, prelude::rust_2024::*};

use super::identifiers::derived::pattern::*;
use super::identifiers::{Namespace, camel_case, derived, escape, snake_case};
use crate::reflect::{FieldDescriptor, MessageDescriptor, OneofDescriptor, Shape};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Member<'p> {
    Field(FieldDescriptor<'p>),
    Oneof(OneofDescriptor<'p>),
}

pub(super) struct Members<'p> {
    /// The struct's fields, in the order of the schema. A oneof stands where its first member does.
    pub(super) in_order: Vec<Member<'p>>,
    /// The name of the field for unknown fields.
    pub(super) unknown: String,
    variants: HashMap<OneofDescriptor<'p>, Vec<FieldDescriptor<'p>>>,
    names: HashMap<Member<'p>, String>,
    accessors: HashMap<Member<'p>, String>,
}

impl<'p> Members<'p> {
    pub(super) fn new(message: MessageDescriptor<'p>) -> Self {
        let (mut in_order, mut variants) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for field in message.declared_fields() {
            let Some(oneof) = field.oneof() else {
                in_order.push(Member::Field(field));
                continue;
            };
            if !variants.contains_key(&oneof) {
                in_order.push(Member::Oneof(oneof));
            }
            variants.entry(oneof).or_default().push(field);
        }

        let mut fields = Namespace::default();
        let claimed = fields.claim_each(in_order.iter().map(|member| (member.name(), snake_case(member.name()))));
        let mut names: HashMap<_, _> = iter::zip(in_order.iter().copied(), claimed).collect();
        for members in variants.values() {
            let claimed = Namespace::default().claim_each(members.iter().map(|it| (it.name(), camel_case(it.name()))));
            names.extend(iter::zip(members.iter().copied().map(Member::Field), claimed));
        }
        names.values_mut().for_each(|name| *name = escape(name));
        let unknown = fields.claim_family("unknown", "unknown_fields", |name| [name.into()].into());

        let mut members = Self { in_order, unknown, variants, names, accessors: HashMap::new() };
        members.settle_accessors(message);
        members
    }

    /// The name of a struct's field or of a variant, as Rust source has it.
    pub(super) fn name_of(&self, member: Member<'p>) -> &str {
        &self.names[&member]
    }

    /// The name in the schema that the derive gives a member unless it is told another.
    pub(super) fn implied_name(&self, member: Member<'p>) -> String {
        let name = self.name_of(member);
        match member {
            Member::Field(field) if field.oneof().is_some() => derived::variant_stem(name),
            _ => derived::stem(name).into(),
        }
    }

    /// The stem of its accessors, if the usual one would collide.
    pub(super) fn accessor_of(&self, member: Member<'p>) -> Option<&str> {
        self.accessors.get(&member).map(String::as_str)
    }

    /// The members of a oneof, in the order of the schema.
    pub(super) fn of_oneof(&self, oneof: OneofDescriptor<'p>) -> &[FieldDescriptor<'p>] {
        self.variants.get(&oneof).map_or(&[], Vec::as_slice)
    }

    /// Oneofs go first, as `accessor` does not rename their `x_case`. Fields with the same stem always collide on
    /// `set_x`, so their constants need no check of their own.
    fn settle_accessors(&mut self, message: MessageDescriptor<'p>) {
        let mut taken = Namespace::default();
        let mut members: Vec<_> = message.oneofs().map(Member::Oneof).collect();
        members.extend(message.declared_fields().into_iter().map(Member::Field));
        members.retain(|member| !taken.try_claim_all(generated_names(*member, &self.implied_name(*member))));
        for member in members {
            let stem = derived::method("{}_field", &self.implied_name(member));
            self.accessors.insert(member, taken.claim_family(&stem, &stem, |stem| generated_names(member, stem)));
        }
    }
}

impl<'p> Member<'p> {
    fn name(self) -> &'p str {
        match self {
            Self::Field(field) => field.name(),
            Self::Oneof(oneof) => oneof.name(),
        }
    }
}

/// What the derives generate for a member with this stem, in any form of the output. The builder's methods are marked,
/// as they cannot collide with the message's.
fn generated_names(member: Member<'_>, stem: &str) -> Vec<String> {
    let (on_message, on_builder): (&[&str], &[&str]) = match member {
        Member::Oneof(_) => (&[CASE], &[]),
        Member::Field(field) => match field.shape() {
            Shape::Implicit => (&[], &[MERGE]),
            Shape::Optional | Shape::Required => (&[GET, HAS, GET_MUT], &[MERGE]),
            Shape::Repeated { .. } => (&[ADD_MUT], &[ADD, ADD_ALL, INSERT_AT, SET_AT, REMOVE_AT]),
            Shape::Map { .. } => (&[], &[PUT, PUT_ALL, REMOVE]),
        },
    };
    let on_message = on_message.iter().map(|pattern| derived::method(pattern, stem));
    let on_builder = on_builder.iter().chain(&[SET, CLEAR]).map(|pattern| derived::method(pattern, stem));
    on_message.chain(on_builder.map(|method| format!("builder.{method}"))).collect()
}
