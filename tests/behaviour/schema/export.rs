//! The text and layout of exported files, and the errors for what protobuf cannot express.

use std::collections::BTreeMap;

use tagwire::schema::{Schema, differences};
use tagwire::well_known::{Any, Timestamp, borrowed};
use tagwire::{Enumeration, Message, Oneof, Open};

use super::protos::{load, shop};

/// The one file of `schema`, without its header.
fn text(schema: Schema<'_>) -> String {
    let files = schema.to_proto_files().unwrap();
    assert_eq!(files.len(), 1);
    files[0].text.split_once("\n\n").unwrap().1.into()
}

fn error<M: Message>() -> String {
    Schema::of::<M>().to_proto_files().unwrap_err().to_string()
}

#[test]
fn proto3_is_tidy() {
    /// An order.
    ///
    /// Paid or not.
    #[derive(Message)]
    #[message(package = "shop.v1", reserved(20, 30..=39, 1000.., "old"))]
    struct Order {
        /// Its key.
        #[field(1)]
        id: u64,
        #[field(2, json_name = "näme")]
        note: Option<String>,
        #[field(3)]
        placed: Option<Timestamp>,
        #[field(oneof(4, 5))]
        payment: Option<Payment>,
        #[field(6)]
        statuses: BTreeMap<String, Open<Status>>,
    }
    #[derive(Oneof)]
    enum Payment {
        #[field(4)]
        Voucher(String),
        #[field(5)]
        Cash,
    }
    #[derive(Enumeration, Clone, Copy)]
    #[enumeration(package = "shop.v1")]
    enum Status {
        Paid = 1,
        Unspecified = 0,
    }

    let expected = r#"syntax = "proto3";

package shop.v1;

import "google/protobuf/timestamp.proto";

// An order.
//
// Paid or not.
message Order {
  message Cash {}

  // Its key.
  uint64 id = 1;

  optional string note = 2 [json_name = "näme"];
  google.protobuf.Timestamp placed = 3;

  oneof payment {
    string voucher = 4;
    Cash cash = 5;
  }

  map<string, Status> statuses = 6;

  reserved 20, 30 to 39, 1000 to max;
  reserved "old";
}

enum Status {
  STATUS_UNSPECIFIED = 0;
  PAID = 1;
}
"#;
    assert_eq!(text(Schema::of::<Order>()), expected);
}

#[test]
fn a_loaded_file_keeps_its_services_extensions_and_defaults() {
    let pool = load(vec![shop()]).unwrap();
    let expected = r#"syntax = "proto2";

package shop;

service Orders {
  rpc Watch(Order) returns (stream Order.Item);
}

message Order {
  message Item {}

  optional uint64 order_id = 2;
  map<string, Status> tags = 1;

  oneof choice {
    Item item = 3;
  }

  optional Status status = 4 [default = PAID];

  extensions 100 to 199;
}

enum Status {
  NEW = 0;
  PAID = 5;
}

extend Order {
  optional sint32 bonus = 100;
}
"#;
    assert_eq!(text(Schema::new().pool(&pool)), expected);
}

