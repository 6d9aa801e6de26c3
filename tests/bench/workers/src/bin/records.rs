//! The record workloads, on their own structs.

use bench_harness::Task;
use tagwire::Message;

#[macro_use]
#[allow(dead_code, reason = "this worker reads the messages from its input")]
#[path = "../../../records/mod.rs"]
mod records;

fn main() {
    let task = Task::from_args();
    for_each_record!(|name, workload| if name == task.workload() {
        use workload::Root;
        match task.job() {
            "append" => task.appending(Root::decode, |message, buffer| message.encode(buffer).expect("it encodes")),
            _ => task.binary(Root::decode, Root::encode_to_vec),
        }
    });
}
