//! What generated code calls for each member of a oneof.

use super::Oneof;
use super::holder::Holder;
use crate::field::Merging;
use crate::field::{Check, DecodeValue, EncodeValue, Memory};
use crate::raw::place::{Place, Slot, not_stored};
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::sink::{End, Sink, Tag, Unreadable};
use alloc::boxed::Box;
use core::marker::PhantomData;

/// One variant of the oneof `O`, which holds a `T`: its constructor, and the way back.
pub struct Member<O, T>(pub fn(T) -> O, pub fn(&mut O) -> Option<&mut T>);

impl<O, T> Member<O, T> {
    /// The value, if this member is the one that is set.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn within<'h>(&self, holder: &'h mut impl Holder<O>) -> Option<&'h mut T>
    where
        O: 'h,
    {
        if let Some(oneof) = holder.current() { self.1(oneof) } else { None }
    }

    /// Makes this member the one that is set.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn set<'h>(&self, holder: &'h mut impl Holder<O>, value: T) -> &'h mut T
    where
        O: 'h,
    {
        let Some(value) = self.1(holder.store(self.0(value))) else { not_stored() };
        value
    }

    /// The value of this member, which is first set to `empty()` unless it is the one that is set.
    #[inline]
    pub fn get_or_insert(self, field: &mut Option<O>, empty: fn() -> T) -> &mut T {
        if self.within(field).is_none() {
            return self.set(field, empty());
        }
        self.within(field).expect("the variant was just seen")
    }
}

/// Makes a member the one that is set, when its value is put.
pub(crate) struct Selecting<'h, H, O, T>(pub(crate) &'h mut H, pub(crate) Member<O, T>);

impl<H: Holder<O>, O, T> Place<T> for Selecting<'_, H, O, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, value: T) -> &mut T {
        self.1.set(self.0, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let Member(wrap, within) = self.1;
        let Some(value) = within(self.0.store_with(|| wrap(make()))) else { not_stored() };
        value
    }
}

impl<H: Holder<O>, O, T> Slot<T> for Selecting<'_, H, O, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self) -> Option<&mut T> {
        self.1.within(self.0)
    }
}

/// Writes the member `number`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn encode_member<'a, T, C: EncodeValue<T>, W: Sink<'a>>(
    _: PhantomData<C>,
    value: &'a T,
    number: u32,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    C::encode(value, Tag::new(number, C::WIRE), at, w)
}

/// Whether a member is or holds what `check` looks for.
#[inline]
pub fn check_member<T, C: EncodeValue<T>>(_: PhantomData<C>, value: &T, check: &mut Check) -> bool {
    C::CHECKED && C::check(value, check)
}

/// If `at` is at the member `number`, with a wire type that fits, decodes it and moves on.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn decode_member<'de, A: Memory, O: Oneof, T, C: DecodeValue<'de, T>, H: Holder<O>>(
    _: PhantomData<C>,
    holder: &mut H,
    member: Member<O, T>,
    number: u32,
    at: &mut Lookahead<'de>,
    cx: &mut Context<'de, '_>,
) {
    if H::REUSES && holder.decode_in_place::<T, C>(member.1, number, at, cx) {
        return;
    }
    let Some(r) = at.enter(number, C::WIRE) else { return };
    if const { C::IS_MESSAGE } && member.within(holder).is_some() {
        cx.enter_member(r, is_member::<O>);
    }
    let rest = C::decode_member::<A>(&mut Selecting(holder, member), number, r, cx);
    at.resume(number, rest, C::IS_CLOSED_ENUM, cx);
}

fn is_member<O: Oneof>(number: u32) -> bool {
    O::MEMBERS.declares(number)
}

/// Merges `other` into its member, which becomes the one that is set.
#[inline]
pub fn merge_from_member<'de, A: Memory, O, T, C: DecodeValue<'de, T>>(
    _: PhantomData<C>,
    holder: &mut impl Holder<O>,
    member: Member<O, T>,
    other: &T,
    how: &Merging<'de, '_, A>,
) {
    match member.within(holder) {
        Some(value) => C::merge_from::<A>(value, other, how),
        None => _ = member.set(holder, C::duplicate::<A>(other, how)),
    }
}

/// Notes that a variant with `skip` is set, which cannot be written.
#[cold]
pub fn encode_skipped<'a, W: Sink<'a>>(at: End<W::At>, w: &mut W) -> End<W::At> {
    w.note(Unreadable::InvalidValue);
    at
}

/// Makes such a variant the one that is set.
#[inline]
pub fn set_skipped<O>(holder: &mut impl Holder<O>, variant: O) {
    holder.store(variant);
}

/// Whether `check` looks for such a variant, whose name is `name`.
#[cold]
pub fn check_skipped(name: &str, check: &mut Check) -> bool {
    check.values && check.refuse(&format_args!("the variant `{name}` has `skip`"))
}

/// The empty message that a unit variant holds.
#[derive(crate::Message)]
#[message(no_builder)]
pub struct Unit;

impl Unit {
    /// One to lend. It has no size, so nothing is allocated.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lend<'a>() -> &'a mut Self {
        Box::leak(Box::new(Self))
    }
}
