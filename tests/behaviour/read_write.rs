//! Reading and writing one message at a time: through `std::io`, and field by field with `tagwire::wire`.

use std::error::Error;
use std::io::{self, ErrorKind, Read, Write};
use std::iter::from_fn;

use tagwire::stream::DelimitedReader;
use tagwire::wire::{CodedReader, CodedWriter, WireType};
use tagwire::{DecodeErrorKind, DecodeOptions, Message};

use crate::support::{delimited, hex, varint};
use crate::vector_types::{Scalars, Tree};
use crate::vectors::google;

/// Moves one byte at a time, and is interrupted before each.
struct Stutter<T> {
    inner: T,
    ready: bool,
}

impl<T> Stutter<T> {
    fn new(inner: T) -> Self {
        Self { inner, ready: true }
    }

    fn allowance(&mut self, wanted: usize) -> io::Result<usize> {
        self.ready = !self.ready;
        if self.ready { Ok(wanted.min(1)) } else { Err(ErrorKind::Interrupted.into()) }
    }
}

impl<T: Read> Read for Stutter<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.allowance(buffer.len())?;
        self.inner.read(&mut buffer[..len])
    }
}

impl<T: Write> Write for Stutter<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.allowance(bytes.len())?;
        self.inner.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(ErrorKind::ConnectionReset.into())
    }
}

/// Messages whose lengths take one byte and two, and the stream of them.
fn stream() -> ([Tree; 3], Vec<u8>) {
    let trees =
        [Tree::decode(&google("tree")).unwrap(), Tree::default(), Tree::builder().set_label("x".repeat(2000)).build()];
    let bytes =
        trees.iter().flat_map(|tree| [varint(tree.encoded_len() as u64), tree.encode_to_vec()].concat()).collect();
    (trees, bytes)
}

#[test]
fn a_delimited_message_follows_its_length_through_short_and_interrupted_writes() {
    let (trees, bytes) = stream();
    let mut out = Stutter::new(Vec::new());
    for tree in &trees {
        tree.write_delimited_to(&mut out).unwrap();
    }
    assert_eq!(out.inner, bytes);
}

#[test]
fn delimited_messages_are_read_through_short_and_interrupted_reads_up_to_a_clean_end() {
    let (trees, bytes) = stream();
    let mut input = Stutter::new(&bytes[..]);
    for tree in trees {
        assert_eq!(Tree::read_delimited_from(&mut input).unwrap(), Some(tree));
    }
    assert_eq!(Tree::read_delimited_from(&mut input).unwrap(), None);
}

#[test]
fn a_whole_stream_is_one_message() {
    let tree = Tree::read_from(Stutter::new(&google("tree")[..])).unwrap();
    let mut out = Stutter::new(Vec::new());
    tree.write_to(&mut out).unwrap();
    assert_eq!(out.inner, google("tree"));
    assert_eq!(Tree::read_from(io::empty()).unwrap(), Tree::default());
}

#[test]
fn reading_never_goes_past_the_message() {
    for frame in ["00", "02 0801", "828000 0801"] {
        let bytes = [hex(frame), b"rest".to_vec()].concat();
        let mut input = &bytes[..];
        Tree::read_delimited_from(&mut input).unwrap().unwrap();
        assert_eq!(input, b"rest");
        assert!(Tree::read_delimited_from(&mut hex(frame).as_slice().chain(Broken)).is_ok());
    }
}

#[test]
fn a_torn_frame_is_an_error_and_not_an_end() {
    for torn in ["80", "02", "04 0801"] {
        let error = Tree::read_delimited_from(&mut &hex(torn)[..]).unwrap_err();
        assert_eq!(error.kind(), DecodeErrorKind::Truncated, "{torn}");
        assert_eq!(io::Error::from(error).kind(), ErrorKind::UnexpectedEof);
    }
}

#[test]
fn an_endless_length_is_an_error() {
    let error = Tree::read_delimited_from(&mut io::repeat(0x80)).unwrap_err();
    assert_eq!(error.kind(), DecodeErrorKind::VarintTooLong);
}

#[test]
fn a_corrupt_message_leaves_the_stream_at_the_next() {
    let bytes = hex("03 3201ff 02 0801");
    let mut input = &bytes[..];
    assert_eq!(Tree::read_delimited_from(&mut input).unwrap_err().path(), "Tree.label");
    assert_eq!(Tree::read_delimited_from(&mut input).unwrap().unwrap().value, 1);
}

#[test]
fn a_failed_read_keeps_its_cause() {
    let errors = [
        Tree::read_from(Broken).unwrap_err(),
        Tree::read_delimited_from(&mut Broken).unwrap_err(),
        Tree::read_delimited_from(&mut [2, 8].as_slice().chain(Broken)).unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), DecodeErrorKind::Io);
        assert_eq!(error.source().unwrap().downcast_ref::<io::Error>().unwrap().kind(), ErrorKind::ConnectionReset);
    }
}

