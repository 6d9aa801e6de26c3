//! [`Lazy`], and its codec. A value is either bytes, with their message once it has been asked for, or a message that
//! may have been changed.

use super::{Deferred, Lazies, check_encoded};
use crate::field::convert::{Converted, Get, IntoField};
use crate::field::encoding::{As, Plain, StaticCow};
use crate::field::kind::Single;
use crate::field::{AsValue, Check, DecodeValue, Empty, EncodeValue, Memory, Merging, buffer::Buffer};
use crate::message::api::DecodeOwned;
use crate::message::codec::Messages;
use crate::message::encode::EncodeOptions;
use crate::message::instance::DefaultInstance;
use crate::raw::{arena::Arena, budget::Share, place::Place};
use crate::wire::sink::{End, Sink, Tag};
use crate::wire::{WireType, context::Context, error::DecodeError, reader::Reader};
use alloc::boxed::Box;
use bytes::{Bytes, BytesMut};
use core::hash::{Hash, Hasher};
use core::{fmt, mem};
use once_cell::race::OnceBox;

type Eager = Messages<Plain>;

/// A message field that is decoded when it is first asked for. Until it is changed, it is written back as it came.
///
/// In a schema it is a field of type `M`. With [`decode_shared`](crate::Message::decode_shared) its bytes are a share
/// of the input, and otherwise a copy. Arena structs have [`LazyRef`](super::LazyRef).
///
/// ```
/// use tagwire::{Lazy, Message};
///
/// #[derive(Message)]
/// struct Body { #[field(1)] text: String }
///
/// #[derive(Message)]
/// struct Envelope { #[field(1)] hops: u32, #[field(2)] body: Lazy<Body> }
///
/// let mut envelope = Envelope::decode(b"\x12\x05\x0a\x03tea")?;
/// envelope.hops += 1;
/// assert_eq!(envelope.encode_to_vec(), b"\x08\x01\x12\x05\x0a\x03tea");
/// assert_eq!(envelope.body.get()?.text, "tea");
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
pub struct Lazy<M>(State<M>, Share);

enum State<M> {
    Encoded { bytes: Bytes, deferred: Deferred, message: OnceBox<M> },
    Decoded(Box<M>),
}

impl<M> Lazy<M> {
    /// A value that holds `message`.
    pub fn new(message: M) -> Self {
        Self::from_box(Box::new(message))
    }

    pub(crate) fn from_box(message: Box<M>) -> Self {
        Self(State::Decoded(message), Share::default())
    }

    /// A value whose encoding is `bytes`. They are not looked at until it is asked for, with the default limits.
    pub fn from_encoded(bytes: impl Into<Bytes>) -> Self {
        Self::deferring(bytes.into(), Deferred::DEFAULT)
    }

    #[inline]
    fn deferring(bytes: Bytes, deferred: Deferred) -> Self {
        Self(State::Encoded { bytes, deferred, message: OnceBox::new() }, Share::default())
    }

    /// The bytes that it came as, unless it was made from a message or has been lent to be changed.
    pub fn encoded(&self) -> Option<&Bytes> {
        if let State::Encoded { bytes, .. } = &self.0 { Some(bytes) } else { None }
    }

    /// The message, if it is at hand.
    pub(crate) fn peek(&self) -> Option<&M> {
        match &self.0 {
            State::Encoded { message, .. } => message.get(),
            State::Decoded(message) => Some(message),
        }
    }

    /// Appends a piece to a value that is encoded.
    fn append(&mut self, next: Deferred, piece: &[u8], share: impl FnOnce() -> Bytes) {
        if let State::Encoded { bytes, deferred, .. } = &mut self.0
            && let Some(both) = deferred.joined(bytes, next, piece)
        {
            let joined = if bytes.is_empty() {
                share()
            } else {
                // From the second time on the memory is this value's alone, and grows as a `Vec` does.
                let mut joined = BytesMut::from(mem::take(bytes));
                joined.extend_from_slice(piece);
                joined.freeze()
            };
            self.0 = State::Encoded { bytes: joined, deferred: both, message: OnceBox::new() };
        }
    }
}

