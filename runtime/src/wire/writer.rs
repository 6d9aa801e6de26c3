//! The sink that writes: backwards into a scratch buffer, from which one copy makes the output.
//!
//! A position is a distance from the top of the buffer, so it survives growth. The buffer is always initialised and
//! each write checks its position, so a wrong position gives wrong bytes but never undefined behaviour. Going backwards,
//! a wide store may spill below the bytes that it is for: that side is not written yet.

use super::error::EncodeError;
use super::sink::{ShortTag, Sink, Tag, Unreadable, Word};
use super::{MAX_MESSAGE_SIZE, packed, unlikely, varint};
use crate::raw::copy::{SHORT, copy_short};
use alloc::{vec, vec::Vec};
use core::mem;

/// The bytes below a checked position that can be written: a 10-byte varint, a tag, and the spill of a wide store.
const SLACK: usize = 32;

/// Strings and bytes at least this long are noted, and copied only into the output.
const NOTE_FROM: usize = 1024;

/// A distance from the top of the buffer.
#[derive(Clone, Copy)]
pub(crate) struct Distance(usize);

/// Bytes that belong just before a position.
type Note<'a> = (usize, &'a [u8]);

/// Writes fields, last first.
pub(crate) struct Writer<'a> {
    /// Has at least `SLACK` bytes, unless it is empty.
    buffer: Vec<u8>,
    /// The end of `buffer`.
    top: *mut u8,
    /// Positions below this one have `SLACK` bytes under them.
    limit: usize,
    /// The total length of `notes`.
    noted: usize,
    notes: Vec<Note<'a>>,
    note_from: usize,
    deterministic: bool,
    /// The bits of each [`Unreadable`] that was noted.
    faults: u8,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self::over(Vec::new(), NOTE_FROM, false)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn over(buffer: Vec<u8>, note_from: usize, deterministic: bool) -> Self {
        let top = core::ptr::null_mut();
        let mut this = Self {
            buffer: Vec::new(),
            top,
            limit: 0,
            noted: 0,
            notes: Vec::new(),
            note_from,
            deterministic,
            faults: 0,
        };
        this.replace_buffer(buffer);
        this
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn replace_buffer(&mut self, buffer: Vec<u8>) -> Vec<u8> {
        let old = mem::replace(&mut self.buffer, buffer);
        self.top = self.buffer.as_mut_ptr().wrapping_add(self.buffer.len());
        self.limit = self.buffer.len().saturating_sub(SLACK);
        old
    }

    /// Starts a message, and gives the position of its end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn start(&mut self, deterministic: bool) -> Distance {
        (self.deterministic, self.faults) = (deterministic, 0);
        Distance(0)
    }

    /// Removes the notes, and frees what takes more than `most` bytes.
    #[cfg(feature = "std")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn clear(&mut self, most: usize) {
        #[cold]
        fn clear(writer: &mut Writer<'_>, most: usize) {
            writer.notes.clear();
            writer.noted = 0;
            if writer.notes.capacity() > most / size_of::<Note<'_>>() {
                writer.notes = Vec::new();
            }
            if writer.buffer.len() > most {
                writer.replace_buffer(Vec::new());
            }
        }
        if !self.notes.is_empty() || self.buffer.len() > most {
            clear(self, most);
        }
    }

    /// Makes sure that `SLACK` bytes can be written below position `to`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reach(&mut self, to: usize) {
        if to >= self.limit {
            self.grow(to);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, to: usize) {
        let size = to.checked_add(SLACK + 1).expect("a message is larger than the address space");
        // The pages of a large buffer cost nothing until they are written, so it grows faster and is copied less.
        let factor = if (16 << 20..128 << 20).contains(&self.buffer.len()) { 8 } else { 2 };
        let mut buffer = vec![0; size.max(self.buffer.len().saturating_mul(factor)).max(512)];
        let kept = buffer.len() - self.buffer.len();
        buffer[kept..].copy_from_slice(&self.buffer);
        self.replace_buffer(buffer);
    }

    /// Stores `bytes` so that they end at position `at`.
    ///
    /// # Safety
    ///
    /// `at + N` is at most the buffer's length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn store<const N: usize>(&mut self, bytes: [u8; N], at: usize) {
        debug_assert!(at + N <= self.buffer.len());
        // SAFETY: the caller's promise.
        unsafe { self.top.wrapping_sub(at + N).cast::<[u8; N]>().write(bytes) }
    }

    /// Stores `tag` and then the byte `value`.
    ///
    /// # Safety
    ///
    /// `at + 8` is at most the buffer's length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn store_header(&mut self, tag: Tag, value: u8, at: usize) -> Distance {
        if tag.len() <= 3 {
            // SAFETY: the caller's promise.
            unsafe { self.store(((tag.word() >> 40) as u32 | u32::from(value) << 24).to_le_bytes(), at) };
        } else {
            // SAFETY: the caller's promise.
            unsafe { self.store((tag.word() >> 8 | u64::from(value) << 56).to_le_bytes(), at) };
        }
        Distance(at + 1 + tag.len())
    }

    /// The `len` bytes below position `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn span(&mut self, len: usize, at: usize) -> &mut [u8] {
        self.reach(at.saturating_add(len));
        // SAFETY: `reach` made the buffer longer than `at + len`.
        unsafe { core::slice::from_raw_parts_mut(self.top.wrapping_sub(at + len), len) }
    }

    #[inline(never)]
    fn long_varint(&mut self, tag: Tag, value: u64, Distance(at): Distance) -> Distance {
        if at >= self.limit || value >> 56 != 0 {
            return self.longest_varint(tag, value, at);
        }
        let (word, len) = match value {
            0x80..0x4000 => (((value + (value & 0x3f80)) | 0x80) << 48, 2),
            _ => varint::to_word_end(value),
        };
        // SAFETY: a position below the limit has `SLACK` bytes under it.
        unsafe { self.store(word.to_le_bytes(), at) };
        // SAFETY: the same, and `len` is at most 8.
        unsafe { self.store(tag.word().to_le_bytes(), at + len) };
        Distance(at + len + tag.len())
    }

    #[inline(never)]
    fn longest_varint(&mut self, tag: Tag, value: u64, at: usize) -> Distance {
        let len = packed::put_varint(value, self.span(16, at));
        self.tag(tag, Distance(at + len))
    }

    #[inline(never)]
    fn short_delimited(&mut self, tag: ShortTag, bytes: &'a [u8], at: Distance) -> Distance {
        let (len, to) = (bytes.len(), at.0 + bytes.len());
        if len >= SHORT || to >= self.limit {
            return self.long_delimited(tag.widen(), bytes, at);
        }
        // SAFETY: `to` is below the limit, so the `len` bytes above it are in the buffer.
        unsafe { copy_short(bytes, self.top.wrapping_sub(to)) };
        // SAFETY: a position below the limit has `SLACK` bytes under it.
        unsafe { self.store(tag.before(len as u8), to) };
        Distance(to + 1 + tag.len())
    }

    #[inline(never)]
    fn long_delimited(&mut self, tag: Tag, bytes: &'a [u8], at: Distance) -> Distance {
        let at = self.raw(bytes, at);
        self.varint(tag, bytes.len() as u64, at)
    }

    /// Whether `fault` was noted since the start of the message.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn has_noted(&self, fault: Unreadable) -> bool {
        self.faults & fault as u8 != 0
    }

    /// Fails if the output that starts at `start` is larger than protobuf allows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_len(&self, start: Distance) -> Result<(), EncodeError> {
        let len = self.written(start);
        if len > MAX_MESSAGE_SIZE { Err(EncodeError::new(len, None)) } else { Ok(()) }
    }

    /// The output that starts at `start`, if it is in one piece.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn whole(&self, start: Distance) -> Option<&[u8]> {
        self.buffer.get(self.buffer.len().checked_sub(start.0)?..).filter(|_| self.notes.is_empty())
    }

    /// Gives `take` the output that starts at `start`, piece by piece and in order.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn pieces<E>(&self, start: Distance, mut take: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        if let Some(whole) = self.whole(start) {
            return take(whole);
        }
        self.spliced(start, &mut take)
    }

    #[inline(never)]
    fn spliced<E>(&self, start: Distance, take: &mut impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let (top, mut from) = (self.buffer.len(), start.0);
        for &(at, bytes) in self.notes.iter().rev() {
            take(&self.buffer[top - from..top - at])?;
            take(bytes)?;
            from = at;
        }
        take(&self.buffer[top - from..])
    }
}

