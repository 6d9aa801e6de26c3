//! Small messages of numbers have their own inlined encoder and decoder. These must agree with the general ones, which
//! serve a twin of each type that also declares a string.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use tagwire::{DecodeErrorKind, DecodeOptions, Enumeration, Message, Open, UnknownFields};

use crate::properties::config;
use crate::support::{assert_encodes, delimited, hex, varint};

#[derive(Enumeration, Clone, Copy, Debug, PartialEq)]
enum Kind {
    Unspecified = 0,
    One = 1,
    Gap = 5,
    Wide = 300,
    Negative = -1,
}

#[derive(Enumeration, Clone, Copy, Debug, PartialEq)]
#[enumeration(closed)]
enum Closed {
    First = 1,
    Second = 2,
}

#[derive(Message)]
#[message(transparent)]
struct Id(u64);

macro_rules! types {
    ($module:ident $(, $string:ident)?) => {
        mod $module {
            use super::*;

            #[derive(Message)]
            pub struct Point {
                #[field(1)] x: f32,
                #[field(2)] y: f64,
                $(#[field(100_000)] $string: String,)?
            }

            #[derive(Message)]
            pub struct Line {
                #[field(1)] from: Point,
                #[field(2)] to: Point,
                $(#[field(100_000)] $string: String,)?
            }

            #[derive(Message)]
            pub struct Numbers {
                #[field(1)] small: u32,
                #[field(2)] signed: i32,
                #[field(3, sint)] zigzag: Option<i64>,
                #[field(4)] flag: bool,
                #[field(5)] kind: Kind,
                #[field(6)] open: Open<Kind>,
                #[field(7)] id: Id,
                #[field(8)] point: Option<Point>,
                #[field(9)] maybe: Option<Kind>,
                $(#[field(100_000)] $string: String,)?
            }

            #[derive(Message)]
            pub struct Keeping {
                #[field(1)] closed: Option<Closed>,
                #[field(2)] flag: Option<bool>,
                #[field(unknown)] unknown: UnknownFields,
                $(#[field(100_000)] $string: String,)?
            }

            #[derive(Message)]
            pub struct Root {
                #[field(1)] lines: Vec<Line>,
                #[field(2)] numbers: Vec<Numbers>,
                #[field(3)] merged: Numbers,
                #[field(4)] keeping: Vec<Keeping>,
                #[field(5)] line: Option<Box<Line>>,
                #[field(6)] padding: Vec<u8>,
            }
        }
    };
}

types!(bounded);
types!(general, text);

type Outcome = Result<Vec<u8>, (DecodeErrorKind, usize, String)>;

fn assert_twins_agree(options: DecodeOptions, input: &[u8]) {
    macro_rules! outcome {
        ($type:ty) => {
            options
                .decode::<$type>(input)
                .inspect(|root| assert_eq!(root.encoded_len(), root.encode_to_vec().len()))
                .map(|root| root.encode_to_vec())
                .map_err(|error| (error.kind(), error.offset(), error.path().to_owned()))
        };
    }
    let (ours, twins): (Outcome, Outcome) = (outcome!(bounded::Root), outcome!(general::Root));
    assert_eq!(ours, twins, "{}", hex::encode(input));
}

fn number(field: u64, values: impl Strategy<Value = u64>) -> impl Strategy<Value = Vec<u8>> {
    proptest::option::weighted(0.8, values)
        .prop_map(move |value| value.map_or(Vec::new(), |value| [varint(field << 3), varint(value)].concat()))
}

fn any_width() -> impl Strategy<Value = u64> {
    (any::<u64>(), 0..64).prop_map(|(bits, shift)| bits >> shift)
}

fn kind() -> impl Strategy<Value = u64> {
    prop_oneof![30 => proptest::sample::select(&[0, 1, 5, 300, u64::MAX][..]), 1 => 2..4_u64]
}

fn point() -> impl Strategy<Value = Vec<u8>> {
    (0..8, any::<[u8; 4]>(), any::<[u8; 8]>()).prop_map(|(shape, x, y)| {
        let (x, y) = ([&[0x0d], &x[..]].concat(), [&[0x11], &y[..]].concat());
        match shape {
            0 => x,
            1 => [y, x].concat(),
            _ => [x, y].concat(),
        }
    })
}

fn input() -> impl Strategy<Value = Vec<u8>> {
    let line = || (point(), point()).prop_map(|(from, to)| [delimited(1, &from), delimited(2, &to)].concat());
    let numbers = || {
        let fields = vec![
            number(1, any_width()).boxed(),
            number(2, any_width()).boxed(),
            number(3, any_width()).boxed(),
            number(4, prop_oneof![0..2_u64, any_width()]).boxed(),
            number(5, kind()).boxed(),
            number(6, prop_oneof![kind(), any_width()]).boxed(),
            number(7, any_width()).boxed(),
            point().prop_map(|point| delimited(8, &point)).boxed(),
            number(9, kind()).boxed(),
        ];
        fields.prop_map(|fields| fields.concat())
    };
    let keeping = (number(1, 0..4_u64), number(2, 0..2_u64)).prop_map(|(closed, flag)| [closed, flag].concat());
    let record = prop_oneof![
        line().prop_map(|body| delimited(1, &body)),
        numbers().prop_map(|body| delimited(2, &body)),
        numbers().prop_map(|body| delimited(3, &body)),
        keeping.prop_map(|body| delimited(4, &body)),
        line().prop_map(|body| delimited(5, &body)),
    ];
    (vec(record, 0..6), 0..14_usize).prop_map(|(records, len)| [records.concat(), delimited(6, &vec![8; len])].concat())
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn the_twins_agree_on_whole_and_on_damaged_input(input in input(), place: Index, byte: u8, depth in 0..4_usize) {
        assert_twins_agree(DecodeOptions::new(), &input);
        assert_twins_agree(DecodeOptions::new().max_depth(depth), &input);
        let mut damaged = input.clone();
        *place.get_mut(&mut damaged) = byte;
        assert_twins_agree(DecodeOptions::new(), &damaged);
    }
}

#[test]
fn the_longest_tags_fit_and_give_a_small_message_a_long_length() {
    macro_rules! flags {
        ($($number:literal)*) => {
            #[derive(Message)]
            struct Flags($(#[field($number)] bool),*);
            let numbers = [$($number as u64),*];
            #[derive(Message)]
            struct Holder(#[field(1)] Flags, #[field(2)] bool);
            let body: Vec<_> = numbers.iter().flat_map(|number| [varint(number << 3), vec![1]].concat()).collect();
            assert!(body.len() > 127);
            #[derive(Message)]
            struct List(#[field(1)] Vec<Holder>);
            let holder = [delimited(1, &body), hex("1001")].concat();
            assert_encodes(&List(vec![Holder(Flags($($number > 0),*), true)]), &delimited(1, &holder));
        };
    }
    flags!(500000001 500000002 500000003 500000004 500000005 500000006 500000007 500000008 500000009 500000010 500000011
        500000012 500000013 500000014 500000015 500000016 500000017 500000018 500000019 500000020 500000021 500000022);
}
