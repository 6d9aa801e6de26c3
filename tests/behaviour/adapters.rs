//! `with = Adapter`: a type of the user's own, bare and in every container.

use std::collections::BTreeMap;
use std::net::{AddrParseError, Ipv4Addr};
use std::num::TryFromIntError;

use tagwire::{Adapter, DecodeErrorKind, Message, Oneof};

use crate::support::{assert_codec, delimited, hex};
use crate::vector_types::Tree;
use crate::vectors::google;

struct Widened;

impl Adapter<u16> for Widened {
    type Proto = u32;
    type Error = TryFromIntError;
    fn empty() -> u16 {
        0
    }
    fn to_proto(port: &u16) -> u32 {
        u32::from(*port)
    }
    fn from_proto(port: u32) -> Result<u16, TryFromIntError> {
        port.try_into()
    }
}

#[derive(Message, Debug, Default, PartialEq)]
struct Ports {
    #[field(1, with = Widened)]
    bare: u16,
    #[field(2, with = Widened)]
    optional: Option<u16>,
    #[field(3, with = Widened)]
    list: Vec<u16>,
    #[field(4, with = Widened)]
    map: BTreeMap<u32, u16>,
    #[field(oneof(5))]
    choice: Option<Port>,
}

#[derive(Oneof, Debug, PartialEq)]
enum Port {
    #[field(5, with = Widened)]
    Fixed(u16),
}

#[test]
fn one_adapter_serves_every_shape() {
    let ports =
        Ports { bare: 80, optional: Some(0), list: vec![1, 300], map: [(2, 3)].into(), choice: Some(Port::Fixed(0)) };
    assert_codec(&ports, &hex("0850 1000 1a0301ac02 220408021003 2800"));
    assert_codec(&Ports::default(), &[]);
    let mut copy = Ports::default();
    copy.merge_from(&ports);
    assert_eq!(copy, ports);
}

#[test]
fn a_value_that_does_not_convert_is_an_error_with_its_cause_and_path() {
    let cause = u16::try_from(65_536_u32).unwrap_err().to_string();
    for (input, path) in [
        ("08808004", "Ports.bare"),
        ("10808004", "Ports.optional"),
        ("1a0401808004", "Ports.list[1]"),
        ("2206080210808004", "Ports.map[2]"),
        ("28808004", "Ports.fixed"),
    ] {
        let error = Ports::decode(&hex(input)).unwrap_err();
        assert_eq!((error.kind(), error.path()), (DecodeErrorKind::InvalidValue, path));
        assert!(error.to_string().ends_with(&cause), "{error}");
    }
}

struct Dotted;

impl Adapter<Ipv4Addr> for Dotted {
    type Proto = String;
    type Error = AddrParseError;
    const HAS_ZERO: bool = false;
    fn empty() -> Ipv4Addr {
        Ipv4Addr::UNSPECIFIED
    }
    fn to_proto(address: &Ipv4Addr) -> String {
        address.to_string()
    }
    fn from_proto(text: String) -> Result<Ipv4Addr, AddrParseError> {
        text.parse()
    }
}

#[test]
fn a_bare_type_with_no_zero_is_always_written_and_must_be_present() {
    #[derive(Message, Debug, PartialEq)]
    struct Host(#[field(1, with = Dotted)] Ipv4Addr);
    assert_codec(&Host(Ipv4Addr::UNSPECIFIED), &delimited(1, b"0.0.0.0"));
    assert_eq!(Host::decode(&[]).unwrap_err().kind(), DecodeErrorKind::MissingField);
}

struct AsTree;

impl Adapter<(i32, String)> for AsTree {
    type Proto = Tree;
    type Error = std::convert::Infallible;
    fn empty() -> (i32, String) {
        Default::default()
    }
    fn to_proto((value, label): &(i32, String)) -> Tree {
        Tree::builder().set_value(*value).set_label(label).build()
    }
    fn from_proto(tree: Tree) -> Result<(i32, String), Self::Error> {
        Ok((tree.value, tree.label))
    }
}

#[derive(Message, Debug, PartialEq)]
struct Parent(#[field(2, with = AsTree)] Option<(i32, String)>);

#[test]
fn a_type_adapted_to_a_message_merges_as_one() {
    let merged = Parent::decode(&hex("1202 0801 1203 320161")).unwrap();
    assert_codec(&merged, &google("messages_merge"));
    let mut parent = Parent(Some((1, String::new())));
    parent.merge_from(&Parent(Some((0, "a".into()))));
    assert_eq!(parent, merged);
}

/// The encoder copies long strings last, when an adapter's temporary is long gone.
#[test]
fn a_long_temporary_is_written_whole() {
    let label = "x".repeat(5000);
    assert_codec(&Parent(Some((0, label.clone()))), &delimited(2, &delimited(6, label.as_bytes())));
}
