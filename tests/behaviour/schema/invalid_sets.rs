//! Each way in which a set can be invalid gives an error that names the file, the declaration and the cause.

use tagwire::reflect::{DescriptorPool, SchemaErrorKind};
use tagwire::well_known::descriptor::descriptor_proto::ReservedRange;
use tagwire::well_known::descriptor::feature_set::{EnumType, FieldPresence};
use tagwire::well_known::descriptor::field_descriptor_proto::{Label, Type};
use tagwire::well_known::descriptor::*;

use super::protos::*;

/// Checks that the error starts with `expected` once `damage` is done to `shop()`.
#[track_caller]
fn refused(expected: &str, damage: impl FnOnce(&mut FileDescriptorProto)) {
    let mut proto = shop();
    damage(&mut proto);
    let error = load(vec![proto]).unwrap_err().to_string();
    assert!(error.starts_with(&format!("shop.proto: {expected}")), "{error}");
}

/// Likewise for a change to field `index` of `shop.Order`: `order_id`, `tags`, `item` or `status`.
#[track_caller]
fn field_refused(index: usize, expected: &str, damage: impl FnOnce(&mut FieldDescriptorProto)) {
    let name = shop().message_type[0].field[index].name().to_owned();
    refused(&format!("shop.Order.{name}: {expected}"), |file| damage(&mut file.message_type[0].field[index]));
}

fn reserve(file: &mut FileDescriptorProto, start: i32, end: i32) {
    file.message_type[0].reserved_range.push(ReservedRange {
        start: Some(start),
        end: Some(end),
        ..Default::default()
    });
}

#[test]
fn bytes_that_are_not_a_set() {
    let error = DescriptorPool::decode(b"syntax = \"proto3\";").unwrap_err().to_string();
    assert!(error.starts_with("not a FileDescriptorSet: "), "{error}");
}

#[test]
fn files() {
    refused("it imports `gone.proto`, which the set lacks", |file| file.dependency.push("gone.proto".into()));
    refused("it imports itself", |file| file.dependency.push("shop.proto".into()));
    refused("it marks import -1 as public or weak", |file| file.public_dependency.push(-1));
    refused("the syntax `proto4\\n` is unknown", |file| file.syntax = text("proto4\n"));
    refused("its edition is not supported", |file| *file = in_edition(shop(), Edition::Edition2026));
    refused("features can be set only in an edition", |file| drop(file.options_mut().features_mut().clone()));

    let error = |files| load(files).unwrap_err().to_string();
    let importing =
        |name, import: &str| FileDescriptorProto { dependency: vec![import.into()], ..file(name, "", vec![]) };
    assert_eq!(error(vec![importing("a", "b"), importing("b", "a")]), "a: it imports itself, by way of `b`");
    assert_eq!(error(vec![file("", "", vec![])]), "file 0 of the set has no name");
    let twins = vec![file("a", "x", vec![]), file("a", "y", vec![])];
    assert_eq!(error(twins), "a: the set has two different files of this name");
    let stranger = file("b", "", vec![message("M", vec![named("x", 1, ".shop.Order")])]);
    assert_eq!(error(vec![shop(), stranger]), "b: M.x: `.shop.Order` is in shop.proto, which is not imported");
    let usurper = file("b", "shop.Order", vec![]);
    assert_eq!(error(vec![shop(), usurper]), "b: shop.Order: a package has the same name as a message in shop.proto");
}

#[test]
fn names() {
    refused("shop.: `` is not a name", |file| file.package = text("shop..v1"));
    refused("shop.a b: `a b` is not a name", |file| file.message_type.push(message("a b", vec![])));
    refused("shop.Status: an enum has the same name as a message", |f| f.message_type.push(message("Status", vec![])));
    refused("shop.NEW: both shop.Status and shop.Age have", |f| f.enum_type.push(enumeration("Age", &[("NEW", 0)])));
    refused("shop.Order.item: a field, oneof or method has", |f| f.message_type[0].oneof_decl[0].name = text("item"));
}

