//! What a pool makes of a valid set.

use tagwire::Message;
use tagwire::reflect::{DefaultValue, DescriptorPool, Kind, Scalar, Shape, Syntax, WellKnown};
use tagwire::schema::{Schema, differences};
use tagwire::well_known::descriptor::feature_set::{FieldPresence, MessageEncoding, RepeatedFieldEncoding};
use tagwire::well_known::descriptor::field_descriptor_proto::{Label, Type};
use tagwire::well_known::descriptor::source_code_info::Location;
use tagwire::well_known::descriptor::*;

use super::protos::*;

#[test]
fn handles_describe_every_declaration() {
    let pool = load(vec![shop()]).unwrap();
    let order = pool.message("shop.Order").unwrap();
    let item = pool.message(".shop.Order.Item").unwrap();
    let status = pool.enumeration("shop.Status").unwrap();

    assert_eq!(order.fields().map(|field| field.name()).collect::<Vec<_>>(), ["tags", "order_id", "item", "status"]);
    assert_eq!(order.declared_fields()[0].json_name(), "orderId");
    let tags = order.field_by_number(1).unwrap();
    assert_eq!((tags.shape(), tags.kind()), (Shape::Map { key: Scalar::String }, Kind::Enum(status)));
    assert_eq!(order.nested_messages().collect::<Vec<_>>(), [item], "a map's entry is not a message");
    assert_eq!((item.parent(), item.name_in_package()), (Some(order), "Order.Item".into()));
    let choice = order.oneof_by_name("choice").unwrap();
    assert_eq!(choice.fields().map(|field| field.kind()).collect::<Vec<_>>(), [Kind::Message(item)]);
    assert_eq!(order.field_by_name("status").unwrap().default_value(), Some(DefaultValue::Enum(5)));
    assert!(status.is_closed());

    let bonus = pool.extension_by_number("shop.Order", 100).unwrap();
    assert_eq!((bonus.full_name(), bonus.extendee()), ("shop.bonus".into(), order));
    assert_eq!((pool.extension("shop.bonus"), pool.message("shop.bonus")), (Some(bonus), None));
    let watch = pool.service("shop.Orders").unwrap().method_by_name("Watch").unwrap();
    assert_eq!((watch.input(), watch.output()), (order, item));
    assert_eq!((watch.is_client_streaming(), watch.is_server_streaming()), (false, true));
    assert_eq!(*order.file().unwrap().proto(), shop());
}

#[test]
fn handles_of_different_pools_differ() {
    let (first, second) = (load(vec![shop()]).unwrap(), load(vec![shop()]).unwrap());
    assert_ne!(first.message("shop.Order"), second.message("shop.Order"));
    assert!(differences(&Schema::new().pool(&first), &Schema::new().pool(&second)).is_empty());
}

#[test]
fn files_may_come_in_any_order_and_twice() {
    let mut user = file("user.proto", "shop.user", vec![message("User", vec![named("last", 1, "Order")])]);
    user.dependency.push("relay.proto".into());
    let mut relay = file("relay.proto", "", vec![]);
    (relay.dependency, relay.public_dependency) = (vec!["shop.proto".into()], vec![0]);
    let pool = load(vec![user, shop(), relay, shop()]).unwrap();
    assert_eq!(pool.files().len(), 3);
    assert_eq!(pool.message("shop.user.User").unwrap().field(0).unwrap().kind().to_string(), "shop.Order");
}

#[test]
fn a_relative_name_means_the_innermost_type_and_passes_over_fields() {
    let fields = vec![named("a", 1, "T"), named("b", 2, "p.T"), named("U", 3, "U")];
    let outer = DescriptorProto { nested_type: vec![message("T", vec![])], ..message("Outer", fields) };
    let pool = load(vec![file("f", "p", vec![outer, message("T", vec![]), message("U", vec![])])]).unwrap();
    let kinds: Vec<_> = pool.message("p.Outer").unwrap().fields().map(|field| field.kind().to_string()).collect();
    assert_eq!(kinds, ["p.Outer.T", "p.T", "p.U"]);
}

#[test]
fn missing_official_files_are_supplied() {
    let mut user = file("f", "", vec![message("M", vec![named("api", 1, "google.protobuf.Api")])]);
    user.dependency.push("google/protobuf/api.proto".into());
    let pool = load(vec![user]).unwrap();
    assert_eq!(pool.message("google.protobuf.Any").unwrap().well_known(), Some(WellKnown::Any));
}

