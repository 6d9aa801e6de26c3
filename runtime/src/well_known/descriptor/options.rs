//! The options of files, types and services. Custom options are extensions of these, kept in their unknown fields.

use alloc::{string::String, vec::Vec};

use super::{FeatureSet, field_options};
use crate::{Message, UnknownFields};

/// The options of a file.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
#[message(reserved(38, 42, "php_generic_services"), extensions(990..=998, 1000..))]
pub struct FileOptions {
    /// The package of the generated Java.
    #[field(1)]
    pub java_package: Option<String>,
    /// The Java class that stands for the file.
    #[field(8)]
    pub java_outer_classname: Option<String>,
    /// Whether each top-level type gets a Java file of its own.
    #[field(10, default = false)]
    pub java_multiple_files: Option<bool>,
    /// Has no effect.
    #[deprecated]
    #[field(20)]
    pub java_generate_equals_and_hash: Option<bool>,
    /// Whether Java checks the UTF-8 of proto2 strings.
    #[field(27, default = false)]
    pub java_string_check_utf8: Option<bool>,
    /// What generated C++ and Java should favour.
    #[field(9, default = file_options::OptimizeMode::Speed)]
    pub optimize_for: Option<file_options::OptimizeMode>,
    /// The import path of the generated Go.
    #[field(11)]
    pub go_package: Option<String>,
    /// Whether to generate abstract C++ services.
    #[field(16, default = false)]
    pub cc_generic_services: Option<bool>,
    /// Whether to generate abstract Java services.
    #[field(17, default = false)]
    pub java_generic_services: Option<bool>,
    /// Whether to generate abstract Python services.
    #[field(18, default = false)]
    pub py_generic_services: Option<bool>,
    /// Whether its use is discouraged.
    #[field(23, default = false)]
    pub deprecated: Option<bool>,
    /// Whether the generated C++ can live in arenas.
    #[field(31, default = true)]
    pub cc_enable_arenas: Option<bool>,
    /// What the names of Objective-C classes start with.
    #[field(36)]
    pub objc_class_prefix: Option<String>,
    /// The namespace of the generated C#.
    #[field(37)]
    pub csharp_namespace: Option<String>,
    /// What the names of Swift types start with.
    #[field(39)]
    pub swift_prefix: Option<String>,
    /// What the names of PHP classes start with.
    #[field(40)]
    pub php_class_prefix: Option<String>,
    /// The namespace of the generated PHP.
    #[field(41)]
    pub php_namespace: Option<String>,
    /// The namespace of PHP's metadata classes.
    #[field(44)]
    pub php_metadata_namespace: Option<String>,
    /// The module of the generated Ruby.
    #[field(45)]
    pub ruby_package: Option<String>,
    /// The features that it overrides.
    #[field(50)]
    pub features: Option<FeatureSet>,
    /// Options that the compiler has not resolved yet.
    #[field(999)]
    pub uninterpreted_option: Vec<UninterpretedOption>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`FileOptions`].
pub mod file_options {
    use crate::Enumeration;

    /// What generated code should favour.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FileOptions.OptimizeMode", closed)]
    #[non_exhaustive]
    pub enum OptimizeMode {
        /// Speed: each message gets code of its own.
        Speed = 1,
        /// Size: messages work by reflection.
        CodeSize = 2,
        /// A small runtime, without reflection.
        LiteRuntime = 3,
    }
}

/// The options of a message.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
#[message(reserved(4, 5, 6, 8, 9), extensions(990..=998, 1000..))]
pub struct MessageOptions {
    /// Whether its extensions are written in the MessageSet format.
    #[field(1, default = false)]
    pub message_set_wire_format: Option<bool>,
    /// Whether to omit the generated `descriptor()`, to free the name for a field.
    #[field(2, default = false)]
    pub no_standard_descriptor_accessor: Option<bool>,
    /// Whether its use is discouraged.
    #[field(3, default = false)]
    pub deprecated: Option<bool>,
    /// Whether the compiler made it to hold one key and value of a map.
    #[field(7)]
    pub map_entry: Option<bool>,
    /// Whether to tolerate fields whose JSON names clash.
    #[deprecated]
    #[field(11)]
    pub deprecated_legacy_json_field_conflicts: Option<bool>,
    /// The features that it overrides.
    #[field(12)]
    pub features: Option<FeatureSet>,
    /// Options that the compiler has not resolved yet.
    #[field(999)]
    pub uninterpreted_option: Vec<UninterpretedOption>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The options of a oneof.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, extensions(990..=998, 1000..))]
