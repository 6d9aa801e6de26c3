//! Map fields. On the wire a map is a list of entries: messages with a key as field 1 and a value as field 2.

use super::encoding::{As, Keyed, Plain};
use super::map_order::{SHORT_RUN, sort_long};
use super::{
    AsField, AsValue, Check, Compound, DecodeField, DecodeValue, Element, Empty, EncodeField, EncodeValue, Heap, Memory,
};
use crate::raw::arena::Arena;
use crate::raw::budget::Budget;
use crate::wire::context::Context;
use crate::wire::error::DecodeErrorKind;
use crate::wire::reader::{Cursor, Reader};
use crate::wire::sink::{Sink, Tag};
use crate::wire::{WireType, skip};
use alloc::{collections::BTreeMap, vec::Vec};
use core::{fmt, marker::PhantomData, ops::RangeInclusive};

/// A key as protobuf sees it, for sorting and for error messages.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Key<'a> {
    /// A `bool`.
    Bool(bool),
    /// An integer.
    Number(i128),
    /// A string.
    Text(&'a str),
}

impl fmt::Debug for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => flag.fmt(f),
            // Formatting 128 bits would add a function to every program.
            Self::Number(number @ 0..) => (*number as u64).fmt(f),
            Self::Number(number) => (*number as i64).fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The codec of a type that can be a map's key.
pub trait KeyCodec<T> {
    /// Whether the type's own `Ord` is the order of its [`Key`]s.
    const ORDERED_AS_KEYS: bool = true;

    /// What protobuf sees of `value`.
    fn key(value: &T) -> Key<'_>;
}

/// The bound on a type parameter that is a map's key.
pub trait MapKey<E = As<Plain>>: AsValue<E, Codec: Empty<Self> + KeyCodec<Self>> {}

impl<E, T: AsValue<E, Codec: Empty<T> + KeyCodec<T>>> MapKey<E> for T {}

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
    /// The same, from the last; or in any order, if the map's order means nothing.
    fn entries_backwards(&self) -> impl Iterator<Item = (&Self::Key, &Self::Value)>;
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
    /// Removes all entries, and keeps what memory is likely to serve again.
    fn recycle(&mut self) {
        *self = Self::default();
    }
    /// Puts each of `entries`, in their order.
    fn put_all<KC: KeyCodec<Self::Key>>(&mut self, entries: Vec<(Self::Key, Self::Value)>);
    /// Prepares an empty map for `count` entries, if `memory` has the room. Tells whether it is quicker to gather them for
    /// [`put_all`](Self::put_all) than to put each.
    fn prepare(&mut self, count: usize, memory: &mut Budget) -> Option<bool>;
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

    fn entries_backwards(&self) -> impl Iterator<Item = (&K, &V)> {
        self.iter().rev()
    }

    fn lookup(&self, key: &K) -> Option<&V> {
        self.get(key)
    }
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

    fn put_all<KC: KeyCodec<K>>(&mut self, mut entries: Vec<(K, V)>) {
        if !self.is_empty() || !SORTED_FIRST.contains(&entries.len()) {
            return self.extend(entries);
        }
        let mut order: Vec<_> = (0..entries.len() as u128).collect();
        sort_long::<K, V, KC>(&mut entries, &mut order);
        *self = Self::from_iter(entries);
    }

    #[inline]
    fn prepare(&mut self, count: usize, memory: &mut Budget) -> Option<bool> {
        // The first entry allocates a node of eleven.
        memory.spend(11, size_of::<(K, V)>()).then(|| SORTED_FIRST.contains(&count))
    }
}

/// Implements the map traits for a hash map with the standard one's methods.
#[cfg(any(feature = "std", feature = "indexmap"))]
macro_rules! hash_map {
    ($map:ident, remove: $remove:ident, backwards: $($backwards:ident).+) => {
        impl<K: Eq + core::hash::Hash, V, S: core::hash::BuildHasher + Default> $crate::field::map::Map for $map<K, V, S> {
            type Key = K;
            type Value = V;
            type Memory = $crate::field::Heap;

            fn count(&self) -> usize {
                self.len()
            }

            fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
                self.iter()
            }

            fn entries_backwards(&self) -> impl Iterator<Item = (&K, &V)> {
                self$(.$backwards())+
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
            fn recycle(&mut self) {
                // Clearing takes time for the whole table, which one large message must not leave to all later ones.
                if self.capacity() <= 4 * self.len() + 16 { self.clear() } else { *self = Self::default() }
            }

            fn put_all<KC: $crate::field::map::KeyCodec<K>>(&mut self, entries: alloc::vec::Vec<(K, V)>) {
                self.extend(entries);
            }

            #[inline]
            fn prepare(&mut self, count: usize, memory: &mut $crate::raw::budget::Budget) -> Option<bool> {
                memory.spend(count.max(4), size_of::<(K, V)>()).then(|| self.reserve(count)).map(|()| false)
            }
        }
    };
}

