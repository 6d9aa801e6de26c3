//! Owned structs, in text format.

use bench_harness::Task;
use tagwire::{Message, text};

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), {
        let print = |message: &Root| text::to_string(message).expect("prints");
        task.textual(Root::decode, Root::encode_to_vec, text::from_str, print);
    });
}
