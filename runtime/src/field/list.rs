//! Repeated fields: `Vec<T>`, and `&[T]` in the arena.
//!
//! A run of records with one tag is counted first, so that it is allocated once and decoded in place.

use super::encoding::{OfParameter, Unpacked};
use super::kind::NotByte;
use super::{
    AsField, AsValue, Check, Compound, DecodeField, DecodeValue, EncodeField, EncodeValue, Heap, Memory, arena_of,
};
use super::{Merging, check};
use crate::raw::arena::{Arena, Extending};
use crate::raw::budget::Budget;
use crate::raw::growth::make_room;
use crate::raw::place::{self, Tail};
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, Sink, Tag};
use crate::wire::{WireType, packed, skip};
use alloc::vec::Vec;
use core::{marker::PhantomData, mem::ManuallyDrop, ops::Deref};

/// A type that holds a repeated field.
pub trait List: Deref<Target = [Self::Item]> + AsRef<[Self::Item]> + Default {
    /// The type of its elements.
    type Item;
}

impl<T> List for Vec<T> {
    type Item = T;
}

impl<T> List for &[T] {
    type Item = T;
}

/// A list that can grow, with memory that lives for `'de`.
pub trait Growable<'de>: List {
    /// Its end, while it grows. The list has what was put there once this is dropped.
    type Tail<'s>: Tail<Self::Item>
    where
        Self: 's;

    /// Makes room for `extra` elements, if `memory` has the bytes. `copy` copies elements that cannot be moved.
    fn open<A: Memory>(
        &mut self,
        extra: usize,
        arena: Option<&'de Arena>,
        memory: &mut Budget,
        copy: impl Fn(&Self::Item) -> Self::Item + Copy,
    ) -> Option<Self::Tail<'_>>;

    /// The same list again, if that needs no copy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn share(&self) -> Option<Self> {
        None
    }

    /// The list, if it is a `Vec`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn as_vec(&mut self) -> Option<&mut Vec<Self::Item>> {
        None
    }
}

