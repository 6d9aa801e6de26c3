//! The test helpers that keep committed files up to date.

use std::fs;
use std::panic::{UnwindSafe, catch_unwind};
use std::path::PathBuf;

use tagwire::Message;
use tagwire::schema::Schema;

#[derive(Message)]
#[message(package = "shop.v1", name = "Order")]
struct First(#[field(1)] u64, #[field(3)] Option<tagwire::well_known::Timestamp>);

#[derive(Message)]
#[message(package = "shop.v1", name = "Order")]
struct Extended(#[field(1)] u64, #[field(2)] String, #[field(3)] Option<tagwire::well_known::Timestamp>);

#[derive(Message)]
#[message(package = "shop.v2", name = "Order")]
struct Moved {}

/// A path at which there is nothing yet.
fn scratch(name: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    if path.exists() {
        fs::remove_dir_all(&path).unwrap();
    }
    path
}

#[track_caller]
fn fails_with(expected: &str, assertion: impl FnOnce() + UnwindSafe) {
    let message = *catch_unwind(assertion).unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_stale_proto_file_is_rewritten_and_fails_once() {
    let folder = scratch("stale_proto");
    let path = folder.join("shop/v1.proto");
    fails_with("v1.proto was out of date", || Schema::of::<First>().assert_up_to_date(&folder));
    Schema::of::<First>().assert_up_to_date(&folder);

    let windows = format!("\u{feff}{}", fs::read_to_string(&path).unwrap().replace('\n', "\r\n"));
    fs::write(&path, &windows).unwrap();
    Schema::of::<First>().assert_up_to_date(&folder);
    assert_eq!(fs::read_to_string(&path).unwrap(), windows);

    fails_with("v1.proto was out of date", || Schema::of::<Extended>().assert_up_to_date(&folder));
    assert!(fs::read_to_string(&path).unwrap().contains("string field_2 = 2;"));
    assert_eq!(fs::read_dir(folder.join("shop")).unwrap().count(), 1);
}

#[test]
fn an_exported_file_that_is_left_over_is_reported_but_a_written_one_is_not() {
    let folder = scratch("left_over");
    Schema::of::<First>().write_proto_files(&folder).unwrap();
    Schema::of::<Moved>().write_proto_files(&folder).unwrap();
    fails_with("v1.proto is no longer part of the schema", || Schema::of::<Moved>().assert_up_to_date(&folder));
    fs::write(folder.join("shop/v1.proto"), "syntax = \"proto3\";").unwrap();
    Schema::of::<Moved>().assert_up_to_date(&folder);
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    let folder = scratch("blocked");
    fs::create_dir_all(folder.join("shop/v1.proto")).unwrap();
    let error = Schema::of::<First>().write_proto_files(&folder).unwrap_err();
    assert!(error.file().unwrap().ends_with("v1.proto"), "{error}");
}

#[test]
fn safe_changes_are_recorded_and_breaking_ones_are_not() {
    let path = scratch("recorded").join("schema.binpb");
    fails_with("schema.binpb was out of date", || Schema::of::<First>().assert_compatible(&path));
    Schema::of::<First>().assert_compatible(&path);
    fails_with("schema.binpb was out of date", || Schema::of::<Extended>().assert_compatible(&path));
    Schema::of::<Extended>().assert_compatible(&path);

    let recorded = fs::read(&path).unwrap();
    fails_with("shop.v1.Order.field_2: field 2 is gone", || Schema::of::<First>().assert_compatible(&path));
    assert_eq!(fs::read(&path).unwrap(), recorded);

    fs::write(&path, &recorded[..20]).unwrap();
    fails_with("schema.binpb: not a FileDescriptorSet", || Schema::of::<First>().assert_compatible(&path));
    assert_eq!(fs::read(&path).unwrap(), recorded[..20]);
}

#[test]
fn a_change_to_what_a_rust_type_accepts_is_recorded() {
    #[derive(Message)]
    struct Key(#[field(1)] Option<[u8; 4]>);
    #[derive(Message)]
    #[message(name = "Key")]
    struct AnyKey(#[field(1)] Option<Vec<u8>>);

    let path = scratch("rules").join("schema.binpb");
    fails_with("out of date", || Schema::of::<Key>().assert_compatible(&path));
    fails_with("out of date", || Schema::of::<AnyKey>().assert_compatible(&path));
    fails_with("Key.field_1: it must now have 4 bytes", || Schema::of::<Key>().assert_compatible(&path));
}

#[allow(dead_code)]
#[path = "../../fixtures/schema/released_types.rs"]
mod released;

#[test]
fn unchanged_types_pass_against_a_set_with_no_record_of_them() {
    let (folder, set) = (scratch("released"), include_bytes!("../../fixtures/schema/released.binpb"));
    let path = folder.join("schema.binpb");
    fs::create_dir(folder).unwrap();
    fs::write(&path, set).unwrap();
    Schema::of::<released::Order>().assert_compatible(&path);
    assert_eq!(fs::read(&path).unwrap(), set);

    #[derive(Message)]
    #[message(package = "released.v1", reserved(2, "say"))]
    enum Command {
        #[field(1)]
        Stop,
    }
    fails_with("Command.say: field 2 is gone", || Schema::of::<Command>().assert_compatible(&path));
}
