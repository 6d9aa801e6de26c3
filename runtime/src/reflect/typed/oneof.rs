//! Viewing and editing the members of oneofs, and of enums that are whole messages.

use super::{EditField, EditValue, Edited, ViewField, ViewValue, read_new};
use crate::Message;
use crate::descriptor::def::{Constraint, FieldSpec, FieldTypeDef, KindDef, Link, MessageDef, Scalar, Shape};
use crate::field::{Check, Empty};
use crate::message::extension::Extensions;
use crate::message::layout::Either;
use crate::message::oneof::codec::{Members, Whole};
use crate::message::oneof::holder::{Holder, Sole};
use crate::message::oneof::member::{Member, Selecting};
use crate::message::oneof::{DecodeOneof, Oneof};
use crate::message::store::UnknownStore;
use crate::raw::tagged::Tagged;
use crate::reflect::{Edit, MessageDescriptor, MessageRef, ReflectError, Source, Value};
use core::marker::PhantomData;

/// Describes and reads a oneof.
pub trait ViewOneof: Oneof {
    /// Its members.
    const SPECS: &[FieldSpec];

    /// Every key that JSON accepts for a member, ordered by length and then by bytes, for the parent to check against
    /// its own.
    const JSON_KEYS: &[&str];

    /// The place of the member that this is, in number order. An unknown variant is past them all.
    fn rank(&self) -> usize;

    /// Lends the value of the member that this is.
    fn view_member(&self) -> Option<Value<'_>>;
}

/// Changes a oneof.
pub trait EditOneof<'de>: ViewOneof + DecodeOneof<'de> {
    /// Applies `edit`, which is not `Clear`, to the member `number`.
    fn edit_member(holder: &mut impl Holder<Self>, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited;
}

/// The type of a member, by inference.
pub const fn member_type<T, C: ViewValue<T>>(_: PhantomData<C>) -> FieldTypeDef {
    FieldTypeDef { kind: C::KIND, shape: Shape::Optional, constraint: const { &C::CONSTRAINT } }
}

/// The type of a unit variant.
pub const fn unit_type(def: fn() -> &'static MessageDef) -> FieldTypeDef {
    FieldTypeDef { kind: KindDef::Message(Link::Static(def)), shape: Shape::Optional, constraint: &Constraint::NONE }
}

/// Lends the value of a variant.
#[inline]
pub fn view_member<T, C: ViewValue<T>>(_: PhantomData<C>, value: &T) -> Option<Value<'_>> {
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

/// [`ViewField::CONVERTS`] for a oneof.
const fn any_converts(mut members: &[FieldSpec]) -> bool {
    while let [member, rest @ ..] = members {
        if member.constraint.has_conversion() {
            return true;
        }
        members = rest;
    }
    false
}

/// [`ViewField::refuses`] for a oneof. A skipped variant is none of its members.
fn member_refuses<O: ViewOneof>(oneof: &O, check: &mut Check) -> bool {
    let member = O::SPECS.iter().find(|spec| spec.number == oneof.field_number());
    member.is_none_or(|spec| spec.constraint.has_adapter()) && oneof.check_member(check)
}

/// The type of a list's entry that has no type of its own.
pub(super) const NO_TYPE: (KindDef, Shape) = (KindDef::Scalar(Scalar::Bytes), Shape::Optional);

impl<O: ViewOneof, const LOW: u32, const HIGH: u32> ViewField<Option<O>> for Members<O, LOW, HIGH> {
    const TYPE: (KindDef, Shape) = NO_TYPE;
    const MEMBERS: &[FieldSpec] = O::SPECS;
    const CONVERTS: bool = any_converts(O::SPECS);

    fn refuses(field: &Option<O>, check: &mut Check) -> bool {
        Self::among(field).is_some_and(|oneof| member_refuses(oneof, check))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view(field: &Option<O>) -> Option<Value<'_>> {
        Self::among(field)?.view_member()
    }

    #[inline(always)]
    fn rank(field: &Option<O>) -> usize {
        field.as_ref().map_or(0, O::rank).wrapping_sub(Self::BEFORE)
    }
}

impl<'de, O: EditOneof<'de>> EditField<'de, Option<O>> for Members<O> {
    #[inline(always)]
    fn owns(_: u32, number: u32) -> bool {
        O::MEMBERS.declares(number)
    }

