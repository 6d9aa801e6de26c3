//! The set that finds a field or a oneof that is given twice in one message.

use alloc::vec::Vec;

/// A set of small numbers. It allocates only for a message with hundreds of fields.
pub(crate) struct Seen {
    first: [u64; 8],
    rest: Vec<u64>,
}

impl Seen {
    #[cfg(feature = "text")]
    #[inline(always)]
    pub(crate) const fn new() -> Self {
        Self { first: [0; 8], rest: Vec::new() }
    }

    /// The set of the numbers below 64 that have their bit in `bits`.
    #[cfg(feature = "json")]
    pub(crate) const fn from_bits(bits: u64) -> Self {
        Self { first: [bits, 0, 0, 0, 0, 0, 0, 0], rest: Vec::new() }
    }

    /// Adds `number`, and tells whether it is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, number: usize) -> bool {
        let (index, bit) = (number / 64, 1 << (number % 64));
        let word = if index < self.first.len() { &mut self.first[index] } else { self.later_word(index) };
        core::mem::replace(word, *word | bit) & bit == 0
    }

    #[cold]
    #[inline(never)]
    fn later_word(&mut self, index: usize) -> &mut u64 {
        let index = index - self.first.len();
        self.rest.resize(self.rest.len().max(index + 1), 0);
        &mut self.rest[index]
    }

    #[cfg(feature = "text")]
    pub(crate) fn contains(&self, number: usize) -> bool {
        self.first.iter().chain(&self.rest).nth(number / 64).is_some_and(|word| word & (1 << (number % 64)) != 0)
    }
}
