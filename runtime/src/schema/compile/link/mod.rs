//! Links one file against those that it imports, which are linked already.
//!
//! The passes are walks over the file. `declare` adds its names to the symbols, and `resolve` looks up the names that
//! it uses. Then the standard options are interpreted, as `features` needs them, and `check` applies the remaining
//! rules. Custom options come last, because they may be declared in this very file. A file from a descriptor set has
//! its options already, and is not checked again.

mod declare;
pub(super) mod features;
mod resolve;

use std::collections::HashMap;
use std::prelude::rust_2024::*;

use self::features::Features;
use super::element::walk;
use super::error::Result;
use super::options::Options;
use super::parse::OptionSites;
use super::symbols::{FieldId, FileId, FileInfo, MessageId, SymbolId, Symbols, View};
use crate::well_known::descriptor::{Edition, FileDescriptorProto};

/// What the linker needs to know about a file besides its descriptor.
pub(super) struct Unit<'s> {
    /// The text, and where its options are. A file from a descriptor set has neither.
    pub(super) text: Option<(&'s [u8], &'s OptionSites)>,
    pub(super) root: SymbolId,
    /// The files of `dependency`, and then those of `option_dependency`.
    pub(super) imports: &'s [FileId],
    /// Whether it was asked for, and is not only imported.
    pub(super) is_input: bool,
}

pub(super) struct Linker<'l, 'a> {
    pub(super) symbols: &'l mut Symbols<'a>,
    pub(super) file: FileId,
    pub(super) edition: Edition,
    /// The files of `dependency`.
    pub(super) imports: &'l [FileId],
    pub(super) view: View,
    /// One for each element, in the order of a walk.
    pub(super) nodes: Vec<Node>,
    /// This file's extensions, by extendee and number. Other files may use the same numbers, as in protoc.
    extensions: HashMap<(MessageId, i32), FieldId>,
}

/// What the passes have found out about one element.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// For a file this is its package, and for an extension range its message.
    pub(super) symbol: SymbolId,
    pub(super) features: Features,
}

pub(super) fn link(symbols: &mut Symbols<'_>, proto: &mut FileDescriptorProto, unit: Unit<'_>) -> Result<FileId> {
    let (imports, option_imports) = unit.imports.split_at(proto.dependency.len());
    let public = proto.public_dependency.iter().filter_map(|&index| imports.get(usize::try_from(index).ok()?));
    let (name, public_imports) = (proto.name().into(), public.copied().collect());
    let file = symbols.add_file(FileInfo { name, package: unit.root, public_imports, is_lite: false });
    let edition = proto.edition.unwrap_or(if proto.syntax() == "proto3" { Edition::Proto3 } else { Edition::Proto2 });
    let (view, nodes, extensions) = Default::default();
    let mut linker = Linker { symbols, file, edition, imports, view, nodes, extensions };

    walk(proto, &mut |element, at| linker.declare(element, at))?;
    linker.view.extend(linker.symbols, &[file]);
    linker.view.extend(linker.symbols, imports);
    walk(proto, &mut |element, at| linker.resolve(element, at))?;
    let Some((source, sites)) = unit.text else {
        walk(proto, &mut |element, at| linker.apply_features(element, at))?;
        return Ok(file);
    };

    linker.view.extend(linker.symbols, option_imports);
    let mut options = Options::new(source, sites, proto.source_code_info.take(), unit.is_input);
    walk(proto, &mut |mut element, at| {
        options.interpret_standard(&linker, &mut element, at)?;
        linker.apply_features(element, at)
    })?;
    walk(proto, &mut |element, at| linker.check(&element, at))?;
    walk(proto, &mut |mut element, at| options.interpret_custom(&linker, &mut element, at))?;
    proto.source_code_info = options.into_source_info();
    Ok(file)
}
