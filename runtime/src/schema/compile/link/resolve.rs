//! The second pass: looks up the types that fields and methods name, and writes their full names in the descriptor.

use std::prelude::rust_2024::*;

use super::Linker;
use crate::descriptor::names::camel_case;
use crate::schema::compile::element::{Element, Visit};
use crate::schema::compile::error::{Result, Site, quoted};
use crate::schema::compile::paths::{field, method};
use crate::schema::compile::symbols::{FieldId, FieldInfo, MessageId, SymbolId, SymbolKind, Unresolved};
use crate::well_known::descriptor::FieldDescriptorProto;
use crate::well_known::descriptor::field_descriptor_proto::Type;
use crate::wire::MAX_FIELD_NUMBER;

impl Linker<'_, '_> {
    pub(super) fn resolve(&mut self, element: Element<'_>, at: Visit<'_>) -> Result {
        match (element, self.symbols[self.nodes[at.index].symbol].kind) {
            (Element::Field(proto), SymbolKind::Field(id)) => self.resolve_field(proto, id, at),
            (Element::Method(proto), _) => {
                self.resolve_message(proto.input_type.get_or_insert_default(), at, method::INPUT)?;
                self.resolve_message(proto.output_type.get_or_insert_default(), at, method::OUTPUT).map(drop)
            }
            _ => Ok(()),
        }
    }

    fn resolve_field(&mut self, proto: &mut FieldDescriptorProto, id: FieldId, at: Visit<'_>) -> Result {
        let (number, number_site) = (proto.number(), || at.site(&[field::NUMBER]));
        // An extension is held to its extendee's ranges instead, which go further in a MessageSet.
        let is_too_large = number > MAX_FIELD_NUMBER as i32 && proto.extendee.is_none();
        refuse_if!(number < 1 || is_too_large, number_site(), "a field number must be from 1 to {MAX_FIELD_NUMBER}");
        if proto.json_name.is_none() {
            proto.json_name = Some(camel_case(proto.name(), false).collect());
        }
        if let Some(name) = &mut proto.extendee {
            let extendee = self.resolve_message(name, at, field::EXTENDEE)?;
            let is_in_range = self.symbols[extendee].range_of(number).is_some();
            refuse_if!(!is_in_range, number_site(), "{} has no extension range with {number}", quoted(&name[1..]));
            if let Some(other) = self.extensions.insert((extendee, number), id) {
                let other = quoted(self.symbols.full_name(self.symbols[other].symbol));
                fail!(Invalid, number_site(), "the extension {other} has the number {number} already");
            }
            self.symbols[id].owner = Some(extendee);
        }
        let Some(name) = &mut proto.type_name else { return Ok(()) };
        let target = self.resolve_type(name, at, field::TYPE_NAME, SymbolKind::is_type)?;
        let field_type = match target {
            SymbolKind::Message(_) if proto.r#type == Some(Type::Group) => Type::Group,
            SymbolKind::Message(_) => Type::Message,
            SymbolKind::Enum(_) => Type::Enum,
            _ => {
                fail!(Invalid, at.site(&[field::TYPE_NAME]), "{} is {}, not a type", quoted(&name[1..]), target.noun())
            }
        };
        proto.r#type = Some(field_type);
        (self.symbols[id].field_type, self.symbols[id].target) = (field_type, Some(target));
        if let FieldInfo {
            is_extension: true, owner: Some(owner), target: Some(SymbolKind::Message(item)), symbol, ..
        } = self.symbols[id]
            && self.symbols.scope_of(symbol) == self.symbols[item].symbol
        {
            self.symbols.message_set_items.entry((owner, item)).or_insert(symbol);
        }
        Ok(())
    }

    fn resolve_message(&self, name: &mut String, at: Visit<'_>, step: i32) -> Result<MessageId> {
        match self.resolve_type(name, at, step, |_| true)? {
            SymbolKind::Message(id) => Ok(id),
            other => fail!(Invalid, at.site(&[step]), "{} is {}, not a message", quoted(&name[1..]), other.noun()),
        }
    }

    /// Replaces `name`, which is the part `step` of the element, with the full name of what it means.
    fn resolve_type(
        &self,
        name: &mut String,
        at: Visit<'_>,
        step: i32,
        wanted: fn(SymbolKind) -> bool,
    ) -> Result<SymbolKind> {
        let id = self.look_up(self.nodes[at.parent].symbol, name, wanted, || at.site(&[step]))?;
        let symbol = &self.symbols[id];
        let is_local = match symbol.kind {
            SymbolKind::Message(message) => self.symbols[message].is_local,
            SymbolKind::Enum(enumeration) => self.symbols[enumeration].is_local,
            _ => false,
        };
        refuse_if!(
            is_local && symbol.file != self.file,
            at.site(&[step]),
            "{} is local to {}: it needs `export` there",
            quoted(&name),
            quoted(&self.symbols[symbol.file].name)
        );
        *name = self.symbols.reference(id);
        Ok(symbol.kind)
    }

    /// What `name` means inside `scope`, or why it means nothing to this file.
    pub(in crate::schema::compile) fn look_up(
        &self,
        scope: SymbolId,
        name: &str,
        wanted: fn(SymbolKind) -> bool,
        site: impl FnOnce() -> Site,
    ) -> Result<SymbolId> {
        self.symbols.resolve(scope, name, &self.view, wanted).or_else(|failure| match failure {
            Unresolved::Undefined => fail!(Invalid, site(), "{} is not defined", quoted(name)),
            Unresolved::NotImported(symbol) => {
                let file = quoted(&self.symbols[self.symbols[symbol].file].name);
                fail!(Invalid, site(), "{} is defined in {file}, which this file does not import", quoted(name))
            }
            Unresolved::Shadowed(head) => fail!(
                Invalid,
                site(),
                "{} is not defined: its first part means {} here; a dot before the name starts from the top",
                quoted(name),
                quoted(self.symbols.full_name(head))
            ),
        })
    }
}
