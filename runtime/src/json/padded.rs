//! Text that can be searched a whole window at a time, even at its end.

use crate::raw::window::Window;

/// The most bytes that are looked at together.
const WIDEST: usize = 64;

/// A text whose windows are filled with zeros past its end.
pub(super) struct Padded<'t> {
    pub(super) text: &'t str,
    /// The last bytes of the text, which end at the middle, and zeros.
    tail: [u8; 2 * WIDEST],
}

impl<'t> Padded<'t> {
    #[inline(always)]
    pub(super) fn new(text: &'t str) -> Self {
        let mut tail = [0; 2 * WIDEST];
        match text.as_bytes().last_chunk::<WIDEST>() {
            Some(last) => tail[..WIDEST].copy_from_slice(last),
            None => tail[WIDEST - text.len()..WIDEST].copy_from_slice(text.as_bytes()),
        }
        Self { text, tail }
    }

    /// The bytes from `offset` on, which is not past the end of the text.
    #[inline(always)]
    pub(super) fn window(&self, offset: usize) -> &Window {
        self.bytes_at(offset)
    }

    /// The same for any number of bytes up to 64.
    #[inline(always)]
    pub(super) fn bytes_at<const N: usize>(&self, offset: usize) -> &[u8; N] {
        if let Some(bytes) = self.text.as_bytes().get(offset..).and_then(<[u8]>::first_chunk) {
            return bytes;
        }
        crate::raw::unlikely();
        let start = (offset + WIDEST).wrapping_sub(self.text.len()).min(WIDEST);
        self.tail[start..].first_chunk().expect("enough bytes follow the middle")
    }
}
