//! The vectors in fixtures/data/: inputs, each with what Google's runtime writes after reading it.
//!
//! tests/interop/run checks that the files are up to date, and rewrites them with `UPDATE=1`.

use tagwire::{DecodeOwned, EncodeOptions, Message};
use tagwire_messages::google::cloud::aiplatform::v1::WorkerPoolSpec;
use tagwire_messages::google::cloud::batch::v1alpha::LifecyclePolicy;
use tagwire_messages::google::cloud::tpu::v2alpha1::{ListQueuedResourcesResponse, reservation::Standard};
use tagwire_messages::tensorflow::CleanupAllRequest;

use crate::support::{delimited, hex};
use crate::vector_types::{HashMaps, Legacy, Maps, Optionals, Packed, Scalars, Ticket, Tree, Unpacked};

pub struct Vector {
    pub name: &'static str,
    pub type_name: &'static str,
    /// For an input given in text format, the same as `expected`.
    pub input: Vec<u8>,
    /// `None` if Google's runtime refuses the input.
    pub expected: Option<Vec<u8>>,
}

pub fn all() -> impl Iterator<Item = Vector> {
    let lines = include_str!("../fixtures/data/vectors.txt")
        .lines()
        .chain(include_str!("../fixtures/data/vectors_random.txt").lines());
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let columns: Vec<_> = line.split('|').map(str::trim).collect();
        let [name, type_name, input, expected] = columns[..] else { panic!("not four columns: {line}") };
        let input = hex(if input.starts_with('{') { expected } else { input });
        Vector { name, type_name, input, expected: (expected != "error").then(|| hex(expected)) }
    })
}

pub fn named(name: &str) -> Vector {
    all().find(|vector| vector.name == name).unwrap_or_else(|| panic!("no vector is named {name}"))
}

/// What Google's runtime writes for the vector with this name.
pub fn google(name: &str) -> Vec<u8> {
    named(name).expected.unwrap()
}

/// Calls `function::<M>(vector)`, where `M` is the vector's message.
macro_rules! with_message {
    ($function:ident($vector:expr)) => {
        match $vector.type_name {
            "Legacy" => $function::<Legacy>($vector),
            "Maps" => $function::<Maps>($vector),
            "Optionals" => $function::<Optionals>($vector),
            "Packed" => $function::<Packed>($vector),
            "Scalars" => $function::<Scalars>($vector),
            "Ticket" => $function::<Ticket>($vector),
            "Tree" => $function::<Tree>($vector),
            "Unpacked" => $function::<Unpacked>($vector),
            "CleanupAllRequest" => $function::<CleanupAllRequest>($vector),
            "LifecyclePolicy" => $function::<LifecyclePolicy>($vector),
            "ListQueuedResourcesResponse" => $function::<ListQueuedResourcesResponse>($vector),
            "Reservation.Standard" => $function::<Standard>($vector),
            "WorkerPoolSpec" => $function::<WorkerPoolSpec>($vector),
            other => panic!("no Rust type for {other}"),
        }
    };
}

/// Runs `recode` on every vector, and reports together all whose outcome is not Google's.
pub fn assert_all(recode: impl Fn(&Vector) -> Option<Vec<u8>>) {
    let show = |outcome: &Option<Vec<u8>>| outcome.as_ref().map_or("an error".into(), hex::encode);
    let faults: Vec<_> = all()
        .map(|vector| (recode(&vector), vector))
        .filter(|(ours, vector)| *ours != vector.expected)
        .map(|(ours, vector)| format!("{}: got {}, expected {}", vector.name, show(&ours), show(&vector.expected)))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(all().count() > 150);
}

#[test]
fn decoding_then_encoding_agrees_with_google() {
    fn recode<M: Message + DecodeOwned>(vector: &Vector) -> Option<Vec<u8>> {
        let message = M::decode(&vector.input).ok()?;
        let bytes = message.encode_to_vec();
        assert_eq!(message.encoded_len(), bytes.len(), "{}", vector.name);
        Some(bytes)
    }
    assert_all(|vector| with_message!(recode(vector)));
}

/// With more input after it, a message is read by the wide loads that the end of the input rules out.
#[test]
fn a_message_in_the_middle_of_the_input_decodes_the_same() {
    #[derive(Message)]
    struct Padded<M> {
        #[field(1)]
        inner: M,
        #[field(2)]
        padding: Vec<u8>,
    }
    fn recode<M: Message + DecodeOwned>(vector: &Vector) -> Option<Vec<u8>>
    where
        Padded<M>: Message + DecodeOwned,
    {
        let input = [delimited(1, &vector.input), delimited(2, &[0x01; 100])].concat();
        Some(Padded::<M>::decode(&input).ok()?.inner.encode_to_vec())
    }
    assert_all(|vector| with_message!(recode(vector)));
}

#[test]
fn merge_from_into_an_empty_message_copies_everything() {
    fn copy<M: Message + DecodeOwned>(vector: &Vector) -> Option<Vec<u8>> {
        let mut message = M::empty();
        message.merge_from(&M::decode(&vector.input).ok()?);
        Some(message.encode_to_vec())
    }
    assert_all(|vector| with_message!(copy(vector)));
}

#[test]
fn deterministic_output_sorts_hash_maps_as_google_does() {
    let mut longest = 0;
    for vector in all().filter(|vector| vector.type_name == "Maps") {
        let maps = HashMaps::decode(&vector.input).ok();
        longest = longest.max(maps.as_ref().map_or(0, |maps| maps.sint32.len()));
        let bytes = maps.map(|maps| EncodeOptions::new().deterministic(true).encode_to_vec(&maps));
        assert_eq!(bytes, vector.expected, "{}", vector.name);
    }
    assert!(longest > 1, "no vector has anything to sort");
}
