//! For programs that come from prost, or that use it too.
//!
//! Code that was written for prost imports its names from here: [`Message`], [`Name`], the errors, and [`types`] for
//! `prost_types`. The importer's `prost_compatible` shape is built on [`EnumNumber`] and [`Wrapper`].
//!
//! With the feature `prost`, the adapter `Prost` makes a prost message a field, and the types of `prost_types` convert
//! to and from those of [`well_known`](crate::well_known).

#[cfg(feature = "prost")]
mod convert;
#[cfg(feature = "prost")]
mod embedded;
mod enum_number;
mod message;
#[cfg(all(feature = "prost", feature = "tonic"))]
mod payload;
mod time;
pub mod types;
mod wrapper;

#[cfg(feature = "prost")]
pub use self::embedded::Prost;
pub use self::enum_number::EnumNumber;
#[cfg(feature = "reflect")]
pub use self::message::Name;
pub use self::message::{Message, decode_length_delimiter, encode_length_delimiter, length_delimiter_len};
pub use self::wrapper::Wrapper;
#[doc(no_inline)]
pub use crate::{DecodeError, EncodeError, UnknownEnumValue, bytes};
