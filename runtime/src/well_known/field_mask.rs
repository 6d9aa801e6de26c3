//! `google/protobuf/field_mask.proto`: a selection of fields.

use alloc::{string::String, vec::Vec};

messages! {
    /// Selects the fields of a message that a call should read or update.
    #[derive(Eq, Hash)]
    pub struct FieldMask {
        /// One path for each selected field: protobuf field names joined by dots, such as `disk_spec.boot_disk_type`.
        #[field(1)] paths: Vec<String> => &'a [&'a str],
    }
}
