use tagwire::Message;

#[derive(Message)]
struct Order {
    #[field(1, default = vec![3])]
    retries: Vec<u32>,
    #[field(2, default)]
    limit: Option<u32>,
    #[field(3, required, default = 1)]
    count: u32,
}

fn main() {}
