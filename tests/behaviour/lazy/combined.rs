//! Both lazy types in each shape, around a message with each kind of rule. Once every value has been asked for, the
//! outcome is that of ordinary fields, in every format.

use std::collections::{BTreeMap, HashMap};

use proptest::test_runner::{Config, TestRng, TestRunner};
use proptest::{collection::vec, prelude::*, sample::select};
use tagwire::reflect::{DynamicMessage, Reflect, ReflectExt, Value};
use tagwire::well_known::{Any, FieldMask, Value as JsonValue};
use tagwire::{
    Arena, AsString, DecodeErrorKind as Kind, DecodeOptions, EncodeOptions, Lazy, LazyRef, MapRef, Message, Oneof,
    Owned, json, text,
};

use super::Holder;
use crate::support::{delimited, hex};

#[derive(Message, Clone, Debug, PartialEq)]
#[message(validate = Item::check, serde)]
struct Item {
    #[field(1, required)]
    low: Option<u32>,
    #[field(2)]
    high: Option<u32>,
    #[field(3, with = AsString)]
    level: Option<u8>,
    #[field(4)]
    values: Vec<u32>,
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[message(name = "Item", validate = ItemRef::check)]
struct ItemRef<'a> {
    #[field(1, required)]
    low: Option<u32>,
    #[field(2)]
    high: Option<u32>,
    #[field(3, with = AsString)]
    level: Option<u8>,
    #[field(4)]
    values: &'a [u32],
}

impl Item {
    fn check(&self) -> Result<(), &'static str> {
        check(self.low, self.high)
    }
}

impl ItemRef<'_> {
    fn check(&self) -> Result<(), &'static str> {
        check(self.low, self.high)
    }
}

fn check(low: Option<u32>, high: Option<u32>) -> Result<(), &'static str> {
    if high.is_some() && low > high { Err("it ends before it starts") } else { Ok(()) }
}

#[derive(Oneof, Clone, Copy, Debug, PartialEq)]
enum Choice<T> {
    #[field(4)]
    Chosen(T),
    #[field(5)]
    Nothing(bool),
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
enum Step<T> {
    #[field(1)]
    Take(T),
    #[field(2)]
    Stop(bool),
}

#[derive(Message, Clone, Debug, PartialEq)]
#[message(name = "Shapes")]
struct Shapes<T> {
    #[field(1)]
    single: Option<T>,
    #[field(2)]
    list: Vec<T>,
    #[field(3)]
    map: BTreeMap<u32, T>,
    #[field(oneof(4, 5))]
    choice: Option<Choice<T>>,
    #[field(6)]
    step: Option<Step<T>>,
    #[field(7)]
    wrapped: Option<Vec<T>>,
}

type Late<'a> = LazyRef<'a, ItemRef<'a>>;

#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[message(name = "Shapes")]
struct ShapesRef<'a> {
    #[field(1)]
    single: Option<Late<'a>>,
    #[field(2)]
    list: &'a [Late<'a>],
    #[field(3)]
    map: MapRef<'a, u32, Late<'a>>,
    #[field(oneof(4, 5))]
    choice: Option<Choice<Late<'a>>>,
    #[field(6)]
    step: Option<Step<Late<'a>>>,
    #[field(7)]
    wrapped: Option<&'a [Late<'a>]>,
}

/// An encoded `Shapes`, whose values come in pieces and often break a rule. Each is well formed, as a fault in a value
/// that a later one replaces is found only by an ordinary field.
fn inputs() -> impl Strategy<Value = Vec<u8>> {
    let fields = select(vec!["0801", "0801", "0801", "0805", "1002", "1009", "1a0137", "2001", "22020203"]);
    let piece = vec(fields, 0..4).prop_map(|fields| hex(&fields.concat()));
    let record = (1..8u32, 1..3u8, piece.clone(), piece).prop_map(|(number, key, first, second)| match number {
        3 => delimited(3, &[vec![0x08, key], delimited(2, &first), delimited(2, &second)].concat()),
        5 => hex("2801"),
        6 | 7 => delimited(number, &delimited(1, &first)),
        _ => delimited(number, &first),
    });
    vec(record, 0..5).prop_map(|records| records.concat())
}

