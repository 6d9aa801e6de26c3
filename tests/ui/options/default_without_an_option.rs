use tagwire::Message;

#[derive(Message)]
struct Order {
    #[field(1, default = 3)]
    retries: u32,
}

fn main() {}