impl<'de, T> Growable<'de> for Vec<T> {
    type Tail<'s>
        = &'s mut Self
    where
        T: 's;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open<A: Memory>(
        &mut self,
        extra: usize,
        _: Option<&'de Arena>,
        memory: &mut Budget,
        _: impl Fn(&T) -> T + Copy,
    ) -> Option<&mut Self> {
        if make_room(self, extra, memory) { Some(self) } else { None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn as_vec(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

impl<'de: 'a, 'a, T> Growable<'de> for &'a [T] {
    type Tail<'s>
        = Extending<'s, 'a, T>
    where
        Self: 's;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open<A: Memory>(
        &mut self,
        extra: usize,
        arena: Option<&'de Arena>,
        memory: &mut Budget,
        copy: impl Fn(&T) -> T + Copy,
    ) -> Option<Extending<'_, 'a, T>> {
        arena_of::<A>(arena).extend(self, extra, memory, copy)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn share(&self) -> Option<Self> {
        Some(self)
    }
}

/// The codec of a list of values with codec `C`. With `()` for `C`, it is also the shape.
pub struct Repeated<C, const PACKED: bool>(PhantomData<C>);

#[diagnostic::do_not_recommend]
impl<E, L: List<Item = T>, T: AsValue<E, Codec: EncodeValue<T, Kind: NotByte>>> AsField<E, Compound<Repeated<(), true>>>
    for L
{
    type Codec = Repeated<<L::Item as AsValue<E>>::Codec, true>;
}

#[diagnostic::do_not_recommend]
impl<E, L: List<Item = T>, T: AsValue<E, Codec: EncodeValue<T, Kind: NotByte>>>
    AsField<Unpacked<E>, Compound<Repeated<(), false>>> for L
{
    type Codec = Repeated<<L::Item as AsValue<E>>::Codec, false>;
}

#[diagnostic::do_not_recommend]
impl<E, L: List<Item: AsValue<E>>> AsField<OfParameter<E>, Compound<OfParameter<()>>> for L {
    type Codec = Repeated<<L::Item as AsValue<E>>::Codec, true>;
}

#[diagnostic::do_not_recommend]
impl<E, L: List<Item: AsValue<E>>> AsField<Unpacked<OfParameter<E>>, OfParameter<Unpacked<()>>> for L {
    type Codec = Repeated<<L::Item as AsValue<E>>::Codec, false>;
}

/// Writes a list that is not empty. The length of a packed list of fixed-width numbers is known before it is written.
#[inline]
pub(crate) fn encode_list<'a, T, C: EncodeValue<T>, W: Sink<'a>, const PACKED: bool>(
    mut values: &'a [T],
    tag: Tag,
    mut at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    if const { PACKED && matches!(C::WIRE, WireType::Varint) } {
        let (mark, at) = w.open(tag, at);
        let at = C::encode_packed(values, at, w);
        return w.close(mark, at);
    } else if const { PACKED && C::WIRE.packs() } {
        let size = if matches!(C::WIRE, WireType::Fixed32) { 4 } else { 8 };
        let at = w.varint(tag, values.len() as u64 * size, at);
        return C::encode_packed(values, at, w);
    }
    while let [value, after @ ..] = values {
        (values, at) = (after, C::encode(value, tag, at, w));
    }
    at
}

impl<L: List, C: EncodeValue<L::Item>, const PACKED: bool> EncodeField<L> for Repeated<C, PACKED> {
    const SEARCHED: bool = C::SEARCHED;
    const CHECKED: bool = C::CHECKED;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> L {
        L::default()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(field: &L) -> bool {
        !field.is_empty()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(field: &'a L, number: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        let wire = const { if PACKED && C::WIRE.packs() { WireType::Len } else { C::WIRE } };
        match **field {
            [] => at,
            ref values => encode_list::<_, C, W, PACKED>(values, Tag::new(number, wire), at, w),
        }
    }

    #[inline]
    fn check(field: &L, number: u32, check: &mut Check) -> Option<u32> {
        find::<_, C>(field, 0, check).then_some(number)
    }
}

/// Whether `check` finds anything in the elements from `index` on.
pub(super) fn find<T, C: EncodeValue<T>>(values: &[T], mut index: usize, check: &mut Check) -> bool {
    // A plain loop: an iterator would be compiled once for each type of message.
    while index < values.len() {
        if C::check(&values[index], check) {
            check.path.element(&index);
            return true;
        }
        index += 1;
    }
    false
}

/// Fails if an element from `first` on, which was decoded from `r` on, holds a placeholder.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn complete<'de, T, C: EncodeValue<T>>(
    values: &[T],
    first: usize,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<()> {
    if const { C::CHECKED && C::IS_MESSAGE } && cx.may_have_placeholders(r) {
        return check::fail_if_missing(&|check: &mut Check| find::<T, C>(values, first, check), None, r, cx);
    }
    Some(())
}

/// The records with one tag that directly follow each other.
pub(super) struct Run<'de> {
    /// The next value.
    pub(super) r: Reader<'de>,
    tag: u32,
    /// How many values there are from that one on.
    pub(super) left: usize,
    /// The length of the list once it has them all.
    last: usize,
}

impl<'de> Run<'de> {
    /// The run that starts with the value at `r`, for a list that has `len` elements so far.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at(r: Reader<'de>, number: u32, wire: WireType, usual_len: Option<usize>, len: usize) -> Self {
        let tag = wire.tag(number);
        let left = match (wire, usual_len) {
            (WireType::Len, Some(usual_len)) if tag < 0x80 => skip::run_length_of_usual(tag as u8, usual_len, r),
            _ => skip::run_length(tag, wire, r),
        };
        Self { r, tag, left, last: len + left }
    }

    /// Moves on from a value whose decoding gave `rest`, and tells whether there is another.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn step(&mut self, rest: Option<Reader<'de>>, cx: &mut Context<'de, '_>) -> bool {
        let Some(rest) = rest else {
            cx.failed_at_index(self.last - self.left);
            return false;
        };
        self.left -= 1;
        match rest.split_at(skip::tag_len(self.tag)) {
            Some((_, next)) if self.left > 0 => self.r = next,
            _ => return false,
        }
        true
    }
}

/// Decodes the value at `r`, and the rest of its run.
#[inline]
pub(super) fn read_run<'de, A: Memory, L: Growable<'de>, C: DecodeValue<'de, L::Item>>(
    list: &mut L,
    number: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let (first, arena) = (list.len(), cx.arena);
    let mut run = Run::at(r, number, C::WIRE, C::USUAL_LEN, first);
    let copy = |value: &L::Item| C::duplicate::<A>(value, &Merging::replacing(arena));
    let Some(tail) = list.open::<A>(run.left, arena, &mut cx.memory, copy) else { return cx.overspent(r) };
    // With nothing to drop after a panic, the tail can stay in registers. A slice in an arena then stays as it was.
    let mut tail = ManuallyDrop::new(tail);
    let rest = loop {
        let rest = C::decode::<A>(&mut *tail, number, run.r, cx);
        if C::IS_CLOSED_ENUM && rest.is_none() {
            // An unlisted number is no element, so the run's own count would be too high.
            cx.failed_at_index(tail.count());
            break None;
        }
        if !run.step(rest, cx) {
            break rest;
        }
    };
    ManuallyDrop::into_inner(tail);
    if C::IS_MESSAGE && C::CHECKED && rest.is_some() && complete::<_, C>(list, first, r, cx).is_none() {
        return None;
    }
    rest
}

