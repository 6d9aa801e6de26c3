//! Deep nesting, amplification and a lying length, against the default limits, for each format and kind of message that
//! limits.rs leaves out: arena structs, dynamic messages, JSON, text and descriptor sets.

use std::fmt::Display;

use allocation_counter::measure;
use tagwire::reflect::{DescriptorPool, DynamicMessage, DynamicRef, Registry};
use tagwire::well_known::Any;
use tagwire::well_known::descriptor::FileDescriptorProto;
use tagwire::{Arena, Message, json, text};
use tagwire_messages::google::rpc::Status;

use crate::borrowed_vector_types as borrowed;
use crate::limits::{Heavy, nested, on_a_2_mib_stack};
use crate::support::{delimited, hex, varint};
use crate::vector_types::{Packed, Scalars, Tree};

#[track_caller]
fn assert_says<M>(result: Result<M, impl Display>, words: &str) {
    let error = result.err().expect("it was accepted").to_string();
    assert!(error.contains(words), "{error}");
}

/// The ways for a `Tree` to hold a `Tree`: the field numbers, and what opens and closes the step in JSON and in text.
const STEPS: [(&[u32], [&str; 2], [&str; 2]); 4] = [
    (&[2], [r#"{"child":"#, "}"], ["child {", "}"]),
    (&[3], [r#"{"children":["#, "]}"], ["children: [{", "}]"]),
    (&[7], [r#"{"branch":"#, "}"], ["branch <", ">"]),
    (&[4, 2], [r#"{"named":{"":"#, "}}"], ["named { value {", "}}"]),
];

#[test]
fn arena_and_dynamic_messages_nest_100_deep() {
    on_a_2_mib_stack(|| {
        let arena = Arena::new();
        for (numbers, ..) in STEPS {
            let input = nested(numbers, 100);
            let expected = Tree::decode(&input).unwrap().encode_to_vec();
            assert_eq!(borrowed::Tree::decode_in(&input, &arena).unwrap().encode_to_vec(), expected);
            assert_eq!(DynamicMessage::decode(Tree::descriptor(), &input).unwrap().clone().encode_to_vec(), expected);
            assert_eq!(DynamicRef::decode_in(Tree::descriptor(), &input, &arena).unwrap().encode_to_vec(), expected);
            for input in [nested(numbers, 101), nested(numbers, 20_000)] {
                assert_says(borrowed::Tree::decode_in(&input, &arena), "max_depth");
                assert_says(DynamicMessage::decode(Tree::descriptor(), &input), "max_depth");
                assert_says(DynamicRef::decode_in(Tree::descriptor(), &input, &arena), "max_depth");
            }
        }
    });
}

/// Checks `$format` on what `$spell` writes for a step that is repeated.
macro_rules! assert_nests_100_deep {
    ($format:ident, $numbers:expr, $spell:expr) => {{
        let (arena, most) = (Arena::new(), 100 / $numbers.len());
        let (input, expected) = ($spell(most), Tree::decode(&nested($numbers, 100)).unwrap());
        assert_eq!($format::from_str::<Tree>(&input).unwrap(), expected);
        let printed = $format::to_string(&expected).unwrap();
        let in_arena: borrowed::Tree = $format::from_str_in(&input, &arena).unwrap();
        assert_eq!($format::to_string(&in_arena).unwrap(), printed);
        let dynamic = $format::from_str_dynamic(Tree::descriptor(), &input).unwrap();
        assert_eq!($format::to_string(&dynamic).unwrap(), printed);
        for input in [$spell(most + 1), $spell(20_000)] {
            assert_says($format::from_str::<Tree>(&input), "max_depth");
            assert_says($format::from_str_in::<borrowed::Tree>(&input, &Arena::new()), "max_depth");
            assert_says($format::from_str_dynamic(Tree::descriptor(), &input), "max_depth");
        }
    }};
}

#[test]
fn json_and_text_nest_100_deep_in_every_kind_of_message() {
    on_a_2_mib_stack(|| {
        for (numbers, in_json, in_text) in STEPS {
            assert_nests_100_deep!(json, numbers, |times| in_json.map(|part| part.repeat(times)).join("{}"));
            assert_nests_100_deep!(text, numbers, |times| in_text.map(|part| part.repeat(times)).concat());
        }
    });
}

#[test]
fn a_descriptor_set_with_deeply_nested_types_is_refused() {
    on_a_2_mib_stack(|| {
        let file = |message: &[u8]| delimited(1, &[delimited(1, b"f"), delimited(4, message)].concat());
        let name = delimited(1, b"M");
        let named = |levels| (1..levels).fold(name.clone(), |inner, _| [name.clone(), delimited(3, &inner)].concat());
        assert_eq!(DescriptorPool::decode(&file(&named(64))).unwrap().messages().count(), 64);
        assert_says(DescriptorPool::decode(&file(&named(99))), "64 parts");
        assert_says(DescriptorPool::decode(&file(&nested(&[3], 20_000))), "the limit is 100 levels");
    });
}

#[test]
fn amplification_in_json_and_text_is_refused_by_default() {
    let elements = ["{}"; 200_000].join(",");
    let (in_json, in_text) = (format!(r#"{{"list":[{elements}]}}"#), format!("list: [{elements}]"));
    let allocated = measure(|| {
        assert_says(json::from_str::<Heavy>(&in_json), "max_memory");
        assert_says(text::from_str::<Heavy>(&in_text), "max_memory");
    });
    // A list that doubles has, for a moment, both its old block and its new one.
    assert!(allocated.bytes_max < 3 * (300 << 20), "{allocated:?}");
}

#[test]
fn amplification_in_an_arena_is_refused_by_default() {
    #[derive(Message, Clone, Copy)]
    struct Heavy<'a> {
        #[field(1)]
        list: &'a [Heavy<'a>],
        #[field(skip)]
        _ballast: Option<[u64; 512]>,
    }

    let (input, arena) = (hex("0a00").repeat(200_000), Arena::new());
    assert_says(Heavy::decode_in(&input, &arena), "max_memory");
    assert!(arena.allocated_bytes() < 300 << 20);
}

#[test]
fn amplification_in_a_descriptor_set_is_refused() {
    let files = (300 << 20) / (size_of::<FileDescriptorProto>() - 2 * 64);
    let input = hex("0a00").repeat(files);
    let allocated = measure(|| assert_says(DescriptorPool::decode(&input), "max_memory"));
    assert!(allocated.bytes_max < 1 << 20, "{allocated:?}");
}

#[test]
fn no_format_allocates_on_the_word_of_a_length_prefix() {
    let lies =
        ["0a", "3a", "62", "7a", "8201", "a206"].map(|tag| [hex(tag), varint((1 << 31) - 1), vec![1; 16]].concat());
    let words = "the length is 2147483647, but 16 bytes are left";
    let allocated = measure(|| {
        for lie in &lies {
            assert_says(borrowed::Packed::decode_in(lie, &Arena::new()), words);
            assert_says(DynamicMessage::decode(Packed::descriptor(), lie), words);
            assert_says(DynamicMessage::decode(Scalars::descriptor(), lie), words);
            assert_says(DynamicRef::decode_in(Packed::descriptor(), lie, &Arena::new()), words);
            assert_says(DescriptorPool::decode(lie), words);
            // JSON and text have no lengths, but they decode the payload of an `Any` to print it.
            let any = [delimited(1, b"x/google.protobuf.Struct"), delimited(2, lie)].concat();
            let any = Any::decode(&any).unwrap();
            assert_says(json::to_string(&any), words);
            assert!(text::to_string(&any).unwrap().contains(r"\377\377\377\377\007"));
        }
    });
    assert!(allocated.bytes_max < 1 << 17, "{allocated:?}");
}

/// A message that holds the next level as an `Any`, and as an extension.
#[derive(Message, Default)]
#[message(package = "t", extensions(10..))]
struct Layer {
    #[field(1, any(Layer))]
    packed: Option<Any>,
    #[field(2)]
    numbers: Vec<u64>,
    #[field(unknown)]
    unknown: tagwire::UnknownFields,
}

#[derive(tagwire::Extension)]
#[extension(extends = Layer, package = "t")]
struct Inner(#[field(10)] Option<Layer>);

#[test]
fn nested_anys_and_extensions_share_one_budget_when_printed() {
    let registry = Registry::new().with_extension::<Inner>().unwrap();
    let any = |name: &str, value: &[u8]| [delimited(1, format!("x/{name}").as_bytes()), delimited(2, value)].concat();
    let core = any("google.protobuf.StringValue", &delimited(1, &[b'a'; 100_000]));
    let layers = |wrap: &dyn Fn(&[u8]) -> Vec<u8>| (0..40).fold(delimited(1, &core), |inner, _| wrap(&inner));
    let only_anys = delimited(1, &(0..90).fold(core.clone(), |inner, _| any("google.protobuf.Any", &inner)));
    let in_anys = layers(&|inner| delimited(1, &any("t.Layer", inner)));
    let with_lists = layers(&|inner| [delimited(1, &any("t.Layer", inner)), delimited(2, &[1; 2500])].concat());
    let in_extensions = layers(&|inner| delimited(10, inner));
    // The message in an `Any` borrows its strings, and an extension copies them.
    for (bytes, fits) in [(only_anys, true), (in_anys, true), (with_lists, false), (in_extensions, false)] {
        let layer = Layer::decode(&bytes).unwrap();
        let in_json = json::PrintOptions::new().registry(&registry);
        let in_text = text::PrintOptions::new().registry(&registry);
        assert!(json::to_string_with(&layer, &in_json).is_ok() && text::to_string_with(&layer, &in_text).is_ok());
        let allocated = measure(|| {
            let kinds = [
                json::to_string_with(&layer, &in_json.max_memory(500_000)).err().map(|error| error.kind()),
                text::to_string_with(&layer, &in_text.max_memory(500_000)).err().map(|error| error.kind()),
            ];
            assert_eq!(kinds, [(!fits).then_some(json::ErrorKind::TooMuchMemory); 2]);
        });
        assert!(allocated.bytes_max < 1_000_000, "{allocated:?}");
    }
}

#[test]
fn the_memory_of_one_any_is_free_again_for_the_next() {
    let any = r#"{"@type":"x/google.protobuf.Value","value":[[1],[2],[3]]}"#;
    let input = format!(r#"{{"details":[{}]}}"#, [any; 200].join(","));
    let status: Status = json::from_str_with(&input, &json::ParseOptions::new().max_memory(50_000)).unwrap();
    assert_eq!(json::to_string_with(&status, &json::PrintOptions::new().max_memory(50_000)).unwrap(), input);
    let printed = text::to_string_with(&status, &text::PrintOptions::new().max_memory(50_000)).unwrap();
    assert_eq!(text::from_str_with(&printed, &text::ParseOptions::new().max_memory(50_000)), Ok(status));
}

#[test]
fn the_message_in_an_any_is_charged_while_it_is_parsed() {
    const LIMIT: usize = 1 << 20;
    let objects = r#"{"":"#.repeat(30) + "0" + &"}".repeat(30);
    for unit in [objects, "[".repeat(45) + "0" + &"]".repeat(45), "0".into(), "null".into()] {
        let input = format!(r#"{{"@type":"/google.protobuf.Value","value":[{}]}}"#, vec![unit; 20_000].join(","));
        let options = json::ParseOptions::new().max_memory(LIMIT);
        let allocated = measure(|| assert_says(json::from_str_with::<Any>(&input, &options), "max_memory"));
        assert!(allocated.bytes_max < LIMIT as u64 * 3 / 2, "{allocated:?}");
    }
}
