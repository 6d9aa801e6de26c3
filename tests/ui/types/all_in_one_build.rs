use std::collections::HashMap;

use tagwire::Message;

#[derive(Message)]
struct Order {
    #[field(0)]
    id: u32,
    #[field(1, sint)]
    name: String,
    #[field(2)]
    port: u16,
    #[field(3)]
    scores: Vec<Option<i32>>,
    #[field(4)]
    by_price: HashMap<f64, u32>,
}

fn main() {}