#[test]
fn every_shape_agrees_with_ordinary_fields() {
    let config = Config { cases: 1000, failure_persistence: None, ..Config::default() };
    let rng = TestRng::deterministic_rng(config.rng_algorithm);
    let outcome = TestRunner::new_with_rng(config, rng).run(&inputs(), |bytes| {
        let (eager, arena) = (Shapes::<Item>::decode(&bytes).ok(), Arena::new());
        let (owned, held) = (Shapes::<Lazy<Item>>::decode(&bytes)?, Owned::<ShapesRef>::decode(bytes.clone())?);
        let mut reused = Shapes::<Lazy<Item>>::decode(&hex("0a020807 12020807 22020807"))?;
        reused.decode_in_place(&bytes)?;
        let (mut merged, mut merged_ref) = (Shapes::<Lazy<Item>>::empty(), ShapesRef::empty());
        merged.merge_from(&owned);
        merged_ref.merge_from_in(held.get(), &arena);

        let as_json = eager.as_ref().map(|eager| json::to_string(eager).unwrap());
        let as_text = eager.as_ref().map(|eager| text::to_string(eager).unwrap());
        for late in [&owned, &reused, &merged] {
            prop_assert_eq!(late.encoded_len(), late.encode_to_vec().len());
            prop_assert_eq!(&Shapes::decode(&late.try_encode_to_vec()?).ok(), &eager);
            prop_assert_eq!((&json::to_string(late).ok(), &text::to_string(late).ok()), (&as_json, &as_text));
        }
        for late in [held.get(), &merged_ref] {
            prop_assert_eq!(&Shapes::decode(&late.try_encode_to_vec()?).ok(), &eager);
            prop_assert_eq!((&json::to_string(late).ok(), &text::to_string(late).ok()), (&as_json, &as_text));
        }

        let (Some(eager), Some(as_json), Some(as_text)) = (eager, as_json, as_text) else { return Ok(()) };
        let parsed = [
            json::from_str::<Shapes<Lazy<Item>>>(&as_json)?.encode_to_vec(),
            text::from_str::<Shapes<Lazy<Item>>>(&as_text)?.encode_to_vec(),
            json::from_str_in::<ShapesRef>(&as_json, &arena)?.encode_to_vec(),
            text::from_str_in::<ShapesRef>(&as_text, &arena)?.encode_to_vec(),
            DynamicMessage::decode(ShapesRef::descriptor(), &bytes)?.encode_to_vec(),
        ];
        prop_assert_eq!(parsed, [(); 5].map(|()| eager.encode_to_vec()));
        prop_assert_eq!(format!("{owned:?}"), format!("{eager:?}"));
        Ok(())
    });
    outcome.unwrap();
}

/// The text of `error` without the outermost message's name, which a generic message takes from its parameter.
fn below_root(error: &impl ToString) -> String {
    error.to_string().split_once('.').unwrap().1.into()
}

#[test]
fn a_value_that_does_not_decode_is_never_taken_for_an_empty_one() {
    let (bytes, arena) = (hex("0a05 0801 1a01ff"), Arena::new());
    let (owned, borrowed) =
        (Shapes::<Lazy<Item>>::decode(&bytes).unwrap(), ShapesRef::decode_in(&bytes, &arena).unwrap());
    for message in [&owned as &dyn Reflect, &borrowed] {
        let errors = [json::to_string(message).unwrap_err(), text::to_string(message).unwrap_err()];
        for error in errors.iter().map(below_root) {
            assert!(error.starts_with("single: ") && error.contains("level: invalid UTF-8"), "{error}");
        }
        assert!(format!("{message:?}").contains("single: Undecodable(InvalidUtf8)"), "{message:?}");
        assert!(Value::from(message) != Value::from(message));
    }
    assert_eq!(owned.missing_field(), None);

    // This one has no required field, and an empty `Value` cannot be printed.
    let [empty, faulty] = ["0a00", "0a031a01ff"].map(|bytes| Holder::<Lazy<JsonValue>>::decode(&hex(bytes)).unwrap());
    assert!(json::to_string(&faulty).unwrap_err().to_string().contains("invalid UTF-8"));
    let [empty_body, faulty_body] = ["0a00", "0a030a01ff"].map(|bytes| super::Late::decode(&hex(bytes)).unwrap());
    assert_eq!(FieldMask::difference(&empty, &faulty).unwrap().paths, ["body"]);
    assert_eq!(FieldMask::difference(&empty_body, &faulty_body).unwrap().paths, ["body"]);
}

