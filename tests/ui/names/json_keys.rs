use tagwire::{Message, Oneof};

#[derive(Message)]
struct Fields {
    #[field(1)]
    line_1: u32,
    #[field(2)]
    line1: u32,
    #[field(3, json_name = "total")]
    sum_total: u32,
    #[field(4, json_name = "sum_total")]
    other: u32,
    #[field(5, alias = "other_name", alias = "total")]
    renamed: u32,
}

#[derive(Oneof)]
enum Payment {
    #[field(2, json_name = "id")]
    Card(String),
}

#[derive(Oneof)]
enum Delivery {
    #[field(3, alias = "card")]
    Post(String),
}

#[derive(Message)]
struct MemberAndField {
    #[field(1)]
    id: u32,
    #[field(oneof(2))]
    payment: Option<Payment>,
}

#[derive(Message)]
struct TwoMembers {
    #[field(oneof(2))]
    payment: Option<Payment>,
    #[field(oneof(3))]
    delivery: Option<Delivery>,
}

fn main() {}
