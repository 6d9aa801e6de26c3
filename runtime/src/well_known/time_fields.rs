//! Points in time as Google's `Timestamp`, and lengths of time as Google's `Duration`.
//!
//! A field takes any value that its Rust type holds, past Google's range too, because `Duration::MAX` and its kin are
//! the usual way to say "never". A value that would come back changed fails to encode. JSON has no form for a value
//! past Google's range, and refuses it.

use crate::field::AsValue;
use crate::field::adapter::{Adapted, Adapter};
use crate::field::encoding::{As, NoOption};
use crate::well_known::{self, TimeError};

/// The `Timestamp` at a sum whose `nanos` may be negative, or over a second as in chrono's leap seconds.
#[cfg(any(feature = "std", feature = "jiff", feature = "chrono", feature = "time"))]
fn timestamp(seconds: i64, nanos: i32) -> well_known::Timestamp {
    const NANOS_PER_SECOND: i32 = 1_000_000_000;
    let seconds = seconds.saturating_add(nanos.div_euclid(NANOS_PER_SECOND).into());
    well_known::Timestamp { seconds, nanos: nanos.rem_euclid(NANOS_PER_SECOND) }
}

/// The seconds of a `std::time::Duration`. The largest number stands for the largest that such a duration has.
fn whole_seconds(seconds: i64) -> u64 {
    if seconds == i64::MAX { u64::MAX } else { seconds as u64 }
}

/// The adapter of every type here.
pub enum Time {}

/// A time that may be made from seconds and valid nanoseconds.
trait FromParts: Sized {
    fn from_parts(seconds: i64, nanos: i32) -> Option<Self>;
}

/// Makes `$type` a field, and converts it to and from `$proto`. `from` gets valid `nanos`, and `refusal` says why it
/// may give `None`.
macro_rules! time {
    (
        $type:ty as $proto:ident, has_zero: $has_zero:literal, empty: $empty:expr,
        seconds: $min:expr => $max:expr,
        to: |$value:ident| $to:expr,
        from: |$seconds:ident, $nanos:ident| $from:expr,
        refusal: $refusal:ident,
        $(is_leap_second: $is_leap_second:expr,)?
    ) => {
        impl From<$type> for well_known::$proto {
            #[inline]
            fn from($value: $type) -> Self {
                $to
            }
        }

        impl TryFrom<well_known::$proto> for $type {
            type Error = TimeError;

            #[inline]
            fn try_from(proto: well_known::$proto) -> Result<Self, TimeError> {
                Time::from_proto(proto.validate()?)
            }
        }

        impl FromParts for $type {
            #[inline]
            fn from_parts($seconds: i64, $nanos: i32) -> Option<Self> {
                $from
            }
        }

        impl<P: NoOption> AsValue<As<P>> for $type {
            type Codec = Adapted<Time, <well_known::$proto as AsValue>::Codec>;
        }

        impl Adapter<$type> for Time {
            type Proto = well_known::$proto;
            type Error = TimeError;
            const HAS_ZERO: bool = $has_zero;
            const ACCEPTS_ZERO: bool = true;
            const SECONDS: Option<(i64, u64)> = Some(($min, $max as u64));

            fn empty() -> $type {
                $empty
            }

            #[inline]
            fn to_proto(value: &$type) -> well_known::$proto {
                (*value).into()
            }

            #[inline]
            fn from_proto(proto: well_known::$proto) -> Result<$type, TimeError> {
                // This checks only `nanos`.
                well_known::$proto { seconds: proto.seconds.signum(), ..proto }.validate()?;
                <$type>::from_parts(proto.seconds, proto.nanos).ok_or(TimeError::$refusal)
            }

            #[inline]
            fn try_to_proto($value: &$type) -> Result<well_known::$proto, TimeError> {
                let proto = Self::to_proto($value);
                let is_exact = proto.validate().is_ok() $(&& !$is_leap_second)? || Time::from_proto(proto) == Ok(*$value);
                if is_exact { Ok(proto) } else { Err(TimeError::Inexact) }
            }

            #[inline]
            fn duplicate(value: &$type) -> $type {
                *value
            }
        }
    };
}

time! {
    core::time::Duration as Duration, has_zero: true, empty: core::time::Duration::ZERO,
    seconds: 0 => i64::MAX,
    to: |span| Self { seconds: span.as_secs().try_into().unwrap_or(i64::MAX), nanos: span.subsec_nanos() as i32 },
    from: |seconds, nanos| (seconds >= 0 && nanos >= 0).then(|| Self::new(whole_seconds(seconds), nanos as u32)),
    refusal: NegativeDuration,
}

