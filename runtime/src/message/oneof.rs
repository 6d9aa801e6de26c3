//! Oneofs, and enums that are whole messages.

use crate::field::singular::reread;
use crate::field::{Check, Codec, DecodeCodec, DecodeField, FieldCodec, Heap, Memory};
use crate::message::api::Message;
use crate::message::outline::{Outline, Undeclared};
use crate::wire::MAX_FIELD_NUMBER;
use crate::wire::arena::Arena;
use crate::wire::context::Context;
use crate::wire::place::{Place, Slot};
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
    fn check_member(&self, check: &mut Check) -> bool;

    /// The unknown variant of an enum that is a whole message, with nothing in it.
    #[doc(hidden)]
    #[inline(always)]
    fn vacant() -> Option<Self> {
        None
    }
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
            Some(oneof) if LOW == 0 || (LOW <= oneof.field_number() && oneof.field_number() <= HIGH) => Some(oneof),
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

impl<O: Oneof, const LOW: u32, const HIGH: u32> FieldCodec<Option<O>> for Members<O, LOW, HIGH> {
    const HOLDS_MESSAGES: bool = true;
    const WIDTH: usize = O::MEMBERS.count_below(HIGH + 1) - Self::BEFORE;

    fn empty() -> Option<O> {
        None
    }

    #[inline(always)]
    fn is_present(field: &Option<O>) -> bool {
        Self::among(field).is_some()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<'a, W: Sink<'a>>(field: &'a Option<O>, _: u32, at: W::At, w: &mut W) -> W::At {
        match Self::among(field) {
            Some(oneof) => oneof.put_member(at, w),
            None => at,
        }
    }

    #[inline]
    fn check(field: &Option<O>, _: u32, check: &mut Check) -> Option<u32> {
        match Self::among(field) {
            Some(oneof) if oneof.check_member(check) => Some(oneof.field_number()),
            _ => None,
        }
    }
}

impl<'de, O: DecodeOneof<'de>> DecodeField<'de, Option<O>> for Members<O> {
    const REUSES: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take<A: Memory>(field: &mut Option<O>, _: u32, at: &mut Cursor<'de>, cx: &mut Context<'de, '_>) {
        O::take_member::<A>(field, at, cx);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn retake(field: &mut Option<O>, used: &mut usize, _: u32, at: &mut Cursor<'de>, cx: &mut Context<'de, '_>) {
        O::take_member::<Heap>(&mut Earlier { field, used }, at, cx);
    }

    #[inline]
    fn absorb<A: Memory>(field: &mut Option<O>, other: &Option<O>, _: bool, arena: Option<&'de Arena>) {
        if let Some(other) = other {
            O::absorb_member::<A>(field, other, arena);
        }
    }
}

/// Where a oneof lives.
pub trait Holder<O>: Place<O> {
    /// The member that is set.
    fn current(&mut self) -> Option<&mut O>;

    /// If the member that `within` finds is an earlier message's, takes the record at `at` over it and says so.
    #[inline(always)]
    fn reread<'de, T, C: DecodeCodec<'de, T>>(
        &mut self,
        _within: fn(&mut O) -> Option<&mut T>,
        _number: u32,
        _at: &mut Cursor<'de>,
        _cx: &mut Context<'de, '_>,
    ) -> bool {
        false
    }
}

impl<O> Holder<O> for Option<O> {
    #[inline(always)]
    fn current(&mut self) -> Option<&mut O> {
        self.as_mut()
    }
}

/// A oneof that holds a member of an earlier message, if any, for as long as `used` is zero.
struct Earlier<'s, O> {
    field: &'s mut Option<O>,
    used: &'s mut usize,
}

impl<O> Place<O> for Earlier<'_, O> {
    #[inline(always)]
    fn put(&mut self, value: O) -> &mut O {
        self.put_with(|| value)
    }

    #[inline(always)]
    fn put_with(&mut self, make: impl FnOnce() -> O) -> &mut O {
        *self.used = 1;
        self.field.put_with(make)
    }
}

impl<O> Holder<O> for Earlier<'_, O> {
    #[inline(always)]
    fn current(&mut self) -> Option<&mut O> {
        self.field.as_mut().filter(|_| *self.used != 0)
    }

    #[inline(always)]
    fn reread<'de, T, C: DecodeCodec<'de, T>>(
        &mut self,
        within: fn(&mut O) -> Option<&mut T>,
        number: u32,
        at: &mut Cursor<'de>,
        cx: &mut Context<'de, '_>,
    ) -> bool {
        let earlier = self.field.as_mut().filter(|_| C::REUSES && *self.used == 0).and_then(within);
        earlier.map(|value| reread::<T, C>(value, self.used, number, at, cx)).is_some()
    }
}

/// An enum that is a whole message. While it is `vacant`, its variant is only a placeholder.
pub(crate) struct Sole<'s, O> {
    /// The message.
    pub(crate) value: &'s mut O,
    /// Whether no member has been put in it.
    pub(crate) vacant: bool,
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

/// The codec of an enum that is a whole message, as the one entry in its own list of fields.
pub struct Whole;

impl Whole {
    /// This codec, for a list of fields.
    pub const CODEC: PhantomData<Self> = PhantomData;
}

impl<O: Oneof + Message> FieldCodec<O> for Whole {
    const HOLDS_MESSAGES: bool = true;
    const WIDTH: usize = O::MEMBERS.numbers.len();

    fn empty() -> O {
        O::empty()
    }

    #[inline(always)]
    fn is_present(_: &O) -> bool {
        true
    }

    #[inline(always)]
    fn put<'a, W: Sink<'a>>(value: &'a O, _: u32, at: W::At, w: &mut W) -> W::At {
        value.put_member(at, w)
    }

    #[inline]
    fn check(value: &O, _: u32, check: &mut Check) -> Option<u32> {
        if value.check_member(check) { Some(value.field_number()) } else { None }
    }
}

impl<'de, O: DecodeOneof<'de> + Message> DecodeField<'de, O> for Whole {
    /// An enum that must have a member waits for it as field number 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take<A: Memory>(value: &mut O, _: u32, at: &mut Cursor<'de>, cx: &mut Context<'de, '_>) {
        let needed = const { !matches!(O::MEMBERS.undeclared, Undeclared::Keep) };
        let mut holder = Sole { value, vacant: needed && cx.awaits(0) };
        O::take_member::<A>(&mut holder, at, cx);
        if needed && !holder.vacant {
            cx.saw(0);
        }
    }

    #[inline]
    fn absorb<A: Memory>(value: &mut O, other: &O, fresh: bool, arena: Option<&'de Arena>) {
        O::absorb_member::<A>(&mut Sole { value, vacant: fresh }, other, arena);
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let Member(wrap, within) = self.1;
        within(self.0.put_with(|| wrap(make()))).expect("the variant was just made")
    }
}

impl<H: Holder<O>, O, T> Slot<T> for Selecting<'_, H, O, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self) -> Option<&mut T> {
        self.1.within(self.0)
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

/// Whether a `required` field inside a member is not set.
#[inline]
pub fn check_member<T, C: Codec<T>>(_: PhantomData<C>, value: &T, check: &mut Check) -> bool {
    if const { C::IS_MESSAGE } { C::check(value, check) } else { false }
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
    if holder.reread::<T, C>(member.1, number, at, cx) {
        return;
    }
    let Some(r) = at.enter(number, C::WIRE) else { return };
    let rest = C::read_member::<A>(&mut Selecting(holder, member), number, r, cx);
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
