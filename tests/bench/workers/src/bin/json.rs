//! Owned structs, in JSON.

use bench_harness::Task;
use tagwire::{Message, json};

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), {
        let print = |message: &Root| json::to_string(message).expect("prints");
        task.textual(Root::decode, Root::encode_to_vec, json::from_str, print);
    });
}
