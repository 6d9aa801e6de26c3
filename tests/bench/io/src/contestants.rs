//! Each library's types for the two workloads, and its quickest way to read and write a file of them.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};

use anyhow::{Result, ensure};
use tagwire::stream::{DelimitedReader, FieldReader, FieldWriter};

/// The size of everyone's file buffers, which is that of tagwire's.
const BUFFER_SIZE: usize = 64 << 10;

/// What comes before each record's length, in a file that is one message: the tag of its field 1.
pub const TAG: u8 = 0x0a;

/// One library's type for one workload.
pub trait Payload: Sized {
    fn decode(bytes: &[u8]) -> Result<Self>;
}

/// A payload that files are read into and written from. Each record has a [`TAG`] if the file `IS_MESSAGE`.
///
/// The peers have no reader or writer of either kind, and share the ones here.
pub trait Record: Payload + PartialEq {
    /// A number that depends on fields from the start to the end of the message.
    fn digest(&self) -> u64;

    /// Appends the message behind its length.
    fn append(&self, buffer: &mut Vec<u8>) -> Result<()>;

    /// A function that writes a message, or with `None` flushes.
    fn writer<const IS_MESSAGE: bool>(file: File) -> impl FnMut(Option<&Self>) -> Result<()> {
        let (mut file, mut scratch) = (BufWriter::with_capacity(BUFFER_SIZE, file), Vec::new());
        move |message| {
            let Some(message) = message else { return Ok(file.flush()?) };
            scratch.clear();
            if IS_MESSAGE {
                scratch.push(TAG);
            }
            message.append(&mut scratch)?;
            Ok(file.write_all(&scratch)?)
        }
    }

    /// A function that reads the next message, in place where it can.
    fn reader<const IS_MESSAGE: bool>(file: impl Read) -> impl FnMut() -> Result<Option<Self>> {
        let (mut file, mut scratch) = (BufReader::with_capacity(BUFFER_SIZE, file), Vec::new());
        move || {
            if IS_MESSAGE && let Some(tag) = (&mut file).bytes().next() {
                ensure!(tag? == TAG, "the file has another field");
            }
            let Some(len) = read_length(&mut file)? else { return Ok(None) };
            if let Some(bytes) = file.buffer().get(..len) {
                let message = Self::decode(bytes);
                file.consume(len);
                return message.map(Some);
            }
            scratch.resize(len, 0);
            file.read_exact(&mut scratch)?;
            Self::decode(&scratch).map(Some)
        }
    }
}

#[inline]
fn read_length(file: &mut BufReader<impl Read>) -> Result<Option<usize>> {
    let mut len = 0;
    for (byte, shift) in file.bytes().zip((0..35).step_by(7)) {
        let byte = byte?;
        len |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(Some(len));
        }
    }
    ensure!(len == 0, "a length prefix is cut or too long");
    Ok(None)
}

/// A module `types` with what build.rs generated in the folder `$library`.
macro_rules! types {
    ($library:literal) => {
        #[allow(warnings, clippy::all)]
        pub(super) mod types {
            include!(concat!(env!("OUT_DIR"), "/", $library, "/reservation/types.rs"));
            include!(concat!(env!("OUT_DIR"), "/", $library, "/tpu_page/types.rs"));
        }
    };
}

/// Makes the module's `Small` and `Page` each a [`Payload`] that decodes so, and a [`Record`] with any methods given.
macro_rules! contestant {
    (|$bytes:ident| $decode:expr $(, $methods:tt)?) => {
        contestant!(@ Small, $bytes, $decode);
        contestant!(@ Page, $bytes, $decode);
        $(
            contestant!(@ Small, |small| small.size as u64 ^ small.resource_type.len() as u64, $methods);
            contestant!(@ Page, |page| {
                let names = page.queued_resources.iter().map(|it| it.name.len() + it.reservation_name.len());
                (names.sum::<usize>() + page.next_page_token.len()) as u64
            }, $methods);
        )?
    };
    (@ $type:ident, $bytes:ident, $decode:expr) => {
        impl Payload for $type {
            fn decode($bytes: &[u8]) -> Result<Self> {
                Ok($decode?)
            }
        }
    };
    (@ $type:ident, |$message:ident| $digest:expr, { $($method:tt)* }) => {
        impl Record for $type {
            fn digest(&self) -> u64 {
                let $message = self;
                $digest
            }

            $($method)*
        }
    };
}

