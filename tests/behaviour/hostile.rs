//! Safe code that works against the runtime: adapters and hand-written impls that panic, re-enter, change their
//! answers, or misuse what generated code is given. The result may be wrong or a panic, but memory stays sound. In a
//! debug build, the writer's and the reader's assertions check each unchecked access that these tests make.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use tagwire::__private::{
    AsField, Block, BlockMut, Budget, Check, Context, Edit, Edited, End, FieldList, FieldListMut, Fields, FieldsMut,
    Lookahead, Memory, Merging, MessageSpec, Outline, PlaceholderVisitor, Sink, Source, Summary, Tag, Types, Unmarked,
    Viewed,
};
use tagwire::reflect::Visitor;
use tagwire::wire::WireType;
use tagwire::{Adapter, Arena, Decode, DecodeErrorKind, Message};

use crate::support::{delimited, hex, varint};

thread_local! {
    /// The number of `Counted` values that exist.
    static ALIVE: Cell<isize> = const { Cell::new(0) };
    /// The calls that `Fused` has left before it panics.
    static FUSE: Cell<usize> = const { Cell::new(usize::MAX) };
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static KEPT: Cell<Option<Lookahead<'static>>> = const { Cell::new(None) };
}

fn panics(work: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err()
}

fn next_call() -> usize {
    CALLS.replace(CALLS.get() + 1)
}

struct Counted(u32);

impl Counted {
    fn new(number: u32) -> Self {
        ALIVE.set(ALIVE.get() + 1);
        Self(number)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
    }
}

struct Fused;

impl Fused {
    fn burn() {
        if FUSE.replace(FUSE.get().wrapping_sub(1)) == 0 {
            resume_unwind(Box::new(()));
        }
    }
}

impl Adapter<Counted> for Fused {
    type Proto = u32;
    type Error = Infallible;

    fn empty() -> Counted {
        Counted::new(0)
    }

    fn to_proto(value: &Counted) -> u32 {
        Self::burn();
        value.0
    }

    fn from_proto(number: u32) -> Result<Counted, Infallible> {
        Self::burn();
        Ok(Counted::new(number))
    }
}

#[derive(Message)]
#[message(no_builder)]
struct Fragile {
    #[field(1, with = Fused)]
    bare: Counted,
    #[field(2, with = Fused)]
    list: Vec<Counted>,
    #[field(3, with = Fused)]
    map: BTreeMap<u32, Counted>,
    #[field(4)]
    children: Vec<Fragile>,
    #[field(5)]
    boxed: Option<Box<Fragile>>,
}

#[test]
fn a_panic_at_any_call_of_an_adapter_drops_each_value_once_and_spoils_no_later_call() {
    let leaf = hex("0801 1203020304 1a0408051006");
    let input = [leaf.clone(), delimited(4, &leaf).repeat(2), delimited(5, &leaf)].concat();
    let everything = || {
        let mut message = Fragile::decode(&input).unwrap();
        assert_eq!(message.encode_to_vec(), input);
        message.merge(&input).unwrap();
        Fragile::empty().merge_from(&message);
    };
    let survived = (0..1000).find(|&calls| {
        FUSE.set(calls);
        let panicked = panics(everything);
        assert_eq!(ALIVE.get(), 0, "after {calls} calls");
        FUSE.set(usize::MAX);
        everything();
        !panicked
    });
    assert!(survived.unwrap() > 80);
}

/// Holds a message as its bytes, so it encodes and decodes in the middle of another call.
struct Sealed;

impl Adapter<Letter> for Sealed {
    type Proto = Vec<u8>;
    type Error = tagwire::DecodeError;

    fn empty() -> Letter {
        Letter::empty()
    }

    fn to_proto(letter: &Letter) -> Vec<u8> {
        letter.encode_to_vec()
    }

    fn from_proto(bytes: Vec<u8>) -> Result<Letter, Self::Error> {
        Letter::decode(&bytes)
    }
}

#[derive(Message)]
struct Letter {
    #[field(1, with = Sealed)]
    enclosed: Vec<Letter>,
    #[field(2)]
    text: String,
}

