//! The options that take a path, and a file for each package.

use std::collections::HashMap;

use tagwire::reflect::DescriptorPool;
use tagwire::schema::{ImportErrorKind, Importer};
use tagwire::{Adapter, Bytes, Message};

use super::customized::shop::v1::{Login, Order, Stamp, Status, order::Pay};
use super::packages::money::v1::Money;
use super::{assert_current, assert_has, import, packages, shop};

/// An id that `field_type` puts in place of `bytes`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TraceId(pub u32);

pub struct BigEndian;

impl Adapter<TraceId> for BigEndian {
    type Proto = Vec<u8>;
    type Error = &'static str;

    fn empty() -> TraceId {
        TraceId(0)
    }

    fn to_proto(id: &TraceId) -> Vec<u8> {
        if id.0 == 0 { Vec::new() } else { id.0.to_be_bytes().into() }
    }

    fn from_proto(bytes: Vec<u8>) -> Result<TraceId, &'static str> {
        if bytes.is_empty() {
            return Ok(TraceId(0));
        }
        bytes.try_into().map(|bytes| TraceId(u32::from_be_bytes(bytes))).map_err(|_| "an id has 4 bytes")
    }
}

impl std::fmt::Debug for Stamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a stamp")
    }
}

pub(super) fn customized() -> Importer {
    shop()
        .builders(false)
        .extern_path(".money", "crate::import::packages::money")
        .field_type("Order.trace_id", "crate::import::by_path::TraceId", "crate::import::by_path::BigEndian")
        .bytes(["."])
        .hash_map([".shop.v1.Order"])
        .boxed("stamp")
        .skip_debug(["Stamp"])
        .drop_unknown(["Login", "Stamp"])
        .message_attribute("Login", "#[derive(serde::Serialize)]")
        .field_attribute("Login.password", "#[serde(skip)]")
        .enum_attribute(".shop.v1.Status", "#[derive(serde::Serialize)]")
        .field_attribute("Status.STATUS_PAID", "#[serde(rename = \"settled\")]")
}

#[test]
fn options_give_fields_their_types() {
    let order = Order {
        parts: HashMap::new(),
        price: Some(Money { cents: 5, ..Default::default() }),
        trace_id: TraceId(258),
        photo: Bytes::from_static(b"p"),
        stamp: Some(Box::new(Stamp { at: None, currency: Default::default() })),
        ..Default::default()
    };
    let bytes = b"\x52\x02\x10\x05\x82\x01\x04\0\0\x01\x02\x8a\x01\x01p\x92\x01\0";
    assert_eq!((&*order.encode_to_vec(), &Order::decode(bytes).unwrap()), (&bytes[..], &order));
    assert_has(&format!("{order:?}"), "stamp: Some(a stamp)");
    assert_has(&Order::decode(b"\x82\x01\x01x").unwrap_err().to_string(), "an id has 4 bytes");
}

