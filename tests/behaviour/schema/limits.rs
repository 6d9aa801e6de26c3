//! The memory, the stack and the error text of loading a set are bounded, whatever the set has in it.

use allocation_counter::measure;
use tagwire::Message;
use tagwire::reflect::{DescriptorPool, Schema, SchemaErrorKind};
use tagwire::well_known::descriptor::field_descriptor_proto::Type;
use tagwire::well_known::descriptor::*;

use super::protos::*;

/// For each kind of declaration, a set with `count` of them in `package`.
fn crowded_sets(package: &str, count: i32) -> Vec<Vec<u8>> {
    fn many<T>(count: i32, make: impl Fn(&str, i32) -> T) -> Vec<T> {
        (1..=count).map(|number| make(&format!("n{number:x}"), number)).collect()
    }
    let one = |message| file("f", package, vec![message]);
    let in_oneof =
        |name: &str, number| FieldDescriptorProto { oneof_index: Some(number - 1), ..scalar(name, number, Type::Bool) };
    let oneof = |name: &str, _| OneofDescriptorProto { name: Some(format!("o{name}")), ..Default::default() };
    let extension =
        |name: &str, number| FieldDescriptorProto { extendee: text("M"), ..scalar(name, number, Type::Bool) };
    let range = descriptor_proto::ExtensionRange { start: Some(1), end: Some(count + 1), ..Default::default() };
    let method = |name: &str, _| MethodDescriptorProto {
        name: text(name),
        input_type: text("M"),
        output_type: text("M"),
        ..Default::default()
    };
    let service = |name: &str, method| ServiceDescriptorProto { name: text(name), method, ..Default::default() };
    let values = many(count, |name, number| enumeration("", &[(name, number)]).value.remove(0));
    let files = [
        file("f", package, many(count, |name, _| message(name, vec![]))),
        one(message("M", many(count, |name, number| named(name, number, "M")))),
        one(DescriptorProto { oneof_decl: many(count, oneof), ..message("M", many(count, in_oneof)) }),
        one(DescriptorProto { reserved_name: many(count, |name, _| name.into()), ..message("M", vec![]) }),
        one(DescriptorProto {
            enum_type: many(count, |name, _| enumeration(name, &[(&format!("v{name}"), 0)])),
            ..message("M", vec![])
        }),
        one(DescriptorProto {
            enum_type: vec![EnumDescriptorProto { value: values, ..enumeration("E", &[]) }],
            ..message("M", vec![])
        }),
        one(DescriptorProto {
            extension: many(count, extension),
            extension_range: vec![range],
            ..message("M", vec![])
        }),
        FileDescriptorProto { service: vec![service("S", many(count, method))], ..one(message("M", vec![])) },
        FileDescriptorProto { service: many(count, |name, _| service(name, vec![])), ..one(message("M", vec![])) },
    ];
    let sets = files.into_iter().map(|file| vec![file]).chain([many(count, |name, _| file(name, package, vec![]))]);
    sets.map(|file| FileDescriptorSet { file, ..Default::default() }.encode_to_vec()).collect()
}

#[test]
fn the_peak_of_loading_stays_within_the_limit() {
    for package in ["p".into(), "p".repeat(2000)] {
        for (kind, set) in crowded_sets(&package, 600).iter().enumerate() {
            // The limit rises until the set is accepted, so the last one is within a quarter of the least that will do.
            let (mut limit, mut accepted) = (10_000, false);
            while !accepted {
                limit += limit / 4;
                let peak = measure(|| match DescriptorPool::decode_within(set, limit) {
                    Ok(_) => accepted = true,
                    Err(error) => assert_eq!(error.kind(), SchemaErrorKind::TooLarge, "{error}"),
                });
                assert!(peak.bytes_max as usize <= limit + 2 * set.len(), "kind {kind}: {} of {limit}", peak.bytes_max);
            }
        }
    }
}

#[test]
fn a_small_set_that_describes_a_huge_pool_is_refused_by_default() {
    let messages = (0..2000).map(|number| message(&format!("M{number}"), vec![])).collect();
    let error = load(vec![file("f", &"p".repeat(60_000), messages)]).unwrap_err();
    assert_eq!(error.kind(), SchemaErrorKind::TooLarge, "{error}");
}

#[test]
fn the_deepest_set_is_exported_and_a_deeper_one_is_refused() {
    let nested = |depth| {
        let outermost = (1..depth).fold(message("M", vec![]), |inner, _| DescriptorProto {
            nested_type: vec![inner],
            ..message("M", vec![])
        });
        load(vec![file("f.proto", &["p"; 90].join("."), vec![outermost])])
    };
    let pool = nested(64).unwrap();
    assert_eq!(Schema::new().pool(&pool).to_proto_files().unwrap()[0].text.matches("message M").count(), 64);
    assert_eq!(
        nested(65).unwrap_err().to_string(),
        "f.proto: M: messages nest too deeply: a name may have 64 parts after its package"
    );
}

#[test]
fn an_error_is_short_however_long_the_names_are() {
    let long = "n".repeat(30_000);
    let twins = message(&long, vec![scalar(&long, 1, Type::Bool), scalar("other", 1, Type::Bool)]);
    for proto in [
        file(&long, &"p".repeat(1 << 20), vec![]),
        file(&long, &"p.".repeat(1 << 20), vec![]),
        file(&long, "", vec![twins]),
    ] {
        assert!(load(vec![proto]).unwrap_err().to_string().len() < 2500);
    }
}