pub struct OneofOptions {
    /// The features that it overrides.
    #[field(1)]
    pub features: Option<FeatureSet>,
    /// Options that the compiler has not resolved yet.
    #[field(999)]
    pub uninterpreted_option: Vec<UninterpretedOption>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The options of an enum.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, reserved(5), extensions(990..=998, 1000..))]
pub struct EnumOptions {
    /// Whether values may share a number.
    #[field(2)]
    pub allow_alias: Option<bool>,
    /// Whether its use is discouraged.
    #[field(3, default = false)]
    pub deprecated: Option<bool>,
    /// Whether to tolerate values whose names clash once shortened.
    #[deprecated]
    #[field(6)]
    pub deprecated_legacy_json_field_conflicts: Option<bool>,
    /// The features that it overrides.
    #[field(7)]
    pub features: Option<FeatureSet>,
    /// Options that the compiler has not resolved yet.
    #[field(999)]
    pub uninterpreted_option: Vec<UninterpretedOption>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The options of an enum's value.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, extensions(990..=998, 1000..))]
pub struct EnumValueOptions {
    /// Whether its use is discouraged.
    #[field(1, default = false)]
    pub deprecated: Option<bool>,
    /// The features that it overrides.
    #[field(2)]
    pub features: Option<FeatureSet>,
    /// Whether debug output hides the fields that are marked with this value.
    #[field(3, default = false)]
    pub debug_redact: Option<bool>,
    /// For a value of a feature, the editions that allow it.
    #[field(4)]
    pub feature_support: Option<field_options::FeatureSupport>,
    /// Options that the compiler has not resolved yet.
    #[field(999)]
    pub uninterpreted_option: Vec<UninterpretedOption>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The options of a service.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, extensions(990..=998, 1000..))]
pub struct ServiceOptions {
    /// The features that it overrides.
    #[field(34)]
    pub features: Option<FeatureSet>,
    /// Whether its use is discouraged.
    #[field(33, default = false)]
    pub deprecated: Option<bool>,
    /// Options that the compiler has not resolved yet.
    #[field(999)]
    pub uninterpreted_option: Vec<UninterpretedOption>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The options of a method.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, extensions(990..=998, 1000..))]
pub struct MethodOptions {
    /// Whether its use is discouraged.
    #[field(33, default = false)]
    pub deprecated: Option<bool>,
    /// Whether a call is safe to repeat.
    #[field(34, default = method_options::IdempotencyLevel::Unknown)]
    pub idempotency_level: Option<method_options::IdempotencyLevel>,
    /// The features that it overrides.
    #[field(35)]
    pub features: Option<FeatureSet>,
    /// Options that the compiler has not resolved yet.
    #[field(999)]
    pub uninterpreted_option: Vec<UninterpretedOption>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`MethodOptions`].
pub mod method_options {
    use crate::Enumeration;

    /// Whether a call is safe to repeat.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "MethodOptions.IdempotencyLevel", closed)]
    #[non_exhaustive]
    pub enum IdempotencyLevel {
        /// No promise is made.
        #[value(name = "IDEMPOTENCY_UNKNOWN")]
        Unknown = 0,
        /// It changes nothing.
        NoSideEffects = 1,
        /// A second call changes nothing more.
        Idempotent = 2,
    }
}

/// An option as it was parsed, before its name was resolved. One of the value fields is set.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct UninterpretedOption {
    /// The parts of its dotted name.
    #[field(2)]
    pub name: Vec<uninterpreted_option::NamePart>,
    /// The value, if it is a bare word.
    #[field(3)]
    pub identifier_value: Option<String>,
    /// The value, if it is an integer without a minus sign.
    #[field(4)]
    pub positive_int_value: Option<u64>,
    /// The value, if it is a negative integer.
    #[field(5)]
    pub negative_int_value: Option<i64>,
    /// The value, if it is a floating-point number.
    #[field(6)]
    pub double_value: Option<f64>,
    /// The value, if it is in quotes.
    #[field(7)]
    pub string_value: Option<Vec<u8>>,
    /// The value, if it is a message in braces.
    #[field(8)]
    pub aggregate_value: Option<String>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`UninterpretedOption`].
pub mod uninterpreted_option {
    use alloc::string::String;

    use crate::{Message, UnknownFields};

    /// One part of an option's name.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "UninterpretedOption.NamePart", no_builder)]
    pub struct NamePart {
        /// Its text.
        #[field(1, required)]
        pub name_part: String,
        /// Whether it was in parentheses.
        #[field(2, required)]
        pub is_extension: bool,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}
