//! Copying between the two kinds of dynamic message.

use alloc::vec::Vec;

use super::DynamicRef;
use super::cell::{Cell, Number, UNKNOWN};
use super::decode::Decoder;
use crate::UnknownFieldsRef;
use crate::raw::place::Place;
use crate::reflect::dynamic::DynamicMessage;
use crate::reflect::dynamic::slots::field_at;
use crate::reflect::dynamic::store::{Key, List, Map, Stored};
use crate::reflect::{FieldDescriptor, Kind, Scalar};
use crate::wire::reader::Reader;
use crate::wire::utf8;

/// Each of these copies into the arena what the general decoder has read from `r`.
impl<'a> Decoder<'a, '_> {
    pub(super) fn copy_message(&mut self, message: &DynamicMessage<'a>, r: Reader<'a>) -> Option<DynamicRef<'a>> {
        self.cx.check_stack(r)?;
        let unknown = message.unknown.as_bytes();
        let mut cells = self.row(1 + message.slots.iter().count() + usize::from(!unknown.is_empty()), r)?;
        cells.store(Cell::Type(0, message.descriptor));
        for (index, value) in message.slots.iter() {
            cells.store(self.copy_value(value, index as u32, r)?);
        }
        if !unknown.is_empty() {
            cells.store(Cell::Unknown(UNKNOWN, UnknownFieldsRef::from_checked(self.copy_bytes(unknown, r)?)));
        }
        Some(DynamicRef { cells: cells.finish() })
    }

    pub(super) fn copy_value(&mut self, value: &Stored<'a>, index: u32, r: Reader<'a>) -> Option<Cell<'a>> {
        match value {
            Stored::Message(message) => Some(Cell::Message(index, self.copy_message(message, r)?)),
            Stored::List(List::Message(list)) => {
                self.copy_list(list, index, r, |this, each| Some(Cell::Message(index, this.copy_message(each, r)?)))
            }
            Stored::Map(Map(map)) => {
                let mut entries = self.row(map.len(), r)?;
                for (key, value) in map {
                    entries.store([self.copy_key(key, index, r)?, self.copy_value(value, index, r)?]);
                }
                Some(Cell::Map(index, entries.finish()))
            }
            _ => self.copy_flat(value, index, r),
        }
    }

    /// Copies a value that holds no message. It is apart so that the recursion takes little stack.
    #[inline(never)]
    fn copy_flat(&mut self, value: &Stored<'a>, index: u32, r: Reader<'a>) -> Option<Cell<'a>> {
        Some(match value {
            Stored::Bool(value) => Cell::Bool(index, *value),
            Stored::I32(value) => Cell::I32(index, *value),
            Stored::I64(value) => Cell::I64(index, *value),
            Stored::U32(value) => Cell::U32(index, *value),
            Stored::U64(value) => Cell::U64(index, *value),
            Stored::F32(value) => Cell::F32(index, *value),
            Stored::F64(value) => Cell::F64(index, *value),
            Stored::Enum(number) => Cell::Enum(index, *number),
            Stored::String(text) => self.copy_text(text.as_bytes(), index, r)?,
            Stored::Unchecked(text) => self.copy_text(text, index, r)?,
            Stored::Bytes(bytes) => Cell::Bytes(index, self.copy_bytes(bytes, r)?),
            Stored::List(List::Bool(list)) => bool::list(index, self.copy_slice(list, r)?),
            Stored::List(List::I32(list)) => i32::list(index, self.copy_slice(list, r)?),
            Stored::List(List::I64(list)) => i64::list(index, self.copy_slice(list, r)?),
            Stored::List(List::U32(list)) => u32::list(index, self.copy_slice(list, r)?),
            Stored::List(List::U64(list)) => u64::list(index, self.copy_slice(list, r)?),
            Stored::List(List::F32(list)) => f32::list(index, self.copy_slice(list, r)?),
            Stored::List(List::F64(list)) => f64::list(index, self.copy_slice(list, r)?),
            Stored::List(List::Enum(list)) => Cell::Enums(index, self.copy_slice(list, r)?),
            Stored::List(List::String(list)) => {
                self.copy_list(list, index, r, |this, text| this.copy_text(text.as_bytes(), index, r))?
            }
            Stored::List(List::Unchecked(list)) => {
                self.copy_list(list, index, r, |this, text| this.copy_text(text, index, r))?
            }
            Stored::List(List::Bytes(list)) => {
                self.copy_list(list, index, r, |this, bytes| Some(Cell::Bytes(index, this.copy_bytes(bytes, r)?)))?
            }
            Stored::Message(_) | Stored::List(List::Message(_)) | Stored::Map(_) => unreachable!("these are not flat"),
        })
    }

    fn copy_key(&mut self, key: &Key, index: u32, r: Reader<'a>) -> Option<Cell<'a>> {
        Some(match key {
            Key::Bool(key) => Cell::Bool(index, *key),
            Key::I32(key) => Cell::I32(index, *key),
            Key::I64(key) => Cell::I64(index, *key),
            Key::U32(key) => Cell::U32(index, *key),
            Key::U64(key) => Cell::U64(index, *key),
            Key::String(key) => self.copy_text(key.as_bytes(), index, r)?,
            Key::Unchecked(key) => self.copy_text(key, index, r)?,
        })
    }

    fn copy_list<T>(
        &mut self,
        list: &[T],
        index: u32,
        r: Reader<'a>,
        copy: impl Fn(&mut Self, &T) -> Option<Cell<'a>>,
    ) -> Option<Cell<'a>> {
        let mut cells = self.row(list.len(), r)?;
        for element in list {
            cells.store(copy(self, element)?);
        }
        Some(Cell::List(index, cells.finish()))
    }

    fn copy_text(&mut self, text: &[u8], index: u32, r: Reader<'a>) -> Option<Cell<'a>> {
        let bytes = self.copy_bytes(text, r)?;
        Some(utf8::from_bytes(bytes).map_or(Cell::Bytes(index, bytes), |text| Cell::String(index, text)))
    }

    /// Strings and bytes are not counted against the limit on memory, as they are no larger than the input.
    fn copy_bytes(&mut self, bytes: &[u8], r: Reader<'a>) -> Option<&'a [u8]> {
        self.cx.memory.refund(1, bytes.len());
        self.copy_slice(bytes, r)
    }

    fn copy_slice<T: Copy>(&mut self, values: &[T], r: Reader<'a>) -> Option<&'a [T]> {
        if !self.arena.reserve::<T>(values.len(), &mut self.cx.memory) {
            return self.cx.overspent(r);
        }
        Some(self.arena.alloc_slice(values))
    }
}

pub(super) fn to_heap(message: DynamicRef<'_>) -> DynamicMessage<'_> {
    let descriptor = message.descriptor();
    let mut copy = DynamicMessage::new(descriptor);
    copy.unknown = message.unknown_fields().into();
    copy.slots.prepare(descriptor, 2 * message.fields().len());
    for cell in message.fields().iter().filter(|cell| cell.index() != UNKNOWN) {
        let field = field_at(descriptor, cell.index() as usize);
        copy.slots.insert(field, to_stored(cell, field, field.kind()));
    }
    copy
}

/// A copy of `cell`, which holds what is of `kind` in `field`.
fn to_stored<'a>(cell: &Cell<'a>, field: FieldDescriptor<'a>, kind: Kind<'a>) -> Stored<'a> {
    match *cell {
        Cell::Message(_, message) => Stored::Message(to_heap(message)),
        Cell::List(_, cells) => {
            let mut list = List::new(field);
            for cell in cells {
                match (&mut list, to_stored(cell, field, kind)) {
                    (List::Message(list), Stored::Message(message)) => list.push(message),
                    (List::String(list), Stored::String(text)) => list.push(text),
                    (List::Unchecked(list) | List::Bytes(list), Stored::Unchecked(bytes) | Stored::Bytes(bytes)) => {
                        list.push(bytes)
                    }
                    _ => unreachable!("a cell has the type of its field"),
                }
            }
            Stored::List(list)
        }
        Cell::Map(_, entries) => {
            let key_kind = Kind::Scalar(field.map_key().expect("a cell has the type of its field"));
            let mut map = Map::default();
            for [key, value] in entries {
                map.0.insert(Key::new(to_stored(key, field, key_kind)), to_stored(value, field, kind));
            }
            Stored::Map(map)
        }
        _ => flat_to_stored(cell, field, kind),
    }
}

/// The same for a cell that holds no message. It is apart so that the recursion takes little stack.
#[inline(never)]
fn flat_to_stored<'a>(cell: &Cell<'a>, field: FieldDescriptor<'a>, kind: Kind<'a>) -> Stored<'a> {
    match *cell {
        Cell::Bool(_, value) => Stored::Bool(value),
        Cell::I32(_, value) => Stored::I32(value),
        Cell::I64(_, value) => Stored::I64(value),
        Cell::U32(_, value) => Stored::U32(value),
        Cell::U64(_, value) => Stored::U64(value),
        Cell::F32(_, value) => Stored::F32(value),
        Cell::F64(_, value) => Stored::F64(value),
        Cell::Enum(_, number) => Stored::Enum(number),
        Cell::String(_, text) if field.checks_utf8() => Stored::String(text.into()),
        Cell::String(_, text) => Stored::Unchecked(text.into()),
        Cell::Bytes(_, bytes) if kind == Kind::Scalar(Scalar::String) => Stored::Unchecked(bytes.into()),
        Cell::Bytes(_, bytes) => Stored::Bytes(bytes.into()),
        Cell::Bools(_, list) => Stored::List(List::Bool(Vec::from(list))),
        Cell::I32s(_, list) => Stored::List(List::I32(Vec::from(list))),
        Cell::I64s(_, list) => Stored::List(List::I64(Vec::from(list))),
        Cell::U32s(_, list) => Stored::List(List::U32(Vec::from(list))),
        Cell::U64s(_, list) => Stored::List(List::U64(Vec::from(list))),
        Cell::F32s(_, list) => Stored::List(List::F32(Vec::from(list))),
        Cell::F64s(_, list) => Stored::List(List::F64(Vec::from(list))),
        Cell::Enums(_, list) => Stored::List(List::Enum(Vec::from(list))),
        Cell::Message(..) | Cell::List(..) | Cell::Map(..) | Cell::Type(..) | Cell::Unknown(..) => {
            unreachable!("these are not flat")
        }
    }
}