#[test]
fn an_error_has_a_kind_and_a_position() {
    let kind_of = |damage: fn(&mut FileDescriptorProto)| {
        let mut file = shop();
        damage(&mut file);
        load(vec![file]).unwrap_err().kind()
    };
    assert_eq!(kind_of(|file| file.dependency.push("gone.proto".into())), SchemaErrorKind::Import);
    assert_eq!(kind_of(|file| file.syntax = text("proto4")), SchemaErrorKind::Unsupported);
    assert_eq!(kind_of(|file| file.message_type[0].field[0].number = Some(1)), SchemaErrorKind::Conflict);
    assert_eq!(kind_of(|file| file.message_type[0].field[0].number = Some(0)), SchemaErrorKind::Invalid);
    let error = DescriptorPool::decode(b"\x0a\x00\x0a\x05ab").unwrap_err();
    assert_eq!((error.kind(), error.offset().is_some_and(|at| at >= 2)), (SchemaErrorKind::Malformed, true));

    let mut file = shop();
    file.message_type[0].field[2].type_name = text("Nope");
    for (path, span) in [(vec![4, 0], vec![3, 0, 9, 1]), (vec![4, 0, 2, 2], vec![6, 4, 20])] {
        file.source_code_info_mut().location.push(source_code_info::Location { path, span, ..Default::default() });
    }
    let error = load(vec![file]).unwrap_err();
    assert_eq!((error.kind(), error.line(), error.column()), (SchemaErrorKind::Undefined, Some(7), Some(5)));
    assert_eq!(error.to_string(), "shop.proto:7:5: shop.Order.item: the type `Nope` is not defined");
}

#[test]
fn numbers() {
    for number in [0, -1, 1 << 29] {
        field_refused(0, &format!("field number {number} is not between"), |field| field.number = Some(number));
    }
    field_refused(3, "`order_id` already has the number 2", |field| field.number = Some(2));
    field_refused(0, "its number, 150, is in an extension range", |field| field.number = Some(150));
    refused("shop.Order.order_id: its name or its number, 2, is reserved", |file| reserve(file, 2, 3));
    refused("shop.Order.tags: its name or", |file| file.message_type[0].reserved_name.push("tags".into()));
    refused("shop.Order: 9 to -2147483649 is not a range", |file| reserve(file, 9, i32::MIN));
    refused("shop.Order: the number 199 is in two", |file| reserve(file, 199, 300));
}

