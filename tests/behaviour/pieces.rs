//! An adapted message that comes in many pieces is converted a few times, and is what its `Proto` would be.

use std::cell::Cell;
use std::collections::HashSet;
use std::convert::Infallible;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use tagwire::{Adapter, Message, Oneof, text};

use crate::support::{delimited, hex};

thread_local!(static CONVERTED: Cell<usize> = const { Cell::new(0) });

#[derive(Message)]
struct Tags(#[field(1, name = "t")] Vec<String>);

struct AsTags;

impl Adapter<Vec<String>> for AsTags {
    type Proto = Tags;
    type Error = Infallible;

    fn empty() -> Vec<String> {
        Vec::new()
    }

    fn to_proto(tags: &Vec<String>) -> Tags {
        CONVERTED.set(CONVERTED.get() + tags.len());
        Tags(tags.clone())
    }

    fn from_proto(tags: Tags) -> Result<Vec<String>, Infallible> {
        Ok(tags.0)
    }
}

macro_rules! post {
    ($post:ident, $choice:ident, $tags:ty $(, $with:ident)?) => {
        #[derive(Message)]
        #[message(no_builder)]
        struct $post {
            #[field(1 $(, with = $with)?)]
            m: Option<$tags>,
            #[field(2)]
            inner: Option<Box<$post>>,
            #[field(3)]
            list: Vec<$post>,
            #[field(oneof(4, 5))]
            choice: Option<$choice>,
        }

        #[derive(Oneof)]
        enum $choice {
            #[field(4 $(, with = $with)?)]
            Tags($tags),
            #[field(5)]
            Post(Box<$post>),
        }
    };
}

post!(Adapted, AdaptedChoice, Vec<String>, AsTags);
post!(Plain, PlainChoice, Tags);

#[test]
fn conversions_are_linear_wherever_the_pieces_are() {
    let nested = |path: &[u32], body: Vec<u8>| path.iter().rfold(body, |body, &number| delimited(number, &body));
    for path in [&[1][..], &[4], &[2, 1], &[2, 5, 2, 4]] {
        for between in ["", "1a00"] {
            let piece = [nested(path, hex("0a00")), hex(between)].concat();
            let bytes = [nested(path, hex("0a00").repeat(2000)), piece.repeat(2000)].concat();
            CONVERTED.set(0);
            let adapted = Adapted::decode(&bytes).unwrap();
            assert!(CONVERTED.get() < 20_000, "{} for {path:?}", CONVERTED.get());
            assert!(adapted.encode_to_vec() == Plain::decode(&bytes).unwrap().encode_to_vec());
        }
    }
}

#[test]
fn pieces_in_any_arrangement_merge_as_those_of_a_plain_message() {
    let tags = (prop::sample::select(vec![1, 4]), 0..70usize)
        .prop_map(|(number, len)| delimited(number, &delimited(1, &vec![b'0' + len as u8; len])));
    let record = tags.prop_recursive(3, 40, 5, |record| {
        (prop::sample::select(vec![2, 2, 2, 3, 5, 5]), prop::collection::vec(record, 0..5))
            .prop_map(|(number, records)| delimited(number, &records.concat()))
    });
    let config = Config { cases: 300, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let same = |records: Vec<Vec<u8>>| {
        let bytes = records.concat();
        prop_assert_eq!(
            Adapted::decode(&bytes).unwrap().encode_to_vec(),
            Plain::decode(&bytes).unwrap().encode_to_vec()
        );
        Ok(())
    };
    runner.run(&prop::collection::vec(record, 0..25), same).unwrap();
}

#[test]
fn text_merges_some_pieces_and_soon_refuses_very_many() {
    let merge = |pieces| {
        text::merge_str(&mut Adapted::empty(), &format!("m{{{}}}{}", "t:'' ".repeat(3000), "m{}".repeat(pieces)))
    };
    merge(30).unwrap();
    CONVERTED.set(0);
    assert!(merge(3000).unwrap_err().to_string().contains("given too many times"));
    assert!(CONVERTED.get() < 300_000);
}

#[test]
fn the_search_for_a_missing_field_goes_through_a_set_once() {
    #[derive(Message)]
    struct Posts {
        #[field(1, with = AsTags)]
        all: HashSet<Vec<String>>,
    }
    let mut posts = Posts { all: (0..300).map(|index| vec![index.to_string()]).collect() };
    CONVERTED.set(0);
    text::merge_str(&mut posts, "").unwrap();
    assert!(CONVERTED.get() < 20_000, "{}", CONVERTED.get());
}
