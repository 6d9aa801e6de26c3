//! Valid Rust around the derive: other derives, lints, privacy, layout and traits that are in scope.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use tagwire::{Enumeration, Message, Open, UnknownEnumValue, UnknownFields};

use super::assert_round_trips;
use crate::support::{assert_codec, hex};

#[derive(Enumeration, Clone, Copy, Debug, PartialEq)]
enum Level {
    Low = 0,
    #[tagwire(name = "TOP")]
    Error = 1,
}

#[test]
fn enums_convert_to_and_from_numbers_and_compare_with_open_ones() {
    assert_eq!(
        (i32::from(Level::Error), Level::try_from(0), Level::try_from(7)),
        (1, Ok(Level::Low), Err(UnknownEnumValue(7)))
    );
    assert!(Level::Error == Open::from(Level::Error) && Open::from(Level::Low) != Level::Error);
}

#[test]
fn a_struct_with_open_enums_and_unknown_fields_can_use_the_derives_of_serde() {
    #[derive(Message, Serialize, Deserialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Line {
        #[tagwire(1)]
        levels: Vec<Open<Level>>,
        #[tagwire(unknown)]
        unknown: UnknownFields,
    }
    let line = Line::decode(&hex("0a02 0107 1005")).unwrap();
    let printed = serde_json::to_string(&line).unwrap();
    assert_eq!(printed, r#"{"levels":["TOP",7],"unknown":[16,5]}"#);
    assert_eq!(serde_json::from_str::<Line>(&printed).unwrap(), line);
    assert_eq!(rmp_serde::from_slice::<Line>(&rmp_serde::to_vec(&line).unwrap()).unwrap(), line);
    assert!(serde_json::from_str::<Line>(r#"{"levels":[],"unknown":[16]}"#).is_err());
    assert!(Line::decode(&hex("0a02 0107")).unwrap() < line);
}

#[test]
fn the_long_spelling_leaves_the_short_one_to_others() {
    #[derive(Message, Debug, PartialEq)]
    #[tagwire(package = "forms")]
    struct Form {
        #[field(validate = len(1..))]
        #[tagwire(2)]
        title: String,
    }
    assert_codec(&Form { title: "a".into() }, &hex("1201 61"));
    assert_eq!(Form::descriptor().full_name(), "forms.Form");
}

#[forbid(deprecated, dead_code, unsafe_code, unused_imports)]
mod strict {
    #[derive(tagwire::Message, Clone, Copy, Debug, PartialEq)]
    #[repr(C, packed)]
    pub(super) struct Header {
        #[field(1)]
        pub kind: u8,
        #[field(2, fixed)]
        pub length: u64,
        #[field(3, default = 1)]
        pub version: u16,
    }

    #[derive(tagwire::Message, Debug, PartialEq)]
    struct Parts {
        #[field(1)]
        code: [u8; Self::WIDTH],
    }

    impl Parts {
        const WIDTH: usize = 1;
    }

    #[derive(tagwire::Message, Debug, PartialEq)]
    #[message(transparent)]
    pub(super) struct Kit(Parts);
}

#[test]
fn a_struct_may_be_packed() {
    let header = strict::Header::builder().set_kind(1).set_length(2).build();
    assert_codec(&header, &hex("0801 110200000000000000 1801"));
    assert_round_trips(&header);
}

#[test]
fn a_transparent_struct_may_hide_its_field_and_fix_its_encoding() {
    #[derive(Message, Debug, PartialEq)]
    #[message(transparent)]
    struct Steps(#[field(sint)] Vec<i32>);
    #[derive(Message, Debug, PartialEq)]
    struct Crate {
        #[field(1)]
        kit: Option<strict::Kit>,
        #[field(2)]
        steps: Steps,
        #[field(3)]
        more: Vec<Steps>,
    }
    let bytes = hex("0a03 0a0107 120101 1a03 0a0101");
    let decoded = Crate::decode(&bytes).unwrap();
    assert_eq!((&decoded.steps, &decoded.more[0]), (&Steps(vec![-1]), &Steps(vec![-1])));
    assert_codec(&decoded, &bytes);
}

#[test]
fn a_static_cow_is_owned() {
    #[derive(Message, Debug, PartialEq)]
    struct Banner {
        #[field(1, sint)]
        counts: BTreeMap<Cow<'static, str>, i32>,
        #[field(2)]
        text: Option<Cow<'static, str>>,
    }
    assert_round_trips(&Banner::builder().put_counts("a", -1).set_text("b").build());
}

#[test]
fn a_holder_decides_what_its_argument_must_be() {
    struct Book;
    #[derive(Message)]
    struct Loan<T> {
        #[field(1)]
        item: Option<crate::rows::Id<T>>,
        #[field(2)]
        shelf: crate::rows::Id<T>,
    }
    assert_eq!(Loan::<Book>::decode(&hex("1202 0807")).unwrap().shelf.raw, 7);
}

#[test]
fn methods_of_a_blanket_trait_and_constants_with_plain_names_change_nothing() {
    #[allow(dead_code, non_upper_case_globals, clippy::wrong_self_convention)]
    mod crowded {
        pub(super) trait Everything: Sized {
            fn is_some(self) {}
            fn push(self) {}
            fn set(self) {}
            fn add(self) {}
            fn insert(self) {}
            fn remove(self) {}
            fn replace(self) {}
            fn clear(self) {}
            fn map(self) {}
            fn number(self) {}
        }
        impl<T> Everything for T {}
        const value: () = ();
        const index: () = ();
        type How = String;

        #[derive(tagwire::Message)]
        pub(super) struct Bag {
            #[field(1)]
            pub one: Option<How>,
            #[field(2)]
            pub many: Vec<crate::rows::Change>,
            #[field(3)]
            pub set: super::HashSet<u8>,
        }

        #[derive(tagwire::Message)]
        enum Choice {
            #[field(1)]
            One(u32),
        }
    }
    let bag = crowded::Bag::builder().set_one("a").add_set(1).add_all_set([1, 2]).build();
    assert_eq!((bag.has_one(), bag.set), (true, HashSet::from([1, 2])));
}

#[test]
fn types_may_form_a_long_chain() {
    macro_rules! chain {
        ($last:ident) => { #[derive(Message)] struct $last; };
        ($first:ident $next:ident $($rest:ident)*) => {
            #[derive(Message)]
            #[message(no_builder)]
            struct $first { #[field(1)] next: Option<Box<$next>>, #[field(2)] more: Vec<$next> }
            chain!($next $($rest)*);
        };
    }
    chain!(A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 D0 D1 D2 D3 D4 D5);
    assert!(A0::decode(&hex("0a02 0a00")).unwrap().next.unwrap().has_next());
}
