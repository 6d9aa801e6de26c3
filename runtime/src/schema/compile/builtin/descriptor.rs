//! The options in descriptor.proto itself, which say where and when each standard option and feature may be set.

use std::prelude::rust_2024::*;

use super::declare::{feature_options, since};
use crate::schema::compile::link::features::DEFAULTS;
use crate::well_known::descriptor::Edition::{Edition2023, Edition2024, Proto2};
use crate::well_known::descriptor::field_options::OptionTargetType::*;
use crate::well_known::descriptor::field_options::{FeatureSupport, OptionRetention};
use crate::well_known::descriptor::file_options::OptimizeMode;
use crate::well_known::descriptor::{DescriptorProto, FileDescriptorProto};

pub(super) fn complete(file: &mut FileDescriptorProto) {
    file.options.get_or_insert_default().optimize_for = Some(OptimizeMode::Speed);
    for message in &mut file.message_type {
        if message.name() == "FeatureSet" {
            describe_features(message);
        }
        let owner = message.name.as_deref().unwrap_or_default();
        for field in &mut message.field {
            match (owner, field.name()) {
                ("ExtensionRangeOptions", "declaration" | "verification") => {
                    field.options.get_or_insert_default().retention = Some(OptionRetention::Source);
                }
                ("FileOptions", "java_multiple_files") => {
                    let removal_error = Some("Each type has its own file unless it sets `nest_in_file_class`.".into());
                    let support = FeatureSupport { edition_removed: Some(Edition2024), removal_error, ..since(Proto2) };
                    field.options.get_or_insert_default().feature_support = Some(support);
                }
                _ => {}
            }
        }
    }
}

fn describe_features(set: &mut DescriptorProto) {
    let enums = || set.enum_type.iter().chain(set.nested_type.iter().flat_map(|nested| &nested.enum_type));
    for (field, (name, defaults)) in set.field.iter_mut().zip(DEFAULTS) {
        let (targets, introduced): (&[_], _) = match *name {
            "enum_type" => (&[Enum, File], Edition2023),
            "json_format" => (&[Message, Enum, File], Edition2023),
            "enforce_naming_style" => {
                (&[File, ExtensionRange, Message, Field, Oneof, Enum, EnumEntry, Service, Method], Edition2024)
            }
            "default_symbol_visibility" => (&[File], Edition2024),
            _ => (&[Field, File], Edition2023),
        };
        let values =
            enums().filter(|it| field.type_name().rsplit('.').next() == Some(it.name())).flat_map(|it| &it.value);
        let values: Vec<_> = values.collect();
        let named =
            |&(edition, number): &_| Some((edition, values.iter().find(|value| value.number() == number)?.name()));
        field.options =
            feature_options(targets, since(introduced), &defaults.iter().filter_map(named).collect::<Vec<_>>());
        // The features of edition 2024 concern only the compiler.
        if introduced == Edition2024 {
            field.options.get_or_insert_default().retention = Some(OptionRetention::Source);
        }
    }
}
