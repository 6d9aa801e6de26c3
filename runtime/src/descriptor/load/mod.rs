//! Builds a [`DescriptorPool`] from a `FileDescriptorSet` that may be hostile.
//!
//! `files` checks imports; `declare` then gives every declaration its index and full name; `link` resolves fields,
//! extensions and methods against those names. So the order of files and declarations does not matter. Before any
//! of that, `limits` checks the nesting, the names and the memory that loading will take, which bounds recursion and
//! keeps all the work within n log n.

mod declare;
mod features;
mod files;
mod limits;
mod link;
mod position;
mod rules;
mod utf8;

use alloc::{borrow::Cow, collections::BTreeMap, string::String, vec::Vec};
use core::cell::Cell;

use self::features::Features;
use super::decode_table::PoolTables;
use super::def::Text;
use super::{DescriptorPool, SchemaError};
use crate::well_known::descriptor::source_code_info::Location;
use crate::well_known::descriptor::{
    DescriptorProto, FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet, ServiceDescriptorProto,
};

pub(crate) use self::limits::MAX_NESTING;
pub(crate) use self::utf8::decode_set;

type Result<T = ()> = core::result::Result<T, SchemaError>;

/// Gives the file that has an import path, if it is one that a set may leave out.
type Supply = fn(&str) -> Option<FileDescriptorProto>;

/// Loads `set`, unless its descriptors would take more than `max_memory` bytes.
pub(crate) fn load(set: FileDescriptorSet, max_memory: Option<usize>, supply: Supply) -> Result<DescriptorPool> {
    limits::check(&set, max_memory)?;
    let (protos, file_names) = files::gather(set.file, supply)?;
    let mut loader = Loader { pool: DescriptorPool { file_names, ..Default::default() }, ..Loader::default() };
    loader.load_files(&protos).map_err(|error| position::locate(error, &protos))?;
    let mut pool = loader.pool;
    pool.decode_tables = PoolTables::new(pool.messages.len());
    rules::apply(&set.unknown, &mut pool)?;
    Ok(DescriptorPool { protos, ..pool })
}

#[derive(Default)]
struct Loader<'a> {
    pool: DescriptorPool,
    files: Vec<OpenFile<'a>>,
    messages: Vec<Pending<'a, DescriptorProto>>,
    extensions: Vec<Pending<'a, FieldDescriptorProto>>,
    services: Vec<Pending<'a, ServiceDescriptorProto>>,
    /// Each is taken by the one field that may use it.
    map_entries: Vec<Cell<Option<&'a DescriptorProto>>>,
}

/// What is needed of a file only while it loads.
struct OpenFile<'a> {
    comments: BTreeMap<&'a [i32], &'a Location>,
    /// Sorted.
    imports: Vec<u32>,
    /// Whether some file imports it publicly. That makes it visible everywhere, which is more than protoc allows, but
    /// saves following chains of public imports.
    passed_on: bool,
}

/// A declaration that has its index in the pool, and whose references are not yet resolved.
struct Pending<'a, T> {
    proto: &'a T,
    index: u32,
    context: Context,
}

/// Where a declaration is, and what it inherits there.
#[derive(Clone)]
struct Context {
    file: u32,
    full_name: String,
    /// Its path in the file's source info.
    path: Vec<i32>,
    features: Features,
}

impl<'a> Loader<'a> {
    fn load_files(&mut self, protos: &'a [FileDescriptorProto]) -> Result {
        self.open_files(protos)?;
        for (index, proto) in protos.iter().enumerate() {
            self.declare_file(index as u32, proto).map_err(|error| error.in_file(proto.name()))?;
        }
        self.link()
    }

    /// The comments before and after the part of `file` at `path`.
    fn docs(&self, file: u32, path: &[i32]) -> Text {
        let Some(location) = self.files[file as usize].comments.get(path) else { return Cow::Borrowed("") };
        let mut docs = String::new();
        for comment in [location.leading_comments(), location.trailing_comments()] {
            for line in comment.trim_end().lines() {
                docs.push_str(line.strip_prefix(' ').unwrap_or(line).trim_end());
                docs.push('\n');
            }
            docs.push('\n');
        }
        Cow::Owned(docs.trim_matches('\n').into())
    }

    /// The comments on item `index` of the list that has field number `list` in the declaration at `context`.
    fn member_docs(&self, context: &Context, list: u32, index: usize) -> Text {
        if self.files[context.file as usize].comments.is_empty() {
            return Cow::Borrowed("");
        }
        self.docs(context.file, &[&context.path[..], &[list as i32, index as i32]].concat())
    }
}
