//! The owner of descriptors that are loaded at run time. It is immutable once built, and lends handles.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use super::decode_table::PoolTables;
use super::def::{EnumDef, FileDef, MessageDef, ServiceDef};
use super::names::{join, split};
use super::{EnumDescriptor, ExtensionDescriptor, FileDescriptor, MessageDescriptor, ServiceDescriptor};
use crate::well_known::descriptor::FileDescriptorProto;

/// Schemas loaded from a `FileDescriptorSet`. It lends the same handles that derived types have.
///
/// ```
/// use tagwire::Message;
/// use tagwire::reflect::{DescriptorPool, Schema};
///
/// #[derive(Message)]
/// #[message(package = "shop.v1")]
/// struct Order {
///     #[field(1)]
///     id: u64,
/// }
///
/// // These bytes could as well come from `protoc --descriptor_set_out`.
/// let bytes = Schema::of::<Order>().to_descriptor_set()?.encode_to_vec();
///
/// let pool = DescriptorPool::decode(&bytes)?;
/// let order = pool.message("shop.v1.Order").unwrap();
/// assert_eq!(order.field_by_number(1).unwrap().name(), "id");
/// # Ok::<(), tagwire::reflect::SchemaError>(())
/// ```
#[derive(Clone, Default)]
pub struct DescriptorPool {
    pub(crate) files: Vec<FileDef>,
    pub(crate) protos: Vec<FileDescriptorProto>,
    /// The messages, and the one-field messages that stand for extensions.
    pub(crate) messages: Vec<MessageDef>,
    pub(crate) decode_tables: PoolTables,
    pub(crate) enums: Vec<EnumDef>,
    pub(crate) services: Vec<ServiceDef>,
    pub(crate) file_names: BTreeMap<String, u32>,
    /// Every full name, with the index of the file that declares it.
    pub(crate) symbols: BTreeMap<String, (Symbol, u32)>,
    /// From an extendee's index and a field number to the extension's index.
    pub(crate) extension_numbers: BTreeMap<(u32, u32), u32>,
}

/// What a full name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symbol {
    Package,
    Message(u32),
    Enum(u32),
    Extension(u32),
    Service(u32),
    /// The entry of a map, by an index that only the loader can use.
    MapEntry(u32),
    /// A value of the enum of this index.
    Value(u32),
    /// A field, a oneof or a method.
    Member,
}

impl Symbol {
    pub(crate) fn is_type(self) -> bool {
        matches!(self, Self::Message(_) | Self::Enum(_) | Self::MapEntry(_))
    }

    fn is_scope(self) -> bool {
        self.is_type() || matches!(self, Self::Package | Self::Service(_))
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Package => "a package",
            Self::Message(_) => "a message",
            Self::Enum(_) => "an enum",
            Self::Extension(_) => "an extension",
            Self::Service(_) => "a service",
            Self::MapEntry(_) => "the entry of a map",
            Self::Value(_) => "an enum value",
            Self::Member => "a field, oneof or method",
        }
    }
}