#[test]
fn an_edition_says_what_neither_syntax_can() {
    #[derive(Message)]
    struct Mixed(#[field(1, name = "a")] u32, #[field(2, name = "b", required)] u32);

    let expected = r#"edition = "2023";

message Mixed {
  uint32 a = 1 [features.field_presence = IMPLICIT];
  uint32 b = 2 [features.field_presence = LEGACY_REQUIRED];
}
"#;
    assert_eq!(text(Schema::of::<Mixed>()), expected);
}

#[test]
fn docs_stay_comments() {
    #[doc = "a\rmessage X {}\0\u{2028}z"]
    #[doc = "b\nmessage Y {}"]
    #[derive(Message)]
    struct Sly {}

    let expected = "// a\\rmessage X {}\\u{0}\\u{2028}z\n// b\n// message Y {}\nmessage Sly {}\n";
    assert_eq!(text(Schema::of::<Sly>()), format!("syntax = \"proto3\";\n\n{expected}"));
}

#[test]
fn packages_that_use_each_other_are_split() {
    #[derive(Message)]
    #[message(package = "a")]
    struct Top(#[field(1)] Option<Middle>);
    #[derive(Message)]
    #[message(package = "b")]
    struct Middle(#[field(1)] Option<Bottom>);
    #[derive(Message)]
    #[message(package = "a")]
    struct Bottom {}

    let set = Schema::of::<Top>().to_descriptor_set().unwrap();
    let files: Vec<_> = set.file.iter().map(|f| (f.name(), f.message_type[0].name(), f.dependency.join(" "))).collect();
    let expected = [("a_2.proto", "Bottom", ""), ("b.proto", "Middle", "a_2.proto"), ("a.proto", "Top", "b.proto")];
    assert_eq!(files, expected.map(|(name, message, imports)| (name, message, imports.to_owned())));
}

#[test]
fn types_of_different_packages_that_contain_each_other_are_refused() {
    #[derive(Message)]
    #[message(package = "a")]
    struct Hen(#[field(1)] Vec<Egg>);
    #[derive(Message)]
    #[message(package = "b")]
    struct Egg(#[field(1)] Vec<Hen>);

    let error = error::<Hen>();
    assert!(error.starts_with("a.Hen: it and b.Egg refer to each other"), "{error}");
    assert!(error.ends_with("give them the same `package`"), "{error}");
}

#[test]
fn two_types_may_share_a_name_only_if_they_agree() {
    #[derive(Message)]
    #[message(name = "Tag")]
    struct Owned(#[field(1)] String, #[field(2)] Option<Any>);
    #[derive(Message)]
    #[message(name = "Tag")]
    struct Borrowed<'a>(#[field(1)] &'a str, #[field(2)] Option<borrowed::Any<'a>>);
    #[derive(Message)]
    #[message(name = "Tag")]
    struct Other(#[field(1)] u32, #[field(2)] Option<Any>);

    assert_eq!(text(Schema::of::<Owned>().and::<Borrowed<'_>>()), text(Schema::of::<Owned>()));
    let error = Schema::of::<Owned>().and::<Other>().to_descriptor_set().unwrap_err();
    assert_eq!(error.element(), Some("Tag"));
    for part in ["::Owned` and `", "::Other` have this name", "field 1", "another `name` or `package`"] {
        assert!(error.to_string().contains(part), "{error}");
    }
    let expected = ["Tag: field 1: `string field_1` against `uint32 field_1`"];
    assert_eq!(differences(&Schema::of::<Owned>(), &Schema::of::<Other>()), expected);
    let expected = ["Tag: only in the second schema"];
    assert_eq!(differences(&Schema::of::<Any>(), &Schema::of::<Owned>()), expected);
}

#[test]
fn clashing_enum_values_are_refused_with_the_fix() {
    #[derive(Message)]
    struct Both(#[field(1)] Open<Door>, #[field(2)] Open<Shop>);
    #[derive(Enumeration, Clone, Copy)]
    enum Door {
        Closed = 0,
    }
    #[derive(Enumeration, Clone, Copy)]
    enum Shop {
        Closed = 0,
    }

    let error = error::<Both>();
    assert!(error.starts_with("CLOSED: both Door and Shop have this value"), "{error}");
    assert!(error.contains("#[value(name = "), "{error}");
}

#[test]
fn a_type_named_like_a_map_entry_is_refused_with_the_fix() {
    #[derive(Message)]
    struct Outer {
        #[field(1)]
        tags: BTreeMap<u32, Entry>,
    }
    #[derive(Message)]
    #[message(name = "Outer.TagsEntry")]
    struct Entry {}

    let expected =
        "Outer.TagsEntry: the entry of a map has the same name as a message; rename one with `name = \"...\"`";
    assert_eq!(error::<Outer>(), expected);
}

#[test]
fn an_enum_value_that_reads_as_a_keyword_is_refused() {
    #[derive(Message)]
    struct Seat(#[field(1)] Open<State>);
    #[derive(Enumeration, Clone, Copy)]
    enum State {
        #[value(name = "reserved")]
        Reserved = 0,
    }

    assert!(error::<Seat>().starts_with("State.reserved: a .proto file cannot declare a value of this name"));
}

#[test]
fn enum_values_that_differ_only_by_the_prefix_are_refused() {
    #[derive(Message)]
    struct Car(#[field(1)] Open<PaintColour>);
    #[derive(Enumeration, Clone, Copy)]
    enum PaintColour {
        #[value(alias = "Red")]
        Red = 0,
        PaintColourRed = 1,
    }

    assert!(error::<Car>().starts_with("PaintColour.PAINT_COLOUR_RED: it differs from RED only in case or"));
}

#[test]
fn a_field_with_no_zero_and_an_enum_with_no_zero_stay_in_proto3() {
    #[derive(Enumeration, Clone, Copy)]
    #[enumeration(prefix)]
    enum HTTPMethod {
        Get = 1,
    }
    #[derive(Enumeration, Clone, Copy)]
    #[enumeration(prefix = "OP_")]
    enum Operation {
        Get = 0,
    }
    #[derive(Message)]
    struct Call {
        #[field(1)]
        id: uuid::Uuid,
        #[field(2)]
        method: HTTPMethod,
        #[field(3)]
        operation: Operation,
    }

    let text = &Schema::of::<Call>().to_proto_files().unwrap()[0].text;
    let lines = [
        "syntax = \"proto3\";",
        "optional bytes id = 1;",
        "HTTP_METHOD_UNSPECIFIED = 0;",
        "HTTP_METHOD_GET = 1;",
        "OP_GET = 0;",
    ];
    assert!(lines.iter().all(|line| text.contains(line)), "{text}");
    // The set records what the text cannot say.
    let pool = tagwire::reflect::DescriptorPool::new(Schema::of::<Call>().to_descriptor_set().unwrap()).unwrap();
    assert!(pool.message("Call").unwrap().fields().map(|field| field.is_required()).eq([true, true, false]));
}
