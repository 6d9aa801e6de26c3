//! No wide store or load leaves its buffer. Here each buffer of bytes ends at an inaccessible page, so one that did
//! would crash the test.

#![cfg(unix)]
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use tagwire::Message;
use tagwire::bytes::BytesMut;

/// A multiple of every page size in use.
const PAGE: usize = 1 << 16;

struct Guarded;

#[global_allocator]
static ALLOCATOR: Guarded = Guarded;

// SAFETY: a block of bytes is the end of a new mapping that is large enough for it. The rest is left to `System`.
unsafe impl GlobalAlloc for Guarded {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let usable = layout.size().next_multiple_of(PAGE);
        // SAFETY: the caller's layout is valid, and only the new mapping is changed.
        unsafe {
            if layout.align() > 1 {
                return System.alloc(layout);
            }
            let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
            let start = libc::mmap(std::ptr::null_mut(), usable + PAGE, libc::PROT_NONE, flags, -1, 0);
            if start == libc::MAP_FAILED || libc::mprotect(start, usable, libc::PROT_READ | libc::PROT_WRITE) != 0 {
                return std::ptr::null_mut();
            }
            start.cast::<u8>().add(usable - layout.size())
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let usable = layout.size().next_multiple_of(PAGE);
        // SAFETY: `alloc` gave this block for this layout.
        unsafe {
            if layout.align() > 1 {
                return System.dealloc(block, layout);
            }
            libc::munmap(block.sub(usable - layout.size()).cast(), usable + PAGE);
        }
    }
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
struct Small {
    #[field(1)]
    long: u64,
    #[field(2)]
    double: f64,
    #[field(3)]
    flag: bool,
}

#[derive(Message, Clone, Debug, Default, PartialEq)]
struct Mixed {
    #[field(1)]
    filler: Vec<u8>,
    #[field(2)]
    words: Vec<String>,
    #[field(3)]
    varints: Vec<u64>,
    #[field(4)]
    doubles: Vec<f64>,
    #[field(5)]
    smalls: Vec<Small>,
    #[field(6)]
    nested: Vec<Mixed>,
    #[field(536_870_911)]
    last: i64,
}

/// Messages that each end with another kind of store.
fn endings() -> [Mixed; 8] {
    let (empty, small) = (Mixed::default, Small { long: u64::MAX, double: 1.0, flag: true });
    [
        Mixed { words: [1, 3, 16, 127, 127, 127, 127, 200].map(|len| "w".repeat(len)).into(), ..empty() },
        Mixed { varints: vec![u64::MAX; 60], ..empty() },
        Mixed { varints: vec![300; 259], ..empty() },
        Mixed { doubles: vec![1.0; 70], ..empty() },
        Mixed { smalls: vec![small; 24], ..empty() },
        Mixed { nested: vec![Mixed { filler: vec![1; 130], ..empty() }; 4], ..empty() },
        Mixed { nested: vec![Mixed { filler: vec![1; 2100], ..empty() }], ..empty() },
        Mixed { last: -1, ..empty() },
    ]
}

#[test]
fn encoding_stays_within_a_buffer_of_any_capacity() {
    for ending in endings() {
        let message = Mixed { filler: vec![7; 1000], ..ending };
        let expected = message.encode_to_vec();
        assert_eq!(Mixed::decode(&expected).unwrap(), message);
        for capacity in 1020..expected.len() + 500 {
            let (mut vec, mut shared) = (Vec::with_capacity(capacity), BytesMut::with_capacity(capacity));
            message.encode(&mut vec).and_then(|()| message.encode(&mut shared)).unwrap();
            assert!(vec == expected && shared == expected, "capacity {capacity}");
        }
    }
}

#[test]
fn small_messages_are_decoded_within_the_input() {
    let values = (0..10).map(|len| [&[0x08][..], &vec![0xff; len], &[1]].concat());
    for body in values.chain([[0x11, 1, 2, 3, 4, 5, 6, 7, 8, 0x18, 1].into()]) {
        // The record is cut anywhere, and what follows it could pass for the rest of a value.
        for (len, following) in (1..=body.len()).flat_map(|len| (0..14).map(move |following| (len, following))) {
            let input = [&[0x2a, len as u8], &body[..len], &vec![0xff; following]].concat().into_boxed_slice();
            let is_whole = following == 0 && (len == body.len() || body[0] == 0x11 && len == 9);
            assert_eq!(Mixed::decode(&input).is_ok(), is_whole, "{input:x?}");
        }
    }
}
