//! The ways in which serde formats differ for a message, and that serde's traits do not tell.
//!
//! `deserialize_any` is the only request that every self-describing format answers for all that it has written: RON,
//! for one, fails `deserialize_option` on a value that is not spelt `Some(..)`. A failed request cannot be retried. So
//! the formats that need more are recognised by the names of their types. If one is not recognised, it only refuses
//! more input: no value changes, and what was serialized still reads.

use core::any::type_name;

use serde::Deserializer;

/// Parts of the names of the crates for YAML and CSV.
const UNTYPED: [&str; 5] = ["yaml", "yml", "norway", "saphyr", "csv"];

/// The crates for query strings that have lists. They give a list or a map only when they are asked for one.
const QUERIES: [&str; 2] = ["serde_html_form", "serde_qs"];

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// Whether the format guesses a scalar's type from its text unless it is asked for a string. It would give the
    /// version `1.10` as the number 1.1.
    pub(super) guesses_types: bool,
    /// Whether the format must be asked for each list and map.
    pub(super) guesses_shapes: bool,
    /// Whether the format is JSON, in which a bool may not be in quotes.
    pub(super) is_json: bool,
}

impl Dialect {
    pub(super) fn of<'de, D: Deserializer<'de>>() -> Self {
        let (name, error) = (type_name::<D>(), type_name::<D::Error>());
        let is_json = error.contains("json") || error.contains("sonic");
        // A format's own value tree has already guessed. So has serde's buffer for `flatten` and `untagged`, whose name
        // has the format's only as that of its error.
        let is_untyped = |part: &str| UNTYPED.iter().any(|known| part.contains(known)) && !part.contains("Value");
        let guesses_shapes = name.split(error).any(|part| QUERIES.iter().any(|known| part.contains(known)));
        Self { guesses_types: !is_json && name.split(error).any(is_untyped), guesses_shapes, is_json }
    }
}
