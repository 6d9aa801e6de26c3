//! The rules for one field or extension.

use std::ops::RangeInclusive;
use std::prelude::rust_2024::*;

use super::check_support;
use crate::descriptor::names::{SCALAR_TYPES, camel_case};
use crate::schema::compile::builtin;
use crate::schema::compile::element::{OPTIONS_MESSAGES, Visit};
use crate::schema::compile::error::{Result, quoted};
use crate::schema::compile::link::Linker;
use crate::schema::compile::paths::field;
use crate::schema::compile::symbols::{FieldInfo, MessageId};
use crate::well_known::descriptor::feature_set::{FieldPresence, RepeatedFieldEncoding};
use crate::well_known::descriptor::field_descriptor_proto::{Label, Type};
use crate::well_known::descriptor::field_options::JsType;
use crate::well_known::descriptor::{Edition, FeatureSet, FieldDescriptorProto, FieldOptions};

/// The numbers that protobuf keeps for its own implementations.
const IMPLEMENTATION_NUMBERS: RangeInclusive<i32> = 19_000..=19_999;

impl Linker<'_, '_> {
    pub(super) fn check_field(&self, proto: &FieldDescriptorProto, info: &FieldInfo, at: Visit<'_>) -> Result {
        refuse_if!(
            IMPLEMENTATION_NUMBERS.contains(&info.number),
            at.site(&[field::NUMBER]),
            "the numbers from 19000 to 19999 are reserved for protobuf itself"
        );
        if let Some(default) = &proto.default_value {
            self.check_default(default, info, at)?;
        }
        if let Some(enumeration) = info.enumeration().map(|id| &self.symbols[id]) {
            let site = || at.site(&[field::TYPE_NAME]);
            let needs_open = self.edition == Edition::Proto3 || !(info.has_presence || info.is_repeated);
            refuse_if!(
                enumeration.is_closed && needs_open,
                site(),
                "{} is a closed enum, which a field of proto3 or with implicit presence cannot hold",
                quoted(self.symbols.full_name(enumeration.symbol))
            );
            let (field, values) = (info.lifetime, enumeration.value_lifetimes);
            let precedes = |first: Option<Edition>, second| first.is_some() && first < second;
            refuse_if!(
                precedes(values.introduced, field.introduced)
                    || precedes(field.deprecated, values.deprecated)
                    || precedes(field.removed, values.removed),
                site(),
                "the `feature_support` of a value of this enum goes beyond that of the field"
            );
            let is_in_map = info.owner.is_some_and(|owner| self.symbols[owner].is_map_entry);
            refuse_if!(
                is_in_map && enumeration.first_number != 0,
                site(),
                "an enum in a map must have 0 as its first value"
            );
        }
        if let Some(entry) = self.map_entry(info).map(|id| &self.symbols[self.symbols[id].symbol]) {
            let is_its_map = info.is_repeated
                && entry.parent == info.owner.map(|owner| self.symbols[owner].symbol)
                && camel_case(proto.name(), true).chain("Entry".chars()).eq(entry.name.chars());
            refuse_if!(
                !is_its_map,
                at.site(&[field::TYPE_NAME]),
                "the entry of a map cannot be named: write `map<K, V>`"
            );
        }
        if let Some(extendee) = info.owner.filter(|_| info.is_extension) {
            self.check_extension(proto, info, extendee, at)?;
        }
        proto.options.as_ref().map_or(Ok(()), |options| self.check_options(options, info, at))
    }

    fn map_entry(&self, info: &FieldInfo) -> Option<MessageId> {
        info.message().filter(|&id| self.symbols[id].is_map_entry)
    }

    fn check_default(&self, default: &str, info: &FieldInfo, at: Visit<'_>) -> Result {
        let site = at.site(&[field::DEFAULT]);
        refuse_if!(self.edition == Edition::Proto3, site, "proto3 has no defaults");
        refuse_if!(info.is_repeated, site, "a repeated field cannot have a default");
        refuse_if!(info.message().is_some(), site, "a message field cannot have a default");
        refuse_if!(!info.has_presence, site, "a field with implicit presence cannot have a default");
        if let Some(id) = info.enumeration().filter(|&id| self.symbols.enum_number(id, default).is_none()) {
            let name = quoted(self.symbols.full_name(self.symbols[id].symbol));
            fail!(Invalid, site, "the enum {name} has no value {}", quoted(default));
        }
        Ok(())
    }

