//! JSON for the Rust types that only a code-first schema has.

use std::borrow::Cow;

use serde_json::json;
use tagwire::json::{self, ErrorKind, Position};
use tagwire::reflect::DescriptorPool;
use tagwire::well_known::{NullValue, borrowed};
use tagwire::{Arena, Message, Open};

use crate::vector_types::Color;

#[test]
fn strings_borrow_from_the_input_unless_they_have_escapes() {
    #[derive(Message, Debug)]
    struct Names<'a> {
        #[field(1)]
        plain: &'a str,
        #[field(2)]
        either: Cow<'a, str>,
    }
    let input = r#"{"plain":"é","either":"b"}"#;
    let names: Names = json::from_str(input).unwrap();
    assert!(input.as_bytes().as_ptr_range().contains(&names.plain.as_ptr()));
    assert!(matches!(names.either, Cow::Borrowed("b")));
    assert_eq!(json::from_str::<Names>(r#"{"either":"a\nb"}"#).unwrap().either, "a\nb");

    let escaped = r#"{"plain":"a\nb"}"#;
    assert_eq!(json::from_str::<Names>(escaped).unwrap_err().kind(), ErrorKind::NeedsArena);
    assert_eq!(json::from_str_in::<Names>(escaped, &Arena::new()).unwrap().plain, "a\nb");
}

#[test]
fn borrowed_well_known_types_have_their_own_forms() {
    #[derive(Message, Clone, Copy)]
    struct Known<'a> {
        #[field(1)]
        mask: Option<borrowed::FieldMask<'a>>,
        #[field(2)]
        extras: &'a [borrowed::Any<'a>],
        #[field(3)]
        data: Option<borrowed::Struct<'a>>,
    }
    let input = r#"{"mask":"aB,c","extras":[{"@type":"x/google.protobuf.BytesValue","value":"AQ=="},{"@type":"x/google.protobuf.Empty"}],"data":{"a\n":[1.5,null]}}"#;
    let arena = Arena::new();
    let known: Known = json::from_str_in(input, &arena).unwrap();
    assert_eq!(known.mask.unwrap().paths, ["a_b", "c"]);
    assert_eq!(json::to_string(&known).unwrap(), input);
}

#[test]
fn a_type_that_refuses_a_value_gets_the_position_of_that_value() {
    #[derive(Message, Debug)]
    struct Strict {
        #[field(1)]
        key: [u8; 2],
        #[field(2)]
        color: Color,
    }
    assert_eq!(json::from_str::<Strict>(r#"{"key":"AQI=","color":1}"#).unwrap().key, [1, 2]);
    for (input, path, column) in [
        (r#"{"key":"AQ=="}"#, "Strict.key", 8),
        (r#"{"key":"AQI=","color":9}"#, "Strict.color", 23),
        (r#" {"color":1}"#, "Strict.key", 2),
    ] {
        let error = json::from_str::<Strict>(input).unwrap_err();
        assert_eq!((error.path(), error.position()), (path, Some(Position { line: 1, column })), "{error}");
    }
}

#[test]
fn an_enum_message_is_an_object_with_one_member() {
    #[derive(Message, Debug, PartialEq)]
    enum Shape {
        #[field(1)]
        Dot,
        #[field(2)]
        CircleRadius(f32),
    }
    for (shape, text) in [(Shape::Dot, r#"{"dot":{}}"#), (Shape::CircleRadius(0.0), r#"{"circleRadius":0.0}"#)] {
        assert_eq!(json::to_string(&shape).unwrap(), text);
        assert_eq!(json::from_str::<Shape>(text).unwrap(), shape);
    }
    assert_eq!(json::from_str::<Shape>("{}").unwrap_err().reason(), "none of the enum's variants is present");
    assert_eq!(json::from_str::<Shape>(r#"{"dot":{},"circleRadius":1}"#).unwrap_err().kind(), ErrorKind::Duplicate);
}

#[test]
fn a_json_name_is_escaped_and_null_is_a_null_value() {
    #[derive(Message)]
    struct Odd {
        #[field(1, json_name = "a\"b\\\n")]
        name: i32,
        #[field(2)]
        nothing: Option<Open<NullValue>>,
        #[field(3)]
        nothings: Vec<Open<NullValue>>,
    }
    let input = r#"{"a\"b\\\n":1,"nothing":null,"nothings":[null]}"#;
    assert_eq!(json::to_string(&json::from_str::<Odd>(input).unwrap()).unwrap(), input);
}

#[test]
fn a_wide_message_tells_apart_keys_of_every_length() {
    // Names of each length up to 60, which differ only in their middle.
    let name = |index: usize| {
        let mut name = "x".repeat(index / 10);
        name.insert(name.len() / 2, char::from(b'a' + (index % 10) as u8));
        name
    };
    let field =
        |index| json!({"name": name(index), "number": index + 1, "label": "LABEL_OPTIONAL", "type": "TYPE_INT32"});
    let wide = json!({"name": "Wide", "field": (0..600).map(field).collect::<Vec<_>>()});
    let files = json!({"file": [{"name": "wide.proto", "messageType": [wide]}]});
    let pool = DescriptorPool::new(json::from_str(&files.to_string()).unwrap()).unwrap();
    let parse = |input: &str| json::from_str_dynamic(pool.messages().next().unwrap(), input);
    let object = |indices: &[usize]| {
        let members: Vec<_> = indices.iter().map(|&index| format!(r#""{}":{index}"#, name(index))).collect();
        format!("{{{}}}", members.join(","))
    };

    let mut indices: Vec<_> = (0..600).step_by(3).collect();
    let ordered = object(&indices);
    indices.reverse();
    for input in [&ordered, &object(&indices)] {
        assert_eq!(json::to_string(&parse(input).unwrap()).unwrap(), ordered);
    }
    for index in [1, 64, 511, 512, 599] {
        assert_eq!(parse(&object(&[index, 0, index])).unwrap_err().kind(), ErrorKind::Duplicate);
    }
}
