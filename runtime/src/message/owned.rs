//! [`Owned`]: a message that borrows, kept with its input and its arena so that it is `'static`.
//!
//! `Owned<Batch<'static>>` is an alias of a type that names no lifetime. In an `async` block the compiler forgets that
//! a lifetime is `'static`, and could then not prove that a future is `Send`: tonic's own code would not compile.

use super::api::{Decode, DecodeOwned, Message};
use super::described::FieldList;
use super::instance::Table;
use super::options::DecodeOptions;
use super::outline::Outline;
use crate::raw::arena::Arena;
use crate::raw::held::{Family, Held};
use crate::wire::error::DecodeError;
use alloc::string::String;
use bytes::Bytes;
use core::{convert::Infallible, fmt, marker::PhantomData, ops::RangeInclusive};

/// A message with a lifetime that can be in an [`Owned`].
///
/// The derive implements it for a message that is `Send` and `Sync` and whose only parameters are lifetimes without
/// bounds, unless a `skip` field has one of them. For any other, write out its [`MessageFamily`]:
///
/// ```
/// use tagwire::{Borrowing, Message, MessageFamily, Owned};
///
/// #[derive(Message)]
/// struct Page<'a, T> { #[field(1)] title: &'a str, #[field(2)] total: T }
///
/// enum Pages {}
///
/// impl Borrowing for Page<'_, u32> { type Family = Pages; }
///
/// impl MessageFamily for Pages {
///     type At<'a> = Page<'a, u32>;
///
///     fn shorten<'s, 'a: 's>(page: &'s Page<'a, u32>) -> &'s Page<'s, u32> { page }
/// }
///
/// assert_eq!(Owned::<Page<u32>>::decode(&b"\x10\x07"[..])?.get().total, 7);
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
///
/// That compiles only if the type is covariant in its lifetime. One that is not could be given a reference which does
/// not last:
///
/// ```compile_fail
/// use std::sync::Mutex;
/// use tagwire::{Message, MessageFamily};
///
/// #[derive(Message)]
/// struct Note<'a> { #[field(1)] text: &'a str, #[field(skip)] seen: Mutex<&'a str> }
///
/// enum Notes {}
///
/// impl MessageFamily for Notes {
///     type At<'a> = Note<'a>;
///
///     fn shorten<'s, 'a: 's>(note: &'s Note<'a>) -> &'s Note<'s> { note }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message with a lifetime that can be kept with its input",
    note = "a message with no lifetime needs no `Owned`; for one with type parameters, or a lifetime in a `skip` field, implement `Borrowing`"
)]
pub trait Borrowing {
    /// The type that stands for this message with any lifetime.
    type Family: MessageFamily;
}

/// The message `M` with the lifetime `'a`.
pub(crate) type At<'a, M> = <<M as Borrowing>::Family as MessageFamily>::At<'a>;

/// Stands for one message with any lifetime. See [`Borrowing`].
pub trait MessageFamily: 'static {
    /// The message with the lifetime `'a`.
    type At<'a>: Decode<'a> + Send + Sync + 'a;

    /// Gives `message` back.
    fn shorten<'s, 'a: 's>(message: &'s Self::At<'a>) -> &'s Self::At<'s>;
}

/// A family of messages, as one of values.
pub(crate) struct Of<F>(PhantomData<F>);

impl<F: MessageFamily> Family for Of<F> {
    type At<'a> = F::At<'a>;

    #[inline]
    fn shorten<'s, 'a: 's>(value: &'s F::At<'a>) -> &'s F::At<'s> {
        F::shorten(value)
    }
}

/// An arena struct together with its input and its arena. It is `Send`, `Sync` and `'static`, and a clone shares it.
///
/// Arenas are used again once their messages are dropped, on any thread, so a run of like messages allocates nothing.
/// It is a [`Message`] that encodes, prints and describes itself as `M` does. Where Rust asks for the lifetime of `M`,
/// write `'static`.
///
/// ```
/// use tagwire::{Message, Owned};
///
/// #[derive(Message, Clone, Copy)]
/// struct Post<'a> { #[field(1)] tags: &'a [&'a str] }
///
/// let post = Owned::<Post>::decode(b"\x0a\x03tea".to_vec())?;
/// std::thread::spawn(move || assert_eq!(post.get().tags, ["tea"])).join().unwrap();
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
///
/// Its methods are those of [`OwnedMessage`].
pub type Owned<M> = OwnedMessage<<M as Borrowing>::Family>;

