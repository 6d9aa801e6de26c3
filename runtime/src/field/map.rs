//! Map fields. On the wire a map is a list of entries: messages with a key as field 1 and a value as field 2.

use super::encoding::{Encoding, Keyed, OfParameter};
use super::key;
use super::list::Run;
use super::map_order::{SHORT_RUN, sort_long};
use super::{AsField, AsValue, Check, Compound, DecodeField, DecodeValue, EncodeField, EncodeValue, Heap, Memory};
use super::{Merging, check};
use crate::raw::budget::Budget;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind;
use crate::wire::lookahead::Lookahead;
use crate::wire::reader::Reader;
use crate::wire::sink::{End, Sink, Tag};
use crate::wire::{WireType, skip};
use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::{marker::PhantomData, ops::RangeInclusive};

/// A type that holds a map field.
pub trait Map: Default {
    /// The type of its keys.
    type Key;
    /// The type of its values.
    type Value;
    /// `Heap` if it is a [`MapMut`].
    type Memory;
    /// Whether it keeps its keys in ascending order.
    const SORTED: bool = false;

    /// The number of entries.
    fn count(&self) -> usize;
    /// The entries, in the map's own order.
    fn entries(&self) -> impl Iterator<Item = (&Self::Key, &Self::Value)>;
    /// The value for `key`.
    fn lookup(&self, key: &Self::Key) -> Option<&Self::Value>;
    /// The value for the key that `compare` finds equal, when no such key can be made because keys borrow.
    fn search(&self, compare: impl Fn(&Self::Key) -> core::cmp::Ordering) -> Option<&Self::Value> {
        self.entries().find(|(key, _)| compare(key).is_eq()).map(|(_, value)| value)
    }
}

/// A map that changes in place.
pub trait MapMut: Map<Memory = Heap> {
    /// Sets the value for `key`, and tells whether it had one.
    fn put(&mut self, key: Self::Key, value: Self::Value) -> bool;
    /// Removes the entry for `key`, keeping the order of the others.
    fn delete(&mut self, key: &Self::Key);
    /// The value for `key`.
    fn lookup_mut(&mut self, key: &Self::Key) -> Option<&mut Self::Value>;
    /// Removes all entries. It keeps memory that is likely to serve again, if `spare` has that many bytes.
    fn recycle(&mut self, _spare: &mut Budget) {
        *self = Self::default();
    }
    /// Makes room for `extra` more entries, or counts what they will allocate, and tells whether `memory` had the
    /// bytes.
    fn reserve(&mut self, extra: usize, memory: &mut Budget) -> bool;
    /// Whether it is quicker to gather `count` entries for [`put_all`](Self::put_all) than to put each.
    fn prefers_all(&self, _count: usize) -> bool {
        false
    }
    /// Puts each of `entries`, in their order, once there is room. Tells whether `memory` had what that takes besides.
    fn put_all<KC: EncodeValue<Self::Key>>(
        &mut self,
        entries: Vec<(Self::Key, Self::Value)>,
        memory: &mut Budget,
    ) -> bool;
}

impl<K: Ord, V> Map for BTreeMap<K, V> {
    type Key = K;
    type Value = V;
    type Memory = Heap;
    const SORTED: bool = true;

    fn count(&self) -> usize {
        self.len()
    }

    fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
        self.iter()
    }

    fn lookup(&self, key: &K) -> Option<&V> {
        self.get(key)
    }
}

/// About the bytes that a B-tree takes for `extra` more of `T`. Its first node is for eleven, and later ones are half
/// full.
pub(crate) fn tree_size<T>(is_empty: bool, extra: usize) -> usize {
    extra.saturating_mul(2).saturating_add(if is_empty { 11 } else { 0 }).saturating_mul(size_of::<T>() + 2)
}

/// For so many entries, a tree is built sooner from a sorted list.
const SORTED_FIRST: RangeInclusive<usize> = 4 * SHORT_RUN..=u32::MAX as usize;

impl<K: Ord, V> MapMut for BTreeMap<K, V> {
    #[inline]
    fn put(&mut self, key: K, value: V) -> bool {
        self.insert(key, value).is_some()
    }

    fn delete(&mut self, key: &K) {
        self.remove(key);
    }

