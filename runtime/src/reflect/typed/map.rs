//! Viewing and editing maps. One in an arena is edited as a `BTreeMap`, and then copied there.
//!
//! If protobuf does not allow its type of key, a map is seen as what it is on the wire: a list of entries.

use super::collection::edit_as_vec;
use super::{EditField, EditValue, Edited, ViewField, ViewValue, arena, read_new};
use crate::descriptor::def::{Constraint, KindDef, Scalar, Shape};
use crate::field::key::{self, Key};
use crate::field::map::{Map, MapField, MapMut, tree_size};
use crate::field::{Check, Heap, InArena, Merging};
use crate::message::layout::{Entry, LaidOut};
use crate::raw::place::Place;
use crate::raw::tagged::Tagged;
use crate::reflect::source::{make_room, spend};
use crate::reflect::{
    Edit, EntryVisitor, ListAccess, MapAccess, MapStep, MessageDescriptor, MessageRef, Reflect, ReflectError,
    ReflectErrorKind, Source, Value,
};
use crate::{MapRef, Message};
use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};
use core::{mem::discriminant, ops::ControlFlow};

/// The type of a map's keys, if protobuf allows it.
const fn key_type(kind: KindDef) -> Option<Scalar> {
    match kind {
        KindDef::Scalar(Scalar::Bytes | Scalar::Float | Scalar::Double) => None,
        KindDef::Scalar(scalar) => Some(scalar),
        _ => None,
    }
}

/// An entry that is being read, as a message.
type Pending<K, V> = (Option<K>, Option<V>);

/// An entry that a map lends, as a message.
struct LentEntry<'a>(MessageDescriptor<'static>, [Value<'a>; 2]);

impl Reflect for LentEntry<'_> {
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.0
    }

    fn field_value(&self, index: usize) -> Option<Value<'_>> {
        self.1.as_slice().get(index).map(Value::borrowed)
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        &[]
    }
}

/// The entries of `map` in the order that its list has: that of their keys, unless it has one of its own.
fn listed<M: Map, KC: ViewValue<M::Key>>(map: &M) -> Vec<(&M::Key, &M::Value)> {
    let mut entries: Vec<_> = map.entries().collect();
    if !M::SORTED {
        key::sort::<_, M::Key, KC>(&mut entries, |entry| entry.0);
    }
    entries
}

impl<M: Map, KC: ViewValue<M::Key>, VC: ViewValue<M::Value>> ListAccess for Tagged<M, Entry<KC, VC>> {
    fn len(&self) -> usize {
        self.0.count()
    }

    fn get(&self, index: usize) -> Option<Value<'_>> {
        self.gather()?.into_iter().nth(index)
    }

    fn gather(&self) -> Option<Vec<Value<'_>>> {
        let descriptor = Tagged::<Pending<M::Key, M::Value>, Entry<KC, VC>>::descriptor();
        let view = |(key, value)| {
            Value::Message(MessageRef::owned(Box::new(LentEntry(descriptor, [KC::view(key), VC::view(value)]))))
        };
        Some(listed::<M, KC>(&self.0).into_iter().map(view).collect())
    }
}

fn key_of<'v>(value: &'v Value<'_>) -> Option<Key<&'v str>> {
    Some(match *value {
        Value::Bool(key) => Key::Bool(key),
        Value::I32(key) => Key::Number(key.into()),
        Value::I64(key) => Key::Number(key.into()),
        Value::U32(key) => Key::Number(key.into()),
        Value::U64(key) => Key::Number(key.into()),
        _ => Key::Text(value.as_str()?),
    })
}

impl<M: Map, KC: ViewValue<M::Key>, VC: ViewValue<M::Value>> MapAccess for Tagged<M, (KC, VC)> {
    fn len(&self) -> usize {
        self.0.count()
    }

    fn lookup(&self, key: &Value<'_>) -> Option<Value<'_>> {
        if let Some(key) = KC::key_from(key) {
            return self.0.lookup(&key).map(VC::view);
        }
        let same_type = discriminant(&KC::view(self.0.entries().next()?.0)) == discriminant(key);
        let key = key_of(key).filter(|_| same_type)?;
        let found = if KC::ORDERED_AS_KEYS {
            self.0.search(|other| KC::key(other).as_ref().cmp(&Some(&key)))
        } else {
            self.0.entries().find(|(other, _)| key_of(&KC::view(other)).as_ref() == Some(&key)).map(|(_, value)| value)
        };
        found.map(VC::view)
    }

    fn visit_entries<'a>(&'a self, visitor: &mut EntryVisitor<'_, 'a>) -> ControlFlow<()> {
        self.0.entries().try_for_each(|(key, value)| visitor(KC::view(key), VC::view(value)))
    }
}

