//! Tells whether two declarations of one name say the same, leaving aside docs, order, files and syntax.
//!
//! Each is reduced to a list of facts in words. Other types appear in those only by name.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec::Vec};

use super::collect::{Item, Named};
use super::dialect::{added_zero, has_presence};
use crate::descriptor::literal::default_text;
use crate::descriptor::names::{is_identifier, merged};
use crate::descriptor::{FieldDescriptor, Shape};

/// How much of what only Rust types say is compared.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "export"), allow(dead_code, reason = "only committed sets are compared in more detail"))]
pub(crate) enum Detail {
    /// None of it: only what the exported files say.
    Exported,
    /// That a field whose type has no zero is required. Sets with no record of Rust types say this much.
    Presence,
    /// All that the Rust types accept.
    Rules,
}

/// One line for each thing that `first` and `second` disagree on.
pub(crate) fn differences(first: &Named<'_>, second: &Named<'_>, detail: Detail) -> Vec<String> {
    let (first, second) = (facts(first, detail), facts(second, detail));
    let topics: BTreeSet<_> = first.keys().chain(second.keys()).collect();
    let differing = topics.into_iter().filter(|topic| first.get(*topic) != second.get(*topic));
    differing
        .map(|topic| {
            let [first, second] = [&first, &second].map(|facts| facts.get(topic).map_or("absent", String::as_str));
            format!("{topic}: {first} against {second}")
        })
        .collect()
}

/// The reserved names that a field or value could have had, sorted.
pub(super) fn usable_names<'p>(reserved: impl Iterator<Item = &'p str>) -> BTreeSet<&'p str> {
    reserved.filter(|name| is_identifier(name)).collect()
}

fn facts(named: &Named<'_>, detail: Detail) -> BTreeMap<String, String> {
    let mut facts = BTreeMap::new();
    let mut state = |topic: &str, fact: String| facts.insert(String::from(topic), fact);
    state("package", format!("`{}`", named.package));
    for field in named.item.fields() {
        state(&format!("field {}", field.number()), describe(named, field, detail));
        if detail == Detail::Rules {
            state(&format!("rules of field {}", field.number()), format!("{:?}", field.rules()));
        }
    }
    let kind = match named.item {
        Item::Message(message) => {
            state("reserved numbers", format!("{:?}", merged(message.reserved_ranges())));
            state("reserved names", format!("{:?}", usable_names(message.reserved_names())));
            state("extension ranges", format!("{:?}", merged(message.extension_ranges())));
            if detail == Detail::Rules {
                let reserved: BTreeSet<_> = message.reserved_names().collect();
                state("rules", format!("{:?}, reserving {reserved:?}", message.rules()));
            }
            if message.is_message_set() { "a MessageSet" } else { "a message" }
        }
        Item::Enum(enumeration) => {
            for value in enumeration.values() {
                let alias = if value.is_alias() { " as an alias" } else { "" };
                state(&format!("value {}", value.name()), format!("{}{alias}", value.number()));
            }
            if let Some(name) = added_zero(enumeration) {
                state(&format!("value {name}"), "0".into());
            }
            if detail == Detail::Rules {
                state("added zero", format!("{}", enumeration.def.added_zero));
            }
            state("default value", format!("{}", enumeration.default_number()));
            state("reserved numbers", format!("{:?}", merged(enumeration.reserved_ranges())));
            state("reserved names", format!("{:?}", usable_names(enumeration.reserved_names())));
            if enumeration.is_closed() { "a closed enum" } else { "an open enum" }
        }
        Item::Extension(extension) => {
            state("extendee", extension.extendee().full_name().into_owned());
            "an extension"
        }
        Item::Service(service) => {
            for method in service.methods() {
                let [input, output] = [method.is_client_streaming(), method.is_server_streaming()]
                    .map(|streams| if streams { "stream " } else { "" });
                let signature = format!("({input}{:?}) returns ({output}{:?})", method.input(), method.output());
                state(&format!("method {}", method.name()), signature);
            }
            "a service"
        }
    };
    state("declaration", kind.into());
    facts
}

fn describe<'p>(owner: &Named<'p>, field: FieldDescriptor<'p>, detail: Detail) -> String {
    let kind =
        owner.type_of(field).map_or_else(|| format!("{}", field.kind()), |named| format!(".{}", named.full_name));
    let mut text = match field.shape() {
        Shape::Map { key } => format!("`map<{}, {kind}>", key.name()),
        Shape::Repeated { packed: true } => format!("`packed repeated {kind}"),
        Shape::Repeated { packed: false } => format!("`repeated {kind}"),
        Shape::Required if detail != Detail::Exported || field.is_marked_required() => format!("`required {kind}"),
        _ if has_presence(field) => format!("`optional {kind}"),
        _ => format!("`{kind}"),
    };
    text += &format!(" {}`", field.name());
    let custom_json = field.has_custom_json_name() && matches!(owner.item, Item::Message(_));
    let details = [
        field.is_group().then(|| String::from(" as a group")),
        field.oneof().map(|oneof| format!(" in oneof {}", oneof.name())),
        custom_json.then(|| format!(" with JSON name {:?}", field.json_name())),
        default_text(field).map(|default| format!(" with default {default:?}")),
    ];
    text.extend(details.into_iter().flatten());
    text
}
