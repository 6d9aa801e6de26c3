//! Input from serde formats other than JSON is read by each field's type, and no value changes on the way.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor, value};
use serde::{Deserialize, forward_to_deserialize_any};
use serde_json::{Value as Json, json};
use tagwire::json::{self, IgnoreUnknown, ParseOptions};
use tagwire::well_known::{Any, StringValue, Struct, Timestamp, Value};
use tagwire::{Enumeration, Message};

#[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq)]
enum Answer {
    #[default]
    Unspecified = 0,
    True = 1,
}

#[derive(Message, Debug, Default, PartialEq)]
#[message(serde, package = "t")]
struct Config {
    #[field(1)]
    name: String,
    #[field(2)]
    on: bool,
    #[field(3)]
    at: Option<Timestamp>,
    #[field(4)]
    extra: Option<Struct>,
    #[field(5)]
    blob: Vec<u8>,
    #[field(6)]
    tags: Vec<String>,
    #[field(7)]
    labels: BTreeMap<String, String>,
    #[field(8)]
    flags: BTreeMap<i32, bool>,
    #[field(9)]
    count: i64,
    #[field(10)]
    ratio: f32,
    #[field(11)]
    answer: Answer,
    #[field(12)]
    note: Option<StringValue>,
    #[field(13, any(Config))]
    packed: Option<Any>,
}

/// The message that this ProtoJSON stands for.
fn config(value: Json) -> Config {
    json::from_str(&value.to_string()).unwrap()
}

fn yaml(text: &str) -> Config {
    serde_yaml::from_str(text).unwrap()
}

