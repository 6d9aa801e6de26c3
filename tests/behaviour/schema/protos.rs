//! Short ways to write the parts of a descriptor set.

use tagwire::reflect::{DescriptorPool, SchemaError};
use tagwire::well_known::descriptor::descriptor_proto::ExtensionRange;
use tagwire::well_known::descriptor::field_descriptor_proto::{Label, Type};
use tagwire::well_known::descriptor::*;

pub fn text(text: &str) -> Option<String> {
    Some(text.into())
}

pub fn load(file: Vec<FileDescriptorProto>) -> Result<DescriptorPool, SchemaError> {
    DescriptorPool::new(FileDescriptorSet { file, ..Default::default() })
}

/// A proto2 file.
pub fn file(name: &str, package: &str, message_type: Vec<DescriptorProto>) -> FileDescriptorProto {
    FileDescriptorProto { name: text(name), package: text(package), message_type, ..Default::default() }
}

pub fn message(name: &str, field: Vec<FieldDescriptorProto>) -> DescriptorProto {
    DescriptorProto { name: text(name), field, ..Default::default() }
}

pub fn scalar(name: &str, number: i32, kind: Type) -> FieldDescriptorProto {
    FieldDescriptorProto { name: text(name), number: Some(number), r#type: Some(kind), ..Default::default() }
}

/// A field of a message or an enum, as a parser leaves it: with a type's name, but no type.
pub fn named(name: &str, number: i32, type_name: &str) -> FieldDescriptorProto {
    FieldDescriptorProto { name: text(name), number: Some(number), type_name: text(type_name), ..Default::default() }
}

pub fn repeated(field: FieldDescriptorProto) -> FieldDescriptorProto {
    FieldDescriptorProto { label: Some(Label::Repeated), ..field }
}

pub fn enumeration(name: &str, values: &[(&str, i32)]) -> EnumDescriptorProto {
    let value =
        |&(name, number)| EnumValueDescriptorProto { name: text(name), number: Some(number), ..Default::default() };
    EnumDescriptorProto { name: text(name), value: values.iter().map(value).collect(), ..Default::default() }
}

/// The proto2 file `shop.proto`, with one of everything.
pub fn shop() -> FileDescriptorProto {
    let mut entry = message("TagsEntry", vec![scalar("key", 1, Type::String), named("value", 2, "Status")]);
    entry.options_mut().map_entry = Some(true);
    let mut order = message(
        "Order",
        vec![
            scalar("order_id", 2, Type::Uint64),
            repeated(named("tags", 1, "TagsEntry")),
            FieldDescriptorProto { oneof_index: Some(0), ..named("item", 3, "Item") },
            FieldDescriptorProto { default_value: text("PAID"), ..named("status", 4, ".shop.Status") },
        ],
    );
    order.nested_type = vec![entry, message("Item", vec![])];
    order.oneof_decl.push(OneofDescriptorProto { name: text("choice"), ..Default::default() });
    order.extension_range.push(ExtensionRange { start: Some(100), end: Some(200), ..Default::default() });
    let method = MethodDescriptorProto {
        name: text("Watch"),
        input_type: text("Order"),
        output_type: text("Order.Item"),
        server_streaming: Some(true),
        ..Default::default()
    };
    FileDescriptorProto {
        enum_type: vec![enumeration("Status", &[("NEW", 0), ("PAID", 5)])],
        extension: vec![FieldDescriptorProto { extendee: text("Order"), ..scalar("bonus", 100, Type::Sint32) }],
        service: vec![ServiceDescriptorProto { name: text("Orders"), method: vec![method], ..Default::default() }],
        ..file("shop.proto", "shop", vec![order])
    }
}

pub fn in_edition(file: FileDescriptorProto, edition: Edition) -> FileDescriptorProto {
    FileDescriptorProto { syntax: text("editions"), edition: Some(edition), ..file }
}
