//! The package `google.type`: small values that many of Google's APIs share.

use tagwire::well_known::Timestamp;
use tagwire::{Message, UnknownFields};

/// A half-open range of time.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.type", file = "google/type/interval.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct Interval {
    /// The first instant in the range. Unset, the range has no beginning.
    #[field(1)]
    pub start_time: Option<Timestamp>,
    /// The first instant after the range. Unset, the range has no end.
    #[field(2)]
    pub end_time: Option<Timestamp>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}
