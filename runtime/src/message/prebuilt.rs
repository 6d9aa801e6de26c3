//! The code for fields of the usual types, compiled here once. An unoptimised build reuses the generic code that its
//! dependencies have, so a user's crate does not compile this again after each edit.

use crate::{DecodeError, Message};
use alloc::{collections::BTreeMap, string::String, vec::Vec};

/// A field of each shape.
#[derive(Message)]
#[message(no_builder)]
struct Shapes<T> {
    #[field(1)]
    bare: T,
    #[field(2)]
    optional: Option<T>,
    #[field(3)]
    repeated: Vec<T>,
}

#[derive(Message)]
#[message(no_builder)]
struct Usual(
    #[field(1)] Shapes<bool>,
    #[field(2)] Shapes<i32>,
    #[field(3)] Shapes<i64>,
    #[field(4)] Shapes<u32>,
    #[field(5)] Shapes<u64>,
    #[field(6)] Shapes<f32>,
    #[field(7)] Shapes<f64>,
    #[field(8)] Shapes<String>,
    #[field(9)] Shapes<Vec<u8>>,
    #[field(10)] BTreeMap<String, String>,
    #[cfg(feature = "std")]
    #[field(11)]
    std::collections::HashMap<String, String>,
);

/// Nothing calls this. It is public so that it is compiled.
pub fn prebuilt(bytes: &[u8]) -> Result<Vec<u8>, DecodeError> {
    Ok(Usual::decode(bytes)?.encode_to_vec())
}
