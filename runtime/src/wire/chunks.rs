//! Output that copies no large field: an encoding as a list of `Bytes`, and vectored writes.

use super::insertions::Insertions;
use alloc::collections::{VecDeque, vec_deque};
use alloc::vec::Vec;
use bytes::{Buf, BufMut, Bytes, BytesMut};
#[cfg(feature = "std")]
use std::io::{self, IoSlice, Write};

/// An encoded message in several parts, from [`encode_to_chunks`](crate::Message::encode_to_chunks).
///
/// Read it as a [`Buf`], or iterate over its parts. None of them is empty.
#[derive(Clone, Debug, Default)]
pub struct Chunks {
    parts: VecDeque<Bytes>,
    remaining: usize,
}

impl Chunks {
    /// The output that is `written` with its sorted `insertions`. All that is not shared is copied to one block.
    pub(super) fn new(written: &[u8], insertions: &Insertions<'_>) -> Self {
        let remaining = written.len() + insertions.len();
        let mut copied = Vec::with_capacity(remaining - insertions.shared_len());
        let mut shared = Vec::new();
        insertions.pieces(written, &mut |piece, owner| {
            match owner {
                Some(owner) => shared.push((copied.len(), owner.slice_ref(piece))),
                None => copied.extend_from_slice(piece),
            }
            true
        });
        let (mut parts, mut copied, mut taken) =
            (VecDeque::with_capacity(2 * shared.len() + 1), Bytes::from(copied), 0);
        for (offset, part) in shared {
            parts.extend([copied.split_to(offset - taken), part]);
            taken = offset;
        }
        parts.push_back(copied);
        parts.retain(|part| !part.is_empty());
        Self { parts, remaining }
    }
}

impl Buf for Chunks {
    #[inline]
    fn remaining(&self) -> usize {
        self.remaining
    }

    #[inline]
    fn chunk(&self) -> &[u8] {
        self.parts.front().map_or(&[], |part| part)
    }

    fn advance(&mut self, mut count: usize) {
        self.remaining = self.remaining.checked_sub(count).expect("cannot advance past the end");
        while let Some(part) = self.parts.front_mut() {
            if count < part.len() {
                return part.advance(count);
            }
            count -= part.len();
            self.parts.pop_front();
        }
    }

    #[cfg(feature = "std")]
    fn chunks_vectored<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        slices.iter_mut().zip(&self.parts).for_each(|(slice, part)| *slice = IoSlice::new(part));
        slices.len().min(self.parts.len())
    }

    fn copy_to_bytes(&mut self, len: usize) -> Bytes {
        if let Some(bytes) = self.parts.front().filter(|part| len <= part.len()).map(|part| part.slice(..len)) {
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
    type IntoIter = vec_deque::IntoIter<Bytes>;

    fn into_iter(self) -> Self::IntoIter {
        self.parts.into_iter()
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