#[test]
fn a_cut_gzip_file_never_ends_cleanly() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    for value in 0..20 {
        Tree::builder().set_value(value).write_delimited_to(&mut gzip).unwrap();
        // Flushing lets the file be cut exactly between two messages.
        gzip.flush().unwrap();
    }
    let file = gzip.finish().unwrap();
    for cut in 1..=file.len() {
        let source = || flate2::read::GzDecoder::new(&file[..cut]);
        let (mut derived, mut dynamic, options) = (source(), source(), DecodeOptions::new());
        let clean = [
            from_fn(|| Tree::read_delimited_from(&mut derived).transpose()).all(|tree| tree.is_ok()),
            from_fn(|| options.read_delimited_dynamic(Tree::descriptor(), &mut dynamic).transpose())
                .all(|tree| tree.is_ok()),
            DelimitedReader::new(source()).messages::<Tree>().all(|tree| tree.is_ok()),
        ];
        assert_eq!(clean, [cut == file.len(); 3], "cut at {cut}");
    }
}

#[test]
fn a_failed_write_is_passed_on() {
    let tree = Tree::builder().set_label("too long").build();
    assert_eq!(tree.write_to(&mut [0; 4][..]).unwrap_err().kind(), ErrorKind::WriteZero);
    assert_eq!(tree.write_delimited_to(&mut [0; 4][..]).unwrap_err().kind(), ErrorKind::WriteZero);
}

#[test]
fn the_coded_writer_gives_the_bytes_of_google() {
    let mut writer = CodedWriter::new(Vec::new());
    writer.write_tag(15, WireType::Len).write_string("né");
    writer.write_tag(16, WireType::Len).write_bytes(&[0, 255]);
    assert_eq!(writer.into_inner(), google("text_and_bytes"));

    let mut writer = CodedWriter::new(Vec::new());
    writer.write_tag(1, WireType::Varint).write_varint(-1_i64 as u64);
    writer.write_tag(5, WireType::Varint).write_sint(-2);
    writer.write_tag(7, WireType::Fixed32).write_fixed32(3);
    writer.write_tag(8, WireType::Fixed64).write_fixed64(4);
    writer.write_tag(11, WireType::Fixed32).write_float(0.5);
    writer.write_tag(12, WireType::Fixed64).write_double(0.25);
    writer.write_tag(13, WireType::Varint).write_bool(true);
    let scalars = Scalars::builder().set_int32(-1).set_sint32(-2).set_fixed32(3).set_fixed64(4);
    assert_eq!(writer.into_inner(), scalars.set_float(0.5).set_double(0.25).set_bool(true).encode_to_vec());
}

#[test]
fn the_coded_reader_reads_the_bytes_of_google() -> Result<(), Box<dyn Error>> {
    let bytes = google("scalars_highest");
    let mut reader = CodedReader::new(&bytes);
    let mut numbers = Vec::new();
    while let Some((number, wire_type)) = reader.read_tag()? {
        numbers.push(number);
        match number {
            4 => assert_eq!(reader.read_varint()?, u64::MAX),
            6 => assert_eq!(reader.read_sint()?, i64::MAX),
            7 => assert_eq!(reader.read_fixed32()?, u32::MAX),
            8 => assert_eq!(reader.read_fixed64()?, u64::MAX),
            11 => assert_eq!(reader.read_float()?, 1.5),
            12 => assert_eq!(reader.read_double()?, 0.1),
            13 => assert!(reader.read_bool()?),
            15 => assert_eq!(reader.read_string()?, "né"),
            16 => assert_eq!(reader.read_bytes()?, [0, 255]),
            _ => reader.skip(number, wire_type)?,
        }
    }
    assert_eq!(numbers, Vec::from_iter(1..=16));
    Ok(())
}

#[test]
fn the_coded_reader_stays_where_it_was_after_an_error() {
    let bytes = hex("0a 01ff");
    let mut reader = CodedReader::new(&bytes);
    reader.read_tag().unwrap();
    let error = reader.read_string().unwrap_err();
    assert_eq!((error.kind(), error.offset(), reader.position()), (DecodeErrorKind::InvalidUtf8, 2, 1));
    assert_eq!(reader.read_bytes().unwrap(), [0xff]);
}

#[test]
fn merging_the_rest_of_a_coded_reader_has_the_limit_on_depth() {
    #[derive(Message, Debug, Default)]
    struct Chain(#[field(1)] Option<Box<Chain>>);

    let nested = |depth| (0..depth).fold(Vec::new(), |inner, _| delimited(1, &inner));
    let (deepest, too_deep) = (nested(100), nested(101));
    let mut reader = CodedReader::new(&deepest);
    reader.merge_rest(&mut Chain::default()).unwrap();
    assert_eq!(reader.position(), deepest.len());
    let mut reader = CodedReader::new(&too_deep);
    let error = reader.merge_rest(&mut Chain::default()).unwrap_err();
    assert_eq!((error.kind(), reader.position()), (DecodeErrorKind::TooDeep, 0));
}
