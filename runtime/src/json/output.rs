//! Writes JSON tokens into a buffer that the thread reuses.
//!
//! A comma is written after every value, and removed again at the end of a list, an object or the text. The buffer is
//! initialised past the end of the text, so a short token is written with a store of a fixed size, and the length then
//! advances by only the token's own.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;
use core::mem;

use super::literal::{self, Room};
use super::padded::Padded;
use super::{bytes, plain};
use crate::descriptor::JsonKey;
use crate::raw::{copy::scratch_capacity, string};

/// A larger buffer is freed after use.
const MOST_KEPT: usize = 512 << 10;

std::thread_local! {
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// What follows the backslash, for the bytes that have a short escape.
static LETTERS: [u8; 128] = {
    let mut letters = [0; 128];
    (letters[8], letters[9], letters[10], letters[12], letters[13]) = (b'b', b't', b'n', b'f', b'r');
    (letters[b'"' as usize], letters[b'\\' as usize]) = (b'"', b'\\');
    letters
};

/// Where the contents of a list or an object start.
#[derive(Clone, Copy)]
pub(super) struct Opened(usize);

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
    pub(super) fn finish(&mut self) -> String {
        let len = self.len.saturating_sub(1);
        if len > MOST_KEPT {
            // The buffer would be freed, so it becomes the string.
            self.buffer.truncate(len);
            self.buffer.shrink_to_fit();
            return string::from_utf8(mem::take(&mut self.buffer)).expect("JSON made of strings is UTF-8");
        }
        // Past a few bytes, the check is quickest on whole blocks.
        self.put(&[0; 64], 0);
        let padded = simdutf8::basic::from_utf8(&self.buffer[..if len < 16 { len } else { len.next_multiple_of(64) }]);
        let text = padded.expect("JSON made of strings is UTF-8")[..len].into();
        if self.buffer.capacity() <= scratch_capacity(MOST_KEPT) {
            _ = SPARE.try_with(|spare| spare.set(mem::take(&mut self.buffer)));
        }
        text
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The `size` bytes after the text.
    #[inline(always)]
    fn span(&mut self, size: usize) -> &mut [u8] {
        let (start, end) = (self.len, self.len + size);
        if end > self.buffer.len() {
            self.grow(end);
        }
        &mut self.buffer[start..end]
    }

    #[inline(always)]
    fn room<const N: usize>(&mut self) -> &mut [u8; N] {
        self.span(N).first_chunk_mut().expect("the span has that size")
    }

    /// Adds what one of [`literal`]'s functions writes.
    #[inline(always)]
    pub(super) fn literal(&mut self, write: impl FnOnce(&mut Room) -> usize) {
        let start = self.len;
        self.len = start + write(self.room());
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, end: usize) {
        // Only a little is zeroed ahead, so that it is still cached when it is written.
        let size = end + end.clamp(256, 16 << 10);
        if size > self.buffer.capacity() {
            self.buffer.reserve_exact(scratch_capacity(size) - self.buffer.len());
        }
        self.buffer.resize(size, 0);
    }

    /// Adds the first `len` of `bytes`.
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: &[u8; N], len: usize) {
        let start = self.len;
        match self.buffer.get_mut(start..start.wrapping_add(N)) {
            Some(room) => room.copy_from_slice(bytes),
            None => self.grow_and_write(bytes),
        }
        self.len = start + len;
    }

    #[cold]
    #[inline(never)]
    fn grow_and_write(&mut self, bytes: &[u8]) {
        self.span(bytes.len()).copy_from_slice(bytes);
    }

    /// Starts a list or an object.
    #[inline(always)]
    pub(super) fn open(&mut self, bracket: u8) -> Opened {
        self.depth += 1;
        self.open_compact(bracket)
    }

    /// [`open`](Self::open) for output that is known not to be pretty.
    #[inline(always)]
    pub(super) fn open_compact(&mut self, bracket: u8) -> Opened {
        self.put(&[bracket], 1);
        Opened(self.len)
    }

    #[inline(always)]
    pub(super) fn close_compact(&mut self, opened: Opened, bracket: u8) {
        self.len -= usize::from(self.len != opened.0);
        self.put(&[bracket, b','], 2);
    }

    #[inline(always)]
    pub(super) fn close(&mut self, opened: Opened, bracket: u8) {
        self.depth -= 1;
        if self.len != opened.0 {
            self.len -= 1;
            self.line();
        }
        self.put(&[bracket, b','], 2);
    }

    #[inline(always)]
    pub(super) fn is_pretty(&self) -> bool {
        self.pretty
    }

    /// Starts the line of a list's element, if the output is pretty.
    #[inline(always)]
    pub(super) fn line(&mut self) {
        if self.pretty {
            self.indent();
        }
    }

    #[inline(never)]
    fn indent(&mut self) {
        self.put(b"\n", 1);
        for done in (0..2 * self.depth).step_by(32) {
            self.put(&[b' '; 32], (2 * self.depth - done).min(32));
        }
    }

    #[inline(always)]
    pub(super) fn key(&mut self, key: &str) {
        if self.pretty
            || !self.try_literal(
                None,
                #[inline(always)]
                |to| literal::string(to, key, b':'),
            )
        {
            self.any_key(key);
        }
    }

    #[inline(never)]
    fn any_key(&mut self, key: &str) {
        self.line();
        self.string(key);
        self.len -= 1;
        self.put(b": ", 1 + usize::from(self.pretty));
    }

    /// Writes a key that is ready, on a line of its own.
    #[inline(always)]
    pub(super) fn pretty_key(&mut self, key: &JsonKey) {
        self.indent();
        self.put(&key.text, key.len.into());
        self.put(b" ", 1);
    }

    /// Adds a `key` that is ready, and then what `write` does. Does nothing if that declines, or if room must be made.
    #[inline(always)]
    pub(super) fn try_literal(
        &mut self,
        key: Option<&JsonKey>,
        write: impl FnOnce(&mut Room) -> Option<usize>,
    ) -> bool {
        let start = self.len;
        let Some(room) = self.buffer.get_mut(start..start.wrapping_add(64 + size_of::<Room>())) else { return false };
        let lead = key.map_or(0, |key| {
            // A vector store is slow where it is not aligned, and few keys need a third.
            let (head, tail) = key.text.split_at(32);
            room[..32].copy_from_slice(head);
            if key.len > 32 {
                room[32..][..tail.len()].copy_from_slice(tail);
            }
            usize::from(key.len) % 64
        });
        room[lead..].first_chunk_mut().and_then(write).map(|len| self.len = start + lead + len).is_some()
    }

    pub(super) fn null(&mut self) {
        self.literal(literal::null);
    }

    /// A list's elements, on one line, for integers that are written bare.
    #[inline(never)]
    pub(super) fn integers<T: Copy + Into<i64>>(&mut self, values: &[T]) {
        const { assert!(size_of::<T>() <= 4, "a run must fit in its room") };
        // Room is made once for each run of numbers, so that the position can stay in a register.
        for run in values.chunks(40) {
            let (mut end, room) = (0, self.room::<{ 512 + size_of::<Room>() }>());
            for &value in run {
                end += literal::integer(room[end % 512..].first_chunk_mut().expect("there is room"), value.into());
            }
            self.len += end;
        }
    }

    /// A list's elements, each of which `write` fits in a [`Room`].
    #[inline(never)]
    pub(super) fn literals<T: Copy>(&mut self, values: &[T], write: impl Fn(&mut Room, T) -> usize) {
        for &value in values {
            self.line();
            self.literal(
                #[inline(always)]
                |to| write(to, value),
            );
        }
    }

    pub(super) fn bytes(&mut self, value: &[u8]) {
        let len = value.len().div_ceil(3) * 4;
        self.put(b"\"", 1);
        bytes::encode(value, self.span(len));
        self.len += len;
        self.put(b"\",", 2);
    }

    #[inline(never)]
    pub(super) fn string(&mut self, text: &str) {
        match literal::string(self.room(), text, b',') {
            Some(len) => self.len += len,
            None => self.any_string(text),
        }
    }

    /// Writes a string that may be long or need escapes.
    #[inline(never)]
    pub(super) fn any_string(&mut self, text: &str) {
        if let [open, body @ .., close, comma] = self.span(text.len() + 3)
            && plain::copy_long(text.as_bytes(), body)
        {
            (*open, *close, *comma) = (b'"', b'"', b',');
            self.len += text.len() + 3;
        } else {
            self.escaped(text);
        }
    }

    #[inline(never)]
    fn escaped(&mut self, text: &str) {
        self.put(b"\"", 1);
        let (padded, mut at) = (Padded::new(text), 0);
        loop {
            let window = padded.window(at);
            let found = plain::special_bits(window);
            if found == 0 {
                self.put(window, window.len());
                at += window.len();
                continue;
            }
            let run = found.trailing_zeros() as usize;
            self.put(window, run);
            at += run + 1;
            if at > text.len() {
                return self.put(b"\",", 2);
            }
            let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit & 15)];
            match (window[run], LETTERS[usize::from(window[run] & 0x7f)]) {
                (byte, 0) => self.put(&[b'\\', b'u', b'0', b'0', hex(byte >> 4), hex(byte)], 6),
                (_, letter) => self.put(&[b'\\', letter], 2),
            }
        }
    }
}
