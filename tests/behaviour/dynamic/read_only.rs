//! `DynamicRef`: agreement with `DynamicMessage` on generated input, and what it allocates.

use allocation_counter::measure;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tagwire::reflect::prelude::*;
use tagwire::reflect::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor, Scalar};
use tagwire::schema::Compiler;
use tagwire::well_known::FieldMask;
use tagwire::{Arena, DecodeErrorKind, DecodeOptions, Message, json, text};

use super::limits::wide;
use super::{derived_descriptors, loaded};
use crate::support::{delimited, hex, varint};
use crate::vector_types::Tree;

/// Decodes `bytes` to both kinds of dynamic message, which must give the same value in every way or the same error.
/// Tells whether it was a value.
pub fn assert_same(options: DecodeOptions<'_>, descriptor: MessageDescriptor<'_>, bytes: &[u8]) -> bool {
    let (arena, context) = (Arena::new(), || format!("{descriptor:?} {}", hex::encode(bytes)));
    let (borrowed, owned) =
        (options.decode_dynamic_in(descriptor, bytes, &arena), options.decode_dynamic(descriptor, bytes));
    assert_eq!(borrowed.as_ref().err(), owned.as_ref().err(), "{}", context());
    let (Ok(borrowed), Ok(owned)) = (borrowed, owned) else { return false };
    assert_eq!(borrowed.encode_to_vec(), owned.encode_to_vec(), "{}", context());
    assert_eq!(borrowed.to_dynamic().encode_to_vec(), owned.encode_to_vec(), "{}", context());
    assert_eq!(json::to_string(&borrowed).ok(), json::to_string(&owned).ok(), "{}", context());
    assert_eq!(text::to_string(&borrowed).ok(), text::to_string(&owned).ok(), "{}", context());
    assert_eq!(read_by_key(&(&borrowed).into()), read_by_key(&(&owned).into()), "{}", context());
    true
}

/// All that is in `value`, found by asking for each field, element and key. In text a NaN equals itself.
fn read_by_key(value: &Value<'_>) -> String {
    let show = |value: Option<Value<'_>>| value.map_or("-".into(), |value| read_by_key(&value) + ",");
    let parts: String = match value {
        Value::Message(message) => (0..=message.descriptor_for_type().fields().len())
            .map(|index| show(message.field_value(index)))
            .chain([hex::encode(message.unknown_field_bytes())])
            .collect(),
        Value::List(list) => (0..=list.len()).map(|index| show(list.get(index))).collect(),
        Value::Map(map) => (map.entries().into_iter().map(|(key, _)| key))
            .chain(["".into(), b"\xff".into(), "zz".into(), 1_i32.into(), 1_u64.into(), true.into()])
            .map(|key| format!("{key:?}:{}", show(map.get(&key))))
            .collect(),
        _ => return format!("{value:?}"),
    };
    format!("({parts})")
}

const SCHEMA: &str = r#"
    edition = "2023";
    enum Closed { option features.enum_type = CLOSED; NONE = 0; ONE = 1; NEGATIVE = -1; LARGE = 300; }
    enum Open { ZERO = 0; }
    message Needy { int32 id = 1 [features.field_presence = LEGACY_REQUIRED]; All all = 2; }
    message All {
        oneof spread { All first = 1; string second = 5; All third = 40 [features.message_encoding = DELIMITED]; }
        sint32 bare = 2 [features.field_presence = IMPLICIT];
        string bare_text = 3 [features.field_presence = IMPLICIT, features.utf8_validation = NONE];
        float bare_float = 4 [features.field_presence = IMPLICIT];
        All group = 6 [features.message_encoding = DELIMITED];
        repeated All groups = 7 [features.message_encoding = DELIMITED];
        repeated All list = 8;
        Closed closed = 9;
        repeated Closed closed_list = 10;
        repeated Open open_list = 11;
        map<string, Closed> closed_map = 12 [features.utf8_validation = NONE];
        map<sint64, All> nested_map = 13;
        map<bool, Needy> needy_map = 14;
        repeated string texts = 15 [features.utf8_validation = NONE];
        repeated bytes blobs = 16;
        oneof close { Open kind = 17; bytes blob = 18; }
        Needy needy = 19;
        repeated fixed32 far = 100000;
    }"#;

fn pool() -> DescriptorPool {
    DescriptorPool::new(Compiler::new().source("all.proto", SCHEMA).file("all.proto").compile().unwrap()).unwrap()
}

/// Makes input for a descriptor. `mess` is the chance of each thing that Google's encoders would not write.
struct Generator {
    rng: TestRng,
    mess: f64,
}

