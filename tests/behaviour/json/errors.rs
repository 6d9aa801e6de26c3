//! What an error says: the path, the cause, the line and column, and the name that was probably meant.

use tagwire::json::{self, ErrorKind, ErrorKind::*, Position};
use tagwire::well_known::{Any, Duration, FieldMask, Timestamp, Value, value};

use super::refusal;
use crate::case_types::{Holder, Known, Scalars};
use crate::vector_types::{Legacy, Maps, Packed, Tree};

#[track_caller]
fn assert_error(error: json::Error, kind: ErrorKind, text: &str) {
    assert_eq!((error.kind(), error.to_string().as_str()), (kind, text));
}

#[test]
fn the_path_goes_through_lists_and_maps() {
    let input = r#"{"children":[{},{"named":{"k":{"ids":[1,-2]}}}]}"#;
    let text =
        r#"Tree.children[1].named["k"].ids[1]: -2 is out of range for an unsigned 32-bit integer at line 1, column 41"#;
    assert_error(refusal::<Tree>(input), InvalidValue, text);
}

#[test]
fn the_position_is_the_same_with_any_line_ending_and_a_bom() {
    let input = "{\n  \"label\": \"語\",\n  \"child\": {\"label\": \"é語\", \"far\": 1}\n}\n";
    for variant in [input.into(), input.replace('\n', "\r\n"), input.replace('\n', "\r"), format!("\u{feff}{input}")] {
        let error = refusal::<Tree>(&variant);
        assert_eq!(error.position(), Some(Position { line: 3, column: 35 }));
        assert_eq!((error.path(), error.reason()), ("Tree.child.far", "expected true or false, found a number"));
        let mended: Tree = json::from_slice(variant.replace('1', "true").as_bytes()).unwrap();
        assert!(mended.child.unwrap().far);
    }
    assert_eq!(refusal::<Tree>("\u{feff}[]").position(), Some(Position { line: 1, column: 1 }));
}

