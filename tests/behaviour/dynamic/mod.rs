//! Dynamic messages: Google's vectors, limits and conversions, and agreement with owned and borrowed structs.

mod limits;
pub mod read_only;
mod strings;

use proptest::prelude::*;
use tagwire::reflect::prelude::*;
use tagwire::reflect::{DescriptorPool, MessageDescriptor, ReflectErrorKind};
use tagwire::schema::Schema;
use tagwire::{Arena, DecodeError, DecodeErrorKind, DecodeOptions, EncodeOptions, Message};
use tagwire_messages::google::cloud::aiplatform::v1::WorkerPoolSpec;
use tagwire_messages::google::cloud::batch::v1alpha::LifecyclePolicy;
use tagwire_messages::google::cloud::tpu::v2alpha1::{ListQueuedResourcesResponse, reservation::Standard};
use tagwire_messages::tensorflow::CleanupAllRequest;

use crate::borrowed_vector_types as borrowed;
use crate::properties::{config, damaged};
use crate::support::{delimited, hex};
use crate::vector_types::{HashMaps, Legacy, Maps, Optionals, Packed, Scalars, Ticket, Tree, Unpacked};
use crate::vectors::{self, assert_all};

fn derived_descriptors() -> [MessageDescriptor<'static>; 13] {
    [
        CleanupAllRequest::descriptor(),
        LifecyclePolicy::descriptor(),
        ListQueuedResourcesResponse::descriptor(),
        Standard::descriptor(),
        WorkerPoolSpec::descriptor(),
        Legacy::descriptor(),
        Maps::descriptor(),
        Optionals::descriptor(),
        Packed::descriptor(),
        Scalars::descriptor(),
        Ticket::descriptor(),
        Tree::descriptor(),
        Unpacked::descriptor(),
    ]
}

/// The vectors' schemas, loaded from a descriptor set.
fn pool() -> &'static DescriptorPool {
    static POOL: std::sync::LazyLock<DescriptorPool> = std::sync::LazyLock::new(|| {
        let schema = derived_descriptors().into_iter().fold(Schema::new(), Schema::message);
        DescriptorPool::new(schema.to_descriptor_set().unwrap()).unwrap()
    });
    &POOL
}

fn loaded(name: &str) -> MessageDescriptor<'static> {
    pool().message(&derived(name).full_name()).unwrap()
}

fn derived(name: &str) -> MessageDescriptor<'static> {
    derived_descriptors().into_iter().find(|descriptor| descriptor.name_in_package() == name).unwrap()
}

fn recode(descriptor: MessageDescriptor<'_>, bytes: &[u8]) -> Result<Vec<u8>, DecodeError> {
    read_only::assert_same(DecodeOptions::new(), descriptor, bytes);
    let message = DynamicMessage::decode(descriptor, bytes)?;
    let bytes = message.encode_to_vec();
    assert_eq!(message.encoded_len(), bytes.len());
    Ok(bytes)
}

#[test]
fn a_loaded_type_agrees_with_google() {
    assert_all(|vector| recode(loaded(vector.type_name), &vector.input).ok());
}

#[test]
fn a_derived_descriptor_agrees_with_google() {
    assert_all(|vector| recode(derived(vector.type_name), &vector.input).ok());
}

/// Decodes `bytes` as each type in every way. All must give the same value and bytes, or the same error.
fn assert_all_agree(bytes: &[u8]) {
    let arena = Arena::new();
    macro_rules! agree {
        ($($name:ident)*) => {$({
            let owned = $name::decode(bytes);
            let expected = owned.as_ref().map(Message::encode_to_vec).map_err(Clone::clone);
            let context = format!("{} {}", stringify!($name), hex::encode(bytes));
            let in_arena = borrowed::$name::decode_in(bytes, &arena);
            assert_eq!(in_arena.as_ref().map(Message::encode_to_vec).map_err(Clone::clone), expected, "{context}");
            assert_eq!(recode($name::descriptor(), bytes), expected, "{context}");
            assert_eq!(recode(loaded(stringify!($name)), bytes), expected, "{context}");
            if let (Ok(owned), Ok(in_arena)) = (owned, in_arena) {
                // Compared as text, in which a NaN equals itself.
                let shown = format!("{:?}", DynamicMessage::decode(loaded(stringify!($name)), bytes).unwrap());
                assert_eq!(format!("{:?}", owned.as_reflect()), shown, "{context}");
                assert_eq!(format!("{:?}", in_arena.as_reflect()), shown, "{context}");

                let (mut copy, dynamic) = ($name::empty(), DynamicMessage::from_message(&in_arena).unwrap());
                copy.merge_from_dyn(&dynamic).unwrap();
                assert_eq!(Ok(copy.encode_to_vec()), expected, "{context}");
            }
        })*};
    }
    agree!(Legacy Maps Optionals Packed Scalars Ticket Tree Unpacked);
}

