//! Protocol Buffers for Rust, code first: the struct is the schema, and the bytes are those of Google's
//! implementations.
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
//! Give each field a number, and its Rust type decides the rest. There is no protoc and no build script, unless you
//! start from .proto files. [`Message`](trait@Message) has the methods, [its derive](derive@Message) has the options,
//! and the [`manual`] has a page for each topic.
//!
#![cfg_attr(all(doc, not(doctest)), doc = tagwire_macros::manual!("declaring", "Types"))]
#![cfg_attr(all(doc, not(doctest)), doc = tagwire_macros::manual!("features", "Features"))]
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

pub mod prost;

#[cfg(feature = "serde")]
mod beside_serde;
mod serde_impls;

// The examples in these pages are run by the tests' own crate, which has what they depend on.
#[cfg(all(doc, not(doctest)))]
pub mod manual;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use bytes::{self, Bytes};
#[cfg(feature = "compact_str")]
pub use compact_str::CompactString;
pub use field::adapter::{Adapter, JsonForm};
pub use field::convert::{IntoField, Ref};
pub use field::enumeration::{Enumeration, Open, UnknownEnumValue};
#[cfg(feature = "uuid")]
pub use field::foreign::uuid::UuidString;
pub use field::map_ref::{MapRef, MapRefIter};
pub use field::stock::{AsString, Hex, Via};
pub use message::api::{Decode, DecodeOwned, Message};
pub use message::described::{DecodeFieldType, FieldType};
pub use message::encode::EncodeOptions;
pub use message::extension::{Extendable, Extension};
pub use message::instance::DefaultInstance;
pub use message::lazy::{Lazy, LazyRef};
pub use message::oneof::Oneof;
pub use message::options::DecodeOptions;
pub use message::owned::{Borrowing, DecodeShared, MessageFamily, Owned, OwnedMessage};
pub use message::required::MissingField;
pub use message::unknown::{UnknownField, UnknownFields, UnknownFieldsRef, UnknownValue};
pub use raw::arena::Arena;
pub use raw::shared_str::SharedStr;
/// Derives [`Message`](trait@Message). The [manual](manual::declaring) has examples, and the types that a field can
/// have.
///
#[cfg_attr(all(doc, not(doctest)), doc = tagwire_macros::manual!("declaring", "Field options"))]
#[cfg_attr(all(doc, not(doctest)), doc = tagwire_macros::manual!("declaring", "Message options"))]
pub use tagwire_macros::Message;
#[cfg(feature = "tonic")]
pub use tagwire_macros::service;
pub use tagwire_macros::{Enumeration, Extension, Oneof};
pub use wire::chunks::Chunks;
pub use wire::error::{DecodeError, DecodeErrorKind, EncodeError, EncodeErrorKind};
