//! A field's JSON name as it stands in compact JSON, made once with the descriptor, for printing and matching.

/// `"name":`, padded to a fixed size. `len` is zero if the name is too long, or would need an escape.
#[derive(Clone, Copy)]
pub(crate) struct JsonKey {
    pub(crate) len: u8,
    pub(crate) text: [u8; 48],
}

impl JsonKey {
    pub(super) const fn new(name: &str) -> Self {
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

    /// Whether `input` starts with this key.
    #[inline(always)]
    pub(crate) fn starts(&self, input: &[u8]) -> bool {
        #[inline(always)]
        fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
            left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
        }
        let len = usize::from(self.len);
        // Most keys differ in length, which puts the colon elsewhere.
        let (Some(input @ [.., b':']), Some(key)) = (input.get(..len), self.text.get(..len)) else { return false };
        match len {
            4..8 => same_ends::<4>(input, key),
            8..16 => same_ends::<8>(input, key),
            16..=32 => same_ends::<16>(input, key),
            _ => input == key,
        }
    }
}
