//! Schemas as .proto files and descriptor sets, in both directions, and the check that two of them are compatible.

#[cfg(feature = "export")]
mod compatibility;
#[cfg(feature = "compile")]
mod compile;
pub(crate) mod export;
#[cfg(feature = "import")]
mod import;
#[cfg(any(feature = "export", feature = "import"))]
#[cfg_attr(not(feature = "cli"), allow(unreachable_pub, reason = "only the command uses `Draft` from outside"))]
mod output;

pub use crate::descriptor::{SchemaError, SchemaErrorKind};
#[cfg(feature = "export")]
pub use compatibility::BreakingChange;
#[cfg(feature = "compile")]
pub use compile::{CompileError, CompileErrorKind, Compiler};
pub use export::Schema;
#[cfg(feature = "export")]
pub use export::files::{ProtoFile, differences};
#[cfg(feature = "import")]
pub use import::{ImportError, ImportErrorKind, Importer};
// The command is a crate of its own, and writes its files in the same way.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use output::Draft;
