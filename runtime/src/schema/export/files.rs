//! A [`Schema`] as .proto text, and the checks that keep committed copies of it honest.
//!
//! All of it works on the pool that the schema's descriptor set loads into, so only a valid schema gets this far.

use std::collections::BTreeMap;
use std::{format, string::String, vec, vec::Vec};

use super::compare::Detail;
use super::{Schema, collect, compare, official, print};
use crate::descriptor::SchemaError;
use crate::well_known::descriptor::FileDescriptorSet;

/// An exported .proto file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProtoFile {
    /// The path by which other files import it, with `/` between its parts.
    pub path: String,
    /// Its contents.
    pub text: String,
}

impl Schema<'_> {
    /// The schema as .proto files, laid out as by [`to_descriptor_set`](Self::to_descriptor_set). The files of the
    /// well-known types are imported but not included: they come with protoc. A copy that was changed is included.
    ///
    /// ```
    /// use tagwire::Message;
    /// use tagwire::schema::Schema;
    ///
    /// /// Something bought.
    /// #[derive(Message)]
    /// #[message(package = "shop.v1")]
    /// struct Order {
    ///     #[field(1)]
    ///     id: u64,
    /// }
    ///
    /// let files = Schema::of::<Order>().to_proto_files()?;
    /// assert_eq!(files[0].path, "shop/v1.proto");
    /// assert!(files[0].text.ends_with("// Something bought.\nmessage Order {\n  uint64 id = 1;\n}\n"));
    /// # Ok::<(), tagwire::schema::SchemaError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `to_descriptor_set`, and if an enum value is named `option` or `reserved`, if a custom option has no
    /// extension in the schema, or if a file's name is not a plain relative path.
    pub fn to_proto_files(&self) -> Result<Vec<ProtoFile>, SchemaError> {
        // The files alone, without the record of Rust types, are what the text can say.
        let pool = super::checked(FileDescriptorSet { file: self.unchecked_set()?.file, ..Default::default() })?;
        let ours = pool.files().filter(|file| !official::comes_with_protoc(*file));
        ours.map(|file| Ok(ProtoFile { path: checked_path(file.name())?, text: print::file(&pool, file)? })).collect()
    }
}

/// The name of a file, if writing to it stays inside a directory on every system. It may have come from any set.
fn checked_path(path: &str) -> Result<String, SchemaError> {
    if path.split('/').any(|part| matches!(part, "" | "." | ".."))
        || path.contains(|c: char| c.is_control() || "\\:".contains(c))
    {
        let cause = "a file's name must be a relative path, with `/` between its parts and no `.` or `..` among them";
        return Err(SchemaError::new("", cause).in_file(path));
    }
    Ok(path.into())
}

/// How two schemas differ, one line for each difference. It is empty if they are equivalent.
///
/// Equivalent schemas reach the same full names, and those have the same fields (name, JSON name, number, type,
/// presence, packing, oneof and default), values, methods, reserved numbers and names, and extension ranges. Files,
/// syntax, order, docs, deprecation and other options do not count. A schema in which two different types have one
/// name is equivalent to none, and the one line says so.
///
/// ```
/// use tagwire::schema::{Schema, differences};
///
/// #[derive(tagwire::Message)]
/// struct Order { #[field(1)] id: u64 }
///
/// assert_eq!(differences(&Schema::of::<Order>(), &Schema::new()), ["Order: only in the first schema"]);
/// ```
pub fn differences(first: &Schema<'_>, second: &Schema<'_>) -> Vec<String> {
    differences_in(first, second, Detail::Exported)
}

pub(super) fn differences_in(first: &Schema<'_>, second: &Schema<'_>, detail: Detail) -> Vec<String> {
    let (first, second) = match (collect::collect(&first.roots), collect::collect(&second.roots)) {
        (Ok(first), Ok(second)) => (first, second),
        (Err(error), _) | (_, Err(error)) => return vec![format!("{error}")],
    };
    let mut unmatched: BTreeMap<_, _> = second.iter().map(|named| (&named.full_name, named)).collect();
    let mut lines = Vec::new();
    for named in &first {
        let name = &named.full_name;
        match unmatched.remove(name) {
            Some(other) => {
                lines.extend(compare::differences(named, other, detail).iter().map(|line| format!("{name}: {line}")))
            }
            None => lines.push(format!("{name}: only in the first schema")),
        }
    }
    lines.extend(unmatched.keys().map(|name| format!("{name}: only in the second schema")));
    lines
}
