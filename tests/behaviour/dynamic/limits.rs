//! Dynamic messages and the walks of reflection on input that is wide, out of order, amplifying or deep.

use std::collections::BTreeMap;

use allocation_counter::measure;
use proptest::collection::vec;
use proptest::prelude::*;
use tagwire::reflect::prelude::*;
use tagwire::reflect::{DescriptorPool, MessageDescriptor, ReflectErrorKind};
use tagwire::well_known::FieldMask;
use tagwire::{Arena, DecodeOptions, Message, UnknownFields, UnknownValue, json, text};

use super::read_only::assert_same;
use super::{loaded, pool_of};
use crate::properties::config;
use crate::support::{delimited, hex, varint};

const WIDTH: u32 = 400;

/// `Wide` has `WIDTH` numbers, of which `n` and `n + 300` share a oneof, and then a list of itself and one of a closed
/// enum. Field 150 is `required`.
pub fn wide() -> MessageDescriptor<'static> {
    static POOL: std::sync::LazyLock<DescriptorPool> = std::sync::LazyLock::new(|| {
        let field = |number: u32, more: &str| {
            format!("field {{ name: 'f{number}' number: {number} type: TYPE_UINT32 {more} }}")
        };
        let members =
            (1..=100).flat_map(|n| [n, n + 300].map(|number| field(number, &format!("oneof_index: {}", n - 1))));
        let plain = (101..=300).map(|number| field(number, if number == 150 { "label: LABEL_REQUIRED" } else { "" }));
        let oneofs = (1..=100).map(|n| format!("oneof_decl {{ name: 'o{n}' }}"));
        pool_of(&format!(
            "enum_type {{ name: 'E' value {{ name: 'A' number: 0 }} }}
            message_type {{
                name: 'Wide' {}
                field {{ name: 'more' number: 500 type_name: 'Wide' label: LABEL_REPEATED }}
                field {{ name: 'closed' number: 500000000 type_name: 'E' label: LABEL_REPEATED }}
            }}",
            String::from_iter(members.chain(plain).chain(oneofs))
        ))
    });
    POOL.message("Wide").unwrap()
}

fn records(fields: impl IntoIterator<Item = (u32, u32)>) -> Vec<u8> {
    fields
        .into_iter()
        .flat_map(|(number, value)| [varint((number << 3).into()), varint(value.into())].concat())
        .collect()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_wide_message_takes_its_fields_in_any_order(fields in vec((1..=WIDTH, 0..9_u32), 0..700), cleared in vec(1..=WIDTH, 0..50)) {
        let (mut expected, mut edited) = (BTreeMap::new(), DynamicMessage::new(wide()));
        for &(number, value) in &fields {
            expected.retain(|other, _| other % 300 != number % 300);
            expected.insert(number, value);
            edited.set_field(number, value).unwrap();
        }
        assert_same(DecodeOptions::new(), wide(), &records(fields.clone()));
        let mut decoded = DynamicMessage::new(wide());
        assert_eq!(decoded.merge(&records(fields)).is_ok(), expected.contains_key(&150));
        assert_eq!(decoded, edited);
        for number in cleared {
            expected.remove(&number);
            decoded.clear_field(number).unwrap();
        }
        assert_eq!(decoded.merge(&[]).is_ok(), expected.contains_key(&150));
        assert_eq!(decoded.encode_to_vec(), records(expected));
    }
}

