//! No wide load reads outside the input: with unreadable pages on both sides, one that did would crash the test.

#![cfg(unix)]

use tagwire::reflect::DynamicRef;
use tagwire::{Arena, Message};

use crate::borrowed_vector_types as borrowed;
use crate::support::delimited;
use crate::{vector_types as owned, vectors};

/// A multiple of every page size in use.
const SPAN: usize = 1 << 16;

/// Readable memory between two unreadable stretches.
fn fenced() -> &'static mut [u8] {
    // SAFETY: the mapping is new, and is never unmapped. Only its middle is made accessible and lent.
    unsafe {
        let start =
            libc::mmap(std::ptr::null_mut(), 3 * SPAN, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_ANON, -1, 0);
        assert_ne!(start, libc::MAP_FAILED);
        let middle = start.byte_add(SPAN);
        assert_eq!(libc::mprotect(middle, SPAN, libc::PROT_READ | libc::PROT_WRITE), 0);
        std::slice::from_raw_parts_mut(middle.cast(), SPAN)
    }
}

/// What each type makes of `input`. Encoding a borrowed message reads the input again.
fn outcomes(input: &[u8]) -> Vec<Option<Vec<u8>>> {
    let arena = Arena::new();
    macro_rules! each {
        ($($name:ident),*) => {
            vec![$(
                owned::$name::decode(input).ok().map(|message| message.encode_to_vec()),
                borrowed::$name::decode_in(input, &arena).ok().map(|message| message.encode_to_vec()),
                DynamicRef::decode_in(owned::$name::descriptor(), input, &arena).ok().map(|it| it.encode_to_vec()),
            )*]
        };
    }
    each!(Scalars, Packed, Maps, Tree, Legacy)
}

#[test]
fn input_against_an_unreadable_page_decodes_as_it_does_elsewhere() {
    let strings =
        (0..140).flat_map(|len| ["a".repeat(len), "é".repeat(len / 2)]).map(|text| delimited(15, text.as_bytes()));
    let lists = (0..70)
        .flat_map(|len| [&[1][..], &[0x81, 1], &[0x81, 0x81, 0x81, 1]].map(|one| delimited(3, &one.repeat(len))));
    let varints = (0..11).map(|len| [&[0x10][..], &vec![0xff; len], &[1]].concat());
    let short = vectors::all().map(|vector| vector.input).filter(|input| input.len() <= SPAN);
    let memory = fenced();
    for whole in strings.chain(lists).chain(varints).chain(short) {
        for input in (0..3).filter_map(|cut| whole.get(..whole.len().checked_sub(cut)?)) {
            let expected = outcomes(input);
            for start in [0, SPAN - input.len()] {
                let place = &mut memory[start..start + input.len()];
                place.copy_from_slice(input);
                assert!(outcomes(place) == expected, "{}", hex::encode(input));
            }
        }
    }
}
