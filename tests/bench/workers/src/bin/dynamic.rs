//! Dynamic messages, whose schema is loaded at run time: `DynamicMessage`, and `DynamicRef` as the codec `borrowed`.

use bench_harness::Task;
use tagwire::Arena;
use tagwire::reflect::{DescriptorPool, DynamicMessage, DynamicRef};

fn main() {
    let task = Task::from_args();
    let pool = DescriptorPool::decode(&task.schema()).expect("the schema loads");
    let root = pool.message(&task.root()).expect("the schema has the root");
    let decode = |payload| DynamicMessage::decode(root, payload);
    let mut arena = Arena::new();
    match (task.codec(), task.job()) {
        ("borrowed", "decode") => task.time(&task.payloads(), |payload, output| {
            arena.reset();
            output.message(&DynamicRef::decode_in(root, payload, &arena), DynamicRef::encode_to_vec);
        }),
        ("borrowed", job) => {
            let decode = |payload| DynamicRef::decode_in(root, payload, &arena);
            match job {
                "read" => task.reading(decode, |message| tagwire_bench::sum_message(message)),
                _ => task.binary(decode, DynamicRef::encode_to_vec),
            }
        }
        (_, "read") => task.reading(decode, |message| tagwire_bench::sum_message(message)),
        _ => task.binary(decode, DynamicMessage::encode_to_vec),
    }
}
