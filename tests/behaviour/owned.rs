//! `Owned`: arena structs that are kept with their input.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;

use allocation_counter::measure;
use tagwire::stream::{DelimitedCodec, DelimitedReader, FieldReader};
use tagwire::{Arena, Bytes, DecodeErrorKind, DecodeOptions, EncodeErrorKind, Message, Owned, UnknownFieldsRef};
use tokio_util::codec::{Decoder, Encoder};

use crate::support::{assert_encodes, delimited, hex};

#[derive(Message, Clone, Copy, Debug, Default, PartialEq)]
struct Batch<'a> {
    #[field(1)]
    events: &'a [Event<'a>],
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy, Debug, Default, PartialEq)]
struct Event<'a> {
    #[field(1)]
    name: &'a str,
    #[field(2)]
    values: &'a [u32],
}

/// A batch of `count` events.
fn batch(count: usize) -> Bytes {
    delimited(1, &hex("0a03746561 12020102")).repeat(count).into()
}

/// Arenas are shared by the whole process, so the tests that count on them take turns.
static TURN: Mutex<()> = Mutex::new(());

#[test]
fn it_outlives_its_input_and_its_thread() {
    let owned = thread::spawn(|| Owned::<Batch>::decode(batch(2).to_vec()).unwrap()).join().unwrap();
    let clone = owned.clone();
    assert!(std::ptr::eq(owned.get(), clone.get()));
    drop(owned);
    // This would take over the arena, had it been given back.
    let _other = Owned::<Batch>::decode(delimited(1, &hex("0a03616c65 12020708")).repeat(2)).unwrap();
    assert_eq!(clone.get().events, [Event { name: "tea", values: &[1, 2] }; 2]);
}

#[test]
fn it_is_written_and_described_as_its_message() {
    let bytes = [&batch(1)[..], &hex("7801")].concat();
    let owned = Owned::<Batch>::decode(bytes.clone()).unwrap();
    assert_encodes(&owned, &bytes);
    assert_eq!(Owned::<Batch>::descriptor(), Batch::descriptor());
    assert_eq!(tagwire::json::to_string(&owned).unwrap(), r#"{"events":[{"name":"tea","values":[1,2]}]}"#);
    assert_encodes(&Owned::<Batch>::default(), &[]);
}

#[test]
fn it_has_the_errors_and_limits_of_decode_in() {
    let bad = delimited(1, &hex("0a01ff"));
    assert_eq!(Owned::<Batch>::decode(bad.clone()).unwrap_err(), Batch::decode_in(&bad, &Arena::new()).unwrap_err());
    for (options, kind) in [
        (DecodeOptions::new().max_depth(0), DecodeErrorKind::TooDeep),
        (DecodeOptions::new().max_size(10), DecodeErrorKind::TooLarge),
        (DecodeOptions::new().max_memory(100), DecodeErrorKind::TooMuchMemory),
    ] {
        drop(Owned::<Batch>::decode(batch(10)));
        assert_eq!(options.decode_shared::<Owned<Batch>>(batch(10)).unwrap_err().kind(), kind);
    }

    #[derive(Message)]
    struct Ticket<'a> {
        #[field(1, required)]
        id: Option<&'a str>,
    }
    let error = Owned::<Ticket>::default().try_encode_to_vec().unwrap_err();
    assert_eq!((error.kind(), error.path()), (EncodeErrorKind::MissingField, "Ticket.id"));
}

#[test]
fn a_message_is_dropped_once_and_before_its_input() {
    static DROPS: AtomicUsize = AtomicUsize::new(0);

    #[derive(Message)]
    #[message(no_builder)]
    struct Noisy<'a> {
        #[field(1)]
        name: &'a str,
        #[field(2)]
        data: Bytes,
    }

    impl Drop for Noisy<'_> {
        fn drop(&mut self) {
            DROPS.fetch_add(usize::from(self.name == "tea"), Ordering::Relaxed);
        }
    }

    let input = Bytes::from(hex("0a03746561 120178"));
    let noisy = Owned::<Noisy>::decode(input.clone()).unwrap();
    assert_eq!(noisy.get().data.as_ptr(), input[7..].as_ptr());
    let event: Owned<Event> = noisy.map(|noisy, arena| Event { name: noisy.name, values: arena.alloc_slice(&[3]) });
    drop(noisy);
    assert_eq!((DROPS.load(Ordering::Relaxed), event.get().name), (0, "tea"));
    drop(event);
    assert!(DROPS.load(Ordering::Relaxed) == 1 && input.is_unique());
}

#[test]
fn a_long_line_of_maps_is_dropped_without_recursion() {
    let _turn = TURN.lock();
    let first = Owned::<Event>::decode(hex("0a03746561")).unwrap();
    let last = (0..50_000).fold(first, |event, _| event.map(|event, _| *event));
    assert_eq!(last.get().name, "tea");
}

