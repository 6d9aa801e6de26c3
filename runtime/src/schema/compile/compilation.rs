//! One run of the compiler: opens each file once, and links it after all that it imports.
//!
//! Imports are followed with a stack of our own, so a long chain of them cannot overflow the thread's.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{format, prelude::rust_2024::*, vec};

use super::element::OPTIONS_MESSAGES;
use super::error::{Fault, Site, quoted};
use super::folders::{self, Folders, MAX_FILE_SIZE, is_import_path, slashed};
use super::link::{Unit, link};
use super::parse::{self, OptionSites, Recording};
use super::paths::file;
use super::symbols::{FileId, PRIVATE_ROOT, ROOT, Symbols};
use super::{CompileError, CompileErrorKind, Compiler, builtin};
use crate::Arena;
use crate::well_known::descriptor::FileDescriptorProto;

/// A linked file.
pub(crate) struct CompiledFile {
    pub(crate) proto: FileDescriptorProto,
    pub(crate) origin: Origin,
}

#[derive(PartialEq)]
pub(crate) enum Origin {
    Disk(PathBuf),
    Memory,
    DescriptorSet,
    BuiltIn,
}

pub(crate) struct Compiled {
    /// The files that were asked for and all that they import, each after its imports.
    pub(crate) files: Vec<CompiledFile>,
    /// The import names of the files that were asked for.
    pub(crate) inputs: Vec<String>,
}

pub(super) struct Compilation<'c, 'a> {
    compiler: &'c Compiler,
    folders: Folders,
    sets: HashMap<&'c str, &'c FileDescriptorProto>,
    /// Whether a file in a descriptor set comes before one of the same name in an include folder.
    prefers_sets: bool,
    symbols: Symbols<'a>,
    /// A file is here with no id while its imports are being linked.
    opened: HashMap<String, Option<FileId>>,
    /// Whether the messages that hold options are among the symbols.
    knows_options: bool,
    files: Vec<CompiledFile>,
}

/// A file that is parsed, and waits for its imports.
struct OpenFile<'c> {
    file: CompiledFile,
    text: Option<(Cow<'c, [u8]>, OptionSites)>,
    /// Those of its imports that are linked so far.
    imports: Vec<FileId>,
}

impl<'c, 'a> Compilation<'c, 'a> {
    pub(super) fn new(
        compiler: &'c Compiler,
        set_files: &'c [FileDescriptorProto],
        prefers_sets: bool,
        arena: &'a Arena,
    ) -> Result<Self, CompileError> {
        Ok(Self {
            compiler,
            folders: Folders::new(&compiler.includes)?,
            sets: set_files.iter().rev().map(|file| (file.name(), file)).collect(),
            prefers_sets,
            symbols: Symbols::new(arena),
            opened: HashMap::new(),
            knows_options: false,
            files: Vec::new(),
        })
    }

