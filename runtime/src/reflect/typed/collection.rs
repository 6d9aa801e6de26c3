//! Viewing and editing lists and maps. Those in an arena are edited as a `Vec` or a `BTreeMap`, and then copied there.

use super::{EditField, EditValue, Edited, ViewField, ViewValue, arena, pull_new};
use crate::MapRef;
use crate::descriptor::def::{Constraint, KindDef, Shape};
use crate::field::list::{Growable, List, Repeated};
use crate::field::map::{Key, KeyCodec, Map, MapField, MapMut};
use crate::field::{Empty, Heap, InArena};

use crate::field::Merging;
use crate::raw::place::{self, Place};
use crate::reflect::ReflectErrorKind;
use crate::reflect::source::{make_room, spend};
use crate::reflect::{
    Edit, EntryVisitor, ListAccess, MapAccess, MapStep, ReflectError, Scalars, Source, Value, Visitor,
};
use alloc::{collections::BTreeMap, vec::Vec};
use core::{marker::PhantomData, mem::discriminant, ops::ControlFlow};
use ref_cast::RefCast;

/// A field together with the codecs of its values, so that one reference carries both.
#[derive(RefCast)]
#[repr(transparent)]
struct WithCodec<F, C>(F, PhantomData<C>);

impl<L: List, C: ViewValue<L::Item>> ListAccess for WithCodec<L, C> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn get(&self, index: usize) -> Option<Value<'_>> {
        Some(C::view(self.0.get(index)?))
    }

    fn as_scalars(&self) -> Option<Scalars<'_>> {
        C::view_all(&self.0)
    }

    fn visit_elements(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        for (index, element) in self.0.iter().enumerate() {
            C::view(element).visit(index, visitor)?;
        }
        ControlFlow::Continue(())
    }
}

impl<L: List, C: ViewValue<L::Item>, const PACKED: bool> ViewField<L> for Repeated<C, PACKED> {
    const TYPE: (KindDef, Shape) = (C::KIND, Shape::Repeated { packed: PACKED });
    const CONSTRAINT: Constraint = C::CONSTRAINT;

    #[inline]
    fn view(field: &L) -> Option<Value<'_>> {
        if field.is_empty() { None } else { Some(Value::List(WithCodec::<L, C>::ref_cast(field))) }
    }
}

fn append<'de, T, C: EditValue<'de, T>>(list: &mut Vec<T>, source: &mut dyn Source<'de>) -> Edited {
    if let Some(scalars) = C::edit_all(list) {
        return source.scalars(scalars);
    }
    while source.next_element()? {
        let len = list.len();
        make_room(list, 1, source)?;
        C::pull(&mut &mut *list, source).inspect_err(|_| list.truncate(len))?;
    }
    Ok(())
}

impl<'de, T, C: EditValue<'de, T>, const PACKED: bool> EditField<'de, Vec<T>> for Repeated<C, PACKED> {
    fn edit(list: &mut Vec<T>, _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        match edit {
            Edit::Merge => append::<T, C>(list, source)?,
            Edit::Set => {
                let mut new = Vec::new();
                append::<T, C>(&mut new, source)?;
                *list = new;
            }
            Edit::Clear => *list = Vec::new(),
            Edit::SetAt(index) | Edit::EditAt(index) | Edit::RemoveAt(index) if index >= list.len() => {
                return Err(ReflectError::out_of_range(index, list.len()));
            }
            Edit::SetAt(index) => list[index] = pull_new::<T, C>(source)?,
            Edit::EditAt(index) if C::IS_MESSAGE => C::pull_into(&mut list[index], source)?,
            Edit::RemoveAt(index) => _ = list.remove(index),
            _ => return Err(ReflectError::wrong_shape(edit)),
        }
        Ok(())
    }
}

