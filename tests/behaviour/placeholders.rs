//! A field with no zero starts as a placeholder, which is never merged into, converted, copied or returned by a call
//! that can fail.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, TryFromIntError};
use std::sync::Arc;
use std::time::SystemTime;

use tagwire::reflect::prelude::*;
use tagwire::{Adapter, Arena, DecodeErrorKind, MapRef, Message, Oneof, UnknownFields, json, text};
use uuid::Uuid;

use crate::support::{delimited, hex};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Ratio(u32, u32);

#[derive(Message)]
struct RatioProto {
    #[field(1)]
    num: u32,
    #[field(2)]
    den: u32,
}

/// It says nothing of zero, which it refuses, and it panics if it is given its own placeholder.
struct Strict;

impl Adapter<Ratio> for Strict {
    type Proto = RatioProto;
    type Error = &'static str;

    fn empty() -> Ratio {
        Ratio(99, 99)
    }

    fn to_proto(ratio: &Ratio) -> RatioProto {
        assert_ne!(*ratio, Ratio(99, 99), "a placeholder was converted");
        RatioProto { num: ratio.0, den: ratio.1 }
    }

    fn from_proto(proto: RatioProto) -> Result<Ratio, &'static str> {
        if proto.den == 0 { Err("zero denominator") } else { Ok(Ratio(proto.num, proto.den)) }
    }
}

impl Adapter<NonZeroU32> for Strict {
    type Proto = u32;
    type Error = TryFromIntError;

    fn empty() -> NonZeroU32 {
        NonZeroU32::MAX
    }

    fn to_proto(number: &NonZeroU32) -> u32 {
        assert_ne!(*number, NonZeroU32::MAX, "a placeholder was converted");
        number.get()
    }