/// The same in a function of its own, for elements that are inlined into the loop and need all the registers.
#[inline(never)]
fn read_run_apart<'de, A: Memory, L: Growable<'de>, C: DecodeValue<'de, L::Item>>(
    list: &mut L,
    number: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    read_run::<A, L, C>(list, number, r, cx)
}

/// Decodes such a run over the `elements` from `index` on, for as long as both last. Gives the index that it got to.
#[inline(never)]
fn decode_run_in_place<'de, T, C: DecodeValue<'de, T>>(
    elements: &mut [T],
    mut index: usize,
    number: u32,
    mut r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> (usize, Option<Reader<'de>>) {
    let (first, start) = (index, r);
    loop {
        let Some(rest) = C::decode_in_place(&mut elements[index], number, r, cx) else {
            cx.failed_at_index(index);
            return (index + 1, None);
        };
        index += 1;
        match skip::past_tag(C::WIRE.tag(number), rest) {
            Some(next) if index < elements.len() => r = next,
            _ => return (index, complete::<T, C>(&elements[..index], first, start, cx).map(|()| rest)),
        }
    }
}

/// Decodes the packed list at `r`. Most lists come whole and are short, and for those the set-up is most of the work.
#[inline(never)]
pub(super) fn read_packed<'de, A: Memory, L: Growable<'de>, C: DecodeValue<'de, L::Item>>(
    list: &mut L,
    number: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    read_packed_inline::<A, L, C>(list, number, r, cx)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_packed_inline<'de, A: Memory, L: Growable<'de>, C: DecodeValue<'de, L::Item>>(
    list: &mut L,
    number: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    if const { C::READS_SHORT_LISTS }
        && list.is_empty()
        && let Some((short, rest)) = packed::Short::at(r, cx)
    {
        let arena = cx.arena;
        let copy = |value: &L::Item| C::duplicate::<A>(value, &Merging::replacing(arena));
        let Some(tail) = list.open::<A>(short.room(), arena, &mut cx.memory, copy) else { return cx.overspent(r) };
        let mut tail = ManuallyDrop::new(tail);
        C::read_short(short, &mut *tail);
        ManuallyDrop::into_inner(tail);
        return Some(rest);
    }
    read_any_packed::<A, L, C>(list, number, r, cx)
}

