//! Dynamic messages, whose schema is loaded at run time.

use bench_harness::Task;
use tagwire::reflect::{DescriptorPool, DynamicMessage};

fn main() {
    let task = Task::from_args();
    let pool = DescriptorPool::decode(&task.schema()).expect("the schema loads");
    let root = pool.message(&task.root()).expect("the schema has the root");
    let decode = |payload| DynamicMessage::decode(root, payload);
    match task.job() {
        "read" => task.reading(decode, |message| tagwire_bench::sum_message(message)),
        _ => task.binary(decode, DynamicMessage::encode_to_vec),
    }
}