#[test]
fn memory_stays_within_the_limit_in_every_format() {
    let children = |child: &str| delimited(3, &hex(child)).repeat(3000);
    let keyed = |number, value: &str| {
        let entry = |key: u32| delimited(number, &[delimited(1, key.to_string().as_bytes()), hex(value)].concat());
        (0..3000).flat_map(entry).collect()
    };
    let wides = |fields: u32| {
        delimited(500, &records((150..150 + fields).rev().map(|number| (number, 1)))).repeat(4000 / fields as usize)
    };
    let in_wide = |bytes: Vec<u8>| (wide(), [records([(150, 1)]), bytes].concat());
    let tree = loaded("Tree");
    let mut inputs = vec![
        (tree, keyed(4, "")),
        (tree, keyed(4, "1202 2200")),
        (loaded("Maps"), keyed(12, "")),
        (loaded("Packed"), delimited(2, &[1; 20_000])),
        (loaded("Packed"), delimited(14, &[1; 20_000])),
        (loaded("Packed"), hex("7a00").repeat(5000)),
        (loaded("Legacy"), hex("3334").repeat(5000)),
        in_wide(delimited(500_000_000, &[1; 20_000])),
    ];
    let shapes = ["", "0801", "7801", "1200", "1a00", "2200", "3a021200", "80800101", "1a0008011a00"];
    // In these a message comes in pieces.
    inputs.extend([(tree, children("12001200")), (tree, [children("0801"), hex("12001200")].concat())]);
    inputs.extend(shapes.map(|child| (tree, children(child))));
    inputs.extend([1, 9, 129, 250].map(|fields| in_wide(wides(fields))));

    for (case, (descriptor, bytes)) in inputs.into_iter().enumerate() {
        let mut message = DynamicMessage::decode(descriptor, &bytes).unwrap();
        assert_same(DecodeOptions::new(), descriptor, &bytes);
        // Text format prints unknown fields, and cannot parse them.
        let as_json = json::to_string(&message).unwrap();
        message = json::from_str_dynamic(descriptor, &as_json).unwrap();
        let as_text = Vec::from_iter(text::to_string(&message).unwrap().split_whitespace()).join(" ");
        for limit in [30_000, 150_000, 600_000] {
            let check = |format: &str, len: usize, parse: &dyn Fn()| {
                let peak = measure(parse).bytes_max as usize;
                assert!(
                    peak <= limit * 3 / 2 + 3 * len.min(bytes.len()) + 4096,
                    "{format}, case {case}: {peak} for a limit of {limit}"
                );
            };
            check("binary", bytes.len(), &|| {
                _ = DecodeOptions::new().max_memory(limit).decode_dynamic(descriptor, &bytes)
            });
            check("binary, in an arena", bytes.len(), &|| {
                _ = DecodeOptions::new().max_memory(limit).decode_dynamic_in(descriptor, &bytes, &Arena::new())
            });
            let options = json::ParseOptions::new().max_memory(limit);
            check("JSON", as_json.len(), &|| _ = json::from_str_dynamic_with(descriptor, &as_json, &options));
            let options = text::ParseOptions::new().max_memory(limit);
            check("text", as_text.len(), &|| _ = text::from_str_dynamic_with(descriptor, &as_text, &options));
        }
    }
}

#[derive(Message)]
struct Link {
    #[field(1)]
    next: Option<Box<Link>>,
    #[field(2, required)]
    id: Option<u32>,
}

/// A chain whose last link has `last` as its id. It is leaked, since dropping it would recurse.
fn chain(links: usize, last: Option<u32>) -> &'static mut Link {
    let end = Box::new(Link { next: None, id: last });
    Box::leak((1..links).fold(end, |next, _| Box::new(Link { next: Some(next), id: Some(1) })))
}

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn no_walk_overflows_the_stack_on_a_deep_message() {
    on_small_stack(|| {
        let (deep, same, other) = (&*chain(50_000, Some(1)), &*chain(50_000, Some(1)), chain(50_000, None));
        assert!(deep.eq_dyn(same) && !deep.eq_dyn(other));
        assert!(ReflectExt::missing_field(deep).is_none());
        assert!(ReflectExt::missing_field(other).unwrap().path().ends_with(".next.id"));
        assert_eq!(format!("{:?}", deep.as_reflect()).matches("next").count(), 101);
        assert_eq!(FieldMask::difference(deep, other).unwrap().paths, [["next"; 101].join(".")]);

        let long = FieldMask::new(["next.".repeat(49_000) + "id"]);
        let errors = [
            DynamicMessage::from_message(deep).unwrap_err(),
            Link::empty().set_field("next", deep).unwrap_err(),
            long.replace(deep, &mut Link::empty()).unwrap_err(),
            long.project(other).unwrap_err(),
            FieldMask::update(None, deep, other).unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.kind()), [ReflectErrorKind::Limit; 5]);
    });
}

#[test]
fn copying_goes_past_the_default_depth() {
    let deep = &*chain(110, Some(1));
    assert!(DynamicMessage::from_message(deep).unwrap().eq_dyn(deep));
}

#[test]
fn unknown_groups_of_any_depth_are_listed_kept_and_shown() {
    on_small_stack(|| {
        let mut unknown = UnknownFields::new();
        for _ in 0..20_000 {
            let inner = std::mem::take(&mut unknown);
            unknown.push(1, UnknownValue::Group(inner.borrowed()));
        }
        unknown.push(2, UnknownValue::Varint(7));
        let shown = format!("{unknown:?}");
        assert!(shown.contains("{1: Group(..)}") && shown.ends_with("}), 2: Varint(7)}"));
        unknown.retain(|field| field.number == 1);
        assert_eq!(unknown.as_bytes(), [[0x0b; 20_000], [0x0c; 20_000]].concat());
    });
}
