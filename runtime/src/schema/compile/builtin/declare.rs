//! Short ways to write the descriptors of built-in files. Those files are in proto2.

use std::{prelude::rust_2024::*, vec};

use super::DESCRIPTOR;
use crate::descriptor::names::SCALAR_TYPES;
use crate::well_known::descriptor::field_descriptor_proto::Label;
use crate::well_known::descriptor::field_options::{EditionDefault, FeatureSupport, OptionRetention, OptionTargetType};
use crate::well_known::descriptor::{
    DescriptorProto, Edition, EnumDescriptorProto, EnumValueDescriptorProto, FieldDescriptorProto, FieldOptions,
    FileDescriptorProto, FileOptions,
};

/// A file that imports descriptor.proto.
pub(super) fn file(
    package: &str,
    message_type: Vec<DescriptorProto>,
    options: Option<FileOptions>,
) -> FileDescriptorProto {
    let (package, dependency, options) = (Some(package.into()), vec![DESCRIPTOR.into()], options.map(Box::new));
    FileDescriptorProto { package, dependency, message_type, options, ..Default::default() }
}

pub(super) fn message(name: &str, field: Vec<FieldDescriptorProto>) -> DescriptorProto {
    DescriptorProto { name: Some(name.into()), field, ..Default::default() }
}

/// `type_name` is a scalar's keyword, or a name as a .proto file would write it.
pub(super) fn optional(number: i32, name: &str, type_name: &str) -> FieldDescriptorProto {
    let scalar = SCALAR_TYPES.iter().find(|(scalar, _)| scalar.name() == type_name).map(|&(_, scalar)| scalar);
    FieldDescriptorProto {
        name: Some(name.into()),
        number: Some(number),
        label: Some(Label::Optional),
        r#type: scalar,
        type_name: scalar.is_none().then(|| type_name.into()),
        ..Default::default()
    }
}

pub(super) fn repeated(number: i32, name: &str, type_name: &str) -> FieldDescriptorProto {
    FieldDescriptorProto { label: Some(Label::Repeated), ..optional(number, name, type_name) }
}

/// The values are numbered from 0.
pub(super) fn enumeration(name: &str, values: &[&str]) -> EnumDescriptorProto {
    let value = |(number, &name): (i32, &&str)| EnumValueDescriptorProto {
        name: Some(name.into()),
        number: Some(number),
        ..Default::default()
    };
    EnumDescriptorProto { name: Some(name.into()), value: (0..).zip(values).map(value).collect(), ..Default::default() }
}

pub(super) fn since(edition: Edition) -> FeatureSupport {
    FeatureSupport { edition_introduced: Some(edition), ..Default::default() }
}

/// The options that make a field a feature, with its default from each edition that changes it.
pub(super) fn feature_options(
    targets: &[OptionTargetType],
    support: FeatureSupport,
    defaults: &[(Edition, &str)],
) -> Option<Box<FieldOptions>> {
    let default = |&(edition, value): &(Edition, &str)| EditionDefault {
        edition: Some(edition),
        value: Some(value.into()),
        ..Default::default()
    };
    Some(Box::new(FieldOptions {
        retention: Some(OptionRetention::Runtime),
        targets: targets.into(),
        edition_defaults: defaults.iter().map(default).collect(),
        feature_support: Some(support),
        ..Default::default()
    }))
}
