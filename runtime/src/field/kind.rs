//! What a value is when it is a whole field.
//!
//! Most values are then bare. But an `Option`, a list or a map is a value too, for where protobuf allows only one, and
//! there it is wrapped in a message. As a whole field it needs no such message.

use super::newtype::Newtypes;
use super::pointer_field::PointerField;
use super::singular::Bare;
use super::{EncodeField, EncodeValue};
use core::marker::PhantomData;

/// One of the kinds of value below.
pub trait ValueKind {
    /// The codec of a whole field of such a value, whose own codec is `C`.
    type Field<C>;
    /// The kind of a transparent struct around it.
    type InNewtype: ValueKind;
    /// The kind of a pointer to it.
    type InPointer: ValueKind;
}

/// A value that protobuf has.
pub enum Single {}
/// `u8`, of which a slice is `bytes` and not a list.
pub enum Byte {}
/// A shape whose codec as a field is `F`.
pub struct Nested<F>(PhantomData<F>);

impl ValueKind for Single {
    type Field<C> = Bare<C, false>;
    type InNewtype = Self;
    type InPointer = Self;
}

impl ValueKind for Byte {
    type Field<C> = Bare<C, false>;
    type InNewtype = Single;
    type InPointer = Single;
}

impl<F> ValueKind for Nested<F> {
    type Field<C> = F;
    type InNewtype = Nested<Newtypes<F>>;
    type InPointer = Nested<PointerField<F>>;
}

/// The kinds that can be a bare field.
pub trait IsBare {}

impl IsBare for Single {}
impl IsBare for Byte {}

/// The kinds of which a slice is a list.
#[diagnostic::on_unimplemented(
    message = "`u8` cannot be this type's argument: a list of it inside another shape is `bytes`"
)]
pub trait NotByte {}

impl NotByte for Single {}
impl<F> NotByte for Nested<F> {}

/// Finds the codec of a whole field from that of its value, for where the compiler cannot infer the shape.
pub trait WholeField<T> {
    /// That codec.
    type Field: EncodeField<T> + 'static;
}

impl<T, C: EncodeValue<T>> WholeField<T> for C
where
    <C::Kind as ValueKind>::Field<C>: EncodeField<T> + 'static,
{
    type Field = <C::Kind as ValueKind>::Field<C>;
}
