//! The Rust form of every public method that Google's Java API documents for five types, one file for each.
//!
//! Comments give the Java names, and docs/java.md the table. The methods that every Java message or builder has are
//! tested by the two macros here, which each file runs on its own type.

use tagwire::UnknownFields;

use crate::support::hex;

/// Field 100, which none of the five types declares.
fn unknown(value: u8) -> UnknownFields {
    UnknownFields::from_bytes(&hex(&format!("a006{value:02x}"))).unwrap()
}

/// Tests the methods of every Java message. `sample()` must be the message of the vector `$vector`.
macro_rules! message_methods {
    ($message:ident, $builder:ident, $vector:literal) => {
        mod as_any_message {
            use std::hash::{BuildHasher, RandomState};

            use tagwire::reflect::Registry;
            use tagwire::wire::{CodedReader, CodedWriter};
            use tagwire::{Bytes, DecodeOptions, DecodeOwned, Message};

            use super::{sample, $builder, $message};
            use crate::java_api::unknown;
            use crate::support::{assert_codec, varint};
            use crate::vectors::google;

            fn framed() -> Vec<u8> {
                [varint(google($vector).len() as u64), google($vector)].concat()
            }

            #[test]
            fn parses_from_every_source() {
                let (bytes, mut rest) = (google($vector), $message::empty());
                let parsed = [
                    $message::decode(&bytes), // parseFrom(byte[]), parseFrom(ByteBuffer)
                    $message::decode_shared(Bytes::from(bytes.clone())), // parseFrom(ByteString)
                    $message::read_from(&bytes[..]), // parseFrom(InputStream)
                    $message::read_delimited_from(&mut &framed()[..]).map(Option::unwrap), // parseDelimitedFrom
                    CodedReader::new(&bytes).merge_rest(&mut rest).map(|()| rest), // parseFrom(CodedInputStream)
                    CodedReader::new(&framed()).read_message(), // CodedInputStream.readMessage
                ];
                assert_eq!(parsed, [(); 6].map(|()| Ok(sample())));
            }

            /// The same overloads with an `ExtensionRegistryLite`.
            #[test]
            fn parses_with_a_registry() {
                let (bytes, registry) = (google($vector), Registry::new());
                let options = DecodeOptions::new().registry(&registry);
                let parsed = [
                    options.decode(&bytes),
                    options.decode_shared(Bytes::from(bytes.clone())),
                    options.read_from(&bytes[..]),
                    options.read_delimited_from(&mut &framed()[..]).map(Option::unwrap),
                ];
                assert_eq!(parsed, [(); 4].map(|()| Ok(sample())));
            }

            /// parser, getParserForType, Parser.parsePartialFrom
            #[test]
            fn generic_code_is_the_parser() {
                fn parse_like<M: Message + DecodeOwned>(_: &M, bytes: &[u8]) -> M {
                    M::decode(bytes).unwrap()
                }
                assert_eq!(parse_like($message::default_instance(), &google($vector)), sample());
            }

            /// writeTo, getSerializedSize
            #[test]
            fn writes_the_bytes_of_google() {
                assert_codec(&sample(), &google($vector));
                let mut writer = CodedWriter::new(Vec::new());
                writer.write_message(&sample()).unwrap();
                assert_eq!(writer.into_inner(), framed());
            }

            /// equals, hashCode
            #[test]
            fn equal_messages_hash_alike_and_unknown_fields_count() {
                let hasher = RandomState::new();
                let decoded = $message::decode(&google($vector)).unwrap();
                assert_eq!(hasher.hash_one(&decoded), hasher.hash_one(sample()));
                for other in [$message::default(), $message { unknown: unknown(1), ..sample() }] {
                    assert_ne!(other, decoded);
                    assert_ne!(hasher.hash_one(&other), hasher.hash_one(&decoded));
                }
            }

            /// getUnknownFields
            #[test]
            fn keeps_unknown_fields() {
                let bytes = [&google($vector), unknown(1).as_bytes()].concat();
                assert_codec(&$message { unknown: unknown(1), ..sample() }, &bytes);
            }

            /// newBuilder, newBuilder(prototype), toBuilder, isInitialized
            #[test]
            fn starts_builders() {
                assert_eq!($message::builder().build(), $message::default());
                assert_eq!($builder::from(sample()).build(), sample());
                assert_eq!(sample().to_builder().build(), sample());
                assert!(sample().is_initialized());
            }
        }
    };
}

