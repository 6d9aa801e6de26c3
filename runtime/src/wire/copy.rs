//! Short copies, without the call that `memcpy` costs.

use alloc::{string::String, vec::Vec};

/// Copies of fewer bytes than this are short.
pub(super) const SHORT: usize = 0x80;

/// Copies `from`, which is short, to `to`.
///
/// # Safety
///
/// `to` can be written for `from.len()` bytes, none of which are in `from`.
#[inline(always)]
pub(super) unsafe fn copy_short(from: &[u8], to: *mut u8) {
    debug_assert!(from.len() < SHORT);
    /// Four overlapping moves cover any length from `N` to `4 * N`, so there are few branches to mispredict.
    macro_rules! four_moves {
        ($size:literal) => {{
            let last = from.len() - $size;
            for start in [0, last.min($size), last.saturating_sub($size), last] {
                // SAFETY: `start` is at most `last`, so the move ends within both.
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

/// Appends `bytes` to `list`.
#[inline(always)]
pub(crate) fn append(list: &mut Vec<u8>, bytes: &[u8]) {
    let len = list.len();
    if bytes.len() >= SHORT || bytes.len() > list.capacity() - len {
        return list.extend_from_slice(bytes);
    }
    // SAFETY: there is room, and nothing else can borrow it.
    unsafe { copy_short(bytes, list.spare_capacity_mut().as_mut_ptr().cast()) };
    // SAFETY: those bytes were just written.
    unsafe { list.set_len(len + bytes.len()) };
}

/// A string or bytes whose content can be replaced in its own memory.
pub(crate) trait Refill: core::ops::Deref {
    fn refill(&mut self, content: &Self::Target);
}

impl Refill for Vec<u8> {
    #[inline(always)]
    fn refill(&mut self, content: &[u8]) {
        self.clear();
        append(self, content);
    }
}

impl Refill for String {
    #[inline(always)]
    fn refill(&mut self, content: &str) {
        // SAFETY: the bytes end up as those of a `str`, or empty if growing panics.
        unsafe { self.as_mut_vec() }.refill(content.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appending_copies_each_length_and_nothing_more() {
        let bytes: Vec<u8> = (1..=200).collect();
        for (len, room) in (0..200).flat_map(|len| [(len, len / 2), (len, len), (len, 256)]) {
            let mut list = Vec::with_capacity(1 + room);
            list.push(0xff);
            append(&mut list, &bytes[..len]);
            assert_eq!(list.split_first(), Some((&0xff, &bytes[..len])));
        }
    }
}
