//! The compiler: from .proto files to the descriptors that protoc would give.
//!
//! `compilation` finds each file, with `folders` and `builtin`. `parse` turns its text into a descriptor, with `lexer`.
//! `link` then resolves its names against `symbols`, has `options` interpret its options, and has `check` apply
//! protobuf's rules. The first fault ends the run.

#[macro_use]
mod error;

mod builtin;
mod check;
mod compilation;
mod element;
mod folders;
mod lexer;
mod link;
mod literal;
mod options;
mod parse;
mod paths;
mod symbols;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, prelude::rust_2024::*};

#[cfg(feature = "import")]
pub(super) use self::compilation::Origin;
use self::compilation::{Compilation, Compiled};
pub use self::error::{CompileError, CompileErrorKind};
use self::folders::Include;
#[cfg(feature = "import")]
pub(super) use self::folders::slashed;
use crate::descriptor::load::decode_set;
use crate::well_known::descriptor::{FileDescriptorProto, FileDescriptorSet};
use crate::{Arena, DecodeOptions};

/// Compiles .proto files in proto2, proto3 and editions 2023 and 2024 to the descriptors that `protoc` gives.
///
/// An import is looked for among the [`source`](Self::source) texts, then in the [`include`](Self::include) folders,
/// then in the [descriptor sets](Self::descriptor_set), and last among Google's files, which are built in.
///
/// ```
/// use tagwire::reflect::DescriptorPool;
/// use tagwire::schema::Compiler;
///
/// let text = r#"
///     edition = "2024";
///     package shop;
///     import "google/protobuf/timestamp.proto";
///     message Order { google.protobuf.Timestamp placed = 1; }
/// "#;
/// let set = Compiler::new().source("shop.proto", text).file("shop.proto").include_imports(true).compile()?;
/// assert_eq!(set.file.len(), 2);
///
/// let pool = DescriptorPool::new(set)?;
/// assert!(pool.message("shop.Order").is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    includes: Vec<Include>,
    pub(super) files: Vec<PathBuf>,
    sources: BTreeMap<String, Vec<u8>>,
    pub(super) sets: Vec<SetSource>,
    imports: bool,
    source_info: bool,
}

#[derive(Clone, Debug)]
pub(super) enum SetSource {
    Bytes(Vec<u8>),
    File(PathBuf),
}

impl Compiler {
    /// A compiler of nothing yet, whose output has neither imports nor source info.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder in which files and their imports are looked for. Without any, that is the current folder.
    pub fn include(self, folder: impl AsRef<Path>) -> Self {
        self.include_as("", folder)
    }

    /// Adds a folder whose files are imported as `prefix/name`, or a file that is imported as `prefix`. This is
    /// protoc's `-I prefix=path`.
    pub fn include_as(mut self, prefix: &str, path: impl AsRef<Path>) -> Self {
        self.includes.push(Include { prefix: prefix.trim_end_matches('/').into(), path: path.as_ref().into() });
        self
    }

    /// Adds a file to compile: its path into an include folder, or its name as an `import` would give it.
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        self.files([path])
    }

    /// Adds each of `paths` as [`file`](Self::file) does.
    pub fn files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.files.extend(paths.into_iter().map(|path| path.as_ref().into()));
        self
    }

    /// Gives the text of the file that has the import name `name`, so that it need not be on disk. It is compiled if
    /// [`file`](Self::file) names it or another file imports it.
    pub fn source(mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        self.sources.insert(name.into(), text.into());
        self
    }

    /// Lets files import those of an encoded `FileDescriptorSet`.
    pub fn descriptor_set(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.sets.push(SetSource::Bytes(bytes.as_ref().into()));
        self
    }

    /// Adds a [`descriptor_set`](Self::descriptor_set) that is stored in a file.
    pub fn descriptor_set_file(mut self, path: impl AsRef<Path>) -> Self {
        self.sets.push(SetSource::File(path.as_ref().into()));
        self
    }

    /// Whether the output also has all that the files import, so that a `DescriptorPool` can load it.
    pub fn include_imports(mut self, yes: bool) -> Self {
        self.imports = yes;
        self
    }

    /// Whether the output has the position and the comments of each declaration.
    pub fn include_source_info(mut self, yes: bool) -> Self {
        self.source_info = yes;
        self
    }

    /// Compiles the files. In the result, each comes after those that it imports.
    ///
    /// ```
    /// use tagwire::schema::{CompileErrorKind, Compiler};
    ///
    /// let text = "syntax = 'proto3';\nmessage Order { Money total = 1; }";
    /// let error = Compiler::new().source("shop.proto", text).file("shop.proto").compile().unwrap_err();
    /// assert_eq!((error.kind(), error.line(), error.column()), (CompileErrorKind::Invalid, Some(2), Some(17)));
    /// assert_eq!(error.message(), "`Money` is not defined");
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no file to compile, if a file, an import or a descriptor set is missing or unreadable, or if a file
    /// is one that protoc refuses. Also past these limits: 128 MiB in a file, 1,024 bytes in a full name, 31 levels of
    /// nested messages, and 64 levels in the value of an option.
    pub fn compile(&self) -> Result<FileDescriptorSet, CompileError> {
        self.compile_with_progress(|_, _| {})
    }

    /// As [`compile`](Self::compile), and after each file tells `progress` how many are done and how many there are.
    ///
    /// # Errors
    ///
    /// As for `compile`.
    pub fn compile_with_progress(
        &self,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<FileDescriptorSet, CompileError> {
        if self.files.is_empty() {
            return Err(CompileError::new(
                CompileErrorKind::Input,
                None,
                "there is nothing to compile: give a .proto file",
            ));
        }
        let compiled = self.run(&self.files, &self.set_files()?, false, &mut progress)?;
        let mut file = match self.imports {
            true => compiled.files.into_iter().map(|file| file.proto).collect(),
            false => compiled.into_inputs(),
        };
        if !self.source_info {
            file.iter_mut().for_each(|file| file.source_code_info = None);
        }
        Ok(FileDescriptorSet { file, ..Default::default() })
    }

    /// Links `paths` and their imports. `prefers_sets` puts `set_files` before the include folders.
    pub(super) fn run(
        &self,
        paths: &[PathBuf],
        set_files: &[FileDescriptorProto],
        prefers_sets: bool,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Compiled, CompileError> {
        Compilation::new(self, set_files, prefers_sets, &Arena::new())?.run(paths, progress)
    }

    /// The files of all the descriptor sets.
    pub(super) fn set_files(&self) -> Result<Vec<FileDescriptorProto>, CompileError> {
        let sets = self.sets.iter().map(SetSource::decode).collect::<Result<Vec<_>, _>>()?;
        Ok(sets.into_iter().flat_map(|set| set.file).collect())
    }
}

impl SetSource {
    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Self::Bytes(_) => None,
            Self::File(path) => Some(path),
        }
    }

    fn decode(&self) -> Result<FileDescriptorSet, CompileError> {
        let decode = |bytes: &[u8]| decode_set(bytes, &DecodeOptions::new());
        let decoded = match self {
            Self::Bytes(bytes) => decode(bytes),
            Self::File(path) => decode(&fs::read(path).map_err(|error| CompileError::input(path, error))?),
        };
        let cause = match decoded {
            Ok(set) if set.file.is_empty() => "the descriptor set holds no files".into(),
            Ok(set) => return Ok(set),
            Err(error) => error.to_string(),
        };
        Err(CompileError::new(CompileErrorKind::Invalid, self.path(), cause))
    }
}
