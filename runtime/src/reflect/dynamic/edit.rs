//! Applying an [`Edit`] to a dynamic message, with the guarantees on failure that derived messages give.

use core::mem;

use super::DynamicMessage;
use super::store::{Key, List, Map, Stored, with_elements};
use crate::reflect::source::make_room;
use crate::reflect::{
    Edit, EnumDescriptor, FieldDescriptor, Kind, ListAccess, MapStep, MessageDescriptor, ReflectError, ReflectMut,
    Scalar, ScalarsMut, Source,
};
use crate::{Arena, UnknownFields};

impl<'de, 'p: 'de> ReflectMut<'de> for DynamicMessage<'p> {
    fn detached_descriptor(&self) -> MessageDescriptor<'de> {
        self.descriptor
    }

    fn apply_edit(&mut self, index: usize, edit: Edit, source: &mut dyn Source<'de>) -> Result<(), ReflectError> {
        let field = self.descriptor.field(index).ok_or_else(|| ReflectError::no_field_at(index))?;
        match (edit, self.slots.get_mut(index)) {
            (Edit::Clear, _) => self.slots.remove(field),
            (Edit::Set, _) | (_, None) => {
                let mut value = Stored::empty(field);
                apply(&mut value, field, edit, source)?;
                source.charge(self.slots.growth(field))?;
                self.slots.set(field, value);
            }
            (_, Some(value)) => {
                let result = apply(value, field, edit, source);
                if !value.is_present(field.shape()) {
                    self.slots.remove(field);
                }
                return result;
            }
        }
        Ok(())
    }

    fn edit_unknown_fields(
        &mut self,
        _: Option<&'de Arena>,
        edit: &mut dyn FnMut(&mut UnknownFields),
    ) -> Result<(), ReflectError> {
        edit(&mut self.unknown);
        Ok(())
    }
}

fn apply<'de, 'p: 'de>(
    value: &mut Stored<'p>,
    field: FieldDescriptor<'p>,
    edit: Edit,
    source: &mut dyn Source<'de>,
) -> Result<(), ReflectError> {
    match (value, field.map_key(), edit) {
        (Stored::List(list), ..) => edit_list(list, field.kind(), edit, source),
        (Stored::Map(map), Some(key), _) => edit_map(map, field, key, edit, source),
        (value, _, Edit::Merge | Edit::Set) => read(value, field.kind(), source),
        _ => Err(ReflectError::wrong_shape(edit)),
    }
}

/// Reads one value of `kind`: a message is merged, and anything else replaced.
fn read<'de, 'p: 'de>(
    value: &mut Stored<'p>,
    kind: Kind<'p>,
    source: &mut dyn Source<'de>,
) -> Result<(), ReflectError> {
    match value {
        Stored::Bool(value) => *value = source.bool()?,
        Stored::I32(value) => *value = source.i32()?,
        Stored::I64(value) => *value = source.i64()?,
        Stored::U32(value) => *value = source.u32()?,
        Stored::U64(value) => *value = source.u64()?,
        Stored::F32(value) => *value = source.f32()?,
        Stored::F64(value) => *value = source.f64()?,
        Stored::Enum(number) => *number = read_enum(kind.as_enum(), source)?,
        Stored::String(text) => *text = source.string()?.into_owned(),
        Stored::Unchecked(text) => *text = source.unchecked_string()?.into_owned(),
        Stored::Bytes(bytes) => *bytes = source.bytes()?.into_owned(),
        Stored::Message(message) => source.message(message)?,
        Stored::List(_) | Stored::Map(_) => return Err(ReflectError::wrong_shape(Edit::Merge)),
    }
    Ok(())
}

fn read_enum(enumeration: Option<EnumDescriptor<'_>>, source: &mut dyn Source<'_>) -> Result<i32, ReflectError> {
    let number = source.enum_number()?;
    match enumeration.filter(|enumeration| !enumeration.accepts(number)) {
        Some(closed) => Err(ReflectError::invalid_value(format_args!("{number} is not a value of {closed:?}"))),
        None => Ok(number),
    }
}

