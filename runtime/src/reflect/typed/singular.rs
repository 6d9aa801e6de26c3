//! Viewing and editing bare fields, `Option`s, and newtypes and pointers around whole fields.

use super::{EditField, EditValue, Edited, ViewField, ViewValue, read_new};
use crate::descriptor::def::DefaultValue;
use crate::descriptor::def::{Constraint, KindDef, Shape};
use crate::field::default::{MakeDefault, WithDefault};
use crate::field::newtype::{Newtype, Newtypes};
use crate::field::pointer::Owner;
use crate::field::pointer_field::{PointerField, own};
use crate::field::singular::{Bare, Optional};
use crate::field::{Check, Empty, EncodeField};
use crate::field::{InArena, Merging};
use crate::reflect::{Edit, ReflectError, ReflectErrorKind, Source, Value};
use alloc::boxed::Box;
use core::marker::PhantomData;
use once_cell::race::OnceBox;

impl<T, C: Empty<T> + ViewValue<T>, const REQUIRED: bool> ViewField<T> for Bare<C, REQUIRED> {
    const TYPE: (KindDef, Shape) = match (Self::MUST_BE_PRESENT, C::IS_MESSAGE) {
        (true, _) => (C::KIND, Shape::Required),
        (false, true) => (C::KIND, Shape::Optional),
        (false, false) => (C::KIND, Shape::Implicit),
    };
    const CONSTRAINT: Constraint = if Self::MUST_BE_PRESENT && !REQUIRED {
        Constraint::All(&[C::CONSTRAINT, Constraint::Present])
    } else if C::HAS_PLACEHOLDER && !REQUIRED {
        Constraint::All(&[C::CONSTRAINT, Constraint::PresentUnless(C::has_zero)])
    } else {
        C::CONSTRAINT
    };

    #[inline]
    fn view(field: &T) -> Option<Value<'_>> {
        if Self::is_present(field) { Some(C::view(field)) } else { None }
    }
}

impl<'de, T, C: Empty<T> + EditValue<'de, T>, const REQUIRED: bool> EditField<'de, T> for Bare<C, REQUIRED> {
    fn edit(field: &mut T, _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        match edit {
            Edit::Merge if C::IS_MESSAGE => C::read_into(field, source)?,
            Edit::Merge | Edit::Set => *field = read_new::<T, C>(source)?,
            Edit::Clear if !Self::may_be_absent() => {
                let reason = "the field has no zero, so it cannot be cleared";
                return Err(ReflectError::new(ReflectErrorKind::MissingField, reason));
            }
            Edit::Clear => *field = C::empty(),
            _ => return Err(ReflectError::wrong_shape(edit)),
        }
        Ok(())
    }
}

impl<T, C: ViewValue<T>, const REQUIRED: bool> ViewField<Option<T>> for Optional<C, REQUIRED> {
    const TYPE: (KindDef, Shape) = (C::KIND, if REQUIRED { Shape::Required } else { Shape::Optional });
    const CONSTRAINT: Constraint = C::CONSTRAINT;

    #[inline]
    fn view(field: &Option<T>) -> Option<Value<'_>> {
        Some(C::view(field.as_ref()?))
    }
}

impl<'de, T, C: EditValue<'de, T>, const REQUIRED: bool> EditField<'de, Option<T>> for Optional<C, REQUIRED> {
    fn edit(field: &mut Option<T>, _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        match (edit, &mut *field) {
            (Edit::Merge, Some(value)) => C::read_into(value, source)?,
            // A message that fails may be left partly filled.
            (Edit::Merge, None) => return C::read(field, source).inspect_err(|_| *field = None),
            (Edit::Set, _) => *field = Some(read_new::<T, C>(source)?),
            (Edit::Clear, _) => *field = None,
            _ => return Err(ReflectError::wrong_shape(edit)),
        }
        Ok(())
    }
}

