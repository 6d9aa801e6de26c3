//! Viewing and editing the members of oneofs, and of enums that are whole messages.

use super::{EditCodec, Edited, ViewCodec, pull_new};
use crate::message::oneof::{DecodeOneof, Holder, Member, Oneof, Selecting, Sole};
use crate::reflect::descriptor::def::{FieldDef, FieldSpec, KindDef, Link, MessageDef, Shape};
use crate::reflect::{Edit, MessageDescriptor, MessageRef, ReflectError, Source, Value};
use core::marker::PhantomData;

/// Describes and reads a oneof.
pub trait ViewOneof: Oneof {
    /// Its members.
    const SPECS: &[FieldSpec];

    /// Lends the value of the member that this is.
    fn view_member(&self) -> Option<Value<'_>>;
}

/// Changes a oneof.
pub trait EditOneof<'de>: ViewOneof + DecodeOneof<'de> {
    /// Applies `edit`, which is not `Clear`, to the member `number`.
    fn edit_member(holder: &mut impl Holder<Self>, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited;
}

/// The type of a member, by inference.
pub const fn member_type<T, C: ViewCodec<T>>(_: PhantomData<C>) -> (KindDef, Shape) {
    (C::KIND, Shape::Optional)
}

/// The type of a unit variant.
pub const fn unit_type(def: fn() -> &'static MessageDef) -> (KindDef, Shape) {
    (KindDef::Message(Link::Static(def)), Shape::Optional)
}

/// The member `number` as a field of its parent.
pub const fn member_def<O: ViewOneof>(_: PhantomData<O>, number: u32, oneof: u32, position: u32) -> FieldDef {
    FieldDef::member(O::SPECS, number, oneof, position)
}

/// Lends the value of a variant.
#[inline]
pub fn view_member<T, C: ViewCodec<T>>(_: PhantomData<C>, value: &T) -> Option<Value<'_>> {
    Some(C::view(value))
}

/// The empty message of the unit variant `oneof`.
pub fn view_unit<'a, O: ViewOneof>(oneof: &O) -> Option<Value<'a>> {
    match O::SPECS.iter().find(|spec| spec.number == oneof.field_number())?.kind {
        KindDef::Message(Link::Static(def)) => {
            Some(Value::Message(MessageRef::empty(MessageDescriptor::from_def(def()))))
        }
        _ => None,
    }
}

/// Lends the member `number`, if it is the one that is set.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn view_sole<O: ViewOneof>(oneof: &O, number: u32) -> Option<Value<'_>> {
    if oneof.field_number() == number { oneof.view_member() } else { None }
}

/// The same for a field.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn view_oneof<O: ViewOneof>(_: PhantomData<O>, field: &Option<O>, number: u32) -> Option<Value<'_>> {
    view_sole(field.as_ref()?, number)
}

/// Applies `edit` to the member `number` of a field.
pub fn edit_oneof<'de, O: EditOneof<'de>>(
    _: PhantomData<O>,
    field: &mut Option<O>,
    number: u32,
    edit: Edit,
    source: &mut dyn Source<'de>,
) -> Edited {
    if edit != Edit::Clear {
        return O::edit_member(field, number, edit, source);
    }
    field.take_if(|oneof| oneof.field_number() == number);
    Ok(())
}

/// The same for an enum that is a whole message. `vacant` makes its unknown variant, if it has one.
pub fn edit_sole<'de, O: EditOneof<'de>>(
    value: &mut O,
    vacant: Option<fn() -> O>,
    number: u32,
    edit: Edit,
    source: &mut dyn Source<'de>,
) -> Edited {
    if edit != Edit::Clear {
        return O::edit_member(&mut Sole { value, vacant: false }, number, edit, source);
    }
    if value.field_number() == number {
        *value = vacant
            .ok_or_else(|| ReflectError::invalid_value("an enum must hold a variant: set another in its place"))?(
        );
    }
    Ok(())
}

/// Applies `edit` to one member.
#[inline]
pub fn edit_member<'de, O, T, C: EditCodec<'de, T>>(
    _: PhantomData<C>,
    holder: &mut impl Holder<O>,
    member: Member<O, T>,
    edit: Edit,
    source: &mut dyn Source<'de>,
) -> Edited {
    match (edit, member.within(holder)) {
        (Edit::Merge, Some(value)) if C::IS_MESSAGE => C::pull_into(value, source),
        (Edit::Merge, None) if C::IS_MESSAGE => C::pull(&mut Selecting(holder, member), source),
        (Edit::Merge | Edit::Set, _) => pull_new::<T, C>(source).map(|value| _ = member.set(holder, value)),
        _ => Err(ReflectError::wrong_shape(edit)),
    }
}
