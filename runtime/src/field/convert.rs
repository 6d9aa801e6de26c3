//! The types that generated accessors take and give.

use super::Merging;
use super::buffer::{Arrays, Buffers, Content};
use super::cow::Copied;
use super::encoding::{As, Plain};
use super::enumeration::{Enumeration, Enums, Open};
use super::int128::Int128s;
use super::narrow::{Narrow, Narrowed};
use super::newtype::{Newtype, Newtypes};

use super::pointer::Pointers;
use super::scalar::{Bits, Fixeds, Varint, Varints};
use super::singular::Optional;
use super::{AsValue, DecodeElement, DecodeValue, Element, Empty, Heap};
use crate::raw::shared_str::SharedStr;
use crate::wire::error::ErrorPath;
use alloc::{borrow::Cow, boxed::Box, rc::Rc, string::String, sync::Arc, vec::Vec};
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
    fn placeholder_path(&mut self) -> Option<Unfinished> {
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
            fn placeholder_path(&mut self) -> Option<Unfinished> {
                <V as IntoField<T, How>>::placeholder_path(self)
            }
        }
    )*};
}

wrappers!(Option, Box, Arc, Rc);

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

from_text!(String, Box<str>, Arc<str>, Rc<str>, Cow<'a, str>, SharedStr);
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
///
/// `Later` is always `()`. A getter is generic over it so that the compiler proves the bound only where the getter is
/// called: in a long chain of types, the proof of `Send` is deeper than its limit, and a transparent struct may hide a
/// private type.
#[diagnostic::on_unimplemented(message = "`{Self}` has no default value to give: read the `Option` itself")]
pub trait Gettable<Later = (), E = As<Plain>> {
    /// What the getter gives.
    type Ref<'s>
    where
        Self: 's;
    /// The value of an optional field, or else protobuf's default.
    fn get(value: Option<&Self>) -> Self::Ref<'_>;
}

impl<E, T: AsValue<E, Codec: Get<T>>> Gettable<(), E> for T {
    type Ref<'s>
        = <T::Codec as Get<T>>::Ref<'s>
    where
        T: 's;

    #[inline]
    fn get(value: Option<&T>) -> Self::Ref<'_> {
        match value {
            Some(value) => T::Codec::get(value),
            None => T::Codec::unset(),
        }
    }
}

/// What the getter of an `Option<T>` gives: a number, `bool` or enum by value, and `&str`, `&[u8]` or a reference to a
/// message for the rest.
pub type Ref<'s, T, Later = (), E = As<Plain>> = <T as Gettable<Later, E>>::Ref<'s>;

/// Whether an optional field is set.
#[inline]
pub fn is_set<T>(field: &Option<T>) -> bool {
    field.is_some()
}

/// The value of an optional number, or else zero.
#[inline]
pub fn or_zero<T: Default>(field: Option<T>) -> T {
    field.unwrap_or_default()
}

/// The value of an optional number, which is first made zero if it is not set.
#[inline]
pub fn or_insert_zero<T: Default>(field: &mut Option<T>) -> &mut T {
    field.get_or_insert_default()
}

/// [`Gettable::get`] for a field with no options.
#[inline]
pub fn get_plain<T: Gettable>(field: &Option<T>) -> Ref<'_, T> {
    T::get(field.as_ref())
}

/// The value of an optional field, which is first made empty if it is not set. With a codec for an argument, an
/// accessor needs no bounds.
#[inline]
pub fn get_or_insert<T, C: Empty<T>>(_: PhantomData<Optional<C, false>>, field: &mut Option<T>) -> &mut T {
    field.get_or_insert_with(C::empty)
}

/// Merges `other` into an optional field.
#[inline]
pub fn merge_optional<'de, T, C: DecodeValue<'de, T>>(
    _: PhantomData<Optional<C, false>>,
    field: &mut Option<T>,
    other: &T,
) {
    match field {
        Some(value) => C::merge_from::<Heap>(value, other, &Merging::new(None)),
        None => *field = Some(C::duplicate::<Heap>(other, &Merging::new(None))),
    }
}

/// The function that makes the value which an accessor inserts into an unset field.
#[inline]
pub fn maker<T, C: Empty<T>>(_: PhantomData<C>) -> fn() -> T {
    C::empty
}

