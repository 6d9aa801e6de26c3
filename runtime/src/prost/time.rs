//! The methods by which code for prost brings a time's `nanos` into range.

use crate::well_known::{Duration, Timestamp};

const SECOND: i128 = 1_000_000_000;

/// All of a time in nanoseconds, but no fewer than `least` and no more than `seconds` can hold.
fn total(seconds: i64, nanos: i32, least: i128) -> i128 {
    (i128::from(seconds) * SECOND + i128::from(nanos)).clamp(least, (i128::from(i64::MAX) + 1) * SECOND - 1)
}

impl Timestamp {
    /// The same instant, with `nanos` from 0 to 999,999,999. Past the range of `seconds`, it is the nearest one.
    ///
    /// ```
    /// use tagwire::well_known::Timestamp;
    ///
    /// assert_eq!(Timestamp { seconds: 2, nanos: -1 }.normalized(), Timestamp { seconds: 1, nanos: 999_999_999 });
    /// ```
    #[must_use]
    pub fn normalized(&self) -> Self {
        let total = total(self.seconds, self.nanos, i128::from(i64::MIN) * SECOND);
        Self { seconds: total.div_euclid(SECOND) as i64, nanos: total.rem_euclid(SECOND) as i32 }
    }

    /// Makes it [`normalized`](Self::normalized).
    pub fn normalize(&mut self) {
        *self = self.normalized();
    }

    /// The same instant, [`normalized`](Self::normalized).
    ///
    /// # Errors
    ///
    /// Gives the timestamp back if that instant is past the range of `seconds`.
    pub fn try_normalize(self) -> Result<Self, Self> {
        let carried = i64::from(self.nanos).div_euclid(SECOND as i64);
        self.seconds.checked_add(carried).map(|_| self.normalized()).ok_or(self)
    }
}

impl Duration {
    /// The same length, with `nanos` under a second and of the sign of `seconds`. Past the range of `seconds`, it is
    /// the nearest one.
    ///
    /// ```
    /// use tagwire::well_known::Duration;
    ///
    /// assert_eq!(Duration { seconds: -2, nanos: 1 }.normalized(), Duration { seconds: -1, nanos: -999_999_999 });
    /// ```
    #[must_use]
    pub fn normalized(&self) -> Self {
        let total = total(self.seconds, self.nanos, (i128::from(i64::MIN) - 1) * SECOND + 1);
        Self { seconds: (total / SECOND) as i64, nanos: (total % SECOND) as i32 }
    }

    /// Makes it [`normalized`](Self::normalized).
    pub fn normalize(&mut self) {
        *self = self.normalized();
    }
}
