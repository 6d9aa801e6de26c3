//! `decode_in_place`: the result of `decode`, in the memory of an earlier message.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt::Debug;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use tagwire::{Adapter, DecodeErrorKind, DecodeOptions, DecodeOwned, Message, Oneof, UnknownFields};

use crate::properties::{config, damaged, tree};
use crate::support::{delimited, hex};
use crate::vector_types::{Legacy, Maps, Optionals, Packed, Scalars, Size, Tree, Unpacked};
use crate::vectors;

/// Decodes `next` over all that `earlier` leaves in a message, and compares with a new one, errors included.
fn assert_as_if_new<M: Message + DecodeOwned + Debug>(earlier: &[Vec<u8>], next: &[u8]) {
    let mut message = M::empty();
    earlier.iter().for_each(|bytes| _ = message.merge(bytes));
    let outcome = message.decode_in_place(next).map_err(|error| error.to_string());
    let (expected, outcome_of_new) = match M::decode(next) {
        Ok(new) => (new, Ok(())),
        Err(error) => (M::empty(), Err(error.to_string())),
    };
    assert_eq!(outcome, outcome_of_new);
    assert_eq!(format!("{message:?}"), format!("{expected:?}"));
}

fn vector() -> impl Strategy<Value = Vec<u8>> + Clone {
    select(vectors::all().map(|vector| vector.input).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(config(128))]

    /// Two trees end to end put the fields out of order, and each submessage in two pieces.
    #[test]
    fn a_tree_over_another_is_as_if_new(earlier in tree(), first in tree(), second in tree()) {
        let (earlier, first) = ([earlier.encode_to_vec()], first.encode_to_vec());
        assert_as_if_new::<Tree>(&earlier, &first);
        assert_as_if_new::<Tree>(&earlier, &[first, second.encode_to_vec()].concat());
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn any_bytes_over_any_message_are_as_if_new(
        earlier in proptest::collection::vec(vector(), 40),
        next in prop_oneof![vector(), damaged()],
    ) {
        assert_as_if_new::<Scalars>(&earlier, &next);
        assert_as_if_new::<Optionals>(&earlier, &next);
        assert_as_if_new::<Packed>(&earlier, &next);
        assert_as_if_new::<Unpacked>(&earlier, &next);
        assert_as_if_new::<Maps>(&earlier, &next);
        assert_as_if_new::<Tree>(&earlier, &next);
        assert_as_if_new::<Legacy>(&earlier, &next);
    }
}

#[derive(Message, Debug)]
enum Strict {
    #[field(1)]
    Size(Size),
    #[field(2)]
    Mixed(Box<Mixed>),
    #[field(3)]
    Nothing,
}

#[derive(Message, Debug)]
enum Lenient {
    #[field(1)]
    Size(Size),
    #[field(2)]
    Text(String),
    #[field(unknown)]
    Other(UnknownFields),
}

#[derive(Message, Debug)]
struct Demanding(#[field(1, required)] Size, #[field(2, required)] Option<Vec<u8>>);

#[derive(Message, Debug)]
#[message(transparent)]
struct Wrapped<T>(T);

enum AsNote {}

impl Adapter<String> for AsNote {
    type Proto = Note;
    type Error = Infallible;

    fn empty() -> String {
        String::new()
    }

    fn to_proto(text: &String) -> Note {
        note(text)
    }

    fn from_proto(note: Note) -> Result<String, Infallible> {
        Ok(note.text)
    }
}

#[derive(Oneof, Debug)]
enum Choice {
    #[field(1)]
    Size(Size),
    #[field(4, group)]
    Group(Box<Mixed>),
    #[field(9)]
    Strict(Strict),
}

#[derive(Message, Debug)]
#[message(no_builder)]
struct Mixed {
    #[field(oneof(1, 4, 9))]
    choice: Option<Choice>,
    #[field(2)]
    children: Vec<Mixed>,
    #[field(3)]
    lenient: Lenient,
    #[field(5, group)]
    groups: Vec<Mixed>,
    #[field(6)]
    demanding: Option<Arc<Demanding>>,
    #[field(7)]
    wrapped: Wrapped<Vec<Wrapped<Lenient>>>,
    #[field(8, with = AsNote)]
    adapted: Option<String>,
    #[field(unknown)]
    unknown: UnknownFields,
}

/// Records for `Mixed`, with listed and unlisted numbers of `Size`, and submessages that may lack what they need.
fn mixed() -> impl Strategy<Value = Vec<u8>> {
    let leaves = "0803 0802 5001 1a00 1a020803 1a020802 1a03120161 32020803 3203120161 32050803120161 3a00 3a03120161 \
                  4200 42030a0161 4a00 4a020803 4a020802 4a021a00";
    let leaf = select(leaves.split(' ').map(hex).collect::<Vec<_>>());
    let records = leaf.prop_recursive(3, 24, 4, |record| {
        (proptest::collection::vec(record, 0..5), 0..4).prop_map(|(records, holder)| match (records.concat(), holder) {
            (body, 0) => delimited(2, &body),
            (body, 1) => delimited(9, &delimited(2, &body)),
            (body, 2) => [vec![0x23], body, vec![0x24]].concat(),
            (body, _) => [vec![0x2b], body, vec![0x2c]].concat(),
        })
    });
    proptest::collection::vec(records, 0..5).prop_map(|records| records.concat())
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn enums_groups_newtypes_and_adapters_are_as_if_new(
        earlier in proptest::collection::vec(mixed(), 4),
        next in mixed(),
    ) {
        assert_as_if_new::<Mixed>(&earlier, &next);
        assert_as_if_new::<Strict>(&earlier, &next);
        assert_as_if_new::<Lenient>(&earlier, &next);
    }
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
struct Note {
    #[field(1)]
    text: String,
    #[field(2)]
    counts: Vec<u32>,
}

#[derive(Oneof, Debug, PartialEq)]
enum Body {
    #[field(4)]
    Note(Note),
    #[field(6)]
    Raw(Vec<u8>),
}

#[derive(Message, Debug, Default, PartialEq)]
struct Folder {
    #[field(1)]
    notes: Vec<Note>,
    #[field(2)]
    pinned: Option<Box<Note>>,
    #[field(3)]
    shared: Option<Arc<Note>>,
    #[field(oneof(4, 6))]
    body: Option<Body>,
    #[field(5)]
    tags: Vec<String>,
    #[field(7)]
    by_name: BTreeMap<String, u32>,
    #[field(skip)]
    cached: Option<u32>,
    #[field(unknown)]
    unknown: UnknownFields,
}

fn note(text: &str) -> Note {
    Note { text: text.into(), counts: vec![1, 2] }
}

fn folder(text: &str) -> Folder {
    Folder {
        notes: vec![note(text), note(text)],
        pinned: Some(Box::new(note(text))),
        body: Some(Body::Note(note(text))),
        tags: vec![text.into()],
        ..Folder::default()
    }
}

/// A new allocation would have only the room that its content needs.
#[test]
fn nested_strings_keep_their_memory_in_any_order_of_fields() {
    let long = "x".repeat(100);
    let in_order = folder("y").encode_to_vec();
    let part = |number| delimited(number, &note("y").encode_to_vec());
    let shuffled = [delimited(5, b"y"), part(1), part(4), part(2), part(1)].concat();
    for bytes in [in_order, shuffled] {
        let mut message = folder(&long);
        message.decode_in_place(&bytes).unwrap();
        assert_eq!(message, folder("y"));
        let Some(Body::Note(member)) = &message.body else { panic!("the member is set") };
        let pinned = message.pinned.as_ref().unwrap();
        let texts = [&message.notes[0].text, &message.notes[1].text, &pinned.text, &member.text, &message.tags[0]];
        assert_eq!(texts.map(String::capacity), [100; 5]);
    }
}

#[test]
fn nothing_is_left_of_the_earlier_message() {
    let mut message = Folder { cached: Some(1), by_name: [("a".into(), 1)].into(), ..folder("old") };
    message.merge(&hex("4801")).unwrap();
    message.decode_in_place(&[delimited(1, b""), delimited(6, b"new")].concat()).unwrap();
    let body = Some(Body::Raw(b"new".into()));
    assert_eq!(message, Folder { notes: vec![Note::default()], body, ..Folder::default() });
}

#[test]
fn a_hash_map_keeps_its_table_until_that_is_far_too_large() {
    #[derive(Message)]
    struct Counts(#[field(1)] std::collections::HashMap<u32, u32>);

    let mut counts = Counts((0..1000).map(|key| (key, 1)).collect());
    let mut capacities = Vec::new();
    for _ in 0..2 {
        counts.decode_in_place(&delimited(1, &hex("0805 1007"))).unwrap();
        assert_eq!(counts.0, [(5, 7)].into());
        capacities.push(counts.0.capacity());
    }
    assert!(capacities[0] >= 1000 && capacities[1] < 16, "{capacities:?}");
}

#[test]
fn a_shared_submessage_is_replaced_and_not_changed() {
    let held = Arc::new(note("old"));
    let mut message = Folder { shared: Some(held.clone()), ..Folder::default() };
    message.decode_in_place(&delimited(3, &note("new").encode_to_vec())).unwrap();
    assert_eq!((&*held, message.shared.as_deref()), (&note("old"), Some(&note("new"))));
}

#[test]
fn a_refusal_leaves_the_message_empty() {
    let mut message = folder("old");
    let error = DecodeOptions::new().max_size(1).decode_in_place(&mut message, &delimited(5, b"tag")).unwrap_err();
    assert_eq!((error.kind(), message), (DecodeErrorKind::TooLarge, Folder::default()));
}

#[test]
fn an_earlier_value_does_not_stand_in_for_a_required_field() {
    #[derive(Message, Debug)]
    struct Named {
        #[field(1, required)]
        bare: String,
        #[field(2, required)]
        optional: Option<String>,
    }

    for (bytes, path) in [(delimited(1, b"a"), "Named.optional"), (delimited(2, b"b"), "Named.bare")] {
        let mut message = Named { bare: "a".into(), optional: Some("b".into()) };
        let error = message.decode_in_place(&bytes).unwrap_err();
        assert_eq!((error.kind(), error.path()), (DecodeErrorKind::MissingField, path));
    }
}
