//! The files of a schema, and the services in them.

use alloc::{boxed::Box, string::String, vec::Vec};

use super::{
    DescriptorProto, Edition, EnumDescriptorProto, FieldDescriptorProto, FileOptions, MethodOptions, ServiceOptions,
    SourceCodeInfo,
};
use crate::{Message, UnknownFields};

/// A compiled schema: what `protoc --descriptor_set_out` writes.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, extensions(536000000))]
pub struct FileDescriptorSet {
    /// The files, usually each after those that it imports.
    #[field(1)]
    pub file: Vec<FileDescriptorProto>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// One .proto file.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct FileDescriptorProto {
    /// The path by which it is imported.
    #[field(1)]
    pub name: Option<String>,
    /// The dotted package name.
    #[field(2)]
    pub package: Option<String>,
    /// The paths that it imports.
    #[field(3)]
    pub dependency: Vec<String>,
    /// Indices into `dependency` of the imports that it passes on to its own importers.
    #[field(10, unpacked)]
    pub public_dependency: Vec<i32>,
    /// Indices into `dependency` of the imports that may be missing.
    #[field(11, unpacked)]
    pub weak_dependency: Vec<i32>,
    /// Paths that it imports only for their custom options.
    #[field(15)]
    pub option_dependency: Vec<String>,
    /// The top-level messages.
    #[field(4)]
    pub message_type: Vec<DescriptorProto>,
    /// The top-level enums.
    #[field(5)]
    pub enum_type: Vec<EnumDescriptorProto>,
    /// The services.
    #[field(6)]
    pub service: Vec<ServiceDescriptorProto>,
    /// The top-level extensions.
    #[field(7)]
    pub extension: Vec<FieldDescriptorProto>,
    /// Its options.
    #[field(8)]
    pub options: Option<Box<FileOptions>>,
    /// Positions and comments, if the compiler kept them.
    #[field(9)]
    pub source_code_info: Option<SourceCodeInfo>,
    /// `proto2` (also when unset), `proto3` or `editions`.
    #[field(12)]
    pub syntax: Option<String>,
    /// The edition, when `syntax` is `editions`.
    #[field(14)]
    pub edition: Option<Edition>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// A set of remote calls.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, reserved(4, "stream"))]
pub struct ServiceDescriptorProto {
    /// Its name, without its scope.
    #[field(1)]
    pub name: Option<String>,
    /// The calls.
    #[field(2)]
    pub method: Vec<MethodDescriptorProto>,
    /// Its options.
    #[field(3)]
    pub options: Option<Box<ServiceOptions>>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// One call of a service.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct MethodDescriptorProto {
    /// Its name, without its scope.
    #[field(1)]
    pub name: Option<String>,
    /// The name of the request message.
    #[field(2)]
    pub input_type: Option<String>,
    /// The name of the response message.
    #[field(3)]
    pub output_type: Option<String>,
    /// Its options.
    #[field(4)]
    pub options: Option<Box<MethodOptions>>,
    /// Whether the client sends any number of requests.
    #[field(5, default = false)]
    pub client_streaming: Option<bool>,
    /// Whether the server sends any number of responses.
    #[field(6, default = false)]
    pub server_streaming: Option<bool>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}
