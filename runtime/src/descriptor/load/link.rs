//! The second pass: builds fields, extensions and methods, now that every name is known.

use alloc::format;
use alloc::{borrow::Cow, string::String, vec, vec::Vec};

use super::{Context, Features, Loader, Pending, Result};
use crate::descriptor::def::{
    DefaultDef, FieldDef, FieldRulesDef, KindDef, Link, MAX_FIELD_NUMBER, MessageDef, MethodDef, Names, OneofDef,
    count_required,
};
use crate::descriptor::error::shown;
use crate::descriptor::index::{self, IndexEntry};
use crate::descriptor::names::{SCALAR_TYPES, camel_case, covers, join, split};
use crate::descriptor::pool::Symbol;
use crate::descriptor::{DefaultValue, Scalar, SchemaError, SchemaErrorKind, Shape, Syntax, WellKnown, literal};
use crate::well_known::descriptor::feature_set::FieldPresence;
use crate::well_known::descriptor::field_descriptor_proto::{Label, Type};
use crate::well_known::descriptor::{DescriptorProto, FieldDescriptorProto, ServiceDescriptorProto};

/// A reference to a type: the file that it is in, and the full name of the field or method that makes it.
#[derive(Clone, Copy)]
struct Site<'s> {
    file: u32,
    element: &'s str,
}

/// The type of a field, before maps are told from lists.
enum Target {
    Kind(KindDef),
    MapEntry(u32),
}

impl<'a> Loader<'a> {
    pub(super) fn link(&mut self) -> Result {
        let (messages, extensions) = (core::mem::take(&mut self.messages), core::mem::take(&mut self.extensions));
        let services = core::mem::take(&mut self.services);
        self.link_each(messages, Self::link_message)?;
        self.link_each(extensions, Self::link_extension)?;
        self.link_each(services, Self::link_service)
    }

