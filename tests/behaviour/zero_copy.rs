//! Borrowed structs: what they borrow, that they allocate nothing, and that pieces and interleaving stay linear.

use std::borrow::Cow;
use std::collections::BTreeMap;

use allocation_counter::measure;
use tagwire::{Arena, Bytes, DecodeErrorKind, MapRef, Message, SharedStr};

use crate::borrowed_vector_types::{Maps, Tree};
use crate::support::{assert_encodes, delimited, hex, varint};
use crate::{vector_types, vectors};

#[allow(dead_code, reason = "its `main`")]
#[path = "../../runtime/examples/filter_traces.rs"]
mod filter_traces;

fn lies_within(part: &[u8], whole: &[u8]) -> bool {
    whole.as_ptr_range().contains(&part.as_ptr())
}

/// The allocations of `work`, once a few earlier calls have let the arena and the scratch buffer grow.
fn steady_allocations(mut work: impl FnMut()) -> u64 {
    (0..4).for_each(|_| work());
    measure(work).count_total
}

#[test]
fn strings_bytes_and_cows_borrow_from_the_input_with_no_arena() {
    #[derive(Message)]
    struct Texts<'a> {
        #[field(1)]
        text: &'a str,
        #[field(2)]
        bytes: &'a [u8],
        #[field(3)]
        cow: Cow<'a, str>,
        #[field(4)]
        cow_bytes: Option<Cow<'a, [u8]>>,
    }
    let input = hex("0a0161 120162 1a0163 220164");
    let mut texts = None;
    assert_eq!(measure(|| texts = Texts::decode(&input).ok()).count_total, 0);
    let texts = texts.unwrap();
    let parts = [texts.text.as_bytes(), texts.bytes, texts.cow.as_bytes(), texts.cow_bytes()];
    assert_eq!(parts, [b"a", b"b", b"c", b"d"]);
    assert!(parts.iter().all(|part| lies_within(part, &input)));
}

#[test]
fn decode_shared_slices_the_input_and_decode_copies() {
    #[derive(Message)]
    struct Parcel {
        #[field(1)]
        label: SharedStr,
        #[field(2)]
        chunks: Vec<Bytes>,
    }
    let input = Bytes::from(hex("0a026869 1201aa 1200"));
    let parcel = Parcel::decode_shared(input.clone()).unwrap();
    assert_eq!((&*parcel.label, &*parcel.chunks), ("hi", &[Bytes::from_static(b"\xaa"), Bytes::new()][..]));
    assert!(lies_within(parcel.label.as_bytes(), &input) && lies_within(&parcel.chunks[0], &input));
    assert!(!lies_within(&Parcel::decode(&input).unwrap().chunks[0], &input));
    assert_eq!(Parcel::decode_shared(hex("0a01ff").into()).err().unwrap().kind(), DecodeErrorKind::InvalidUtf8);
}

#[test]
fn an_arena_struct_needs_no_drop() {
    assert!(!std::mem::needs_drop::<Tree>() && !std::mem::needs_drop::<Maps>());
}

#[test]
fn in_the_steady_state_decoding_allocates_nothing_and_encoding_only_its_output() {
    let of = |name| vectors::all().filter(move |vector| vector.type_name == name && vector.expected.is_some());
    let trees: Vec<u8> = of("Tree").flat_map(|vector| vector.input).collect();
    let maps: Vec<u8> = of("Maps").flat_map(|vector| vector.input).collect();
    assert!(trees.len() > 500 && maps.len() > 500);
    let mut arena = Arena::new();
    let decode = || {
        arena.reset();
        Tree::decode_in(&trees, &arena).unwrap();
        Maps::decode_in(&maps, &arena).unwrap();
    };
    assert_eq!(steady_allocations(decode), 0);
    let tree = Tree::decode_in(&trees, &arena).unwrap();
    assert_eq!(steady_allocations(|| drop(tree.encode_to_vec())), 1);
}

#[test]
fn data_on_the_stack_encodes_with_no_allocation() {
    #[derive(Message)]
    struct Point {
        #[field(1)]
        x: i32,
    }
    #[derive(Message)]
    struct Shape<'a> {
        #[field(1)]
        origin: &'a Point,
        #[field(2)]
        corners: &'a [Point],
        #[field(3)]
        labels: MapRef<'a, &'a str, u32>,
        #[field(4)]
        image: &'a [u8],
    }
    let image = [7; 5000];
    let mut labels = [("b", 2), ("a", 1)];
    let shape =
        Shape { origin: &Point { x: 1 }, corners: &[Point { x: 2 }], labels: MapRef::new(&mut labels), image: &image };
    let expected = [hex("0a020801 12020802 1a050a01611001 1a050a01621002"), delimited(4, &image)].concat();
    assert_encodes(&shape, &expected);
    let mut output = [0; 6000];
    assert_eq!(steady_allocations(|| shape.encode(&mut &mut output[..]).unwrap()), 0);
    assert_eq!(output[..expected.len()], expected);

    let arena = Arena::new();
    assert_eq!(Shape::decode_in(&[], &arena).unwrap().origin.x, 0);
    assert_encodes(&Shape::decode_in(&expected, &arena).unwrap(), &expected);
}

