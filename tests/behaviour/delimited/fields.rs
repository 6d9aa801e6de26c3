//! One large message, read and written an element at a time.

use std::io::{self, ErrorKind, Read};

use allocation_counter::measure;
use tagwire::stream::{FieldReader, FieldWriter, Position, StreamErrorKind};
use tagwire::{Arena, DecodeOptions, Message};

use super::trickle;
use crate::borrowed_vector_types as borrowed;
use crate::support::{delimited, hex};
use crate::vector_types::{Ticket, Tree};
use crate::vectors::google;

const CHILDREN: u32 = Tree::CHILDREN_FIELD_NUMBER;

/// The fields of a tree: three children, among fields of every wire type and with tags of several bytes.
fn fields() -> Vec<Vec<u8>> {
    let long = delimited(CHILDREN, &delimited(6, &[b'x'; 200]));
    let group = [hex("7b 7b 1a00 7c 8080800101"), delimited(20, &[0; 600]), hex("7c")].concat();
    let others =
        ["08ac02", "1a020801", "320161", "f5ffffff0f01000000", "790100000000000000", "1801", "9a0000"].map(hex);
    others.into_iter().chain([group, long, hex("0802")]).collect()
}

#[test]
fn elements_and_other_fields_make_up_the_message_however_it_arrives() {
    for bytes in [google("tree"), fields().concat()] {
        for step in [1, 2, 7, 1 << 20] {
            let mut reader = FieldReader::new(trickle(&bytes, step), CHILDREN);
            let children = reader.messages().collect::<Result<_, _>>().unwrap();
            let rest = Tree::decode(reader.other_fields().as_bytes()).unwrap();
            assert!(rest.children.is_empty());
            assert_eq!(Tree { children, ..rest }, Tree::decode(&bytes).unwrap());
            assert_eq!(reader.position().offset, bytes.len() as u64);
        }
    }
}

#[test]
fn copying_each_field_in_turn_gives_the_bytes_of_google() {
    let (bytes, arena) = (google("tree"), Arena::new());
    for decoded in [false, true] {
        let (mut reader, mut writer) = (FieldReader::new(&bytes[..], CHILDREN), FieldWriter::new(Vec::new(), CHILDREN));
        loop {
            let element = reader.read_bytes().unwrap().map(<[u8]>::to_vec);
            writer.write_other_fields(&reader.take_other_fields()).unwrap();
            match element {
                Some(element) if decoded => writer.write(&Tree::decode(&element).unwrap()).unwrap(),
                Some(element) => writer.write_bytes(&element).unwrap(),
                None => break,
            }
        }
        assert_eq!(writer.finish().unwrap(), bytes);
    }
    let mut reader = FieldReader::new(&bytes[..], CHILDREN);
    let first = reader.read_in::<borrowed::Tree<'_>>(&arena).unwrap().unwrap();
    assert_eq!(first.encode_to_vec(), Tree::decode(&bytes).unwrap().children[0].encode_to_vec());
}

#[test]
fn a_cut_inside_a_field_is_torn_at_that_field() {
    let (bytes, mut position) = (fields().concat(), Position::default());
    for field in fields() {
        let start = position.offset as usize;
        for cut in start..start + field.len() {
            let mut reader = FieldReader::new(&bytes[..cut], CHILDREN);
            let error = reader.messages::<Tree>().find_map(Result::err).map(|error| (error.kind(), error.position()));
            assert_eq!(error, (cut > start).then_some((StreamErrorKind::Torn, Some(position))), "cut at {cut}");
        }
        position.offset += field.len() as u64;
        position.index += u64::from(matches!(field[0], 0x1a | 0x9a));
    }
}

#[test]
fn reading_goes_on_after_a_bad_element_and_ends_at_a_bad_field() {
    for bad in ["00", "0f", "0c", "7b 0c", "0a ffffffffff", "ffffffffff"] {
        let bytes = hex(&format!("1a03 3201ff 1a00 {bad} 1a00"));
        let results = Vec::from_iter(FieldReader::new(&bytes[..], CHILDREN).messages::<Tree>());
        let [Err(element), Ok(_), Err(field)] = &results[..] else { panic!("{bad}: {results:?}") };
        assert!(element.to_string().starts_with("record 0 at byte 0: Tree.label: invalid UTF-8 at byte 2:"));
        assert_eq!(
            (field.kind(), field.position()),
            (StreamErrorKind::Corrupt, Some(Position { index: 2, offset: 7 }))
        );
    }
}

