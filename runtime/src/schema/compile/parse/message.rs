//! Parses messages: their oneofs, extension ranges and reserved numbers and names, and `extend` blocks.

use std::collections::HashSet;
use std::{format, prelude::rust_2024::*};

use super::locations::LocationId;
use super::option::Constant;
use super::{MAX_NESTING, Parser};
use crate::schema::compile::error::Result;
use crate::schema::compile::lexer::TokenKind;
use crate::schema::compile::paths::{self, field, message, oneof, range};
use crate::well_known::descriptor::descriptor_proto::{ExtensionRange, ReservedRange};
use crate::well_known::descriptor::field_descriptor_proto::Label;
use crate::well_known::descriptor::{
    DescriptorProto, Edition, FieldDescriptorProto, OneofDescriptorProto, SymbolVisibility,
};
use crate::wire::MAX_FIELD_NUMBER;

/// The messages of a file or of a message, to which groups and maps add as well.
pub(super) struct Scope<'m> {
    pub(super) messages: &'m mut Vec<DescriptorProto>,
    /// The field that holds them.
    pub(super) step: i32,
    /// The length of the path of the file or message.
    pub(super) depth: usize,
}

impl Scope<'_> {
    /// The steps to the next message, which the text declares at `offset`.
    pub(super) fn next_steps(&self, offset: usize) -> Result<[i32; 2]> {
        if self.depth / 2 >= MAX_NESTING {
            fail!(Limit, offset, "messages are nested more than {MAX_NESTING} deep");
        }
        Ok([self.step, self.messages.len() as i32])
    }
}