/// The type behind [`Owned`], by the family of its message. Only generic code needs to name it.
pub struct OwnedMessage<F>(Held<'static, Of<F>>);

impl<F: MessageFamily> OwnedMessage<F> {
    /// Decodes a message that borrows from `bytes`. For other limits, call [`DecodeOptions::decode_shared`].
    ///
    /// # Errors
    ///
    /// As [`Message::decode_in`].
    #[inline]
    pub fn decode(bytes: impl Into<Bytes>) -> Result<Self, DecodeError> {
        Self::from_shared(DecodeOptions::DEFAULT, bytes.into())
    }

    /// The message that `make` builds in an arena.
    ///
    /// ```
    /// # use tagwire::{Message, Owned};
    /// # #[derive(Message, Clone, Copy)]
    /// # struct Post<'a> { #[field(1)] tags: &'a [&'a str] }
    /// let tag = String::from("tea");
    /// let post = Owned::<Post>::build(|arena| Post { tags: arena.alloc_slice(&[&*arena.alloc_str(&tag)]) });
    /// assert_eq!(post.encode_to_vec(), b"\x0a\x03tea");
    /// ```
    #[inline]
    pub fn build(make: impl for<'a> FnOnce(&'a Arena) -> F::At<'a>) -> Self {
        let Ok(held) = Held::<Of<F>>::filling::<Infallible>(0, Bytes::new(), make, |_, _, _| Ok(()));
        Self(held)
    }

    /// The message.
    #[inline]
    pub fn get(&self) -> &F::At<'_> {
        self.0.get()
    }

    /// The message that `make` builds from this one and an arena: a part of it, or a changed copy. Nothing else is
    /// copied, so the result keeps all of this one's memory alive.
    ///
    /// ```
    /// # use tagwire::{Message, Owned};
    /// # #[derive(Message, Clone, Copy)]
    /// # struct Post<'a> { #[field(1)] tags: &'a [&'a str] }
    /// let post = Owned::<Post>::decode(&b"\x0a\x03tea\x0a\x04cake"[..])?;
    /// let last: Owned<Post> = post.map(|post, _arena| Post { tags: &post.tags[1..] });
    /// assert_eq!(last.get().tags, ["cake"]);
    /// # Ok::<(), tagwire::DecodeError>(())
    /// ```
    #[inline]
    pub fn map<G: MessageFamily>(
        &self,
        make: impl for<'a> FnOnce(&'a F::At<'a>, &'a Arena) -> G::At<'a>,
    ) -> OwnedMessage<G> {
        let Ok(mapped) = self.try_map::<G, Infallible>(|message, arena| Ok(make(message, arena)));
        mapped
    }

    /// [`map`](Self::map) with a function that can fail.
    ///
    /// # Errors
    ///
    /// If `make` does.
    #[inline]
    pub fn try_map<G: MessageFamily, E>(
        &self,
        make: impl for<'a> FnOnce(&'a F::At<'a>, &'a Arena) -> Result<G::At<'a>, E>,
    ) -> Result<OwnedMessage<G>, E> {
        Held::<Of<G>>::derived::<Of<F>, E>(&self.0, make).map(OwnedMessage)
    }
}

impl<F: MessageFamily> Message for OwnedMessage<F> {
    const OUTLINE: &Outline = F::At::<'static>::OUTLINE;
    const EXTENSIONS: &[RangeInclusive<u32>] = F::At::<'static>::EXTENSIONS;
    #[cfg(feature = "reflect")]
    const SPEC: super::described::MessageSpec = F::At::<'static>::SPEC;
    const IS_VALIDATED: bool = F::At::<'static>::IS_VALIDATED;
    type Instances = Table;

    fn empty() -> Self {
        Self::build(|_| Message::empty())
    }

    #[inline]
    fn field_list(&self) -> impl FieldList<'_> {
        self.get().field_list()
    }

    #[cfg(feature = "reflect")]
    #[inline]
    fn def() -> &'static super::described::MessageDef {
        F::At::<'static>::def()
    }

    #[inline]
    fn run_validator(&self) -> Result<(), String> {
        self.get().run_validator()
    }

    #[inline]
    fn unknown_bytes(&self) -> &[u8] {
        self.get().unknown_bytes()
    }
}

impl<F> Clone for OwnedMessage<F> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<F: MessageFamily> Default for OwnedMessage<F> {
    fn default() -> Self {
        Self::empty()
    }
}

impl<F: MessageFamily> fmt::Debug for OwnedMessage<F>
where
    for<'a> F::At<'a>: fmt::Debug,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl<F: MessageFamily> PartialEq for OwnedMessage<F>
where
    for<'a> F::At<'a>: PartialEq,
{
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<F: MessageFamily> Eq for OwnedMessage<F> where for<'a> F::At<'a>: Eq {}

/// A message that can outlive the buffer which it was read into: one that borrows nothing, or an [`Owned`]. It is the
/// bound of what gRPC and streams receive.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message that can outlive its input",
    note = "for a message with a lifetime, write `tagwire::Owned<YourMessage<'static>>`"
)]
pub trait DecodeShared: Message {
    /// Decodes a message that may keep shares of `bytes`.
    #[doc(hidden)]
    fn from_shared(options: &DecodeOptions<'_>, bytes: Bytes) -> Result<Self, DecodeError>;

    /// Decodes a message that copies what it needs of `bytes`.
    #[doc(hidden)]
    fn from_copied(options: &DecodeOptions<'_>, bytes: &[u8]) -> Result<Self, DecodeError>;
}

#[diagnostic::do_not_recommend]
impl<M: DecodeOwned> DecodeShared for M {
    #[inline]
    fn from_shared(options: &DecodeOptions<'_>, bytes: Bytes) -> Result<Self, DecodeError> {
        options.decode_sharing(bytes)
    }

    #[inline]
    fn from_copied(options: &DecodeOptions<'_>, bytes: &[u8]) -> Result<Self, DecodeError> {
        options.decode(bytes)
    }
}

impl<F: MessageFamily> DecodeShared for OwnedMessage<F> {
    #[inline]
    fn from_shared(options: &DecodeOptions<'_>, bytes: Bytes) -> Result<Self, DecodeError> {
        Held::<Of<F>>::filling(
            bytes.len(),
            bytes,
            |_| Message::empty(),
            |message, bytes, arena| options.fill_in(message, bytes, Some(bytes), arena),
        )
        .map(Self)
    }

    #[inline]
    fn from_copied(options: &DecodeOptions<'_>, bytes: &[u8]) -> Result<Self, DecodeError> {
        Held::<Of<F>>::filling(
            bytes.len(),
            Bytes::new(),
            |_| Message::empty(),
            |message, _, arena| options.fill_in(message, arena.alloc_slice(bytes), None, arena),
        )
        .map(Self)
    }
}
