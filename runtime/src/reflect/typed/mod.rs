//! Reflection for Rust types: what the codecs of `field` and `message` do when a field is read or changed by index.
//!
//! Each codec gets a *view* trait, which describes and reads, and an *edit* trait, which reads from a [`Source`].

mod collection;
mod fields;
mod lazy;
mod map;
mod message;
mod narrow;
mod oneof;
mod singular;
pub(crate) mod value;

pub use fields::{EditFields, Types, ViewFields, field_defs};
#[cfg(any(feature = "json", feature = "text"))]
pub(crate) use message::fill_empty;
pub(super) use message::unwritable;
pub use oneof::*;
pub use singular::{KeptDefault, bare_default, bare_kind};
pub use value::ToDefault;

use super::{Edit, EnumDescriptor, ReflectError, Scalars, ScalarsMut, Source, Value, Visitor};
use crate::descriptor::def::{Constraint, EnumDef, EnumSpec, FieldSpec, KindDef, Shape};

use crate::field::{AsValue, Check, DecodeField, DecodeValue, EncodeField, EncodeValue};
use crate::raw::place::Place;
use crate::{Arena, Enumeration};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// The outcome of an edit.
pub type Edited = Result<(), ReflectError>;

/// An enum that has a descriptor. `#[derive(Enumeration)]` implements it.
pub trait DescribedEnum: Enumeration {
    #[doc(hidden)]
    const SPEC: EnumSpec;

    #[doc(hidden)]
    #[inline]
    fn def() -> &'static EnumDef {
        const { &EnumDef::new(Self::SPEC) }
    }

    /// The enum's type: its name and its values.
    fn descriptor() -> EnumDescriptor<'static> {
        EnumDescriptor::from_def(Self::def())
    }
}

/// Describes and reads values of type `T`.
pub trait ViewValue<T>: EncodeValue<T> + Sized + 'static {
    /// The protobuf type.
    const KIND: KindDef;

    /// The values of that type which `T` refuses. A codec that wraps another passes on its constraint.
    const CONSTRAINT: Constraint = Constraint::NONE;

    /// The protobuf type of its one type argument, which a generic message around it is named after.
    const ARGUMENT: Option<KindDef> = None;

    /// Lends `value`.
    fn view(value: &T) -> Value<'_>;

    /// Keeps a value that an adapter made.
    fn into_view<'a>(value: T) -> Value<'a>
    where
        T: 'a,
    {
        value::keep::<T, Self>(value)
    }

    /// Lends a whole list, if it is of plain scalars.
    #[inline]
    fn view_all(_values: &[T]) -> Option<Scalars<'_>> {
        None
    }

    /// A map's key that equals `value`, if the type can be made with nothing to borrow from.
    fn key_from(_value: &Value<'_>) -> Option<T> {
        None
    }
}

/// Reads values of type `T` from a source.
pub trait EditValue<'de, T>: ViewValue<T> + DecodeValue<'de, T> {
    /// Reads a new value into `place`. After a failure a message may be there, partly filled.
    fn read(place: &mut impl Place<T>, source: &mut dyn Source<'de>) -> Edited;

    /// Reads into a value that exists: a message merges, and anything else is replaced.
    #[inline]
    fn read_into(value: &mut T, source: &mut dyn Source<'de>) -> Edited {
        Self::read(&mut crate::raw::place::Overwrite(value), source)
    }

    /// Lends a whole list to append to, if it is of plain scalars.
    #[inline]
    fn edit_all(_values: &mut Vec<T>) -> Option<ScalarsMut<'_>> {
        None
    }
}

/// Reads a new value, and gives it only if that succeeds.
#[inline]
fn read_new<'de, T, C: EditValue<'de, T>>(source: &mut dyn Source<'de>) -> Result<T, ReflectError> {
    let mut value = None;
    C::read(&mut value, source)?;
    Ok(value.expect("a successful read gives a value"))
}

fn arena<'de>(source: &dyn Source<'de>) -> Result<&'de Arena, ReflectError> {
    source.arena().ok_or_else(ReflectError::needs_arena)
}

/// Describes and reads fields of type `T`.
pub trait ViewField<T>: EncodeField<T> {
    /// The type of its values, and how many it holds.
    const TYPE: (KindDef, Shape);

    /// What `T` refuses: the constraint of its values, and any of its own.
    const CONSTRAINT: Constraint = Constraint::NONE;

    /// For a oneof, all of its members.
    const MEMBERS: &[FieldSpec] = &[];

    /// Whether reading it may convert or decode a value, or meet a skipped variant.
    const CONVERTS: bool = Self::CONSTRAINT.has_conversion();

    /// Whether it has a value that cannot be written. Only a message that an adapter makes is looked into.
    #[inline]
    fn refuses(field: &T, check: &mut Check) -> bool {
        (const { Self::CONSTRAINT.has_adapter() }) && Self::check(field, 0, check).is_some()
    }

    /// Lends the field, if it is present.
    fn view(field: &T) -> Option<Value<'_>>;

    /// For a oneof, which of the [`WIDTH`](EncodeField::WIDTH) members that is.
    #[inline(always)]
    fn rank(_field: &T) -> usize {
        0
    }

    /// Passes the field to `visitor`, if it is present. `index` is that of a oneof's first member.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit(field: &T, index: usize, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        if const { Self::CONVERTS } {
            let rank = Self::rank(field);
            let indices = if rank < Self::WIDTH { index + rank..index + rank + 1 } else { index..index + Self::WIDTH };
            if !visitor.converting(indices, &|check| Self::refuses(field, check))? {
                return ControlFlow::Continue(());
            }
        }
        match Self::view(field) {
            Some(value) => value.visit(index + Self::rank(field), visitor),
            None => ControlFlow::Continue(()),
        }
    }
}

/// Changes fields of type `T`.
pub trait EditField<'de, T>: ViewField<T> + DecodeField<'de, T> {
    /// Whether `number` is that of the field whose entry has the number `own`.
    #[inline(always)]
    fn owns(own: u32, number: u32) -> bool {
        own == number
    }

    /// Applies `edit`: for a oneof, to the member `number`.
    fn edit(field: &mut T, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited;
}

/// The protobuf type of a type argument.
pub const fn kind_of<T: AsValue<E, Codec: ViewValue<T>>, E>() -> KindDef {
    <T::Codec as ViewValue<T>>::KIND
}

/// The same for the one type argument of the generic type `T`, if that has a protobuf type.
pub const fn argument_of<T: AsValue<E, Codec: ViewValue<T>>, E>() -> Option<KindDef> {
    <T::Codec as ViewValue<T>>::ARGUMENT
}

/// The error for an index past the last field.
#[cold]
pub fn no_field_at(index: usize) -> Edited {
    Err(ReflectError::no_field_at(index))
}
