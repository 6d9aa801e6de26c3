//! .proto files, in both directions.

#[cfg(feature = "export")]
mod export;
#[cfg(feature = "import")]
mod import;
mod output;

#[cfg(feature = "export")]
pub use export::{BreakingChange, ProtoFile, Schema, SchemaError, differences};
#[cfg(feature = "import")]
pub use import::{ImportError, Importer};