impl<'a> Sink<'a> for Writer<'a> {
    type At = Distance;
    type Copying<'t> = Writer<'t>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_deterministic(&self) -> bool {
        self.deterministic
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, fault: Unreadable) {
        self.faults |= fault as u8;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn written(&self, at: Distance) -> usize {
        at.0.wrapping_add(self.noted)
    }

    #[inline]
    fn tag(&mut self, tag: Tag, at: Distance) -> Distance {
        self.fixed(tag, [], at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn varint(&mut self, tag: Tag, value: u64, at: Distance) -> Distance {
        // SAFETY: it is a field of `self`. A plain load would be merged with the other test, at the cost of a flag.
        if value < 0x80 && at.0 < unsafe { (&raw const self.limit).read_volatile() } {
            // SAFETY: a position below the limit has `SLACK` bytes under it.
            return unsafe { self.store_header(tag, value as u8, at.0) };
        }
        unlikely();
        self.long_varint(tag, value, at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fixed<const N: usize>(&mut self, tag: Tag, value: [u8; N], Distance(at): Distance) -> Distance {
        const { assert!(N + 8 <= SLACK) };
        self.reach(at);
        // SAFETY: `reach` left `SLACK` bytes.
        unsafe { self.store(value, at) };
        // SAFETY: `reach` left `SLACK` bytes.
        unsafe { self.store(tag.word().to_le_bytes(), at + N) };
        Distance(at + N + tag.len())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn delimited(&mut self, tag: Tag, bytes: &'a [u8], at: Distance) -> Distance {
        match ShortTag::new(tag) {
            Some(tag) => self.short_delimited(tag, bytes, at),
            None => self.long_delimited(tag, bytes, at),
        }
    }

    #[inline(never)]
    fn raw(&mut self, bytes: &'a [u8], Distance(at): Distance) -> Distance {
        if bytes.len() < self.note_from {
            self.span(bytes.len(), at).copy_from_slice(bytes);
            return Distance(at + bytes.len());
        }
        self.notes.push((at, bytes));
        self.noted = self.noted.saturating_add(bytes.len());
        Distance(at)
    }

    #[inline]
    fn varints<T: Word>(&mut self, values: &[T], convert: impl Fn(T) -> u64, Distance(mut at): Distance) -> Distance {
        if let Some(len) = self.span(16, at).first_chunk_mut().and_then(|span| packed::put_few(values, &convert, span))
        {
            return Distance(at + len);
        }
        for block in values.rchunks(256) {
            at += packed::put_varints(block, &convert, self.span(block.len() * 10 + SLACK, at));
        }
        Distance(at)
    }

    #[inline]
    fn fixeds<T: Copy, const N: usize>(
        &mut self,
        values: &[T],
        convert: impl Fn(T) -> [u8; N],
        at: Distance,
    ) -> Distance {
        let len = values.len().saturating_mul(N);
        for (slot, &value) in self.span(len, at.0).as_chunks_mut().0.iter_mut().zip(values) {
            *slot = convert(value);
        }
        Distance(at.0 + len)
    }

    #[inline]
    fn temporary<'t>(&mut self, put: impl FnOnce(&mut Self::Copying<'t>) -> Distance) -> Distance {
        let mut copying = Writer::over(self.replace_buffer(Vec::new()), usize::MAX, self.deterministic);
        let at = put(&mut copying);
        self.faults |= copying.faults;
        self.replace_buffer(copying.replace_buffer(Vec::new()));
        at
    }
}