#[test]
fn a_message_with_only_the_name_of_a_well_known_type_is_not_one() {
    let fake = message("Timestamp", vec![scalar("seconds", 1, Type::String), scalar("nanos", 2, Type::Int32)]);
    let pool = load(vec![file("f", "google.protobuf", vec![fake])]).unwrap();
    assert_eq!(pool.message("google.protobuf.Timestamp").unwrap().well_known(), None);
}

#[test]
fn features_are_inherited_and_overridden() {
    let mut explicit = scalar("explicit", 2, Type::Int32);
    explicit.options_mut().features_mut().field_presence = Some(FieldPresence::Explicit);
    let fields =
        vec![scalar("implicit", 1, Type::Int32), explicit, repeated(scalar("list", 3, Type::Bool)), named("m", 4, "M")];
    let mut proto = in_edition(file("f", "", vec![message("M", fields)]), Edition::Unstable);
    *proto.options_mut().features_mut() = FeatureSet {
        field_presence: Some(FieldPresence::Implicit),
        repeated_field_encoding: Some(RepeatedFieldEncoding::Expanded),
        message_encoding: Some(MessageEncoding::Delimited),
        ..Default::default()
    };
    let pool = load(vec![proto]).unwrap();
    assert_eq!(pool.file("f").unwrap().syntax(), Syntax::Edition2024);
    let fields: Vec<_> = pool.message("M").unwrap().fields().map(|field| (field.shape(), field.is_group())).collect();
    let list = Shape::Repeated { packed: false };
    assert_eq!(fields, [(Shape::Implicit, false), (Shape::Optional, false), (list, false), (Shape::Optional, true)]);
}