    fn lookup_mut(&mut self, key: &K) -> Option<&mut V> {
        self.get_mut(key)
    }

    #[inline]
    fn reserve(&mut self, extra: usize, memory: &mut Budget) -> bool {
        memory.spend(1, tree_size::<(K, V)>(self.is_empty(), extra))
    }

    #[inline]
    fn prefers_all(&self, count: usize) -> bool {
        self.is_empty() && SORTED_FIRST.contains(&count)
    }

    fn put_all<KC: EncodeValue<K>>(&mut self, mut entries: Vec<(K, V)>, memory: &mut Budget) -> bool {
        if !self.prefers_all(entries.len()) {
            self.extend(entries);
        } else if entries.len().saturating_mul(size_of::<u128>()) <= memory.left() {
            let mut order: Vec<_> = (0..entries.len() as u128).collect();
            sort_long::<K, V, KC>(&mut entries, &mut order);
            drop(order);
            // Building a tree at once compiles a whole sort for each type of map, which a debug build is spared.
            #[cfg(debug_assertions)]
            self.extend(entries);
            #[cfg(not(debug_assertions))]
            {
                *self = Self::from_iter(entries);
            }
        } else {
            return false;
        }
        true
    }
}

/// The bytes of a hash table with room for `capacity` entries, each of which takes `size`.
#[cfg(any(feature = "std", feature = "indexmap"))]
pub(crate) fn table_size(capacity: usize, size: usize) -> usize {
    let buckets = match capacity {
        0 => return 0,
        1..4 => 4,
        4..8 => 8,
        _ => (capacity.saturating_mul(8) / 7).checked_next_power_of_two().unwrap_or(usize::MAX),
    };
    buckets.saturating_mul(size + 1).saturating_add(16)
}

/// Implements the map traits for a hash map with the standard one's methods.
#[cfg(any(feature = "std", feature = "indexmap"))]
macro_rules! hash_map {
    ($map:ident, extra: $extra:expr, remove: $remove:ident) => {
        impl<K: Eq + core::hash::Hash, V, S: core::hash::BuildHasher + Default> $crate::field::map::Map
            for $map<K, V, S>
        {
            type Key = K;
            type Value = V;
            type Memory = $crate::field::Heap;

            fn count(&self) -> usize {
                self.len()
            }

            fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
                self.iter()
            }

            fn lookup(&self, key: &K) -> Option<&V> {
                self.get(key)
            }
        }

        impl<K: Eq + core::hash::Hash, V, S: core::hash::BuildHasher + Default> $crate::field::map::MapMut
            for $map<K, V, S>
        {
            #[inline]
            fn put(&mut self, key: K, value: V) -> bool {
                self.insert(key, value).is_some()
            }

            fn delete(&mut self, key: &K) {
                self.$remove(key);
            }

            fn lookup_mut(&mut self, key: &K) -> Option<&mut V> {
                self.get_mut(key)
            }

            #[inline]
            fn recycle(&mut self, spare: &mut $crate::raw::budget::Budget) {
                // Clearing takes time for the whole table, which one large message must not leave to all later ones.
                if self.capacity() <= 4 * self.len() + 16 && spare.spend(self.capacity(), size_of::<(K, V)>()) {
                    self.clear();
                } else {
                    *self = Self::default();
                }
            }

            #[inline]
            fn reserve(&mut self, extra: usize, memory: &mut $crate::raw::budget::Budget) -> bool {
                let (capacity, wanted) = (self.capacity(), self.len().saturating_add(extra));
                if wanted > capacity {
                    // The old table is freed only once its entries are in the new one.
                    let size = |capacity| $crate::field::map::table_size(capacity, size_of::<(K, V)>() + $extra);
                    if !memory.spend(1, size(wanted)) {
                        return false;
                    }
                    $map::reserve(self, extra);
                    memory.refund(1, size(capacity));
                }
                true
            }

            fn put_all<KC: $crate::field::EncodeValue<K>>(
                &mut self,
                entries: alloc::vec::Vec<(K, V)>,
                _: &mut $crate::raw::budget::Budget,
            ) -> bool {
                self.extend(entries);
                true
            }
        }
    };
}

#[cfg(feature = "indexmap")]
pub(crate) use hash_map;

