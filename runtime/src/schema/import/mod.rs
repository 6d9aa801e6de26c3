//! The importer: from .proto files or descriptor sets to the Rust source of derived types.
//!
//! `load` runs the compiler and gives a `DescriptorPool`, in which syntaxes and editions are already resolved. From its
//! handles, `select` picks the types, `tree` places and names them, `layout` decides what is boxed, and `emit` writes
//! them. The output depends only on the schema and the options: not on paths, nor on the order of the files.

mod comment;
mod emit;
mod error;
mod identifiers;
mod layout;
mod load;
mod members;
mod retype;
mod scope;
mod select;
mod shipped;
mod tree;

use std::path::{Path, PathBuf};
use std::{env, prelude::rust_2024::*, println};

pub use self::error::{ImportError, ImportErrorKind};
use super::Compiler;

/// Writes Rust source, with the derives, for existing schemas. It needs no `protoc`.
///
/// The source is one file that can be `include!`d or used as a module. It declares all that the given files declare,
/// and the types that those reach in their imports. Google's well-known types become [ours](crate::well_known).
///
/// In a build script:
///
/// ```no_run
/// use tagwire::schema::{ImportError, Importer};
///
/// fn main() -> Result<(), ImportError> {
///     Importer::new().include("proto").file("proto/shop/order.proto").build("shop.rs")
/// }
/// ```
///
/// and in the crate, `include!(concat!(env!("OUT_DIR"), "/shop.rs"));`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Importer {
    inputs: Compiler,
    options: Options,
    service_limits: Option<String>,
    strings_as_bytes: Vec<String>,
}

/// What the user chose about the output.
#[derive(Clone, Copy, Debug, Default)]
struct Options {
    borrowed: bool,
    inline_strings: bool,
    shared: bool,
    no_builders: bool,
    serde: bool,
    registry: bool,
    no_std: bool,
    services: bool,
}

impl Importer {
    /// An importer of nothing yet, which writes owned structs with builders.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder in which files and their imports are looked for. Without any, that is the current folder.
    pub fn include(mut self, folder: impl AsRef<Path>) -> Self {
        self.inputs = self.inputs.include(folder);
        self
    }

    /// Adds a folder whose files are imported as `prefix/name`, or a file that is imported as `prefix`. This is
    /// protoc's `-I prefix=path`.
    pub fn include_as(mut self, prefix: &str, path: impl AsRef<Path>) -> Self {
        self.inputs = self.inputs.include_as(prefix, path);
        self
    }

