//! What binary encoding knows of extensions.
//!
//! They are stored among their extendee's unknown fields, so decoding needs no registry and loses nothing. Encoding
//! moves them to their place in number order.

use super::api::Message;
use super::store::UnknownStore;
use super::unknown::UnknownFieldsRef;
use crate::field::{Check, EncodeField};
use crate::wire::sink::{End, Sink};
use alloc::vec::Vec;
use core::{marker::PhantomData, ops::RangeInclusive};

/// A message that has `#[message(extensions(..))]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be extended",
    note = "give it a range of numbers with `#[message(extensions(100..))]`"
)]
pub trait Extendable: Message {
    /// The type with `'static` for each lifetime, which is how extensions name it.
    type Family;
    /// The numbers that extensions may have.
    const RANGES: &[RangeInclusive<u32>];
    /// Whether extensions are encoded as the items of a MessageSet.
    const MESSAGE_SET: bool;
}

/// A field that is declared outside its message. Derive it on a tuple struct with that one field.
pub trait Extension: Message {
    /// The message that it extends.
    type Extendee: Extendable;
    /// The type of the field: an `Option` or a list.
    type Value;
    /// Its field number.
    const NUMBER: u32;

    /// Wraps a value.
    fn from_value(value: Self::Value) -> Self;

    /// Unwraps the value.
    fn into_value(self) -> Self::Value;
}

/// Whether `number` is in one of `ranges`.
pub const fn in_ranges(mut ranges: &[RangeInclusive<u32>], number: u32) -> bool {
    while let [range, rest @ ..] = ranges {
        if *range.start() <= number && number <= *range.end() {
            return true;
        }
        ranges = rest;
    }
    false
}

/// The codec that encodes those of a message's unknown fields whose numbers are from `LOW` to `HIGH`.
pub struct Extensions<const LOW: u32, const HIGH: u32>;

impl<const LOW: u32, const HIGH: u32> Extensions<LOW, HIGH> {
    /// This codec, for a list of fields.
    pub const CODEC: PhantomData<Self> = PhantomData;
}

impl<U: UnknownStore, const LOW: u32, const HIGH: u32> EncodeField<U> for Extensions<LOW, HIGH> {
    const SEARCHED: bool = false;
    const CHECKED: bool = false;
    const WIDTH: usize = 0;

    fn empty() -> U {
        U::default()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(unknown: &U) -> bool {
        !unknown.stored().is_empty()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(unknown: &'a U, _: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        encode_extensions(unknown.stored(), const { &[LOW..=HIGH] }, true, at, w)
    }

    fn check(_: &U, _: u32, _: &mut Check) -> Option<u32> {
        None
    }
}

/// Writes the records of `unknown` whose numbers are in `ranges`, in number order; or, unless `inside`, all the others,
/// in the order of their arrival.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn encode_extensions<'a, W: Sink<'a>>(
    unknown: &'a [u8],
    ranges: &[RangeInclusive<u32>],
    inside: bool,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    if unknown.is_empty() { at } else { encode_records(unknown, ranges, inside, at, w) }
}

#[inline(never)]
fn encode_records<'a, W: Sink<'a>>(
    unknown: &'a [u8],
    ranges: &[RangeInclusive<u32>],
    inside: bool,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    let records = UnknownFieldsRef::from_checked(unknown).records();
    let chosen = records.filter(|(field, _)| in_ranges(ranges, field.number) == inside);
    // Records that are adjacent and in order, as they nearly always are, go out as one slice.
    let (mut span, mut last) = (0..0, 0);
    let tidy = chosen.clone().all(|(field, record)| {
        let start = record.as_ptr().addr() - unknown.as_ptr().addr();
        let follows = span.is_empty() || (span.end == start && (!inside || last <= field.number));
        (span, last) = (if span.is_empty() { start } else { span.start }..start + record.len(), field.number);
        follows
    });
    if tidy {
        return w.raw(&unknown[span], at);
    }
    let mut chosen: Vec<_> = chosen.map(|(field, record)| (field.number, record)).collect();
    if inside {
        chosen.sort_by_key(|(number, _)| *number);
    }
    chosen.iter().fold(at, |at, (_, record)| w.raw(record, at))
}
