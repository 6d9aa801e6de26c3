//! The map of arena structs: an immutable slice of entries, sorted by key.
//!
//! When a map arrives in many runs, sorting it again for each would be quadratic. So runs stack up as *levels*, each
//! sorted, in which newer entries hide older ones. Levels of a like size are merged, which leaves at most log n of them
//! and makes the total work n log n. A map that arrives in one run, as nearly all do, has one level.

use super::list::Run;
use super::map::{Map, MapField, read_entry};
use super::map_order::{SHORT_RUN, is_ascending, sort_long, sort_short};
use super::{DecodeField, DecodeValue, EncodeValue, InArena, Memory, arena_of};
use super::{Merging, pointer::reserve};
use crate::raw::arena::Arena;
use crate::raw::budget::Budget;
use crate::raw::place::Place;
use crate::wire::WireType;
use crate::wire::context::Context;
use crate::wire::lookahead::Lookahead;
use crate::wire::reader::Reader;
use core::{borrow::Borrow, cmp::Ordering, fmt, hash::Hash, hash::Hasher, iter::FusedIterator};

/// A map field that borrows its entries: from an [`Arena`] when decoded, or from anywhere to be encoded.
///
/// It iterates in the order of its keys, and shows no key twice.
///
/// ```
/// use tagwire::MapRef;
///
/// let mut entries = [("b", 1), ("a", 2), ("b", 3)];
/// let map = MapRef::new(&mut entries);
/// assert_eq!(map.get("b"), Some(&3));
/// assert!(map.keys().eq(&["a", "b"]));
/// ```
pub struct MapRef<'a, K, V> {
    /// Strictly ascending.
    entries: &'a [(K, V)],
    older: Option<&'a Older<'a, K, V>>,
}

struct Older<'a, K, V> {
    map: MapRef<'a, K, V>,
    /// The number of distinct keys in `map` and the level above it.
    len: usize,
}

impl<'a, K, V> MapRef<'a, K, V> {
    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.older.map_or(self.entries.len(), |older| older.len)
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// From the newest to the oldest.
    fn levels(self) -> impl Iterator<Item = &'a [(K, V)]> {
        core::iter::successors(Some(self), |map| Some(map.older?.map)).map(|map| map.entries)
    }
}

impl<'a, K: Ord, V> MapRef<'a, K, V> {
    /// The map of `entries`, which it sorts in place. Of entries with one key, the last wins.
    ///
    /// Sorting a long slice that is out of order allocates.
    pub fn new(entries: &'a mut [(K, V)]) -> Self {
        if !is_ascending(entries) {
            entries.sort_by(|a, b| a.0.cmp(&b.0));
        }
        Self { entries: keep_last(entries), older: None }
    }

    /// The map of `entries`, if their keys are strictly ascending.
    pub fn from_sorted(entries: &'a [(K, V)]) -> Option<Self> {
        is_ascending(entries).then_some(Self { entries, older: None })
    }

    /// The value for `key`.
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&'a V>
    where
        K: Borrow<Q>,
    {
        self.find(|other| other.borrow().cmp(key))
    }

    fn find(&self, compare: impl Fn(&K) -> Ordering) -> Option<&'a V> {
        self.levels().find_map(|level| Some(&level[level.binary_search_by(|(key, _)| compare(key)).ok()?].1))
    }

    /// Whether there is a value for `key`.
    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.get(key).is_some()
    }

    /// The entries, in the order of their keys.
    #[inline]
    pub fn iter(&self) -> MapRefIter<'a, K, V> {
        MapRefIter { map: *self, left: self.len(), after: None, before: None }
    }

    /// The keys, in order.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &'a K> + use<'a, K, V> {
        self.iter().map(|(key, _)| key)
    }

    /// The values, in the order of their keys.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &'a V> + use<'a, K, V> {
        self.iter().map(|(_, value)| value)
    }

    /// This map with the strictly ascending `newer` on top. Gives `None` if `memory` runs out.
    pub(crate) fn with_level(
        self,
        mut newer: &'a [(K, V)],
        arena: &'a Arena,
        memory: &mut Budget,
        copy: impl Fn(&(K, V)) -> (K, V),
    ) -> Option<Self> {
        if newer.is_empty() {
            return Some(self);
        }
        let len = self.len() + newer.iter().filter(|(key, _)| !self.contains_key(key)).count();
        let mut below = Some(self).filter(|map| !map.is_empty());
        while let Some(map) = below.filter(|map| map.entries.len().ilog2() <= newer.len().ilog2()) {
            arena.reserve::<(K, V)>(map.entries.len() + newer.len(), memory).then_some(())?;
            let mut merged = arena.list(map.entries.len() + newer.len());
            let mut older = map.entries.iter().peekable();
            for entry in newer {
                while let Some(old) = older.next_if(|old| old.0 <= entry.0) {
                    if old.0 < entry.0 {
                        merged.store(copy(old));
                    }
                }
                merged.store(copy(entry));
            }
            older.for_each(|old| _ = merged.store(copy(old)));
            (newer, below) = (merged.finish(), map.older.map(|older| older.map));
        }
        arena.reserve::<Older<K, V>>(below.is_some().into(), memory).then_some(())?;
        Some(Self { entries: newer, older: below.map(|map| &*arena.alloc(Older { map, len })) })
    }
}