impl<M: Map, KC: ViewValue<M::Key>, VC: ViewValue<M::Value>, S> ViewField<M> for MapField<KC, VC, S> {
    const TYPE: (KindDef, Shape) = match key_type(KC::KIND) {
        Some(key) => (VC::KIND, Shape::Map { key }),
        None => {
            (<LaidOut<Entry<KC, VC>> as ViewValue<Pending<M::Key, M::Value>>>::KIND, Shape::Repeated { packed: false })
        }
    };
    const CONSTRAINT: Constraint = match key_type(KC::KIND) {
        Some(_) => Constraint::All(&[Constraint::Keys(&KC::CONSTRAINT), VC::CONSTRAINT]),
        None => Constraint::Distinct,
    };
    const CONVERTS: bool = KC::CONSTRAINT.has_conversion() || VC::CONSTRAINT.has_conversion();

    fn refuses(field: &M, check: &mut Check) -> bool {
        let (keys, values) = const { (KC::CONSTRAINT.has_adapter(), VC::CONSTRAINT.has_adapter()) };
        let mut entries = field.entries();
        let found = entries.find(|(key, value)| keys && KC::check(key, check) || values && VC::check(value, check));
        if let Some(key) = found.and_then(|(key, _)| KC::owned_key(key)) {
            check.path.element(&key);
        }
        found.is_some()
    }

    #[inline]
    fn view(field: &M) -> Option<Value<'_>> {
        if field.count() == 0 {
            None
        } else if const { key_type(KC::KIND).is_some() } {
            Some(Value::Map(Tagged::<M, (KC, VC)>::from_ref(field)))
        } else {
            Some(Value::List(Tagged::<M, Entry<KC, VC>>::from_ref(field)))
        }
    }
}

fn insert_all<'de, M: MapMut, KC: EditValue<'de, M::Key>, VC: EditValue<'de, M::Value>>(
    map: &mut M,
    source: &mut dyn Source<'de>,
) -> Edited {
    // A map that knows how many entries are coming can be built at once.
    let (mut entries, before) = (Vec::new(), map.count());
    read_entries::<_, _, KC, VC>(&mut entries, source)?;
    let count = entries.len();
    put_all::<M, KC>(map, entries, source)?;
    if map.count() < before + count { source.repeated_key() } else { Ok(()) }
}

/// Puts `entries`, whose `Vec` was paid for, in `map`.
fn put_all<M: MapMut, KC: ViewValue<M::Key>>(
    map: &mut M,
    entries: Vec<(M::Key, M::Value)>,
    source: &mut dyn Source<'_>,
) -> Edited {
    let (count, capacity) = (entries.len(), entries.capacity());
    spend(source, |memory| {
        (count == 0 || map.reserve(count, memory) && map.put_all::<KC>(entries, memory)).then_some(())?;
        memory.refund(capacity, size_of::<(M::Key, M::Value)>());
        Some(())
    })
}

/// What an entry has for its key or its value, which is named `part`: the one that was `read`, or else zero.
fn or_zero<'de, T, C: EditValue<'de, T>>(
    read: Option<T>,
    part: &str,
    source: &mut dyn Source<'de>,
) -> Result<T, ReflectError> {
    if read.is_none() {
        source.charge(C::ZERO_HEAP)?;
    }
    let absent = || ReflectError::new(ReflectErrorKind::MissingField, format_args!("the entry has no {part}"));
    read.or_else(|| C::zero(source.arena())).ok_or_else(absent)
}

/// Edits a map that is seen as a list of entries.
fn edit_entries<'de, M: MapMut, KC: EditValue<'de, M::Key>, VC: EditValue<'de, M::Value>>(
    map: &mut M,
    edit: Edit,
    source: &mut dyn Source<'de>,
) -> Edited {
    let how = Merging::<InArena>::replacing(source.arena());
    let copy = |(key, value)| (Some(KC::duplicate(key, &how)), Some(VC::duplicate(value, &how)));
    let read = edit_as_vec::<_, LaidOut<Entry<KC, VC>>>(
        || listed::<M, KC>(map).into_iter().map(copy).collect(),
        edit,
        source,
    )?;
    let mut entries = Vec::new();
    make_room(&mut entries, read.len(), source)?;
    for (key, value) in read {
        entries.push((or_zero::<_, KC>(key, "key", source)?, or_zero::<_, VC>(value, "value", source)?));
    }
    if edit != Edit::Merge {
        *map = M::default();
    }
    put_all::<M, KC>(map, entries, source)
}