impl Generator {
    fn is_odd(&mut self) -> bool {
        self.rng.random_bool(self.mess)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    fn message(&mut self, descriptor: MessageDescriptor<'_>, depth: u32) -> Vec<u8> {
        let share = if depth == 0 { self.pick(&[0.1, 0.5, 0.9]) } else { 2.0 / (2 + descriptor.fields().len()) as f64 };
        let mut records = Vec::new();
        for field in descriptor.fields() {
            let is_set = if field.is_required() { !self.is_odd() } else { depth < 4 && self.rng.random_bool(share) };
            let is_repeated = field.is_list() || field.is_map();
            let count = if is_repeated { self.pick(&[1, 2, 3, if depth == 0 { 25 } else { 1 }]) } else { 1 };
            for _ in 0..usize::from(is_set) * (count + usize::from(self.is_odd())) {
                records.push(self.record(field, depth));
            }
            if is_set && self.is_odd() {
                records.push(hex(self.pick(&["f80701", "fb070801fc07", "0d01000000", "1200", "880001"])));
            }
        }
        for place in 0..records.len() {
            if self.is_odd() {
                let other = self.rng.random_range(0..records.len());
                records.swap(place, other);
            }
        }
        records.concat()
    }

    fn record(&mut self, field: FieldDescriptor<'_>, depth: u32) -> Vec<u8> {
        let (number, kind) = (field.number(), field.kind());
        if let Some(key) = field.map_key() {
            let order =
                if self.is_odd() { self.pick(&[&[][..], &[1], &[2], &[2, 1], &[1, 2, 2], &[1, 3]]) } else { &[1, 2] };
            let part = |&number: &u32| self.tagged(number, if number == 2 { kind } else { Kind::Scalar(key) }, depth);
            return delimited(number, &order.iter().flat_map(part).collect::<Vec<_>>());
        }
        if field.is_list() && kind.is_packable() && self.rng.random() {
            let count = self.pick(&[0, 1, 3, 40]);
            return delimited(number, &(0..count).flat_map(|_| self.value(kind, depth).1).collect::<Vec<_>>());
        }
        match kind {
            Kind::Message(group) if field.is_group() => {
                [tag(number, 3), self.message(group, depth + 1), tag(number, 4)].concat()
            }
            _ => self.tagged(number, kind, depth),
        }
    }

    fn tagged(&mut self, number: u32, kind: Kind<'_>, depth: u32) -> Vec<u8> {
        match self.value(kind, depth) {
            (2, body) => delimited(number, &body),
            (wire, bytes) => [tag(number, wire), bytes].concat(),
        }
    }

    /// The wire type and the bytes of a value.
    fn value(&mut self, kind: Kind<'_>, depth: u32) -> (u32, Vec<u8>) {
        let any = self.rng.next_u64();
        let bits = self.pick(&[0, 1, 2, 1 << 31, 1 << 32, u64::MAX, any, any >> 54]);
        match kind {
            Kind::Message(message) => (2, self.message(message, depth + 1)),
            Kind::Enum(values) if !self.is_odd() => {
                (0, varint(self.pick(&values.values().collect::<Vec<_>>()).number() as u64))
            }
            Kind::Scalar(Scalar::String | Scalar::Bytes) if self.is_odd() && self.is_odd() => (2, b"a\xff".into()),
            Kind::Scalar(Scalar::String | Scalar::Bytes) => {
                let text = self.pick(&["", "a", "é", "a long prefix that many of the keys have in common"]);
                (2, format!("{text}{}", "z".repeat(bits as usize % 3)).into())
            }
            Kind::Scalar(Scalar::Fixed32 | Scalar::Sfixed32 | Scalar::Float) => (5, bits.to_le_bytes()[..4].into()),
            Kind::Scalar(Scalar::Fixed64 | Scalar::Sfixed64 | Scalar::Double) => (1, bits.to_le_bytes().into()),
            _ => (0, varint(bits)),
        }
    }
}

fn tag(number: u32, wire: u32) -> Vec<u8> {
    varint((number << 3 | wire).into())
}

#[test]
fn both_kinds_of_dynamic_message_agree_on_generated_and_damaged_input() {
    let (pool, rng) = (pool(), TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]));
    let (mut generator, mut outcomes) = (Generator { rng, mess: 0.0 }, [0; 2]);
    let rounds = std::env::var("PROPTEST_CASES").map_or(12, |asked| asked.parse().unwrap());
    let types = [pool.message("All").unwrap(); 6].into_iter().chain(derived_descriptors()).chain([wide()]);
    for descriptor in types {
        for round in 0..rounds {
            generator.mess = [0.0, 0.01, 0.05, 0.3][round % 4];
            let (bytes, options) = (generator.message(descriptor, 0), DecodeOptions::new());
            outcomes[usize::from(assert_same(options, descriptor, &bytes))] += 1;
            assert_same(options.max_depth(round % 3), descriptor, &bytes);
            for _ in 0..bytes.len().min(4) {
                let (mut damaged, place) = (bytes.clone(), generator.rng.random_range(0..bytes.len()));
                damaged[place] = generator.pick(&[0, 0x80, 0xff, 0x34, bytes[place] ^ 1, bytes[place] ^ 8]);
                outcomes[usize::from(assert_same(options, descriptor, &damaged))] += 1;
            }
            assert_same(options, descriptor, &bytes[..bytes.len() * round / rounds]);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}

#[test]
fn fields_in_any_order_allocate_nothing_once_the_arena_is_large_enough() {
    let (pool, mut arena) = (pool(), Arena::new());
    // Lists that interleave, a oneof that changes, a zero over a value, unknown fields apart, and keys that repeat.
    let bytes = hex("7a0161 4200 f80701 7a0162 1002 0a00 2a0163 4200 f80702 1000 6a020804 6a00 6a020804 3334");
    let mut decode = || {
        arena.reset();
        DynamicRef::decode_in(pool.message("All").unwrap(), &bytes, &arena).map(drop).unwrap();
    };
    (0..5).for_each(|_| decode());
    assert_eq!(measure(decode).count_total, 0);
    let expected = "2a0163 3334 4200 4200 6a0408001200 6a0408041200 7a0161 7a0162 f80701 f80702";
    assert_eq!(
        DynamicRef::decode_in(pool.message("All").unwrap(), &bytes, &arena).unwrap().encode_to_vec(),
        hex(expected)
    );
}

#[test]
fn strings_are_those_of_the_input_even_beside_a_message_in_pieces() {
    let (pool, bytes, arena) = (pool(), hex("4204 0a00 0a00 4203 2a0162"), Arena::new());
    let message = DynamicRef::decode_in(pool.message("All").unwrap(), &bytes, &arena).unwrap();
    let second = message.get_field("list").unwrap().as_list().unwrap().get(1).unwrap();
    let text = second.as_message().unwrap().get_field("second").unwrap();
    assert!(std::ptr::eq(text.as_str().unwrap().as_bytes(), &bytes[bytes.len() - 1..]));
}

#[test]
fn nested_messages_that_all_come_in_pieces_are_not_read_once_for_each_level() {
    let allocated = |levels| {
        let in_pieces = |inner: Vec<u8>, _| [delimited(2, &inner), delimited(2, b"")].concat();
        let bytes = (0..levels).fold(hex("1a020801").repeat(2000), in_pieces);
        assert!(assert_same(DecodeOptions::new(), loaded("Tree"), &bytes));
        measure(|| _ = DynamicRef::decode_in(loaded("Tree"), &bytes, &Arena::new())).bytes_total
    };
    assert!(allocated(90) < 4 * allocated(1));
}

#[test]
fn the_limits_on_size_and_memory_apply() {
    let (bytes, arena) = (hex("1a00").repeat(1000), Arena::new());
    let refusal = |options: DecodeOptions<'_>| options.decode_dynamic_in(loaded("Tree"), &bytes, &arena).unwrap_err();
    assert_eq!(refusal(DecodeOptions::new().max_size(1999)).kind(), DecodeErrorKind::TooLarge);
    let error = refusal(DecodeOptions::new().max_memory(4000));
    assert_eq!((error.kind(), error.path()), (DecodeErrorKind::TooMuchMemory, "Tree.children"));
}

#[test]
fn it_serves_masks_comparison_and_other_threads() {
    let tree = Tree { value: 1, label: "a".into(), children: vec![Tree::default()], ..Tree::default() };
    let (bytes, arena) = (tree.encode_to_vec(), Arena::new());
    let message = DynamicRef::decode_in(Tree::descriptor(), &bytes, &arena).unwrap();
    std::thread::scope(|scope| _ = scope.spawn(|| assert!(message.eq_dyn(&tree))));
    assert_eq!(format!("{message:?}"), format!("{:?}", tree.as_reflect()));

    let mut target = Tree::default();
    FieldMask::new(["label"]).replace(&message, &mut target).unwrap();
    assert_eq!(target, Tree { label: "a".into(), ..Tree::default() });
    assert_eq!(FieldMask::difference(&message, &target).unwrap().paths, ["children", "value"]);
}
