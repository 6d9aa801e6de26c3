//! A document means the same however its tokens are spaced, ordered and placed in the input.

use serde_json::{Value, json};
use tagwire::Message;
use tagwire::json::{self, ErrorKind, ParseOptions};

use super::refusal;
use crate::vector_types::{Packed, Scalars};

#[test]
fn any_run_of_white_space_may_stand_between_tokens() {
    #[derive(Message, Debug)]
    struct Mixed {
        #[field(1)]
        scalars: Vec<Scalars>,
        #[field(2)]
        packed: Option<Packed>,
        #[field(3)]
        named: std::collections::BTreeMap<String, f64>,
    }
    let tokens = r#"{ "scalars" : [ { "int32" : -7 , "bool" : true , "string" : "a\n" , "bytes" : "AQ==" } , { } ] ,
        "packed" : { "int32" : [ 1 , 20 , 300 , 4000 , 50000 ] , "double" : [ 0.5 , 1e300 ] , "int64" : [ ] } ,
        "named" : { "k" : 2.5 } }"#;
    let tokens: Vec<_> = tokens.split_whitespace().collect();
    let expected = json::from_str::<Mixed>(&tokens.concat()).unwrap().encode_to_vec();
    for space in [" ", "\t", "\r\n", "  ", &" ".repeat(32), &"\n \t\r".repeat(20)] {
        assert_eq!(json::from_str::<Mixed>(&tokens.join(space)).unwrap().encode_to_vec(), expected);
    }
    for place in 0..=tokens.len() {
        let with = |gap: &str| [&tokens[..place].concat(), gap, &tokens[place..].concat()].concat();
        assert_eq!(json::from_str::<Mixed>(&with(" ")).unwrap().encode_to_vec(), expected);
        for gap in ["\0", "\u{b}", " \u{c}", "\u{a0}"] {
            assert_eq!(refusal::<Mixed>(&with(gap)).kind(), ErrorKind::Syntax, "{:?}", with(gap));
        }
    }
    let whole = tokens.concat();
    for len in 0..whole.len() {
        assert_eq!(refusal::<Mixed>(&whole[..len]).kind(), ErrorKind::Syntax, "{}", &whole[..len]);
    }
}

#[test]
fn a_json_name_wins_over_a_name_however_often_either_is_looked_up() {
    #[derive(Message, Debug, PartialEq)]
    #[message(legacy_json_conflicts)]
    struct Swapped {
        #[field(1, json_name = "other")]
        first_name: i32,
        #[field(2, json_name = "first_name")]
        second_name: i32,
        #[field(3)]
        last: i32,
    }
    for _ in 0..3 {
        for input in [r#"{"last":3,"first_name":2,"other":1}"#, r#"{"last":3,"second_name":2,"other":1}"#] {
            assert_eq!(json::from_str(input), Ok(Swapped { first_name: 1, second_name: 2, last: 3 }));
        }
    }
}

#[test]
fn escapes_are_undone_in_any_number_and_at_any_distance() {
    for escape in [r"\n", r"\r", r"\t", r"\b", r"\f", r"\/", r"\\", r#"\""#, r"\u00e9", r"\n\ud83d\ude00"] {
        for (count, gap) in [1, 2, 17].into_iter().flat_map(|count| (0..36).map(move |gap| (count, gap))) {
            let text = format!("{}é{escape}", "x".repeat(gap)).repeat(count);
            let input = format!(r#"{{"string":"{text}"}}"#);
            let expected: Value = serde_json::from_str(&input).unwrap();
            assert_eq!(json!(json::from_str::<Scalars>(&input).unwrap().string), expected["string"]);
            for fault in ["\n", r"\x", r"\u12", r"\u12g4", r"\ud83d", r"\ude00", r"\ud83d\u0041", r"\ud83d\n0000"] {
                assert_eq!(refusal::<Scalars>(&format!(r#"{{"string":"{text}{fault}"}}"#)).kind(), ErrorKind::Syntax);
            }
        }
    }
}

#[test]
fn base64_may_have_escapes_but_no_raw_line_ends() {
    assert_eq!(json::from_str::<Scalars>(r#"{"bytes":"\/w\u003d="}"#).unwrap().bytes, [0xff]);
    assert_eq!(refusal::<Scalars>("{\"bytes\":\"AQID\nAQID\"}").kind(), ErrorKind::Syntax);
    assert_eq!(refusal::<Scalars>(r#"{"bytes":"AQID\""}"#).kind(), ErrorKind::InvalidValue);
}

#[test]
fn a_fault_in_a_list_of_numbers_names_its_element() {
    for (field, size) in [("int32", 4), ("int64", 8), ("double", 8)] {
        for place in [0, 1, 3, 4, 5, 60, 61, 64, 130] {
            let list = |odd: &str| format!(r#"{{"{field}":[{}{odd},7]}}"#, "12,".repeat(place));
            let path = format!("Packed.{field}[{place}]");
            for odd in ["01", "1.", "-", "true"] {
                assert_eq!(refusal::<Packed>(&list(odd)).path(), path, "{odd}");
            }
            let options = ParseOptions::new().max_memory(place * size);
            let error = json::from_str_with::<Packed>(&list("5"), &options).unwrap_err();
            assert_eq!((error.kind(), error.path()), (ErrorKind::TooMuchMemory, &*path));
        }
    }
}
