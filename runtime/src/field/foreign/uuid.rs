//! `Uuid`, as 16 bytes or as text. The nil UUID is a value like any other, so a bare field must be present.

use crate::field::AsValue;
use crate::field::adapter::{Adapted, Adapter};
use crate::field::encoding::{As, NoOption};
use alloc::string::String;
use core::convert::Infallible;
use uuid::Uuid;

/// The bytes of a UUID in the order of its text.
pub enum UuidBytes {}

impl<P: NoOption> AsValue<As<P>> for Uuid {
    type Codec = Adapted<UuidBytes, <[u8; 16] as AsValue>::Codec>;
}

impl Adapter<Uuid> for UuidBytes {
    type Proto = [u8; 16];
    type Error = Infallible;
    const HAS_ZERO: bool = false;

    fn empty() -> Uuid {
        Uuid::nil()
    }

    #[inline]
    fn to_proto(id: &Uuid) -> [u8; 16] {
        id.into_bytes()
    }

    #[inline]
    fn try_to_proto(id: &Uuid) -> Result<[u8; 16], Infallible> {
        Ok(id.into_bytes())
    }

    #[inline]
    fn from_proto(bytes: [u8; 16]) -> Result<Uuid, Infallible> {
        Ok(Uuid::from_bytes(bytes))
    }
}

/// Makes a [`Uuid`] a `string`, where it would otherwise be `bytes`. It writes lower case with hyphens, and reads what
/// [`Uuid::parse_str`] does; other text is a decode error.
///
/// ```
/// use tagwire::{Message, UuidString};
///
/// #[derive(Message)]
/// struct User { #[field(1, with = UuidString)] id: uuid::Uuid }
///
/// let user = User { id: uuid::Uuid::from_u128(0xab) };
/// assert_eq!(user.encode_to_vec(), b"\x0a\x2400000000-0000-0000-0000-0000000000ab");
/// ```
#[derive(Debug)]
pub enum UuidString {}

impl Adapter<Uuid> for UuidString {
    type Proto = String;
    type Error = uuid::Error;
    const HAS_ZERO: bool = false;

    fn empty() -> Uuid {
        Uuid::nil()
    }

    fn to_proto(id: &Uuid) -> String {
        String::from(&*id.hyphenated().encode_lower(&mut Uuid::encode_buffer()))
    }

    fn try_to_proto(id: &Uuid) -> Result<String, uuid::Error> {
        Ok(Self::to_proto(id))
    }

    fn from_proto(text: String) -> Result<Uuid, uuid::Error> {
        Uuid::parse_str(&text)
    }

    fn duplicate(id: &Uuid) -> Uuid {
        *id
    }
}
