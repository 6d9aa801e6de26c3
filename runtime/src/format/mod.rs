//! What JSON and text format share: their error, its position, suggestions for misspelt names, and the limits.
//!
//! Inside a parser or a printer a failure is a `ReflectError`, which gathers its path on the way out. A [`Guard`] makes
//! it, remembers its kind and offset, and at the top turns it into an [`Error`].

mod error;
mod guard;
mod small;
mod suggest;
mod word;

pub use error::{Error, ErrorKind, Position};
pub(crate) use guard::{Guard, Quoted, limit_options, utf8, without_bom};
pub(crate) use small::{SMALL_LENGTHS, SMALL_NUMBERS};
pub(crate) use word::{Word, run_length};
