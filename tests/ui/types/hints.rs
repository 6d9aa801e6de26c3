use std::{cell::RefCell, collections::HashMap, time::Instant};
use tagwire::{AsString, Message};

#[derive(Message)]
#[message(no_builder)]
struct Task {
    #[field(1)]
    started: Instant,
    #[field(2)]
    notes: RefCell<String>,
    #[field(3)]
    run: Option<fn()>,
    #[field(4, with = AsString)]
    pair: (u8, u8),
    #[field(5, key = sint)]
    counts: HashMap<String, u32>,
}

fn main() {}
