//! A string that shares its memory with the input. Its bytes are always UTF-8.

use alloc::string::String;
use bytes::Bytes;
use core::{borrow::Borrow, fmt, hash::Hash, hash::Hasher, ops::Deref, str::Utf8Error};

/// An immutable string that is to `String` what [`Bytes`] is to `Vec<u8>`: cheap to clone, and `'static`.
///
/// [`Message::decode_shared`](crate::Message::decode_shared) makes one without a copy. It then keeps the whole input
/// alive.
///
/// ```
/// use tagwire::{Bytes, Message, SharedStr};
///
/// #[derive(Message)]
/// struct Note { #[field(1)] text: SharedStr }
///
/// let input = Bytes::from(b"\x0a\x02hi".to_vec());
/// let note = Note::decode_shared(input.clone())?;
/// assert_eq!(note.text, "hi");
/// assert_eq!(note.text.as_ptr(), input[2..].as_ptr());
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SharedStr(Bytes);

impl SharedStr {
    /// The empty string.
    pub const fn new() -> Self {
        Self(Bytes::new())
    }

    /// Holds `text` without a copy.
    pub const fn from_static(text: &'static str) -> Self {
        Self(Bytes::from_static(text.as_bytes()))
    }

    /// Holds `text`, which lies within `input`, without a copy.
    #[inline]
    pub(crate) fn within(input: &Bytes, text: &str) -> Self {
        Self(input.slice_ref(text.as_bytes()))
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        // SAFETY: each constructor takes a `str` or checks the bytes, and `Bytes` never change.
        unsafe { core::str::from_utf8_unchecked(&self.0) }
    }
}

impl Deref for SharedStr {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for SharedStr {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for SharedStr {
    fn borrow(&self) -> &str {
        self
    }
}

impl Hash for SharedStr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl From<&str> for SharedStr {
    fn from(text: &str) -> Self {
        Self(Bytes::copy_from_slice(text.as_bytes()))
    }
}

impl From<String> for SharedStr {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<SharedStr> for Bytes {
    fn from(text: SharedStr) -> Self {
        text.0
    }
}

impl TryFrom<Bytes> for SharedStr {
    type Error = Utf8Error;

    fn try_from(bytes: Bytes) -> Result<Self, Utf8Error> {
        core::str::from_utf8(&bytes)?;
        Ok(Self(bytes))
    }
}

macro_rules! compare_with {
    ($($type:ty),*) => {$(
        impl PartialEq<$type> for SharedStr {
            fn eq(&self, other: &$type) -> bool {
                self[..] == other[..]
            }
        }
    )*};
}

compare_with!(str, &str, String);

impl fmt::Debug for SharedStr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Display for SharedStr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
