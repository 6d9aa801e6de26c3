use tagwire::{Enumeration, Message};

#[derive(Message)]
#[message(pakage = "shop")]
struct Order {
    #[field(1, zigzag)]
    balance: i64,
    #[field(2, packed)]
    ids: Vec<u32>,
}

#[derive(Enumeration, Clone, Copy)]
enum Status {
    #[value(rename = "NONE")]
    Unspecified = 0,
}

fn main() {}
