//! Adapters that need no code of the user's.
//!
//! An `Adapter` must have a placeholder for its type, and these have one only if the type is `Default`. So the public
//! types are not adapters: they choose one. They are unsized, which tells the compiler that they never can be.

use super::AsValue;
use super::adapter::{Adapted, Adapter, FromDefault};
use super::encoding::{Here, With};
use alloc::string::{String, ToString};
use core::{fmt::Display, marker::PhantomData, str::FromStr};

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
