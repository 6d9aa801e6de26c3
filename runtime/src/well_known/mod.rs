//! Google's well-known types: the package `google.protobuf`.
//!
//! Each keeps its unknown fields, except [`Timestamp`] and [`Duration`], which are `Copy`. The forms for arena
//! structs are in [`borrowed`]. Import the types by name: one of them is called [`Option`].
//!
//! ```
//! use tagwire::Message;
//! use tagwire::well_known::Timestamp;
//!
//! #[derive(Message)]
//! struct Event {
//!     #[field(1)]
//!     at: Option<Timestamp>,
//! }
//!
//! let event = Event { at: Some(Timestamp { seconds: 5, nanos: 0 }) };
//! assert_eq!(event.encode_to_vec(), [0x0a, 0x02, 0x08, 0x05]);
//! ```

/// Declares messages of `google.protobuf` in both forms: owned here, and borrowed in a module `arena`.
///
/// A field reads `name: OwnedType => BorrowedType`. Items after `borrowed:` go into `arena` as they are.
macro_rules! messages {
    (
        $(
            $(#[$attribute:meta])*
            pub struct $name:ident {
                $($(#[$field_attribute:meta])* $field:ident: $owned:ty => $borrowed:ty,)*
            }
        )*
        $(borrowed: $($item:item)*)?
    ) => {
        $(
            #[derive(crate::Message, Clone, Debug, Default, PartialEq)]
            #[message(package = "google.protobuf")]
            #[cfg_attr(feature = "serde", message(serde))]
            $(#[$attribute])*
            pub struct $name {
                $($(#[$field_attribute])* pub $field: $owned,)*
                /// Fields that this version of the type does not declare.
                #[field(unknown)]
                pub unknown: crate::UnknownFields,
            }
        )*

        pub(super) mod arena {
            $(
                #[derive(crate::Message, Clone, Copy, Debug, Default, PartialEq)]
                #[message(package = "google.protobuf", no_builder)]
                $(#[$attribute])*
                pub struct $name<'a> {
                    $($(#[$field_attribute])* pub $field: $borrowed,)*
                    /// Fields that this version of the type does not declare.
                    #[field(unknown)]
                    pub unknown: crate::UnknownFieldsRef<'a>,
                }
            )*
            $($($item)*)?
        }
    };
}

mod any;
mod api;
pub mod descriptor;
mod empty;
mod field_mask;
mod json_value;
mod json_value_from;
mod time;
mod time_fields;
mod time_text;
mod types;
mod wrappers;

pub use self::time_text::TimeError;
pub use self::{any::*, api::*, empty::*, field_mask::*, json_value::*, time::*, types::*, wrappers::*};
#[cfg(feature = "reflect")]
pub use crate::reflect::mask::MergeOptions;

/// The well-known types for arena structs: `Copy`, and borrowing from the input and an [`Arena`](crate::Arena).
///
/// Names and fields are those of the owned types. Every message but `Timestamp` and `Duration` takes a lifetime.
/// They have no builders: write a literal that ends in `..Default::default()`.
pub mod borrowed {
    pub use super::{Duration, NullValue, Syntax, Timestamp, field};
    pub use super::{
        any::arena::*, api::arena::*, empty::arena::*, field_mask::arena::*, json_value::arena::*, types::arena::*,
        wrappers::arena::*,
    };
}
