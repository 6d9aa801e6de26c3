use tagwire::Message;

#[derive(Message, Clone, Copy)]
struct Readings<'a>(#[field(1)] &'a [u32]);

fn main() {
    let _ = Readings::decode(b"");
}