#[test]
fn the_trace_filter_allocates_only_its_output() {
    let span =
        |name: &str| delimited(2, &[delimited(1, &[9; 16]), delimited(5, name.as_bytes()), hex("3002")].concat());
    let kept =
        |name: &str| delimited(2, &[delimited(5, name.as_bytes()), delimited(1, &[9; 16]), hex("3002")].concat());
    let request = |spans: Vec<u8>| delimited(1, &delimited(2, &spans));
    let input = request([span("GET /health"), span("GET /cart")].concat().repeat(100));
    let mut arena = Arena::new();
    assert_eq!(filter_traces::filter(&input, &mut arena).unwrap(), request(kept("GET /cart").repeat(100)));
    assert_eq!(steady_allocations(|| drop(filter_traces::filter(&input, &mut arena))), 1);
}

/// Checks that `piece(0)`, `piece(1)` and so on decode as they do into owned structs, and gives the arena's size.
fn arena_size(pieces: u64, piece: fn(u64) -> Vec<u8>) -> usize {
    let input: Vec<u8> = (0..pieces).flat_map(piece).collect();
    let arena = Arena::new();
    let tree = Tree::decode_in(&input, &arena).unwrap();
    assert!(tree.encode_to_vec() == vector_types::Tree::decode(&input).unwrap().encode_to_vec());
    arena.allocated_bytes()
}

#[test]
fn interleaved_lists_and_a_message_in_many_pieces_take_linear_memory() {
    fn interleaved(n: u64) -> Vec<u8> {
        [delimited(3, &hex("0801")), delimited(2048, &varint(n)), hex("f80101")].concat()
    }
    fn in_pieces(n: u64) -> Vec<u8> {
        delimited(2, &delimited(7, &interleaved(n)))
    }
    fn map_runs(n: u64) -> Vec<u8> {
        [delimited(4, &delimited(1, (n * 7919 % 10007).to_string().as_bytes())), hex("0801")].concat()
    }
    // Ten times the input would take a hundred times the memory if each run copied its list.
    for piece in [interleaved, in_pieces, map_runs] {
        let (small, large) = (arena_size(500, piece), arena_size(5000, piece));
        assert!(large < 35 * small, "{small} bytes grew to {large}");
    }
}

#[test]
fn a_map_that_arrives_in_runs_is_the_map_of_its_last_entries() {
    #[derive(Message)]
    struct Counts<'a> {
        #[field(1)]
        counts: MapRef<'a, u64, u64>,
    }
    for run_length in [1, 3, 40, 1000] {
        let (mut input, mut expected) = (Vec::new(), BTreeMap::new());
        for n in 0..1000u64 {
            let key = n * n % 311;
            expected.insert(key, n);
            input.extend(delimited(1, &[hex("08"), varint(key), hex("10"), varint(n)].concat()));
            input.extend(if (n + 1) % run_length == 0 { hex("1000") } else { vec![] });
        }
        let arena = Arena::new();
        let counts = Counts::decode_in(&input, &arena).unwrap().counts;
        assert_eq!(counts.len(), expected.len());
        assert!(counts.iter().eq(&expected) && counts.iter().rev().eq(expected.iter().rev()));
        assert!((0..320).all(|key| counts.get(&key) == expected.get(&key)));
    }
}

#[test]
fn merging_leaves_earlier_copies_of_a_message_as_they_were() {
    #[derive(Message, Clone, Copy)]
    struct Ids<'a> {
        #[field(1)]
        ids: &'a [u32],
    }
    let arena = Arena::new();
    let mut first = Ids::decode_in(b"\x08\x01\x10\x00\x08\x02", &arena).unwrap();
    let (original, mut second) = (first, first);
    first.merge_in(b"\x08\x03", &arena).unwrap();
    second.merge_in(b"\x08\x04", &arena).unwrap();
    second.merge_from_in(&first, &arena);
    assert_eq!([original.ids, first.ids, second.ids], [&[1, 2][..], &[1, 2, 3], &[1, 2, 4, 1, 2, 3]]);
}

#[test]
#[cfg(target_pointer_width = "32")]
fn a_list_past_the_address_space_is_an_error_whatever_the_limit() {
    #[derive(Message, Clone, Copy)]
    struct Page {
        #[field(1)]
        bytes: Option<[u8; 4096]>,
    }
    #[derive(Message)]
    struct Book<'a> {
        #[field(1)]
        pages: &'a [Page],
    }
    let options = tagwire::DecodeOptions::new().max_memory(usize::MAX);
    let (bytes, arena) = (hex("0a00").repeat(600_000), Arena::new());
    let error = options.decode_in::<Book<'_>>(&bytes, &arena).err().unwrap();
    assert_eq!(error.kind(), DecodeErrorKind::TooMuchMemory);
}
