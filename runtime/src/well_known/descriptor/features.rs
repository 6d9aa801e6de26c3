//! Editions, and the features whose defaults they set.

use alloc::vec::Vec;

use crate::{Enumeration, Message, UnknownFields};

/// A version of the language. Later ones have larger numbers.
#[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[enumeration(package = "google.protobuf", closed)]
#[non_exhaustive]
pub enum Edition {
    /// Not said.
    #[value(name = "EDITION_UNKNOWN")]
    Unknown = 0,
    /// Earlier than any real edition, to hold a feature's oldest default.
    #[value(name = "EDITION_LEGACY")]
    Legacy = 900,
    /// What `syntax = "proto2"` amounts to.
    #[value(name = "EDITION_PROTO2")]
    Proto2 = 998,
    /// What `syntax = "proto3"` amounts to.
    #[value(name = "EDITION_PROTO3")]
    Proto3 = 999,
    /// `edition = "2023"`.
    #[value(name = "EDITION_2023")]
    Edition2023 = 1000,
    /// `edition = "2024"`.
    #[value(name = "EDITION_2024")]
    Edition2024 = 1001,
    /// `edition = "2026"`.
    #[value(name = "EDITION_2026")]
    Edition2026 = 1002,
    /// Where features are tried before an edition has them.
    #[value(name = "EDITION_UNSTABLE")]
    Unstable = 9999,
    /// Used only by protobuf's own tests.
    #[value(name = "EDITION_1_TEST_ONLY")]
    Edition1TestOnly = 1,
    /// Used only by protobuf's own tests.
    #[value(name = "EDITION_2_TEST_ONLY")]
    Edition2TestOnly = 2,
    /// Used only by protobuf's own tests.
    #[value(name = "EDITION_99997_TEST_ONLY")]
    Edition99997TestOnly = 99997,
    /// Used only by protobuf's own tests.
    #[value(name = "EDITION_99998_TEST_ONLY")]
    Edition99998TestOnly = 99998,
    /// Used only by protobuf's own tests.
    #[value(name = "EDITION_99999_TEST_ONLY")]
    Edition99999TestOnly = 99999,
    /// Later than any real edition.
    #[value(name = "EDITION_MAX")]
    Max = 2147483647,
}

/// Settings that a declaration inherits from its scope, and that at last come from the file's edition.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
#[message(reserved(999), extensions(1000..=9994, 9995..=9999, 10000))]
pub struct FeatureSet {
    /// Whether a singular field knows if it is set.
    #[field(1)]
    pub field_presence: Option<feature_set::FieldPresence>,
    /// Whether an enum holds unlisted numbers.
    #[field(2)]
    pub enum_type: Option<feature_set::EnumType>,
    /// Whether lists of numbers are packed.
    #[field(3)]
    pub repeated_field_encoding: Option<feature_set::RepeatedFieldEncoding>,
    /// Whether parsing checks strings.
    #[field(4)]
    pub utf8_validation: Option<feature_set::Utf8Validation>,
    /// How a message field is framed.
    #[field(5)]
    pub message_encoding: Option<feature_set::MessageEncoding>,
    /// Whether names must be distinct in JSON.
    #[field(6)]
    pub json_format: Option<feature_set::JsonFormat>,
    /// Which naming rules the compiler applies.
    #[field(7)]
    pub enforce_naming_style: Option<feature_set::EnforceNamingStyle>,
    /// Who may use a type that does not say.
    #[field(8)]
    pub default_symbol_visibility: Option<feature_set::visibility_feature::DefaultSymbolVisibility>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`FeatureSet`].
pub mod feature_set {
    use crate::{Enumeration, Message, UnknownFields};

    /// Only a scope for its enum.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "FeatureSet.VisibilityFeature", no_builder)]
    #[message(reserved(1..))]
    pub struct VisibilityFeature {
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// The types nested in [`VisibilityFeature`].
    pub mod visibility_feature {
        use crate::Enumeration;

