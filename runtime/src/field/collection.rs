//! Repeated fields in any collection but a `Vec`, a slice or an array. A run of records is decoded as a `Vec`, which
//! the collection then takes in.

use super::list::{encode_list, read_packed, read_run};
use super::{Check, DecodeField, DecodeValue, EncodeField, EncodeValue, Memory, Merging, key};
use crate::raw::budget::Budget;
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::reader::Reader;
use crate::wire::sink::{Counter, End, Sink, Tag};
use crate::wire::{WireType, skip};
use alloc::collections::{BTreeSet, LinkedList, VecDeque};
use alloc::{borrow::Cow, boxed::Box, rc::Rc, sync::Arc, vec::Vec};
use core::{cell::Cell, marker::PhantomData, mem::needs_drop};

/// How a collection keeps its elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// In order, with room to grow.
    List,
    /// In order, in a block that is made anew to grow.
    Slice,
    /// With no two equal, in an order of its own.
    Set,
    /// With no two equal, in an order that means nothing.
    HashSet,
}

/// A type that holds a repeated field.
pub trait Collection: Default {
    /// The type of its elements.
    type Item;
    /// How it keeps them.
    const STORAGE: Storage;

    /// The number of elements.
    fn count(&self) -> usize;

    /// The elements, in its own order.
    fn elements(&self) -> impl Iterator<Item = &Self::Item>;

    /// The same, if they are in one block.
    #[inline]
    fn as_slice(&self) -> Option<&[Self::Item]> {
        None
    }

    /// About the bytes that it allocates for `extra` more elements, or `None` if it takes over their `Vec`.
    fn cost(&self, extra: usize) -> Option<usize>;

    /// Adds `items`. `copy` copies elements that it has and cannot move.
    fn append(&mut self, items: Vec<Self::Item>, copy: impl Fn(&Self::Item) -> Self::Item);
}

/// Implements [`Collection`] for a type with the usual methods. `this` is the collection in each expression.
macro_rules! collection {
    (
        [$($generics:tt)*] $type:ty, $storage:ident, |$this:ident, $extra:pat_param, $items:ident, $copy:pat_param|
        cost: $cost:expr, append: $append:expr $(, slice: $slice:expr)?
    ) => {
        impl<$($generics)*> $crate::field::collection::Collection for $type {
            type Item = T;
            const STORAGE: $crate::field::collection::Storage = $crate::field::collection::Storage::$storage;

            #[inline]
            fn count(&self) -> usize {
                self.len()
            }

            #[inline]
            fn elements(&self) -> impl Iterator<Item = &T> {
                self.iter()
            }

            $(#[inline]
            fn as_slice(&self) -> Option<&[T]> {
                let $this = self;
                $slice
            })?

            #[inline]
            fn cost(&self, $extra: usize) -> Option<usize> {
                let $this = self;
                $cost
            }

            #[inline]
            fn append(&mut self, $items: alloc::vec::Vec<T>, $copy: impl Fn(&T) -> T) {
                let $this = self;
                $append
            }
        }
    };
}

#[cfg(any(feature = "indexmap", feature = "smallvec"))]
pub(crate) use collection;

/// What a list with room for `capacity` elements allocates to hold `wanted`.
pub(crate) fn doubling_cost<T>(capacity: usize, wanted: usize) -> usize {
    if wanted <= capacity { 0 } else { wanted.max(2 * capacity).saturating_mul(size_of::<T>()) }
}

/// The same for a hash table whose elements take `size` bytes.
#[cfg(any(feature = "std", feature = "indexmap"))]
pub(crate) fn table_cost(capacity: usize, wanted: usize, size: usize) -> usize {
    if wanted <= capacity { 0 } else { super::map::table_size(wanted, size) }
}

collection!([T] VecDeque<T>, List, |this, extra, items, _|
    cost: (!this.is_empty()).then(|| doubling_cost::<T>(this.capacity(), this.len() + extra)),
    append: if this.is_empty() { *this = items.into() } else { this.extend(items) },
    slice: if let (all, []) = this.as_slices() { Some(all) } else { None });

