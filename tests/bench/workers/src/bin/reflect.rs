//! Owned structs, read through reflection.

use bench_harness::Task;
use tagwire::Message;

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), task.reading(Root::decode, |message| tagwire_bench::sum_message(message)));
}
