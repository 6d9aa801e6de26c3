//! What encodes decodes to the same value. Anything else fails with the field's path, and writes nothing.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, TimeDelta, Utc};
use tagwire::reflect::prelude::*;
use tagwire::well_known::FieldMask;
use tagwire::{Adapter, EncodeErrorKind, EncodeOptions, Lazy, Message, Oneof, json, text};

use crate::support::hex;

/// It overrides nothing, and cannot read a port of zero.
struct Port;

impl Adapter<u16> for Port {
    type Proto = u32;
    type Error = &'static str;

    fn empty() -> u16 {
        1
    }

    fn to_proto(&port: &u16) -> u32 {
        port.into()
    }

    fn from_proto(port: u32) -> Result<u16, &'static str> {
        port.try_into().ok().filter(|&port| port != 0).ok_or("not a port")
    }
}

#[derive(Message, Clone, Debug)]
struct Ports {
    #[field(1, with = Port)]
    bare: u16,
    #[field(2, with = Port)]
    list: Vec<u16>,
    #[field(3, with = Port)]
    map: BTreeMap<String, u16>,
    #[field(oneof(4))]
    choice: Option<Choice>,
    #[field(5)]
    inner: Vec<Ports>,
    #[field(6)]
    timeout: Option<Duration>,
}

#[derive(Oneof, Clone, Debug)]
enum Choice {
    #[field(4, with = Port)]
    Member(u16),
}

