//! Points in time as Google's `Timestamp`, and lengths of time as Google's `Duration`.
//!
//! The way in checks Google's range and then the Rust type's own. The way out cannot fail, so a value past Google's
//! range stays past it, and is refused when it is read: no value ever comes back changed.
#![cfg_attr(not(any(feature = "std", feature = "jiff", feature = "chrono")), allow(dead_code))]

use crate::field::Value;
use crate::field::adapter::{Adapted, Adapter};
use crate::well_known::{Duration, TimeError, Timestamp};
use core::{error::Error, fmt};

const NANOS_PER_SECOND: i32 = 1_000_000_000;

/// A `Timestamp` or a `Duration` that is not valid, or that the Rust type asked for cannot hold.
///
/// ```
/// use tagwire::well_known::Duration;
///
/// let error = std::time::Duration::try_from(Duration { seconds: -1, nanos: 0 }).unwrap_err();
/// assert_eq!(error.to_string(), "seconds -1 with nanos 0 is negative, which `std::time::Duration` cannot be");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeRangeError {
    seconds: i64,
    nanos: i32,
    fault: &'static str,
}

impl fmt::Display for TimeRangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seconds {} with nanos {} {}", self.seconds, self.nanos, self.fault)
    }
}

impl Error for TimeRangeError {}

/// What makes a `Timestamp` invalid, if anything does.
fn timestamp_fault(seconds: i64, nanos: i32) -> Option<&'static str> {
    Timestamp { seconds, nanos }.validate().err().map(|error| match error {
        TimeError::InvalidNanos => "is no Timestamp: nanos must be from 0 to 999999999",
        _ => "is outside a Timestamp's years, 1 to 9999",
    })
}

/// What makes a `Duration` invalid, if anything does.
fn duration_fault(seconds: i64, nanos: i32) -> Option<&'static str> {
    Duration { seconds, nanos }.validate().err().map(|error| match error {
        TimeError::InvalidNanos => "is no Duration: nanos must be under a second, and not opposite in sign to seconds",
        _ => "is outside a Duration's 10,000 years",
    })
}

/// The `Timestamp` at a sum whose `nanos` may be negative, or over a second as in chrono's leap seconds.
fn timestamp(seconds: i64, nanos: i32) -> Timestamp {
    let seconds = seconds.saturating_add(nanos.div_euclid(NANOS_PER_SECOND).into());
    Timestamp { seconds, nanos: nanos.rem_euclid(NANOS_PER_SECOND) }
}

/// The adapter of every type here.
pub enum Time {}

/// Makes `$type` a field, and converts it to and from `$proto`. `from` gets a valid value, and `refusal` says why it
/// may give `None`.
macro_rules! time {
    (
        $type:ty as $proto:ident, checked by $fault:ident, has_zero: $has_zero:literal, empty: $empty:expr,
        to: |$value:ident| $to:expr,
        from: |$seconds:ident, $nanos:ident| $from:expr,
        refusal: $refusal:literal,
    ) => {
        impl From<$type> for $proto {
            #[inline]
            fn from($value: $type) -> Self {
                $to
            }
        }

        impl TryFrom<$proto> for $type {
            type Error = TimeRangeError;

            #[inline]
            fn try_from($proto { seconds: $seconds, nanos: $nanos }: $proto) -> Result<Self, TimeRangeError> {
                let converted = $fault($seconds, $nanos).map_or_else(|| $from.ok_or($refusal), Err);
                converted.map_err(|fault| TimeRangeError { seconds: $seconds, nanos: $nanos, fault })
            }
        }

        impl Value for $type {
            type Codec = Adapted<Time, <$proto as Value>::Codec>;
        }

        impl Adapter<$type> for Time {
            type Proto = $proto;
            type Error = TimeRangeError;
            const HAS_ZERO: bool = $has_zero;

            fn empty() -> $type {
                $empty
            }

            #[inline]
            fn to_proto(value: &$type) -> $proto {
                (*value).into()
            }

            #[inline]
            fn from_proto(proto: $proto) -> Result<$type, TimeRangeError> {
                proto.try_into()
            }

            #[inline]
            fn duplicate(value: &$type) -> $type {
                *value
            }
        }
    };
}

time! {
    core::time::Duration as Duration, checked by duration_fault, has_zero: true, empty: core::time::Duration::ZERO,
    to: |span| Self { seconds: span.as_secs().try_into().unwrap_or(i64::MAX), nanos: span.subsec_nanos() as i32 },
    from: |seconds, nanos| (seconds >= 0 && nanos >= 0).then(|| Self::new(seconds as u64, nanos as u32)),
    refusal: "is negative, which `std::time::Duration` cannot be",
}

#[cfg(feature = "std")]
time! {
    std::time::SystemTime as Timestamp, checked by timestamp_fault, has_zero: false, empty: std::time::UNIX_EPOCH,
    to: |time| match time.duration_since(std::time::UNIX_EPOCH).map(Duration::from) {
        Ok(after) => timestamp(after.seconds, after.nanos),
        Err(error) => {
            let before = Duration::from(error.duration());
            timestamp(-before.seconds, -before.nanos)
        }
    },
    from: |seconds, nanos| {
        let whole = core::time::Duration::from_secs(seconds.unsigned_abs());
        let time = if seconds < 0 { Self::UNIX_EPOCH.checked_sub(whole) } else { Self::UNIX_EPOCH.checked_add(whole) };
        time.and_then(|time| time.checked_add(core::time::Duration::from_nanos(nanos as u64)))
    },
    refusal: "is outside the range of this platform's `SystemTime`",
}

#[cfg(feature = "jiff")]
time! {
    jiff::Timestamp as Timestamp, checked by timestamp_fault, has_zero: false, empty: jiff::Timestamp::UNIX_EPOCH,
    to: |time| timestamp(time.as_second(), time.subsec_nanosecond()),
    from: |seconds, nanos| Self::new(seconds, nanos).ok(),
    refusal: "is outside the range of `jiff::Timestamp`",
}

#[cfg(feature = "jiff")]
time! {
    jiff::SignedDuration as Duration, checked by duration_fault, has_zero: true, empty: jiff::SignedDuration::ZERO,
    to: |span| Self { seconds: span.as_secs(), nanos: span.subsec_nanos() },
    from: |seconds, nanos| Self::from_secs(seconds).checked_add(Self::from_nanos(nanos.into())),
    refusal: "is outside the range of `jiff::SignedDuration`",
}

#[cfg(feature = "chrono")]
time! {
    chrono::DateTime<chrono::Utc> as Timestamp, checked by timestamp_fault, has_zero: false,
    empty: chrono::DateTime::UNIX_EPOCH,
    to: |time| timestamp(time.timestamp(), time.timestamp_subsec_nanos() as i32),
    from: |seconds, nanos| Self::from_timestamp(seconds, nanos as u32),
    refusal: "is outside the range of `chrono::DateTime`",
}

#[cfg(feature = "chrono")]
time! {
    chrono::TimeDelta as Duration, checked by duration_fault, has_zero: true, empty: chrono::TimeDelta::zero(),
    to: |span| Self { seconds: span.num_seconds(), nanos: span.subsec_nanos() },
    from: |seconds, nanos| Self::try_seconds(seconds).and_then(|span| span.checked_add(&Self::nanoseconds(nanos.into()))),
    refusal: "is outside the range of `chrono::TimeDelta`",
}
