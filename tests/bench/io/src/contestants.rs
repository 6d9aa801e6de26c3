//! Each library's types for the two workloads, and its quickest way to read and write a delimited file of them.

use std::fmt::Debug;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};

use anyhow::Result;

/// The size of everyone's file buffers, which is that of tagwire's reader.
pub const BUFFER_SIZE: usize = 64 << 10;

/// One library's type for one workload.
pub trait Record: Clone + Debug + PartialEq + Sized {
    fn decode(bytes: &[u8]) -> Result<Self>;

    /// A number that depends on fields from the start to the end of the message.
    fn digest(&self) -> u64;

    /// Writes the message behind its length. `scratch` is kept between calls.
    fn write(&self, file: &mut BufWriter<File>, scratch: &mut Vec<u8>) -> Result<()>;

    /// A function that reads the next message. The peers share this one, which decodes in place where it can.
    fn reader(file: File) -> impl FnMut() -> Result<Option<Self>> {
        let (mut file, mut scratch) = (BufReader::with_capacity(BUFFER_SIZE, file), Vec::new());
        move || {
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
fn read_length(file: &mut BufReader<File>) -> Result<Option<usize>> {
    let mut len = 0;
    for (byte, shift) in file.bytes().zip((0..35).step_by(7)) {
        let byte = byte?;
        len |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(Some(len));
        }
    }
    anyhow::ensure!(len == 0, "a length prefix is cut or too long");
    Ok(None)
}

/// A module with a library's types as `Small` and `Page`, each a [`Record`] with these methods.
macro_rules! contestant {
    ($module:ident, $library:literal, $methods:tt) => {
        pub mod $module {
            use super::*;

            #[allow(warnings, clippy::all)]
            mod types {
                include!(concat!(env!("OUT_DIR"), "/", $library, "/reservation/types.rs"));
                include!(concat!(env!("OUT_DIR"), "/", $library, "/tpu_page/types.rs"));
            }

            pub use types::reservation::reservation::Standard as Small;
            pub use types::tpu_page::ListQueuedResourcesResponse as Page;

            contestant!(@ Small, |small| small.size as u64 ^ small.resource_type.len() as u64, $methods);
            contestant!(@ Page, |page| {
                let names = page.queued_resources.iter().map(|it| it.name.len() + it.reservation_name.len());
                (names.sum::<usize>() + page.next_page_token.len()) as u64
            }, $methods);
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

contestant!(with_tagwire, "tagwire", {
    fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(tagwire::Message::decode(bytes)?)
    }

    fn write(&self, file: &mut BufWriter<File>, _: &mut Vec<u8>) -> Result<()> {
        Ok(tagwire::Message::write_delimited_to(self, file)?)
    }

    fn reader(file: File) -> impl FnMut() -> Result<Option<Self>> {
        let mut messages = tagwire::stream::DelimitedReader::new(file).messages();
        move || Ok(messages.next().transpose()?)
    }
});

contestant!(with_prost, "prost", {
    fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(prost::Message::decode(bytes)?)
    }

    fn write(&self, file: &mut BufWriter<File>, scratch: &mut Vec<u8>) -> Result<()> {
        scratch.clear();
        prost::Message::encode_length_delimited(self, scratch)?;
        Ok(file.write_all(scratch)?)
    }
});

contestant!(with_buffa, "buffa", {
    fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(buffa::Message::decode_from_slice(bytes)?)
    }

    fn write(&self, file: &mut BufWriter<File>, scratch: &mut Vec<u8>) -> Result<()> {
        scratch.clear();
        buffa::Message::encode_length_delimited(self, scratch);
        Ok(file.write_all(scratch)?)
    }
});
