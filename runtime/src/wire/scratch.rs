//! Each thread keeps a writer between messages, for its memory. An encoding takes it out while it works, so a message
//! encoded in the middle of another one just gets a new one.
//!
//! It is boxed, so that taking it and giving it back move one word. A wider move would wait for the stores before it.

use super::writer::Writer;
use alloc::boxed::Box;
use core::{cell::Cell, mem::ManuallyDrop};

/// The most bytes that a thread keeps of the buffer, and of the notes.
const MOST_KEPT: usize = 8 << 20;

std::thread_local! {
    static KEPT: Cell<Option<Box<Writer<'static>>>> = const { Cell::new(None) };
}

/// The thread's writer, until this is dropped.
pub(crate) struct Scratch<'a>(ManuallyDrop<Box<Writer<'a>>>);

impl<'a> Scratch<'a> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self(ManuallyDrop::new(KEPT.try_with(Cell::take).ok().flatten().unwrap_or_else(new_writer)))
    }

    #[inline]
    pub(crate) fn writer(&mut self) -> &mut Writer<'a> {
        &mut self.0
    }
}

#[cold]
fn new_writer() -> Box<Writer<'static>> {
    Box::new(Writer::new())
}

impl Drop for Scratch<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.clear(MOST_KEPT);
        // SAFETY: the field is not used again.
        let writer = Box::into_raw(unsafe { ManuallyDrop::take(&mut self.0) });
        // SAFETY: it was a box of the same type but for the lifetime, which only the notes have, and they are cleared.
        let writer = unsafe { Box::from_raw(writer.cast::<Writer<'static>>()) };
        _ = KEPT.try_with(|kept| kept.set(Some(writer)));
    }
}