impl<'de: 'a, 'a, T, C: EditValue<'de, T>, const PACKED: bool> EditField<'de, &'a [T]> for Repeated<C, PACKED> {
    fn edit(list: &mut &'a [T], _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        if edit == Edit::Clear {
            *list = &[];
            return Ok(());
        }
        let arena = Some(arena(source)?);
        let copy = |value: &T| C::duplicate::<InArena>(value, &Merging::replacing(arena));
        let mut edited =
            if matches!(edit, Edit::Merge | Edit::Set) { Vec::new() } else { list.iter().map(copy).collect() };
        <Self as EditField<'de, Vec<T>>>::edit(&mut edited, 0, edit, source)?;
        let mut new = if edit == Edit::Merge { *list } else { &[] };
        spend(source, |memory| {
            let capacity = edited.capacity();
            place::extend(&mut new.open::<InArena>(edited.len(), arena, memory, copy)?, edited.into_iter());
            memory.refund(capacity, size_of::<T>());
            Some(())
        })?;
        *list = new;
        Ok(())
    }
}

fn key_of<'v>(value: &'v Value<'_>) -> Option<Key<'v>> {
    Some(match *value {
        Value::Bool(key) => Key::Bool(key),
        Value::I32(key) => Key::Number(key.into()),
        Value::I64(key) => Key::Number(key.into()),
        Value::U32(key) => Key::Number(key.into()),
        Value::U64(key) => Key::Number(key.into()),
        _ => Key::Text(value.as_str()?),
    })
}

impl<M: Map, KC: ViewValue<M::Key> + KeyCodec<M::Key>, VC: ViewValue<M::Value>> MapAccess for WithCodec<M, (KC, VC)> {
    fn len(&self) -> usize {
        self.0.count()
    }

    fn lookup(&self, key: &Value<'_>) -> Option<Value<'_>> {
        if let Some(key) = KC::key_from(key) {
            return self.0.lookup(&key).map(VC::view);
        }
        let same_type = discriminant(&KC::view(self.0.entries().next()?.0)) == discriminant(key);
        let key = key_of(key).filter(|_| same_type)?;
        self.0.search(|other| KC::key(other).cmp(&key)).map(VC::view)
    }

    fn visit_entries<'a>(&'a self, visitor: &mut EntryVisitor<'_, 'a>) -> ControlFlow<()> {
        self.0.entries().try_for_each(|(key, value)| visitor(KC::view(key), VC::view(value)))
    }
}

impl<M: Map, KC: ViewValue<M::Key> + KeyCodec<M::Key>, VC: ViewValue<M::Value>, S> ViewField<M>
    for MapField<KC, VC, S>
{
    const TYPE: (KindDef, Shape) = match KC::KIND {
        KindDef::Scalar(key) => (VC::KIND, Shape::Map { key }),
        _ => panic!("a key is a scalar"),
    };
    const CONSTRAINT: Constraint = Constraint::All(&[Constraint::Keys(&KC::CONSTRAINT), VC::CONSTRAINT]);

    #[inline]
    fn view(field: &M) -> Option<Value<'_>> {
        if field.count() == 0 { None } else { Some(Value::Map(WithCodec::<M, (KC, VC)>::ref_cast(field))) }
    }
}

/// Pulls the keys or the values `T` of a map.
pub trait EditPart<'de, T>: EditValue<'de, T> + Empty<T> {}

impl<'de, T, C: EditValue<'de, T> + Empty<T>> EditPart<'de, T> for C {}

fn insert_all<'de, M: MapMut, KC: EditPart<'de, M::Key> + KeyCodec<M::Key>, VC: EditPart<'de, M::Value>>(
    map: &mut M,
    source: &mut dyn Source<'de>,
) -> Edited {
    // A map that knows how many entries are coming can be built at once.
    let (mut entries, before) = (Vec::new(), map.count());
    let pulled = pull_entries::<_, _, KC, VC>(&mut entries, source);
    let (count, capacity) = (entries.len(), entries.capacity());
    pulled?;
    if count > 0 {
        spend(source, |memory| (map.reserve(count, memory) && map.put_all::<KC>(entries, memory)).then_some(()))?;
    }
    if let Some(memory) = source.budget() {
        memory.refund(capacity, size_of::<(M::Key, M::Value)>());
    }
    if map.count() < before + count { source.repeated_key() } else { Ok(()) }
}

/// Appends an entry when its value is put, so that a message is filled where it lies.
struct Pairing<'e, K, V>(&'e mut Vec<(K, V)>, Option<K>);

impl<K, V> Place<V> for Pairing<'_, K, V> {
    #[inline]
    fn store(&mut self, value: V) -> &mut V {
        &mut self.0.store((self.1.take().expect("a place is for one value"), value)).1
    }
}

