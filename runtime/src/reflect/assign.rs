//! Storing [`Value`]s in fields: a [`Source`] that reads from a value, and merging one message into another.
//!
//! Types are checked by the reads themselves. A field asks for the type that it has, and any other value is an error.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::{ControlFlow, Range};

use super::collections::Elements;
use super::compare::require_same_type;
use super::edit::InArena;
use super::stack::Stack;
use super::traits::Editor;
use super::writable::{Refuses, check_field};
use super::{
    DynamicMessage, Edit, ListAccess, MapStep, Reflect, ReflectError, ReflectErrorKind, ReflectMut, Scalars,
    ScalarsMut, Source, Value, Visitor,
};
use crate::message::oneof::member::Unit;
use crate::{Arena, Message, UnknownFieldsRef};

/// What a copy does with a value that cannot be written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unwritable {
    /// It fails.
    Refuse,
    /// It takes what the adapter converts the value to. That is only for a copy which is thrown away.
    Convert,
}

/// Gives one value, which may be a whole list or map.
pub(crate) struct ValueSource<'v, 'de> {
    state: State<'v>,
    arena: Option<&'de Arena>,
    /// Stands in for the value when a message is asked for.
    editor: Option<&'v mut Editor<'v, 'de>>,
    stack: Stack,
    unwritable: Unwritable,
}

enum State<'v> {
    Whole(&'v Value<'v>),
    Element { rest: Elements<'v>, index: usize, element: Value<'v> },
    Entry { entries: Vec<(Value<'v>, Value<'v>)>, index: usize, step: MapStep },
}

impl<'v, 'de> ValueSource<'v, 'de> {
    #[cfg(any(feature = "json", feature = "text"))]
    pub(crate) fn new(value: &'v Value<'v>, arena: Option<&'de Arena>) -> Self {
        Self::within(Stack::here(), value, arena)
    }

    /// A source for a walk that started at `stack`.
    pub(super) fn within(stack: Stack, value: &'v Value<'v>, arena: Option<&'de Arena>) -> Self {
        Self { state: State::Whole(value), arena, editor: None, stack, unwritable: Unwritable::Refuse }
    }

    pub(super) fn with_unwritable(self, unwritable: Unwritable) -> Self {
        Self { unwritable, ..self }
    }

    pub(super) fn with_editor(self, editor: &'v mut Editor<'v, 'de>) -> Self {
        Self { editor: Some(editor), ..self }
    }

    /// Adds the element or entry that was being read to the path of `error`.
    pub(super) fn locate(&self, error: ReflectError) -> ReflectError {
        match &self.state {
            State::Whole(_) => error,
            State::Element { index, .. } => error.in_element(*index),
            State::Entry { entries, index, .. } => error.in_entry(&entries[*index].0),
        }
    }

    fn current(&self) -> &Value<'v> {
        match &self.state {
            State::Whole(value) => value,
            State::Element { element, .. } => element,
            State::Entry { entries, index, step: MapStep::Key } => &entries[*index].0,
            State::Entry { entries, index, .. } => &entries[*index].1,
        }
    }

    fn read<'s, T>(&'s self, expected: &str, get: fn(&'s Value<'v>) -> Option<T>) -> Result<T, ReflectError> {
        get(self.current()).ok_or_else(|| self.mismatch(expected))
    }

    #[cold]
    fn mismatch(&self, expected: impl Display) -> ReflectError {
        let found = match self.current() {
            Value::Bool(_) => "bool",
            Value::I32(_) => "i32",
            Value::I64(_) => "i64",
            Value::U32(_) => "u32",
            Value::U64(_) => "u64",
            Value::F32(_) => "f32",
            Value::F64(_) => "f64",
            Value::Enum(_) => "an enum",
            Value::String(_) => "a string",
            Value::Bytes(_) => "bytes",
            Value::Message(_) => "a message",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        };
        ReflectError::wrong_type(expected, found)
    }
}

impl<'de> Source<'de> for ValueSource<'_, 'de> {
    fn bool(&mut self) -> Result<bool, ReflectError> {
        self.read("bool", Value::as_bool)
    }

