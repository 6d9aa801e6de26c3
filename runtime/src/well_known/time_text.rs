//! Validation of `Timestamp` and `Duration`, and their text, which is also their form in JSON.
//!
//! Dates are in the proleptic Gregorian calendar. Only a valid value has a text, and every text parses to a valid
//! value.

use core::fmt::{self, Display};
use core::str::FromStr;

use super::{Duration, Timestamp};

const MAX_NANOS: i32 = 999_999_999;
const DAY: i64 = 86_400;
/// The days in 400 years, after which the calendar repeats.
const ERA: i64 = 146_097;
/// The days from 0000-03-01 to 1970-01-01. Years that start in March have their leap day last.
const EPOCH: i64 = 719_468;

/// Why a [`Timestamp`] or a [`Duration`], or the text of one, is not valid or does not convert.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TimeError {
    /// The text is not RFC 3339 with an upper-case `T`, at most nine decimals, and `Z` or an offset.
    MalformedTimestamp,
    /// The text is not a decimal number with at most nine decimals and a final `s`.
    MalformedDuration,
    /// The calendar or the clock has no such month, day, hour, minute, second or offset. Leap seconds are among these.
    NoSuchTime,
    /// The timestamp is not in the years 1 to 9999.
    TimestampOutOfRange,
    /// The duration has more than 315,576,000,000 whole seconds.
    DurationOutOfRange,
    /// `nanos` is a second or more, is negative in a timestamp, or is opposite in sign to a duration's `seconds`.
    InvalidNanos,
    /// The duration is valid but negative, and was to become a `std::time::Duration`.
    NegativeDuration,
    /// The value is valid, but outside the range of the Rust type that it was to become.
    Unrepresentable,
    /// The Rust value would be read back as another: it is a leap second, or has more seconds than an `int64` holds.
    Inexact,
}

impl Display for TimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MalformedTimestamp => {
                "a timestamp must be written like 2001-02-03T04:05:06Z or 2001-02-03T04:05:06.789+01:00"
            }
            Self::MalformedDuration => "a duration must be written in seconds like 90s or -1.5s, to at most 9 decimals",
            Self::Inexact => "protobuf has no leap seconds, and no more seconds than an int64 holds",
            Self::NoSuchTime => "there is no such date or time of day",
            Self::TimestampOutOfRange => "a timestamp must be in the years 1 to 9999",
            Self::DurationOutOfRange => "a duration must be within 315576000000 seconds of zero",
            Self::NegativeDuration => "the duration is negative, which a `std::time::Duration` cannot be",
            Self::Unrepresentable => "the value is outside the range of its Rust type",
            Self::InvalidNanos => {
                "`nanos` must be under a second, not negative in a timestamp, and of the sign of a duration's `seconds`"
            }
        })
    }
}

impl core::error::Error for TimeError {}

impl Timestamp {
    /// The earliest valid timestamp, 0001-01-01T00:00:00Z.
    pub const MIN: Self = Self { seconds: -62_135_596_800, nanos: 0 };
    /// The latest valid timestamp, 9999-12-31T23:59:59.999999999Z.
    pub const MAX: Self = Self { seconds: 253_402_300_799, nanos: MAX_NANOS };

    /// The start of a day in UTC.
    ///
    /// ```
    /// use tagwire::well_known::Timestamp;
    ///
    /// assert_eq!(Timestamp::date(1970, 1, 2)?.seconds, 86_400);
    /// assert_eq!(Timestamp::date_time(2024, 2, 29, 12, 0, 5)?.to_string(), "2024-02-29T12:00:05Z");
    /// assert!(Timestamp::date(2023, 2, 29).is_err());
    /// # Ok::<(), tagwire::well_known::TimeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such day in the years 1 to 9999.
    pub fn date(year: i64, month: u8, day: u8) -> Result<Self, TimeError> {
        Self::date_time(year, month, day, 0, 0, 0)
    }

    /// A date and a time of day in UTC.
    ///
    /// # Errors
    ///
    /// If there is no such time in the years 1 to 9999.
    pub fn date_time(year: i64, month: u8, day: u8, hour: u8, minute: u8, second: u8) -> Result<Self, TimeError> {
        if !(1..=9999).contains(&year) {
            return Err(TimeError::TimestampOutOfRange);
        }
        let seconds = seconds_of([year, month.into(), day.into(), hour.into(), minute.into(), second.into()])?;
        Ok(Self { seconds, nanos: 0 })
    }

    /// [`date_time`](Self::date_time) with a fraction of a second.
    ///
    /// # Errors
    ///
    /// Also if `nanos` is a second or more.
    pub fn date_time_nanos(
        year: i64,
        month: u8,
        day: u8,
        hour: u8,
        minute: u8,
        second: u8,
        nanos: u32,
    ) -> Result<Self, TimeError> {
        let nanos = nanos.try_into().map_err(|_| TimeError::InvalidNanos)?;
        Self { nanos, ..Self::date_time(year, month, day, hour, minute, second)? }.validate()
    }

