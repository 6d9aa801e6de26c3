//! Imported types read and write Google's bytes. Each hex string is what `protoc --encode` gave for the same values.

use tagwire::reflect::prelude::*;
use tagwire::well_known::{Any, Timestamp};
use tagwire::{Arena, Bytes, Message};

use super::{borrowed, editions, owned, shared};
use crate::support::{assert_codec, assert_encodes, hex};

const ORDER: &str = "09070000000000000010011a050a0161100220052a05080112016e32003a080a0345555210fa01\
                     4a02080552030a0174580158026203420176";
const RECORD: &str = "080110ffffffffffffffffff01430804444a08010000000200000052050a0173100063080064a00603aa060178";
const BAG: &str = "0b10e8071a040a0268690c";

#[test]
fn owned_proto3() {
    use owned::shop::money::Amount;
    use owned::shop::v1::{Order, order};

    let order = Order::builder()
        .set_id(7)
        .set_state(order::State::Paid)
        .add_items(order::Item::builder().set_sku("a").set_count(2))
        .set_balance(-3)
        .put_notes(-1, "n")
        .set_token(Vec::new())
        .set_cash(Amount::builder().set_currency("EUR").set_cents(250))
        .set_placed(Timestamp { seconds: 5, nanos: 0 })
        .set_extra(Any { type_url: "t".into(), ..Any::default() })
        .add_all_shelves([1, 2])
        .set_replaces(Order::builder().set_voucher("v"))
        .build();
    assert_codec(&order, &hex(ORDER));
    assert_eq!(order.payment_case(), Some(order::PaymentCase::Cash));
    assert_eq!(Order::descriptor().field_by_number(8).unwrap().json_name(), "code");
}

#[test]
fn borrowed_proto3() {
    use borrowed::shop::v1::{Order, order};

    let (bytes, arena) = (hex(ORDER), Arena::new());
    let order = Order::decode_in(&bytes, &arena).unwrap();
    assert_eq!(order.items, [order::Item { sku: "a", count: 2, ..Default::default() }]);
    assert!(bytes.as_ptr_range().contains(&order.items[0].sku.as_ptr()));
    assert_eq!(order.replaces.unwrap().payment, Some(order::Payment::Voucher("v")));
    assert_encodes(&order, &bytes);
}

#[test]
fn shared_strings_slice_the_input() {
    let bytes = Bytes::from(hex(ORDER));
    let order = shared::shop::v1::Order::decode_shared(bytes.clone()).unwrap();
    assert!(bytes.as_ptr_range().contains(&order.items[0].sku.as_ptr()));
    assert_encodes(&order, &bytes);
}

#[test]
fn unknown_fields_are_kept() {
    let (bytes, arena) = (hex("0a0161 f80101"), Arena::new());
    assert_encodes(&owned::shop::v1::Label::decode(&bytes).unwrap(), &bytes);
    assert_encodes(&borrowed::shop::v1::Label::decode_in(&bytes, &arena).unwrap(), &bytes);
}

#[test]
fn owned_proto2() {
    use owned::legacy::{Level, Record, record};

    let record = Record::decode(&hex(RECORD)).unwrap();
    assert_eq!((record.id, record.level, record.line[0].width), (Some(1), Some(Level::Low), Some(4)));
    assert_eq!((&record.codes[..], record.stages["s"]), (&[1, 2][..], record::Stage::New));
    assert_eq!(record.span().open, Some(false));
    assert_encodes(&record, &hex(RECORD));
    assert!(Record::decode(&[]).unwrap_err().to_string().contains("id"));
}

#[test]
fn borrowed_proto2() {
    let (bytes, arena) = (hex(RECORD), Arena::new());
    let record = borrowed::legacy::Record::decode_in(&bytes, &arena).unwrap();
    assert_eq!((record.id, record.codes, record.line[0].width), (Some(1), &[1, 2][..], Some(4)));
    assert_encodes(&record, &bytes);
}

#[test]
fn defaults_are_the_schemas() {
    let record = owned::legacy::Record::default();
    assert_eq!(record.level(), owned::legacy::Level::Low);
    assert_eq!(record.title(), "a \"b\"\n\x001\u{202e}");
    assert_eq!(record.magic(), b"\0\xff\"");
    assert_eq!(record.ratio().to_string(), "3.14");
    assert_eq!((record.floor(), record.least(), record.most()), (f64::NEG_INFINITY, i64::MIN, u64::MAX));
}

#[test]
fn extensions_and_message_sets() {
    use owned::legacy::{Bag, Priority, Record, Tags, note};

    let record = Record::decode(&hex(RECORD)).unwrap();
    assert_eq!(record.get_extension::<Priority>().unwrap(), Some(-2));
    assert_eq!(record.get_extension::<Tags>().unwrap(), ["x"]);
    let bag = Bag::decode(&hex(BAG)).unwrap();
    assert_eq!(bag.get_extension::<note::Note>().unwrap().unwrap().text(), "hi");
    assert_encodes(&bag, &hex(BAG));
}

#[test]
fn the_registry_has_everything() {
    let registry = owned::registry();
    assert_eq!(registry.message("shop.v1.Order.Item"), Some(owned::shop::v1::order::Item::descriptor()));
    assert_eq!(registry.extension("legacy.Note.note").unwrap().number(), 1000);
    assert_eq!(registry.extension("shipped.unit").unwrap().extendee().full_name(), "google.protobuf.FieldOptions");
}

#[test]
fn editions_features_decide_types_and_bytes() {
    use editions::editions::{Job, Mode, Queue, Step};

    let job = Job {
        plain: 0,
        tracked: Some(0),
        needed: Some(1),
        packed: vec![1, 2],
        spread: vec![1, 2],
        step: Some(Step::builder().set_name("s").build()),
        mode: Some(Mode::Fast),
        ..Job::default()
    };
    let queue = Queue { size: Some(0), jobs: vec![job], ..Queue::default() };
    assert_codec(&queue, &hex("08001a13100018012202010228012802330a0173343801"));
    assert!(Job::decode(&[]).is_err());
    assert_eq!(Job::descriptor().docs(), "Its comment comes through the descriptor set.");
}
