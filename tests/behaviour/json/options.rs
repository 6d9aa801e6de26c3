//! The options of printing and parsing, merging, and extensions.

use tagwire::json::{self, ErrorKind, ParseOptions, PrintOptions};
use tagwire::reflect::Registry;
use tagwire::{Extension, Message, UnknownFields};

use crate::case_types::{Choice, Holder, Known, Lists, Maps, Scalars};
use crate::support::hex;
use crate::vector_types::{self, HashMaps, Legacy, Packed, Tree};

fn reprint<M: for<'de> json::FromJson<'de>>(input: &str, options: PrintOptions) -> String {
    let ignoring = ParseOptions::new().ignore_unknown_fields(true);
    json::to_string_with(&json::from_str_with::<M>(input, &ignoring).unwrap(), &options).unwrap()
}

#[test]
fn defaults_are_printed_only_for_fields_without_presence() {
    let options = PrintOptions::new().print_defaults(true);
    let expected = r#"{"count":0,"bigCount":"0","delta":0,"flag":false,"ratio":0.0,"weight":0.0,"label":"","blob":"","shade":"SHADE_UNSPECIFIED","gear":"GEAR_UNSPECIFIED"}"#;
    assert_eq!(reprint::<Scalars>("{}", options), expected);
    let expected = r#"{"lists":{"ids":[],"samples":[],"points":[],"loose":[]}}"#;
    assert_eq!(reprint::<Holder>(r#"{"lists":{}}"#, options), expected);
    assert_eq!(reprint::<Maps>("{}", options), r#"{"scores":{},"places":{},"codes":{},"notes":{}}"#);
    assert_eq!(reprint::<Choice>("{}", options), "{}");
}

#[test]
fn names_can_be_the_schemas_and_enums_numbers() {
    let options = PrintOptions::new().proto_names(true).enums_as_numbers(true);
    assert_eq!(
        reprint::<Scalars>(r#"{"bigCount":1,"shade":"SHADE_VOID"}"#, options),
        r#"{"big_count":"1","shade":-3}"#
    );
    assert_eq!(reprint::<Known>(r#"{"value":null}"#, options), r#"{"value":null}"#);
}

#[test]
fn pretty_output_has_a_line_for_each_value() {
    let lists: Lists = json::from_str(r#"{"ids":[1,2],"points":[{},{"x":1}]}"#).unwrap();
    let expected =
        "{\n  \"ids\": [\n    1,\n    2\n  ],\n  \"points\": [\n    {},\n    {\n      \"x\": 1\n    }\n  ]\n}";
    assert_eq!(json::to_string_pretty(&lists).unwrap(), expected);
}

#[test]
fn deterministic_output_sorts_hash_maps() {
    let entries: Vec<_> = (-10..20).map(|key| format!(r#""{key}":"1""#)).collect();
    let input = format!(r#"{{"int32":{{{}}}}}"#, entries.join(","));
    assert_eq!(reprint::<HashMaps>(&input, PrintOptions::new().deterministic(true)), input);
}

#[test]
fn unknown_fields_and_enum_values_can_be_ignored() {
    let plain = PrintOptions::new();
    assert_eq!(reprint::<Tree>(r#"{"a":{"b":[1,{"c":null}]},"value":1,"[x.y]":"z"}"#, plain), r#"{"value":1}"#);
    assert_eq!(reprint::<Scalars>(r#"{"shade":"NEW","gear":"GEAR_LOW"}"#, plain), r#"{"gear":"GEAR_LOW"}"#);
    assert_eq!(reprint::<Packed>(r#"{"color":["NEW","RED","NEW",7,"NEW"]}"#, plain), r#"{"color":["RED",7]}"#);
    let input = r#"{"bool":{"false":"NEW","true":"RED"}}"#;
    assert_eq!(reprint::<vector_types::Maps>(input, plain), r#"{"bool":{"true":"RED"}}"#);
    assert_eq!(reprint::<Legacy>(r#"{"size":2,"chosen":"NEW","count":1}"#, plain), r#"{"count":1}"#);
}

#[test]
fn ignoring_unknown_fields_hides_no_other_fault() {
    let ignoring = ParseOptions::new().ignore_unknown_fields(true);
    for (input, kind) in [
        (r#"{"other":[1,]}"#, ErrorKind::Syntax),
        (r#"{"other":"\ud800"}"#, ErrorKind::Syntax),
        (r#"{"shade":true}"#, ErrorKind::WrongType),
        (r#"{"count":"NEW"}"#, ErrorKind::InvalidValue),
    ] {
        assert_eq!(json::from_str_with::<Scalars>(input, &ignoring).unwrap_err().kind(), kind, "{input}");
    }
}

#[test]
fn merging_follows_binary_merging() {
    let first = r#"{"value":1,"child":{"value":2},"ids":[1],"named":{"a":{"value":3},"b":{}},"number":4,"far":true}"#;
    let second = r#"{"value":5,"child":{"label":"x"},"ids":[2],"named":{"a":{"far":true}},"word":"w","far":null}"#;
    let [mut merged, other] = [first, second].map(|input| json::from_str::<Tree>(input).unwrap());
    let expected = Tree::decode(&[merged.encode_to_vec(), other.encode_to_vec()].concat()).unwrap();
    json::merge_str(&mut merged, second).unwrap();
    assert_eq!(merged, expected);
    let error = json::merge_str(&mut merged, r#"{"named":{"a":{},"a":{}}}"#).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Duplicate);
}

#[test]
fn extensions_are_read_and_printed_through_the_registry() {
    #[derive(Message, Debug)]
    #[message(package = "ext", extensions(10..))]
    struct Base {
        #[field(1)]
        low: Option<i32>,
        #[field(unknown)]
        unknown: UnknownFields,
    }
    #[derive(Extension)]
    #[extension(extends = Base, package = "ext")]
    struct GiftNote(#[field(11)] Option<String>);
    #[derive(Extension)]
    #[extension(extends = Base, package = "ext")]
    struct Ids(#[field(100, unpacked)] Vec<u32>);

    let registry = Registry::new().with_extension::<GiftNote>().unwrap().with_extension::<Ids>().unwrap();
    let parse = |input: &str| json::from_str_with::<Base>(input, &ParseOptions::new().registry(&registry));
    let base = parse(r#"{"[ext.ids]":[1,2],"low":3,"[ext.gift_note]":"a"}"#).unwrap();
    assert_eq!(base.encode_to_vec(), hex("08 03  5a 01 61  a006 01  a006 02"));
    let printed = json::to_string_with(&base, &PrintOptions::new().registry(&registry)).unwrap();
    assert_eq!(printed, r#"{"low":3,"[ext.gift_note]":"a","[ext.ids]":[1,2]}"#);
    assert_eq!(json::to_string(&base).unwrap(), r#"{"low":3}"#);

    assert_eq!(parse(r#"{"[ext.gift_note]":null}"#).unwrap().encode_to_vec(), b"");
    assert_eq!(parse(r#"{"[ext.ids]":[],"[ext.ids]":[]}"#).unwrap_err().kind(), ErrorKind::Duplicate);
    assert_eq!(parse(r#"{"[ext.gift_not]":""}"#).unwrap_err().suggestion(), Some("[ext.gift_note]"));
}
