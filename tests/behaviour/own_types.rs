//! Types of other crates as fields. The bytes of times and durations are those that Google's Python runtime writes.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use chrono::{DateTime, TimeDelta, Utc};
use indexmap::IndexMap;
use jiff::SignedDuration;
use tagwire::reflect::{DynamicMessage, Kind, Reflect, Scalar};
use tagwire::{CompactString, DecodeErrorKind, DecodeOwned, EncodeOptions, Message, UuidString, well_known};
use uuid::Uuid;

use crate::support::{assert_codec, assert_encodes, delimited, hex};

#[derive(Message, Debug, PartialEq)]
struct One<T> {
    #[field(1)]
    value: T,
}

/// `T` in every shape of field.
#[derive(Message, Debug, PartialEq)]
struct Shapes<T> {
    #[field(1)]
    bare: T,
    #[field(2)]
    optional: Option<T>,
    #[field(3)]
    list: Vec<T>,
    #[field(4)]
    map: BTreeMap<u32, T>,
}

fn shapes_bytes(body: &[u8]) -> Vec<u8> {
    let entry = [hex("08 07"), delimited(2, body)].concat();
    [delimited(1, body), delimited(2, body), delimited(3, body), delimited(4, &entry)].concat()
}

/// Asserts that `value` is the record `body` in every shape, in binary and through reflection.
#[track_caller]
fn assert_shapes<T: Clone + Debug + PartialEq>(value: T, body: &[u8])
where
    Shapes<T>: DecodeOwned + Reflect,
{
    let (bare, optional, list) = (value.clone(), Some(value.clone()), vec![value.clone()]);
    let (message, bytes) = (Shapes { bare, optional, list, map: [(7, value)].into() }, shapes_bytes(body));
    assert_codec(&message, &bytes);
    assert_eq!(DynamicMessage::from_message(&message).unwrap().encode_to_vec(), bytes);
    let mut copy = Shapes::empty();
    copy.merge_from(&message);
    assert_eq!(copy, message);
}

/// Asserts that field 1 refuses the record `body`, and says `why`.
#[track_caller]
fn assert_refuses<M: DecodeOwned + Debug>(body: &[u8], why: &str) {
    let error = M::decode(&delimited(1, body)).unwrap_err();
    assert_eq!(error.kind(), DecodeErrorKind::InvalidValue, "{error}");
    assert!(error.path().ends_with(".value") && error.to_string().contains(why), "{error}");
}

/// The body of a `Timestamp` or a `Duration`, valid or not.
fn pair(seconds: i64, nanos: i32) -> Vec<u8> {
    well_known::Timestamp { seconds, nanos }.encode_to_vec()
}

fn kind_of<T>() -> Kind<'static>
where
    One<T>: Message,
{
    One::<T>::descriptor().fields().next().unwrap().kind()
}

#[test]
fn points_in_time_are_timestamps() {
    for (text, body) in [
        ("1970-01-01T00:00:00Z", ""),
        ("2024-02-29T12:30:15.123456700Z", "08d7f181af0610bc99ef3a"),
        ("1969-12-31T23:59:59.250Z", "08ffffffffffffffffff011080e59a77"),
        ("1900-01-01T00:00:00Z", "088083d6e2f7ffffffff01"),
        ("9999-12-30T00:00:00Z", "0880bdc6ffaf07"),
    ] {
        let time: jiff::Timestamp = text.parse().unwrap();
        assert_shapes(time, &hex(body));
        let distance = time.as_duration().unsigned_abs();
        assert_shapes(
            if time.as_duration().is_negative() { UNIX_EPOCH - distance } else { UNIX_EPOCH + distance },
            &hex(body),
        );
        assert_shapes(text.parse::<DateTime<Utc>>().unwrap(), &hex(body));
    }
}

#[test]
fn the_ends_of_googles_range_are_valid() {
    let (first, last) = (hex("088092b8c398feffffff01"), hex("08ff82d1ffaf0710ff93ebdc03"));
    assert_shapes("0001-01-01T00:00:00Z".parse::<DateTime<Utc>>().unwrap(), &first);
    assert_shapes("9999-12-31T23:59:59.999999999Z".parse::<DateTime<Utc>>().unwrap(), &last);
    assert_refuses::<One<jiff::Timestamp>>(&last, "outside the range of its Rust type");
}

#[test]
fn lengths_of_time_are_durations() {
    for (seconds, nanos, body) in [
        (0, 0, ""),
        (1, 500_000_000, "08011080cab5ee01"),
        (0, 1, "1001"),
        (315_576_000_000, 999_999_999, "0880bcaece970910ff93ebdc03"),
        (-1, -500_000_000, "08ffffffffffffffffff011080b6ca91feffffffff01"),
        (0, -250_000_000, "10809be588ffffffffff01"),
        (-315_576_000_000, 0, "0880c4d1b1e8f6ffffff01"),
    ] {
        let span = SignedDuration::new(seconds, nanos);
        assert_shapes(span, &hex(body));
        assert_shapes(TimeDelta::seconds(seconds) + TimeDelta::nanoseconds(nanos.into()), &hex(body));
        match Duration::try_from(span) {
            Ok(span) => assert_shapes(span, &hex(body)),
            Err(_) => assert_refuses::<One<Duration>>(&hex(body), "is negative"),
        }
    }
}

