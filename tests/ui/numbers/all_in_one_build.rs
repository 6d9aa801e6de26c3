use tagwire::Message;

#[derive(Message)]
#[message(reserved(5, 10..=12, "retired"))]
struct Order {
    missing: u32,
    #[field(1)]
    first: u32,
    #[field(1)]
    duplicate: u32,
    #[field(11)]
    reserved_number: u32,
    #[field(2)]
    retired: u32,
    #[field(0)]
    zero: u32,
    #[field(19000)]
    protobufs_own: u32,
    #[field(19999)]
    protobufs_last: u32,
    #[field(536870912)]
    too_high: u32,
    #[field(sint)]
    only_an_option: i32,
}

// A struct with faults is still a message, so its uses add no errors.
#[derive(Message)]
struct Basket {
    #[field(1)]
    orders: Vec<Order>,
}

pub fn reorder(bytes: &[u8]) -> Vec<u8> {
    Order::decode(bytes).unwrap().encode_to_vec()
}

fn main() {}