/// Appends an entry when its value is put, so that a message is filled where it lies.
struct Pairing<'e, K, V>(&'e mut Vec<(K, V)>, Option<K>);

impl<K, V> Place<V> for Pairing<'_, K, V> {
    #[inline]
    fn store(&mut self, value: V) -> &mut V {
        &mut self.0.store((self.1.take().expect("a place is for one value"), value)).1
    }
}

fn read_entries<'de, K, V, KC: EditValue<'de, K>, VC: EditValue<'de, V>>(
    entries: &mut Vec<(K, V)>,
    source: &mut dyn Source<'de>,
) -> Edited {
    // A value that follows its key is read where it will lie. The pending entry is then past `inserted`.
    let (mut key, mut value, mut inserted) = (None, None, 0);
    loop {
        match (source.next_in_map()?, entries.get_mut(inserted)) {
            (MapStep::Key, None) => KC::read(&mut key, source)?,
            (MapStep::Key, Some((key, _))) => KC::read_into(key, source)?,
            (MapStep::Value, None) => match &mut value {
                Some(value) => VC::read_into(value, source)?,
                None if key.is_none() => VC::read(&mut value, source)?,
                None => {
                    make_room(entries, 1, source)?;
                    VC::read(&mut Pairing(entries, key.take()), source)?;
                }
            },
            (MapStep::Value, Some((_, value))) => VC::read_into(value, source)?,
            (MapStep::Insert, Some(_)) => inserted += 1,
            (MapStep::Insert, None) => {
                push_entry::<K, V, KC, VC>(entries, &mut key, &mut value, source)?;
                inserted += 1;
            }
            (MapStep::End, _) => break,
        }
    }
    entries.truncate(inserted);
    Ok(())
}

/// Appends an entry whose parts came in another order, or not at all.
#[cold]
fn push_entry<'de, K, V, KC: EditValue<'de, K>, VC: EditValue<'de, V>>(
    entries: &mut Vec<(K, V)>,
    key: &mut Option<K>,
    value: &mut Option<V>,
    source: &mut dyn Source<'de>,
) -> Edited {
    make_room(entries, 1, source)?;
    entries.push((or_zero::<K, KC>(key.take(), "key", source)?, or_zero::<V, VC>(value.take(), "value", source)?));
    Ok(())
}

impl<'de, M: MapMut, KC: EditValue<'de, M::Key>, VC: EditValue<'de, M::Value>> EditField<'de, M>
    for MapField<KC, VC, Heap>
{
    fn edit(map: &mut M, _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        if const { key_type(KC::KIND).is_none() } {
            return edit_entries::<M, KC, VC>(map, edit, source);
        }
        match edit {
            Edit::Merge => insert_all::<M, KC, VC>(map, source)?,
            Edit::Set => {
                let mut new = M::default();
                insert_all::<M, KC, VC>(&mut new, source)?;
                *map = new;
            }
            Edit::Clear => *map = M::default(),
            Edit::RemoveEntry => map.delete(&read_new::<_, KC>(source)?),
            Edit::EditEntry if VC::IS_MESSAGE => {
                let key = read_new::<_, KC>(source)?;
                match map.lookup_mut(&key) {
                    Some(value) => VC::read_into(value, source)?,
                    None => _ = map.put(key, read_new::<_, VC>(source)?),
                }
            }
            _ => return Err(ReflectError::wrong_shape(edit)),
        }
        Ok(())
    }
}

impl<'de: 'a, 'a, K: Ord, V, KC: EditValue<'de, K>, VC: EditValue<'de, V>> EditField<'de, MapRef<'a, K, V>>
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
            let spent = if edited.is_empty() { 0 } else { tree_size::<(K, V)>(true, edited.len()) };
            let newer = arena.alloc_iter(edited);
            memory.refund(1, spent);
            below.with_level(newer, arena, memory, |(k, v)| Self::copy((k, v), arena))
        })?;
        Ok(())
    }
}
