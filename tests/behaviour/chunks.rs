//! `encode_to_chunks`, and vectored writes.

use std::collections::BTreeMap;
use std::io::{self, IoSlice, Write};

use allocation_counter::measure;
use tagwire::bytes::Buf;
use tagwire::{Bytes, EncodeErrorKind, Lazy, Message};

use crate::support::delimited;

#[derive(Message, Default)]
struct Upload {
    #[field(1)]
    parts: Vec<Bytes>,
    #[field(2)]
    copied: Vec<u8>,
    #[field(3)]
    inner: Option<Box<Upload>>,
    #[field(4)]
    lazy: Option<Lazy<Upload>>,
    #[field(5)]
    named: BTreeMap<u32, Bytes>,
    #[field(6)]
    text: String,
}

fn data(len: usize) -> Bytes {
    (0..len).map(|index| (index % 251) as u8).collect()
}

/// A message with `bytes` in each of its binary fields, and its encoding.
fn upload(bytes: &Bytes) -> (Upload, Vec<u8>) {
    let inner = Upload { parts: vec![bytes.clone(); 2], ..Upload::default() };
    let upload = Upload {
        parts: vec![bytes.clone()],
        copied: bytes.to_vec(),
        inner: Some(Box::new(inner)),
        lazy: Some(Lazy::from_encoded(bytes.clone())),
        named: [(1, bytes.clone())].into(),
        text: "end".into(),
    };
    let entry = [&[0x08, 1], &*delimited(2, bytes)].concat();
    let bodies: [&[u8]; 6] = [bytes, bytes, &delimited(1, bytes).repeat(2), bytes, &entry, b"end"];
    (upload, (1..).zip(bodies).flat_map(|(number, body)| delimited(number, body)).collect())
}

#[test]
fn chunks_are_the_encoding_however_they_are_read() {
    for len in [1, 127, 128, 1023, 1024, 4095, 4096, 16_384, 300_000] {
        let (upload, expected) = upload(&data(len));
        let chunks = upload.encode_to_chunks().unwrap();
        assert!(chunks.clone().into_iter().all(|part| !part.is_empty()));
        assert!(
            chunks.clone().into_iter().flatten().eq(expected.iter().copied()) && upload.encode_to_vec() == expected
        );

        let mut slices = [IoSlice::new(&[]); 32];
        let count = chunks.chunks_vectored(&mut slices);
        assert!(slices[..count].iter().flat_map(|slice| slice.iter()).eq(&expected));

        for step in [100, 5000, usize::MAX] {
            let mut rest = chunks.clone();
            assert!(expected.chunks(step).all(|part| rest.copy_to_bytes(part.len()) == part));
            assert!(rest.remaining() == 0 && rest.chunk().is_empty());
        }
    }
    assert_eq!(Upload::default().encode_to_chunks().unwrap().into_iter().count(), 0);
}

#[test]
fn large_bytes_are_shared_and_outlive_the_message() {
    let bytes = data(1 << 20);
    let (mut upload, _) = upload(&bytes);
    upload.copied.clear();
    let mut chunks = None;
    let used = measure(|| chunks = upload.encode_to_chunks().ok());
    assert!(used.bytes_total < 16 << 10, "{used:?}");
    drop(upload);
    let shared = chunks.unwrap().into_iter().filter(|part| part.as_ptr_range().end == bytes.as_ptr_range().end);
    assert_eq!(shared.count(), 5);
}

#[test]
fn a_value_that_an_adapter_makes_is_copied() {
    #[derive(Message)]
    struct Adapted {
        #[field(1, with = tagwire::Via<Bytes>)]
        data: Option<Blob>,
    }

    #[derive(Clone, Default)]
    struct Blob(usize);

    impl From<Blob> for Bytes {
        fn from(blob: Blob) -> Self {
            data(blob.0)
        }
    }

    impl From<Bytes> for Blob {
        fn from(bytes: Bytes) -> Self {
            Self(bytes.len())
        }
    }

    let chunks = Adapted { data: Some(Blob(10_000)) }.encode_to_chunks().unwrap();
    assert_eq!(chunks.into_iter().collect::<Vec<_>>(), [delimited(1, &data(10_000))]);
}

#[test]
fn it_fails_as_other_ways_to_encode_do() {
    #[derive(Message)]
    struct Ticket {
        #[field(1, required)]
        id: Option<u32>,
    }
    assert_eq!(Ticket { id: None }.encode_to_chunks().unwrap_err().kind(), EncodeErrorKind::MissingField);
    let huge = Upload { parts: vec![data(1 << 20); 2048], ..Upload::default() };
    assert_eq!(huge.encode_to_chunks().unwrap_err().kind(), EncodeErrorKind::TooLarge);
}

/// Takes at most `most` bytes a call, and is interrupted before each.
struct Socket {
    most: usize,
    calls: usize,
    bytes: Vec<u8>,
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.calls += 1;
        if self.calls % 2 == 1 {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let before = self.bytes.len();
        self.bytes.extend(slices.iter().flat_map(|slice| slice.iter()).take(self.most));
        Ok(self.bytes.len() - before)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn writes_are_vectored_and_survive_short_ones() {
    let write = |message: &Upload, most| {
        let mut socket = Socket { most, calls: 0, bytes: Vec::new() };
        message.write_to(&mut socket).map(|()| (socket.bytes, socket.calls / 2))
    };
    let (upload, expected) = upload(&data(20_000));
    assert!(write(&upload, usize::MAX).unwrap() == (expected.clone(), 1));
    assert!(write(&upload, 777).unwrap().0 == expected);
    assert_eq!(write(&upload, 0).unwrap_err().kind(), io::ErrorKind::WriteZero);

    let many = Upload { parts: vec![data(2000); 100], ..Upload::default() };
    let (bytes, calls) = write(&many, usize::MAX).unwrap();
    assert!(bytes == delimited(1, &data(2000)).repeat(100) && calls < 10);
}
