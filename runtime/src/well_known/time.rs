//! `google/protobuf/timestamp.proto` and `duration.proto`.
//!
//! Both are plain `Copy` values that drop unknown fields, so one form serves owned and arena structs.
//! Binary decoding checks no range, as in Google's runtimes.

use crate::Message;

/// A point in time, in UTC with leap seconds smeared. Valid values lie in the years 1 to 9999, and order by time.
#[derive(Message, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[message(package = "google.protobuf")]
#[cfg_attr(feature = "serde", message(serde))]
pub struct Timestamp {
    /// Whole seconds since 1970-01-01T00:00:00Z, negative before it.
    #[field(1)]
    pub seconds: i64,
    /// Nanoseconds after `seconds`, from 0 to 999,999,999. They count forwards before 1970 too.
    #[field(2)]
    pub nanos: i32,
}

/// A signed length of time. Valid values reach about 10,000 years either way, and order by signed length.
#[derive(Message, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[message(package = "google.protobuf")]
#[cfg_attr(feature = "serde", message(serde))]
pub struct Duration {
    /// Whole seconds, at most 315,576,000,000 either side of zero.
    #[field(1)]
    pub seconds: i64,
    /// The rest, at most 999,999,999 either side of zero, and never opposite in sign to `seconds`.
    #[field(2)]
    pub nanos: i32,
}
