//! On a thread of 2 MiB, a message of any width and depth gives a value or `TooDeep`, in a debug build too.

use std::collections::{BTreeMap, HashMap};

use tagwire::reflect::DynamicRef;
use tagwire::{Arena, DecodeErrorKind, DecodeOptions, Lazy, Message, json, text};

use crate::support::delimited;

fn on_thread(bytes: usize, work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(bytes).spawn(work).unwrap().join().unwrap();
}

#[derive(Message)]
#[message(no_builder)]
struct Four<T>(#[field(1)] Option<T>, #[field(2)] Option<T>, #[field(3)] Option<T>, #[field(4)] Option<T>);

#[derive(Message)]
#[message(no_builder)]
struct Node<T> {
    #[field(1)]
    map: HashMap<String, Node<T>>,
    #[field(2)]
    next: Option<Box<Node<T>>>,
    #[field(3)]
    list: Vec<Node<T>>,
    #[field(4)]
    settings: Option<T>,
}

/// 24 KiB.
type Heavy = Node<Four<Four<Four<Four<Four<String>>>>>>;

fn in_maps(levels: usize) -> Vec<u8> {
    (0..levels).fold(Vec::new(), |inner, _| delimited(1, &delimited(2, &inner)))
}

#[test]
fn a_large_struct_does_not_overflow_the_stack_in_any_format() {
    on_thread(2 << 20, || {
        let nested = |number| (0..100).fold(Vec::new(), |inner, _| delimited(number, &inner));
        for bytes in [in_maps(50), nested(2), nested(3)] {
            let kinds = [Heavy::decode(&bytes).err(), Heavy::empty().decode_in_place(&bytes).err()];
            assert!(kinds.iter().flatten().all(|error| error.kind() == DecodeErrorKind::TooDeep));
        }
        for (open, close, levels) in
            [(r#"{"map":{"":"#, "}}", 50), (r#"{"next":"#, "}", 100), (r#"{"list":["#, "]}", 100)]
        {
            let error = json::from_str::<Heavy>(&(open.repeat(levels) + "{}" + &close.repeat(levels))).err();
            assert!(error.is_none_or(|error| error.kind() == json::ErrorKind::TooDeep));
        }
        for (open, close, levels) in [("map{value{", "}}", 50), ("next{", "}", 100), ("list{", "}", 100)] {
            let error = text::from_str::<Heavy>(&(open.repeat(levels) + &close.repeat(levels))).err();
            assert!(error.is_none_or(|error| error.kind() == text::ErrorKind::TooDeep));
        }
    });
}

#[test]
fn a_higher_limit_on_depth_allows_more_stack() {
    on_thread(64 << 20, || {
        let error = Heavy::decode(&in_maps(50)).err().unwrap().to_string();
        assert!(error.contains("stack") && error.contains("max_depth"), "{error}");
        assert!(DecodeOptions::new().max_depth(3000).decode::<Heavy>(&in_maps(50)).is_ok());
    });
}

#[test]
fn a_read_only_dynamic_message_nests_to_the_default_depth_whole_or_in_pieces() {
    on_thread(2 << 20, || {
        let nested = |number| (0..100).fold(Vec::new(), |inner, _| delimited(number, &inner));
        for whole in [in_maps(50), nested(2), nested(3)] {
            for bytes in [[&whole[..], b"\x12\x00\x12\x00"].concat(), whole] {
                let arena = Arena::new();
                let message = DynamicRef::decode_in(Heavy::descriptor(), &bytes, &arena).unwrap();
                assert!(message.to_dynamic().encoded_len() >= 200);
            }
        }
    });
}

#[test]
fn a_struct_of_72_fields_nests_to_the_default_depth() {
    macro_rules! wide {
        ($($number:tt)*) => {
            #[derive(Message)]
            #[message(no_builder)]
            struct Wide(#[field(1)] Option<Box<Wide>>, #[field(2)] Vec<Wide>, $(#[field($number)] Option<String>),*);
        };
    }
    wide!(3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42
        43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70 71 72);
    on_thread(2 << 20, || {
        for number in [1, 2] {
            let bytes = (0..100).fold(Vec::new(), |inner, _| delimited(number, &inner));
            let mut wide = Wide::decode(&bytes).unwrap();
            wide.decode_in_place(&bytes).unwrap();
            assert_eq!(wide.encode_to_vec(), bytes);
            Wide::empty().merge_from(&wide);
        }
    });
}

#[test]
fn reflection_keeps_room_on_the_stack_for_the_next_level_of_a_very_large_struct() {
    #[derive(Message)]
    #[message(no_builder)]
    struct Huge {
        #[field(1)]
        map: BTreeMap<String, Huge>,
        #[field(2)]
        lazy: Option<Lazy<Huge>>,
        #[field(3)]
        list: Vec<Huge>,
        #[field(4)]
        block: Option<[u8; 60_000]>,
    }

    on_thread(2 << 20, || {
        for (open, close) in [(r#"{"map":{"":"#, "}}"), (r#"{"lazy":"#, "}"), (r#"{"list":["#, "]}")] {
            let error = json::from_str::<Huge>(&(open.repeat(50) + "{}" + &close.repeat(50))).err();
            assert!(error.is_none_or(|error| error.kind() == json::ErrorKind::TooDeep));
        }
        for (open, close) in [("map{value{", "}}"), ("lazy{", "}"), ("list{", "}")] {
            let error = text::from_str::<Huge>(&(open.repeat(50) + &close.repeat(50))).err();
            assert!(error.is_none_or(|error| error.kind() == text::ErrorKind::TooDeep));
        }
    });
}
