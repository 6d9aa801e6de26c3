//! Records behind a varint length, read and written without any contestant's help.

use std::iter;

/// `record` behind its length.
pub fn frame(record: &[u8]) -> Vec<u8> {
    let mut framed = Vec::with_capacity(record.len() + 5);
    let mut length = record.len();
    while length >= 0x80 {
        framed.push(length as u8 | 0x80);
        length >>= 7;
    }
    framed.push(length as u8);
    framed.extend(record);
    framed
}

pub(crate) fn split(mut file: &[u8]) -> impl Iterator<Item = &[u8]> {
    iter::from_fn(move || {
        let (prefix, rest) = file.split_at(file.iter().position(|&byte| byte < 0x80)? + 1);
        let length = prefix.iter().rfold(0, |length, &byte| length << 7 | usize::from(byte & 0x7f));
        let (record, rest) = rest.split_at(length);
        file = rest;
        Some(record)
    })
}
