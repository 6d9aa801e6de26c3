//! Messages, enums and their members.

use alloc::{boxed::Box, string::String, vec::Vec};

use super::{EnumOptions, EnumValueOptions, FieldOptions, MessageOptions, OneofOptions};
use crate::{Enumeration, Message, UnknownFields};

/// A message type.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct DescriptorProto {
    /// Its name, without its scope.
    #[field(1)]
    pub name: Option<String>,
    /// Its own fields, in declaration order.
    #[field(2)]
    pub field: Vec<FieldDescriptorProto>,
    /// Extensions that are declared in its scope, whatever they extend.
    #[field(6)]
    pub extension: Vec<FieldDescriptorProto>,
    /// Messages declared inside it, with the entries of its maps.
    #[field(3)]
    pub nested_type: Vec<DescriptorProto>,
    /// Enums declared inside it.
    #[field(4)]
    pub enum_type: Vec<EnumDescriptorProto>,
    /// The numbers that it leaves to extensions.
    #[field(5)]
    pub extension_range: Vec<descriptor_proto::ExtensionRange>,
    /// Its oneofs; those invented for proto3 `optional` fields come last.
    #[field(8)]
    pub oneof_decl: Vec<OneofDescriptorProto>,
    /// Its options.
    #[field(7)]
    pub options: Option<Box<MessageOptions>>,
    /// Numbers that no field may have.
    #[field(9)]
    pub reserved_range: Vec<descriptor_proto::ReservedRange>,
    /// Names that no field may have.
    #[field(10)]
    pub reserved_name: Vec<String>,
    /// Whether other files may use it.
    #[field(11)]
    pub visibility: Option<SymbolVisibility>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`DescriptorProto`].
pub mod descriptor_proto {
    use alloc::boxed::Box;

    use crate::well_known::descriptor::ExtensionRangeOptions;
    use crate::{Message, UnknownFields};

    /// A run of numbers for extensions.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "DescriptorProto.ExtensionRange", no_builder)]
    pub struct ExtensionRange {
        /// The first number.
        #[field(1)]
        pub start: Option<i32>,
        /// One past the last number.
        #[field(2)]
        pub end: Option<i32>,
        /// Its options.
        #[field(3)]
        pub options: Option<Box<ExtensionRangeOptions>>,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// A run of reserved field numbers.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "DescriptorProto.ReservedRange", no_builder)]
    pub struct ReservedRange {
        /// The first number.
        #[field(1)]
        pub start: Option<i32>,
        /// One past the last number.
        #[field(2)]
        pub end: Option<i32>,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}

/// A field or an extension.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct FieldDescriptorProto {
    /// Its name, without its scope.
    #[field(1)]
    pub name: Option<String>,
    /// The field number.
    #[field(3)]
    pub number: Option<i32>,
    /// How many values it holds.
    #[field(4)]
    pub label: Option<field_descriptor_proto::Label>,
    /// The type of its values. It may be unset when `type_name` is set.
    #[field(5)]
    pub r#type: Option<field_descriptor_proto::Type>,
    /// The message or enum: a full name after a dot, or else a name relative to the field's scope.
    #[field(6)]
    pub type_name: Option<String>,
    /// For an extension, the message that it extends, named as in `type_name`.
    #[field(2)]
    pub extendee: Option<String>,
    /// The default as text: a number, `true` or `false`, an enum value's name, a string as it is, or bytes with C
    /// escapes.
    #[field(7)]
    pub default_value: Option<String>,
    /// Its oneof, as an index into the message's `oneof_decl`.
    #[field(9)]
    pub oneof_index: Option<i32>,
    /// Its key in JSON.
    #[field(10)]
    pub json_name: Option<String>,
    /// Its options.
    #[field(8)]
    pub options: Option<Box<FieldOptions>>,
    /// Whether proto3 declares it `optional`, which also puts it alone in an invented oneof.
    #[field(17)]
    pub proto3_optional: Option<bool>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`FieldDescriptorProto`].
pub mod field_descriptor_proto {
    use crate::Enumeration;

    /// The type of a field's values.
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FieldDescriptorProto.Type", closed)]
    #[non_exhaustive]
    pub enum Type {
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
        /// A message after its length.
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
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[enumeration(package = "google.protobuf", name = "FieldDescriptorProto.Label", closed)]
    #[non_exhaustive]
    pub enum Label {
        /// At most one.
        #[value(name = "LABEL_OPTIONAL")]
        Optional = 1,
        /// Any number.
        #[value(name = "LABEL_REPEATED")]
        Repeated = 3,
        /// Exactly one. Editions say this with a feature.
        #[value(name = "LABEL_REQUIRED")]
        Required = 2,
    }
}

/// A oneof. Its members point to it by index.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct OneofDescriptorProto {
    /// Its name, without its scope.
    #[field(1)]
    pub name: Option<String>,
    /// Its options.
    #[field(2)]
    pub options: Option<Box<OneofOptions>>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// An enum type.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct EnumDescriptorProto {
    /// Its name, without its scope.
    #[field(1)]
    pub name: Option<String>,
    /// The values, in declaration order.
    #[field(2)]
    pub value: Vec<EnumValueDescriptorProto>,
    /// Its options.
    #[field(3)]
    pub options: Option<Box<EnumOptions>>,
    /// Numbers that no value may have.
    #[field(4)]
    pub reserved_range: Vec<enum_descriptor_proto::EnumReservedRange>,
    /// Names that no value may have.
    #[field(5)]
    pub reserved_name: Vec<String>,
    /// Whether other files may use it.
    #[field(6)]
    pub visibility: Option<SymbolVisibility>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`EnumDescriptorProto`].
pub mod enum_descriptor_proto {
    use crate::{Message, UnknownFields};

    /// A run of reserved enum numbers.
    #[derive(Message, Clone, Debug, Default, PartialEq)]
    #[message(package = "google.protobuf", name = "EnumDescriptorProto.EnumReservedRange", no_builder)]
    pub struct EnumReservedRange {
        /// The first number.
        #[field(1)]
        pub start: Option<i32>,
        /// The last number: unlike a message's, this range includes its end.
        #[field(2)]
        pub end: Option<i32>,
        /// Fields from a later version of the schema.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }
}

/// One value of an enum.
#[derive(Message, Clone, Debug, Default, PartialEq)]
#[message(package = "google.protobuf", no_builder)]
pub struct EnumValueDescriptorProto {
    /// Its name, without its scope.
    #[field(1)]
    pub name: Option<String>,
    /// Its number.
    #[field(2)]
    pub number: Option<i32>,
    /// Its options.
    #[field(3)]
    pub options: Option<Box<EnumValueOptions>>,
    /// Fields from a later version of the schema.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The keyword before a message or enum that says who may use it.
#[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[enumeration(package = "google.protobuf", closed)]
#[non_exhaustive]
pub enum SymbolVisibility {
    /// None: the file's default applies.
    #[value(name = "VISIBILITY_UNSET")]
    Unset = 0,
    /// `local`: only its own file.
    #[value(name = "VISIBILITY_LOCAL")]
    Local = 1,
    /// `export`: any file that imports it.
    #[value(name = "VISIBILITY_EXPORT")]
    Export = 2,
}
