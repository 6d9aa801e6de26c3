//! The importer: from .proto files or descriptor sets to the Rust source of derived types.
//!
//! `load` runs the compiler and gives a `DescriptorPool`, in which syntaxes and editions are already resolved. From its
//! handles, `select` picks the types, `tree` places and names them, `layout` decides what is boxed, and `emit` writes
//! them. The output depends only on the schema and the options: not on paths, nor on the order of the files.
//! Each step asks `rules` about the options that apply by path.

mod by_path;
mod comment;
mod emit;
mod error;
mod identifiers;
mod layout;
mod load;
mod members;
mod retype;
mod rules;
mod scope;
mod select;
mod shipped;
mod tree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, format, prelude::rust_2024::*, println, vec};

pub use self::error::{ImportError, ImportErrorKind};
use self::rules::{Rules, Setting};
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
    rules: Rules,
    serde_feature: Option<String>,
    set_path: Option<PathBuf>,
}

/// What the user chose about the output.
#[derive(Clone, Copy, Debug, Default)]
struct Options {
    borrowed: bool,
    inline_strings: bool,
    shared: bool,
    builders: Option<bool>,
    serde: bool,
    registry: bool,
    no_std: bool,
    services: bool,
    no_client: bool,
    no_server: bool,
    no_transport: bool,
    default_stubs: bool,
    arc_self: bool,
    enum_prefixes: bool,
    prost_compatible: bool,
    per_package: bool,
    package_features: bool,
}

impl Options {
    fn has_builders(self) -> bool {
        self.builders.unwrap_or(!self.prost_compatible)
    }

    fn has_services(self) -> bool {
        self.services && !(self.no_client && self.no_server)
    }

    /// Whether oneofs put methods on their message or its builder, and so have an enum of their cases.
    fn oneofs_name_parent(self) -> bool {
        self.has_builders() || !self.prost_compatible
    }
}

/// The result of an import, before any of it is written.
struct Output {
    /// The name and the text of each file. The last is the root.
    files: Vec<(String, String)>,
    set: Option<Vec<u8>>,
    /// The files that were read.
    read: Vec<PathBuf>,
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

    /// Whether messages have builders. By default they do, except in prost's shape. Without them the output builds
    /// sooner.
    pub fn builders(mut self, yes: bool) -> Self {
        self.options.builders = Some(yes);
        self
    }

    /// Whether messages implement `Serialize` and `Deserialize`, as ProtoJSON. The output then needs the feature
    /// `serde`.
    pub fn serde(mut self, yes: bool) -> Self {
        self.options.serde = yes;
        self
    }

    /// As [`serde`](Self::serde), but only while your crate's feature of this name is on.
    pub fn serde_feature(mut self, feature: impl Into<String>) -> Self {
        self.serde_feature = Some(feature.into());
        self
    }

    /// Whether types have the shape that prost gives them, so that code written for prost compiles: no member for
    /// unknown fields, enum fields as `i32` with prost's accessors, `HashMap`, boxes only for recursion, wrappers as
    /// plain values and `()` for `Empty`. As in prost, the output also has all that imported files declare. JSON, text
    /// and reflection still see the schema's types. See [`prost`](crate::prost).
    pub fn prost_compatible(mut self, yes: bool) -> Self {
        self.options.prost_compatible = yes;
        self
    }

    /// Whether each package has a file of its own, named as prost-build names it: `shop.v1.rs`. Those go beside the
    /// file that [`write_to`](Self::write_to) or [`build`](Self::build) is given, which includes each in its module.
    pub fn file_per_package(mut self, yes: bool) -> Self {
        self.options.per_package = yes;
        self
    }

    /// Whether, with [`file_per_package`](Self::file_per_package), `shop.v1` is compiled only while your crate's
    /// feature `shop-v1` is on. The root file lists the features, and what each needs, for Cargo.toml.
    pub fn package_features(mut self, yes: bool) -> Self {
        self.options.package_features = yes;
        self
    }

    /// Has [`write_to`](Self::write_to) and [`build`](Self::build) also write the schema here, as an encoded
    /// `FileDescriptorSet` with imports and comments.
    pub fn file_descriptor_set_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.set_path = Some(path.into());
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

    /// Whether [`services`](Self::services) have clients. By default they do.
    pub fn build_client(mut self, yes: bool) -> Self {
        self.options.no_client = !yes;
        self
    }

    /// Whether [`services`](Self::services) have servers. By default they do.
    pub fn build_server(mut self, yes: bool) -> Self {
        self.options.no_server = !yes;
        self
    }

    /// Whether clients have `connect`, which needs tonic's feature `transport`. By default they do.
    pub fn build_transport(mut self, yes: bool) -> Self {
        self.options.no_transport = !yes;
        self
    }

    /// Whether a server's methods have default bodies, which answer `UNIMPLEMENTED`.
    pub fn generate_default_stubs(mut self, yes: bool) -> Self {
        self.options.default_stubs = yes;
        self
    }

    /// Whether a server's methods take `self: Arc<Self>`, and not `&self`.
    pub fn use_arc_self(mut self, yes: bool) -> Self {
        self.options.arc_self = yes;
        self
    }

