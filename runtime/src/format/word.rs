//! Searching text eight bytes at a time.

/// Eight bytes of text, to search at once. A search marks its first hit exactly, and may mark false ones after it.
#[derive(Clone, Copy)]
pub(crate) struct Word(u64);

const ONES: u64 = u64::MAX / 0xff;

impl Word {
    #[inline(always)]
    pub(crate) fn new(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }

    /// Marks the bytes that are less than `limit`, which is at most 128.
    #[inline(always)]
    pub(crate) fn below(self, limit: u8) -> u64 {
        self.0.wrapping_sub(ONES * u64::from(limit)) & !self.0 & (ONES << 7)
    }

    /// Marks the bytes that equal `byte`.
    #[inline(always)]
    pub(crate) fn equal(self, byte: u8) -> u64 {
        Self(self.other_than(byte)).below(1)
    }

    /// Marks the bytes that differ from `byte`.
    #[inline(always)]
    pub(crate) fn other_than(self, byte: u8) -> u64 {
        self.0 ^ (ONES * u64::from(byte))
    }

    /// Marks the bytes that are not ASCII.
    #[cfg(feature = "text")]
    #[inline(always)]
    pub(crate) fn high(self) -> u64 {
        self.0 & (ONES << 7)
    }
}

/// The length of the run at the start of `bytes` that `marks` leaves unmarked. It must mark `stop`.
#[inline(always)]
pub(crate) fn run_length(bytes: &[u8], stop: u8, marks: impl Fn(Word) -> u64) -> usize {
    let mut rest = bytes;
    let found = loop {
        let Some((word, after)) = rest.split_first_chunk() else {
            let mut last = [stop; 8];
            last.iter_mut().zip(rest).for_each(|(slot, byte)| *slot = *byte);
            break marks(Word::new(last));
        };
        match marks(Word::new(*word)) {
            0 => rest = after,
            found => break found,
        }
    };
    bytes.len() - rest.len() + (found.trailing_zeros() / 8) as usize
}
