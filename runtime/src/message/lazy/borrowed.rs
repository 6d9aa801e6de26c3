//! [`LazyRef`], and its codec. It is always bytes, so it can be `Copy` and live in an arena.

use super::{Deferred, Lazies, check_encoded};
use crate::field::convert::Get;
use crate::field::encoding::{As, Plain};
use crate::field::kind::Single;
use crate::field::{AsValue, Check, DecodeValue, Empty, EncodeValue, Memory, Merging, arena_of};
use crate::message::api::Message;
use crate::message::codec::Messages;
use crate::message::encode::EncodeOptions;
use crate::message::owned::{At, Borrowing, Of};
use crate::raw::place::{self, Place};
use crate::raw::{arena::Arena, budget::Budget, held::Held};
use crate::wire::error::{DecodeError, EncodeError};
use crate::wire::sink::{End, Sink, Tag};
use crate::wire::{WireType, context::Context, reader::Reader};
use core::hash::{Hash, Hasher};
use core::{fmt, marker::PhantomData};

type Eager = Messages<Plain>;

/// A message field of an arena struct that stays encoded. It is a slice of the input, and is written back as it came.
///
/// In a schema it is a field of type `M`, which is a message with a lifetime. Owned structs have [`Lazy`](super::Lazy).
///
/// ```
/// use tagwire::{Arena, LazyRef, Message};
///
/// #[derive(Message, Clone, Copy)]
/// struct Body<'a> { #[field(1)] text: &'a str }
///
/// #[derive(Message, Clone, Copy)]
/// struct Envelope<'a> { #[field(1)] hops: u32, #[field(2)] body: LazyRef<'a, Body<'a>> }
///
/// let arena = Arena::new();
/// let envelope = Envelope::decode_in(b"\x12\x05\x0a\x03tea", &arena)?;
/// assert_eq!(envelope.body.decode_in(&arena)?.text, "tea");
///
/// let body = LazyRef::encode_in(&Body { text: "ale" }, &arena)?;
/// assert_eq!(Envelope { body, ..envelope }.encode_to_vec(), b"\x12\x05\x0a\x03ale");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LazyRef<'a, M> {
    bytes: &'a [u8],
    deferred: Deferred,
    message: PhantomData<fn() -> M>,
}

impl<'a, M> LazyRef<'a, M> {
    /// A value whose encoding is `bytes`. They are not looked at until it is decoded, with the default limits.
    pub const fn from_encoded(bytes: &'a [u8]) -> Self {
        Self { bytes, deferred: Deferred::DEFAULT, message: PhantomData }
    }

    /// Its encoding.
    pub const fn encoded(&self) -> &'a [u8] {
        self.bytes
    }

    /// The same value, with its bytes in `arena`.
    #[cfg(feature = "reflect")]
    pub(crate) fn copy_into(self, arena: &Arena) -> LazyRef<'_, M> {
        LazyRef { bytes: arena.alloc_slice(self.bytes), deferred: self.deferred, message: PhantomData }
    }

    /// Appends a piece, unless `memory` is too little for that.
    fn append(&mut self, next: Deferred, piece: &'a [u8], arena: &'a Arena, memory: &mut Budget) -> Option<()> {
        if let Some(both) = self.deferred.joined(self.bytes, next, piece) {
            if self.bytes.is_empty() {
                self.bytes = piece;
            } else {
                let mut tail = arena.extend(&mut self.bytes, piece.len(), memory, |byte| *byte)?;
                place::extend(&mut tail, piece.iter().copied());
            }
            self.deferred = both;
        }
        Some(())
    }
}

impl<'a, M: Borrowing> LazyRef<'a, M> {
    /// A value that holds the encoding of `message`, in `arena`.
    ///
    /// # Errors
    ///
    /// As [`Message::try_encode_to_vec`].
    pub fn encode_in(message: &At<'_, M>, arena: &'a Arena) -> Result<Self, EncodeError> {
        Self::encode_with(EncodeOptions::new(), message, arena)
    }

    pub(crate) fn encode_with(
        options: EncodeOptions,
        message: &impl Message,
        arena: &'a Arena,
    ) -> Result<Self, EncodeError> {
        Ok(Self::from_encoded(arena.alloc_slice(&options.try_encode_to_vec(message)?)))
    }

