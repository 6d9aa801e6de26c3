//! The rules that the features `enforce_naming_style` and `default_symbol_visibility` turn on.

use std::prelude::rust_2024::*;

use crate::schema::compile::element::{Element, Visit};
use crate::schema::compile::error::{Result, quoted};
use crate::schema::compile::link::Linker;
use crate::schema::compile::paths::{self, file, message};
use crate::schema::compile::symbols::SymbolKind;
use crate::well_known::descriptor::feature_set::EnforceNamingStyle;
use crate::well_known::descriptor::feature_set::visibility_feature::DefaultSymbolVisibility;
use crate::well_known::descriptor::{DescriptorProto, SymbolVisibility};
use crate::wire::MAX_FIELD_NUMBER;

impl Linker<'_, '_> {
    pub(super) fn check_style(&self, element: &Element<'_>, at: Visit<'_>) -> Result {
        let features = self.nodes[at.index].features;
        if let (Element::Message(proto), DefaultSymbolVisibility::Strict) =
            (element, features.default_symbol_visibility)
        {
            check_strict_visibility(proto, at)?;
        }
        if features.enforce_naming_style == EnforceNamingStyle::StyleLegacy {
            return Ok(());
        }
        let (name, step) = match element {
            Element::File(proto) => (proto.package(), file::PACKAGE),
            _ => (element.name(), paths::NAME),
        };
        let (is_fit, style) = match element {
            _ if name.is_empty() => return Ok(()),
            Element::File(_) | Element::Field(_) | Element::Oneof(_) => {
                (is_snake_case(name, u8::is_ascii_lowercase), "lower_snake_case")
            }
            Element::EnumValue(_) => (is_snake_case(name, u8::is_ascii_uppercase), "UPPER_SNAKE_CASE"),
            _ => (name.starts_with(|c: char| c.is_ascii_uppercase()) && !name.contains('_'), "TitleCase"),
        };
        refuse_if!(
            !is_fit,
            at.site(&[step]),
            "{} must be in {style}, unless `features.enforce_naming_style` is `STYLE_LEGACY`",
            quoted(name)
        );
        if features.enforce_naming_style == EnforceNamingStyle::Style2026
            && matches!(element, Element::Field(_) | Element::Oneof(_))
        {
            let is_member = |name| {
                let sibling = self.symbols.child(self.nodes[at.parent].symbol, name).map(|id| self.symbols[id].kind);
                matches!(sibling, Some(SymbolKind::Field(_) | SymbolKind::Oneof))
            };
            let stems = ["has_", "get_", "set_", "clear_"].map(|prefix| name.strip_prefix(prefix));
            let clashes =
                name == "descriptor" || stems.into_iter().chain([name.strip_suffix("_value")]).flatten().any(is_member);
            refuse_if!(
                clashes,
                at.site(&[step]),
                "{} may clash with a generated accessor, which `STYLE2026` forbids",
                quoted(name)
            );
        }
        Ok(())
    }
}

/// A name starts with a letter, and a letter follows each underscore.
fn is_snake_case(name: &str, is_letter: fn(&u8) -> bool) -> bool {
    name.split('_').all(|word| word.as_bytes().first().is_some_and(is_letter))
        && name.bytes().all(|byte| is_letter(&byte) || !byte.is_ascii_alphabetic())
}

/// Nothing nested may be exported, but for the enums of a local top-level message that is only a namespace.
fn check_strict_visibility(proto: &DescriptorProto, at: Visit<'_>) -> Result {
    let export = Some(SymbolVisibility::Export);
    let reserves_all = proto.reserved_range.iter().any(|it| it.start() == 1 && it.end() == MAX_FIELD_NUMBER as i32 + 1);
    let is_namespace = at.parent == 0 && proto.visibility != export && reserves_all;
    let message =
        proto.nested_type.iter().position(|it| it.visibility == export).map(|index| (message::MESSAGE, index));
    let enumeration = proto.enum_type.iter().position(|it| it.visibility == export && !is_namespace);
    match message.or(enumeration.map(|index| (message::ENUM, index))) {
        Some((step, index)) => {
            fail!(Invalid, at.site(&[step, index as i32]), "with `STRICT` visibility, a nested type cannot be exported")
        }
        None => Ok(()),
    }
}
