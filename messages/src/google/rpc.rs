//! The package `google.rpc`: how Google's APIs report an error.

use alloc::{string::String, vec::Vec};

use tagwire::well_known::Any;
use tagwire::{Message, UnknownFields};

/// The outcome of a call that may have failed.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc")]
#[cfg_attr(feature = "serde", message(serde))]
pub struct Status {
    /// A `google.rpc.Code` number, the same as gRPC's status codes. 0 is success.
    #[field(1)]
    pub code: i32,
    /// What went wrong, in English, for a developer to read.
    #[field(2)]
    pub message: String,
    /// More about the error, as messages for a program to read.
    #[field(3)]
    pub details: Vec<Any>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}