/// Tests the methods of every Java builder, and the descriptor. `sample()` must be the message of the vector `$vector`.
macro_rules! builder_methods {
    ($message:ident, $full_name:literal, $vector:literal) => {
        mod as_any_builder {
            use tagwire::reflect::prelude::*;
            use tagwire::reflect::{ReflectErrorKind, Registry};
            use tagwire::well_known::Timestamp;
            use tagwire::{DecodeOptions, Message};

            use super::{sample, $message};
            use crate::java_api::unknown;
            use crate::vectors::google;

            /// build, buildPartial, isInitialized, clone, clear
            #[test]
            fn builds_clones_and_clears() {
                let builder = sample().to_builder();
                assert!(builder.is_initialized());
                assert_eq!(builder.clone().try_build().unwrap(), sample());
                assert_eq!(builder.clone().set_unknown_fields(unknown(1)).clear().build(), $message::default());
                assert_eq!(builder.build(), sample());
            }

            #[test]
            fn merges_from_every_source() {
                let (bytes, registry) = (google($vector), Registry::new());
                let twice = $message::decode(&bytes.repeat(2)).unwrap();
                let builder = || sample().to_builder();

                // mergeFrom(the same type)
                assert_eq!(builder().merge_from(&sample()).build(), twice);
                // mergeFrom(CodedInputStream, ExtensionRegistryLite)
                assert_eq!(builder().merge(&bytes).unwrap().build(), twice);
                let mut with_registry = builder();
                DecodeOptions::new().registry(&registry).merge(&mut *with_registry, &bytes).unwrap();
                assert_eq!(with_registry.build(), twice);
                // mergeFrom(Message)
                let mut reflected = builder();
                reflected.merge_from_dyn(&DynamicMessage::decode($message::descriptor(), &bytes).unwrap()).unwrap();
                assert!(reflected.merge_from_dyn(&Timestamp::default()).is_err());
                assert_eq!(reflected.build(), twice);
            }

            /// setUnknownFields, mergeUnknownFields
            #[test]
            fn sets_and_merges_unknown_fields() {
                let builder = $message::builder().set_unknown_fields(unknown(1)).set_unknown_fields(unknown(2));
                let expected = [unknown(2).as_bytes(), unknown(3).as_bytes()].concat();
                assert_eq!(builder.merge_unknown_fields(&unknown(3)).encode_to_vec(), expected);
            }

            /// getDescriptor, getDefaultInstance, and get…ForType and newBuilderForType through a `dyn` message
            #[test]
            fn knows_its_type() {
                assert_eq!($message::descriptor().full_name(), $full_name);
                assert_eq!($message::default_instance(), &$message::default());

                let builder = sample().to_builder();
                let erased: &dyn Reflect = &*builder;
                assert_eq!(erased.descriptor_for_type(), $message::descriptor());
                assert!(erased.default_instance_for_type().eq_dyn($message::default_instance()));
                let mut fresh = erased.new_for_type();
                fresh.merge_from_dyn(erased).unwrap();
                assert_eq!(fresh.encode_to_vec(), google($vector));
            }

            /// getField, setField, clearField
            #[test]
            fn copies_and_clears_every_field_by_descriptor() {
                let (original, mut builder) = (sample(), $message::builder());
                for (field, value) in original.present_fields() {
                    builder.set_field(field, &value).unwrap();
                    assert_eq!(builder.get_field(field).unwrap(), value);
                }
                assert_eq!(*builder, original);
                for field in $message::descriptor().fields() {
                    builder.clear_field(field).unwrap();
                }
                assert_eq!(builder.build(), $message::default());
            }

            /// Where Java's setField, addRepeatedField, setRepeatedField and clearOneof throw.
            #[test]
            fn reflection_refuses_what_does_not_fit_and_changes_nothing() {
                let mut builder = sample().to_builder();
                let foreign = Timestamp::descriptor().field_by_number(1).unwrap();
                assert_eq!(builder.clear_field(foreign).unwrap_err().kind(), ReflectErrorKind::ForeignDescriptor);
                assert_eq!(builder.clear_oneof("absent").unwrap_err().kind(), ReflectErrorKind::NotFound);
                let errors = [
                    builder.set_field(1, 0.5),
                    builder.add_repeated_field(1, 0.5),
                    builder.set_repeated_field(1, 0, 0.5),
                ];
                assert_eq!(errors.map(|error| error.unwrap_err().kind()), [ReflectErrorKind::WrongType; 3]);
                assert_eq!(builder.build(), sample());
            }
        }
    };
}

mod cleanup_all_request;
mod lifecycle_policy;
mod list_queued_resources_response;
mod reservation_standard;
mod worker_pool_spec;
