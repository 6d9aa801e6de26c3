//! Gives a pool's descriptors what their set records of the Rust types that it was exported from.

use alloc::{boxed::Box, collections::BTreeSet, string::String, vec::Vec};

use super::Result;
use crate::descriptor::def::{MessageDef, MessageRulesDef, Names, count_required, has_aliases};
use crate::descriptor::pool::Symbol;
use crate::descriptor::rules::{NamedRules, RULES_FIELD_NUMBER, SetRules};
use crate::descriptor::{DescriptorPool, SchemaError, Shape};
use crate::{DecodeOptions, UnknownFields, UnknownValue};

/// A name that the pool lacks is passed over: a tool may have taken its file out of the set.
pub(super) fn apply(unknown: &UnknownFields, pool: &mut DescriptorPool) -> Result {
    let mut seen = BTreeSet::new();
    for record in unknown.iter().filter(|field| field.number == RULES_FIELD_NUMBER) {
        let UnknownValue::Bytes(bytes) = record.value else { continue };
        let options = DecodeOptions::new().max_memory(bytes.len().saturating_mul(128).saturating_add(4096));
        let rules: SetRules =
            options.decode(bytes).map_err(|error| SchemaError::malformed("", "a record of Rust types", &error))?;
        for rules in rules.messages {
            if let Some(Symbol::Message(index) | Symbol::Extension(index)) = pool.symbol(&rules.full_name)
                && seen.insert(index)
            {
                apply_to_message(rules, &mut pool.messages[index as usize]);
            }
        }
        for name in rules.added_zeros {
            if let Some(Symbol::Enum(index)) = pool.symbol(&name) {
                pool.enums[index as usize].added_zero = true;
            }
        }
    }
    Ok(())
}

fn apply_to_message(rules: NamedRules, message: &mut MessageDef) {
    message.rules = MessageRulesDef::Loaded(Some(Box::new(rules.own)));
    let fields = message.fields.to_mut();
    for rules in rules.fields {
        let Ok(index) = fields.binary_search_by_key(&rules.number, |field| field.number) else { continue };
        let field = &mut fields[index];
        if rules.present && field.shape == Shape::Optional && field.oneof.is_none() && message.extendee.is_none() {
            field.shape = Shape::Required;
        }
        if !rules.aliases.is_empty() {
            field.aliases = Names::sorted(rules.aliases.clone());
        }
        field.rules = rules.into();
    }
    (message.required, message.has_aliases) = (count_required(fields), has_aliases(fields));
    message.make_json_keys();
    let reserved: Vec<_> = message.reserved_names.iter().map(String::from).chain(rules.reserved_keys).collect();
    message.reserved_names = Names::sorted(reserved);
}
