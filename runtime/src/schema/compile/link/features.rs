//! Resolves each element's features, and notes in the symbols what follows from them and from the standard options.

use std::prelude::rust_2024::*;

use super::Linker;
use crate::schema::compile::element::{Element, Visit};
use crate::schema::compile::error::Result;
use crate::schema::compile::symbols::{FieldId, Lifetime, SymbolKind};
use crate::well_known::descriptor::extension_range_options::VerificationState;
use crate::well_known::descriptor::feature_set::visibility_feature::DefaultSymbolVisibility;
use crate::well_known::descriptor::feature_set::{
    EnforceNamingStyle, EnumType, FieldPresence, JsonFormat, MessageEncoding, RepeatedFieldEncoding, Utf8Validation,
};
use crate::well_known::descriptor::field_descriptor_proto::{Label, Type};
use crate::well_known::descriptor::field_options::{FeatureSupport, OptionRetention};
use crate::well_known::descriptor::file_options::OptimizeMode;
use crate::well_known::descriptor::{Edition, FeatureSet, FieldDescriptorProto, SymbolVisibility};

macro_rules! features {
    ($($name:ident: $values:ident = $oldest:ident $(, from $edition:ident $later:ident)*;)+) => {
        /// The value of each feature at one element.
        #[derive(Clone, Copy)]
        pub(in crate::schema::compile) struct Features {
            $(pub(in crate::schema::compile) $name: $values,)+
        }

        impl Features {
            pub(super) fn of(edition: Edition) -> Self {
                let mut features = Self { $($name: $values::$oldest,)+ };
                $($(if edition >= Edition::$edition {
                    features.$name = $values::$later;
                })*)+
                features
            }

            /// Fails with the name of a feature that is set to its `UNKNOWN` value.
            fn merge(&mut self, set: &FeatureSet) -> core::result::Result<(), &'static str> {
                $(match set.$name {
                    Some($values::Unknown) => return Err(stringify!($name)),
                    value => self.$name = value.unwrap_or(self.$name),
                })+
                Ok(())
            }
        }

        /// Each feature's name, with its default from each edition that changes it.
        pub(in crate::schema::compile) const DEFAULTS: &[(&str, &[(Edition, i32)])] = &[$((
            stringify!($name),
            &[(Edition::Legacy, $values::$oldest as i32) $(, (Edition::$edition, $values::$later as i32))*],
        ),)+];
    };
}

features! {
    field_presence: FieldPresence = Explicit, from Proto3 Implicit, from Edition2023 Explicit;
    enum_type: EnumType = Closed, from Proto3 Open;
    repeated_field_encoding: RepeatedFieldEncoding = Expanded, from Proto3 Packed;
    utf8_validation: Utf8Validation = None, from Proto3 Verify;
    message_encoding: MessageEncoding = LengthPrefixed;
    json_format: JsonFormat = LegacyBestEffort, from Proto3 Allow;
    enforce_naming_style: EnforceNamingStyle = StyleLegacy, from Edition2024 Style2024, from Unstable Style2026;
    default_symbol_visibility: DefaultSymbolVisibility = ExportAll, from Edition2024 ExportTopLevel;
}

