//! buffa's generated types with the inline strings that tagwire's have.

use std::ops::Deref;

use bench_harness::Task;
use buffa::{DecodeError, Message, ProtoString, WirePayload};
use compact_str::CompactString;

include!(env!("BENCH_TYPES"));

/// buffa needs a type of this crate's own to implement its trait on.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inline(CompactString);

impl ProtoString for Inline {
    #[inline]
    fn from_wire(payload: WirePayload<'_>) -> Result<Self, DecodeError> {
        payload.to_str().map(Inline::from)
    }
}

impl Deref for Inline {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Inline {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl From<String> for Inline {
    fn from(text: String) -> Self {
        Inline(text.into())
    }
}

impl From<&str> for Inline {
    fn from(text: &str) -> Self {
        Inline(text.into())
    }
}

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), task.decoding(Root::decode_from_slice, Root::encode_to_vec));
}
