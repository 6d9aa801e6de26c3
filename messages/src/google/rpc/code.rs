//! The status codes of Google's APIs and of gRPC.

use tagwire::Enumeration;

/// How a call ended. [`Status::code`](super::Status::code) holds its number.
#[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[enumeration(package = "google.rpc", file = "google/rpc/code.proto", options = crate::options::OPTIONS)]
#[non_exhaustive]
pub enum Code {
    /// There was no error.
    #[default]
    Ok = 0,
    /// The call was abandoned, usually by its caller.
    Cancelled = 1,
    /// No other code fits, or too little is known to choose one.
    Unknown = 2,
    /// The request is wrong, whatever state the system is in.
    InvalidArgument = 3,
    /// Time ran out. The work may have been done all the same.
    DeadlineExceeded = 4,
    /// Something that the request names does not exist.
    NotFound = 5,
    /// What the request would create exists.
    AlreadyExists = 6,
    /// The caller is known, and may not do this.
    PermissionDenied = 7,
    /// A quota or some capacity is used up.
    ResourceExhausted = 8,
    /// The state of the system must change before the request can succeed.
    FailedPrecondition = 9,
    /// The call lost to a concurrent one. Start the whole transaction again.
    Aborted = 10,
    /// The request goes past the end of something, such as a file.
    OutOfRange = 11,
    /// The service does not offer this.
    Unimplemented = 12,
    /// The service has a fault.
    Internal = 13,
    /// The service cannot answer for now. A later try may succeed.
    Unavailable = 14,
    /// Data is lost or damaged for good.
    DataLoss = 15,
    /// The credentials are missing or not valid.
    Unauthenticated = 16,
}
