//! Integers, floats and bools.
//!
//! A minus sign is a token of its own. A number ends where no letter, digit or point follows.

use alloc::format;
use core::ops::Neg;
use core::str::FromStr;

use super::scanner::Scanner;
use crate::format::{ErrorKind, Quoted};
use crate::reflect::ReflectError;
use crate::text::lexical::is_word_byte;

#[inline(always)]
fn ends_number(rest: &[u8], len: usize) -> bool {
    !rest.get(len).is_some_and(|&byte| is_word_byte(byte) || byte == b'.')
}

fn digits(rest: &[u8], from: usize) -> usize {
    from + rest[from..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The length of the decimal number at the start of `rest`, without and with its suffix.
fn decimal_len(rest: &[u8]) -> Option<(usize, usize)> {
    let whole = digits(rest, 0);
    let mut len = if rest.get(whole) == Some(&b'.') { digits(rest, whole + 1) } else { whole };
    // A leading zero would make it octal.
    if (whole == 0 && len <= 1) || (whole > 1 && rest[0] == b'0') {
        return None;
    }
    if matches!(rest.get(len), Some(b'e' | b'E')) {
        let exponent = len + 1 + usize::from(matches!(rest.get(len + 1), Some(b'+' | b'-')));
        len = Some(digits(rest, exponent)).filter(|&end| end > exponent)?;
    }
    let end = len + usize::from(matches!(rest.get(len), Some(b'f' | b'F')));
    ends_number(rest, end).then_some((len, end))
}

/// The digits and radix of the integer `word`.
fn integer_digits(word: &str) -> Option<(&str, u32)> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    (!digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))).then_some((digits, radix))
}

impl Scanner<'_> {
    /// Takes an integer that fits `T`, whose name in protobuf is `name`.
    #[inline(always)]
    pub(super) fn integer<T: TryFrom<u64> + TryFrom<i128>>(&mut self, name: &str) -> Result<T, ReflectError> {
        self.mark = self.at;
        let (rest, mut value, mut len) = (self.rest(), 0_u64, 0);
        while let Some(digit) = rest.get(len).map(|byte| byte.wrapping_sub(b'0')).filter(|digit| *digit < 10) {
            value = value.wrapping_mul(10).wrapping_add(digit.into());
            len += 1;
        }
        // Nineteen digits cannot overflow.
        if (len == 1 || ((2..=19).contains(&len) && rest[0] != b'0'))
            && ends_number(rest, len)
            && let Ok(value) = T::try_from(value)
        {
            self.advance(len);
            return Ok(value);
        }
        let value = self.any_integer(name, |value| T::try_from(value).is_ok())?;
        T::try_from(value).map_err(|_| ReflectError::invalid_value(name))
    }

    /// Takes an integer of any sign and radix that `fits`.
    #[inline(never)]
    fn any_integer(&mut self, name: &str, fits: fn(i128) -> bool) -> Result<i128, ReflectError> {
        let negative = self.eat(b'-');
        let word = self.peek_word();
        let Some((digits, radix)) = integer_digits(word).filter(|_| ends_number(self.rest(), word.len())) else {
            return Err(self.expected_value("an integer"));
        };
        let value = u64::from_str_radix(digits, radix).ok().map(i128::from);
        // An unsigned type takes no sign, even before a zero.
        let value = value.filter(|_| !negative || fits(-1)).map(|value| if negative { -value } else { value });
        let Some(value) = value.filter(|value| fits(*value)) else {
            let text = Quoted(&self.input[self.mark..self.at + word.len()]);
            let reason = format!("{text} is out of range for {name}");
            return Err(self.guard.fail(ErrorKind::InvalidValue, self.mark, reason));
        };
        self.advance(word.len());
        Ok(value)
    }

    /// Takes a decimal number, an infinity or a NaN. One that is too large for `T` is an infinity.
    #[inline]
    pub(super) fn float<T: FromStr + Neg<Output = T>>(&mut self) -> Result<T, ReflectError> {
        self.mark = self.at;
        let negative = self.eat(b'-');
        let (text, len) = match decimal_len(self.rest()) {
            Some((len, with_suffix)) => (&self.input[self.at..self.at + len], with_suffix),
            // The words that Rust parses are protobuf's too: `inf`, `infinity` and `nan`, in any case.
            None if self.peek().is_some_and(|byte| byte.is_ascii_alphabetic()) => {
                (self.peek_word(), self.peek_word().len())
            }
            None => ("", 0),
        };
        let value: T = text.parse().map_err(|_| self.expected_value("a decimal number"))?;
        self.advance(len);
        Ok(if negative { -value } else { value })
    }

    #[inline]
    pub(super) fn bool(&mut self) -> Result<bool, ReflectError> {
        self.mark = self.at;
        let word = self.peek_word();
        let value = match word {
            "true" | "True" | "t" => true,
            "false" | "False" | "f" => false,
            _ if integer_digits(word).is_some() => {
                return Ok(self.any_integer("a bool", |value| matches!(value, 0 | 1))? == 1);
            }
            _ => return Err(self.expected_value("`true` or `false`")),
        };
        self.advance(word.len());
        Ok(value)
    }

    /// Takes any number or identifier, for a field whose type is not known.
    pub(super) fn skip_plain_value(&mut self) -> Result<(), ReflectError> {
        let negative = self.eat(b'-');
        let word = self.peek_word();
        let is_name = word.starts_with(|c: char| !c.is_ascii_digit()) && !negative;
        if is_name || (integer_digits(word).is_some() && ends_number(self.rest(), word.len())) {
            self.advance(word.len());
            return Ok(());
        }
        self.float::<f64>().map(drop).map_err(|_| self.expected("a value"))
    }
}
