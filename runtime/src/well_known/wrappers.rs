//! `google/protobuf/wrappers.proto`: each scalar as a message, which is how older proto3 schemas gave it presence.

use alloc::{string::String, vec::Vec};

messages! {
    /// A message that holds one `double`.
    pub struct DoubleValue {
        /// What it holds.
        #[field(1)] value: f64 => f64,
    }

    /// A message that holds one `float`.
    pub struct FloatValue {
        /// What it holds.
        #[field(1)] value: f32 => f32,
    }

    /// A message that holds one `int64`.
    #[derive(Eq, Hash)]
    pub struct Int64Value {
        /// What it holds.
        #[field(1)] value: i64 => i64,
    }

    /// A message that holds one `uint64`.
    #[derive(Eq, Hash)]
    pub struct UInt64Value {
        /// What it holds.
        #[field(1)] value: u64 => u64,
    }

    /// A message that holds one `int32`.
    #[derive(Eq, Hash)]
    pub struct Int32Value {
        /// What it holds.
        #[field(1)] value: i32 => i32,
    }

    /// A message that holds one `uint32`.
    #[derive(Eq, Hash)]
    pub struct UInt32Value {
        /// What it holds.
        #[field(1)] value: u32 => u32,
    }

    /// A message that holds one `bool`.
    #[derive(Eq, Hash)]
    pub struct BoolValue {
        /// What it holds.
        #[field(1)] value: bool => bool,
    }

    /// A message that holds one `string`.
    #[derive(Eq, Hash)]
    pub struct StringValue {
        /// What it holds.
        #[field(1)] value: String => &'a str,
    }

    /// A message that holds one `bytes`.
    #[derive(Eq, Hash)]
    pub struct BytesValue {
        /// What it holds.
        #[field(1)] value: Vec<u8> => &'a [u8],
    }
}