#[cfg(feature = "std")]
use std::collections::HashMap;
#[cfg(feature = "std")]
hash_map!(HashMap, extra: 0, remove: remove);

/// The codec of a map in memory `M` whose keys and values have codecs `KC` and `VC`. With other parameters, it is also
/// the shape.
pub struct MapField<KC, VC, M>(PhantomData<(KC, VC, M)>);

#[diagnostic::do_not_recommend]
impl<E: Encoding, M: Map<Key: AsValue<E::Key>, Value: AsValue<E>>> AsField<E, Compound<MapField<(), (), ()>>> for M {
    type Codec = MapField<<M::Key as AsValue<E::Key>>::Codec, <M::Value as AsValue<E>>::Codec, M::Memory>;
}

#[diagnostic::do_not_recommend]
impl<E, M: Map + AsField<E, Compound<MapField<(), (), ()>>>>
    AsField<OfParameter<E>, Compound<OfParameter<MapField<(), (), ()>>>> for M
{
    type Codec = M::Codec;
}

#[diagnostic::do_not_recommend]
impl<K, E, M: Map<Key: AsValue<K>, Value: AsValue<E>>> AsField<Keyed<K, E>, Compound<MapField<K, (), Heap>>> for M {
    type Codec = MapField<<M::Key as AsValue<K>>::Codec, <M::Value as AsValue<E>>::Codec, M::Memory>;
}

#[inline(never)]
fn encode_entries<'a, M: Map, KC: EncodeValue<M::Key>, VC: EncodeValue<M::Value>, W: Sink<'a>>(
    map: &'a M,
    tag: Tag,
    at: End<W::At>,
    w: &mut W,
) -> End<W::At> {
    let sort = !M::SORTED && w.is_deterministic();
    let put = |at, (key, value)| {
        let (mark, at) = w.open(tag, at);
        let at = KC::encode(key, Tag::new(1, KC::WIRE), at, w);
        let at = VC::encode(value, Tag::new(2, VC::WIRE), at, w);
        w.close(mark, at)
    };
    if !M::SORTED && sort {
        let mut entries: Vec<_> = map.entries().collect();
        key::sort::<_, M::Key, KC>(&mut entries, |entry| entry.0);
        return entries.into_iter().fold(at, put);
    }
    map.entries().fold(at, put)
}

impl<M: Map, KC: EncodeValue<M::Key>, VC: EncodeValue<M::Value>, S> EncodeField<M> for MapField<KC, VC, S> {
    const SEARCHED: bool = KC::SEARCHED || VC::SEARCHED;
    const CHECKED: bool = KC::CHECKED || VC::CHECKED;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> M {
        M::default()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(field: &M) -> bool {
        field.count() > 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(field: &'a M, number: u32, at: End<W::At>, w: &mut W) -> End<W::At> {
        if field.count() == 0 {
            at
        } else {
            encode_entries::<M, KC, VC, W>(field, Tag::new(number, WireType::Len), at, w)
        }
    }

    #[inline]
    fn check(field: &M, number: u32, check: &mut Check) -> Option<u32> {
        let (key, _) = field.entries().find(|(key, value)| KC::check(key, check) || VC::check(value, check))?;
        if let Some(key) = KC::owned_key(key) {
            check.path.element(&key);
        }
        Some(number)
    }
}

/// Decodes the entry at `r` of the map field `number`, and hands it to `put`, unless it has to be set aside.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_entry<'de, A: Memory, K, V, KC: DecodeValue<'de, K>, VC: DecodeValue<'de, V>>(
    number: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
    put: impl FnOnce(K, V),
) -> Option<Reader<'de>> {
    let (body, rest) = r.delimited(cx)?;
    cx.descend_into(size_of::<V>(), body)?;
    let (mut key, mut value, mut unlisted) = (None, None, false);
    let (mut at, mut has_unlisted_key) = (body.tag(0, cx), false);
    while !at.is_end() {
        if let Some(r) = at.enter(1, KC::WIRE) {
            let held = if KC::IS_CLOSED_ENUM { cx.unknown_enums() } else { 0 };
            at = KC::decode_optional::<A>(&mut key, 1, r, cx)?.tag(0, cx);
            has_unlisted_key = KC::IS_CLOSED_ENUM && cx.truncate_unknown_enums(held);
        } else if at.enter(2, VC::WIRE).is_none() {
            at = skip::value(at.tag(), at.rest(), cx)?.tag(0, cx);
        }
        if let Some(r) = at.enter(2, VC::WIRE) {
            let unknown_enums = if VC::IS_CLOSED_ENUM { cx.unknown_enums() } else { 0 };
            let Some(next) = VC::decode_optional::<A>(&mut value, 2, r, cx) else {
                return failed_in_value(key.as_ref().and_then(KC::owned_key), cx);
            };
            unlisted = VC::IS_CLOSED_ENUM && cx.truncate_unknown_enums(unknown_enums);
            at = next.tag(0, cx);
        }
    }
    cx.ascend();
    if unlisted || has_unlisted_key {
        cx.hold_unknown_enum_entry(number, body.bytes());
        return Some(rest);
    }
    if key.is_none() || value.is_none() {
        cx.charge(KC::ZERO_HEAP + VC::ZERO_HEAP, body)?;
        (key, value) = (key.or_else(|| KC::zero(cx.arena)), value.or_else(|| VC::zero(cx.arena)));
    }
    let Some(own_key) = &key else { return cx.fail_with(DecodeErrorKind::MissingField, body, &"the entry has no key") };

