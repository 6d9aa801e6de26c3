//! Oneofs, and enums that are whole messages.

use crate::field::singular::merge_again;
use crate::field::{Check, Codec, DecodeCodec, Memory};
use crate::message::outline::Outline;
use crate::wire::arena::Arena;
use crate::wire::context::Context;
use crate::wire::place::Place;
use crate::wire::reader::Cursor;
use crate::wire::sink::{Sink, Tag};
use alloc::boxed::Box;
use core::marker::PhantomData;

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

    /// The field number of the member that this is.
    fn field_number(&self) -> u32;

    #[doc(hidden)]
    fn put_member<'a, W: Sink<'a>>(&'a self, at: W::At, w: &mut W) -> W::At;

    #[doc(hidden)]
    fn check_member(&self, check: &mut Check);
}

/// Decodes and merges a oneof, from input that lives for `'de`.
pub trait DecodeOneof<'de>: Oneof {
    /// If `at` is at a member, decodes it and moves on.
    fn take_member<A: Memory>(holder: &mut impl Holder<Self>, at: &mut Cursor<'de>, cx: &mut Context<'de, '_>);

    /// Does what merging the encoding of `other` would do.
    fn absorb_member<A: Memory>(holder: &mut impl Holder<Self>, other: &Self, arena: Option<&'de Arena>);
}

/// The type of a `#[field(oneof(..))]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a `oneof` field",
    note = "write `Option<E>`, where the enum `E` derives `Oneof`"
)]
pub trait OneofField {
    /// The enum.
    type Oneof: Oneof;
    /// The same, as an argument for inference.
    const CODEC: PhantomData<Self::Oneof> = PhantomData;
}

impl<O: Oneof> OneofField for Option<O> {
    type Oneof = O;
}

/// The outline of a oneof, by inference.
pub const fn members<O: Oneof>(_: PhantomData<O>) -> &'static Outline {
    O::MEMBERS
}

/// Puts the member that is set, if its number is within `range`. Other fields may have numbers between the members'.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put_oneof<'a, O: Oneof, W: Sink<'a>>(
    _: PhantomData<O>,
    field: &'a Option<O>,
    range: Option<(u32, u32)>,
    at: W::At,
    w: &mut W,
) -> W::At {
    match field {
        Some(oneof) if range.is_none_or(|(low, high)| (low..=high).contains(&oneof.field_number())) => {
            oneof.put_member(at, w)
        }
        _ => at,
    }
}

/// Looks inside the member that is set for a `required` field that is not.
#[inline]
pub fn check_oneof<O: Oneof>(_: PhantomData<O>, field: &Option<O>, check: &mut Check) {
    if let Some(oneof) = field {
        oneof.check_member(check);
    }
}

/// [`DecodeOneof::take_member`] for a field.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn take_oneof<'de, A: Memory, O: DecodeOneof<'de>>(
    _: PhantomData<O>,
    field: &mut Option<O>,
    at: &mut Cursor<'de>,
    cx: &mut Context<'de, '_>,
) {
    O::take_member::<A>(field, at, cx);
}

/// [`DecodeOneof::absorb_member`] for a field.
#[inline]
pub fn absorb_oneof<'de, A: Memory, O: DecodeOneof<'de>>(
    _: PhantomData<O>,
    field: &mut Option<O>,
    other: &Option<O>,
    arena: Option<&'de Arena>,
) {
    if let Some(other) = other {
        O::absorb_member::<A>(field, other, arena);
    }
}

/// Where a oneof lives.
pub trait Holder<O>: Place<O> {
    /// The member that is set.
    fn current(&mut self) -> Option<&mut O>;
}

impl<O> Holder<O> for Option<O> {
    #[inline(always)]
    fn current(&mut self) -> Option<&mut O> {
        self.as_mut()
    }
}

/// An enum that is a whole message. While it is `vacant`, its variant is only a placeholder.
pub struct Sole<'s, O> {
    /// The message.
    pub value: &'s mut O,
    /// Whether no member has been put in it.
    pub vacant: bool,
}

impl<O> Place<O> for Sole<'_, O> {
    #[inline(always)]
    fn put(&mut self, value: O) -> &mut O {
        (*self.value, self.vacant) = (value, false);
        self.value
    }
}

