//! Owned structs, each decoded over the one before it.

use bench_harness::Task;
use tagwire::Message;

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), {
        let mut message = Root::empty();
        task.time(&task.payloads(), |payload, output| {
            let decoded = message.decode_in_place(payload);
            output.message(&decoded.map(|()| &message), |message| message.encode_to_vec());
        });
    });
}