    fn link_each<T>(&mut self, all: Vec<Pending<'a, T>>, link: fn(&mut Self, &Pending<'a, T>) -> Result) -> Result {
        all.iter().try_for_each(|pending| {
            link(self, pending).map_err(|error| error.in_file(&self.pool.files[pending.context.file as usize].name))
        })
    }

    fn link_message(&mut self, &Pending { proto, index, ref context }: &Pending<'a, DescriptorProto>) -> Result {
        let (mut oneofs, slots) = self.oneofs(proto, context)?;
        let message = &self.pool.messages[index as usize];
        let mut fields = Vec::with_capacity(proto.field.len());
        for (position, field) in proto.field.iter().enumerate() {
            let element = &join(&context.full_name, field.name());
            let (oneof, features) = field.oneof_index.map_or((None, context.features), |slot| slots[slot as usize]);
            let mut def =
                self.field(field, Site { file: context.file, element }, features, field.oneof_index.is_some())?;
            if field.extendee.is_some() {
                refuse!(element, "only an extension can have an extendee");
            }
            check_number(message, &def, element)?;
            def.oneof = oneof;
            def.position = (position as u32, 0);
            def.docs = self.member_docs(context, DescriptorProto::FIELD_FIELD_NUMBER, position);
            fields.push(def);
        }

        fields.sort_by_key(|field| field.number);
        if let Some([a, b]) = fields.windows(2).find(|pair| pair[0].number == pair[1].number) {
            refuse!(Conflict: join(&context.full_name, &b.name), "`{}` already has the number {}", shown(&a.name), a.number);
        }
        for (index, field) in (0..).zip(&fields) {
            field.oneof.into_iter().for_each(|oneof| oneofs[oneof as usize].members.to_mut().push(index));
        }
        let by_name = index::of_names(fields.iter().map(|field| &*field.name));
        let by_json_name = index::of_names(fields.iter().map(|field| &*field.json_name));
        for (field, entries) in fields.iter_mut().zip(by_name.into_iter().zip(by_json_name)) {
            (field.by_name, field.by_json_name) = entries;
        }
        #[allow(deprecated, reason = "schemas still set it")]
        let unchecked = proto.options().deprecated_legacy_json_field_conflicts();
        if !unchecked {
            check_json_names(fields.iter().map(|holder| &fields[holder.by_json_name.place as usize]), context)?;
        }

        let message = &mut self.pool.messages[index as usize];
        message.well_known = WellKnown::recognize(&context.full_name, &fields);
        message.required = count_required(&fields);
        (message.fields, message.oneofs) = (Cow::Owned(fields), Cow::Owned(oneofs));
        message.json_conflicts = crate::descriptor::MessageDescriptor { def: message, pool: None }.has_json_conflicts();
        message.make_json_keys();
        Ok(())
    }

    /// The real oneofs, still without members; and for each declared one, its index if it is real, and its features.
    #[allow(clippy::type_complexity)]
    fn oneofs(
        &self,
        proto: &DescriptorProto,
        context: &Context,
    ) -> Result<(Vec<OneofDef>, Vec<(Option<u32>, Features)>)> {
        let mut uses = vec![(0_u32, false); proto.oneof_decl.len()];
        for field in &proto.field {
            let Some(slot) = field.oneof_index else { continue };
            let Some((count, invented)) = usize::try_from(slot).ok().and_then(|slot| uses.get_mut(slot)) else {
                refuse!(join(&context.full_name, field.name()), "its message has no oneof of index {slot}");
            };
            *count += 1;
            *invented |= field.proto3_optional();
        }
        let (mut oneofs, mut slots) = (Vec::new(), Vec::new());
        for (position, (oneof, (count, invented))) in proto.oneof_decl.iter().zip(uses).enumerate() {
            let element = join(&context.full_name, oneof.name());
            if count == 0 {
                refuse!(element, "a oneof needs at least one field");
            }
            if invented && count > 1 {
                refuse!(element, "a proto3 `optional` field must be alone in its oneof");
            }
            let features = context.features.with(oneof.options().features.as_ref(), &element)?;
            slots.push(((!invented).then_some(oneofs.len() as u32), features));
            if !invented {
                let docs = self.member_docs(context, DescriptorProto::ONEOF_DECL_FIELD_NUMBER, position);
                oneofs.push(OneofDef { name: Cow::Owned(oneof.name().into()), docs, members: Cow::Borrowed(&[]) });
            }
        }
        Ok((oneofs, slots))
    }

    fn link_extension(&mut self, &Pending { proto, index, ref context }: &Pending<'a, FieldDescriptorProto>) -> Result {
        let element = &context.full_name;
        let site = Site { file: context.file, element };
        // An extension has presence, whatever its file's default.
        let mut field =
            self.field(proto, site, Features { presence: FieldPresence::Explicit, ..context.features }, false)?;
        field.docs = self.pool.messages[index as usize].header.docs.clone();
        let extendee = self.message_named(proto.extendee(), site)?;
        let target = self.pool.message_at(extendee);
        let (name, number) = (shown(target.full_name()), proto.number());
        if !matches!(field.shape, Shape::Optional | Shape::Repeated { .. }) || proto.oneof_index.is_some() {
            refuse!(element, "an extension must be optional or repeated, and cannot be a map or in a oneof");
        }
        if !target.is_extension_number(field.number) {
            refuse!(element, "{number} is not in an extension range of {name}");
        }
        if target.is_message_set() && !matches!((field.shape, field.kind), (Shape::Optional, KindDef::Message(_))) {
            refuse!(element, "an extension of the MessageSet {name} must be an optional message");
        }
        // protoc only warns if the other is in another file. The first keeps the number.
        let other = *self.pool.extension_numbers.entry((extendee, field.number)).or_insert(index);
        if other != index && self.pool.message_at(other).file() == Some(self.pool.file_at(context.file)) {
            refuse!(Conflict: element, "{:?} already extends {name} with the number {number}", self.pool.message_at(other));
        }
        let holder = &mut self.pool.messages[index as usize];
        (holder.extendee, holder.fields) = (Some(Link::Loaded(extendee)), Cow::Owned(vec![field]));
        Ok(())
    }

    fn link_service(&mut self, &Pending { proto, index, ref context }: &Pending<'a, ServiceDescriptorProto>) -> Result {
        let methods = proto.method.iter().enumerate().map(|(position, method)| {
            let site = Site { file: context.file, element: &join(&context.full_name, method.name()) };
            Ok(MethodDef {
                name: Cow::Owned(method.name().into()),
                input: Link::Loaded(self.message_named(method.input_type(), site)?),
                output: Link::Loaded(self.message_named(method.output_type(), site)?),
                client_streaming: method.client_streaming(),
                server_streaming: method.server_streaming(),
                docs: self.member_docs(context, ServiceDescriptorProto::METHOD_FIELD_NUMBER, position),
                deprecated: method.options().deprecated(),
            })
        });
        self.pool.services[index as usize].methods = Cow::Owned(methods.collect::<Result<_>>()?);
        Ok(())
    }

    /// A field or extension, without its docs and its place in a message. The caller checks its number.
    fn field(&self, proto: &FieldDescriptorProto, site: Site<'_>, outer: Features, in_oneof: bool) -> Result<FieldDef> {
        let element = site.element;
        let features = outer.with(proto.options().features.as_ref(), element)?;
        let label = proto.label.unwrap_or(Label::Optional);
        if proto.unknown.iter().any(|field| field.number == FieldDescriptorProto::LABEL_FIELD_NUMBER) {
            refuse!(element, "its label is unknown");
        }
        if in_oneof && label != Label::Optional {
            refuse!(element, "a member of a oneof cannot be repeated or required");
        }
        if features.syntax == Syntax::Proto3
            && (label == Label::Required || proto.r#type == Some(Type::Group) || proto.default_value.is_some())
        {
            refuse!(element, "proto3 has no required fields, groups or defaults");
        }

        let (kind, shape) = match self.target(proto, site)? {
            Target::MapEntry(_) if label != Label::Repeated => {
                refuse!(element, "a map entry can be used only by a map")
            }
            Target::MapEntry(entry) => match self.map_entries[entry as usize].take() {
                Some(entry) => self.map(entry, site)?,
                None => refuse!(element, "another field already uses its map entry"),
            },
            Target::Kind(kind) => {
                let is_message = matches!(kind, KindDef::Message(_) | KindDef::Group(_));
                let packed = proto.options().packed;
                if packed == Some(true) && !(label == Label::Repeated && kind.is_packable()) {
                    refuse!(element, "only a list of numbers, bools or enums can be packed");
                }
                let shape = match (label, features.presence) {
                    (Label::Repeated, _) => {
                        Shape::Repeated { packed: kind.is_packable() && packed.unwrap_or(features.packed) }
                    }
                    _ if in_oneof || proto.proto3_optional() => Shape::Optional,
                    (Label::Required, _) | (_, FieldPresence::LegacyRequired) => Shape::Required,
                    (_, FieldPresence::Implicit) if !is_message => Shape::Implicit,
                    _ => Shape::Optional,
                };
                match kind {
                    KindDef::Message(link) if features.delimited => (KindDef::Group(link), shape),
                    _ => (kind, shape),
                }
            }
        };
        if shape == Shape::Implicit && kind.resolve(Some(&self.pool)).as_enum().is_some_and(|kind| kind.is_closed()) {
            refuse!(element, "a field of a closed enum needs explicit presence");
        }

        let json_name = proto.json_name.clone().unwrap_or_else(|| camel_case(proto.name(), false).collect::<String>());
        if json_name.contains('\0') {
            refuse!(element, "a JSON name cannot hold a NUL");
        }
        Ok(FieldDef {
            name: Cow::Owned(proto.name().into()),
            json_name: Cow::Owned(json_name),
            number: proto.number() as u32,
            kind,
            shape,
            oneof: None,
            default: proto.default_value.as_ref().map(|text| self.default(text, kind, shape, element)).transpose()?,
            position: (0, 0),
            docs: Cow::Borrowed(""),
            aliases: Names::Static(&[]),
            any_types: &[],
            by_name: IndexEntry::BLANK,
            by_json_name: IndexEntry::BLANK,
            rules: FieldRulesDef::NONE,
            checks_utf8: features.checks_utf8,
            redacted: proto.options().debug_redact(),
            deprecated: proto.options().deprecated(),
        })
    }

    fn default(&self, text: &str, kind: KindDef, shape: Shape, element: &str) -> Result<DefaultDef> {
        let default = match (kind, shape) {
            (KindDef::Scalar(scalar), Shape::Optional | Shape::Required) => literal::parse(text, scalar),
            (KindDef::Enum(Link::Loaded(index)), Shape::Optional | Shape::Required) => {
                let value = self.pool.enum_at(index).value_by_name(text);
                value.map(|value| DefaultDef::Plain(DefaultValue::Enum(value.number())))
            }
            _ => refuse!(element, "only a scalar or enum with explicit presence can have a default"),
        };
        let Some(default) = default else {
            refuse!(element, "the default `{}` is not a value of {}", shown(text), kind.resolve(Some(&self.pool)));
        };
        Ok(default)
    }

    fn map(&self, entry: &DescriptorProto, site: Site<'_>) -> Result<(KindDef, Shape)> {
        let part = |number| entry.field.iter().find(|part| part.number() == number && part.label() == Label::Optional);
        let (Some(key), Some(value)) = (if entry.field.len() == 2 { (part(1), part(2)) } else { (None, None) }) else {
            refuse!(site.element, "a map entry must have just a key and a value, optional and numbered 1 and 2");
        };
        let key = match self.target(key, site)? {
            Target::Kind(KindDef::Scalar(key)) if !matches!(key, Scalar::Float | Scalar::Double | Scalar::Bytes) => key,
            _ => refuse!(site.element, "the keys of a map must be integers, bools or strings"),
        };
        match self.target(value, site)? {
            Target::MapEntry(_) | Target::Kind(KindDef::Group(_)) => {
                refuse!(site.element, "the values of a map cannot be maps or groups")
            }
            Target::Kind(kind) => Ok((kind, Shape::Map { key })),
        }
    }

    fn target(&self, proto: &FieldDescriptorProto, site: Site<'_>) -> Result<Target> {
        let name = proto.type_name();
        if let Some(&(scalar, _)) = SCALAR_TYPES.iter().find(|(_, tag)| proto.r#type == Some(*tag)) {
            if !name.is_empty() {
                refuse!(site.element, "it is a {}, and also names the type `{}`", scalar.name(), shown(name));
            }
            return Ok(Target::Kind(KindDef::Scalar(scalar)));
        }
        Ok(match (self.type_named(name, site)?, proto.r#type) {
            (Symbol::MapEntry(index), None | Some(Type::Message)) => Target::MapEntry(index),
            (Symbol::Message(index), None | Some(Type::Message)) => Target::Kind(KindDef::Message(Link::Loaded(index))),
            (Symbol::Message(index), Some(Type::Group)) => Target::Kind(KindDef::Group(Link::Loaded(index))),
            (Symbol::Enum(index), None | Some(Type::Enum)) => Target::Kind(KindDef::Enum(Link::Loaded(index))),
            (other, _) => refuse!(site.element, "`{}` is {}, which it cannot hold", shown(name), other.noun()),
        })
    }

    fn message_named(&self, name: &str, site: Site<'_>) -> Result<u32> {
        match self.type_named(name, site)? {
            Symbol::Message(index) => Ok(index),
            other => refuse!(site.element, "`{}` is {}, not a message", shown(name), other.noun()),
        }
    }

    fn type_named(&self, name: &str, site: Site<'_>) -> Result<Symbol> {
        if name.is_empty() {
            refuse!(site.element, "its type is missing or unknown");
        }
        let imports = &self.files[site.file as usize].imports;
        let visible = |symbol: Symbol, file: u32| {
            symbol == Symbol::Package
                || file == site.file
                || self.files[file as usize].passed_on
                || imports.binary_search(&file).is_ok()
        };
        let scope = split(site.element).0;
        if let Some((symbol, _)) = self.pool.resolve(scope, name, Symbol::is_type, visible) {
            return Ok(symbol);
        }
        match self.pool.resolve(scope, name, Symbol::is_type, |_, _| true) {
            Some((_, file)) => {
                let file = shown(&self.pool.files[file as usize].name);
                refuse!(Import: site.element, "`{}` is in {file}, which is not imported", shown(name))
            }
            None => refuse!(Undefined: site.element, "the type `{}` is not defined", shown(name)),
        }
    }
}