    fn i32(&mut self) -> Result<i32, ReflectError> {
        self.read("i32", Value::as_i32)
    }

    fn i64(&mut self) -> Result<i64, ReflectError> {
        self.read("i64", Value::as_i64)
    }

    fn u32(&mut self) -> Result<u32, ReflectError> {
        self.read("u32", Value::as_u32)
    }

    fn u64(&mut self) -> Result<u64, ReflectError> {
        self.read("u64", Value::as_u64)
    }

    fn f32(&mut self) -> Result<f32, ReflectError> {
        self.read("f32", Value::as_f32)
    }

    fn f64(&mut self) -> Result<f64, ReflectError> {
        self.read("f64", Value::as_f64)
    }

    fn enum_number(&mut self) -> Result<i32, ReflectError> {
        self.read("an enum", Value::as_enum_number)
    }

    fn string(&mut self) -> Result<Cow<'_, str>, ReflectError> {
        self.read("a string", Value::as_str).map(Cow::Borrowed)
    }

    fn bytes(&mut self) -> Result<Cow<'_, [u8]>, ReflectError> {
        self.read("bytes", Value::as_bytes).map(Cow::Borrowed)
    }

    fn unchecked_string(&mut self) -> Result<Cow<'_, [u8]>, ReflectError> {
        let text = self.read("a string", |value| match value {
            Value::Bytes(bytes) if str::from_utf8(bytes).is_err() => Some(&**bytes),
            _ => value.as_str().map(str::as_bytes),
        });
        text.map(Cow::Borrowed)
    }

    fn message(&mut self, target: &mut dyn ReflectMut<'de>) -> Result<(), ReflectError> {
        if let Some(editor) = &mut self.editor {
            return match self.arena {
                Some(arena) => editor(&mut InArena::new(target, arena)),
                None => editor(target),
            };
        }
        match self.current().as_message() {
            Some(from) => merge(target, from, self.arena, self.stack, self.unwritable),
            None => Err(self.mismatch(target.descriptor_for_type().full_name())),
        }
    }

    fn next_element(&mut self) -> Result<bool, ReflectError> {
        match &mut self.state {
            State::Whole(Value::List(list)) => {
                let mut rest = Elements::of(*list);
                let Some(element) = rest.next() else { return Ok(false) };
                self.state = State::Element { rest, index: 0, element };
            }
            State::Element { rest, index, element } => {
                let Some(next) = rest.next() else { return Ok(false) };
                (*index, *element) = (*index + 1, next);
            }
            _ => return Err(self.mismatch("a list")),
        }
        Ok(true)
    }

    fn scalars(&mut self, list: ScalarsMut<'_>) -> Result<(), ReflectError> {
        match (list, self.current().as_list().and_then(ListAccess::as_scalars)) {
            (ScalarsMut::Bool(list), Some(Scalars::Bool(from))) => list.extend_from_slice(from),
            (ScalarsMut::I32(list), Some(Scalars::I32(from))) => list.extend_from_slice(from),
            (ScalarsMut::I64(list), Some(Scalars::I64(from))) => list.extend_from_slice(from),
            (ScalarsMut::U32(list), Some(Scalars::U32(from))) => list.extend_from_slice(from),
            (ScalarsMut::U64(list), Some(Scalars::U64(from))) => list.extend_from_slice(from),
            (ScalarsMut::F32(list), Some(Scalars::F32(from))) => list.extend_from_slice(from),
            (ScalarsMut::F64(list), Some(Scalars::F64(from))) => list.extend_from_slice(from),
            (list, _) => return list.extend_from(self),
        }
        Ok(())
    }

    fn next_in_map(&mut self) -> Result<MapStep, ReflectError> {
        match &mut self.state {
            State::Whole(Value::Map(map)) => {
                let entries = map.entries();
                if entries.is_empty() {
                    return Ok(MapStep::End);
                }
                self.state = State::Entry { entries, index: 0, step: MapStep::Key };
                Ok(MapStep::Key)
            }
            State::Entry { entries, index, step } => {
                *step = match *step {
                    MapStep::Key => MapStep::Value,
                    MapStep::Value => MapStep::Insert,
                    MapStep::Insert if *index + 1 < entries.len() => {
                        *index += 1;
                        MapStep::Key
                    }
                    MapStep::Insert | MapStep::End => MapStep::End,
                };
                Ok(*step)
            }
            _ => Err(self.mismatch("a map")),
        }
    }

    fn require_stack(&mut self, size: usize) -> Result<(), ReflectError> {
        self.stack.check_for(size)
    }

    fn arena(&self) -> Option<&'de Arena> {
        self.arena
    }
}

