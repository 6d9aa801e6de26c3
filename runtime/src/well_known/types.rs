//! `google/protobuf/type.proto` and `source_context.proto`: messages and enums, described as data.
//!
//! `Option` here is protobuf's message, so Rust's is written out in full.

use alloc::{string::String, vec::Vec};

use super::Any;
use crate::{Enumeration, Open};

messages! {
    /// Describes a message type.
    #[derive(Eq, Hash)]
    pub struct Type {
        /// The type's full name, with its package.
        #[field(1)] name: String => &'a str,
        /// Its fields.
        #[field(2)] fields: Vec<Field> => &'a [Field<'a>],
        /// The names of its oneofs.
        #[field(3)] oneofs: Vec<String> => &'a [&'a str],
        /// The options set on it.
        #[field(4)] options: Vec<Option> => &'a [Option<'a>],
        /// Where it is declared.
        #[field(5)] source_context: core::option::Option<SourceContext> => core::option::Option<SourceContext<'a>>,
        /// The syntax of its file.
        #[field(6)] syntax: Open<Syntax> => Open<Syntax>,
        /// The edition of its file, when `syntax` is `Editions`.
        #[field(7)] edition: String => &'a str,
    }

    /// Describes one field of a message type.
    #[derive(Eq, Hash)]
    pub struct Field {
        /// What sort of value the field holds.
        #[field(1)] kind: Open<field::Kind> => Open<field::Kind>,
        /// How many values it holds.
        #[field(2)] cardinality: Open<field::Cardinality> => Open<field::Cardinality>,
        /// Its field number.
        #[field(3)] number: i32 => i32,
        /// Its name.
        #[field(4)] name: String => &'a str,
        /// The URL of its type, for a message or an enum.
        #[field(6)] type_url: String => &'a str,
        /// The place of its oneof in `Type::oneofs`, counted from 1; or 0 outside any oneof.
        #[field(7)] oneof_index: i32 => i32,
        /// Whether it is written packed.
        #[field(8)] packed: bool => bool,
        /// The options set on it.
        #[field(9)] options: Vec<Option> => &'a [Option<'a>],
        /// Its name in JSON.
        #[field(10)] json_name: String => &'a str,
        /// Its declared default, as text.
        #[field(11)] default_value: String => &'a str,
    }

    /// Describes an enum.
    #[derive(Eq, Hash)]
    pub struct Enum {
        /// The enum's name.
        #[field(1)] name: String => &'a str,
        /// Its values.
        #[field(2)] enumvalue: Vec<EnumValue> => &'a [EnumValue<'a>],
        /// The options set on it.
        #[field(3)] options: Vec<Option> => &'a [Option<'a>],
        /// Where it is declared.
        #[field(4)] source_context: core::option::Option<SourceContext> => core::option::Option<SourceContext<'a>>,
        /// The syntax of its file.
        #[field(5)] syntax: Open<Syntax> => Open<Syntax>,
        /// The edition of its file, when `syntax` is `Editions`.
        #[field(6)] edition: String => &'a str,
    }

    /// Describes one value of an enum.
    #[derive(Eq, Hash)]
    pub struct EnumValue {
        /// The value's name.
        #[field(1)] name: String => &'a str,
        /// Its number.
        #[field(2)] number: i32 => i32,
        /// The options set on it.
        #[field(3)] options: Vec<Option> => &'a [Option<'a>],
    }

    /// One option that a schema sets on a message, a field, an enum or a service.
    #[derive(Eq, Hash)]
    pub struct Option {
        /// The short name of a built-in option, or the full name of a custom one.
        #[field(1)] name: String => &'a str,
        /// What it is set to. A scalar comes in its wrapper type, and an enum in `Int32Value`.
        #[field(2)] value: core::option::Option<Any> => core::option::Option<Any<'a>>,
    }

    /// Says where something is declared.
    #[derive(Eq, Hash)]
    pub struct SourceContext {
        /// The .proto file, as an `import` would name it.
        #[field(1)] file_name: String => &'a str,
    }

    borrowed:
    use crate::Open;
    use crate::well_known::{Syntax, borrowed::Any, field};
}

/// The dialect of a .proto file.
#[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[enumeration(package = "google.protobuf")]
pub enum Syntax {
    /// `syntax = "proto2"`.
    #[default]
    #[value(name = "SYNTAX_PROTO2")]
    Proto2 = 0,
    /// `syntax = "proto3"`.
    #[value(name = "SYNTAX_PROTO3")]
    Proto3 = 1,
    /// An edition, which a field beside this one names.
    #[value(name = "SYNTAX_EDITIONS")]
    Editions = 2,
}

/// The types nested in [`Field`].
pub mod field {
    use crate::Enumeration;

    /// What sort of value a field holds.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.protobuf", name = "Field.Kind")]
    pub enum Kind {
        /// Not stated.
        #[default]
        #[value(name = "TYPE_UNKNOWN")]
        Unknown = 0,
        /// `double`.
        #[value(name = "TYPE_DOUBLE")]
        Double = 1,
        /// `float`.
        #[value(name = "TYPE_FLOAT")]
        Float = 2,
        /// `int64`.
        #[value(name = "TYPE_INT64")]
        Int64 = 3,
        /// `uint64`.
        #[value(name = "TYPE_UINT64")]
        Uint64 = 4,
        /// `int32`.
        #[value(name = "TYPE_INT32")]
        Int32 = 5,
        /// `fixed64`.
        #[value(name = "TYPE_FIXED64")]
        Fixed64 = 6,
        /// `fixed32`.
        #[value(name = "TYPE_FIXED32")]
        Fixed32 = 7,
        /// `bool`.
        #[value(name = "TYPE_BOOL")]
        Bool = 8,
        /// `string`.
        #[value(name = "TYPE_STRING")]
        String = 9,
        /// A message between a start tag and an end tag.
        #[value(name = "TYPE_GROUP")]
        Group = 10,
        /// A message behind a length.
        #[value(name = "TYPE_MESSAGE")]
        Message = 11,
        /// `bytes`.
        #[value(name = "TYPE_BYTES")]
        Bytes = 12,
        /// `uint32`.
        #[value(name = "TYPE_UINT32")]
        Uint32 = 13,
        /// An enum.
        #[value(name = "TYPE_ENUM")]
        Enum = 14,
        /// `sfixed32`.
        #[value(name = "TYPE_SFIXED32")]
        Sfixed32 = 15,
        /// `sfixed64`.
        #[value(name = "TYPE_SFIXED64")]
        Sfixed64 = 16,
        /// `sint32`.
        #[value(name = "TYPE_SINT32")]
        Sint32 = 17,
        /// `sint64`.
        #[value(name = "TYPE_SINT64")]
        Sint64 = 18,
    }

    /// How many values a field holds.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.protobuf", name = "Field.Cardinality")]
    pub enum Cardinality {
        /// Not stated.
        #[default]
        #[value(name = "CARDINALITY_UNKNOWN")]
        Unknown = 0,
        /// None or one.
        #[value(name = "CARDINALITY_OPTIONAL")]
        Optional = 1,
        /// Exactly one.
        #[value(name = "CARDINALITY_REQUIRED")]
        Required = 2,
        /// Any number.
        #[value(name = "CARDINALITY_REPEATED")]
        Repeated = 3,
    }
}
