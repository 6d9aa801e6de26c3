//! `#[message(serde)]`: the same mapping through serde_json and through other formats.

use std::collections::BTreeMap;

use serde::de::value::{Error as PlainError, MapDeserializer};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tagwire::json::{self, IgnoreUnknown, ParseOptions, PrintOptions};
use tagwire::reflect::Registry;
use tagwire::well_known::{Any, Timestamp, Value};
use tagwire::{DecodeOwned, Message};
use tagwire_messages::google::cloud::aiplatform::v1::WorkerPoolSpec;

use crate::case_types::Point;
use crate::vectors;

#[derive(Message, Debug, Default, PartialEq)]
#[message(serde)]
struct Reading {
    #[field(1)]
    sensor_id: u64,
    #[field(2)]
    levels: Vec<f32>,
    #[field(3)]
    notes: BTreeMap<i32, Vec<u8>>,
}

#[derive(Message, Debug, PartialEq)]
#[message(serde)]
struct Page<T> {
    #[field(1)]
    items: Vec<T>,
}

fn reading() -> Reading {
    Reading { sensor_id: u64::MAX, levels: vec![0.1, f32::INFINITY], notes: [(-1, vec![0xff])].into() }
}

#[test]
fn serde_json_gives_protojson() {
    let text = r#"{"items":[{"sensorId":"18446744073709551615","levels":[0.1,"Infinity"],"notes":{"-1":"/w=="}},{}]}"#;
    let page = Page { items: vec![reading(), Reading::default()] };
    assert_eq!(serde_json::to_string(&page).unwrap(), text);
    assert_eq!(serde_json::to_string_pretty(&page).unwrap(), json::to_string_pretty(&page).unwrap());
    assert_eq!(serde_json::from_str::<Page<Reading>>(text).unwrap(), page);
    assert_eq!(serde_json::from_reader::<_, Page<Reading>>(text.as_bytes()).unwrap(), page);
    assert_eq!(serde_json::from_value::<Page<Reading>>(serde_json::to_value(&page).unwrap()).unwrap(), page);
}

#[test]
fn the_documented_types_have_it() {
    fn check<M: DecodeOwned + for<'de> json::FromJson<'de> + Serialize + serde::de::DeserializeOwned>(bytes: &[u8]) {
        let message = M::decode(bytes).unwrap();
        let text = serde_json::to_string(&message).unwrap();
        assert_eq!(text, json::to_string(&message).unwrap());
        assert_eq!(json::to_string(&serde_json::from_str::<M>(&text).unwrap()).unwrap(), text);
    }
    let specs: Vec<_> = vectors::all().filter(|vector| vector.type_name == "WorkerPoolSpec").collect();
    assert!(!specs.is_empty());
    specs.iter().filter_map(|vector| vector.expected.as_deref()).for_each(check::<WorkerPoolSpec>);
}

#[test]
fn messages_nest_in_serde_types() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Envelope {
        at: Timestamp,
        extra: Value,
        #[serde(flatten)]
        reading: Reading,
    }
    let value = json!({"at": "1970-01-01T00:00:05Z", "extra": [null, {"a": true}], "sensorId": "7"});
    let envelope: Envelope = serde_json::from_value(value.clone()).unwrap();
    assert_eq!((envelope.at.seconds, envelope.reading.sensor_id), (5, 7));
    assert_eq!(serde_json::to_value(&envelope).unwrap(), value);
}

#[test]
fn a_borrowed_message_serializes() {
    #[derive(Message)]
    #[message(serde)]
    struct Name<'a> {
        #[field(1)]
        text: &'a str,
    }
    assert_eq!(serde_json::to_value(Name { text: "a\"" }).unwrap(), json!({"text": "a\""}));
}

#[test]
fn other_formats_may_give_integer_keys_raw_bytes_and_infinities() {
    fn field<'de, V: serde::de::IntoDeserializer<'de>>(name: &'de str, value: V) -> Reading {
        Reading::deserialize(MapDeserializer::<_, PlainError>::new([(name, value)].into_iter())).unwrap()
    }
    assert_eq!(field("notes", BTreeMap::from([(-1, &[0xffu8][..])])).notes, reading().notes);
    assert_eq!(field("levels", vec![0.1f32, f32::INFINITY]).levels, reading().levels);
    assert_eq!(field("sensor_id", u64::MAX).sensor_id, u64::MAX);
}

#[test]
fn an_integer_that_serde_may_have_rounded_is_refused() {
    let parse = |number: &str| serde_json::from_str::<Reading>(&format!(r#"{{"sensorId":{number}}}"#));
    assert_eq!(parse("9007199254740993").unwrap().sensor_id, 9_007_199_254_740_993);
    assert_eq!(parse(r#""9007199254740993.0""#).unwrap().sensor_id, 9_007_199_254_740_993);
    assert_eq!(parse("1e15").unwrap().sensor_id, 1_000_000_000_000_000);
    assert!(parse("9007199254740993.0").unwrap_err().to_string().contains("may have been rounded"));
}

#[test]
fn errors_keep_their_path_and_suggestion() {
    let text = r#"{"items":[{"levls":[]}]}"#;
    let error = serde_json::from_str::<Page<Reading>>(text).unwrap_err().to_string();
    assert_eq!(error, r#"Page_Reading.items[0]: unknown field "levls"; did you mean "levels"?"#);
    assert_eq!(serde_json::from_str::<IgnoreUnknown<Page<Reading>>>(text).unwrap().0.items, [Reading::default()]);
}

#[test]
fn options_bring_a_registry_and_limits() {
    let registry = Registry::new().with_message::<Point>();
    let value = json!({"x": 1, "@type": "x/cases.Point"});
    let options = ParseOptions::new().registry(&registry);
    let any: Any = options.deserialize(&value).unwrap();
    assert_eq!(any.value, [8, 1]);
    assert_eq!(options.deserialize_dynamic(Any::descriptor(), &value).unwrap().encode_to_vec(), any.encode_to_vec());
    assert_eq!(PrintOptions::new().registry(&registry).serialize(&any, serde_json::value::Serializer).unwrap(), value);
    assert!(serde_json::to_string(&any).unwrap_err().to_string().contains("registry"));

    let deep = (0..20).fold(json!(1), |inner, _| json!([inner]));
    for (options, name) in [(options.max_depth(3), "max_depth"), (options.max_size(9), "max_size")] {
        assert!(options.deserialize::<Value, _>(&deep).unwrap_err().to_string().contains(name));
    }
}
