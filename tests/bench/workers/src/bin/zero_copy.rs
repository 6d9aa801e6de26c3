//! Structs that borrow from the input and from an arena, in binary.

use bench_harness::Task;
use tagwire::{Arena, Message};

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), {
        let mut arena = Arena::new();
        match task.job() {
            "decode" => task.time(&task.payloads(), |payload, output| {
                arena.reset();
                output.message(&Root::decode_in(payload, &arena), Root::encode_to_vec);
            }),
            "hold" => task.hold(|payload| Root::decode_in(payload, &arena), Root::encode_to_vec),
            _ => task.unknown(),
        }
    });
}
