//! Numbers, bare or in quotes. An integer is read from its digits, never through a float, however it is written.

use alloc::vec::Vec;
use core::fmt::Display;
use core::str::FromStr;

use jiter::{NumberFloat, Peek};

use super::digits::{Number, narrowed};
use super::{Parsed, Parser};
use crate::format::{ErrorKind, Quoted};
use crate::reflect::ReflectError;

/// Up to this size, an `f64` that is whole stands for one integer only.
const EXACT_IN_F64: u128 = (1 << 53) - 1;

pub(super) trait Integer: Number + TryFrom<i128> + FromStr {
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
    /// Reads the number that the parser is at, if it is plain.
    #[inline(always)]
    fn plain<T: Number>(&mut self) -> Option<T> {
        let (value, len) = T::plain(self.input.window(self.offset))?;
        (self.start, self.offset) = (self.offset, self.offset + len);
        Some(value)
    }

    /// Appends a list's elements for as long as they are plain numbers, and counts them. The parser is at the bracket.
    #[inline(always)]
    pub(super) fn plain_elements<T: Number>(&mut self, list: &mut Vec<T>) -> Parsed<usize> {
        // Gathered first, a short list takes one allocation of its own size.
        let (mut run, before) = ([T::default(); 64], list.len());
        let (mut end, mut more) = (self.offset, true);
        while more {
            let mut count = 0;
            while more && let Some(slots) = run.get_mut(count..).and_then(<[T]>::first_chunk_mut) {
                match T::several(self.input.window(end + 1), slots) {
                    (read @ 1.., len) => (count, end) = (count + read, end + 1 + len),
                    _ => {
                        let (_, start) = self.byte_from(end + 1);
                        let Some((value, len)) = T::plain(self.input.window(start)) else {
                            more = false;
                            break;
                        };
                        (slots[0], count, end) = (value, count + 1, start + len);
                    }
                }
                more = self.byte(end) == b',';
            }
            let run = &run[..count];
            // The element that is past the limit is found by reading them one at a time.
            if !crate::raw::growth::make_room(list, count, &mut self.guard.memory) {
                break;
            }

            self.offset = end;
            list.extend_from_slice(run);
        }
        Ok(list.len() - before)
    }

    #[inline(always)]
    pub(super) fn integer<T: Integer>(&mut self) -> Parsed<T> {
        self.plain().map_or_else(|| self.any_integer(), Ok)
    }

    #[inline(always)]
    pub(super) fn f64(&mut self) -> Parsed<f64> {
        self.plain().map_or_else(|| self.any_f64(), Ok)
    }

    #[inline(always)]
    pub(super) fn f32(&mut self) -> Parsed<f32> {
        self.plain().map_or_else(|| self.any_f32(), Ok)
    }

    #[inline(never)]
    fn any_integer<T: Integer>(&mut self) -> Parsed<T> {
        T::try_from(self.exact_integer(T::NAME)?).map_err(|_| self.out_of_range(T::NAME))
    }

    /// Reads an integer that may be large, or have a fraction, an exponent or an escape.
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

    #[inline(never)]
    fn any_f64(&mut self) -> Parsed<f64> {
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

    #[inline(never)]
    fn any_f32(&mut self) -> Parsed<f32> {
        let wide = self.any_f64()?;
        let value = narrowed(wide).or_else(|| self.token().trim_matches('"').parse().ok()).unwrap_or(wide as f32);
        if value.is_finite() || !wide.is_finite() { Ok(value) } else { Err(self.out_of_range("a 32-bit float")) }
    }

    /// The text of the value that has just been read.
    fn token(&self) -> &'de str {
        &self.input.text[self.start..self.offset]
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
