//! Parses fields, with their defaults, and makes the messages that groups and maps stand for.

use std::{prelude::rust_2024::*, vec};

use super::locations::LocationId;
use super::message::Scope;
use super::option::{self, OptionSite};
use super::{Parser, Recording};
use crate::descriptor::literal::escape;
use crate::descriptor::names::{SCALAR_TYPES, camel_case};
use crate::schema::compile::error::Result;
use crate::schema::compile::lexer::Token;
use crate::schema::compile::literal::{double_text, float_text};
use crate::schema::compile::paths::{self, field, message};
use crate::schema::compile::symbols::MAX_FULL_NAME;
use crate::well_known::descriptor::field_descriptor_proto::{Label, Type};
use crate::well_known::descriptor::{DescriptorProto, Edition, FieldDescriptorProto, MessageOptions};

impl<'s> Parser<'s> {
    /// Completes `field`, which has what the block around it gives: an extendee, or a oneof and a label.
    pub(super) fn field(
        &mut self,
        mut field: FieldDescriptorProto,
        scope: &mut Scope<'_>,
        id: LocationId,
    ) -> Result<FieldDescriptorProto> {
        let first = self.lexer.token;
        self.label(&mut field)?;
        let type_start = self.lexer.token;
        let mut entry_fields = None;
        if !self.lexer.eat("map")? {
            self.field_type(&mut field)?;
        } else if self.lexer.is("<") {
            entry_fields = Some(self.map_types(&mut field, first.offset)?);
        } else {
            field.type_name = Some("map".into());
        }
        let type_step = if field.r#type.is_some() { field::TYPE } else { field::TYPE_NAME };
        self.mark(&[type_step], type_start, self.lexer.previous);
        if field.label.is_none() && self.edition == Edition::Proto2 {
            fail!(Syntax, first.offset, "a field of proto2 must start with `optional`, `repeated` or `required`");
        }
        field.label.get_or_insert(Label::Optional);

        let name = self.lexer.token;
        field.name = self.name("a field name")?;
        self.lexer.expect("=")?;
        let number = self.part(&[field::NUMBER], |p, _| p.lexer.unsigned("a field number", i32::MAX as u64))?;
        field.number = Some(number as i32);
        self.bracketed(field::OPTIONS, |p| p.field_option(&mut field))?;

        if field.r#type == Some(Type::Group) {
            self.group(&mut field, scope, first, name)?;
        } else {
            self.expect_boundary(";", id)?;
        }
        if let Some(entry_fields) = entry_fields {
            self.map_entry(&mut field, entry_fields, scope, type_start)?;
        }
        Ok(field)
    }

    fn label(&mut self, field: &mut FieldDescriptorProto) -> Result {
        let label = match self.lexer.token.text {
            b"optional" => Label::Optional,
            b"repeated" => Label::Repeated,
            b"required" => Label::Required,
            _ => return Ok(()),
        };
        let start = self.part(&[field::LABEL], |p, _| p.lexer.advance())?.offset;
        match (label, self.edition) {
            (Label::Repeated, _) | (_, Edition::Proto2) => {}
            (Label::Optional, Edition::Proto3) => field.proto3_optional = Some(true),
            (_, Edition::Proto3) => fail!(Syntax, start, "proto3 has no `required` fields"),
            (Label::Optional, _) => {
                fail!(Syntax, start, "editions have no `optional`: fields have presence by default")
            }
            _ => fail!(Syntax, start, "editions have no `required`: set `features.field_presence = LEGACY_REQUIRED`"),
        }
        field.label = Some(label);
        Ok(())
    }

    /// The type that the token names, if it is a keyword.
    fn keyword_type(&self) -> Option<Type> {
        let scalar = SCALAR_TYPES.iter().find(|(scalar, _)| self.lexer.is(scalar.name()));
        scalar.map(|&(_, scalar)| scalar).or(self.lexer.is("group").then_some(Type::Group))
    }

    fn field_type(&mut self, field: &mut FieldDescriptorProto) -> Result {
        field.r#type = self.keyword_type();
        let start = self.lexer.token.offset;
        match (field.r#type, self.edition) {
            (None, _) => field.type_name = Some(self.lexer.dotted_name("the type of a field", true)?),
            (Some(Type::Group), Edition::Proto3) => fail!(Syntax, start, "proto3 has no groups"),
            (Some(Type::Group), edition) if edition > Edition::Proto3 => {
                fail!(Syntax, start, "editions have no `group`: set `features.message_encoding = DELIMITED`")
            }
            _ => _ = self.lexer.advance()?,
        }
        Ok(())
    }

    pub(super) fn message_name(&mut self) -> Result<String> {
        if self.keyword_type().is_some() {
            return self.lexer.expected("the name of a message");
        }
        let start = self.lexer.token.offset;
        let name = self.lexer.dotted_name("the name of a message", true)?;
        // Each field of an `extend` block gets a copy of the name.
        if name.trim_start_matches('.').len() > MAX_FULL_NAME {
            fail!(Limit, start, "a full name can have {MAX_FULL_NAME} bytes at most");
        }
        Ok(name)
    }

    /// Parses `<K, V>`, and gives the fields of the entry.
    fn map_types(&mut self, field: &mut FieldDescriptorProto, start: usize) -> Result<Vec<FieldDescriptorProto>> {
        refuse_if!(field.oneof_index.is_some(), start, "a map cannot be in a oneof");
        refuse_if!(field.label.is_some(), start, "a map cannot have a label");
        refuse_if!(field.extendee.is_some(), start, "a map cannot be an extension");
        field.label = Some(Label::Repeated);
        let mut member = |before: &str, name: &str, number: i32| -> Result<_> {
            self.lexer.expect(before)?;
            refuse_if!(self.lexer.is("group"), self.lexer.token.offset, "a map cannot hold groups");
            let (name, number, label) = (Some(name.into()), Some(number), Some(Label::Optional));
            let mut member = FieldDescriptorProto { name, number, label, ..Default::default() };
            self.field_type(&mut member).map(|()| member)
        };
        let members = vec![member("<", "key", 1)?, member(",", "value", 2)?];
        let is_valid_key = !matches!(members[0].r#type, None | Some(Type::Float | Type::Double | Type::Bytes));
        refuse_if!(!is_valid_key, start, "the key of a map must be an integer, a bool or a string");
        self.lexer.expect(">")?;
        Ok(members)
    }

    fn map_entry(
        &mut self,
        field: &mut FieldDescriptorProto,
        members: Vec<FieldDescriptorProto>,
        scope: &mut Scope<'_>,
        type_start: Token<'s>,
    ) -> Result {
        let steps = scope.next_steps(type_start.offset)?;
        // The key and the value take the features of the map.
        let sites = self.options.get(&self.path).into_iter().flatten().filter(|site| site.is_feature);
        let features: Vec<_> = sites.map(|site| OptionSite { location: None, ..*site }).collect();
        if !features.is_empty() {
            for member in 0..2 {
                let path = [&self.path[..scope.depth], &steps, &[message::FIELD, member]].concat();
                self.options.insert(path, features.clone());
            }
        }
        if self.recorder.recording == Recording::Offsets {
            self.outside(scope.depth, |p| p.part_from(type_start, &steps, |_, _| Ok(())))?;
        }
        field.type_name = Some(camel_case(field.name(), true).chain("Entry".chars()).collect());
        let options = Some(Box::new(MessageOptions { map_entry: Some(true), ..Default::default() }));
        let name = field.type_name.clone();
        scope.messages.push(DescriptorProto { name, field: members, options, ..Default::default() });
        Ok(())
    }

    fn group(
        &mut self,
        field: &mut FieldDescriptorProto,
        scope: &mut Scope<'_>,
        first: Token<'s>,
        name: Token<'s>,
    ) -> Result {
        refuse_if!(!name.text[0].is_ascii_uppercase(), name.offset, "the name of a group must start with a capital");
        field.type_name = field.name.replace(name.ascii().to_ascii_lowercase());
        let mut group = DescriptorProto { name: field.type_name.clone(), ..Default::default() };
        let (steps, field_steps) = (scope.next_steps(first.offset)?, self.path[scope.depth..].to_vec());
        self.outside(scope.depth, |p| {
            p.part_from(first, &steps, |p, id| {
                p.mark(&[paths::NAME], name, name);
                p.outside(scope.depth, |p| {
                    p.mark(&[&field_steps[..], &[field::TYPE_NAME]].concat(), name, name);
                    Ok(())
                })?;
                p.message_body(&mut group, id)
            })
        })?;
        scope.messages.push(group);
        Ok(())
    }

    /// `default` and `json_name` are written as options, but are parts of the field itself.
    fn field_option(&mut self, field: &mut FieldDescriptorProto) -> Result {
        let (start, field_depth) = (self.lexer.token.offset, self.path.len() - 1);
        match self.lexer.token.text {
            b"default" => self.outside(field_depth, |p| {
                refuse_if!(field.default_value.is_some(), start, "`default` is set already");
                p.lexer.advance()?;
                p.lexer.expect("=")?;
                field.default_value = Some(p.part(&[field::DEFAULT], |p, _| p.default_value(field.r#type))?);
                Ok(())
            }),
            b"json_name" => self.outside(field_depth, |p| {
                refuse_if!(field.json_name.is_some(), start, "`json_name` is set already");
                p.part(&[field::JSON_NAME], |p, _| {
                    p.lexer.advance()?;
                    p.lexer.expect("=")?;
                    field.json_name = Some(p.part(&[], |p, _| p.lexer.string("a quoted JSON name"))?);
                    Ok(())
                })
            }),
            _ => self.bracketed_option(),
        }
    }

    /// Gives the default in the form that a descriptor holds.
    fn default_value(&mut self, field_type: Option<Type>) -> Result<String> {
        let lexer = &mut self.lexer;
        Ok(match field_type {
            Some(Type::Int32 | Type::Sint32 | Type::Sfixed32) => lexer.signed("an int32", i32::MAX.into())?.to_string(),
            Some(Type::Int64 | Type::Sint64 | Type::Sfixed64) => lexer.signed("an int64", i64::MAX)?.to_string(),
            Some(Type::Uint32 | Type::Fixed32) => lexer.unsigned("a uint32", u32::MAX.into())?.to_string(),
            Some(Type::Uint64 | Type::Fixed64) => lexer.unsigned("a uint64", u64::MAX)?.to_string(),
            Some(Type::Float | Type::Double) => {
                let sign = if lexer.eat("-")? { -1.0 } else { 1.0 };
                let value = sign * option::float(lexer, "a number")?;
                if field_type == Some(Type::Float) { float_text(value as f32) } else { double_text(value) }
            }
            Some(Type::Bool) if lexer.is("true") || lexer.is("false") => lexer.advance()?.ascii().into(),
            Some(Type::Bool) => return lexer.expected("`true` or `false`"),
            Some(Type::String) => lexer.string("the default of a string")?,
            Some(Type::Bytes) => escape(&lexer.bytes("a string")?),
            // Whether the type is an enum is not known yet. If it is not, the field is refused when it is linked.
            _ => lexer.word("the name of an enum value")?.into(),
        })
    }
}
