//! Parses the text of one file into a `FileDescriptorProto` whose names are not yet resolved.
//!
//! Options are only checked for syntax here. Their meaning depends on imports, so the parser notes where each one is,
//! and `options` reads it again. Recursion is bounded by [`MAX_NESTING`]. This file has the statements of the top
//! level.

mod comments;
mod enumeration;
mod field;
mod locations;
mod message;
pub(super) mod option;
mod service;

use std::collections::BTreeMap;
use std::prelude::rust_2024::*;

pub(super) use self::locations::Recording;
use self::locations::{LocationId, Recorder};
use self::message::Scope;
use self::option::OptionSite;
use super::error::{Result, quoted};
use super::lexer::{Lexer, TokenKind};
use super::paths::{self, file};
use crate::well_known::descriptor::{Edition, FileDescriptorProto, SourceCodeInfo, SymbolVisibility};

/// How deep messages may be nested, with groups and the entries of maps. It is protoc's limit.
const MAX_NESTING: usize = 31;

/// The options that each declaration sets, by the declaration's path.
pub(super) type OptionSites = BTreeMap<Vec<i32>, Vec<OptionSite>>;

struct Parser<'s> {
    lexer: Lexer<'s>,
    edition: Edition,
    /// The path of the part that is being parsed.
    path: Vec<i32>,
    recorder: Recorder,
    options: OptionSites,
    /// How many more bytes the options of extension ranges may have. They count once for each range of their statement,
    /// so without this a small file could give a huge descriptor.
    option_budget: usize,
}

pub(super) fn parse(source: &[u8], recording: Recording) -> Result<(FileDescriptorProto, OptionSites)> {
    let mut parser = Parser::new(source, recording);
    let mut file = parser.file()?;
    if recording == Recording::SourceInfo {
        file.source_code_info = Some(SourceCodeInfo { location: parser.recorder.locations, ..Default::default() });
    }
    Ok((file, parser.options))
}

/// The offset of the part at `path` in a file that parses, or else of the nearest part around it.
pub(super) fn offset_of(source: &[u8], path: &[i32]) -> Option<usize> {
    let mut parser = Parser::new(source, Recording::Offsets);
    parser.file().ok()?;
    let Recorder { locations, offsets, .. } = parser.recorder;
    let around = locations.iter().zip(offsets).filter(|(location, _)| path.starts_with(&location.path));
    around.rev().max_by_key(|(location, _)| location.path.len()).map(|(_, offset)| offset)
}

impl<'s> Parser<'s> {
    fn new(source: &'s [u8], recording: Recording) -> Self {
        let mut recorder = Recorder::default();
        recorder.recording = recording;
        let (lexer, edition, option_budget) = (Lexer::new(source), Edition::Proto2, source.len() + (1 << 20));
        Self { lexer, edition, path: Vec::new(), recorder, options: BTreeMap::new(), option_budget }
    }

    fn file(&mut self) -> Result<FileDescriptorProto> {
        let mut file = FileDescriptorProto::default();
        self.begin()?;
        self.part(&[], |p, _| {
            if p.lexer.is("syntax") || p.lexer.is("edition") {
                p.part(&[file::SYNTAX], |p, id| p.syntax(&mut file, id))?;
            }
            while p.lexer.token.kind != TokenKind::End {
                if !p.eat_boundary(";", None)? {
                    p.file_statement(&mut file)?;
                }
            }
            Ok(())
        })?;
        Ok(file)
    }

    fn syntax(&mut self, file: &mut FileDescriptorProto, id: LocationId) -> Result {
        let is_edition = self.lexer.advance()?.text == b"edition";
        self.lexer.expect("=")?;
        let start = self.lexer.token.offset;
        let name = self.lexer.bytes(if is_edition { "an edition in quotes" } else { "a syntax in quotes" })?;
        self.edition = match (is_edition, &name[..]) {
            (false, b"proto2") => Edition::Proto2,
            (false, b"proto3") => Edition::Proto3,
            (true, b"2023") => Edition::Edition2023,
            (true, b"2024") => Edition::Edition2024,
            (false, _) => fail!(Syntax, start, "the syntax {} is unknown: it is proto2 or proto3", quoted(name)),
            (true, _) => fail!(Syntax, start, "the edition {} is not supported: 2023 and 2024 are", quoted(name)),
        };
        if is_edition {
            (file.syntax, file.edition) = (Some("editions".into()), Some(self.edition));
        } else if self.edition == Edition::Proto3 {
            file.syntax = Some("proto3".into());
        }
        self.expect_boundary(";", id)
    }

