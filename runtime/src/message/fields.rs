//! A message's list of fields, and the walks over it that encode, decode, merge and check them.
//!
//! The derive writes the list twice, shared and mutable, as a tuple with an entry `(reference, number, codec)` for each
//! field, in number order. A long list is a tree of [`Halves`]. No list exists at run time: the walks are inlined, and
//! leave a straight line of code for each message. A oneof's entry has the number of its last member.

use crate::field::{Check, DecodeField, EncodeField, Heap, Memory, Merging};
use crate::raw::budget::Budget;
use crate::wire::bounded::{BoundedReader, add_lens};
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::sink::{End, MaxLen, Sink};
use core::marker::PhantomData;

/// An entry in a list of fields.
pub(crate) type Entry<R, C> = (R, u32, PhantomData<C>);

/// A tuple of entries. With a type of this module around it, a debug build compiles all the walks as one unit, and so
/// describes the messages' types once.
#[derive(Clone, Copy)]
pub struct Block<T>(pub T);

/// A tuple of mutable entries, and a function that lends the same fields of another message.
pub struct BlockMut<T, G>(pub T, pub G);

/// A list of shared references to fields.
pub trait Fields<'a>: Copy {
    /// How many field numbers it has.
    const WIDTH: usize;
    /// The most bytes that they take.
    const MAX_LEN: MaxLen = MaxLen::UNBOUNDED;
    /// What the types of the fields say of the whole list.
    const SUMMARY: Summary;

    /// Whether the input need have none of them.
    fn may_be_absent() -> bool;

    /// Passes each field that may hold a placeholder to `visitor`.
    fn visit_placeholders(self, visitor: &mut impl PlaceholderVisitor);

    /// Writes the fields that are present.
    fn encode<W: Sink<'a>>(self, at: End<W::At>, w: &mut W) -> End<W::At>;

    /// Whether any is present.
    fn has_any(self) -> bool;

    /// Whether one is `required` and not set.
    fn has_unset_required(self) -> bool;

    /// The number of the first that is or holds what `check` looks for.
    fn check(self, check: &mut Check) -> Option<u32>;
}

/// The constants of [`EncodeField`] for a whole list.
#[derive(Clone, Copy)]
pub struct Summary {
    /// Whether a search may find anything in them.
    pub searched: bool,

    /// Whether any must be present.
    pub must_be_present: bool,
    /// Whether any may start as a placeholder.
    pub has_placeholder: bool,
    /// The bytes that they allocate when they are empty.
    pub empty_heap: usize,
}

impl Summary {
    /// That of no fields.
    pub const NONE: Self = Self { searched: false, must_be_present: false, has_placeholder: false, empty_heap: 0 };

