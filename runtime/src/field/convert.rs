//! The types that generated accessors take and give.

use super::Merging;
use super::buffer::{Arrays, Buffers, Content};
use super::encoding::{As, Plain};
use super::enumeration::{Enumeration, Enums, Open};
use super::newtype::{Newtype, Newtypes};
use super::pointer::Pointers;
use super::scalar::{Bits, Fixeds, Varint, Varints};
use super::singular::Optional;
use super::{AsValue, DecodeElement, DecodeValue, Element, Empty, Heap};
use crate::raw::shared_str::SharedStr;
use crate::wire::error::ErrorPath;
use alloc::{borrow::Cow, boxed::Box, string::String, sync::Arc, vec::Vec};
use bytes::Bytes;
use core::{marker::PhantomData, ops::Deref};

/// What a setter accepts for a field of type `T`: a `T`, a `&str` or `&String` for a string, a slice for bytes, an enum
/// for its [`Open`], a builder for its message, and any of those for an `Option`, a `Box` or an `Arc` of it.
///
/// `How` is always inferred. Unlike `Into`, this converts no numbers, so that a literal needs no suffix.
#[diagnostic::on_unimplemented(message = "a field of type `{T}` cannot be set from `{Self}`")]
pub trait IntoField<T, How> {
    /// Converts the value.
    fn into_field(self) -> T;

    /// For a builder, the path to a field that it has left with a placeholder.
    #[doc(hidden)]
    #[inline]
    fn placeholder_path(&self) -> Option<Unfinished> {
        None
    }
}

/// The path to a placeholder inside a value that a builder made.
#[derive(Clone)]
pub struct Unfinished(pub(crate) ErrorPath);

/// The value itself.
pub enum Same {}
/// By a cheap conversion.
pub enum Converted {}
/// As `How`, and then into the wrapper `W`.
pub struct Inside<W, How>(PhantomData<(W, How)>);

impl<T> IntoField<T, Same> for T {
    #[inline]
    fn into_field(self) -> T {
        self
    }
}

macro_rules! wrappers {
    ($($wrapper:ident),*) => {$(
        impl<T, How, V: IntoField<T, How>> IntoField<$wrapper<T>, Inside<$wrapper<()>, How>> for V {
            #[inline]
            fn into_field(self) -> $wrapper<T> {
                $wrapper::from(<V as IntoField<T, How>>::into_field(self))
            }

            #[inline]
            fn placeholder_path(&self) -> Option<Unfinished> {
                <V as IntoField<T, How>>::placeholder_path(self)
            }
        }
    )*};
}

wrappers!(Option, Box, Arc);

impl<E: Enumeration> IntoField<Open<E>, Converted> for E {
    #[inline]
    fn into_field(self) -> Open<E> {
        self.into()
    }
}

/// Lets setters of each target take text.
macro_rules! from_text {
    ($($target:ty),*) => {$(
        $crate::field::convert::conversions!(|text| text[..].into(); [] &'a str, [] &'a alloc::string::String => $target);
    )*};
}

macro_rules! conversions {
    (|$value:ident| $convert:expr; $([$($generics:tt)*] $source:ty),* => $target:ty) => {$(
        #[allow(clippy::extra_unused_lifetimes, clippy::useless_conversion)]
        impl<'a, $($generics)*> $crate::IntoField<$target, $crate::field::convert::Converted> for $source {
            #[inline]
            fn into_field(self) -> $target {
                let $value = self;
                $convert
            }
        }
    )*};
}

pub(crate) use conversions;

