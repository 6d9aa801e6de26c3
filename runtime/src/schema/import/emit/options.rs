//! Writes the names of files, and the table of options that gives a schema's options back to export and reflection.

use std::{format, prelude::rust_2024::*};

use super::super::identifiers::snake_case;
use super::super::select::{Item, Selection};
use super::super::tree::{Entry, Tree};
use super::{Emitter, Scope, string_literal};
use crate::descriptor::{FileDescriptor, SchemaError};
use crate::schema::Schema;

/// The static that has the options of all that the output declares.
pub(in super::super) struct OptionTable {
    name: String,
    /// Sorted by key.
    entries: Vec<(String, Vec<u8>)>,
}

impl OptionTable {
    pub(in super::super) fn new(
        files: &[FileDescriptor<'_>],
        selection: &Selection<'_>,
        tree: &Tree<'_>,
    ) -> Result<Self, SchemaError> {
        let entries = tree.modules.iter().flat_map(|module| &module.entries);
        let schema = entries.fold(Schema::new(), |schema, entry| match *entry {
            Entry::Item(item) if !selection.declares(item) => schema,
            Entry::Item(Item::Message(message)) => schema.message(message),
            Entry::Item(Item::Enum(enumeration)) => schema.enumeration(enumeration),
            Entry::Item(Item::Extension(extension)) => schema.extension(extension),
            Entry::Item(Item::Service(service)) => schema.service(service),
            Entry::Item(Item::Oneof(_)) | Entry::Module(_) => schema,
        });
        // It is named after a file, so that the outputs of two imports can be included side by side.
        let file = files.iter().map(|file| file.name()).min().unwrap_or_default();
        let file = snake_case(&file.trim_end_matches(".proto").replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        let mut name = format!("OPTIONS_{}", file.to_ascii_uppercase());
        while tree.modules[0].names.contains(&name) {
            name.push('_');
        }
        Ok(Self { name, entries: schema.option_table()? })
    }

    fn has_key_from(&self, start: &str, fits: impl Fn(&str) -> bool) -> bool {
        let first = self.entries.get(self.entries.partition_point(|(key, _)| key.as_str() < start));
        first.is_some_and(|(key, _)| key.strip_prefix(start).is_some_and(fits))
    }
}

impl<'t, 'p> Emitter<'t, 'p> {
    /// The options `file` and `options` of a declaration. One that is nested is in its parent's file.
    pub(super) fn source(
        &self,
        scope: &Scope<'t>,
        full_name: &str,
        file: Option<&str>,
        is_nested: bool,
    ) -> Vec<String> {
        let (table, file) = (self.option_table, file.filter(|_| !is_nested));
        let has_options = table.has_key_from(full_name, str::is_empty)
            || table.has_key_from(&format!("{full_name}."), |_| true)
            || file.is_some_and(|file| table.has_key_from(&format!("{file}:"), |_| true));
        let depth =
            std::iter::successors(self.tree.modules[scope.module].parent, |&module| self.tree.modules[module].parent)
                .count();
        let file = file.map(|file| format!("file = {}", string_literal(file)));
        file.into_iter()
            .chain(has_options.then(|| format!("options = {}{}", "super::".repeat(depth), table.name)))
            .collect()
    }

    pub(super) fn option_table(&self, scope: &mut Scope<'t>) {
        let OptionTable { name, entries } = self.option_table;
        if entries.is_empty() {
            return;
        }
        scope.separate();
        scope.line(
            "/// The options of the schema, for export and reflection. A program that has neither does not link them.",
        );
        scope.line("#[allow(dead_code)]");
        scope.line(&format!("static {name}: &[(&str, &[u8])] = &["));
        for (key, value) in entries {
            scope.line(&format!("    ({}, b\"{}\"),", string_literal(key), value.escape_ascii()));
        }
        scope.line("];");
    }
}
