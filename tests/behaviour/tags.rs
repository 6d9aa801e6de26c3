//! Long, padded, cut and invalid tags. A field knows its tag by the first two bytes, so each length takes another path.

use tagwire::DecodeErrorKind::{InvalidTag, InvalidWireType, Truncated, UnmatchedEndGroup};
use tagwire::{DecodeOptions, DecodeOwned, Enumeration, Message, Oneof, UnknownFields};

use crate::support::{hex, varint};

macro_rules! message {
    ($name:ident, $last:literal) => {
        #[derive(Message, Debug)]
        #[message(name = "Tagged")]
        struct $name {
            #[field(1)]
            number: u32,
            #[field(2, group)]
            group: Option<Box<$name>>,
            #[field(3)]
            inner: Option<Box<$name>>,
            #[field($last)]
            last: Option<u32>,
            #[field(unknown)]
            unknown: UnknownFields,
        }
    };
}

message!(Brief, 15);
message!(Long, 500_000_000);

#[test]
fn a_tag_of_any_length_is_read_whole() {
    for (input, expected) in [
        ("8800 07", Ok("0807")),
        ("8880808000 07 f800 01", Ok("0807 7801")),
        ("8801 07 0801", Ok("0801 880107")),
        ("13 0801 14", Ok("13 0801 14")),
        ("9300 0801 9400", Ok("13 0801 14")),
        ("13 8801 07 948000 0801", Ok("0801 13 880107 14")),
        ("0801 08", Err(Truncated)),
        ("0801 88", Err(Truncated)),
        ("0801 8800", Err(Truncated)),
        ("1a01 88 0007", Err(Truncated)),
        ("13 0801", Err(Truncated)),
        ("0801 14", Err(UnmatchedEndGroup)),
        ("8000 00", Err(InvalidTag)),
        ("888080808000 07", Err(InvalidTag)),
        ("0e 00", Err(InvalidWireType)),
    ] {
        let outcome = Brief::decode(&hex(input)).map(|message| message.encode_to_vec()).map_err(|error| error.kind());
        assert_eq!(outcome, expected.map(hex), "{input}");
    }
}

#[test]
fn low_numbers_change_nothing_about_any_short_input() {
    const BYTES: [u8; 10] = [0x00, 0x01, 0x08, 0x0e, 0x13, 0x14, 0x1a, 0x80, 0x88, 0x94];
    for len in 1..=5 {
        for choice in 0..10usize.pow(len) {
            let input: Vec<_> = (0..len).map(|place| BYTES[choice / 10usize.pow(place) % 10]).collect();
            let brief = Brief::decode(&input).map(|message| message.encode_to_vec());
            let long = Long::decode(&input).map(|message| message.encode_to_vec());
            let [brief, long] = [brief, long].map(|outcome| outcome.map_err(|error| error.to_string()));
            assert_eq!(brief, long, "{input:02x?}");
        }
    }
}

#[test]
fn a_zero_tag_is_refused_at_the_deepest_level_too() {
    for (depth, input) in [(0, "00 0801"), (1, "1a03 00 0801")] {
        let (options, input) = (DecodeOptions::new().max_depth(depth), hex(input));
        assert_eq!(options.decode::<Brief>(&input).unwrap_err().kind(), InvalidTag);
        assert_eq!(options.decode::<Long>(&input).unwrap_err().kind(), InvalidTag);
        assert_eq!(options.decode_dynamic(Brief::descriptor(), &input).unwrap_err().kind(), InvalidTag);
    }
}

#[derive(Oneof, Debug, PartialEq)]
enum Choice {
    #[field(14)]
    Short(u32),
    #[field(17)]
    Middle(u32),
    #[field(2049)]
    Long(u32),
    #[field(536_870_911)]
    Longest(u32),
}

/// It has enough fields to be decoded in halves. 2048 and 4096 start with the same two bytes.
#[derive(Message, Debug, PartialEq, Default)]
struct Spread {
    #[field(1)]
    a: Option<u32>,
    #[field(2)]
    b: Option<u32>,
    #[field(3)]
    c: Option<u32>,
    #[field(oneof(14, 17, 2049, 536_870_911))]
    choice: Option<Choice>,
    #[field(15)]
    d: Option<u32>,
    #[field(16)]
    e: Option<u32>,
    #[field(31)]
    f: Option<u32>,
    #[field(32)]
    g: Option<u32>,
    #[field(2047)]
    h: Option<u32>,
    #[field(2048)]
    i: Option<u32>,
    #[field(4096)]
    j: Option<u32>,
    #[field(8191)]
    k: Option<u32>,
    #[field(8192, unpacked)]
    l: Vec<u32>,
    #[field(262_144)]
    m: Option<u32>,
    #[field(unknown)]
    unknown: UnknownFields,
}

/// A tag, which has one byte too many if it is `padded` and there is room, and then `value`.
fn record(number: u32, wire: u64, padded: bool, value: &[u8]) -> Vec<u8> {
    let mut tag = varint(u64::from(number) << 3 | wire);
    if padded && tag.len() < 5 {
        *tag.last_mut().unwrap() |= 0x80;
        tag.push(0);
    }
    [&tag[..], value].concat()
}

