//! Viewing and reading single values of each kind but messages.

use super::{DescribedEnum, EditValue, Edited, ViewValue, arena, read_new};
use crate::descriptor::def::{Constraint, DefaultValue, KindDef, Link, Scalar};
use crate::field::adapter::{Adapted, Adapter};
use crate::field::buffer::{Arrays, Buffer, Buffers, Content, WrongLength};
use crate::field::cow::Copied;
use crate::field::encoding::{Plain, Sint};
use crate::field::enumeration::Enums;
use crate::field::newtype::{Newtypes, Unwrap, Wrapping};
use crate::field::pointer::{Allocating, Owner, Pointers};
use crate::field::scalar::{Fixeds, Varints};
use crate::field::{DecodeValue, InArena, Merging};
use crate::raw::place::{Overwrite, Place};
use crate::raw::tagged::Tagged;
use crate::reflect::source::spend;
use crate::reflect::{
    MessageDescriptor, MessageRef, Reflect, ReflectError, Scalars, ScalarsMut, Source, Value, Visitor,
};
use crate::wire::sink::{Counter, Tag};
use crate::{Bytes, Enumeration, Open, SharedStr};
use alloc::{borrow::Cow, boxed::Box, rc::Rc, string::String, sync::Arc, vec::Vec};
use core::{marker::PhantomData, ops::ControlFlow, ops::Deref};

/// What a getter gives, as a descriptor's default.
pub trait ToDefault {
    /// Converts it.
    fn to_default(self) -> DefaultValue<'static>;
}

macro_rules! scalars {
    ($($type:ident $variant:ident: $($codec:ty => $kind:ident),*;)*) => {$(
        impl ToDefault for $type {
            fn to_default(self) -> DefaultValue<'static> {
                DefaultValue::$variant(self)
            }
        }

        $(impl ViewValue<$type> for $codec {
            const KIND: KindDef = KindDef::Scalar(Scalar::$kind);

            #[inline]
            fn view(value: &$type) -> Value<'_> {
                Value::$variant(*value)
            }

            #[inline]
            fn into_view<'a>(value: $type) -> Value<'a> where $type: 'a {
                Value::$variant(value)
            }

            #[inline]
            fn view_all(values: &[$type]) -> Option<Scalars<'_>> {
                Some(Scalars::$variant(values))
            }

            #[inline]
            fn key_from(value: &Value<'_>) -> Option<$type> {
                if let Value::$variant(value) = value { Some(*value) } else { None }
            }
        }

        impl<'de> EditValue<'de, $type> for $codec {
            #[inline]
            fn read(place: &mut impl Place<$type>, source: &mut dyn Source<'de>) -> Edited {
                source.$type().map(|value| _ = place.store(value))
            }

            #[inline]
            fn edit_all(values: &mut Vec<$type>) -> Option<ScalarsMut<'_>> {
                Some(ScalarsMut::$variant(values))
            }
        })*
    )*};
}

scalars! {
    bool Bool: Varints<Plain> => Bool;
    i32 I32: Varints<Plain> => Int32, Varints<Sint> => Sint32, Fixeds<4> => Sfixed32;
    i64 I64: Varints<Plain> => Int64, Varints<Sint> => Sint64, Fixeds<8> => Sfixed64;
    u32 U32: Varints<Plain> => Uint32, Fixeds<4> => Fixed32;
    u64 U64: Varints<Plain> => Uint64, Fixeds<8> => Fixed64;
    f32 F32: Fixeds<4> => Float;
    f64 F64: Fixeds<8> => Double;
}

impl<E: Enumeration> ToDefault for E {
    fn to_default(self) -> DefaultValue<'static> {
        DefaultValue::Enum(self.number())
    }
}

impl<E> ToDefault for Open<E> {
    fn to_default(self) -> DefaultValue<'static> {
        DefaultValue::Enum(self.number())
    }
}

