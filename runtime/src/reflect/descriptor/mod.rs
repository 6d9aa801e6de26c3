//! Descriptors: what a message, enum, extension or service looks like.
//!
//! `def` is the plain data, which the derives build in constants and a pool builds on the heap. Everything else reads
//! it through `Copy` handles, which look the same for both: `'static` for a derived type, borrowed from its pool for a
//! loaded one.

#[macro_use]
mod declaration;
#[doc(hidden)]
pub mod def;
mod enumeration;
mod field;
mod file;
mod kind;
mod message;
mod pool;
mod service;
mod well_known;

pub use enumeration::{EnumDescriptor, EnumValueDescriptor};
pub use field::{FieldDescriptor, OneofDescriptor};
pub use file::{FileDescriptor, Syntax};
pub use kind::{DefaultValue, Kind, Scalar, Shape};
pub use message::{ExtensionDescriptor, MessageDescriptor};
pub use pool::DescriptorPool;
pub use service::{MethodDescriptor, ServiceDescriptor};
pub use well_known::WellKnown;