    /// Adds a .proto file: its path into an include folder, or its name as an `import` would give it.
    ///
    /// If a descriptor set has a file of this name, this selects that file, and the set's other files serve only as
    /// imports.
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        self.files([path])
    }

    /// Adds each of `paths` as [`file`](Self::file) does.
    pub fn files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.inputs = self.inputs.files(paths);
        self
    }

    /// Adds the files of an encoded `FileDescriptorSet`. The .proto files can import them too.
    ///
    /// Make it with `tagwire compile --include-imports --include-source-info`. The second flag keeps the comments.
    pub fn descriptor_set(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.inputs = self.inputs.descriptor_set(bytes);
        self
    }

    /// Adds a [`descriptor_set`](Self::descriptor_set) that is stored in a file.
    pub fn descriptor_set_file(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs = self.inputs.descriptor_set_file(path);
        self
    }

    /// Whether to write arena structs, which are `Copy`, borrow from the input and are read with `decode_in`.
    pub fn borrowed(mut self, yes: bool) -> Self {
        self.options.borrowed = yes;
        self
    }

    /// Whether strings are `CompactString`, which holds 24 bytes without allocating. The output then needs the feature
    /// `compact_str`.
    pub fn inline_strings(mut self, yes: bool) -> Self {
        self.options.inline_strings = yes;
        self
    }

    /// Whether strings are `SharedStr` and bytes are `Bytes`, which `decode_shared` slices from its input.
    pub fn shared(mut self, yes: bool) -> Self {
        self.options.shared = yes;
        self
    }

    /// Whether messages have builders. They do unless told otherwise; without them the output builds sooner.
    pub fn builders(mut self, yes: bool) -> Self {
        self.options.no_builders = !yes;
        self
    }

    /// Whether messages implement `Serialize` and `Deserialize`, as ProtoJSON. The output then needs the feature
    /// `serde`.
    pub fn serde(mut self, yes: bool) -> Self {
        self.options.serde = yes;
        self
    }

    /// Whether to add `pub fn registry() -> Registry<'static>`, which has every message and extension of the output.
    pub fn registry(mut self, yes: bool) -> Self {
        self.options.registry = yes;
        self
    }

    /// Whether the output is for a `no_std` crate, which must then have `extern crate alloc` at its root.
    pub fn no_std(mut self, yes: bool) -> Self {
        self.options.no_std = yes;
        self
    }

    /// Whether to write each service as a `#[tagwire::service]` trait, which gives a tonic client and server. The
    /// output then needs the feature `tonic`, and the crate `tonic`.
    pub fn services(mut self, yes: bool) -> Self {
        self.options.services = yes;
        self
    }

    /// Gives all [`services`](Self::services) the `grpc::Limits` of a type, by its whole path: `crate::Strict`.
    pub fn service_limits(mut self, path: impl Into<String>) -> Self {
        self.service_limits = Some(path.into());
        self
    }

    /// Makes `string` fields `bytes`, for data in which they are not UTF-8, as proto2 allows. `path` is the full name
    /// of a field, or of a message or package around fields; `.` means all. The keys of maps stay strings.
    ///
    /// The binary and text formats do not change. JSON has such a field in base64, like any other `bytes`.
    pub fn string_as_bytes(mut self, path: impl Into<String>) -> Self {
        self.strings_as_bytes.push(path.into());
        self
    }

    /// Gives the Rust source.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// std::fs::write(folder.path().join("shop.proto"), "edition = '2024'; message Order { uint64 id = 1; }")?;
    /// let source = tagwire::schema::Importer::new().include(&folder).file("shop.proto").generate()?;
    /// assert!(source.contains("pub id: Option<u64>,"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no input, if a file is missing, unreadable or invalid, or if more than one of `borrowed`,
    /// `inline_strings` and `shared` is on. If `services` is on with `no_std`, or if `service_limits` is
    /// not a path or has no `services`. If a path of `string_as_bytes` has no string field.
    pub fn generate(&self) -> Result<String, ImportError> {
        Ok(self.run()?.0)
    }

    /// Writes the Rust source to `path`, whole or not at all, creating its folder if need be. A file that already has
    /// this content is left alone.
    ///
    /// # Errors
    ///
    /// As [`generate`](Self::generate), and if the file cannot be written.
    pub fn write_to(&self, path: impl AsRef<Path>) -> Result<(), ImportError> {
        write(path.as_ref(), &self.generate()?)
    }

    /// For a build script: writes `file_name` in `OUT_DIR`, and tells Cargo to run the script again when any file that
    /// was read changes.
    ///
    /// # Errors
    ///
    /// As [`write_to`](Self::write_to), and if `OUT_DIR` is not set.
    pub fn build(&self, file_name: impl AsRef<Path>) -> Result<(), ImportError> {
        let folder = env::var_os("OUT_DIR")
            .ok_or_else(|| ImportError::settings("OUT_DIR is not set: `build` is for build scripts; use `write_to`"))?;
        let (source, read) = self.run()?;
        for path in read {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        write(&Path::new(&folder).join(file_name), &source)
    }

    /// The source, and the files that were read.
    fn run(&self) -> Result<(String, Vec<PathBuf>), ImportError> {
        let Options { borrowed, inline_strings, shared, .. } = self.options;
        if u8::from(borrowed) + u8::from(inline_strings) + u8::from(shared) > 1 {
            return Err(ImportError::settings("choose at most one of `borrowed`, `inline_strings` and `shared`"));
        }
        self.check_services()?;
        let loaded = load::load(&self.inputs, &self.strings_as_bytes)?;
        let files: Vec<_> = loaded.pool.files().filter(|file| loaded.wanted.contains(file.name())).collect();
        let selection = select::Selection::new(&loaded.pool, &files, self.options);
        let tree = tree::Tree::new(&loaded.pool, &selection, self.options)?;
        let table = emit::OptionTable::new(&files, &selection, &tree)
            .map_err(|error| ImportError::new(ImportErrorKind::Invalid, None, error))?;
        Ok((emit::source(&selection, &tree, self.options, self.service_limits.as_deref(), &table), loaded.read))
    }

    fn check_services(&self) -> Result<(), ImportError> {
        let Options { services, no_std, .. } = self.options;
        let is_word = |word: &str| {
            word.starts_with(|c: char| !c.is_ascii_digit())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        Err(ImportError::settings(match &self.service_limits {
            _ if services && no_std => "`services` needs std: drop `no_std`",
            Some(_) if !services => "`service_limits` needs `services`",
            Some(path) if !path.split("::").all(is_word) => {
                "`service_limits` takes a type's path, such as `crate::Strict`"
            }
            _ => return Ok(()),
        }))
    }
}

fn write(path: &Path, source: &str) -> Result<(), ImportError> {
    super::output::replace(path, source.as_bytes())
        .map_err(|error| ImportError::new(ImportErrorKind::Output, Some(path), error))
}
