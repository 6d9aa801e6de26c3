//! What errors of the text format say, and its limits.

use tagwire::text::{self, Error, ErrorKind, FromText, ParseOptions, Position, PrintOptions};
use tagwire::well_known::Any;
use tagwire::{Message, UnknownValue};

use crate::case_types::Known;
use crate::extensions::{Base, registry};
use crate::vector_types::{Legacy, Maps, Scalars, Tree};

fn error_with<M: for<'de> FromText<'de>>(input: &str, options: ParseOptions<'_>) -> Error {
    text::from_str_with::<M>(input, &options).err().unwrap_or_else(|| panic!("{input} parses"))
}

#[track_caller]
fn assert_error<M: for<'de> FromText<'de>>(input: &str, kind: ErrorKind, message: &str) {
    let error = error_with::<M>(input, ParseOptions::new().registry(&registry()));
    assert_eq!((error.kind(), error.to_string().as_str()), (kind, message));
}

#[test]
fn a_misspelt_name_gets_the_nearest_one() {
    assert_error::<Tree>(
        "children {}\nvalue: 1\nchildren {}\nchildren {\n  lable: 'a'\n}",
        ErrorKind::UnknownField,
        r#"Tree.children[2]: unknown field "lable" at line 5, column 3; did you mean "label"?"#,
    );
    assert_error::<Scalars>(
        "color: GRENE",
        ErrorKind::UnknownEnumValue,
        r#"Scalars.color: unknown enum value "GRENE" at line 1, column 8; did you mean "GREEN"?"#,
    );
    assert_error::<Base>(
        "[ext.lebel]: ''",
        ErrorKind::UnknownField,
        r#"Base: unknown extension "ext.lebel" at line 1, column 1; did you mean "ext.label"?"#,
    );
}

#[test]
fn a_name_that_is_wrong_in_any_one_place_is_no_match() {
    #[derive(Message)]
    struct Lengths {
        #[field(1)]
        a: i32,
        #[field(2)]
        abc: i32,
        #[field(3)]
        abcdefg: i32,
        #[field(4)]
        abcdefghijklmnop: i32,
        #[field(5)]
        abcdefghijklmnopqrstuvwxyz012345: i32,
        #[field(6)]
        abcdefghijklmnopqrstuvwxyz0123456: i32,
    }
    for name in Lengths::descriptor().fields().map(|field| field.name()) {
        assert_eq!(
            text::to_string(&text::from_str::<Lengths>(&format!("{name}:1")).unwrap()),
            Ok(format!("{name}: 1\n"))
        );
        for place in 0..=name.len() {
            let wrong = format!("{}_{}: 1", &name[..place], name.get(place + 1..).unwrap_or(""));
            assert_eq!(error_with::<Lengths>(&wrong, ParseOptions::new()).kind(), ErrorKind::UnknownField, "{wrong}");
        }
    }
}

#[test]
fn an_error_has_its_path_place_and_cause() {
    assert_error::<Tree>(
        "named { key: 'a\\n' value { ids: [1, -2] } }",
        ErrorKind::InvalidValue,
        r#"Tree.named["a\n"].ids[1]: "-2" is out of range for an unsigned 32-bit integer at line 1, column 37"#,
    );
    assert_error::<Maps>(
        "int32 { key: -4 value: 'x' }",
        ErrorKind::WrongType,
        "Maps.int32[-4]: expected an integer, found a string at line 1, column 24",
    );
    assert_error::<Tree>(
        "child {\n",
        ErrorKind::Syntax,
        "Tree.child: expected a field name or `}`, found the end of the input at line 2, column 1",
    );
    assert_error::<Tree>(
        "word: 'a' number: 1",
        ErrorKind::Duplicate,
        "Tree.number: the oneof `pick` already has `word` at line 1, column 11",
    );
    assert_error::<Legacy>(
        "tickets { id: 1 } tickets { }",
        ErrorKind::MissingField,
        "Legacy.tickets[1].id: missing required field at line 1, column 29",
    );
    assert_error::<Base>(
        "[ext.again] { low: 1 low: 1 }",
        ErrorKind::Duplicate,
        "Base[ext.again].low: the field is not repeated, but is given twice at line 1, column 22",
    );
    assert_error::<Known>(
        "extra { [a.b/c.D] {} }",
        ErrorKind::UnknownType,
        r#"Known.extra: the type URL "a.b/c.D" names no type in the options' registry at line 1, column 9"#,
    );
}

#[test]
fn columns_count_characters_and_lines_end_in_any_way() {
    let error = error_with::<Tree>("\u{feff}# one\r\n# two\rlabel: 'é語' ?", ParseOptions::new());
    assert_eq!(error.position(), Some(Position { line: 3, column: 13 }));
    let error = text::from_slice::<Tree>(b"value: 1\nlabel: '\xe9'").unwrap_err();
    assert_eq!(error.to_string(), "Tree: the input is not UTF-8 at line 2, column 9");
}

#[test]
fn escapes_that_would_lose_data_are_refused() {
    for input in [r"string: '\xff'", r"bytes: '\400'", r"bytes: '\ud83d\ude00'", r"bytes: '\U00110000'", "bytes: '\0'"]
    {
        assert!(text::from_str::<Scalars>(input).is_err(), "{input}");
    }
}

