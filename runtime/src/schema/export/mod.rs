//! Turns handles, derived or loaded, into a `FileDescriptorSet`.
//!
//! `collect` finds all that the roots reach, `layout` nests it and divides it among files, `dialect` chooses the syntax
//! of each, and `lower` writes them. The result is then loaded into a pool, so the rules of a valid schema are in one
//! place, the loader, and no invalid set is handed out.

pub(crate) mod collect;
#[cfg(feature = "export")]
mod committed;
pub(crate) mod compare;
pub(crate) mod dialect;
#[cfg(feature = "export")]
pub(super) mod files;
mod layout;
mod lower;
mod official;
mod options;
mod pool;
#[cfg(feature = "export")]
mod print;
#[cfg(feature = "export")]
mod print_options;
mod rules;
mod table;

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use self::collect::Item;
#[cfg(feature = "import")]
pub(crate) use self::official::fits;
use crate::Message;
use crate::descriptor::{
    DescriptorPool, EnumDescriptor, ExtensionDescriptor, FileDescriptor, MessageDescriptor, SchemaError,
    ServiceDescriptor,
};
use crate::well_known::descriptor::{FileDescriptorProto, FileDescriptorSet, FileOptions};

type Result<T = ()> = core::result::Result<T, SchemaError>;

/// Some types, extensions and services, and with them all that they refer to: what is to be exported.
///
/// ```
/// use tagwire::Message;
/// use tagwire::reflect::Schema;
///
/// #[derive(Message)]
/// #[message(package = "shop.v1")]
/// struct Order {
///     #[field(1)]
///     placed: Option<tagwire::well_known::Timestamp>,
/// }
///
/// let set = Schema::of::<Order>().to_descriptor_set()?;
/// let names: Vec<_> = set.file.iter().map(|file| file.name()).collect();
/// assert_eq!(names, ["google/protobuf/timestamp.proto", "shop/v1.proto"]);
/// # Ok::<(), tagwire::reflect::SchemaError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Schema<'p> {
    pub(crate) roots: Vec<Item<'p>>,
    packages: BTreeMap<String, PackageSettings>,
}

/// What the user chose for the files of one package.
#[derive(Clone, Debug, Default)]
struct PackageSettings {
    path: Option<String>,
    options: FileOptions,
}

impl<'p> Schema<'p> {
    /// A schema with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// The schema of the derived message `M`.
    pub fn of<M: Message>() -> Self {
        Self::new().and::<M>()
    }

    /// Adds the derived message `M`.
    pub fn and<M: Message>(self) -> Self {
        self.message(M::descriptor())
    }

    /// Adds a message, or the extension that it stands for. The types nested in it come only if they are used.
    pub fn message(self, message: MessageDescriptor<'p>) -> Self {
        self.with(message.as_extension().map_or(Item::Message(message), Item::Extension))
    }

    /// Adds an enum.
    pub fn enumeration(self, enumeration: EnumDescriptor<'p>) -> Self {
        self.with(Item::Enum(enumeration))
    }

    /// Adds an extension. A message does not know its extensions, so each must be added.
    pub fn extension(self, extension: ExtensionDescriptor<'p>) -> Self {
        self.with(Item::Extension(extension))
    }

    /// Adds a service.
    pub fn service(self, service: ServiceDescriptor<'p>) -> Self {
        self.with(Item::Service(service))
    }

    /// Adds every declaration of a loaded file, nested ones included.
    pub fn file(mut self, file: FileDescriptor<'p>) -> Self {
        self.roots.extend(file.services().map(Item::Service));
        file.messages().for_each(|message| self.push_with_nested(message));
        self.roots.extend(file.enums().map(Item::Enum).chain(file.extensions().map(Item::Extension)));
        self
    }

    /// Adds every declaration of a pool.
    pub fn pool(self, pool: &'p DescriptorPool) -> Self {
        pool.files().fold(self, Self::file)
    }

