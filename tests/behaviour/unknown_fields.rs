//! Fields that a struct does not declare: kept, skipped or refused. fixtures/data/vectors.txt has more on those that
//! are kept.

use std::collections::BTreeMap;

use tagwire::{Message, UnknownFields, UnknownValue};

use crate::support::{assert_codec, assert_encodes, hex};
use crate::vector_types::{Maps, Row};
use crate::vectors::google;

/// Fields 2 to 6, one of each wire type.
const EVERY_WIRE_TYPE: &str = "10ac02 190100000000000000 22026869 2b08012c 3502000000";

#[test]
fn unknown_fields_are_one_word() {
    assert_eq!(size_of::<UnknownFields>(), size_of::<usize>());
}

#[test]
fn iteration_gives_typed_values_in_arrival_order() {
    let row = Row::decode(&hex(EVERY_WIRE_TYPE)).unwrap();
    let fields: Vec<_> = row.unknown.iter().map(|field| (field.number, field.value)).collect();
    assert!(
        matches!(
            fields[..],
            [
                (2, UnknownValue::Varint(300)),
                (3, UnknownValue::Fixed64(1)),
                (4, UnknownValue::Bytes(b"hi")),
                (5, UnknownValue::Group(_)),
                (6, UnknownValue::Fixed32(2)),
            ]
        ),
        "{fields:?}"
    );
    assert_eq!(row.unknown_bytes(), hex(EVERY_WIRE_TYPE));
}

#[test]
fn pushing_what_iteration_gives_makes_a_copy() {
    let original = UnknownFields::from_bytes(&hex(EVERY_WIRE_TYPE)).unwrap();
    let mut copy = UnknownFields::new();
    assert!(copy.is_empty());
    for field in original.iter() {
        copy.push(field.number, field.value);
    }
    assert_eq!(copy, original);
    assert_codec(&Row { text: None, unknown: copy }, &hex(EVERY_WIRE_TYPE));
}

#[test]
fn merging_appends() {
    let mut fields = UnknownFields::from_bytes(&hex("1801")).unwrap();
    fields.merge(&UnknownFields::from_bytes(&hex("1002 1803")).unwrap());
    assert_eq!(fields.as_bytes(), hex("1801 1002 1803"));
}

#[test]
fn from_bytes_takes_only_whole_valid_fields() {
    for input in ["08", "0a05", "0b", "0c", "0001", "0e00"] {
        assert!(UnknownFields::from_bytes(&hex(input)).is_err(), "{input}");
    }
    assert_eq!(UnknownFields::from_bytes(&[]).unwrap(), UnknownFields::new());
}

#[test]
fn an_emptied_message_equals_a_new_one() {
    let mut row = Row::decode(&hex(EVERY_WIRE_TYPE)).unwrap();
    row.clear();
    assert_codec(&row, &[]);
}

/// C++ and Java drop them. upb does not, so this is not among the vectors.
#[test]
fn unknown_fields_inside_a_map_entry_are_dropped() {
    assert_encodes(&Maps::decode(&hex("6208 0a016b 1801 120176")).unwrap(), &google("map_string"));
}

#[derive(Message, Debug, PartialEq)]
struct Forgetful {
    #[field(1)]
    count: i32,
    #[field(7)]
    list: Vec<u32>,
    #[field(8)]
    row: Option<Row>,
    #[field(9)]
    map: BTreeMap<i32, i32>,
}

#[test]
fn a_struct_without_unknown_fields_skips_the_numbers_that_it_does_not_declare() {
    let input = hex(&format!("{EVERY_WIRE_TYPE} 0805 {EVERY_WIRE_TYPE}"));
    assert_encodes(&Forgetful::decode(&input).unwrap(), &hex("0805"));
}

#[test]
fn what_is_skipped_must_still_be_well_formed() {
    for input in ["10", "2205", "2b", "2b34", "2c", "108080808080808080808000"] {
        assert!(Forgetful::decode(&hex(input)).is_err(), "{input}");
    }
}

#[test]
fn a_struct_without_unknown_fields_refuses_a_declared_number_with_another_wire_type() {
    for input in ["0a0105", "0d05000000", "3d01000000", "4001", "4344", "4801"] {
        assert!(Forgetful::decode(&hex(input)).is_err(), "{input}");
    }
}

#[test]
fn deny_unknown_refuses_any_other_number() {
    #[derive(Message, Debug, PartialEq)]
    #[message(deny_unknown)]
    struct Exact(#[field(1)] i32);
    assert_codec(&Exact(5), &hex("0805"));
    for field in EVERY_WIRE_TYPE.split(' ') {
        assert!(Exact::decode(&hex(field)).is_err(), "{field}");
    }
}

#[test]
fn a_reserved_number_is_an_unknown_field() {
    #[derive(Message, Debug, PartialEq)]
    #[message(reserved(2, 3..=6, "old"))]
    struct Trimmed(#[field(1)] i32, #[field(unknown)] UnknownFields);
    assert_encodes(&Trimmed::decode(&hex(EVERY_WIRE_TYPE)).unwrap(), &hex(EVERY_WIRE_TYPE));
}

/// Google's runtimes accept it in proto2. A Rust `String` cannot.
#[test]
fn invalid_utf8_is_refused_in_proto2_too_unless_the_field_is_bytes() {
    #[derive(Message, Debug, PartialEq)]
    struct RawRow(#[field(1)] Option<Vec<u8>>);
    assert!(Row::decode(&hex("0a01ff")).is_err());
    assert_codec(&RawRow(Some(vec![0xff])), &hex("0a01ff"));
}
