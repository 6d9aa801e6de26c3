//! Options and the names of files: reading them from descriptors, and keeping them through an export.

use tagwire::reflect::prelude::*;
use tagwire::reflect::{DescriptorPool, Schema, SchemaErrorKind};
use tagwire::well_known::descriptor::field_descriptor_proto::Type;
use tagwire::well_known::descriptor::*;
use tagwire::{Extension, Message};

use super::protos::*;

#[derive(Message, Debug, PartialEq)]
#[message(package = "rules", file = "rules/rules.proto")]
struct Limits {
    #[field(1)]
    most: Option<u32>,
    #[field(2)]
    units: Vec<String>,
}

#[derive(Extension)]
#[extension(extends = FieldOptions, package = "rules", name = "limits", file = "rules/rules.proto")]
struct FieldLimits(#[field(50001)] Option<Limits>);

#[derive(Extension)]
#[extension(extends = FileOptions, package = "rules", file = "rules/rules.proto")]
struct Owner(#[field(50002)] Option<String>);

fn limits() -> Option<Limits> {
    Some(Limits { most: Some(9), units: vec!["kg".into(), "\"".into()] })
}

/// shop/order.proto, with a standard and a custom option on the file and on a field, and the files that it imports.
fn loaded() -> DescriptorPool {
    let mut weight = scalar("weight", 1, Type::Uint64);
    weight.options_mut().jstype = Some(field_options::JsType::String);
    weight.options_mut().set_extension::<FieldLimits>(limits());
    let mut order = file("shop/order.proto", "shop", vec![message("Order", vec![weight])]);
    order.dependency.push("rules/rules.proto".into());
    order.options_mut().go_package = text("example.com/shop");
    order.options_mut().set_extension::<Owner>(text("sales"));
    let mut files = Schema::of::<FieldLimits>().and::<Owner>().to_descriptor_set().unwrap().file;
    files.push(order);
    load(files).unwrap()
}

const ORDER_PROTO: &str = r#"syntax = "proto2";

package shop;

import "rules/rules.proto";

option go_package = "example.com/shop";
option (rules.owner) = "sales";

message Order {
  optional uint64 weight = 1 [jstype = JS_STRING, (rules.limits) = { most: 9 units: "kg" units: "\"" }];
}
"#;

#[track_caller]
fn assert_exports_the_original(schema: Schema<'_>) {
    let files = schema.to_proto_files().unwrap();
    assert!(files.iter().map(|file| &file.path).eq(["rules/rules.proto", "shop/order.proto"]));
    assert!(files[1].text.ends_with(ORDER_PROTO), "{}", files[1].text);
}

#[test]
fn a_custom_option_is_read_with_its_rust_type_or_without() {
    let pool = loaded();
    let options = pool.message("shop.Order").unwrap().field(0).unwrap().options().unwrap();
    assert_eq!(options.get_extension::<FieldLimits>().unwrap(), limits());
    let holder = options.get_dynamic_extension(pool.extension("rules.limits").unwrap()).unwrap();
    assert_eq!(holder.get_field("limits").unwrap().as_message().unwrap().get_field("most").unwrap(), 9_u32.into());
    assert_eq!(pool.file("shop/order.proto").unwrap().options().go_package(), "example.com/shop");
}

#[test]
fn a_loaded_type_keeps_its_file_and_brings_the_declarations_of_its_options() {
    assert_exports_the_original(Schema::new().message(loaded().message("shop.Order").unwrap()));
}

#[test]
fn a_table_gives_a_derived_type_the_same_file_and_options() {
    // The file "r", which extends FieldOptions with `optional bool logged = 1000`.
    const DECLARATIONS: &[u8] = b"\x0a\x53\x0a\x01r\x1a\x20google/protobuf/descriptor.proto\
        \x3a\x2c\x0a\x06logged\x12\x1d.google.protobuf.FieldOptions\x18\xe8\x07\x28\x08";
    static OPTIONS: &[(&str, &[u8])] = &[
        (":", DECLARATIONS),
        ("shop.Order.id", b"\xc0\x3e\x01"),
        ("shop/order.proto:go_package", b"example.com/shop"),
        ("shop/order.proto:java_multiple_files", b"true"),
        ("shop/order.proto:syntax", b"proto2"),
    ];
    #[derive(Message)]
    #[message(package = "shop", file = "shop/order.proto", options = OPTIONS)]
    struct Order {
        #[field(1)]
        id: Option<u32>,
    }

    assert_eq!(Order::descriptor().field(0).unwrap().options().unwrap().unknown.as_bytes(), OPTIONS[1].1);
    let files = Schema::of::<Order>().to_proto_files().unwrap();
    let expected = "syntax = \"proto2\";\n\npackage shop;\n\nimport \"r\";\n\noption java_multiple_files = true;\n\
        option go_package = \"example.com/shop\";\n\nmessage Order {\n  optional uint32 id = 1 [(logged) = true];\n}\n";
    assert!(files[1].path == "shop/order.proto" && files[1].text.ends_with(expected), "{}", files[1].text);

    let pool = DescriptorPool::new(Schema::of::<Order>().to_descriptor_set().unwrap()).unwrap();
    let table = Schema::new().message(pool.message("shop.Order").unwrap()).option_table().unwrap();
    assert!(table.iter().map(|(key, value)| (&**key, &**value)).skip(1).eq(OPTIONS[1..].iter().copied()), "{table:?}");
    assert!(DescriptorPool::decode(&table[0].1).unwrap().extension("logged").is_some());
}

#[test]
fn a_package_takes_a_path_and_options() {
    #[derive(Message)]
    #[message(package = "shop.v1")]
    struct Order {}

    let mut options = FileOptions { csharp_namespace: text("Shop.V1"), ..Default::default() };
    options.set_extension::<Owner>(text("sales"));
    let schema = Schema::of::<Order>().file_path("shop.v1", "shop/v1/shop.proto").file_options("shop.v1", options);
    assert_eq!(schema.to_proto_files().unwrap_err().kind(), SchemaErrorKind::Undefined);
    let file = schema.and::<Owner>().to_proto_files().unwrap().remove(1);
    let expected =
        "import \"rules/rules.proto\";\n\noption csharp_namespace = \"Shop.V1\";\noption (rules.owner) = \"sales\";\n";
    assert!(file.path == "shop/v1/shop.proto" && file.text.contains(expected), "{}", file.text);

    let misspelt = Schema::of::<Order>().file_path("shop.v2", "shop.proto").to_descriptor_set().unwrap_err();
    assert_eq!((misspelt.kind(), misspelt.element()), (SchemaErrorKind::Undefined, Some("shop.v2")));
}

#[test]
fn a_name_that_would_leave_the_directory_is_not_written() {
    for name in ["../a.proto", "/a.proto", "a/./b.proto", "c:a.proto", "a\\b.proto"] {
        let pool = load(vec![file(name, "", vec![message("M", vec![])])]).unwrap();
        assert_eq!(Schema::new().pool(&pool).to_proto_files().unwrap_err().file(), Some(name));
    }
}

#[test]
fn an_older_copy_of_descriptor_proto_gives_way_to_ours() {
    #[derive(Message)]
    #[message(package = "google.protobuf", name = "MethodOptions", extensions(1000..))]
    struct OlderOptions(#[field(unknown)] tagwire::UnknownFields);
    #[derive(Extension)]
    #[extension(extends = OlderOptions)]
    struct Retries(#[field(1000)] Option<u32>);

    let pool = DescriptorPool::new(Schema::of::<Retries>().to_descriptor_set().unwrap()).unwrap();
    assert!(pool.extension("retries").unwrap().extendee().field_by_name("idempotency_level").is_some());
}
