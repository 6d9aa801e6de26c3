//! Ids that are hex in JSON, through `field_type`. The JSON is written from OTLP's rule: two digits a byte, in any case.

use std::collections::BTreeMap;
use std::convert::Infallible;

use tagwire::json::{self, ErrorKind, ParseOptions, PrintOptions};
use tagwire::reflect::{DescriptorPool, DynamicMessage, Registry};
use tagwire::schema::{Compiler, Importer, Schema};
use tagwire::well_known::Any;
use tagwire::{Adapter, Arena, Bytes, Hex, JsonForm, Message, text};

use super::trace_borrowed::trace::v1 as borrowed;
use super::trace_own::trace::v1 as own;
use super::trace_own_borrowed::trace::v1 as own_borrowed;
use super::trace_plain::trace::v1 as plain;
use super::{assert_has, here, ours};

/// An id of two bytes. Zero is no id.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Id(pub u16);

pub struct IdInHex;

impl Adapter<Id> for IdInHex {
    type Proto = Vec<u8>;
    type Error = &'static str;
    const JSON: JsonForm = JsonForm::HEX;

    fn empty() -> Id {
        Id(0)
    }

    fn to_proto(id: &Id) -> Vec<u8> {
        if id.0 == 0 { Vec::new() } else { id.0.to_be_bytes().into() }
    }

    fn from_proto(bytes: Vec<u8>) -> Result<Id, &'static str> {
        match bytes[..] {
            [] => Ok(Id(0)),
            [high, low] => Ok(Id(u16::from_be_bytes([high, low]))),
            _ => Err("an id has 2 bytes"),
        }
    }
}

/// Gives every id the type `rust_type` and the adapter.
fn with_ids(rust_type: &str, adapter: &str) -> Importer {
    let ids = ["trace_id", "parent_id", "linked_ids", "ids_by_peer", "caller_id", "session_id"];
    ids.iter().fold(ours(&["trace.proto"]), |importer, id| importer.field_type(id, rust_type, adapter))
}

pub(super) fn as_bytes() -> Importer {
    with_ids("", "::tagwire::Hex")
}

pub(super) fn as_ids() -> Importer {
    with_ids("crate::import::hex::Id", "crate::import::hex::IdInHex")
}

const SPAN: &str = concat!(
    r#"{"traceId":"5b8e","parentId":"00ff","linkedIds":["0001","1234"],"idsByPeer":{"a":"beef"},"#,
    r#""callerId":"cafe","sessionId":"0a0b","payload":"vu8="}"#
);

/// The same span in text format, which has no hex form.
const SPAN_TEXT: &str = r#"trace_id: "\x5b\x8e" parent_id: "\0\xff" linked_ids: ["\0\1", "\x12\x34"]
    ids_by_peer { key: "a" value: "\xbe\xef" } caller_id: "\xca\xfe" session_id: "\n\v" payload: "\xbe\xef""#;

fn schema() -> DescriptorPool {
    let compiler = Compiler::new().include(here().join("protos")).file("trace.proto");
    DescriptorPool::new(compiler.include_imports(true).compile().unwrap()).unwrap()
}

/// The span's bytes, by the schema alone.
fn span_bytes() -> Vec<u8> {
    text::from_str_dynamic(schema().message("trace.v1.Span").unwrap(), SPAN_TEXT).unwrap().encode_to_vec()
}

#[test]
fn ids_are_bytes_on_the_wire_and_hex_in_json() {
    let (bytes, arena) = (span_bytes(), Arena::new());
    let upper = SPAN.replace("beef", "BEEF").replace("5b8e", r"5\u00428e");
    macro_rules! check {
        ($($module:ident),*) => {$({
            let span = $module::Span::decode_in(&bytes, &arena).unwrap();
            assert_eq!((span.encode_to_vec(), &*json::to_string(&span).unwrap()), (bytes.clone(), SPAN));
            assert_eq!(json::from_str_in::<$module::Span>(SPAN, &arena).unwrap(), span);
            assert_eq!(json::from_str_in::<$module::Span>(&upper, &arena).unwrap(), span);
            assert_eq!(text::from_str_in::<$module::Span>(SPAN_TEXT, &arena).unwrap(), span);
            let pool = schema();
            let (ours, theirs) = (Schema::of::<$module::Batch>(), Schema::new().message(pool.message("trace.v1.Batch").unwrap()));
            assert_eq!(tagwire::schema::differences(&ours, &theirs), [""; 0]);
        })*};
    }
    check!(plain, own, borrowed, own_borrowed);
    let span = own::Span::decode(&bytes).unwrap();
    assert_eq!((span.trace_id, span.ids_by_peer["a"]), (Id(0x5b8e), Id(0xbeef)));
    assert_eq!(plain::Span::decode(&bytes).unwrap().parent_id, Some(vec![0, 0xff]));
}

