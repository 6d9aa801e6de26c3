//! Chooses the syntax of a file: proto3 if that can say all that is in it, else proto2, else edition 2023, which can
//! say anything. Also decides which features a field needs in that edition.

use alloc::collections::BTreeSet;
use alloc::string::String;

use super::collect::{Item, Named};
use crate::descriptor::names::{camel_case, split};
use crate::descriptor::{EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, Scalar, Shape, Syntax};
use crate::well_known::descriptor::FeatureSet;
use crate::well_known::descriptor::feature_set::visibility_feature::DefaultSymbolVisibility;
use crate::well_known::descriptor::feature_set::{
    EnforceNamingStyle, EnumType, FieldPresence, JsonFormat, MessageEncoding, RepeatedFieldEncoding, Utf8Validation,
};

/// A file that was loaded or imported keeps its `original` syntax if that still fits, but edition 2024 becomes 2023.
///
/// The features of one language need an edition, and what they may be depends on which. So a file that `has_features`
/// keeps its own.
pub(super) fn choose(declarations: &[&Named<'_>], original: Option<Syntax>, has_features: bool) -> Syntax {
    if has_features {
        return original.unwrap_or(Syntax::Edition2023).max(Syntax::Edition2023);
    }
    let here: BTreeSet<_> = declarations.iter().map(|named| &*named.full_name).collect();
    let fits = |syntax: &Syntax| match syntax {
        Syntax::Proto2 => declarations.iter().all(|named| fits_proto2(named, &here)),
        Syntax::Proto3 => declarations.iter().all(|named| fits_proto3(named)),
        _ => true,
    };
    let found = original.into_iter().chain([Syntax::Proto3, Syntax::Proto2]).find(fits);
    found.map_or(Syntax::Edition2023, |syntax| syntax.min(Syntax::Edition2023))
}

fn fits_proto3(named: &Named<'_>) -> bool {
    let own = match named.item {
        Item::Message(message) => {
            message.extension_ranges().is_empty() && !message.is_message_set() && !has_json_clash(message)
        }
        Item::Enum(enumeration) => !enumeration.is_closed(),
        Item::Extension(extension) => {
            let extendee = extension.extendee().full_name();
            extendee.strip_prefix("google.protobuf.").is_some_and(|name| name.ends_with("Options"))
        }
        Item::Service(_) => true,
    };
    own && named.item.fields().into_iter().all(|field| {
        !field.is_marked_required()
            && !field.is_group()
            && field.declared_default().is_none()
            && !holds_enum(field, true)
    })
}

fn fits_proto2(named: &Named<'_>, here: &BTreeSet<&str>) -> bool {
    if let Item::Enum(enumeration) = named.item {
        return enumeration.is_closed();
    }
    let scope = if matches!(named.item, Item::Extension(_)) { split(&named.full_name).0 } else { &named.full_name };
    named.item.fields().into_iter().all(|field| {
        // Proto2 declares a group's type and field in one statement.
        let inline = |group: Named<'_>| {
            let (group_scope, name) = split(&group.full_name);
            group_scope == scope
                && here.contains(&*group.full_name)
                && name.starts_with(|first: char| first.is_ascii_uppercase())
                && name.to_ascii_lowercase() == field.name()
        };
        // C++ and Java treat even an open enum as closed in a proto2 field.
        !is_implicit(field)
            && !holds_enum(field, false)
            && (!field.is_group() || named.type_of(field).is_some_and(inline))
    })
}

fn holds_enum(field: FieldDescriptor<'_>, closed: bool) -> bool {
    field.kind().as_enum().is_some_and(|enumeration| enumeration.is_closed() == closed)
}

/// The name of the value 0 that an open enum gets if it has none, since protobuf demands one: `COLOUR_UNSPECIFIED`.
pub(super) fn added_zero(enumeration: EnumDescriptor<'_>) -> Option<String> {
    if enumeration.is_closed() || enumeration.value_by_number(0).is_some() {
        return None;
    }
    let (mut name, mut after_lower) = (String::new(), false);
    let own = enumeration.name();
    for (at, letter) in own.char_indices() {
        let before_lower = at > 0 && !name.ends_with('_') && own[at..].chars().nth(1).is_some_and(char::is_lowercase);
        if letter.is_uppercase() && (after_lower || before_lower) {
            name.push('_');
        }
        after_lower = letter.is_lowercase() || letter.is_numeric();
        name.push(letter.to_ascii_uppercase());
    }
    // protoc compares the names of values without the enum's name as a prefix.
    let is_taken = |suffix: &str| enumeration.values().any(|value| value.name().ends_with(suffix));
    Some(name + if is_taken("UNSPECIFIED") { "_NOT_A_VARIANT" } else { "_UNSPECIFIED" })
}

