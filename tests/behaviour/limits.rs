//! The limits on depth, size and memory: what is just inside passes, and what is past is refused, naming the option.

use std::collections::{BTreeMap, HashMap};
use std::{io, thread};

use allocation_counter::measure;
use tagwire::DecodeErrorKind::{self, TooDeep, TooLarge, TooMuchMemory, Truncated};
use tagwire::{DecodeError, DecodeOptions, Message};
use tagwire_messages::google::cloud::tpu::v2alpha1::Node;

use crate::support::{delimited, hex, varint};
use crate::vector_types::{Maps, Packed, Scalars, Tree};

#[track_caller]
fn assert_refused<M>(result: Result<M, DecodeError>, kind: DecodeErrorKind, option: &str) {
    let error = result.err().expect("it was accepted");
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(option), "{error}");
}

/// Empty messages, each inside the next, with these field numbers from the outside in, over and over.
pub fn nested(numbers: &[u32], levels: usize) -> Vec<u8> {
    let mut reversed = Vec::new();
    for level in (0..levels).rev() {
        let head = [varint(u64::from(numbers[level % numbers.len()]) << 3 | 2), varint(reversed.len() as u64)];
        reversed.extend(head.concat().iter().rev());
    }
    reversed.reverse();
    reversed
}

/// Groups of field 15, each inside the next.
fn groups(levels: usize) -> Vec<u8> {
    [vec![0x7b; levels], vec![0x7c; levels]].concat()
}