/// Moves the last of each stretch of equal keys to the front.
fn keep_last<K: Ord, V>(entries: &mut [(K, V)]) -> &[(K, V)] {
    let mut kept = 0;
    for index in 0..entries.len() {
        if entries.get(index + 1).is_none_or(|next| next.0 != entries[index].0) {
            entries.swap(kept, index);
            kept += 1;
        }
    }
    &entries[..kept]
}

/// Sorts `entries` and drops all but the last for each key, with no memory but the arena's.
#[inline(never)]
fn settle<'a, K: Ord, V, KC: EncodeValue<K>>(
    entries: &'a mut [(K, V)],
    arena: &Arena,
    memory: &mut Budget,
) -> Option<&'a [(K, V)]> {
    if entries.len() <= SHORT_RUN {
        sort_short(entries);
    } else {
        arena.reserve::<u128>(entries.len(), memory).then_some(())?;
        if !sort_long::<K, V, KC>(entries, arena.alloc_iter(0..entries.len() as u128)) {
            return Some(entries);
        }
    }
    Some(keep_last(entries))
}

/// The entries of a [`MapRef`], in the order of their keys.
pub struct MapRefIter<'a, K, V> {
    /// With one level, the entries that are left.
    map: MapRef<'a, K, V>,
    left: usize,
    /// With several levels, the keys last given from the front and from the back.
    after: Option<&'a K>,
    before: Option<&'a K>,
}

impl<'a, K: Ord, V> MapRefIter<'a, K, V> {
    /// Picks the best of the entries that `candidate` finds in each level; of equal keys, the newest.
    #[cold]
    fn pick(&self, better: Ordering, candidate: impl Fn(&'a [(K, V)]) -> Option<&'a (K, V)>) -> Option<&'a (K, V)> {
        self.map
            .levels()
            .filter_map(candidate)
            .reduce(|best, next| if next.0.cmp(&best.0) == better { next } else { best })
    }
}

impl<'a, K: Ord, V> Iterator for MapRefIter<'a, K, V> {
    type Item = (&'a K, &'a V);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let (key, value) = match self.map.older {
            None => self.map.entries.split_off_first()?,
            Some(_) => {
                self.pick(Ordering::Less, |level| level.get(level.partition_point(|e| Some(&e.0) <= self.after)))?
            }
        };
        self.after = Some(key);
        Some((key, value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<K: Ord, V> DoubleEndedIterator for MapRefIter<'_, K, V> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let unseen = |entry: &(K, V)| self.before.is_none_or(|before| entry.0 < *before);
        let (key, value) = match self.map.older {
            None => self.map.entries.split_off_last()?,
            Some(_) => self.pick(Ordering::Greater, |level| level[..level.partition_point(unseen)].last())?,
        };
        self.before = Some(key);
        Some((key, value))
    }
}

impl<K: Ord, V> ExactSizeIterator for MapRefIter<'_, K, V> {}

impl<K: Ord, V> FusedIterator for MapRefIter<'_, K, V> {}

impl<'a, K: Ord, V> IntoIterator for MapRef<'a, K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = MapRefIter<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, K: Ord, V> IntoIterator for &MapRef<'a, K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = MapRefIter<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K, V> Clone for MapRef<'_, K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, V> Copy for MapRef<'_, K, V> {}

impl<K, V> Default for MapRef<'_, K, V> {
    #[inline]
    fn default() -> Self {
        Self { entries: &[], older: None }
    }
}

