//! What the parser and the printer must agree on: the characters of names and type URLs, and what fields are called.

use crate::reflect::FieldDescriptor;

/// Whether `byte` can be in an identifier, after its first character.
#[inline(always)]
pub(super) fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Whether `byte` can be in a name in brackets.
pub(super) fn is_url_byte(byte: u8) -> bool {
    is_word_byte(byte) || b"-.~!$&()*+,;=%/".contains(&byte)
}

/// Whether `name` is identifiers joined by dots.
pub(super) fn is_full_name(name: &str) -> bool {
    name.split('.').all(|part| part.starts_with(|c: char| !c.is_ascii_digit()) && part.bytes().all(is_word_byte))
}

/// Whether `url` can stand in brackets as the type of an `Any`.
pub(super) fn is_type_url(url: &str) -> bool {
    let is_escape = |rest: &str| rest.as_bytes().get(..2).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit));
    url.rsplit_once('/').is_some_and(|(prefix, name)| {
        prefix.starts_with(|c| c != '/')
            && prefix.bytes().all(is_url_byte)
            && prefix.split('%').skip(1).all(is_escape)
            && is_full_name(name)
    })
}

/// The name that `field` is printed under: for a proto2 group, that of its type.
#[inline]
pub(super) fn text_name(field: FieldDescriptor<'_>) -> &str {
    if field.is_group() { group_name(field) } else { field.name() }
}

#[inline(never)]
fn group_name(field: FieldDescriptor<'_>) -> &str {
    let group = field.kind().as_message().filter(|_| field.is_group_like());
    match group.map(|group| group.name()) {
        Some(alloc::borrow::Cow::Borrowed(name)) => name,
        // The name of a generic type is made up, and the field's own is always accepted.
        _ => field.name(),
    }
}
