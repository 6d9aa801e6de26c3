//! Reads an envelope's header, changes it, and passes the envelope on. Its body is a page of TPU resources.
//!
//! tagwire has a lazy field for the body, and buffa its lazy views. prost decodes it all.

use anyhow::{Context, Result, ensure};
use buffa::{LazyMessageFieldView, LazyMessageView, Rope, RopeBuf};
use tagwire::{Arena, Bytes, Lazy, LazyRef, Message, SharedStr, UnknownFields, UnknownFieldsRef};

use super::Task;
use crate::contestants::{with_arena, with_prost, with_tagwire, with_view};
use crate::{PAGE, decode_all};

const TENANT: &str = "projects/tea-shop";

#[derive(Message)]
struct Envelope {
    #[field(1)]
    header: Header,
    #[field(2)]
    body: Lazy<with_tagwire::Page>,
    #[field(unknown)]
    unknown: UnknownFields,
}

#[derive(Message)]
struct Header {
    #[field(1)]
    tenant: SharedStr,
    #[field(2)]
    hops: u32,
    #[field(unknown)]
    unknown: UnknownFields,
}

#[derive(Message)]
struct EnvelopeRef<'a> {
    #[field(1)]
    header: HeaderRef<'a>,
    #[field(2)]
    body: LazyRef<'a, with_arena::PageRef<'a>>,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

#[derive(Message)]
struct HeaderRef<'a> {
    #[field(1)]
    tenant: &'a str,
    #[field(2)]
    hops: u32,
    #[field(unknown)]
    unknown: UnknownFieldsRef<'a>,
}

/// A delimited file of one envelope, whose body has as many resources as take at least `size` bytes.
pub(super) fn input(size: usize) -> Result<Vec<u8>> {
    use prost::Message;
    let (pages, mut body) = (decode_all::<with_prost::Page>(PAGE.file)?, with_prost::Page::default());
    let mut resources = pages.iter().flat_map(|page| &page.queued_resources).cycle();
    while body.encoded_len() < size {
        body.queued_resources.push(resources.next().context("the pages are empty")?.clone());
    }
    let header = with_prost::Header { tenant: TENANT.into(), hops: 1 };
    Ok(with_prost::Envelope { header: Some(header), body: Some(body) }.encode_length_delimited_to_vec())
}

pub(super) fn expect(envelope: with_prost::Envelope) -> with_prost::Envelope {
    with_prost::Envelope { header: Some(with_prost::Header { tenant: TENANT.into(), hops: 2 }), ..envelope }
}

#[inline]
fn add_hop(tenant: &str, hops: &mut u32) -> Result<()> {
    ensure!(tenant == TENANT, "the tenant is wrong");
    *hops += 1;
    Ok(())
}

#[inline]
fn by_tagwire(input: &Bytes) -> Result<Envelope> {
    let mut envelope = Envelope::decode_shared(input.clone())?;
    add_hop(&envelope.header.tenant, &mut envelope.header.hops)?;
    Ok(envelope)
}

#[inline]
fn by_prost(input: &Bytes) -> Result<with_prost::Envelope> {
    let mut envelope: with_prost::Envelope = prost::Message::decode(&input[..])?;
    let header = envelope.header.get_or_insert_default();
    add_hop(&header.tenant, &mut header.hops)?;
    Ok(envelope)
}

/// Every message field of a lazy view is bytes, so the new header is encoded into `scratch`.
#[inline]
fn by_buffa<'a>(input: &'a Bytes, scratch: &'a mut Vec<u8>) -> Result<with_view::LazyEnvelope<'a>> {
    let mut envelope = with_view::LazyEnvelope::decode_lazy(input)?;
    let mut header = envelope.header.get_or_default()?;
    add_hop(header.tenant, &mut header.hops)?;
    scratch.clear();
    header.encode(scratch);
    envelope.header = LazyMessageFieldView::from_bytes(scratch);
    Ok(envelope)
}

/// Serves `relay`, which encodes into a buffer that is used again.
fn serve(task: Task, mut relay: impl FnMut(&Bytes, &mut Vec<u8>) -> Result<()>) -> Result<()> {
    let mut buffer = Vec::with_capacity(8 << 10);
    task.serve(|input, output| {
        buffer.clear();
        relay(input, &mut buffer)?;
        output.encoded(&*buffer)
    })
}

pub(super) fn to_buffer(library: &str, task: Task) -> Result<()> {
    let mut scratch = Vec::new();
    match library {
        "tagwire" => serve(task, |input, buffer| Ok(by_tagwire(input)?.encode(buffer)?)),
        "prost" => serve(task, |input, buffer| Ok(prost::Message::encode(&by_prost(input)?, buffer)?)),
        _ => serve(task, |input, buffer| by_buffa(input, &mut scratch).map(|envelope| envelope.encode(buffer))),
    }
}

pub(super) fn borrowed(library: &str, task: Task) -> Result<()> {
    if library != "tagwire" {
        return to_buffer(library, task);
    }
    let mut arena = Arena::new();
    serve(task, |input, buffer| {
        arena.reset();
        let mut envelope = EnvelopeRef::decode_in(input, &arena)?;
        add_hop(envelope.header.tenant, &mut envelope.header.hops)?;
        Ok(envelope.encode(buffer)?)
    })
}

pub(super) fn to_chunks(library: &str, task: Task) -> Result<()> {
    let mut scratch = Vec::new();
    match library {
        "tagwire" => task.serve(|input, output| output.encoded(by_tagwire(input)?.encode_to_chunks()?)),
        "prost" => task.serve(|input, output| output.encoded(&*prost::Message::encode_to_vec(&by_prost(input)?))),
        _ => task.serve(|input, output| {
            let mut rope = Rope::new().with_backing(input.clone());
            by_buffa(input, &mut scratch)?.encode(&mut rope);
            output.encoded(RopeBuf::from(rope))
        }),
    }
}