#[cfg(feature = "indexmap")]
pub(crate) use hash_map;

#[cfg(feature = "std")]
use std::collections::HashMap;
#[cfg(feature = "std")]
hash_map!(HashMap, remove: remove, backwards: iter);

/// The codec of a map in memory `M` whose keys and values have codecs `KC` and `VC`. With other parameters, it is also
/// the shape.
pub struct MapField<KC, VC, M>(PhantomData<(KC, VC, M)>);

#[diagnostic::do_not_recommend]
impl<E, M: Map<Key: MapKey, Value: Element<E>>> AsField<E, Compound<MapField<(), (), ()>>> for M {
    type Codec = MapField<<M::Key as AsValue>::Codec, <M::Value as AsValue<E>>::Codec, M::Memory>;
}

#[diagnostic::do_not_recommend]
impl<K, E, M: Map<Key: MapKey<K>, Value: Element<E>>> AsField<Keyed<K, E>, Compound<MapField<K, (), Heap>>> for M {
    type Codec = MapField<<M::Key as AsValue<K>>::Codec, <M::Value as AsValue<E>>::Codec, M::Memory>;
}

#[inline(never)]
fn encode_entries<'a, M: Map, KC: EncodeValue<M::Key> + KeyCodec<M::Key>, VC: EncodeValue<M::Value>, W: Sink<'a>>(
    map: &'a M,
    tag: Tag,
    at: W::At,
    w: &mut W,
) -> W::At {
    let sort = !M::SORTED && w.is_deterministic();
    let put = |at, (key, value)| {
        let mark = w.written(at);
        let at = VC::encode(value, Tag::new(2, VC::WIRE), at, w);
        let at = KC::encode(key, Tag::new(1, KC::WIRE), at, w);
        w.close(tag, mark, at)
    };
    if !M::SORTED && sort {
        let mut entries: Vec<_> = map.entries().collect();
        entries.sort_unstable_by(|a, b| KC::key(b.0).cmp(&KC::key(a.0)));
        return entries.into_iter().fold(at, put);
    }
    map.entries_backwards().fold(at, put)
}