    /// `progress` is told how many of `paths` are done, and how many there are.
    pub(super) fn run(
        mut self,
        paths: &[PathBuf],
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Compiled, CompileError> {
        let inputs = paths.iter().map(|path| self.input_name(path)).collect::<Result<Vec<_>, _>>()?;
        let input_set: HashSet<&str> = inputs.iter().map(String::as_str).collect();
        for (done, (name, path)) in inputs.iter().zip(paths).enumerate() {
            if !self.opened.contains_key(name) {
                let file = self.open(name)?.ok_or_else(|| missing_input(path))?;
                self.link_with_imports(file, &input_set)?;
            }
            progress(done + 1, inputs.len());
        }
        Ok(Compiled { files: self.files, inputs })
    }

    fn input_name(&self, path: &Path) -> Result<String, CompileError> {
        let as_written = slashed(path);
        if let Some(name) = as_written.as_ref().filter(|name| self.compiler.sources.contains_key(*name)) {
            return Ok(name.clone());
        }
        self.folders.import_name(path)?.or(as_written).ok_or_else(|| missing_input(path))
    }

    fn link_with_imports(&mut self, file: OpenFile<'c>, inputs: &HashSet<&str>) -> Result<(), CompileError> {
        let mut stack = vec![file];
        while let Some(mut open) = stack.pop() {
            let Some((name, site)) = open.import(open.imports.len()) else {
                let is_input = inputs.contains(open.file.proto.name());
                self.link(open, is_input)?;
                continue;
            };
            let refuse = |kind, cause: String| Err(open.error(Fault { kind, site, cause }));
            match self.opened.get(name) {
                Some(&Some(id)) => {
                    open.imports.push(id);
                    stack.push(open);
                }
                Some(None) => {
                    let chain =
                        stack.iter().chain([&open]).map(|open| open.file.proto.name()).skip_while(|&it| it != name);
                    let chain: Vec<_> = chain.chain([name]).collect();
                    return refuse(
                        CompileErrorKind::Invalid,
                        format!("the imports form a cycle: {}", quoted(chain.join(" -> "))),
                    );
                }
                None => match self.open(name)? {
                    Some(import) => stack.extend([open, import]),
                    None if is_import_path(name) => {
                        let cause = format!("the import {} is not in the include folders (-I)", quoted(name));
                        return refuse(CompileErrorKind::Input, cause);
                    }
                    None => {
                        let rule = "it must be relative, with single `/` between its parts, and no `.`, `..` or `\\`";
                        return refuse(
                            CompileErrorKind::Input,
                            format!("{} is not an import path: {rule}", quoted(name)),
                        );
                    }
                },
            }
        }
        Ok(())
    }

    /// Finds and parses the file that has this import name.
    fn open(&mut self, name: &str) -> Result<Option<OpenFile<'c>>, CompileError> {
        let in_set = self.sets.get(name).copied();
        let on_disk =
            || (is_import_path(name) && !(self.prefers_sets && in_set.is_some())).then(|| self.folders.find(name));
        let (origin, source) = if let Some(text) = self.compiler.sources.get(name) {
            (Origin::Memory, Cow::Borrowed(&text[..]))
        } else if let Some(path) = on_disk().flatten() {
            let text = folders::read(&path)?;
            (Origin::Disk(path), Cow::Owned(text))
        } else {
            let file = in_set.map(|proto| CompiledFile { proto: proto.clone(), origin: Origin::DescriptorSet });
            let file = file.or_else(|| Some(CompiledFile { proto: builtin::file(name)?, origin: Origin::BuiltIn }));
            self.opened.insert(name.into(), None);
            return Ok(file.map(|file| OpenFile { file, text: None, imports: Vec::new() }));
        };
        self.opened.insert(name.into(), None);
        let file =
            CompiledFile { proto: FileDescriptorProto { name: Some(name.into()), ..Default::default() }, origin };
        if source.len() > MAX_FILE_SIZE {
            let cause = format!("a .proto file can have {} MiB at most", MAX_FILE_SIZE >> 20);
            return Err(CompileError::new(CompileErrorKind::Limit, Some(file.path()), cause));
        }
        let recording = if self.compiler.source_info { Recording::SourceInfo } else { Recording::Nothing };
        let (proto, sites) = parse::parse(&source, recording).map_err(|fault| file.error(Some(&source), *fault))?;
        let file = CompiledFile { proto: FileDescriptorProto { name: file.proto.name, ..proto }, ..file };
        Ok(Some(OpenFile { file, text: Some((source, sites)), imports: Vec::new() }))
    }

    fn link(&mut self, mut open: OpenFile<'c>, is_input: bool) -> Result<(), CompileError> {
        let mut seen = HashSet::new();
        if let Some((name, site)) =
            open.imports.iter().position(|id| !seen.insert(id)).and_then(|index| open.import(index))
        {
            let cause = format!("{} is imported twice", quoted(name));
            return Err(open.error(Fault { kind: CompileErrorKind::Invalid, site, cause }));
        }
        if open.text.as_ref().is_some_and(|(_, sites)| !sites.is_empty()) {
            self.provide_options()?;
        }
        let text = open.text.as_ref().map(|(source, sites)| (&**source, sites));
        let unit = Unit { text, root: ROOT, imports: &open.imports, is_input };
        let id = link(&mut self.symbols, &mut open.file.proto, unit).map_err(|fault| open.error(*fault))?;
        self.opened.insert(open.file.proto.name().into(), Some(id));
        self.files.push(open.file);
        Ok(())
    }

