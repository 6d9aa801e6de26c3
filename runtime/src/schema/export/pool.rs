//! The constructors of a [`DescriptorPool`]. They are here, above the loader, because the official files that they
//! supply are exported from our own declarations.

use super::{Result, official_file};
use crate::DecodeOptions;
use crate::descriptor::{DescriptorPool, load};
use crate::well_known::descriptor::FileDescriptorSet;

impl DescriptorPool {
    /// Loads an encoded `FileDescriptorSet`, such as `protoc --include_imports --descriptor_set_out` writes. In a
    /// comment, a standard option or a default, bytes that are not UTF-8 become U+FFFD.
    ///
    /// It takes at most 256 MiB of memory and 64 times the length of `bytes`.
    ///
    /// ```
    /// use tagwire::reflect::DescriptorPool;
    ///
    /// // The file "f", with the message "M".
    /// let pool = DescriptorPool::decode(b"\x0a\x08\x0a\x01f\x22\x03\x0a\x01M")?;
    /// assert!(pool.message("M").is_some());
    /// # Ok::<(), tagwire::reflect::SchemaError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the bytes are not such a set, and as for [`new`](Self::new).
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::decode_within(bytes, bytes.len().saturating_mul(56).saturating_add(224 << 20))
    }

    /// [`decode`](Self::decode) with another limit on memory. Half of it is for the decoded set, and half for the
    /// descriptors. Copies of the input's strings, at most a few times its length, are not counted.
    ///
    /// ```
    /// use tagwire::reflect::{DescriptorPool, SchemaErrorKind};
    ///
    /// let error = DescriptorPool::decode_within(b"\x0a\x08\x0a\x01f\x22\x03\x0a\x01M", 100).unwrap_err();
    /// assert_eq!(error.kind(), SchemaErrorKind::TooLarge);
    /// ```
    ///
    /// # Errors
    ///
    /// As for `decode`.
    pub fn decode_within(bytes: &[u8], max_memory: usize) -> Result<Self> {
        let set = load::decode_set(bytes, &DecodeOptions::new().max_memory(max_memory / 2))?;
        load::load(set, Some(max_memory / 2), official_file)
    }

    /// Loads files in proto2, proto3 and editions 2023 and 2024, in any order.
    ///
    /// A file may appear twice if both copies are equal. The files of the well-known types, and `descriptor.proto`,
    /// are supplied if they are imported but missing.
    ///
    /// ```
    /// use tagwire::reflect::{DescriptorPool, Schema};
    ///
    /// let pool = DescriptorPool::new(Schema::of::<tagwire::well_known::Duration>().to_descriptor_set()?)?;
    /// assert!(pool.file("google/protobuf/duration.proto").is_some());
    /// # Ok::<(), tagwire::reflect::SchemaError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the schema is invalid: a missing import or type, a name or number used twice, a bad default, and so on. The
    /// error names the file and the declaration. Also if messages nest more than 64 deep, if a full name has more than
    /// 65,536 bytes or 160 parts, or if the descriptors would take more than 128 MiB and 32 times the set's encoded
    /// length.
    pub fn new(set: FileDescriptorSet) -> Result<Self> {
        load::load(set, None, official_file)
    }
}
