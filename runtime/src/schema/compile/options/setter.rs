//! Applies one `name = value` to an options message.

use std::ops::RangeInclusive;
use std::prelude::rust_2024::*;

use super::aggregate::Aggregate;
use super::tree::{OptionMessage, OptionValue};
use crate::schema::compile::error::{Result, quoted};
use crate::schema::compile::link::Linker;
use crate::schema::compile::parse::option::{Assignment, Constant, NamePart};
use crate::schema::compile::symbols::{EnumId, FieldId, Lifetime, MessageId, SymbolId, SymbolKind};
use crate::well_known::descriptor::field_descriptor_proto::Type;
use crate::well_known::descriptor::field_options::OptionTargetType;
use crate::wire::varint::zigzag;

/// How deep the messages in an option may be nested, by its name and its value together. With the declarations around
/// it, a descriptor then stays within the depth that decoders allow.
pub(super) const MAX_DEPTH: usize = 64;

/// Sets the options of one element.
#[derive(Clone, Copy)]
pub(super) struct Setter<'o, 'l, 'a> {
    pub(super) linker: &'o Linker<'l, 'a>,
    pub(super) source: &'o [u8],
    /// Where the names of extensions are looked up.
    pub(super) scope: SymbolId,
    /// What the element is, and its name for an error. As in protoc, `targets` are not checked in imported files.
    pub(super) target: Option<(OptionTargetType, &'static str)>,
    /// Whether the options of this file's own fields are known yet.
    pub(super) is_custom_pass: bool,
}

