//! Each call needs an arena and has none. main.rs compiles them one at a time.

use tagwire::Message;

#[derive(Message, Clone, Copy)]
struct Readings<'a>(#[field(1)] &'a [u32]);

fn main() {
    #[cfg(decode)]
    let _ = <Readings as Message>::decode(b"");
    #[cfg(merge)]
    let _ = Readings::empty().merge(b"");
    #[cfg(merge_from)]
    Readings::empty().merge_from(&Readings(&[1]));
}
