//! Positions in .proto files and in generated code.

use alloc::vec::Vec;

use crate::{Message, UnknownFields};

/// Where the parts of a file were in its text, and their comments.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder, extensions(536000000))]
pub struct SourceCodeInfo {
    /// One entry for each part.
    #[field(1)]
    pub location: Vec<source_code_info::Location>,
    /// Extensions, and fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`SourceCodeInfo`].
pub mod source_code_info {
    use alloc::{string::String, vec::Vec};

    use crate::{Message, UnknownFields};

    /// The position and comments of one part of a file.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "SourceCodeInfo.Location", no_builder)]
    pub struct Location {
        /// The way to the part from the `FileDescriptorProto`: field numbers, each list's followed by an index.
        #[field(1)]
        pub path: Vec<i32>,
        /// Start line, start column, end line (left out if the same) and end column, from 0.
        #[field(2)]
        pub span: Vec<i32>,
        /// The comment just before it.
        #[field(3)]
        pub leading_comments: Option<String>,
        /// The comment just after it.
        #[field(4)]
        pub trailing_comments: Option<String>,
        /// Earlier comments that blank lines set apart from it.
        #[field(6)]
        pub leading_detached_comments: Vec<String>,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}

/// Links from generated code back to its schema.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct GeneratedCodeInfo {
    /// The links.
    #[field(1)]
    pub annotation: Vec<generated_code_info::Annotation>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`GeneratedCodeInfo`].
pub mod generated_code_info {
    use alloc::{string::String, vec::Vec};

    use crate::{Message, UnknownFields};

    /// A link from a stretch of generated code to a part of a .proto file.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "GeneratedCodeInfo.Annotation", no_builder)]
    pub struct Annotation {
        /// The part, as in a source location.
        #[field(1)]
        pub path: Vec<i32>,
        /// The .proto file.
        #[field(2)]
        pub source_file: Option<String>,
        /// The offset of the first byte of the code.
        #[field(3)]
        pub begin: Option<i32>,
        /// The offset just past its last byte.
        #[field(4)]
        pub end: Option<i32>,
        /// What the code does to the part.
        #[field(5)]
        pub semantic: Option<annotation::Semantic>,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// The types nested in [`Annotation`].
    pub mod annotation {
        use crate::Enumeration;

        /// What generated code does to the part that it came from.
        #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[enumeration(package = "google.protobuf", name = "GeneratedCodeInfo.Annotation.Semantic", closed)]
        #[non_exhaustive]
        pub enum Semantic {
            /// Nothing, or nothing known.
            None = 0,
            /// It changes it.
            Set = 1,
            /// It hands out a reference to it.
            Alias = 2,
        }
    }
}
