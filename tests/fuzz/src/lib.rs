//! What each fuzz target checks, and its seeds, which are made from the vectors of the behaviour tests.
//!
//! The first byte of an input picks the message type.

#[path = "../../fixtures/borrowed_vector_types.rs"]
#[allow(dead_code)]
mod borrowed_vector_types;
#[path = "../../fixtures/vector_types.rs"]
#[allow(dead_code)]
mod vector_types;

pub mod deferred;
pub mod proto;

use tagwire::reflect::{DynamicMessage, DynamicRef, MessageDescriptor};
use tagwire::{Message, well_known};

const TYPES: [&str; 8] = ["Scalars", "Optionals", "Packed", "Maps", "Tree", "Legacy", "Value", "Known"];

/// The types whose JSON has a form of its own.
#[derive(Message)]
struct Known {
    #[field(1)]
    at: Option<well_known::Timestamp>,
    #[field(2)]
    took: Option<well_known::Duration>,
    #[field(3)]
    boxed: Option<well_known::Int64Value>,
    #[field(4)]
    mask: Option<well_known::FieldMask>,
    #[field(5)]
    extra: Vec<well_known::Any>,
    #[field(unknown)]
    unknown: tagwire::UnknownFields,
}

/// Runs `$body` with `$owned` and `$borrowed` naming the two forms of the type that `$byte` picks.
macro_rules! with_types {
    ($byte:expr, |$owned:ident, $borrowed:ident| $body:expr) => {{
        use crate::{Known, borrowed_vector_types as b, vector_types as o};
        use tagwire::well_known as w;
        with_types!(@each $byte, $owned, $borrowed, $body,
            0 o::Scalars, b::Scalars<'a>; 1 o::Optionals, b::Optionals<'a>; 2 o::Packed, b::Packed<'a>;
            3 o::Maps, b::Maps<'a>; 4 o::Tree, b::Tree<'a>; 5 o::Legacy, b::Legacy<'a>;
            6 w::Value, w::borrowed::Value<'a>; 7 Known, Known;)
    }};
    (@each $byte:expr, $owned:ident, $borrowed:ident, $body:expr, $($index:literal $o:ty, $b:ty;)*) => {
        match $byte % 8 {
            $($index => {
                type $owned = $o;
                #[allow(dead_code)]
                type $borrowed<'a> = $b;
                $body
            })*
            _ => unreachable!(),
        }
    };
}

fn descriptor(byte: u8) -> MessageDescriptor<'static> {
    with_types!(byte, |Owned, Borrowed| Owned::descriptor())
}

/// Each vector, and some well-known types, with the byte that picks its type.
fn samples() -> Vec<(u8, Vec<u8>)> {
    let files =
        [include_str!("../../fixtures/data/vectors.txt"), include_str!("../../fixtures/data/vectors_random.txt")];
    let vectors = files.into_iter().flat_map(str::lines).filter_map(|line| {
        let [_, name, input, _] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else { return None };
        Some((TYPES.iter().position(|known| *known == name)? as u8, hex::decode(input.replace(' ', "")).ok()?))
    });
    let known = r#"{"at": "2001-02-03T04:05:06.5+01:00", "took": "-0.25s", "boxed": "7", "mask": "a.bC,d",
        "extra": [{"@type": "x/google.protobuf.Duration", "value": "1s"}, {"@type": "x/google.protobuf.Api", "name": "n"}]}"#;
    let parsed = [(6, r#"{"k": [null, true, "s", 1.5e3, {}]}"#), (7, known)]
        .map(|(byte, json)| (byte, tagwire::json::from_str_dynamic(descriptor(byte), json).unwrap().encode_to_vec()));
    vectors.chain(parsed).collect()
}

/// Decodes `input` to both kinds of dynamic message, which must give the same value or the same error.
fn decode_dynamic<'p>(descriptor: MessageDescriptor<'p>, input: &[u8]) -> Option<DynamicMessage<'p>> {
    let arena = tagwire::Arena::new();
    let (owned, borrowed) =
        (DynamicMessage::decode(descriptor, input), DynamicRef::decode_in(descriptor, input, &arena));
    assert_eq!(owned.as_ref().err(), borrowed.as_ref().err());
    let (owned, borrowed) = (owned.ok()?, borrowed.ok()?);
    assert_eq!((owned.encode_to_vec(), format!("{owned:?}")), (borrowed.encode_to_vec(), format!("{borrowed:?}")));
    Some(owned)
}

/// Writes `seeds` to the folder `$SEEDS`, if that is set.
pub fn write_seeds(seeds: Vec<Vec<u8>>) {
    if let Some(folder) = std::env::var_os("SEEDS") {
        for (index, seed) in seeds.iter().enumerate() {
            std::fs::write(std::path::Path::new(&folder).join(format!("seed-{index}")), seed).unwrap();
        }
    }
}

