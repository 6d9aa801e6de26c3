//! The bounds that a message's fields must meet. With the feature `reflect` they include being described and edited,
//! which is the one way in which this layer names a later one: a list of fields has no name, so its bound must say it
//! all.

use crate::field::encoding::Unmarked;
use crate::field::kind::WholeField;
use crate::field::{AsValue, Empty};

#[cfg(not(feature = "reflect"))]
pub use super::fields::{Fields as FieldList, FieldsMut as FieldListMut};
#[cfg(not(feature = "reflect"))]
pub(crate) use crate::field::{
    DecodeField as ListedFieldMut, DecodeValue as ListedValueMut, EncodeField as ListedField,
    EncodeValue as ListedValue,
};
#[cfg(feature = "reflect")]
pub use crate::reflect::typed::{EditFields as FieldListMut, ViewFields as FieldList};
#[cfg(feature = "reflect")]
pub(crate) use crate::{
    descriptor::def::{MessageDef, MessageSpec},
    reflect::typed::{
        EditField as ListedFieldMut, EditValue as ListedValueMut, ViewField as ListedField, ViewValue as ListedValue,
    },
};

/// What the descriptor of a made-up message is built from.
#[cfg(feature = "reflect")]
pub(crate) mod parts {
    pub(crate) use crate::descriptor::def::{FieldSpec, HeaderSpec, KindDef, MessageSpec, OneofDef, Shape};
    pub(crate) use crate::reflect::typed::field_defs;
}

/// A type that can be the argument of a generic message: a number, a string, a message, an enum, a list of those, and
/// so on. It is the bound for generic code that encodes such a message.
///
/// ```
/// use tagwire::{DecodeFieldType, FieldType, Message};
///
/// #[derive(Message)]
/// struct Page<T> { #[field(1)] items: Vec<T> }
///
/// fn send<T: FieldType>(page: &Page<T>) -> Vec<u8> { page.encode_to_vec() }
/// fn receive<'de, T: DecodeFieldType<'de>>(bytes: &'de [u8]) -> Page<T> { Page::decode(bytes).unwrap() }
///
/// assert_eq!(receive::<&str>(&send(&Page { items: vec!["tea"] })).items, ["tea"]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the argument of a generic message",
    note = "derive `Message` or `Enumeration` on it; or, if the message holds no value of it, say so with `#[message(bound = \"\")]`"
)]
pub trait FieldType<E = Unmarked>:
    AsValue<E, Codec: Empty<Self> + ListedValue<Self> + WholeField<Self, Field: ListedField<Self>>>
{
}

#[diagnostic::do_not_recommend]
impl<E, T: AsValue<E, Codec: Empty<T> + ListedValue<T> + WholeField<T, Field: ListedField<T>>>> FieldType<E> for T {}

/// A [`FieldType`] that can be decoded from input that lives for `'de`. It is the bound for generic code that decodes.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be the argument of a generic message")]
pub trait DecodeFieldType<'de, E = Unmarked>:
    AsValue<E, Codec: Empty<Self> + ListedValueMut<'de, Self> + WholeField<Self, Field: ListedFieldMut<'de, Self>>>
{
}

#[diagnostic::do_not_recommend]
impl<'de, E, T> DecodeFieldType<'de, E> for T where
    T: AsValue<E, Codec: Empty<T> + ListedValueMut<'de, T> + WholeField<T, Field: ListedFieldMut<'de, T>>>
{
}
