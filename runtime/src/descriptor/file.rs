//! The handle of a loaded .proto file. Derived types have no file until they are exported.

use super::def::FileDef;
use super::{DescriptorPool, EnumDescriptor, ExtensionDescriptor, MessageDescriptor, ServiceDescriptor};

/// The dialect that a file is written in. Descriptors have its defaults and features already applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// `syntax = "proto2";`
    Proto2,
    /// `syntax = "proto3";`
    Proto3,
    /// `edition = "2023";`
    Edition2023,
    /// `edition = "2024";`
    Edition2024,
}

/// A file of a [`DescriptorPool`].
#[derive(Clone, Copy)]
pub struct FileDescriptor<'p> {
    pub(crate) def: &'p FileDef,
    pub(crate) pool: &'p DescriptorPool,
}

impl<'p> FileDescriptor<'p> {
    /// The path by which it is imported: `google/protobuf/any.proto`.
    pub fn name(self) -> &'p str {
        &self.def.name
    }

    /// The package, or `""`.
    pub fn package(self) -> &'p str {
        &self.def.package
    }

    /// The dialect that it is written in.
    pub fn syntax(self) -> Syntax {
        self.def.syntax
    }

    /// The comment on its `package` statement, or `""`.
    pub fn docs(self) -> &'p str {
        &self.def.docs
    }

    /// The file as it was given to the pool, with all of its options.
    pub fn proto(self) -> &'p crate::well_known::descriptor::FileDescriptorProto {
        &self.pool.protos[super::declaration::index_in(&self.pool.files, self.def)]
    }

    /// The files that it imports.
    pub fn imports(self) -> impl ExactSizeIterator<Item = FileDescriptor<'p>> {
        self.def.imports.iter().map(move |&index| self.pool.file_at(index))
    }

    /// The top-level messages, in declaration order.
    pub fn messages(self) -> impl ExactSizeIterator<Item = MessageDescriptor<'p>> {
        self.def.children.messages(Some(self.pool))
    }

    /// The top-level enums, in declaration order.
    pub fn enums(self) -> impl ExactSizeIterator<Item = EnumDescriptor<'p>> {
        self.def.children.enums(Some(self.pool))
    }

    /// The top-level extensions, in declaration order.
    pub fn extensions(self) -> impl ExactSizeIterator<Item = ExtensionDescriptor<'p>> {
        self.def.children.extensions(Some(self.pool))
    }

    /// The services, in declaration order.
    pub fn services(self) -> impl ExactSizeIterator<Item = ServiceDescriptor<'p>> {
        self.def.services.iter().map(move |&index| self.pool.service_at(index))
    }
}

impl PartialEq for FileDescriptor<'_> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.def, other.def)
    }
}

impl Eq for FileDescriptor<'_> {}

impl core::fmt::Debug for FileDescriptor<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(self.name())
    }
}
