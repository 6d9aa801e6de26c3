//! Long, padded, cut and invalid tags. A message whose numbers are all below 16 has its own way to read them.

use tagwire::DecodeErrorKind::{InvalidTag, InvalidWireType, Truncated, UnmatchedEndGroup};
use tagwire::{DecodeOptions, Message, UnknownFields};

use crate::support::hex;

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