#[test]
fn json_and_text_hold_each_value_to_its_rules() {
    let arena = Arena::new();
    for (as_json, as_text) in [(r#"{"high":1}"#, "high: 1"), (r#"{"low":5,"high":1}"#, "low: 5 high: 1")] {
        for shape in [r#"{"single":$}"#, r#"{"list":[$]}"#, r#"{"map":{"1":$}}"#, r#"{"chosen":$}"#] {
            let input = shape.replace('$', as_json);
            let expected = json::from_str::<Shapes<Item>>(&input).unwrap_err();
            let errors = [
                json::from_str::<Shapes<Lazy<Item>>>(&input).unwrap_err(),
                json::from_str_in::<ShapesRef>(&input, &arena).unwrap_err(),
            ];
            for error in errors {
                assert_eq!(below_root(&error), below_root(&expected), "{input}");
            }
        }
        for shape in ["single {$}", "list {$}", "map { key: 1 value {$} }", "step { take {$} }"] {
            let input = shape.replace('$', as_text);
            let expected = text::from_str::<Shapes<Item>>(&input).unwrap_err();
            let errors = [
                text::from_str::<Shapes<Lazy<Item>>>(&input).unwrap_err(),
                text::from_str_in::<ShapesRef>(&input, &arena).unwrap_err(),
            ];
            for error in errors {
                assert_eq!(below_root(&error), below_root(&expected), "{input}");
            }
        }
    }
}

#[test]
fn each_shape_keeps_the_limits_of_its_call() {
    let item = [hex("0801"), delimited(4, &[1; 1000])].concat();
    let inputs = [
        (delimited(1, &item), 1),
        (delimited(2, &item), 1),
        (delimited(3, &delimited(2, &item)), 2),
        (delimited(4, &item), 1),
        (delimited(6, &delimited(1, &item)), 2),
        (delimited(7, &delimited(1, &item)), 2),
        ([delimited(1, &hex("0802")), delimited(1, &item)].concat(), 1),
    ];
    for (bytes, depth) in inputs {
        let (shallow, small) = (DecodeOptions::new().max_depth(depth - 1), DecodeOptions::new().max_memory(3000));
        assert_eq!(shallow.decode::<Shapes<Lazy<Item>>>(&bytes).unwrap_err().kind(), Kind::TooDeep);
        assert_eq!(shallow.decode_in::<ShapesRef>(&bytes, &Arena::new()).unwrap_err().kind(), Kind::TooDeep);

        let expected = small.decode::<Shapes<Item>>(&bytes).unwrap_err().kind();
        let (mut owned, mut held) = (Shapes::<Lazy<Item>>::empty(), ShapesRef::empty());
        let arena = Arena::new();
        owned.merge_from(&small.decode(&bytes).unwrap());
        held.merge_from_in(&small.decode_in(&bytes, &arena).unwrap(), &arena);
        for error in [json::to_string(&owned.clone()).unwrap_err(), json::to_string(&held).unwrap_err()] {
            assert!(expected == Kind::TooMuchMemory && error.to_string().contains("memory"), "{error}");
        }
        let enough = DecodeOptions::new().max_depth(depth).max_memory(8000);
        json::to_string(&enough.decode::<Shapes<Lazy<Item>>>(&bytes).unwrap()).unwrap();
        json::to_string(&enough.decode_in::<ShapesRef>(&bytes, &arena).unwrap()).unwrap();
    }
}

#[test]
fn a_required_one_must_be_there() {
    #[derive(Message, Debug)]
    struct Needs<T> {
        #[field(1, required)]
        item: Option<T>,
    }
    assert_eq!(Needs::<Lazy<Item>>::decode(&[]).unwrap_err().kind(), Kind::MissingField);
    assert_eq!(Needs::<Late>::decode_in(&[], &Arena::new()).unwrap_err().kind(), Kind::MissingField);
    assert!(Needs::<Lazy<Item>>::empty().try_encode_to_vec().is_err());
    // What is inside is not looked at.
    assert!(Needs::<Lazy<Item>>::decode(&hex("0a00")).unwrap().is_initialized());
}

#[test]
fn a_redacted_value_is_never_shown() {
    #[derive(Message, Clone, Debug, PartialEq)]
    struct Card {
        #[field(1)]
        limits: BTreeMap<String, u8>,
    }

    #[derive(Message, Clone, Copy)]
    struct CardRef<'a> {
        #[field(1)]
        limits: MapRef<'a, &'a str, u8>,
    }

    #[derive(Message)]
    struct Wallet<T> {
        #[field(1, redact)]
        card: Option<T>,
    }

    // The key and the value are both secret, and the value does not fit.
    let bytes = delimited(1, &delimited(1, &[delimited(1, b"4711"), hex("10e724")].concat()));
    let arena = Arena::new();
    let owned = Wallet::<Lazy<Card>>::decode(&bytes).unwrap();
    let borrowed = Wallet::<LazyRef<CardRef>>::decode_in(&bytes, &arena).unwrap();
    let bad = r#"{"card":{"limits":{"4711":4711}}}"#;
    for shown in [
        Wallet::<Card>::decode(&bytes).unwrap_err().to_string(),
        format!("{owned:?} {borrowed:?}"),
        json::to_string(&owned).unwrap_err().to_string(),
        json::to_string(&borrowed).unwrap_err().to_string(),
        text::to_string(&owned).unwrap_err().to_string(),
        text::to_string(&borrowed).unwrap_err().to_string(),
        json::from_str::<Wallet<Lazy<Card>>>(bad).unwrap_err().to_string(),
        json::from_str_in::<Wallet<LazyRef<CardRef>>>(bad, &arena).unwrap_err().to_string(),
    ] {
        assert!(!shown.contains("4711"), "{shown}");
    }
}