#[test]
fn owned_borrowed_and_dynamic_agree_on_every_vector_read_as_every_type() {
    vectors::all().for_each(|vector| assert_all_agree(&vector.input));
}

#[test]
fn owned_borrowed_and_dynamic_agree_on_a_run_that_ends_in_a_bare_tag() {
    for bytes in ["3a03120161 3a", "1001 10", "1a00 1a", "3334 33", "7a00 7a"] {
        assert_all_agree(&hex(bytes));
    }
}

#[test]
fn an_unlisted_number_does_not_count_in_the_index_of_a_path() {
    let bytes = hex("1001 1002 1083");
    assert_eq!(Legacy::decode(&bytes).unwrap_err().path(), "Legacy.sizes[1]");
    assert_all_agree(&bytes);
}

#[test]
fn encoders_that_can_fail_refuse_an_unset_required_field_as_for_a_struct() {
    let legacy = Legacy::builder().add_tickets(Ticket::builder().set_id(1)).add_tickets(Ticket::default()).build();
    let (dynamic, mut output) = (DynamicMessage::from_message(&legacy).unwrap(), Vec::new());
    let error = dynamic.try_encode_to_vec().unwrap_err();
    assert_eq!((error.path(), &error), ("Legacy.tickets[1].id", &legacy.try_encode_to_vec().unwrap_err()));
    assert_eq!(dynamic.encode(&mut output), Err(error));
    assert!(dynamic.write_to(&mut output).is_err() && dynamic.write_delimited_to(&mut output).is_err());
    assert!(output.is_empty());

    let (partial, bytes) = (EncodeOptions::new().partial(true), hex("42020801 4200"));
    partial.encode_dynamic(&dynamic, &mut output).unwrap();
    partial.write_dynamic(&dynamic, &mut output).unwrap();
    partial.write_delimited_dynamic(&dynamic, &mut output).unwrap();
    assert_eq!(output, [&bytes[..], &bytes, &[6], &bytes].concat());
    assert_eq!(dynamic.encode_to_vec(), bytes);
}

#[test]
fn a_padded_tag_of_zero_is_reported_where_it_starts() {
    let bytes = hex("7a00 8000 0801");
    assert_eq!(Scalars::decode(&bytes).unwrap_err().offset(), 2);
    assert_all_agree(&bytes);
}

#[test]
fn a_path_shows_a_bool_key_as_a_bool() {
    let bytes = hex("5a04 0801 1080");
    assert_eq!(Maps::decode(&bytes).unwrap_err().path(), "Maps.bool[true]");
    assert_all_agree(&bytes);
}

#[test]
fn every_key_of_every_kind_of_map_is_found() {
    let mut found = std::collections::BTreeSet::new();
    for bytes in vectors::all().filter(|vector| vector.type_name == "Maps").filter_map(|vector| vector.expected) {
        let (arena, dynamic) = (Arena::new(), DynamicMessage::decode(loaded("Maps"), &bytes).unwrap());
        let (sorted, hashed) = (Maps::decode(&bytes).unwrap(), HashMaps::decode(&bytes).unwrap());
        let in_arena = borrowed::Maps::decode_in(&bytes, &arena).unwrap();
        let messages: [&dyn Reflect; 4] = [&dynamic, &sorted, &hashed, &in_arena];
        for (field, value) in messages.into_iter().flat_map(|message| message.present_fields()) {
            let map = value.as_map().unwrap();
            for (key, value) in map.entries() {
                assert_eq!(format!("{:?}", map.get(&key)), format!("{:?}", Some(value)), "{field:?}[{key:?}]");
            }
            found.insert(field.number());
        }
    }
    assert_eq!(found.len(), Maps::descriptor().fields().len());
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn owned_borrowed_and_dynamic_agree_on_damaged_input(first in damaged(), second in proptest::option::of(damaged())) {
        assert_all_agree(&[first, second.unwrap_or_default()].concat());
    }
}