collection!([T] LinkedList<T>, List, |_this, extra, items, _|
    cost: Some(extra.saturating_mul(size_of::<(usize, usize, T)>())),
    append: _this.extend(items));

collection!([T: Ord] BTreeSet<T>, Set, |this, extra, items, _|
    cost: Some(super::map::tree_size::<T>(this.is_empty(), extra)),
    append: if this.is_empty() && items.len() > 11 { *this = Self::from_iter(items) } else { this.extend(items) });

#[cfg(feature = "std")]
collection!([T: Eq + core::hash::Hash, S: core::hash::BuildHasher + Default] std::collections::HashSet<T, S>, HashSet,
|this, extra, items, _|
cost: Some(table_cost(this.capacity(), this.len() + extra, size_of::<T>())),
append: {
    this.reserve(items.len());
    items.into_iter().for_each(|item| _ = this.insert(item));
});

/// `first`, and then `second`.
fn joined<T>(mut first: Vec<T>, second: Vec<T>) -> Vec<T> {
    if first.is_empty() {
        return second;
    }
    first.reserve_exact(second.len());
    first.extend(second);
    first
}

collection!([T] Box<[T]>, Slice, |this, extra, items, _|
    cost: (!this.is_empty()).then(|| (this.len() + extra).saturating_mul(size_of::<T>())),
    append: *this = joined(core::mem::take(this).into(), items).into(),
    slice: Some(this));

collection!(['a, T: Clone] Cow<'a, [T]>, Slice, |this, extra, items, _|
    cost: (!this.is_empty()).then(|| (this.len() + extra).saturating_mul(size_of::<T>())),
    append: *this = joined(core::mem::take(this).into_owned(), items).into(),
    slice: Some(this));

macro_rules! shared_slices {
    ($($pointer:ident),*) => {$(
        collection!([T] $pointer<[T]>, Slice, |this, extra, items, copy|
            cost: Some((this.len() + extra).saturating_mul(size_of::<T>()).saturating_add(2 * size_of::<usize>())),
            append: *this = if this.is_empty() { items.into() } else { this.iter().map(copy).chain(items).collect() },
            slice: Some(this));
    )*};
}

shared_slices!(Arc, Rc);

/// Adds `items`, whose `Vec` was paid for, to `collection`. Gives `None` if `memory` lacks the bytes.
#[inline]
pub(crate) fn append<L: Collection, C: EncodeValue<L::Item>>(
    collection: &mut L,
    items: Vec<L::Item>,
    memory: &mut Budget,
    copy: impl Fn(&L::Item) -> L::Item,
) -> Option<()> {
    let cost = if items.is_empty() { Some(0) } else { collection.cost(items.len()) };
    if let Some(cost) = cost {
        memory.spend(1, cost).then_some(())?;
        memory.refund(items.capacity(), size_of::<L::Item>());
    }
    // A shared slice copies its old elements to grow. What they own is charged too, so that the time is bounded.
    let copied = Cell::new(0_usize);
    if !items.is_empty() {
        collection.append(items, |value| {
            if needs_drop::<L::Item>() {
                copied.set(copied.get().saturating_add(Counter::count(|at, w| C::encode(value, Tag::NONE, at, w))));
            }
            copy(value)
        });
    }
    memory.spend(1, copied.get()).then_some(())
}

/// The elements of a hash set, in the order of their keys.
pub(crate) fn sorted<L: Collection, C: EncodeValue<L::Item>>(collection: &L) -> Vec<&L::Item> {
    let mut elements: Vec<_> = collection.elements().collect();
    key::sort::<_, L::Item, C>(&mut elements, |element| *element);
    elements
}

/// The codec of a collection of values with codec `C`. With `()` for `C`, it is also the shape.
pub struct Collected<C, const PACKED: bool>(PhantomData<C>);

impl<C, const PACKED: bool> Collected<C, PACKED> {
    #[inline]
    fn encode_each<'a, T: 'a, W: Sink<'a>>(
        values: impl Iterator<Item = &'a T>,
        tag: Tag,
        at: End<W::At>,
        w: &mut W,
    ) -> End<W::At>
    where
        C: EncodeValue<T>,
    {
        if const { PACKED && C::WIRE.packs() } {
            let (mark, at) = w.open(tag, at);
            let at = values.fold(at, |at, value| C::encode(value, Tag::NONE, at, w));
            return w.close(mark, at);
        }
        values.fold(at, |at, value| C::encode(value, tag, at, w))
    }

    /// Decodes the run at `r`, which has this `tag`.
    #[inline(never)]
    fn decode_run<'de, A: Memory, L: Collection>(
        field: &mut L,
        tag: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>>
    where
        C: DecodeValue<'de, L::Item>,
    {
        let (is_slice, number, mut items) = (L::STORAGE == Storage::Slice, tag >> 3, Vec::new());
        if is_slice && cx.was_merged(r) {
            return skip::value(tag, r, cx);
        }
        let mut read = |tag, r, cx: &mut Context<'de, '_>| {
            if const { C::WIRE.packs() } && tag != C::WIRE.tag(number) {
                read_packed::<A, _, C>(&mut items, number, r, cx)
            } else {
                read_run::<A, _, C>(&mut items, number, r, cx)
            }
        };
        let rest = read(tag, r, cx)?;
        // A slice is copied each time that it grows, so a second run brings in all the rest.
        if is_slice && field.count() > 0 {
            for later in cx.take_later_elements(number, C::WIRE, rest)? {
                read(later.tag, later.value, cx)?;
            }
        }
        let how = Merging::<A>::replacing(cx.arena);
        append::<L, C>(field, items, &mut cx.memory, |value| C::duplicate(value, &how)).or_else(|| cx.overspent(r))?;
        Some(rest)
    }
}