    /// Whether [`validate`](Self::validate) succeeds.
    pub const fn is_valid(self) -> bool {
        self.validate().is_ok()
    }

    /// Gives the timestamp back if it is valid.
    ///
    /// # Errors
    ///
    /// If it is not in the years 1 to 9999, or `nanos` is not from 0 to 999,999,999.
    pub const fn validate(self) -> Result<Self, TimeError> {
        if self.seconds < Self::MIN.seconds || self.seconds > Self::MAX.seconds {
            Err(TimeError::TimestampOutOfRange)
        } else if self.nanos < 0 || self.nanos > MAX_NANOS {
            Err(TimeError::InvalidNanos)
        } else {
            Ok(self)
        }
    }

    pub(crate) fn text(self) -> Result<Text, TimeError> {
        self.validate()?;
        let (year, month, day) = date_of(self.seconds.div_euclid(DAY));
        let clock = self.seconds.rem_euclid(DAY);
        let mut text = Text::default();
        text.digits(year, 4);
        for (separator, part) in [month, day, clock / 3600, clock / 60 % 60, clock % 60].into_iter().enumerate() {
            text.push(b"--T::"[separator]);
            text.digits(part, 2);
        }
        Ok(text.finish(self.nanos, b'Z'))
    }
}

impl Duration {
    /// The most negative valid duration, about 10,000 years.
    pub const MIN: Self = Self { seconds: -Self::MAX.seconds, nanos: -MAX_NANOS };
    /// The longest valid duration, about 10,000 years.
    pub const MAX: Self = Self { seconds: 315_576_000_000, nanos: MAX_NANOS };

    /// Whether [`validate`](Self::validate) succeeds.
    pub const fn is_valid(self) -> bool {
        self.validate().is_ok()
    }

    /// Gives the duration back if it is valid.
    ///
    /// # Errors
    ///
    /// If it is past [`MIN`](Self::MIN) or [`MAX`](Self::MAX), or `nanos` is a second or more or opposite in sign to
    /// `seconds`.
    pub const fn validate(self) -> Result<Self, TimeError> {
        if self.seconds < Self::MIN.seconds || self.seconds > Self::MAX.seconds {
            Err(TimeError::DurationOutOfRange)
        } else if self.nanos.unsigned_abs() > MAX_NANOS as u32 || self.seconds.signum() * (self.nanos as i64) < 0 {
            Err(TimeError::InvalidNanos)
        } else {
            Ok(self)
        }
    }

    pub(crate) fn text(self) -> Result<Text, TimeError> {
        self.validate()?;
        let mut text = Text::default();
        if self.seconds < 0 || self.nanos < 0 {
            text.push(b'-');
        }
        text.digits(self.seconds.abs(), self.seconds.abs().checked_ilog10().unwrap_or(0) as usize + 1);
        Ok(text.finish(self.nanos.abs(), b's'))
    }
}

/// RFC 3339 in UTC, with 0, 3, 6 or 9 decimals. A value that is not valid shows its fields, which do not parse.
///
/// ```
/// use tagwire::well_known::Timestamp;
///
/// let time: Timestamp = "1970-01-01T01:00:05.5+01:00".parse()?;
/// assert_eq!(time, Timestamp { seconds: 5, nanos: 500_000_000 });
/// assert_eq!(time.to_string(), "1970-01-01T00:00:05.500Z");
/// # Ok::<(), tagwire::well_known::TimeError>(())
/// ```
impl Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(self.text(), self, f)
    }
}

/// Seconds with 0, 3, 6 or 9 decimals, then `s`. A value that is not valid shows its fields, which do not parse.
///
/// ```
/// use tagwire::well_known::Duration;
///
/// let took: Duration = "-0.25s".parse()?;
/// assert_eq!(took, Duration { seconds: 0, nanos: -250_000_000 });
/// assert_eq!(took.to_string(), "-0.250s");
/// # Ok::<(), tagwire::well_known::TimeError>(())
/// ```
impl Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(self.text(), self, f)
    }
}

fn show(text: Result<Text, TimeError>, fields: &dyn fmt::Debug, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match text {
        Ok(text) => f.pad(text.as_str()),
        Err(_) => write!(f, "invalid {fields:?}"),
    }
}