        /// Which types other files may use, unless the types say otherwise.
        #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[enumeration(
            package = "google.protobuf",
            name = "FeatureSet.VisibilityFeature.DefaultSymbolVisibility",
            closed
        )]
        #[non_exhaustive]
        pub enum DefaultSymbolVisibility {
            /// Not said.
            #[value(name = "DEFAULT_SYMBOL_VISIBILITY_UNKNOWN")]
            Unknown = 0,
            /// All.
            ExportAll = 1,
            /// Those that are not nested.
            ExportTopLevel = 2,
            /// None.
            LocalAll = 3,
            /// None, and nested types may not say otherwise.
            Strict = 4,
        }
    }

    /// Whether a singular field knows if it is set.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FeatureSet.FieldPresence", closed)]
    #[non_exhaustive]
    pub enum FieldPresence {
        /// Not said.
        #[value(name = "FIELD_PRESENCE_UNKNOWN")]
        Unknown = 0,
        /// It does.
        Explicit = 1,
        /// It does not, and zero is not written.
        Implicit = 2,
        /// It must be set.
        LegacyRequired = 3,
    }

    /// What becomes of a number that an enum does not list.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FeatureSet.EnumType", closed)]
    #[non_exhaustive]
    pub enum EnumType {
        /// Not said.
        #[value(name = "ENUM_TYPE_UNKNOWN")]
        Unknown = 0,
        /// The field holds it.
        Open = 1,
        /// It goes to the unknown fields.
        Closed = 2,
    }

    /// How a list of numbers is written.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FeatureSet.RepeatedFieldEncoding", closed)]
    #[non_exhaustive]
    pub enum RepeatedFieldEncoding {
        /// Not said.
        #[value(name = "REPEATED_FIELD_ENCODING_UNKNOWN")]
        Unknown = 0,
        /// As one run.
        Packed = 1,
        /// With a tag before each.
        Expanded = 2,
    }

    /// Whether parsing checks that strings are UTF-8.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FeatureSet.Utf8Validation", closed, reserved(1))]
    #[non_exhaustive]
    pub enum Utf8Validation {
        /// Not said.
        #[value(name = "UTF8_VALIDATION_UNKNOWN")]
        Unknown = 0,
        /// It does.
        Verify = 2,
        /// It need not.
        None = 3,
    }

    /// How a message field is framed.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FeatureSet.MessageEncoding", closed)]
    #[non_exhaustive]
    pub enum MessageEncoding {
        /// Not said.
        #[value(name = "MESSAGE_ENCODING_UNKNOWN")]
        Unknown = 0,
        /// By its length.
        LengthPrefixed = 1,
        /// By a start tag and an end tag, as a group is.
        Delimited = 2,
    }

    /// Whether a type must have an unambiguous form in JSON.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FeatureSet.JsonFormat", closed)]
    #[non_exhaustive]
    pub enum JsonFormat {
        /// Not said.
        #[value(name = "JSON_FORMAT_UNKNOWN")]
        Unknown = 0,
        /// It must.
        Allow = 1,
        /// Clashing names are tolerated.
        LegacyBestEffort = 2,
    }

    /// Which naming rules the compiler applies.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FeatureSet.EnforceNamingStyle", closed)]
    #[non_exhaustive]
    pub enum EnforceNamingStyle {
        /// Not said.
        #[value(name = "ENFORCE_NAMING_STYLE_UNKNOWN")]
        Unknown = 0,
        /// Those of edition 2024.
        #[value(name = "STYLE2024")]
        Style2024 = 1,
        /// None.
        StyleLegacy = 2,
        /// Those of edition 2026.
        #[value(name = "STYLE2026")]
        Style2026 = 3,
    }
}

/// The defaults of all features over a span of editions.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct FeatureSetDefaults {
    /// One entry for each edition that changes something, in ascending order.
    #[field(1)]
    pub defaults: Vec<feature_set_defaults::FeatureSetEditionDefault>,
    /// The first edition covered.
    #[field(4)]
    pub minimum_edition: Option<Edition>,
    /// The last edition covered.
    #[field(5)]
    pub maximum_edition: Option<Edition>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`FeatureSetDefaults`].
pub mod feature_set_defaults {
    use crate::well_known::descriptor::{Edition, FeatureSet};
    use crate::{Message, UnknownFields};

    /// The defaults from one edition on.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "FeatureSetDefaults.FeatureSetEditionDefault", no_builder)]
    #[message(reserved(1, 2, "features"))]
    pub struct FeatureSetEditionDefault {
        /// The first edition that has them.
        #[field(3)]
        pub edition: Option<Edition>,
        /// Those that a file may change.
        #[field(4)]
        pub overridable_features: Option<FeatureSet>,
        /// Those that it may not.
        #[field(5)]
        pub fixed_features: Option<FeatureSet>,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}
