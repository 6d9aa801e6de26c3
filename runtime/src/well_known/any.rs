//! `google/protobuf/any.proto`: a message whose type is known only at run time.

use alloc::{string::String, vec::Vec};

messages! {
    /// An encoded message of any type, together with the name of that type.
    #[derive(Eq, Hash)]
    pub struct Any {
        /// Ends in a slash and the type's full name: `type.googleapis.com/google.protobuf.Duration`.
        #[field(1)] type_url: String => &'a str,
        /// The message in the binary format.
        #[field(2)] value: Vec<u8> => &'a [u8],
    }
}
