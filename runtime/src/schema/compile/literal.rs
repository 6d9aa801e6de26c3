//! The values of number and string tokens, and floats as protoc writes them in a descriptor.

use std::{format, prelude::rust_2024::*};

/// The value of an integer token, unless it passes 64 bits.
pub(super) fn integer(text: &str) -> Option<u64> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&text[2..], 16).ok(),
        [b'0', ..] => u64::from_str_radix(text, 8).ok(),
        _ => text.parse().ok(),
    }
}

/// The value of a float token or a decimal integer token. Hexadecimal and octal ones have none.
pub(super) fn decimal(text: &str) -> Option<f64> {
    if let [b'0', b'x' | b'X' | b'0'..=b'9', ..] = text.as_bytes() { None } else { text.parse().ok() }
}

/// What an escape sequence stands for.
pub(super) enum Escaped {
    Byte(u8),
    CodePoint(u32),
}

/// Reads the escape sequence that follows a backslash, and gives its length too.
pub(super) fn escape(text: &[u8]) -> Option<(Escaped, usize)> {
    let digits = |from: usize, radix: u32, most: usize| {
        let digits = text[from..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        digits.fold((0, from), |(value, len), digit| (value * radix + digit, len + 1))
    };
    let byte = |(value, len): (u32, usize)| (Escaped::Byte(value as u8), len);
    let code_point = |(value, len): (u32, usize)| (Escaped::CodePoint(value), len);
    match *text.first()? {
        b'0'..=b'7' => Some(byte(digits(0, 8, 3))),
        b'x' | b'X' => Some(digits(1, 16, 2)).filter(|&(_, len)| len > 1).map(byte),
        b'u' => Some(digits(1, 16, 4)).filter(|&(_, len)| len == 5).map(code_point),
        b'U' => Some(digits(1, 16, 8)).filter(|&(value, len)| len == 9 && value < 0x20_0000).map(code_point),
        same @ (b'\\' | b'\'' | b'"' | b'?') => Some((Escaped::Byte(same), 1)),
        // These stand for the consecutive control characters from 7 on.
        letter => Some((Escaped::Byte(7 + b"abtnvfr".iter().position(|&known| known == letter)? as u8), 1)),
    }
}

/// Appends the value of a string token's contents, whose escapes the lexer has checked.
pub(super) fn unescape(mut text: &[u8], out: &mut Vec<u8>) {
    while let Some(backslash) = memchr::memchr(b'\\', text) {
        out.extend_from_slice(&text[..backslash]);
        let Some((escaped, len)) = escape(&text[backslash + 1..]) else { return };
        text = &text[backslash + 1 + len..];
        match escaped {
            Escaped::Byte(byte) => out.push(byte),
            Escaped::CodePoint(mut code) => {
                if let (0xd800..0xdc00, [b'\\', b'u', ..]) = (code, text)
                    && let Some((Escaped::CodePoint(low @ 0xdc00..0xe000), len)) = escape(&text[1..])
                {
                    code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
                    text = &text[1 + len..];
                }
                push_code_point(code, out);
            }
        }
    }
    out.extend_from_slice(text);
}

/// As in protoc, half of a surrogate pair is encoded as if it were a character, and a number past Unicode stays an
/// escape.
fn push_code_point(code: u32, out: &mut Vec<u8>) {
    match char::from_u32(code) {
        Some(c) => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        None if code < 0x10000 => out.extend([0xed, 0x80 | (code >> 6 & 0x3f) as u8, 0x80 | (code & 0x3f) as u8]),
        None => out.extend_from_slice(format!("\\U{code:08x}").as_bytes()),
    }
}

/// A double in 15 digits if they identify it, and otherwise in 17.
pub(super) fn double_text(value: f64) -> String {
    let short = general_notation(value, 15);
    if short.parse() == Ok(value) { short } else { general_notation(value, 17) }
}

/// A float in 6 digits if they identify it and it is not subnormal, and otherwise in 9.
pub(super) fn float_text(value: f32) -> String {
    let short = general_notation(value.into(), 6);
    if short.parse() == Ok(value) && !value.is_subnormal() { short } else { general_notation(value.into(), 9) }
}

/// What C's `%.*g` prints.
fn general_notation(value: f64, digits: i32) -> String {
    let trimmed = |text: &str| -> String {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text.into() }
    };
    let scientific = format!("{value:.*e}", digits as usize - 1);
    match scientific.split_once('e').and_then(|(mantissa, exponent)| Some((mantissa, exponent.parse::<i32>().ok()?))) {
        Some((_, exponent)) if (-4..digits).contains(&exponent) => {
            trimmed(&format!("{value:.*}", (digits - 1 - exponent) as usize))
        }
        Some((mantissa, exponent)) => format!("{}e{exponent:+03}", trimmed(mantissa)),
        None => scientific.to_ascii_lowercase(),
    }
}
