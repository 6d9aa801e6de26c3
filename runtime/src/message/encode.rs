//! The entry to encoding: its options, and a method for each kind of output.

use super::api::Message;
use super::codec::encode_fields;
use super::decode::outline_of;
use super::required;
use crate::field::Check;
use crate::wire::CodedWriter;
use crate::wire::chunks::Chunks;
use crate::wire::error::EncodeError;
use crate::wire::output;
pub(crate) use crate::wire::output::Encoded;
use crate::wire::writer::{Settings, WriteFields};
use alloc::{string::String, vec::Vec};
use bytes::BufMut;

/// Options for encoding, and every way to encode with them. The methods of [`Message`] use the defaults.
///
/// ```
/// use std::collections::HashMap;
/// use tagwire::{EncodeOptions, Message};
///
/// #[derive(Message)]
/// struct Scores { #[field(1)] by_id: HashMap<u32, bool> }
///
/// let scores = Scores { by_id: HashMap::from([(2, true), (1, true)]) };
/// let bytes = EncodeOptions::new().deterministic(true).encode_to_vec(&scores);
/// assert_eq!(bytes, b"\x0a\x04\x08\x01\x10\x01\x0a\x04\x08\x02\x10\x01");
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct EncodeOptions {
    deterministic: bool,
    partial: bool,
}

impl EncodeOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self { deterministic: false, partial: false }
    }

    /// Whether to write the entries of hash maps in the order of their keys, as Google's C++ does when asked. Equal
    /// messages then give equal bytes. Other maps are always in that order.
    pub const fn deterministic(mut self, deterministic: bool) -> Self {
        self.deterministic = deterministic;
        self
    }

    /// Whether to write a message whose `required` fields are not all set. A decoder refuses such a message, unless it
    /// is merged with another that has the rest.
    pub const fn partial(mut self, partial: bool) -> Self {
        self.partial = partial;
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn settings(
        self,
        delimited: bool,
        find: &dyn Fn(&mut Check) -> String,
    ) -> Settings<impl FnOnce(usize) -> EncodeError> {
        let explain = move |len| self.explain(len, find);
        Settings { deterministic: self.deterministic, delimited, partial: self.partial, explain }
    }

    /// Encodes the fields that `encode` writes, behind their length if `delimited`, and lends the result to `finish`.
    /// If `encode` notes a fault, `find` searches the message for it, and gives the message's name.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode_with<'a, R>(
        self,
        delimited: bool,
        encode: impl WriteFields<'a>,
        find: &dyn Fn(&mut Check) -> String,
        finish: impl FnOnce(Result<Encoded<'_>, EncodeError>) -> R,
    ) -> R {
        output::with_scratch(self.settings(delimited, find), encode, finish)
    }

    /// The same, but appends the result to a `buffer` in which `reserve` makes room.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn append_with<'a, B: BufMut>(
        self,
        delimited: bool,
        encode: impl WriteFields<'a>,
        find: &dyn Fn(&mut Check) -> String,
        buffer: &mut B,
        reserve: impl FnOnce(&mut B, usize),
    ) -> Result<(), EncodeError> {
        output::append(self.settings(delimited, find), encode, buffer, reserve)
    }

    #[cold]
    #[inline(never)]
    fn explain(self, len: usize, find: &dyn Fn(&mut Check) -> String) -> EncodeError {
        let mut check = Check { unset: !self.partial, values: true, ..Check::default() };
        let root = find(&mut check);
        let reason = check.reason();
        EncodeError::in_field(len, check.path.join(&root), reason)
    }

    /// [`encode_with`](Self::encode_with) for a derived message.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn encode_message<M: Message, R>(
        self,
        delimited: bool,
        message: &M,
        finish: impl FnOnce(Result<Encoded<'_>, EncodeError>) -> R,
    ) -> R {
        self.encode_with(
            delimited,
            |at, w| encode_fields(message, at, w),
            &|check: &mut Check| find_fault(message, check),
            finish,
        )
    }

    /// [`append_with`](Self::append_with) for a derived message.
    #[inline]
    pub(crate) fn encode_reserving<B: BufMut>(
        self,
        delimited: bool,
        message: &impl Message,
        buffer: &mut B,
        reserve: impl FnOnce(&mut B, usize),
    ) -> Result<(), EncodeError> {
        let find = |check: &mut Check| find_fault(message, check);
        self.append_with(delimited, |at, w| encode_fields(message, at, w), &find, buffer, reserve)
    }

    /// [`Message::encode_to_vec`] with these options.
    #[inline]
    #[must_use]
    pub fn encode_to_vec(self, message: &impl Message) -> Vec<u8> {
        self.partial(true).encode_message(false, message, to_vec_or_panic)
    }

    /// [`Message::try_encode_to_vec`] with these options.
    #[inline]
    pub fn try_encode_to_vec(self, message: &impl Message) -> Result<Vec<u8>, EncodeError> {
        self.encode_message(false, message, |encoded| encoded.map(Encoded::into_vec))
    }

    /// [`Message::encode_to_chunks`] with these options.
    #[inline]
    pub fn encode_to_chunks(self, message: &impl Message) -> Result<Chunks, EncodeError> {
        self.encode_message(false, message, |encoded| encoded.map(Encoded::into_chunks))
    }

    /// [`Message::encode`] with these options.
    #[inline]
    pub fn encode(self, message: &impl Message, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        self.encode_reserving(false, message, buffer, |_, _| {})
    }

    /// [`Message::encode_delimited`] with these options.
    #[inline]
    pub fn encode_delimited(self, message: &impl Message, buffer: &mut impl BufMut) -> Result<(), EncodeError> {
        self.encode_reserving(true, message, buffer, |_, _| {})
    }
}

/// Searches `message`, and gives its name.
fn find_fault<M: Message>(message: &M, check: &mut Check) -> String {
    required::search(message, check);
    outline_of::<M>().name().into()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_vec_or_panic(encoded: Result<Encoded<'_>, EncodeError>) -> Vec<u8> {
    encoded.map_or_else(|error| cannot_encode(error), Encoded::into_vec)
}

#[cold]
fn cannot_encode(error: EncodeError) -> ! {
    panic!("cannot encode: {error}; `try_encode_to_vec` gives this as an error")
}

impl<B: BufMut> CodedWriter<B> {
    /// Writes the length of `message`, and its fields. Fails as [`Message::encode`] does.
    pub fn write_message(&mut self, message: &impl Message) -> Result<&mut Self, EncodeError> {
        message.encode_delimited(&mut self.0).map(|()| self)
    }

    /// Writes the fields of `message`, with no length. Fails as [`Message::encode`] does.
    pub fn write_fields(&mut self, message: &impl Message) -> Result<&mut Self, EncodeError> {
        message.encode(&mut self.0).map(|()| self)
    }
}