impl DescriptorPool {
    /// The files, in the order of the set, and then any official ones that were supplied.
    pub fn files(&self) -> impl ExactSizeIterator<Item = FileDescriptor<'_>> {
        self.files.iter().map(|def| FileDescriptor { def, pool: self })
    }

    /// Every message, nested ones included and map entries not.
    pub fn messages(&self) -> impl Iterator<Item = MessageDescriptor<'_>> {
        self.holders().filter(|message| message.def.extendee.is_none())
    }

    /// Every enum, nested ones included.
    pub fn enums(&self) -> impl Iterator<Item = EnumDescriptor<'_>> {
        self.enums.iter().map(|def| EnumDescriptor { def, pool: Some(self) })
    }

    /// Every extension, nested ones included.
    pub fn extensions(&self) -> impl Iterator<Item = ExtensionDescriptor<'_>> {
        self.holders().filter_map(MessageDescriptor::as_extension)
    }

    /// Every service.
    pub fn services(&self) -> impl Iterator<Item = ServiceDescriptor<'_>> {
        self.services.iter().map(|def| ServiceDescriptor { def, pool: Some(self) })
    }

    /// The file with this import path.
    pub fn file(&self, name: &str) -> Option<FileDescriptor<'_>> {
        self.file_names.get(name).map(|&index| self.file_at(index))
    }

    /// The message with this full name, such as `shop.v1.Order`.
    pub fn message(&self, full_name: &str) -> Option<MessageDescriptor<'_>> {
        if let Symbol::Message(index) = self.symbol(full_name)? { Some(self.message_at(index)) } else { None }
    }

    /// The enum with this full name.
    pub fn enumeration(&self, full_name: &str) -> Option<EnumDescriptor<'_>> {
        if let Symbol::Enum(index) = self.symbol(full_name)? { Some(self.enum_at(index)) } else { None }
    }

    /// The extension with this full name.
    pub fn extension(&self, full_name: &str) -> Option<ExtensionDescriptor<'_>> {
        if let Symbol::Extension(index) = self.symbol(full_name)? {
            self.message_at(index).as_extension()
        } else {
            None
        }
    }

    /// The extension that has `number` in the message whose full name is `extendee`.
    pub fn extension_by_number(&self, extendee: &str, number: u32) -> Option<ExtensionDescriptor<'_>> {
        let Symbol::Message(extendee) = self.symbol(extendee)? else { return None };
        self.message_at(*self.extension_numbers.get(&(extendee, number))?).as_extension()
    }

    /// The service with this full name.
    pub fn service(&self, full_name: &str) -> Option<ServiceDescriptor<'_>> {
        if let Symbol::Service(index) = self.symbol(full_name)? { Some(self.service_at(index)) } else { None }
    }

    pub(crate) fn symbol(&self, full_name: &str) -> Option<Symbol> {
        self.symbols.get(full_name.strip_prefix('.').unwrap_or(full_name)).map(|&(symbol, _)| symbol)
    }

    /// What `name` means inside `scope`, by protoc's rule: the innermost scope that has its first part decides.
    ///
    /// Only `visible` symbols count, and an undotted name passes over those that are not `wanted`.
    pub(crate) fn resolve(
        &self,
        mut scope: &str,
        name: &str,
        wanted: fn(Symbol) -> bool,
        visible: impl Fn(Symbol, u32) -> bool,
    ) -> Option<(Symbol, u32)> {
        let find =
            |full_name: &str| self.symbols.get(full_name).copied().filter(|&(symbol, file)| visible(symbol, file));
        if let Some(full_name) = name.strip_prefix('.') {
            return find(full_name);
        }
        let first = name.split('.').next()?;
        loop {
            match find(&join(scope, first)) {
                Some(found) if first == name && wanted(found.0) => return Some(found),
                Some((symbol, _)) if first != name && symbol.is_scope() => return find(&join(scope, name)),
                _ if scope.is_empty() => return None,
                _ => scope = split(scope).0,
            }
        }
    }

    fn holders(&self) -> impl Iterator<Item = MessageDescriptor<'_>> {
        self.messages.iter().map(|def| MessageDescriptor { def, pool: Some(self) })
    }

    pub(crate) fn file_at(&self, index: u32) -> FileDescriptor<'_> {
        FileDescriptor { def: &self.files[index as usize], pool: self }
    }

    #[inline]
    pub(crate) fn message_at(&self, index: u32) -> MessageDescriptor<'_> {
        MessageDescriptor { def: &self.messages[index as usize], pool: Some(self) }
    }

    #[inline]
    pub(crate) fn enum_at(&self, index: u32) -> EnumDescriptor<'_> {
        EnumDescriptor { def: &self.enums[index as usize], pool: Some(self) }
    }

    pub(crate) fn service_at(&self, index: u32) -> ServiceDescriptor<'_> {
        ServiceDescriptor { def: &self.services[index as usize], pool: Some(self) }
    }
}

impl core::fmt::Debug for DescriptorPool {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_list().entries(self.files()).finish()
    }
}
