//! The entry to decoding: its limits, and the checks that wait for the whole message.

#[cfg(doc)]
use super::api::Message;
use super::api::{Decode, DecodeOwned};
use super::decode::{decode_fields_in_place, merge_fields, outline_of};
use super::outline::Outline;
use super::owned::DecodeShared;
use super::required;
use crate::field::check::{Search, fail_if_missing};
use crate::field::{Check, Heap, InArena, Memory};
use crate::raw::arena::Arena;
use crate::raw::budget::{Budget, Share};
use crate::raw::place::filled_in_place;
use crate::wire::CodedReader;
use crate::wire::context::{Context, ExtensionCheck, Limits};
use crate::wire::error::DecodeError;
use crate::wire::reader::Reader;
use alloc::boxed::Box;
use bytes::Bytes;
use core::{fmt, ops::Deref};

/// Limits for decoding, and every way to decode with them. The methods of [`Message`] use the defaults.
///
/// ```
/// use tagwire::{DecodeErrorKind, DecodeOptions, Message};
///
/// #[derive(Message, Debug)]
/// struct Node { #[field(1)] next: Option<Box<Node>> }
///
/// let error = DecodeOptions::new().max_depth(1).decode::<Node>(b"\x0a\x02\x0a\x00").unwrap_err();
/// assert_eq!(error.kind(), DecodeErrorKind::TooDeep);
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct DecodeOptions<'r> {
    pub(crate) limits: Limits,
    pub(crate) extensions: Option<&'r dyn ExtensionCheck>,
}

/// The input of one call: all of it, and the part that is the message.
#[derive(Clone, Copy)]
struct Input<'de, 'o> {
    whole: &'de [u8],
    body: &'de [u8],
    arena: Option<&'de Arena>,
    shared: Option<&'o Bytes>,
}

impl<'de> Input<'de, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(bytes: &'de [u8], arena: Option<&'de Arena>) -> Self {
        Self { whole: bytes, body: bytes, arena, shared: None }
    }
}

impl DecodeOptions<'static> {
    pub(crate) const DEFAULT: &'static Self = &Self::new();

    /// The default limits.
    pub const fn new() -> Self {
        Self { limits: Limits::DEFAULT, extensions: None }
    }
}

/// The default options as a type, so that the compiler works their limits out ahead.
pub(super) struct Defaults;

impl Deref for Defaults {
    type Target = DecodeOptions<'static>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &Self::Target {
        DecodeOptions::DEFAULT
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn decode<'de, 'r, M: Decode<'de>>(
    options: impl Deref<Target = DecodeOptions<'r>>,
    bytes: &'de [u8],
) -> Result<M, DecodeError> {
    filled_in_place(M::empty, bytes, move |message, bytes| {
        options.run::<Heap, M>(message, true, Input::new(bytes, None))
    })
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn decode_in<'de, 'r, M: Decode<'de>>(
    options: impl Deref<Target = DecodeOptions<'r>>,
    bytes: &'de [u8],
    arena: &'de Arena,
) -> Result<M, DecodeError> {
    filled_in_place(M::empty, bytes, move |message, bytes| {
        options.run::<InArena, M>(message, true, Input::new(bytes, Some(arena)))
    })
}

impl Default for DecodeOptions<'static> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for DecodeOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DecodeOptions").field("limits", &self.limits).finish_non_exhaustive()
    }
}