impl ToDefault for &'static str {
    fn to_default(self) -> DefaultValue<'static> {
        DefaultValue::String(self)
    }
}

impl ToDefault for &'static [u8] {
    fn to_default(self) -> DefaultValue<'static> {
        DefaultValue::Bytes(self)
    }
}

impl<E: DescribedEnum> ViewValue<Open<E>> for Varints<Plain> {
    const KIND: KindDef = KindDef::Enum(Link::Static(E::def));

    #[inline]
    fn view(value: &Open<E>) -> Value<'_> {
        Value::Enum(value.number())
    }
}

impl<'de, E: DescribedEnum> EditValue<'de, Open<E>> for Varints<Plain> {
    #[inline]
    fn read(place: &mut impl Place<Open<E>>, source: &mut dyn Source<'de>) -> Edited {
        source.enum_number().map(|number| _ = place.store(Open::from_number(number)))
    }
}

impl<E: DescribedEnum> ViewValue<E> for Enums {
    const KIND: KindDef = KindDef::Enum(Link::Static(E::def));
    const CONSTRAINT: Constraint = Constraint::Listed;

    #[inline]
    fn view(value: &E) -> Value<'_> {
        Value::Enum(value.number())
    }
}

impl<'de, E: DescribedEnum> EditValue<'de, E> for Enums {
    #[inline]
    fn read(place: &mut impl Place<E>, source: &mut dyn Source<'de>) -> Edited {
        let number = source.enum_number()?;
        let unlisted =
            || ReflectError::invalid_value(format_args!("{} has no value {number}", E::descriptor().full_name()));
        E::from_number(number).map(|value| _ = place.store(value)).ok_or_else(unlisted)
    }
}

/// `str` or `[u8]`, as reflection sees it.
pub trait ViewContent: Content {
    const SCALAR: Scalar;
    fn view(&self) -> Value<'_>;
    fn of<'v>(value: &'v Value<'_>) -> Option<&'v Self>;
    fn read<'s>(source: &'s mut dyn Source<'_>) -> Result<Cow<'s, Self>, ReflectError>;
    fn read_lasting<'de>(source: &mut dyn Source<'de>) -> Result<Cow<'de, Self>, ReflectError>;
    fn copy_into<'a>(&self, arena: &'a crate::Arena) -> &'a Self;
}

macro_rules! contents {
    ($($type:ty: $variant:ident, $as:ident, $read:ident, $lasting:ident, $alloc:ident;)*) => {$(
        impl ViewContent for $type {
            const SCALAR: Scalar = Scalar::$variant;

            #[inline]
            fn view(&self) -> Value<'_> {
                Value::$variant(Cow::Borrowed(self))
            }

            fn of<'v>(value: &'v Value<'_>) -> Option<&'v Self> {
                value.$as()
            }

            #[inline]
            fn read<'s>(source: &'s mut dyn Source<'_>) -> Result<Cow<'s, Self>, ReflectError> {
                source.$read()
            }

            #[inline]
            fn read_lasting<'de>(source: &mut dyn Source<'de>) -> Result<Cow<'de, Self>, ReflectError> {
                source.$lasting()
            }

            fn copy_into<'a>(&self, arena: &'a crate::Arena) -> &'a Self {
                arena.$alloc(self)
            }
        }
    )*};
}

contents! {
    str: String, as_str, string, lasting_string, alloc_str;
    [u8]: Bytes, as_bytes, bytes, lasting_bytes, alloc_slice;
}

/// A holder of a string or bytes, as reflection reads it.
pub trait ViewBuffer: Deref<Target: ViewContent> + Sized {
    /// A copy of `content`, unless the type only borrows.
    fn copy_of(_content: &Self::Target) -> Option<Self> {
        None
    }
}

