//! The real peak of memory stays within 1.5 times `max_memory` and a small multiple of the input, for every shape of
//! field, every format and every kind of message.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use indexmap::IndexMap;
use smallvec::SmallVec;
use tagwire::reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor};
use tagwire::{Arena, DecodeOptions, MapRef, Message, Oneof, UnknownFields, UnknownFieldsRef, json, text};

use crate::support::{delimited, varint};

/// 512 bytes that two bytes of input can ask for.
#[derive(Message, Clone, Copy)]
#[message(no_builder)]
struct Big(#[field(1)] u32, #[field(skip)] [[u64; 8]; 8]);

#[derive(Message)]
#[message(no_builder)]
struct Boxes(#[field(1)] Box<Big>, #[field(2)] Arc<Big>);

#[derive(Message)]
enum Boxed {
    #[field(1)]
    Only(Box<Big>),
}

#[derive(Oneof)]
enum Choice {
    #[field(13)]
    Member(Box<Big>),
    #[field(14)]
    Nested(Box<Owned>),
}

#[derive(Message)]
#[message(no_builder)]
struct Owned {
    #[field(1)]
    rows: Vec<Owned>,
    #[field(2)]
    list: Vec<Big>,
    #[field(3)]
    boxes: Vec<Boxes>,
    #[field(4)]
    boxed: Option<Box<Boxes>>,
    #[field(5)]
    shared: Vec<Arc<Big>>,
    #[field(6)]
    tree: BTreeMap<u32, Big>,
    #[field(7)]
    hashed: HashMap<u32, Big>,
    #[field(8)]
    indexed: IndexMap<u32, Box<Big>>,
    #[field(9)]
    small_tree: BTreeMap<u32, bool>,
    #[field(10)]
    small_hashed: HashMap<u32, String>,
    #[field(11)]
    numbers: Vec<u64>,
    #[field(12)]
    strings: Vec<String>,
    #[field(oneof(13, 14))]
    choice: Option<Choice>,
    #[field(15)]
    enums: Vec<Boxed>,
    #[field(16)]
    queue: VecDeque<Big>,
    #[field(17)]
    slice: Box<[Big]>,
    #[field(18)]
    shared_slice: Arc<[Box<Big>]>,
    #[field(19)]
    inline: SmallVec<[Big; 1]>,
    #[field(20)]
    tuples: Vec<(Box<Big>, Vec<u8>)>,
    #[field(21)]
    options: Vec<Option<Big>>,
    #[field(22)]
    lists: HashMap<u16, Vec<Big>>,
    #[field(unknown)]
    unknown: UnknownFields,
}

#[derive(Message, Clone, Copy)]
#[message(no_builder)]
struct Borrowed<'a> {
    #[field(1)]
    rows: &'a [Borrowed<'a>],
    #[field(2)]
    list: &'a [Big],
    #[field(3)]
    boxed: Option<&'a Big>,
    #[field(4)]
    pointers: &'a [&'a Big],
    #[field(5)]
    tree: MapRef<'a, u32, Big>,
    #[field(6)]
    small_tree: MapRef<'a, u32, bool>,
    #[field(7)]
    numbers: &'a [u64],
    #[field(8)]
    strings: &'a [&'a str],
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

/// One input in binary, JSON and text.
struct Input(Vec<u8>, String, String);