#[test]
fn attributes_reach_other_derives_and_redacted_fields_stay_out_of_debug() {
    let login = Login { user: "ann".into(), password: "secret".into() };
    assert_eq!(serde_json::to_string(&(&login, Status::Paid)).unwrap(), r#"[{"user":"ann"},"settled"]"#);
    assert_eq!(format!("{login:?}"), r#"Login { user: "ann", password: [REDACTED] }"#);
    assert_eq!(format!("{:?}", Pay::Card("4111".into())), "Card([REDACTED])");
}

#[test]
fn paths_match_as_in_prost_build() {
    let proto = "package a.b; message M { message N {} enum E { V = 0; } oneof o { int32 x = 1; } } message MM {}";
    let marked = |path: &str| {
        let source = import(proto, |it| it.type_attribute(path, "#[mark]"));
        let names =
            source.split("#[mark]").skip(1).map(|rest| rest.split_once("pub ").unwrap().1.split(' ').nth(1).unwrap());
        names.collect::<Vec<_>>().join(" ")
    };
    for (path, names) in
        [(".", "M N E O Mm"), (".a", "M N E O Mm"), (".a.b.M", "M N E O"), ("M", "M"), ("b.M.N", "N"), ("M.o", "O")]
    {
        assert_eq!(marked(path), names, "{path}");
    }
    for path in [".a.b.M.o.x", "M.x"] {
        assert_has(&import(proto, |it| it.field_attribute(path, "#[mark]")), "#[mark]\n                X(i32)");
    }
}

#[test]
fn the_closer_path_wins_and_recursion_stays_boxed() {
    let proto =
        "message A { B b = 1; B c = 2; A a = 3; map<int32, int32> m = 4; map<int32, int32> n = 5; } message B {}";
    let source = import(proto, |it| it.unboxed(".A.c").unboxed("a").boxed(".").btree_map(["n"]).hash_map([".A"]));
    for part in [
        "b: Option<Box<B>>",
        "c: Option<B>",
        "a: Option<Box<A>>",
        "m: std::collections::HashMap",
        "n: std::collections::BTreeMap",
    ] {
        assert_has(&source, part);
    }
}

#[test]
fn a_path_that_matches_nothing_is_an_error_with_a_suggestion() {
    for (importer, message) in [
        (
            shop().type_attribute(".shop.v1.Ordr", "#[a]"),
            "`type_attribute`: `.shop.v1.Ordr` matches no type; did you mean `.shop.v1.Order`?",
        ),
        (shop().type_attribute("shop.v1", "#[a]"), "did you mean `.shop.v1`?"),
        (shop().boxed(".Order.stamp"), "did you mean `.shop.v1.Order.stamp`?"),
        (shop().bytes(["Order.label"]), "`bytes`: `Order.label` matches no bytes field"),
        (shop().extern_path("money.v1", "::money"), "did you mean `.money.v1`?"),
        (shop().extern_path(".money", ""), "is given no Rust path"),
        (shop().client_attribute("Shop", "#[a]"), "matches no service"),
        (shop().file("old.proto").field_type("Old.key", "K", ""), "`.Old.key` has a default"),
        (shop().borrowed(true).bytes(["."]), "`bytes` needs owned messages"),
        (shop().package_features(true), "needs `file_per_package`"),
    ] {
        let error = importer.generate().unwrap_err();
        assert_eq!(error.kind(), ImportErrorKind::Settings);
        assert_has(&error.to_string(), message);
    }
}

#[test]
fn an_extern_type_is_not_declared_and_names_its_nested_types() {
    let source = shop().extern_path(".money.v1.Money", "::cash::Coin").generate().unwrap();
    assert!(!source.contains("pub mod money"));
    assert_has(&source, "Option<::cash::Coin>");
    assert_has(&source, "Open<::cash::coin::Currency>");
}

#[test]
fn serde_can_sit_behind_a_feature() {
    assert_has(
        &import("message A {}", |it| it.serde_feature("json")),
        "#[cfg_attr(feature = \"json\", message(serde))]",
    );
}

#[test]
fn each_package_has_a_file_with_its_own_options() {
    assert_current("packages/mod.rs", shop().builders(false).file_per_package(true).registry(true));
    assert!(packages::registry().message("shop.v1.Login").is_some());
    let exported =
        tagwire::schema::Schema::new().message(packages::shop::v1::Order::descriptor()).to_proto_files().unwrap();
    for option in ["example.com/money", "example.com/shop"] {
        assert_has(&format!("{exported:?}"), option);
    }
}

#[test]
fn features_gate_packages_and_the_descriptor_set_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let importer = shop().file("old.proto").file_per_package(true).package_features(true);
    importer
        .clone()
        .file_descriptor_set_path(folder.path().join("set"))
        .write_to(folder.path().join("all.rs"))
        .unwrap();
    let root = std::fs::read_to_string(folder.path().join("all.rs")).unwrap();
    assert_has(&root, "// shop-v1 = [\"money-v1\"]\n");
    assert_has(&root, "#[cfg(feature = \"shop-v1\")]\n        include!(\"shop.v1.rs\");");
    assert!(folder.path().join("_.rs").is_file());
    let pool = DescriptorPool::decode(&std::fs::read(folder.path().join("set")).unwrap()).unwrap();
    assert!(pool.message("shop.v1.Order").is_some() && pool.message("google.protobuf.Any").is_some());
    assert_has(&importer.generate_files("_.rs").unwrap_err().to_string(), "give the root another name");
}