/// A holder of a string or bytes, as reflection makes it.
pub trait ReadBuffer<'de>: ViewBuffer + Buffer<'de> {
    /// Reads one.
    fn read(source: &mut dyn Source<'de>) -> Result<Self, ReflectError>;
}

/// Implements both traits for types that own their content.
macro_rules! owned_buffers {
    ($($type:ty),*) => {$(
        impl ViewBuffer for $type {
            fn copy_of(content: &Self::Target) -> Option<Self> {
                Some(Buffer::from_input(content, None))
            }
        }

        impl<'de> ReadBuffer<'de> for $type {
            #[inline]
            fn read(source: &mut dyn Source<'de>) -> Result<Self, ReflectError> {
                Ok(match <Self::Target as ViewContent>::read(source)? {
                    Cow::Borrowed(content) => Buffer::from_input(content, None),
                    Cow::Owned(content) => content.into(),
                })
            }
        }
    )*};
}

owned_buffers!(String, Box<str>, Arc<str>, Rc<str>, Rc<[u8]>, SharedStr, Vec<u8>, Box<[u8]>, Arc<[u8]>, Bytes);
#[cfg(feature = "compact_str")]
owned_buffers!(compact_str::CompactString);

impl<C: ViewContent + ?Sized> ViewBuffer for &C {}

impl<'de: 'a, 'a, C: ViewContent + ?Sized> ReadBuffer<'de> for &'a C
where
    Self: Buffer<'de, Target = C>,
{
    #[inline]
    fn read(source: &mut dyn Source<'de>) -> Result<Self, ReflectError> {
        Ok(match C::read_lasting(source)? {
            Cow::Borrowed(content) => content,
            owned => C::copy_into(&owned, arena(source)?),
        })
    }
}

impl<C: ViewContent + ?Sized> ViewBuffer for Cow<'_, C> {
    fn copy_of(content: &C) -> Option<Self> {
        Some(Cow::Owned(content.to_owned()))
    }
}

impl<'de: 'a, 'a, C: ViewContent + ?Sized> ReadBuffer<'de> for Cow<'a, C>
where
    Self: Buffer<'de, Target = C>,
{
    #[inline]
    fn read(source: &mut dyn Source<'de>) -> Result<Self, ReflectError> {
        Ok(match C::read_lasting(source)? {
            Cow::Borrowed(content) => Cow::Borrowed(content),
            Cow::Owned(content) => Cow::Owned(content),
        })
    }
}

impl<C: ViewContent + ?Sized> ViewBuffer for Tagged<Cow<'_, C>, Copied> {
    fn copy_of(content: &C) -> Option<Self> {
        Some(Buffer::from_input(content, None))
    }
}

impl<'de, C: ViewContent + ?Sized> ReadBuffer<'de> for Tagged<Cow<'_, C>, Copied> {
    #[inline]
    fn read(source: &mut dyn Source<'de>) -> Result<Self, ReflectError> {
        Ok(Self::new(Cow::Owned(<C as ViewContent>::read(source)?.into_owned())))
    }
}

impl<T: ViewBuffer> ViewValue<T> for Buffers {
    const KIND: KindDef = KindDef::Scalar(T::Target::SCALAR);

    #[inline]
    fn view(value: &T) -> Value<'_> {
        (**value).view()
    }

    fn key_from(value: &Value<'_>) -> Option<T> {
        T::copy_of(T::Target::of(value)?)
    }
}

impl<'de, T: ReadBuffer<'de>> EditValue<'de, T> for Buffers {
    #[inline]
    fn read(place: &mut impl Place<T>, source: &mut dyn Source<'de>) -> Edited {
        T::read(source).map(|value| _ = place.store(value))
    }
}

impl<const N: usize> ViewValue<[u8; N]> for Arrays {
    const KIND: KindDef = KindDef::Scalar(Scalar::Bytes);
    const CONSTRAINT: Constraint = Constraint::ByteLength(N);

    #[inline]
    fn view(value: &[u8; N]) -> Value<'_> {
        value.into()
    }
}

