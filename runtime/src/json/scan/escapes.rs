//! Undoes a string's escapes, straight into the `String` that its field keeps. What is not valid is declined.

use alloc::string::String;

use crate::json::plain;

/// The string that `input` starts inside, and the length of its text before the closing quote. The first `plain_len`
/// bytes are known to be plain.
#[inline]
pub(super) fn unescape(input: &str, plain_len: usize) -> Option<(String, usize)> {
    let bytes = input.as_bytes();
    let (mut text, mut at) = (String::with_capacity(likely_len(bytes, plain_len)?), plain_len);
    text.push_str(input.get(..at)?);
    loop {
        at += match *bytes.get(at..)? {
            [b'\\', b'u', ..] => push_unicode(&bytes[at..], &mut text)?,
            [b'\\', letter, ..] => short_escape(letter).map(|escaped| text.push(escaped)).map(|()| 2)?,
            [b'"', ..] => break,
            _ => {
                let len = Some(plain::len(&bytes[at..])).filter(|&len| len > 0)?;
                text.push_str(input.get(at..at + len)?);
                len
            }
        };
    }
    if text.capacity() - text.len() > 16 + text.len() / 4 {
        text.shrink_to_fit();
    }
    Some((text, at))
}

/// The place of the first quote from `from` on that looks like the closing one, if that is among the next few.
#[inline(always)]
fn likely_len(bytes: &[u8], mut from: usize) -> Option<usize> {
    for _ in 0..8 {
        from += memchr::memchr(b'"', bytes.get(from..)?)? + 1;
        if !bytes[..from].ends_with(b"\\\"") || bytes[..from].ends_with(b"\\\\\"") {
            break;
        }
    }
    Some(from - 1)
}

#[inline(always)]
fn short_escape(letter: u8) -> Option<char> {
    Some(match letter {
        b'"' => '"',
        b'\\' => '\\',
        b'/' => '/',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => return None,
    })
}

/// Appends the character that `bytes` start with, as one `\u` escape or a surrogate pair, and gives its length.
#[inline(always)]
fn push_unicode(bytes: &[u8], text: &mut String) -> Option<usize> {
    let first = code_unit(bytes)?;
    let (character, len) = match char::from_u32(first.into()) {
        Some(character) => (character, 6),
        None => (char::decode_utf16([first, code_unit(&bytes[6..])?]).next()?.ok()?, 12),
    };
    text.push(character);
    Some(len)
}

/// The value of each hexadecimal digit, and -1 for any other byte.
static HEX: [i8; 256] = {
    let (mut table, mut byte) = ([-1; 256], 0u8);
    while byte.is_ascii() {
        if let Some(value) = (byte as char).to_digit(16) {
            table[byte as usize] = value as i8;
        }
        byte += 1;
    }
    table
};

#[inline(always)]
fn code_unit(bytes: &[u8]) -> Option<u16> {
    let [b'\\', b'u', digits @ ..] = bytes.first_chunk::<6>()? else { return None };
    // Any other byte makes the whole negative.
    digits.iter().fold(0, |unit, &digit| unit << 4 | i32::from(HEX[usize::from(digit)])).try_into().ok()
}
