//! The messages that protoc exchanges with a code generator.

use std::{prelude::rust_2024::*, vec};

use super::declare::{self, enumeration, message, optional, repeated};
use crate::well_known::descriptor::{FileDescriptorProto, FileOptions};

pub(super) fn file() -> FileDescriptorProto {
    let version = vec![
        optional(1, "major", "int32"),
        optional(2, "minor", "int32"),
        optional(3, "patch", "int32"),
        optional(4, "suffix", "string"),
    ];
    let request = vec![
        repeated(1, "file_to_generate", "string"),
        optional(2, "parameter", "string"),
        repeated(15, "proto_file", "FileDescriptorProto"),
        repeated(17, "source_file_descriptors", "FileDescriptorProto"),
        optional(3, "compiler_version", "Version"),
    ];
    let response = vec![
        optional(1, "error", "string"),
        optional(2, "supported_features", "uint64"),
        optional(3, "minimum_edition", "int32"),
        optional(4, "maximum_edition", "int32"),
        repeated(15, "file", "File"),
    ];
    let generated = vec![
        optional(1, "name", "string"),
        optional(2, "insertion_point", "string"),
        optional(15, "content", "string"),
        optional(16, "generated_code_info", "GeneratedCodeInfo"),
    ];
    let mut response = message("CodeGeneratorResponse", response);
    response.nested_type = vec![message("File", generated)];
    response.enum_type =
        vec![enumeration("Feature", &["FEATURE_NONE", "FEATURE_PROTO3_OPTIONAL", "FEATURE_SUPPORTS_EDITIONS"])];
    let options = FileOptions {
        java_package: Some("com.google.protobuf.compiler".into()),
        java_outer_classname: Some("PluginProtos".into()),
        go_package: Some("google.golang.org/protobuf/types/pluginpb".into()),
        csharp_namespace: Some("Google.Protobuf.Compiler".into()),
        ..Default::default()
    };
    let messages = vec![message("Version", version), message("CodeGeneratorRequest", request), response];
    declare::file("google.protobuf.compiler", messages, Some(options))
}