/// Merges `other` into `value`.
#[inline]
pub fn merge_value<'de, T: DecodeElement<'de, E>, E>(value: &mut T, other: &T) {
    T::Codec::merge_from::<Heap>(value, other, &Merging::new(None));
}

/// The value of an optional field, or else `default`.
#[inline]
pub fn get_or<'s, T: Gettable<(), E>, E, How>(
    value: Option<&'s T>,
    default: impl IntoField<T::Ref<'s>, How>,
) -> T::Ref<'s> {
    if value.is_some() { T::get(value) } else { default.into_field() }
}

/// An empty `String`.
pub const NO_TEXT: String = String::new();

/// Has an empty list for any type of element.
pub struct NoElements<T>(PhantomData<T>);

impl<T> NoElements<T> {
    /// That list.
    pub const VEC: Vec<T> = Vec::new();
}

/// The codecs of the fields that are a number or an `Option` of one, with no options. Generated code names them, which
/// is quicker to compile than having them inferred.
#[allow(missing_docs)]
pub(crate) mod number_codecs {
    use crate::field::AsValue;
    use crate::field::singular::{Bare, Optional};
    use core::marker::PhantomData;

    macro_rules! codecs {
        ($($number:ty: $bare:ident, $optional:ident;)*) => {$(
            pub const $bare: PhantomData<Bare<<$number as AsValue>::Codec, false>> = PhantomData;
            pub const $optional: PhantomData<Optional<<$number as AsValue>::Codec, false>> = PhantomData;
        )*};
    }

    codecs! {
        bool: BOOL, OPTIONAL_BOOL;
        i32: I32, OPTIONAL_I32;
        i64: I64, OPTIONAL_I64;
        u32: U32, OPTIONAL_U32;
        u64: U64, OPTIONAL_U64;
        f32: F32, OPTIONAL_F32;
        f64: F64, OPTIONAL_F64;
    }
}

/// The empty value of a type.
#[inline]
pub fn empty<T: Element<E>, E>() -> T {
    T::Codec::empty()
}

/// Appends an empty value to a list, and lends it.
#[inline]
pub fn push_empty<T: Element<E>, E>(list: &mut Vec<T>) -> &mut T {
    let index = list.len();
    list.push(T::Codec::empty());
    &mut list[index]
}

/// The bytes that an empty value allocates.
pub const fn empty_heap<T, C: Empty<T>>(_: PhantomData<C>) -> usize {
    C::EMPTY_HEAP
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
    [E: 'static, T: Varint<E>] Varints<E> => Self::empty();
    [const N: usize, T: Bits<N>] Fixeds<N> => Self::empty();
    [T: Enumeration] Enums => T::VALUES[0];
    [E, K, T: Narrow + Default] Narrowed<E, K> => T::default();
    [T: Copy + Default] Int128s => T::default();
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

impl<P: Deref<Target: Sized>, C: Get<P::Target>> Get<P> for Pointers<C> {
    type Ref<'s>
        = C::Ref<'s>
    where
        P: 's;

    #[inline]
    fn get(value: &P) -> C::Ref<'_> {
        C::get(value)
    }

    #[inline]
    fn unset<'s>() -> Self::Ref<'s>
    where
        P: 's,
    {
        C::unset()
    }
}

impl<N: Newtype, C: Get<N::Inner>> Get<N> for Newtypes<C> {
    type Ref<'s>
        = C::Ref<'s>
    where
        N: 's;

    #[inline]
    fn get(value: &N) -> C::Ref<'_> {
        C::get(value.inner())
    }

    #[inline]
    fn unset<'s>() -> Self::Ref<'s>
    where
        N: 's,
    {
        C::unset()
    }
}

impl<T> Get<T> for Newtypes<Buffers, Copied>
where
    Buffers: Get<T>,
{
    type Ref<'s>
        = <Buffers as Get<T>>::Ref<'s>
    where
        T: 's;

    #[inline]
    fn get(value: &T) -> Self::Ref<'_> {
        Buffers::get(value)
    }

    #[inline]
    fn unset<'s>() -> Self::Ref<'s>
    where
        T: 's,
    {
        Buffers::unset()
    }
}
