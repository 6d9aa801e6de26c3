//! Writes a scalar and its comma into room of a fixed size, with stores of fixed sizes. Each function gives the length
//! of the text; the bytes after that are junk.

use super::plain;
use crate::format::{SMALL_LENGTHS, SMALL_NUMBERS};

/// The longest string that is written into a [`Room`].
const SHORT: usize = 64;

/// Room for a number or a short string, and for what the last store spills.
pub(super) type Room = [u8; SHORT + 8];

const TEN_TO_8: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The digits of a number below 1000 and a comma, padded to four bytes; and how many digits there are.
#[inline(always)]
fn small(number: impl TryInto<usize>) -> Option<([u8; 4], usize)> {
    let number = number.try_into().ok()?;
    Some((*SMALL_NUMBERS.as_bytes().as_chunks().0.get(number)?, SMALL_LENGTHS[number].into()))
}

/// Stores `bytes` at `at`, which is below 32.
#[inline(always)]
fn store<const N: usize>(to: &mut Room, at: usize, bytes: [u8; N]) {
    to[at % 32..][..N].copy_from_slice(&bytes);
}

/// The eight digits of a number below 10^8, as a byte each.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    // Each step halves every group at once, dividing by a multiplication that is exact for the group's range.
    let high = u64::from(value as u32 / 10_000);
    let fours = high | (value - high * 10_000) << 32;
    let high = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let pairs = high | (fours - high * 100) << 16;
    let high = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    high | (pairs - high * 10) << 8
}

/// Writes the digits of `value` at `at`, and gives their end.
#[inline(always)]
fn digits(to: &mut Room, at: usize, value: u64) -> usize {
    #[inline(always)]
    fn first(to: &mut Room, at: usize, value: u64) -> usize {
        let digits = eight_digits(value);
        let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
        store(to, at, ((digits | ZEROS) >> (8 * zeros)).to_le_bytes());
        at + 8 - zeros
    }
    #[inline(always)]
    fn next(to: &mut Room, at: usize, value: u64) -> usize {
        store(to, at, (eight_digits(value % TEN_TO_8) | ZEROS).to_le_bytes());
        at + 8
    }
    let high = value / TEN_TO_8;
    let at = match (high, small(high)) {
        (0, _) => return first(to, at, value),
        (_, Some((text, len))) => {
            store(to, at, text);
            at + len
        }
        (1000..TEN_TO_8, _) => first(to, at, high),
        _ => {
            let at = first(to, at, high / TEN_TO_8);
            next(to, at, high)
        }
    };
    next(to, at, value)
}

pub(super) fn null(to: &mut Room) -> usize {
    store(to, 0, *b"null,");
    5
}

#[inline(always)]
pub(super) fn bool(to: &mut Room, value: bool) -> usize {
    store(to, 0, if value { *b"true,   " } else { *b"false,  " });
    6 - usize::from(value)
}

#[inline(always)]
pub(super) fn integer(to: &mut Room, value: i64) -> usize {
    if let Some((text, len)) = small(value) {
        store(to, 0, text);
        return len + 1;
    }
    to[0] = b'-';
    let end = digits(to, usize::from(value < 0), value.unsigned_abs());
    store(to, end, *b",");
    end + 1
}

/// An integer in quotes, as 64-bit ones are written.
#[inline(always)]
fn quoted_integer(to: &mut Room, negative: bool, magnitude: u64) -> usize {
    store(to, 0, *b"\"-");
    let start = 1 + usize::from(negative);
    let end = match small(magnitude) {
        Some((text, len)) => {
            store(to, start, text);
            start + len
        }
        None => digits(to, start, magnitude),
    };
    store(to, end, *b"\",");
    end + 2
}

#[inline(always)]
pub(super) fn i64(to: &mut Room, value: i64) -> usize {
    quoted_integer(to, value < 0, value.unsigned_abs())
}

#[inline(always)]
pub(super) fn u64(to: &mut Room, value: u64) -> usize {
    quoted_integer(to, false, value)
}

