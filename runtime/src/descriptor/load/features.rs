//! Resolves the features of editions. Proto2 and proto3 are treated as editions whose features cannot be changed.

use super::Result;
use crate::descriptor::Syntax;
use crate::well_known::descriptor::FeatureSet;
use crate::well_known::descriptor::feature_set::{
    EnumType, FieldPresence, JsonFormat, MessageEncoding, RepeatedFieldEncoding, Utf8Validation,
};

/// The features that bear on a descriptor.
#[derive(Clone, Copy)]
pub(super) struct Features {
    pub(super) syntax: Syntax,
    pub(super) presence: FieldPresence,
    pub(super) closed: bool,
    pub(super) packed: bool,
    pub(super) delimited: bool,
    pub(super) legacy_json: bool,
    pub(super) checks_utf8: bool,
}

impl Features {
    pub(super) fn of(syntax: Syntax) -> Self {
        let proto2 = syntax == Syntax::Proto2;
        let presence = if syntax == Syntax::Proto3 { FieldPresence::Implicit } else { FieldPresence::Explicit };
        Self {
            syntax,
            presence,
            closed: proto2,
            packed: !proto2,
            delimited: false,
            legacy_json: proto2,
            checks_utf8: !proto2,
        }
    }

    /// These features with the overrides that `element` declares.
    pub(super) fn with(self, overrides: Option<&FeatureSet>, element: &str) -> Result<Self> {
        let Some(set) = overrides else { return Ok(self) };
        if self.syntax < Syntax::Edition2023 {
            refuse!(element, "features can be set only in an edition");
        }
        // The enums are closed, so a value from a later version is among the unknown fields.
        if set.field_presence == Some(FieldPresence::Unknown)
            || set.enum_type == Some(EnumType::Unknown)
            || set.repeated_field_encoding == Some(RepeatedFieldEncoding::Unknown)
            || set.message_encoding == Some(MessageEncoding::Unknown)
            || set.utf8_validation == Some(Utf8Validation::Unknown)
            || set.json_format == Some(JsonFormat::Unknown)
            || set.unknown.iter().any(|field| field.number <= FeatureSet::JSON_FORMAT_FIELD_NUMBER)
        {
            refuse!(Unsupported: element, "a feature is set to an unknown value");
        }
        Ok(Self {
            syntax: self.syntax,
            presence: set.field_presence.unwrap_or(self.presence),
            closed: set.enum_type.map_or(self.closed, |value| value == EnumType::Closed),
            packed: set.repeated_field_encoding.map_or(self.packed, |value| value == RepeatedFieldEncoding::Packed),
            delimited: set.message_encoding.map_or(self.delimited, |value| value == MessageEncoding::Delimited),
            checks_utf8: set.utf8_validation.map_or(self.checks_utf8, |value| value == Utf8Validation::Verify),
            legacy_json: set.json_format.map_or(self.legacy_json, |value| value == JsonFormat::LegacyBestEffort),
        })
    }
}
