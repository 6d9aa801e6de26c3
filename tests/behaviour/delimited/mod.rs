//! Streams of length-delimited records. The blocking reader and the tokio codec must agree on every input.

mod fields;

use std::io::{self, ErrorKind, Read};
use std::pin::Pin;
use std::task::{Context, Poll};

use allocation_counter::measure;
use futures_util::{FutureExt, SinkExt, StreamExt};
use tagwire::bytes::BytesMut;
use tagwire::stream::{DelimitedCodec, DelimitedReader, Position, StreamError, StreamErrorKind, Uninterrupted};
use tagwire::{Arena, Bytes, DecodeOptions, EncodeOptions, Message};
use tokio::io::{AsyncRead, ReadBuf};
use tokio_util::codec::{Decoder, FramedRead, FramedWrite};

use crate::support::{hex, varint};

#[derive(Message, Clone, Debug, PartialEq)]
struct Line {
    #[field(1)]
    text: String,
}

fn lines() -> Vec<Line> {
    ["tea", "", &"x".repeat(200)].map(|text| Line { text: text.into() }).into()
}

/// [`lines`], as Python's `serialize_length_prefixed` writes them.
fn file() -> Vec<u8> {
    hex(&format!("05 0a03746561  00  cb01 0ac801{}", "78".repeat(200)))
}

/// Gives `step` bytes a call, with an interruption before each, and then fails with `last` or else ends.
struct Trickle<'a> {
    bytes: &'a [u8],
    step: usize,
    interrupted: bool,
    last: Option<ErrorKind>,
}

fn trickle(bytes: &[u8], step: usize) -> Trickle<'_> {
    Trickle { bytes, step, interrupted: false, last: None }
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.interrupted = !self.interrupted;
        match self.last {
            _ if self.interrupted => Err(ErrorKind::Interrupted.into()),
            Some(kind) if self.bytes.is_empty() => Err(kind.into()),
            _ => Read::take(&mut self.bytes, self.step as u64).read(buffer),
        }
    }
}

impl AsyncRead for Trickle<'_> {
    fn poll_read(mut self: Pin<&mut Self>, _: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(self.read(buffer.initialize_unfilled()).map(|count| buffer.advance(count)))
    }
}

type Outcome = (Vec<Line>, Option<(StreamErrorKind, Position, String)>);

fn until_error(items: impl IntoIterator<Item = Result<Line, StreamError>>) -> Outcome {
    let mut read = Vec::new();
    let error = items.into_iter().try_for_each(|item| item.map(|line| read.push(line))).err();
    (read, error.map(|error| (error.kind(), error.position().unwrap(), error.to_string())))
}

/// What both ways to read make of `bytes`, however those are cut up.
#[track_caller]
fn read(bytes: &[u8], options: DecodeOptions<'_>) -> Outcome {
    let outcome = until_error(DelimitedReader::with_options(bytes, options).messages());
    for step in [1, 7, 100_000] {
        assert_eq!(until_error(DelimitedReader::with_options(trickle(bytes, step), options).messages()), outcome);
        let codec = DelimitedCodec::with_options(options, EncodeOptions::new());
        let items = FramedRead::new(Uninterrupted(trickle(bytes, step)), codec).collect::<Vec<_>>();
        assert_eq!(until_error(items.now_or_never().unwrap()), outcome);
    }
    outcome
}

#[test]
fn both_writers_give_googles_framing() {
    let (mut blocking, mut framed) =
        (Vec::new(), FramedWrite::new(Uninterrupted(Vec::new()), DelimitedCodec::<Line>::new()));
    for line in lines() {
        line.write_delimited_to(&mut blocking).unwrap();
        framed.send(line).now_or_never().unwrap().unwrap();
    }
    assert_eq!([blocking, framed.into_inner().0], [file(), file()]);
}

#[test]
fn a_cut_is_a_clean_end_between_records_and_torn_inside_one() {
    let (file, starts) = (file(), [0, 6, 7, 212]);
    for cut in 0..=file.len() {
        let index = starts.iter().rposition(|&start| start <= cut).unwrap();
        let position = Position { index: index as u64, offset: starts[index] as u64 };
        let (whole, error) = read(&file[..cut], DecodeOptions::new());
        assert_eq!(whole, lines()[..index]);
        assert_eq!(
            error.map(|error| (error.0, error.1)),
            (cut > starts[index]).then_some((StreamErrorKind::Torn, position))
        );
    }
}

#[test]
fn each_fault_has_its_kind_and_its_place() {
    use StreamErrorKind::{Corrupt, OverLimit, Torn};
    for (tail, kind, text) in [
        ("03 0a01ff", Corrupt, "Line.text: invalid UTF-8"),
        ("03 0a0561", Corrupt, "Line.text: truncated input"),
        ("8080808080", Corrupt, "the length prefix runs past 5 bytes"),
        ("80808080", Torn, "the stream ends inside the length prefix"),
        ("e807 0a", Torn, "the stream ends after 1 of the message's 1000 bytes"),
        ("e907", OverLimit, "1001 bytes is over the limit of 1000; raise it with DecodeOptions::max_size"),
        ("ffffffff7f", OverLimit, "34359738367 bytes is over the limit"),
    ] {
        let (whole, error) = read(&[file(), hex(tail)].concat(), DecodeOptions::new().max_size(1000));
        let error = error.unwrap();
        assert_eq!((whole, error.0, error.1), (lines(), kind, Position { index: 3, offset: 212 }));
        assert!(error.2.starts_with(&format!("record 3 at byte 212: {text}")), "{}", error.2);
    }
}

