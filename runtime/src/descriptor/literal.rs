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
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    while let Some(plain) = rest.iter().position(|&byte| byte == b'\\') {
        bytes.extend_from_slice(&rest[..plain]);
        rest = &rest[plain + push_unescaped(&rest[plain..], &mut bytes).ok()?..];
    }
    bytes.extend_from_slice(rest);
    Some(bytes)
}

/// The number that up to `most` digits at the start of `rest` spell, and how many there are.
fn number(rest: &[u8], radix: u32, most: usize) -> (u32, usize) {
    let digits = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(value, len), digit| (value * radix + digit, len + 1))
}

/// Appends what the C escape at the start of `rest` stands for, and gives its length. The error says what is wrong with
/// the escape, and how long it is.
#[inline(always)]
pub(crate) fn push_unescaped(rest: &[u8], out: &mut Vec<u8>) -> Result<usize, (&'static str, usize)> {
    let (byte, len) = match rest[1..] {
        [high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
            ((high & 7) << 6 | (middle & 7) << 3 | (low & 7), 4)
        }
        [byte @ (b'"' | b'\'' | b'\\' | b'?'), ..] => (byte, 2),
        [b'n', ..] => (b'\n', 2),
        [b'r', ..] => (b'\r', 2),
        [b't', ..] => (b'\t', 2),
        _ => return push_rare(rest, out),
    };
    out.push(byte);
    Ok(len)
}

#[inline(never)]
fn push_rare(rest: &[u8], out: &mut Vec<u8>) -> Result<usize, (&'static str, usize)> {
    let (byte, len) = match rest.get(1) {
        Some(b'a') => (0x07, 2),
        Some(b'b') => (0x08, 2),
        Some(b'v') => (0x0b, 2),
        Some(b'f') => (0x0c, 2),
        Some(b'0'..=b'7') => {
            let (value, len) = number(&rest[1..], 8, 3);
            (u8::try_from(value).map_err(|_| ("is more than a byte", 4))?, 1 + len)
        }
        Some(b'x' | b'X') => match number(&rest[2..], 16, 2) {
            (_, 0) => return Err(("needs a hex digit", 2)),
            (value, len) => (value as u8, 2 + len),
        },
        Some(&letter @ (b'u' | b'U')) => {
            let (wanted, needs) = if letter == b'u' { (4, "needs 4 hex digits") } else { (8, "needs 8 hex digits") };
            let (value, len) = number(&rest[2..], 16, wanted);
            if len < wanted {
                return Err((needs, 2 + len));
            }
            let character = char::from_u32(value).ok_or(("is a surrogate or past U+10FFFF", 2 + len))?;
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            return Ok(2 + len);
        }
        _ => return Err(("is not known; write a backslash twice", 2)),
    };
    out.push(byte);
    Ok(len)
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

/// Text that protoc reads as `value`.
pub(crate) fn float_text(value: f32) -> String {
    // Rounding twice turns the shortest form of a rare float into its neighbour.
    let shortest = format!("{value:?}");
    if float(&shortest) == Some(value) { shortest } else { format!("{:?}", f64::from(value)).to_ascii_lowercase() }
}

/// The declared default of `field`, if it has one.
pub(crate) fn default_text(field: FieldDescriptor<'_>) -> Option<String> {
    Some(match field.declared_default()? {
        DefaultValue::Bool(value) => format!("{value}"),
        DefaultValue::I32(value) => format!("{value}"),
        DefaultValue::I64(value) => format!("{value}"),
        DefaultValue::U32(value) => format!("{value}"),
        DefaultValue::U64(value) => format!("{value}"),
        DefaultValue::F32(value) => float_text(value),
        DefaultValue::F64(value) => format!("{value:?}").to_ascii_lowercase(),
        DefaultValue::String(text) => text.into(),
        DefaultValue::Bytes(bytes) => escape(bytes),
        // An unlisted number has no name, and is refused when the text is checked.
        DefaultValue::Enum(number) => (field.kind().as_enum().and_then(|values| values.value_by_number(number)))
            .map_or_else(|| format!("{number}"), |value| value.name().into()),
    })
}
