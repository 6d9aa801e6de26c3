//! What generated code calls. None of it is public API.

pub use crate::field::convert::{Gettable, IsOption, Mergeable, empty, get, get_or, has_zero, merge_value, push_empty};
pub use crate::field::encoding::*;
pub use crate::field::enumeration::{Enums, NotClosed};
pub use crate::field::list::List;
pub use crate::field::map::{Map, MapKey, MapMut};
pub use crate::field::newtype::{Newtype, Newtypes};
pub use crate::field::{Check, DecodeElement, DecodeField, Element, Field, FieldCodec, Heap, Memory, Value, is_needed};
pub use crate::message::api::{Builder, DefaultInstance, InstanceCell};
pub use crate::message::codec::{Framing, Messages};
pub use crate::message::decode::{Unknown, discard_unknown};
pub use crate::message::extension::{in_ranges, put_extensions};
pub use crate::message::oneof::*;
pub use crate::message::outline::{Outline, Undeclared};
pub use crate::message::required::try_build;
pub use crate::message::unknown::{KeepUnknown, UnknownStore};
pub use crate::wire::{context::Context, presence::Needed, reader::Cursor, sink::Sink};
pub use crate::{
    __if_reflect as if_reflect, __impl_serde as impl_serde, Arena, Decode, DecodeError, Enumeration, Extendable,
    Extension, IntoField, Message, MissingField, Ref, UnknownFields,
};
pub use core::option::Option::{self, None, Some};
pub use core::result::Result::{self, Err, Ok};
#[cfg(feature = "serde")]
pub use serde;

#[cfg(feature = "reflect")]
pub use crate::reflect::{
    Edit, FieldVisitor, MessageDescriptor, Reflect, ReflectMut, Source, Value as Viewed, descriptor::def::*, typed::*,
};

/// Stands for what a derive could not expand. It has reported an error, so no program calls this.
pub fn unexpanded<T>() -> T {
    unreachable!("the derive reported an error")
}

// The runtime decides, not the macro crate, whose features Cargo may unify with those of a build script.
#[cfg(feature = "reflect")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reflect {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "reflect"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reflect {
    ($($item:tt)*) => {};
}
