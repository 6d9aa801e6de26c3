//! The syntax of options: `name = value`, as a statement or in brackets.

use std::prelude::rust_2024::*;

use super::Parser;
use super::locations::LocationId;
use crate::schema::compile::error::{Result, quoted};
use crate::schema::compile::lexer::{Lexer, TokenKind};
use crate::schema::compile::literal;
use crate::well_known::descriptor::Edition;

/// Where an option is written.
#[derive(Clone, Copy)]
pub(in crate::schema::compile) struct OptionSite {
    /// The offset of its name.
    pub(in crate::schema::compile) offset: usize,
    /// The index of its location, whose path still lacks the steps that the option's name stands for.
    pub(in crate::schema::compile) location: Option<usize>,
    /// Whether its name starts with an extension.
    pub(in crate::schema::compile) is_custom: bool,
    pub(super) is_feature: bool,
}

/// `name = value`.
pub(in crate::schema::compile) struct Assignment<'s> {
    /// The parts before the last, each of which names a message.
    pub(in crate::schema::compile) parents: Vec<NamePart>,
    pub(in crate::schema::compile) last: NamePart,
    pub(in crate::schema::compile) value: Constant<'s>,
    pub(in crate::schema::compile) value_offset: usize,
}

pub(in crate::schema::compile) struct NamePart {
    pub(in crate::schema::compile) text: String,
    /// Whether it is in parentheses.
    pub(in crate::schema::compile) is_extension: bool,
    pub(in crate::schema::compile) offset: usize,
}

#[derive(PartialEq)]
pub(in crate::schema::compile) enum Constant<'s> {
    Word(&'s str),
    Unsigned(u64),
    /// An integer with a minus sign, which may be zero.
    Negative(i64),
    Float(f64),
    Bytes(Vec<u8>),
    /// A message in text format, by the offset of its opening brace.
    Aggregate(usize),
}

impl<'s> Assignment<'s> {
    pub(in crate::schema::compile) fn read(lexer: &mut Lexer<'s>) -> Result<Self> {
        let (mut parents, mut last) = (Vec::new(), name_part(lexer)?);
        while lexer.eat(".")? {
            parents.push(last);
            last = name_part(lexer)?;
        }
        lexer.expect("=")?;
        Ok(Self { parents, last, value_offset: lexer.token.offset, value: constant(lexer)? })
    }

    pub(in crate::schema::compile) fn first(&self) -> &NamePart {
        self.parents.first().unwrap_or(&self.last)
    }

    /// Whether it sets the standard option `name`.
    pub(super) fn sets(&self, name: &str) -> bool {
        self.parents.is_empty() && !self.last.is_extension && self.last.text == name
    }
}

fn name_part(lexer: &mut Lexer<'_>) -> Result<NamePart> {
    let (offset, is_extension) = (lexer.token.offset, lexer.eat("(")?);
    if !is_extension {
        return Ok(NamePart { text: lexer.word("the name of an option")?.into(), is_extension, offset });
    }
    let text = lexer.dotted_name("the name of an extension", true)?;
    lexer.expect(")")?;
    Ok(NamePart { text, is_extension, offset })
}

fn constant<'s>(lexer: &mut Lexer<'s>) -> Result<Constant<'s>> {
    let negative = lexer.eat("-")?;
    let token = lexer.token;
    Ok(match token.kind {
        TokenKind::Word if !negative => Constant::Word(lexer.advance()?.ascii()),
        TokenKind::String if !negative => Constant::Bytes(lexer.bytes("a string")?),
        TokenKind::Symbol if lexer.is("{") => {
            skip_braces(lexer)?;
            Constant::Aggregate(token.offset)
        }
        TokenKind::Integer if literal::integer(token.ascii()).is_some_and(|value| !negative || value <= 1 << 63) => {
            let value = lexer.unsigned("an option", u64::MAX)?;
            if negative { Constant::Negative((value as i64).wrapping_neg()) } else { Constant::Unsigned(value) }
        }
        _ => {
            let value = float(lexer, if negative { "a number" } else { "the value of the option" })?;
            Constant::Float(if negative && !value.is_nan() { -value } else { value })
        }
    })
}

/// Reads a number of any form, `inf` or `nan`, without a sign.
pub(super) fn float(lexer: &mut Lexer<'_>, what: &str) -> Result<f64> {
    let token = lexer.token;
    let value = match (token.kind, token.ascii()) {
        (TokenKind::Word, "inf") => Some(f64::INFINITY),
        (TokenKind::Word, "nan") => Some(f64::NAN),
        (TokenKind::Integer, text) => literal::integer(text).map(|value| value as f64).or(literal::decimal(text)),
        (TokenKind::Float, text) => literal::decimal(text),
        _ => return lexer.expected(what),
    };
    lexer.advance()?;
    value.map_or_else(|| fail!(Syntax, token.offset, "{} does not fit in 64 bits", quoted(token.text)), Ok)
}

fn skip_braces(lexer: &mut Lexer<'_>) -> Result {
    let (start, mut depth) = (lexer.token.offset, 0usize);
    loop {
        match lexer.advance()?.text {
            b"{" => depth += 1,
            b"}" if depth == 1 => return Ok(()),
            b"}" => depth -= 1,
            b"" => fail!(Syntax, start, "this `{{` is never closed"),
            _ => {}
        }
    }
}

impl<'s> Parser<'s> {
    /// Parses `option name = value;` in the declaration at the current path, whose options are its field `step`.
    pub(super) fn option_statement(&mut self, step: i32) -> Result<Assignment<'s>> {
        self.part(&[step], |p, _| {
            p.part(&[], |p, id| {
                p.lexer.expect("option")?;
                let assignment = p.assignment(id)?;
                p.expect_boundary(";", id)?;
                Ok(assignment)
            })
        })
    }

    /// Parses `[a, b]`, if it is there, in the declaration at the current path, whose options are its field `step`.
    pub(super) fn bracketed(&mut self, step: i32, item: impl FnMut(&mut Self) -> Result) -> Result {
        if !self.lexer.is("[") {
            return Ok(());
        }
        self.part(&[step], |p, _| {
            p.lexer.advance()?;
            p.list(item)?;
            p.lexer.expect("]")
        })
    }

    /// Parses one option between brackets.
    pub(super) fn bracketed_option(&mut self) -> Result {
        self.part(&[], |p, id| p.assignment(id).map(drop))
    }

    /// The current path is that of a declaration's options.
    fn assignment(&mut self, LocationId(location): LocationId) -> Result<Assignment<'s>> {
        let assignment = Assignment::read(&mut self.lexer)?;
        let NamePart { ref text, is_extension: is_custom, offset } = *assignment.first();
        let is_feature = !is_custom && text == "features";
        refuse_if!(is_feature && self.edition < Edition::Edition2023, offset, "features can be set only in an edition");
        let site = OptionSite { offset, location: Some(location), is_custom, is_feature };
        self.options.entry(self.path[..self.path.len() - 1].into()).or_default().push(site);
        Ok(assignment)
    }
}