#[test]
fn a_misspelt_name_gets_the_nearest_one() {
    let text = r#"Holder.scalars: unknown field "bigCuont" at line 1, column 23; did you mean "bigCount"?"#;
    assert_error(refusal::<Holder>(r#"{"scalars":{"count":1,"bigCuont":1}}"#), UnknownField, text);
    let text = r#"Scalars.shade: unknown Shade value "SHADE_DRAK" at line 1, column 10; did you mean "SHADE_DARK"?"#;
    assert_error(refusal::<Scalars>(r#"{"shade":"SHADE_DRAK"}"#), UnknownEnumValue, text);
    for (input, meant) in [
        (r#"{"big_cont":1}"#, Some("big_count")),
        (r#"{"BigCount":1}"#, Some("bigCount")),
        (r#"{"shade":"light"}"#, Some("SHADE_LIGHT")),
        (r#"{"price":1}"#, None),
        (r#"{"":1}"#, None),
    ] {
        assert_eq!(refusal::<Scalars>(input).suggestion(), meant, "{input}");
    }
}

#[test]
fn malformed_json_is_a_syntax_error_at_its_place() {
    for (input, text) in [
        ("", "Tree: the input ends where a value should be at line 1, column 1"),
        (r#"{"label":"a"#, "Tree.label: the input ends inside a string at line 1, column 12"),
        (r#"{"far":true,}"#, "Tree: trailing comma at line 1, column 13"),
        (r#"{"far":True}"#, "Tree.far: expected a JSON value at line 1, column 8"),
        (r#"{"value":1 "far":true}"#, "Tree: expected `,` or `}` at line 1, column 12"),
        ("{// note\n}", "Tree: expected a key in double quotes at line 1, column 2"),
        ("{}\n{}", "Tree: there is more input after the message at line 2, column 1"),
    ] {
        assert_error(refusal::<Tree>(input), Syntax, text);
    }
    let error = json::from_slice::<Tree>(b"{\n\"label\":\"\xe9\"}").unwrap_err();
    assert_error(error, Syntax, "Tree: the input is not UTF-8 at line 2, column 10");
}

#[test]
fn a_value_of_the_wrong_sort_is_named() {
    let text = "Packed.int32: expected a list, found a number at line 1, column 10";
    assert_error(refusal::<Packed>(r#"{"int32":1}"#), WrongType, text);
    let text = "Packed.string[1]: expected a string, found null at line 1, column 16";
    assert_error(refusal::<Packed>(r#"{"string":["a",null]}"#), WrongType, text);
    let text = r#"Maps.int32: the key "x" is not a signed 32-bit integer at line 1, column 17"#;
    assert_error(refusal::<Maps>(r#"{"int32":{"1":1,"x":1}}"#), InvalidValue, text);
    let text = "Scalars.blob: the string is not base64 at line 1, column 9";
    assert_error(refusal::<Scalars>(r#"{"blob":"a b"}"#), InvalidValue, text);
    let text = r#"Known.at: "2001-02-30T00:00:00Z": there is no such date or time of day at line 1, column 7"#;
    assert_error(refusal::<Known>(r#"{"at":"2001-02-30T00:00:00Z"}"#), InvalidValue, text);
}

#[test]
fn nothing_may_be_given_twice() {
    let text = "Scalars.big_count: the field is given twice at line 1, column 15";
    assert_error(refusal::<Scalars>(r#"{"bigCount":1,"big_count":1}"#), Duplicate, text);
    let text = "Tree.word: the oneof `pick` is already set by `number` at line 1, column 13";
    assert_error(refusal::<Tree>(r#"{"number":0,"word":""}"#), Duplicate, text);
    let text = r#"Maps.int32: the key "1" is given twice at line 1, column 17"#;
    assert_error(refusal::<Maps>(r#"{"int32":{"1":1,"1":2}}"#), Duplicate, text);
}

#[test]
fn a_repeated_key_is_found_in_a_large_map_and_in_another_spelling() {
    let entries: String = (0..500).map(|key| format!("\"{}\":1,\n", key * 7 % 500)).collect();
    let maps: Maps = json::from_str(&format!(r#"{{"int32":{{{entries}"500":1}}}}"#)).unwrap();
    assert!(maps.int32.into_keys().eq(0..=500));
    let error = refusal::<Maps>(&format!(r#"{{"int32":{{{entries}"77":1,"500":1}}}}"#));
    assert_error(error, Duplicate, r#"Maps.int32: the key "77" is given twice at line 501, column 1"#);
    assert_eq!(refusal::<Maps>(r#"{"int32":{"1":1,"01":2}}"#).kind(), Duplicate);
}

#[test]
fn a_missing_required_field_points_at_its_object() {
    let text = "Legacy.tickets[1].id: missing required field at line 1, column 22";
    assert_error(refusal::<Legacy>(r#"{"tickets":[{"id":1},{"id":null,"note":""}]}"#), MissingField, text);
}

#[test]
fn an_any_says_what_it_lacks() {
    let text = r#"Known.extra: the type URL "x/a.B" names no type in the options' registry at line 1, column 19"#;
    assert_error(refusal::<Known>(r#"{"extra":{"@type":"x/a.B"}}"#), UnknownType, text);
    let text = r#"Known.extra: an Any needs a "@type" at line 1, column 10"#;
    assert_error(refusal::<Known>(r#"{"extra":{"x":1}}"#), MissingField, text);
    assert_eq!(refusal::<Known>(r#"{"extra":{"@type":"google.protobuf.Empty"}}"#).kind(), UnknownType);
}

#[test]
fn long_input_is_cut_short_in_the_message() {
    let long = "9".repeat(100_000);
    for input in [format!(r#"{{"{long}":1}}"#), format!(r#"{{"count":"{long}"}}"#), format!(r#"{{"shade":"{long}"}}"#)]
    {
        assert!(refusal::<Scalars>(&input).to_string().len() < 250);
    }
}

#[test]
fn a_value_without_a_json_form_is_not_printed() {
    let any = |url: &str, value: &[u8]| Some(Any { type_url: url.into(), value: value.into(), ..Any::default() });
    let mask = |path: &str| Some(FieldMask { paths: vec![path.into()], ..FieldMask::default() });
    let nan = Value { kind: Some(value::Kind::NumberValue(f64::NAN)), ..Value::default() };
    for (known, kind, path) in [
        (Known { at: Some(Timestamp { seconds: 0, nanos: -1 }), ..Known::default() }, InvalidValue, "Known.at"),
        (Known { took: Some(Duration { seconds: 1, nanos: -1 }), ..Known::default() }, InvalidValue, "Known.took"),
        (Known { value: Some(nan), ..Known::default() }, InvalidValue, "Known.value"),
        (Known { mask: mask("a_1"), ..Known::default() }, InvalidValue, "Known.mask"),
        (Known { mask: mask("a,b"), ..Known::default() }, InvalidValue, "Known.mask"),
        (Known { extra: any("x/a.B", b""), ..Known::default() }, UnknownType, "Known.extra"),
        (Known { extra: any("x/google.protobuf.Duration", b"\x08"), ..Known::default() }, InvalidValue, "Known.extra"),
    ] {
        let error = json::to_string(&known).unwrap_err();
        assert_eq!((error.kind(), error.path(), error.position()), (kind, path, None));
    }
}
