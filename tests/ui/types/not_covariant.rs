//! A struct that could be given a reference which does not last cannot be in an `Owned`.

use std::sync::Mutex;
use tagwire::{Message, MessageFamily, Owned};

#[derive(Message)]
struct Note<'a> {
    #[field(1)]
    text: &'a str,
    #[field(skip)]
    seen: Mutex<&'a str>,
}

fn keep(_: Owned<Note<'static>>) {}

enum Notes {}

impl MessageFamily for Notes {
    type At<'a> = Note<'a>;

    fn shorten<'s, 'a: 's>(note: &'s Note<'a>) -> &'s Note<'s> {
        note
    }
}

#[derive(Message)]
struct Word<'a> {
    #[field(1)]
    text: &'a str,
}

// Nor can a covariant one borrow from outside, or be borrowed from once it is gone.
fn build(text: &str) -> Owned<Word<'static>> {
    Owned::<Word>::build(|_| Word { text })
}

fn escape(word: Owned<Word<'static>>) -> &'static str {
    word.get().text
}

fn main() {}
