//! What JSON needs of a field at each value: its key as it stands in compact JSON, and a few facts.
//!
//! A message's keys are in a table of their own with a cache line each, as a whole `FieldDef` is four times that size.

use super::Shape;
use super::def::{FieldDef, KindDef};
use crate::raw::window::{Window, same};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct JsonKey {
    /// `"name":`, padded to a fixed size.
    pub(crate) text: [u8; 48],
    /// The length of that. It is zero if the name is too long, or would need an escape.
    pub(crate) len: u8,
    pub(crate) is_map: bool,
    pub(crate) is_enum: bool,
    pub(crate) is_required: bool,
    /// The index of the field's oneof.
    pub(crate) oneof: Option<u32>,
}

impl JsonKey {
    pub(crate) const BLANK: Self =
        Self { text: [b'"'; 48], len: 0, is_map: false, is_enum: false, is_required: false, oneof: None };

    /// The key of `field`, whose JSON name is `name`.
    pub(crate) const fn new(field: &FieldDef, name: &str) -> Self {
        let mut key = Self {
            is_map: matches!(field.shape, Shape::Map { .. }),
            is_enum: matches!(field.kind, KindDef::Enum(_)),
            is_required: matches!(field.shape, Shape::Required),
            oneof: field.oneof,
            ..Self::BLANK
        };
        let (mut rest, mut len) = (name.as_bytes(), 1);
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
        let same = (!same(window, head)).trailing_zeros() as usize;
        // A length of zero wraps round, and so never matches.
        usize::from(self.len).wrapping_sub(1) < same || (same == window.len() && self.len > 0)
    }

    /// Whether `input` has the last bytes of this key, which is longer than a window.
    #[inline(always)]
    pub(crate) fn ends_in(&self, input: &[u8]) -> bool {
        let end = |text: &[u8]| text.get(..self.len.into())?.last_chunk::<16>().copied();
        end(input).is_some_and(|found| Some(found) == end(&self.text))
    }
}