#[cfg(feature = "std")]
time! {
    std::time::SystemTime as Timestamp, has_zero: false, empty: std::time::UNIX_EPOCH,
    seconds: i64::MIN => i64::MAX,
    to: |time| match time.duration_since(std::time::UNIX_EPOCH).map(well_known::Duration::from) {
        Ok(after) => timestamp(after.seconds, after.nanos),
        Err(error) => {
            let before = well_known::Duration::from(error.duration());
            timestamp(-before.seconds, -before.nanos)
        }
    },
    from: |seconds, nanos| {
        let whole = core::time::Duration::from_secs(seconds.unsigned_abs());
        let time = if seconds < 0 { Self::UNIX_EPOCH.checked_sub(whole) } else { Self::UNIX_EPOCH.checked_add(whole) };
        time.and_then(|time| time.checked_add(core::time::Duration::from_nanos(nanos as u64)))
    },
    refusal: Unrepresentable,
}

#[cfg(feature = "jiff")]
time! {
    jiff::Timestamp as Timestamp, has_zero: false, empty: jiff::Timestamp::UNIX_EPOCH,
    seconds: -377_705_023_201 => 253_402_207_200_i64,
    to: |time| timestamp(time.as_second(), time.subsec_nanosecond()),
    from: |seconds, nanos| Self::new(seconds, nanos).ok(),
    refusal: Unrepresentable,
}

#[cfg(feature = "jiff")]
time! {
    jiff::SignedDuration as Duration, has_zero: true, empty: jiff::SignedDuration::ZERO,
    seconds: i64::MIN => i64::MAX,
    to: |span| Self { seconds: span.as_secs(), nanos: span.subsec_nanos() },
    from: |seconds, nanos| Self::from_secs(seconds).checked_add(Self::from_nanos(nanos.into())),
    refusal: Unrepresentable,
}

#[cfg(feature = "chrono")]
time! {
    chrono::DateTime<chrono::Utc> as Timestamp, has_zero: false,
    empty: chrono::DateTime::UNIX_EPOCH,
    seconds: chrono::DateTime::<chrono::Utc>::MIN_UTC.timestamp() => chrono::DateTime::<chrono::Utc>::MAX_UTC.timestamp(),
    to: |time| timestamp(time.timestamp(), time.timestamp_subsec_nanos() as i32),
    from: |seconds, nanos| Self::from_timestamp(seconds, nanos as u32),
    refusal: Unrepresentable,
    is_leap_second: time.timestamp_subsec_nanos() >= 1_000_000_000,
}

#[cfg(feature = "chrono")]
time! {
    chrono::TimeDelta as Duration, has_zero: true, empty: chrono::TimeDelta::zero(),
    seconds: -i64::MAX / 1000 => i64::MAX / 1000,
    to: |span| Self { seconds: span.num_seconds(), nanos: span.subsec_nanos() },
    from: |seconds, nanos| Self::try_seconds(seconds).and_then(|span| span.checked_add(&Self::nanoseconds(nanos.into()))),
    refusal: Unrepresentable,
}

#[cfg(feature = "time")]
time! {
    ::time::OffsetDateTime as Timestamp, has_zero: false, empty: ::time::OffsetDateTime::UNIX_EPOCH,
    seconds: ::time::UtcDateTime::MIN.unix_timestamp() => ::time::UtcDateTime::MAX.unix_timestamp(),
    to: |time| timestamp(time.unix_timestamp(), time.nanosecond() as i32),
    from: |seconds, nanos| Self::from_unix_timestamp(seconds).and_then(|time| time.replace_nanosecond(nanos as u32)).ok(),
    refusal: Unrepresentable,
}

#[cfg(feature = "time")]
time! {
    ::time::UtcDateTime as Timestamp, has_zero: false, empty: ::time::UtcDateTime::UNIX_EPOCH,
    seconds: ::time::UtcDateTime::MIN.unix_timestamp() => ::time::UtcDateTime::MAX.unix_timestamp(),
    to: |time| timestamp(time.unix_timestamp(), time.nanosecond() as i32),
    from: |seconds, nanos| Self::from_unix_timestamp(seconds).and_then(|time| time.replace_nanosecond(nanos as u32)).ok(),
    refusal: Unrepresentable,
}

#[cfg(feature = "time")]
time! {
    ::time::Duration as Duration, has_zero: true, empty: ::time::Duration::ZERO,
    seconds: i64::MIN => i64::MAX,
    to: |span| Self { seconds: span.whole_seconds(), nanos: span.subsec_nanoseconds() },
    from: |seconds, nanos| Self::seconds(seconds).checked_add(Self::nanoseconds(nanos.into())),
    refusal: Unrepresentable,
}
