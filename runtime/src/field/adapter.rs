//! `with = Adapter`: any Rust type as a field, by converting it to and from a supported one.

use super::encoding::With;
use super::key::Key;
use super::kind::Single;
use super::{AsValue, Check, DecodeValue, Empty, EncodeValue, Memory};
use super::{Merging, check};
use crate::raw::arena::Arena;
use crate::raw::place::{Overwrite, Place};
use crate::wire::WireType;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind;
use crate::wire::pieces::Later;
use crate::wire::reader::Reader;
use crate::wire::sink::{Counter, End, Sink, Tag, Unreadable};
use alloc::{string::String, vec::Vec};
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
    /// Whether a bare field is left out when it converts to `Proto`'s zero. An absent field then holds what that zero
    /// converts to, and is an error if [`from_proto`](Self::from_proto) refuses it. With `false` a bare field is always
    /// written, and must always be present.
    const HAS_ZERO: bool = true;
    /// How JSON has the value, if `Proto` is bytes. Other formats are not affected. [`JsonForm`] has an example.
    ///
    /// With any other `Proto`, setting this fails the build of a program that asks for the message's descriptor:
    ///
    /// ```compile_fail,E0080
    /// # use tagwire::{Adapter, JsonForm, Message};
    /// struct Digits;
    ///
    /// impl Adapter<u32> for Digits {
    ///     type Proto = u32;
    ///     const JSON: JsonForm = JsonForm::HEX;
    ///     // ...
    /// #   type Error = std::convert::Infallible;
    /// #   fn empty() -> u32 { 0 }
    /// #   fn to_proto(value: &u32) -> u32 { *value }
    /// #   fn from_proto(value: u32) -> Result<u32, Self::Error> { Ok(value) }
    /// }
    ///
    /// #[derive(Message)]
    /// struct Pixel { #[field(1, with = Digits)] colour: u32 }
    ///
    /// Pixel::descriptor();
    /// ```
    const JSON: JsonForm = JsonForm::BASE64;
    /// Whether `from_proto` is known to accept zero, which spares decoding from tracking the field.
    #[doc(hidden)]
    const ACCEPTS_ZERO: bool = false;
    /// For a time type, the least and the most seconds that it holds, by which the compatibility check compares it.
    #[doc(hidden)]
    const SECONDS: Option<(i64, u64)> = None;

    /// A placeholder, for a bare field with no zero that has decoded nothing yet. Decoding and `try_build` never give
    /// it out; [`Message::empty`](crate::Message::empty) and a builder's `build` do.
    fn empty() -> T;

    /// Converts a value. Reflection reads this, and merging converts with it.
    fn to_proto(value: &T) -> Self::Proto;

    /// Converts a value that is to be written. An error fails the encoding, with this cause and the field's path.
    ///
    /// By default it makes sure that `from_proto` accepts the result, so that nothing is written which cannot be read.
    /// Override it to refuse a value that `to_proto` would change, or to save the work if every value converts.
    fn try_to_proto(value: &T) -> Result<Self::Proto, Self::Error> {
        Self::from_proto(Self::to_proto(value))?;
        Ok(Self::to_proto(value))
    }

    /// Converts what was decoded. An error fails the decoding, with this cause and the field's path.
    fn from_proto(proto: Self::Proto) -> Result<T, Self::Error>;

    /// Copies a value, for `merge_from`. By default it converts there and back, and panics if that fails: override it
    /// if `to_proto` can give what `from_proto` refuses.
    fn duplicate(value: &T) -> T {
        Self::from_proto(Self::to_proto(value))
            .unwrap_or_else(|error| panic!("an adapter refused its own output: {error}"))
    }
}