impl Linker<'_, '_> {
    pub(super) fn apply_features(&mut self, element: Element<'_>, at: Visit<'_>) -> Result {
        // A message's oneofs are visited straight after it.
        let oneof = if let Element::Field(proto) = &element { proto.oneof_index } else { None };
        let parent = oneof.and_then(|oneof| self.nodes.get(at.parent + 1 + usize::try_from(oneof).ok()?));
        let mut features = parent.unwrap_or(&self.nodes[at.parent]).features;
        if let Some(own) = element.features() {
            let site = at.site(&[element.options_step()]);
            features.merge(own).or_else(|name| fail!(Invalid, site, "`features.{name}` cannot be set to unknown"))?;
        }
        self.nodes[at.index].features = features;

        let is_local = |visibility| match (visibility, features.default_symbol_visibility) {
            (Some(SymbolVisibility::Local), _) => true,
            (Some(SymbolVisibility::Export), _) | (_, DefaultSymbolVisibility::ExportAll) => false,
            (_, default) => default != DefaultSymbolVisibility::ExportTopLevel || at.parent != 0,
        };
        let symbols = &mut *self.symbols;
        match (element, symbols[self.nodes[at.index].symbol].kind) {
            (Element::File(proto), _) => {
                let mode = proto.options.as_ref().and_then(|options| options.optimize_for);
                symbols[self.file].is_lite = mode == Some(OptimizeMode::LiteRuntime);
            }
            (Element::Message(proto), SymbolKind::Message(id)) => {
                symbols[id].is_local = is_local(proto.visibility);
                symbols[id].is_message_set = proto.options.as_ref().is_some_and(|it| it.message_set_wire_format());
            }
            (Element::Range(proto), SymbolKind::Message(id)) => {
                if let (Some(options), Some(index)) = (&proto.options, symbols[id].range_of(proto.start())) {
                    symbols[id].extension_ranges[index].1 =
                        options.verification == Some(VerificationState::Declaration) || !options.declaration.is_empty();
                    symbols.declarations.extend(options.declaration.iter().map(|it| ((id, it.number()), it.clone())));
                }
            }
            (Element::Enum(proto), SymbolKind::Enum(id)) => {
                symbols[id].is_local = is_local(proto.visibility);
                symbols[id].is_closed = features.enum_type == EnumType::Closed;
            }
            (Element::EnumValue(proto), SymbolKind::EnumValue(id, number)) => {
                let support = proto.options.as_ref().and_then(|options| options.feature_support.as_ref());
                let own = lifetime(support);
                symbols.enum_numbers.entry((id, number)).or_insert(own);
                let all = &mut symbols[id].value_lifetimes;
                all.introduced = all.introduced.into_iter().chain(own.introduced).min();
                (all.deprecated, all.removed) = (all.deprecated.max(own.deprecated), all.removed.max(own.removed));
            }
            (Element::Field(proto), SymbolKind::Field(id)) => self.complete_field(proto, id, features),
            _ => {}
        }
        Ok(())
    }

    fn complete_field(&mut self, proto: &FieldDescriptorProto, id: FieldId, features: Features) {
        let mut field = self.symbols[id];
        let in_map = [field.owner, field.message()].into_iter().flatten().any(|it| self.symbols[it].is_map_entry);
        if field.message().is_some() && features.message_encoding == MessageEncoding::Delimited && !in_map {
            field.field_type = Type::Group;
        }
        let packs = features.repeated_field_encoding == RepeatedFieldEncoding::Packed;
        field.is_packed = field.is_packable() && proto.options.as_ref().and_then(|it| it.packed).unwrap_or(packs);
        let always_has_presence = field.message().is_some() || field.is_extension || field.oneof.is_some();
        field.has_presence =
            !field.is_repeated && (always_has_presence || features.field_presence != FieldPresence::Implicit);
        if let Some(options) = &proto.options {
            field.is_source_only = options.retention == Some(OptionRetention::Source);
            field.option_targets = options.targets.iter().fold(0, |bits, &target| bits | 1 << target as u16);
            field.lifetime = lifetime(options.feature_support.as_ref());
        }
        let is_required =
            proto.label == Some(Label::Required) || features.field_presence == FieldPresence::LegacyRequired;
        if let Some(owner) = field.owner.filter(|_| is_required && !field.is_extension) {
            self.symbols[owner].required.push(id);
        }
        self.symbols[id] = field;
    }
}

fn lifetime(support: Option<&FeatureSupport>) -> Lifetime {
    support.map_or_else(Lifetime::default, |it| Lifetime {
        introduced: it.edition_introduced,
        deprecated: it.edition_deprecated,
        removed: it.edition_removed,
    })
}
