//! What the source says: which types, how they hold each other, and what becomes of comments.

use std::fmt::Write;

use tagwire::schema::Importer;

use super::{EDITIONS, assert_has, folder_with, import, ours, owned};

#[test]
fn only_the_reached_part_of_an_import_is_declared() {
    let source = ours(&["shop/order.proto"]).generate().unwrap();
    assert_has(&source, "pub struct Amount");
    assert!(!source.contains("Unused") && !source.contains("pub mod google"));
    assert_has(&ours(&["shop/order.proto", "shop/money.proto"]).generate().unwrap(), "pub struct Unused");
}

#[test]
fn a_nested_type_comes_with_the_message_around_it() {
    let user = "import 'b.proto'; message A { optional B.In b = 1; optional C.E c = 2; }";
    let outer = "message B { message In {} optional int32 x = 1; } message C { enum E { V = 0; } }";
    let (_folder, importer) = folder_with(&[("a.proto", user), ("b.proto", outer)]);
    let source = importer.generate().unwrap();
    assert_has(&source, "pub x: Option<i32>");
    assert_has(&source, "pub struct C {");
}

#[test]
fn a_file_name_selects_from_a_descriptor_set() {
    let source = Importer::new().descriptor_set(EDITIONS).file("editions.proto").generate().unwrap();
    assert!(source.contains("pub struct Job") && !source.contains("pub struct Queue"));
}

#[test]
fn sets_and_proto_files_mix() {
    let source = ours(&["legacy.proto"]).descriptor_set(EDITIONS).descriptor_set(EDITIONS).generate().unwrap();
    assert!(source.contains("pub struct Record") && source.matches("pub struct Queue").count() == 1);
}

#[test]
fn the_order_of_the_files_does_not_matter() {
    let generate = |files| ours(files).generate().unwrap();
    assert_eq!(generate(&["legacy.proto", "shop/order.proto"]), generate(&["shop/order.proto", "legacy.proto"]));
}

#[test]
fn only_cycles_that_pass_no_list_or_map_are_boxed() {
    let proto = "message A { B b = 1; C c = 2; } message B { oneof o { A a = 1; } } message C { repeated A a = 1; }";
    let source = import(proto, |it| it);
    for part in ["b: Option<Box<B>>", "A(Box<super::A>)", "c: Option<C>", "a: Vec<A>"] {
        assert_has(&source, part);
    }
    let source = import(proto, |it| it.borrowed(true));
    for part in ["b: Option<&'a B<'a>>", "A(&'a super::A<'a>)", "c: Option<C<'a>>", "a: &'a [A<'a>]"] {
        assert_has(&source, part);
    }
}

#[test]
fn large_members_are_boxed() {
    assert!(size_of::<owned::shop::v1::Label>() > 200 && size_of::<owned::shop::v1::Parcel>() <= 40);
    // Each of these is small, and together they are not.
    let fields: String = (1..=40).map(|number| format!("Part p{number} = {number};")).collect();
    let source =
        import(&format!("message Part {{ string a = 1; string b = 2; }} message Wide {{ {fields} }}"), |it| it);
    assert!((20..40).contains(&source.matches("Box<Part>").count()), "{source}");
}

#[test]
fn a_float_at_any_depth_rules_out_eq_and_hash() {
    let source = import("message A { map<int32, B> b = 1; } message B { float f = 1; A a = 2; } message C {}", |it| it);
    assert_has(&source, "PartialEq)]\n#[message(file = \"a.proto\")]\npub struct A");
    assert_has(&source, "PartialEq, Eq, Hash)]\n#[message(file = \"a.proto\")]\npub struct C");
}

#[test]
fn an_arena_type_that_borrows_nothing_has_no_lifetime() {
    let source = import("message A { oneof n { int32 i = 1; } oneof s { string t = 2; } }", |it| it.borrowed(true));
    assert_has(&source, "pub enum N {");
    assert_has(&source, "pub enum S<'a> {");
}

#[test]
fn options_choose_types_and_attributes() {
    let proto = "package p; message A { map<string, bytes> m = 1; }";
    assert_has(&import(proto, |it| it.inline_strings(true)), "BTreeMap<CompactString, Vec<u8>>");
    assert_has(&import(proto, |it| it.shared(true)), "BTreeMap<SharedStr, Bytes>");
    assert_has(
        &import(proto, |it| it.builders(false).serde(true)),
        "#[message(package = \"p\", file = \"a.proto\", no_builder, serde)]",
    );
    assert_has(&import(proto, |it| it.no_std(true)), "use alloc::collections::BTreeMap;");
    let error = ours(&["legacy.proto"]).borrowed(true).shared(true).generate().unwrap_err();
    assert_has(&error.to_string(), "at most one of");
}

#[test]
fn a_long_chain_of_types_needs_no_deep_stack() {
    let mut proto = String::from("message M0 { M3000 m = 1; }");
    (1..=3000).for_each(|n| write!(proto, "message M{n} {{ M{} m = 1; }}", n - 1).unwrap());
    assert_eq!(import(&proto, |it| it).matches("Box<").count(), 3001);
}

/// The doc comment that a message with this comment gets.
fn docs(comment: &str) -> String {
    let lines: String = comment.split('\n').map(|line| format!("// {line}\n")).collect();
    let source = import(&format!("\n{lines}message A {{}}"), |it| it);
    let lines = source.lines().filter_map(|line| line.strip_prefix("///"));
    lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

#[test]
fn plain_markdown_is_kept() {
    let comment =
        "Uses `Vec<T>`, **bold**, snake_case and a < b.\nSee [this](https://example.com/a).\n\n1. one\n   more\n2. two";
    assert_eq!(docs(comment), comment);
}

#[test]
fn what_rustdoc_would_act_on_becomes_text() {
    for (comment, expected) in [
        ("a\n\n    let x;", "a\n\n```text\nlet x;\n```"),
        ("```rust\nlet x;", "```text\nlet x;\n```"),
        ("[Output only] Vec<T>", r"\[Output only\] Vec\<T>"),
        ("An [Order][shop.v1.Order], [b](c).", "An Order, b (c)."),
        ("At https://example.com/a_b.", "At <https://example.com/a_b>."),
        ("* a\nb\n* c\n     d", "- a\n  b\n- c\n  d"),
        ("* a\n*\n`b`", "- a\n\n`b`"),
        ("projects/*/jobs/*", r"projects/\*/jobs/\*"),
        ("[note]: kept", r"\[note\]: kept"),
        ("a\u{202e}b\u{7}", r"a\\u{202e}b\\u{7}"),
        ("a\rpub fn b() {}", "a\npub fn b() {}"),
    ] {
        assert_eq!(docs(comment), expected);
    }
}

#[test]
fn the_features_of_one_language_come_back_out() {
    use super::language_features::lang::Note;

    let files = tagwire::schema::Schema::of::<Note>().to_proto_files().unwrap();
    assert_eq!(files.len(), 1);
    for part in [
        "edition = \"2024\";",
        "import \"google/protobuf/java_features.proto\";",
        "option features.(pb.go) = { api_level: API_HYBRID };",
        "option features.(pb.java) = { nest_in_file_class: YES };",
        "features.(pb.cpp) = { string_type: STRING }",
    ] {
        assert_has(&files[0].text, part);
    }
}
