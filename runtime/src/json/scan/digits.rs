//! Reads *plain* numbers, which nearly all are: up to 19 digits, with no exponent. A reader is given the window that
//! starts at the number, and declines whatever it is not sure of, valid or not.

use crate::raw::window::{Window, among};

/// A type that JSON numbers are read as.
pub(in crate::json) trait Number: Copy + Default {
    /// The plain number that `window` starts with, and the length of its text.
    fn plain(window: &Window) -> Option<(Self, usize)>;

    /// Reads what it quickly can of the list elements that `window` starts with. Gives their count and their length.
    #[inline(always)]
    fn several(_window: &Window, _to: &mut [Self; 4]) -> (usize, usize) {
        (0, 0)
    }
}

macro_rules! integers {
    ($($type:ty $(, $several:ident)?;)*) => {$(
        impl Number for $type {
            #[inline(always)]
            fn plain(window: &Window) -> Option<(Self, usize)> {
                integer(window)
            }

            $(#[inline(always)]
            fn several(window: &Window, to: &mut [Self; 4]) -> (usize, usize) {
                $several(window, to, |value| value as Self)
            })?
        }
    )*};
}

integers! {
    i32, short_integers;
    u32, short_integers;
    i64;
    u64;
}

impl Number for f64 {
    #[inline(always)]
    fn plain(window: &Window) -> Option<(Self, usize)> {
        let (negative, ends) = (window[0] == b'-', non_digits(window));
        let start = usize::from(negative);
        let point = start + whole_digits(window, start, ends)?;
        let (mut mantissa, mut scale, mut end) = (value(window, start, point - start), 0, point);
        if window[point] == b'.' {
            scale = (ends >> (point + 1)).trailing_zeros() as usize;
            if scale == 0 || point - start + scale > MOST_DIGITS {
                return None;
            }
            (mantissa, end) = (mantissa * POWERS[scale].0 + value(window, point + 1, scale), point + 1 + scale);
        }
        if matches!(window[end], b'.' | b'e' | b'E') {
            return None;
        }
        Some((Self::from_bits(scaled_down(mantissa, scale)?.to_bits() | u64::from(negative) << 63), end))
    }
}

impl Number for f32 {
    #[inline(always)]
    fn plain(window: &Window) -> Option<(Self, usize)> {
        let (wide, len) = f64::plain(window)?;
        Some((narrowed(wide)?, len))
    }
}

/// `wide` as an `f32`, unless that could differ from the `f32` nearest to the text that it was rounded from.
#[inline(always)]
pub(in crate::json) fn narrowed(wide: f64) -> Option<f32> {
    // Rounding twice can go wrong only if the first lands halfway between two floats, which leaves these bits zero.
    (wide.to_bits().trailing_zeros() < 28 || f64::from(wide as f32) == wide).then_some(wide as f32)
}

/// So many digits always fit in a `u64`.
const MOST_DIGITS: usize = 19;

/// Each power of ten; then 2^shift over it, rounded down; then the least shift that gives that 64 bits.
static POWERS: [(u64, u64, u32); MOST_DIGITS] = {
    let (mut table, mut scale) = ([(0, 0, 0); MOST_DIGITS], 0);
    while scale < MOST_DIGITS {
        let power = 10u64.pow(scale as u32);
        let shift = 63 + power.next_power_of_two().ilog2();
        table[scale] = (power, ((1 << shift) / power as u128) as u64, shift);
        scale += 1;
    }
    table
};

/// The `f64` nearest to `mantissa` over 10^`scale`, unless that is too near a tie to tell.
#[inline(always)]
fn scaled_down(mantissa: u64, scale: usize) -> Option<f64> {
    if mantissa == 0 {
        return Some(0.0);
    }
    let ((_, reciprocal, shift), zeros) = (POWERS[scale], mantissa.leading_zeros());
    // Rounding the reciprocal loses under a half of this, and the shift under one. So the exact quotient, times a power
    // of two, is from `low` to `low + 2`; and if those round alike, all between them do.
    let low = ((u128::from(mantissa << zeros) * u128::from(reciprocal)) >> 65) as i64;
    let power_of_two = f64::from_bits(u64::from(1023 + 65 - shift - zeros) << 52);
    (low as f64 == (low + 2) as f64).then_some(low as f64 * power_of_two)
}

/// One bit for each byte that is not a digit, and for those past the window.
#[inline(always)]
fn non_digits(window: &Window) -> u64 {
    !u64::from(among(window, b'0'..=b'9', []))
}

/// The number of digits from `start` on, if they are a plain whole number: one with no zero in front.
#[inline(always)]
fn whole_digits(window: &Window, start: usize, ends: u64) -> Option<usize> {
    let len = (ends >> start).trailing_zeros() as usize;
    let most = if window[start] == b'0' { 1 } else { MOST_DIGITS };
    (len.wrapping_sub(1) < most && len <= MOST_DIGITS).then_some(len)
}