impl<O> Holder<O> for Sole<'_, O> {
    #[inline(always)]
    fn current(&mut self) -> Option<&mut O> {
        (!self.vacant).then_some(self.value)
    }
}

/// Decodes a member into an enum that is a whole message. If it must have one, it waits for it as field number 0.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn take_sole<'de, A: Memory, O: DecodeOneof<'de>>(
    value: &mut O,
    needed: bool,
    at: &mut Cursor<'de>,
    cx: &mut Context<'de, '_>,
) {
    let mut holder = Sole { value, vacant: needed && cx.awaits(0) };
    O::take_member::<A>(&mut holder, at, cx);
    if needed && !holder.vacant {
        cx.saw(0);
    }
}

/// One variant of the oneof `O`, which holds a `T`: its constructor, and the way back.
pub struct Member<O, T>(pub fn(T) -> O, pub fn(&mut O) -> Option<&mut T>);

impl<O, T> Member<O, T> {
    /// The value, if this member is the one that is set.
    #[inline(always)]
    pub(crate) fn within<'h>(&self, holder: &'h mut impl Holder<O>) -> Option<&'h mut T>
    where
        O: 'h,
    {
        self.1(holder.current()?)
    }

    /// Makes this member the one that is set.
    #[inline(always)]
    pub(crate) fn set<'h>(&self, holder: &'h mut impl Holder<O>, value: T) -> &'h mut T
    where
        O: 'h,
    {
        self.1(holder.put(self.0(value))).expect("the variant was just made")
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
    fn put(&mut self, value: T) -> &mut T {
        self.1.set(self.0, value)
    }
}

/// Puts the member `number`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put_member<'a, T, C: Codec<T>, W: Sink<'a>>(
    _: PhantomData<C>,
    value: &'a T,
    number: u32,
    at: W::At,
    w: &mut W,
) -> W::At {
    C::put(value, Tag::new(number, C::WIRE), at, w)
}

/// Looks inside the member `number` for a `required` field that is not set.
#[inline]
pub fn check_member<T, C: Codec<T>>(_: PhantomData<C>, value: &T, number: u32, check: &mut Check) {
    if C::IS_MESSAGE {
        check.ends_in::<T, C>(value, number);
    }
}

/// If `at` is at the member `number`, with a wire type that fits, decodes it and moves on.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn take_member<'de, A: Memory, O, T, C: DecodeCodec<'de, T>>(
    _: PhantomData<C>,
    holder: &mut impl Holder<O>,
    member: Member<O, T>,
    number: u32,
    at: &mut Cursor<'de>,
    cx: &mut Context<'de, '_>,
) {
    let Some(r) = at.enter(number, C::WIRE) else { return };
    let rest = if C::IS_MESSAGE
        && let Some(value) = member.within(holder)
    {
        merge_again::<A, T, C>(value, number, r, cx)
    } else if !C::IS_MESSAGE {
        // Through a local, so that the code which reads the value needs no instance for this oneof.
        let mut value = None;
        let rest = C::read::<A>(&mut value, number, r, cx);
        if let Some(value) = value {
            member.set(holder, value);
        }
        rest
    } else {
        C::read::<A>(&mut Selecting(holder, member), number, r, cx)
    };
    at.resume(number, rest, C::CAN_STRAY, cx);
}

/// Merges `other` into its member, which becomes the one that is set.
#[inline]
pub fn absorb_member<'de, A: Memory, O, T, C: DecodeCodec<'de, T>>(
    _: PhantomData<C>,
    holder: &mut impl Holder<O>,
    member: Member<O, T>,
    other: &T,
    arena: Option<&'de Arena>,
) {
    match member.within(holder) {
        Some(value) => C::absorb::<A>(value, other, arena),
        None => _ = member.set(holder, C::duplicate::<A>(other, arena)),
    }
}

/// The empty message that a unit variant holds.
#[derive(crate::Message)]
#[message(no_builder)]
pub struct Unit;

impl Unit {
    /// One to lend. It has no size, so nothing is allocated.
    #[inline(always)]
    pub fn lend<'a>() -> &'a mut Self {
        Box::leak(Box::new(Self))
    }
}
