//! buffa's generated types and their views, borrowed and owned, in binary.

use std::convert::Infallible;

use bench_harness::Task;
use buffa::{HasMessageView, Message, MessageView, OwnedView, ViewEncode, bytes::Bytes};

include!(env!("BENCH_TYPES"));

fn main() {
    let task = Task::from_args();
    with_root!(task.workload(), {
        match task.codec() {
            "owned" => task.binary(Root::decode_from_slice, Root::encode_to_vec),
            "view" => task.decoding(<Root as HasMessageView>::View::decode_view, |view| view.encode_to_vec()),
            "static" => {
                // As for tagwire, the input has a count of references.
                let inputs = task.messages(|payload| Ok::<_, Infallible>(Bytes::copy_from_slice(payload)));
                task.time(&inputs, |input, output| {
                    let view = OwnedView::<<Root as HasMessageView>::View<'static>>::decode(input.clone());
                    output.message(&view, |view| view.reborrow().encode_to_vec());
                });
            }
            _ => task.unknown(),
        }
    });
}
