//! Encodes a message with four `Bytes` fields, to a `Buf` or to a file that takes no time.
//!
//! buffa's `Rope` shares large fields, as tagwire does. prost copies them.

use std::io::Write;

use anyhow::Result;
use buffa::{Rope, RopeBuf};
use tagwire::{Bytes, Message, UnknownFields};

use super::Task;
use crate::contestants::{with_buffa, with_prost};

#[derive(Message)]
struct Upload {
    #[field(1)]
    name: String,
    #[field(2)]
    parts: Vec<Bytes>,
    #[field(unknown)]
    unknown: UnknownFields,
}

/// A delimited file of one upload, whose parts have `size` bytes each.
pub(super) fn input(size: usize) -> Vec<u8> {
    let parts = (1..=4).map(|step| (0..size).map(|index| (index * step % 251) as u8).collect()).collect();
    prost::Message::encode_length_delimited_to_vec(&with_prost::Upload { name: "frames/0042".into(), parts })
}

fn for_tagwire(input: Bytes) -> Result<Upload> {
    Ok(Upload::decode_shared(input)?)
}

fn for_prost(input: Bytes) -> Result<with_prost::Upload> {
    Ok(prost::Message::decode(input)?)
}

fn for_buffa(mut input: Bytes) -> Result<with_buffa::Upload> {
    Ok(buffa::Message::decode(&mut input)?)
}

pub(super) fn to_chunks(library: &str, task: Task) -> Result<()> {
    match library {
        "tagwire" => task.serve_on(for_tagwire, |upload, output| output.encoded(upload.encode_to_chunks()?)),
        "prost" => task.serve_on(for_prost, |upload, output| output.encoded(&*prost::Message::encode_to_vec(upload))),
        _ => task.serve_on(for_buffa, |upload, output| {
            let mut rope = Rope::new();
            buffa::Message::encode(upload, &mut rope);
            output.encoded(RopeBuf::from(rope))
        }),
    }
}

pub(super) fn to_file(library: &str, task: Task) -> Result<()> {
    let mut scratch = Vec::new();
    match library {
        "tagwire" => task.serve_on(for_tagwire, |upload, output| Ok(upload.write_delimited_to(&output.file)?)),
        "prost" => task.serve_on(for_prost, |upload, output| {
            scratch.clear();
            prost::Message::encode_length_delimited(upload, &mut scratch)?;
            Ok(output.file.write_all(&scratch)?)
        }),
        _ => task.serve_on(for_buffa, |upload, output| {
            let mut rope = Rope::new();
            buffa::Message::encode_length_delimited(upload, &mut rope);
            output.write(RopeBuf::from(rope))
        }),
    }
}