fn check_number(message: &MessageDef, field: &FieldDef, element: &str) -> Result {
    let number = field.number;
    if !(1..=MAX_FIELD_NUMBER).contains(&number) {
        refuse!(element, "field number {} is not between 1 and {MAX_FIELD_NUMBER}", number as i32);
    }
    if covers(&message.reserved_ranges, number) || message.reserved_names.contains(&field.name) {
        refuse!(element, "its name or its number, {number}, is reserved");
    }
    if covers(&message.extension_ranges, number) {
        refuse!(element, "its number, {number}, is in an extension range");
    }
    Ok(())
}

/// Checks fields, in the order of their index by JSON name, for clashes. Legacy schemas may have them, but not between
/// two chosen names.
fn check_json_names<'f>(sorted: impl Iterator<Item = &'f FieldDef> + Clone, context: &Context) -> Result {
    if let Some(field) = sorted.clone().find(|field| field.json_name.starts_with('[') && field.json_name.ends_with(']'))
    {
        refuse!(join(&context.full_name, &field.name), "a JSON name cannot be in brackets, like an extension's");
    }
    let mut checked = sorted.filter(|field| !context.features.legacy_json || field.has_custom_json_name()).peekable();
    while let Some(field) = checked.next() {
        if let Some(other) = checked.peek().filter(|other| other.json_name == field.json_name) {
            let cause = format!("`{}` already has the JSON name `{}`", shown(&field.name), shown(&field.json_name));
            return Err(SchemaError::new(join(&context.full_name, &other.name), cause)
                .of_kind(SchemaErrorKind::Conflict)
                .with_advice("set another with `json_name = \"...\"`"));
        }
    }
    Ok(())
}
