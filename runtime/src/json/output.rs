//! Writes JSON tokens into a buffer that the thread reuses.
//!
//! Every value is followed by a comma, which the end of its list, object or text takes back. The buffer is initialised
//! past the end of the text, so a short token is one store of a fixed size, however much of that counts.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use super::{bytes, plain};
use crate::reflect::descriptor::JsonKey;

/// A larger buffer is freed after use.
const MOST_KEPT: usize = 512 << 10;

std::thread_local! {
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// For each number below 1000, its digits and a comma, padded to four bytes; then how many of those count.
static SMALL: [([u8; 4], u8); 1000] = {
    let (mut table, mut n) = ([([0; 4], 0); 1000], 0);
    while n < 1000 {
        let text =
            u32::from_le_bytes([b'0' + (n / 100) as u8, b'0' + (n / 10 % 10) as u8, b'0' + (n % 10) as u8, b',']);
        let zeros = (n < 100) as u8 + (n < 10) as u8;
        table[n] = ((text >> (8 * zeros)).to_le_bytes(), 4 - zeros);
        n += 1;
    }
    table
};

pub(super) struct Output {
    buffer: Vec<u8>,
    len: usize,
    pretty: bool,
    /// How many lists and objects are open.
    depth: usize,
}

impl Output {
    #[inline]
    pub(super) fn new(pretty: bool) -> Self {
        Self { buffer: SPARE.try_with(Cell::take).unwrap_or_default(), len: 0, pretty, depth: 0 }
    }

    /// The text of the one value that has been written.
    #[inline]
    pub(super) fn finish(self) -> String {
        let text = &self.buffer[..self.len.saturating_sub(1)];
        let text = simdutf8::basic::from_utf8(text).expect("JSON made of strings is UTF-8").into();
        if self.buffer.capacity() <= MOST_KEPT {
            _ = SPARE.try_with(|spare| spare.set(self.buffer));
        }
        text
    }

    #[cfg(feature = "serde")]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The `size` bytes after the text.
    #[inline(always)]
    fn room(&mut self, size: usize) -> &mut [u8] {
        let (start, end) = (self.len, self.len + size);
        if end > self.buffer.len() {
            self.grow(end);
        }
        &mut self.buffer[start..end]
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, end: usize) {
        // The capacity doubles, but no more is filled at once than stays in the cache.
        self.buffer.resize(end + end.clamp(256, 16 << 10), 0);
    }

    /// Adds the first `len` of `bytes`.
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: &[u8; N], len: usize) {
        let end = self.len + len;
        self.room(N).copy_from_slice(bytes);
        self.len = end;
    }

    #[inline]
    fn append(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
    }

    /// Starts a list or an object.
    #[inline(always)]
    pub(super) fn open(&mut self, bracket: u8) {
        self.put(&[bracket], 1);
        self.depth += 1;
    }

    #[inline(always)]
    pub(super) fn close(&mut self, bracket: u8) {
        self.depth -= 1;
        if self.buffer[self.len - 1] == b',' {
            self.len -= 1;
            self.line();
        }
        self.put(&[bracket, b','], 2);
    }

    /// Comes before each element of a list.
    #[inline(always)]
    pub(super) fn line(&mut self) {
        if self.pretty {
            self.indent();
        }
    }

    #[inline(never)]
    fn indent(&mut self) {
        self.put(b"\n", 1);
        (0..self.depth).for_each(|_| self.put(b"  ", 2));
    }

    pub(super) fn key(&mut self, key: &str) {
        self.line();
        self.string(key);
        self.len -= 1;
        self.put(b": ", 1 + usize::from(self.pretty));
    }

    /// Writes a key that is ready in one store, or tells that it cannot.
    #[inline(always)]
    pub(super) fn ready_key(&mut self, key: &JsonKey) -> bool {
        let is_ready = key.len > 0 && !self.pretty;
        if is_ready {
            self.put(&key.text, key.len.into());
        }
        is_ready
    }

    pub(super) fn null(&mut self) {
        self.put(b"null,", 5);
    }

    #[inline(always)]
    pub(super) fn bool(&mut self, value: bool) {
        self.put(if value { b"true,   " } else { b"false,  " }, 6 - usize::from(value));
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, value: i64) {
        match SMALL.get(usize::try_from(value).unwrap_or(usize::MAX)) {
            Some((text, len)) => self.put(text, (*len).into()),
            None => self.long_integer(value),
        }
    }

    #[inline(never)]
    fn long_integer(&mut self, value: i64) {
        if value < 0 {
            self.put(b"-", 1);
        }
        self.digits(value.unsigned_abs());
    }

    /// An integer in quotes, as 64-bit ones are written.
    #[inline(never)]
    pub(super) fn quoted_integer(&mut self, negative: bool, magnitude: u64) {
        self.put(b"\"-", 1 + usize::from(negative));
        self.digits(magnitude);
        self.len -= 1;
        self.put(b"\",", 2);
    }

    /// Writes `value` three digits at a time.
    #[inline(always)]
    fn digits(&mut self, mut value: u64) {
        let (mut groups, mut count) = ([0; 6], 0);
        while value >= 1000 {
            groups[count] = (value % 1000) as usize;
            (value, count) = (value / 1000, count + 1);
        }
        let (start, room) = (self.len, self.room(24));
        let (text, len) = SMALL[value as usize];
        room[..4].copy_from_slice(&text);
        let mut end = usize::from(len);
        for &group in groups[..count].iter().rev() {
            let (text, len) = SMALL[group];
            let padded = (u64::from(u32::from_le_bytes(text)) << 16 | 0x3030) >> (8 * (len - 2));
            room[end - 1..][..4].copy_from_slice(&(padded as u32).to_le_bytes());
            end += 3;
        }
        self.len = start + end;
    }

    /// A list's elements, for integers that are written bare.
    #[inline(always)]
    pub(super) fn integers(&mut self, values: &[impl Copy + Into<i64>]) {
        if self.pretty {
            return values.iter().for_each(|&value| {
                self.indent();
                self.long_integer(value.into());
            });
        }
        let mut rest = values;
        while !rest.is_empty() {
            // Through a run of small numbers, the position stays in a register.
            let (mut count, mut end, room) = (0, 0, self.room(256 + 4));
            for &value in rest.iter().take(64) {
                let Some((text, len)) = SMALL.get(usize::try_from(value.into()).unwrap_or(usize::MAX)) else { break };
                room[end % 256..][..4].copy_from_slice(text);
                (count, end) = (count + 1, end + usize::from(*len));
            }
            self.len += end;
            let Some((&value, after)) = rest[count..].split_first() else { return };
            self.integer(value.into());
            rest = after;
        }
    }

    #[inline(never)]
    pub(super) fn float(&mut self, value: impl zmij::Float + Into<f64>) {
        /// Below this, a whole `f32` or `f64` is the shortest form of itself.
        const EXACT: f64 = (1 << 24) as f64;
        match value.into() {
            f64::INFINITY => self.string("Infinity"),
            f64::NEG_INFINITY => self.string("-Infinity"),
            wide if wide.is_nan() => self.string("NaN"),
            wide if wide.abs() < EXACT && f64::from(wide as i32).to_bits() == wide.to_bits() => {
                self.integer(wide as i64);
                self.len -= 1;
                self.put(b".0, ", 3);
            }
            _ => self.number(zmij::Buffer::new().format_finite(value)),
        }
    }

    /// `text` must be a JSON number.
    #[inline]
    pub(super) fn number(&mut self, text: &str) {
        self.append(text.as_bytes());
        self.put(b",", 1);
    }

    pub(super) fn bytes(&mut self, value: &[u8]) {
        let len = value.len().div_ceil(3) * 4;
        self.put(b"\"", 1);
        bytes::encode(value, self.room(len));
        self.len += len;
        self.put(b"\",", 2);
    }

    #[inline(never)]
    pub(super) fn string(&mut self, text: &str) {
        let (text, end) = (text.as_bytes(), self.len + text.len() + 3);
        let [open, body @ .., close, comma] = self.room(text.len() + 3) else { unreachable!("there are three bytes") };
        (*open, *close, *comma) = (b'"', b'"', b',');
        if plain::copy(text, body) { self.len = end } else { self.escaped(text) }
    }

    #[inline(never)]
    fn escaped(&mut self, mut text: &[u8]) {
        self.put(b"\"", 1);
        loop {
            let (run, rest) = text.split_at(plain::len(text));
            match text.first_chunk::<32>() {
                Some(head) if run.len() <= 32 => self.put(head, run.len()),
                _ => self.append(run),
            }
            let [special, rest @ ..] = rest else { break };
            let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit & 15)];
            match *special {
                b'"' | b'\\' => self.put(&[b'\\', *special], 2),
                byte @ (8..=10 | 12 | 13) => self.put(&[b'\\', b"btn fr"[usize::from(byte - 8)]], 2),
                byte => self.put(&[b'\\', b'u', b'0', b'0', hex(byte >> 4), hex(byte)], 6),
            }
            text = rest;
        }
        self.put(b"\",", 2);
    }
}
