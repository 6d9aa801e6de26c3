//! Descriptors: what a message, enum, extension or service looks like.
//!
//! `def` is the plain data, which the derives build in constants and a pool builds on the heap. Everything else reads
//! it through `Copy` handles, which look the same for both: `'static` for a derived type, borrowed from its pool for a
//! loaded one. `load` turns a `FileDescriptorSet` into a pool.

#[macro_use]
mod declaration;
#[macro_use]
pub(crate) mod error;

mod constraint;
pub(crate) mod decode_table;
pub(crate) mod def;
mod enumeration;
mod field;
mod file;
pub(crate) mod graph;
pub(crate) mod index;
#[cfg(feature = "json")]
mod json_key;
mod kind;
pub(crate) mod literal;
pub(crate) mod load;
mod message;
pub(crate) mod names;
pub(crate) mod options;
pub(crate) mod pool;
pub(crate) mod rules;
mod service;
mod spelling;
mod well_known;

pub use enumeration::{EnumDescriptor, EnumValueDescriptor};
pub use error::{SchemaError, SchemaErrorKind};
pub use field::{FieldDescriptor, OneofDescriptor};
pub use file::{FileDescriptor, Syntax};
#[cfg(feature = "json")]
pub(crate) use json_key::JsonKey;
pub use kind::{DefaultValue, Kind, Scalar, Shape};
pub use message::{ExtensionDescriptor, MessageDescriptor};
pub use pool::DescriptorPool;
pub use service::{MethodDescriptor, ServiceDescriptor};
pub use well_known::WellKnown;
