//! Writes the names of files, and the table of options that gives a schema's options back to export and reflection.

use std::collections::HashSet;
use std::{format, prelude::rust_2024::*};

use super::super::identifiers::{Namespace, snake_case};
use super::super::select::Item;
use super::super::tree::Tree;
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
    /// The table of the whole output.
    pub(in super::super) fn whole(files: &[FileDescriptor<'_>], tree: &Tree<'_>) -> Result<Self, SchemaError> {
        // It is named after a file, so that the outputs of two imports can be included side by side.
        let file = files.iter().map(|file| file.name()).min().unwrap_or_default();
        Self::new(file.trim_end_matches(".proto"), &tree.modules[0].names, tree.items())
    }

    /// The table of one package's file.
    pub(in super::super) fn of_package(tree: &Tree<'_>, module: usize) -> Result<Self, SchemaError> {
        let (package, items) = (tree.modules[module].package.unwrap_or_default(), tree.items_in(module));
        let files: HashSet<_> = items.iter().filter_map(|item| item.file_name()).collect();
        let mut table = Self::new(package, &tree.modules[module].names, items.iter().copied())?;
        // The packages that it uses have their own tables.
        table.entries.retain(|(key, _)| match key.rsplit_once(':') {
            Some((file, _)) if !key.starts_with(&format!("{package}.")) => file.is_empty() || files.contains(file),
            _ => key.starts_with(package),
        });
        Ok(table)
    }

    fn new<'p>(label: &str, taken: &Namespace, items: impl Iterator<Item = Item<'p>>) -> Result<Self, SchemaError> {
        let schema = items.fold(Schema::new(), |schema, item| match item {
            Item::Message(message) => schema.message(message),
            Item::Enum(enumeration) => schema.enumeration(enumeration),
            Item::Extension(extension) => schema.extension(extension),
            Item::Service(service) => schema.service(service),
            Item::Oneof(_) => schema,
        });
        let label = snake_case(&label.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        let mut name = format!("OPTIONS_{}", label.to_ascii_uppercase());
        while taken.contains(&name) {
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
        let mut modules = self.tree.ancestors(scope.module).enumerate();
        let Some((depth, table)) = modules.find_map(|(depth, module)| Some((depth, self.option_tables.get(&module)?)))
        else {
            return Vec::new();
        };
        let file = file.filter(|_| !is_nested);
        let has_options = table.has_key_from(full_name, str::is_empty)
            || table.has_key_from(&format!("{full_name}."), |_| true)
            || file.is_some_and(|file| table.has_key_from(&format!("{file}:"), |_| true));
        let file = file.map(|file| format!("file = {}", string_literal(file)));
        file.into_iter()
            .chain(has_options.then(|| format!("options = {}{}", "super::".repeat(depth), table.name)))
            .collect()
    }

    pub(super) fn option_table(&self, scope: &mut Scope<'t>) {
        let table = self.option_tables.get(&scope.module).filter(|table| !table.entries.is_empty());
        let Some(OptionTable { name, entries }) = table else { return };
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