#[test]
fn an_adapter_may_encode_and_decode_other_messages() {
    // The writer copies a short string at once, and a long one only at the end.
    for len in [1, 200, 5000] {
        let wrap = |inner: Vec<u8>, letter| [delimited(1, &inner).repeat(2), delimited(2, &vec![letter; len])].concat();
        let input = (b'a'..b'e').fold(Vec::new(), wrap);
        assert_eq!(Letter::decode(&input).unwrap().encode_to_vec(), input);
    }
}

#[test]
fn a_panic_leaves_no_borrowed_bytes_to_the_threads_next_message() {
    #[derive(Message)]
    struct Doomed(#[field(2, with = Fused)] Option<Counted>, #[field(1)] Vec<u8>);

    // The long field is noted, to be copied later, before the panic.
    FUSE.set(0);
    assert!(panics(|| _ = Doomed(Some(Counted::new(1)), vec![7; 5000]).encode_to_vec()));
    assert_eq!(Doomed(None, vec![1]).encode_to_vec(), hex("0a01 01"));
}

/// Gives a string of another length on each call.
struct Fickle;

impl Adapter<()> for Fickle {
    type Proto = String;
    type Error = Infallible;

    fn empty() {}

    fn to_proto((): &()) -> String {
        "x".repeat([0, 3000, 1, 127, 128, 20_000, 5][next_call() % 7])
    }

    fn from_proto(_: String) -> Result<(), Infallible> {
        Ok(())
    }
}

#[test]
fn lengths_fit_their_records_when_an_adapter_changes_its_answer() {
    #[derive(Message)]
    struct Moody {
        #[field(1, with = Fickle)]
        list: Vec<()>,
        #[field(2)]
        inner: Option<Box<Moody>>,
    }
    let moody = Moody { list: vec![(); 2], inner: Some(Box::new(Moody { list: vec![(); 3], inner: None })) };
    for _ in 0..7 {
        let mut framed = Vec::new();
        moody.write_delimited_to(&mut framed).unwrap();
        let stream = &mut &framed[..];
        let read = Moody::read_delimited_from(stream).unwrap().unwrap();
        assert_eq!((read.list.len(), read.inner.unwrap().list.len(), stream.len()), (2, 3, 0));
    }
}

#[derive(Message, Default)]
struct Honest<'a> {
    #[field(1)]
    text: &'a str,
    #[field(2)]
    numbers: Vec<u32>,
}

/// Implements `Message` with `Honest`'s outline, and with the message as its own list of fields and this `encode`.
macro_rules! by_hand {
    ($type:ident, |$this:ident, $at:ident, $w:ident| $encode:expr) => {
        impl Message for $type {
            const OUTLINE: &Outline = Honest::OUTLINE;
            const SPEC: MessageSpec = Honest::SPEC;
            type Instances = ();

            fn empty() -> Self {
                Self::default()
            }

            fn field_list(&self) -> impl FieldList<'_> {
                self
            }
        }

        impl<'a> Fields<'a> for &'a $type {
            const WIDTH: usize = 0;
            const SUMMARY: Summary = Summary::NONE;

            fn may_be_absent() -> bool {
                true
            }

            fn visit_placeholders(self, _: &mut impl PlaceholderVisitor) {}

            fn encode<W: Sink<'a>>(self, $at: End<W::At>, $w: &mut W) -> End<W::At> {
                let $this = self;
                $encode
            }

            fn has_any(self) -> bool {
                true
            }

            fn has_unset_required(self) -> bool {
                false
            }

            fn check(self, _: &mut Check) -> Option<u32> {
                None
            }
        }

        impl<'a> FieldList<'a> for &'a $type {
            const TYPES: Types = Types::Entries(&[]);

            fn view(self, _: usize) -> Option<Viewed<'a>> {
                None
            }

            fn visit(self, _: usize, _: &mut dyn Visitor) -> ControlFlow<()> {
                ControlFlow::Continue(())
            }
        }
    };
}