#[test]
fn a_value_that_could_not_be_read_back_fails_in_every_shape_and_format() {
    let good = || Ports::builder().set_bare(80);
    for (ports, path) in [
        (good().set_bare(0), "Ports.bare"),
        (good().add_all_list([1, 0]), "Ports.list[1]"),
        (good().put_map("a", 0), r#"Ports.map["a"]"#),
        (good().set_choice(Choice::Member(0)), "Ports.member"),
        (good().add_inner(good().add_list(0)), "Ports.inner[0].list[0]"),
        (good().set_timeout(Duration::from_secs(1 << 63)), "Ports.timeout"),
    ] {
        let (ports, mut out) = (ports.build(), vec![7]);
        let error = ports.encode(&mut out).unwrap_err();
        assert_eq!((error.kind(), error.path()), (EncodeErrorKind::InvalidValue, path));
        assert_eq!(EncodeOptions::new().partial(true).try_encode_to_vec(&ports), Err(error));
        assert!(ports.write_delimited_to(&mut out).is_err() && out == [7]);
        assert!(std::panic::catch_unwind(|| ports.encode_to_vec()).is_err());
        assert_eq!(json::to_string(&ports).unwrap_err().path(), path);
        assert_eq!(text::to_string(&ports).unwrap_err().path(), path);
        assert_eq!(DynamicMessage::from_message(&ports).unwrap_err().path(), path);
    }
    assert_eq!(good().try_encode_to_vec().unwrap(), hex("0850"));
}

#[test]
fn an_unset_required_field_is_written_only_on_request() {
    #[derive(Message)]
    struct Need(#[field(1, required, name = "id")] Option<u32>, #[field(2, name = "more")] Vec<Need>);

    let (need, mut out) = (Need(Some(1), vec![Need(None, vec![])]), Vec::new());
    let error = need.try_encode_to_vec().unwrap_err();
    assert_eq!((error.kind(), error.path()), (EncodeErrorKind::MissingField, "Need.more[0].id"));
    assert!(need.encode(&mut out).is_err() && need.write_to(&mut out).is_err() && out.is_empty());
    EncodeOptions::new().partial(true).write_to(&need, &mut out).unwrap();
    assert_eq!((&out, &need.encode_to_vec()), (&hex("0801 1200"), &hex("0801 1200")));
}

#[derive(Message, Debug, PartialEq)]
struct One<T>(#[field(1)] T);

#[test]
fn the_ends_of_each_time_type_round_trip() {
    macro_rules! round_trip {
        ($($value:expr),*) => {$(
            assert_eq!(One::decode(&One($value).try_encode_to_vec().unwrap()), Ok(One($value)));
            let mut copy = One::empty();
            copy.merge_from(&One($value));
            assert_eq!(copy, One($value));
        )*};
    }
    round_trip!(Duration::MAX, Duration::from_secs(u64::MAX), Duration::from_secs(1 << 62));
    round_trip!(DateTime::<Utc>::MAX_UTC, DateTime::<Utc>::MIN_UTC, TimeDelta::MAX, TimeDelta::MIN);
    round_trip!(jiff::Timestamp::MIN, jiff::Timestamp::MAX, jiff::SignedDuration::MIN, jiff::SignedDuration::MAX);
    round_trip!(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 40));
    // What version 0.1.0 wrote for `Duration::MAX`: the largest `int64`, and 999,999,999 nanoseconds.
    assert_eq!(One::decode(&hex("0a10 08ffffffffffffffff7f 10ff93ebdc03")), Ok(One(Duration::MAX)));
    assert!(json::to_string(&One(Duration::MAX)).is_err());
}

#[test]
fn a_leap_second_is_refused() {
    let leap = DateTime::from_timestamp(59, 1_500_000_000).unwrap();
    assert_eq!(One(leap).try_encode_to_vec().unwrap_err().kind(), EncodeErrorKind::InvalidValue);
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Timers {
    #[field(1)]
    name: String,
    #[field(2)]
    one: Option<Duration>,
    #[field(3)]
    nested: BTreeMap<u32, Vec<Option<Duration>>>,
    #[field(4)]
    by_bytes: BTreeMap<Vec<u8>, Duration>,
    #[field(5)]
    lazy: Option<Lazy<Timers>>,
    #[field(6)]
    list: Vec<Timers>,
    #[field(7)]
    step: Option<Step>,
}

#[derive(Message, Clone, Debug, PartialEq)]
enum Step {
    #[field(1)]
    Wait(Duration),
    #[field(2)]
    Say(String),
    #[field(skip)]
    Local,
}

/// Its adapter would make it `i64::MAX` seconds.
const TOO_LONG: Duration = Duration::from_secs(1 << 63);

#[test]
fn reflection_does_not_copy_a_value_that_cannot_be_written() {
    let empty = Timers::empty;
    let bad = || Timers { one: Some(TOO_LONG), ..empty() };
    for (source, field) in [
        (bad(), "one"),
        (Timers { nested: [(3, vec![None, Some(TOO_LONG)])].into(), ..empty() }, "nested"),
        (Timers { by_bytes: [(vec![1], TOO_LONG)].into(), ..empty() }, "by_bytes"),
        (Timers { lazy: Some(bad().into()), ..empty() }, "lazy"),
        (Timers { list: vec![empty(), bad()], ..empty() }, "list"),
        (Timers { step: Some(Step::Wait(TOO_LONG)), ..empty() }, "step"),
        (Timers { step: Some(Step::Local), ..empty() }, "step"),
    ] {
        let (source, mut target) = (Timers { name: "new".into(), ..source }, empty());
        let path = source.try_encode_to_vec().unwrap_err().path().to_owned();
        assert_eq!(empty().merge_from_dyn(&source).unwrap_err().path(), path);
        assert_eq!(FieldMask::new(["name", field]).replace(&source, &mut target).unwrap_err().path(), path);
        assert_eq!(FieldMask::new(["*"]).replace(&source, &mut target).unwrap_err().path(), path);
        assert_eq!(FieldMask::update(None, &source, &mut target).unwrap_err().path(), path);
        assert_eq!(target.set_field("lazy", &source).unwrap_err().path(), path.replace("Timers", "Timers.lazy"));
        assert_eq!(target, empty());
        assert!(FieldMask::difference(&source, &source).unwrap().paths[0].starts_with(field));

        FieldMask::new(["name"]).replace(&source, &mut target).unwrap();
        assert_eq!(target.name, "new");
    }
}

#[test]
fn a_mask_passes_by_an_unwritable_value_that_it_does_not_copy() {
    let timers = |name: &str, one| {
        let inner = Timers { name: name.into(), one: Some(one), ..Timers::empty() };
        Timers { lazy: Some(inner.into()), ..Timers::empty() }
    };
    let mut target = timers("old", TOO_LONG);
    FieldMask::new(["lazy.name"]).replace(&timers("new", TOO_LONG), &mut target).unwrap();
    assert_eq!(target, timers("new", TOO_LONG));

    let good = timers("new", Duration::ZERO);
    FieldMask::difference(&target, &good).unwrap().replace(&good, &mut target).unwrap();
    assert_eq!(target, good);
}