impl DecodeOptions<'_> {
    /// How deep messages, groups and map entries may nest. The default is 100. A call also fails once it has used
    /// 1.5 MiB of stack, or 15 KiB for each level if more than 100 are allowed.
    pub const fn max_depth(mut self, levels: usize) -> Self {
        self.limits.depth = levels;
        self
    }

    /// How large an encoded message may be. The default is protobuf's own limit, 2 GiB - 1.
    pub const fn max_size(mut self, bytes: usize) -> Self {
        self.limits.size = bytes;
        self
    }

    /// How much memory the lists, maps and boxes of a decoded message may take. The default is 256 MiB and 64 times the
    /// input's length. Strings and bytes are not counted: they are no larger than the input.
    pub const fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// [`Message::decode`] with these options.
    #[inline]
    pub fn decode<'de, M: Decode<'de>>(&self, bytes: &'de [u8]) -> Result<M, DecodeError> {
        decode(self, bytes)
    }

    /// [`decode`](Self::decode) for a stream. Wrapping its result would copy the message.
    #[cfg(feature = "std")]
    #[inline]
    pub(super) fn decode_some<'de, M: Decode<'de>>(&self, bytes: &'de [u8]) -> Result<Option<M>, DecodeError> {
        filled_in_place(
            || Some(M::empty()),
            bytes,
            move |slot, bytes| {
                slot.as_mut().map_or(Ok(()), |message| self.run::<Heap, M>(message, true, Input::new(bytes, None)))
            },
        )
    }

    /// [`Message::decode_in`] with these options.
    #[inline]
    pub fn decode_in<'de, M: Decode<'de>>(&self, bytes: &'de [u8], arena: &'de Arena) -> Result<M, DecodeError> {
        decode_in(self, bytes, arena)
    }

    /// [`Message::decode_shared`] or [`Owned::decode`](crate::Owned::decode) with these options.
    #[inline]
    pub fn decode_shared<M: DecodeShared>(&self, bytes: Bytes) -> Result<M, DecodeError> {
        M::from_shared(self, bytes)
    }

    /// [`decode_in`](Self::decode_in) into a `message` that is empty. Its fields may also take shares of `owner`, which
    /// holds `bytes`.
    #[inline]
    pub(super) fn fill_in<'de, M: Decode<'de>>(
        &self,
        message: &mut M,
        bytes: &'de [u8],
        owner: Option<&Bytes>,
        arena: &'de Arena,
    ) -> Result<(), DecodeError> {
        self.run::<InArena, M>(message, true, Input { shared: owner, ..Input::new(bytes, Some(arena)) })
    }

    /// [`decode`](Self::decode) for a message whose fields may take shares of `bytes`.
    #[inline]
    pub(super) fn decode_sharing<M: DecodeOwned>(&self, bytes: Bytes) -> Result<M, DecodeError> {
        filled_in_place(M::empty, bytes, move |message, bytes| {
            self.run::<Heap, M>(message, true, Input { shared: Some(&bytes), ..Input::new(&bytes, None) })
        })
    }

    /// The same for a value that is kept in a box, and whose memory is charged to `share`.
    pub(super) fn decode_kept<M: DecodeOwned>(&self, bytes: &Bytes, share: &Share) -> Result<Box<M>, DecodeError> {
        self.admit(bytes, outline_of::<M>)?;
        let (body, cx, mut message) = (Reader::new(bytes), &mut self.context(bytes), Box::new(M::empty()));
        let allowed = cx.memory.left().min(share.available());
        (cx.shared, cx.memory, *cx.later) = (Some(bytes), Budget::new(allowed), share.budget());
        let decoded =
            cx.charge(size_of::<M>(), body).and_then(|()| merge_fields::<Heap, M>(&mut message, true, body, cx));
        finish(decoded, &*message, body, cx)?;
        share.hold(allowed.saturating_sub(cx.memory.left()));
        Ok(message)
    }

    /// [`Message::decode_in_place`] with these options.
    #[inline]
    pub fn decode_in_place<'de, M: Decode<'de>>(&self, message: &mut M, bytes: &'de [u8]) -> Result<(), DecodeError> {
        let (body, cx) = (Reader::new(bytes), &mut self.context(bytes));
        cx.spare = Budget::new(bytes.len().saturating_mul(4).saturating_add(1 << 20).min(cx.memory.left() / 4));
        self.admit(bytes, outline_of::<M>)
            .and_then(|()| finish(decode_fields_in_place(message, body, cx), message, body, cx))
            // A failure comes before the earlier values are gone.
            .inspect_err(|_| message.clear())
    }

    /// [`Message::merge`] with these options.
    #[inline]
    pub fn merge<'de, M: Decode<'de>>(&self, message: &mut M, bytes: &'de [u8]) -> Result<(), DecodeError> {
        self.run::<Heap, M>(message, false, Input::new(bytes, None))
    }

    /// [`Message::merge_in`] with these options.
    #[inline]
    pub fn merge_in<'de, M: Decode<'de>>(
        &self,
        message: &mut M,
        bytes: &'de [u8],
        arena: &'de Arena,
    ) -> Result<(), DecodeError> {
        self.run::<InArena, M>(message, false, Input::new(bytes, Some(arena)))
    }

    /// [`CodedReader::read_message`] with these options.
    pub fn read_message<'de, M: Decode<'de>>(&self, reader: &mut CodedReader<'de>) -> Result<M, DecodeError> {
        let mut message = M::empty();
        self.run_delimited(&mut message, true, reader)?;
        Ok(message)
    }

    /// [`CodedReader::merge_message`] with these options.
    pub fn merge_message<'de, M: Decode<'de>>(
        &self,
        message: &mut M,
        reader: &mut CodedReader<'de>,
    ) -> Result<(), DecodeError> {
        self.run_delimited(message, false, reader)
    }

    fn run_delimited<'de, M: Decode<'de>>(
        &self,
        message: &mut M,
        fresh: bool,
        reader: &mut CodedReader<'de>,
    ) -> Result<(), DecodeError> {
        let mut after = reader.clone();
        let body = after.read_bytes()?;
        self.run::<Heap, M>(message, fresh, Input { body, ..Input::new(reader.input(), None) })?;
        *reader = after;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn admit(&self, body: &[u8], root: fn() -> &'static Outline) -> Result<(), DecodeError> {
        self.limits.admit(body.len() as u64).map_err(|error| root().with_path(error))
    }

    /// A context for `input`. The caller checks the limit on size.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn context<'de>(&self, input: &'de [u8]) -> Context<'de, '_> {
        let mut cx = Context::new(input, &self.limits);
        cx.extensions = self.extensions;
        cx
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<'de, A: Memory, M: Decode<'de>>(
        &self,
        message: &mut M,
        fresh: bool,
        input: Input<'de, '_>,
    ) -> Result<(), DecodeError> {
        self.admit(input.body, outline_of::<M>)?;
        let (body, cx) = (Reader::new(input.body), &mut self.context(input.whole));
        (cx.arena, cx.shared, cx.merges) = (input.arena, input.shared, !fresh);
        finish(merge_fields::<A, M>(message, fresh, body, cx), message, body, cx)
    }
}

