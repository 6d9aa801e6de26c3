//! Writes the types that hold fields: messages, oneofs and extensions.

use std::rc::Rc;
use std::{format, iter, prelude::rust_2024::*, vec};

use super::super::identifiers::derived;
use super::super::members::{Member, Members};
use super::{Emitter, Item, Scope, Setting, Target, naming, note_variants, ranges, string_literal};
use crate::descriptor::def::{MAX_FIELD_NUMBER, MAX_MESSAGE_SET_NUMBER};
use crate::reflect::{ExtensionDescriptor, FieldDescriptor, MessageDescriptor, OneofDescriptor};

impl<'t, 'p> Emitter<'t, 'p> {
    pub(super) fn message(&self, scope: &mut Scope<'t>, message: MessageDescriptor<'p>) {
        scope.docs(message.docs(), message.is_deprecated());
        let name = self.derive(scope, Item::Message(message), "Message");
        let max = if message.is_message_set() { MAX_MESSAGE_SET_NUMBER } else { MAX_FIELD_NUMBER };
        let mut options = naming(message.package(), &message.name_in_package(), name.trim_end_matches("<'a>"));
        options.extend(self.source(scope, &message.full_name(), message.file_name(), message.parent().is_some()));
        options.extend(ranges("reserved", message.reserved_ranges(), max, message.reserved_names()));
        options.extend(ranges("extensions", message.extension_ranges(), max, iter::empty()));
        options.extend(message.is_message_set().then(|| "message_set".into()));
        options.extend(message.has_json_conflicts().then(|| "legacy_json_conflicts".into()));
        options.extend(self.method_options(message));
        options.extend((self.options.serde && self.importer.serde_feature.is_none()).then(|| "serde".into()));
        scope.attribute("message", &options);
        if let Some(feature) = &self.importer.serde_feature {
            scope.line(&format!(
                "#[cfg_attr(feature = {}, {}(serde))]",
                string_literal(feature),
                scope.spelling("message")
            ));
        }

        let members = self.members(message);
        let mut in_order = members.in_order.clone();
        // prost has oneofs last, and a derived `Serialize` or `Ord` follows the order.
        in_order.sort_by_key(|member| self.options.prost_compatible && matches!(member, Member::Oneof(_)));
        scope.block(&format!("pub struct {name}"), |scope| {
            for member in &in_order {
                let rust_type = match *member {
                    Member::Field(field) => {
                        self.field_attributes(scope, field, &members);
                        self.field_type(scope, field)
                    }
                    Member::Oneof(oneof) => self.oneof_field(scope, oneof, &members),
                };
                scope.line(&format!("pub {}: {rust_type},", members.name_of(*member)));
            }
            if !self.layout.keeps_unknown(message) {
                return;
            }
            let unknown = if self.options.borrowed {
                scope.runtime("UnknownFieldsRef") + "<'a>"
            } else {
                scope.runtime("UnknownFields")
            };
            scope.line(match message.extension_ranges() {
                [] => "/// Fields that the schema does not declare.",
                _ => "/// Extensions, and fields that the schema does not declare.",
            });
            scope.attribute("field", &["unknown".into()]);
            scope.line(&format!("pub {}: {unknown},", members.unknown));
        });
        if self.options.prost_compatible {
            self.prost_methods(scope, &name, &members);
        }
        if self.has_own_default(message) {
            self.own_default(scope, &name, message, &members);
        }
    }

