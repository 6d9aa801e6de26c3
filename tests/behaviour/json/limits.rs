//! The limits of binary decoding hold for JSON too, and count the same levels.

use tagwire::json::{self, ErrorKind, FromJson, ParseOptions, PrintOptions};
use tagwire::well_known::{Any, Value};
use tagwire::{DecodeOptions, Message};

use super::refusal;
use crate::support::delimited;
use crate::vector_types::{Packed, Tree};

fn nested(open: &str, middle: &str, close: &str, levels: usize) -> String {
    [&open.repeat(levels), middle, &close.repeat(levels)].concat()
}

fn assert_depth_is_that_of_binary<M: for<'de> FromJson<'de>>(input: &str) {
    let message: M = json::from_str(input).unwrap();
    let bytes = message.encode_to_vec();
    for depth in 0..12 {
        let expected = DecodeOptions::new().max_depth(depth).decode::<M>(&bytes).err().map(|_| ErrorKind::TooDeep);
        let parsed = json::from_str_with::<M>(input, &ParseOptions::new().max_depth(depth));
        let printed = json::to_string_with(&message, &PrintOptions::new().max_depth(depth));
        assert_eq!(parsed.err().map(|error| error.kind()), expected, "{input} at {depth}");
        assert_eq!(printed.err().map(|error| error.kind()), expected, "{input} at {depth}");
    }
}

#[test]
fn levels_are_counted_as_in_binary() {
    assert_depth_is_that_of_binary::<Tree>(r#"{"child":{"children":[{"branch":{}}]}}"#);
    assert_depth_is_that_of_binary::<Tree>(r#"{"named":{"a":{"named":{"b":{}}},"c":{}}}"#);
    assert_depth_is_that_of_binary::<Value>(r#"{"a":[[1]],"b":{"c":null}}"#);
}

#[test]
fn the_default_depth_is_100_and_can_be_raised() {
    let deep = |levels| nested(r#"{"child":"#, "{}", "}", levels);
    json::from_str::<Tree>(&deep(100)).unwrap();
    let error = refusal::<Tree>(&deep(101));
    assert_eq!(error.reason(), "the nesting is over the limit of 100 levels (raise it with `max_depth`)");
    let tree: Tree = json::from_str_with(&deep(101), &ParseOptions::new().max_depth(101)).unwrap();
    assert_eq!(json::to_string(&tree).unwrap_err().kind(), ErrorKind::TooDeep);
}

#[test]
fn no_kind_of_nesting_escapes_the_limit() {
    let ignoring = ParseOptions::new().ignore_unknown_fields(true);
    for (open, close) in [("[", "]"), (r#"{"a":"#, "}"), (r#"[{"a":"#, "}]")] {
        let deep = nested(open, "1", close, 50_000);
        assert_eq!(refusal::<Value>(&deep).kind(), ErrorKind::TooDeep);
        let skipped = json::from_str_with::<Tree>(&format!(r#"{{"other":{deep}}}"#), &ignoring);
        assert_eq!(skipped.unwrap_err().kind(), ErrorKind::TooDeep);
        assert_eq!(refusal::<Any>(&format!(r#"{{"value":{deep},"@type":""}}"#)).kind(), ErrorKind::TooDeep);
    }
    let packed = nested(r#"{"@type":"x/google.protobuf.Any","value":"#, "{}", "}", 5_000);
    assert_eq!(refusal::<Any>(&packed).kind(), ErrorKind::TooDeep);
    let wrap = |inner: Vec<u8>, _| [delimited(1, b"x/google.protobuf.Any"), delimited(2, &inner)].concat();
    let packed = Any::decode(&(0..500).fold(Vec::new(), wrap)).unwrap();
    assert_eq!(json::to_string(&packed).unwrap_err().kind(), ErrorKind::TooDeep);
}

#[test]
fn size_is_that_of_the_input() {
    let parse = |size| json::from_str_with::<Tree>(r#"{"far":true}"#, &ParseOptions::new().max_size(size));
    assert!(parse(12).unwrap().far);
    assert_eq!(parse(11).unwrap_err().reason(), "the input is over the limit of 11 bytes (raise it with `max_size`)");
}

#[test]
fn memory_counts_elements_entries_and_boxes() {
    fn kind<M: for<'de> FromJson<'de>>(input: &str, memory: usize) -> Option<ErrorKind> {
        json::from_str_with::<M>(input, &ParseOptions::new().max_memory(memory)).err().map(|error| error.kind())
    }
    let refused = Some(ErrorKind::TooMuchMemory);
    assert_eq!(kind::<Tree>(r#"{"children":[{},{},{}]}"#, 3 * size_of::<Tree>()), None);
    assert_eq!(kind::<Tree>(r#"{"children":[{},{},{}]}"#, 3 * size_of::<Tree>() - 1), refused);
    assert_eq!(kind::<Tree>(r#"{"named":{"a":{}}}"#, size_of::<Tree>()), refused);
    assert_eq!(kind::<Tree>(r#"{"child":{}}"#, size_of::<Tree>() - 1), refused);
    assert_eq!(kind::<Packed>(r#"{"int64":[1,2,3]}"#, 24), None);
    assert_eq!(kind::<Packed>(r#"{"int64":[1,2,3]}"#, 23), refused);
}