    fn from_proto(number: u32) -> Result<NonZeroU32, TryFromIntError> {
        number.try_into()
    }
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
struct Discount {
    #[field(1, with = Strict)]
    rate: Ratio,
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
struct Host {
    #[field(1, with = Strict)]
    port: NonZeroU32,
    #[field(2)]
    weight: u32,
}

fn host(port: u32, weight: u32) -> Host {
    Host { port: port.try_into().unwrap(), weight }
}

#[derive(Message, Debug, PartialEq)]
struct Owned {
    #[field(1)]
    main: Option<Box<Host>>,
    #[field(2)]
    all: Vec<Host>,
    #[field(3)]
    id: u32,
    #[field(4)]
    named: BTreeMap<u32, Host>,
    #[field(oneof(5, 6))]
    choice: Option<Choice>,
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[message(name = "Owned")]
struct Borrowed<'a> {
    #[field(1)]
    main: Option<&'a Host>,
    #[field(2)]
    all: &'a [Host],
    #[field(3)]
    id: u32,
    #[field(4)]
    named: MapRef<'a, u32, Host>,
    #[field(oneof(5, 6))]
    choice: Option<Choice>,
}

#[derive(Oneof, Clone, Copy, Debug, PartialEq)]
enum Choice {
    #[field(5)]
    Host(Host),
    #[field(6)]
    Number(u32),
}

#[test]
fn a_bare_adapted_message_is_not_merged_into_its_placeholder() {
    let sent = Discount { rate: Ratio(0, 5) };
    assert_eq!(Discount::decode(&hex("0a02 1005")).unwrap(), sent);
    assert_eq!(json::from_str::<Discount>(r#"{"rate":{"den":5}}"#).unwrap(), sent);
    assert_eq!(text::from_str::<Discount>("rate { den: 5 }").unwrap(), sent);
    assert_eq!(Discount::builder().merge(&hex("0a02 1005")).unwrap().try_build().unwrap(), sent);
    assert_eq!(Discount::builder().merge_from(&sent).try_build().unwrap(), sent);
    assert_eq!(Discount::builder().merge_rate(&sent.rate).try_build().unwrap(), sent);
    let mut reused = Discount { rate: Ratio(3, 4) };
    reused.decode_in_place(&hex("0a02 1005")).unwrap();
    assert_eq!(reused, sent);
}

#[test]
fn an_absent_field_whose_adapter_refuses_zero_is_missing_in_every_shape_and_format() {
    for (binary, in_json, in_text, path) in [
        ("0a00 0a00", r#"{"main":{}}"#, "main {}", "Owned.main.port"),
        ("1202 0801 1801 1200 1801 1200", r#"{"all":[{"port":1},{}]}"#, "all {port: 1} all {}", "Owned.all[1].port"),
        ("2204 0807 1200", r#"{"named":{"7":{}}}"#, "named {key: 7 value {}}", "Owned.named[7].port"),
        ("2a00", r#"{"host":{"port":null}}"#, "host {}", "Owned.host.port"),
    ] {
        let (bytes, arena) = (hex(binary), Arena::new());
        for error in [
            Owned::decode(&bytes).unwrap_err(),
            Owned::empty().merge(&bytes).unwrap_err(),
            Owned::decode(&hex("1202 0801 1202 0801")).unwrap().decode_in_place(&bytes).unwrap_err(),
            Borrowed::decode_in(&bytes, &arena).unwrap_err(),
        ] {
            assert_eq!((error.kind(), error.path()), (DecodeErrorKind::MissingField, path));
        }
        for error in [json::from_str::<Owned>(in_json).unwrap_err(), text::from_str::<Owned>(in_text).unwrap_err()] {
            assert_eq!(error.kind(), json::ErrorKind::MissingField);
            assert!(error.path().ends_with("].port") || error.path() == path, "{error}");
        }
    }
    assert_eq!(Owned::decode(&hex("2202 0807")).unwrap_err().kind(), DecodeErrorKind::MissingField);
}

#[test]
fn a_bare_message_that_holds_such_a_field_must_be_present_too() {
    #[derive(Message, Debug)]
    struct Outer(#[field(1)] Host);

    assert_eq!(Outer::decode(b"").unwrap_err().path(), "Outer.field_1");
    assert_eq!(Outer::decode(&hex("0a00")).unwrap_err().path(), "Outer.field_1.port");
    assert!(json::from_str::<Outer>("{}").is_err());
}

#[test]
fn a_later_piece_may_bring_the_field() {
    let (bytes, arena) = (hex("0a02 1009 1801 0a00 0a02 0850 2a00 3001"), Arena::new());
    let (owned, borrowed) = (Owned::decode(&bytes).unwrap(), Borrowed::decode_in(&bytes, &arena).unwrap());
    assert_eq!((owned.main.as_deref(), owned.choice), (Some(&host(80, 9)), Some(Choice::Number(1))));
    assert_eq!((borrowed.main, borrowed.choice), (Some(&host(80, 9)), Some(Choice::Number(1))));
}

#[test]
fn a_proto_with_a_placeholder_is_not_converted() {
    struct Port;

    impl Adapter<u32> for Port {
        type Proto = Host;
        type Error = &'static str;

        fn empty() -> u32 {
            0
        }

        fn to_proto(&port: &u32) -> Host {
            host(port, 0)
        }

        fn from_proto(host: Host) -> Result<u32, &'static str> {
            assert_ne!(host.port, NonZeroU32::MAX);
            Ok(host.port.get())
        }
    }

    #[derive(Message, Debug)]
    struct Server(#[field(1, with = Port)] u32);

    assert_eq!(Server::decode(&hex("0a02 0850")).unwrap().0, 80);
    assert_eq!(Server::decode(&hex("0a00")).unwrap_err().path(), "Server.field_1.port");
    assert_eq!(Server::decode(b"").unwrap_err().path(), "Server.field_1");
}

#[test]
fn any_number_of_fields_may_have_to_be_present() {
    macro_rules! wide {
        ($($number:tt)*) => { #[derive(Message, Debug)] #[message(no_builder)] struct Wide($(#[field($number)] [u8; 1]),*); };
    }
    wide!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40
        41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70);
    let without = |left_out| (1..=70).filter(|&n| n != left_out).flat_map(|n| delimited(n, &[7])).collect::<Vec<_>>();
    let whole = json::to_string(&Wide::decode(&without(0)).unwrap()).unwrap();
    assert_eq!(json::from_str::<Wide>(&whole).unwrap().69, [7]);
    for number in [1, 63, 64, 70] {
        assert_eq!(Wide::decode(&without(number)).unwrap_err().path(), format!("Wide.field_{number}"));
        let renamed = whole.replace(&format!(r#""field{number}":"Bw==""#), &format!(r#""field{number}":null"#));
        assert_eq!(json::from_str::<Wide>(&renamed).unwrap_err().path(), format!("Wide.field_{number}"));
    }
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Row {
    #[field(1)]
    id: Uuid,
    #[field(2)]
    at: SystemTime,
    #[field(100, required)]
    count: u64,
}

#[test]
fn try_build_names_the_first_field_that_was_never_set() {
    let path = |builder: RowBuilder| builder.try_build().err().map(|error| error.path().to_owned());
    let full = || Row::builder().set_id(Uuid::nil()).set_at(SystemTime::UNIX_EPOCH).set_count(0);
    assert_eq!(path(Row::builder()).unwrap(), "Row.id");
    assert_eq!(path(Row::builder().set_id(Uuid::nil())).unwrap(), "Row.at");
    assert_eq!(path(full().clear_count()).unwrap(), "Row.count");
    assert_eq!(path(full().clear()).unwrap(), "Row.id");
    assert_eq!((path(full()), path(full().build().to_builder())), (None, None));
    assert_eq!(path(Row::builder().merge(&delimited(1, &[0; 16])).unwrap()).unwrap(), "Row.at");

    let mut assigned = full().clear_id();
    assigned.count = 4;
    assert_eq!(path(assigned.clone()).unwrap(), "Row.id");
    assigned.id = Uuid::max();
    assert_eq!(path(assigned), None);
}

#[test]
fn try_build_sees_into_the_builders_that_setters_were_given() {
    let path = |builder: OwnedBuilder| builder.try_build().err().map(|error| error.path().to_owned());
    assert_eq!(path(Owned::builder().set_main(Host::builder())).unwrap(), "Owned.main.port");
    assert_eq!(path(Owned::builder().add_all_all([Host::builder()])).unwrap(), "Owned.all.port");
    assert_eq!(path(Owned::builder().put_named(1, Host::builder())).unwrap(), "Owned.named.port");
    assert_eq!(path(Owned::builder().set_main(Host::builder()).set_main(host(1, 0))), None);
}

#[test]
fn reflection_does_not_clear_a_field_to_its_placeholder() {
    let mut message = host(80, 1);
    assert!(message.clear_field("port").is_err() && message.clear_field("weight").is_ok());
    assert_eq!(message, host(80, 0));
}

#[test]
fn a_known_member_of_an_enum_wins_over_undeclared_fields() {
    #[derive(Message, Debug, PartialEq)]
    enum Keeps {
        #[field(2)]
        Say(String),
        #[field(unknown)]
        Other(UnknownFields),
    }
    #[derive(Message, Debug, PartialEq)]
    enum Drops {
        #[field(2)]
        Say(String),
        #[field(unknown)]
        Other,
    }
    #[derive(Message, Debug, PartialEq)]
    enum Only {
        #[field(2)]
        Say(String),
    }
    for bytes in ["1202 6869 7801", "7801 1202 6869", "7801 1202 6869 7802"].map(hex) {
        assert_eq!(Keeps::decode(&bytes).unwrap(), Keeps::Say("hi".into()));
        assert_eq!(Drops::decode(&bytes).unwrap(), Drops::Say("hi".into()));
        assert_eq!(Only::decode(&bytes).unwrap(), Only::Say("hi".into()));
    }
    let mut known = Keeps::Say("hi".into());
    known.merge_from(&Keeps::decode(&hex("7801")).unwrap());
    assert_eq!(known, Keeps::Say("hi".into()));
    assert_eq!(Only::decode(&hex("7801")).unwrap_err().kind(), DecodeErrorKind::UnknownField);
}

#[test]
fn merging_into_a_shared_value_keeps_its_skipped_fields() {
    #[derive(Message, Debug, Default, PartialEq)]
    #[message(transparent)]
    struct Tagged(u32, #[field(skip)] u8);
    #[derive(Message, Debug, Default, PartialEq)]
    struct Cached(#[field(1)] u32, #[field(2)] Vec<Cached>, #[field(3)] Tagged, #[field(skip)] String);
    #[derive(Message)]
    struct Holder(#[field(1)] Arc<Cached>);

    let cached =
        |number| Cached(number, vec![Cached(0, vec![], Tagged(0, 0), "in".into())], Tagged(0, 4), "out".into());
    let merges: [fn(&mut Holder); 3] = [
        |holder| holder.merge(&hex("0a02 0802")).unwrap(),
        |holder| holder.merge_from(&Holder(Arc::new(Cached(2, vec![], Tagged(0, 9), "other".into())))),
        |holder| text::merge_str(holder, "field_1 { field_1: 2 }").unwrap(),
    ];
    for merge in merges {
        let shared = Arc::new(cached(1));
        let mut holder = Holder(shared.clone());
        merge(&mut holder);
        assert_eq!((&*shared, &*holder.0), (&cached(1), &cached(2)));
    }
}

#[test]
fn a_message_is_tracked_by_builders_whatever_its_name() {
    #[derive(Message, Debug)]
    struct Open<T> {
        #[field(1)]
        id: Uuid,
        #[field(2)]
        note: Option<T>,
    }

    #[derive(Message, Debug)]
    struct String {
        #[field(1)]
        id: Uuid,
    }

    #[derive(Message, Debug)]
    struct Violin {
        #[field(1)]
        case: Open<u32>,
        #[field(2)]
        strings: Vec<String>,
        #[field(3)]
        spare: Option<String>,
    }

    let path = |builder: ViolinBuilder| builder.try_build().err().map(|error| error.path().to_owned());
    let full = || Violin::builder().set_case(Open::builder().set_id(Uuid::max()));
    assert_eq!(path(full().add_strings(String::builder())).as_deref(), Some("Violin.strings.id"));
    assert_eq!(path(full().set_spare(String::builder())).as_deref(), Some("Violin.spare.id"));
    assert_eq!(path(full().set_case(Open::builder())).as_deref(), Some("Violin.case.id"));
    assert_eq!(path(full()), None);
}

#[test]
fn a_failed_merge_by_reflection_leaves_no_placeholder_in_a_oneof() {
    let before = || Owned { choice: Some(Choice::Number(7)), ..Owned::empty() };
    let source = DynamicMessage::decode(Owned::descriptor(), &hex("2a02 1005")).unwrap();
    let merges: [&dyn Fn(&mut Owned) -> bool; 3] = [
        &|target| target.merge_from_dyn(&source).is_ok(),
        &|target| json::merge_str(target, r#"{"host": {"weight": 5}}"#).is_ok(),
        &|target| text::merge_str(target, "host { weight: 5 }").is_ok(),
    ];
    for merge in merges {
        let mut target = before();
        assert!(!merge(&mut target));
        assert_eq!(target, before());
    }
}