impl<'de, const N: usize> EditValue<'de, [u8; N]> for Arrays {
    fn read(place: &mut impl Place<[u8; N]>, source: &mut dyn Source<'de>) -> Edited {
        let bytes = source.bytes()?;
        let wrong = |_| ReflectError::invalid_value(WrongLength { expected: N, found: bytes.len() });
        (*bytes).try_into().map(|array| _ = place.store(array)).map_err(wrong)
    }
}

impl<P: Deref<Target: Sized>, C: ViewValue<P::Target>> ViewValue<P> for Pointers<C> {
    const ARGUMENT: Option<KindDef> = C::ARGUMENT;
    const KIND: KindDef = C::KIND;
    const CONSTRAINT: Constraint = C::CONSTRAINT;

    #[inline]
    fn view(value: &P) -> Value<'_> {
        C::view(value)
    }
}

macro_rules! owners {
    ($([$($generics:tt)*] $pointer:ty),*) => {$(
        impl<'de, $($generics)*, C: EditValue<'de, T>> EditValue<'de, $pointer> for Pointers<C> {
            #[inline]
            fn read(place: &mut impl Place<$pointer>, source: &mut dyn Source<'de>) -> Edited {
                source.charge(<$pointer>::SIZE)?;
                C::read(&mut Allocating::<$pointer, _>(place, PhantomData), source)
            }

            fn read_into(value: &mut $pointer, source: &mut dyn Source<'de>) -> Edited {
                C::read_into(value.own(|shared| C::duplicate::<InArena>(shared, &Merging::replacing(source.arena()))), source)
            }
        }
    )*};
}

owners!([T] Box<T>, [T] Arc<T>, [T] Rc<T>, ['a, T: Clone] Cow<'a, T>);

impl<'de: 'a, 'a, T, C: EditValue<'de, T>> EditValue<'de, &'a T> for Pointers<C> {
    fn read(place: &mut impl Place<&'a T>, source: &mut dyn Source<'de>) -> Edited {
        let (arena, value) = (arena(source)?, read_new::<T, C>(source)?);
        spend(source, |memory| arena.reserve::<T>(1, memory).then_some(()))?;
        place.store(arena.alloc(value));
        Ok(())
    }

    fn read_into(value: &mut &'a T, source: &mut dyn Source<'de>) -> Edited {
        let arena = arena(source)?;
        spend(source, |memory| arena.reserve::<T>(1, memory).then_some(()))?;
        let copy = arena.alloc(C::duplicate::<InArena>(value, &Merging::replacing(source.arena())));
        let result = C::read_into(copy, source);
        *value = copy;
        result
    }
}

/// The constraint `$rest`, and that a value of type `$kind` has `$form` in JSON.
macro_rules! with_form {
    ($form:expr, $kind:expr, $rest:expr) => {
        Constraint::in_form(&$form, $kind, $rest, const { &[Constraint::Json(const { &$form }), $rest] })
    };
}

impl<N, U: Unwrap<N>, C: ViewValue<U::Inner>> ViewValue<N> for Newtypes<C, U> {
    const ARGUMENT: Option<KindDef> = Some(C::KIND);
    const KIND: KindDef = C::KIND;
    const CONSTRAINT: Constraint = with_form!(U::JSON, C::KIND, C::CONSTRAINT);

    #[inline]
    fn view(value: &N) -> Value<'_> {
        C::view(U::inner(value))
    }

    fn key_from(value: &Value<'_>) -> Option<N> {
        C::key_from(value).map(U::wrap)
    }
}

impl<'de, N, U: Unwrap<N>, C: EditValue<'de, U::Inner>> EditValue<'de, N> for Newtypes<C, U> {
    #[inline]
    fn read(place: &mut impl Place<N>, source: &mut dyn Source<'de>) -> Edited {
        C::read(&mut Wrapping::<N, U, _>(place, PhantomData), source)
    }

    #[inline]
    fn read_into(value: &mut N, source: &mut dyn Source<'de>) -> Edited {
        C::read_into(U::inner_mut(value), source)
    }
}

