//! What generated code calls. None of it is public API.

pub use crate::__unaligned as unaligned;
pub use crate::field::EncodeValue;
pub use crate::field::convert::{
    Gettable, IsOption, NO_TEXT, NoElements, empty, empty_heap, get_or, get_or_insert, get_plain, is_set, maker,
    merge_optional, merge_value, number_codecs::*, or_insert_zero, or_zero, push_empty,
};
pub use crate::field::default::{DefaultOf, FieldDefault};
pub use crate::field::encoding::*;
pub use crate::field::enumeration::{Enums, NotClosed, listed};
pub use crate::field::hints::*;
pub use crate::field::kind::{IsBare, NotByte};
pub use crate::field::list::List;
pub use crate::field::map::{Map, MapMut};
pub use crate::field::merging::{NotCloned, Skipped};
pub use crate::field::newtype::{Newtype, Newtypes, Passes, SameAs};
pub use crate::field::unaligned::Aligning;
pub use crate::field::{AsField, AsValue, Check, DecodeElement, DecodeField, Element, EncodeField, Memory, Merging};
pub use crate::message::builder::{
    Builder, Progress, add_all, merge_unknown, note_cleared, note_replaced, to_add, to_set,
};
pub use crate::message::codec::{Framing, Messages};
pub use crate::message::debug::{REDACTED, debug, unless_empty};
pub use crate::message::described::{DecodeFieldType, FieldList, FieldListMut, FieldType};
pub use crate::message::extension::{Extensions, in_ranges};
pub use crate::message::fields::{Block, BlockMut, Fields, FieldsMut, Halves, PlaceholderVisitor, Sparse, Summary};
pub use crate::message::instance::{Instances, Table};
pub use crate::message::layout::{DecodeLayout, Layout, Variant, other_variant, variant_codec};
pub use crate::message::oneof::{DecodeOneof, Oneof, codec::*, holder::Holder, member::*};
pub use crate::message::outline::{Extras, Outline, Undeclared};
pub use crate::message::owned::{Borrowing, MessageFamily};
pub use crate::message::store::{Keep, Unchanged, Unknown, UnknownStore, discard_unknown};
pub use crate::raw::budget::Budget;
pub use crate::raw::tagged::Tagged;
pub use crate::raw::unaligned::Unaligned;
pub use crate::wire::{
    context::Context,
    lookahead::Lookahead,
    sink::{End, Sink, Tag},
};
pub use crate::{
    __if_reflect as if_reflect, __impl_serde as impl_serde, Arena, Decode, DecodeError, Enumeration, Extendable,
    Extension, IntoField, Message, MissingField, Open, Ref, UnknownEnumValue, UnknownFields,
};
pub use alloc::{
    string::{String, ToString},
    vec::Vec,
};
pub use core::option::Option::{self, None, Some};
pub use core::result::Result::{self, Err, Ok};
pub use core::{
    clone::Clone,
    convert::{From, TryFrom},
    default::Default,
    fmt,
    iter::{Extend, IntoIterator},
    ops::{Deref, DerefMut},
};
#[cfg(feature = "serde")]
pub use serde;

#[cfg(feature = "reflect")]
pub use crate::{
    descriptor::def::*,
    reflect::{Edit, Source, Value as Viewed, typed::*},
};

/// Stands for what a derive could not expand. It has reported an error, so no program calls this.
pub fn unexpanded<T>() -> T {
    unreachable!("the derive reported an error")
}

/// The result of a `validate` function, with its error as text.
#[inline]
pub fn validated<E: fmt::Display>(result: Result<(), E>) -> Result<(), String> {
    result.map_err(|error| error.to_string())
}

/// Functions with the names of generated methods' parameters, which hide any constants of those names.
#[allow(missing_docs)]
pub mod parameters {
    pub use core::mem::{
        drop as bytes, drop as entries, drop as fields, drop as index, drop as key, drop as other, drop as value,
        drop as values,
    };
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