    /// Has variants keep their enum's name as a prefix: `SHADE_DARK` of `Shade` is `ShadeDark`, and not `Dark`.
    pub fn retain_enum_prefix(mut self) -> Self {
        self.options.enum_prefixes = true;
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
    /// `inline_strings`, `shared` and `prost_compatible` is on. If `services` is on with `no_std`, or if
    /// `service_limits` is not a path or has no `services`. If a path matches nothing. If `file_per_package` is on, for
    /// which there is [`generate_files`](Self::generate_files).
    pub fn generate(&self) -> Result<String, ImportError> {
        if self.options.per_package {
            return Err(ImportError::settings(
                "`file_per_package` gives several files, so it needs a place to write them",
            ));
        }
        Ok(self.run("")?.files.into_iter().map(|(_, text)| text).collect())
    }

    /// Gives the name and the source of each file. The last is the root, and is called `root_name`. It is the only one
    /// without [`file_per_package`](Self::file_per_package).
    ///
    /// # Errors
    ///
    /// As [`generate`](Self::generate), and if a package's file would be called `root_name` too.
    pub fn generate_files(&self, root_name: &str) -> Result<Vec<(String, String)>, ImportError> {
        Ok(self.run(root_name)?.files)
    }

    /// Writes the Rust source to `path`, whole or not at all, creating its folder if need be. A file that already has
    /// this content is left alone.
    ///
    /// # Errors
    ///
    /// As [`generate`](Self::generate), and if the file cannot be written.
    pub fn write_to(&self, path: impl AsRef<Path>) -> Result<(), ImportError> {
        self.write_files(path.as_ref()).map(drop)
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
        for path in self.write_files(&Path::new(&folder).join(file_name))? {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        Ok(())
    }

    /// Writes all the output, and gives the files that were read.
    fn write_files(&self, root: &Path) -> Result<Vec<PathBuf>, ImportError> {
        let root_name = root.file_name().unwrap_or_default().to_string_lossy();
        let Output { files, set, read } = self.run(&root_name)?;
        for (name, text) in &files {
            let path = if *name == root_name { root.into() } else { root.with_file_name(name) };
            write(&path, text.as_bytes())?;
        }
        if let (Some(path), Some(set)) = (&self.set_path, set) {
            write(path, &set)?;
        }
        Ok(read)
    }

    fn run(&self, root_name: &str) -> Result<Output, ImportError> {
        self.check_shape()?;
        self.check_services()?;
        let load::Loaded { pool, wanted, read, set } =
            load::load(&self.inputs, &self.strings_as_bytes, self.set_path.is_some())?;
        let wanted: Vec<_> = pool.files().filter(|file| wanted.contains(file.name())).collect();
        let selection = select::Selection::new(&pool, &wanted, self.options, &self.rules);
        let tree = tree::Tree::new(&pool, &selection, self.options)?;
        self.rules.check(&pool, tree.items(), self.options)?;
        let tables: Result<HashMap<_, _>, _> = match self.options.per_package {
            true => tree.packages().map(|it| Ok((it, emit::OptionTable::of_package(&tree, it)?))).collect(),
            false => emit::OptionTable::whole(&wanted, &tree).map(|table| [(0, table)].into()),
        };
        let tables = tables.map_err(|error| ImportError::new(ImportErrorKind::Invalid, None, error))?;
        let emitter = emit::Emitter::new(self, &selection, &tree, tables);
        let files = match self.options.per_package {
            true => emitter.package_files(root_name),
            false => vec![(root_name.into(), emitter.file(0, true))],
        };
        if files.iter().filter(|(name, _)| name == root_name).count() > 1 {
            return Err(ImportError::settings(format!(
                "`{root_name}` is a package's file: give the root another name"
            )));
        }
        Ok(Output { files, set, read })
    }

    fn check_shape(&self) -> Result<(), ImportError> {
        let Options { borrowed, inline_strings, shared, prost_compatible, no_std, .. } = self.options;
        let owned_only = [Setting::Bytes, Setting::HashMap, Setting::DropUnknown];
        Err(ImportError::settings(match owned_only.into_iter().find(|setting| self.rules.has(*setting)) {
            _ if [borrowed, inline_strings, shared, prost_compatible].into_iter().filter(|on| *on).count() > 1 => {
                "choose at most one of `borrowed`, `inline_strings`, `shared` and `prost_compatible`".into()
            }
            Some(setting) if borrowed => format!("`{}` needs owned messages: drop `borrowed`", setting.name()),
            _ if no_std && self.rules.has(Setting::HashMap) => "`hash_map` needs std: drop `no_std`".into(),
            _ if self.options.package_features && !self.options.per_package => {
                "`package_features` needs `file_per_package`".into()
            }
            _ => return Ok(()),
        }))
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

fn write(path: &Path, contents: &[u8]) -> Result<(), ImportError> {
    super::output::replace(path, contents).map_err(|error| ImportError::new(ImportErrorKind::Output, Some(path), error))
}