    /// Exports the declarations of `package` in the file at `path`, except those that name a `file` of their own.
    ///
    /// C# names its output after the last part of a path, so it needs this wherever two packages end in `v1`.
    /// [`file_options`](Self::file_options) has an example.
    pub fn file_path(mut self, package: &str, path: impl Into<String>) -> Self {
        self.packages.entry(package.into()).or_default().path = Some(path.into());
        self
    }

    /// Sets options on every file of `package`, over any that it has. For a custom one, also add its extension.
    ///
    /// ```
    /// use tagwire::Message;
    /// use tagwire::reflect::Schema;
    /// use tagwire::well_known::descriptor::FileOptions;
    ///
    /// #[derive(Message)]
    /// #[message(package = "shop.v1")]
    /// struct Order {}
    ///
    /// let go = FileOptions { go_package: Some("example.com/shop/v1".into()), ..Default::default() };
    /// let schema = Schema::of::<Order>().file_path("shop.v1", "shop/v1/shop.proto").file_options("shop.v1", go);
    /// let file = &schema.to_descriptor_set()?.file[0];
    /// assert_eq!((file.name(), file.options().go_package()), ("shop/v1/shop.proto", "example.com/shop/v1"));
    /// # Ok::<(), tagwire::reflect::SchemaError>(())
    /// ```
    pub fn file_options(mut self, package: &str, options: FileOptions) -> Self {
        self.packages.entry(package.into()).or_default().options.merge_from(&options);
        self
    }

    fn with(mut self, item: Item<'p>) -> Self {
        self.roots.push(item);
        self
    }

    fn push_with_nested(&mut self, message: MessageDescriptor<'p>) {
        self.roots.push(Item::Message(message));
        message.nested_messages().for_each(|nested| self.push_with_nested(nested));
        self.roots
            .extend(message.nested_enums().map(Item::Enum).chain(message.nested_extensions().map(Item::Extension)));
    }

    /// The schema as a complete set, with doc comments, and with each file after those that it imports.
    ///
    /// A type that was loaded or imported keeps its file's name and its options. The others of each package share one
    /// file, `shop/v1.proto` for `shop.v1`, unless packages refer to each other. The well-known types are in their
    /// official files, as a loaded schema has them if it has changed one. One unknown field of the set records what the
    /// Rust types accept, for the compatibility check.
    ///
    /// # Errors
    ///
    /// If protobuf cannot express the schema: two different types have one name, two enums of one scope have a value
    /// of one name, types of different packages contain each other, and so on. The error says what to change. Also if
    /// a path or options are set for a package that the schema does not have.
    pub fn to_descriptor_set(&self) -> Result<FileDescriptorSet> {
        let FileDescriptorSet { file, unknown } = self.unchecked_set()?;
        Ok(FileDescriptorSet { file: checked(FileDescriptorSet { file, ..Default::default() })?.protos, unknown })
    }

    /// The set of [`to_descriptor_set`](Self::to_descriptor_set), loaded.
    #[cfg(feature = "export")]
    pub(crate) fn to_pool(&self) -> Result<DescriptorPool> {
        checked(self.unchecked_set()?)
    }

    fn unchecked_set(&self) -> Result<FileDescriptorSet> {
        let declarations = collect::collect(&self.roots)?;
        let pools = options::TablePools::of(&declarations)?;
        let declarations = collect::collect_with_options(&self.roots, &pools)?;
        let unknown = rules::record(&declarations);
        let layout = layout::arrange(declarations, &self.packages)?;
        let file = layout.files.iter().map(|file| lower::file(&layout, file)).collect::<Result<_>>()?;
        Ok(FileDescriptorSet { file, unknown })
    }
}

/// Loads a set that we made. It is no larger than the descriptors that it came from, so its memory has no limit.
fn checked(set: FileDescriptorSet) -> Result<DescriptorPool> {
    crate::descriptor::load::load(set, Some(usize::MAX), official_file).map_err(SchemaError::for_rust_author)
}

/// The file of well-known types that has this import path.
pub(crate) fn official_file(name: &str) -> Option<FileDescriptorProto> {
    let schema = Schema { roots: official::by_path(name)?.items().collect(), ..Schema::new() };
    schema.unchecked_set().ok()?.file.into_iter().find(|file| file.name() == name)
}