#[test]
fn serde_and_any_see_the_message() {
    #[derive(Message, Debug, PartialEq)]
    #[message(serde)]
    struct Parcel {
        #[field(1)]
        item: Option<Lazy<Item>>,
    }

    #[derive(Message, Debug, PartialEq)]
    struct Outer {
        #[field(1, any(Parcel))]
        parcel: Option<Any>,
    }

    let parcel = Parcel::decode(&hex("0a020801")).unwrap();
    assert_eq!(serde_json::to_string(&parcel).unwrap(), r#"{"item":{"low":1}}"#);
    assert_eq!(toml::from_str::<Parcel>(&toml::to_string(&parcel).unwrap()).unwrap(), parcel);
    assert_eq!(rmp_serde::from_slice::<Parcel>(&rmp_serde::to_vec(&parcel).unwrap()).unwrap(), parcel);
    let outer = Outer { parcel: Some(Any::pack(&parcel)) };
    assert_eq!(json::from_str::<Outer>(&json::to_string(&outer).unwrap()).unwrap(), outer);

    let faulty = Parcel::decode(&hex("0a00")).unwrap();
    assert!(serde_json::to_string(&faulty).is_err() && toml::to_string(&faulty).is_err());
    assert!(json::to_string(&Outer { parcel: Some(Any::pack(&faulty)) }).is_err());
}

#[test]
fn deterministic_output_sorts_a_changed_value_and_leaves_an_untouched_one() {
    #[derive(Message, Clone)]
    struct Scores {
        #[field(1)]
        by_id: HashMap<u32, bool>,
    }
    let entries = |keys: &mut dyn Iterator<Item = u8>| {
        delimited(1, &keys.flat_map(|key| delimited(1, &[0x08, key, 0x10, 1])).collect::<Vec<_>>())
    };
    let (bytes, options) = (entries(&mut (1..20).rev()), EncodeOptions::new().deterministic(true));
    let mut late = Holder::<Lazy<Scores>>::decode(&bytes).unwrap();
    assert_eq!(options.encode_to_vec(&late), bytes);
    late.body.get_mut().unwrap();
    assert_eq!(options.encode_to_vec(&late), entries(&mut (1..20)));
}
