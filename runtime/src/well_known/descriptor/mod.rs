//! The messages of `google/protobuf/descriptor.proto`, in which a compiled schema is stored and sent.
//!
//! They are plain data, and have no builders. To look things up in a schema, load it into a `DescriptorPool`.

mod features;
mod fields;
mod files;
mod options;
mod source;
mod types;

pub use features::*;
pub use fields::*;
pub use files::*;
pub use options::*;
pub use source::*;
pub use types::*;
