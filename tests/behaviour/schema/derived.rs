//! The descriptors of derived types.

use std::collections::BTreeMap;

use tagwire::reflect::{DefaultValue, DescribedEnum, Kind, Scalar, Shape, WellKnown};
use tagwire::well_known::{self, borrowed};
use tagwire::{Enumeration, Message, Oneof, Open};

/// An order.
///
/// Second paragraph.
#[derive(Message)]
#[message(package = "shop.v1", reserved(20, 30..=39, "old"))]
struct Order {
    /// Its key.
    #[field(9, fixed)]
    order_id: u64,
    #[field(oneof(7, 2))]
    payment: Option<Payment>,
    #[field(3, default = -4, sint)]
    balance: Option<i32>,
    #[field(4)]
    statuses: Vec<Open<Status>>,
    #[field(5, key = fixed, json_name = "kids")]
    children: BTreeMap<i64, Order>,
    #[field(6)]
    r#type: Vec<String>,
    #[field(skip)]
    _cache: u8,
}

#[derive(Oneof)]
enum Payment {
    #[field(7)]
    GiftCard(String),
    #[field(2)]
    Cash,
}

#[derive(Enumeration, Clone, Copy)]
#[enumeration(package = "shop.v1", name = "Order.Status")]
enum Status {
    Unspecified = 0,
    #[value(alias = "SETTLED")]
    Paid = 2,
}

#[derive(Message)]
struct Page<T> {
    #[field(1)]
    items: Vec<T>,
}

#[test]
fn a_message_has_its_names_docs_and_reservations() {
    let order = Order::descriptor();
    assert_eq!([order.name(), order.full_name(), order.package().into()], ["Order", "shop.v1.Order", "shop.v1"]);
    assert_eq!(order.docs(), "An order.\n\nSecond paragraph.");
    assert_eq!(order.reserved_ranges(), [20..=20, 30..=39]);
    assert!(order.is_reserved_name("old") && !order.is_reserved_name("new"));
    assert_eq!(order.file(), None);
}

#[test]
fn fields_are_in_number_order_with_their_kinds_and_shapes() {
    let order = Order::descriptor();
    let fields: Vec<_> = order.fields().map(|f| (f.index(), f.number(), f.json_name(), f.shape())).collect();
    let expected = [
        (0, 2, "cash", Shape::Optional),
        (1, 3, "balance", Shape::Optional),
        (2, 4, "statuses", Shape::Repeated { packed: true }),
        (3, 5, "kids", Shape::Map { key: Scalar::Sfixed64 }),
        (4, 6, "type", Shape::Repeated { packed: false }),
        (5, 7, "giftCard", Shape::Optional),
        (6, 9, "orderId", Shape::Implicit),
    ];
    assert_eq!(fields, expected);
    assert_eq!(order.declared_fields().iter().map(|f| f.number()).collect::<Vec<_>>(), [9, 7, 2, 3, 4, 5, 6]);

    let field = |name| order.field_by_name(name).unwrap();
    assert_eq!((field("order_id").kind(), field("order_id").docs()), (Kind::Scalar(Scalar::Fixed64), "Its key."));
    assert_eq!(field("children").kind(), Kind::Message(order));
    assert_eq!(field("balance").declared_default(), Some(DefaultValue::I32(-4)));
    assert_eq!(field("order_id").default_value(), Some(DefaultValue::U64(0)));
    assert!(field("cash").kind().as_message().unwrap().is_unit_variant());
    let payment = field("gift_card").oneof().unwrap();
    assert_eq!((payment.name(), payment.fields().collect()), ("payment", vec![field("cash"), field("gift_card")]));
    assert_eq!([0, 1, 8, u32::MAX].map(|number| order.field_by_number(number)), [None; 4]);
}

#[test]
fn an_alias_is_found_by_name_but_not_by_number() {
    let status = Status::descriptor();
    assert_eq!(status.full_name(), "shop.v1.Order.Status");
    assert_eq!(status.value_by_name("SETTLED").map(|value| (value.number(), value.is_alias())), Some((2, true)));
    assert_eq!(status.value_by_number(2).unwrap().name(), "PAID");
    assert_eq!([-1, 1].map(|number| status.value_by_number(number)), [None; 2]);
}

#[test]
fn a_generic_name_takes_its_arguments() {
    assert_eq!(Page::<Order>::descriptor().full_name(), "Page_Order");
    assert_eq!(Page::<Page<u64>>::descriptor().name(), "Page_Page_Uint64");
    assert_eq!(Page::<Open<Status>>::descriptor().name(), "Page_Order_Status");
    assert_ne!(Page::<Order>::descriptor(), Page::<u64>::descriptor());
}

#[test]
fn well_known_types_are_recognised_in_both_forms() {
    assert_eq!(well_known::Timestamp::descriptor().well_known(), Some(WellKnown::Timestamp));
    assert_eq!(well_known::Struct::descriptor().well_known(), Some(WellKnown::Struct));
    assert_eq!(borrowed::Value::descriptor().well_known(), Some(WellKnown::Value));
    assert_eq!(well_known::UInt64Value::descriptor().well_known(), Some(WellKnown::Wrapper(Scalar::Uint64)));
    assert_eq!(well_known::Api::descriptor().well_known(), None);
    assert!(well_known::NullValue::descriptor().is_null_value());
}
