//! Rust names change where they must, and the schema's names never do.

use tagwire::Message;

use super::clashes::clashes::r#type::self_::clashes::clashes as inner;
use super::{assert_has, folder_with, import};

#[test]
fn fields_that_fold_to_one_name_keep_their_own_in_the_schema() {
    let names: Vec<_> = inner::Folding::descriptor().fields().map(|field| field.name()).collect();
    let declared = ["fooBar", "foo_bar", "FOO_BAR", "foo_bar_2", "foo_bar_", "_9", "foo__bar", "Foo_Bar", "v_1", "v1"];
    assert_eq!(names, declared);
    // A name that was already right stays with its field.
    let folding = inner::Folding { foo_bar: Some(1), foo_bar_2: Some(1), ..Default::default() };
    assert_eq!(folding.encode_to_vec(), [0x10, 1, 0x20, 1]);
}

#[test]
fn keywords_are_escaped() {
    let keywords = inner::Keywords { r#type: Some(1), self_: Some(2), ..Default::default() };
    assert_eq!(keywords, inner::Keywords::builder().set_type(1).set_self(2).build());
    assert_eq!(inner::Self_::descriptor().full_name(), "clashes.type.self.clashes.clashes.Self");
}

#[test]
fn a_first_digit_keeps_an_underscore_before_it_as_in_prost() {
    let message = inner::_1::builder().set_720p(5).build();
    assert_eq!((&message._2, message._720p()), (&Some(inner::_1_types::_2::_720p(5)), 5));
    assert_eq!(inner::_1::descriptor().field_by_number(inner::_1::_720P_FIELD_NUMBER).unwrap().name(), "_720P");
}

#[test]
fn a_message_keeps_its_name_and_a_builder_gives_way() {
    let builder: inner::FooMessageBuilder = inner::Foo::builder().set_one(1);
    assert_eq!(builder.build().encode_to_vec(), [8, 1]);
    assert_eq!(inner::FooBuilder::descriptor().name(), "FooBuilder");
}

#[test]
fn the_later_of_two_clashing_accessors_is_renamed() {
    let methods = inner::Methods::builder().set_x(1).set_has_x_field(2).build();
    assert_eq!((methods.has_x(), methods.has_x_field(), methods.has_x), (true, 2, Some(2)));
}

#[test]
fn types_may_take_the_names_of_rusts_own() {
    let boxed =
        inner::Box { r#box: Some(Box::default()), option: Some(inner::Option::default()), ..Default::default() };
    assert_eq!(inner::Box::decode(&[0x0a, 0, 0x12, 0]).unwrap(), boxed);
}

#[test]
fn enum_values_that_differ_only_by_prefix_or_case_stay_apart() {
    let proto =
        "enum Shade { option deprecated_legacy_json_field_conflicts = true; SHADE_DARK = 1; DARK = 2; dark = 3; }";
    let (_folder, importer) = folder_with(&[("a.proto", proto)]);
    let variants = "ShadeDark = 1,\n    Dark = 2,\n    #[value(name = \"dark\")]\n    Dark2 = 3,";
    assert_has(&importer.generate().unwrap(), variants);
}

#[test]
fn json_names_may_clash_in_proto2_alone() {
    let message = "message A { message B { optional int32 fooBar = 1; optional int32 foo_bar = 2; } }";
    let (_folder, importer) = folder_with(&[("a.proto", message)]);
    let source = importer.generate().unwrap();
    assert!(source.contains("pub foo_bar_2:") && !source.contains("json_name"), "{source}");
    let (_folder, importer) = folder_with(&[("a.proto", format!("syntax = 'proto3'; {message}"))]);
    assert_eq!(importer.generate().unwrap_err().line(), Some(1));
}

#[test]
fn names_that_are_fit_need_no_attribute() {
    let source = import("message HttpRule { int32 ipv4_2x = 1; } enum E { E_UNSPECIFIED = 0; ON = 1; }", |it| it);
    assert_has(&source, "pub struct HttpRule {\n    #[field(1)]\n    pub ipv4_2x: i32,");
    assert!(!source.contains("name ="), "{source}");
}

#[test]
fn names_are_those_that_prost_gives() {
    let proto =
        "message HTTPRoute { int32 extern = 1; } enum IPVersion { ANY = 0; IP_VERSION_V4 = 1; IP_VERSION_6 = 2; }";
    let source = import(proto, |it| it);
    for part in [
        "name = \"HTTPRoute\"",
        "struct HttpRoute {",
        "pub extern_: i32",
        "enum IpVersion {",
        " Any = 0",
        " V4 = 1",
        " IpVersion6 = 2",
    ] {
        assert_has(&source, part);
    }
}
