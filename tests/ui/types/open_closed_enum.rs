use tagwire::{Enumeration, Message, Open};

#[derive(Enumeration, Clone, Copy)]
#[enumeration(closed)]
enum Size {
    Small = 1,
}

#[derive(Message)]
struct Order {
    #[field(1)]
    size: Option<Open<Size>>,
}

fn main() {}