    pub(super) fn oneof(&self, scope: &mut Scope<'t>, oneof: OneofDescriptor<'p>) {
        let parent = oneof.containing_message();
        let members = self.members(parent);
        let fallback = format!("The member of `{}` that is set.", oneof.name());
        scope.docs(if oneof.docs().trim().is_empty() { &fallback } else { oneof.docs() }, false);
        let name = self.derive(scope, Item::Oneof(oneof), "Oneof");
        let mut options = Vec::new();
        if self.options.oneofs_name_parent() {
            options.push(format!("parent = {}", self.type_of(scope, Item::Message(parent))));
            options.push(format!("field = {}", members.name_of(Member::Oneof(oneof))));
        }
        options.extend(parent.has_json_conflicts().then(|| "legacy_json_conflicts".into()));
        options.extend(self.method_options(parent));
        scope.attribute("oneof", &options);

        let fields = members.of_oneof(oneof);
        let variants: Vec<_> = fields.iter().map(|field| members.name_of(Member::Field(*field)).to_owned()).collect();
        note_variants(scope, &name, &variants);
        scope.block(&format!("pub enum {name}"), |scope| {
            for (field, variant) in iter::zip(fields, variants) {
                self.field_attributes(scope, *field, &members);
                let rust_type = self.value_type(scope, *field);
                scope.line(&format!("{variant}({rust_type}),"));
            }
        });
    }

    pub(super) fn extension(&self, scope: &mut Scope<'t>, extension: ExtensionDescriptor<'p>) {
        let (field, holder) = (extension.field(), extension.holder());
        scope.docs(field.docs(), field.is_deprecated());
        let name = self.derive(scope, Item::Extension(extension), "Extension");
        let mut options = vec![format!("extends = {}", self.type_of(scope, Item::Message(extension.extendee())))];
        let implied = derived::variant_stem(name.trim_end_matches("<'a>"));
        options.extend(naming(holder.package(), &holder.name_in_package(), &implied));
        options.extend(self.source(scope, &holder.full_name(), holder.file_name(), false));
        scope.attribute("extension", &options);
        let (options, rust_type) = (self.field_options(scope, field, field.name()), self.field_type(scope, field));
        let attributes = self.rules.attributes(&[Setting::FieldAttribute], Target::Field(field));
        let attributes: String = attributes.iter().flat_map(|attribute| [attribute, " "]).collect();
        scope.line(&format!("pub struct {name}(#[field({})] {attributes}pub {rust_type});", options.join(", ")));
    }

    /// Writes what goes before a struct's field or a oneof's variant.
    fn field_attributes(&self, scope: &mut Scope<'t>, field: FieldDescriptor<'p>, members: &Members<'p>) {
        scope.docs(field.docs(), field.is_deprecated());
        let member = Member::Field(field);
        let mut options = self.field_options(scope, field, &members.implied_name(member));
        options.extend(members.accessor_of(member).map(|stem| format!("accessor = {stem}")));
        scope.attribute("field", &options);
        scope.verbatim(&self.rules.attributes(&[Setting::FieldAttribute], Target::Field(field)));
    }

    /// Writes what goes before the field that holds a oneof, and gives its type.
    fn oneof_field(&self, scope: &mut Scope<'t>, oneof: OneofDescriptor<'p>, members: &Members<'p>) -> String {
        scope.docs(oneof.docs(), false);
        let numbers: Vec<_> = oneof.fields().map(|field| field.number().to_string()).collect();
        let mut options = vec![format!("oneof({})", numbers.join(", "))];
        options.extend(naming("", oneof.name(), &members.implied_name(Member::Oneof(oneof))));
        scope.attribute("field", &options);
        scope.verbatim(&self.rules.attributes(&[Setting::FieldAttribute], Target::Item(Item::Oneof(oneof))));
        format!("{}<{}>", scope.option(), self.type_of(scope, Item::Oneof(oneof)))
    }

    /// The options that choose the methods of a message, which its oneofs repeat.
    fn method_options(&self, message: MessageDescriptor<'p>) -> impl Iterator<Item = String> {
        let builder = match self.options.has_builders() {
            true => self.tree.builder_of(message).map(|name| format!("builder = {name}")),
            false => Some("no_builder".into()),
        };
        builder.into_iter().chain(self.options.prost_compatible.then(|| "no_accessors".into()))
    }

    /// A message and each of its oneofs need the same names, so they are worked out once.
    fn members(&self, message: MessageDescriptor<'p>) -> Rc<Members<'p>> {
        self.members.borrow_mut().entry(message).or_insert_with(|| Members::new(message).into()).clone()
    }
}
