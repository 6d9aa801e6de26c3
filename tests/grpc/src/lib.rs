//! The importer's output for the services in protos/, and the manual's page on gRPC as doctests.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

include!("imported.rs");

/// One of those services, with arena structs.
pub mod borrowed {
    include!("borrowed.rs");
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/grpc.md")]
struct Manual;