fn pull_entries<'de, K, V, KC: EditPart<'de, K>, VC: EditPart<'de, V>>(
    entries: &mut Vec<(K, V)>,
    source: &mut dyn Source<'de>,
) -> Edited {
    // The pending entry is past `inserted` once it has a value. Until then its key is here.
    let (mut key, mut has_key, mut inserted) = (None, false, 0);
    let absent = |part| ReflectError::new(ReflectErrorKind::MissingField, format_args!("the entry has no {part}"));
    let mut pull = || loop {
        match (source.next_in_map()?, entries.get_mut(inserted)) {
            (MapStep::Key, None) => KC::pull(&mut key, source)?,
            (MapStep::Key, Some((key, _))) => {
                *key = pull_new::<K, KC>(source)?;
                has_key = true;
            }
            (MapStep::Value, None) => {
                make_room(entries, 1, source)?;
                has_key = key.is_some();
                VC::pull(&mut Pairing(entries, Some(key.take().unwrap_or_else(KC::empty))), source)?;
            }
            (MapStep::Value, Some((_, value))) => VC::pull_into(value, source)?,
            (MapStep::Insert, pending)
                if !(if pending.is_some() { has_key } else { key.is_some() }) && !KC::has_zero() =>
            {
                return Err(absent("key"));
            }
            (MapStep::Insert, Some(_)) => inserted += 1,
            (MapStep::Insert, None) if VC::has_zero() => {
                source.charge(VC::EMPTY_HEAP)?;
                make_room(entries, 1, source)?;
                entries.push((key.take().unwrap_or_else(KC::empty), VC::empty()));
                inserted += 1;
            }
            (MapStep::Insert, None) => return Err(absent("value")),
            (MapStep::End, _) => return Ok(()),
        }
    };
    let pulled = pull();
    entries.truncate(inserted);
    pulled
}

impl<'de, M: MapMut, KC: EditPart<'de, M::Key> + KeyCodec<M::Key>, VC: EditPart<'de, M::Value>> EditField<'de, M>
    for MapField<KC, VC, Heap>
{
    fn edit(map: &mut M, _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        match edit {
            Edit::Merge => insert_all::<M, KC, VC>(map, source)?,
            Edit::Set => {
                let mut new = M::default();
                insert_all::<M, KC, VC>(&mut new, source)?;
                *map = new;
            }
            Edit::Clear => *map = M::default(),
            Edit::RemoveEntry => map.delete(&pull_new::<_, KC>(source)?),
            Edit::EditEntry if VC::IS_MESSAGE => {
                let key = pull_new::<_, KC>(source)?;
                match map.lookup_mut(&key) {
                    Some(value) => VC::pull_into(value, source)?,
                    None => _ = map.put(key, pull_new::<_, VC>(source)?),
                }
            }
            _ => return Err(ReflectError::wrong_shape(edit)),
        }
        Ok(())
    }
}

impl<'de: 'a, 'a, K: Ord, V, KC: EditPart<'de, K> + KeyCodec<K>, VC: EditPart<'de, V>> EditField<'de, MapRef<'a, K, V>>
    for MapField<KC, VC, InArena>
{
    fn edit(map: &mut MapRef<'a, K, V>, _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        if edit == Edit::Clear {
            *map = MapRef::default();
            return Ok(());
        }
        let arena = arena(source)?;
        let mut edited = BTreeMap::new();
        if !matches!(edit, Edit::Merge | Edit::Set) {
            edited.extend(map.iter().map(|entry| Self::copy(entry, arena)));
        }
        <MapField<KC, VC, Heap>>::edit(&mut edited, 0, edit, source)?;
        let below = if edit == Edit::Merge { *map } else { MapRef::default() };
        *map = spend(source, |memory| {
            arena.reserve::<(K, V)>(edited.len(), memory).then_some(())?;
            // What the tree was charged for its entries.
            let slots = if edited.is_empty() { 0 } else { 2 * edited.len() + 11 };
            let newer = arena.alloc_iter(edited);
            memory.refund(slots, size_of::<(K, V)>());
            below.with_level(newer, arena, memory, |(k, v)| Self::copy((k, v), arena))
        })?;
        Ok(())
    }
}
