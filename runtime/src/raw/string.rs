//! Makes a `String` of bytes with no copy, and with a quicker check than the standard library's.

use alloc::string::String;
use alloc::vec::Vec;

/// `bytes` as a string, if they are UTF-8.
pub(crate) fn from_utf8(bytes: Vec<u8>) -> Option<String> {
    simdutf8::basic::from_utf8(&bytes).ok()?;
    // SAFETY: they have just been checked.
    Some(unsafe { String::from_utf8_unchecked(bytes) })
}
