//! `lazy`, in each shape of output and of field.

use tagwire::reflect::{DescriptorPool, DynamicMessage};
use tagwire::schema::{Compiler, Schema, differences};
use tagwire::{Arena, DecodeErrorKind, Lazy, LazyRef, Message, json, text};

use super::lazy_borrowed::mail as borrowed;
use super::lazy_owned::mail as owned;
use super::lazy_prost::mail as prost;
use super::{assert_has, here, ours};

const ENVELOPE: &str = r#"body { text: "a" } parts { text: "b" } parts {} by_name { key: "k" value { text: "c" } }
    forwarded { note { text: "d" } } reply { body { text: "e" } } sent { seconds: 1 } subject { value: "f" }
    Route { hops: 2 }"#;

#[test]
fn every_format_sees_the_schemas_types() {
    let compiler = Compiler::new().include(here().join("protos")).file("envelope.proto");
    let pool = DescriptorPool::new(compiler.include_imports(true).compile().unwrap()).unwrap();
    let descriptor = pool.message("mail.Envelope").unwrap();
    let dynamic: DynamicMessage<'_> = text::from_str_dynamic(descriptor, ENVELOPE).unwrap();
    let (bytes, as_json, arena) = (dynamic.encode_to_vec(), json::to_string(&dynamic).unwrap(), Arena::new());
    macro_rules! check {
        ($($module:ident),*) => {$({
            let envelope = $module::Envelope::decode_in(&bytes, &arena).unwrap();
            assert_eq!((&envelope.encode_to_vec(), &json::to_string(&envelope).unwrap()), (&bytes, &as_json));
            assert_eq!(json::from_str_in::<$module::Envelope>(&as_json, &arena).unwrap(), envelope);
            assert_eq!(differences(&Schema::of::<$module::Envelope>(), &Schema::new().message(descriptor)), [""; 0]);
        })*};
    }
    check!(owned, borrowed, prost);
}

/// Fields 1 to 4, each with a `Body` whose text is not UTF-8.
const FAULTY: &[u8] =
    b"\x0a\x03\x0a\x01\xff\x12\x03\x0a\x01\xff\x1a\x08\x0a\x01k\x12\x03\x0a\x01\xff\x22\x03\x0a\x01\xff";

#[test]
fn values_of_every_shape_are_decoded_only_when_asked_for() {
    let envelope = owned::Envelope::decode(FAULTY).unwrap();
    let Some(owned::envelope::Extra::Note(note)) = &envelope.extra else { panic!("{envelope:?}") };
    let bodies: [&Lazy<owned::Body>; 4] =
        [envelope.body.as_ref().unwrap(), &envelope.parts[0], &envelope.by_name["k"], note];
    assert!(bodies.iter().all(|body| body.get().unwrap_err().kind() == DecodeErrorKind::InvalidUtf8));
    assert_eq!(envelope.encode_to_vec(), FAULTY);

    let arena = Arena::new();
    let envelope = borrowed::Envelope::decode_in(FAULTY, &arena).unwrap();
    let Some(borrowed::envelope::Extra::Note(note)) = envelope.extra else { panic!("{envelope:?}") };
    let bodies: [LazyRef<'_, borrowed::Body<'_>>; 4] =
        [envelope.body.unwrap(), envelope.parts[0], *envelope.by_name.get("k").unwrap(), note];
    assert!(bodies.iter().all(|body| body.decode_in(&arena).unwrap_err().kind() == DecodeErrorKind::InvalidUtf8));
    assert_eq!(envelope.encode_to_vec(), FAULTY);
}

#[test]
fn builders_required_fields_and_extensions_take_lazy_values() {
    let body = || owned::Body::builder().set_text("a").build();
    let envelope = owned::Envelope::builder().set_body(body()).add_parts(body()).build();
    assert_eq!(envelope.encode_to_vec(), b"\x0a\x03\x0a\x01a\x12\x03\x0a\x01a");
    let receipt = prost::Receipt::decode(b"\x0a\x03\x0a\x01a").unwrap();
    assert_eq!(receipt.body.get().unwrap().text(), "a");
    assert_eq!(prost::Receipt::decode(b"").unwrap_err().kind(), DecodeErrorKind::MissingField);
    assert_eq!(owned::Footer(Some(Lazy::new(body()))).encode_to_vec(), b"\xa2\x06\x03\x0a\x01a");
}

#[test]
fn naming_a_field_that_cannot_be_lazy_is_an_error() {
    let mail = || ours(&["envelope.proto"]);
    for (importer, message) in [
        (mail().lazy("route"), "`lazy`: `.mail.Envelope.route` is a group"),
        (mail().lazy("sent").borrowed(true), "`.mail.Envelope.sent` is a time"),
        (mail().lazy("reply").field_type("reply", "Reply", ""), "has a `field_type`"),
        (mail().lazy("Body.text"), "`lazy`: `Body.text` matches no message field"),
    ] {
        assert_has(&importer.generate().unwrap_err().to_string(), message);
    }
    // A cycle that has a lazy field needs no box.
    let cycle = super::import("message A { B b = 1; } message B { A a = 1; }", |it| it.lazy("b"));
    assert!(cycle.contains("b: Option<tagwire::Lazy<B>>") && cycle.contains("a: Option<A>"), "{cycle}");
}
