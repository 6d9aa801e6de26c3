//! The output of the printer: a `Vec` that starts small and, like any other, aborts rather than fail to grow.

use alloc::string::String;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::num::NonZeroUsize;
use core::ops::{Deref, DerefMut};

pub(in crate::json) struct Buffer(Vec<u8>);

impl Buffer {
    pub(in crate::json) fn new() -> Self {
        Self(Vec::new())
    }

    pub(in crate::json) fn into_string(self) -> String {
        String::from_utf8(self.0).expect("JSON made of strings is UTF-8")
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl jiter::JsonBuffer for Buffer {
    type Error = Infallible;

    const MIN_LEN: usize = 256;
    /// The writer fills room with zeros before it uses it, so it takes no more at once than stays in the cache.
    const MAX_STEP: NonZeroUsize = NonZeroUsize::new(8 << 10).unwrap();

    #[inline]
    fn extend_zeroed(&mut self, len: usize) -> Result<(), Infallible> {
        self.0.resize(len, 0);
        Ok(())
    }

    #[inline]
    fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    #[inline]
    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}