    /// That of the list which a function lends, whose type has no name.
    pub(crate) const fn of<'a, M, F: Fields<'a>>(_: fn(&'a M) -> F) -> Self {
        F::SUMMARY
    }

    const fn and(self, other: Self) -> Self {
        Self {
            searched: self.searched | other.searched,

            must_be_present: self.must_be_present | other.must_be_present,
            has_placeholder: self.has_placeholder | other.has_placeholder,
            empty_heap: self.empty_heap + other.empty_heap,
        }
    }
}

/// [`Fields::may_be_absent`] of the list that a function lends.
pub(crate) fn may_be_absent<'a, M, F: Fields<'a>>(_: fn(&'a M) -> F) -> bool {
    F::may_be_absent()
}

/// Takes the fields of a message that may hold placeholders.
pub trait PlaceholderVisitor {
    /// Takes field `number`, whose codec is `C`. An enum that is a whole message is its own field 0.
    fn visit<T, C: EncodeField<T>>(&mut self, field: &T, number: u32);
}

/// [`Fields::MAX_LEN`] of such a list.
pub(crate) const fn max_len<'a, M, F: Fields<'a>>(_: fn(&'a M) -> F) -> MaxLen {
    F::MAX_LEN
}

/// A list of mutable references to fields. `O` is a reference to another message of the same type.
pub trait FieldsMut<'de, O> {
    /// How many of its fields can decode over their earlier values.
    const REUSING: usize;
    /// Whether it has a oneof of several members.
    const HAS_ONEOF: bool = false;
    /// Whether all its fields have [`DecodeField::decode_bounded`].
    const IS_BOUNDED: bool = false;

    /// The sum of their [`DecodeField::USUAL_LEN`]s.
    const USUAL_LEN: Option<usize> = None;

    /// Gives each its part of `bytes`, and tells whether all had their usual form.
    fn decode_usual(self, _bytes: &[u8]) -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Lets each of those in turn take the next record.
    fn decode_bounded(self, _r: &mut BoundedReader<'de>)
    where
        Self: Sized,
    {
    }

    /// Its largest field number.
    fn last(&self) -> u32;

    /// Lets each field in turn take the record at `at`, if it is its own.
    fn decode<A: Memory>(self, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>);

    /// Lets the field whose number `at` is at take the record, and tells whether there is one outside the oneofs.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_one<A: Memory>(self, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) -> bool
    where
        Self: Sized,
    {
        self.decode::<A>(at, cx);
        true
    }

    /// Lets the oneofs look for a member at `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_oneofs<A: Memory>(self, _at: &mut Lookahead<'de>, _cx: &mut Context<'de, '_>)
    where
        Self: Sized,
    {
    }

    /// Empties the fields that cannot decode over their earlier values, and gives the number of the others.
    fn ready(self, spare: &mut Budget) -> usize;

    /// [`decode`](Self::decode) after that. `used` has a place for each of those others.
    fn decode_in_place(self, used: &mut [usize], at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>);

    /// Removes what is left of their earlier values.
    fn trim(self, used: &[usize], spare: &mut Budget);

    /// Merges in the same fields of `other`.
    fn merge_from<A: Memory>(self, other: O, how: &Merging<'de, '_, A>);
}

/// [`FieldsMut::IS_BOUNDED`] of the list that a function lends.
pub(crate) const fn are_bounded<'a, 'de, M, F: FieldsMut<'de, &'a M>>(_: fn(&'a mut M) -> F) -> bool {
    F::IS_BOUNDED
}

/// [`FieldsMut::HAS_ONEOF`] of such a list.
pub(crate) const fn has_oneof<'a, 'de, M, F: FieldsMut<'de, &'a M>>(_: fn(&'a mut M) -> F) -> bool {
    F::HAS_ONEOF
}

/// [`FieldsMut::USUAL_LEN`] of such a list.
pub(crate) const fn usual_len<'a, 'de, M, F: FieldsMut<'de, &'a M>>(_: fn(&'a mut M) -> F) -> Option<usize> {
    F::USUAL_LEN
}

/// Calls `$then!` for each length of tuple, with each entry's place and the names of its type and its codec.
macro_rules! for_each_tuple {
    ($then:ident) => {
        for_each_tuple!($then [] (0 T0 C0) (1 T1 C1) (2 T2 C2) (3 T3 C3) (4 T4 C4) (5 T5 C5) (6 T6 C6) (7 T7 C7)
            (8 T8 C8) (9 T9 C9) (10 T10 C10) (11 T11 C11));
    };
    ($then:ident [$($done:tt)*]) => {
        $then!($($done)*);
    };
    ($then:ident [$($done:tt)*] $next:tt $($rest:tt)*) => {
        $then!($($done)*);
        for_each_tuple!($then [$($done)* $next] $($rest)*);
    };
}

#[cfg(feature = "reflect")]
pub(crate) use for_each_tuple;

macro_rules! walks {
    ($(($place:tt $type:ident $codec:ident))*) => {
        #[allow(unused_variables, unused_mut, reason = "the empty list uses nothing")]
        impl<'a, $($type, $codec: EncodeField<$type>),*> Fields<'a> for Block<($(Entry<&'a $type, $codec>,)*)> {
            const WIDTH: usize = 0 $(+ $codec::WIDTH)*;
            const MAX_LEN: MaxLen = MaxLen::ZERO $(.and($codec::MAX_LEN))*;
            const SUMMARY: Summary = Summary {
                searched: false $(| $codec::SEARCHED)*,

                must_be_present: false $(| $codec::MUST_BE_PRESENT)*,
                has_placeholder: false $(| $codec::HAS_PLACEHOLDER)*,
                empty_heap: 0 $(+ $codec::EMPTY_HEAP)*,
            };

            fn may_be_absent() -> bool {
                true $(&& (const { !$codec::HAS_PLACEHOLDER } || $codec::may_be_absent()))*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn visit_placeholders(self, visitor: &mut impl PlaceholderVisitor) {
                $(
                    if $codec::HAS_PLACEHOLDER {
                        visitor.visit::<$type, $codec>(self.0.$place.0, self.0.$place.1);
                    }
                )*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode<W: Sink<'a>>(self, mut at: End<W::At>, w: &mut W) -> End<W::At> {
                $(at = $codec::encode(self.0.$place.0, self.0.$place.1, at, w);)*
                at
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn has_any(self) -> bool {
                false $(| $codec::is_present(self.0.$place.0))*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn has_unset_required(self) -> bool {
                false $(|| $codec::REQUIRED && !$codec::is_present(self.0.$place.0))*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn check(self, check: &mut Check) -> Option<u32> {
                $(
                    if $codec::CHECKED && let found @ Some(_) = $codec::check(self.0.$place.0, self.0.$place.1, check) {
                        return found;
                    }
                )*
                None
            }
        }

        #[allow(unused_variables, reason = "nothing follows the last entry")]
        impl<'a, 'de, O, G: FnOnce(O) -> ($(&'a $type,)*), $($type, $codec: DecodeField<'de, $type>),*> FieldsMut<'de, O>
            for BlockMut<($(Entry<&'a mut $type, $codec>,)*), G>
        {
            const REUSING: usize = 0 $(+ $codec::REUSES as usize)*;
            const HAS_ONEOF: bool = false $(| ($codec::WIDTH > 1))*;
            const IS_BOUNDED: bool = true $(& $codec::IS_BOUNDED)*;
            const USUAL_LEN: Option<usize> = {
                let len = Some(0);
                $(let len = add_lens(len, $codec::USUAL_LEN);)*
                len
            };

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_usual(self, bytes: &[u8]) -> bool {
                $(
                    let Some((own, bytes)) = bytes.split_at_checked($codec::USUAL_LEN.unwrap_or(0)) else { return false };
                    if !$codec::decode_usual(self.0.$place.0, self.0.$place.1, own) {
                        return false;
                    }
                )*
                true
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_bounded(self, r: &mut BoundedReader<'de>) {
                $($codec::decode_bounded(self.0.$place.0, self.0.$place.1, r);)*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn last(&self) -> u32 {
                0u32 $(.max(self.0.$place.1))*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode<A: Memory>(self, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
                $($codec::decode::<A>(self.0.$place.0, self.0.$place.1, at, cx);)*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_one<A: Memory>(self, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) -> bool {
                let number = at.number();
                $(
                    if number == self.0.$place.1 && $codec::WIDTH <= 1 {
                        $codec::decode::<A>(self.0.$place.0, self.0.$place.1, at, cx);
                        return true;
                    }
                )*
                false
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_oneofs<A: Memory>(self, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
                $(
                    if $codec::WIDTH > 1 {
                        $codec::decode::<A>(self.0.$place.0, self.0.$place.1, at, cx);
                    }
                )*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_in_place(self, used: &mut [usize], at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
                let next = 0;
                $(
                    if $codec::REUSES {
                        $codec::decode_in_place(self.0.$place.0, &mut used[next], self.0.$place.1, at, cx);
                    } else {
                        $codec::decode::<Heap>(self.0.$place.0, self.0.$place.1, at, cx);
                    }
                    let next = next + $codec::REUSES as usize;
                )*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn trim(self, used: &[usize], spare: &mut Budget) {
                let next = 0;
                $(
                    if $codec::REUSES {
                        $codec::trim(self.0.$place.0, used[next], spare);
                    }
                    let next = next + $codec::REUSES as usize;
                )*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn ready(self, spare: &mut Budget) -> usize {
                $(
                    if !$codec::REUSES {
                        $codec::trim(self.0.$place.0, 0, spare);
                    }
                )*
                <Self as FieldsMut<'de, O>>::REUSING
            }

            #[inline]
            fn merge_from<A: Memory>(self, other: O, how: &Merging<'de, '_, A>) {
                let others = self.1(other);
                $($codec::merge_from::<A>(self.0.$place.0, self.0.$place.1, others.$place, how);)*
            }
        }
    };
}

for_each_tuple!(walks);

/// Two lists, one after the other. Decoding steps over a whole half with one comparison.
#[derive(Clone, Copy)]
pub struct Halves<L, R>(pub L, pub R);

impl<'a, L: Fields<'a>, R: Fields<'a>> Fields<'a> for Halves<L, R> {
    const WIDTH: usize = L::WIDTH + R::WIDTH;
    const MAX_LEN: MaxLen = L::MAX_LEN.and(R::MAX_LEN);
    const SUMMARY: Summary = L::SUMMARY.and(R::SUMMARY);

    fn may_be_absent() -> bool {
        L::may_be_absent() && R::may_be_absent()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_placeholders(self, visitor: &mut impl PlaceholderVisitor) {
        self.0.visit_placeholders(visitor);
        self.1.visit_placeholders(visitor);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<W: Sink<'a>>(self, at: End<W::At>, w: &mut W) -> End<W::At> {
        let at = self.0.encode(at, w);
        self.1.encode(at, w)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_any(self) -> bool {
        self.0.has_any() | self.1.has_any()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_unset_required(self) -> bool {
        self.0.has_unset_required() || self.1.has_unset_required()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(self, check: &mut Check) -> Option<u32> {
        match self.0.check(check) {
            None => self.1.check(check),
            found => found,
        }
    }
}

impl<'de, O: Copy, L: FieldsMut<'de, O>, R: FieldsMut<'de, O>> FieldsMut<'de, O> for Halves<L, R> {
    const REUSING: usize = L::REUSING + R::REUSING;
    const HAS_ONEOF: bool = L::HAS_ONEOF | R::HAS_ONEOF;
    const IS_BOUNDED: bool = L::IS_BOUNDED & R::IS_BOUNDED;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_bounded(self, r: &mut BoundedReader<'de>) {
        self.0.decode_bounded(r);
        self.1.decode_bounded(r);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn last(&self) -> u32 {
        self.0.last().max(self.1.last())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(self, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        if at.is_at_most(self.0.last()) {
            self.0.decode::<A>(at, cx);
        }
        if at.is_at_most(self.1.last()) {
            self.1.decode::<A>(at, cx);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_one<A: Memory>(self, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) -> bool {
        self.0.decode_one::<A>(at, cx) || self.1.decode_one::<A>(at, cx)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_oneofs<A: Memory>(self, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        self.0.decode_oneofs::<A>(at, cx);
        self.1.decode_oneofs::<A>(at, cx);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place(self, used: &mut [usize], at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        if at.is_at_most(self.0.last()) {
            self.0.decode_in_place(used, at, cx);
        }
        if at.is_at_most(self.1.last()) {
            self.1.decode_in_place(&mut used[L::REUSING..], at, cx);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ready(self, spare: &mut Budget) -> usize {
        self.0.ready(spare) + self.1.ready(spare)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn trim(self, used: &[usize], spare: &mut Budget) {
        self.0.trim(used, spare);
        self.1.trim(&used[L::REUSING..], spare);
    }

    #[inline]
    fn merge_from<A: Memory>(self, other: O, how: &Merging<'de, '_, A>) {
        self.0.merge_from(other, how);
        self.1.merge_from(other, how);
    }
}

/// A block of a message with so many fields that few are likely to be set. One test steps over all of it.
#[derive(Clone, Copy)]
pub struct Sparse<F>(pub F);

impl<'a, F: Fields<'a>> Fields<'a> for Sparse<F> {
    const WIDTH: usize = F::WIDTH;
    const SUMMARY: Summary = F::SUMMARY;

    fn may_be_absent() -> bool {
        F::may_be_absent()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_placeholders(self, visitor: &mut impl PlaceholderVisitor) {
        self.0.visit_placeholders(visitor);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<W: Sink<'a>>(self, at: End<W::At>, w: &mut W) -> End<W::At> {
        if self.has_any() { self.0.encode(at, w) } else { at }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_any(self) -> bool {
        self.0.has_any()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_unset_required(self) -> bool {
        self.0.has_unset_required()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(self, check: &mut Check) -> Option<u32> {
        self.0.check(check)
    }
}