#[test]
fn each_field_takes_its_own_tag_after_any_other_however_it_is_padded() {
    let declared = Spread::descriptor().fields().map(|field| field.number());
    let numbers: Vec<_> = declared.chain([4, 18, 6144, 536_870_910]).collect();
    for (&first, &second) in numbers.iter().flat_map(|first| numbers.iter().map(move |second| (first, second))) {
        for (padded, wire, value) in [false, true]
            .into_iter()
            .flat_map(|padded| [(0, &[0xff, 1][..]), (5, &[1; 4]), (0, &[0x80]), (0, &[])].map(|(w, v)| (padded, w, v)))
        {
            let input = [record(first, 0, padded, &[0x7f]), record(second, wire, padded, value)].concat();
            // A dynamic message reads each tag in full.
            let dynamic = DecodeOptions::new().decode_dynamic(Spread::descriptor(), &input);
            let expected = dynamic.map(|message| message.encode_to_vec()).map_err(|error| error.to_string());
            let found = Spread::decode(&input).map(|message| message.encode_to_vec());
            assert_eq!(found.map_err(|error| error.to_string()), expected, "{input:02x?}");
        }
    }
}

#[derive(Enumeration, Clone, Copy, Debug, PartialEq)]
#[enumeration(closed)]
enum Shade {
    Light = 0,
    Dark = 1,
}

#[derive(Oneof, Debug)]
enum Pick {
    #[field(3)]
    Near(Shade),
    #[field(5000)]
    Far(Shade),
}

/// The fields that stop the loop or run it again, with short and long tags, beside the plain ones in `$number`.
macro_rules! stopping {
    ($name:ident $(, $field:ident = $number:literal)*) => {
        #[derive(Message, Debug)]
        #[message(name = "Stopping")]
        struct $name {
            #[field(1)]
            shade: Option<Shade>,
            #[field(oneof(3, 5000))]
            pick: Option<Pick>,
            #[field(20, group)]
            group: Option<Box<$name>>,
            #[field(2048)]
            shades: Vec<Shade>,
            #[field(4096, group)]
            groups: Vec<$name>,
            #[field(8191)]
            text: String,
            $(#[field($number)] $field: bool,)*
            #[field(unknown)]
            unknown: UnknownFields,
        }
    };
}

stopping!(Narrow);
stopping! {
    Wide, a0 = 30, a1 = 31, a2 = 32, a3 = 33, a4 = 34, a5 = 35, a6 = 36, a7 = 37, a8 = 38, a9 = 39,
    b0 = 40, b1 = 41, b2 = 42, b3 = 43, b4 = 44, b5 = 45, b6 = 46, b7 = 47, b8 = 48, b9 = 49,
    c0 = 50, c1 = 51, c2 = 52, c3 = 53, c4 = 54, c5 = 55, c6 = 56, c7 = 57, c8 = 58, c9 = 59,
    d0 = 60, d1 = 61, d2 = 62, d3 = 63, d4 = 64, d5 = 65, d6 = 66, d7 = 67, d8 = 68, d9 = 69,
    e0 = 70, e1 = 71, e2 = 72, e3 = 73, e4 = 74, e5 = 75, e6 = 76, e7 = 77, e8 = 78, e9 = 79,
    f0 = 80, f1 = 81, f2 = 82, f3 = 83, f4 = 84, f5 = 85, f6 = 86, f7 = 87, f8 = 88, f9 = 89
}

/// Checks that `input` gives an `M` what it gives a dynamic message, when decoded anew and over `earlier`.
fn agrees_with_dynamic<M: Message + DecodeOwned>(earlier: &mut M, input: &[u8]) {
    let expected = DecodeOptions::new().decode_dynamic(M::descriptor(), input).map(|message| message.encode_to_vec());
    assert_eq!(M::decode(input).map(|message| message.encode_to_vec()), expected, "{input:02x?}");
    assert_eq!(earlier.decode_in_place(input).map(|()| earlier.encode_to_vec()), expected, "{input:02x?}");
}

#[test]
fn closed_enums_and_groups_are_read_after_any_tag_in_a_wide_message_too() {
    let kinds: [(u32, u64, &[u8]); 15] = [
        (1, 0, &[1]),
        (1, 0, &[7]),
        (3, 0, &[7]),
        (20, 3, &[]),
        (20, 4, &[]),
        (50, 0, &[1]),
        (2048, 0, &[7]),
        (2048, 2, &[2, 1, 7]),
        (4096, 3, &[]),
        (4096, 4, &[]),
        (5000, 0, &[1]),
        (5000, 0, &[7]),
        (8191, 2, b"\x01a"),
        (8191, 2, b"\x01\xff"),
        (8191, 6, &[]),
    ];
    let (mut narrow, mut wide) = (Narrow::empty(), Wide::empty());
    for padded in [false, true] {
        let records = kinds.map(|(number, wire, value)| record(number, wire, padded, value));
        for choice in 0..kinds.len().pow(3) {
            let input = [0, 1, 2].map(|place| &records[choice / kinds.len().pow(place) % kinds.len()][..]).concat();
            for input in [&input[..], &input[..input.len() - 1]] {
                agrees_with_dynamic(&mut narrow, input);
                agrees_with_dynamic(&mut wide, input);
            }
        }
    }
}
