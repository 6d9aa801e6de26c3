//! Records in a descriptor set what the Rust types that it came from accept.

use alloc::string::String;

use super::collect::{Item, Named};
use super::{dialect, official};
use crate::descriptor::ExtensionDescriptor;
use crate::descriptor::names::is_identifier;
use crate::descriptor::rules::{NamedRules, RULES_FIELD_NUMBER, SetRules};
use crate::{Message, UnknownFields, UnknownValue};

/// The unknown fields of the set that has `declarations`.
pub(super) fn record(declarations: &[Named<'_>]) -> UnknownFields {
    let mut set = SetRules::default();
    for named in declarations.iter().filter(|named| official::declaring(&named.full_name).is_none()) {
        match named.item {
            Item::Message(message) | Item::Extension(ExtensionDescriptor(message)) => {
                let fields = message.fields().map(|field| field.rules().into_owned());
                let reserved_keys = message.reserved_names().filter(|name| !is_identifier(name));
                set.messages.extend(message.rules().map(|own| NamedRules {
                    full_name: named.full_name.clone(),
                    own,
                    fields: fields.filter(|rules| !rules.is_empty()).collect(),
                    reserved_keys: reserved_keys.map(String::from).collect(),
                }));
            }
            Item::Enum(values) if values.def.added_zero || dialect::added_zero(values).is_some() => {
                set.added_zeros.push(named.full_name.clone());
            }
            Item::Enum(_) | Item::Service(_) => {}
        }
    }
    let (mut unknown, bytes) = (UnknownFields::default(), set.encode_to_vec());
    if !bytes.is_empty() {
        unknown.push(RULES_FIELD_NUMBER, UnknownValue::Bytes(&bytes));
    }
    unknown
}
