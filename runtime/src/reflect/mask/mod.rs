//! The methods of `FieldMask`.

mod messages;
mod paths;

pub use messages::MergeOptions;
