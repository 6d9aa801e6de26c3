//! Enums whose variants have fields, hold a list or an `Option`, or are skipped.

use tagwire::{Arena, Message, Oneof, UnknownFields, json, text};

use super::assert_round_trips;
use crate::rows::Change;
use crate::support::{assert_codec, hex};

#[test]
fn a_variant_with_fields_is_a_nested_message() {
    assert_codec(&Change::Created { id: 7, name: "a".into() }, &hex("0a05 0807 120161"));
    assert_codec(&Change::Moved(-1, vec![2]), &hex("1205 0801 120102"));
    assert_codec(&Change::Tagged(vec![]), &hex("1a00"));
    assert_codec(&Change::Noted(Some(0)), &hex("2202 0800"));
    assert_eq!(json::to_string(&Change::Created { id: 7, name: String::new() }).unwrap(), r#"{"created":{"id":7}}"#);
}

#[test]
fn pieces_of_one_variant_merge_and_another_variant_replaces_them() {
    let created = Change::Created { id: 7, name: "a".into() };
    assert_eq!(Change::decode(&hex("0a02 0807 0a03 120161")).unwrap(), created);
    assert_eq!(Change::decode(&hex("0a02 0807 2a00 0a00")).unwrap(), Change::Created { id: 0, name: String::new() });
    let mut merged = Change::Created { id: 7, name: String::new() };
    merged.merge_from(&Change::Created { id: 0, name: "a".into() });
    assert_eq!(merged, created);
    merged.merge_from(&Change::Moved(1, vec![]));
    assert_eq!(merged, Change::Moved(1, vec![]));
}

#[derive(Message, Clone, Debug, PartialEq)]
enum Expression<T> {
    #[field(1)]
    Sum {
        #[field(1)]
        left: Box<Self>,
        #[field(2)]
        right: Box<Self>,
    },
    #[field(2)]
    #[message(reserved(3))]
    Leaf {
        #[field(1)]
        value: T,
        #[field(2, default = 10)]
        base: u8,
        #[field(skip = 9)]
        seen: u32,
        #[field(unknown)]
        rest: UnknownFields,
    },
}

#[test]
fn variants_may_be_recursive_and_generic_and_have_every_kind_of_field() {
    let leaf = |value| Box::new(Expression::Leaf { value, base: 10, seen: 9, rest: UnknownFields::new() });
    assert_round_trips(&Expression::Sum { left: leaf(1), right: leaf(2) });
    let exported = tagwire::schema::Schema::of::<Expression<i32>>().to_proto_files().unwrap();
    assert!(exported[0].text.contains("uint32 base = 2 [default = 10];"), "{}", exported[0].text);
    assert_eq!(Expression::decode(&hex("1200")).unwrap(), *leaf(0));
    assert_eq!(Expression::<i32>::decode(&hex("1202 2801")).unwrap().encode_to_vec(), hex("1204 100a 2801"));
    let error = Expression::<i32>::decode(&hex("0a04 0a02 1200")).unwrap_err();
    assert!(error.to_string().starts_with("Expression.sum.right: missing"), "{error}");
    assert!(json::from_str::<Expression<i32>>(r#"{"sum":{"left":{"leaf":{}}}}"#).is_err());
}

#[test]
fn a_variant_may_live_in_an_arena() {
    #[derive(Message, Clone, Copy, Debug, PartialEq)]
    enum Line<'a> {
        #[field(1)]
        Words {
            #[field(1)]
            rows: &'a [&'a [&'a str]],
            #[field(2)]
            span: (u8, u16),
        },
    }
    let (line, arena) = (Line::Words { rows: &[&["a"], &[]], span: (1, 2) }, Arena::new());
    let bytes = line.encode_to_vec();
    assert_eq!(bytes, hex("0a0d 0a03 0a0161 0a00 1204 0801 1002"));
    assert_eq!(Line::decode_in(&bytes, &arena).unwrap(), line);
    assert_eq!(json::from_str_in::<Line>(&json::to_string(&line).unwrap(), &arena).unwrap(), line);
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Job {
    #[field(oneof(1, 3))]
    state: Option<State>,
    #[field(2)]
    id: u32,
}

#[derive(Oneof, Clone, Debug, PartialEq)]
#[oneof(parent = Job, field = state)]
enum State {
    #[field(1)]
    Waiting {
        #[field(1)]
        place: usize,
    },
    #[field(3)]
    Done,
    #[field(skip)]
    Running(std::thread::ThreadId),
}

#[test]
fn a_skipped_variant_cannot_be_written_in_any_format() {
    let job = Job { state: Some(State::Running(std::thread::current().id())), id: 1 };
    let errors = [
        job.try_encode_to_vec().unwrap_err().to_string(),
        json::to_string(&job).unwrap_err().to_string(),
        text::to_string(&job).unwrap_err().to_string(),
    ];
    assert!(errors.iter().all(|error| error.contains("`Running` has `skip`")), "{errors:?}");
    let mut merged = Job::builder().set_state(State::Waiting { place: 2 }).build();
    assert!(merged.has_waiting());
    assert_round_trips(&merged);
    merged.merge_from(&job);
    assert_eq!(merged, job);
}

#[test]
fn a_redacted_field_of_a_skipped_variant_is_not_shown() {
    #[derive(Message)]
    enum Login {
        #[field(1)]
        Out,
        #[field(skip)]
        Pending {
            #[field(redact)]
            #[allow(dead_code)]
            pin: u32,
        },
    }
    assert_eq!(format!("{:?}", [Login::Out, Login::Pending { pin: 1234 }]), "[Out, Pending { pin: [REDACTED] }]");
}
