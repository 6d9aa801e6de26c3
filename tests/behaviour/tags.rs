//! Long, padded, cut and invalid tags.  A field knows its tag by the first two bytes, so each length takes another path.

use tagwire::DecodeErrorKind::{InvalidTag, InvalidWireType, Truncated, UnmatchedEndGroup};
use tagwire::{DecodeOptions, Message, Oneof, UnknownFields};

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

#[test]
fn each_field_takes_its_own_tag_after_any_other_however_it_is_padded() {
    let declared = Spread::descriptor().fields().map(|field| field.number());
    let numbers: Vec<_> = declared.chain([4, 18, 6144, 536_870_910]).collect();
    let record = |number: u32, wire: u64, padded: bool, value: &[u8]| {
        let mut tag = varint(u64::from(number) << 3 | wire);
        if padded && tag.len() < 5 {
            *tag.last_mut().unwrap() |= 0x80;
            tag.push(0);
        }
        [&tag[..], value].concat()
    };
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
