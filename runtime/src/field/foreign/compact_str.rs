//! `CompactString`: a string that holds up to 24 bytes without allocating.

use crate::field::AsValue;
use crate::field::buffer::{Buffer, Buffers};
use crate::field::convert::conversions;
use crate::field::encoding::{As, NoOption};
use alloc::string::String;
use bytes::Bytes;
use compact_str::CompactString;

impl<P: NoOption> AsValue<As<P>> for CompactString {
    type Codec = Buffers;
}

impl<'de> Buffer<'de> for CompactString {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_input(content: &'de str, _: Option<&Bytes>) -> Self {
        Self::new(content)
    }
}

conversions!(|text| text.into(); [] &'a str, [] &'a String, [] String => CompactString);
conversions!(|text| text.clone(); [] &'a CompactString => CompactString);