impl<K: Ord + fmt::Debug, V: fmt::Debug> fmt::Debug for MapRef<'_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<K: Ord, V: PartialEq> PartialEq for MapRef<'_, K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<K: Ord, V: Eq> Eq for MapRef<'_, K, V> {}

impl<K: Ord + Hash, V: Hash> Hash for MapRef<'_, K, V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|entry| entry.hash(state));
    }
}

impl<K: Ord, V> Map for MapRef<'_, K, V> {
    type Key = K;
    type Value = V;
    type Memory = InArena;
    const SORTED: bool = true;

    #[inline]
    fn count(&self) -> usize {
        self.len()
    }

    fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
        self.iter()
    }

    fn lookup(&self, key: &K) -> Option<&V> {
        self.get(key)
    }

    fn search(&self, compare: impl Fn(&K) -> Ordering) -> Option<&V> {
        self.find(compare)
    }
}

impl<KC, VC> MapField<KC, VC, InArena> {
    pub(crate) fn copy<'de, K, V>((key, value): (&K, &V), arena: &'de Arena) -> (K, V)
    where
        KC: DecodeValue<'de, K>,
        VC: DecodeValue<'de, V>,
    {
        let how = &Merging::<InArena>::replacing(Some(arena));
        (KC::duplicate(key, how), VC::duplicate(value, how))
    }

    #[inline(never)]
    fn read_run<'de: 'a, 'a, A: Memory, K: Ord, V>(
        map: &mut MapRef<'a, K, V>,
        number: u32,
        r: Reader<'de>,
        cx: &mut Context<'de, '_>,
    ) -> Option<Reader<'de>>
    where
        KC: DecodeValue<'de, K>,
        VC: DecodeValue<'de, V>,
    {
        let mut run = Run::at(r, number, WireType::Len, None, 0);
        run.left = run.left.min(u32::MAX as usize);
        let arena = reserve::<A, (K, V)>(run.left, r, cx)?;
        let mut list = arena.list(run.left);
        let rest = loop {
            let rest = read_entry::<A, K, V, KC, VC>(number, run.r, cx, |key, value| _ = list.store((key, value)))?;
            if !run.step(Some(rest), cx) {
                break rest;
            }
        };
        let entries = list.into_added();
        let entries = if is_ascending(entries) {
            entries
        } else {
            settle::<K, V, KC>(entries, arena, &mut cx.memory).or_else(|| cx.overspent(r))?
        };
        *map = match map.entries {
            [] => MapRef { entries, older: None },
            _ => map
                .with_level(entries, arena, &mut cx.memory, |(k, v)| Self::copy((k, v), arena))
                .or_else(|| cx.overspent(r))?,
        };
        Some(rest)
    }
}

impl<'de: 'a, 'a, K: Ord, V, KC: DecodeValue<'de, K>, VC: DecodeValue<'de, V>> DecodeField<'de, MapRef<'a, K, V>>
    for MapField<KC, VC, InArena>
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<A: Memory>(
        field: &mut MapRef<'a, K, V>,
        number: u32,
        at: &mut Lookahead<'de>,
        cx: &mut Context<'de, '_>,
    ) {
        if let Some(r) = at.enter(number, WireType::Len) {
            let rest = Self::read_run::<A, K, V>(field, number, r, cx);
            at.resume(number, rest, KC::IS_CLOSED_ENUM || VC::IS_CLOSED_ENUM, cx);
        }
    }

    fn merge_from<A: Memory>(
        field: &mut MapRef<'a, K, V>,
        _: u32,
        other: &MapRef<'a, K, V>,
        how: &Merging<'de, '_, A>,
    ) {
        if field.is_empty() {
            *field = *other;
        } else {
            let arena = arena_of::<A>(how.arena);
            let newer = arena.alloc_iter(other.iter().map(|entry| Self::copy(entry, arena)));
            *field = field
                .with_level(newer, arena, &mut Budget::unlimited(), |(k, v)| Self::copy((k, v), arena))
                .unwrap_or(*field);
        }
    }
}