/// The string that stands for a `bytes` value in JSON, and in serde's formats.
///
/// ```
/// use tagwire::{Adapter, JsonForm, Message};
///
/// struct SpanId(u64);
/// struct BigEndian;
///
/// impl Adapter<SpanId> for BigEndian {
///     type Proto = [u8; 8];
///     type Error = std::convert::Infallible;
///     const JSON: JsonForm = JsonForm::HEX;
///     fn empty() -> SpanId { SpanId(0) }
///     fn to_proto(id: &SpanId) -> [u8; 8] { id.0.to_be_bytes() }
///     fn from_proto(bytes: [u8; 8]) -> Result<SpanId, Self::Error> { Ok(SpanId(u64::from_be_bytes(bytes))) }
/// }
///
/// #[derive(Message)]
/// struct Span { #[field(1, with = BigEndian)] id: Option<SpanId> }
///
/// # #[cfg(feature = "json")]
/// assert_eq!(tagwire::json::to_string(&Span { id: Some(SpanId(0xbeef)) }).unwrap(), r#"{"id":"000000000000beef"}"#);
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "reflect"), allow(dead_code, reason = "only descriptors read it"))]
pub struct JsonForm(pub(crate) Spelling<'static>);

/// How bytes are spelt in JSON.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "json"), allow(dead_code, reason = "only JSON calls the functions"))]
pub(crate) enum Spelling<'a> {
    Base64,
    Hex,
    /// By a user's functions. A descriptor set records only their name.
    Custom(&'a str, Option<(PrintBytes, ParseBytes)>),
}

type PrintBytes = fn(&[u8]) -> String;
type ParseBytes = fn(&str) -> Result<Vec<u8>, String>;

impl JsonForm {
    /// base64, as ProtoJSON specifies.
    pub const BASE64: Self = Self(Spelling::Base64);
    /// Two hex digits for each byte, as OTLP has its ids. They are written in lower case, and read in either.
    pub const HEX: Self = Self(Spelling::Hex);

    /// A form of your own. `parse` must read back whatever `print` gives, even for no bytes, and its error is the cause
    /// that the parser reports. The compatibility check tells forms apart by `name`.
    ///
    /// ```
    /// use tagwire::JsonForm;
    ///
    /// const LATIN_1: JsonForm = JsonForm::custom(
    ///     "Latin-1",
    ///     |bytes| bytes.iter().copied().map(char::from).collect(),
    ///     |text| text.chars().map(|c| u8::try_from(c).map_err(|_| format!("{c:?} is not Latin-1"))).collect(),
    /// );
    /// ```
    pub const fn custom(
        name: &'static str,
        print: fn(&[u8]) -> String,
        parse: fn(&str) -> Result<Vec<u8>, String>,
    ) -> Self {
        Self(Spelling::Custom(name, Some((print, parse))))
    }
}

/// A value whose encoding has at most this many bytes is converted again for each of its pieces.
const SMALL: usize = 64;

/// The codec of types that `D` converts to a type with codec `C`. `P` makes their placeholders.
pub struct Adapted<D, C, P = FromAdapter>(PhantomData<(D, C, P)>);

/// Makes the placeholder of a type that `D` converts.
pub trait Placeholder<D, T>: 'static {
    /// The placeholder.
    fn make() -> T;
}

/// By [`Adapter::empty`].
pub enum FromAdapter {}
/// By `Default`.
pub enum FromDefault {}

impl<D: Adapter<T>, T> Placeholder<D, T> for FromAdapter {
    #[inline]
    fn make() -> T {
        D::empty()
    }
}

impl<D, T: Default> Placeholder<D, T> for FromDefault {
    #[inline]
    fn make() -> T {
        T::default()
    }
}

impl<T, E, D: Adapter<T, Proto: AsValue<E>> + 'static> AsValue<With<D, E>> for T {
    type Codec = Adapted<D, <D::Proto as AsValue<E>>::Codec>;
}

impl<T, D: Adapter<T> + 'static, C: EncodeValue<D::Proto>, P: 'static> EncodeValue<T> for Adapted<D, C, P> {
    type Kind = Single;
    const WIRE: WireType = C::WIRE;
    const HAS_ZERO: bool = D::HAS_ZERO && C::HAS_ZERO;
    const IS_CLOSED_ENUM: bool = C::IS_CLOSED_ENUM;
    const IS_MESSAGE: bool = C::IS_MESSAGE;
    const SEARCHED: bool = true;

