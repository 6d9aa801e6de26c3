//! Every kind of output gets the same bytes, at each size where the writer changes its ways, and in little memory.

use allocation_counter::measure;
use tagwire::bytes::{BufMut, BytesMut};
use tagwire::{EncodeErrorKind, Message};

use crate::support::{delimited, varint};

#[derive(Message, Default)]
struct Node {
    #[field(1)]
    before: Vec<Vec<u8>>,
    #[field(2)]
    children: Vec<Node>,
    #[field(3)]
    after: String,
}

/// `depth` levels around `count` strings of `len` bytes, and their encoding.
fn nest(depth: usize, count: usize, len: usize) -> (Node, Vec<u8>) {
    let blob: Vec<u8> = (0..len).map(|index| (index % 251) as u8).collect();
    let leaf = (Node { before: vec![blob.clone(); count], ..Node::default() }, delimited(1, &blob).repeat(count));
    (0..depth).fold(leaf, |(child, bytes), _| {
        let node = Node { before: vec![vec![1]], children: vec![child, Node::default()], after: "z".into() };
        (node, [delimited(1, &[1]), delimited(2, &bytes), delimited(2, &[]), delimited(3, b"z")].concat())
    })
}

#[track_caller]
fn assert_every_output_gets(node: &Node, bytes: &[u8]) {
    let framed = [&varint(bytes.len() as u64), bytes].concat();
    let both = [b"old", bytes, &framed].concat();
    assert!(node.encode_to_vec() == bytes && node.encoded_len() == bytes.len());
    for capacity in [0, 1024, 3 + bytes.len(), 2 * both.len() + 2000] {
        let (mut vec, mut shared) = (Vec::with_capacity(capacity), BytesMut::with_capacity(capacity));
        vec.put_slice(b"old");
        shared.put_slice(b"goneold");
        let gone = shared.split_to(4);
        node.encode(&mut vec).and_then(|()| node.encode_delimited(&mut vec)).unwrap();
        node.encode(&mut shared).and_then(|()| node.encode_delimited(&mut shared)).unwrap();
        assert!(vec == both && shared == both && gone == b"gone"[..], "capacity {capacity}");
    }
    let (mut vec, mut shared, mut stream) = (Vec::new(), BytesMut::new(), b"old".to_vec());
    node.encode(&mut vec).and_then(|()| node.encode(&mut shared)).unwrap();
    node.write_to(&mut stream).and_then(|()| node.write_delimited_to(&mut stream)).unwrap();
    assert!(vec == bytes && shared == bytes && stream == both);

    // What follows the message in a slice is the caller's, so nothing may spill there.
    let mut slice = vec![0xee; bytes.len() + 2000];
    node.encode(&mut (&mut slice[..]).chain_mut(Vec::new())).unwrap();
    assert!(slice == [bytes, &[0xee; 2000]].concat());
}

#[test]
fn each_length_is_right_at_each_depth() {
    let near = |len: usize| len - 14..len + 3;
    for len in (0..20).chain([128, 1024, 1 << 14].into_iter().flat_map(near)).chain([300_000]) {
        for depth in [0, 1, 3] {
            let (node, bytes) = nest(depth, 1, len);
            assert_every_output_gets(&node, &bytes);
        }
    }
}

#[test]
fn long_records_of_short_and_of_long_strings_are_right() {
    // Sixteen strings of 1,021 bytes make a record of 2^14.
    for (count, len) in [(15, 1021), (16, 1020), (16, 1021), (3000, 100), (22_000, 100), (200, 3000)] {
        for depth in [0, 1, 12] {
            let (node, bytes) = nest(depth, count, len);
            assert_every_output_gets(&node, &bytes);
        }
    }
}

#[test]
fn a_failure_leaves_the_content_of_each_buffer_as_it_was() {
    #[derive(Message)]
    struct Flawed(#[field(1)] Node, #[field(2, required)] Option<u32>);

    for (count, capacity) in [(1, 0), (1, 4096), (4000, 0), (4000, 4096)] {
        let flawed = Flawed(nest(2, count, 100).0, None);
        let (mut vec, mut shared) = (Vec::with_capacity(capacity), BytesMut::with_capacity(capacity));
        vec.put_slice(b"old");
        shared.put_slice(b"old");
        let mut slice = vec![0xee; 1 << 20];
        for result in [flawed.encode(&mut vec), flawed.encode(&mut shared), flawed.encode(&mut &mut slice[..])] {
            assert_eq!(result.unwrap_err().kind(), EncodeErrorKind::MissingField);
        }
        assert!(vec == b"old" && shared == b"old"[..] && slice == [0xee; 1 << 20]);
    }
}

#[test]
fn a_large_message_takes_little_memory_besides_its_output() {
    let (node, bytes) = nest(3, 80_000, 100);
    let len = bytes.len() as i64;
    let first = measure(|| assert!(node.encode_to_vec().capacity() <= bytes.len() / 4 * 5));
    assert!(first.bytes_current < 300_000, "the thread keeps {} bytes", first.bytes_current);
    let again = measure(|| _ = node.encode_to_vec());
    assert!(again.bytes_total as i64 <= len + len / 16, "{again:?}");

    let mut buffer = Vec::with_capacity(bytes.len());
    node.encode(&mut buffer).unwrap();
    assert!(buffer.capacity() < bytes.len() + 10_000);
    buffer.clear();
    assert!(measure(|| node.encode(&mut buffer).unwrap()).bytes_total < 10_000);
}

#[test]
fn messages_of_any_size_may_follow_each_other() {
    let nests = [1, 100, 2000, 3000, 9000].map(|count| nest(1, count, 100));
    for (first, second) in nests.iter().flat_map(|first| nests.iter().map(move |second| (first, second))) {
        for (node, bytes) in [first, first, second] {
            let output = node.encode_to_vec();
            assert!(output == *bytes && output.capacity() <= bytes.len() / 4 * 5 + 4);
        }
    }
}

#[test]
fn appending_many_messages_grows_a_buffer_geometrically() {
    for len in [10, 700, 5000] {
        let (node, mut buffer) = (nest(1, 1, len).0, Vec::new());
        let (mut growths, mut capacity) = (0, 0);
        for _ in 0..2000 {
            node.encode(&mut buffer).unwrap();
            growths += usize::from(std::mem::replace(&mut capacity, buffer.capacity()) != buffer.capacity());
        }
        assert!(growths < 30, "{growths} for {len}");
    }
}
