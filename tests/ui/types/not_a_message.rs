use tagwire::Message;

#[derive(Message)]
struct Order {
    #[field(1)]
    file: Option<std::fs::File>,
}

fn main() {}