/// The value of the one to eight digits at `start`, with no branch on how many there are.
#[inline(always)]
fn short_value(window: &Window, start: usize, len: usize) -> u64 {
    let word = window[start.min(window.len() - 8)..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
    let digits = word.wrapping_shl((8 * len as u32).wrapping_neg()) & 0x0f0f_0f0f_0f0f_0f0f;
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The value of the one to nineteen digits at `start`.
#[inline(always)]
fn value(window: &Window, start: usize, len: usize) -> u64 {
    let last = |count: usize| short_value(window, start + len - count, 8);
    match len {
        ..=8 => short_value(window, start, len),
        9..=16 => short_value(window, start, len - 8) * 100_000_000 + last(8),
        _ => (short_value(window, start, len - 16) * 100_000_000 + last(16)) * 100_000_000 + last(8),
    }
}

/// An integer, bare or in quotes.
#[inline(always)]
fn integer<T: TryFrom<i64> + TryFrom<u64>>(window: &Window) -> Option<(T, usize)> {
    #[inline(always)]
    fn magnitude(window: &Window, quoted: bool, start: usize) -> Option<(u64, usize)> {
        let len = whole_digits(window, start, non_digits(window))?;
        let next = window[start + len];
        let is_whole = if quoted { next == b'"' } else { next != b'.' && next | 0x20 != b'e' };
        if is_whole { Some((value(window, start, len), start + len + usize::from(quoted))) } else { None }
    }
    let (magnitude, len) = match window {
        [b'-', ..] | [b'"', b'-', ..] => {
            let quoted = window[0] == b'"';
            let (magnitude, len) = magnitude(window, quoted, 1 + usize::from(quoted))?;
            return Some((T::try_from(0i64.checked_sub_unsigned(magnitude)?).ok()?, len));
        }
        [b'"', ..] => magnitude(window, true, 1)?,
        _ => magnitude(window, false, 0)?,
    };
    Some((T::try_from(magnitude).ok()?, len))
}

/// Bare integers of up to seven digits, with only a comma between. One search finds all their ends, so no element
/// waits for the one before it.
#[inline(always)]
fn short_integers<T>(window: &Window, to: &mut [T; 4], convert: impl Fn(u64) -> T) -> (usize, usize) {
    let (mut ends, mut start) = (non_digits(window), 0usize);
    for (count, slot) in to.iter_mut().enumerate() {
        let end = ends.trailing_zeros() as usize;
        let (len, next) = (end - start, window[end % window.len()]);
        let most = if window[start % window.len()] == b'0' { 1 } else { 7 };
        if len.wrapping_sub(1) >= most {
            return (count, start.wrapping_sub(1));
        }
        *slot = convert(short_value(window, start, len));
        if next != b',' {
            return if next == b']' { (count + 1, end) } else { (count, start.wrapping_sub(1)) };
        }
        (ends, start) = (ends & (ends - 1), end + 1);
    }
    (to.len(), start - 1)
}

#[cfg(test)]
mod tests {
    use alloc::{format, string::String};
    use core::{fmt::Debug, str::FromStr};

    use super::*;

    /// Texts of every length, with the point in every place.
    fn numbers() -> impl Iterator<Item = String> {
        (1..200_000u64).map(|n| {
            let digits = format!("{}", n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (n % 64));
            let (whole, fraction) = digits.split_at((n as usize / 64) % (digits.len() + 1));
            let (sign, whole) = (["", "-"][(n % 3 / 2) as usize], if whole.is_empty() { "0" } else { whole });
            if fraction.is_empty() { format!("{sign}{whole}") } else { format!("{sign}{whole}.{fraction}") }
        })
    }

    fn read<T: Number>(text: &str) -> Option<(T, usize)> {
        T::plain(format!("{text},{:032}", 0).as_bytes().first_chunk().unwrap())
    }

    fn count_read<T: Number + FromStr + Debug>() -> usize {
        let ties = ["9007199254740993", "4503599627370496.5", "4503599627370497.5", "16777217", "8388608.5", "-0.0"];
        let agrees = |text: &String| {
            let Some((value, len)) = read::<T>(text) else { return false };
            let expected = text.parse::<T>().ok().or_else(|| (text == "-0").then(T::default));
            assert_eq!((format!("{:?}", Some(value)), len), (format!("{expected:?}"), text.len()), "{text}");
            true
        };
        numbers().chain(ties.map(String::from)).filter(agrees).count()
    }

    #[test]
    fn plain_numbers_equal_the_standard_librarys() {
        assert!(count_read::<f64>() > 190_000 && count_read::<f32>() > 190_000);
        assert!(count_read::<i64>() > 20_000 && count_read::<u64>() > 10_000);
        assert!(count_read::<i32>() > 10_000 && count_read::<u32>() > 10_000);
    }

    #[test]
    fn what_is_not_plain_is_declined() {
        for text in ["", "-", "+1", "01", "-01", "00", "1.", ".5", "-.5", "1e5", "1E5", "1.5e5", "1.5.5", "--1", "\"1"]
        {
            assert_eq!((read::<f64>(text), read::<i64>(text)), (None, None), "{text}");
        }
    }
}