#[test]
fn an_invalid_timestamp_is_refused() {
    for seconds in [i64::MIN, i64::MAX] {
        assert_refuses::<One<jiff::Timestamp>>(&pair(seconds, 0), "Rust type");
        assert_refuses::<One<DateTime<Utc>>>(&pair(seconds, 0), "Rust type");
    }
    let nanos = [-1, 1_000_000_000, i32::MIN, i32::MAX].map(|nanos| (pair(59, nanos), "`nanos` must be"));
    for (body, why) in nanos {
        assert_refuses::<One<SystemTime>>(&body, why);
        assert_refuses::<One<jiff::Timestamp>>(&body, why);
        assert_refuses::<One<DateTime<Utc>>>(&body, why);
    }
}

#[test]
fn an_invalid_duration_is_refused() {
    assert_refuses::<One<TimeDelta>>(&pair(i64::MAX, 0), "Rust type");
    let nanos = [(1, -1), (-1, 1), (0, 1_000_000_000), (0, -1_000_000_000), (-1, i32::MIN)];
    for (body, why) in nanos.map(|(seconds, nanos)| (pair(seconds, nanos), "`nanos` must be")) {
        assert_refuses::<One<Duration>>(&body, why);
        assert_refuses::<One<SignedDuration>>(&body, why);
        assert_refuses::<One<TimeDelta>>(&body, why);
    }
}

#[test]
fn a_bare_time_or_uuid_must_be_present_and_a_bare_duration_need_not() {
    let missing = [
        One::<SystemTime>::decode(b"").unwrap_err(),
        One::<jiff::Timestamp>::decode(b"").unwrap_err(),
        One::<DateTime<Utc>>::decode(b"").unwrap_err(),
        One::<Uuid>::decode(b"").unwrap_err(),
    ];
    assert_eq!(missing.map(|error| error.kind()), [DecodeErrorKind::MissingField; 4]);
    assert_eq!(One::decode(b""), Ok(One { value: Duration::ZERO }));
}

#[test]
fn a_time_that_arrives_in_two_pieces_is_merged() {
    let bytes = [delimited(1, &pair(5, 0)), delimited(1, &pair(0, 700))].concat();
    assert_eq!(One::decode(&bytes), Ok(One { value: UNIX_EPOCH + Duration::new(5, 700) }));
}

#[test]
fn a_uuid_is_sixteen_bytes() {
    let id = uuid::uuid!("00112233-4455-6677-8899-aabbccddeeff");
    assert_shapes(id, &hex("00112233 4455 6677 8899 aabbccddeeff"));
    assert_shapes(Uuid::nil(), &[0; 16]);
    assert_refuses::<One<Uuid>>(&[0; 15], "expected 16 bytes, found 15");
    assert_refuses::<One<Uuid>>(&[], "expected 16 bytes, found 0");
}

#[derive(Message, Debug, PartialEq)]
struct Spelled {
    #[field(1, with = UuidString)]
    value: Uuid,
    #[field(2, with = UuidString)]
    optional: Option<Uuid>,
    #[field(3, with = UuidString)]
    list: Vec<Uuid>,
    #[field(4, with = UuidString)]
    map: BTreeMap<u32, Uuid>,
}

#[test]
fn a_uuid_can_be_a_string() {
    let text = "00112233-4455-6677-8899-aabbccddeeff";
    let id = text.parse().unwrap();
    let message = Spelled { value: id, optional: Some(id), list: vec![id], map: [(7, id)].into() };
    assert_codec(&message, &shapes_bytes(text.as_bytes()));
    assert_eq!(Spelled::decode(&shapes_bytes(text.to_uppercase().as_bytes())), Ok(message));
    assert_refuses::<Spelled>(&text.as_bytes()[1..], "invalid");
    assert_refuses::<Spelled>("é".repeat(18).as_bytes(), "invalid");
}

#[derive(Message, Debug, PartialEq)]
struct Compact {
    #[field(1)]
    name: CompactString,
    #[field(2, default = "none")]
    nick: Option<CompactString>,
    #[field(3)]
    tags: Vec<CompactString>,
    #[field(4)]
    labels: IndexMap<CompactString, CompactString>,
}

