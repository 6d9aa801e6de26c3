//! Which of Google's types the output takes from the runtime, when a project has its own copies of them.

use super::{assert_has, folder_with};

/// The output for a message that holds `google.protobuf.{name}`, which the project declares in `path`.
fn with_copy(path: &str, name: &str, declarations: &str) -> String {
    let user = format!("syntax = 'proto3'; import '{path}'; message A {{ google.protobuf.{name} a = 1; }}");
    let copy = format!("syntax = 'proto3'; package google.protobuf; {declarations}");
    let (_folder, importer) = folder_with(&[("a.proto", user), (path, copy)]);
    importer.generate().unwrap()
}

#[test]
fn a_faithful_or_older_copy_is_the_runtimes_type() {
    let source =
        with_copy("third/stamp.proto", "Timestamp", "message Timestamp { int64 seconds = 1; int32 nanos = 2; }");
    assert_has(&source, "Option<tagwire::well_known::Timestamp>");
    let source = with_copy("google/protobuf/api.proto", "Api", "message Api { string name = 1; }");
    assert_has(&source, "Option<tagwire::well_known::Api>");
}

#[test]
fn a_changed_copy_is_declared() {
    for fields in [
        "int64 seconds = 1; int32 nanos = 2; string zone = 3;",
        "int64 seconds = 1;",
        "int64 seconds = 1; sint32 nanos = 2;",
    ] {
        for path in ["third/stamp.proto", "google/protobuf/timestamp.proto"] {
            let source = with_copy(path, "Timestamp", &format!("message Timestamp {{ {fields} }}"));
            assert_has(&source, "Option<google::protobuf::Timestamp>");
            assert_eq!(source.contains("pub zone: String"), fields.contains("zone"));
        }
    }
    let source =
        with_copy("google/protobuf/wrappers.proto", "SInt32Value", "message SInt32Value { sint32 value = 1; }");
    assert_has(&source, "pub struct SInt32Value");
}

#[test]
fn a_type_that_holds_a_changed_one_is_declared_too() {
    let source =
        with_copy("g.proto", "Api", "message Api { repeated Mixin mixins = 6; } message Mixin { bool on = 9; }");
    assert_has(&source, "pub mixins: Vec<Mixin>");
    assert_has(&source, "pub on: bool");
}