    #[inline]
    fn owned_key(value: &T) -> Option<Key<String>> {
        C::owned_key(&D::to_proto(value))
    }

    #[inline]
    fn is_zero(value: &T) -> bool {
        // A zero that is refused must not be left out in silence.
        !C::IS_MESSAGE && C::is_zero(&D::to_proto(value)) && D::try_to_proto(value).is_ok()
    }

    #[inline]
    fn encode<'a, W: Sink<'a>>(value: &'a T, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        let Ok(proto) = D::try_to_proto(value) else {
            w.note(Unreadable::InvalidValue);
            return at;
        };
        w.temporary(|w| C::encode(&proto, tag, at, w))
    }

    #[inline]
    fn check(value: &T, check: &mut Check) -> bool {
        if check.values {
            return match D::try_to_proto(value) {
                Ok(proto) => C::CHECKED && C::check(&proto, check),
                Err(error) => check.refuse(&error),
            };
        }
        if !(C::CHECKED && check.unset) {
            return false;
        }
        // The value is whole, and its `Proto` is at an address that means nothing.
        let placeholders = check.placeholders.take();
        let found = C::check(&D::to_proto(value), check);
        check.placeholders = placeholders;
        found
    }
}

impl<T, D: Adapter<T> + 'static, C: Empty<D::Proto>, P: Placeholder<D, T>> Empty<T> for Adapted<D, C, P> {
    const HAS_PLACEHOLDER: bool = !Self::HAS_ZERO || !D::ACCEPTS_ZERO || C::HAS_PLACEHOLDER;

    #[inline]
    fn has_zero() -> bool {
        !Self::HAS_PLACEHOLDER || Self::HAS_ZERO && C::has_zero() && D::from_proto(C::empty()).is_ok()
    }

    #[inline]
    fn empty() -> T {
        if Self::HAS_ZERO && C::has_zero() {
            D::from_proto(C::empty()).unwrap_or_else(|_| P::make())
        } else {
            P::make()
        }
    }
}

impl<D, C, P> Adapted<D, C, P> {
    /// Fails unless `proto`, which was read at `r`, has every field that must be present. The conversion must see no
    /// placeholder, and would lose sight of a `required` field. It is called before `proto` moves.
    #[inline]
    fn complete<'de, Proto>(proto: &Proto, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<()>
    where
        C: EncodeValue<Proto>,
    {
        if const { C::CHECKED && C::IS_MESSAGE } && !cx.is_plain() {
            return check::fail_if_missing(&|check: &mut Check| C::check(proto, check), Some(cx.offset(r)), r, cx);
        }
        Some(())
    }

    /// Converts `proto`, which was read at `r`.
    #[inline]
    fn convert<'de, T>(proto: D::Proto, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<T>
    where
        D: Adapter<T>,
    {
        D::from_proto(proto).map_or_else(|error| cx.fail_with(DecodeErrorKind::InvalidValue, r, &error), Some)
    }

