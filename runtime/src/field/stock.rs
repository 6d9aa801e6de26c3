//! Adapters that need no code of the user's.
//!
//! An `Adapter` must have a placeholder for its type, and these have one only if the type is `Default`. So the public
//! types are not adapters: they choose one. They are unsized, which tells the compiler that they never can be.

use super::AsValue;
use super::adapter::{Adapted, Adapter, FromDefault, JsonForm};
use super::buffer::{Arrays, Buffers};
use super::cow::Copied;
use super::encoding::{As, Here, With};
use super::int128::Int128s;
use super::kind::ValueKind;
use super::newtype::{Newtype, Newtypes, Unwrap};
use alloc::string::{String, ToString};
use core::{fmt::Display, marker::PhantomData, ops::Deref, str::FromStr};

/// Makes any type with `Display` and `FromStr` a `string`.
///
/// A bare field also needs `Default`, for its placeholder, or the option `default`. It is always written, and must be
/// present.
///
/// ```
/// use tagwire::{AsString, Message};
///
/// #[derive(Message)]
/// struct Price { #[field(1, with = AsString)] cents: Vec<u128> }
///
/// assert_eq!(Price { cents: vec![42] }.encode_to_vec(), b"\x0a\x0242");
/// assert!(Price::decode(b"\x0a\x01x").is_err());
/// ```
#[derive(Debug)]
pub struct AsString(#[allow(dead_code, reason = "it keeps other crates from making this an `Adapter`")] [()]);

/// Makes any type a `P`, by its `Into<P>` and `TryFrom<P>`. The type must be `Clone`.
///
/// A bare field also needs `Default`, for its placeholder, or the option `default`. If it is absent, it holds what
/// `P`'s zero converts to, or is an error if that does not convert.
///
/// ```
/// use tagwire::{Message, Via};
///
/// #[derive(Message)]
/// struct Host { #[field(1, fixed, with = Via<u32>)] address: Option<std::net::Ipv4Addr> }
///
/// assert_eq!(Host::decode(b"\x0d\x01\0\0\x7f")?.address, Some([127, 0, 0, 1].into()));
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
#[derive(Debug)]
pub struct Via<P>(PhantomData<P>, #[allow(dead_code, reason = "as in `AsString`")] [()]);

/// Gives `bytes` the form [`JsonForm::HEX`] in JSON, and changes nothing else.
///
/// It serves `Vec<u8>`, `Bytes`, `&[u8]`, `[u8; N]`, `u128`, `Uuid` and the like, and transparent structs around them.
///
/// ```
/// use tagwire::{Hex, Message};
///
/// #[derive(Message)]
/// struct Span { #[field(1, with = Hex)] id: Vec<u8> }
///
/// let span = Span { id: vec![0xbe, 0xef] };
/// assert_eq!(span.encode_to_vec(), b"\x0a\x02\xbe\xef");
/// # #[cfg(feature = "json")]
/// assert_eq!(tagwire::json::to_string(&span).unwrap(), r#"{"id":"beef"}"#);
/// ```
#[derive(Debug)]
pub struct Hex(#[allow(dead_code, reason = "as in `AsString`")] [()]);

/// The adapter that [`AsString`] chooses.
pub enum Printed {}

impl<T: Display + FromStr<Err: Display>, E> AsValue<With<AsString, E, Here>> for T
where
    String: AsValue<E>,
{
    type Codec = Adapted<Printed, <String as AsValue<E>>::Codec, FromDefault>;
}

impl<T: Display + FromStr<Err: Display>> Adapter<T> for Printed {
    type Proto = String;
    type Error = T::Err;
    const HAS_ZERO: bool = false;

    fn empty() -> T {
        unreachable!("the placeholder comes from `Default`")
    }

    #[inline]
    fn to_proto(value: &T) -> String {
        value.to_string()
    }

    #[inline]
    fn try_to_proto(value: &T) -> Result<String, T::Err> {
        let text = value.to_string();
        text.parse::<T>().map(|_| text)
    }

    #[inline]
    fn from_proto(text: String) -> Result<T, T::Err> {
        text.parse()
    }
}

/// The adapter that [`Via`] chooses.
pub struct Converted<P>(PhantomData<P>);

impl<T: Clone + Into<P> + TryFrom<P, Error: Display>, P: AsValue<E> + 'static, E> AsValue<With<Via<P>, E, Here>> for T {
    type Codec = Adapted<Converted<P>, P::Codec, FromDefault>;
}

impl<T: Clone + Into<P> + TryFrom<P, Error: Display>, P> Adapter<T> for Converted<P> {
    type Proto = P;
    type Error = T::Error;

    fn empty() -> T {
        unreachable!("the placeholder comes from `Default`")
    }

    #[inline]
    fn to_proto(value: &T) -> P {
        value.clone().into()
    }

    #[inline]
    fn from_proto(proto: P) -> Result<T, T::Error> {
        proto.try_into()
    }

    #[inline]
    fn duplicate(value: &T) -> T {
        value.clone()
    }
}

/// Sees a value as itself, so that [`Hex`] converts and copies nothing.
pub enum InHex {}

/// A codec that makes a `T` a value of type `bytes`.
pub trait MakesBytes<T> {}

impl<T: Deref<Target = [u8]>> MakesBytes<T> for Buffers {}
impl<T: Deref<Target = [u8]>> MakesBytes<T> for Newtypes<Buffers, Copied> {}
impl<N: Newtype, C: MakesBytes<N::Inner>> MakesBytes<N> for Newtypes<C> {}
impl<T> MakesBytes<T> for Arrays {}
impl<T> MakesBytes<T> for Int128s {}
impl<T, D: Adapter<T>, C: MakesBytes<D::Proto>, P> MakesBytes<T> for Adapted<D, C, P> {}

impl<T: AsValue<As<E>, Codec: MakesBytes<T>>, E> AsValue<With<Hex, As<E>, Here>> for T {
    type Codec = Newtypes<T::Codec, InHex>;
}

impl<T> Unwrap<T> for InHex {
    type Inner = T;
    type Kind<K: ValueKind> = K;
    const JSON: JsonForm = JsonForm::HEX;

    #[inline]
    fn wrap(value: T) -> T {
        value
    }

    #[inline]
    fn inner(value: &T) -> &T {
        value
    }

    #[inline]
    fn inner_mut(value: &mut T) -> &mut T {
        value
    }
}
