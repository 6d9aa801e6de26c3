//! Oneofs, and enums that are whole messages.

pub(crate) mod codec;
pub(crate) mod holder;
pub(crate) mod member;

use super::outline::Outline;
use crate::field::Merging;
use crate::field::{Check, Memory};
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::sink::{End, Sink};
use holder::Holder;

/// A set of fields of which at most one is present. Derive it on an enum with one variant for each.
///
/// ```
/// use tagwire::{Message, Oneof};
///
/// #[derive(Message)]
/// struct Order { #[field(oneof(7, 8))] payment: Option<Payment> }
///
/// #[derive(Oneof, Debug, PartialEq)]
/// enum Payment { #[field(7)] Card(u64), #[field(8)] Voucher(String) }
///
/// assert_eq!(Order::decode(b"\x38\x2a")?.payment, Some(Payment::Card(42)));
/// # Ok::<(), tagwire::DecodeError>(())
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a oneof", note = "add `#[derive(Oneof)]` to the enum")]
pub trait Oneof: Sized {
    #[doc(hidden)]
    const MEMBERS: &Outline;
    /// For an enum that is a whole message, the bytes that its placeholder allocates.
    #[doc(hidden)]
    const EMPTY_HEAP: usize = 0;

    /// The field number of the member that this is.
    fn field_number(&self) -> u32;

    #[doc(hidden)]
    fn encode_member<'a, W: Sink<'a>>(&'a self, at: End<W::At>, w: &mut W) -> End<W::At>;

    #[doc(hidden)]
    fn check_member(&self, check: &mut Check) -> bool;

    /// The unknown variant of an enum that is a whole message, with nothing in it.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn vacant() -> Option<Self> {
        None
    }
}

/// Decodes and merges a oneof, from input that lives for `'de`.
pub trait DecodeOneof<'de>: Oneof {
    /// If `at` is at a member, decodes it and moves on.
    fn decode_member<A: Memory>(holder: &mut impl Holder<Self>, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>);

    /// Does what merging the encoding of `other` would do.
    fn merge_from_member<A: Memory>(holder: &mut impl Holder<Self>, other: &Self, how: &Merging<'de, '_, A>);
}
