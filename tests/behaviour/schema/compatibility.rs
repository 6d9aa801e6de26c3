//! Which changes to a schema count as breaking.

use tagwire::schema::Schema;
use tagwire::well_known::descriptor::descriptor_proto::ReservedRange;
use tagwire::well_known::descriptor::enum_descriptor_proto::EnumReservedRange;
use tagwire::well_known::descriptor::field_descriptor_proto::{Label, Type};
use tagwire::well_known::descriptor::*;

use super::protos::*;

/// `shop()` with the numbers 50 to 59 reserved, and a field `count`.
fn before() -> FileDescriptorProto {
    let mut file = shop();
    reserve(&mut file, 50, 60);
    fields(&mut file).push(scalar("count", 5, Type::Int32));
    file
}

fn reserve(file: &mut FileDescriptorProto, start: i32, end: i32) {
    file.message_type[0].reserved_range.push(ReservedRange {
        start: Some(start),
        end: Some(end),
        ..Default::default()
    });
}

/// `order_id`, `tags`, `item`, `status` and `count`.
fn fields(file: &mut FileDescriptorProto) -> &mut Vec<FieldDescriptorProto> {
    &mut file.message_type[0].field
}

/// Checks that `change` gives one report for each of `expected`, which starts with it.
#[track_caller]
fn reports(expected: &[&str], change: impl FnOnce(&mut FileDescriptorProto)) {
    let mut after = before();
    change(&mut after);
    let (old, new) = (load(vec![before()]).unwrap(), load(vec![after]).unwrap());
    let found: Vec<_> =
        Schema::new().pool(&new).breaking_changes(&old).unwrap().iter().map(|c| c.to_string()).collect();
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.starts_with(b)), "{found:#?}");
}

#[test]
fn additions_and_widening_are_safe() {
    reports(&[], |_| ());
    reports(&[], |file| fields(file).push(scalar("new", 6, Type::Bytes)));
    reports(&[], |file| fields(file)[4].r#type = Some(Type::Int64));
    reports(&[], |file| file.enum_type[0].value.extend(enumeration("", &[("LOST", 6)]).value));
}

#[test]
fn a_removed_field_must_be_reserved() {
    reports(&["shop.Order.count: field 5 is gone; add `reserved(5, \"count\")`"], |file| fields(file).truncate(4));
    reports(&[], |file| {
        fields(file).truncate(4);
        reserve(file, 5, 6);
        file.message_type[0].reserved_name.push("count".into());
    });
    reports(&["shop.bonus: field 100 is gone"], |file| file.extension.clear());
}

#[test]
fn a_value_cannot_be_removed() {
    reports(
        &["shop.Order.status: its default changed from \"5\" to \"0\"", "shop.Status.PAID: the value is gone"],
        |file| {
            file.enum_type[0].value.pop();
            fields(file)[3].default_value = None;
            file.enum_type[0].reserved_range.push(EnumReservedRange {
                start: Some(5),
                end: Some(5),
                ..Default::default()
            });
        },
    );
}

#[test]
fn a_service_keeps_its_methods_and_their_signatures() {
    fn watch(file: &mut FileDescriptorProto) -> &mut MethodDescriptorProto {
        &mut file.service[0].method[0]
    }
    reports(&["shop.Orders: the service is gone"], |file| file.service.clear());
    reports(&["shop.Orders.Watch: the method is gone"], |file| watch(file).name = text("Follow"));
    reports(&["shop.Orders.Watch: its request became a stream"], |file| watch(file).client_streaming = Some(true));
    reports(&["shop.Orders.Watch: its response is no longer a stream"], |file| watch(file).server_streaming = None);
    reports(&["shop.Orders.Watch: its request changed from `shop.Order`"], |file| {
        watch(file).input_type = text("Order.Item")
    });

    let mut with_empty = before();
    with_empty.dependency.push("google/protobuf/empty.proto".into());
    watch(&mut with_empty).input_type = text(".google.protobuf.Empty");
    let (old, new) = (load(vec![with_empty]).unwrap(), load(vec![before()]).unwrap());
    assert_eq!(Schema::new().pool(&new).breaking_changes(&old).unwrap(), []);
}

#[test]
fn a_number_cannot_be_reused() {
    reports(&["shop.Order.size: the number 5 belonged to `count`"], |file| fields(file)[4].name = text("size"));
    reports(&["shop.Order.new: the number 50 was reserved"], |file| {
        file.message_type[0].reserved_range[0].start = Some(51);
        fields(file).push(scalar("new", 50, Type::Bool));
    });
    reports(&["shop.Order: the number 55 is no longer reserved"], |file| {
        file.message_type[0].reserved_range[0].end = Some(55);
    });
    reports(&["shop.Status.NEW: its number, 0, now belongs to OLD"], |f| f.enum_type[0].value[0].name = text("OLD"));
    reports(&["shop.Order.count: its number changed to 6"], |file| {
        fields(file)[4].number = Some(6);
        reserve(file, 5, 6);
    });
}

#[test]
fn a_type_cannot_change_its_meaning() {
    for kind in [Type::Sint32, Type::Uint32, Type::Sfixed32, Type::Bool, Type::String] {
        reports(&["shop.Order.count: its type changed from `int32`"], |file| fields(file)[4].r#type = Some(kind));
    }
    reports(&["shop.Order.order_id: its type changed"], |file| fields(file)[0].r#type = Some(Type::Uint32));
    reports(&["shop.Order.count: its type changed"], |file| fields(file)[4].label = Some(Label::Repeated));
    reports(&["shop.Order.item: its type changed"], |file| fields(file)[2].r#type = Some(Type::Group));
    reports(&["shop.bonus: its type changed"], |file| file.extension[0].r#type = Some(Type::Int32));
    reports(&["shop.Order.tags: its type changed from `map<string, shop.Status>` to `map<bool"], |file| {
        file.message_type[0].nested_type[0].field[0].r#type = Some(Type::Bool);
    });
}

#[test]
fn presence_oneofs_and_json_names_are_checked() {
    reports(&["shop.Order.count: it is newly required"], |file| fields(file)[4].label = Some(Label::Required));
    reports(&["shop.Order.count: it now shares a oneof with `item`"], |file| fields(file)[4].oneof_index = Some(0));
    reports(&["shop.Order.order_id: its JSON name changed"], |file| fields(file)[0].json_name = text("id"));
}

#[test]
fn a_renamed_type_is_followed_through_its_field() {
    let rename = |file: &mut FileDescriptorProto| {
        file.service[0].method[0].output_type = text("Order.Line");
        file.message_type[0].nested_type[1].name = text("Line");
        fields(file)[2].type_name = text("Line");
    };
    // Only a method's callers know a type by its name.
    let in_method = "shop.Orders.Watch: its response changed";
    reports(&[in_method], rename);
    reports(&[in_method, "shop.Order.Line.x: it is newly required"], |file| {
        rename(file);
        let required = FieldDescriptorProto { label: Some(Label::Required), ..scalar("x", 1, Type::Bool) };
        file.message_type[0].nested_type[1].field.push(required);
    });
}

#[test]
fn a_renamed_root_does_not_escape_the_check() {
    let [old, new] = ["Order", "Purchase"].map(|name| {
        load(vec![file("shop.proto", "shop", vec![message(name, vec![scalar("id", 1, Type::Bool)])])]).unwrap()
    });
    let changes = Schema::new().pool(&new).breaking_changes(&old).unwrap();
    assert!(changes[0].to_string().starts_with("shop.Order: the message is gone"), "{changes:?}");
}
