//! What holds for any number and any input.

use proptest::prelude::*;
use tagwire::json::{self, ParseOptions};
use tagwire::reflect::Registry;

use crate::case_types::{Known, Point};
use crate::properties::config;
use crate::vector_types::{Legacy, Maps, Packed, Scalars, Tree};

#[test]
fn a_float_is_rounded_once() {
    // Through an f64, this lands halfway between two floats and then goes to the wrong one.
    for input in [r#"{"float":7.038531e-26}"#, r#"{"float":"7.038531e-26"}"#] {
        assert_eq!(json::from_str::<Scalars>(input).unwrap().float.to_bits(), 0x15ae_43fd);
    }
    assert_eq!(json::from_str::<Scalars>(r#"{"float":3.4028235e38}"#).unwrap().float, f32::MAX);
}

/// Parses `input` as each type. What is accepted must print, and come back the same.
fn assert_value_or_error(input: &str, ignore: bool) {
    let registry = Registry::new().with_message::<Known>().with_message::<Point>();
    let options = ParseOptions::new().registry(&registry).ignore_unknown_fields(ignore);
    macro_rules! each {
        ($($message:ty)*) => {$(
            match json::from_str_with::<$message>(input, &options) {
                Ok(message) => {
                    assert!(serde_json::from_str::<serde::de::IgnoredAny>(input).is_ok(), "{input} is not JSON");
                    let print = |message| json::to_string_with(message, &json::PrintOptions::new().registry(&registry));
                    let printed = print(&message).unwrap();
                    let again = json::from_str_with::<$message>(&printed, &options).unwrap();
                    assert_eq!(print(&again).unwrap(), printed);
                }
                Err(error) => assert!(error.position().is_some(), "{error}"),
            }
        )*};
    }
    each!(Known Legacy Maps Packed Scalars Tree);
}

fn inputs() -> Vec<Vec<char>> {
    let lines = include_str!("../../fixtures/data/vectors_json.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| Some(line.split(" | ").nth(1)?.chars().collect())).collect()
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn an_integer_is_exact_wherever_its_point_is(value in prop_oneof![any::<i64>(), -999..999i64], shift in 0..25usize, quoted: bool) {
        let digits = format!("{:0>1$}", value.unsigned_abs(), shift + 1);
        let (whole, fraction) = digits.split_at(digits.len() - shift);
        let (sign, quote) = (if value < 0 { "-" } else { "" }, if quoted { "\"" } else { "" });
        let parse = |last| json::from_str::<Scalars>(&format!(r#"{{"int64":{quote}{sign}{whole}.{fraction}{last}e{shift}{quote}}}"#));
        prop_assert_eq!(parse(0).unwrap().int64, value);
        prop_assert!(parse(1).is_err());
    }

    #[test]
    fn lists_of_integers_are_read_whatever_the_spacing(
        values in prop::collection::vec((any::<i32>(), 0..32u32, prop::sample::select(&["", "", "", " ", "\r\n"])), 0..12),
    ) {
        let elements: Vec<_> = values.iter().map(|(value, shift, space)| format!("{space}{}{space}", value >> shift)).collect();
        let packed: Packed = json::from_str(&format!(r#"{{"int32":[{}]}}"#, elements.join(","))).unwrap();
        prop_assert_eq!(packed.int32, values.iter().map(|(value, shift, _)| value >> shift).collect::<Vec<_>>());
    }

    #[test]
    fn scalars_come_back_bit_for_bit(float: f32, double: f64, uint64: u64, int32: i32, string: String, bytes: Vec<u8>) {
        let scalars = Scalars { float, double, uint64, int32, string, bytes, ..Scalars::default() };
        let printed = json::to_string(&scalars).unwrap();
        let back: Scalars = json::from_str(&printed).unwrap();
        prop_assert_eq!((back.float.to_bits(), back.double.to_bits()), (float.to_bits(), double.to_bits()));
        prop_assert_eq!(back, scalars);
    }

    #[test]
    fn damaged_input_gives_a_value_or_an_error(
        mut input in prop::sample::select(inputs()),
        place: prop::sample::Index,
        removed in 0..3usize,
        added in "[\\]\\[{}\",:\\\\0-9eE.+ntN é\\x00\n-]{0,2}",
        ignore: bool,
    ) {
        let start = place.index(input.len());
        input.splice(start..(start + removed).min(input.len()), added.chars());
        assert_value_or_error(&String::from_iter(input), ignore);
    }
}

#[test]
fn strings_are_escaped_as_serde_json_does_at_any_length_and_place() {
    let specials = (0..=0x20).chain([0x22, 0x5c, 0x7f, 0xe9, 0x1f600]).filter_map(char::from_u32);
    let places = || (0..110).flat_map(|len| (0..=len).map(move |place| (len, place)));
    for ((len, place), special) in places().zip(specials.cycle()).chain(places().map(|place| (place, '"'))) {
        let mut string = "x".repeat(len);
        string.insert(place, special);
        let expected = serde_json::json!({ "string": string }).to_string();
        let scalars = Scalars { string, ..Scalars::default() };
        assert_eq!(json::to_string(&scalars).unwrap(), expected);
        assert_eq!(json::from_str::<Scalars>(&expected).unwrap(), scalars);
    }
}

#[test]
fn integers_of_every_width_are_written_and_read_alone_and_in_long_lists() {
    let edges = || (0..20).flat_map(|power| [-1, 0, 7, 70, 700].map(|step| 10i128.pow(power) + step));
    let values = || edges().chain(edges().map(|edge| -edge)).chain((0..200).map(|small| small * 5));
    let packed = Packed {
        int32: values().filter_map(|value| value.try_into().ok()).chain([i32::MIN]).collect(),
        int64: values().filter_map(|value| value.try_into().ok()).chain([i64::MIN]).collect(),
        uint32: values().filter_map(|value| value.try_into().ok()).chain([u32::MAX]).collect(),
        uint64: values().filter_map(|value| value.try_into().ok()).chain([u64::MAX]).collect(),
        ..Packed::default()
    };
    let expected = serde_json::json!({
        "int32": packed.int32,
        "int64": packed.int64.iter().map(i64::to_string).collect::<Vec<_>>(),
        "uint32": packed.uint32,
        "uint64": packed.uint64.iter().map(u64::to_string).collect::<Vec<_>>(),
    });
    assert_eq!(json::to_string(&packed).unwrap(), expected.to_string());
    assert_eq!(json::to_string_pretty(&packed).unwrap(), format!("{expected:#}"));
    let bare = serde_json::json!({"int32": packed.int32, "int64": packed.int64, "uint32": packed.uint32, "uint64": packed.uint64});
    for input in [expected.to_string(), format!("{expected:#}"), bare.to_string()] {
        assert_eq!(json::from_str::<Packed>(&input).unwrap(), packed);
    }
    for element in ["01", "-01", "1e", "1.", "-", "1x", "00000000001"] {
        let input = format!(r#"{{"int32":[1,{element},2,3,4,5,6]}}"#);
        assert_eq!(json::from_str::<Packed>(&input).unwrap_err().kind(), json::ErrorKind::Syntax, "{element}");
    }
}