#[test]
fn a_compact_string_is_a_string() {
    for text in ["é", &"x".repeat(24), &"x".repeat(25)] {
        assert_shapes(CompactString::new(text), text.as_bytes());
    }
    assert_codec(&One { value: CompactString::default() }, b"");
    assert_eq!(One::<CompactString>::decode(&hex("0a 01 ff")).unwrap_err().kind(), DecodeErrorKind::InvalidUtf8);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_short_compact_string_is_decoded_without_allocating() {
    let bytes = delimited(1, &[b'x'; 24]);
    let measured =
        allocation_counter::measure(|| assert_eq!(One::<CompactString>::decode(&bytes).unwrap().value.len(), 24));
    assert_eq!(measured.count_total, 0);
}

#[test]
fn setters_of_compact_strings_take_text() {
    assert_eq!(Compact::empty().nick(), "none");
    let message =
        Compact::builder().set_name("a").set_nick(String::from("b")).add_tags("c").put_labels("k", "v").build();
    assert_eq!(message.nick(), "b");
    assert_codec(&message, &hex("0a0161 120162 1a0163 2206 0a016b 120176"));
}

#[test]
fn an_index_map_keeps_the_order_of_its_entries() {
    let [a, b, c] = ["2206 0a0161 120131", "2206 0a0162 120132", "2206 0a0163 120133"];
    let message = Compact::decode(&hex(&[c, "2206 0a0161 120139", b, a].concat())).unwrap();
    assert_encodes(&message, &hex(&[c, a, b].concat()));
    assert_eq!(EncodeOptions::new().deterministic(true).encode_to_vec(&message), hex(&[a, b, c].concat()));
    assert_encodes(&CompactBuilder::from(message).remove_labels("c").build(), &hex(&[a, b].concat()));
}

#[test]
fn descriptors_have_the_protobuf_types() {
    let (timestamp, duration) = (well_known::Timestamp::descriptor(), well_known::Duration::descriptor());
    let times = [kind_of::<SystemTime>(), kind_of::<jiff::Timestamp>(), kind_of::<DateTime<Utc>>()];
    assert_eq!(times, [Kind::Message(timestamp); 3]);
    assert_eq!(
        [kind_of::<Duration>(), kind_of::<SignedDuration>(), kind_of::<TimeDelta>()],
        [Kind::Message(duration); 3]
    );
    assert_eq!([kind_of::<Uuid>(), kind_of::<CompactString>()], [Scalar::Bytes, Scalar::String].map(Kind::Scalar));
    assert!(Spelled::descriptor().fields().all(|field| field.kind() == Kind::Scalar(Scalar::String)));
    assert!(Compact::descriptor().field_by_name("labels").unwrap().is_map());
}

#[derive(Message, Debug, PartialEq)]
struct Job {
    #[field(1)]
    id: Uuid,
    #[field(2, with = UuidString)]
    parents: Vec<Uuid>,
    #[field(3)]
    started: SystemTime,
    #[field(4)]
    timeout: Option<Duration>,
    #[field(5)]
    steps: IndexMap<CompactString, SignedDuration>,
}

#[test]
fn json_and_text_format_see_the_protobuf_types() {
    let json = concat!(
        r#"{"id":"AAAAAAAAAAAAAAAAAAAABw==","parents":["00000000-0000-0000-0000-000000000001"],"#,
        r#""started":"1969-12-31T23:59:59.250Z","timeout":"1.500s","steps":{"undo":"-0.250s"}}"#
    );
    let job = Job::builder()
        .set_id(Uuid::from_u128(7))
        .add_parents(Uuid::from_u128(1))
        .set_started(UNIX_EPOCH - Duration::from_millis(750))
        .set_timeout(Duration::from_millis(1500))
        .put_steps("undo", SignedDuration::from_millis(-250))
        .build();
    assert_eq!(tagwire::json::to_string(&job).unwrap(), json);
    assert_eq!(tagwire::json::from_str::<Job>(json).unwrap(), job);
    assert_eq!(tagwire::text::from_str::<Job>(&tagwire::text::to_string(&job).unwrap()).unwrap(), job);
    let error = tagwire::json::from_str::<Job>(&json.replace("1.500s", "-1s")).unwrap_err().to_string();
    assert!(error.contains("timeout") && error.contains("is negative"), "{error}");
}

#[test]
fn the_export_has_the_protobuf_types() {
    let text = tagwire::schema::Schema::of::<Job>().to_proto_files().unwrap().remove(0).text;
    for line in [
        "import \"google/protobuf/timestamp.proto\";",
        "bytes id = 1;",
        "repeated string parents = 2;",
        "google.protobuf.Timestamp started = 3;",
        "google.protobuf.Duration timeout = 4;",
        "map<string, google.protobuf.Duration> steps = 5;",
    ] {
        assert!(text.contains(line), "no `{line}` in:\n{text}");
    }
}

#[test]
fn well_known_times_convert_by_the_same_rules() {
    let (time, timestamp) =
        (UNIX_EPOCH - Duration::from_millis(750), well_known::Timestamp { seconds: -1, nanos: 250_000_000 });
    assert_eq!((time.into(), timestamp.try_into()), (timestamp, Ok(time)));
    assert_eq!(Duration::try_from(well_known::Duration::MIN), Err(well_known::TimeError::NegativeDuration));
}
