//! Laws of the binary format, on seeded random values and on damaged copies of Google's vectors.

use std::fmt::Debug;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tagwire::{DecodeOwned, Message, Open, UnknownFields, UnknownValue};

use crate::support::{assert_codec, delimited, varint};
use crate::vector_types::{Legacy, Maps, Optionals, Packed, Pick, Scalars, Tree, Unpacked};
use crate::vectors;

/// A seeded run of this many cases, unless `PROPTEST_CASES` asks for another number.
pub fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |asked| asked.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Every varint width is about as likely.
fn number() -> impl Strategy<Value = u64> {
    (any::<u64>(), 0..64).prop_map(|(bits, shift)| bits >> shift)
}

fn text() -> impl Strategy<Value = String> {
    prop_oneof![8 => "[a-z]{0,40}", 4 => vec(any::<char>(), 0..12).prop_map(String::from_iter), 1 => (1000..1050_usize).prop_map(|n| "x".repeat(n))]
}

fn unknown() -> impl Strategy<Value = UnknownFields> {
    vec((20..2000_u32, number()), 0..3).prop_map(|fields| {
        let mut unknown = UnknownFields::new();
        for (number, value) in fields {
            unknown.push(number, UnknownValue::Varint(value));
        }
        unknown
    })
}

pub fn tree() -> impl Strategy<Value = Tree> {
    let pick = prop_oneof![
        Just(None),
        any::<i32>().prop_map(|n| Some(Pick::Number(n))),
        text().prop_map(|word| Some(Pick::Word(word)))
    ];
    let leaf = (number(), text(), pick, vec(number().prop_map(|n| n as u32), 0..4), unknown())
        .prop_map(|(value, label, pick, ids, unknown)| Tree {
            value: value as i32,
            label,
            pick,
            ids,
            unknown,
            ..Tree::default()
        })
        .boxed();
    leaf.clone().prop_recursive(3, 12, 3, move |inner| {
        let boxed = || proptest::option::of(inner.clone().prop_map(Box::new));
        (leaf.clone(), boxed(), boxed(), vec(inner.clone(), 0..3), btree_map("[ab]?", inner.clone(), 0..3)).prop_map(
            |(leaf, child, branch, children, named)| Tree {
                child,
                children,
                named,
                pick: branch.map(Pick::Branch).or(leaf.pick),
                ..leaf
            },
        )
    })
}

/// One of Google's vectors, with a few bytes changed, put in or cut off.
pub fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let inputs: Vec<_> = vectors::all().map(|vector| vector.input).collect();
    (select(inputs), vec((any::<Index>(), any::<u8>(), 0..8), 1..4)).prop_map(|(mut bytes, edits)| {
        for (index, byte, edit) in edits {
            let at = index.index(bytes.len() + 1);
            match (edit, bytes.get_mut(at)) {
                (0, _) => bytes.truncate(at),
                (1..4, Some(old)) => *old ^= 1 << (byte % 8),
                (4..7, Some(old)) => *old = byte,
                _ => bytes.insert(at, byte),
            }
        }
        bytes
    })
}

/// Either an error within the input, or a message whose encoding is a fixed point.
fn assert_value_or_error<M: Message + DecodeOwned + Debug>(bytes: &[u8]) {
    match M::decode(bytes) {
        Ok(message) => {
            let canonical = message.encode_to_vec();
            assert_eq!(message.encoded_len(), canonical.len());
            assert_eq!(M::decode(&canonical).unwrap().encode_to_vec(), canonical);
        }
        Err(error) => assert!(error.offset() <= bytes.len() && !error.to_string().is_empty(), "{error}"),
    }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn a_tree_survives_a_round_trip_at_its_stated_length(tree in tree()) {
        assert_codec(&tree, &tree.encode_to_vec());
    }

    #[test]
    fn merging_equals_concatenation(first in tree(), second in tree()) {
        let concatenated = Tree::decode(&[first.encode_to_vec(), second.encode_to_vec()].concat()).unwrap();
        let (mut from_bytes, mut from_message) = (first.clone(), first);
        from_bytes.merge(&second.encode_to_vec()).unwrap();
        from_message.merge_from(&second);
        assert_eq!(from_bytes, concatenated);
        assert_eq!(from_message, concatenated);
    }

    #[test]
    fn a_cleared_message_is_as_good_as_new(mut used in tree(), next in tree()) {
        used.clear();
        assert_eq!(used, Tree::default());
        used.merge(&next.encode_to_vec()).unwrap();
        assert_eq!(used, next);
    }

    /// The lists are long enough for the vector paths, and their bytes are worked out a value at a time.
    #[test]
    fn packed_varints_are_their_elements_end_to_end(numbers in vec(number(), 1..200), shift in select(vec![0, 32, 50, 57])) {
        let numbers: Vec<u64> = numbers.iter().map(|n| n >> shift).collect();
        let each = |number, wire: fn(u64) -> u64| delimited(number, &numbers.iter().flat_map(|&n| varint(wire(n))).collect::<Vec<_>>());
        let lists = Packed {
            int32: numbers.iter().map(|&n| n as i32).collect(),
            uint32: numbers.iter().map(|&n| n as u32).collect(),
            uint64: numbers.clone(),
            sint64: numbers.iter().map(|&n| (n >> 1) as i64 ^ -((n & 1) as i64)).collect(),
            color: numbers.iter().map(|&n| Open::from_number(n as i32)).collect(),
            ..Packed::default()
        };
        let int32 = |n| n as i32 as u64;
        let bytes = [each(1, int32), each(3, |n| n as u32 as u64), each(4, |n| n), each(6, |n| n), each(14, int32)];
        assert_codec(&lists, &bytes.concat());
    }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn any_bytes_give_a_value_or_an_error(bytes in prop_oneof![5 => damaged(), 1 => vec(any::<u8>(), 0..64)]) {
        assert_value_or_error::<Scalars>(&bytes);
        assert_value_or_error::<Optionals>(&bytes);
        assert_value_or_error::<Packed>(&bytes);
        assert_value_or_error::<Unpacked>(&bytes);
        assert_value_or_error::<Maps>(&bytes);
        assert_value_or_error::<Tree>(&bytes);
        assert_value_or_error::<Legacy>(&bytes);
    }
}

/// Short strings are checked by wide loads, so every length and place counts, at the end of the input and before it.
#[test]
fn one_bad_byte_anywhere_in_a_string_is_found() {
    for padding in [vec![], delimited(16, &[0xff; 80])] {
        for len in 0..100 {
            let decode = |text: &[u8]| Scalars::decode(&[delimited(15, text), padding.clone()].concat());
            let mut text = vec![b'a'; len];
            assert_eq!(decode(&text).unwrap().string.as_bytes(), text);
            for at in 0..len {
                text[at] = 0x80;
                assert!(decode(&text).is_err(), "byte {at} of {len}");
                text[at] = b'a';
            }
        }
    }
}

#[test]
fn nested_lengths_are_right_where_their_prefix_grows() {
    for len in (120..135).chain(1015..1030).chain(16_370..16_390).chain(2_097_145..2_097_153) {
        let label = "x".repeat(len);
        let bytes = delimited(2, &delimited(2, &delimited(6, label.as_bytes())));
        let tree = Tree::builder().set_child(Tree::builder().set_child(Tree::builder().set_label(label))).build();
        assert!(tree.encode_to_vec() == bytes && tree.encoded_len() == bytes.len(), "{len}");
        assert!(Tree::decode(&bytes).unwrap() == tree, "{len}");
    }
}