    /// Converts the message of the singular field `number`, whose first piece is at `r`. If that is not enough, its
    /// later pieces may be.
    #[inline]
    fn first_value<'de, A: Memory, T>(
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<(T, Reader<'de>)>
    where
        D: Adapter<T>,
        C: DecodeValue<'de, D::Proto>,
    {
        let mut proto = None;
        let rest = C::decode::<A>(&mut proto, number, r, cx)?;
        if const { C::CHECKED } && (cx.may_have_placeholders(r) || cx.suspects_unset()) {
            let later = cx.take_later_elements(number, WireType::Len, rest)?;
            return Some((Self::value_with::<A, T>(&mut proto, later, r, cx)?, rest));
        }
        let error = match D::from_proto(proto.take()?) {
            Ok(value) => return Some((value, rest)),
            Err(error) => error,
        };
        let later = cx.take_later_elements(number, WireType::Len, rest)?;
        if later.is_empty() {
            return cx.fail_with(DecodeErrorKind::InvalidValue, r, &error);
        }
        // The piece is decoded again, which counts as memory so that nesting cannot multiply the work without end.
        cx.charge(r.len() - rest.len(), r)?;
        C::decode::<A>(&mut proto, number, r, cx)?;
        Some((Self::value_with::<A, T>(&mut proto, later, r, cx)?, rest))
    }

    /// Merges its `later` pieces into `proto`, which was read at `r`, and converts it.
    fn value_with<'de, A: Memory, T>(
        proto: &mut Option<D::Proto>,
        later: Vec<Later<'de>>,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<T>
    where
        D: Adapter<T>,
        C: DecodeValue<'de, D::Proto>,
    {
        let whole = proto.as_mut()?;
        if !later.is_empty() {
            cx.merge_later(later, &mut |piece, cx| C::merge::<A>(whole, piece.tag >> 3, piece.value, cx))?;
        }
        Self::complete(whole, r, cx)?;
        Self::convert(proto.take()?, r, cx)
    }
}

impl<'de, T, D: Adapter<T> + 'static, C: DecodeValue<'de, D::Proto>, P: 'static> DecodeValue<'de, T>
    for Adapted<D, C, P>
{
    const ZERO_HEAP: usize = C::ZERO_HEAP;

    #[inline]
    fn zero(arena: Option<&'de Arena>) -> Option<T> {
        D::from_proto(D::HAS_ZERO.then(|| C::zero(arena))??).ok()
    }

    #[inline]
    fn decode<A: Memory>(
        place: &mut impl Place<T>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let mut proto = None;
        let rest = C::decode::<A>(&mut proto, number, r, cx)?;
        if let Some(proto) = &proto {
            Self::complete(proto, r, cx)?;
        }
        if let Some(proto) = proto {
            place.store(Self::convert(proto, r, cx)?);
        }
        Some(rest)
    }

    #[inline]
    fn decode_singular<A: Memory>(
        place: &mut impl Place<T>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        if const { !C::IS_MESSAGE || !matches!(C::WIRE, WireType::Len) } {
            return Self::decode::<A>(place, number, r, cx);
        }
        let (value, rest) = Self::first_value::<A, T>(number, r, cx)?;
        place.store(value);
        Some(rest)
    }

    fn merge<A: Memory>(value: &mut T, number: u32, r: Reader<'de>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
        if !C::IS_MESSAGE {
            return Self::decode::<A>(&mut Overwrite(value), number, r, cx);
        }
        if cx.was_merged(r) {
            return Some(r.delimited(cx)?.1);
        }
        let mut slot = None;
        let proto = slot.insert(D::to_proto(value));
        // The whole value is converted again, which counts as memory so that no input can make the work quadratic.
        let size = Counter::count(|at, w| C::encode(proto, Tag::NONE, at, w));
        cx.charge(size, r)?;
        let later =
            if size > SMALL && C::WIRE == WireType::Len { cx.take_later_pieces(number, r)? } else { Vec::new() };
        let rest = C::merge::<A>(proto, number, r, cx)?;
        *value = Self::value_with::<A, T>(&mut slot, later, r, cx)?;
        Some(rest)
    }

    #[inline]
    fn duplicate<A: Memory>(value: &T, _: &Merging<'de, '_, A>) -> T {
        D::duplicate(value)
    }

    fn merge_from<A: Memory>(value: &mut T, other: &T, how: &Merging<'de, '_, A>) {
        let merged = C::IS_MESSAGE.then(|| {
            let mut proto = D::to_proto(value);
            C::merge_from::<A>(&mut proto, &D::to_proto(other), &Merging::new(how.arena));
            D::from_proto(proto).ok()
        });
        *value = merged.flatten().unwrap_or_else(|| D::duplicate(other));
    }
}
