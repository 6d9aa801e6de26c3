//! Undoes a string's escapes, straight into the `String` that its field keeps. What is not valid is declined.

use alloc::string::String;

use crate::json::plain;

/// The string that `input` starts inside, and the length of its text before the closing quote. The first `plain_len`
/// bytes are known to be plain.
#[inline]
pub(super) fn unescape(input: &str, plain_len: usize) -> Option<(String, usize)> {
    let bytes = input.as_bytes();
    let end = closing_quote(bytes, plain_len)?;
    let (mut text, mut at) = (String::with_capacity(end), plain_len);
    text.push_str(input.get(..at)?);
    while at < end {
        let len = match bytes[at..] {
            [b'\\', b'u', ..] => push_unicode(&bytes[at..], &mut text)?,
            [b'\\', letter, ..] => short_escape(letter).map(|escaped| text.push(escaped)).map(|()| 2)?,
            _ => {
                let len = Some(plain::len(&bytes[at..])).filter(|&len| len > 0)?;
                text.push_str(input.get(at..at + len)?);
                len
            }
        };
        at += len;
    }
    if end - text.len() > 16 + text.len() / 4 {
        text.shrink_to_fit();
    }
    Some((text, end))
}

/// The place of the first quote from `from` on that is not escaped.
#[inline(always)]
fn closing_quote(bytes: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let quote = from + memchr::memchr(b'"', bytes.get(from..)?)?;
        if bytes[from..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0 {
            return Some(quote);
        }
        from = quote + 1;
    }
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
