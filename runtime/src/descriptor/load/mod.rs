//! Builds a [`DescriptorPool`] from a `FileDescriptorSet` that may be hostile.
//!
//! `files` checks imports; `declare` then gives every declaration its index and full name; `link` resolves fields,
//! extensions and methods against those names. So the order of files and declarations does not matter. Names are
//! limited in length and depth, which bounds recursion and keeps all the work within n log n.

mod declare;
mod features;
mod files;
mod link;

use alloc::{borrow::Cow, collections::BTreeMap, string::String, vec::Vec};
use core::cell::Cell;

use self::features::Features;
use super::def::Text;
use super::{DescriptorPool, SchemaError};
use crate::Message;
use crate::well_known::descriptor::source_code_info::Location;
use crate::well_known::descriptor::{DescriptorProto, FieldDescriptorProto, FileDescriptorSet, ServiceDescriptorProto};

type Result<T = ()> = core::result::Result<T, SchemaError>;

impl DescriptorPool {
    /// Loads an encoded `FileDescriptorSet`, such as `protoc --include_imports --descriptor_set_out` writes.
    ///
    /// # Errors
    ///
    /// If the bytes are not such a set, and as for [`new`](Self::new).
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match FileDescriptorSet::decode(bytes) {
            Ok(set) => Self::new(set),
            Err(error) => refuse!("", "not a FileDescriptorSet: {error}"),
        }
    }

    /// Loads files in proto2, proto3 and editions 2023 and 2024, in any order.
    ///
    /// A file may appear twice if both copies are equal. The files of the well-known types, and `descriptor.proto`,
    /// are supplied if they are imported but missing.
    ///
    /// # Errors
    ///
    /// If the schema is invalid: a missing import or type, a name or number used twice, a bad default, and so on. Also
    /// if a full name has more than 1,024 bytes or 64 parts. The error names the file and the declaration.
    pub fn new(set: FileDescriptorSet) -> Result<Self> {
        let (protos, file_names) = files::gather(set.file)?;
        let mut loader = Loader { pool: Self { file_names, ..Self::default() }, ..Loader::default() };
        loader.open_files(&protos)?;
        for (index, proto) in protos.iter().enumerate() {
            loader.declare_file(index as u32, proto).map_err(|error| error.in_file(proto.name()))?;
        }
        loader.link()?;
        let pool = loader.pool;
        Ok(Self { protos, ..pool })
    }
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
    place: Place,
}

/// Where a declaration is, and what it inherits there.
#[derive(Clone)]
struct Place {
    file: u32,
    full_name: String,
    /// Its path in the file's source info.
    path: Vec<i32>,
    features: Features,
}

impl Loader<'_> {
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

    /// The comments on item `index` of the list that has field number `list` in the declaration at `place`.
    fn member_docs(&self, place: &Place, list: u32, index: usize) -> Text {
        if self.files[place.file as usize].comments.is_empty() {
            return Cow::Borrowed("");
        }
        self.docs(place.file, &[&place.path[..], &[list as i32, index as i32]].concat())
    }
}
