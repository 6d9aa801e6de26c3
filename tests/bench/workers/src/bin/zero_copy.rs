//! Structs that borrow from the input and from an arena, in binary: as they are, and inside an `Owned`.

use std::convert::Infallible;

use bench_harness::Task;
use tagwire::{Arena, Bytes, Message, Owned};

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), {
        let mut arena = Arena::new();
        match task.job() {
            "decode" if task.codec() == "static" => {
                // A service's input has a count of references, which `Bytes::from_static` would not.
                let inputs = task.messages(|payload| Ok::<_, Infallible>(Bytes::copy_from_slice(payload)));
                task.time(&inputs, |input, output| {
                    output.message(&Owned::<Root>::decode(input.clone()), Message::encode_to_vec);
                });
            }
            "decode" => task.time(&task.payloads(), |payload, output| {
                arena.reset();
                output.message(&Root::decode_in(payload, &arena), Root::encode_to_vec);
            }),
            "hold" => task.hold(|payload| Root::decode_in(payload, &arena), Root::encode_to_vec),
            _ => task.unknown(),
        }
    });
}