    let is_complete = match &value {
        Some(value) if const { KC::IS_MESSAGE || VC::IS_MESSAGE && VC::CHECKED } && cx.may_have_placeholders(body) => {
            check::fail_if_missing(
                &|check: &mut Check| KC::check(own_key, check) || VC::check(value, check),
                None,
                body,
                cx,
            )
        }
        Some(_) => Some(()),
        None => cx.fail_with(DecodeErrorKind::MissingField, body, &"the entry has no value"),
    };
    if is_complete.is_none() {
        return failed_in_value(KC::owned_key(own_key), cx);
    }
    if let (Some(key), Some(value)) = (key, value) {
        put(key, value);
    }
    Some(rest)
}

#[cold]
#[inline(never)]
fn failed_in_value<'de>(key: Option<key::Key<String>>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
    if let Some(key) = key {
        cx.path().element(&key);
    }
    None
}

#[inline(never)]
fn read_entries<'de, A: Memory, M: MapMut, KC: DecodeValue<'de, M::Key>, VC: DecodeValue<'de, M::Value>>(
    map: &mut M,
    number: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let (mut run, size) = (Run::at(r, number, WireType::Len, None, 0), size_of::<(M::Key, M::Value)>());
    let (count, mut gathered) = (run.left, None);
    if !map.reserve(count, &mut cx.memory) {
        return cx.overspent(r);
    }
    if map.prefers_all(count) {
        cx.charge(count.saturating_mul(size), r)?;
        gathered = Some(Vec::with_capacity(count));
    }
    let rest = loop {
        let rest = read_entry::<A, _, _, KC, VC>(number, run.r, cx, |key, value| match &mut gathered {
            Some(entries) => entries.push((key, value)),
            None => _ = map.put(key, value),
        })?;
        if !run.step(Some(rest), cx) {
            break rest;
        }
    };
    if let Some(entries) = gathered {
        if !map.put_all::<KC>(entries, &mut cx.memory) {
            return cx.overspent(r);
        }
        cx.memory.refund(count, size);
    }
    Some(rest)
}

impl<'de, M: MapMut, KC: DecodeValue<'de, M::Key>, VC: DecodeValue<'de, M::Value>> DecodeField<'de, M>
    for MapField<KC, VC, Heap>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut M, number: u32, at: &mut Lookahead<'de>, cx: &mut Context<'de, '_>) {
        if let Some(r) = at.enter(number, WireType::Len) {
            let rest = read_entries::<A, M, KC, VC>(field, number, r, cx);
            at.resume(number, rest, KC::IS_CLOSED_ENUM || VC::IS_CLOSED_ENUM, cx);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn trim(field: &mut M, _: usize, spare: &mut Budget) {
        field.recycle(spare);
    }

    fn merge_from<A: Memory>(field: &mut M, _: u32, other: &M, how: &Merging<'de, '_, A>) {
        for (key, value) in other.entries() {
            field.put(KC::duplicate::<A>(key, how), VC::duplicate::<A>(value, how));
        }
    }
}
