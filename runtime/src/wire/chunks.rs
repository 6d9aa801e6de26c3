//! Output that copies no large field: an encoding as a list of `Bytes`, and vectored writes.

use super::insertions::Insertions;
use alloc::collections::VecDeque;
use alloc::vec::{self, Vec};
use bytes::{Buf, BufMut, Bytes, BytesMut};
use core::{iter, mem::replace, ops::Range};
#[cfg(feature = "std")]
use std::io::{self, IoSlice, Write};

/// An encoded message in several parts, from [`encode_to_chunks`](crate::Message::encode_to_chunks).
///
/// Read it as a [`Buf`], or iterate over its parts. None of them is empty.
#[derive(Clone, Debug, Default)]
pub struct Chunks {
    /// All that is not shared, in one block.
    copied: Bytes,
    /// Each shared part, after the number of copied bytes between it and the last.
    shared: VecDeque<(usize, Bytes)>,
    remaining: usize,
}

impl Chunks {
    /// The output that is `written` with its sorted `insertions`.
    pub(super) fn new(written: &[u8], insertions: &Insertions<'_>) -> Self {
        let remaining = written.len() + insertions.len();
        let (count, shared_len) = insertions.shared();
        let (mut copied, mut last) = (Vec::with_capacity(remaining - shared_len), 0);
        let mut shared = Vec::with_capacity(count);
        insertions.pieces(written, &mut |piece, owner| {
            match owner {
                Some(owner) => shared.push((copied.len() - replace(&mut last, copied.len()), owner.slice_ref(piece))),
                None => copied.extend_from_slice(piece),
            }
            true
        });
        Self { copied: copied.into(), shared: shared.into(), remaining }
    }

    /// Each part, as the `Bytes` that has it and its place there.
    #[inline]
    fn parts(&self) -> impl Iterator<Item = (&Bytes, Range<usize>)> {
        let (mut shared, mut from, mut waiting) = (self.shared.iter(), 0, None);
        let parts = iter::from_fn(move || {
            if let Some(part) = waiting.take() {
                return Some((part, 0..Bytes::len(part)));
            }
            let to = shared.next().map_or(self.copied.len(), |(before, part)| {
                waiting = Some(part);
                from + before
            });
            (from < to || waiting.is_some()).then(|| (&self.copied, replace(&mut from, to)..to))
        });
        parts.filter(|(_, range)| !range.is_empty())
    }
}

impl Buf for Chunks {
    #[inline]
    fn remaining(&self) -> usize {
        self.remaining
    }

    #[inline]
    fn chunk(&self) -> &[u8] {
        self.parts().next().map_or(&[], |(bytes, range)| &bytes[range])
    }

    fn advance(&mut self, mut count: usize) {
        self.remaining = self.remaining.checked_sub(count).expect("cannot advance past the end");
        while let Some((before, part)) = self.shared.front_mut() {
            let copied = count.min(*before);
            self.copied.advance(copied);
            (*before, count) = (*before - copied, count - copied);
            if count < part.len() {
                return part.advance(count);
            }
            count -= part.len();
            self.shared.pop_front();
        }
        self.copied.advance(count);
    }

    #[cfg(feature = "std")]
    fn chunks_vectored<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        slices.iter_mut().zip(self.parts()).map(|(slice, (bytes, range))| *slice = IoSlice::new(&bytes[range])).count()
    }

    fn copy_to_bytes(&mut self, len: usize) -> Bytes {
        let first = self.parts().next().filter(|(_, range)| len <= range.len());
        if let Some(bytes) = first.map(|(bytes, _)| bytes.slice(..len)) {
            self.advance(len);
            return bytes;
        }
        assert!(len <= self.remaining, "cannot copy past the end");
        let mut bytes = BytesMut::with_capacity(len);
        bytes.put(self.take(len));
        bytes.freeze()
    }
}

impl IntoIterator for Chunks {
    type Item = Bytes;
    type IntoIter = vec::IntoIter<Bytes>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from_iter(self.parts().map(|(bytes, range)| bytes.slice(range))).into_iter()
    }
}

/// Writes all of `slices`, in as few calls as `writer` allows.
#[cfg(feature = "std")]
pub(super) fn write_all_vectored(writer: &mut dyn Write, mut slices: &mut [IoSlice<'_>]) -> io::Result<()> {
    // This drops empty slices from the front, so that only a full writer takes nothing.
    IoSlice::advance_slices(&mut slices, 0);
    while !slices.is_empty() {
        match writer.write_vectored(slices) {
            Ok(0) => return Err(io::Error::new(io::ErrorKind::WriteZero, "failed to write the whole message")),
            Ok(count) => IoSlice::advance_slices(&mut slices, count),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
