//! Numbers, bare or in quotes. An integer is read from its digits, never through a float, however it is written.

use alloc::vec::Vec;
use core::fmt::Display;
use core::str::FromStr;

use jiter::{NumberFloat, Peek};

use super::{Parsed, Parser};
use crate::format::{ErrorKind, Quoted};
use crate::reflect::ReflectError;

/// Up to this size, an `f64` that is whole stands for one integer only.
const EXACT_IN_F64: u128 = (1 << 53) - 1;

pub(super) trait Integer: Copy + Default + TryFrom<i64> + TryFrom<u64> + TryFrom<i128> + FromStr {
    const NAME: &'static str;
}

macro_rules! integers {
    ($($type:ty: $name:literal,)*) => {$(
        impl Integer for $type {
            const NAME: &'static str = $name;
        }
    )*};
}

integers! {
    i32: "a signed 32-bit integer",
    i64: "a signed 64-bit integer",
    u32: "an unsigned 32-bit integer",
    u64: "an unsigned 64-bit integer",
}

impl<'de> Parser<'de, '_> {
    #[inline(always)]
    pub(super) fn integer<T: Integer>(&mut self) -> Parsed<T> {
        self.peek();
        let Some((value, len)) = plain_integer(self.rest()) else {
            return T::try_from(self.exact_integer(T::NAME)?).map_err(|_| self.out_of_range(T::NAME));
        };
        self.offset += len;
        Ok(value)
    }

    /// Appends a list's elements for as long as they are plain integers with only a comma between, and counts them.
    /// For the `first`, the parser is at the bracket.
    #[inline(always)]
    pub(super) fn plain_integers<T: Integer>(&mut self, list: &mut Vec<T>, first: bool) -> Parsed<usize> {
        let (mut rest, mut lead, before) = (self.rest(), if first { b'[' } else { b',' }, list.len());
        // Gathered first, a short list takes one allocation of its own size.
        let mut run = [T::default(); 32];
        loop {
            let mut count = 0;
            while count < run.len()
                && let Some(element) = rest.strip_prefix(&[lead])
                && let Some((value, len)) = plain_integer(element)
            {
                run[count] = value;
                (rest, lead, count) = (&element[len..], b',', count + 1);
            }
            self.guard.charge(count * size_of::<T>(), self.offset)?;
            self.offset = self.input.len() - rest.len();
            list.extend_from_slice(&run[..count]);
            if count < run.len() {
                return Ok(list.len() - before);
            }
        }
    }

    /// Reads an integer that is large, or has a fraction, an exponent or an escape.
    #[inline(never)]
    fn exact_integer(&mut self, name: &str) -> Parsed<i128> {
        let next = self.peek();
        let text = &*match next {
            Peek::String => self.string("an integer")?,
            _ if next.is_num() => {
                self.step(|tokens| tokens.known_number_bytes(next).map(drop)).map(|()| self.token().into())?
            }
            _ => return Err(self.wrong_type("an integer")),
        };
        if let Ok(value) = text.parse() {
            return Ok(value);
        }
        let value = NumberFloat::from_bytes(text.as_bytes(), false).ok().and_then(|_| whole_number(text));
        let value = value.ok_or_else(|| self.bad_number("is not", "an integer"))?;
        if self.rounded && next != Peek::String && text.contains(['.', 'e']) && value.unsigned_abs() > EXACT_IN_F64 {
            return Err(self.bad_number("may have been rounded: write it in quotes, as", name));
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn f64(&mut self) -> Parsed<f64> {
        let value = match self.peek() {
            Peek::String => {
                let text = &*self.string("a number")?;
                match text {
                    "NaN" => return Ok(f64::NAN),
                    "Infinity" => return Ok(f64::INFINITY),
                    "-Infinity" => return Ok(f64::NEG_INFINITY),
                    _ => NumberFloat::from_bytes(text.as_bytes(), false),
                }
                .map_err(|_| self.bad_number("is not", r#"a number, "NaN", "Infinity" or "-Infinity""#))?
                .0
            }
            next if next.is_num() => self.step(|tokens| tokens.known_float(next))?,
            _ => return Err(self.wrong_type("a number")),
        };
        if value.is_finite() { Ok(value) } else { Err(self.out_of_range("a floating-point number")) }
    }

    #[inline]
    pub(super) fn f32(&mut self) -> Parsed<f32> {
        let wide = self.f64()?;
        // Rounding twice can go wrong only if the first lands halfway between two floats, which leaves these bits zero.
        let value = if wide.to_bits().trailing_zeros() >= 28 && f64::from(wide as f32) != wide {
            self.token().trim_matches('"').parse().unwrap_or(wide as f32)
        } else {
            wide as f32
        };
        if value.is_finite() || !wide.is_finite() { Ok(value) } else { Err(self.out_of_range("a 32-bit float")) }
    }

    /// The text of the value that has just been read.
    fn token(&self) -> &'de str {
        &self.input[self.start..self.offset]
    }

    #[cold]
    fn out_of_range(&mut self, name: &str) -> ReflectError {
        self.bad_number("is out of range for", name)
    }

    #[cold]
    fn bad_number(&mut self, fault: &str, name: &str) -> ReflectError {
        let token = self.token();
        let quoted = Quoted(token.trim_matches('"'));
        let shown: &dyn Display = if token.len() <= 40 && !token.starts_with('"') { &token } else { &quoted };
        self.fail(ErrorKind::InvalidValue, format_args!("{shown} {fault} {name}"))
    }
}

/// The integer of up to 19 digits, bare or in quotes, that `input` starts with, and the length of its text.
#[inline(always)]
fn plain_integer<T: Integer>(input: &[u8]) -> Option<(T, usize)> {
    if let Some(&word) = input.first_chunk() {
        // Up to seven bare digits are read at once, with no branch on how many there are.
        const ONES: u64 = u64::MAX / 0xff;
        let digits = u64::from_le_bytes(word) ^ (ONES * b'0' as u64);
        let len = ((digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80)).trailing_zeros() as usize / 8;
        if (1..8).contains(&len) {
            let is_plain = !matches!(word[len], b'.' | b'e' | b'E') & ((word[0] != b'0') | (len == 1));
            let digits = digits << (64 - 8 * len);
            let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
            let value = u64::from((fours.wrapping_mul(10_000) + (fours >> 32)) as u32);
            return if is_plain { Some((T::try_from(value).ok()?, len)) } else { None };
        }
    }
    long_plain_integer(input)
}

#[inline(never)]
fn long_plain_integer<T: Integer>(input: &[u8]) -> Option<(T, usize)> {
    let quote = usize::from(input.first() == Some(&b'"'));
    let start = quote + usize::from(input.get(quote) == Some(&b'-'));
    let (mut magnitude, mut end) = (0u64, start);
    while let Some(digit @ 0..=9) = input.get(end).map(|byte| byte.wrapping_sub(b'0')) {
        (magnitude, end) = (magnitude.wrapping_mul(10).wrapping_add(digit.into()), end + 1);
    }
    let next = *input.get(end)?;
    let is_whole = if quote == 1 { next == b'"' } else { !matches!(next, b'.' | b'e' | b'E') };
    if !is_whole || !(1..=19).contains(&(end - start)) || (input[start] == b'0' && end - start > 1) {
        return None;
    }
    let value = if start > quote {
        T::try_from(0i64.checked_sub_unsigned(magnitude)?).ok()
    } else {
        T::try_from(magnitude).ok()
    };
    Some((value?, end + quote))
}

/// The value of a valid JSON number, if it is whole. One that is too large for an `i128` gives the nearest that is not.
fn whole_number(text: &str) -> Option<i128> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = || whole.trim_start_matches('-').bytes().chain(fraction.bytes());
    let zeros = digits().rev().take_while(|&digit| digit == b'0').count();
    let significant = digits().take(digits().count() - zeros);
    let value = significant.fold(0i128, |value, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()));
    if value == 0 {
        return Some(0);
    }
    let exponent = exponent.parse().unwrap_or(if exponent.starts_with('-') { i64::MIN } else { i64::MAX });
    let scale = u64::try_from(exponent.saturating_add(zeros as i64 - fraction.len() as i64)).ok()?;
    let value = value.saturating_mul(10i128.pow(scale.min(38) as u32));
    Some(if text.starts_with('-') { -value } else { value })
}