impl Parser<'_> {
    pub(super) fn message(&mut self, scope: &mut Scope<'_>, visibility: Option<SymbolVisibility>) -> Result {
        self.part(&scope.next_steps(self.lexer.token.offset)?, |p, id| {
            p.lexer.advance()?;
            let mut message = DescriptorProto { name: p.name("a message name")?, visibility, ..Default::default() };
            p.message_body(&mut message, id)?;
            scope.messages.push(message);
            Ok(())
        })
    }

    pub(super) fn message_body(&mut self, message: &mut DescriptorProto, id: LocationId) -> Result {
        let mut is_message_set = false;
        self.block(id, |p| {
            if !p.lexer.is("option") {
                return p.message_statement(message);
            }
            let option = p.option_statement(message::OPTIONS)?;
            refuse_if!(option.sets("map_entry"), option.last.offset, "`map_entry` cannot be set: write `map<K, V>`");
            is_message_set |= option.sets("message_set_wire_format") && option.value == Constant::Word("true");
            Ok(())
        })?;
        // A range that goes to `max` has no end so far, as only now is it known what the largest number is.
        let max = if is_message_set { i32::MAX } else { MAX_FIELD_NUMBER as i32 + 1 };
        let extension_ends = message.extension_range.iter_mut().map(|range| &mut range.end);
        for end in extension_ends.chain(message.reserved_range.iter_mut().map(|range| &mut range.end)) {
            end.get_or_insert(max);
        }
        add_synthetic_oneofs(message);
        Ok(())
    }

    fn message_statement(&mut self, message: &mut DescriptorProto) -> Result {
        let visibility = self.visibility()?;
        let mut scope = Scope { messages: &mut message.nested_type, step: message::MESSAGE, depth: self.path.len() };
        match self.lexer.token.text {
            b"message" => self.message(&mut scope, visibility),
            b"enum" => self.enumeration(message::ENUM, &mut message.enum_type, visibility),
            b"extend" => self.extend(message::EXTENSION, &mut message.extension, &mut scope),
            b"extensions" => self.extension_ranges(&mut message.extension_range),
            b"oneof" => self.oneof(&mut message.oneof_decl, &mut message.field, &mut scope),
            b"reserved" => {
                let steps = [message::RESERVED_NAME, message::RESERVED_RANGE];
                self.reserved(steps, &mut message.reserved_name, |p| {
                    let (start, end) = p.field_numbers(message.reserved_range.len())?;
                    message.reserved_range.push(ReservedRange { start, end, ..Default::default() });
                    Ok(())
                })
            }
            _ => self.part(&[message::FIELD, message.field.len() as i32], |p, id| {
                message.field.push(p.field(FieldDescriptorProto::default(), &mut scope, id)?);
                Ok(())
            }),
        }
    }

    fn oneof(
        &mut self,
        oneofs: &mut Vec<OneofDescriptorProto>,
        fields: &mut Vec<FieldDescriptorProto>,
        scope: &mut Scope<'_>,
    ) -> Result {
        let index = oneofs.len() as i32;
        self.part(&[message::ONEOF, index], |p, id| {
            let (start, fields_before) = (p.lexer.advance()?.offset, fields.len());
            oneofs.push(OneofDescriptorProto { name: p.name("a oneof name")?, ..Default::default() });
            p.strict_block(id, |p| match p.lexer.token.text {
                b"option" => p.option_statement(oneof::OPTIONS).map(drop),
                b"optional" | b"required" | b"repeated" => {
                    fail!(Syntax, p.lexer.token.offset, "a field of a oneof cannot have a label")
                }
                _ => p.outside(scope.depth, |p| {
                    let (label, oneof_index) = (Some(Label::Optional), Some(index));
                    let member = FieldDescriptorProto { label, oneof_index, ..Default::default() };
                    let steps = [message::FIELD, fields.len() as i32];
                    fields.push(p.part(&steps, |p, id| p.field(member, scope, id))?);
                    Ok(())
                }),
            })?;
            refuse_if!(fields.len() == fields_before, start, "a oneof must have at least one field");
            Ok(())
        })
    }

    pub(super) fn extend(
        &mut self,
        step: i32,
        fields: &mut Vec<FieldDescriptorProto>,
        scope: &mut Scope<'_>,
    ) -> Result {
        self.part(&[step], |p, id| {
            p.lexer.advance()?;
            let first = p.lexer.token;
            let extendee = p.message_name()?;
            let last = p.lexer.previous;
            p.strict_block(id, |p| {
                p.part(&[fields.len() as i32], |p, id| {
                    p.mark(&[field::EXTENDEE], first, last);
                    let extension = FieldDescriptorProto { extendee: Some(extendee.clone()), ..Default::default() };
                    fields.push(p.field(extension, scope, id)?);
                    Ok(())
                })
            })
        })
    }

    fn extension_ranges(&mut self, ranges: &mut Vec<ExtensionRange>) -> Result {
        self.part(&[message::RANGE], |p, id| {
            p.lexer.advance()?;
            let first = ranges.len();
            p.list(|p| {
                let (start, end) = p.field_numbers(ranges.len())?;
                ranges.push(ExtensionRange { start, end, ..Default::default() });
                Ok(())
            })?;
            // Each range gets the options, so they are parsed once for each.
            let at_options = p.lexer.clone();
            for index in first..ranges.len() {
                p.lexer = at_options.clone();
                p.path.push(index as i32);
                p.bracketed(range::OPTIONS, Self::bracketed_option)?;
                p.path.pop();
                let Some(budget) = p.option_budget.checked_sub(p.lexer.token.offset - at_options.token.offset) else {
                    fail!(Limit, at_options.token.offset, "these options would be copied to too many ranges");
                };
                p.option_budget = budget;
            }
            p.expect_boundary(";", id)
        })
    }

    /// Parses a `reserved` statement. `steps` are the fields that hold the names and the ranges.
    pub(super) fn reserved(
        &mut self,
        steps: [i32; 2],
        names: &mut Vec<String>,
        range: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        let first = self.lexer.advance()?;
        let in_edition = self.edition >= Edition::Edition2023;
        let has_names = match (self.lexer.token.kind, in_edition) {
            (TokenKind::String, true) => {
                fail!(Syntax, self.lexer.token.offset, "editions reserve names without quotes")
            }
            (TokenKind::Word, false) => fail!(Syntax, self.lexer.token.offset, "a reserved name must be in quotes"),
            (kind, _) => matches!(kind, TokenKind::String | TokenKind::Word),
        };
        self.part_from(first, &[steps[usize::from(!has_names)]], |p, id| {
            if has_names {
                p.list(|p| {
                    let name = p.part(&[names.len() as i32], |p, _| match in_edition {
                        true => p.lexer.word("a reserved name").map(String::from),
                        false => p.lexer.string("a reserved name"),
                    })?;
                    names.push(name);
                    Ok(())
                })?;
            } else {
                p.list(range)?;
            }
            p.expect_boundary(";", id)
        })
    }

    /// Parses `a`, `a to b` or `a to max` as item `index` of a list. It gives no last number for `max`.
    pub(super) fn numbers(&mut self, index: usize, number: fn(&mut Self) -> Result<i32>) -> Result<(i32, Option<i32>)> {
        self.part(&[index as i32], |p, _| {
            let first = p.lexer.token;
            let start = p.part(&[paths::START], |p, _| number(p))?;
            if !p.lexer.eat("to")? {
                p.mark(&[paths::END], first, first);
                return Ok((start, Some(start)));
            }
            p.part(&[paths::END], |p, _| Ok((start, if p.lexer.eat("max")? { None } else { Some(number(p)?) })))
        })
    }

    /// A range of field numbers, whose end is one past its last number.
    fn field_numbers(&mut self, index: usize) -> Result<(Option<i32>, Option<i32>)> {
        let (start, last) =
            self.numbers(index, |p| Ok(p.lexer.unsigned("a field number", i32::MAX as u64 - 1)? as i32))?;
        Ok((Some(start), last.map(|last| last + 1)))
    }
}

/// Puts each `optional` field of proto3 alone in a oneof, whose name no field or oneof has.
fn add_synthetic_oneofs(message: &mut DescriptorProto) {
    if !message.field.iter().any(|field| field.proto3_optional()) {
        return;
    }
    let names = message.field.iter().map(|field| field.name()).chain(message.oneof_decl.iter().map(|it| it.name()));
    let mut taken: HashSet<String> = names.map(String::from).collect();
    for field in message.field.iter_mut().filter(|field| field.proto3_optional()) {
        let mut name = format!("_{}", field.name().strip_prefix('_').unwrap_or(field.name()));
        // Fields of one name would take ever longer names here. They are refused later, so any name will do.
        while !taken.insert(name.clone()) && name.len() < field.name().len() + 64 {
            name.insert(0, 'X');
        }
        field.oneof_index = Some(message.oneof_decl.len() as i32);
        message.oneof_decl.push(OneofDescriptorProto { name: Some(name), ..Default::default() });
    }
}