/// Whether a field is exported with presence. A closed enum and an extension cannot do without.
pub(super) fn has_presence(field: FieldDescriptor<'_>) -> bool {
    field.has_presence()
        || field.shape() == Shape::Implicit
            && (holds_enum(field, true) || field.containing_message().extendee().is_some())
}

fn is_implicit(field: FieldDescriptor<'_>) -> bool {
    field.shape() == Shape::Implicit && !has_presence(field)
}

/// Whether proto3 needs the keyword `optional` on a field.
pub(super) fn is_proto3_optional(field: FieldDescriptor<'_>) -> bool {
    has_presence(field)
        && field.oneof().is_none()
        && !matches!(field.kind(), Kind::Message(_))
        && field.containing_message().extendee().is_none()
}

/// The option `packed`, where it is not what `syntax` implies.
pub(super) fn packed_option(field: FieldDescriptor<'_>, syntax: Syntax) -> Option<bool> {
    let differs = field.is_list() && field.kind().is_packable() && field.is_packed() == (syntax == Syntax::Proto2);
    (differs && syntax < Syntax::Edition2023).then_some(field.is_packed())
}

/// Whether two fields have one key in JSON, or would have without their `json_name`s. Proto3 refuses both.
fn has_json_clash(message: MessageDescriptor<'_>) -> bool {
    let (mut defaults, mut keys) = (BTreeSet::<String>::new(), BTreeSet::new());
    !message.fields().all(|field| {
        defaults.insert(camel_case(field.name(), false).collect())
            && keys.insert(field.json_name())
            && message.field_by_name(field.json_name()).is_none_or(|other| other == field)
    })
}

/// The standard `features`, if the syntax has any, together with the `carried` ones.
fn overrides(syntax: Syntax, features: FeatureSet, carried: Option<FeatureSet>) -> Option<FeatureSet> {
    let features = FeatureSet { unknown: carried.unwrap_or_default().unknown, ..features };
    Some(features).filter(|features| syntax >= Syntax::Edition2023 && *features != FeatureSet::default())
}

/// Edition 2024 has rules on names and on what other files can use, which an export does not follow.
pub(super) fn file_features(syntax: Syntax, carried: Option<FeatureSet>) -> Option<FeatureSet> {
    let mut features = carried;
    if syntax >= Syntax::Edition2024 {
        let features = features.get_or_insert_default();
        features.enforce_naming_style.get_or_insert(EnforceNamingStyle::StyleLegacy);
        features.default_symbol_visibility.get_or_insert(DefaultSymbolVisibility::ExportAll);
    }
    features
}

pub(super) fn field_features(
    field: FieldDescriptor<'_>,
    syntax: Syntax,
    carried: Option<FeatureSet>,
) -> Option<FeatureSet> {
    let required = field.is_marked_required().then_some(FieldPresence::LegacyRequired);
    let expanded = field.is_list() && field.kind().is_packable() && !field.is_packed();
    let has_strings = field.kind() == Kind::Scalar(Scalar::String) || field.map_key() == Some(Scalar::String);
    let features = FeatureSet {
        field_presence: required.or(is_implicit(field).then_some(FieldPresence::Implicit)),
        repeated_field_encoding: expanded.then_some(RepeatedFieldEncoding::Expanded),
        utf8_validation: (has_strings && !field.checks_utf8()).then_some(Utf8Validation::None),
        message_encoding: field.is_group().then_some(MessageEncoding::Delimited),
        ..Default::default()
    };
    overrides(syntax, features, carried)
}

pub(super) fn message_features(
    message: MessageDescriptor<'_>,
    syntax: Syntax,
    carried: Option<FeatureSet>,
) -> Option<FeatureSet> {
    let json_format = has_json_clash(message).then_some(JsonFormat::LegacyBestEffort);
    overrides(syntax, FeatureSet { json_format, ..Default::default() }, carried)
}

pub(super) fn enum_features(
    enumeration: EnumDescriptor<'_>,
    syntax: Syntax,
    carried: Option<FeatureSet>,
) -> Option<FeatureSet> {
    let enum_type = enumeration.is_closed().then_some(EnumType::Closed);
    overrides(syntax, FeatureSet { enum_type, ..Default::default() }, carried)
}