impl<M: DecodeOwned> Lazy<M> {
    /// The message. The first call that succeeds decodes it, and the result is kept.
    ///
    /// # Errors
    ///
    /// As [`Message::decode`](crate::Message::decode), with the depth and the memory that were left to the call which
    /// read the field. That call's lazy values share the memory, until they are dropped. The error's path and offset
    /// start from this message.
    pub fn get(&self) -> Result<&M, DecodeError> {
        match &self.0 {
            State::Encoded { bytes, deferred, message } => {
                message.get_or_try_init(|| deferred.options().decode_kept(bytes, &self.1))
            }
            State::Decoded(message) => Ok(message),
        }
    }

    /// The message, to change. From then on it is encoded as any other is.
    ///
    /// # Errors
    ///
    /// As [`get`](Self::get). The value then stays as it was.
    pub fn get_mut(&mut self) -> Result<&mut M, DecodeError> {
        if let State::Encoded { bytes, deferred, .. } = &self.0 {
            self.0 = State::Decoded(deferred.options().decode_kept(bytes, &self.1)?);
        }
        let State::Decoded(message) = &mut self.0 else { unreachable!("it was just decoded") };
        Ok(message)
    }

    /// The message itself.
    ///
    /// # Errors
    ///
    /// As [`get`](Self::get).
    pub fn into_inner(self) -> Result<M, DecodeError> {
        match self.0 {
            State::Encoded { bytes, deferred, .. } => decode(&bytes, deferred),
            State::Decoded(message) => Ok(*message),
        }
    }

    /// The message, decoded for the caller alone, unless it is at hand. What only passes over a value keeps no memory.
    pub(crate) fn fetch(&self) -> Result<Fetched<'_, M>, DecodeError> {
        match (self.peek(), &self.0) {
            (None, State::Encoded { bytes, deferred, .. }) => decode(bytes, *deferred).map(Box::new).map(Fetched::New),
            _ => self.get().map(Fetched::Lent),
        }
    }

    /// The same value as bytes, unless it cannot be written.
    fn to_encoded(&self) -> Option<(Bytes, Deferred)> {
        match &self.0 {
            State::Encoded { bytes, deferred, .. } => Some((bytes.clone(), *deferred)),
            State::Decoded(message) => {
                Some((EncodeOptions::new().partial(true).try_encode_to_vec(&**message).ok()?.into(), Deferred::DEFAULT))
            }
        }
    }
}

fn decode<M: DecodeOwned>(bytes: &Bytes, deferred: Deferred) -> Result<M, DecodeError> {
    deferred.options().decode_shared(bytes.clone())
}

/// The result of [`Lazy::fetch`].
pub(crate) enum Fetched<'a, M> {
    Lent(&'a M),
    New(Box<M>),
}

impl<M> core::ops::Deref for Fetched<'_, M> {
    type Target = M;

    fn deref(&self) -> &M {
        match self {
            Self::Lent(message) => message,
            Self::New(message) => message,
        }
    }
}

impl<M> Default for Lazy<M> {
    /// A value of no bytes.
    #[inline]
    fn default() -> Self {
        Self::deferring(Bytes::new(), Deferred::DEFAULT)
    }
}

impl<M> From<M> for Lazy<M> {
    fn from(message: M) -> Self {
        Self::new(message)
    }
}

impl<M: DecodeOwned> IntoField<Lazy<M>, Converted> for M {
    #[inline]
    fn into_field(self) -> Lazy<M> {
        Lazy::new(self)
    }
}

impl<M: Clone> Clone for Lazy<M> {
    fn clone(&self) -> Self {
        match &self.0 {
            State::Encoded { bytes, deferred, .. } => Self::deferring(bytes.clone(), *deferred),
            State::Decoded(message) => Self(State::Decoded(message.clone()), Share::default()),
        }
    }
}

/// It shows the message, or else the kind of error. The error's text could quote a field that is `redact`.
impl<M: DecodeOwned + fmt::Debug> fmt::Debug for Lazy<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fetch() {
            Ok(message) => message.fmt(f),
            Err(error) => f.debug_tuple("Undecodable").field(&error.kind()).finish(),
        }
    }
}

/// Values are equal if their messages are. Two that do not decode are equal if their bytes are.
impl<M: DecodeOwned + PartialEq> PartialEq for Lazy<M> {
    fn eq(&self, other: &Self) -> bool {
        match (self.fetch(), other.fetch()) {
            (Ok(own), Ok(other)) => *own == *other,
            (Err(_), Err(_)) => self.encoded() == other.encoded(),
            _ => false,
        }
    }
}

impl<M: DecodeOwned + Eq> Eq for Lazy<M> {}

