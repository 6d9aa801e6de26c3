//! What a derived `Debug` calls.

use super::store::UnknownStore;
use core::fmt::{self, Debug};

/// What to show for a field, if anything.
type Shown<'a> = Option<&'a dyn Debug>;

struct Redacted;

impl Debug for Redacted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[REDACTED]")
    }
}

/// Stands for a field with `redact`.
pub const REDACTED: Shown<'static> = Some(&Redacted);

/// The unknown fields, if there are any.
pub fn unless_empty<'a, U: UnknownStore + Debug>(fields: &&'a U) -> Shown<'a> {
    if fields.stored().is_empty() { None } else { Some(*fields) }
}

/// Writes a struct or a variant as the standard derive does. The fields of a tuple have empty names.
pub fn debug(f: &mut fmt::Formatter<'_>, name: &str, fields: &[(&str, Shown<'_>)]) -> fmt::Result {
    let shown = fields.iter().filter_map(|(name, value)| Some((*name, (*value)?)));
    if let [("", _), ..] = fields {
        shown.fold(&mut f.debug_tuple(name), |all, (_, value)| all.field(value)).finish()
    } else {
        shown.fold(&mut f.debug_struct(name), |all, (name, value)| all.field(name, value)).finish()
    }
}