pub mod with_tagwire {
    use super::*;

    types!("tagwire");
    pub use types::{reservation::reservation::Standard as Small, tpu_page::ListQueuedResourcesResponse as Page};

    contestant!(|bytes| tagwire::Message::decode(bytes), {
        fn append(&self, buffer: &mut Vec<u8>) -> Result<()> {
            Ok(tagwire::Message::encode_delimited(self, buffer)?)
        }

        fn writer<const IS_MESSAGE: bool>(file: File) -> impl FnMut(Option<&Self>) -> Result<()> {
            let mut writer = match IS_MESSAGE {
                true => Kind::Field(FieldWriter::new(file, 1)),
                false => Kind::Delimited(BufWriter::with_capacity(BUFFER_SIZE, file)),
            };
            move |message| {
                Ok(match (&mut writer, message) {
                    (Kind::Field(writer), Some(message)) => writer.write(message),
                    (Kind::Field(writer), None) => writer.flush(),
                    (Kind::Delimited(file), Some(message)) => tagwire::Message::write_delimited_to(message, file),
                    (Kind::Delimited(file), None) => file.flush(),
                }?)
            }
        }

        fn reader<const IS_MESSAGE: bool>(file: impl Read) -> impl FnMut() -> Result<Option<Self>> {
            let mut reader = match IS_MESSAGE {
                true => Kind::Field(FieldReader::new(file, 1)),
                false => Kind::Delimited(DelimitedReader::new(file).messages()),
            };
            move || {
                Ok(match &mut reader {
                    Kind::Field(reader) => reader.read(),
                    Kind::Delimited(messages) => messages.next().transpose(),
                }?)
            }
        }
    });

    /// A reader or a writer of either kind of file.
    enum Kind<F, D> {
        Field(F),
        Delimited(D),
    }
}

/// tagwire's arena structs.
pub mod with_arena {
    use super::*;

    types!("arena");
    pub use types::tpu_page::ListQueuedResourcesResponse as PageRef;
    pub type Small = tagwire::Owned<types::reservation::reservation::Standard<'static>>;
    pub type Page = tagwire::Owned<PageRef<'static>>;

    contestant!(|bytes| tagwire::OwnedMessage::decode(tagwire::Bytes::copy_from_slice(bytes)));
}

pub mod with_prost {
    use super::*;

    types!("prost");
    pub use types::reservation::reservation::Standard as Small;
    pub use types::tpu_page::{Envelope, Header, ListQueuedResourcesResponse as Page, Upload};

    contestant!(|bytes| prost::Message::decode(bytes), {
        fn append(&self, buffer: &mut Vec<u8>) -> Result<()> {
            Ok(prost::Message::encode_length_delimited(self, buffer)?)
        }
    });
}

pub mod with_buffa {
    use super::*;

    types!("buffa");
    pub use types::reservation::reservation::Standard as Small;
    pub use types::tpu_page::{ListQueuedResourcesResponse as Page, Upload};

    contestant!(|bytes| buffa::Message::decode_from_slice(bytes), {
        fn append(&self, buffer: &mut Vec<u8>) -> Result<()> {
            buffa::Message::encode_length_delimited(self, buffer);
            Ok(())
        }
    });
}

/// buffa's views.
pub mod with_view {
    use buffa::{HasMessageView, OwnedView};

    use super::*;

    pub use with_buffa::types::tpu_page::__buffa::lazy_view::EnvelopeLazyView as LazyEnvelope;
    pub type Small = OwnedView<<with_buffa::Small as HasMessageView>::View<'static>>;
    pub type Page = OwnedView<<with_buffa::Page as HasMessageView>::View<'static>>;

    contestant!(|bytes| OwnedView::decode(tagwire::Bytes::copy_from_slice(bytes)));
}
