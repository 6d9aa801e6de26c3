//! Field masks on Rust types that protobuf lacks: enum messages, adapters and fields with no zero.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::subsequence;
use tagwire::reflect::ReflectErrorKind;
use tagwire::reflect::prelude::*;
use tagwire::well_known::FieldMask;
use tagwire::{Adapter, Arena, Message, UnknownFields, UnknownValue};
use uuid::Uuid;

use crate::borrowed_vector_types as borrowed;
use crate::properties::{config, tree};

/// A range that is never backwards.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Span(u32, u32);

#[derive(Message)]
struct Ends {
    #[field(1)]
    low: u32,
    #[field(2)]
    high: u32,
}

struct AsEnds;

impl Adapter<Span> for AsEnds {
    type Proto = Ends;
    type Error = &'static str;

    fn empty() -> Span {
        Span(0, 0)
    }

    fn to_proto(&Span(low, high): &Span) -> Ends {
        Ends { low, high }
    }

    fn from_proto(Ends { low, high }: Ends) -> Result<Span, &'static str> {
        if low <= high { Ok(Span(low, high)) } else { Err("the span is backwards") }
    }
}

struct Positive;

impl Adapter<NonZeroU32> for Positive {
    type Proto = u32;
    type Error = std::num::TryFromIntError;
    const HAS_ZERO: bool = false;

    fn empty() -> NonZeroU32 {
        NonZeroU32::MAX
    }

    fn to_proto(count: &NonZeroU32) -> u32 {
        count.get()
    }

