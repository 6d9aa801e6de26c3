//! The features that only one language's generator reads, such as `features.(pb.cpp).string_type`.

use std::{prelude::rust_2024::*, vec};

use super::declare::{self, enumeration, feature_options, message, optional, since};
use crate::well_known::descriptor::Edition::{self, Edition2023, Edition2024, Legacy, Proto3, Unstable};
use crate::well_known::descriptor::descriptor_proto::ReservedRange;
use crate::well_known::descriptor::field_options::FeatureSupport;
use crate::well_known::descriptor::field_options::OptionTargetType::{
    self, Enum, EnumEntry, Field, File, Message, Service,
};
use crate::well_known::descriptor::{DescriptorProto, FieldDescriptorProto, FileDescriptorProto, FileOptions};
use crate::wire::MAX_FIELD_NUMBER;

const ONLY_IN_PROTO2: &[(Edition, &str)] = &[(Legacy, "true"), (Proto3, "false")];

pub(super) fn cpp() -> FileDescriptorProto {
    let fields = vec![
        feature((1, "legacy_closed_enum", "bool"), &[Field, File], deprecated(Edition2023), ONLY_IN_PROTO2),
        feature(
            (2, "string_type", "StringType"),
            &[Field, File],
            since(Edition2023),
            &[(Legacy, "STRING"), (Edition2024, "VIEW")],
        ),
        feature(
            (3, "enum_name_uses_string_view", "bool"),
            &[Enum, File],
            since(Edition2024),
            &[(Legacy, "false"), (Edition2024, "true")],
        ),
        feature((4, "repeated_type", "RepeatedType"), &[Field, File], since(Unstable), &[(Legacy, "LEGACY")]),
    ];
    let mut features = message("CppFeatures", fields);
    features.enum_type = vec![
        enumeration("StringType", &["STRING_TYPE_UNKNOWN", "VIEW", "CORD", "STRING"]),
        enumeration("RepeatedType", &["REPEATED_TYPE_UNKNOWN", "LEGACY", "PROXY"]),
    ];
    file(1000, "cpp", features, None)
}

pub(super) fn java() -> FileDescriptorProto {
    // These exist only to be the default of the earlier editions.
    let never = || FeatureSupport { edition_removed: Some(Edition2024), ..since(Edition2024) };
    let fields = vec![
        feature((1, "legacy_closed_enum", "bool"), &[Field, File], deprecated(Edition2023), ONLY_IN_PROTO2),
        feature(
            (2, "utf8_validation", "Utf8Validation"),
            &[Field, File],
            deprecated(Edition2024),
            &[(Legacy, "DEFAULT")],
        ),
        feature((3, "large_enum", "bool"), &[Enum, File], since(Edition2024), &[(Legacy, "false")]),
        feature(
            (4, "use_old_outer_classname_default", "bool"),
            &[File],
            never(),
            &[(Legacy, "true"), (Edition2024, "false")],
        ),
        feature(
            (5, "nest_in_file_class", "NestInFileClassFeature.NestInFileClass"),
            &[Message, Enum, Service],
            since(Edition2024),
            &[(Legacy, "LEGACY"), (Edition2024, "NO")],
        ),
    ];
    let reserved = |start, end| vec![ReservedRange { start: Some(start), end: Some(end), ..Default::default() }];
    let mut nesting = enumeration("NestInFileClass", &["NEST_IN_FILE_CLASS_UNKNOWN", "NO", "YES", "LEGACY"]);
    nesting.value[3].options.get_or_insert_default().feature_support = Some(never());
    let mut features = message("JavaFeatures", fields);
    features.nested_type = vec![DescriptorProto {
        enum_type: vec![nesting],
        reserved_range: reserved(1, MAX_FIELD_NUMBER as i32 + 1),
        ..message("NestInFileClassFeature", Vec::new())
    }];
    features.enum_type = vec![enumeration("Utf8Validation", &["UTF8_VALIDATION_UNKNOWN", "DEFAULT", "VERIFY"])];
    features.reserved_range = reserved(6, 7);
    let options = FileOptions {
        java_package: Some("com.google.protobuf".into()),
        java_outer_classname: Some("JavaFeaturesProto".into()),
        ..Default::default()
    };
    file(1001, "java", features, Some(options))
}

pub(super) fn go() -> FileDescriptorProto {
    let levels = ["API_LEVEL_UNSPECIFIED", "API_OPEN", "API_HYBRID", "API_OPAQUE"];
    let prefixes = [
        "STRIP_ENUM_PREFIX_UNSPECIFIED",
        "STRIP_ENUM_PREFIX_KEEP",
        "STRIP_ENUM_PREFIX_GENERATE_BOTH",
        "STRIP_ENUM_PREFIX_STRIP",
    ];
    let modes = ["OPTIMIZE_MODE_UNSPECIFIED", "SPEED", "CODE_SIZE"];
    let fields = vec![
        feature((1, "legacy_unmarshal_json_enum", "bool"), &[Enum, File], deprecated(Edition2023), ONLY_IN_PROTO2),
        feature(
            (2, "api_level", "APILevel"),
            &[Message, File],
            since(Edition2023),
            &[(Legacy, levels[0]), (Edition2024, levels[3])],
        ),
        feature(
            (3, "strip_enum_prefix", "StripEnumPrefix"),
            &[Enum, EnumEntry, File],
            since(Edition2024),
            &[(Legacy, prefixes[1])],
        ),
        feature(
            (4, "optimize_mode", "OptimizeModeFeature.OptimizeMode"),
            &[Message, File],
            since(Edition2024),
            &[(Legacy, modes[0])],
        ),
    ];
    let mut features = message("GoFeatures", fields);
    let enum_type = vec![enumeration("OptimizeMode", &modes)];
    features.nested_type = vec![DescriptorProto { enum_type, ..message("OptimizeModeFeature", Vec::new()) }];
    features.enum_type = vec![enumeration("APILevel", &levels), enumeration("StripEnumPrefix", &prefixes)];
    let go_package = Some("google.golang.org/protobuf/types/gofeaturespb".into());
    file(1002, "go", features, Some(FileOptions { go_package, ..Default::default() }))
}

pub(super) fn csharp() -> FileDescriptorProto {
    let options = FileOptions {
        java_outer_classname: Some("CSharpFeaturesOuterClass".into()),
        java_multiple_files: Some(true),
        csharp_namespace: Some("Google.Protobuf.Reflection".into()),
        ..Default::default()
    };
    file(1004, "csharp", message("CSharpFeatures", Vec::new()), Some(options))
}

/// The file that adds `features` to `FeatureSet`, as the extension `pb.name`.
fn file(number: i32, name: &str, features: DescriptorProto, options: Option<FileOptions>) -> FileDescriptorProto {
    let extendee = Some("google.protobuf.FeatureSet".into());
    let extension = vec![FieldDescriptorProto { extendee, ..optional(number, name, features.name()) }];
    FileDescriptorProto { extension, ..declare::file("pb", vec![features], options) }
}

fn feature(
    (number, name, type_name): (i32, &str, &str),
    targets: &[OptionTargetType],
    support: FeatureSupport,
    defaults: &[(Edition, &str)],
) -> FieldDescriptorProto {
    FieldDescriptorProto { options: feature_options(targets, support, defaults), ..optional(number, name, type_name) }
}

/// A feature of edition 2023 that is deprecated from `edition` on.
fn deprecated(edition: Edition) -> FeatureSupport {
    let deprecation_warning = Some("A later edition will drop this feature.".into());
    FeatureSupport { edition_deprecated: Some(edition), deprecation_warning, ..since(Edition2023) }
}
