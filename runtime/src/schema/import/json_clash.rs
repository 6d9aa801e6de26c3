//! Gets proto2 fields whose JSON names clash, such as `foo_bar` and `fooBar`, past protox.
//!
//! protoc only warns of them, and protox refuses them. They are given stand-in names while protox has the file. The
//! pool sees the real ones, and applies protoc's rule.

use std::collections::HashSet;
use std::{format, prelude::rust_2024::*};

use protox::file::File;
use protox::prost_reflect::prost_types;

use super::identifiers::derived;
use crate::well_known::descriptor::DescriptorProto;

/// No valid JSON name has it.
const STAND_IN: char = '\0';

pub(super) fn hide(file: File) -> File {
    if file.file_descriptor_proto().syntax() == "proto3" {
        return file;
    }
    let mut proto = file.file_descriptor_proto().clone();
    // A rebuilt file has no text for protox to quote, so only one that needs it is rebuilt.
    if hide_in(&mut proto.message_type) { proto.into() } else { file }
}

/// Whether there was a clash.
fn hide_in(messages: &mut [prost_types::DescriptorProto]) -> bool {
    let mut found = false;
    for message in messages {
        let mut taken: HashSet<_> = message.field.iter().filter_map(|field| field.json_name.clone()).collect();
        for field in message.field.iter_mut().filter(|field| field.json_name.is_none()) {
            if !taken.insert(derived::json_name(field.name())) {
                field.json_name = Some(format!("{STAND_IN}{}", field.name()));
                found = true;
            }
        }
        found |= hide_in(&mut message.nested_type);
    }
    found
}

pub(super) fn restore(messages: &mut [DescriptorProto]) {
    for message in messages {
        for field in &mut message.field {
            field.json_name.take_if(|json_name| json_name.strip_prefix(STAND_IN) == field.name.as_deref());
        }
        restore(&mut message.nested_type);
    }
}
