//! Decodes to a dynamic message and prints that as JSON, with serde_json or with sonic-rs.

use std::fmt::Debug;
use std::sync::Arc;

use bench_harness::Task;

fn transcode<M: serde::Serialize, E: Debug>(task: &Task, decode: impl Fn(&'static [u8]) -> Result<M, E>) {
    let has_sonic = task.codec().ends_with("_sonic");
    task.time(&task.payloads(), |payload, output| {
        let message = decode(payload).expect("the payload decodes");
        if has_sonic {
            output.bytes(sonic_rs::to_string(&message).expect("prints").as_bytes());
        } else {
            output.bytes(serde_json::to_string(&message).expect("prints").as_bytes());
        }
    });
}

fn main() {
    let task = Task::from_args();
    match (task.codec(), task.job()) {
        ("prost" | "prost_sonic", "transcode") => {
            let pool = prost_reflect::DescriptorPool::decode(&*task.schema()).expect("the schema loads");
            let root = pool.get_message_by_name(&task.root()).expect("the schema has the root");
            transcode(&task, |payload| prost_reflect::DynamicMessage::decode(root.clone(), payload));
        }
        ("buffa" | "buffa_sonic", "transcode") => {
            let pool = Arc::new(buffa_descriptor::DescriptorPool::decode(&task.schema()).expect("the schema loads"));
            let root = pool.message_index(&task.root()).expect("the schema has the root");
            transcode(&task, |payload| buffa_descriptor::reflect::DynamicMessage::decode(pool.clone(), root, payload));
        }
        _ => task.unknown(),
    }
}
