//! Finds the line and column of the declaration that an error names, in the source info of its file.

use alloc::{vec, vec::Vec};

use crate::descriptor::SchemaError;
use crate::descriptor::error::shown;
use crate::well_known::descriptor::{
    DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, FileDescriptorProto, ServiceDescriptorProto,
};

pub(super) fn locate(error: SchemaError, files: &[FileDescriptorProto]) -> SchemaError {
    let file = files.iter().find(|file| error.file() == Some(&shown(file.name())));
    let position = file.zip(error.element()).and_then(|(file, element)| line_and_column(file, element));
    error.at(position)
}

/// Where `full_name` is declared. If it is declared twice, the later one is at fault.
fn line_and_column(file: &FileDescriptorProto, full_name: &str) -> Option<(u32, u32)> {
    let locations = &file.source_code_info.as_ref()?.location;
    let name = if file.package().is_empty() { full_name } else { inside(file.package(), full_name)? };
    let mut search = Search { path: vec![], found: vec![] };
    search.list(FileDescriptorProto::MESSAGE_TYPE_FIELD_NUMBER, &file.message_type, name, Search::message);
    search.list(FileDescriptorProto::ENUM_TYPE_FIELD_NUMBER, &file.enum_type, name, Search::enumeration);
    search.list(FileDescriptorProto::EXTENSION_FIELD_NUMBER, &file.extension, name, Search::field);
    search.list(FileDescriptorProto::SERVICE_FIELD_NUMBER, &file.service, name, Search::service);
    search.found.sort_unstable();
    // An exported set has spans of zeros, which point at no text.
    let spans = locations.iter().filter(|at| at.span.iter().any(|&bound| bound != 0));
    let spans = spans.filter(|at| search.found.binary_search(&at.path).is_ok());
    let from_one = |number: &i32| u32::try_from(*number).ok().map(|number| number + 1);
    spans.filter_map(|at| Some((from_one(at.span.first()?)?, from_one(at.span.get(1)?)?))).max()
}

/// What follows `scope` and a dot in `name`.
fn inside<'n>(scope: &str, name: &'n str) -> Option<&'n str> {
    name.strip_prefix(scope)?.strip_prefix('.')
}

/// A walk down a file, which collects the paths of the declarations that have a name.
struct Search {
    path: Vec<i32>,
    found: Vec<Vec<i32>>,
}

impl Search {
    /// Looks for `name` in each item of the list that has the field number `number`.
    fn list<T>(&mut self, number: u32, items: &[T], name: &str, look: fn(&mut Self, &T, &str)) {
        for (index, item) in (0..).zip(items) {
            self.path.extend([number as i32, index]);
            look(self, item, name);
            self.path.truncate(self.path.len() - 2);
        }
    }

    /// Notes the current path if `own` is `name`. If `name` is inside it, gives the rest.
    fn compare<'n>(&mut self, own: &str, name: &'n str) -> Option<&'n str> {
        if own == name {
            self.found.push(self.path.clone());
        }
        inside(own, name)
    }

    fn message(&mut self, message: &DescriptorProto, name: &str) {
        let Some(name) = self.compare(message.name(), name) else { return };
        self.list(DescriptorProto::FIELD_FIELD_NUMBER, &message.field, name, Self::field);
        self.list(DescriptorProto::EXTENSION_FIELD_NUMBER, &message.extension, name, Self::field);
        self.list(DescriptorProto::NESTED_TYPE_FIELD_NUMBER, &message.nested_type, name, Self::message);
        self.list(DescriptorProto::ENUM_TYPE_FIELD_NUMBER, &message.enum_type, name, Self::enumeration);
        self.list(DescriptorProto::ONEOF_DECL_FIELD_NUMBER, &message.oneof_decl, name, |this, oneof, name| {
            this.compare(oneof.name(), name);
        });
    }

    fn field(&mut self, field: &FieldDescriptorProto, name: &str) {
        self.compare(field.name(), name);
    }

    /// A value is named both inside its enum and beside it.
    fn enumeration(&mut self, enumeration: &EnumDescriptorProto, name: &str) {
        let name = self.compare(enumeration.name(), name).unwrap_or(name);
        self.list(EnumDescriptorProto::VALUE_FIELD_NUMBER, &enumeration.value, name, |this, value, name| {
            this.compare(value.name(), name);
        });
    }

    fn service(&mut self, service: &ServiceDescriptorProto, name: &str) {
        let Some(name) = self.compare(service.name(), name) else { return };
        self.list(ServiceDescriptorProto::METHOD_FIELD_NUMBER, &service.method, name, |this, method, name| {
            this.compare(method.name(), name);
        });
    }
}
