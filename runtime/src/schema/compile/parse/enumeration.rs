//! Parses enums.

use std::prelude::rust_2024::*;

use super::Parser;
use super::option::Constant;
use crate::schema::compile::error::Result;
use crate::schema::compile::paths::{enumeration, value};
use crate::well_known::descriptor::enum_descriptor_proto::EnumReservedRange;
use crate::well_known::descriptor::{EnumDescriptorProto, EnumValueDescriptorProto, SymbolVisibility};

impl Parser<'_> {
    /// Adds to `enums`, which are field `step` of the declaration at the current path.
    pub(super) fn enumeration(
        &mut self,
        step: i32,
        enums: &mut Vec<EnumDescriptorProto>,
        visibility: Option<SymbolVisibility>,
    ) -> Result {
        self.part(&[step, enums.len() as i32], |p, id| {
            p.lexer.advance()?;
            let mut proto = EnumDescriptorProto { name: p.name("an enum name")?, visibility, ..Default::default() };
            p.block(id, |p| p.enum_statement(&mut proto))?;
            enums.push(proto);
            Ok(())
        })
    }

    fn enum_statement(&mut self, proto: &mut EnumDescriptorProto) -> Result {
        match self.lexer.token.text {
            b"option" => {
                let option = self.option_statement(enumeration::OPTIONS)?;
                let is_idle = option.sets("allow_alias") && option.value != Constant::Word("true");
                refuse_if!(is_idle, option.value_offset, "`allow_alias` can only be `true`: remove it otherwise");
                Ok(())
            }
            b"reserved" => {
                let steps = [enumeration::RESERVED_NAME, enumeration::RESERVED_RANGE];
                self.reserved(steps, &mut proto.reserved_name, |p| {
                    let (start, last) = p.numbers(proto.reserved_range.len(), Self::enum_number)?;
                    let (start, end) = (Some(start), last.or(Some(i32::MAX)));
                    proto.reserved_range.push(EnumReservedRange { start, end, ..Default::default() });
                    Ok(())
                })
            }
            _ => self.part(&[enumeration::VALUE, proto.value.len() as i32], |p, id| {
                let name = p.name("the name of an enum value")?;
                p.lexer.expect("=")?;
                let number = Some(p.part(&[value::NUMBER], |p, _| p.enum_number())?);
                p.bracketed(value::OPTIONS, Self::bracketed_option)?;
                proto.value.push(EnumValueDescriptorProto { name, number, ..Default::default() });
                p.expect_boundary(";", id)
            }),
        }
    }

    fn enum_number(&mut self) -> Result<i32> {
        Ok(self.lexer.signed("an enum number", i32::MAX.into())? as i32)
    }
}