macro_rules! from_bytes {
    ($($target:ty),*) => {$(
        conversions!(|bytes| bytes.to_vec().into(); [] &'a [u8], [] &'a Vec<u8>, [const N: usize] &'a [u8; N] => $target);
    )*};
}

from_text!(String, Box<str>, Arc<str>, Cow<'a, str>, SharedStr);
from_bytes!(Vec<u8>, Box<[u8]>, Arc<[u8]>, Bytes);
conversions!(|text| text.into(); [] String => Box<str>);
conversions!(|text| text.into(); [] String => Arc<str>);
conversions!(|text| text.into(); [] String => Cow<'a, str>);
conversions!(|text| text.into(); [] String => SharedStr);
conversions!(|text| text; [] &'a String => &'a str);
conversions!(|bytes| bytes.into(); [] Vec<u8> => Bytes);
conversions!(|bytes| bytes.into(); [] Vec<u8>, [] &'a [u8], [] &'a Vec<u8>, [const N: usize] &'a [u8; N] => Cow<'a, [u8]>);
conversions!(|list| list; [T] &'a Vec<T>, [T] &'a mut [T], [T, const N: usize] &'a [T; N] => &'a [T]);
conversions!(|list| list.into(); [T, const N: usize] [T; N] => Vec<T>);
conversions!(|value| value; [T] &'a mut T => &'a T);

/// Lends values of type `T` the way that a getter gives them: numbers and enums by value, the rest by reference.
pub trait Get<T> {
    /// What a getter gives.
    type Ref<'s>
    where
        T: 's;
    /// Lends `value`.
    fn get(value: &T) -> Self::Ref<'_>;
    /// What a getter gives for a field that is not set.
    fn unset<'s>() -> Self::Ref<'s>
    where
        T: 's;
}

/// A value that has a getter.
#[diagnostic::on_unimplemented(message = "`{Self}` has no default value to give: read the `Option` itself")]
pub trait Gettable<E>: AsValue<E, Codec: Get<Self>> {}

impl<E, T: AsValue<E, Codec: Get<T>>> Gettable<E> for T {}

/// What the getter of an `Option<T>` gives: a number, `bool` or enum by value, and `&str`, `&[u8]` or a reference to a
/// message for the rest.
pub type Ref<'s, T, E = As<Plain>> = <<T as AsValue<E>>::Codec as Get<T>>::Ref<'s>;

/// The value of an optional field, or else protobuf's default.
#[inline]
pub fn get<T: Gettable<E>, E>(value: Option<&T>) -> Ref<'_, T, E> {
    match value {
        Some(value) => T::Codec::get(value),
        None => T::Codec::unset(),
    }
}

/// [`get`] for a struct's field with no options.
#[inline]
pub fn get_plain<T: Gettable<As<Plain>>>(field: &Option<T>) -> Ref<'_, T> {
    get(field.as_ref())
}

/// The value of such a field, which is first set to protobuf's default if it is not set.
#[inline]
pub fn plain_mut<T: Element>(field: &mut Option<T>) -> &mut T {
    field.get_or_insert_with(T::Codec::empty)
}

/// The same for a field of any type, whose codec is an argument so that a wrong type gets no second error.
#[inline]
pub fn get_or_insert<T, C: Empty<T>>(_: PhantomData<Optional<C, false>>, field: &mut Option<T>) -> &mut T {
    field.get_or_insert_with(C::empty)
}

/// Merges `other` into that value.
#[inline]
pub fn merge_optional<'de, T, C: Empty<T> + DecodeValue<'de, T>>(
    codec: PhantomData<Optional<C, false>>,
    field: &mut Option<T>,
    other: &T,
) {
    C::merge_from::<Heap>(get_or_insert(codec, field), other, &Merging::new(None));
}

/// The value of an optional field, or else `default`.
#[inline]
pub fn get_or<'s, T: Gettable<E>, E, How>(
    value: Option<&'s T>,
    default: impl IntoField<Ref<'s, T, E>, How>,
) -> Ref<'s, T, E> {
    match value {
        Some(value) => T::Codec::get(value),
        None => default.into_field(),
    }
}

/// The value that an accessor inserts into an unset field.
#[inline]
pub fn empty<T: Element<E>, E>() -> T {
    T::Codec::empty()
}

/// Appends that value to a list, and lends it.
#[inline]
pub fn push_empty<T: Element<E>, E>(list: &mut Vec<T>) -> &mut T {
    let index = list.len();
    list.push(T::Codec::empty());
    &mut list[index]
}

/// The bytes that this value allocates.
pub const fn empty_heap<T: Element<E>, E>() -> usize {
    <T::Codec as Empty<T>>::EMPTY_HEAP
}

/// Merges `other` into `value`.
#[inline]
pub fn merge_value<'de, T: DecodeElement<'de, E>, E>(value: &mut T, other: &T) {
    T::Codec::merge_from::<Heap>(value, other, &Merging::new(None));
}

/// Finds the `T` of an alias of `Option<T>`.
pub trait IsOption {
    /// The `T`.
    type Inner;
}

impl<T> IsOption for Option<T> {
    type Inner = T;
}

macro_rules! by_value {
    ($([$($generics:tt)*] $codec:ty => $unset:expr;)*) => {$(
        impl<$($generics)*> Get<T> for $codec {
            type Ref<'s> = T where T: 's;

            #[inline]
            fn get(value: &T) -> T {
                *value
            }

            #[inline]
            fn unset<'s>() -> Self::Ref<'s> where T: 's {
                $unset
            }
        }
    )*};
}

by_value! {
    [E, T: Varint<E>] Varints<E> => Self::empty();
    [const N: usize, T: Bits<N>] Fixeds<N> => Self::empty();
    [T: Enumeration] Enums => T::VALUES[0];
}

impl<T: Deref<Target: Content>> Get<T> for Buffers {
    type Ref<'s>
        = &'s T::Target
    where
        T: 's;

    #[inline]
    fn get(value: &T) -> &T::Target {
        value
    }

    #[inline]
    fn unset<'s>() -> Self::Ref<'s>
    where
        T: 's,
    {
        Content::EMPTY
    }
}

impl<const N: usize> Get<[u8; N]> for Arrays {
    type Ref<'s> = &'s [u8];

    #[inline]
    fn get(value: &[u8; N]) -> &[u8] {
        value
    }

    #[inline]
    fn unset<'s>() -> Self::Ref<'s> {
        &[]
    }
}

macro_rules! forwarded {
    ($([$bound:path] $codec:ident: $inner:ident, $get:path;)*) => {$(
        impl<T: $bound, C: Get<T::$inner>> Get<T> for $codec<C> where T::$inner: Sized {
            type Ref<'s> = C::Ref<'s> where T: 's;

            #[inline]
            fn get(value: &T) -> C::Ref<'_> {
                C::get($get(value))
            }

            #[inline]
            fn unset<'s>() -> Self::Ref<'s> where T: 's {
                C::unset()
            }
        }
    )*};
}

forwarded! {
    [Deref] Pointers: Target, Deref::deref;
    [Newtype] Newtypes: Inner, Newtype::inner;
}
