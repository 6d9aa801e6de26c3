//! Short copies, without the call that `memcpy` costs.

use alloc::{string::String, vec::Vec};

/// Copies of fewer bytes than this are short.
pub(crate) const SHORT: usize = 0x80;

/// A capacity of at least `wanted` bytes, which doubles as that grows, for a buffer that is often copied out.
///
/// The copy is likely to be allocated just after the buffer. Were that a whole number of pages long, the two would
/// start at nearly the same place in a page, and some processors then copy ten times slower.
pub(crate) fn scratch_capacity(wanted: usize) -> usize {
    wanted.checked_next_power_of_two().map_or(wanted, |power| power.saturating_add(power.min(4096) / 2))
}

/// Where four moves of `size` bytes start. They overlap to cover any `len` from `size` to four times that, so there are
/// few branches to mispredict. None ends past `len`, which is at least `size`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn four_starts(len: usize, size: usize) -> [usize; 4] {
    let last = len - size;
    [0, last.min(size), last.saturating_sub(size), last]
}

/// Copies `from`, which is short, to `to`.
///
/// # Safety
///
/// `to` can be written for `from.len()` bytes, none of which are in `from`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) unsafe fn copy_short(from: &[u8], to: *mut u8) {
    debug_assert!(from.len() < SHORT);
    macro_rules! four_moves {
        ($size:literal) => {{
            for start in four_starts(from.len(), $size) {
                // SAFETY: the length is at least the size, so the move ends within both.
                unsafe { to.add(start).copy_from_nonoverlapping(from.as_ptr().add(start), $size) };
            }
        }};
    }
    match from.len() {
        4..=16 => four_moves!(4),
        17..=64 => four_moves!(16),
        65.. => four_moves!(32),
        0 => {}
        len => {
            for place in [0, len / 2, len - 1] {
                // SAFETY: the place is below the length.
                unsafe { to.add(place).write(from[place]) };
            }
        }
    }
}

/// Replaces the content of `list`, which has the room, with `bytes`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn overwrite(list: &mut Vec<u8>, bytes: &[u8]) {
    assert!(bytes.len() <= list.capacity(), "room was reserved");
    if bytes.len() < SHORT {
        // SAFETY: there is room, and nothing else can borrow it.
        unsafe { copy_short(bytes, list.as_mut_ptr()) };
    } else {
        super::pages::expect_filling(list.as_ptr(), list.capacity());
        // SAFETY: the same.
        unsafe { list.as_mut_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
    // SAFETY: those bytes were just written.
    unsafe { list.set_len(bytes.len()) };
}

/// A string or bytes that copies its content quickly when that is short.
pub(crate) trait CopyFrom: core::ops::Deref {
    /// A new one that holds `content`.
    fn filled(content: &Self::Target) -> Self;

    /// Replaces its content, in its own memory if that is enough.
    fn copy_from(&mut self, content: &Self::Target);
}

impl CopyFrom for Vec<u8> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filled(content: &[u8]) -> Self {
        let mut new = Self::with_capacity(content.len());
        overwrite(&mut new, content);
        new
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy_from(&mut self, content: &[u8]) {
        if self.capacity() < content.len() {
            *self = Self::with_capacity(content.len());
        }
        overwrite(self, content);
    }
}

impl CopyFrom for String {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filled(content: &str) -> Self {
        // SAFETY: the bytes are those of a `str`.
        unsafe { Self::from_utf8_unchecked(Vec::filled(content.as_bytes())) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy_from(&mut self, content: &str) {
        // SAFETY: the bytes end up as those of a `str`. A panic leaves the old ones, or none.
        unsafe { self.as_mut_vec() }.copy_from(content.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_length_is_copied_whole_into_any_room() {
        let bytes: Vec<u8> = (1..=200).collect();
        for (len, room) in (0..200).flat_map(|len| [(len, len / 2), (len, len), (len, 256)]) {
            let mut list = alloc::vec![0xff; room];
            list.copy_from(&bytes[..len]);
            assert_eq!((&*list, &*Vec::filled(&bytes[..len])), (&bytes[..len], &bytes[..len]));
        }
    }
}
