//! fixtures/data/text_vectors.txt, on derived, borrowed and dynamic messages; and laws on damaged copies of its inputs.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tagwire::reflect::{DynamicMessage, Reflect, Registry};
use tagwire::text::{self, FromText, ParseOptions, PrintOptions};
use tagwire::{Arena, Message};

use crate::properties::config;
use crate::vector_types::{Legacy, Maps, Optionals, Packed, Scalars, Tree};
use crate::{borrowed_vector_types as borrowed, case_types, extensions};

#[derive(Clone, Debug)]
struct Vector {
    type_name: &'static str,
    input: String,
    /// The bytes in hex, and the text on one line.
    expected: Option<(String, String)>,
}

fn vectors() -> Vec<Vector> {
    let lines = include_str!("../../fixtures/data/text_vectors.txt").lines();
    let vectors = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let columns: Vec<_> = line.split('|').map(str::trim).collect();
        let [type_name, input, bytes, printed] = columns[..] else { panic!("not four columns: {line}") };
        let expected = (bytes != "error").then(|| (bytes.into(), printed.into()));
        Vector { type_name, input: input.replace('␤', "\n"), expected }
    });
    vectors.collect()
}

fn registry() -> Registry<'static> {
    let scalars = extensions::registry().with_message::<Scalars>().with_message::<Optionals>().with_message::<Packed>();
    let nested = scalars.with_message::<Maps>().with_message::<Tree>().with_message::<Legacy>();
    nested.with_message::<case_types::Known>().with_message::<case_types::Point>()
}

type Outcome = Result<(String, String), text::Error>;

fn outcome(message: &dyn Reflect, bytes: Vec<u8>, registry: &Registry<'_>) -> Outcome {
    // protoc does not expand an Any.
    let options = PrintOptions::new().registry(registry).single_line(true).expand_any(false);
    Ok((hex::encode(bytes), text::to_string_with(message, &options)?))
}

fn parse<'de, M: FromText<'de>>(input: &'de str, arena: &'de Arena) -> Outcome {
    let registry = registry();
    let message: M = text::from_str_in_with(input, arena, &ParseOptions::new().registry(&registry))?;
    outcome(&message, message.encode_to_vec(), &registry)
}

fn parse_dynamic<'r>(name: &str, input: &str, registry: &'r Registry<'r>) -> Result<DynamicMessage<'r>, text::Error> {
    text::from_str_dynamic_with(registry.message(name).unwrap(), input, &ParseOptions::new().registry(registry))
}

/// What each sort of message of this type makes of `input`.
fn outcomes(type_name: &str, input: &str) -> Vec<Outcome> {
    let (arena, registry) = (&Arena::new(), registry());
    let mut outcomes = match type_name {
        "vectors.Scalars" => vec![parse::<Scalars>(input, arena), parse::<borrowed::Scalars>(input, arena)],
        "vectors.Optionals" => vec![parse::<Optionals>(input, arena), parse::<borrowed::Optionals>(input, arena)],
        "vectors.Packed" => vec![parse::<Packed>(input, arena), parse::<borrowed::Packed>(input, arena)],
        "vectors.Maps" => vec![parse::<Maps>(input, arena), parse::<borrowed::Maps>(input, arena)],
        "vectors.Tree" => vec![parse::<Tree>(input, arena), parse::<borrowed::Tree>(input, arena)],
        "vectors.Legacy" => vec![parse::<Legacy>(input, arena), parse::<borrowed::Legacy>(input, arena)],
        "ext.Base" => vec![parse::<extensions::Base>(input, arena)],
        "ext.Set" => vec![parse::<extensions::Set>(input, arena)],
        "cases.Known" => vec![parse::<case_types::Known>(input, arena)],
        other => panic!("no Rust type for {other}"),
    };
    let dynamic = parse_dynamic(type_name, input, &registry);
    outcomes.push(dynamic.and_then(|message| outcome(&message, message.encode_to_vec(), &registry)));
    outcomes
}

#[test]
fn every_sort_of_message_parses_and_prints_as_protoc_does() {
    let mut faults = Vec::new();
    for Vector { type_name, input, expected } in vectors() {
        let wrong = outcomes(type_name, &input).into_iter().filter(|ours| ours.as_ref().ok() != expected.as_ref());
        faults.extend(wrong.map(|ours| format!("{input}\n  got {ours:?}\n  expected {expected:?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_bom_and_other_line_ends_change_nothing() {
    for Vector { type_name, input, .. } in vectors().into_iter().filter(|vector| vector.expected.is_some()) {
        for line_end in ["\r\n", "\r", "\n\n\t\x0b\x0c "] {
            let variant = format!("\u{feff}# a header\n{input}\n").replace('\n', line_end);
            assert_eq!(outcomes(type_name, &variant), outcomes(type_name, &input), "{variant:?}");
        }
    }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn any_text_gives_one_error_or_a_message_that_prints_and_reads_back(
        vector in select(vectors()),
        edits in prop::collection::vec((any::<Index>(), 0..3_usize, r#"[]\[{}<>:,;'"\\#\n .0x9é\x00-]{0,2}"#), 1..3),
    ) {
        let mut characters: Vec<char> = vector.input.chars().collect();
        for (place, removed, added) in edits {
            let at = place.index(characters.len() + 1);
            characters.splice(at..characters.len().min(at + removed), added.chars());
        }
        let (input, registry) = (String::from_iter(characters), registry());
        let outcomes = outcomes(vector.type_name, &input);
        prop_assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{input:?}: {outcomes:#?}");
        if let Ok(message) = parse_dynamic(vector.type_name, &input, &registry) {
            let print = |message| text::to_string_with(message, &PrintOptions::new().registry(&registry)).unwrap();
            let again = parse_dynamic(vector.type_name, &print(&message), &registry).unwrap();
            prop_assert_eq!(print(&again), print(&message));
        }
    }

    #[test]
    fn floats_read_back_bit_for_bit(float in any::<f32>(), double in any::<f64>()) {
        let message = Optionals { float: Some(float), double: Some(double), ..Optionals::default() };
        let again: Optionals = text::from_str(&text::to_string(&message).unwrap()).unwrap();
        prop_assert_eq!(again.encode_to_vec(), message.encode_to_vec());
    }
}
