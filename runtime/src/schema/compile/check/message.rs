//! The rules for a message as a whole: its numbers, its ranges and the JSON names of its fields.

use std::collections::HashSet;
use std::prelude::rust_2024::*;

use super::{Ranges, check_reserved_names, first_repeat, repeats};
use crate::descriptor::names::{SCALAR_TYPES, camel_case, is_identifier};
use crate::schema::compile::element::Visit;
use crate::schema::compile::error::{Result, quoted};
use crate::schema::compile::link::Linker;
use crate::schema::compile::paths::{self, field, message};
use crate::schema::compile::symbols::MessageId;
use crate::well_known::descriptor::extension_range_options::VerificationState;
use crate::well_known::descriptor::feature_set::JsonFormat;
use crate::well_known::descriptor::{DescriptorProto, Edition, FieldDescriptorProto};
use crate::wire::MAX_FIELD_NUMBER;

impl Linker<'_, '_> {
    pub(super) fn check_message(&self, proto: &DescriptorProto, id: MessageId, at: Visit<'_>) -> Result {
        let is_message_set = self.symbols[id].is_message_set;
        if self.edition == Edition::Proto3 {
            refuse_if!(
                !proto.extension_range.is_empty(),
                at.site(&[message::RANGE, 0]),
                "proto3 has no extension ranges"
            );
            refuse_if!(is_message_set, at.site(&[message::OPTIONS]), "proto3 has no MessageSet");
        }
        refuse_if!(
            is_message_set && !proto.field.is_empty(),
            at.site(&[message::FIELD, 0]),
            "a MessageSet has only extensions"
        );
        check_numbers(proto, is_message_set, at)?;
        check_reserved_names(
            &proto.reserved_name,
            proto.field.iter().map(|field| field.name()),
            |index| at.site(&[message::RESERVED_NAME, index]),
            |index| at.site(&[message::FIELD, index, paths::NAME]),
        )?;
        check_declarations(proto, at)?;
        #[allow(deprecated, reason = "files may still set the option")]
        if proto.options.as_ref().is_none_or(|options| options.deprecated_legacy_json_field_conflicts != Some(true)) {
            check_json_names(&proto.field, self.nodes[at.index].features.json_format == JsonFormat::Allow, at)?;
        }
        Ok(())
    }
}

fn check_numbers(proto: &DescriptorProto, is_message_set: bool, at: Visit<'_>) -> Result {
    let extensions = (0..).zip(&proto.extension_range).map(|(i, it)| (it.start()..=it.end() - 1, [message::RANGE, i]));
    let reserved =
        (0..).zip(&proto.reserved_range).map(|(i, it)| (it.start()..=it.end() - 1, [message::RESERVED_RANGE, i]));
    let ranges: Vec<_> = extensions.chain(reserved).collect();
    for (range, steps) in &ranges {
        refuse_if!(*range.start() < 1, at.site(steps), "field numbers start at 1");
        let is_too_large = steps[0] == message::RANGE && !is_message_set && *range.end() > MAX_FIELD_NUMBER as i32;
        refuse_if!(is_too_large, at.site(steps), "extension numbers end at {MAX_FIELD_NUMBER}");
    }
    let ranges = Ranges::new(ranges, at)?;
    let site = |index: usize| at.site(&[message::FIELD, index as i32, field::NUMBER]);
    for (index, number) in proto.field.iter().map(|field| field.number()).enumerate() {
        match ranges.step_of(number) {
            Some(message::RANGE) => fail!(Invalid, site(index), "the number {number} is in an extension range"),
            Some(_) => fail!(Invalid, site(index), "the number {number} is reserved"),
            None => {}
        }
    }
    if let Some((first, later)) = first_repeat(proto.field.iter().map(|field| field.number())) {
        let first = &proto.field[first];
        fail!(Invalid, site(later), "the field {} has the number {} already", quoted(first.name()), first.number());
    }
    Ok(())
}

/// Without `is_strict`, a clash counts only if both fields have a `json_name`.
fn check_json_names(fields: &[FieldDescriptorProto], is_strict: bool, at: Visit<'_>) -> Result {
    let is_custom = |field: &FieldDescriptorProto| !field.json_name().chars().eq(camel_case(field.name(), false));
    let mut any_custom = false;
    for (index, field) in (0..).zip(fields).filter(|(_, field)| is_custom(field)) {
        let (name, site) = (field.json_name(), at.site(&[message::FIELD, index, field::JSON_NAME]));
        refuse_if!(name.contains('\0'), site, "a JSON name cannot have a NUL character");
        refuse_if!(name.starts_with('[') && name.ends_with(']'), site, "only an extension has a JSON name in brackets");
        any_custom = true;
    }
    let mut clashes = repeats(fields.iter().map(|field| field.json_name()));
    clashes.retain(|&(first, later)| is_strict || (is_custom(&fields[first]) && is_custom(&fields[later])));
    let default_name = |field: &FieldDescriptorProto| camel_case(field.name(), false).collect::<String>();
    let clash = match clashes.first() {
        Some(&(first, later)) => Some((first, later, "JSON name", fields[first].json_name().into())),
        None if is_strict && any_custom => first_repeat(fields.iter().map(default_name))
            .map(|(first, later)| (first, later, "default JSON name", default_name(&fields[first]))),
        None => None,
    };
    let Some((first, later, what, name)) = clash else { return Ok(()) };
    let site = at.site(&[message::FIELD, later as i32, paths::NAME]);
    fail!(Invalid, site, "the field {} has the {what} {} already", quoted(fields[first].name()), quoted(name))
}

/// Checks the extensions that the message's ranges declare.
fn check_declarations(proto: &DescriptorProto, at: Visit<'_>) -> Result {
    let is_full_name = |name: &str| name.strip_prefix('.').is_some_and(|name| name.split('.').all(is_name_part));
    let (mut names, mut numbers) = (HashSet::new(), HashSet::new());
    for (index, range) in (0..).zip(&proto.extension_range) {
        let Some(options) = &range.options else { continue };
        let site = || at.site(&[message::RANGE, index]);
        for declaration in &options.declaration {
            let number = declaration.number();
            refuse_if!(
                options.verification == Some(VerificationState::Unverified),
                site(),
                "an `UNVERIFIED` range has no declarations"
            );
            refuse_if!(
                !(range.start()..range.end()).contains(&number),
                site(),
                "the declared number {number} is not in this range"
            );
            refuse_if!(!numbers.insert(number), site(), "the number {number} is declared twice");
            match (&declaration.full_name, &declaration.r#type) {
                (Some(name), Some(type_name)) => {
                    refuse_if!(!names.insert(name), site(), "the extension {} is declared twice", quoted(name));
                    let is_scalar =
                        SCALAR_TYPES.iter().any(|(scalar, _)| scalar.name() == type_name) || type_name == "enum";
                    for name in [name].into_iter().chain((!is_scalar).then_some(type_name)) {
                        refuse_if!(
                            !is_full_name(name),
                            site(),
                            "{} must be a full name, with a dot before it",
                            quoted(name)
                        );
                    }
                }
                (None, None) if declaration.reserved() => {}
                _ => fail!(Invalid, site(), "the declaration of {number} needs both `full_name` and `type`"),
            }
        }
    }
    Ok(())
}

/// protoc lets a part of a declared name start with a digit.
fn is_name_part(part: &str) -> bool {
    !part.is_empty() && is_identifier(&["_", part].concat())
}
