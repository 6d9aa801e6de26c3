//! Where the writer's bytes end up: straight in a caller's `Vec` or `BytesMut`, or else by way of scratch memory.
//!
//! A short message is written to scratch memory that its thread keeps, and copied to an output of the exact size. A
//! long one moves on to a `Vec` of its own, which becomes the output. So no thread keeps much, and no large message is
//! held twice.

use super::chunks::Chunks;
use super::error::EncodeError;
use super::insertions::Insertions;
use super::writer::{SLACK, Settings, WriteFields, write};
use crate::raw::copy::scratch_capacity;
use crate::raw::pages::expect_filling;
use crate::raw::spare::{Known, Spare};
use alloc::{boxed::Box, vec::Vec};
use bytes::{BufMut, Bytes};
use core::mem::{self, MaybeUninit};

/// The most scratch memory that a thread keeps.
const MOST_KEPT: usize = 256 << 10;

/// The most memory that is taken for a message only because the last one was as large.
const MOST_EXPECTED: usize = 64 << 20;

/// A caller's buffer with less capacity than this is not written to directly, as it would have to grow for the slack
/// alone.
const LEAST_DIRECT: usize = 1024;

/// Memory for a message whose size is not known. Neither `Vec` has any content.
#[derive(Default)]
struct Scratch {
    /// What is written to.
    bytes: Vec<u8>,
    /// How much of that the last message took.
    written: usize,
    /// The memory to keep, while `bytes` is too large for that.
    parked: Option<Vec<u8>>,
    /// The size of the last message that was too large. An allocator serves one size again from memory that is mapped
    /// already, where a growing block would get new pages each time.
    last_large: usize,
    /// Whether the last message that outgrew `bytes` was too large to keep.
    was_large: bool,
}

// SAFETY: the spare memory is that of a `Vec`, and `grow` copies the written bytes to the next one.
unsafe impl Spare for Scratch {
    #[inline]
    fn spare(&mut self) -> &mut [MaybeUninit<u8>] {
        self.bytes.spare()
    }

    unsafe fn grow(&mut self, written: usize, wanted: usize, _: bool) {
        if self.parked.is_some() {
            // SAFETY: the caller's promise.
            return unsafe { self.bytes.grow(written, wanted, false) };
        }
        // After one large message the next is likely to be large too, and then has little to copy when it moves on.
        let is_large = wanted > if self.was_large { MOST_KEPT / 32 } else { MOST_KEPT };
        let size = match is_large {
            true => wanted.max(self.last_large + self.last_large / 32 + 8 * SLACK).max(2 * MOST_KEPT),
            false => scratch_capacity(wanted.max(1024)),
        };
        let mut old = mem::replace(&mut self.bytes, Vec::with_capacity(size));
        expect_filling(self.bytes.as_ptr(), size);
        self.bytes.spare()[..written].copy_from_slice(&old.spare()[..written]);
        self.parked = is_large.then(|| if self.was_large { old } else { Vec::new() });
    }

    unsafe fn commit(&mut self, written: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.bytes.commit(written) }
    }
}

// It is boxed, so that taking it and giving it back move one word. A wider move would wait for the stores before it.
#[cfg(feature = "std")]
std::thread_local! {
    static KEPT: core::cell::Cell<Option<Box<Scratch>>> = const { core::cell::Cell::new(None) };
}

impl Scratch {
    /// The thread's scratch memory. A message that is encoded in the middle of another one, or after a panic, gets a
    /// new one.
    #[inline]
    fn take() -> Box<Self> {
        #[cfg(feature = "std")]
        if let Ok(Some(kept)) = KEPT.try_with(core::cell::Cell::take) {
            return kept;
        }
        super::unlikely();
        Box::default()
    }

    /// Gives the thread its scratch memory back.
    #[inline]
    #[cfg_attr(not(feature = "std"), allow(clippy::boxed_local))]
    fn keep(mut self: Box<Self>) {
        if self.parked.is_some() {
            let len = self.written;
            self.unpark(len);
        }
        #[cfg(feature = "std")]
        let _ = KEPT.try_with(|kept| kept.set(Some(self)));
    }

    /// Gives up the memory that was taken for a large message, which turned out to have `len` bytes.
    #[cold]
    fn unpark(&mut self, len: usize) -> Vec<u8> {
        self.was_large = len > MOST_KEPT - SLACK;
        if self.was_large {
            self.last_large = len.min(MOST_EXPECTED);
        }
        mem::replace(&mut self.bytes, self.parked.take().unwrap_or_default())
    }
}

/// Makes the `written` spare bytes of `buffer`, with their `insertions`, a part of its content.
///
/// # Safety
///
/// That many spare bytes are initialised.
#[inline(never)]
unsafe fn commit_spliced(buffer: &mut dyn Spare, written: usize, insertions: &Insertions<'_>) {
    let len = written + insertions.len();
    if buffer.spare().len() < len {
        // SAFETY: the caller's promise.
        unsafe { buffer.grow(written, len, true) };
    }
    insertions.splice(&mut buffer.spare()[..len], written);
    // SAFETY: splicing has initialised that many.
    unsafe { buffer.commit(len) };
}

/// A message that is in scratch memory, and not yet in its output.
pub(crate) struct Encoded<'e> {
    /// Its first `written` spare bytes are initialised.
    scratch: &'e mut Scratch,
    insertions: &'e Insertions<'e>,
}

