use tagwire::Message;

#[derive(Message)]
#[message(package = "my shop")]
struct Order {
    #[field(1)]
    id: u32,
    #[field(2, name = "id")]
    other: u32,
    #[field(3, name = "3d")]
    model: u32,
}

fn main() {}