/// A message with `count` of the smallest values in `field`. In binary, `apart` puts an unknown field between them.
fn filled(field: FieldDescriptor<'_>, count: u64, apart: bool) -> Input {
    let (name, number) = (field.name(), field.number());
    let (body, value, in_text): (&[u8], _, _) = match field.kind() {
        Kind::Message(message) if message.name() == "Boxed" => (b"\x0a\x00", r#"{"only":{}}"#, "{only{}}"),
        Kind::Message(_) => (b"", "{}", "{}"),
        _ if name.contains("strings") || name == "small_hashed" => (b"", r#""""#, "''"),
        _ if name == "numbers" => (b"\x01", "1", "1"),
        _ => (b"", "true", "true"),
    };
    let record = |key| delimited(number, &if field.is_map() { [vec![8], varint(key)].concat() } else { body.to_vec() });
    let binary = (0..count).rev().flat_map(|key| [record(key), if apart { vec![0xf8, 1, 0] } else { vec![] }].concat());
    let each = |one: &dyn Fn(u64) -> String, between| (0..count).map(one).collect::<Vec<_>>().join(between);
    let (json, text) = if field.is_map() {
        (
            format!("{{{}}}", each(&|key| format!(r#""{key}":{value}"#), ",")),
            each(&|key| format!("{name}{{key:{key}}}"), ""),
        )
    } else if field.is_list() {
        (format!("[{}]", each(&|_| value.into(), ",")), format!("{name}:[{}]", each(&|_| in_text.into(), ",")))
    } else {
        (value.into(), format!("{name}:{in_text}"))
    };
    Input(binary.collect(), format!(r#"{{"{name}":{json}}}"#), text)
}

/// For each field: one long run, and many rows with a short one.
fn inputs(message: MessageDescriptor<'_>) -> impl Iterator<Item = (String, Input)> {
    let sizes = [
        (1, 700, false),
        (1, 1500, true),
        (1, 3000, false),
        (700, 1, false),
        (300, 5, true),
        (60, 13, false),
        (20, 70, false),
    ];
    message.fields().flat_map(move |field| {
        sizes.map(|(rows, count, apart)| {
            let Input(binary, json, text) = filled(field, count, apart);
            let json = format!(r#"{{"rows":[{}]}}"#, vec![json; rows].join(","));
            let input = Input(delimited(1, &binary).repeat(rows), json, format!("rows{{{text}}}").repeat(rows));
            (format!("{rows} rows of {count} in {}", field.name()), input)
        })
    })
}

type Parse = fn(&Input, usize) -> Result<(), String>;

/// Runs each of `parsers`, which reads binary, JSON or text, on each input under several limits.
fn check(message: MessageDescriptor<'_>, parsers: &[(usize, Parse)]) {
    let (mut accepted, mut refused) = (0, 0);
    for (what, input) in inputs(message) {
        for (place, (format, parse)) in parsers.iter().enumerate() {
            for limit in [90_000, 500_000] {
                let (len, mut result) = ([input.0.len(), input.1.len(), input.2.len()][*format], Ok(()));
                let peak = allocation_counter::measure(|| result = parse(&input, limit)).bytes_max as usize;
                assert!(
                    peak <= limit * 3 / 2 + 2 * len + (16 << 10),
                    "{what}, parser {place}: {peak} for {len}, {limit}"
                );
                match result {
                    Ok(()) => accepted += 1,
                    Err(error) if error.contains("max_memory") => refused += 1,
                    Err(error) => panic!("{what}, parser {place}: {error}"),
                }
            }
        }
    }
    assert!(accepted > 30 && refused > 30, "{accepted} and {refused}");
}

fn outcome<T>(result: Result<T, impl ToString>) -> Result<(), String> {
    result.map(drop).map_err(|error| error.to_string())
}

fn binary(limit: usize) -> DecodeOptions<'static> {
    DecodeOptions::new().max_memory(limit)
}

fn in_json(limit: usize) -> json::ParseOptions<'static> {
    json::ParseOptions::new().max_memory(limit)
}

fn in_text(limit: usize) -> text::ParseOptions<'static> {
    text::ParseOptions::new().max_memory(limit)
}

#[test]
fn owned_messages_keep_to_the_limit() {
    check(
        Owned::descriptor(),
        &[
            (0, |input, limit| outcome(binary(limit).decode::<Owned>(&input.0))),
            (0, |input, limit| outcome(binary(limit).decode_in_place(&mut Owned::empty(), &input.0))),
            (1, |input, limit| outcome(json::from_str_with::<Owned>(&input.1, &in_json(limit)))),
            (2, |input, limit| outcome(text::from_str_with::<Owned>(&input.2, &in_text(limit)))),
        ],
    );
}

#[test]
fn arena_messages_keep_to_the_limit() {
    check(
        Borrowed::descriptor(),
        &[
            (0, |input, limit| outcome(binary(limit).decode_in::<Borrowed>(&input.0, &Arena::new()))),
            (1, |input, limit| outcome(json::from_str_in_with::<Borrowed>(&input.1, &Arena::new(), &in_json(limit)))),
            (2, |input, limit| outcome(text::from_str_in_with::<Borrowed>(&input.2, &Arena::new(), &in_text(limit)))),
        ],
    );
}

#[test]
fn dynamic_messages_keep_to_the_limit() {
    fn empty() -> DynamicMessage<'static> {
        DynamicMessage::new(Owned::descriptor())
    }
    check(
        Owned::descriptor(),
        &[
            (0, |input, limit| outcome(binary(limit).decode_dynamic(Owned::descriptor(), &input.0))),
            (0, |input, limit| outcome(binary(limit).decode_dynamic_in(Owned::descriptor(), &input.0, &Arena::new()))),
            (1, |input, limit| outcome(json::merge_str_with(&mut empty(), &input.1, &in_json(limit)))),
            (2, |input, limit| outcome(text::merge_str_with(&mut empty(), &input.2, &in_text(limit)))),
        ],
    );
}

#[test]
fn decoding_in_place_holds_no_more_than_the_last_message_needs_and_a_little() {
    #[derive(Message)]
    struct Row(#[field(1)] Vec<String>, #[field(2)] String, #[field(3)] Vec<u64>, #[field(4)] Vec<u8>);
    #[derive(Message)]
    struct Table(#[field(1)] Vec<Row>);

    let small = [delimited(1, b""), delimited(2, b"a"), delimited(3, &[1]), delimited(4, b"a")].concat();
    let large = [
        delimited(1, b"").repeat(20_000),
        delimited(2, &[b'a'; 500_000]),
        delimited(3, &[1; 60_000]),
        delimited(4, &[0; 500_000]),
    ];
    for (large, small) in large.iter().flat_map(|large| [(large, &small[..]), (large, &[])]) {
        let mut table = Table::empty();
        let held = allocation_counter::measure(|| {
            for rows in 0..12 {
                table.decode_in_place(&[delimited(1, small).repeat(rows), delimited(1, large)].concat()).unwrap();
            }
            table.decode_in_place(&delimited(1, small).repeat(12)).unwrap();
        });
        assert!(held.bytes_current < 1_100_000, "{} bytes", held.bytes_current);
    }
}

#[test]
fn the_text_of_an_error_is_short_whatever_the_input() {
    #[derive(Message, Debug)]
    struct Labels(#[field(1, name = "m")] BTreeMap<String, Labels>, #[field(2, name = "s")] String);

    let key = "\u{10}".repeat(20_000);
    let entry = |inner: Vec<u8>, _| delimited(1, &[delimited(1, key.as_bytes()), delimited(2, &inner)].concat());
    let errors = [
        Labels::decode(&(0..45).fold(delimited(2, b"\xff"), entry)).unwrap_err().to_string(),
        json::from_str::<Labels>(&format!(r#"{{"m":{{"{}":"#, "k".repeat(20_000)).repeat(45)).unwrap_err().to_string(),
        text::from_str::<Labels>(&format!("m{{key:'{}' value{{", "k".repeat(20_000)).repeat(45))
            .unwrap_err()
            .to_string(),
    ];
    assert!(errors.iter().all(|error| error.starts_with("Labels.m[") && error.len() < 5000));
}