/// Implements `Decode`, with the message as its own list of fields and this `decode`.
macro_rules! decoded_by_hand {
    ($type:ident, |$this:ident, $at:ident, $cx:ident| $decode:expr) => {
        impl Decode<'static> for $type {
            fn field_list_mut(&mut self) -> impl FieldListMut<'static, &Self> {
                self
            }
        }

        impl FieldsMut<'static, &$type> for &mut $type {
            const REUSING: usize = 0;

            fn last(&self) -> u32 {
                0
            }

            fn decode<A: Memory>(self, $at: &mut Lookahead<'static>, $cx: &mut Context<'static, '_>) {
                let $this = self;
                $decode
            }

            fn ready(self, _: &mut Budget) -> usize {
                0
            }

            fn decode_in_place(self, _: &mut [usize], _: &mut Lookahead<'static>, _: &mut Context<'static, '_>) {}

            fn trim(self, _: &[usize], _: &mut Budget) {}

            fn merge_from<A: Memory>(self, _: &$type, _: &Merging<'static, '_, A>) {}
        }

        impl FieldListMut<'static, &$type> for &mut $type {
            fn edit(self, _: u32, _: Edit, _: &mut dyn Source<'static>) -> Option<Edited> {
                None
            }
        }
    };
}

/// Keeps the cursor of one call, and decodes from it in the next, with that call's context.
#[derive(Default)]
struct Smuggler(Honest<'static>);

by_hand!(Smuggler, |this, at, w| this.0.field_list().encode(at, w));

decoded_by_hand!(Smuggler, |this, at, cx| {
    match KEPT.take() {
        Some(kept) => *at = kept,
        None if next_call() == 0 => KEPT.set(Some(*at)),
        None => {}
    }
    if KEPT.get().is_none() {
        this.0.field_list_mut().decode::<A>(at, cx);
    }
});

#[test]
fn a_cursor_from_another_input_is_checked_against_its_own_bytes() {
    let smuggle = |first: &'static [u8], second: &'static [u8]| {
        CALLS.set(0);
        assert!(Smuggler::decode(first).is_err() && KEPT.get().is_some());
        Smuggler::decode(second).map(|Smuggler(honest)| (honest.text, honest.numbers)).map_err(|error| error.kind())
    };
    // Wide loads come from the context's input. Here that is elsewhere, or covers only a part of the cursor's.
    let ascii = delimited(1, &[b'a'; 100]).leak();
    let invalid = &*delimited(1, &[&[b'a'; 20][..], b"\xff"].concat()).leak();
    let valid = &*[delimited(1, "né".as_bytes()), delimited(2, &varint(300).repeat(40))].concat().leak();
    for second in [ascii, &invalid[..10], &invalid[1..]] {
        assert_eq!(smuggle(invalid, second), Err(DecodeErrorKind::InvalidUtf8));
    }
    for second in [ascii, &valid[..40], &valid[9..]] {
        assert_eq!(smuggle(valid, second), Ok(("né", vec![300; 40])));
    }
}

/// Takes and puts a number that no field can have.
#[derive(Default)]
struct Misnumbered(u64);

impl Misnumbered {
    const NUMBERS: [u32; 4] = [0, (1 << 29) - 1, 1 << 29, u32::MAX];
}

by_hand!(Misnumbered, |this, at, w| {
    let codec = <u64 as AsField<Unmarked, _>>::CODEC;
    Misnumbered::NUMBERS.iter().fold(at, |at, &number| Block(((&this.0, number, codec),)).encode(at, w))
});

decoded_by_hand!(Misnumbered, |this, at, cx| {
    // The second round meets a cursor that has ended or stopped.
    for number in Misnumbered::NUMBERS.repeat(2) {
        BlockMut(((&mut this.0, number, <u64 as AsField<Unmarked, _>>::CODEC),), |()| (&0,)).decode::<A>(at, cx);
    }
});

#[test]
fn no_field_number_matches_a_cursor_with_nothing_after_it() {
    assert_eq!(Misnumbered::decode(b"").unwrap().0, 0);
    for input in ["00", "f8ffffff0f", "f8ffffff0f80", "06", "ffffffff0f"] {
        assert!(Misnumbered::decode(hex(input).leak()).is_err(), "{input}");
    }
    assert_eq!(Misnumbered(u64::MAX).encode_to_vec().len(), 2 * 11 + 2 * 15);
}

/// Opens three records, with this many bytes in each, and closes them in the wrong order after catching a panic.
#[derive(Default)]
struct Saboteur(Vec<u8>);

by_hand!(Saboteur, |this, at, w| {
    let tag = Tag::new(1, WireType::Len);
    let (outer, at) = w.open(tag, at);
    let at = w.raw(&this.0, at);
    let (middle, at) = w.open(tag, at);
    let at = w.raw(&this.0, at);
    assert!(panics(|| _ = w.temporary(|_| resume_unwind(Box::new(())))));
    let (inner, at) = w.open(tag, at);
    let at = w.raw(&this.0, at);
    [outer, inner, middle].into_iter().fold(at, |at, mark| w.close(mark, at))
});

#[test]
fn records_that_are_closed_out_of_order_show_no_old_memory() {
    for len in [0, 1, 50, 127, 128, 3000, 20_000, 300_000] {
        let mut buffer = vec![0xee; 1 << 20];
        buffer.clear();
        Message::encode(&Saboteur(vec![1; len]), &mut buffer).unwrap();
        assert!(buffer.len() >= 3 * len + 6 && !buffer.contains(&0xee), "{len}");
    }
}

/// Writes this many numbers to a room, which is for a few.
#[derive(Default)]
struct Glutton(usize);

by_hand!(Glutton, |this, at, w| w
    .with_room(at, |at, room| { (0..this.0).fold(at, |at, _| room.varint(Tag::new(1, WireType::Len), u64::MAX, at)) }));

#[test]
fn more_than_a_room_holds_is_a_panic_that_leaves_the_buffer_as_it_was() {
    let mut buffer = vec![7; 1024];
    buffer.truncate(500);
    assert!(panics(|| _ = Message::encode(&Glutton(1000), &mut buffer)));
    assert_eq!(buffer, [7; 500]);
    assert_eq!((Glutton(3).encode_to_vec().len(), Glutton(3).encoded_len()), (33, 33));
}

/// Has the vector code see a small number where the portable code then sees a large one, and the reverse.
#[derive(Default)]
struct Shifty(Vec<u32>);

by_hand!(Shifty, |this, at, w| w.varints(
    &this.0,
    |_| if next_call().is_multiple_of(11) { 1 << 63 | 1 << 20 } else { 1 },
    at
));

#[test]
fn a_packed_list_has_one_varint_for_each_value_whatever_the_conversion_gives() {
    for len in (0..40).chain([255, 256, 257, 1000]) {
        let bytes = Shifty(vec![0; len]).encode_to_vec();
        assert_eq!(Honest::decode(&delimited(2, &bytes)).unwrap().numbers.len(), len);
    }
}

#[test]
fn copies_of_an_arena_list_do_not_grow_into_the_same_room() {
    #[derive(Message, Clone, Copy)]
    struct Words<'a>(#[field(1)] &'a [&'a str]);

    let arena = Arena::new();
    let mut original = Words::decode_in(b"\x0a\x01a", &arena).unwrap();
    original.merge_in(b"\x0a\x01b", &arena).unwrap();
    {
        // This copy has a shorter lifetime, and takes the spare room first.
        let (mut copy, input) = (original, b"\x0a\x01x".to_vec());
        copy.merge_in(&input, &arena).unwrap();
        let mut prefix = Words(&original.0[..1]);
        prefix.merge_in(b"\x0a\x01y", &arena).unwrap();
        original.merge_in(b"\x0a\x01c", &arena).unwrap();
        assert_eq!((copy.0, prefix.0), (&["a", "b", "x"][..], &["a", "y"][..]));
    }
    assert_eq!(original.0, ["a", "b", "c"]);
}