#[test]
fn fields() {
    field_refused(2, "the type `Nope` is not defined", |field| field.type_name = text("Nope"));
    field_refused(2, "the type `Order.Nope` is not defined", |field| field.type_name = text("Order.Nope"));
    field_refused(2, "`Item` is a message, which it cannot hold", |field| field.r#type = Some(Type::Enum));
    field_refused(2, "`.shop` is a package", |field| field.type_name = text(".shop"));
    field_refused(0, "its type is missing", |field| field.r#type = None);
    field_refused(0, "it is a uint64, and also names", |field| field.type_name = text("Item"));
    field_refused(0, "only a list of numbers", |field| field.options_mut().packed = Some(true));
    field_refused(0, "only an extension can have an extendee", |field| field.extendee = text("Order"));
    field_refused(0, "a JSON name cannot", |field| field.json_name = text("[shop.bonus]"));
    field_refused(0, "its message has no oneof of index -1", |field| field.oneof_index = Some(-1));
    field_refused(2, "a member of a oneof cannot be repeated", |field| field.label = Some(Label::Repeated));
    refused("shop.Order.choice: a oneof needs", |file| file.message_type[0].field[2].oneof_index = None);
    refused("shop.Order.order_id: `tags` already has the JSON name `x`", |file| {
        file.message_type[0].field.iter_mut().for_each(|field| field.json_name = text("x"));
    });
}

#[test]
fn defaults() {
    for bad in ["-1", "18446744073709551616", "1.5", "", "0x", "é"] {
        field_refused(0, &format!("the default `{bad}` is not a value of uint64"), |f| f.default_value = text(bad));
    }
    for bad in ["\\", "\\400", "\\x", "\\é", "\\xé"] {
        field_refused(0, "the default", |field| (field.r#type, field.default_value) = (Some(Type::Bytes), text(bad)));
    }
    field_refused(3, "the default `LOST` is not a value of shop.Status", |field| field.default_value = text("LOST"));
    field_refused(2, "only a scalar or enum", |field| field.default_value = text("1"));
}

#[test]
fn maps() {
    let entry = |file: &mut FileDescriptorProto, fields| file.message_type[0].nested_type[0].field = fields;
    let (key, value) = (scalar("key", 1, Type::Bool), scalar("value", 2, Type::Bool));
    field_refused(1, "a map entry can be used only by a map", |field| field.label = None);
    refused("shop.Order.tags: a map entry must have just", |file| entry(file, vec![key.clone(), key.clone()]));
    refused("shop.Order.tags: the keys of a map", |file| entry(file, vec![scalar("key", 1, Type::Float), value]));
    refused("shop.Order.tags: the values of a map", |file| entry(file, vec![key, named("value", 2, "TagsEntry")]));
    refused("shop.Order.more: another field already", |file| {
        file.message_type[0].field.push(repeated(named("more", 9, "TagsEntry")));
    });
}

#[test]
fn enums() {
    refused("shop.Status: an enum needs at least one value", |file| file.enum_type[0].value.clear());
    refused("shop.Status.PAID: the number 0 is taken", |file| file.enum_type[0].value[1].number = Some(0));
    refused("shop.Status.NEW: its name or its number", |file| file.enum_type[0].reserved_name.push("NEW".into()));
    refused("shop.Status: the first value of an open enum must be 0", |file| {
        *file = in_edition(shop(), Edition::Edition2023);
        file.enum_type[0].value.reverse();
    });
}

#[test]
fn extensions_and_services() {
    refused("shop.bonus: 200 is not in an extension range of shop.Order", |file| file.extension[0].number = Some(200));
    refused("shop.bonus: `Status` is an enum, not a message", |file| file.extension[0].extendee = text("Status"));
    refused("shop.bonus: an extension must be optional", |file| file.extension[0].label = Some(Label::Required));
    refused("shop.rival: shop.bonus already extends shop.Order", |file| {
        file.extension.push(FieldDescriptorProto { name: text("rival"), ..file.extension[0].clone() });
    });
    let message_set =
        |file: &mut FileDescriptorProto| file.message_type[0].options_mut().message_set_wire_format = Some(true);
    refused("shop.Order: a MessageSet can have only extensions", message_set);
    refused("shop.bonus: an extension of the MessageSet shop.Order must be", |file| {
        message_set(file);
        (file.message_type[0].field, file.message_type[0].oneof_decl) = (vec![], vec![]);
    });
    refused("shop.Orders.Watch: the type `Nope`", |file| file.service[0].method[0].input_type = text("Nope"));
}

#[test]
fn what_a_dialect_cannot_say() {
    refused("shop.Order: proto3 has no extension ranges", |file| file.syntax = text("proto3"));
    refused("shop.Order.status: proto3 has no required fields, groups or defaults", |file| {
        (file.syntax, file.message_type[0].extension_range) = (text("proto3"), vec![]);
    });
    let with_features = |file: &mut FileDescriptorProto, field_presence, enum_type| {
        *file = in_edition(shop(), Edition::Edition2024);
        *file.options_mut().features_mut() = FeatureSet { field_presence, enum_type, ..Default::default() };
    };
    let implicit = Some(FieldPresence::Implicit);
    refused("a feature is set to an unknown value", |file| with_features(file, None, Some(EnumType::Unknown)));
    refused("shop.Order.status: only a scalar or enum with explicit", |file| with_features(file, implicit, None));
    refused("shop.Order.status: a field of a closed enum", |file| {
        with_features(file, implicit, Some(EnumType::Closed))
    });
}
