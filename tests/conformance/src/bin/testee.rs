//! `testee derived|borrowed|dynamic|dynamic_ref` answers the conformance runner, with that sort of message.
//!
//! Each request and response is a message behind its length, as four little-endian bytes. No case is ever skipped.

use std::env;
use std::error::Error;
use std::io::{self, ErrorKind, Read, Write};

use owned::conformance::conformance_request::Payload;
use owned::conformance::conformance_response::Result as Outcome;
use owned::conformance::{ConformanceRequest, ConformanceResponse, TestCategory, WireFormat};
use tagwire::reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, Reflect, ReflectMut, Registry};
use tagwire::{Arena, Decode, DecodeOptions, Message, json, text};

#[allow(dead_code, reason = "the runner reaches fields through reflection, not accessors")]
mod owned {
    include!(concat!(env!("CONFORMANCE_SCHEMAS"), "/owned.rs"));
}

#[allow(dead_code, reason = "likewise")]
mod borrowed {
    include!(concat!(env!("CONFORMANCE_SCHEMAS"), "/borrowed.rs"));
}

const SCHEMAS: &[u8] = include_bytes!(concat!(env!("CONFORMANCE_SCHEMAS"), "/schemas.binpb"));

type Failure = Box<dyn Error>;

/// One request, and what is needed to answer it.
struct Case<'a> {
    request: &'a ConformanceRequest,
    payload: &'a Payload,
    registry: &'a Registry<'a>,
    arena: &'a Arena,
}

impl<'a> Case<'a> {
    fn binary_options(&self) -> DecodeOptions<'a> {
        DecodeOptions::new().registry(self.registry)
    }

    fn json_options(&self) -> json::ParseOptions<'a> {
        let lenient = self.request.test_category == TestCategory::JsonIgnoreUnknownParsingTest;
        json::ParseOptions::new().registry(self.registry).ignore_unknown_fields(lenient)
    }

    fn text_options(&self) -> text::ParseOptions<'a> {
        text::ParseOptions::new().registry(self.registry)
    }

    fn derived<M: Decode<'a> + ReflectMut<'a>>(&self) -> Result<Outcome, Failure> {
        let message: M = match self.payload {
            Payload::ProtobufPayload(bytes) => self.binary_options().decode(bytes)?,
            Payload::JsonPayload(input) => json::from_str_with(input, &self.json_options())?,
            Payload::TextPayload(input) => text::from_str_with(input, &self.text_options())?,
            Payload::JspbPayload(_) => return Ok(unsupported("the input format")),
        };
        Ok(self.print(&message, || message.encode_to_vec()))
    }

    fn borrowed<M: Decode<'a> + ReflectMut<'a>>(&self) -> Result<Outcome, Failure> {
        let message: M = match self.payload {
            Payload::ProtobufPayload(bytes) => self.binary_options().decode_in(bytes, self.arena)?,
            Payload::JsonPayload(input) => json::from_str_in_with(input, self.arena, &self.json_options())?,
            Payload::TextPayload(input) => text::from_str_in_with(input, self.arena, &self.text_options())?,
            Payload::JspbPayload(_) => return Ok(unsupported("the input format")),
        };
        Ok(self.print(&message, || message.encode_to_vec()))
    }

    fn dynamic(&self) -> Result<Outcome, Failure> {
        let Some(descriptor) = self.registry.message(&self.request.message_type) else {
            return Ok(unsupported(&self.request.message_type));
        };
        let Some(message) = self.parse_dynamic(descriptor)? else { return Ok(unsupported("the input format")) };
        Ok(self.print(&message, || message.encode_to_vec()))
    }

    /// A `DynamicRef` is only decoded from binary, so JSON and text come to it through that.
    fn dynamic_ref(&self) -> Result<Outcome, Failure> {
        let Some(descriptor) = self.registry.message(&self.request.message_type) else {
            return Ok(unsupported(&self.request.message_type));
        };
        let bytes = if let Payload::ProtobufPayload(bytes) = self.payload {
            bytes
        } else if let Some(parsed) = self.parse_dynamic(descriptor)? {
            &parsed.encode_to_vec()
        } else {
            return Ok(unsupported("the input format"));
        };
        let message = self.binary_options().decode_dynamic_in(descriptor, bytes, self.arena)?;
        Ok(self.print(&message, || message.encode_to_vec()))
    }

    fn parse_dynamic(&self, descriptor: MessageDescriptor<'a>) -> Result<Option<DynamicMessage<'a>>, Failure> {
        Ok(Some(match self.payload {
            Payload::ProtobufPayload(bytes) => self.binary_options().decode_dynamic(descriptor, bytes)?,
            Payload::JsonPayload(input) => json::from_str_dynamic_with(descriptor, input, &self.json_options())?,
            Payload::TextPayload(input) => text::from_str_dynamic_with(descriptor, input, &self.text_options())?,
            Payload::JspbPayload(_) => return Ok(None),
        }))
    }

    fn print(&self, message: &impl Reflect, encode: impl FnOnce() -> Vec<u8>) -> Outcome {
        let printed = match self.request.requested_output_format.known() {
            Some(WireFormat::Protobuf) => Ok(Outcome::ProtobufPayload(encode())),
            Some(WireFormat::Json) => {
                let options = json::PrintOptions::new().registry(self.registry);
                json::to_string_with(message, &options).map(Outcome::JsonPayload)
            }
            Some(WireFormat::TextFormat) => {
                let options = text::PrintOptions::new().registry(self.registry);
                let options = options.unknown_fields(self.request.print_unknown_fields);
                text::to_string_with(message, &options).map(Outcome::TextPayload)
            }
            _ => Ok(unsupported("the output format")),
        };
        printed.unwrap_or_else(|error| Outcome::SerializeError(error.to_string()))
    }
}

