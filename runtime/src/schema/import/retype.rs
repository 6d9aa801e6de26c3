//! Makes chosen `string` fields `bytes` before the schema is loaded. The two have one encoding, and `bytes` need not be
//! UTF-8.

use std::{format, prelude::rust_2024::*, vec};

use super::ImportError;
use crate::descriptor::literal::escape;
use crate::descriptor::names::join;
use crate::well_known::descriptor::field_descriptor_proto::Type;
use crate::well_known::descriptor::{DescriptorProto, FieldDescriptorProto, FileDescriptorProto};

/// Each of `paths` is the full name of a field, or of a message or package around fields. `.` is around all.
pub(super) fn strings_as_bytes(files: &mut [FileDescriptorProto], paths: &[String]) -> Result<(), ImportError> {
    if paths.is_empty() {
        return Ok(());
    }
    let mut retyper = Retyper { paths, used: vec![false; paths.len()] };
    // Google's own types stay those that the runtime ships.
    for file in files.iter_mut().filter(|file| file.package() != "google.protobuf") {
        let package = String::from(file.package());
        retyper.scope(&package, &mut file.extension, &mut file.message_type);
    }
    match paths.iter().zip(retyper.used).find(|(_, used)| !used) {
        Some((path, _)) => {
            Err(ImportError::settings(format!("`string_as_bytes`: there is no string field at `{path}`")))
        }
        None => Ok(()),
    }
}

struct Retyper<'a> {
    paths: &'a [String],
    /// Whether each path has matched a field.
    used: Vec<bool>,
}

impl Retyper<'_> {
    fn scope(&mut self, scope: &str, fields: &mut [FieldDescriptorProto], messages: &mut [DescriptorProto]) {
        for field in fields {
            self.field(&join(scope, field.name()), field);
            // A path names a map by its field, and only the values can be bytes.
            if let Some(entry) =
                field.type_name().strip_prefix(&format!(".{scope}.")).filter(|_| field.r#type == Some(Type::Message))
            {
                let entry = messages.iter_mut().find(|message| is_map_entry(message) && message.name() == entry);
                if let Some(value) = entry.and_then(|entry| entry.field.iter_mut().find(|field| field.number() == 2)) {
                    self.field(&join(scope, field.name()), value);
                }
            }
        }
        for message in messages.iter_mut().filter(|message| !is_map_entry(message)) {
            let scope = join(scope, message.name());
            self.scope(&scope, &mut message.extension, &mut []);
            self.scope(&scope, &mut message.field, &mut message.nested_type);
        }
    }

    fn field(&mut self, full_name: &str, field: &mut FieldDescriptorProto) {
        if field.r#type != Some(Type::String) {
            return;
        }
        for (path, used) in self.paths.iter().zip(&mut self.used) {
            let path = path.strip_prefix('.').unwrap_or(path);
            if path.is_empty()
                || full_name.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            {
                (*used, field.r#type) = (true, Some(Type::Bytes));
            }
        }
        if field.r#type == Some(Type::Bytes) {
            field.default_value = field.default_value.as_ref().map(|text| escape(text.as_bytes()));
        }
    }
}

fn is_map_entry(message: &DescriptorProto) -> bool {
    message.options.as_ref().is_some_and(|options| options.map_entry())
}
