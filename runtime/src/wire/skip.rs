//! Stepping over records without decoding them.

use super::context::Context;
use super::error::DecodeErrorKind as Kind;
use super::reader::Reader;
use super::{WireType, varint};

/// The offset at which `tag`, which `rest` follows, starts.
pub(crate) fn tag_offset<'de>(tag: u32, rest: Reader<'de>, cx: &Context<'de, '_>) -> usize {
    let mut end = cx.offset(rest);
    // A padded tag ends with any number of 0x80 bytes and a zero; its last significant byte is neither.
    if let Some([before @ .., 0]) = cx.input().get(..end)
        && tag != 0
    {
        end -= 1 + before.iter().rev().take_while(|&&byte| byte == 0x80).count();
    }
    end.saturating_sub(varint::len(tag.into()))
}

/// The wire type of `tag`, which `rest` follows. Fails if it has none, or has field number 0.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn wire_type<'de>(tag: u32, rest: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<WireType> {
    match WireType::of(tag) {
        Some(wire) if tag >= 8 => Some(wire),
        _ => refuse(tag, rest, cx),
    }
}

/// Fails on a tag that cannot stand where it does.
#[cold]
#[inline(never)]
fn refuse<'de, T>(tag: u32, rest: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<T> {
    let offset = tag_offset(tag, rest, cx);
    match WireType::of(tag) {
        _ if tag < 8 => cx.record(Kind::InvalidTag, offset, Some(&"field number 0")),
        None => cx.record(Kind::InvalidWireType, offset, None),
        Some(_) => cx.record(Kind::UnmatchedEndGroup, offset, None),
    }
    None
}

/// Steps over the value at `r`, whose tag was `tag`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn value<'de>(tag: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
    Some(match wire_type(tag, r, cx)? {
        WireType::Varint => r.varint(cx)?.1,
        WireType::Len => r.delimited(cx)?.1,
        WireType::Fixed64 => r.fixed::<8>(cx)?.1,
        WireType::Fixed32 => r.fixed::<4>(cx)?.1,
        WireType::StartGroup => group(tag >> 3, r, cx)?.1,
        WireType::EndGroup => return refuse(tag, r, cx),
    })
}

/// Steps over the group of field `number` that starts at `r`, and gives its fields and what follows its end.
#[inline(never)]
pub(crate) fn group<'de>(number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<(Reader<'de>, Reader<'de>)> {
    cx.descend(r)?;
    let mut rest = r;
    loop {
        let at = rest.tag(0, cx);
        if at.is_end() {
            return cx.unclosed_group(number, r);
        }
        if at.tag() == WireType::EndGroup.tag(number) {
            cx.ascend();
            return Some((r.split_at(r.len() - rest.len())?.0, at.rest()));
        }
        rest = value(at.tag(), at.rest(), cx)?;
    }
}

/// Steps over all the fields of `r`, checking only that they are well formed.
pub(crate) fn all<'de>(mut r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()> {
    while !r.is_empty() {
        let at = r.tag(0, cx);
        r = value(at.tag(), at.rest(), cx)?;
    }
    Some(())
}

/// What follows `tag`, if `r` starts with its shortest form.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn past_tag(mut tag: u32, r: Reader<'_>) -> Option<Reader<'_>> {
    let (mut byte, mut rest) = r.split_at(1)?;
    while tag >= 0x80 {
        if byte.bytes() != [tag as u8 | 0x80] {
            return None;
        }
        (byte, rest) = rest.split_at(1)?;
        tag >>= 7;
    }
    (byte.bytes() == [tag as u8]).then_some(rest)
}

/// Counts the value at `r` and the whole records with the same `tag` that directly follow it. Anything unusual ends the
/// count, and is left for decoding to report.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn run_length(tag: u32, wire: WireType, r: Reader<'_>) -> usize {
    match (wire, tag) {
        (WireType::Len, ..0x80) => count_len::<0, 0x7f>(tag, r),
        (WireType::Len, ..0x4000) => count_len::<0x80, 0x3fff>(tag, r),
        _ => count_any(tag, wire, r),
    }
}

/// [`run_length`] for records with a length that mostly take `usual_len` bytes after a tag of one byte. The processor
/// need not wait for each length to find the next record.
#[inline(never)]
pub(crate) fn run_length_of_usual(tag: u8, usual_len: usize, mut r: Reader<'_>) -> usize {
    let mut count = 1;
    loop {
        let rest = match r.split_at(usual_len) {
            Some((value, rest)) if value.bytes().first() == Some(&((usual_len - 1) as u8)) => Some(rest),
            _ => {
                super::unlikely();
                peek_past(WireType::Len, r)
            }
        };
        let Some(next) = rest.and_then(|rest| past_tag((tag & 0x7f).into(), rest)) else { return count };
        (count, r) = (count + 1, next);
    }
}

/// Counts a run of records with a length, whose tag is from `LOW` to `HIGH`. All lists share these few copies.
#[inline(never)]
fn count_len<const LOW: u32, const HIGH: u32>(tag: u32, r: Reader<'_>) -> usize {
    count(tag.clamp(LOW, HIGH), WireType::Len, r)
}

#[inline(never)]
fn count_any(tag: u32, wire: WireType, r: Reader<'_>) -> usize {
    count(tag, wire, r)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn count(tag: u32, wire: WireType, mut r: Reader<'_>) -> usize {
    let mut count = 1;
    loop {
        if wire == WireType::Len && tag < 0x80 {
            // Each record waits for the length of the one before it, so as little as possible lies between two loads.
            let (bytes, mut at) = (r.bytes(), 0);
            while let Some(&len @ ..0x80) = bytes.get(at) {
                at += 2 + usize::from(len);
                if bytes.get(at - 1) != Some(&(tag as u8)) {
                    return count;
                }
                count += 1;
            }
            let Some((_, rest)) = r.split_at(at) else { return count };
            r = rest;
        }
        let Some(next) = peek_past(wire, r).and_then(|rest| past_tag(tag, rest)) else { return count };
        (count, r) = (count + 1, next);
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn peek_past(wire: WireType, r: Reader<'_>) -> Option<Reader<'_>> {
    let len = match (wire, r.bytes()) {
        (WireType::Len, &[len @ 0..0x80, ..]) => 1 + usize::from(len),
        (WireType::Len, &[low, high @ 0..0x80, ..]) => 2 + (usize::from(low & 0x7f) | usize::from(high) << 7),
        (WireType::Len, &[low, middle, high @ 0..0x80, ..]) => {
            3 + (usize::from(low & 0x7f) | usize::from(middle & 0x7f) << 7 | usize::from(high) << 14)
        }
        (WireType::Varint, bytes) => 1 + bytes.iter().take(10).position(|&byte| byte < 0x80)?,
        (WireType::Fixed64, _) => 8,
        (WireType::Fixed32, _) => 4,
        _ => return None,
    };
    Some(r.split_at(len)?.1)
}

/// The length of `tag`'s shortest form.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn tag_len(tag: u32) -> usize {
    if tag < 0x80 { 1 } else { varint::len(tag.into()) }
}