impl Encoded<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn len(&self) -> usize {
        self.scratch.written + self.insertions.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn written(&self) -> &[u8] {
        // SAFETY: the type's invariant; and a `Vec` with no content starts with its spare memory.
        unsafe { core::slice::from_raw_parts(self.scratch.bytes.as_ptr(), self.scratch.written) }
    }

    /// The bytes, if they are in one piece.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn whole(&self) -> Option<&[u8]> {
        if self.insertions.len() == 0 { Some(self.written()) } else { None }
    }

    /// Writes the bytes. Long strings go to `writer` from where they are.
    #[cfg(feature = "std")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_to(self, mut writer: impl std::io::Write) -> std::io::Result<()> {
        match self.whole() {
            Some(whole) => writer.write_all(whole),
            None => self.insertions.write(self.written(), &mut writer),
        }
    }

    pub(crate) fn into_chunks(self) -> Chunks {
        Chunks::new(self.written(), self.insertions)
    }

    #[inline]
    pub(crate) fn into_vec(self) -> Vec<u8> {
        match self.whole() {
            Some(bytes) if self.scratch.parked.is_none() => bytes.to_vec(),
            _ => self.into_long_vec(),
        }
    }

    #[inline(never)]
    fn into_long_vec(self) -> Vec<u8> {
        if self.scratch.parked.is_none() {
            let mut bytes = Vec::with_capacity(self.len());
            self.put_into(&mut bytes);
            return bytes;
        }
        let mut bytes = self.scratch.unpark(self.len());
        // SAFETY: the type's invariant.
        unsafe { commit_spliced(&mut bytes, self.scratch.written, self.insertions) };
        if bytes.capacity() - bytes.len() > bytes.len() / 4 {
            bytes.shrink_to_fit();
        }
        bytes
    }

    #[inline(never)]
    fn put_pieces_into(self, buffer: &mut impl BufMut) {
        self.insertions.pieces(self.written(), &mut |piece, _| {
            buffer.put_slice(piece);
            true
        });
    }

    #[inline]
    fn put_into(self, buffer: &mut impl BufMut) {
        if let Some(whole) = self.whole() {
            return buffer.put_slice(whole);
        }
        self.put_pieces_into(buffer);
    }

    /// Appends the bytes to a buffer that can grow. An empty one is replaced by what `adopt` makes of a large message.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append_to<B: BufMut + AsRef<[u8]>>(self, buffer: &mut B, adopt: fn(Vec<u8>) -> B) {
        if self.len() > MOST_KEPT && buffer.as_ref().is_empty() {
            *buffer = adopt(self.into_long_vec());
        } else {
            self.put_into(buffer);
        }
    }
}

/// Encodes what `encode` writes into scratch memory, and lends the result to `finish`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn with_scratch<'a, R>(
    settings: Settings<impl FnOnce(usize) -> EncodeError>,
    encode: impl WriteFields<'a>,
    finish: impl FnOnce(Result<Encoded<'_>, EncodeError>) -> R,
) -> R {
    let mut scratch = Scratch::take();
    let result = write(&mut *scratch, settings, encode, |scratch, written, insertions| {
        finish(written.map(|written| {
            scratch.written = written;
            Encoded { scratch, insertions }
        }))
    });
    scratch.keep();
    result
}

/// Appends what `encode` writes to `buffer`, or fails and leaves its content as it was. `reserve` makes room in a
/// buffer of a type that is not known here.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn append<'a, B: BufMut>(
    settings: Settings<impl FnOnce(usize) -> EncodeError>,
    encode: impl WriteFields<'a>,
    buffer: &mut B,
    reserve: impl FnOnce(&mut B, usize),
) -> Result<(), EncodeError> {
    match Known::of(buffer) {
        Known::Vec(vec) if vec.capacity() >= LEAST_DIRECT => append_directly(settings, encode, vec),
        Known::BytesMut(bytes) if bytes.capacity() >= LEAST_DIRECT => append_directly(settings, encode, bytes),
        known => with_scratch(settings, encode, |encoded| {
            let encoded = encoded?;
            match known {
                Known::Vec(vec) => encoded.append_to(vec, core::convert::identity),
                Known::BytesMut(bytes) => encoded.append_to(bytes, |vec| Bytes::from(vec).into()),
                Known::Other(buffer) => {
                    reserve(buffer, encoded.len());
                    if buffer.remaining_mut() < encoded.len() {
                        return Err(EncodeError::new(encoded.len(), Some(buffer.remaining_mut())));
                    }
                    encoded.put_into(buffer);
                }
            }
            Ok(())
        }),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn append_directly<'a>(
    settings: Settings<impl FnOnce(usize) -> EncodeError>,
    encode: impl WriteFields<'a>,
    buffer: &mut impl Spare,
) -> Result<(), EncodeError> {
    write(buffer, settings, encode, |buffer, written, insertions| {
        let written = written?;
        if insertions.len() == 0 {
            // SAFETY: the writer has initialised that many bytes.
            unsafe { buffer.commit(written) };
        } else {
            // SAFETY: the same.
            unsafe { commit_spliced(buffer, written, insertions) };
        }
        Ok(())
    })
}