    fn from_proto(count: u32) -> Result<NonZeroU32, Self::Error> {
        count.try_into()
    }
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Owner {
    #[field(1)]
    id: Uuid,
    #[field(2, with = Positive)]
    seats: NonZeroU32,
    #[field(3)]
    note: String,
}

#[derive(Message, Clone, Debug, PartialEq)]
enum Command {
    #[field(1)]
    Stop,
    #[field(2)]
    Say(String),
    #[field(3)]
    Give(Owner),
    #[field(4, with = AsEnds)]
    Wait(Span),
}

#[derive(Message, Clone, Debug, PartialEq)]
enum Event {
    #[field(1)]
    Count(u32),
    #[field(2)]
    Ran(Command),
    #[field(unknown)]
    Newer(UnknownFields),
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Job {
    #[field(1)]
    n: u32,
    #[field(2)]
    command: Command,
    #[field(3)]
    event: Event,
    #[field(4, with = AsEnds)]
    span: Span,
    #[field(5)]
    owner: Option<Owner>,
    #[field(6)]
    queue: Vec<Command>,
    #[field(7)]
    events: BTreeMap<u32, Event>,
    #[field(8)]
    key: [u8; 2],
    #[field(unknown)]
    unknown: UnknownFields,
}

// The values come from small ranges, so that two messages often agree in part.
fn span() -> impl Strategy<Value = Span> {
    (0..4_u32, 0..2_u32).prop_map(|(low, len)| Span(low, low + len))
}

fn owner() -> impl Strategy<Value = Owner> {
    (1..3_u128, 1..3_u32, "a?").prop_map(|(id, seats, note)| Owner {
        id: Uuid::from_u128(id),
        seats: seats.try_into().unwrap(),
        note,
    })
}

fn command() -> impl Strategy<Value = Command> {
    let give = owner().prop_map(Command::Give);
    prop_oneof![Just(Command::Stop), "x?".prop_map(Command::Say), give, span().prop_map(Command::Wait)]
}

fn unknown() -> impl Strategy<Value = UnknownFields> {
    option::weighted(0.3, 0..2_u64).prop_map(|value| {
        let mut unknown = UnknownFields::new();
        value.map(|value| unknown.push(99, UnknownValue::Varint(value)));
        unknown
    })
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![(0..2_u32).prop_map(Event::Count), command().prop_map(Event::Ran), unknown().prop_map(Event::Newer)]
}

fn job() -> impl Strategy<Value = Job> {
    let many = (vec(command(), 0..2), btree_map(0..2_u32, event(), 0..2));
    (0..2_u32, command(), event(), span(), option::of(owner()), many, 0..2_u8, unknown()).prop_map(
        |(n, command, event, span, owner, (queue, events), key, unknown)| Job {
            n,
            command,
            event,
            span,
            owner,
            queue,
            events,
            key: [key; 2],
            unknown,
        },
    )
}

fn any_mask() -> impl Strategy<Value = FieldMask> {
    let paths = "n command command.stop command.say command.give.id command.give.note command.wait.low event \
        event.count event.ran.say span span.low span.high owner owner.id owner.seats owner.note queue events key";
    subsequence(Vec::from_iter(paths.split(' ')), 0..10).prop_map(FieldMask::new)
}

fn mask(paths: &str) -> FieldMask {
    paths.parse().unwrap()
}

fn sample() -> Job {
    let owner = Owner { id: Uuid::from_u128(7), seats: NonZeroU32::MIN, note: "old".into() };
    Job {
        n: 1,
        command: Command::Say("x".into()),
        event: Event::Count(1),
        span: Span(3, 5),
        owner: Some(owner),
        queue: vec![Command::Stop],
        events: BTreeMap::new(),
        key: [1, 2],
        unknown: UnknownFields::new(),
    }
}

#[track_caller]
fn assert_replace_undoes_difference<M: Clone + PartialEq + std::fmt::Debug + for<'de> ReflectMut<'de>>(
    old: &M,
    new: &M,
) {
    let (dynamic_old, dynamic_new) =
        (DynamicMessage::from_message(old).unwrap(), DynamicMessage::from_message(new).unwrap());
    for changed in [FieldMask::difference(old, new).unwrap(), mask("*")] {
        for source in [new as &dyn Reflect, &dynamic_new] {
            let (mut derived, mut dynamic) = (old.clone(), dynamic_old.clone());
            changed.replace(source, &mut derived).unwrap();
            changed.replace(source, &mut dynamic).unwrap();
            assert_eq!((&derived, &dynamic), (new, &dynamic_new), "{changed}");
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn replace_undoes_any_difference(old in job(), new in job()) {
        assert_replace_undoes_difference(&old, &new);
        assert_replace_undoes_difference(&old.command, &new.command);
        assert_replace_undoes_difference(&old.event, &new.event);
    }

    #[test]
    fn a_call_gives_what_it_gives_on_a_dynamic_message_or_changes_nothing(
        old in job(), source in job(), mask in any_mask(), call in 0..4,
    ) {
        let run = |target: &mut dyn ReflectMut<'_>| match call {
            0 => mask.merge(&source, target),
            1 => mask.replace(&source, target),
            2 => mask.project(target),
            _ => mask.union(&FieldMask::new(["command", "key"])).project(target),
        };
        let (mut derived, mut dynamic) = (old.clone(), DynamicMessage::from_message(&old).unwrap());
        run(&mut dynamic).unwrap();
        match run(&mut derived) {
            Ok(()) => assert_eq!(derived, dynamic.to_message::<Job>().unwrap()),
            Err(_) => assert_eq!(derived, old),
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn replace_undoes_any_difference_in_an_arena(old in tree(), new in tree()) {
        assert_replace_undoes_difference(&old, &new);
        let (arena, bytes) = (Arena::new(), old.encode_to_vec());
        let mut lent = borrowed::Tree::decode_in(&bytes, &arena).unwrap();
        FieldMask::difference(&lent, &new).unwrap().replace(&new, &mut lent.in_arena(&arena)).unwrap();
        assert_eq!(lent.encode_to_vec(), new.encode_to_vec());
    }
}

#[test]
fn a_value_that_the_rust_type_refuses_changes_nothing() {
    let (mut job, source) = (sample(), Job { n: 2, span: Span(8, 9), ..sample() });
    assert_eq!(
        mask("n,span.low").replace(&source, &mut job).unwrap_err().to_string(),
        "Job.span: the span is backwards"
    );
    let mut loose = DynamicMessage::from_message(&source).unwrap();
    loose.set_field("key", b"abc").unwrap();
    assert_eq!(mask("*").replace(&loose, &mut job).unwrap_err().path(), "Job.key");
    assert_eq!(FieldMask::update(None, &loose, &mut job).unwrap_err().path(), "Job.key");
    assert_eq!(job, sample());
}

#[test]
fn a_field_that_cannot_be_unset_fails_the_call_and_keeps_its_value() {
    let mut job = sample();
    for (paths, refused) in [("n", "Job.command"), ("command,key,owner.seats", "Job.owner.id")] {
        let error = mask(paths).project(&mut job).unwrap_err();
        assert_eq!((error.kind(), error.path()), (ReflectErrorKind::MissingField, refused));
    }
    assert_eq!(
        mask("n,owner.seats").replace(&Job { n: 2, owner: None, ..sample() }, &mut job).unwrap_err().path(),
        "Job.owner.seats"
    );
    assert!(mask("command.say").replace(&Job { command: Command::Stop, ..sample() }, &mut job).is_err());
    assert!(job.clear_field("command").is_err());
    assert_eq!(job, sample());
}

#[test]
fn an_update_with_no_mask_takes_an_adapted_value_whole() {
    let mut job = sample();
    FieldMask::update(None, &Job { n: 0, span: Span(0, 1), owner: None, ..sample() }, &mut job).unwrap();
    assert_eq!(job, Job { span: Span(0, 1), ..sample() });
}
