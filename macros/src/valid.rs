//! The rules that input must follow. Each error is on the token at fault, and says how to mend it.

use crate::attr::{Number, Range, TypeOptions};
use crate::errors::Errors;
use crate::guess::{self, Guess};
use crate::model::{EnumValue, Field, Item, Role};
use crate::names;
use quote::ToTokens;
use std::collections::HashMap;
use syn::LitStr;

pub(crate) const MAX_NUMBER: i64 = (1 << 29) - 1;

pub(crate) fn identifier(name: &LitStr, dotted: bool, errors: &mut Errors) {
    let is_word = |word: &str| {
        word.starts_with(|c: char| !c.is_ascii_digit()) && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    if !(if dotted { name.value().split('.').all(is_word) } else { is_word(&name.value()) }) {
        let dots = if dotted { ", in parts joined by `.`" } else { "" };
        errors.on(name, format_args!("a protobuf name is ASCII letters, digits and `_`, with no digit first{dots}"));
    }
}

fn type_names(options: &TypeOptions, errors: &mut Errors) {
    for name in options.package.iter().filter(|package| !package.value().is_empty()).chain(&options.name) {
        identifier(name, true, errors);
    }
    options.prefix.iter().for_each(|prefix| identifier(prefix, false, errors));
    if let (Some(builder), true) = (&options.builder, options.keys.has("no_builder")) {
        errors.on(builder, "`builder` names a builder that `no_builder` turns off; remove one");
    }
}

fn number_in_range(Number { value, span }: Number, errors: &mut Errors) {
    match value {
        ..1 => errors.at(span, "field numbers start at 1"),
        19000..=19999 => errors.at(span, "protobuf reserves the numbers 19000 to 19999; pick another"),
        _ if value > MAX_NUMBER => errors.at(span, format_args!("the largest field number is {MAX_NUMBER} (2^29 - 1)")),
        _ => {}
    }
}

/// Reports each of the field's options that `allowed` refuses.
fn only(field: &Field, allowed: impl Fn(&str) -> bool, on: &str, errors: &mut Errors) {
    for key in field.options.keys.0.iter().filter(|key| !allowed(&key.to_string())) {
        errors.on(key, format_args!("`{key}` does not apply to {on}; remove it"));
    }
}

/// Checks the item's names, and each field on its own. It marks those at fault as broken.
pub(crate) fn each(item: &mut Item, errors: &mut Errors) {
    type_names(&item.options, errors);
    for position in 0..item.fields.len() {
        let before = errors.count();
        if item.fields[position].role != Role::Broken {
            field(&item.fields[position], item, errors);
        }
        if errors.count() > before {
            item.fields[position].role = Role::Broken;
        }
    }
    for variant in &mut item.variants {
        for key in variant.options.keys.0.iter().filter(|key| *key != "reserved" && *key != "deny_unknown") {
            errors.on(
                key,
                format_args!("a variant's `#[message]` takes `reserved` and `deny_unknown`; move `{key}` to the enum"),
            );
        }
        each(variant, errors);
        fields(variant, errors);
        message(variant, errors);
    }
}

fn field(field: &Field, item: &Item, errors: &mut Errors) {
    let options = &field.options;
    field.numbers().for_each(|number| number_in_range(number, errors));
    options.name.iter().for_each(|name| identifier(name, false, errors));
    if let (Some(number), true) = (options.number, field.role != Role::Numbered || item.has("transparent")) {
        errors.at(number.span, "this field takes no number of its own; remove it");
    }
    match field.role {
        Role::Oneof if item.is_enum() => only(field, |_| false, "a variant", errors),
        Role::Skip if item.is_enum() && options.skip.is_some() => {
            errors.on(&options.skip, "decoding never gives a skipped variant; remove this value")
        }
        Role::Unknown if field.has_fields => {
            errors.on(field.place(), "the variant for unknown members holds `UnknownFields`, or nothing")
        }
        Role::Skip => only(field, |key| matches!(key, "skip" | "redact"), "a skipped field", errors),
        Role::Unknown => only(field, |key| key == "unknown", "the unknown fields", errors),
        Role::Oneof if options.oneof.is_empty() => errors.on(field.place(), "list the members' numbers: `oneof(7, 8)`"),
        Role::Oneof => only(field, |key| matches!(key, "oneof" | "name" | "accessor"), "a oneof", errors),
        _ if item.has("transparent") => {
            only(field, |key| matches!(key, "sint" | "fixed" | "with"), "the field of a transparent struct", errors);
        }
        _ if options.number.is_none() => {
            let taken = |number: &i64| {
                item.fields.iter().flat_map(Field::numbers).any(|own| own.value == *number)
                    || item.options.reserved.iter().any(|range| range.end.is_some() && range.contains(*number))
            };
            let unnumbered = item.fields[..field.position as usize].iter().filter(|other| {
                other.numbers().next().is_none() && matches!(other.role, Role::Numbered | Role::Broken)
            });
            let free = (1..).filter(|number| !taken(number)).nth(unnumbered.count()).unwrap_or(1);
            errors.on(
                field.place(),
                format_args!(
                    "`{}` has no field number; add `#[field({free})]`, or `#[field(skip)]` to leave it out",
                    field.name
                ),
            );
        }
        _ => numbered_field(field, item, errors),
    }
}

fn numbered_field(field: &Field, item: &Item, errors: &mut Errors) {
    let keys = &field.options.keys;
    for group in [
        &["sint", "fixed", "group"][..],
        &["required", "unpacked", "key"],
        &["required", "unpacked", "key_with"],
        &["optional", "repeated", "map"],
    ] {
        if let [first, second, ..] = &*group.iter().filter_map(|key| keys.get(key)).collect::<Vec<_>>() {
            errors.on(second, format_args!("`{first}` and `{second}` cannot be combined; remove one"));
        }
    }
    if let Some(key) = field.options.key.as_ref().filter(|key| *key != "sint" && *key != "fixed") {
        errors.on(key, "a key's encoding is `sint` or `fixed`");
    }
    for name in field.options.json_name.iter().chain(&field.options.aliases) {
        if name.value().starts_with('[') && name.value().ends_with(']') {
            errors.on(name, "JSON reads a key in brackets as an extension's; remove them");
        }
    }
    if let (Some(key), true) = (keys.get("any"), field.options.any.is_empty()) {
        errors.on(key, "list the message types that the `Any` may hold: `any(RetryInfo, ErrorInfo)`");
    }
    let ty = field.ty();
    if field.has_fields {
        only(
            field,
            |key| matches!(key, "group" | "name" | "json_name" | "alias" | "redact" | "accessor"),
            "a variant with fields of its own",
            errors,
        );
    } else if item.is_enum() {
        let whole_field =
            |key: &str| matches!(key, "required" | "unpacked" | "key" | "key_with" | "optional" | "repeated" | "map");
        only(field, |key| !whole_field(key), "a variant", errors);
    } else if let (Some(key), true) = (keys.get("group"), matches!(guess::shape(&ty), Guess::Map { .. })) {
        errors.on(key, "a map's values cannot be groups; remove it");
    }
    let Some(key) = keys.get("default") else { return };
    if !(item.is_enum() || field.is_optional()) {
        if field.has("required") {
            errors.on(key, "a `required` field is never absent, so its `default` would never be used; remove one");
        }
    } else if field.has("with") && !item.has("no_accessors") {
        errors.on(key, "an `Option` with an adapter has no getter for `default` to serve; remove it");
    } else if field.options.default.is_none() {
        errors.on(key, "give the value that the getter returns while this is not set: `default = ..`");
    }
}

fn ranges(ranges: &[Range], allowed: std::ops::RangeInclusive<i64>, errors: &mut Errors) {
    for range in ranges {
        let (start, end) = (range.start.value, range.end.unwrap_or(*allowed.end()));
        if start > end || !allowed.contains(&start) || !allowed.contains(&end) {
            errors.at(range.start.span, format_args!("a range must ascend, within {allowed:?}"));
        }
    }
}

/// Checks a message's or a oneof's fields against each other, and marks those at fault as broken.
pub(crate) fn fields(item: &mut Item, errors: &mut Errors) {
    let most = if item.has("message_set") { i32::MAX.into() } else { MAX_NUMBER };
    ranges(&item.options.reserved, 1..=most, errors);
    ranges(&item.options.extensions, 1..=most, errors);
    let (mut numbers, mut names, mut unknown) = (HashMap::new(), HashMap::new(), false);
    let (options, mut json_keys) = (&item.options, HashMap::new());
    for field in item.fields.iter_mut().filter(|field| !matches!(field.role, Role::Broken | Role::Skip)) {
        let before = errors.count();
        for Number { value, span } in field.numbers() {
            if let Some(first) = numbers.insert(value, field.name.clone()) {
                errors.at(span, format_args!("`{first}` already has number {value}; pick an unused one"));
            } else if options.reserved.iter().any(|range| range.contains(value)) {
                errors.at(span, format_args!("{value} is reserved, so old data may hold it; pick an unused number"));
            } else if options.extensions.iter().any(|range| range.contains(value)) {
                errors.at(span, format_args!("{value} is kept for extensions; pick a number outside their ranges"));
            }
        }
        let name = &field.name;
        if field.role == Role::Unknown {
            if std::mem::replace(&mut unknown, true) {
                errors.on(field.place(), "there is already a `#[field(unknown)]`; remove one");
            }
        } else if options.reserved_names.iter().any(|reserved| reserved.value() == *name) {
            errors.on(field.place(), format_args!("the name `{name}` is reserved; rename the field, or set `name`"));
        } else if names.insert(name.clone(), ()).is_some() {
            errors
                .on(field.place(), format_args!("another field is already named `{name}`; rename one, or set `name`"));
        } else if field.role == Role::Numbered && !options.keys.has("legacy_json_conflicts") {
            claim_json_keys(field, &mut json_keys, errors);
        }
        if errors.count() > before {
            field.role = Role::Broken;
        }
    }
}

/// Enters the keys that JSON accepts for `field` in `taken`, which gives each key's field. Two fields with one key
/// would read each other's data.
fn claim_json_keys(field: &Field, taken: &mut HashMap<String, String>, errors: &mut Errors) {
    for key in field.json_keys() {
        let first = taken.entry(key.clone()).or_insert_with(|| field.name.clone());
        if *first != field.name {
            let alias =
                field.options.aliases.iter().find(|alias| names::json_name(&alias.value()) == names::json_name(&key));
            let json_name = field.options.json_name.as_ref().filter(|name| name.value() == key);
            let fix = if alias.is_some() { "remove this alias" } else { "rename one, or give it another `json_name`" };
            let at = json_name.or(alias).map_or_else(|| field.place(), ToTokens::to_token_stream);
            return errors.on(at, format_args!("JSON already reads the key `{key}` as the field `{first}`; {fix}"));
        }
    }
}

/// Checks the options of a message against its fields.
pub(crate) fn message(item: &Item, errors: &mut Errors) {
    let keys = &item.options.keys;
    if let (Some(key), Some(_)) = (keys.get("deny_unknown"), item.unknown()) {
        errors.on(key, "`deny_unknown` refuses what `#[field(unknown)]` keeps; remove one");
    }
    if let Some(key) =
        keys.get("extensions").filter(|_| item.is_enum() || (item.unknown().is_none() && !item.is_broken()))
    {
        errors.on(
            key,
            "extensions are stored with a struct's unknown fields; add `#[field(unknown)] unknown: UnknownFields`",
        );
    }
    if let Some(key) = keys.get("message_set").filter(|_| !item.has("extensions") || !item.numbered().is_empty()) {
        errors.on(key, "a MessageSet has `extensions(..)` and no fields of its own");
    }
}

pub(crate) fn transparent(item: &Item, errors: &mut Errors) -> bool {
    for key in item.options.keys.0.iter().filter(|key| *key != "transparent" && *key != "crate" && *key != "debug") {
        errors.on(key, format_args!("a transparent struct is its field, and takes no `{key}`; remove it"));
    }
    let sound = !item.is_enum()
        && item.with_role(Role::Numbered).count() == 1
        && item.fields.iter().all(|field| matches!(field.role, Role::Numbered | Role::Skip));
    if !sound && !item.is_broken() {
        errors.on(&item.input.ident, "`transparent` needs a struct with one field, besides any `#[field(skip)]`");
    }
    sound
}

pub(crate) fn enumeration(item: &Item, values: &[EnumValue], errors: &mut Errors) {
    type_names(&item.options, errors);
    ranges(&item.options.reserved, i32::MIN.into()..=i32::MAX.into(), errors);
    let mut names = HashMap::new();
    for value in values {
        if value.is_sound() && item.options.reserved.iter().any(|range| range.contains(value.number.value)) {
            errors.at(value.number.span, "this number is reserved, so old data may hold it; pick an unused one");
        }
        value.options.name.iter().chain(&value.options.aliases).for_each(|name| identifier(name, false, errors));
        let aliases = value.options.aliases.iter().map(|alias| (alias.value(), alias.span()));
        for (name, span) in aliases.chain([(value.name.clone(), value.ident.span())]) {
            if item.options.reserved_names.iter().any(|reserved| reserved.value() == name) {
                errors.at(span, format_args!("the name `{name}` is reserved; set another with `#[value(name = ..)]`"));
            } else if let Some(first) = names.insert(name.clone(), &value.ident) {
                errors.at(
                    span,
                    format_args!("`{first}` is already named `{name}`; set another with `#[value(name = ..)]`"),
                );
            }
        }
    }
}