/// An outcome that the runner counts as a failure.
fn unsupported(what: &str) -> Outcome {
    Outcome::RuntimeError(format!("the testee does not know {what}"))
}

/// Calls `case.method::<M>()`, where `M` is the type in the module `types` that the request names.
macro_rules! with_type {
    ($case:ident.$method:ident, $types:ident) => {
        with_type!($case.$method, $types:
            proto2::TestAllTypesProto2,
            proto3::TestAllTypesProto3,
            editions::TestAllTypesEdition2023,
            editions::proto2::TestAllTypesProto2,
            editions::proto3::TestAllTypesProto3,
            edition_unstable::TestAllTypesEditionUnstable
        )
    };
    ($case:ident.$method:ident, $types:ident: $($($part:ident)::+),*) => {
        match $case.request.message_type.as_str() {
            $(concat!("protobuf_test_messages", $(".", stringify!($part)),+) => {
                $case.$method::<$types::protobuf_test_messages::$($part)::+>()
            })*
            other => Ok(unsupported(other)),
        }
    };
}

/// Gives the outcome of a case, or why its input does not parse.
type Answer = fn(&Case<'_>) -> Result<Outcome, Failure>;

fn respond(request: &ConformanceRequest, registry: &Registry<'_>, answer: Answer) -> Outcome {
    match &request.payload {
        // The runner first asks which cases are expected to fail: none.
        _ if request.message_type == "conformance.FailureSet" => Outcome::ProtobufPayload(Vec::new()),
        Some(payload) => answer(&Case { request, payload, registry, arena: &Arena::new() })
            .unwrap_or_else(|error| Outcome::ParseError(error.to_string())),
        None => unsupported("a request with no payload"),
    }
}

fn main() -> Result<(), Failure> {
    let pool = DescriptorPool::decode(SCHEMAS)?;
    let (registry, answer): (Registry<'_>, Answer) = match env::args().nth(1).as_deref() {
        Some("derived") => (owned::registry(), |case| with_type!(case.derived, owned)),
        Some("borrowed") => (borrowed::registry(), |case| with_type!(case.borrowed, borrowed)),
        Some("dynamic") => (Registry::from_pool(&pool), |case| case.dynamic()),
        Some("dynamic_ref") => (Registry::from_pool(&pool), |case| case.dynamic_ref()),
        _ => return Err("usage: testee derived|borrowed|dynamic|dynamic_ref".into()),
    };
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    loop {
        let mut len = [0; 4];
        match input.read_exact(&mut len) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
            result => result?,
        }
        let request = ConformanceRequest::read_from(input.by_ref().take(u32::from_le_bytes(len).into()))?;
        let result = Some(respond(&request, &registry, answer));
        let response = ConformanceResponse { result, ..Default::default() }.encode_to_vec();
        output.write_all(&[&u32::try_from(response.len())?.to_le_bytes(), &response[..]].concat())?;
        output.flush()?;
    }
}
