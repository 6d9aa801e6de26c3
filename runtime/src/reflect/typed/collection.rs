//! Viewing and editing lists. Any but a `Vec` is edited as one, and then takes its elements.

use super::{EditField, EditValue, Edited, ViewField, ViewValue, arena, read_new};
use crate::descriptor::def::{Constraint, KindDef, Shape};
use crate::field::array::{Array, WrongCount};
use crate::field::collection::{self, Collected, Collection, Storage};
use crate::field::list::{Growable, List, Repeated};
use crate::field::{Empty, InArena, Merging};
use crate::raw::place;
use crate::raw::tagged::Tagged;
use crate::reflect::source::{make_room, spend};
use crate::reflect::{Edit, ListAccess, ReflectError, Scalars, Source, Value, Visitor};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// Tags a list that is in one block, and whose elements are `T` with codec `C`.
struct Sliced<T, C>(core::marker::PhantomData<(T, C)>);

impl<L: AsRef<[T]>, T, C: ViewValue<T>> ListAccess for Tagged<L, Sliced<T, C>> {
    fn len(&self) -> usize {
        self.0.as_ref().len()
    }

    fn get(&self, index: usize) -> Option<Value<'_>> {
        Some(C::view(self.0.as_ref().get(index)?))
    }

    fn as_scalars(&self) -> Option<Scalars<'_>> {
        C::view_all(self.0.as_ref())
    }

    fn visit_elements(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        for (index, element) in self.0.as_ref().iter().enumerate() {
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
        if field.is_empty() { None } else { Some(Value::List(Tagged::<L, Sliced<L::Item, C>>::from_ref(field))) }
    }
}

fn append<'de, T, C: EditValue<'de, T>>(list: &mut Vec<T>, source: &mut dyn Source<'de>) -> Edited {
    if let Some(scalars) = C::edit_all(list) {
        return source.scalars(scalars);
    }
    while source.next_element()? {
        let len = list.len();
        make_room(list, 1, source)?;
        C::read(&mut &mut *list, source).inspect_err(|_| list.truncate(len))?;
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
            Edit::SetAt(index) => list[index] = read_new::<T, C>(source)?,
            Edit::EditAt(index) if C::IS_MESSAGE => C::read_into(&mut list[index], source)?,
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
        let edited = edit_as_vec::<T, C>(|| list.iter().map(copy).collect(), edit, source)?;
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

/// Applies `edit` to a `Vec`. Gives the elements to append for a merge, and otherwise all of them. `copy` gives the old
/// ones.
pub(super) fn edit_as_vec<'de, T, C: EditValue<'de, T>>(
    copy: impl FnOnce() -> Vec<T>,
    edit: Edit,
    source: &mut dyn Source<'de>,
) -> Result<Vec<T>, ReflectError> {
    let mut edited = if matches!(edit, Edit::Merge | Edit::Set | Edit::Clear) { Vec::new() } else { copy() };
    <Repeated<C, true> as EditField<'de, Vec<T>>>::edit(&mut edited, 0, edit, source).map(|()| edited)
}

impl<T, C: Empty<T> + ViewValue<T>, const PACKED: bool, const N: usize> ViewField<[T; N]> for Array<C, PACKED> {
    const TYPE: (KindDef, Shape) = (C::KIND, Shape::Repeated { packed: PACKED });
    const CONSTRAINT: Constraint = Constraint::All(&[Constraint::ElementCount(N), C::CONSTRAINT]);

    #[inline]
    fn view(field: &[T; N]) -> Option<Value<'_>> {
        (N > 0).then(|| Value::List(Tagged::<[T; N], Sliced<T, C>>::from_ref(field)))
    }
}

impl<'de, T, C: Empty<T> + EditValue<'de, T>, const PACKED: bool, const N: usize> EditField<'de, [T; N]>
    for Array<C, PACKED>
{
    /// A merge replaces the array, since it cannot be appended to.
    fn edit(array: &mut [T; N], _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        let how = Merging::<InArena>::replacing(source.arena());
        let edited =
            edit_as_vec::<T, C>(|| array.iter().map(|value| C::duplicate(value, &how)).collect(), edit, source)?;
        if let Some(memory) = source.budget() {
            memory.refund(edited.capacity(), size_of::<T>());
        }
        let wrong = |list: Vec<T>| {
            let hint = if list.len() < N { source.short_array_hint() } else { "" };
            ReflectError::invalid_value(format_args!("{}{hint}", WrongCount { expected: N, found: Some(list.len()) }))
        };
        edited.try_into().map(|edited| *array = edited).map_err(wrong)
    }
}

/// The elements of `collection` in the order that reflection gives them. A hash set's are sorted, so that it has one.
fn listed<L: Collection, C: ViewValue<L::Item>>(collection: &L) -> Vec<&L::Item> {
    if L::STORAGE == Storage::HashSet {
        collection::sorted::<L, C>(collection)
    } else {
        collection.elements().collect()
    }
}

impl<L: Collection, C: ViewValue<L::Item>> ListAccess for Tagged<L, Collected<C, true>> {
    fn len(&self) -> usize {
        self.0.count()
    }

    fn get(&self, index: usize) -> Option<Value<'_>> {
        match self.0.as_slice() {
            Some(elements) => elements.get(index).map(C::view),
            None => listed::<L, C>(&self.0).get(index).map(|&element| C::view(element)),
        }
    }

    fn as_scalars(&self) -> Option<Scalars<'_>> {
        C::view_all(self.0.as_slice()?)
    }

    fn gather(&self) -> Option<Vec<Value<'_>>> {
        self.0.as_slice().is_none().then(|| listed::<L, C>(&self.0).into_iter().map(C::view).collect())
    }
}

impl<L: Collection, C: ViewValue<L::Item>, const PACKED: bool> ViewField<L> for Collected<C, PACKED> {
    const TYPE: (KindDef, Shape) = (C::KIND, Shape::Repeated { packed: PACKED });
    const CONSTRAINT: Constraint = match L::STORAGE {
        Storage::Set | Storage::HashSet => Constraint::All(&[Constraint::Distinct, C::CONSTRAINT]),
        Storage::List | Storage::Slice => C::CONSTRAINT,
    };

    #[inline]
    fn view(field: &L) -> Option<Value<'_>> {
        (field.count() > 0).then(|| Value::List(Tagged::<L, Collected<C, true>>::from_ref(field)))
    }
}

impl<'de, L: Collection, C: EditValue<'de, L::Item>, const PACKED: bool> EditField<'de, L> for Collected<C, PACKED> {
    fn edit(field: &mut L, _: u32, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        let how = Merging::<InArena>::replacing(source.arena());
        let copy = |value: &L::Item| C::duplicate(value, &how);
        let edited = edit_as_vec::<_, C>(|| listed::<L, C>(field).into_iter().map(copy).collect(), edit, source)?;
        if edit != Edit::Merge {
            *field = L::default();
        }
        spend(source, |memory| collection::append::<L, C>(field, edited, memory, copy))
    }
}
