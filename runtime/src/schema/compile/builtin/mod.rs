//! The files that come with protoc, which any file can import.
//!
//! The well-known types and descriptor.proto are exported from our own Rust types, and `descriptor` adds the options
//! that a derive cannot state. The files that have no Rust types are declared in `languages` and `plugin`. None has
//! source info.

mod declare;
mod descriptor;
mod languages;
mod plugin;

use std::prelude::rust_2024::*;

use crate::schema::export::official_file;
use crate::well_known::descriptor::FileDescriptorProto;

pub(super) const DESCRIPTOR: &str = "google/protobuf/descriptor.proto";

/// The built-in file that has this import name. Its names are not resolved yet.
pub(super) fn file(name: &str) -> Option<FileDescriptorProto> {
    let stem = name.strip_prefix("google/protobuf/")?.strip_suffix(".proto")?;
    let mut file = match stem {
        "compiler/plugin" => plugin::file(),
        "cpp_features" => languages::cpp(),
        "c_sharp_features" => languages::csharp(),
        "go_features" => languages::go(),
        "java_features" => languages::java(),
        _ => official_file(name)?,
    };
    match stem {
        "descriptor" => descriptor::complete(&mut file),
        // The export has each message after its first user, and Google's file has this one last.
        "type" => file.message_type.sort_by_key(|message| message.name() == "Option"),
        _ => {}
    }
    if matches!(stem, "descriptor" | "duration" | "empty" | "field_mask" | "struct" | "timestamp" | "type" | "wrappers")
    {
        file.options.get_or_insert_default().cc_enable_arenas = Some(true);
    }
    Some(FileDescriptorProto { name: Some(name.into()), source_code_info: None, ..file })
}
