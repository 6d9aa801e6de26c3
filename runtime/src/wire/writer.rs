//! The sink that writes: forwards, straight into the spare capacity of a buffer.
//!
//! A record gets one byte for its length. If that is too few, a body of under 16 KiB moves along by one byte, while it
//! is still in the cache. A longer one leaves the rest of its length to the [`Insertions`], so time is linear at any
//! depth.
//!
//! Each writer has exactly one position, its [`End`], and every byte before that is initialised. Closing records in the
//! wrong order gives wrong bytes or a panic, but never undefined behaviour.

use super::error::EncodeError;
use super::insertions::Insertions;
use super::room::{self, Room};
use super::sink::{End, Fill, Sink, Tag, Unreadable, Word};
use super::store::{self, Span};
use super::{MAX_MESSAGE_SIZE, packed, unlikely};
use crate::raw::copy::{SHORT, copy_short};
use crate::raw::spare::Spare;
use bytes::Bytes;
use core::{marker::PhantomData, mem::MaybeUninit};

/// The bytes after a checked position that can be written: a room, or a short string with its tag.
pub(super) const SLACK: usize = room::SIZE;

/// Strings and bytes at least this long are copied only to their final place.
const INSERTED_FROM: usize = 1024;

/// `Bytes` at least this long may be shared with the output. A shorter one costs less to copy than to send apart.
const SHARED_FROM: usize = 4096;

/// The first part of an insertion is always copied, which makes each record around it too long for one byte.
const COPIED_START: u32 = 0x80;

/// An address in the output. The lifetime ties it to one writer.
#[derive(Clone, Copy)]
pub(crate) struct Pointer<'w>(*mut u8, PhantomData<fn(&'w ()) -> &'w ()>);

/// The writer's position.
type Here<'w> = End<Pointer<'w>>;

impl Here<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(pointer: *mut u8) -> Self {
        Self(Pointer(pointer, PhantomData))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pointer(&self) -> *mut u8 {
        self.0.0
    }

    /// # Safety
    ///
    /// The next `count` bytes are in the buffer, and initialised.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn advance(self, count: usize) -> Self {
        // SAFETY: the caller's promise.
        Self::new(unsafe { self.pointer().add(count) })
    }
}

/// The offset of an open record's body, which follows the byte for its length. The lifetime ties it to one writer.
#[derive(Clone, Copy)]
pub(crate) struct Mark<'w>(usize, PhantomData<Here<'w>>);

/// Writes fields, in order.
pub(crate) struct Writer<'a, 'w> {
    /// The start of the buffer's spare memory.
    start: *mut u8,
    /// Positions below this one have `SLACK` bytes after them.
    limit: *mut u8,
    /// It is borrowed mutably for as long as there is a position.
    buffer: *mut (dyn Spare + 'w),
    insertions: Insertions<'a>,
    /// Whether all data must be copied at once, because it may not live for `'a`.
    is_copying: bool,
    has_grown: bool,
    /// One bit for each kind of fault that was noted.
    faults: u8,
    deterministic: bool,
}

/// How one message is written.
#[derive(Clone, Copy)]
pub(crate) struct Settings<E> {
    pub(crate) deterministic: bool,
    /// Whether its length goes in front.
    pub(crate) delimited: bool,
    /// Whether a `required` field may be unset.
    pub(crate) partial: bool,
    /// Finds the fault that was noted in a message of this length.
    pub(crate) explain: E,
}

/// Writes the fields of a message.
pub(crate) trait WriteFields<'a>: for<'w> FnOnce(Here<'w>, &mut Writer<'a, 'w>) -> Here<'w> {}

impl<'a, F: for<'w> FnOnce(Here<'w>, &mut Writer<'a, 'w>) -> Here<'w>> WriteFields<'a> for F {}

/// Writes what `encode` writes to the spare memory of `buffer`. Lends `finish` the buffer, the number of bytes that are
/// then initialised, and the insertions that make them the output.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write<'a, B: Spare, R>(
    buffer: &mut B,
    Settings { deterministic, delimited, partial, explain }: Settings<impl FnOnce(usize) -> EncodeError>,
    encode: impl WriteFields<'a>,
    finish: impl FnOnce(&mut B, Result<usize, EncodeError>, &Insertions<'_>) -> R,
) -> R {
    let (start, limit) = bounds(buffer.spare());
    let insertions = Insertions::default();
    let mut w = Writer {
        start,
        limit,
        buffer: &raw mut *buffer,
        insertions,
        is_copying: false,
        has_grown: false,
        faults: 0,
        deterministic,
    };
    let (mut mark, mut at) = (None, Here::new(start));
    if delimited {
        let opened = w.open(Tag::NONE, at);
        (mark, at) = (Some(opened.0), opened.1);
    }
    at = encode(at, &mut w);
    let len = (w.offset(&at) - usize::from(delimited)).saturating_add(w.insertions.len());
    let written = if w.faults & !if partial { Unreadable::MissingField as u8 } else { 0 } != 0 {
        Err(explain(len))
    } else if len > MAX_MESSAGE_SIZE {
        Err(EncodeError::new(len, None))
    } else {
        if let Some(mark) = mark {
            at = w.close(mark, at);
        }
        Ok(w.offset(&at))
    };
    w.insertions.sort();
    finish(buffer, written, &w.insertions)
}

/// A writer's `start` and `limit`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn bounds(spare: &mut [MaybeUninit<u8>]) -> (*mut u8, *mut u8) {
    let start = spare.as_mut_ptr().cast::<u8>();
    (start, start.wrapping_add(spare.len().saturating_sub(SLACK)))
}

impl<'a, 'w> Writer<'a, 'w> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn offset(&self, at: &Here<'w>) -> usize {
        at.pointer().addr() - self.start.addr()
    }

    /// Whether `SLACK` bytes can be written at `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_slack(&self, at: &Here<'w>) -> bool {
        at.pointer() < self.limit
    }

