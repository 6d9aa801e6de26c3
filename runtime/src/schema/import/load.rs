//! Gathers the importer's inputs into one `DescriptorPool`.
//!
//! A file that several inputs hold is taken from the first: descriptor sets in their order, then .proto files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::prelude::rust_2024::*;

use super::{ImportError, ImportErrorKind, retype};
use crate::Message;
use crate::reflect::{DescriptorPool, SchemaErrorKind};
use crate::schema::compile::{Compiler, Origin, slashed};
use crate::schema::export::official_file;
use crate::well_known::descriptor::FileDescriptorSet;

pub(super) struct Loaded {
    pub(super) pool: DescriptorPool,
    /// The names of the files to import. The pool's other files are only their imports.
    pub(super) wanted: HashSet<String>,
    /// The files that were read from disk.
    pub(super) read: Vec<PathBuf>,
    /// The encoded descriptor set of all the files, if it was asked for.
    pub(super) set: Option<Vec<u8>>,
}

/// `strings_as_bytes` are the paths of the string fields that become bytes.
pub(super) fn load(inputs: &Compiler, strings_as_bytes: &[String], with_set: bool) -> Result<Loaded, ImportError> {
    if inputs.files.is_empty() && inputs.sets.is_empty() {
        return Err(ImportError::settings("there is nothing to import: give a .proto file or a descriptor set"));
    }
    let mut names = HashSet::new();
    let mut files = inputs.set_files()?;
    files.retain(|file| names.insert(String::from(file.name())));
    let mut read: Vec<_> = inputs.sets.iter().filter_map(|set| set.path().map(Path::to_path_buf)).collect();

    let (mut wanted, mut sources) = (HashSet::new(), Vec::new());
    for file in &inputs.files {
        match slashed(file).filter(|name| names.contains(name)) {
            Some(name) => _ = wanted.insert(name),
            None => sources.push(file.clone()),
        }
    }
    if wanted.is_empty() {
        wanted.clone_from(&names);
    }
    if !sources.is_empty() {
        let compiled = inputs.clone().include_source_info(true).run(&sources, &files, true, &mut |_, _| {})?;
        wanted.extend(compiled.inputs);
        for file in compiled.files.into_iter().filter(|file| file.origin != Origin::DescriptorSet) {
            // Our own export has doc comments, and a borrowed copy of descriptor.proto must agree with it.
            let exported = (file.origin == Origin::BuiltIn).then(|| official_file(file.proto.name())).flatten();
            files.push(exported.unwrap_or(file.proto));
            if let Origin::Disk(path) = file.origin {
                read.push(path);
            }
        }
    }
    let mut all = FileDescriptorSet { file: files, ..Default::default() };
    let set = with_set.then(|| all.try_encode_to_vec()).transpose();
    let set = set.map_err(|error| ImportError::new(ImportErrorKind::Invalid, None, error))?;
    retype::strings_as_bytes(&mut all.file, strings_as_bytes)?;
    let pool = DescriptorPool::new(all);
    let pool = pool.map_err(|error| match error.kind() {
        SchemaErrorKind::TooLarge => ImportError::new(ImportErrorKind::Limit, None, error),
        SchemaErrorKind::Import => ImportError::new(ImportErrorKind::Input, None, error),
        _ => ImportError::new(ImportErrorKind::Invalid, None, error),
    })?;
    Ok(Loaded { pool, wanted, read, set })
}