    fn file_statement(&mut self, file: &mut FileDescriptorProto) -> Result {
        let visibility = self.visibility()?;
        let mut scope = Scope { messages: &mut file.message_type, step: file::MESSAGE, depth: 0 };
        match self.lexer.token.text {
            b"message" => self.message(&mut scope, visibility),
            b"enum" => self.enumeration(file::ENUM, &mut file.enum_type, visibility),
            b"service" => self.service(&mut file.service),
            b"extend" => self.extend(file::EXTENSION, &mut file.extension, &mut scope),
            b"import" => self.import(file),
            b"package" => self.package(file),
            b"option" => self.option_statement(file::OPTIONS).map(drop),
            b"syntax" | b"edition" => {
                fail!(Syntax, self.lexer.token.offset, "{} must be the first statement", quoted(self.lexer.token.text))
            }
            _ => self.lexer.expected("`message`, `enum`, `service`, `extend`, `import`, `package` or `option`"),
        }
    }

    fn package(&mut self, file: &mut FileDescriptorProto) -> Result {
        if file.package.is_some() {
            fail!(Syntax, self.lexer.token.offset, "the file has a package already");
        }
        self.part(&[file::PACKAGE], |p, id| {
            p.lexer.advance()?;
            file.package = Some(p.lexer.dotted_name("a package name", false)?);
            p.expect_boundary(";", id)
        })
    }

    fn import(&mut self, file: &mut FileDescriptorProto) -> Result {
        let first = self.lexer.advance()?;
        let modifier = self.lexer.token;
        let for_options = self.lexer.eat("option")?;
        let misplaced = match (modifier.text, self.edition >= Edition::Edition2024) {
            (b"option", false) => Some("`import option` needs edition 2024"),
            (b"weak", true) => Some("edition 2024 has no `import weak`: use `import option`"),
            _ if !for_options && !file.option_dependency.is_empty() => Some("this must come before `import option`"),
            _ => None,
        };
        if let Some(cause) = misplaced {
            fail!(Syntax, first.offset, "{cause}");
        }
        let (step, names) = match for_options {
            true => (file::OPTION_IMPORT, &mut file.option_dependency),
            false => (file::IMPORT, &mut file.dependency),
        };
        let index = names.len() as i32;
        self.part_from(first, &[step, index], |p, id| {
            let marked = match modifier.text {
                b"public" => Some((file::PUBLIC, &mut file.public_dependency)),
                b"weak" => Some((file::WEAK, &mut file.weak_dependency)),
                _ => None,
            };
            if let Some((step, indices)) = marked {
                p.outside(0, |p| p.part(&[step, indices.len() as i32], |p, _| p.lexer.advance()))?;
                indices.push(index);
            }
            names.push(p.lexer.string("a quoted path")?);
            p.expect_boundary(";", id)
        })
    }

    /// Reads `export` or `local`, which are keywords from edition 2024 on.
    fn visibility(&mut self) -> Result<Option<SymbolVisibility>> {
        let visibility = match self.lexer.token.text {
            _ if self.edition < Edition::Edition2024 => return Ok(None),
            b"export" => SymbolVisibility::Export,
            b"local" => SymbolVisibility::Local,
            _ => return Ok(None),
        };
        self.lexer.advance()?;
        if self.lexer.is("message") || self.lexer.is("enum") {
            return Ok(Some(visibility));
        }
        self.lexer.expected("`message` or `enum`")
    }

    /// Reads the name of a declaration.
    fn name(&mut self, what: &str) -> Result<Option<String>> {
        self.part(&[paths::NAME], |p, _| Ok(Some(p.lexer.word(what)?.into())))
    }

    /// Parses statements between braces. Empty ones are skipped.
    fn block(&mut self, owner: LocationId, mut statement: impl FnMut(&mut Self) -> Result) -> Result {
        self.expect_boundary("{", owner)?;
        while !self.eat_boundary("}", None)? {
            if self.lexer.token.kind == TokenKind::End {
                return self.lexer.expected("`}`");
            }
            if !self.eat_boundary(";", None)? {
                statement(self)?;
            }
        }
        Ok(())
    }

    /// Parses one or more statements between braces, none of which may be empty.
    fn strict_block(&mut self, owner: LocationId, mut statement: impl FnMut(&mut Self) -> Result) -> Result {
        self.expect_boundary("{", owner)?;
        loop {
            statement(self)?;
            if self.eat_boundary("}", None)? {
                return Ok(());
            }
        }
    }

    /// Parses one or more items with commas between them.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        loop {
            item(self)?;
            if !self.lexer.eat(",")? {
                return Ok(());
            }
        }
    }
}
