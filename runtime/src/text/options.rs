//! The options of parsing and of printing.

use crate::format::{WELL_KNOWN_ONLY, limit_options};
use crate::reflect::Registry;
use crate::wire::context::Limits;

/// How to parse. `'r` is how long the registry lives.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ParseOptions<'r> {
    pub(super) limits: Limits,
    pub(super) registry: &'r Registry<'r>,
    pub(super) ignore_unknown_fields: bool,
}

impl<'r> ParseOptions<'r> {
    /// The default limits, and a registry of only the well-known types.
    pub const fn new() -> Self {
        Self { limits: Limits::DEFAULT, registry: &WELL_KNOWN_ONLY, ignore_unknown_fields: false }
    }

    /// Where to look up extensions, and the types of expanded `Any`s.
    pub const fn registry(self, registry: &'r Registry<'r>) -> Self {
        Self { registry, ..self }
    }

    /// Whether to skip the names, numbers and extensions that a message does not have. Reserved ones always are.
    pub const fn ignore_unknown_fields(self, ignore_unknown_fields: bool) -> Self {
        Self { ignore_unknown_fields, ..self }
    }

    limit_options!();
}

impl Default for ParseOptions<'_> {
    fn default() -> Self {
        Self::new()
    }
}

/// How to print. `'r` is how long the registry lives.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PrintOptions<'r> {
    pub(super) limits: Limits,
    pub(super) registry: &'r Registry<'r>,
    pub(super) single_line: bool,
    pub(super) short_lists: bool,
    pub(super) expand_any: bool,
    pub(super) unknown_fields: bool,
    pub(super) partial: bool,
}

impl<'r> PrintOptions<'r> {
    /// One value a line, unknown fields included, and a registry of only the well-known types.
    pub const fn new() -> Self {
        Self {
            limits: Limits::DEFAULT,
            registry: &WELL_KNOWN_ONLY,
            single_line: false,
            short_lists: false,
            expand_any: true,
            unknown_fields: true,
            partial: false,
        }
    }

    /// Where to look up extensions, and the types of `Any`s.
    pub const fn registry(self, registry: &'r Registry<'r>) -> Self {
        Self { registry, ..self }
    }

    /// Whether to print all on one line, with no line end.
    pub const fn single_line(self, single_line: bool) -> Self {
        Self { single_line, ..self }
    }

    /// Whether to print lists of numbers, bools and enums as `ids: [1, 2]`.
    pub const fn short_lists(self, short_lists: bool) -> Self {
        Self { short_lists, ..self }
    }

    /// Whether to print the fields of the message in an `Any`, when the registry has its type. On by default.
    pub const fn expand_any(self, expand_any: bool) -> Self {
        Self { expand_any, ..self }
    }

    /// Whether to print unknown fields, by number. On by default. No parser can restore them from text.
    pub const fn unknown_fields(self, unknown_fields: bool) -> Self {
        Self { unknown_fields, ..self }
    }

    /// Whether to print a message even if a `required` field is unset, as for a log. No parser accepts the output then.
    pub const fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    limit_options!();
}

impl Default for PrintOptions<'_> {
    fn default() -> Self {
        Self::new()
    }
}
