//! Bytes that belong in the middle of the writer's output, and are put there only at the end.
//!
//! They are the rest of each long length, and the rest of each long string. So however deep a large record lies, each
//! of its bytes moves at most once more, and a long string is copied only to its final place.

use super::varint;
use alloc::vec::Vec;
use bytes::{Bytes, buf::UninitSlice};
use core::mem::MaybeUninit;
#[cfg(feature = "std")]
use std::io::{self, IoSlice, Write};

enum Inserted<'a> {
    Bytes(&'a [u8]),
    /// The bytes from an offset on, which the output may keep a share of.
    Shared(&'a Bytes, u32),
    /// The first bytes of a word.
    Varint([u8; 8], u8),
}

struct Insertion<'a> {
    /// The offset in the written bytes before which it goes.
    offset: usize,
    /// The total length of those that were added before it.
    earlier: usize,
    content: Inserted<'a>,
}

impl Insertion<'_> {
    fn owner(&self) -> Option<&Bytes> {
        if let Inserted::Shared(bytes, _) = self.content { Some(bytes) } else { None }
    }

    #[inline]
    fn bytes(&self) -> &[u8] {
        match &self.content {
            Inserted::Bytes(bytes) => bytes,
            Inserted::Shared(bytes, from) => &bytes[*from as usize..],
            Inserted::Varint(word, len) => &word[..usize::from(*len)],
        }
    }
}

/// The insertions of one encoding.
#[derive(Default)]
pub(super) struct Insertions<'a> {
    all: Vec<Insertion<'a>>,
    /// Their total length.
    len: usize,
}

#[cfg(feature = "std")]
std::thread_local! {
    /// An empty list, whose memory serves the thread's next encoding that has insertions.
    static KEPT: core::cell::Cell<Vec<Insertion<'static>>> = const { core::cell::Cell::new(Vec::new()) };
}

#[cfg(feature = "std")]
impl Drop for Insertions<'_> {
    #[inline]
    fn drop(&mut self) {
        #[inline(never)]
        fn keep(all: &mut Vec<Insertion<'_>>) {
            let mut all = core::mem::take(all);
            if all.capacity() <= 1024 {
                // SAFETY: the memory is that of a `Vec` of the same type but for the lifetime, and no element is kept.
                let empty = unsafe { Vec::from_raw_parts(all.as_mut_ptr().cast(), 0, all.capacity()) };
                core::mem::forget(all);
                _ = KEPT.try_with(|kept| kept.set(empty));
            }
        }
        if self.len > 0 {
            keep(&mut self.all);
        }
    }
}

impl<'a> Insertions<'a> {
    /// The number of bytes that they add. It stops at `usize::MAX`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(never)]
    fn make_room(&mut self) {
        #[cfg(feature = "std")]
        if self.all.capacity() == 0 {
            self.all = KEPT.try_with(core::cell::Cell::take).unwrap_or_default();
        }
        self.all.reserve(1);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, offset: usize, len: usize, content: Inserted<'a>) {
        if self.all.len() == self.all.capacity() {
            self.make_room();
        }
        self.all.push(Insertion { offset, earlier: self.len, content });
        self.len = self.len.saturating_add(len);
    }

    #[inline]
    pub(super) fn add_bytes(&mut self, offset: usize, bytes: &'a [u8]) {
        self.add(offset, bytes.len(), Inserted::Bytes(bytes));
    }

    pub(super) fn add_shared(&mut self, offset: usize, bytes: &'a Bytes, from: u32) {
        self.add(offset, bytes.len() - from as usize, Inserted::Shared(bytes, from));
    }

    /// The number of parts that the output may share, and of their bytes.
    pub(super) fn shared(&self) -> (usize, usize) {
        let shared = self.all.iter().filter(|insertion| insertion.owner().is_some());
        shared.fold((0, 0), |(count, len), insertion| (count + 1, len + insertion.bytes().len()))
    }

    /// `value` is below 2^56, unless the message is too large to be written.
    #[inline]
    pub(super) fn add_varint(&mut self, offset: usize, value: u64) {
        let (word, len) = varint::to_word(value);
        self.add(offset, len, Inserted::Varint(word.to_le_bytes(), len as u8));
    }

    /// Whether any is in the innermost open record, whose body starts at `offset`. Those are the last that were added.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn has_any_after(&self, offset: usize) -> bool {
        self.all.last().is_some_and(|last| last.offset > offset)
    }

    /// The number of bytes that they add to that record.
    #[inline]
    pub(super) fn len_after(&self, offset: usize) -> usize {
        // Most records hold only the last few, so the search starts from the end.
        let mut start = self.all.len().saturating_sub(1);
        while start > 0 && self.all[start - 1].offset > offset {
            start = start.saturating_sub(self.all.len() - start);
        }
        let first = start + self.all[start..].partition_point(|insertion| insertion.offset <= offset);
        self.all.get(first).map_or(0, |first| self.len - first.earlier)
    }

    /// Puts them in the order of the output. A length was added after what its record holds.
    #[inline]
    pub(super) fn sort(&mut self) {
        #[inline(never)]
        fn sort(all: &mut [Insertion<'_>]) {
            all.sort_unstable_by_key(|insertion| insertion.offset);
        }
        if self.len > 0 {
            sort(&mut self.all);
        }
    }

    /// Once they are sorted, gives `take` the whole output, piece by piece, until it gives `false`. With a piece that
    /// may be shared comes its owner.
    #[inline]
    pub(super) fn pieces(&self, written: &[u8], take: &mut impl FnMut(&[u8], Option<&Bytes>) -> bool) {
        let mut from = 0;
        for insertion in &self.all {
            if !take(&written[from..insertion.offset], None) || !take(insertion.bytes(), insertion.owner()) {
                return;
            }
            from = insertion.offset;
        }
        take(&written[from..], None);
    }

    /// Once they are sorted, writes the whole output, with many pieces in each call.
    #[cfg(feature = "std")]
    pub(super) fn write(&self, written: &[u8], writer: &mut dyn Write) -> io::Result<()> {
        const BATCH: usize = 32;
        let mut from = 0;
        for (index, batch) in self.all.chunks(BATCH).enumerate() {
            let mut slices = [IoSlice::new(&[]); 2 * BATCH + 1];
            for (insertion, pair) in batch.iter().zip(slices.as_chunks_mut().0) {
                *pair = [&written[from..insertion.offset], insertion.bytes()].map(IoSlice::new);
                from = insertion.offset;
            }
            if (index + 1) * BATCH >= self.all.len() {
                slices[2 * batch.len()] = IoSlice::new(&written[from..]);
            }
            super::chunks::write_all_vectored(writer, &mut slices[..=2 * batch.len()])?;
        }
        Ok(())
    }

    /// Once they are sorted, turns the first `written` bytes of `memory` into the whole output, which is initialised if
    /// those were.
    pub(super) fn splice(&self, memory: &mut [MaybeUninit<u8>], written: usize) {
        let (mut end, mut shift) = (written, self.len);
        for insertion in self.all.iter().rev() {
            memory.copy_within(insertion.offset..end, insertion.offset + shift);
            let bytes = insertion.bytes();
            (end, shift) = (insertion.offset, shift - bytes.len());
            UninitSlice::uninit(&mut memory[end + shift..][..bytes.len()]).copy_from_slice(bytes);
        }
    }
}