impl<L: Collection, C: EncodeValue<L::Item>, const PACKED: bool> EncodeField<L> for Collected<C, PACKED> {
    // An empty `Rc<[T]>` has a block for its counts.
    const EMPTY_HEAP: usize = if matches!(L::STORAGE, Storage::Slice) { 2 * size_of::<usize>() } else { 0 };
    const SEARCHED: bool = C::SEARCHED;
    const CHECKED: bool = C::CHECKED;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> L {
        L::default()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(field: &L) -> bool {
        field.count() > 0
    }

    #[inline]
    fn encode<'a, W: Sink<'a>>(field: &'a L, number: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        let tag = Tag::new(number, const { if PACKED && C::WIRE.packs() { WireType::Len } else { C::WIRE } });
        if field.count() == 0 {
            at
        } else if let Some(values) = field.as_slice() {
            encode_list::<_, C, W, PACKED>(values, tag, at, w)
        } else if const { matches!(L::STORAGE, Storage::HashSet) } && w.is_deterministic() {
            Self::encode_each(sorted::<L, C>(field).into_iter(), tag, at, w)
        } else {
            Self::encode_each(field.elements(), tag, at, w)
        }
    }

    fn check(field: &L, number: u32, check: &mut Check) -> Option<u32> {
        let index = field.elements().position(|value| C::check(value, check))?;
        check.path.element(&index);
        Some(number)
    }
}

impl<'de, L: Collection, C: DecodeValue<'de, L::Item>, const PACKED: bool> DecodeField<'de, L>
    for Collected<C, PACKED>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut L, number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        let packed = if const { C::WIRE.packs() } { at.enter(number, WireType::Len) } else { None };
        if let Some(r) = packed.or_else(|| at.enter(number, C::WIRE)) {
            let rest = Self::decode_run::<A, L>(
                field,
                if packed.is_some() { WireType::Len } else { C::WIRE }.tag(number),
                r,
                cx,
            );
            at.resume(number, rest, C::IS_CLOSED_ENUM, cx);
        }
    }

    fn merge_from<A: Memory>(field: &mut L, _: u32, other: &L, how: &Merging<'de, '_, A>) {
        let items = other.elements().map(|value| C::duplicate(value, how)).collect();
        append::<L, C>(field, items, &mut Budget::unlimited(), |value| {
            C::duplicate::<A>(value, &Merging::replacing(how.arena))
        });
    }
}