/// Runs `test` with the stack that Rust gives a new thread, whatever the environment says.
pub fn on_a_2_mib_stack(test: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn messages_nest_100_deep_through_fields_lists_oneofs_and_maps() {
    on_a_2_mib_stack(|| {
        // A map's entry, field 4, is a level, and so is its value, field 2.
        for numbers in [&[2][..], &[3], &[7], &[4, 2]] {
            let deepest = Tree::decode(&nested(numbers, 100)).unwrap();
            assert_eq!(Tree::decode(&deepest.encode_to_vec()).unwrap(), deepest);
            for levels in [101, 50_000] {
                assert_refused(Tree::decode(&nested(numbers, levels)), TooDeep, "max_depth");
            }
        }
    });
}

#[test]
fn a_wide_struct_nests_100_deep_in_a_debug_build() {
    #[derive(Message)]
    struct Wide {
        #[field(1)]
        next: Option<Box<Wide>>,
        #[field(2)]
        list: Vec<Wide>,
        #[field(3)]
        node: Node,
        #[field(4)]
        lists: Packed,
    }
    on_a_2_mib_stack(|| {
        for number in [1, 2] {
            let wide = Wide::decode(&nested(&[number], 100)).unwrap();
            assert_eq!(wide.encode_to_vec().len(), wide.encoded_len());
            assert_refused(Wide::decode(&nested(&[number], 101)), TooDeep, "max_depth");
        }
    });
}

#[test]
fn groups_count_whether_they_are_declared_kept_or_skipped() {
    #[derive(Message)]
    struct Declared(#[field(15, group)] Option<Box<Declared>>);
    #[derive(Message)]
    struct Skipping;
    on_a_2_mib_stack(|| {
        assert_eq!(Declared::decode(&groups(100)).unwrap().encode_to_vec(), groups(100));
        assert_eq!(Tree::decode(&groups(100)).unwrap().encode_to_vec(), groups(100));
        assert!(Skipping::decode(&groups(100)).is_ok());
        for input in [groups(101), groups(1_000_000)] {
            assert_refused(Declared::decode(&input), TooDeep, "max_depth");
            assert_refused(Tree::decode(&input), TooDeep, "max_depth");
            assert_refused(Skipping::decode(&input), TooDeep, "max_depth");
        }
        assert_refused(Tree::decode(&delimited(2, &groups(100))), TooDeep, "max_depth");
    });
}

#[test]
fn the_depth_can_be_lowered_and_raised() {
    for depth in [0, 1, 150] {
        let options = DecodeOptions::new().max_depth(depth);
        assert!(options.decode::<Tree>(&nested(&[2], depth)).is_ok());
        assert_refused(options.decode::<Tree>(&nested(&[2], depth + 1)), TooDeep, "max_depth");
    }
}

#[test]
fn a_map_entry_of_scalars_is_a_level_too() {
    let entry = hex("0a04 08011002");
    assert!(DecodeOptions::new().max_depth(1).decode::<Maps>(&entry).is_ok());
    assert_refused(DecodeOptions::new().max_depth(0).decode::<Maps>(&entry), TooDeep, "max_depth");
}

#[test]
fn siblings_do_not_add_up_to_depth() {
    let input = hex("1200 1a00 2202 1200 3a00 7b7c").repeat(200);
    assert_eq!(DecodeOptions::new().max_depth(2).decode::<Tree>(&input).unwrap().children.len(), 200);
}

#[test]
fn the_size_holds_for_every_way_to_decode() {
    let input = delimited(6, b"12345678");
    let framed = [&[10], &input[..]].concat();
    let outcomes = |options: DecodeOptions| {
        [
            options.decode::<Tree>(&input).map(drop),
            options.merge(&mut Tree::default(), &input),
            options.read_from::<Tree>(&input[..]).map(drop),
            options.read_delimited_from::<Tree>(&mut &framed[..]).map(drop),
        ]
    };
    assert_eq!(outcomes(DecodeOptions::new().max_size(10)), [Ok(()), Ok(()), Ok(()), Ok(())]);
    for outcome in outcomes(DecodeOptions::new().max_size(9)) {
        assert_refused(outcome, TooLarge, "max_size");
    }
}

#[test]
fn an_endless_stream_is_refused_at_the_size() {
    assert_refused(DecodeOptions::new().max_size(1 << 16).read_from::<Tree>(io::repeat(8)), TooLarge, "max_size");
}

#[test]
fn a_frame_of_2_gib_is_refused_before_it_is_read() {
    assert_refused(Tree::read_delimited_from(&mut &varint(1 << 31)[..]), TooLarge, "max_size");
}

#[test]
fn nothing_is_allocated_on_the_word_of_a_length_prefix() {
    let lie = [varint((1 << 31) - 1), vec![1; 16]].concat();
    let field = |tag: &str| [hex(tag), lie.clone()].concat();
    let allocated = measure(|| {
        for tag in ["0a", "3a", "62", "7a", "8201", "a206"] {
            assert_eq!(Packed::decode(&field(tag)).unwrap_err().kind(), Truncated);
            assert_eq!(Scalars::decode(&field(tag)).unwrap_err().kind(), Truncated);
        }
        assert_eq!(Tree::read_delimited_from(&mut &lie[..]).unwrap_err().kind(), Truncated);
    });
    assert!(allocated.bytes_max < 1 << 17, "{allocated:?}");
}

/// Two bytes of input ask for 4 KiB.
#[derive(Message)]
pub struct Heavy {
    #[field(1)]
    list: Vec<Heavy>,
    #[field(2)]
    boxed: Option<Box<Heavy>>,
    #[field(3)]
    map: BTreeMap<u32, Heavy>,
    #[field(4)]
    hashed: HashMap<u32, Heavy>,
    #[field(skip)]
    _ballast: Option<[u64; 512]>,
}

#[test]
fn amplification_is_refused_by_default() {
    let input = hex("0a00").repeat(200_000);
    let allocated = measure(|| assert_refused(Heavy::decode(&input), TooMuchMemory, "max_memory"));
    assert!(allocated.bytes_max < 300 << 20, "{allocated:?}");
}

#[test]
fn every_container_counts_towards_the_memory() {
    const LIMIT: usize = 1 << 20;
    let entries = |number| (0..2000).flat_map(|key| delimited(number, &[vec![8], varint(key)].concat())).collect();
    let inputs: [(_, Vec<u8>); 5] = [
        ("a list", hex("0a00").repeat(2000)),
        ("an interleaved list", hex("0a00 7800").repeat(2000)),
        ("boxes", delimited(1, &nested(&[2], 20)).repeat(100)),
        ("a map", entries(3)),
        ("a hash map", entries(4)),
    ];
    for (name, input) in inputs {
        assert!(Heavy::decode(&input).is_ok(), "{name}");
        let options = DecodeOptions::new().max_memory(LIMIT);
        let allocated = measure(|| assert_refused(options.decode::<Heavy>(&input), TooMuchMemory, "max_memory"));
        // A container that grows has spare room, and for a moment both its old block and its new one.
        assert!(allocated.bytes_max < 4 * LIMIT as u64, "{name}: {allocated:?}");
    }
}

#[test]
fn packed_lists_count_towards_the_memory() {
    let options = DecodeOptions::new().max_memory(10_000);
    for number in [4, 8, 13] {
        assert!(options.decode::<Packed>(&delimited(number, &[1; 800])).is_ok(), "field {number}");
        assert_refused(options.decode::<Packed>(&delimited(number, &[1; 16_000])), TooMuchMemory, "max_memory");
    }
}

/// Growing a list by exactly each run would copy it over and over, and that shows in the bytes allocated.
#[test]
fn work_is_linear_when_fields_are_interleaved_or_come_in_pieces() {
    for piece in ["1a00 0801", "8280010101 0801", "7801 0801", "1204 1a007801", "3a02 1a00"] {
        let allocated = |times| {
            let input = hex(piece).repeat(times);
            measure(|| drop(Tree::decode(&input).unwrap())).bytes_total
        };
        assert!(allocated(16_000) < 20 * allocated(1600), "{piece}");
    }
}

/// The same MiB 2,048 times over: past the limit, without the memory.
#[derive(Message)]
struct Huge<'a>(#[field(1)] Vec<&'a [u8]>);

#[test]
fn encoding_past_2_gib_is_an_error_and_writes_nothing() {
    let block = vec![0; 1 << 20];
    let huge = Huge(vec![&block; 2048]);
    assert_eq!(huge.encoded_len(), 2048 * (4 + (1 << 20)));

    let mut out = Vec::new();
    assert!(huge.encode(&mut out).unwrap_err().to_string().contains("2 GiB"));
    assert!(huge.write_to(&mut out).is_err() && huge.write_delimited_to(&mut out).is_err());
    assert!(out.is_empty());
}

#[test]
#[should_panic(expected = "2 GiB")]
fn encode_to_vec_panics_past_2_gib_and_says_why() {
    let block = vec![0; 1 << 20];
    let _ = Huge(vec![&block; 2048]).encode_to_vec();
}
