//! Types of other crates, and of the standard library, that are fields with no adapter.
//!
//! Each reuses a codec that exists, so every format and reflection treat it as the protobuf type that it stands for.

#[cfg(feature = "compact_str")]
mod compact_str;
#[cfg(feature = "indexmap")]
mod indexmap;
#[cfg(feature = "smallvec")]
mod smallvec;
mod text;
#[cfg(feature = "uuid")]
pub(crate) mod uuid;
