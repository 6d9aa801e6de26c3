//! The options of the text format, merging, and borrowing.

use tagwire::reflect::prelude::*;
use tagwire::text::{self, ErrorKind, ParseOptions, PrintOptions};
use tagwire::well_known::{Any, Duration};
use tagwire::{Arena, Message};

use crate::borrowed_vector_types as borrowed;
use crate::support::hex;
use crate::vector_types::{HashMaps, Legacy, Scalars, Tree};

#[test]
fn layout_follows_the_options() {
    let tree: Tree = text::from_str("ids: [1, 2] child { label: 'é語\\n' children {} }").unwrap();
    let expected = "child {\n  children {\n  }\n  label: \"é語\\n\"\n}\nids: 1\nids: 2\n";
    assert_eq!(text::to_string(&tree).unwrap(), expected);
    let options = PrintOptions::new().single_line(true).short_lists(true);
    assert_eq!(text::to_string_with(&tree, &options).unwrap(), r#"child { children { } label: "é語\n" } ids: [1, 2]"#);
}

#[test]
fn hash_maps_print_in_the_order_of_their_keys_and_the_last_entry_wins() {
    let input: String = (0..40).rev().chain([7]).map(|key| format!("uint32 {{ key: {key} value: {key} }} ")).collect();
    let maps: HashMaps = text::from_str(&format!("uint32 {{ key: 7 value: 1 }} {input}")).unwrap();
    let expected: String = (0..40).map(|key| format!("uint32 {{\n  key: {key}\n  value: {key}\n}}\n")).collect();
    assert_eq!(text::to_string(&maps).unwrap(), expected);
}

/// The expected text is that of `protoc --decode`.
#[test]
fn unknown_fields_print_by_number() {
    let tree = Tree::decode(&hex("0801 4896 01 5501000000 590200000000000000 6202 0805 6a01ff 73 0807 74")).unwrap();
    let options = PrintOptions::new().single_line(true);
    assert_eq!(
        text::to_string_with(&tree, &options).unwrap(),
        r#"value: 1 9: 150 10: 0x00000001 11: 0x0000000000000002 12 { 1: 5 } 13: "\377" 14 { 1: 7 }"#
    );
    assert_eq!(text::to_string_with(&tree, &options.unknown_fields(false)).unwrap(), "value: 1");
    let lenient = ParseOptions::new().ignore_unknown_fields(true);
    let again: Tree = text::from_str_with(&text::to_string(&tree).unwrap(), &lenient).unwrap();
    assert_eq!(again, Tree { value: 1, ..Tree::default() });
}

#[test]
fn reserved_fields_are_skipped_and_others_on_request() {
    #[derive(Message, Debug, PartialEq)]
    #[message(reserved(5, "old"))]
    struct Config {
        #[field(1)]
        new: i32,
    }
    let rest = "{ a: [1, -2.5e3, X, -inf] b < [c.d]: 'e' \"f\" > g [{}, {}] }, new: 1";
    assert_eq!(text::from_str(&format!("5: 1 old {rest}")), Ok(Config { new: 1 }));
    assert_eq!(text::from_str::<Config>(&format!("other {rest}")).unwrap_err().kind(), ErrorKind::UnknownField);
    let lenient = ParseOptions::new().ignore_unknown_fields(true);
    assert_eq!(text::from_str_with(&format!("[x.y]: 1 other {rest}"), &lenient), Ok(Config { new: 1 }));
    for malformed in ["old 1", "old: -X", "old: [1,]", "old { a }", "old: 1x"] {
        assert_eq!(text::from_str::<Config>(malformed).unwrap_err().kind(), ErrorKind::Syntax, "{malformed}");
    }
}

#[test]
fn an_any_is_expanded_only_when_that_reads_back() {
    let print = |any: &Any| text::to_string_with(any, &PrintOptions::new().single_line(true)).unwrap();
    let any = Any::pack(&Duration { seconds: 5, nanos: 0 });
    assert_eq!(print(&any), "[type.googleapis.com/google.protobuf.Duration] { seconds: 5 }");
    for odd in [
        Any { type_url: "] {} a: [/google.protobuf.Duration".into(), ..any.clone() },
        Any { type_url: "a/not.Registered".into(), ..any.clone() },
        Any { value: vec![0xff], ..any.clone() },
    ] {
        assert!(print(&odd).starts_with("type_url: "));
        assert_eq!(text::from_str(&print(&odd)), Ok(odd));
    }
}

#[test]
fn the_float_that_rounds_twice_through_a_double_is_printed_longer() {
    let float = 7.038531e-26_f32;
    assert_ne!("7.038531e-26".parse::<f64>().unwrap() as f32, float);
    let printed = text::to_string(&Scalars { float, ..Scalars::default() }).unwrap();
    let digits = printed.trim_start_matches("float: ").trim_end();
    assert_eq!((digits.parse::<f64>().unwrap() as f32, digits.parse()), (float, Ok(float)));
}

#[test]
fn merging_overwrites_and_checks_required_fields_at_its_end() {
    let mut tree: Tree = text::from_str("value: 1 child { value: 2 } ids: 1 word: 'a'").unwrap();
    text::merge_str(&mut tree, "value: 3 value: 4 child { far: true } ids: 2 word: 'b' number: 5").unwrap();
    assert_eq!(tree, text::from_str("value: 4 child { value: 2 far: true } ids: [1, 2] number: 5").unwrap());

    let mut legacy = Legacy::default();
    text::merge_str(&mut legacy, "ticket { note: 'a' } ticket { id: 1 }").unwrap();
    let error = text::merge_str(&mut legacy, "tickets { }").unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::MissingField, "Legacy.tickets[0].id"));
}

#[test]
fn strings_borrow_from_the_input_and_escaped_ones_need_an_arena() {
    #[derive(Message, Debug)]
    struct Name<'a>(#[field(1, name = "text")] &'a str);

    let input = "text: 'plain'";
    assert!(std::ptr::eq(text::from_str::<Name>(input).unwrap().0, &input[7..12]));
    assert_eq!(text::from_str::<Name>(r"text: 'a\n'").unwrap_err().kind(), ErrorKind::NeedsArena);
    let arena = Arena::new();
    let mut name: Name = text::from_str_in(r"text: 'a\n'", &arena).unwrap();
    assert_eq!(name.0, "a\n");
    text::merge_str(&mut name.in_arena(&arena), "text: 'b' 'c'").unwrap();
    assert_eq!(name.0, "bc");
}

#[test]
fn interleaved_lists_take_linear_memory_in_an_arena() {
    let used = |rounds: usize| {
        let round = |n| format!("ids: 1 children {{ ids: 2 }} named {{ key: '{}' }} ", n * 7919 % rounds);
        let (input, arena): (String, _) = ((0..rounds).map(round).collect(), Arena::new());
        let tree: borrowed::Tree = text::from_str_in(&input, &arena).unwrap();
        assert_eq!((tree.ids.len(), tree.children.len(), tree.named.len()), (rounds, rounds, rounds));
        arena.allocated_bytes()
    };
    let (small, large) = (used(200), used(1600));
    assert!(large < small * 24, "{small} bytes, then {large}");
}
