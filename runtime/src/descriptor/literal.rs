//! Default values as text, in the form that `FieldDescriptorProto.default_value` holds them.

use alloc::{format, string::String, vec::Vec};

use super::def::DefaultDef;
use super::{DefaultValue, FieldDescriptor, Scalar};

/// Reads the default of a scalar field.
pub(crate) fn parse(text: &str, scalar: Scalar) -> Option<DefaultDef> {
    Some(DefaultDef::Plain(match scalar.zero() {
        DefaultValue::Bool(_) => DefaultValue::Bool(text.parse().ok()?),
        DefaultValue::I32(_) | DefaultValue::Enum(_) => DefaultValue::I32(integer(text)?),
        DefaultValue::I64(_) => DefaultValue::I64(integer(text)?),
        DefaultValue::U32(_) => DefaultValue::U32(integer(text)?),
        DefaultValue::U64(_) => DefaultValue::U64(integer(text)?),
        DefaultValue::F32(_) => DefaultValue::F32(float(text)?),
        DefaultValue::F64(_) => DefaultValue::F64(text.parse().ok()?),
        DefaultValue::String(_) => return Some(DefaultDef::String(text.into())),
        DefaultValue::Bytes(_) => return Some(DefaultDef::Bytes(unescape(text)?.into())),
    }))
}

/// As C reads it: hexadecimal after `0x`, and octal after `0`.
fn integer<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', _, ..] => (8, digits),
        _ => (10, digits),
    };
    T::try_from(sign * i128::from(u64::from_str_radix(digits, radix).ok()?)).ok()
}

/// By way of a double, as protoc reads it.
fn float(text: &str) -> Option<f32> {
    text.parse::<f64>().ok().map(|value| value as f32)
}

fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend_from_slice(plain.as_bytes());
        let number = |digits: &str, radix: u32, most: usize| {
            let len = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
            Some((u8::from_str_radix(&digits[..len], radix).ok()?, len))
        };
        let (byte, len) = match *escape.as_bytes().first()? {
            b'0'..=b'7' => number(escape, 8, 3)?,
            b'x' | b'X' => number(&escape[1..], 16, 2).map(|(byte, len)| (byte, len + 1))?,
            same @ (b'\\' | b'\'' | b'"' | b'?') => (same, 1),
            // These stand for the consecutive control characters from 7 on.
            letter => (7 + b"abtnvfr".iter().position(|&known| known == letter)? as u8, 1),
        };
        bytes.push(byte);
        rest = &escape[len..];
    }
    bytes.extend_from_slice(rest.as_bytes());
    Some(bytes)
}

/// Bytes in printable ASCII, with C's escapes.
pub(crate) fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            b' '..=b'~' | b'\n' | b'\r' | b'\t' => text.extend(byte.escape_ascii().map(char::from)),
            _ => text.push_str(&format!("\\{byte:03o}")),
        }
    }
    text
}

/// The declared default of `field`, if it has one.
pub(crate) fn default_text(field: FieldDescriptor<'_>) -> Option<String> {
    Some(match field.declared_default()? {
        DefaultValue::Bool(value) => format!("{value}"),
        DefaultValue::I32(value) => format!("{value}"),
        DefaultValue::I64(value) => format!("{value}"),
        DefaultValue::U32(value) => format!("{value}"),
        DefaultValue::U64(value) => format!("{value}"),
        // Rounding twice turns the shortest form of a rare float into its neighbour.
        DefaultValue::F32(value) if float(&format!("{value:?}")) == Some(value) => format!("{value:?}"),
        DefaultValue::F32(value) => format!("{:?}", f64::from(value)).to_ascii_lowercase(),
        DefaultValue::F64(value) => format!("{value:?}").to_ascii_lowercase(),
        DefaultValue::String(text) => text.into(),
        DefaultValue::Bytes(bytes) => escape(bytes),
        // An unlisted number has no name, and is refused when the text is checked.
        DefaultValue::Enum(number) => (field.kind().as_enum().and_then(|values| values.value_by_number(number)))
            .map_or_else(|| format!("{number}"), |value| value.name().into()),
    })
}
