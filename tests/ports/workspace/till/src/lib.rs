//! A package that takes types from two other crates.

include!(concat!(env!("OUT_DIR"), "/proto.rs"));

#[test]
fn three_crates_have_one_money() {
    use money::money::v1::{Money, money::Currency};
    use tagwire::Message;

    let price = Money::builder().set_cents(5).build();
    let order = shop::shop::v1::Order::builder().set_price(price).set_wanted(Currency::Eur).build();
    let receipt = till::v1::Receipt { paid: order.price.clone(), order: Some(order), ..Default::default() };
    assert_eq!(receipt.encode_to_vec(), b"\x0a\x06\x0a\x02\x10\x05\x10\x01\x12\x02\x10\x05");
}
