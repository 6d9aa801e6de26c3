//! Writes the table from which derived types get their options. `descriptor::options` has its format.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use super::options::{self, Encoded, SourceFile, TablePools};
use super::{Result, Schema, collect, official};
use crate::Message;
use crate::descriptor::Syntax;
use crate::reflect::{ReflectExt, ReflectMutExt, Value};

impl Schema<'_> {
    /// The options of all that the schema reaches, as the entries of the table that a derive's `options` names. The
    /// importer writes this beside its types, and another generator of Rust source can do the same.
    ///
    /// ```
    /// use tagwire::Message;
    /// use tagwire::reflect::Schema;
    ///
    /// static OPTIONS: &[(&str, &[u8])] = &[("shop.proto:go_package", b"example.com/shop")];
    ///
    /// #[derive(Message)]
    /// #[message(file = "shop.proto", options = OPTIONS)]
    /// struct Order {}
    ///
    /// # #[cfg(feature = "options")]
    /// assert_eq!(Schema::of::<Order>().option_table()?, [(OPTIONS[0].0.into(), OPTIONS[0].1.into())]);
    /// # Ok::<(), tagwire::reflect::SchemaError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If two different types have one name, or a derived type's own table is damaged.
    pub fn option_table(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let declarations = collect::collect(&self.roots)?;
        let pools = TablePools::of(&declarations)?;
        let (mut table, mut custom, mut files) = (BTreeMap::new(), Schema::new(), alloc::collections::BTreeSet::new());
        for named in declarations.iter().filter(|named| official::declaring(&named.full_name).is_none()) {
            let mut encoded = options::within(named)?;
            if let Some(path) = named.item.file_name().filter(|path| files.insert(*path)) {
                encoded.extend(file_entries(path, SourceFile::of(named.item)?, &mut table));
            }
            custom = pools.declaring(named.item, &encoded).into_iter().fold(custom, Schema::extension);
            table.extend(encoded.into_iter().map(|Encoded { key, bytes, .. }| (key, bytes)));
        }
        if !custom.roots.is_empty() {
            let mut set = custom.unchecked_set()?;
            set.file.retain(|file| !official::is_official_file(file.name()));
            set.file.iter_mut().for_each(|file| file.source_code_info = None);
            table.insert(":".into(), set.encode_to_vec());
        }
        Ok(table.into_iter().collect())
    }
}

/// Enters what can be written as text, and gives the file's other options.
fn file_entries(path: &str, file: SourceFile, table: &mut BTreeMap<String, Vec<u8>>) -> Option<Encoded> {
    let mut rest = file.options.clone();
    // A file is proto3 whenever it can be, so that needs no entry.
    let syntax = file.syntax.filter(|&syntax| syntax != Syntax::Proto3);
    let syntax = syntax.map(|syntax| match syntax {
        Syntax::Proto2 => "proto2",
        Syntax::Edition2024 => "2024",
        _ => "editions",
    });
    table.extend(syntax.map(|syntax| (format!("{path}:syntax"), syntax.into())));
    for (field, value) in file.options.present_fields() {
        let text = match value {
            Value::String(text) => text.into_owned(),
            Value::Bool(flag) => format!("{flag}"),
            _ => continue,
        };
        if rest.clear_field(field.number()).is_ok() {
            table.insert(format!("{path}:{}", field.name()), text.into_bytes());
        }
    }
    Encoded::new(|| format!("{path}:"), &rest)
}