/// The outcome of a call in which decoding `body` into `message` gave `decoded`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn finish<'de, M: Decode<'de>>(
    decoded: Option<()>,
    message: &M,
    body: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Result<(), DecodeError> {
    if decoded.is_some() && cx.is_plain() {
        return Ok(());
    }
    conclude(decoded, outline_of::<M>, &|check: &mut Check| required::search(message, check), body, cx)
}

/// Reports a failure, or has `search` look into what decoding left open about fields that must be present.
#[cold]
#[inline(never)]
pub(super) fn conclude<'de>(
    decoded: Option<()>,
    root: fn() -> &'static Outline,
    search: &dyn Search,
    body: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Result<(), DecodeError> {
    let end = cx.offset(body) + body.len();
    decoded.and_then(|()| fail_if_missing(search, Some(end), body, cx)).ok_or_else(|| cx.take_error(root().name()))
}

impl<'de> CodedReader<'de> {
    /// Reads a length, and decodes a message of that length.
    pub fn read_message<M: Decode<'de>>(&mut self) -> Result<M, DecodeError> {
        DecodeOptions::DEFAULT.read_message(self)
    }

    /// Reads a length, and merges a message of that length into `message`.
    pub fn merge_message<M: Decode<'de>>(&mut self, message: &mut M) -> Result<(), DecodeError> {
        DecodeOptions::DEFAULT.merge_message(message, self)
    }

    /// Merges all that is left of the input into `message`.
    pub fn merge_rest<M: Decode<'de>>(&mut self, message: &mut M) -> Result<(), DecodeError> {
        let input = Input { body: self.remaining(), ..Input::new(self.input(), None) };
        DecodeOptions::DEFAULT.run::<Heap, M>(message, false, input)?;
        self.leave(0);
        Ok(())
    }
}
