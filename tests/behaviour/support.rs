//! What the tests of the binary format share.

use std::fmt::Debug;

use tagwire::{DecodeOwned, Message};

/// The bytes that `text` spells in hex. Spaces are ignored.
pub fn hex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The shortest varint for `number`.
pub fn varint(number: u64) -> Vec<u8> {
    match number {
        ..0x80 => vec![number as u8],
        _ => [vec![number as u8 | 0x80], varint(number >> 7)].concat(),
    }
}

/// Field `number`, holding `body` behind its length.
pub fn delimited(number: u32, body: &[u8]) -> Vec<u8> {
    [&varint(u64::from(number) << 3 | 2), &varint(body.len() as u64), body].concat()
}

/// Asserts that every way to encode `message` gives `bytes`.
#[track_caller]
pub fn assert_encodes(message: &impl Message, bytes: &[u8]) {
    assert_eq!(hex::encode(message.encode_to_vec()), hex::encode(bytes));
    assert_eq!(message.encoded_len(), bytes.len());
    let mut buffer = vec![0xee];
    message.encode(&mut buffer).unwrap();
    message.write_to(&mut buffer).unwrap();
    assert_eq!(buffer, [&[0xee], bytes, bytes].concat());
}

/// Asserts that `message` encodes to `bytes`, and that they decode to it.
#[track_caller]
pub fn assert_codec<M: Message + DecodeOwned + Debug + PartialEq>(message: &M, bytes: &[u8]) {
    assert_encodes(message, bytes);
    assert_eq!(&M::decode(bytes).unwrap(), message);
}
