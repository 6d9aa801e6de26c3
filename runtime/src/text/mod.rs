//! The text format, as in `.txtpb` files and `protoc --decode`, for derived, borrowed and dynamic messages.
//!
//! ```
//! use tagwire::{Message, text};
//!
//! #[derive(Message, Debug, PartialEq)]
//! struct Order {
//!     #[field(1)] id: u64,
//!     #[field(2)] items: Vec<String>,
//! }
//!
//! let order: Order = text::from_str("id: 7  # a comment\nitems: ['tea', 'milk']")?;
//! assert_eq!(text::to_string(&order)?, "id: 7\nitems: \"tea\"\nitems: \"milk\"\n");
//!
//! let error = text::from_str::<Order>("id: 7\nitmes: 'tea'").unwrap_err();
//! assert_eq!(error.to_string(), r#"Order: unknown field "itmes" at line 2, column 1; did you mean "items"?"#);
//! # Ok::<(), text::Error>(())
//! ```
//!
//! # Errors
//!
//! Parsing refuses bad syntax, an unknown name, a value that its field cannot hold, a second value for a field or a
//! oneof that takes one, a missing `required` field, and input past the limits of [`ParseOptions`]. When merging, a
//! field or a oneof may be given more than once, and the last value wins.
//!
//! Printing refuses an unset `required` field, a registered extension whose bytes do not decode, and a message past the
//! limits of [`PrintOptions`].

mod lexical;
mod options;
mod parse;
mod print;

pub use self::options::{ParseOptions, PrintOptions};
use self::parse::parse;
pub use crate::format::{Error, ErrorKind, Position};

crate::format::entry_points!(text, FromText, "name: \"tea\"\n");
