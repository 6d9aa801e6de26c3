//! A message with over 64 fields, among whose numbers are those of two oneofs and of extensions.

use proptest::prelude::*;
use tagwire::reflect::prelude::*;
use tagwire::{Message, Oneof, UnknownFields, json};

use crate::properties::config;
use crate::support::{assert_codec, delimited};

#[derive(Oneof, Debug, PartialEq)]
enum Spread {
    #[field(80)]
    F80(String),
    #[field(2)]
    F2(String),
    #[field(40)]
    F40(String),
    #[field(81)]
    F81(String),
}

#[derive(Oneof, Debug, PartialEq)]
enum Near {
    #[field(9)]
    F9(String),
    #[field(10)]
    F10(String),
}

macro_rules! wide {
    ($($name:ident = $number:literal)*) => {
        #[derive(Message, Debug, PartialEq)]
        #[message(no_builder, extensions(50..=52))]
        struct Wide {
            #[field(oneof(2, 40, 80, 81))]
            spread: Option<Spread>,
            $(#[field($number)] $name: String,)*
            #[field(oneof(9, 10))]
            near: Option<Near>,
            #[field(unknown)]
            unknown: UnknownFields,
        }
    };
}

wide! {
    f1=1 f3=3 f4=4 f5=5 f6=6 f7=7 f8=8 f11=11 f12=12 f13=13 f14=14 f15=15 f16=16 f17=17 f18=18 f19=19
    f20=20 f21=21 f22=22 f23=23 f24=24 f25=25 f26=26 f27=27 f28=28 f29=29 f30=30 f31=31 f32=32 f33=33 f34=34 f35=35
    f36=36 f37=37 f38=38 f39=39 f41=41 f42=42 f43=43 f44=44 f45=45 f46=46 f47=47 f48=48 f49=49 f53=53 f54=54 f55=55
    f56=56 f57=57 f58=58 f59=59 f60=60 f61=61 f62=62 f63=63 f64=64 f65=65 f66=66 f67=67 f68=68 f69=69 f70=70 f71=71
    f72=72 f73=73 f74=74 f75=75
}

fn declared() -> Vec<u32> {
    (1..50).chain(53..=75).chain([80, 81]).collect()
}

/// A record for each number, which holds that number as text.
fn records(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| delimited(number, number.to_string().as_bytes())).collect()
}

#[test]
fn reflection_finds_each_field_and_no_other() {
    for number in declared() {
        let (bytes, text) = (records(&[number]), format!(r#"{{"f{number}":"{number}"}}"#));
        let message = Wide::decode(&bytes).unwrap();
        assert_eq!(json::to_string(&message).unwrap(), text);
        assert_codec(&json::from_str::<Wide>(&text).unwrap(), &bytes);
        let present = declared().into_iter().enumerate().filter(|&(index, _)| message.field_value(index).is_some());
        assert_eq!(present.map(|(_, number)| number).collect::<Vec<_>>(), [number]);
    }
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn fields_in_any_order_replace_an_earlier_message_and_encode_in_number_order(
        earlier in Just(declared()).prop_shuffle(),
        shuffled in Just([declared(), vec![51]].concat()).prop_shuffle(),
        count in 0..75usize,
    ) {
        let mut numbers = shuffled[..count].to_vec();
        let mut message = Wide::decode(&earlier.iter().flat_map(|&n| delimited(n, b"old")).collect::<Vec<_>>()).unwrap();
        message.decode_in_place(&records(&numbers)).unwrap();
        for members in [&[2, 40, 80, 81][..], &[9, 10]] {
            let last = numbers.iter().copied().rfind(|number| members.contains(number));
            numbers.retain(|number| !members.contains(number) || Some(*number) == last);
        }
        numbers.sort_unstable();
        assert_codec(&message, &records(&numbers));
    }
}