#[track_caller]
fn assert_says<M>(result: Result<M, impl Display>, words: &str) {
    let error = result.err().expect("it was accepted").to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn yaml_scalars_keep_their_text_wherever_a_string_is_expected() {
    for text in ["123", "1.10", "0x1F", "1e3", ".inf", "True", "+7", "2001-02-03"] {
        let input = format!("name: {text}\ntags: [{text}]\nlabels: {{{text}: {text}}}\nnote: {text}");
        assert_eq!(yaml(&input), config(json!({"name": text, "tags": [text], "labels": {text: text}, "note": text})));
        let packed = yaml(&format!("packed: {{'@type': x/t.Config, name: {text}}}")).packed.unwrap();
        assert_eq!(packed.unpack::<Config>().unwrap().name, text);
        let packed =
            yaml(&format!("packed: {{'@type': x/google.protobuf.StringValue, value: {text}}}")).packed.unwrap();
        assert_eq!(packed.unpack::<StringValue>().unwrap().value, text);
    }
    assert_eq!(yaml("blob: 1234\nanswer: TRUE"), config(json!({"blob": "1234", "answer": "TRUE"})));
    assert_eq!(yaml("flags: {0x10: true}\nanswer: 1"), config(json!({"flags": {"16": true}, "answer": 1})));
    assert_eq!(yaml("extra: {1.10: 1.10}"), config(json!({"extra": {"1.10": 1.1}})));
    assert_eq!(yaml("name: 'null'").name, "null");
    for empty in ["", "name:\nnote: null\ntags: ~"] {
        assert_eq!(yaml(empty), Config::default());
    }
}

#[test]
fn a_number_never_becomes_a_string() {
    assert_eq!(yaml("ratio: -.inf").ratio, f32::NEG_INFINITY);
    assert_says(serde_yaml::from_str::<Config>("extra: {a: .nan}"), r#"Config.extra["a"]: a Value cannot hold NaN"#);
    assert_says(toml::from_str::<Config>("name = inf"), "Config.name: expected a string, found a number");
    assert_says(toml::from_str::<Config>("count = nan"), "NaN is not an integer");
    // Before `@type`, nothing says that this is a string.
    assert_says(serde_yaml::from_str::<Config>("packed: {name: 1.10, '@type': x/t.Config}"), "expected a string");
}

#[test]
fn toml_dates_are_text() {
    let time = "1970-01-01T00:00:05Z";
    let read: Config = toml::from_str(&format!("name = 2020-01-02\nat = {time}\n[extra]\nat = {time}")).unwrap();
    assert_eq!(read, config(json!({"name": "2020-01-02", "at": time, "extra": {"at": time}})));
}

#[test]
fn a_query_string_has_only_strings() {
    #[derive(Deserialize)]
    struct Query {
        #[serde(flatten)]
        config: Config,
    }
    let query = "name=007&on=true&count=-3&ratio=0.5&answer=TRUE&note=true";
    let expected = config(json!({"name": "007", "on": true, "count": -3, "ratio": 0.5, "answer": 1, "note": "true"}));
    assert_eq!(serde_urlencoded::from_str::<Config>(query).unwrap(), expected);
    assert_eq!(serde_urlencoded::from_str::<Query>(query).unwrap().config, expected);
    assert_eq!(
        serde_urlencoded::from_str::<Config>(&serde_urlencoded::to_string(&expected).unwrap()).unwrap(),
        expected
    );
    assert_says(serde_urlencoded::from_str::<Config>("on=yes"), "Config.on: expected true or false");
}

#[test]
fn a_query_string_has_lists_and_objects_if_its_crate_does() {
    for (query, tags) in [("name=1&tags=2", json!(["2"])), ("tags=&name=1&tags=true", json!(["", "true"]))] {
        assert_eq!(serde_html_form::from_str::<Config>(query).unwrap(), config(json!({"name": "1", "tags": tags})));
    }
    assert_says(serde_html_form::from_str::<Config>("name=a&name=b"), "Config.name: expected a string");
    let query = "name=007&on=true&tags[0]=1&tags[1]=b&flags[-3]=true&labels[a]=0.10&count=5";
    let expected = json!({"name": "007", "on": true, "tags": ["1", "b"], "flags": {"-3": true}, "labels": {"a": "0.10"}, "count": 5});
    assert_eq!(serde_qs::from_str::<Config>(query).unwrap(), config(expected));
}

#[test]
fn json_through_serde_is_as_strict_as_json() {
    for input in [r#"{"on":"true"}"#, r#"{"name":1}"#, r#"{"tags":[null]}"#, r#"{"on":true,"on":true}"#, "[]"] {
        let direct = json::from_str::<Config>(input).unwrap_err();
        assert_says(serde_json::from_str::<Config>(input), &format!("{}: {}", direct.path(), direct.reason()));
    }
}

#[test]
fn messagepack_bytes_are_not_base64() {
    let read = |input: &[u8]| rmp_serde::from_slice::<Config>(input);
    assert_eq!(read(b"\x81\xa4name\xc4\x02hi").unwrap().name, "hi");
    assert_eq!(read(b"\x81\xc4\x04blob\xc4\x04AQID").unwrap().blob, b"AQID");
    assert_eq!(read(b"\x81\xa4blob\xa4AQID").unwrap().blob, [1, 2, 3]);
    assert_eq!(read(b"\x81\xa5extra\x81\xa1a\xc4\x02hi").unwrap(), config(json!({"extra": {"a": "hi"}})));
    assert_says(read(b"\x81\xa4name\xc4\x01\xff"), "Config.name: the bytes are not UTF-8");
}

#[test]
fn what_is_serialized_reads_back_in_every_format_and_through_serdes_buffer() {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Config(Config),
    }
    #[derive(Deserialize)]
    struct Flattened {
        #[serde(flatten)]
        config: IgnoreUnknown<Config>,
    }
    let full = config(json!({
        "name": "1.10", "on": true, "at": "2001-02-03T04:05:06Z", "extra": {"a": [3, 0.5, "3", true, {}]}, "blob": "1234",
        "tags": ["null", ""], "labels": {"1": "true"}, "flags": {"-1": false}, "count": i64::MIN, "ratio": 3.4028235e38,
        "answer": "TRUE", "note": "", "packed": {"@type": "x/t.Config", "ratio": "-Infinity"},
    }));
    macro_rules! check {
        ($($write:path, $read:path;)*) => {$({
            let written = $write(&full).unwrap();
            let (plain, Untagged::Config(untagged)): (Config, _) = ($read(&written).unwrap(), $read(&written).unwrap());
            let Flattened { config: IgnoreUnknown(flattened) } = $read(&written).unwrap();
            assert_eq!([&plain, &untagged, &flattened], [&full; 3]);
        })*};
    }
    check! {
        serde_json::to_string, serde_json::from_str;
        serde_yaml::to_string, serde_yaml::from_str;
        toml::to_string, toml::from_str;
        rmp_serde::to_vec, rmp_serde::from_slice;
    }
    assert_eq!(serde_yaml::from_value::<Config>(serde_yaml::to_value(&full).unwrap()).unwrap(), full);
}

/// A format that has only what a test gives it.
#[derive(Clone, Copy)]
enum Odd {
    /// A string that is not spelt as an option, which RON refuses to give as one.
    Bare,
    /// Options inside options, without end.
    Endless,
}

impl<'de> Deserializer<'de> for Odd {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        match self {
            Self::Bare => visitor.visit_str("text"),
            Self::Endless => visitor.visit_some(self),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(value::Error::custom("expected `Some` or `None`"))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq
        tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_> for Odd {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[test]
fn a_format_need_only_describe_itself() {
    let input = value::MapDeserializer::new([("name", Odd::Bare)].into_iter());
    assert_eq!(Config::deserialize(input).unwrap().name, "text");
}

#[test]
fn the_limits_stop_endless_input() {
    assert_says(Value::deserialize(Odd::Endless), "max_depth");
    let endless = || value::SeqDeserializer::<_, value::Error>::new(std::iter::repeat(1));
    assert_says(ParseOptions::new().max_size(1000).deserialize::<Value, _>(endless()), "max_size");
    let long = value::SeqDeserializer::<_, value::Error>::new(0..1000);
    assert_says(ParseOptions::new().max_memory(1000).deserialize::<Value, _>(long), "max_memory");
}

#[test]
fn serde_jsons_arbitrary_precision_keeps_an_integers_digits() {
    let count =
        |digits: &str| serde_json::from_value::<Config>(json!({"count": {"$serde_json::private::Number": digits}}));
    assert_eq!(count("9007199254740993.0").unwrap().count, 9_007_199_254_740_993);
    assert_says(count("9223372036854775808"), "out of range");
}
