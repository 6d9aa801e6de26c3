//! A field's JSON name as it stands in compact JSON, made once with the descriptor, for printing and matching.

use crate::raw::window::{Window, same};

/// `"name":`, padded to a fixed size. `len` is zero if the name is too long, or would need an escape.
#[derive(Clone, Copy)]
pub(crate) struct JsonKey {
    pub(crate) len: u8,
    pub(crate) text: [u8; 48],
}

impl JsonKey {
    pub(crate) const fn new(name: &str) -> Self {
        let (mut key, mut rest, mut len) = (Self { len: 0, text: [b'"'; 48] }, name.as_bytes(), 1);
        while let [byte, after @ ..] = rest {
            if len == 46 || matches!(byte, ..b' ' | b'"' | b'\\') {
                return key;
            }
            key.text[len] = *byte;
            (rest, len) = (after, len + 1);
        }
        key.text[len + 1] = b':';
        key.len = len as u8 + 2;
        key
    }

    /// Whether `window` has the first bytes of this key. Most keys differ in them.
    #[inline(always)]
    pub(crate) fn may_start(&self, window: &Window) -> bool {
        // No key is shorter than this.
        window.first_chunk::<4>() == self.text.first_chunk()
    }

    /// Whether `window` starts with this key, or is all the start of it.
    #[inline(always)]
    pub(crate) fn starts(&self, window: &Window) -> bool {
        let head = self.text.first_chunk().expect("a key has room for a window");
        let same = (u64::from(same(window, head)) + 1).trailing_zeros() as usize;
        self.len > 0 && same >= window.len().min(self.len.into())
    }

    /// Whether `input` has the last bytes of this key, which is longer than a window.
    #[inline(always)]
    pub(crate) fn ends_in(&self, input: &[u8]) -> bool {
        let end = |text: &[u8]| text.get(..self.len.into())?.last_chunk::<16>().copied();
        end(input).is_some_and(|found| Some(found) == end(&self.text))
    }
}
