//! The compatibility check against real data. Many versions of one message are each checked against every other, and
//! whenever the check passes, the old version's values must read back right from binary, JSON and text.

#![allow(dead_code, reason = "the values are only encoded")]

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::num::{NonZeroU32, TryFromIntError};
use std::time::{Duration, SystemTime};

use tagwire::reflect::{DescriptorPool, Reflect, ReflectExt, Schema, Value};
use tagwire::well_known::{self, Empty};
use tagwire::{Adapter, DecodeOwned, Enumeration, Message, Oneof, Open, UnknownFields, UuidString, json, text};
use uuid::Uuid;

/// A value, and how it is stored in binary, JSON and text.
struct Stored {
    value: Box<dyn Reflect>,
    binary: Vec<u8>,
    json: String,
    text: String,
}

type Read = Result<Box<dyn Reflect>, String>;

struct Version {
    name: &'static str,
    schema: Schema<'static>,
    /// The schema as it would be committed.
    pool: DescriptorPool,
    stored: Vec<Stored>,
    read: fn(&Stored) -> [Read; 3],
}

fn version<M: DecodeOwned + 'static>(name: &'static str, values: Vec<M>) -> Version {
    fn boxed<M: Message + 'static>(read: Result<M, impl ToString>) -> Result<Box<dyn Reflect>, String> {
        read.map(|value| Box::new(value) as _).map_err(|error| error.to_string())
    }
    let schema = Schema::of::<M>();
    let store = |value: M| Stored {
        binary: value.encode_to_vec(),
        json: json::to_string(&value).unwrap(),
        text: text::to_string(&value).unwrap(),
        value: Box::new(value),
    };
    Version {
        name,
        pool: DescriptorPool::decode(&schema.to_descriptor_set().unwrap().encode_to_vec()).unwrap(),
        schema,
        stored: values.into_iter().map(store).collect(),
        read: |from| {
            [
                boxed(M::decode(&from.binary)),
                boxed(json::from_str::<M>(&from.json)),
                boxed(text::from_str::<M>(&from.text)),
            ]
        },
    }
}

/// Whether `new` means what `old` did, in the fields that it still has.
fn is_same_message(old: &dyn Reflect, new: &dyn Reflect) -> bool {
    let kept = |number| new.descriptor_for_type().field_by_number(number).is_some();
    let mut numbers = old.descriptor_for_type().fields().map(|field| field.number()).filter(|&number| kept(number));
    numbers.all(|number| is_same(&old.get_field(number).unwrap(), &new.get_field(number).unwrap()))
}

fn is_same(old: &Value<'_>, new: &Value<'_>) -> bool {
    let integer = |value: &Value<'_>| match *value {
        Value::I32(number) | Value::Enum(number) => Some(i128::from(number)),
        Value::I64(number) => Some(number.into()),
        Value::U32(number) => Some(number.into()),
        Value::U64(number) => Some(number.into()),
        _ => None,
    };
    match (old, new) {
        (Value::Message(old), Value::Message(new)) => is_same_message(&**old, &**new),
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len() && old.iter().zip(new.iter()).all(|(old, new)| is_same(&old, &new))
        }
        (Value::Map(old), Value::Map(new)) => {
            let mut pairs = old.sorted_entries().into_iter().zip(new.sorted_entries());
            old.len() == new.len() && pairs.all(|(old, new)| is_same(&old.0, &new.0) && is_same(&old.1, &new.1))
        }
        _ => integer(old).map_or(old == new, |old| Some(old) == integer(new)),
    }
}

#[derive(Enumeration, Clone, Copy)]
enum Colour {
    Unspecified = 0,
    Red = 1,
    Blue = 2,
}

#[derive(Enumeration, Clone, Copy)]
#[enumeration(name = "Colour", reserved(2, "BLUE"))]
enum Fewer {
    Unspecified = 0,
    Red = 1,
}

#[derive(Enumeration, Clone, Copy)]
#[enumeration(name = "Colour")]
enum NoZero {
    Red = 1,
    Blue = 2,
}