#[test]
fn defaults_are_read_as_protoc_writes_them() {
    for (kind, literal, expected) in [
        (Type::Sint64, "-9223372036854775808", DefaultValue::I64(i64::MIN)),
        (Type::Fixed32, "0xff", DefaultValue::U32(255)),
        (Type::Int32, "-010", DefaultValue::I32(-8)),
        (Type::Float, "-inf", DefaultValue::F32(f32::NEG_INFINITY)),
        (Type::Double, "1e+22", DefaultValue::F64(1e22)),
        (Type::Bool, "true", DefaultValue::Bool(true)),
        (Type::String, r"a\n", DefaultValue::String(r"a\n")),
        (Type::Bytes, r#"\0011\377\x4g\a\r\"\\é"#, DefaultValue::Bytes(b"\x011\xff\x04g\x07\r\"\\\xc3\xa9")),
    ] {
        let field = FieldDescriptorProto { default_value: text(literal), ..scalar("x", 1, kind) };
        let pool = load(vec![file("f", "", vec![message("M", vec![field])])]).unwrap();
        assert_eq!(pool.message("M").unwrap().field(0).unwrap().declared_default(), Some(expected));
    }
}

#[test]
fn comments_become_docs() {
    let comment = |path: &[i32], leading, trailing| Location {
        path: path.into(),
        leading_comments: text(leading),
        trailing_comments: text(trailing),
        ..Default::default()
    };
    let mut proto = shop();
    proto.source_code_info_mut().location = vec![
        comment(&[4, 0], " An order.\r\n\r\n     code\r\n", ""),
        comment(&[4, 0, 2, 0], " Before.\n", " After.\n"),
        comment(&[4, 0, 3, 1], "", " An item.\n"),
        comment(&[5, 0, 2, 1], " Paid.\n", ""),
        comment(&[7, 0], " Extra.\n", ""),
    ];
    let pool = load(vec![proto]).unwrap();
    let order = pool.message("shop.Order").unwrap();
    assert_eq!(order.docs(), "An order.\n\n    code");
    assert_eq!(order.field_by_name("order_id").unwrap().docs(), "Before.\n\nAfter.");
    assert_eq!(pool.message("shop.Order.Item").unwrap().docs(), "An item.");
    assert_eq!(pool.enumeration("shop.Status").unwrap().value_by_number(5).unwrap().docs(), "Paid.");
    assert_eq!(pool.extension("shop.bonus").unwrap().field().docs(), "Extra.");
}

#[test]
fn a_wide_message_and_enum_load_and_are_searched() {
    let count = 18_000;
    let names: Vec<_> = (1..=count).rev().map(|number| (format!("f_{number}"), number)).collect();
    let fields = names.iter().map(|(name, number)| scalar(name, *number, Type::Bool)).collect();
    let values: Vec<_> = names.iter().map(|(name, number)| (&**name, *number)).collect();
    let mut proto = file("f", "", vec![message("M", fields)]);
    proto.enum_type.push(enumeration("E", &values));
    let pool = load(vec![proto]).unwrap();
    let (wide, long) = (pool.message("M").unwrap(), pool.enumeration("E").unwrap());
    for (name, number) in values {
        let field = wide.field_by_number(number as u32);
        assert_eq!(field.unwrap().name(), name);
        assert_eq!((wide.field_by_name(name), wide.field_by_json_name(&name.replace('_', ""))), (field, field));
        assert_eq!(long.value_by_number(number).unwrap(), long.value_by_name(name).unwrap());
    }
    assert_eq!((wide.field_by_name("f_0"), long.value_by_number(0)), (None, None));
}

#[test]
fn a_long_chain_of_files_needs_no_deep_stack() {
    let link = |n: usize| {
        let fields = (n > 0).then(|| named("next", 1, &format!(".p{}.M", n - 1)));
        let mut proto = file(&format!("f{n}"), &format!("p{n}"), vec![message("M", Vec::from_iter(fields))]);
        proto.dependency.extend((n > 0).then(|| format!("f{}", n - 1)));
        proto
    };
    let chain = move || {
        let pool = load((0..3000).rev().map(link).collect()).unwrap();
        Schema::new().message(pool.message("p2999.M").unwrap()).to_proto_files().unwrap().len()
    };
    assert_eq!(std::thread::Builder::new().stack_size(128 << 10).spawn(chain).unwrap().join().unwrap(), 3000);
}

#[test]
fn any_damage_to_a_set_gives_an_error_or_a_pool_that_exports_faithfully() {
    let bytes = FileDescriptorSet { file: vec![shop()], ..Default::default() }.encode_to_vec();
    let (mut loaded, mut refused) = (0, 0);
    for position in 0..bytes.len() {
        for byte in [0, 1, 2, 3, 10, 11, 14, b'.', b'_', 0x7f, bytes[position] ^ 0x20, bytes[position] ^ 8] {
            let mut damaged = bytes.clone();
            damaged[position] = byte;
            let Ok(pool) = DescriptorPool::decode(&damaged) else {
                refused += 1;
                continue;
            };
            let schema = Schema::new().pool(&pool);
            if let (Ok(set), Ok(_)) = (schema.to_descriptor_set(), schema.to_proto_files()) {
                let again = DescriptorPool::new(set).unwrap();
                assert_eq!(differences(&schema, &Schema::new().pool(&again)), [""; 0], "{byte} at {position}");
                loaded += 1;
            }
        }
    }
    assert!(loaded > 100 && refused > 100, "{loaded} loaded and {refused} refused");
}

#[test]
fn required_fields_are_counted_however_they_are_declared() {
    let by_label = FieldDescriptorProto { label: Some(Label::Required), ..scalar("x", 1, Type::Bool) };
    let mut by_feature = scalar("x", 1, Type::Bool);
    by_feature.options_mut().features_mut().field_presence = Some(FieldPresence::LegacyRequired);
    let with = |field| file("f", "", vec![message("M", vec![field, scalar("y", 2, Type::Bool)])]);
    for proto in [with(by_label), in_edition(with(by_feature), Edition::Edition2023)] {
        assert_eq!(load(vec![proto]).unwrap().message("M").unwrap().required_count(), 1);
    }
}

#[test]
fn what_protoc_only_warns_of_is_loaded() {
    let rival = FieldDescriptorProto { name: text("rival"), ..shop().extension.remove(0) };
    let other = FileDescriptorProto {
        dependency: vec!["shop.proto".into()],
        extension: vec![rival],
        ..file("b", "shop", vec![])
    };
    let pool = load(vec![shop(), other]).unwrap();
    assert_eq!(pool.extension_by_number("shop.Order", 100), pool.extension("shop.bonus"));
    assert_eq!(pool.extension("shop.rival").unwrap().number(), 100);
}

#[test]
fn a_comment_need_not_be_utf8() {
    // The message "M", with a comment in Latin-1.
    let set = b"\x0a\x17\x0a\x01f\x22\x03\x0a\x01M\x4a\x0d\x0a\x0b\x0a\x02\x04\x00\x1a\x05 caf\xe9";
    assert_eq!(DescriptorPool::decode(set).unwrap().message("M").unwrap().docs(), "caf\u{fffd}");
}
