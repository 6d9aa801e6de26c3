//! Enums: their names and numbers, open, bare and closed fields, and a Rust enum as a whole message.

use std::collections::{BTreeMap, HashSet};

use tagwire::{Enumeration, Message, Open, UnknownFields};

use crate::case_types::Gear;
use crate::support::{assert_codec, hex};
use crate::vector_types::{Color, Legacy, Scalars, Size, Tree};
use crate::vectors::google;

#[test]
fn a_value_is_named_after_its_variant_and_unspecified_after_its_enum() {
    #[derive(Enumeration, Clone, Copy, Debug, PartialEq)]
    #[enumeration(name = "Disk.AccessMode")]
    enum Mode {
        Unspecified = 0,
        ReadOnly = 1,
    }
    assert_eq!([Mode::Unspecified, Mode::ReadOnly].map(Mode::name), ["ACCESS_MODE_UNSPECIFIED", "READ_ONLY"]);
    assert_eq!(Mode::from_name("READ_ONLY"), Some(Mode::ReadOnly));
    assert_eq!(Mode::from_name("ReadOnly"), None);
}

#[test]
fn an_alias_is_accepted_and_never_given() {
    assert_eq!(["GEAR_LOW", "GEAR_FIRST", "LOW"].map(Gear::from_name), [Some(Gear::Low), Some(Gear::Low), None]);
    assert_eq!([Gear::Low, Gear::Overdrive].map(Gear::name), ["GEAR_LOW", "GearOverdrive"]);
}

#[test]
fn numbers_convert_both_ways() {
    assert_eq!(Color::Infrared.number(), -1);
    assert_eq!([-1, 2, 3].map(Color::from_number), [Some(Color::Infrared), Some(Color::Green), None]);
}

#[test]
fn an_open_enum_keeps_any_number() {
    let green = Scalars::decode(&google("color_green")).unwrap().color;
    assert_eq!(green, Color::Green);
    assert_ne!(green, Color::Red);
    assert_eq!((green.known(), green.number()), (Some(Color::Green), 2));

    let unlisted = Scalars::decode(&google("color_unlisted")).unwrap();
    assert_eq!((unlisted.color.known(), unlisted.color.number()), (None, 42));
    assert!(unlisted.unknown.is_empty());
}

#[test]
fn an_open_enum_compares_and_hashes_by_number() {
    let green = Open::from(Color::Green);
    assert_eq!(HashSet::from([green, Open::from_number(2), Open::from_number(42)]).len(), 2);
    assert!(Open::from(Color::Infrared) < Open::default() && Open::default() < green);
    assert_eq!(Open::<Color>::default(), Color::Unspecified);
}

#[test]
fn a_bare_enum_refuses_an_unlisted_number_even_with_unknown_fields() {
    #[derive(Message, Debug, PartialEq)]
    struct Strict {
        #[field(14)]
        color: Color,
        #[field(1)]
        optional: Option<Color>,
        #[field(2)]
        list: Vec<Color>,
        #[field(3)]
        map: BTreeMap<i32, Color>,
        #[field(unknown)]
        unknown: UnknownFields,
    }
    assert_codec(&Strict::builder().set_color(Color::Green).build(), &google("color_green"));
    assert_codec(&Strict::builder().set_color(Color::Unspecified).build(), &[]);
    for input in ["702a", "082a", "102a", "1202012a", "1a040801102a"] {
        assert!(Strict::decode(&hex(input)).is_err(), "{input}");
    }
}

#[test]
fn a_closed_enum_refuses_an_unlisted_number_that_it_has_nowhere_to_keep() {
    #[derive(Message, Debug, PartialEq)]
    struct Forgetful(#[field(1)] Option<Size>, #[field(2)] Vec<Size>, #[field(4)] BTreeMap<i32, Size>);
    assert_codec(&Forgetful(Some(Size::Large), vec![], BTreeMap::new()), &hex("0803"));
    for input in ["0802", "1002", "12020102", "220408011002"] {
        assert!(Forgetful::decode(&hex(input)).is_err(), "{input}");
    }
}

/// `Tree`'s oneof, as a message of its own.
#[derive(Message, Debug, PartialEq)]
enum Command {
    #[field(5, sint)]
    Number(i32),
    #[field(7)]
    Branch,
    #[field(16)]
    Word(String),
}

#[test]
fn an_enum_is_a_message_with_one_oneof() {
    assert_codec(&Command::Number(-4), &google("tree_number"));
    assert_codec(&Command::Word("w".into()), &google("tree_word"));
    assert_codec(&Command::Branch, &google("tree_empty_branch"));
    assert_codec(&Command::Number(0), &hex("2800"));
    assert_eq!(Command::decode(&[google("tree_word"), google("tree_number")].concat()).unwrap(), Command::Number(-4));
}

#[test]
fn an_enum_message_refuses_an_absent_or_unlisted_member() {
    #[derive(Message, Debug, PartialEq)]
    struct Script(#[field(1)] Option<Command>, #[field(2)] Vec<Command>);

    assert!(Command::decode(&[]).is_err());
    assert!(Command::decode(&hex("0801")).is_err());
    assert_codec(&Script(None, vec![Command::Branch]), &hex("12023a00"));
    for input in ["0a00", "1200", "12020801"] {
        assert!(Script::decode(&hex(input)).is_err(), "{input}");
    }
}

#[test]
fn an_unknown_variant_holds_an_absent_or_unlisted_member() {
    #[derive(Message, Debug, PartialEq)]
    enum Event {
        #[field(7)]
        Branch(Tree),
        #[field(unknown)]
        Other(UnknownFields),
    }
    let word = google("tree_word");
    assert_codec(&Event::Other(UnknownFields::from_bytes(&word).unwrap()), &word);
    assert_codec(&Event::Other(UnknownFields::new()), &[]);
    assert_codec(&Event::Branch(Tree::default()), &google("tree_empty_branch"));
}

/// The expected bytes are those of Google's C++.
#[test]
fn an_unlisted_number_of_a_closed_enum_is_kept_as_an_int32() {
    for (input, expected) in [
        ("08 ffffffff0f", "08 ffffffffffffffffff01"),
        ("10 8280808010", "10 02"),
        ("1a05 ffffffff0f", "18 ffffffffffffffffff01"),
        ("48 ffffffff0f", "48 ffffffffffffffffff01"),
    ] {
        assert_eq!(Legacy::decode(&hex(input)).unwrap().encode_to_vec(), hex(expected), "{input}");
    }
}
