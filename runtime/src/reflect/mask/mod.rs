//! The methods of `FieldMask`: on its paths alone, on a message that it changes, and on two messages that differ.

mod apply;
mod difference;
mod paths;
mod selection;

pub use apply::MergeOptions;
