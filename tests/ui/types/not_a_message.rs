use tagwire::Message;

#[derive(Message)]
struct Order {
    #[field(1)]
    path: Option<std::path::PathBuf>,
}

fn main() {}
