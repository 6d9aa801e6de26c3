//! Decodes messages that outlive the buffer which they came in, and keeps the latest, as a service's queue does.
//!
//! tagwire's `Owned` and buffa's `OwnedView` first copy the input, and keep that. prost's structs are its only form.

use anyhow::Result;
use buffa::ViewEncode;
use tagwire::Message;

use super::Task;
use crate::contestants::{Payload, with_arena, with_prost, with_view};

const KEPT: usize = 100;

pub(super) fn work(library: &str, is_small: bool, task: Task) -> Result<()> {
    match (library, is_small) {
        ("tagwire", true) => serve(task, with_arena::Small::encode_to_vec),
        ("tagwire", false) => serve(task, with_arena::Page::encode_to_vec),
        ("prost", true) => serve::<with_prost::Small>(task, prost::Message::encode_to_vec),
        ("prost", false) => serve::<with_prost::Page>(task, prost::Message::encode_to_vec),
        (_, true) => serve(task, |view: &with_view::Small| view.reborrow().encode_to_vec()),
        (_, false) => serve(task, |view: &with_view::Page| view.reborrow().encode_to_vec()),
    }
}

fn serve<M: Payload>(task: Task, encode: fn(&M) -> Vec<u8>) -> Result<()> {
    let (mut kept, mut oldest) = ([const { None }; KEPT], 0);
    task.serve(|input, output| {
        let message = std::hint::black_box(kept[oldest].insert(M::decode(input)?));
        oldest = (oldest + 1) % KEPT;
        if output.is_check { output.encoded(&*encode(message)) } else { Ok(()) }
    })
}