#[inline(never)]
fn read_any_packed<'de, A: Memory, L: Growable<'de>, C: DecodeValue<'de, L::Item>>(
    list: &mut L,
    number: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let (body, rest) = r.delimited(cx)?;
    let count = match C::WIRE {
        WireType::Fixed32 => body.len() / 4,
        WireType::Fixed64 => body.len() / 8,
        _ => packed::room_for(body),
    };
    let arena = cx.arena;
    let Some(mut tail) =
        list.open::<A>(count, arena, &mut cx.memory, |value| C::duplicate::<A>(value, &Merging::replacing(arena)))
    else {
        return cx.overspent(r);
    };
    let read = C::read_packed::<A>(&mut tail, number, body, cx);
    if read.is_none() {
        cx.failed_at_index(tail.count());
    }
    read.map(|()| rest)
}

/// Decodes records of a list from `r` on, packed or not, for a caller that has checked the `tag` before it.
#[cfg(feature = "reflect")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_records<'de, A: Memory, L: Growable<'de>, C: DecodeValue<'de, L::Item>>(
    list: &mut L,
    tag: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    if const { C::WIRE.packs() } && tag & 7 == WireType::Len as u32 {
        // Beside the allocator, a call is nothing.
        if A::HAS_ARENA {
            read_packed_inline::<A, L, C>(list, tag >> 3, r, cx)
        } else {
            read_packed::<A, L, C>(list, tag >> 3, r, cx)
        }
    } else {
        read_run::<A, L, C>(list, tag >> 3, r, cx)
    }
}

impl<'de, L: Growable<'de>, C: DecodeValue<'de, L::Item>, const PACKED: bool> DecodeField<'de, L>
    for Repeated<C, PACKED>
{
    const REUSES: bool = C::REUSES;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut L, number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        let rest = if const { C::WIRE.packs() }
            && let Some(r) = at.enter(number, WireType::Len)
        {
            read_packed::<A, L, C>(field, number, r, cx)
        } else if let Some(r) = at.enter(number, C::WIRE) {
            if const { C::IS_BOUNDED } {
                read_run_apart::<A, L, C>(field, number, r, cx)
            } else {
                read_run::<A, L, C>(field, number, r, cx)
            }
        } else {
            return;
        };
        at.resume(number, rest, C::IS_CLOSED_ENUM, cx);
    }

    /// `used` counts the elements that are new. Those after them are old, and are decoded over while they last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in_place(
        field: &mut L,
        used: &mut usize,
        number: u32,
        at: &mut Lookahead<'de>,
        cx: &mut Context<'de, '_>,
    ) {
        if let (Some(r), Some(list)) = (at.enter(number, C::WIRE), field.as_vec())
            && *used < list.len()
        {
            let rest;
            (*used, rest) = decode_run_in_place::<_, C>(list, *used, number, r, cx);
            at.resume(number, rest, false, cx);
        }
        if *used == field.len() {
            Self::decode::<Heap>(field, number, at, cx);
            *used = field.len();
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn trim(field: &mut L, used: usize, spare: &mut Budget) {
        if let Some(list) = field.as_vec() {
            list.truncate(used);
            if !spare.spend(list.capacity() - list.len(), size_of::<L::Item>()) {
                list.shrink_to_fit();
            }
        }
    }

    #[inline]
    fn merge_from<A: Memory>(field: &mut L, _: u32, other: &L, how: &Merging<'de, '_, A>) {
        match other.share() {
            Some(same) if field.is_empty() => *field = same,
            _ if other.is_empty() => {}
            _ => append_copies::<A, L, C>(field, other, how),
        }
    }
}

#[inline(never)]
fn append_copies<'de, A: Memory, L: Growable<'de>, C: DecodeValue<'de, L::Item>>(
    list: &mut L,
    values: &[L::Item],
    how: &Merging<'de, '_, A>,
) {
    let moved = |value: &L::Item| C::duplicate::<A>(value, &Merging::replacing(how.arena));
    if let Some(mut tail) = list.open::<A>(values.len(), how.arena, &mut Budget::unlimited(), moved) {
        place::extend(&mut tail, values.iter().map(|value| C::duplicate::<A>(value, how)));
    }
}
