//! The first pass: gives each declaration of a file its symbol.

use std::prelude::rust_2024::*;

use super::features::Features;
use super::{Linker, Node};
use crate::schema::compile::element::{Element, Visit};
use crate::schema::compile::error::{Result, Site, quoted};
use crate::schema::compile::paths::{self, file};
use crate::schema::compile::symbols::{
    EnumInfo, FieldInfo, Lifetime, MAX_FULL_NAME, MessageInfo, SymbolId, SymbolKind,
};
use crate::well_known::descriptor::field_descriptor_proto::{Label, Type};
use crate::well_known::descriptor::{DescriptorProto, FieldDescriptorProto};

/// protoc's limits on the name of a package, in bytes and in parts.
const MAX_PACKAGE: (usize, usize) = (511, 101);

impl Linker<'_, '_> {
    pub(super) fn declare(&mut self, element: Element<'_>, at: Visit<'_>) -> Result {
        let symbol = match &element {
            Element::File(proto) => self.declare_package(proto.package(), at)?,
            Element::Range(_) => self.nodes[at.parent].symbol,
            _ => self.declare_named(&element, at)?,
        };
        self.nodes.push(Node { symbol, features: Features::of(self.edition) });
        Ok(())
    }

    fn declare_package(&mut self, name: &str, at: Visit<'_>) -> Result<SymbolId> {
        let (bytes, parts) = MAX_PACKAGE;
        if name.len() > bytes || name.split('.').count() > parts {
            fail!(Limit, at.site(&[file::PACKAGE]), "a package name can have {bytes} bytes and {parts} parts at most");
        }
        let mut package = self.symbols[self.file].package;
        for part in name.split_terminator('.') {
            package = match self.symbols.declare(package, part, self.file) {
                Err(other) if self.symbols[other].kind != SymbolKind::Package => {
                    return self.defined_twice(other, at.site(&[file::PACKAGE]), "");
                }
                Ok(package) | Err(package) => package,
            };
        }
        self.symbols[self.file].package = package;
        Ok(package)
    }

    fn declare_named(&mut self, element: &Element<'_>, at: Visit<'_>) -> Result<SymbolId> {
        let parent = self.nodes[at.parent].symbol;
        let (scope, note) = match element {
            Element::EnumValue(_) => (self.symbols.scope_of(parent), "; enum values share the scope around their enum"),
            _ => (parent, ""),
        };
        if self.symbols[scope].full_len + element.name().len() > MAX_FULL_NAME {
            fail!(Limit, at.site(&[paths::NAME]), "a full name can have {MAX_FULL_NAME} bytes at most");
        }
        let symbol = (self.symbols.declare(scope, element.name(), self.file))
            .or_else(|other| self.defined_twice(other, at.site(&[paths::NAME]), note))?;
        self.symbols[symbol].kind = match (element, self.symbols[parent].kind) {
            (Element::Message(proto), _) => SymbolKind::Message(self.symbols.add_message(message_info(proto, symbol))),
            (Element::Field(proto), parent) => {
                SymbolKind::Field(self.symbols.add_field(field_info(proto, symbol, parent)))
            }
            (Element::Enum(proto), _) => {
                let first_number = proto.value.first().map_or(0, |value| value.number());
                SymbolKind::Enum(self.symbols.add_enum(EnumInfo {
                    symbol,
                    first_number,
                    is_closed: false,
                    value_lifetimes: Lifetime::default(),
                    is_local: false,
                }))
            }
            (Element::EnumValue(proto), SymbolKind::Enum(owner)) => SymbolKind::EnumValue(owner, proto.number()),
            (Element::Service(_), _) => SymbolKind::Service,
            (Element::Method(_), _) => SymbolKind::Method,
            _ => SymbolKind::Oneof,
        };
        Ok(symbol)
    }

    fn defined_twice<T>(&self, other: SymbolId, site: Site, note: &str) -> Result<T> {
        let (name, other) = (quoted(self.symbols.full_name(other)), &self.symbols[other]);
        let noun = other.kind.noun();
        refuse_if!(other.file == self.file, site, "{name} is already defined as {noun}{note}");
        fail!(Invalid, site, "{name} is already defined as {noun}, in {}{note}", quoted(&self.symbols[other.file].name))
    }
}

fn message_info(proto: &DescriptorProto, symbol: SymbolId) -> MessageInfo {
    let mut extension_ranges: Vec<_> = proto.extension_range.iter().map(|it| (it.start()..it.end(), false)).collect();
    extension_ranges.sort_unstable_by_key(|(range, _)| range.start);
    let mut reserved_names = proto.reserved_name.clone();
    reserved_names.sort_unstable();
    MessageInfo {
        symbol,
        extension_ranges,
        reserved_names,
        required: Vec::new(),
        is_map_entry: proto.options.as_ref().is_some_and(|options| options.map_entry()),
        is_message_set: false,
        is_local: false,
    }
}

/// What depends on names or on options is filled in by later passes.
fn field_info(proto: &FieldDescriptorProto, symbol: SymbolId, parent: SymbolKind) -> FieldInfo {
    FieldInfo {
        symbol,
        number: proto.number(),
        field_type: proto.r#type.unwrap_or(Type::Message),
        target: None,
        owner: if let SymbolKind::Message(message) = parent { Some(message) } else { None },
        oneof: proto.oneof_index,
        is_extension: proto.extendee.is_some(),
        is_repeated: proto.label == Some(Label::Repeated),
        is_packed: false,
        has_presence: true,
        is_source_only: false,
        option_targets: 0,
        lifetime: Lifetime::default(),
    }
}
