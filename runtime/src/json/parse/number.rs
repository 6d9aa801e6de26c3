//! Numbers, bare or in quotes. An integer is read from its digits, never through a float, however it is written.

use core::str::FromStr;

use jiter::NumberFloat;

use super::Parser;
use crate::format::ErrorKind;
use crate::json::scan::{Number, narrowed};
use crate::json::tokens::{Numeral, Parsed, Tokens};
use crate::reflect::ReflectError;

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

impl<'de, T: Tokens<'de>> Parser<'de, '_, T> {
    #[inline(always)]
    pub(super) fn integer<N: Integer>(&mut self) -> Parsed<N> {
        self.tokens.plain().map_or_else(|| self.any_integer(), Ok)
    }

    #[inline(always)]
    pub(super) fn f64(&mut self) -> Parsed<f64> {
        self.tokens.plain().map_or_else(|| self.any_f64(), Ok)
    }

    #[inline(always)]
    pub(super) fn f32(&mut self) -> Parsed<f32> {
        self.tokens.plain().map_or_else(|| self.any_f32(), Ok)
    }

    #[inline(never)]
    fn any_integer<N: Integer>(&mut self) -> Parsed<N> {
        let numeral = self.tokens.numeral("an integer")?;
        N::try_from(self.integer_of(&numeral, N::NAME)?).map_err(|_| self.out_of_range(&numeral, N::NAME))
    }

    /// The value of an integer that may be large, or have a fraction or an exponent. `name` is that of its type.
    #[cfg_attr(not(feature = "serde"), allow(unused_variables))]
    fn integer_of(&mut self, numeral: &Numeral<'_>, name: &str) -> Parsed<i128> {
        #[cfg(feature = "serde")]
        match *numeral {
            Numeral::Integer(value) => return Ok(value),
            // From 2^53 on, an `f64` stands for more than one integer.
            Numeral::Float(value) if value.is_finite() && value.abs() >= (1u64 << 53) as f64 => {
                return Err(self.bad_number(numeral, "may have been rounded: write it in quotes, as", name));
            }
            _ => {}
        }
        let text = numeral.text();
        let in_full = || NumberFloat::from_bytes(text.as_bytes(), false).ok().and_then(|_| whole_number(&text));
        text.parse().ok().or_else(in_full).ok_or_else(|| self.bad_number(numeral, "is not", "an integer"))
    }

    #[inline(never)]
    fn any_f64(&mut self) -> Parsed<f64> {
        let numeral = self.tokens.numeral("a number")?;
        self.f64_of(&numeral)
    }

    #[inline(never)]
    fn any_f32(&mut self) -> Parsed<f32> {
        let numeral = self.tokens.numeral("a number")?;
        let wide = self.f64_of(&numeral)?;
        let value = narrowed(wide).or_else(|| numeral.text().parse().ok()).unwrap_or(wide as f32);
        if value.is_finite() || !wide.is_finite() {
            Ok(value)
        } else {
            Err(self.out_of_range(&numeral, "a 32-bit float"))
        }
    }

    fn f64_of(&mut self, numeral: &Numeral<'_>) -> Parsed<f64> {
        let text = match numeral {
            Numeral::Bare(text) => text,
            Numeral::Quoted(text) => match &**text {
                "NaN" => return Ok(f64::NAN),
                "Infinity" => return Ok(f64::INFINITY),
                "-Infinity" => return Ok(f64::NEG_INFINITY),
                text => text,
            },
            #[cfg(feature = "serde")]
            Numeral::Integer(value) => return Ok(*value as f64),
            #[cfg(feature = "serde")]
            Numeral::Float(value) => return Ok(*value),
        };
        match NumberFloat::from_bytes(text.as_bytes(), false) {
            Ok(NumberFloat(value)) if value.is_finite() => Ok(value),
            Ok(_) => Err(self.out_of_range(numeral, "a floating-point number")),
            Err(_) => Err(self.bad_number(numeral, "is not", r#"a number, "NaN", "Infinity" or "-Infinity""#)),
        }
    }

    #[cold]
    fn out_of_range(&mut self, numeral: &Numeral<'_>, name: &str) -> ReflectError {
        self.bad_number(numeral, "is out of range for", name)
    }

    #[cold]
    fn bad_number(&mut self, numeral: &Numeral<'_>, fault: &str, name: &str) -> ReflectError {
        self.tokens.fail(ErrorKind::InvalidValue, format_args!("{numeral} {fault} {name}"))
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
