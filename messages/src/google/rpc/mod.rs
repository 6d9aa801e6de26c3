//! The package `google.rpc`: how Google's APIs report an error.

mod code;
mod details;

use alloc::{string::String, vec::Vec};

use tagwire::well_known::Any;
use tagwire::{Message, UnknownFields};

pub use self::{code::*, details::*};

/// The outcome of a call that may have failed.
///
/// ```
/// # #[cfg(feature = "reflect")] {
/// use tagwire::Enumeration;
/// use tagwire_messages::google::rpc::{Code, ErrorInfo, Status};
/// use tagwire_messages::well_known::Any;
///
/// let info = ErrorInfo::builder().set_reason("QUOTA").build();
/// let status = Status::builder().set_code(Code::ResourceExhausted.number()).add_details(Any::pack(&info)).build();
///
/// assert_eq!(Code::from_number(status.code), Some(Code::ResourceExhausted));
/// assert_eq!(status.details.iter().find_map(|detail| detail.unpack().ok()), Some(info));
/// # }
/// ```
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.rpc", file = "google/rpc/status.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct Status {
    /// The number of a [`Code`]. 0 is success.
    #[field(1)]
    pub code: i32,
    /// What went wrong, in English, for a developer to read.
    #[field(2)]
    pub message: String,
    /// More about the error, as messages for a program to read. JSON and text format know the standard ones here, and
    /// need a registry only for others.
    #[field(
        3,
        any(
            BadRequest,
            DebugInfo,
            ErrorInfo,
            Help,
            LocalizedMessage,
            PreconditionFailure,
            QuotaFailure,
            RequestInfo,
            ResourceInfo,
            RetryInfo
        )
    )]
    pub details: Vec<Any>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}
