//! Reflection for every derived message, and viewing and reading one as a value.

use super::{EditFields, EditValue, Edited, ViewFields, ViewValue, no_field_at};
use crate::descriptor::def::{KindDef, Link};
use crate::field::Check;
use crate::field::InArena;
use crate::message::codec::{Framing, Messages};
use crate::message::fields::Summary;
use crate::message::outline::Outline;
use crate::message::placeholders::{Awaited, has_placeholder};
use crate::message::required;
use crate::message::store::Unchanged;
use crate::raw::{place::Place, stack::LARGE_VALUE};
use crate::reflect::ReflectErrorKind;
use crate::reflect::traits::Editor;
use crate::reflect::{Edit, MessageDescriptor, MessageRef, Reflect, ReflectError, ReflectMut, Source, Value, Visitor};
use crate::{Arena, Decode, Message, UnknownFields};
use alloc::boxed::Box;
use core::ops::ControlFlow;

impl<M: Message> Reflect for M {
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        M::descriptor()
    }

    fn field_value(&self, index: usize) -> Option<Value<'_>> {
        self.field_list().view(index)
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        self.unknown_bytes()
    }

    fn check_values(&self) -> Edited {
        let mut check = Check { values: true, encoded: true, ..Check::default() };
        if required::search(self, &mut check) { Err(unwritable(check)) } else { Ok(()) }
    }

    fn visit_fields(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        self.field_list().visit(0, visitor)
    }
}

#[cold]
pub(in crate::reflect) fn unwritable(check: Check<'_>) -> ReflectError {
    let (reason, path) = (check.reason().unwrap_or_default(), check.path.join(""));
    ReflectError::invalid_value(format_args!("the value cannot be written: {reason}"))
        .in_field(path.trim_start_matches('.'))
}

impl<'de, M: Decode<'de>> ReflectMut<'de> for M {
    fn detached_descriptor(&self) -> MessageDescriptor<'de> {
        M::descriptor()
    }

    fn apply_edit(&mut self, index: usize, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        let edited = M::OUTLINE.number(index).and_then(|number| self.field_list_mut().edit(number, edit, source));
        edited.unwrap_or_else(|| no_field_at(index))
    }

    fn check_whole(&self) -> Edited {
        validate(self)
    }

    fn edit_unknown_fields(&mut self, arena: Option<&'de Arena>, edit: &mut dyn FnMut(&mut UnknownFields)) -> Edited {
        match self.unknown_store::<InArena>().map(|store| store.change(arena, edit)) {
            Some(Ok(())) => Ok(()),
            Some(Err(Unchanged::NoArena)) => Err(ReflectError::needs_arena()),
            Some(Err(Unchanged::NoStore)) | None => Err(ReflectError::no_unknown_fields()),
        }
    }

    fn with_empty(&self, run: &mut Editor<'_, 'de>) -> Edited {
        run(&mut M::empty())
    }
}

impl<M: Message, F: Framing> ViewValue<M> for Messages<F> {
    const ARGUMENT: Option<KindDef> = if let [only] = M::SPEC.header.arguments { *only } else { None };
    const KIND: KindDef =
        if F::GROUP { KindDef::Group(Link::Static(M::def)) } else { KindDef::Message(Link::Static(M::def)) };

    #[inline]
    fn view(value: &M) -> Value<'_> {
        value.into()
    }

    fn into_view<'a>(value: M) -> Value<'a>
    where
        M: 'a,
    {
        Value::Message(MessageRef::owned(Box::new(value)))
    }
}

impl<'de, M: Decode<'de>, F: Framing> EditValue<'de, M> for Messages<F> {
    #[inline]
    fn read(place: &mut impl Place<M>, source: &mut dyn Source<'de>) -> Edited {
        if const { has_placeholder::<M>() } {
            return read_whole(place, source);
        }
        fill_empty(place.store_with(M::empty), source)
    }

    #[inline]
    fn read_into(value: &mut M, source: &mut dyn Source<'de>) -> Edited {
        require_stack::<M>(source)?;
        source.message(value)?;
        validate(value)
    }
}