impl Setter<'_, '_, '_> {
    /// Gives the numbers of the fields that the name goes through, and whether the last is repeated.
    pub(super) fn set(&self, mut message: &mut OptionMessage, assignment: Assignment<'_>) -> Result<(Vec<i32>, bool)> {
        let symbols = &*self.linker.symbols;
        let first = assignment.first();
        refuse_if!(first.text == "uninterpreted_option", first.offset, "`uninterpreted_option` cannot be set");
        if assignment.parents.len() >= MAX_DEPTH {
            fail!(Limit, first.offset, "this option is nested more than {MAX_DEPTH} deep");
        }
        let mut steps = Vec::new();
        for part in &assignment.parents {
            let field = self.field(message.id, part)?;
            refuse_if!(
                symbols[field].is_repeated,
                part.offset,
                "{} is repeated: set each item in braces",
                quoted(&part.text)
            );
            let Some(child) = symbols[field].message().and_then(|id| message.child(symbols, field, id)) else {
                fail!(Invalid, part.offset, "{} is not a message, and so has no fields", quoted(&part.text));
            };
            self.check_use(field, None, part.offset)?;
            steps.push(symbols[field].number);
            message = child;
        }
        let Assignment { last, value, value_offset, .. } = assignment;
        let field = self.field(message.id, &last)?;
        let is_repeated = symbols[field].is_repeated;
        refuse_if!(!is_repeated && message.has(symbols, field), last.offset, "{} is set already", quoted(&last.text));
        steps.push(symbols[field].number);
        let value = match (symbols[field].message(), value) {
            (Some(id), Constant::Aggregate(offset)) => {
                OptionValue::Message(Aggregate::parse(*self, id, offset, steps.len())?)
            }
            (Some(_), _) => {
                fail!(Invalid, value_offset, "{} is a message: give its fields in braces", quoted(&last.text))
            }
            (None, value) => self.scalar(field, value, value_offset)?,
        };
        self.check_use(field, Some(&value), last.offset)?;
        message.values(symbols, field).push(value);
        Ok((steps, is_repeated))
    }

    fn field(&self, message: MessageId, part: &NamePart) -> Result<FieldId> {
        let field = match part.is_extension {
            true => self.linker.look_up(self.scope, &part.text, |_| true, || part.offset.into()).map(Some)?,
            false => self.linker.symbols.field_named(message, &part.text).map(|id| self.linker.symbols[id].symbol),
        };
        self.admit(message, field, &part.text, part.offset)
    }

    /// Checks that `symbol`, which is what `name` means, is a field or an extension of `message`.
    pub(super) fn admit(
        &self,
        message: MessageId,
        symbol: Option<SymbolId>,
        name: &str,
        offset: usize,
    ) -> Result<FieldId> {
        let symbols = &*self.linker.symbols;
        let id = match symbol.map(|symbol| symbols[symbol].kind) {
            Some(SymbolKind::Field(id)) if symbols[id].owner == Some(message) => id,
            found => {
                let message = quoted(symbols.full_name(symbols[message].symbol));
                refuse_if!(found.is_some(), offset, "{} is not an extension of {message}", quoted(name));
                fail!(Invalid, offset, "{message} has no field {}", quoted(name));
            }
        };
        let field = &symbols[id];
        let is_too_early = field.is_extension && !self.is_custom_pass && symbols[field.symbol].file == self.linker.file;
        refuse_if!(is_too_early, offset, "the feature {} cannot be used in the file that defines it", quoted(name));
        Ok(id)
    }

    /// Checks that this element, in this edition, may give `field` a value. As in protoc, a value that leaves the field
    /// unset is never refused, and a number that its enum does not list is allowed in any edition.
    pub(super) fn check_use(&self, field: FieldId, value: Option<&OptionValue>, offset: usize) -> Result {
        let symbols = &*self.linker.symbols;
        let (field, name) = (&symbols[field], symbols[symbols[field].symbol].name);
        if !field.has_presence && !field.is_repeated && value.is_some_and(OptionValue::is_zero) {
            return Ok(());
        }
        if let Some((target, noun)) = self.target.filter(|_| field.option_targets != 0) {
            refuse_if!(
                field.option_targets & 1 << target as u16 == 0,
                offset,
                "{} cannot be set on {noun}",
                quoted(name)
            );
        }
        match (field.enumeration(), value) {
            (Some(id), Some(&OptionValue::Number(bits))) if !symbols.enum_numbers.contains_key(&(id, bits as i32)) => {
                Ok(())
            }
            _ => self.check_lifetime(field.lifetime, name, offset),
        }
    }

    fn check_lifetime(&self, Lifetime { introduced, removed, .. }: Lifetime, name: &str, offset: usize) -> Result {
        let edition = self.linker.edition;
        refuse_if!(introduced.is_some_and(|first| edition < first), offset, "{} needs a later edition", quoted(name));
        refuse_if!(
            removed.is_some_and(|end| edition >= end),
            offset,
            "{} is not in this edition any more",
            quoted(name)
        );
        Ok(())
    }

    /// The value that `constant` gives to a field that is not a message.
    pub(super) fn scalar(&self, field: FieldId, constant: Constant<'_>, offset: usize) -> Result<OptionValue> {
        let symbols = &*self.linker.symbols;
        let (field, name) = (&symbols[field], symbols[symbols[field].symbol].name);
        let integer = match constant {
            Constant::Unsigned(value) => Some(i128::from(value)),
            Constant::Negative(value) => Some(i128::from(value)),
            _ => None,
        };
        let bits = match (field.field_type, constant) {
            (Type::String | Type::Bytes, Constant::Bytes(bytes)) => return Ok(OptionValue::Bytes(bytes)),
            (Type::String | Type::Bytes, _) => fail!(Invalid, offset, "{} takes a string in quotes", quoted(name)),
            (Type::Bool, Constant::Word(word @ ("true" | "false"))) => u64::from(word == "true"),
            (Type::Bool, _) => fail!(Invalid, offset, "{} takes `true` or `false`", quoted(name)),
            (Type::Float | Type::Double, constant) => {
                let (double, float) = match (constant, integer) {
                    (_, Some(value)) => (value as f64, value as f32),
                    (Constant::Float(value), _) => (value, value as f32),
                    (Constant::Word("inf"), _) => (f64::INFINITY, f32::INFINITY),
                    (Constant::Word("nan"), _) => (f64::NAN, f32::NAN),
                    _ => fail!(Invalid, offset, "{} takes a number", quoted(name)),
                };
                if field.field_type == Type::Float { float.to_bits().into() } else { double.to_bits() }
            }
            (Type::Enum, constant) => match (field.enumeration(), constant) {
                (Some(id), Constant::Word(word)) => self.enum_value(id, symbols.enum_number(id, word), word, offset)?,
                _ => fail!(Invalid, offset, "{} takes the name of an enum value", quoted(name)),
            },
            (integer_type, constant) => {
                let range = integer_range(integer_type);
                let has_allowed_sign = *range.start() < 0 || !matches!(constant, Constant::Negative(_));
                let Some(value) = integer.filter(|value| range.contains(value) && has_allowed_sign) else {
                    fail!(
                        Invalid,
                        offset,
                        "{} takes an integer from {} to {}",
                        quoted(name),
                        range.start(),
                        range.end()
                    );
                };
                if matches!(integer_type, Type::Sint32 | Type::Sint64) { zigzag(value as i64) } else { value as u64 }
            }
        };
        Ok(OptionValue::Number(bits))
    }

    /// The bits of `number`, which is what `text` means in the enum, if it means anything.
    pub(super) fn enum_value(&self, id: EnumId, number: Option<i32>, text: &str, offset: usize) -> Result<u64> {
        let symbols = &*self.linker.symbols;
        let Some(number) = number else {
            fail!(
                Invalid,
                offset,
                "the enum {} has no value {}",
                quoted(symbols.full_name(symbols[id].symbol)),
                quoted(text)
            );
        };
        self.check_lifetime(symbols.enum_numbers.get(&(id, number)).copied().unwrap_or_default(), text, offset)?;
        Ok(i64::from(number) as u64)
    }

    pub(super) fn check_required(&self, message: &OptionMessage, offset: usize) -> Result {
        let symbols = &*self.linker.symbols;
        let Some(field) = message.missing_field(symbols) else { return Ok(()) };
        fail!(Invalid, offset, "the required field {} is not set", quoted(symbols.full_name(symbols[field].symbol)))
    }
}

fn integer_range(field_type: Type) -> RangeInclusive<i128> {
    match field_type {
        Type::Uint32 | Type::Fixed32 => 0..=u32::MAX.into(),
        Type::Uint64 | Type::Fixed64 => 0..=u64::MAX.into(),
        Type::Int64 | Type::Sint64 | Type::Sfixed64 => i64::MIN.into()..=i64::MAX.into(),
        _ => i32::MIN.into()..=i32::MAX.into(),
    }
}