impl<N: Newtype, C: ViewField<N::Inner>> ViewField<N> for Newtypes<C> {
    const TYPE: (KindDef, Shape) = C::TYPE;
    const CONSTRAINT: Constraint = C::CONSTRAINT;
    const CONVERTS: bool = C::CONVERTS;

    #[inline]
    fn refuses(field: &N, check: &mut Check) -> bool {
        C::refuses(field.inner(), check)
    }

    #[inline]
    fn view(field: &N) -> Option<Value<'_>> {
        C::view(field.inner())
    }
}

impl<'de, N: Newtype, C: EditField<'de, N::Inner>> EditField<'de, N> for Newtypes<C> {
    #[inline]
    fn edit(field: &mut N, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        C::edit(field.inner_mut(), number, edit, source)
    }
}

impl<P: Owner, F: ViewField<P::Target>> ViewField<P> for PointerField<F> {
    const TYPE: (KindDef, Shape) = F::TYPE;
    const CONSTRAINT: Constraint = F::CONSTRAINT;
    const CONVERTS: bool = F::CONVERTS;

    #[inline]
    fn refuses(field: &P, check: &mut Check) -> bool {
        F::refuses(field, check)
    }

    #[inline]
    fn view(field: &P) -> Option<Value<'_>> {
        F::view(field)
    }
}

impl<'de, P: Owner, F: EditField<'de, P::Target>> EditField<'de, P> for PointerField<F> {
    fn edit(field: &mut P, number: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        F::edit(own::<InArena, P, F>(field, number, &Merging::new(source.arena())), number, edit, source)
    }
}

impl<T, C: ViewValue<T>, D: MakeDefault<T>> ViewField<T> for WithDefault<C, D> {
    const TYPE: (KindDef, Shape) = (C::KIND, Shape::Optional);
    const CONSTRAINT: Constraint = C::CONSTRAINT;

    #[inline]
    fn view(field: &T) -> Option<Value<'_>> {
        Some(C::view(field))
    }
}

impl<'de, T, C: EditValue<'de, T>, D: MakeDefault<T>> EditField<'de, T> for WithDefault<C, D> {
    fn edit(field: &mut T, _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        match edit {
            Edit::Merge if C::IS_MESSAGE => C::read_into(field, source)?,
            Edit::Merge | Edit::Set => *field = read_new::<T, C>(source)?,
            Edit::Clear => *field = D::make(),
            _ => return Err(ReflectError::wrong_shape(edit)),
        }
        Ok(())
    }
}

/// The text of a bare field's default, which a descriptor lends for ever. The derive declares one for each field.
pub type KeptDefault = OnceBox<Box<[u8]>>;

/// The protobuf type of a bare field with a default.
pub const fn bare_kind<T, C: ViewValue<T>, D>(_: PhantomData<WithDefault<C, D>>) -> KindDef {
    C::KIND
}

/// That default, as a descriptor has it. The field is a scalar or an enum.
pub fn bare_default<T, C: ViewValue<T>, D: MakeDefault<T>>(
    _: PhantomData<WithDefault<C, D>>,
    kept: &'static KeptDefault,
) -> DefaultValue<'static> {
    let keep = |bytes: &[u8]| &**kept.get_or_init(|| Box::new(bytes.into()));
    match C::view(&D::make()) {
        Value::Bool(value) => DefaultValue::Bool(value),
        Value::I32(value) => DefaultValue::I32(value),
        Value::I64(value) => DefaultValue::I64(value),
        Value::U32(value) => DefaultValue::U32(value),
        Value::U64(value) => DefaultValue::U64(value),
        Value::F32(value) => DefaultValue::F32(value),
        Value::F64(value) => DefaultValue::F64(value),
        Value::Enum(number) => DefaultValue::Enum(number),
        Value::String(text) => DefaultValue::String(str::from_utf8(keep(text.as_bytes())).unwrap_or_default()),
        other => DefaultValue::Bytes(keep(other.as_bytes().unwrap_or_default())),
    }
}
