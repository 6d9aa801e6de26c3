//! fixtures/data/vectors_json.txt: JSON inputs, each with the bytes and the JSON that Google's runtime makes of it.

use serde_json::Value;
use tagwire::json::{self, Error, FromJson, ParseOptions, PrintOptions};
use tagwire::reflect::{Reflect, Registry};
use tagwire::{Arena, Message};

use crate::borrowed_vector_types as borrowed;
use crate::case_types::{Known, Point};
use crate::vector_types::{Legacy, Maps, Optionals, Packed, Scalars, Tree};

struct Vector {
    input: &'static str,
    /// The bytes in hex, and the JSON. `None` if Google's runtime refuses the input.
    expected: Option<(String, Value)>,
    registry: Registry<'static>,
}

impl Vector {
    #[track_caller]
    fn check<M: Reflect>(&self, parsed: Result<M, Error>, encode: fn(&M) -> Vec<u8>) {
        let outcome = parsed.map(|message| {
            let printed = json::to_string_with(&message, &PrintOptions::new().registry(&self.registry)).unwrap();
            (hex::encode(encode(&message)), serde_json::from_str(&printed).unwrap())
        });
        assert_eq!(outcome.as_ref().ok(), self.expected.as_ref(), "{}: {outcome:?}", self.input);
    }

    fn check_owned_and_dynamic<M: for<'de> FromJson<'de>>(&self) {
        let options = ParseOptions::new().registry(&self.registry);
        self.check(json::from_str_with::<M>(self.input, &options), M::encode_to_vec);
        let dynamic = json::from_str_dynamic_with(M::descriptor(), self.input, &options);
        self.check(dynamic, |message| message.encode_to_vec());
    }
}

#[test]
fn owned_borrowed_and_dynamic_messages_agree_with_google() {
    let lines = include_str!("../../fixtures/data/vectors_json.txt").lines();
    let lines: Vec<_> = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert!(lines.len() > 150);
    for line in lines {
        let columns: Vec<_> = line.split(" | ").collect();
        let expected = match columns[2..] {
            ["error"] => None,
            [hex, printed] => Some((hex.into(), serde_json::from_str(printed).unwrap())),
            _ => panic!("no outcome: {line}"),
        };
        let registry = Registry::new().with_message::<Known>().with_message::<Point>();
        let vector = Vector { input: columns[1], expected, registry };
        let arena = Arena::new();
        macro_rules! by_name {
            ($($name:ident)*) => {
                match columns[0] {
                    $(stringify!($name) => {
                        vector.check_owned_and_dynamic::<$name>();
                        vector.check(json::from_str_in::<borrowed::$name>(vector.input, &arena), Message::encode_to_vec);
                    })*
                    "Known" => vector.check_owned_and_dynamic::<Known>(),
                    other => panic!("no Rust type for {other}"),
                }
            };
        }
        by_name!(Legacy Maps Optionals Packed Scalars Tree);
    }
}
