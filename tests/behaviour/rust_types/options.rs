//! Stock adapters, defaults, validation, redaction and the other options.

use std::collections::{BTreeMap, HashMap};
use std::net::Ipv4Addr;

use tagwire::{AsString, DecodeErrorKind, FieldType, Message, UnknownFields, Via, json, text};

use super::{assert_exports, assert_round_trips};
use crate::support::{assert_codec, hex};

#[test]
fn stock_adapters_reach_keys_and_the_innermost_value() {
    #[derive(Message, Debug, PartialEq)]
    struct Routes {
        #[field(1, key_with = AsString, fixed, with = Via<u32>)]
        by_mask: BTreeMap<u128, Vec<Ipv4Addr>>,
    }
    let routes = Routes { by_mask: [(8, vec![Ipv4Addr::LOCALHOST])].into() };
    assert_codec(&routes, &hex("0a0b 0a0138 1206 0a04 0100007f"));
    assert_eq!(json::to_string(&routes).unwrap(), r#"{"byMask":{"8":{"value":[2130706433]}}}"#);
    assert_round_trips(&routes);
    assert_exports::<Routes>();
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Settings {
    #[field(1, default = 8080)]
    port: u16,
    #[field(2, default = "home")]
    host: String,
    #[field(3, default = Self::SIZE)]
    size: (u8, u8),
    #[field(skip = vec![1])]
    cache: Vec<u8>,
}

impl Settings {
    const SIZE: (u8, u8) = (4, 3);
}

#[test]
fn a_bare_default_is_read_when_absent_and_always_written() {
    let defaults = Settings { port: 8080, host: "home".into(), size: (4, 3), cache: vec![1] };
    assert_eq!(Settings::decode(b"").unwrap(), defaults);
    assert_eq!(json::from_str::<Settings>("{}").unwrap(), defaults);
    assert_eq!(text::from_str::<Settings>("").unwrap(), defaults);
    assert_eq!(Settings::builder().set_port(1).clear_port().try_build().unwrap(), defaults);
    let zeros = Settings { port: 0, host: String::new(), size: (0, 0), ..defaults };
    assert_codec(&zeros, &hex("0800 1200 1a00"));
    assert_round_trips(&zeros);
    assert!(
        tagwire::schema::Schema::of::<Settings>().to_descriptor_set().unwrap().file[0].message_type[0].field[0]
            .default_value()
            == "8080"
    );
}

#[derive(Message, Clone, Debug, PartialEq)]
#[message(validate = Self::check)]
struct Span {
    #[field(1)]
    low: u32,
    #[field(2)]
    high: u32,
}

impl Span {
    fn check(&self) -> Result<(), &'static str> {
        if self.low <= self.high { Ok(()) } else { Err("low is above high") }
    }
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Plan {
    #[field(1)]
    first: Option<Span>,
    #[field(2)]
    all: Vec<Span>,
    #[field(3)]
    named: HashMap<u32, (Span, bool)>,
}

#[test]
fn a_validator_runs_after_every_format_at_every_depth() {
    let said =
        |error: String, path: &str| assert!(error.contains("low is above high") && error.contains(path), "{error}");
    assert_eq!(Span::decode(&hex("0801")).unwrap_err().kind(), DecodeErrorKind::InvalidValue);
    for (path, bytes, in_json, in_text) in [
        ("first", "0a02 0801", r#"{"first":{"low":1}}"#, "first { low: 1 }"),
        ("all[1]", "1200 1202 0801", r#"{"all":[{},{"low":1}]}"#, "all {} all { low: 1 }"),
        (
            "named",
            "1a06 1204 0a02 0801",
            r#"{"named":{"0":{"field1":{"low":1}}}}"#,
            "named { value { field_1 { low: 1 } } }",
        ),
    ] {
        said(Plan::decode(&hex(bytes)).unwrap_err().to_string(), path);
        said(Plan::empty().merge(&hex(bytes)).unwrap_err().to_string(), path);
        said(json::from_str::<Plan>(in_json).unwrap_err().to_string(), path);
        said(text::from_str::<Plan>(in_text).unwrap_err().to_string(), path);
    }
    said(json::merge_str(&mut Span::empty(), r#"{"low":1}"#).unwrap_err().to_string(), "");
    said(Span::builder().set_low(1).try_build().unwrap_err().to_string(), "Span");
    said(Plan::builder().add_all(Span { low: 1, high: 0 }).try_build().unwrap_err().to_string(), "all[0]");
    said(Span { low: 1, high: 0 }.try_encode_to_vec().unwrap_err().to_string(), "Span");
}

#[test]
fn a_validator_sees_the_whole_of_a_message_that_comes_in_pieces() {
    assert_eq!(Plan::decode(&hex("0a02 0801 0a02 1002")).unwrap().first, Some(Span { low: 1, high: 2 }));
    assert!(Plan::decode(&hex("0a02 1002 0a02 0803")).is_err());
}

#[test]
fn a_redacted_value_is_in_no_debug_output_and_no_error() {
    #[derive(Message)]
    struct Login {
        #[field(1)]
        user: String,
        #[field(2, redact)]
        pin: u8,
        #[field(unknown)]
        unknown: UnknownFields,
    }
    let login = Login::decode(&hex("0a0161 1007")).unwrap();
    assert_eq!(format!("{login:?}"), r#"Login { user: "a", pin: [REDACTED] }"#);
    assert!(format!("{:?}", Login::decode(&hex("1801")).unwrap()).contains("unknown"));
    let errors = [
        Login::decode(&hex("10 b960")).unwrap_err().to_string(),
        json::from_str::<Login>(r#"{"pin":12345}"#).unwrap_err().to_string(),
        text::from_str::<Login>("pin: 12345").unwrap_err().to_string(),
    ];
    assert!(errors.iter().all(|error| error.contains("pin") && !error.contains("12345")), "{errors:?}");
}

#[test]
fn debug_is_that_of_the_standard_derive() {
    macro_rules! shapes {
        ($(#[$attribute:meta])*) => {
            #[derive(tagwire::Message)]
            $(#[$attribute])*
            pub enum Shape {
                #[field(1)] Dot,
                #[field(2)] Line(u32),
                #[field(3)] Box { #[field(1)] r#type: String, #[field(2)] size: (u8, u8) },
            }
            pub fn all() -> String {
                format!("{:#?}", [Shape::Dot, Shape::Line(1), Shape::Box { r#type: "a".into(), size: (1, 2) }])
            }
        };
    }
    mod ours {
        shapes!(#[message(debug)]);
    }
    mod standard {
        shapes!(#[derive(Debug)]);
    }
    assert_eq!(ours::all(), standard::all());
}

#[test]
fn bounds_can_be_written_and_getters_left_out() {
    struct Book;
    #[derive(Message)]
    #[message(bound = "V: FieldType", no_accessors)]
    struct Shelf<K, V> {
        #[field(1)]
        first: Option<crate::rows::Id<K>>,
        #[field(2)]
        all: Vec<(crate::rows::Id<K>, V)>,
        #[field(3)]
        last: Option<V>,
    }
    impl<K, V: FieldType> Shelf<K, V> {
        fn first(&self) -> Option<u64> {
            self.first.as_ref().map(|id| id.raw)
        }
    }
    assert_eq!(Shelf::<Book, u8>::decode(&hex("0a02 0807")).unwrap().first(), Some(7));
}

#[test]
fn a_type_parameter_may_stand_for_any_shape() {
    #[derive(Message, Debug, PartialEq)]
    struct Reply<T> {
        #[field(1)]
        body: T,
    }
    assert_codec(&Reply { body: vec![1u32, 2] }, &hex("0a02 0102"));
    assert_codec(&Reply { body: Some(0u8) }, &hex("0800"));
    assert_codec(&Reply { body: vec![200u8] }, &hex("0a01 c8"));

    type Many<T> = Vec<T>;
    #[derive(Message, Debug, PartialEq)]
    struct Mixed<T: Ord> {
        #[field(1)]
        many: Many<T>,
        #[field(2)]
        boxed: Box<T>,
        #[field(3)]
        nested: BTreeMap<T, Vec<T>>,
        #[field(4)]
        set: std::collections::BTreeSet<T>,
    }
    assert_round_trips(&Mixed { many: vec![1], boxed: Box::new(2), nested: [(3, vec![4])].into(), set: [5].into() });
}