#[test]
fn every_layout_of_json_has_hex() {
    let span = own::Span::decode(&span_bytes()).unwrap();
    let pretty = json::to_string_with(&span, &PrintOptions::new().pretty(true)).unwrap();
    assert_eq!(pretty.replace([' ', '\n'], ""), SPAN);
    let defaults = json::to_string_with(&own::Span::default(), &PrintOptions::new().print_defaults(true)).unwrap();
    assert_eq!(defaults, r#"{"traceId":"","linkedIds":[],"idsByPeer":{},"sessionId":"","payload":""}"#);
    assert_eq!(json::from_str::<own::Span>(&defaults).unwrap(), own::Span::default());
}

#[test]
fn serde_has_hex_and_takes_raw_bytes() {
    let span = own::Span::decode(&span_bytes()).unwrap();
    assert_eq!(serde_json::to_string(&span).unwrap(), SPAN);
    assert_eq!(serde_json::from_str::<own::Span>(SPAN).unwrap(), span);
    assert_eq!(serde_yaml::from_str::<own::Span>(&serde_yaml::to_string(&span).unwrap()).unwrap(), span);
    assert_eq!(serde_yaml::from_str::<own::Span>("traceId: 0010").unwrap().trace_id, Id(0x10));
    assert_eq!(rmp_serde::from_slice::<own::Span>(b"\x81\xa7traceId\xc4\x0212").unwrap().trace_id, Id(0x3132));
    let error = serde_json::from_str::<own::Span>(r#"{"linkedIds":["0g"]}"#).unwrap_err();
    assert_has(&error.to_string(), "Span.linked_ids[0]: the string is not hex");
}

#[test]
fn errors_name_the_place_and_respect_redaction() {
    for (span, path, cause) in [
        (r#"{"traceId":"5b8"}"#, "trace_id", "is not hex"),
        (r#"{"parentId":"vu8="}"#, "parent_id", "is not hex"),
        (r#"{"linkedIds":["0001","+1+1"]}"#, "linked_ids[1]", "is not hex"),
        (r#"{"idsByPeer":{"a":"éé"}}"#, r#"ids_by_peer["a"]"#, "is not hex"),
        (r#"{"callerId":"cafe00"}"#, "caller_id", "an id has 2 bytes"),
        (r#"{"traceId":12}"#, "trace_id", "expected a string"),
        (r#"{"sessionId":"secret"}"#, "session_id", "the redacted value is not valid"),
    ] {
        let error = json::from_str::<own::Batch>(&format!(r#"{{"spans":[{span}]}}"#)).unwrap_err();
        assert_eq!(error.path(), format!("Batch.spans[0].{path}"));
        assert_has(&error.to_string(), cause);
    }
}

#[test]
fn an_any_and_a_dynamic_message_follow_their_descriptor() {
    let any = Any::pack(&own::Span { trace_id: Id(0xbeef), ..Default::default() });
    let (compiled, exported) =
        (schema(), DescriptorPool::new(Schema::of::<own::Span>().to_descriptor_set().unwrap()).unwrap());
    for (registry, id) in [
        (Registry::new().with_message::<own::Span>(), "beef"),
        (Registry::from_pool(&exported), "beef"),
        (Registry::from_pool(&compiled), "vu8="),
    ] {
        let printed = json::to_string_with(&any, &PrintOptions::new().registry(&registry)).unwrap();
        assert_eq!(printed, format!(r#"{{"@type":"type.googleapis.com/trace.v1.Span","traceId":"{id}"}}"#));
        assert_eq!(json::from_str_with::<Any>(&printed, &ParseOptions::new().registry(&registry)).unwrap(), any);
    }
    let dynamic = DynamicMessage::decode(plain::Span::descriptor(), &span_bytes()).unwrap();
    assert_eq!(json::to_string(&dynamic).unwrap(), SPAN);
    assert_eq!(json::from_str_dynamic(plain::Span::descriptor(), SPAN).unwrap().encode_to_vec(), span_bytes());
}

/// Has an address in JSON as people write it.
struct Dotted;

impl Adapter<Vec<u8>> for Dotted {
    type Proto = Vec<u8>;
    type Error = Infallible;
    const JSON: JsonForm = JsonForm::custom(
        "dotted",
        |bytes| bytes.iter().map(u8::to_string).collect::<Vec<_>>().join("."),
        |text| text.split_terminator('.').map(|part| part.parse().map_err(|_| format!("{part} is no byte"))).collect(),
    );

    fn empty() -> Vec<u8> {
        Vec::new()
    }

    fn to_proto(bytes: &Vec<u8>) -> Vec<u8> {
        bytes.clone()
    }

    fn from_proto(bytes: Vec<u8>) -> Result<Vec<u8>, Infallible> {
        Ok(bytes)
    }
}

macro_rules! hosts {
    ($($name:ident { $($options:tt)* })*) => {$(
        #[derive(Message, PartialEq)]
        #[message(name = "Host")]
        struct $name {
            #[field(1, $($options)*)]
            address: Vec<u8>,
            #[field(2, redact, with = Dotted)]
            secret: Vec<u8>,
        }
    )*};
}

hosts! { DottedHost { with = Dotted } HexHost { with = Hex } PlainHost {} }

#[test]
fn a_custom_form_is_its_functions_and_a_set_that_only_names_it_refuses() {
    let (host, printed) = (DottedHost { address: vec![10, 0, 0, 1], secret: Vec::new() }, r#"{"address":"10.0.0.1"}"#);
    assert_eq!((&*json::to_string(&host).unwrap(), &json::from_str(printed).unwrap()), (printed, &host));
    let refusal = |input| json::from_str::<DottedHost>(input).unwrap_err().to_string();
    assert_has(&refusal(r#"{"address":"10.300"}"#), "Host.address: the string is not dotted: 300 is no byte");
    assert!(!refusal(r#"{"secret":"10.300"}"#).contains("300"));

    let pool = DescriptorPool::new(Schema::of::<DottedHost>().to_descriptor_set().unwrap()).unwrap();
    let loaded = pool.message("Host").unwrap();
    let unprinted = json::to_string(&DynamicMessage::decode(loaded, &host.encode_to_vec()).unwrap()).unwrap_err();
    for error in [unprinted, json::from_str_dynamic(loaded, r#"{"address":"1234"}"#).unwrap_err()] {
        assert_eq!((error.kind(), error.path()), (ErrorKind::InvalidValue, "Host.address"));
        assert_has(&error.to_string(), "only its Rust type");
    }
}

#[test]
fn changing_the_form_breaks_stored_json() {
    let schemas = [Schema::of::<PlainHost>(), Schema::of::<HexHost>(), Schema::of::<DottedHost>()];
    let forms = ["base64", "hex", "\"dotted\""];
    for (old, was) in schemas.iter().zip(forms) {
        let stored = DescriptorPool::decode(&old.to_descriptor_set().unwrap().encode_to_vec()).unwrap();
        for (new, is) in schemas.iter().zip(forms) {
            let found: Vec<_> = new.breaking_changes(&stored).unwrap().iter().map(ToString::to_string).collect();
            let change = format!("Host.address: JSON now has it as {is}, but stored JSON has {was}; add a new field");
            assert_eq!(found, Vec::from_iter((was != is).then_some(change)));
        }
    }
}

#[test]
fn hex_serves_every_type_that_is_bytes_at_any_depth() {
    #[derive(Message, Debug, PartialEq)]
    #[message(transparent)]
    struct Key([u8; 1]);

    #[derive(Message, Debug, PartialEq)]
    struct Ids {
        #[field(1, with = Hex)]
        shared: Bytes,
        #[field(2, with = Hex)]
        arrays: Vec<[u8; 2]>,
        #[field(3, with = Hex)]
        wide: u128,
        #[field(4, with = Hex)]
        uuid: Option<uuid::Uuid>,
        #[field(5, with = Hex)]
        key: Option<Key>,
        #[field(6, with = Hex)]
        rows: Vec<Vec<Vec<u8>>>,
        #[field(7, key_with = Hex)]
        by_id: BTreeMap<Vec<u8>, Vec<u8>>,
    }

    let printed = concat!(
        r#"{"shared":"01","arrays":["0203"],"wide":"000000000000000000000000000000ab","#,
        r#""uuid":"000000000000000000000000000000cd","key":"ef","rows":[{"value":["04"]}],"#,
        r#""byId":[{"key":"05","value":"Bg=="}]}"#
    );
    let ids = json::from_str::<Ids>(printed).unwrap();
    assert_eq!((ids.wide, ids.uuid.unwrap().as_u128(), &ids.key), (0xab, 0xcd, &Some(Key([0xef]))));
    assert_eq!(json::to_string(&Ids::decode(&ids.encode_to_vec()).unwrap()).unwrap(), printed);
}
