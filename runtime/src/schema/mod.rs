//! .proto files, in both directions.

#[cfg(feature = "export")]
mod export;

#[cfg(feature = "export")]
pub use export::{BreakingChange, ProtoFile, Schema, SchemaError, differences};
