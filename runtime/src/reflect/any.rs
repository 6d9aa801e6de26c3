//! Putting messages into an `Any`, and taking them out.
//!
//! A type is told by the full name after the URL's last slash. The rest of the URL is never looked at, or fetched.

use alloc::format;

use crate::descriptor::names::TYPE_URL_PREFIX as PREFIX;
use crate::reflect::{DynamicMessage, ReflectError, ReflectErrorKind, Registry};
use crate::well_known::{Any, borrowed};
use crate::{Arena, Decode, DecodeOptions, EncodeError, Message, UnknownFields};

impl Any {
    /// Encodes `message`, under the URL `type.googleapis.com/` and its full name.
    ///
    /// ```
    /// use tagwire::well_known::{Any, Duration, Timestamp};
    ///
    /// let any = Any::pack(&Duration { seconds: 5, nanos: 0 });
    /// assert_eq!(any.type_url, "type.googleapis.com/google.protobuf.Duration");
    /// assert!(any.is::<Duration>() && !any.is::<Timestamp>());
    /// assert_eq!(any.unpack::<Duration>()?.seconds, 5);
    /// # Ok::<(), tagwire::reflect::ReflectError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// Like the other ways to pack, if [`Message::encode_to_vec`] does. [`try_pack`](Self::try_pack) does not.
    #[track_caller]
    pub fn pack<M: Message>(message: &M) -> Self {
        Self::pack_with_prefix(message, PREFIX)
    }

    /// [`pack`](Self::pack) for a message that may not be fit to encode.
    ///
    /// # Errors
    ///
    /// As [`Message::try_encode_to_vec`].
    pub fn try_pack<M: Message>(message: &M) -> Result<Self, EncodeError> {
        Ok(Self::of(PREFIX, &M::descriptor().full_name(), message.try_encode_to_vec()?))
    }

    /// [`pack`](Self::pack) with another start for the URL, which may end in a slash.
    #[track_caller]
    pub fn pack_with_prefix<M: Message>(message: &M, prefix: &str) -> Self {
        Self::of(prefix, &M::descriptor().full_name(), message.encode_to_vec())
    }

    /// [`pack`](Self::pack) for a dynamic message.
    #[track_caller]
    pub fn pack_dynamic(message: &DynamicMessage<'_>) -> Self {
        Self::of(PREFIX, &message.descriptor().full_name(), message.encode_to_vec())
    }

    fn of(prefix: &str, full_name: &str, value: alloc::vec::Vec<u8>) -> Self {
        let prefix = prefix.strip_suffix('/').unwrap_or(prefix);
        Self { type_url: format!("{prefix}/{full_name}"), value, unknown: UnknownFields::new() }
    }

    fn parts(&self) -> (&str, &[u8]) {
        (&self.type_url, &self.value)
    }
}

impl<'a> borrowed::Any<'a> {
    /// [`Any::pack`], into `arena`.
    #[track_caller]
    pub fn pack_in<M: Message>(message: &M, arena: &'a Arena) -> Self {
        let Any { type_url, value, .. } = Any::pack(message);
        Self { type_url: arena.alloc_str(&type_url), value: arena.alloc_slice(&value), ..Self::default() }
    }

    fn parts(&self) -> (&'a str, &'a [u8]) {
        (self.type_url, self.value)
    }
}

/// The ways to unpack, for a form of `Any` whose contents can be borrowed for `$de`.
macro_rules! unpacking {
    ($(impl<$($outer:lifetime)?> $any:ty, fn<$($inner:lifetime)?> for $de:lifetime;)*) => {$(
        impl<$($outer)?> $any {
            /// The full name of the type inside: what follows the last slash of the URL, if it has one.
            pub fn type_name(&self) -> Option<&str> {
                type_name(self.parts().0)
            }

            /// Whether the message inside has the full name of `M`.
            pub fn is<M: Message>(&self) -> bool {
                self.type_name() == Some(&*M::descriptor().full_name())
            }

            /// Decodes the message inside.
            ///
            /// # Errors
            ///
            /// [`WrongType`](ReflectErrorKind::WrongType) unless it [`is`](Self::is) an `M`. Also if decoding fails.
            pub fn unpack<$($inner,)? M: Decode<$de>>(&$($inner)? self) -> Result<M, ReflectError> {
                self.unpack_with(DecodeOptions::DEFAULT)
            }

            /// [`unpack`](Self::unpack) with other limits.
            pub fn unpack_with<$($inner,)? M: Decode<$de>>(
                &$($inner)? self,
                options: &DecodeOptions<'_>,
            ) -> Result<M, ReflectError> {
                Ok(options.decode(value_of(self.parts(), &M::descriptor().full_name())?)?)
            }

            /// [`unpack`](Self::unpack) for a message that needs an arena.
            pub fn unpack_in<$($inner,)? M: Decode<$de>>(
                &$($inner)? self,
                arena: &$de Arena,
            ) -> Result<M, ReflectError> {
                Ok(M::decode_in(value_of(self.parts(), &M::descriptor().full_name())?, arena)?)
            }

            /// Decodes the message inside, whichever type of `registry` it has.
            ///
            /// # Errors
            ///
            /// [`NotFound`](ReflectErrorKind::NotFound) if the registry lacks the type. Also if decoding fails.
            pub fn unpack_dynamic<'p>(&self, registry: &Registry<'p>) -> Result<DynamicMessage<'p>, ReflectError> {
                unpack_dynamic(self.parts(), registry)
            }
        }
    )*};
}

unpacking! {
    impl<> Any, fn<'de> for 'de;
    impl<'a> borrowed::Any<'a>, fn<> for 'a;
}

fn type_name(url: &str) -> Option<&str> {
    url.rsplit_once('/').map(|(_, name)| name)
}

fn value_of<'a>((url, value): (&str, &'a [u8]), full_name: &str) -> Result<&'a [u8], ReflectError> {
    if type_name(url) == Some(full_name) {
        return Ok(value);
    }
    let reason = format!("expected an Any of {full_name}, found one with the type URL {url:?}");
    Err(ReflectError::new(ReflectErrorKind::WrongType, reason))
}

fn unpack_dynamic<'p>(
    (url, value): (&str, &[u8]),
    registry: &Registry<'p>,
) -> Result<DynamicMessage<'p>, ReflectError> {
    let descriptor = registry.message_for_url(url).ok_or_else(|| {
        ReflectError::new(ReflectErrorKind::NotFound, format_args!("the registry has no type for the URL {url:?}"))
    })?;
    Ok(DecodeOptions::new().registry(registry).decode_dynamic(descriptor, value)?)
}
