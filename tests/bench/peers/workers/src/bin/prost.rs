//! prost's generated types, in binary.

use bench_harness::Task;
use prost::Message;

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), {
        match task.job() {
            "append" => {
                task.appending(Root::decode, |message, buffer| message.encode(buffer).expect("the buffer grows"))
            }
            _ => task.binary(Root::decode, Root::encode_to_vec),
        }
    });
}