    /// A file may set standard options without importing descriptor.proto. Unless some file has brought it in, ours is
    /// linked where no import can see it.
    fn provide_options(&mut self) -> Result<(), CompileError> {
        if !std::mem::replace(&mut self.knows_options, true)
            && !OPTIONS_MESSAGES.iter().all(|name| self.symbols.message_named(ROOT, name).is_some())
            && let Some(proto) = builtin::file(builtin::DESCRIPTOR)
        {
            let mut file = CompiledFile { proto, origin: Origin::BuiltIn };
            let unit = Unit { text: None, root: PRIVATE_ROOT, imports: &[], is_input: false };
            link(&mut self.symbols, &mut file.proto, unit).map_err(|fault| file.error(None, *fault))?;
        }
        Ok(())
    }
}

fn missing_input(path: &Path) -> CompileError {
    let cause = match path.metadata() {
        Ok(found) if found.is_dir() => "it is a folder: name the .proto files in it",
        Ok(found) if !found.is_file() => "it is not a regular file",
        Ok(_) => "it is in none of the include folders: add one that holds it (-I)",
        Err(_) => "there is no such file, here or in the include folders",
    };
    CompileError::input(path, cause)
}

impl OpenFile<'_> {
    /// One of the file's imports, of which those for options come last.
    fn import(&self, index: usize) -> Option<(&str, Site)> {
        let proto = &self.file.proto;
        let (step, names, index) = match index.checked_sub(proto.dependency.len()) {
            Some(index) => (file::OPTION_IMPORT, &proto.option_dependency, index),
            None => (file::IMPORT, &proto.dependency, index),
        };
        Some((names.get(index)?, Site::Path(vec![step, index as i32])))
    }

    fn error(&self, fault: Fault) -> CompileError {
        self.file.error(self.text.as_ref().map(|(source, _)| &**source), fault)
    }
}

impl CompiledFile {
    /// Where the file is on disk, or else its import name.
    fn path(&self) -> &Path {
        if let Origin::Disk(path) = &self.origin { path } else { Path::new(self.proto.name()) }
    }

    fn error(&self, source: Option<&[u8]>, Fault { kind, site, cause }: Fault) -> CompileError {
        let error = CompileError::new(kind, Some(self.path()), cause);
        let Some(source) = source else { return error };
        match site {
            Site::Offset(offset) => error.at(source, offset),
            Site::Path(path) => error.at(source, parse::offset_of(source, &path).unwrap_or(0)),
        }
    }
}

impl Compiled {
    /// The files that were asked for, in protoc's order: as given, but each after those of them that it imports
    /// directly.
    pub(super) fn into_inputs(self) -> Vec<FileDescriptorProto> {
        let inputs: HashSet<&str> = self.inputs.iter().map(String::as_str).collect();
        let protos = self.files.into_iter().map(|file| file.proto).filter(|proto| inputs.contains(proto.name()));
        let mut waiting: HashMap<String, _> = protos.map(|proto| (proto.name().into(), proto)).collect();
        let (mut ordered, mut stack) = (Vec::new(), Vec::new());
        for name in &self.inputs {
            stack.extend(waiting.remove(name).map(|proto| (proto, 0)));
            while let Some((proto, next)) = stack.pop() {
                let import = proto.dependency.iter().chain(&proto.option_dependency).nth(next);
                match import.map(|name| waiting.remove(name)) {
                    Some(import) => stack.extend([(proto, next + 1)].into_iter().chain(import.map(|proto| (proto, 0)))),
                    None => ordered.push(proto),
                }
            }
        }
        ordered
    }
}
