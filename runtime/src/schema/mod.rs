//! Schemas as .proto files and descriptor sets, in both directions, and the check that two of them are compatible.

#[cfg(feature = "export")]
mod compatibility;
pub(crate) mod export;
#[cfg(feature = "import")]
mod import;
#[cfg(any(feature = "export", feature = "import"))]
mod output;

pub use crate::descriptor::{SchemaError, SchemaErrorKind};
#[cfg(feature = "export")]
pub use compatibility::BreakingChange;
pub use export::Schema;
#[cfg(feature = "export")]
pub use export::files::{ProtoFile, differences};
#[cfg(feature = "import")]
pub use import::{ImportError, Importer};
