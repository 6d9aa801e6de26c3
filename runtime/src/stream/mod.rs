//! Streams of messages, each behind its length as a varint: the framing of Java's `writeDelimitedTo`.
//!
//! [`DelimitedReader`] reads them from any `Read` in constant memory, and
//! [`write_delimited_to`](crate::Message::write_delimited_to) writes them. With the feature `tokio`, `DelimitedCodec`
//! does both for async I/O. A [`StreamError`] tells a torn last record from a corrupt one, and says where it is.
//!
//! [`FieldReader`] and [`FieldWriter`] do the same for a file that is one message with a huge repeated field.

#[cfg(feature = "tokio")]
mod codec;
mod error;
mod field_reader;
mod field_writer;
mod framing;
mod reader;
#[cfg(feature = "tokio")]
mod uninterrupted;

pub use self::error::{StreamError, StreamErrorKind};
pub use self::field_reader::FieldReader;
pub use self::field_writer::FieldWriter;
pub use self::framing::Position;
pub use self::reader::{DelimitedReader, Messages};
#[cfg(feature = "tokio")]
pub use self::{codec::DelimitedCodec, uninterrupted::Uninterrupted};