impl<M: Map, KC: EncodeValue<M::Key> + KeyCodec<M::Key>, VC: EncodeValue<M::Value>, S> EncodeField<M>
    for MapField<KC, VC, S>
{
    const HOLDS_MESSAGES: bool = VC::IS_MESSAGE;
    const CHECKED: bool = VC::CHECKED;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty() -> M {
        M::default()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_present(field: &M) -> bool {
        field.count() > 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'a, W: Sink<'a>>(field: &'a M, number: u32, at: W::At, w: &mut W) -> W::At {
        if field.count() == 0 {
            at
        } else {
            encode_entries::<M, KC, VC, W>(field, Tag::new(number, WireType::Len), at, w)
        }
    }

    #[inline]
    fn check(field: &M, number: u32, check: &mut Check) -> Option<u32> {
        let (key, _) = field.entries().find(|(_, value)| VC::check(value, check))?;
        check.path.element(&KC::key(key));
        Some(number)
    }
}

/// Decodes the keys `K` of a map.
pub trait DecodeKey<'de, K>: DecodeValue<'de, K> + Empty<K> + KeyCodec<K> {}

impl<'de, K, C: DecodeValue<'de, K> + Empty<K> + KeyCodec<K>> DecodeKey<'de, K> for C {}

/// Decodes the entry at `r` of the map field `number`, and hands it to `put`, unless it has to be set aside.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_entry<'de, A: Memory, K, V, KC: DecodeKey<'de, K>, VC: DecodeValue<'de, V> + Empty<V>>(
    number: u32,
    r: Reader<'de>,
    cx: &mut Context<'de, '_>,
    put: impl FnOnce(K, V),
) -> Option<Reader<'de>> {
    let (body, rest) = r.delimited(cx)?;
    cx.descend(body)?;
    let (mut key, mut value, mut unlisted) = (None, None, false);
    let mut at = body.tag(0, cx);
    while !at.is_end() {
        if let Some(r) = at.enter(1, KC::WIRE) {
            at = KC::decode::<A>(&mut key, 1, r, cx)?.tag(0, cx);
        } else if at.enter(2, VC::WIRE).is_none() {
            at = skip::value(at.tag(), at.rest(), cx)?.tag(0, cx);
        }
        if let Some(r) = at.enter(2, VC::WIRE) {
            let unknown_enums = if VC::IS_CLOSED_ENUM { cx.unknown_enums() } else { 0 };
            let Some(next) = VC::decode_optional::<A>(&mut value, 2, r, cx) else {
                return failed_in_value(key.as_ref().map(KC::key), cx);
            };
            unlisted = VC::IS_CLOSED_ENUM && cx.truncate_unknown_enums(unknown_enums);
            at = next.tag(0, cx);
        }
    }
    cx.ascend();
    if unlisted {
        cx.hold_unknown_enum_entry(number, body.bytes());
    } else if value.is_none() && !VC::HAS_ZERO {
        cx.fail_with::<()>(DecodeErrorKind::MissingField, body, &"the entry has no value");
        return failed_in_value(key.as_ref().map(KC::key), cx);
    } else {
        put(key.unwrap_or_else(KC::empty), value.unwrap_or_else(VC::empty));
    }
    Some(rest)
}

#[cold]
#[inline(never)]
fn failed_in_value<'de>(key: Option<Key<'_>>, cx: &mut Context<'de, '_>) -> Option<Reader<'de>> {
    if let Some(key) = key {
        cx.path().element(&key);
    }
    None
}

#[inline(never)]
fn read_entries<
    'de,
    A: Memory,
    M: MapMut,
    KC: DecodeKey<'de, M::Key>,
    VC: DecodeValue<'de, M::Value> + Empty<M::Value>,
>(
    map: &mut M,
    number: u32,
    mut r: Reader<'de>,
    cx: &mut Context<'de, '_>,
) -> Option<Reader<'de>> {
    let (tag, size) = (WireType::Len.tag(number), size_of::<(M::Key, M::Value)>());
    let mut gathered = None;
    if map.count() == 0 {
        let count = skip::run_length(tag, WireType::Len, r);
        if map.prepare(count, &mut cx.memory).or_else(|| cx.overspent(r))? {
            cx.charge(count.saturating_mul(size), r)?;
            gathered = Some(Vec::with_capacity(count));
        }
    }
    loop {
        // A map is at least half full.
        cx.charge(2 * size, r)?;
        let rest = read_entry::<A, _, _, KC, VC>(number, r, cx, |key, value| match &mut gathered {
            Some(entries) => entries.push((key, value)),
            None => _ = map.put(key, value),
        })?;
        if let Some(next) = skip::past_tag(tag, rest) {
            r = next;
            continue;
        }
        if let Some(entries) = gathered {
            map.put_all::<KC>(entries);
        }
        return Some(rest);
    }
}

impl<'de, M: MapMut, KC: DecodeKey<'de, M::Key>, VC: DecodeValue<'de, M::Value> + Empty<M::Value>> DecodeField<'de, M>
    for MapField<KC, VC, Heap>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(field: &mut M, number: u32, at: &mut Cursor<'de>, cx: &mut Context<'de, '_>) {
        if let Some(r) = at.enter(number, WireType::Len) {
            let rest = read_entries::<A, M, KC, VC>(field, number, r, cx);
            at.resume(number, rest, VC::IS_CLOSED_ENUM, cx);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn trim(field: &mut M, _: usize) {
        field.recycle();
    }

    fn merge_from<A: Memory>(field: &mut M, other: &M, _: bool, arena: Option<&'de Arena>) {
        for (key, value) in other.entries() {
            field.put(KC::duplicate::<A>(key, arena), VC::duplicate::<A>(value, arena));
        }
    }
}