/// Stores a new message only once it has been read, so that a failure leaves no placeholder in `place`.
#[inline]
fn read_whole<'de, M: Decode<'de>>(place: &mut impl Place<M>, source: &mut dyn Source<'de>) -> Edited {
    let mut message = M::empty();
    fill_empty(&mut message, source)?;
    place.store(message);
    Ok(())
}

/// Fails unless the stack has room to read the fields of an `M`, which may each build another.
#[inline]
fn require_stack<M>(source: &mut dyn Source<'_>) -> Edited {
    if const { size_of::<M>() >= LARGE_VALUE } { source.require_stack(size_of::<M>()) } else { Ok(()) }
}

/// Reads into a message that has just been made empty, and so may hold placeholders.
#[inline]
pub(crate) fn fill_empty<'de, M: Decode<'de>>(message: &mut M, source: &mut dyn Source<'de>) -> Edited {
    require_stack::<M>(source)?;
    if const { Summary::of(M::field_list).empty_heap > 0 } {
        source.charge(const { Summary::of(M::field_list).empty_heap })?;
    }
    if const { !has_placeholder::<M>() } {
        source.message(message)?;
        return validate(message);
    }
    let mut awaiting = Awaiting { awaited: Awaited::of(message), message, outline: M::OUTLINE };
    source.message(&mut awaiting)?;
    let awaited = awaiting.awaited;
    let first_missing = if awaited.is_empty() { None } else { awaited.first_missing(message) };
    first_missing.map_or_else(|| validate(message), |number| Err(missing(M::OUTLINE, number)))
}

#[inline]
fn validate<M: Message>(message: &M) -> Edited {
    if const { M::IS_VALIDATED } { message.run_validator().map_err(ReflectError::invalid_value) } else { Ok(()) }
}

#[cold]
fn missing(outline: &Outline, number: u32) -> ReflectError {
    match outline.name_of(number) {
        Some(name) => ReflectError::new(ReflectErrorKind::MissingField, "missing required field").in_field(name),
        None => ReflectError::new(ReflectErrorKind::MissingField, "none of the enum's variants is present"),
    }
}

/// A new message, and which of its placeholders are still to be replaced.
struct Awaiting<'m, 'de> {
    message: &'m mut dyn ReflectMut<'de>,
    outline: &'m Outline,
    awaited: Awaited,
}

impl Awaiting<'_, '_> {
    /// The number under which the field at `index` is awaited, if it is. Number 0 stands for any variant of an enum.
    fn awaited(&self, index: usize) -> Option<u32> {
        [0, self.outline.number(index)?].into_iter().find(|&number| self.awaited.contains(number))
    }
}

impl Reflect for Awaiting<'_, '_> {
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.message.descriptor_for_type()
    }

    fn field_value(&self, index: usize) -> Option<Value<'_>> {
        if self.awaited(index).is_some() { None } else { self.message.field_value(index) }
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        self.message.unknown_field_bytes()
    }
}

impl<'de> ReflectMut<'de> for Awaiting<'_, 'de> {
    fn detached_descriptor(&self) -> MessageDescriptor<'de> {
        self.message.detached_descriptor()
    }

    fn apply_edit(&mut self, index: usize, edit: Edit, source: &mut dyn Source<'de>) -> Edited {
        match (self.awaited(index), edit) {
            (Some(_), Edit::Clear) => Ok(()),
            (Some(number), Edit::Merge | Edit::Set) => {
                self.message.apply_edit(index, Edit::Set, source).map(|()| self.awaited.remove(number))
            }
            _ => self.message.apply_edit(index, edit, source),
        }
    }

    fn edit_unknown_fields(&mut self, arena: Option<&'de Arena>, edit: &mut dyn FnMut(&mut UnknownFields)) -> Edited {
        self.message.edit_unknown_fields(arena, edit)
    }
}
