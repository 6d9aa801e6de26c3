//! What JSON and text format share: their entry points, their error, the limits, and `Any`s and extensions.
//!
//! Inside a parser or a printer a failure is a `ReflectError`, which gathers its path on the way out. A [`Guard`] makes
//! it, remembers its kind and offset, and at the top turns it into an [`Error`].

pub(crate) mod any;
mod assign;
mod entry;
mod error;
mod extensions;
mod guard;
mod redact;
mod seen;
mod small;
mod stored;
mod suggest;
mod word;

pub(crate) use entry::{Target, entry_points, example};
pub use error::{Error, ErrorKind, Position};
pub(crate) use extensions::ExtensionValues;
pub(crate) use guard::{Guard, Quoted, limit_options, utf8, without_bom};
pub(crate) use seen::Seen;
pub(crate) use small::{SMALL_LENGTHS, SMALL_NUMBERS};
pub(crate) use word::{Word, run_length};

use crate::reflect::Registry;

/// The registry of the default options.
pub(crate) static WELL_KNOWN_ONLY: Registry<'static> = Registry::new();