#[test]
fn a_rust_type_that_cannot_hold_a_value_is_reported_at_that_value() {
    #[derive(Message)]
    struct Key {
        #[field(1)]
        bits: [u8; 2],
    }
    let error = error_with::<Key>("\n bits: 'abc'", ParseOptions::new());
    assert_eq!((error.path(), error.position()), ("Key.bits", Some(Position { line: 2, column: 8 })));
    assert_eq!(error_with::<Key>("", ParseOptions::new()).reason(), "missing required field");
}

fn nested(open: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + &close.repeat(levels)
}

#[test]
fn depth_is_limited_as_in_binary() {
    let options = ParseOptions::new();
    let deepest: Tree = text::from_str(&nested("child {", "}", 100)).unwrap();
    assert_eq!(Tree::decode(&deepest.encode_to_vec()).unwrap(), deepest);
    assert_eq!(text::from_str::<Tree>(&text::to_string(&deepest).unwrap()).unwrap(), deepest);
    assert!(text::from_str::<Tree>(&nested("named { value {", "}}", 50)).is_ok());

    let registry = registry();
    for error in [
        error_with::<Tree>(&nested("child {", "}", 101), options),
        error_with::<Tree>(&nested("named { value {", "}}", 51), options),
        error_with::<Tree>(&nested("other {", "}", 100_000), options.ignore_unknown_fields(true)),
        error_with::<Base>(&nested("[ext.again] {", "}", 100_000), options.registry(&registry)),
        error_with::<Any>(&nested("[a/google.protobuf.Any] {", "}", 100_000), options),
        text::to_string(&Tree { child: Some(deepest.into()), ..Tree::default() }).unwrap_err(),
        text::to_string(&(0..200).fold(Any::default(), |inner, _| Any::pack(&inner))).unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::TooDeep);
        assert!(error.reason().contains("max_depth"), "{error}");
    }
    assert!(text::from_str_with::<Tree>(&nested("child {", "}", 101), &options.max_depth(101)).is_ok());
}

#[test]
fn extensions_print_as_deep_as_they_parse() {
    let registry = registry();
    let input = nested("[ext.again] { ", "} ", 3);
    let message: Base = text::from_str_with(&input, &ParseOptions::new().registry(&registry).max_depth(3)).unwrap();
    let options = PrintOptions::new().registry(&registry).single_line(true);
    assert_eq!(text::to_string_with(&message, &options.max_depth(3)).unwrap(), input.trim_end());
    assert_eq!(text::to_string_with(&message, &options.max_depth(2)).unwrap_err().kind(), ErrorKind::TooDeep);
}

#[test]
fn unknown_bytes_that_look_like_a_message_never_pass_the_depth() {
    let mut tree = Tree::default();
    tree.unknown.push(9, UnknownValue::Bytes(b"\x08\x01"));
    assert_eq!(text::to_string_with(&tree, &PrintOptions::new().max_depth(0)).unwrap(), "9: \"\\010\\001\"\n");
}

#[test]
fn size_and_memory_are_limited() {
    assert!(text::from_str_with::<Tree>("value: 1", &ParseOptions::new().max_size(8)).is_ok());
    assert_eq!(error_with::<Tree>("value: 12", ParseOptions::new().max_size(8)).kind(), ErrorKind::TooLarge);
    for piece in ["children {} ", "ids: 1 ", "named {} "] {
        let error = error_with::<Tree>(&piece.repeat(1000), ParseOptions::new().max_memory(2000));
        assert_eq!(error.kind(), ErrorKind::TooMuchMemory, "{piece}");
    }
}

#[test]
fn a_list_that_cannot_grow_in_place_limits_its_pieces() {
    #[derive(Message)]
    struct Line {
        #[field(1)]
        ends: [u32; 2],
        #[field(2)]
        widths: Vec<u32>,
        #[field(3)]
        boxed: Box<[u64]>,
        #[field(4)]
        shared: std::sync::Arc<[u64]>,
    }

    let error = error_with::<Line>("ends: 1 widths: 5 ends: 2", ParseOptions::new()).to_string();
    assert!(error.contains("found 1 (no other field may come between the elements of an array)"), "{error}");

    let line: Line = text::from_str("boxed: 1 shared: 2 ends: 3 ends: 4 boxed: 5 shared: 6").unwrap();
    assert_eq!((line.ends, &*line.boxed, &*line.shared), ([3, 4], &[1, 5][..], &[2, 6][..]));
    for name in ["boxed", "shared"] {
        let input = format!("{name}: 1 widths: 2 ").repeat(2000);
        assert_eq!(
            error_with::<Line>(&input, ParseOptions::new().max_memory(1 << 20)).kind(),
            ErrorKind::TooMuchMemory
        );
    }
}

#[test]
fn what_the_elements_of_a_shared_slice_own_counts_each_time_it_is_copied() {
    #[derive(Message)]
    struct Notes(#[field(1, name = "notes")] std::sync::Arc<[String]>, #[field(2, name = "marks")] Vec<u32>);

    let input = |pieces| format!("notes: '{}' {}", "x".repeat(100_000), "marks: 1 notes: '' ".repeat(pieces));
    let options = || ParseOptions::new().max_memory(1 << 20);
    assert_eq!(text::from_str_with::<Notes>(&input(2), &options()).unwrap().0.len(), 3);
    assert_eq!(error_with::<Notes>(&input(50), options()).kind(), ErrorKind::TooMuchMemory);
}