#[test]
fn the_iterator_goes_on_after_a_bad_message_and_ends_after_a_bad_length() {
    let bytes = [hex("03 0a01ff"), file(), hex("ffffffffff"), file()].concat();
    let items: Vec<_> = DelimitedReader::new(&bytes[..]).messages::<Line>().collect();
    assert_eq!(items.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, true, true, true, false]);
    assert_eq!(items[0].as_ref().unwrap_err().decode_error().unwrap().path(), "Line.text");
    assert_eq!(items[4].as_ref().unwrap_err().position(), Some(Position { index: 4, offset: 216 }));
}

#[test]
fn a_failing_source_is_not_a_torn_record() {
    let file = file();
    let source = Trickle { last: Some(ErrorKind::ConnectionReset), ..trickle(&file[..20], 3) };
    let error = DelimitedReader::new(source).messages::<Line>().find_map(Result::err).unwrap();
    assert_eq!((error.kind(), error.position()), (StreamErrorKind::Io, Some(Position { index: 2, offset: 7 })));
    assert_eq!(io::Error::from(error).kind(), ErrorKind::ConnectionReset);
}

#[test]
fn a_torn_record_is_read_once_the_rest_arrives() {
    struct Growing<'a>(std::slice::Iter<'a, &'a [u8]>);
    impl Read for Growing<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.next().copied().unwrap_or_default().read(buffer)
        }
    }
    let pieces: [&[u8]; 3] = [b"\x05\x0a\x03t", b"", b"ea"];
    let mut reader = DelimitedReader::new(Growing(pieces.iter()));
    assert_eq!(reader.read::<Line>().unwrap_err().kind(), StreamErrorKind::Torn);
    assert_eq!(reader.read::<Line>().unwrap().unwrap().text, "tea");
}

#[test]
fn records_may_straddle_or_outgrow_the_buffer() {
    let sizes = [65_527, 1, 65_528, 65_529, 65_530, 300_000, 0, 40_000, 40_000];
    let (lines, mut bytes) = (sizes.map(|size| Line { text: "y".repeat(size) }), Vec::new());
    lines.iter().for_each(|line| line.write_delimited_to(&mut bytes).unwrap());
    for step in [4099, usize::MAX] {
        assert_eq!(until_error(DelimitedReader::new(trickle(&bytes, step)).messages()), (lines.to_vec(), None));
    }
}

#[test]
fn a_long_stream_of_borrowed_messages_takes_one_buffer() {
    #[derive(Message)]
    struct Words<'a> {
        #[field(1)]
        words: &'a [&'a str],
    }
    let (bytes, mut letters) = (file().repeat(20_000), 0);
    let measured = measure(|| {
        let (mut reader, mut arena) = (DelimitedReader::new(&bytes[..]), Arena::new());
        while let Some(message) = reader.read_in::<Words>(&arena).unwrap() {
            letters += message.words.iter().map(|word| word.len()).sum::<usize>();
            arena.reset();
        }
    });
    assert_eq!(letters, 203 * 20_000);
    assert!(measured.bytes_total < 100_000, "{measured:?}");
}

#[test]
fn nothing_is_allocated_on_the_word_of_a_length() {
    let bytes = [varint(64 << 20), vec![0; 100_000]].concat();
    let mut buffer = BytesMut::from(&bytes[..]);
    let measured = measure(|| {
        assert_eq!(DelimitedReader::new(&bytes[..]).read_bytes().unwrap_err().kind(), StreamErrorKind::Torn);
        assert!(DelimitedCodec::<Line>::new().decode(&mut buffer).unwrap().is_none());
    });
    assert!(measured.bytes_max < 300_000, "{measured:?}");
}

#[test]
fn the_codec_refuses_a_frame_over_64_mib_unless_told_otherwise() {
    let mut buffer = BytesMut::from(&varint((64 << 20) + 1)[..]);
    let error = DelimitedCodec::<Line>::new().decode(&mut buffer).unwrap_err();
    assert_eq!(error.kind(), StreamErrorKind::OverLimit);
    assert!(error.to_string().ends_with("raise it with DelimitedCodec::max_frame_size"), "{error}");
    assert!(DelimitedCodec::<Line>::new().max_frame_size(65 << 20).decode(&mut buffer).unwrap().is_none());
}

#[test]
fn the_codec_does_not_copy_bytes_fields() {
    #[derive(Message)]
    struct Blob {
        #[field(1)]
        data: Bytes,
    }
    let mut buffer = BytesMut::from(&file()[..]);
    let place = buffer[3..].as_ptr();
    assert_eq!(DelimitedCodec::<Blob>::new().decode(&mut buffer).unwrap().unwrap().data.as_ptr(), place);
}
