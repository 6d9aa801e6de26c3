//! What generated code calls. None of it is public API.

pub use crate::field::convert::{
    Gettable, IsOption, empty, empty_heap, get, get_or, get_or_insert, get_plain, merge_optional, merge_value,
    plain_mut, push_empty,
};
pub use crate::field::encoding::*;
pub use crate::field::enumeration::{Enums, NotClosed};
pub use crate::field::list::List;
pub use crate::field::map::{Map, MapKey, MapMut};
pub use crate::field::merging::{NotCloned, Skipped};
pub use crate::field::newtype::{Newtype, Newtypes};
pub use crate::field::{AsField, AsValue, Check, DecodeElement, DecodeField, Element, EncodeField, Memory, Merging};
pub use crate::message::builder::{Builder, Progress, merge_unknown};
pub use crate::message::codec::{Framing, Messages};
pub use crate::message::extension::{Extensions, in_ranges};
pub use crate::message::fields::{
    Block, BlockMut, FieldList, FieldListMut, Fields, FieldsMut, Halves, PlaceholderVisitor, Sparse, Summary,
};
pub use crate::message::instance::{Instances, Table};
pub use crate::message::oneof::{DecodeOneof, Oneof, codec::*, holder::Holder, member::*};
pub use crate::message::outline::{Extras, Outline, Undeclared};
pub use crate::message::store::{Keep, Unchanged, Unknown, UnknownStore, discard_unknown};
pub use crate::raw::budget::Budget;
pub use crate::wire::{context::Context, reader::Cursor, sink::{Sink, Tag}};
pub use crate::{
    __if_reflect as if_reflect, __impl_serde as impl_serde, Arena, Decode, DecodeError, Enumeration, Extendable,
    Extension, IntoField, Message, MissingField, Ref, UnknownFields,
};
pub use alloc::vec::Vec;
pub use core::option::Option::{self, None, Some};
pub use core::result::Result::{self, Err, Ok};
pub use core::{
    clone::Clone,
    convert::From,
    default::Default,
    fmt,
    iter::IntoIterator,
    ops::{Deref, DerefMut},
};
#[cfg(feature = "serde")]
pub use serde;

#[cfg(feature = "reflect")]
pub use crate::{
    descriptor::def::*,
    reflect::{Edit, Source, Value as Viewed, typed::*},
};

// The bounds on a message's type parameters: for encoding, and for decoding.
#[cfg(not(feature = "reflect"))]
pub use crate::field::{DecodeElement as DecodeParameter, Element as Parameter};
#[cfg(feature = "reflect")]
pub use crate::reflect::typed::{EditElement as DecodeParameter, ViewElement as Parameter};

/// The encoding of a field with no options.
pub type Unmarked = As<Plain>;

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
