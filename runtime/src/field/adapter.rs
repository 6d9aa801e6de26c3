//! `with = Adapter`: any Rust type as a field, by converting it to and from a supported one.

use super::encoding::With;
use super::{AsValue, Check, DecodeValue, Empty, EncodeValue, Memory};
use crate::raw::arena::Arena;
use crate::raw::place::{Overwrite, Place};
use crate::wire::WireType;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind;
use crate::wire::reader::Reader;
use crate::wire::sink::{Counter, Sink, Tag};
use core::{fmt::Display, marker::PhantomData};

/// Converts `T` to and from a type that protobuf supports. One impl serves every format, and `T` bare or in an
/// `Option`, a list, a map's values or a oneof.
///
/// ```
/// use std::net::{AddrParseError, IpAddr, Ipv4Addr};
/// use tagwire::{Adapter, Message};
///
/// struct AsText;
///
/// impl Adapter<IpAddr> for AsText {
///     type Proto = String;
///     type Error = AddrParseError;
///     const HAS_ZERO: bool = false; // "" is no address, so a bare field must be present
///     fn empty() -> IpAddr { Ipv4Addr::UNSPECIFIED.into() }
///     fn to_proto(address: &IpAddr) -> String { address.to_string() }
///     fn from_proto(text: String) -> Result<IpAddr, AddrParseError> { text.parse() }
/// }
///
/// #[derive(Message)]
/// struct Host { #[field(1, with = AsText)] addresses: Vec<IpAddr> }
///
/// assert!(Host::decode(b"\x0a\x03::1")?.addresses[0].is_loopback());
/// assert!(Host::decode(b"\x0a\x03::g").is_err());
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
pub trait Adapter<T> {
    /// The type on the wire: a number, a string, bytes, an enum or a message.
    type Proto;
    /// Why a value on the wire is not a `T`.
    type Error: Display;
    /// Whether a bare field may be absent. It then holds what `Proto`'s zero converts to or, if that fails,
    /// [`empty`](Self::empty). With `false` a bare field is always written, and its absence is an error.
    const HAS_ZERO: bool = true;

    /// Some value, for a bare field that has decoded nothing yet.
    fn empty() -> T;

    /// Converts for encoding.
    fn to_proto(value: &T) -> Self::Proto;

    /// Converts what was decoded. An error fails the decoding, with this cause and the field's path.
    fn from_proto(proto: Self::Proto) -> Result<T, Self::Error>;

    /// Copies a value, for `merge_from`. By default it converts there and back, and panics if that fails: override it
    /// if `to_proto` can give what `from_proto` refuses.
    fn duplicate(value: &T) -> T {
        Self::from_proto(Self::to_proto(value))
            .unwrap_or_else(|error| panic!("an adapter refused its own output: {error}"))
    }
}

/// The codec of types that `D` converts to a type with codec `C`.
pub struct Adapted<D, C>(PhantomData<(D, C)>);

impl<T, E, D: Adapter<T, Proto: AsValue<E>>> AsValue<With<D, E>> for T {
    type Codec = Adapted<D, <D::Proto as AsValue<E>>::Codec>;
}

impl<T, D: Adapter<T>, C: EncodeValue<D::Proto>> EncodeValue<T> for Adapted<D, C> {
    const WIRE: WireType = C::WIRE;
    const HAS_ZERO: bool = D::HAS_ZERO && C::HAS_ZERO;
    const IS_CLOSED_ENUM: bool = C::IS_CLOSED_ENUM;
    const IS_MESSAGE: bool = C::IS_MESSAGE;
    const CHECKED: bool = C::CHECKED;

    #[inline]
    fn is_zero(value: &T) -> bool {
        !C::IS_MESSAGE && C::is_zero(&D::to_proto(value))
    }

    #[inline]
    fn encode<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: W::At, w: &mut W) -> W::At {
        let proto = D::to_proto(value);
        w.temporary(|w| C::encode(&proto, tag, at, w))
    }

    #[inline]
    fn check(value: &T, check: &mut Check) -> bool {
        C::check(&D::to_proto(value), check)
    }
}

impl<T, D: Adapter<T>, C: Empty<D::Proto>> Empty<T> for Adapted<D, C> {
    #[inline]
    fn empty() -> T {
        if Self::HAS_ZERO { D::from_proto(C::empty()).unwrap_or_else(|_| D::empty()) } else { D::empty() }
    }
}

impl<D, C> Adapted<D, C> {
    /// Converts `proto`, which was read at `r`.
    #[inline]
    fn convert<'de, T>(proto: D::Proto, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<T>
    where
        D: Adapter<T>,
        C: EncodeValue<D::Proto>,
    {
        // A `required` field that the conversion is about to lose sight of.
        if C::CHECKED && !cx.is_plain() && C::check(&proto, &mut Check { path: cx.path(), extensions: None }) {
            return cx.fail(DecodeErrorKind::MissingField, r);
        }
        D::from_proto(proto).map_or_else(|error| cx.fail_with(DecodeErrorKind::InvalidValue, r, &error), Some)
    }
}

impl<'de, T, D: Adapter<T>, C: DecodeValue<'de, D::Proto>> DecodeValue<'de, T> for Adapted<D, C> {
    #[inline]
    fn decode<A: Memory>(
        place: &mut impl Place<T>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let mut proto = None;
        let rest = C::decode::<A>(&mut proto, number, r, cx)?;
        if let Some(proto) = proto {
            place.store(Self::convert(proto, r, cx)?);
        }
        Some(rest)
    }

    fn merge<A: Memory>(value: &mut T, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        if !C::IS_MESSAGE {
            return Self::decode::<A>(&mut Overwrite(value), number, r, cx);
        }
        let mut proto = D::to_proto(value);
        // Each piece converts the whole value again. Charging for that bounds what would be quadratic work.
        cx.charge(C::encode(&proto, Tag::NONE, 0, &mut Counter), r)?;
        cx.moved(None, &proto);
        let rest = C::merge::<A>(&mut proto, number, r, cx)?;
        *value = Self::convert(proto, r, cx)?;
        Some(rest)
    }

    #[inline]
    fn duplicate<A: Memory>(value: &T, _: Option<&'de Arena>) -> T {
        D::duplicate(value)
    }

    fn merge_from<A: Memory>(value: &mut T, other: &T, arena: Option<&'de Arena>) {
        let merged = C::IS_MESSAGE.then(|| {
            let mut proto = D::to_proto(value);
            C::merge_from::<A>(&mut proto, &D::to_proto(other), arena);
            D::from_proto(proto).ok()
        });
        *value = merged.flatten().unwrap_or_else(|| D::duplicate(other));
    }
}
