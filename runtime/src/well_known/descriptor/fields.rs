//! The options of fields and of extension ranges.

use alloc::vec::Vec;

use super::{FeatureSet, UninterpretedOption};
use crate::{Message, UnknownFields};

/// The options of a field.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, reserved(4, 18), extensions(990..=998, 1000..))]
pub struct FieldOptions {
    /// How C++ stores a string or bytes.
    #[field(1, default = field_options::CType::String)]
    pub ctype: Option<field_options::CType>,
    /// Whether a list of numbers is written as one run. Editions say this with a feature.
    #[field(2)]
    pub packed: Option<bool>,
    /// How JavaScript holds a 64-bit integer.
    #[field(6, default = field_options::JsType::Normal)]
    pub jstype: Option<field_options::JsType>,
    /// Whether a runtime may put off parsing the message until it is read.
    #[field(5, default = false)]
    pub lazy: Option<bool>,
    /// Like `lazy`, and it may put off checking it too.
    #[field(15, default = false)]
    pub unverified_lazy: Option<bool>,
    /// Whether its use is discouraged.
    #[field(3, default = false)]
    pub deprecated: Option<bool>,
    /// Whether the field's type may be left out of the program.
    #[deprecated]
    #[field(10, default = false)]
    pub weak: Option<bool>,
    /// Whether debug output hides the value.
    #[field(16, default = false)]
    pub debug_redact: Option<bool>,
    /// For an option, whether it outlives compilation.
    #[field(17)]
    pub retention: Option<field_options::OptionRetention>,
    /// For an option, what it may be set on.
    #[field(19, unpacked)]
    pub targets: Vec<field_options::OptionTargetType>,
    /// For a feature, its default from each edition on.
    #[field(20)]
    pub edition_defaults: Vec<field_options::EditionDefault>,
    /// The features that it overrides.
    #[field(21)]
    pub features: Option<FeatureSet>,
    /// For a feature, the editions that allow it.
    #[field(22)]
    pub feature_support: Option<field_options::FeatureSupport>,
    /// Options that the compiler has not resolved yet.
    #[field(999)]
    pub uninterpreted_option: Vec<UninterpretedOption>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`FieldOptions`].
pub mod field_options {
    use alloc::string::String;

    use crate::well_known::descriptor::Edition;
    use crate::{Enumeration, Message, UnknownFields};

    /// The default of a feature from one edition on.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "FieldOptions.EditionDefault", no_builder)]
    pub struct EditionDefault {
        /// The first edition that has this default.
        #[field(3)]
        pub edition: Option<Edition>,
        /// The default, in text format.
        #[field(2)]
        pub value: Option<String>,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// The editions in which a feature may be set.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "FieldOptions.FeatureSupport", no_builder)]
    pub struct FeatureSupport {
        /// The first that allows it.
        #[field(1)]
        pub edition_introduced: Option<Edition>,
        /// The first that warns of it.
        #[field(2)]
        pub edition_deprecated: Option<Edition>,
        /// The text of that warning.
        #[field(3)]
        pub deprecation_warning: Option<String>,
        /// The first that refuses it.
        #[field(4)]
        pub edition_removed: Option<Edition>,
        /// The text of that refusal.
        #[field(5)]
        pub removal_error: Option<String>,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// How C++ stores a string or bytes.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FieldOptions.CType", closed)]
    #[non_exhaustive]
    pub enum CType {
        /// In a `std::string`.
        String = 0,
        /// In an `absl::Cord`.
        Cord = 1,
        /// As a view.
        StringPiece = 2,
    }

    /// How JavaScript holds a 64-bit integer.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FieldOptions.JSType", closed)]
    #[non_exhaustive]
    pub enum JsType {
        /// As the generator prefers.
        #[value(name = "JS_NORMAL")]
        Normal = 0,
        /// As a string, which is exact.
        #[value(name = "JS_STRING")]
        String = 1,
        /// As a number, which may round.
        #[value(name = "JS_NUMBER")]
        Number = 2,
    }

    /// Whether an option outlives compilation.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FieldOptions.OptionRetention", closed)]
    #[non_exhaustive]
    pub enum OptionRetention {
        /// Not said.
        #[value(name = "RETENTION_UNKNOWN")]
        Unknown = 0,
        /// It is in the descriptors that programs embed.
        #[value(name = "RETENTION_RUNTIME")]
        Runtime = 1,
        /// Only code generators see it.
        #[value(name = "RETENTION_SOURCE")]
        Source = 2,
    }

    /// What an option may be set on.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FieldOptions.OptionTargetType", closed)]
    #[non_exhaustive]
    pub enum OptionTargetType {
        /// Not said.
        #[value(name = "TARGET_TYPE_UNKNOWN")]
        Unknown = 0,
        /// A file.
        #[value(name = "TARGET_TYPE_FILE")]
        File = 1,
        /// An extension range.
        #[value(name = "TARGET_TYPE_EXTENSION_RANGE")]
        ExtensionRange = 2,
        /// A message.
        #[value(name = "TARGET_TYPE_MESSAGE")]
        Message = 3,
        /// A field.
        #[value(name = "TARGET_TYPE_FIELD")]
        Field = 4,
        /// A oneof.
        #[value(name = "TARGET_TYPE_ONEOF")]
        Oneof = 5,
        /// An enum.
        #[value(name = "TARGET_TYPE_ENUM")]
        Enum = 6,
        /// A value of an enum.
        #[value(name = "TARGET_TYPE_ENUM_ENTRY")]
        EnumEntry = 7,
        /// A service.
        #[value(name = "TARGET_TYPE_SERVICE")]
        Service = 8,
        /// A method.
        #[value(name = "TARGET_TYPE_METHOD")]
        Method = 9,
    }
}

/// The options of an extension range.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, extensions(990..=998, 1000..))]
pub struct ExtensionRangeOptions {
    /// Options that the compiler has not resolved yet.
    #[field(999)]
    pub uninterpreted_option: Vec<UninterpretedOption>,
    /// The extensions that the range expects.
    #[field(2)]
    pub declaration: Vec<extension_range_options::Declaration>,
    /// The features that it overrides.
    #[field(50)]
    pub features: Option<FeatureSet>,
    /// Whether every extension must be among those.
    #[field(3, default = extension_range_options::VerificationState::Unverified)]
    pub verification: Option<extension_range_options::VerificationState>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`ExtensionRangeOptions`].
pub mod extension_range_options {
    use alloc::string::String;

    use crate::{Enumeration, Message, UnknownFields};

    /// A claim on one number of an extension range.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "ExtensionRangeOptions.Declaration", no_builder)]
    #[message(reserved(4))]
    pub struct Declaration {
        /// The number.
        #[field(1)]
        pub number: Option<i32>,
        /// The extension's full name, after a dot.
        #[field(2)]
        pub full_name: Option<String>,
        /// Its scalar type, or the full name of its type after a dot.
        #[field(3)]
        pub r#type: Option<String>,
        /// Whether the extension is gone, and the number must stay unused.
        #[field(5)]
        pub reserved: Option<bool>,
        /// Whether it is a list.
        #[field(6)]
        pub repeated: Option<bool>,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// Whether the extensions of a range must be declared in it.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "ExtensionRangeOptions.VerificationState", closed)]
    #[non_exhaustive]
    pub enum VerificationState {
        /// They must.
        Declaration = 0,
        /// They need not.
        Unverified = 1,
    }
}