    /// Makes sure that `SLACK` bytes can be written at the position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reserve_slack(&mut self, at: Here<'w>) -> Here<'w> {
        if self.has_slack(&at) { at } else { self.grow_for_slack(at) }
    }

    /// Makes sure that `len` bytes and then `SLACK` more can be written at the position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reserve(&mut self, len: usize, at: Here<'w>) -> Here<'w> {
        if at.pointer().addr().saturating_add(len) < self.limit.addr() { at } else { self.grow(len, at) }
    }

    #[cold]
    #[inline(never)]
    fn grow_for_slack(&mut self, at: Here<'w>) -> Here<'w> {
        self.grow(0, at)
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, len: usize, at: Here<'w>) -> Here<'w> {
        // SAFETY: there is a position, so the buffer is borrowed.
        let (written, buffer) = (self.offset(&at), unsafe { &mut *self.buffer });
        // SAFETY: the bytes before the position are initialised. After a panic there is no position to go on from.
        unsafe { buffer.grow(written, written.saturating_add(len).saturating_add(SLACK + 1), !self.has_grown) };
        self.has_grown = true;
        (self.start, self.limit) = bounds(buffer.spare());
        Here::new(self.start.wrapping_add(written))
    }

    /// The `len` bytes at `at`.
    ///
    /// # Safety
    ///
    /// They are in the buffer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn memory(&mut self, at: &Here<'w>, len: usize) -> &mut [MaybeUninit<u8>] {
        debug_assert!(self.limit > self.start && at.pointer().addr() + len <= self.limit.addr() + SLACK);
        // SAFETY: the caller's promise, and nothing else refers to them.
        unsafe { core::slice::from_raw_parts_mut(at.pointer().cast(), len) }
    }

    /// Where the tag and the value at `at` go.
    ///
    /// # Safety
    ///
    /// The position has slack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn span(&mut self, at: &Here<'w>) -> &mut Span {
        debug_assert!(self.has_slack(at));
        // SAFETY: the slack is larger than a span, and nothing else refers to it.
        unsafe { &mut *at.pointer().cast() }
    }

    #[inline(never)]
    fn varint_apart(&mut self, tag: Tag, value: u64, at: Here<'w>) -> Here<'w> {
        if tag.len() == 2 { self.short_varint(tag, value, at) } else { self.long_varint(tag, value, at) }
    }

    /// Writes a `value` that is likely to be short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn short_varint(&mut self, tag: Tag, value: u64, at: Here<'w>) -> Here<'w> {
        if value >= store::SHORT_VARINTS || !self.has_slack(&at) {
            return self.long_varint(tag, value, at);
        }
        // SAFETY: just checked.
        let len = store::short_varint(unsafe { self.span(&at) }, tag, value as u32);
        // SAFETY: the store has written that many bytes.
        unsafe { at.advance(len) }
    }

    #[inline(never)]
    fn long_varint(&mut self, tag: Tag, value: u64, at: Here<'w>) -> Here<'w> {
        if !self.has_slack(&at) {
            return self.varint_after_growing(tag, value, at);
        }
        // SAFETY: just checked.
        let len = store::varint(unsafe { self.span(&at) }, tag, value);
        // SAFETY: the store has written that many bytes.
        unsafe { at.advance(len) }
    }

    /// It is apart so that [`long_varint`](Self::long_varint) saves no registers.
    #[cold]
    #[inline(never)]
    fn varint_after_growing(&mut self, tag: Tag, value: u64, at: Here<'w>) -> Here<'w> {
        let at = self.grow(0, at);
        self.long_varint(tag, value, at)
    }

    /// Writes `bytes`, which are likely to be short, after a `tag` of `TAG` bytes.
    #[inline(never)]
    fn short_delimited<const TAG: usize>(&mut self, at: Here<'w>, bytes: &'a [u8], tag: Tag) -> Here<'w> {
        const { assert!(TAG < 4 && 4 + SHORT <= SLACK) };
        if bytes.len() >= SHORT || !self.has_slack(&at) {
            return self.long_delimited(at, bytes, tag);
        }
        let header = u64::from_le_bytes(tag.bytes()) as u32 | (bytes.len() as u32) << (8 * TAG);
        // SAFETY: just checked.
        store::bytes(unsafe { self.span(&at) }, header.to_le_bytes());
        // SAFETY: the slack has room for a short string after the header, and nothing borrows it.
        unsafe { copy_short(bytes, at.pointer().wrapping_add(TAG + 1)) };
        // SAFETY: both were just written.
        unsafe { at.advance(TAG + 1 + bytes.len()) }
    }

    #[inline(never)]
    fn long_delimited(&mut self, at: Here<'w>, bytes: &'a [u8], tag: Tag) -> Here<'w> {
        let at = self.varint(tag, bytes.len() as u64, at);
        self.put_bytes(bytes, at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_bytes(&mut self, bytes: &'a [u8], at: Here<'w>) -> Here<'w> {
        if bytes.len() < INSERTED_FROM || self.is_copying {
            return self.copy(bytes, at);
        }
        let (now, later) = bytes.split_at(COPIED_START as usize);
        let at = self.copy(now, at);
        self.insertions.add_bytes(self.offset(&at), later);
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy(&mut self, bytes: &[u8], at: Here<'w>) -> Here<'w> {
        let at = self.reserve(bytes.len(), at);
        // SAFETY: the room was just reserved, and nothing borrows it.
        unsafe { at.pointer().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        // SAFETY: they were just written.
        unsafe { at.advance(bytes.len()) }
    }

    #[inline(never)]
    fn long_shared(&mut self, at: Here<'w>, bytes: &'a Bytes, tag: Tag) -> Here<'w> {
        let at = self.varint(tag, bytes.len() as u64, at);
        let at = self.raw(&bytes[..COPIED_START as usize], at);
        self.insertions.add_shared(self.offset(&at), bytes, COPIED_START);
        at
    }

    /// Closes a record of 128 bytes or more.
    #[inline(never)]
    fn close_long(&mut self, at: Here<'w>, Mark(body, _): Mark<'w>) -> Here<'w> {
        let len = self.offset(&at) - body;
        if len >= 1 << 14 || !self.has_slack(&at) || self.insertions.has_any_after(body) {
            return self.close_longest(at, body);
        }
        // SAFETY: a mark is never zero nor past the position, which has slack for one more byte.
        let record = unsafe { core::slice::from_raw_parts_mut(self.start.wrapping_add(body - 1).cast(), len + 2) };
        store::widen(record);
        // SAFETY: the byte at the position was just written.
        unsafe { at.advance(1) }
    }

    /// Closes such a record without moving it.
    #[inline(never)]
    fn close_longest(&mut self, at: Here<'w>, body: usize) -> Here<'w> {
        let len = (self.offset(&at) - body).saturating_add(self.insertions.len_after(body));
        // SAFETY: a mark is never zero nor past the position.
        unsafe { self.start.wrapping_add(body - 1).write(len as u8 | 0x80) };
        self.insertions.add_varint(body, len as u64 >> 7);
        at
    }
}

impl<'a, 'w> Sink<'a> for Writer<'a, 'w> {
    type At = Pointer<'w>;
    type Mark = Mark<'w>;
    type Copying<'t> = Writer<'t, 'w>;

    const PREFERS_ROOM: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_deterministic(&self) -> bool {
        self.deterministic
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, fault: Unreadable) {
        self.faults |= fault as u8;
    }

    #[inline]
    fn tag(&mut self, tag: Tag, at: Here<'w>) -> Here<'w> {
        self.fixed(true, tag, [], at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn varint(&mut self, tag: Tag, value: u64, at: Here<'w>) -> Here<'w> {
        // A message with longer tags has many fields, and this code for each would crowd the cache.
        if tag.len() <= 1 { self.short_varint(tag, value, at) } else { self.varint_apart(tag, value, at) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn small(&mut self, present: bool, tag: Tag, value: u64, at: Here<'w>) -> Here<'w> {
        if value < 0x80 {
            return self.fixed(present, tag, [value as u8], at);
        }
        unlikely();
        self.long_varint(tag, value, at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fixed<const N: usize>(&mut self, present: bool, tag: Tag, value: [u8; N], at: Here<'w>) -> Here<'w> {
        let at = self.reserve_slack(at);
        // SAFETY: the slack was just reserved.
        let len = store::fixed(unsafe { self.span(&at) }, present, tag, value);
        // SAFETY: the store has written that many bytes.
        unsafe { at.advance(len) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn delimited(&mut self, tag: Tag, bytes: &'a [u8], at: Here<'w>) -> Here<'w> {
        match tag.len() {
            1 => self.short_delimited::<1>(at, bytes, tag),
            2 => self.short_delimited::<2>(at, bytes, tag),
            _ => self.long_delimited(at, bytes, tag),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shared(&mut self, tag: Tag, bytes: &'a Bytes, at: Here<'w>) -> Here<'w> {
        if bytes.len() < SHARED_FROM || self.is_copying {
            self.delimited(tag, bytes, at)
        } else {
            self.long_shared(at, bytes, tag)
        }
    }

    #[inline(never)]
    fn raw(&mut self, bytes: &'a [u8], at: Here<'w>) -> Here<'w> {
        self.put_bytes(bytes, at)
    }

    #[inline]
    fn varints<T: Word>(&mut self, values: &[T], convert: impl Fn(T) -> u64, mut at: Here<'w>) -> Here<'w> {
        if values.len() <= packed::LANES && self.has_slack(&at) {
            // SAFETY: just checked.
            if let Some(len) = packed::put_few(values, &convert, unsafe { self.span(&at) }) {
                // SAFETY: that many bytes were just written.
                return unsafe { at.advance(len) };
            }
        }
        for block in values.chunks(256) {
            at = self.reserve(block.len() * 10, at);
            // SAFETY: the room was just reserved.
            let len = packed::put_varints(block, &convert, unsafe { self.memory(&at, block.len() * 10 + SLACK) });
            // SAFETY: that many bytes were just written.
            at = unsafe { at.advance(len) };
        }
        at
    }

    #[inline]
    fn fixeds<T: Copy, const N: usize>(
        &mut self,
        values: &[T],
        convert: impl Fn(T) -> [u8; N],
        at: Here<'w>,
    ) -> Here<'w> {
        let len = values.len().saturating_mul(N);
        let at = self.reserve(len, at);
        // SAFETY: the room was just reserved.
        for (slot, &value) in unsafe { self.memory(&at, len) }.as_chunks_mut::<N>().0.iter_mut().zip(values) {
            store::bytes(slot, convert(value));
        }
        // SAFETY: there was a value for each slot.
        unsafe { at.advance(len) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, tag: Tag, at: Here<'w>) -> (Mark<'w>, Here<'w>) {
        let at = self.reserve_slack(at);
        // SAFETY: the slack was just reserved.
        let len = store::fixed(unsafe { self.span(&at) }, true, tag, [0]);
        // SAFETY: the store has written that many bytes.
        let at = unsafe { at.advance(len) };
        (Mark(self.offset(&at), PhantomData), at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self, mark: Mark<'w>, at: Here<'w>) -> Here<'w> {
        let body = self.start.wrapping_add(mark.0);
        let len = at.pointer().addr() - body.addr();
        if len >= 0x80 {
            return self.close_long(at, mark);
        }
        // SAFETY: a mark is the offset of an earlier position of this writer, and follows the byte for a length.
        unsafe { body.wrapping_sub(1).write(len as u8) };
        at
    }

    #[inline]
    fn temporary<'t>(&mut self, encode: impl FnOnce(&mut Self::Copying<'t>) -> Here<'w>) -> Here<'w> {
        let was_copying = core::mem::replace(&mut self.is_copying, true);
        // SAFETY: only the lifetime of the data differs, and a writer that is copying neither keeps nor reads any.
        let at = encode(unsafe { &mut *core::ptr::from_mut(self).cast::<Writer<'t, 'w>>() });
        self.is_copying = was_copying;
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_room(&mut self, at: Here<'w>, fill: impl Fill) -> Here<'w> {
        let at = self.reserve_slack(at);
        // SAFETY: the slack was just reserved, is the size of a room, and nothing else refers to it.
        let (len, faults) = Room::fill(unsafe { &mut *at.pointer().cast() }, fill);
        self.faults |= faults;
        // SAFETY: the room has initialised that many bytes.
        unsafe { at.advance(len) }
    }
}
