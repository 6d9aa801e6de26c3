//! Packed lists of varints, in bulk.

use super::context::Context;
use super::place::Tail;
use super::reader::Reader;
use super::varint;

/// The number of varints that end in `body`.
#[inline]
pub(crate) fn count(body: Reader<'_>) -> usize {
    body.bytes().chunks(240).map(|block| usize::from(block.iter().map(|&byte| u8::from(byte < 0x80)).sum::<u8>())).sum()
}

/// Appends what `convert` makes of each varint of `body` to `tail`, which has room for them.
#[inline]
pub(crate) fn read_varints<'de, T>(
    mut body: Reader<'de>,
    convert: impl Fn(u64) -> T,
    tail: &mut impl Tail<T>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    while !body.is_empty() {
        let value;
        (value, body) = body.varint(cx)?;
        tail.put(convert(value));
    }
    Some(())
}

/// Puts `value` at the end of `span`, which has 16 bytes or more, and gives its length.
#[inline(always)]
pub(super) fn put_varint(value: u64, span: &mut [u8]) -> usize {
    let end = span.len();
    if value >> 56 == 0 {
        let (word, len) = varint::to_word_end(value);
        span[end - 8..].copy_from_slice(&word.to_le_bytes());
        return len;
    }
    // The last byte of the value is also its ninth varint byte: its top bit says that a tenth follows.
    let len = 9 + (value >> 63) as usize;
    span[end - 1] = 1;
    span[end - len + 8] = (value >> 56) as u8;
    span[end - len..][..8].copy_from_slice(&(varint::scatter(value) | varint::CONTINUE).to_le_bytes());
    len
}

/// Puts the varints of `values` at the end of `span`, which has room for them and 16 bytes more, and gives their length.
#[inline(always)]
pub(super) fn put_varints<T: Copy>(values: &[T], convert: impl Fn(T) -> u64, span: &mut [u8]) -> usize {
    let mut end = span.len();
    for &value in values.iter().rev() {
        let value = convert(value);
        if value < 1 << 14 {
            let wide = value >= 0x80;
            let pair = if wide { (value << 1) & 0x7f00 | value & 0x7f | 0x80 } else { value << 8 };
            span[end - 2..end].copy_from_slice(&(pair as u16).to_le_bytes());
            end -= 1 + usize::from(wide);
        } else {
            end -= put_varint(value, &mut span[..end]);
        }
    }
    span.len() - end
}
