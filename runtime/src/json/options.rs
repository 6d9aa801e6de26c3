//! The options of parsing and printing.

use crate::format::{WELL_KNOWN_ONLY, limit_options};
use crate::reflect::Registry;
use crate::wire::context::Limits;

/// How to parse JSON.
///
/// ```
/// use tagwire::json::{self, ParseOptions};
///
/// #[derive(tagwire::Message)]
/// struct Point { #[field(1)] x: i32 }
///
/// let options = ParseOptions::new().ignore_unknown_fields(true);
/// let point: Point = json::from_str_with(r#"{"x": 1, "y": 2}"#, &options)?;
/// assert_eq!(point.x, 1);
/// # Ok::<(), json::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ParseOptions<'r> {
    pub(super) limits: Limits,
    pub(super) registry: &'r Registry<'r>,
    pub(super) ignore_unknown_fields: bool,
}

impl<'r> ParseOptions<'r> {
    /// Refuses unknown fields, knows only the well-known types, and has the limits of binary decoding.
    #[inline]
    pub const fn new() -> Self {
        Self { limits: Limits::DEFAULT, registry: &WELL_KNOWN_ONLY, ignore_unknown_fields: false }
    }

    /// The types that an `Any` may hold, and the extensions that a message may have.
    pub const fn registry(mut self, registry: &'r Registry<'r>) -> Self {
        self.registry = registry;
        self
    }

    /// Skips unknown fields, and the fields, elements and map entries whose enum value is unknown.
    pub const fn ignore_unknown_fields(mut self, ignore: bool) -> Self {
        self.ignore_unknown_fields = ignore;
        self
    }

    limit_options!();
}

impl Default for ParseOptions<'_> {
    fn default() -> Self {
        Self::new()
    }
}

/// How to print JSON.
///
/// ```
/// use tagwire::json::{self, PrintOptions};
///
/// #[derive(tagwire::Message)]
/// struct Page { #[field(1)] page_size: i32 }
///
/// let options = PrintOptions::new().print_defaults(true).proto_names(true);
/// assert_eq!(json::to_string_with(&Page { page_size: 0 }, &options)?, r#"{"page_size":0}"#);
/// # Ok::<(), json::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PrintOptions<'r> {
    pub(super) limits: Limits,
    pub(super) registry: &'r Registry<'r>,
    pub(super) pretty: bool,
    pub(super) print_defaults: bool,
    pub(super) proto_names: bool,
    pub(super) enums_as_numbers: bool,
    pub(super) deterministic: bool,
    pub(super) partial: bool,
}

impl<'r> PrintOptions<'r> {
    /// Prints one line with only the fields that are set, and knows only the well-known types.
    #[inline]
    pub const fn new() -> Self {
        Self {
            limits: Limits::DEFAULT,
            registry: &WELL_KNOWN_ONLY,
            pretty: false,
            print_defaults: false,
            proto_names: false,
            enums_as_numbers: false,
            deterministic: false,
            partial: false,
        }
    }

    /// The types that an `Any` may hold, and the extensions to print. Other extensions are left out.
    pub const fn registry(mut self, registry: &'r Registry<'r>) -> Self {
        self.registry = registry;
        self
    }

    /// Puts each value on a line of its own, indented by two spaces.
    pub const fn pretty(mut self, pretty: bool) -> Self {
        self.pretty = pretty;
        self
    }

    /// Also prints empty lists and maps, and the zeros of fields without presence. Unset fields stay out.
    pub const fn print_defaults(mut self, print: bool) -> Self {
        self.print_defaults = print;
        self
    }

    /// Uses the fields' names in the schema as keys, not their JSON names.
    pub const fn proto_names(mut self, proto_names: bool) -> Self {
        self.proto_names = proto_names;
        self
    }

    /// Prints enum values as numbers, not names.
    pub const fn enums_as_numbers(mut self, as_numbers: bool) -> Self {
        self.enums_as_numbers = as_numbers;
        self
    }

    /// Prints the entries of every map in the order of their keys, not in the map's own.
    pub const fn deterministic(mut self, deterministic: bool) -> Self {
        self.deterministic = deterministic;
        self
    }

    /// Prints a message even if a `required` field is unset, as for a log. No parser accepts the output then.
    pub const fn partial(mut self, partial: bool) -> Self {
        self.partial = partial;
        self
    }

    limit_options!();
}

impl Default for PrintOptions<'_> {
    fn default() -> Self {
        Self::new()
    }
}
