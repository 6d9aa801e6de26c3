//! The types that people already have in their structs, and the options that they need.

mod beside_others;
mod models;
mod options;
mod refusals;
mod variants;

use std::fmt::Debug;

use tagwire::reflect::{DescriptorPool, DynamicMessage};
use tagwire::schema::Schema;
use tagwire::{DecodeOwned, EncodeOptions, Message, json, text};

use crate::rows::{Row, Visitor, each_row};

/// Asserts that `message` comes back from each format, from a merge, and through a dynamic message.
#[track_caller]
fn assert_round_trips<M: Message + DecodeOwned + Debug + PartialEq>(message: &M) {
    let bytes = message.encode_to_vec();
    assert_eq!(message.encoded_len(), bytes.len());
    assert_eq!(&M::decode(&bytes).unwrap(), message);
    let printed = json::to_string(message).unwrap();
    assert_eq!(&json::from_str::<M>(&printed).unwrap_or_else(|error| panic!("{printed}: {error}")), message);
    let printed = text::to_string(message).unwrap();
    assert_eq!(&text::from_str::<M>(&printed).unwrap_or_else(|error| panic!("{printed}: {error}")), message);
    let dynamic = DynamicMessage::decode(M::descriptor(), &bytes).unwrap();
    assert_eq!(&M::decode(&dynamic.encode_to_vec()).unwrap(), message);
}

/// Asserts that the export of `M` is proto3 and loads, and that `M` is compatible with it.
#[track_caller]
fn assert_exports<M: Message>() {
    let set = Schema::of::<M>().to_descriptor_set().unwrap();
    assert!(set.file.iter().all(|file| file.syntax() == "proto3"), "{}", M::descriptor().full_name());
    let pool = DescriptorPool::decode(&set.encode_to_vec()).unwrap();
    assert_eq!(Schema::of::<M>().breaking_changes(&pool).unwrap(), []);
}

#[test]
fn every_row_round_trips_in_every_shape_and_format() {
    struct RoundTrip;
    impl Visitor for RoundTrip {
        fn visit<R: Row>(&mut self) {
            let mut reused = R::empty();
            for message in R::samples(24) {
                assert_round_trips(&message);
                let bytes = EncodeOptions::new().deterministic(true).encode_to_vec(&message);
                reused.decode_in_place(&bytes).unwrap();
                assert_eq!(reused, message);
                assert_eq!(EncodeOptions::new().deterministic(true).encode_to_vec(&reused), bytes);
            }
        }
    }
    each_row(&mut RoundTrip);
}

#[test]
fn damaged_input_never_panics_and_what_is_accepted_can_be_written() {
    struct Damage;
    impl Visitor for Damage {
        fn visit<R: Row>(&mut self) {
            for bytes in R::samples(3).iter().map(R::encode_to_vec) {
                for (place, mask) in (0..bytes.len()).flat_map(|place| [1, 8, 0x80].map(|mask| (place, mask))) {
                    let mut damaged = bytes.clone();
                    damaged[place] ^= mask;
                    for input in [&damaged[..], &bytes[..place]] {
                        match R::decode(input) {
                            Ok(message) => _ = R::decode(&message.try_encode_to_vec().unwrap()).unwrap(),
                            Err(error) => assert!(error.to_string().starts_with(&*R::descriptor().name()), "{error}"),
                        }
                    }
                }
            }
        }
    }
    each_row(&mut Damage);
}

#[test]
fn every_row_exports_as_proto3_and_is_compatible_with_its_export() {
    struct Export;
    impl Visitor for Export {
        fn visit<R: Row>(&mut self) {
            assert_exports::<R>();
        }
    }
    each_row(&mut Export);
}