#[derive(Enumeration, Clone, Copy)]
#[enumeration(name = "Colour", prefix)]
enum Prefixed {
    Unspecified = 0,
    #[value(alias = "RED")]
    Red = 1,
    #[value(alias = "BLUE")]
    Blue = 2,
}

#[derive(Message)]
struct Own(#[field(1)] u32);

/// An adapter that refuses zero, so that a bare field must be present though its schema does not say so.
struct Positive;

impl Adapter<NonZeroU32> for Positive {
    type Proto = u32;
    type Error = TryFromIntError;

    fn empty() -> NonZeroU32 {
        NonZeroU32::MIN
    }

    fn to_proto(number: &NonZeroU32) -> u32 {
        number.get()
    }

    fn from_proto(number: u32) -> Result<NonZeroU32, TryFromIntError> {
        number.try_into()
    }
}

#[derive(Message)]
enum Choice {
    #[field(1)]
    A(u32),
}

#[derive(Oneof)]
enum AOrB {
    #[field(1)]
    A(u32),
    #[field(2)]
    BTwo(u32),
}

/// Versions that differ in the type of field 1.
macro_rules! of_one_field {
    ($($name:literal $(and($($option:tt)*))? => $type:ty: $($value:expr),*;)*) => {
        vec![$({
            #[derive(Message)]
            struct M { #[field(1, $($($option)*)?)] a: $type }
            version($name, vec![$(M { a: $value }),*])
        }),*]
    };
}

/// Versions that are each declared in full.
macro_rules! declared {
    ($($name:literal $item:item $($value:expr),*;)*) => {
        vec![$({
            #[derive(Message)]
            $item
            version($name, vec![$($value),*])
        }),*]
    };
}

fn is_zero(message: &impl Message) -> Result<(), &str> {
    if message.get_field(1).unwrap() == Value::U32(0) { Ok(()) } else { Err("it is not zero") }
}

fn versions() -> Vec<Version> {
    let year_9999 = well_known::Timestamp { seconds: 253_402_300_799, nanos: 1 };
    let typed = of_one_field! {
        "u32" => u32: 0, u32::MAX;
        "u64" => u64: 0, u64::MAX;
        "i32" => i32: i32::MIN, 0, 7;
        "i64" => i64: i64::MIN, 0;
        "sint32" and(sint) => i32: i32::MIN, 1;
        "sint64" and(sint) => i64: i64::MIN, 1;
        "fixed32" and(fixed) => u32: u32::MAX;
        "u8" => u8: 0, u8::MAX;
        "i8" => i8: i8::MIN;
        "char" => char: char::MAX;
        "non-zero" => Option<NonZeroU32>: None, Some(NonZeroU32::MAX);
        "array" => [u32; 2]: [0, 0];
        "set" => BTreeSet<u32>: [].into(), [1].into();
        "wide" => u128: 0, u128::MAX;
        "address" => Option<IpAddr>: None, Some([1, 2, 3, 4].into());
        "pair" => (u8, u32): (1, 2);
        "wider pair" => (u32, u32): (u32::MAX, 2);
        "narrow lists" => Vec<Vec<u16>>: vec![vec![], vec![1]];
        "lists" => Vec<Vec<u32>>: vec![vec![u32::MAX]];
        "bare default" and(default = 5) => u32: 0, 5;
        "optional" => Option<u32>: None, Some(0), Some(9);
        "required" and(required) => Option<u32>: Some(9);
        "default" and(default = 5) => Option<u32>: None, Some(0);
        "positive" and(with = Positive) => Option<NonZeroU32>: None, Some(NonZeroU32::MAX);
        "bare positive" and(with = Positive) => NonZeroU32: NonZeroU32::MIN;
        "list" => Vec<u32>: vec![], vec![1, 1, u32::MAX];
        "unpacked" and(unpacked) => Vec<u64>: vec![u64::MAX, 0];
        "string" => String: String::new(), "no uuid".into();
        "uuid string" and(with = UuidString) => Option<Uuid>: None, Some(Uuid::max());
        "bytes" => Vec<u8>: vec![], vec![255; 3];
        "4 bytes" => Option<[u8; 4]>: None, Some([1; 4]);
        "16 bytes" => Option<[u8; 16]>: None, Some([1; 16]);
        "bare 16 bytes" => [u8; 16]: [2; 16];
        "uuid" => Option<Uuid>: None, Some(Uuid::max());
        "bare uuid" => Uuid: Uuid::nil();
        "enum" => Colour: Colour::Unspecified, Colour::Blue;
        "open enum" => Open<Colour>: Colour::Blue.into(), Open::from_number(77);
        "smaller enum" => Fewer: Fewer::Red;
        "smaller open enum" => Open<Fewer>: Fewer::Red.into();
        "enum with no zero" => NoZero: NoZero::Blue;
        "prefixed enum" => Prefixed: Prefixed::Unspecified, Prefixed::Blue;
        "map" => BTreeMap<u32, [u8; 4]>: [(u32::MAX, [1; 4])].into();
        "wider map" => BTreeMap<i64, Vec<u8>>: [(-1, vec![1])].into();
        "timestamp" => Option<well_known::Timestamp>: None, Some(year_9999);
        "system time" => Option<SystemTime>: None, Some(year_9999.try_into().unwrap());
        "jiff time" => Option<jiff::Timestamp>: Some(jiff::Timestamp::MAX);
        "duration" => Duration: Duration::from_secs(3);
        "signed duration" => jiff::SignedDuration: jiff::SignedDuration::from_secs(-3);
        "empty" => Option<Empty>: None, Some(Empty::default());
        "own message" => Option<Own>: Some(Own(3));
        "enum message field" => Option<Choice>: Some(Choice::A(0));
    };
    let whole = declared! {
        "two" struct M { #[field(1)] a: u32, #[field(2)] b_two: u32 } M { a: 1, b_two: 2 }, M { a: 0, b_two: 0 };
        "validated" #[message(validate = is_zero)] struct M { #[field(1)] a: u32, #[field(2)] b_two: u32 } M { a: 0, b_two: 0 };
        "removed" #[message(reserved(2, "b_two"))] struct M { #[field(1)] a: u32 } M { a: 1 };
        "number reserved" #[message(reserved(2))] struct M { #[field(1)] a: u32 } M { a: 1 };
        "renamed" struct M { #[field(1)] a: u32, #[field(2)] c: u32 } M { a: 1, c: 2 };
        "aliased" struct M { #[field(1)] a: u32, #[field(2, alias = "b_two")] c: u32 } M { a: 1, c: 2 };
        "keyed" struct M { #[field(1)] a: u32, #[field(2, json_name = "co-st")] b_two: u32 } M { a: 1, b_two: 2 };
        "key reserved" #[message(reserved(2, "b_two", "co-st"))] struct M { #[field(1)] a: u32 } M { a: 1 };
        "key taken" #[message(reserved(2, "b_two"))]
            struct M { #[field(1)] a: u32, #[field(3, json_name = "co-st")] c: bool } M { a: 1, c: true };
        "strict" #[message(deny_unknown)] struct M { #[field(1)] a: u32, #[field(2)] b_two: u32 } M { a: 1, b_two: 2 };
        "strict removed" #[message(deny_unknown, reserved(2, "b_two"))] struct M { #[field(1)] a: u32 } M { a: 1 };
        "keeps" struct M { #[field(1)] a: u32, #[field(unknown)] unknown: UnknownFields }
            M { a: 1, unknown: UnknownFields::from_bytes(b"\x48\x01").unwrap() };
        "oneof" struct M { #[field(oneof(1, 2))] kind: Option<AOrB> } M { kind: None }, M { kind: Some(AOrB::BTwo(2)) };
        "enum message" enum M { #[field(1)] A(u32), #[field(2)] BTwo(u32) } M::A(0), M::BTwo(2);
        "variant removed" #[message(reserved(2, "b_two"))] enum M { #[field(1)] A(u32) } M::A(1);
        "open enum message" enum M { #[field(1)] A(u32), #[field(2)] BTwo(u32), #[field(unknown)] Other(UnknownFields) }
            M::BTwo(2), M::Other(UnknownFields::default());
    };
    typed.into_iter().chain(whole).collect()
}

#[test]
fn whenever_the_check_passes_stored_data_reads_back_right() {
    let (versions, mut passed) = (versions(), 0);
    for (old, new) in versions.iter().flat_map(|old| versions.iter().map(move |new| (old, new))) {
        let changes = new.schema.breaking_changes(&old.pool).unwrap();
        assert!(old.name != new.name || changes.is_empty(), "{} is unchanged: {changes:?}", old.name);
        passed += usize::from(changes.is_empty());
        // Text format prints unknown fields by number, and no parser reads those back.
        let formats = if old.name == "keeps" { 2 } else { 3 };
        for stored in old.stored.iter().filter(|_| changes.is_empty()) {
            for read in (new.read)(stored).into_iter().take(formats) {
                let read = read.unwrap_or_else(|error| panic!("{} to {}: {error}", old.name, new.name));
                assert!(is_same_message(&*stored.value, &*read), "{} to {}: {}", old.name, new.name, stored.json);
            }
        }
    }
    assert!(passed > 2 * versions.len(), "only {passed} edits passed");
}

#[test]
fn widening_passes_and_narrowing_fails_with_its_cause() {
    let versions = versions();
    let changes = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|name| versions.iter().find(|version| version.name == name).unwrap());
        new.schema.breaking_changes(&old.pool).unwrap().iter().map(|change| format!("{change}\n")).collect::<String>()
    };
    for (narrow, wide, cause) in [
        ("u32", "i64", "its type changed"),
        ("u8", "u32", "255"),
        ("array", "list", "2 elements"),
        ("pair", "wider pair", "255"),
        ("validated", "two", "is_zero"),
        ("enum", "open enum", "numbers that its enum does not list"),
        ("enum with no zero", "enum", "COLOUR_UNSPECIFIED: the value is gone"),
        ("enum", "prefixed enum", "now belongs to RED"),
        ("4 bytes", "bytes", "it must now have 4 bytes"),
        ("bare uuid", "uuid", "it is newly required"),
        ("bare positive", "positive", "it is newly required"),
        ("positive", "optional", "converted by `Positive for NonZero<u32>`"),
        ("uuid string", "string", "converted by `UuidString for Uuid`"),
        ("map", "wider map", "its type changed"),
        ("system time", "timestamp", "M.a: it"),
        ("jiff time", "system time", "it must now be a valid time of -377705023201 to 253402207200 seconds"),
        ("duration", "signed duration", "it must now be a valid time of 0 to"),
        ("empty", "own message", "field 1 is gone"),
        ("two", "aliased", "belonged to `c`"),
        ("two", "removed", "the number 2 was reserved"),
        ("keyed", "key reserved", "the name `co-st` was reserved"),
        ("strict", "two", "it now refuses the fields that it does not declare"),
        ("u32", "keeps", "it no longer keeps unknown fields"),
        ("enum message", "oneof", "it must now hold one of its variants"),
        ("enum message", "open enum message", "it must now hold one of its variants"),
    ] {
        assert_eq!(changes(narrow, wide), "", "{narrow} to {wide}");
        assert!(changes(wide, narrow).contains(cause), "{wide} to {narrow}: {}", changes(wide, narrow));
    }
    assert_eq!(changes("16 bytes", "uuid") + &changes("uuid", "16 bytes"), "");
    for (old, new, cause) in [
        ("enum", "smaller enum", "Colour.BLUE: the value is gone"),
        ("enum message", "variant removed", "refuses a field that it does not declare"),
        ("strict", "strict removed", "refuses a field that it does not declare"),
        ("4 bytes", "16 bytes", "it must now have 16 bytes"),
        ("two", "number reserved", "add `reserved(2, \"b_two\")`"),
        ("keyed", "removed", "add `reserved(2, \"co-st\")`"),
        ("keyed", "key taken", "M.c: JSON's key \"co-st\" belonged to field 2"),
        ("empty", "enum message field", "it must now hold one of its variants"),
        ("required", "optional", "it is no longer required"),
        ("oneof", "two", "it left its oneof with `a`"),
    ] {
        assert!(changes(old, new).contains(cause), "{old} to {new}: {}", changes(old, new));
    }
}
