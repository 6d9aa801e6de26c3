//! Protocol Buffers for Rust, code first: the struct is the schema, and the bytes are those of Google's implementations.
//!
//! ```
//! use tagwire::Message;
//!
//! #[derive(Message, Debug, PartialEq)]
//! struct Order {
//!     #[field(1)] id: u64,
//!     #[field(2)] items: Vec<String>,
//! }
//!
//! let order = Order::builder().set_id(7).add_items("tea").build();
//! assert_eq!(Order::decode(&order.encode_to_vec())?, order);
//! # Ok::<(), tagwire::DecodeError>(())
//! ```
//!
//! Start from [`Message`](trait@Message), and from [its derive](derive@Message) for the options. Without the default
//! features `std` and `reflect` the crate is `no_std`, and needs only `alloc`.
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;
extern crate self as tagwire;
#[cfg(any(feature = "std", test))]
extern crate std;

// Each layer uses only those before it.
mod raw;

pub mod wire;

mod field;

mod message;

pub mod well_known;

#[cfg(feature = "reflect")]
#[macro_use]
mod descriptor;

#[cfg(feature = "reflect")]
pub mod reflect;

#[cfg(any(feature = "json", feature = "text"))]
mod format;

#[cfg(feature = "json")]
pub mod json;

#[cfg(feature = "text")]
pub mod text;

#[cfg(feature = "reflect")]
pub mod schema;

#[cfg(feature = "std")]
pub mod stream;

#[cfg(feature = "tonic")]
pub mod grpc;

#[cfg(feature = "serde")]
mod beside_serde;
mod serde_impls;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use bytes::{self, Bytes};
#[cfg(feature = "compact_str")]
pub use compact_str::CompactString;
pub use field::adapter::Adapter;
pub use field::convert::{IntoField, Ref};
pub use field::enumeration::{Enumeration, Open, UnknownEnumValue};
#[cfg(feature = "uuid")]
pub use field::foreign::uuid::UuidString;
pub use field::map_ref::{MapRef, MapRefIter};
pub use field::stock::{AsString, Via};
pub use message::api::{Decode, DecodeOwned, Message};
pub use message::described::{DecodeFieldType, FieldType};
pub use message::encode::EncodeOptions;
pub use message::extension::{Extendable, Extension};
pub use message::instance::DefaultInstance;
pub use message::oneof::Oneof;
pub use message::options::DecodeOptions;
pub use message::required::MissingField;
pub use message::unknown::{UnknownField, UnknownFields, UnknownFieldsRef, UnknownValue};
pub use raw::arena::Arena;
pub use raw::shared_str::SharedStr;
#[cfg(feature = "tonic")]
pub use tagwire_macros::service;
pub use tagwire_macros::{Enumeration, Extension, Message, Oneof};
pub use wire::error::{DecodeError, DecodeErrorKind, EncodeError, EncodeErrorKind};