#[test]
fn a_failed_source_or_destination_is_an_error() {
    let mut source = trickle(b"\x1a\x00", 1);
    source.last = Some(ErrorKind::UnexpectedEof);
    let error = FieldReader::new(source, CHILDREN).messages::<Tree>().find_map(Result::err).unwrap();
    assert_eq!(error.io_error().map(io::Error::kind), Some(ErrorKind::UnexpectedEof));

    let mut room = [0; 1];
    let mut writer = FieldWriter::new(&mut room[..], CHILDREN);
    writer.write(&Tree::default()).unwrap();
    assert_eq!(writer.finish().unwrap_err().kind(), ErrorKind::WriteZero);
}

#[test]
fn an_element_that_cannot_be_encoded_leaves_nothing_behind() {
    let mut writer = FieldWriter::new(Vec::new(), 8);
    assert!(writer.write(&Ticket::default()).is_err());
    writer.write(&Ticket::builder().set_id(1).build()).unwrap();
    assert_eq!(writer.finish().unwrap(), hex("42020801"));
}

#[test]
fn the_limits_bound_each_field_and_those_that_are_kept() {
    let options = DecodeOptions::new().max_size(1000).max_memory(100);
    // An element, another field and a group, none of which ends.
    for start in ["1a e907", "32 ffffff7f", "7b"].map(hex) {
        let mut reader = FieldReader::with_options(start.chain(io::repeat(0x08)), CHILDREN, options);
        assert_eq!(reader.read_bytes().unwrap_err().kind(), StreamErrorKind::OverLimit);
    }
    let bytes = [hex("0801").repeat(60), hex("1a00")].concat();
    let mut reader = FieldReader::with_options(&bytes[..], CHILDREN, options);
    assert_eq!(reader.read_bytes().unwrap_err().kind(), StreamErrorKind::OverLimit);
    assert_eq!(reader.take_other_fields().iter().count(), 50);
    assert_eq!(reader.read_bytes().unwrap(), Some(&[][..]));
}

/// Gives `record` over and over.
struct Repeating<'a> {
    record: &'a [u8],
    rest: &'a [u8],
}

impl Read for Repeating<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.rest.is_empty() {
            self.rest = self.record;
        }
        self.rest.read(buffer)
    }
}

#[test]
fn a_message_past_4_gib_is_copied_in_constant_memory() {
    let (record, count) = (delimited(CHILDREN, &delimited(6, &vec![b'x'; 1 << 18])), 16_500);
    let len = record.len() as u64 * count;
    let mut reader = FieldReader::new(Repeating { record: &record, rest: &[] }.take(len), CHILDREN);
    let mut writer = FieldWriter::new(io::sink(), CHILDREN);
    let allocated = measure(|| {
        while let Some(element) = reader.read_bytes().unwrap() {
            writer.write_bytes(element).unwrap();
        }
    });
    assert_eq!(reader.position(), Position { index: count, offset: len });
    assert!(len > 1 << 32 && allocated.bytes_max < 1 << 20, "{allocated:?}");
}

#[test]
fn a_group_among_the_other_fields_has_the_limits_of_the_options() {
    let kind = |options, group: Vec<u8>| {
        let bytes = [group, hex("1a00")].concat();
        FieldReader::with_options(&bytes[..], CHILDREN, options).read_bytes().err().map(|error| error.kind())
    };
    let nested = |levels| [hex("7b").repeat(levels), hex("7c").repeat(levels)].concat();
    for levels in [0, 3, 100, 150] {
        let options = DecodeOptions::new().max_depth(levels);
        assert_eq!(kind(options, nested(levels)), None);
        assert_eq!(kind(options, nested(levels + 1)), Some(StreamErrorKind::OverLimit));
    }
    let large = [hex("7b"), delimited(1, &[0; 5000]), hex("7c")].concat();
    assert_eq!(kind(DecodeOptions::new().max_size(1000), large), Some(StreamErrorKind::OverLimit));
}