impl<T, D: Adapter<T, Proto: 'static> + 'static, C: ViewValue<D::Proto>, P: 'static> ViewValue<T> for Adapted<D, C, P> {
    const KIND: KindDef = C::KIND;
    const CONSTRAINT: Constraint = match D::SECONDS {
        Some((min, max)) => Constraint::Seconds(min, max),
        None => with_form!(
            D::JSON,
            C::KIND,
            Constraint::All(const { &[Constraint::conversion::<D, T, D::Error>(), C::CONSTRAINT] })
        ),
    };

    #[inline]
    fn view(value: &T) -> Value<'_> {
        C::into_view(D::to_proto(value))
    }

    fn into_view<'a>(value: T) -> Value<'a>
    where
        T: 'a,
    {
        C::into_view(D::to_proto(&value))
    }

    fn key_from(value: &Value<'_>) -> Option<T> {
        D::from_proto(C::key_from(value)?).ok()
    }
}

impl<'de, T, D: Adapter<T, Proto: 'static> + 'static, C: EditValue<'de, D::Proto>, P: 'static> EditValue<'de, T>
    for Adapted<D, C, P>
where
    Self: DecodeValue<'de, T>,
{
    fn read(place: &mut impl Place<T>, source: &mut dyn Source<'de>) -> Edited {
        D::from_proto(read_new::<_, C>(source)?)
            .map(|value| _ = place.store(value))
            .map_err(ReflectError::invalid_value)
    }

    fn read_into(value: &mut T, source: &mut dyn Source<'de>) -> Edited {
        if !C::IS_MESSAGE {
            return Self::read(&mut Overwrite(value), source);
        }
        let mut proto = D::to_proto(value);
        source.convert_again(Counter::count(|at, w| C::encode(&proto, Tag::NONE, at, w)))?;
        C::read_into(&mut proto, source)?;
        D::from_proto(proto).map(|new| *value = new).map_err(ReflectError::invalid_value)
    }
}

/// A view that owns `value`, or a copy of it.
pub(super) fn keep<'a, T: 'a, C: ViewValue<T>>(value: T) -> Value<'a> {
    let copy = match C::view(&value) {
        Value::Bool(value) => Some(Value::Bool(value)),
        Value::I32(value) => Some(Value::I32(value)),
        Value::I64(value) => Some(Value::I64(value)),
        Value::U32(value) => Some(Value::U32(value)),
        Value::U64(value) => Some(Value::U64(value)),
        Value::F32(value) => Some(Value::F32(value)),
        Value::F64(value) => Some(Value::F64(value)),
        Value::Enum(number) => Some(Value::Enum(number)),
        Value::String(text) => Some(text.into_owned().into()),
        Value::Bytes(bytes) => Some(bytes.into_owned().into()),
        Value::Message(_) | Value::List(_) | Value::Map(_) => None,
    };
    copy.unwrap_or_else(|| Value::Message(MessageRef::owned(Box::new(Kept::<T, C>(value, PhantomData)))))
}

/// A message behind a pointer or a newtype.
struct Kept<T, C>(T, PhantomData<C>);

impl<T, C: ViewValue<T>> Kept<T, C> {
    fn message(&self) -> &dyn Reflect {
        let lent = if let Value::Message(message) = C::view(&self.0) { message.as_borrowed() } else { None };
        lent.expect("an adapter's `Proto` cannot wrap another adapted message: convert to that one's `Proto`")
    }
}

impl<T, C: ViewValue<T>> Reflect for Kept<T, C> {
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.message().descriptor_for_type()
    }

    fn field_value(&self, index: usize) -> Option<Value<'_>> {
        self.message().field_value(index)
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        self.message().unknown_field_bytes()
    }

    fn visit_fields(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        self.message().visit_fields(visitor)
    }
}