    /// Decodes the message. Each call does so again.
    ///
    /// # Errors
    ///
    /// As [`Message::decode_in`], with the depth and the memory that were left to the call which read the field. The
    /// error's path and offset start from this message.
    #[inline]
    pub fn decode_in<'s>(&self, arena: &'s Arena) -> Result<At<'s, M>, DecodeError>
    where
        'a: 's,
    {
        self.deferred.options().decode_in(self.bytes, arena)
    }

    /// The message, in an arena of its own.
    pub(crate) fn fetch(&self) -> Result<Held<'a, Of<M::Family>>, DecodeError> {
        Held::<Of<M::Family>>::borrowing(self.bytes, |bytes, arena| self.deferred.options().decode_in(bytes, arena))
    }
}

impl<M> Clone for LazyRef<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for LazyRef<'_, M> {}

impl<M> Default for LazyRef<'_, M> {
    /// A value of no bytes.
    #[inline]
    fn default() -> Self {
        Self::from_encoded(&[])
    }
}

/// It shows only the size, since the bytes could hold a field that is `redact`.
impl<M> fmt::Debug for LazyRef<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LazyRef({} bytes)", self.bytes.len())
    }
}

/// Values are equal if their bytes are. Equal messages can have different bytes.
impl<M> PartialEq for LazyRef<'_, M> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl<M> Eq for LazyRef<'_, M> {}

impl<M> Hash for LazyRef<'_, M> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bytes.hash(state);
    }
}

impl<M: Borrowing> AsValue<As<Plain>> for LazyRef<'_, M> {
    type Codec = Lazies;
}

impl<'v, M: Borrowing> EncodeValue<LazyRef<'v, M>> for Lazies {
    type Kind = Single;
    const WIRE: WireType = WireType::Len;
    const HAS_ZERO: bool = <Eager as EncodeValue<At<'static, M>>>::HAS_ZERO;
    const IS_MESSAGE: bool = true;
    const SEARCHED: bool = true;

    #[inline]
    fn is_zero(_: &LazyRef<'v, M>) -> bool {
        false
    }

    #[inline]
    fn encode<'a, W: Sink<'a>>(value: &'a LazyRef<'v, M>, tag: Tag, at: End<W::At>, w: &mut W) -> End<W::At> {
        w.delimited(tag, value.bytes, at)
    }

    fn check(value: &LazyRef<'v, M>, check: &mut Check) -> bool {
        check_encoded(check, |check| Ok(Eager::check(value.fetch()?.get(), check)))
    }
}

impl<'a, M: Borrowing> Empty<LazyRef<'a, M>> for Lazies {
    const HAS_PLACEHOLDER: bool = <Eager as Empty<At<'static, M>>>::HAS_PLACEHOLDER;

    #[inline]
    fn has_zero() -> bool {
        <Eager as Empty<At<'static, M>>>::has_zero()
    }

    #[inline]
    fn empty() -> LazyRef<'a, M> {
        LazyRef::default()
    }
}

impl<'a, M> Get<LazyRef<'a, M>> for Lazies {
    type Ref<'s>
        = LazyRef<'a, M>
    where
        LazyRef<'a, M>: 's;

    #[inline]
    fn get(value: &LazyRef<'a, M>) -> LazyRef<'a, M> {
        *value
    }

    #[inline]
    fn unset<'s>() -> Self::Ref<'s>
    where
        LazyRef<'a, M>: 's,
    {
        LazyRef::default()
    }
}

impl<'de: 'a, 'a, M: Borrowing> DecodeValue<'de, LazyRef<'a, M>> for Lazies {
    #[inline]
    fn decode<A: Memory>(
        place: &mut impl Place<LazyRef<'a, M>>,
        _: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let (deferred, bytes, rest) = Deferred::read(r, cx)?;
        place.store(LazyRef { bytes, deferred, message: PhantomData });
        Some(rest)
    }

    fn merge<A: Memory>(
        value: &mut LazyRef<'a, M>,
        _: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>> {
        let (deferred, piece, rest) = Deferred::read(r, cx)?;
        value.append(deferred, piece, arena_of::<A>(cx.arena), &mut cx.memory).or_else(|| cx.overspent(r))?;
        Some(rest)
    }

    #[inline]
    fn zero(_: Option<&'de Arena>) -> Option<LazyRef<'a, M>> {
        <Eager as Empty<At<'static, M>>>::has_zero().then(LazyRef::default)
    }

    #[inline]
    fn duplicate<A: Memory>(value: &LazyRef<'a, M>, _: &Merging<'de, '_, A>) -> LazyRef<'a, M> {
        *value
    }

    fn merge_from<A: Memory>(value: &mut LazyRef<'a, M>, other: &LazyRef<'a, M>, how: &Merging<'de, '_, A>) {
        let appended = value.append(other.deferred, other.bytes, arena_of::<A>(how.arena), &mut Budget::unlimited());
        appended.expect("two slices fit in memory");
    }
}