fn edit_list<'de, 'p: 'de>(
    list: &mut List<'p>,
    kind: Kind<'p>,
    edit: Edit,
    source: &mut dyn Source<'de>,
) -> Result<(), ReflectError> {
    match (edit, list) {
        (Edit::Merge | Edit::Set, list) => extend(list, kind, source),
        (Edit::SetAt(index) | Edit::EditAt(index) | Edit::RemoveAt(index), list) if index >= list.len() => {
            Err(ReflectError::out_of_range(index, list.len()))
        }
        (Edit::SetAt(index), list) => push(list, kind, source).map(|()| list.move_last_to(index)),
        (Edit::EditAt(index), List::Message(messages)) => source.message(&mut messages[index]),
        (Edit::RemoveAt(index), list) => {
            list.remove(index);
            Ok(())
        }
        _ => Err(ReflectError::wrong_shape(edit)),
    }
}

fn extend<'de, 'p: 'de>(list: &mut List<'p>, kind: Kind<'p>, source: &mut dyn Source<'de>) -> Result<(), ReflectError> {
    match list {
        List::Bool(list) => source.scalars(ScalarsMut::Bool(list)),
        List::I32(list) => source.scalars(ScalarsMut::I32(list)),
        List::I64(list) => source.scalars(ScalarsMut::I64(list)),
        List::U32(list) => source.scalars(ScalarsMut::U32(list)),
        List::U64(list) => source.scalars(ScalarsMut::U64(list)),
        List::F32(list) => source.scalars(ScalarsMut::F32(list)),
        List::F64(list) => source.scalars(ScalarsMut::F64(list)),
        _ => {
            while source.next_element()? {
                push(list, kind, source)?;
            }
            Ok(())
        }
    }
}

/// Reads one value of `kind`, and appends it.
fn push<'de, 'p: 'de>(list: &mut List<'p>, kind: Kind<'p>, source: &mut dyn Source<'de>) -> Result<(), ReflectError> {
    with_elements!(&mut *list, elements => make_room(elements, 1, source))?;
    match list {
        List::Bool(list) => list.push(source.bool()?),
        List::I32(list) => list.push(source.i32()?),
        List::I64(list) => list.push(source.i64()?),
        List::U32(list) => list.push(source.u32()?),
        List::U64(list) => list.push(source.u64()?),
        List::F32(list) => list.push(source.f32()?),
        List::F64(list) => list.push(source.f64()?),
        List::Enum(list) => list.push(read_enum(kind.as_enum(), source)?),
        List::String(list) => list.push(source.string()?.into_owned()),
        List::Unchecked(list) => list.push(source.unchecked_string()?.into_owned()),
        List::Bytes(list) => list.push(source.bytes()?.into_owned()),
        List::Message(list) => {
            let mut message = DynamicMessage::new(kind.as_message().expect("a list is made for its field's type"));
            source.message(&mut message)?;
            list.push(message);
        }
    }
    Ok(())
}

fn edit_map<'de, 'p: 'de>(
    map: &mut Map<'p>,
    field: FieldDescriptor<'p>,
    key_type: Scalar,
    edit: Edit,
    source: &mut dyn Source<'de>,
) -> Result<(), ReflectError> {
    let (key_kind, kind) = (Kind::Scalar(key_type), field.kind());
    let (mut key, mut value) = (Stored::zero(field, key_kind), Stored::zero(field, kind));
    match edit {
        Edit::Merge | Edit::Set => loop {
            match source.next_in_map()? {
                MapStep::Key => read(&mut key, key_kind, source)?,
                MapStep::Value => read(&mut value, kind, source)?,
                MapStep::Insert => {
                    let key = Key::new(mem::replace(&mut key, Stored::zero(field, key_kind)));
                    let growth = map.growth();
                    match map.0.insert(key, mem::replace(&mut value, Stored::zero(field, kind))) {
                        Some(_) => source.repeated_key()?,
                        None => source.charge(growth)?,
                    }
                }
                MapStep::End => return Ok(()),
            }
        },
        Edit::EditEntry if matches!(kind, Kind::Message(_)) => {
            read(&mut key, key_kind, source)?;
            read(map.0.entry(Key::new(key)).or_insert(value), kind, source)
        }
        Edit::RemoveEntry => {
            read(&mut key, key_kind, source)?;
            map.0.remove(&Key::new(key));
            Ok(())
        }
        _ => Err(ReflectError::wrong_shape(edit)),
    }
}