    fn check_extension(&self, proto: &FieldDescriptorProto, info: &FieldInfo, id: MessageId, at: Visit<'_>) -> Result {
        let (symbols, extendee) = (&*self.symbols, &self.symbols[id]);
        let site = || at.site(&[field::EXTENDEE]);
        let is_required = proto.label == Some(Label::Required)
            || self.nodes[at.index].features.field_presence == FieldPresence::LegacyRequired;
        refuse_if!(is_required, at.site(&[]), "an extension cannot be required");
        refuse_if!(
            !camel_case(proto.name(), false).eq(proto.json_name().chars()),
            at.site(&[field::JSON_NAME]),
            "an extension cannot have a `json_name`"
        );
        refuse_if!(
            extendee.is_message_set && (info.is_repeated || info.field_type != Type::Message),
            at.site(&[]),
            "an extension of a MessageSet must be an optional message"
        );
        refuse_if!(
            symbols[self.file].is_lite && !symbols[symbols[extendee.symbol].file].is_lite,
            site(),
            "a file with `optimize_for = LITE_RUNTIME` can extend only the messages of such files"
        );
        let is_option = OPTIONS_MESSAGES.contains(&proto.extendee().trim_start_matches('.'));
        refuse_if!(
            self.edition == Edition::Proto3 && !is_option,
            site(),
            "proto3 has extensions only for custom options"
        );

        // protoc does not hold the extensions of descriptor.proto to its declarations.
        if symbols[symbols[extendee.symbol].file].name == builtin::DESCRIPTOR {
            return Ok(());
        }
        let Some(declared) = symbols.declarations.get(&(id, info.number)) else {
            let must_be_declared =
                extendee.range_of(info.number).is_some_and(|range| extendee.extension_ranges[range].1);
            refuse_if!(must_be_declared, site(), "the extension range must have a declaration for {}", info.number);
            return Ok(());
        };
        refuse_if!(declared.reserved(), site(), "the extension range declares {} as reserved", info.number);
        let scalar = SCALAR_TYPES.iter().find(|&&(_, scalar)| scalar == info.field_type);
        refuse_if!(
            declared.full_name() != symbols.reference(info.symbol)
                || declared.r#type() != scalar.map_or(proto.type_name(), |(scalar, _)| scalar.name())
                || declared.repeated() != info.is_repeated,
            site(),
            "the extension range declares {} as {}, of the {}type {}",
            info.number,
            quoted(declared.full_name()),
            if declared.repeated() { "repeated " } else { "" },
            quoted(declared.r#type())
        );
        Ok(())
    }

    fn check_options(&self, options: &FieldOptions, info: &FieldInfo, at: Visit<'_>) -> Result {
        let site = || at.site(&[field::OPTIONS]);
        refuse_if!(
            options.packed.is_some() && self.edition >= Edition::Edition2023,
            site(),
            "editions have no `packed`: set `features.repeated_field_encoding`"
        );
        refuse_if!(
            options.packed() && !info.is_packable(),
            site(),
            "only a repeated number, bool or enum can be packed"
        );
        refuse_if!(
            options.ctype.is_some() && self.edition >= Edition::Edition2024,
            site(),
            "edition 2024 has no `ctype`: set `features.(pb.cpp).string_type`"
        );
        let is_lazy = options.lazy() || options.unverified_lazy();
        refuse_if!(is_lazy && info.field_type != Type::Message, site(), "only a length-prefixed message can be lazy");
        refuse_if!(options.unverified_lazy() && info.is_extension, site(), "an extension cannot be `unverified_lazy`");
        let is_wide =
            matches!(info.field_type, Type::Int64 | Type::Uint64 | Type::Sint64 | Type::Fixed64 | Type::Sfixed64);
        refuse_if!(options.jstype() != JsType::Normal && !is_wide, site(), "only a 64-bit integer can have a `jstype`");
        check_support(options.feature_support.as_ref(), at)?;
        // The key and the value of a map have the map's features, whether or not those apply to them.
        let is_in_map = info.owner.is_some_and(|owner| self.symbols[owner].is_map_entry);
        match options.features.as_ref().filter(|_| !is_in_map).and_then(|features| self.unfit_feature(features, info)) {
            Some(cause) => fail!(Invalid, site(), "{cause}"),
            None => Ok(()),
        }
    }

    /// Why one of the features that a field sets does not apply to it.
    fn unfit_feature(&self, features: &FeatureSet, info: &FieldInfo) -> Option<&'static str> {
        let entry = self.map_entry(info);
        let members = ["key", "value"].into_iter().filter_map(|name| self.symbols.field_named(entry?, name));
        let has_strings = members.map(|id| &self.symbols[id]).chain([info]).any(|it| it.field_type == Type::String);
        let rules = [
            (
                features.field_presence.is_some() && (info.oneof.is_some() || info.is_repeated || info.is_extension),
                "a repeated field, an extension or a field of a oneof cannot set `field_presence`",
            ),
            (
                features.field_presence == Some(FieldPresence::Implicit) && info.message().is_some(),
                "a message field cannot have implicit presence",
            ),
            (
                features.repeated_field_encoding.is_some() && !info.is_repeated,
                "only a repeated field can set `repeated_field_encoding`",
            ),
            (
                features.repeated_field_encoding == Some(RepeatedFieldEncoding::Packed) && !info.is_packable(),
                "only a repeated number, bool or enum can be packed",
            ),
            (features.utf8_validation.is_some() && !has_strings, "only a string field can set `utf8_validation`"),
            (
                features.message_encoding.is_some() && (info.message().is_none() || entry.is_some()),
                "only a message field can set `message_encoding`",
            ),
        ];
        rules.into_iter().find_map(|(is_broken, cause)| is_broken.then_some(cause))
    }
}
