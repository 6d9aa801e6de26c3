use tagwire::{Enumeration, Message, Oneof};

#[derive(Message)]
union Bits {
    int: u32,
}

#[derive(Message)]
#[message(transparent)]
struct Pair(u32, u32);

#[derive(Oneof)]
struct NotAnEnum;

#[derive(Oneof)]
enum Wide {
    #[field(1)]
    Two(u32, u32),
}

#[derive(Enumeration, Clone, Copy)]
enum Payload {
    Some(u32),
}

fn main() {}