/// Owned, borrowed and dynamic messages agree on the value or on refusing, and encoding again changes nothing.
pub mod binary {
    use super::*;

    pub fn seeds() -> Vec<Vec<u8>> {
        samples().into_iter().map(|(byte, bytes)| [vec![byte], bytes].concat()).collect()
    }

    pub fn check(data: &[u8]) {
        let Some((&byte, input)) = data.split_first() else { return };
        let arena = tagwire::Arena::new();
        with_types!(byte, |Owned, Borrowed| {
            let message = Owned::decode(input).ok();
            let bytes = message.as_ref().map(Message::encode_to_vec);
            assert_eq!(bytes, Borrowed::decode_in(input, &arena).ok().map(|message| message.encode_to_vec()));
            // The earlier message is whatever a part of the input leaves.
            let mut reused = Owned::empty();
            let _ = reused.merge(&input[usize::from(byte / 8).min(input.len())..]);
            assert_eq!(bytes, reused.decode_in_place(input).ok().map(|()| reused.encode_to_vec()));
            let dynamic = decode_dynamic(descriptor(byte), input);
            // The derived `Timestamp` and `Duration` keep no unknown fields, and a dynamic one does.
            if TYPES[usize::from(byte % 8)] != "Known" {
                assert_eq!(bytes, dynamic.map(|message| message.encode_to_vec()));
            }
            if let Some((message, bytes)) = message.zip(bytes) {
                assert_eq!(message.encoded_len(), bytes.len());
                assert_eq!(Owned::decode(&bytes).unwrap().encode_to_vec(), bytes);
            }
        })
    }
}

macro_rules! format_target {
    ($format:ident) => {
        /// Owned, borrowed and dynamic messages agree, and what is printed parses to what prints the same.
        pub mod $format {
            use super::*;
            use tagwire::$format::{from_str, from_str_dynamic, from_str_in, to_string};

            pub fn seeds() -> Vec<Vec<u8>> {
                let print = |(byte, bytes): (u8, Vec<u8>)| {
                    let printed = to_string(&DynamicMessage::decode(descriptor(byte), &bytes).ok()?).ok()?;
                    Some([&[byte], printed.as_bytes()].concat())
                };
                samples().into_iter().filter_map(print).collect()
            }

            pub fn check(data: &[u8]) {
                let Some((&byte, Ok(input))) = data.split_first().map(|(byte, rest)| (byte, str::from_utf8(rest)))
                else {
                    return;
                };
                let arena = tagwire::Arena::new();
                with_types!(byte, |Owned, Borrowed| {
                    let message = from_str::<Owned>(input).ok();
                    let bytes = message.as_ref().map(Message::encode_to_vec);
                    assert_eq!(bytes, from_str_in::<Borrowed>(input, &arena).ok().map(|m| m.encode_to_vec()));
                    assert_eq!(bytes, from_str_dynamic(descriptor(byte), input).ok().map(|m| m.encode_to_vec()));
                    // Text may hold what cannot be parsed back: unknown fields, inside an `Any`.
                    if let Some(printed) = message.and_then(|message| to_string(&message).ok())
                        && (stringify!($format) == "json" || TYPES[usize::from(byte % 8)] != "Known")
                    {
                        assert_eq!(to_string(&from_str::<Owned>(&printed).unwrap()).unwrap(), printed);
                    }
                })
            }
        }
    };
}

format_target!(json);
format_target!(text);

/// A descriptor set is refused or loaded, and all that uses a loaded one gives a result or an error.
pub mod descriptors {
    use super::*;
    use tagwire::reflect::{DescriptorPool, Schema};

    pub fn seeds() -> Vec<Vec<u8>> {
        let set = |byte| Schema::new().message(descriptor(byte)).to_descriptor_set().unwrap().encode_to_vec();
        (0..8).map(set).collect()
    }

    pub fn check(data: &[u8]) {
        let Ok(pool) = DescriptorPool::decode(data) else { return };
        let _ = Schema::new().pool(&pool).to_proto_files();
        for descriptor in pool.messages().take(8) {
            for input in [&b""[..], b"\x08\x01\x12\x02\x08\x01\x1a\x00\x22\x00\x2b\x2c\x30\x07", data] {
                let Some(message) = decode_dynamic(descriptor, input) else { continue };
                assert_eq!(message.encoded_len(), message.encode_to_vec().len());
                let _ =
                    tagwire::json::to_string(&message).map(|json| tagwire::json::from_str_dynamic(descriptor, &json));
                let _ =
                    tagwire::text::to_string(&message).map(|text| tagwire::text::from_str_dynamic(descriptor, &text));
            }
        }
    }
}