#[test]
fn the_limits_are_those_of_a_struct() {
    let both = |options: DecodeOptions<'_>, bytes: &[u8]| {
        let dynamic = options.decode_dynamic(loaded("Tree"), bytes).map(drop).map_err(|error| error.kind());
        assert_eq!(dynamic, options.decode::<Tree>(bytes).map(drop).map_err(|error| error.kind()));
        let in_arena = options.decode_dynamic_in(loaded("Tree"), bytes, &Arena::new()).map(drop);
        assert_eq!(in_arena.map_err(|error| error.kind()), dynamic);
        dynamic
    };
    let nested = |depth| (0..depth).fold(Vec::new(), |inner, _| delimited(2, &inner));
    let defaults = DecodeOptions::new();
    assert_eq!(both(defaults, &nested(100)), Ok(()));
    assert_eq!(both(defaults, &nested(101)), Err(DecodeErrorKind::TooDeep));
    assert_eq!(both(defaults.max_depth(101), &nested(101)), Ok(()));
    assert_eq!(both(defaults, &hex("7b").repeat(100_000)), Err(DecodeErrorKind::TooDeep));
    assert_eq!(both(defaults.max_size(3), &nested(2)), Err(DecodeErrorKind::TooLarge));

    let keys: Vec<u8> = (0..1000).flat_map(|key| delimited(4, &delimited(1, key.to_string().as_bytes()))).collect();
    for amplifying in [hex("1a00").repeat(1000), keys, nested(100)] {
        assert_eq!(both(defaults, &amplifying), Ok(()));
        assert_eq!(both(defaults.max_memory(4000), &amplifying), Err(DecodeErrorKind::TooMuchMemory));
    }
}

#[test]
fn a_required_field_may_come_in_a_later_piece() {
    let mut legacy = DynamicMessage::new(loaded("Legacy"));
    let error = legacy.merge(&hex("3a03 120161")).unwrap_err();
    assert_eq!((error.kind(), error.path()), (DecodeErrorKind::MissingField, "Legacy.ticket.id"));
    assert_eq!(legacy.missing_field().unwrap().path(), "Legacy.ticket.id");
    legacy.merge(&hex("3a00 3a020801")).unwrap();
    assert!(legacy.is_initialized());
    assert_eq!(legacy.encode_to_vec(), hex("3a05 0801 120161"));
}

#[test]
fn a_loaded_and_a_derived_type_of_one_name_convert_but_do_not_share_descriptors() {
    let tree = Tree { value: 1, children: vec![Tree::default()], ..Tree::default() };
    let mut dynamic = DynamicMessage::new(loaded("Tree"));
    dynamic.set_field("child", &tree).unwrap();
    assert_eq!(dynamic.to_message::<Tree>().unwrap().child.as_deref(), Some(&tree));
    assert_eq!(dynamic.to_message::<Maps>().unwrap_err().kind(), ReflectErrorKind::WrongType);

    let derived_field = Tree::descriptor().field(0).unwrap();
    assert_eq!(dynamic.get_field(derived_field).unwrap_err().kind(), ReflectErrorKind::ForeignDescriptor);
    dynamic.clear();
    assert_eq!(dynamic, DynamicMessage::new(Tree::descriptor()));
}

#[test]
fn every_way_to_write_gives_the_same_bytes() {
    let bytes = vectors::google("scalars_highest");
    let message = DynamicMessage::decode(loaded("Scalars"), &bytes).unwrap();
    let mut output = Vec::new();
    message.encode(&mut output).unwrap();
    message.write_to(&mut output).unwrap();
    assert_eq!(output, bytes.repeat(2));
    assert_eq!(message.encode(&mut &mut [0; 4][..]).unwrap_err().encoded_len(), bytes.len());

    let mut framed = Vec::new();
    message.write_delimited_to(&mut framed).unwrap();
    assert_eq!(framed, delimited(1, &bytes)[1..]);
    let (stream, options) = (&mut &framed[..], DecodeOptions::new());
    assert_eq!(options.read_delimited_dynamic(loaded("Scalars"), stream), Ok(Some(message)));
    assert_eq!(options.read_delimited_dynamic(loaded("Scalars"), stream), Ok(None));
}

/// The pool of one file, which is written in text format.
fn pool_of(file: &str) -> DescriptorPool {
    DescriptorPool::new(tagwire::text::from_str(&format!("file {{ name: 'a.proto' {file} }}")).unwrap()).unwrap()
}
