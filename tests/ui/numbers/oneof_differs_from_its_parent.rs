use tagwire::{Message, Oneof};

#[derive(Oneof)]
enum Payment {
    #[field(7)]
    Card(String),
    #[field(9)]
    Voucher(String),
}

#[derive(Message)]
struct Order {
    #[field(oneof(7, 8))]
    payment: Option<Payment>,
}

fn main() {}