/// Reads RFC 3339 with any offset and up to nine decimals.
impl FromStr for Timestamp {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let parts = || {
            let (head, rest) = text.as_bytes().split_at_checked(19)?;
            let (nanos, zone) = fraction(rest)?;
            let offset = match zone {
                b"Z" => (0, [0, 0]),
                [b'+', offset @ ..] => (1, numbers(offset, b"00:00")?),
                [b'-', offset @ ..] => (-1, numbers(offset, b"00:00")?),
                _ => return None,
            };
            Some((numbers(head, b"0000-00-00T00:00:00")?, nanos, offset))
        };
        let ([year, month, day, hour, minute, second], nanos, (sign, [zone_hour, zone_minute])) =
            parts().ok_or(TimeError::MalformedTimestamp)?;
        let local = seconds_of([year, month, day, hour, minute, second])?;
        Self { seconds: local - sign * time_of_day(zone_hour, zone_minute, 0)?, nanos }.validate()
    }
}

/// The seconds from 1970 to a date and a time of day, if those exist. No part is negative or past 9999.
fn seconds_of([year, month, day, hour, minute, second]: [i64; 6]) -> Result<i64, TimeError> {
    let days = days_of(year, month, day);
    if date_of(days) != (year, month, day) {
        return Err(TimeError::NoSuchTime);
    }
    Ok(days * DAY + time_of_day(hour, minute, second)?)
}

/// The seconds since midnight, if the clock has such a time.
fn time_of_day(hour: i64, minute: i64, second: i64) -> Result<i64, TimeError> {
    if hour > 23 || minute.max(second) > 59 {
        Err(TimeError::NoSuchTime)
    } else {
        Ok((hour * 60 + minute) * 60 + second)
    }
}

/// Reads seconds with up to nine decimals, then `s`.
impl FromStr for Duration {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (whole, rest) = leading_digits(text.as_bytes());
        match fraction(rest) {
            Some((nanos, b"s")) if !whole.is_empty() => {
                Self { seconds: i64::from(sign) * decimal(whole), nanos: sign * nanos }.validate()
            }
            _ => Err(TimeError::MalformedDuration),
        }
    }
}

/// The numbers in `text`, if it has the form of `pattern`, in which `0` stands for a digit.
fn numbers<const N: usize>(text: &[u8], pattern: &[u8]) -> Option<[i64; N]> {
    let (mut numbers, mut index) = ([0; N], 0);
    for (&byte, &wanted) in text.iter().zip(pattern) {
        match wanted {
            b'0' if byte.is_ascii_digit() => numbers[index] = numbers[index] * 10 + i64::from(byte - b'0'),
            _ if byte == wanted => index += 1,
            _ => return None,
        }
    }
    (text.len() == pattern.len()).then_some(numbers)
}

/// The nanoseconds of the point and decimals that `text` may start with, and what follows.
fn fraction(text: &[u8]) -> Option<(i32, &[u8])> {
    let Some((digits, rest)) = text.strip_prefix(b".").map(leading_digits) else { return Some((0, text)) };
    (1..=9).contains(&digits.len()).then(|| (decimal(digits) as i32 * 10i32.pow(9 - digits.len() as u32), rest))
}

fn leading_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn decimal(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |value: i64, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()))
}

/// The days since 1970-01-01. A month or day that does not exist gives some other date.
fn days_of(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    days_before(year) + (153 * month + 2) / 5 + day - 1 - EPOCH
}

/// The year, month and day of the date `days` after 1970-01-01.
fn date_of(days: i64) -> (i64, i64, i64) {
    let days = days + EPOCH;
    // No year starts two days before, or a whole day after, the place that the mean length of a year gives it.
    let late = ((days + 2) * 400).div_euclid(ERA);
    let year = late - i64::from(days_before(late) > days);
    let day = days - days_before(year);
    // From March on, every five months have 153 days.
    let month = (5 * day + 2) / 153;
    let day = day - (153 * month + 2) / 5 + 1;
    if month < 10 { (year, month + 3, day) } else { (year + 1, month - 9, day) }
}

/// The days from 0000-03-01 to the first of March in `year`.
fn days_before(year: i64) -> i64 {
    year * 365 + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400)
}

/// The text of a valid value, on the stack.
#[derive(Default)]
pub(crate) struct Text {
    bytes: [u8; 32],
    len: usize,
}

impl Text {
    pub(crate) fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.len]).expect("digits and separators are ASCII")
    }

    #[inline]
    fn push(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }

    /// Adds `value`, which is not negative, as `width` digits.
    #[inline]
    fn digits(&mut self, value: i64, width: usize) {
        let mut value = value.unsigned_abs();
        for digit in self.bytes[self.len..][..width].iter_mut().rev() {
            *digit = b'0' + (value % 10) as u8;
            value /= 10;
        }
        self.len += width;
    }

    /// Adds the fewest of 0, 3, 6 or 9 decimals that hold `nanos`, then `suffix`.
    fn finish(mut self, nanos: i32, suffix: u8) -> Self {
        if nanos != 0 {
            self.push(b'.');
            self.digits(nanos.into(), 9);
            self.len -= 3 * (usize::from(nanos % 1_000 == 0) + usize::from(nanos % 1_000_000 == 0));
        }
        self.push(suffix);
        self
    }
}