#[test]
fn the_steady_state_allocates_nothing() {
    let _turn = TURN.lock();
    let inputs = [batch(1), batch(400), batch(2000)];
    let round = || {
        let all = inputs.each_ref().map(|input| Owned::<Batch>::decode(input.clone()).unwrap());
        let rest: Owned<Batch> = all[1].map(|batch, _| Batch { events: &batch.events[1..], ..*batch });
        assert_eq!(rest.clone().get().events.len(), 399);
    };
    // Tests that run beside this one may take an arena of the smallest class from it.
    assert!((0..50).any(|_| measure(|| (0..10).for_each(|_| round())).count_total == 0));
}

#[test]
fn a_struct_far_larger_than_its_input_reuses_its_arena() {
    #[derive(Message)]
    struct Wide<'a> {
        #[field(1)]
        name: &'a str,
        #[field(skip = [0; 2000])]
        counters: [u64; 2000],
    }
    let (_turn, input) = (TURN.lock(), Bytes::from_static(b"\x0a\x03tea"));
    let round = || assert_eq!(Owned::<Wide>::decode(input.clone()).unwrap().get().counters[1999], 0);
    round();
    assert_eq!(measure(|| (0..10).for_each(|_| round())).count_total, 0);
}

#[test]
fn a_failure_or_a_panic_lets_the_input_go() {
    #[derive(Message, Debug)]
    struct Blob<'a> {
        #[field(1)]
        data: Bytes,
        #[field(2)]
        name: &'a str,
    }
    let input = Bytes::from(hex("0a0178 1201ff"));
    assert!(Owned::<Blob>::decode(input.clone()).is_err() && input.is_unique());

    let blob = Owned::<Blob>::decode(input.slice(..3)).unwrap();
    let panicked = thread::spawn(move || -> Owned<Event> { blob.map(|_, _| panic!("on purpose")) }).join();
    assert!(panicked.is_err() && input.is_unique());
}

#[test]
fn clones_and_parts_are_dropped_on_many_threads_at_once() {
    let input = batch(3);
    for _ in 0..200 {
        let (whole, start) = (Owned::<Batch>::decode(input.clone()).unwrap(), std::sync::Barrier::new(3));
        thread::scope(|scope| {
            for (index, whole) in [whole.clone(), whole.clone(), whole].into_iter().enumerate() {
                let start = &start;
                scope.spawn(move || {
                    let event: Owned<Event> = whole.map(|batch, _| batch.events[index]);
                    start.wait();
                    drop(whole);
                    assert_eq!(event.get().values, [1, 2]);
                });
            }
        });
        assert!(input.is_unique());
    }
}

#[test]
fn arenas_come_back_from_the_thread_that_drops() {
    let _turn = TURN.lock();
    let (input, (sender, receiver), (done, wait)) = (batch(100), mpsc::sync_channel(1), mpsc::sync_channel(1));
    thread::spawn(move || receiver.into_iter().map(drop::<Owned<Batch>>).try_for_each(|()| done.send(())));
    let round = || {
        sender.send(Owned::<Batch>::decode(input.clone()).unwrap()).unwrap();
        wait.recv().unwrap();
    };
    (0..50).for_each(|_| round());
    // A channel allocates when it first waits.
    assert!(measure(|| (0..200).for_each(|_| round())).count_total < 5);
}

#[test]
fn little_memory_is_kept() {
    let _turn = TURN.lock();
    let values = Bytes::from(delimited(2, &vec![1; 1 << 20]));
    let held = measure(|| drop([(); 16].map(|()| Owned::<Event>::decode(values.clone()).unwrap())));
    assert!(held.bytes_max >= 64 << 20 && held.bytes_current <= 33 << 20, "{held:?}");

    // Small messages take none of those arenas, so a large one still finds its own.
    let small = [(); 16].map(|()| Owned::<Event>::decode(hex("120101")).unwrap());
    assert!(measure(|| drop(Owned::<Event>::decode(values.clone()))).bytes_total < 1 << 20);
    drop(small);
}

#[test]
fn streams_give_it() {
    let expected = Owned::<Batch>::decode(batch(3)).unwrap();
    let mut buffer = tagwire::bytes::BytesMut::new();
    let mut codec = DelimitedCodec::<Owned<Batch>>::new();
    (0..2).for_each(|_| codec.encode(expected.clone(), &mut buffer).unwrap());

    let read: Vec<Owned<Batch>> = DelimitedReader::new(&buffer[..]).messages().map(Result::unwrap).collect();
    assert_eq!(read, [expected.clone(), expected.clone()]);

    let start = buffer.as_ptr();
    let first = codec.decode(&mut buffer).unwrap().unwrap();
    assert!(first == expected && first.get().events[0].name.as_ptr() == start.wrapping_add(5));

    let events: Vec<Owned<Event>> = FieldReader::new(&batch(3)[..], 1).messages().map(Result::unwrap).collect();
    assert!(events.iter().map(|event| event.get()).eq(expected.get().events));
}
