//! buffa's generated types and their views, in binary.

use bench_harness::Task;
use buffa::{HasMessageView, Message, MessageView, ViewEncode};

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), {
        match task.codec() {
            "owned" => task.binary(Root::decode_from_slice, Root::encode_to_vec),
            "view" => task.decoding(<Root as HasMessageView>::View::decode_view, |view| view.encode_to_vec()),
            _ => task.unknown(),
        }
    });
}