/// Merges `from` into `target` as decoding its bytes would.
pub(super) fn merge<'de>(
    target: &mut dyn ReflectMut<'de>,
    from: &dyn Reflect,
    arena: Option<&'de Arena>,
    stack: Stack,
    unwritable: Unwritable,
) -> Result<(), ReflectError> {
    stack.check()?;
    require_decoded(from)?;
    let (ours, theirs) = (target.detached_descriptor(), from.descriptor_for_type());
    if ours != theirs {
        // One Rust type stands for the empty messages of all unit variants, whatever their names.
        if ours == Unit::descriptor() && theirs.fields().len() == 0 {
            return Ok(());
        }
        require_same_type(ours, theirs)?;
        // Two declarations of one type can be different versions of it, and only the wire says how those meet.
        return merge(target, &DynamicMessage::transcode(from, ours, stack)?, arena, stack, unwritable);
    }

    let mut merger = Merger { target, arena, stack, unwritable, result: Ok(()) };
    let _ = from.visit_fields(&mut merger);
    merger.result.and_then(|()| merge_unknown(target, from, arena))
}

/// Merges each field that it visits into `target`, until one fails.
struct Merger<'m, 'de> {
    target: &'m mut dyn ReflectMut<'de>,
    arena: Option<&'de Arena>,
    stack: Stack,
    unwritable: Unwritable,
    result: Result<(), ReflectError>,
}

impl Visitor for Merger<'_, '_> {
    #[inline]
    fn value(&mut self, index: usize, value: Value<'_>) -> ControlFlow<()> {
        let mut source = ValueSource::within(self.stack, &value, self.arena).with_unwritable(self.unwritable);
        let Err(error) = self.target.apply_edit(index, Edit::Merge, &mut source) else {
            return ControlFlow::Continue(());
        };
        let name = self.target.detached_descriptor().field(index).map_or("?", |field| field.name());
        self.result = Err(source.locate(error).in_field(name));
        ControlFlow::Break(())
    }

    fn converting(&mut self, indices: Range<usize>, refuses: &Refuses<'_>) -> ControlFlow<(), bool> {
        if self.unwritable == Unwritable::Refuse {
            self.result = check_field(self.target.detached_descriptor(), indices, refuses);
        }
        if self.result.is_ok() { ControlFlow::Continue(true) } else { ControlFlow::Break(()) }
    }
}

/// Appends the unknown fields of `from` to those of `target`.
pub(super) fn merge_unknown<'de>(
    target: &mut dyn ReflectMut<'de>,
    from: &dyn Reflect,
    arena: Option<&'de Arena>,
) -> Result<(), ReflectError> {
    if from.unknown_field_bytes().is_empty() {
        return Ok(());
    }
    let unknown = UnknownFieldsRef::from_bytes(from.unknown_field_bytes())?;
    match target.edit_unknown_fields(arena, &mut |fields| fields.append(unknown.as_bytes())) {
        // A type without unknown fields skips them, as it does when it decodes.
        Err(error) if error.kind() == ReflectErrorKind::NoUnknownFields => Ok(()),
        result => result,
    }
}

/// Fails on the value of a lazy field that does not decode, which would be copied as an empty message.
pub(super) fn require_decoded(message: &dyn Reflect) -> Result<(), ReflectError> {
    message.decode_error().map_or(Ok(()), |error| Err(error.clone().into()))
}
