//! From binary to JSON, with a schema that is loaded at run time.

use bench_harness::Task;
use tagwire::reflect::{DescriptorPool, DynamicRef};
use tagwire::{Arena, json};

fn main() {
    let task = Task::from_args();
    let pool = DescriptorPool::decode(&task.schema()).expect("the schema loads");
    let root = pool.message(&task.root()).expect("the schema has the root");
    let mut arena = Arena::new();
    task.time(&task.payloads(), |payload, output| {
        arena.reset();
        let message = DynamicRef::decode_in(root, payload, &arena).expect("the payload decodes");
        output.bytes(json::to_string(&message).expect("prints").as_bytes());
    });
}
