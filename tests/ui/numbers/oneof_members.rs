use tagwire::{Message, Oneof};

#[derive(Oneof)]
enum Payment {
    #[field(7)]
    Card(String),
    #[field(7)]
    Voucher(String),
    Cash(u32),
}

#[derive(Message)]
struct Order {
    #[field(7)]
    id: u32,
    #[field(oneof(7))]
    payment: Option<Payment>,
}

fn main() {}
