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

/// One record of a post.
fn post_record() -> impl Strategy<Value = Vec<u8>> + Clone {
    let tags = (prop::sample::select(vec![1, 4]), 0..70usize)
        .prop_map(|(number, len)| delimited(number, &delimited(1, &vec![b'0' + len as u8; len])));
    tags.prop_recursive(3, 40, 5, |record| {
        (prop::sample::select(vec![2, 2, 2, 3, 5, 5]), prop::collection::vec(record, 0..5))
            .prop_map(|(number, records)| delimited(number, &records.concat()))
    })
}

fn runner() -> TestRunner {
    let config = Config { cases: 300, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

#[test]
fn pieces_in_any_arrangement_merge_as_those_of_a_plain_message() {
    let same = |records: Vec<Vec<u8>>| {
        let bytes = records.concat();
        prop_assert_eq!(
            Adapted::decode(&bytes).unwrap().encode_to_vec(),
            Plain::decode(&bytes).unwrap().encode_to_vec()
        );
        Ok(())
    };
    runner().run(&prop::collection::vec(post_record(), 0..25), same).unwrap();
}

#[test]
fn a_slice_in_an_adapted_member_takes_nothing_from_past_another_member() {
    #[derive(Message)]
    struct Numbers(#[field(1)] Box<[u32]>);

    #[derive(Message)]
    #[message(no_builder)]
    enum Either {
        #[field(1, with = NotEmpty)]
        Numbers(Numbers),
        #[field(2)]
        Nothing,
    }

    let long = delimited(1, &delimited(1, &[7; 70]));
    let either = Either::decode(&[&long[..], &long, &hex("1200 0a02 0801 0a02 0802")].concat()).unwrap();
    assert_eq!(either.encode_to_vec(), hex("0a04 0a020102"));
}

/// Adapts a message to itself, if it is not empty.
struct NotEmpty;

impl<M: for<'de> tagwire::Decode<'de>> Adapter<M> for NotEmpty {
    type Proto = M;
    type Error = &'static str;

    fn empty() -> M {
        M::empty()
    }

    fn to_proto(message: &M) -> M {
        M::decode(&message.encode_to_vec()).unwrap()
    }

    fn from_proto(message: M) -> Result<M, &'static str> {
        if message.encoded_len() == 0 { Err("it is empty") } else { Ok(message) }
    }
}

#[test]
fn a_value_that_is_refused_gets_its_later_pieces_first() {
    #[derive(Message)]
    struct Needy(#[field(1)] u32, #[field(2, required)] Option<u32>, #[field(3)] std::num::NonZeroU32);

    struct Sum;

    impl Adapter<u32> for Sum {
        type Proto = Needy;
        type Error = &'static str;

        fn empty() -> u32 {
            0
        }

        fn to_proto(&sum: &u32) -> Needy {
            Needy(sum.wrapping_sub(1), Some(0), std::num::NonZeroU32::MIN)
        }

        fn from_proto(Needy(first, second, third): Needy) -> Result<u32, &'static str> {
            Ok(first.wrapping_add(second.unwrap()).wrapping_add(third.get()))
        }
    }

    #[derive(Message)]
    #[message(no_builder)]
    struct Holder {
        #[field(1, with = NotEmpty)]
        bare: Tags,
        #[field(2, with = NotEmpty)]
        optional: Option<Tags>,
        #[field(3, with = NotEmpty)]
        list: Vec<Tags>,
        #[field(4, with = Sum)]
        sum: Option<u32>,
    }

    let holder = Holder::decode(&hex("0a00 1200 22020801 0a030a0161 22021002 12030a0162 0a030a0163 22021804")).unwrap();
    assert_eq!((holder.bare.0.concat(), holder.optional.unwrap().0.concat()), ("ac".into(), "b".into()));
    assert_eq!(holder.sum, Some(7));
    let refused = |bytes| Holder::decode(&hex(bytes)).err().map(|error| (error.path().to_owned(), error.offset()));
    assert_eq!(refused("0a00 0a00"), Some(("Holder.bare".into(), 1)));
    assert_eq!(refused("0a020a00 1a00 1a020a00"), Some(("Holder.list[0]".into(), 5)));
    assert_eq!(refused("0a020a00 22020801 22021002").unwrap().0, "Holder.sum.field_3");
}

#[test]
fn pieces_of_an_adapted_value_inside_another_keep_their_order() {
    #[derive(Message)]
    #[message(no_builder)]
    struct Parent(#[field(1, with = NotEmpty)] Option<Adapted>, #[field(2)] Option<Box<Parent>>);

    #[derive(Message)]
    #[message(no_builder)]
    struct PlainParent(#[field(1)] Option<Plain>, #[field(2)] Option<Box<PlainParent>>);

    let tags = |letter: u8| delimited(1, &delimited(1, &delimited(1, &[letter; 70])));
    let (untagged, later) = (delimited(1, &hex("1a00")), |pieces: &[&[u8]]| delimited(2, &pieces.concat()));
    for first in [tags(b'a'), delimited(1, b"")] {
        let start = [later(&[&tags(b'x'), &tags(b'y')]), later(&[&first, &untagged, &tags(b'b'), &tags(b'c')])];
        let bytes = [&start.concat()[..], &later(&[&tags(b'd')])].concat();
        assert!(
            Parent::decode(&bytes).unwrap().encode_to_vec() == PlainParent::decode(&bytes).unwrap().encode_to_vec()
        );
    }

    let same = |records: Vec<Vec<u8>>| {
        let bytes = [&tags(b'x')[..], &later(&[&tags(b'y')]), &records.concat()].concat();
        prop_assert_eq!(
            Parent::decode(&bytes).unwrap().encode_to_vec(),
            PlainParent::decode(&bytes).unwrap().encode_to_vec()
        );
        Ok(())
    };
    let piece = prop::collection::vec(post_record(), 0..3).prop_map(|records| delimited(1, &records.concat()));
    let record = prop_oneof![
        piece.clone(),
        prop::collection::vec(piece, 0..5).prop_map(|pieces| delimited(2, &pieces.concat()))
    ];
    runner().run(&prop::collection::vec(record, 0..8), same).unwrap();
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