    fn edit(field: &mut Option<O>, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        if edit != Edit::Clear {
            return O::edit_member(field, number, edit, source);
        }
        field.take_if(|oneof| oneof.field_number() == number);
        Ok(())
    }
}

impl<O: ViewOneof + Message> ViewField<O> for Whole {
    const TYPE: (KindDef, Shape) = NO_TYPE;
    const MEMBERS: &[FieldSpec] = O::SPECS;
    const CONVERTS: bool = any_converts(O::SPECS);

    fn refuses(value: &O, check: &mut Check) -> bool {
        member_refuses(value, check)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view(value: &O) -> Option<Value<'_>> {
        value.view_member()
    }

    #[inline(always)]
    fn rank(value: &O) -> usize {
        value.rank()
    }
}

impl<'de, O: EditOneof<'de> + Message> EditField<'de, O> for Whole {
    #[inline(always)]
    fn owns(_: u32, number: u32) -> bool {
        O::MEMBERS.declares(number)
    }

    fn edit(value: &mut O, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        if edit != Edit::Clear {
            return O::edit_member(&mut Sole { value, vacant: false }, number, edit, source);
        }
        if value.field_number() == number {
            let refusal = || ReflectError::invalid_value("an enum must hold a variant: set another in its place");
            *value = O::vacant().ok_or_else(refusal)?;
        }
        Ok(())
    }
}

impl<T, E, TC: Empty<T> + ViewValue<T>, EC: ViewValue<E>> ViewOneof for Tagged<Result<T, E>, Either<TC, EC>> {
    const SPECS: &[FieldSpec] = &[
        FieldSpec::new(1, "ok", "ok", 0).typed(member_type::<T, TC>(PhantomData)),
        FieldSpec::new(2, "err", "err", 1).typed(member_type::<E, EC>(PhantomData)),
    ];
    const JSON_KEYS: &[&str] = &["ok", "err"];

    #[inline]
    fn rank(&self) -> usize {
        self.0.is_err().into()
    }

    #[inline]
    fn view_member(&self) -> Option<Value<'_>> {
        Some(self.0.as_ref().map_or_else(EC::view, TC::view))
    }
}

impl<'de, T, E, TC: Empty<T> + EditValue<'de, T>, EC: EditValue<'de, E>> EditOneof<'de>
    for Tagged<Result<T, E>, Either<TC, EC>>
{
    fn edit_member(holder: &mut impl Holder<Self>, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        match number {
            1 => edit_member(PhantomData::<TC>, holder, Self::OK, edit, source),
            _ => edit_member(PhantomData::<EC>, holder, Self::ERR, edit, source),
        }
    }
}

impl<U: UnknownStore, const LOW: u32, const HIGH: u32> ViewField<U> for Extensions<LOW, HIGH> {
    const TYPE: (KindDef, Shape) = NO_TYPE;

    #[inline(always)]
    fn view(_: &U) -> Option<Value<'_>> {
        None
    }
}

/// Applies `edit` to one member.
#[inline]
pub fn edit_member<'de, O, T, C: EditValue<'de, T>>(
    _: PhantomData<C>,
    holder: &mut impl Holder<O>,
    member: Member<O, T>,
    edit: Edit,
    source: &mut dyn Source<'de>,
) -> Edited {
    match (edit, member.within(holder)) {
        (Edit::Merge, Some(value)) if C::IS_MESSAGE => C::read_into(value, source),
        (Edit::Merge, None) if C::IS_MESSAGE => C::read(&mut Selecting(holder, member), source),
        (Edit::Merge | Edit::Set, _) => read_new::<T, C>(source).map(|value| _ = member.set(holder, value)),
        _ => Err(ReflectError::wrong_shape(edit)),
    }
}

/// The keys that JSON accepts for the members of a oneof, by inference.
pub const fn json_keys<O: ViewOneof>(_: PhantomData<Members<O>>) -> &'static [&'static str] {
    O::JSON_KEYS
}
