//! Drops the spans of health checks from an OpenTelemetry export request, and keeps everything else.
//!
//! `cargo run --example filter_traces < request.binpb > filtered.binpb`
//!
//! The structs declare only the way down to a span's name. The rest passes through as unknown fields, so nothing is
//! lost, whatever version of OTLP wrote it. Once the arena has grown, a request allocates nothing but its output.

use std::io::{Read, Write};

use tagwire::{Arena, DecodeError, Message, UnknownFieldsRef};

#[derive(Message, Clone, Copy)]
struct ExportTraceServiceRequest<'a> {
    #[field(1)]
    resource_spans: &'a [ResourceSpans<'a>],
    #[field(unknown)]
    rest: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy)]
struct ResourceSpans<'a> {
    #[field(2)]
    scope_spans: &'a [ScopeSpans<'a>],
    #[field(unknown)]
    rest: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy)]
struct ScopeSpans<'a> {
    #[field(2)]
    spans: &'a [Span<'a>],
    #[field(unknown)]
    rest: UnknownFieldsRef<'a>,
}

#[derive(Message, Clone, Copy)]
struct Span<'a> {
    #[field(5)]
    name: &'a str,
    #[field(unknown)]
    rest: UnknownFieldsRef<'a>,
}

/// The request without the spans named `GET /health`. A server calls this for each request, with one arena.
pub fn filter(request: &[u8], arena: &mut Arena) -> Result<Vec<u8>, DecodeError> {
    arena.reset();
    let arena = &*arena;
    let request = ExportTraceServiceRequest::decode_in(request, arena)?;
    let resource_spans = arena.alloc_iter(request.resource_spans.iter().map(|resource| {
        let scope_spans = arena.alloc_iter(resource.scope_spans.iter().map(|scope| {
            let spans = arena.alloc_iter(scope.spans.iter().copied().filter(|span| span.name != "GET /health"));
            ScopeSpans { spans, ..*scope }
        }));
        ResourceSpans { scope_spans, ..*resource }
    }));
    Ok(ExportTraceServiceRequest { resource_spans, ..request }.encode_to_vec())
}

fn main() -> std::io::Result<()> {
    let mut request = Vec::new();
    std::io::stdin().read_to_end(&mut request)?;
    std::io::stdout().write_all(&filter(&request, &mut Arena::new())?)
}
