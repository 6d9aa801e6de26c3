use tagwire::{Message, UnknownFields};

#[derive(Message)]
struct Order {
    #[field(1, sint, fixed)]
    balance: i64,
    #[field(2, skip)]
    cache: u32,
    #[field(unknown)]
    unknown: UnknownFields,
    #[field(unknown)]
    more_unknown: UnknownFields,
}

fn main() {}
