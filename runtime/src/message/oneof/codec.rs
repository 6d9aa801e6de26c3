//! A oneof as an entry in its message's list of fields.

use super::holder::{Earlier, Sole};
use super::{DecodeOneof, Oneof};
use crate::field::Merging;
use crate::field::{Check, DecodeField, EncodeField, Heap, Memory};
use crate::message::api::Message;
use crate::message::outline::{Outline, Undeclared};
use crate::wire::MAX_FIELD_NUMBER;
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::sink::{End, Sink};
use core::marker::PhantomData;

/// The type of a `#[field(oneof(..))]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a `oneof` field",
    note = "write `Option<E>`, where the enum `E` derives `Oneof`"
)]
pub trait OneofField {
    /// The enum.
    type Oneof: Oneof;
    /// The field's codec, as an argument for inference.
    const CODEC: PhantomData<Members<Self::Oneof>> = PhantomData;
}

impl<O: Oneof> OneofField for Option<O> {
    type Oneof = O;
}

/// The codec of those members of the oneof `O` whose numbers are from `LOW` to `HIGH`. Other fields may have numbers
/// between the members', and then a oneof is in its message's shared list more than once.
pub struct Members<O, const LOW: u32 = 0, const HIGH: u32 = MAX_FIELD_NUMBER>(PhantomData<O>);

impl<O: Oneof, const LOW: u32, const HIGH: u32> Members<O, LOW, HIGH> {
    /// How many members come before these.
    pub(crate) const BEFORE: usize = O::MEMBERS.count_below(LOW);

    /// The member that is set, if it is one of these.
    #[inline(always)]
    pub(crate) fn among(field: &Option<O>) -> Option<&O> {
        match field {
            // A skipped variant has number 0. It goes with the first members, which then refuse to encode it.
            Some(oneof)
                if LOW == 0
                    || (Self::BEFORE == 0 && oneof.field_number() == 0)
                    || (LOW <= oneof.field_number() && oneof.field_number() <= HIGH) =>
            {
                Some(oneof)
            }
            _ => None,
        }
    }
}

/// The outline of a oneof, by inference.
pub const fn members<O: Oneof>(_: PhantomData<Members<O>>) -> &'static Outline {
    O::MEMBERS
}

/// The codec of some of a oneof's members, by inference.
#[inline(always)]
pub const fn members_between<const LOW: u32, const HIGH: u32, O>(
    _: PhantomData<Members<O>>,
) -> PhantomData<Members<O, LOW, HIGH>> {
    PhantomData
}

impl<O: Oneof, const LOW: u32, const HIGH: u32> EncodeField<Option<O>> for Members<O, LOW, HIGH> {
    const SEARCHED: bool = true;
    const CHECKED: bool = true;
    const WIDTH: usize = O::MEMBERS.count_below(HIGH + 1) - Self::BEFORE;

    fn empty() -> Option<O> {
        None
    }

    #[inline(always)]
    fn is_present(field: &Option<O>) -> bool {
        Self::among(field).is_some()
    }

    #[inline(always)]
    fn encode<'a, W: Sink<'a>>(field: &'a Option<O>, _: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        match Self::among(field) {
            Some(oneof) => oneof.encode_member(at, w),
            None => at,
        }
    }

    #[inline(always)]
    fn check(field: &Option<O>, _: u32, check: &mut Check) -> Option<u32> {
        match Self::among(field) {
            Some(oneof) if oneof.check_member(check) => Some(oneof.field_number()),
            _ => None,
        }
    }
}

impl<'de, O: DecodeOneof<'de>> DecodeField<'de, Option<O>> for Members<O> {
    const REUSES: bool = true;

    #[inline(always)]
    fn decode<A: Memory>(field: &mut Option<O>, _: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        O::decode_member::<A>(field, at, cx);
    }

    #[inline(always)]
    fn decode_in_place(
        field: &mut Option<O>,
        used: &mut usize,
        _: u32,
        at: &mut Lookahead<'de>,
        cx: &mut Context<'de, '_>,
    ) {
        O::decode_member::<Heap>(&mut Earlier { field, used }, at, cx);
    }

    #[inline]
    fn merge_from<A: Memory>(field: &mut Option<O>, _: u32, other: &Option<O>, how: &Merging<'de, '_, A>) {
        if let Some(other) = other {
            O::merge_from_member::<A>(field, other, how);
        }
    }
}

/// The codec of an enum that is a whole message, as the one entry in its own list of fields.
pub struct Whole;

impl Whole {
    /// This codec, for a list of fields.
    pub const CODEC: PhantomData<Self> = PhantomData;
}

impl<O: Oneof + Message> EncodeField<O> for Whole {
    const MUST_BE_PRESENT: bool = !matches!(O::MEMBERS.undeclared, Undeclared::Keep);
    const HAS_PLACEHOLDER: bool = <Self as EncodeField<O>>::MUST_BE_PRESENT;
    const EMPTY_HEAP: usize = O::EMPTY_HEAP;
    const SEARCHED: bool = true;
    const CHECKED: bool = true;
    const WIDTH: usize = O::MEMBERS.count as usize;

    fn empty() -> O {
        O::empty()
    }

    #[inline(always)]
    fn is_present(_: &O) -> bool {
        true
    }

    #[inline(always)]
    fn encode<'a, W: Sink<'a>>(value: &'a O, _: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        value.encode_member(at, w)
    }

    #[inline(always)]
    fn check(value: &O, _: u32, check: &mut Check) -> Option<u32> {
        if check.finds_placeholder(Self::id(value, 0), 0) {
            return Some(0);
        }
        if value.check_member(check) { Some(value.field_number()) } else { None }
    }
}

impl<'de, O: DecodeOneof<'de> + Message> DecodeField<'de, O> for Whole {
    /// An enum that must have a member waits for it as field number 0.
    #[inline(always)]
    fn decode<A: Memory>(value: &mut O, _: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        let id = Self::id(value, 0);
        let awaited = const { <Self as EncodeField<O>>::HAS_PLACEHOLDER } && cx.awaits(id);
        let mut holder = Sole { value, vacant: awaited };
        O::decode_member::<A>(&mut holder, at, cx);
        if awaited && !holder.vacant {
            cx.saw(id);
        }
    }

    #[inline]
    fn merge_from<A: Memory>(value: &mut O, _: u32, other: &O, how: &Merging<'de, '_, A>) {
        if !how.is_placeholder(Self::id(other, 0)) {
            O::merge_from_member::<A>(&mut Sole { value, vacant: how.fresh }, other, how);
        }
    }
}