impl<M: DecodeOwned + Hash> Hash for Lazy<M> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fetch().ok().as_deref().hash(state);
    }
}

impl<M: DecodeOwned> AsValue<As<Plain>> for Lazy<M> {
    type Codec = Lazies;
}

impl<M: DecodeOwned> AsValue<As<StaticCow>> for Lazy<M> {
    type Codec = Lazies;
}

impl<M: DecodeOwned> EncodeValue<Lazy<M>> for Lazies {
    type Kind = Single;
    const WIRE: WireType = WireType::Len;
    const HAS_ZERO: bool = <Eager as EncodeValue<M>>::HAS_ZERO;
    const IS_MESSAGE: bool = true;
    const SEARCHED: bool = true;

    #[inline]
    fn is_zero(_: &Lazy<M>) -> bool {
        false
    }

    #[inline]
    fn encode<'a, W: Sink<'a>>(value: &'a Lazy<M>, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        match &value.0 {
            State::Encoded { bytes, .. } => w.shared(tag, bytes, at),
            State::Decoded(message) => Eager::encode(&**message, tag, at, w),
        }
    }

    fn check(value: &Lazy<M>, check: &mut Check) -> bool {
        match &value.0 {
            State::Encoded { .. } => check_encoded(check, |check| Ok(Eager::check(&*value.fetch()?, check))),
            State::Decoded(message) => Eager::check(&**message, check),
        }
    }
}

impl<M: DecodeOwned> Empty<Lazy<M>> for Lazies {
    const HAS_PLACEHOLDER: bool = <Eager as Empty<M>>::HAS_PLACEHOLDER;

    #[inline]
    fn has_zero() -> bool {
        <Eager as Empty<M>>::has_zero()
    }

    #[inline]
    fn empty() -> Lazy<M> {
        Lazy::default()
    }
}

impl<M: DecodeOwned + DefaultInstance> Get<Lazy<M>> for Lazies {
    type Ref<'s>
        = Result<&'s M, DecodeError>
    where
        M: 's;

    #[inline]
    fn get(value: &Lazy<M>) -> Result<&M, DecodeError> {
        value.get()
    }

    #[inline]
    fn unset<'s>() -> Self::Ref<'s>
    where
        M: 's,
    {
        Ok(M::instance())
    }
}

impl<'de, M: DecodeOwned> DecodeValue<'de, Lazy<M>> for Lazies {
    #[inline]
    fn decode<A: Memory>(
        place: &mut impl Place<Lazy<M>>,
        _: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let (deferred, body, rest) = Deferred::read(r, cx)?;
        place.store(Lazy::deferring(Bytes::from_input(body, cx.shared), deferred)).1 = cx.share_memory();
        Some(rest)
    }

    fn merge<A: Memory>(
        value: &mut Lazy<M>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        if let State::Decoded(message) = &mut value.0 {
            return Eager::merge::<A>(&mut **message, number, r, cx);
        }
        let (deferred, body, rest) = Deferred::read(r, cx)?;
        value.append(deferred, body, || Bytes::from_input(body, cx.shared));
        value.1 = cx.share_memory();
        Some(rest)
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<Lazy<M>> {
        <Eager as Empty<M>>::has_zero().then(Lazy::default)
    }

    fn duplicate<A: Memory>(value: &Lazy<M>, how: &Merging<'de, '_, A>) -> Lazy<M> {
        match &value.0 {
            State::Encoded { bytes, deferred, .. } => Lazy::deferring(bytes.clone(), *deferred),
            State::Decoded(message) => Lazy::new(Eager::duplicate::<A>(&**message, how)),
        }
    }

    fn merge_from<A: Memory>(value: &mut Lazy<M>, other: &Lazy<M>, how: &Merging<'de, '_, A>) {
        if (value.encoded().is_none() || other.encoded().is_none())
            && let Ok(other) = other.fetch()
            && let Ok(message) = value.get_mut()
        {
            return Eager::merge_from::<A>(message, &*other, how);
        }
        // Both are bytes, or one does not decode by itself. It may lack only a `required` field that the other has.
        // If that other cannot be written, both are faulty, and the value keeps its own fault.
        let Some((piece, next)) = other.to_encoded() else { return };
        if value.encoded().is_none()
            && let Some((bytes, deferred)) = value.to_encoded()
        {
            *value = Lazy::deferring(bytes, deferred);
        }
        value.append(next, &piece, || piece.clone());
    }
}
