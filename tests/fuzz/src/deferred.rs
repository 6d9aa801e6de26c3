//! `Owned`, lazy fields, chunks and `FieldReader` agree with plain decoding and encoding.
//!
//! The first byte of an input chooses where the rest is cut in two, and the sizes of reads.

use std::io::{self, Read};

use tagwire::bytes::Buf;
use tagwire::stream::FieldReader;
use tagwire::{Arena, Bytes, Lazy, LazyRef, Message, Owned, UnknownFields};

use crate::{borrowed_vector_types as borrowed, vector_types::Tree};

pub use crate::binary::seeds;

#[derive(Message)]
struct Holder<T> {
    #[field(1)]
    value: Option<T>,
}

/// Any message, with the values of its field 1 apart.
#[derive(Message)]
struct Parts {
    #[field(1)]
    parts: Vec<Bytes>,
    #[field(unknown)]
    unknown: UnknownFields,
}

pub fn check(data: &[u8]) {
    let Some((&byte, input)) = data.split_first() else { return };
    owned(input, usize::from(byte));
    lazy(input.split_at(usize::from(byte).min(input.len())));
    chunks(input, usize::from(byte));
    fields(input, usize::from(byte));
}

/// Whichever share is left, it still has the message after another has been decoded.
fn owned(input: &[u8], choice: usize) {
    let expected = Tree::decode(input).ok().map(|tree| tree.encode_to_vec());
    let left = Owned::<borrowed::Tree>::decode(input.to_vec()).ok().map(|first| {
        let second: Owned<borrowed::Tree> = first.map(|tree, _| *tree);
        let third = second.map(|tree, _| *tree);
        Vec::from([first.clone(), second, third, first]).swap_remove(choice % 4)
    });
    let _other = Owned::<borrowed::Tree>::decode(input.repeat(2));
    assert_eq!(left.map(|tree| tree.encode_to_vec()), expected);
}

fn lazy((first, second): (&[u8], &[u8])) {
    let parts = [first, second].map(Bytes::copy_from_slice).into();
    let (bytes, arena) = (Bytes::from(Parts { parts, unknown: UnknownFields::new() }.encode_to_vec()), Arena::new());
    let expected = Holder::<Tree>::decode(&bytes).ok().and_then(|holder| Some(holder.value?.encode_to_vec()));
    let late = Holder::<LazyRef<borrowed::Tree>>::decode_in(&bytes, &arena).unwrap().value.unwrap();
    assert_eq!(late.decode_in(&arena).ok().map(|tree| tree.encode_to_vec()), expected);
    let late = Holder::<Lazy<Tree>>::decode_shared(bytes).unwrap().value.unwrap();
    assert_eq!(late.get().ok().map(Message::encode_to_vec), expected);
}

/// Each of the first bytes gives the size of a part, which may be copied, inserted or shared.
fn chunks(input: &[u8], step: usize) {
    let parts = input.iter().take(6).map(|&byte| {
        let len = usize::from(byte) * 40;
        Bytes::from(input.repeat(len.div_ceil(input.len()))).slice(..len)
    });
    let message = Holder { value: Some(Parts { parts: parts.collect(), unknown: UnknownFields::new() }) };
    let (expected, mut chunks, mut written) =
        (message.encode_to_vec(), message.encode_to_chunks().unwrap(), Vec::new());
    message.write_to(&mut written).unwrap();
    assert!(written == expected && Vec::from_iter(chunks.clone()).concat() == expected);
    assert!(expected.chunks(100 + 30 * step).all(|part| chunks.copy_to_bytes(part.len()) == part));
    assert!(!chunks.has_remaining());
}

fn fields(input: &[u8], step: usize) {
    struct Slow<'a>(&'a [u8], usize);

    impl Read for Slow<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let len = buffer.len().min(self.1);
            self.0.read(&mut buffer[..len])
        }
    }

    let (mut reader, mut parts) = (FieldReader::new(Slow(input, 1 + step), 1), Vec::new());
    let read = loop {
        match reader.read_bytes() {
            Ok(Some(part)) => parts.push(Bytes::copy_from_slice(part)),
            Ok(None) => break Some(Parts { parts, unknown: reader.take_other_fields() }),
            Err(_) => break None,
        }
    };
    assert_eq!(read.map(|all| all.encode_to_vec()), Parts::decode(input).ok().map(|all| all.encode_to_vec()));
}
