//! Structs in prost's shape, through prost's calls, in binary.

use bench_harness::Task;
use tagwire::prost::Message;

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), task.binary(Root::decode, Root::encode_to_vec));
}