/// As [`float`], but quicker for a number that has at most eight decimals, as prices and measurements do.
#[inline(always)]
pub(super) fn double(to: &mut Room, value: f64) -> usize {
    const SCALE: f64 = TEN_TO_8 as f64;
    let (magnitude, scaled) = (value.abs(), (value.abs() * SCALE + 0.5) as i64);
    // A decimal of at most 15 digits that reads back as `value` is the only one that does, and so is the shortest.
    if !((1e-4..1e7).contains(&magnitude) && scaled as f64 / SCALE == magnitude) {
        return float(to, value);
    }
    to[0] = b'-';
    let point = digits(to, usize::from(value < 0.0), scaled as u64 / TEN_TO_8);
    let decimals = eight_digits(scaled as u64 % TEN_TO_8);
    let end = point + 9 - (decimals | 1).leading_zeros() as usize / 8;
    store(to, point, *b".");
    store(to, point + 1, (decimals | ZEROS).to_le_bytes());
    store(to, end, *b",");
    end + 1
}

#[inline(always)]
pub(super) fn float(to: &mut Room, value: impl zmij::Float + Into<f64>) -> usize {
    /// Below this, a whole `f32` or `f64` is the shortest form of itself.
    const EXACT: f64 = (1 << 24) as f64;
    let wide = value.into();
    if wide.abs() < EXACT && f64::from(wide as i32).to_bits() == wide.to_bits() {
        let len = integer(to, (wide as i32).into());
        store(to, len - 1, *b".0, ");
        return len + 2;
    }
    let mut buffer = zmij::Buffer::new();
    let text = match wide {
        _ if wide.is_finite() => buffer.format_finite(value),
        f64::INFINITY => "\"Infinity\"",
        f64::NEG_INFINITY => "\"-Infinity\"",
        _ => "\"NaN\"",
    };
    // Three moves of eight bytes cover the usual lengths with no call.
    match text.len() {
        len @ 8..=24 => {
            for start in [0, (len - 8) / 2, len - 8] {
                to[start..][..8].copy_from_slice(&text.as_bytes()[start..][..8]);
            }
        }
        len => to[..len].copy_from_slice(text.as_bytes()),
    }
    store(to, text.len(), *b",");
    text.len() + 1
}

/// Writes `then` in place of the comma. Gives `None` unless the string is short and needs no escapes.
#[inline(always)]
pub(super) fn string(to: &mut Room, text: &str, then: u8) -> Option<usize> {
    let len = Some(text.len()).filter(|&len| len <= SHORT)?;
    to[0] = b'"';
    to[len + 1..][..2].copy_from_slice(&[b'"', then]);
    plain::copy_short(text.as_bytes(), &mut to[1..=len]).then_some(len + 3)
}

#[cfg(test)]
mod tests {
    use alloc::format;

    #[test]
    fn a_short_decimal_is_written_as_any_other_double_is() {
        for n in 1..300_000u64 {
            let value = (n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (8 + n % 56)) as f64 / 10f64.powi((n % 11) as i32);
            for value in [value, -value, value.next_up()] {
                let (mut short, mut general) = ([0; size_of::<super::Room>()], [0; size_of::<super::Room>()]);
                let lens = (super::double(&mut short, value), super::float(&mut general, value));
                assert_eq!(short[..lens.0], general[..lens.1], "{value}");
            }
        }
    }

    #[test]
    fn every_group_of_four_digits_is_written_in_every_place() {
        for (group, place) in (0..10_000u64).flat_map(|group| (0..17).map(move |place| (group, place))) {
            let (value, mut room) = (group.saturating_mul(10u64.pow(place)).saturating_add(group), [0; _]);
            let len = super::quoted_integer(&mut room, place % 2 == 1, value);
            assert_eq!(room[..len], *format!("\"{}{value}\",", ["", "-"][place as usize % 2]).as_bytes());
        }
    }
}
