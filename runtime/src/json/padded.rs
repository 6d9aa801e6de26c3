//! Text that can be searched a whole window at a time, even at its end.

use crate::raw::window::Window;

const WIDTH: usize = size_of::<Window>();

/// A text, followed as it were by zeros.
pub(super) struct Padded<'t> {
    pub(super) text: &'t str,
    /// The last bytes of the text, which end at the middle, and zeros.
    tail: [u8; 2 * WIDTH],
}

impl<'t> Padded<'t> {
    #[inline(always)]
    pub(super) fn new(text: &'t str) -> Self {
        let mut tail = [0; 2 * WIDTH];
        match text.as_bytes().last_chunk::<WIDTH>() {
            Some(last) => tail[..WIDTH].copy_from_slice(last),
            None => tail[WIDTH - text.len()..WIDTH].copy_from_slice(text.as_bytes()),
        }
        Self { text, tail }
    }

    /// The bytes from `offset` on, which is not past the end of the text.
    #[inline(always)]
    pub(super) fn window(&self, offset: usize) -> &Window {
        let end = offset.wrapping_add(WIDTH);
        if let Some(window) = self.text.as_bytes().get(offset..end).and_then(<[u8]>::first_chunk) {
            return window;
        }
        crate::raw::unlikely();
        self.tail[end.wrapping_sub(self.text.len()).min(WIDTH)..].first_chunk().expect("a window follows the middle")
    }
}
