//! Gathers the importer's inputs into one `DescriptorPool`.
//!
//! A file that several inputs hold is taken from the first: descriptor sets in their order, then .proto files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{format, fs, prelude::rust_2024::*};

use super::ImportError;
use super::compile::{compile, slashed};
use crate::Message;
use crate::reflect::DescriptorPool;
use crate::well_known::descriptor::FileDescriptorSet;

#[derive(Clone, Debug, Default)]
pub(super) struct Inputs {
    pub(super) includes: Vec<PathBuf>,
    pub(super) files: Vec<PathBuf>,
    pub(super) sets: Vec<SetSource>,
}

#[derive(Clone, Debug)]
pub(super) enum SetSource {
    Bytes(Vec<u8>),
    File(PathBuf),
}

pub(super) struct Loaded {
    pub(super) pool: DescriptorPool,
    /// The names of the files to import. The pool's other files are only their imports.
    pub(super) wanted: HashSet<String>,
    /// The files that were read from disk.
    pub(super) read: Vec<PathBuf>,
}

impl Inputs {
    pub(super) fn load(&self) -> Result<Loaded, ImportError> {
        if self.files.is_empty() && self.sets.is_empty() {
            return Err(ImportError::new("there is nothing to import: give a .proto file or a descriptor set"));
        }
        let mut all = FileDescriptorSet::default();
        let mut names = HashSet::new();
        let mut read = Vec::new();
        for source in &self.sets {
            add_new_files(&mut all, &mut names, source.decode()?);
            read.extend(source.path().map(Path::to_path_buf));
        }

        let (mut wanted, mut sources) = (HashSet::new(), Vec::new());
        for file in &self.files {
            match slashed(file).filter(|name| names.contains(name)) {
                Some(name) => _ = wanted.insert(name),
                None => sources.push(file.as_path()),
            }
        }
        if wanted.is_empty() {
            wanted.clone_from(&names);
        }
        if !sources.is_empty() {
            let compiled = compile(&self.includes, &sources)?;
            add_new_files(&mut all, &mut names, compiled.descriptor_set);
            wanted.extend(compiled.names);
            read.extend(compiled.paths);
        }
        let pool = DescriptorPool::new(all).map_err(ImportError::new)?;
        Ok(Loaded { pool, wanted, read })
    }
}

fn add_new_files(all: &mut FileDescriptorSet, names: &mut HashSet<String>, set: FileDescriptorSet) {
    all.file.extend(set.file.into_iter().filter(|file| names.insert(file.name.clone().unwrap_or_default())));
}

impl SetSource {
    fn path(&self) -> Option<&Path> {
        match self {
            Self::Bytes(_) => None,
            Self::File(path) => Some(path),
        }
    }

    fn decode(&self) -> Result<FileDescriptorSet, ImportError> {
        let fail = |cause: String| match self.path() {
            Some(path) => ImportError::in_file(path, cause),
            None => ImportError::new(cause),
        };
        let decoded = match self {
            Self::Bytes(bytes) => FileDescriptorSet::decode(bytes),
            Self::File(path) => FileDescriptorSet::decode(&fs::read(path).map_err(|error| fail(error.to_string()))?),
        };
        match decoded {
            Ok(set) if set.file.is_empty() => Err(fail("the descriptor set holds no files".into())),
            Ok(set) => Ok(set),
            Err(error) => Err(fail(format!("not a descriptor set: {error}"))),
        }
    }
}
