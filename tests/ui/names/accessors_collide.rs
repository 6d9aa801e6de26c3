use tagwire::Message;

#[derive(Message)]
struct Order {
    #[field(1)]
    x: Option<i32>,
    #[field(2)]
    has_x: Option<bool>,
}

fn main() {}
