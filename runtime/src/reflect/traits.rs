//! The two object-safe traits that every message implements: one to read its fields, one to change them.
//!
//! A field is named by its *index*, its place in the descriptor's fields, which are in number order and include oneof
//! members. Nothing here checks a type against the descriptor: the methods that users call, which do, are written once
//! on top.

use core::ops::ControlFlow;

use super::{DynamicMessage, MessageDescriptor, ReflectError, Source, Value, Visitor};
use crate::{Arena, UnknownFields};

/// A message whose fields can be read without knowing its Rust type. `#[derive(Message)]` implements it.
pub trait Reflect {
    /// The message's type.
    fn descriptor_for_type(&self) -> MessageDescriptor<'_>;

    /// The value of the field at `index`, if binary encoding would write it.
    ///
    /// That is `None` for an unset field, a zero without explicit presence (`-0.0` is not one), an empty list or map,
    /// and an index past the last field.
    fn field_value(&self, index: usize) -> Option<Value<'_>>;

    /// The encoded fields that the type does not declare, extensions included. Empty if it does not keep them.
    fn unknown_field_bytes(&self) -> &[u8];

    /// Why it could not be decoded, if this is the value of a lazy field whose bytes are not valid. It then has no
    /// fields.
    fn decode_error(&self) -> Option<&crate::DecodeError> {
        None
    }

    /// Fails on a value that could not be read back, at any depth. A printer asks last, once it knows that the depth
    /// is within its limit.
    #[doc(hidden)]
    fn check_values(&self) -> Result<(), ReflectError> {
        Ok(())
    }

    /// Passes each field that has a [`field_value`](Self::field_value) to `visitor`, in number order, until it breaks.
    fn visit_fields(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        for index in 0..self.descriptor_for_type().fields().len() {
            if let Some(value) = self.field_value(index) {
                value.visit(index, visitor)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// A message whose fields can be changed without knowing its Rust type. `#[derive(Message)]` implements it.
///
/// `'de` is how long the input and the arena that the message may borrow from live. An owned message implements the
/// trait for every `'de`, so `&mut dyn ReflectMut<'_>` is the type to ask for.
pub trait ReflectMut<'de>: Reflect {
    /// The message's type, as a handle that can be held while the message changes.
    fn detached_descriptor(&self) -> MessageDescriptor<'de>;

    /// Applies `edit` to the field at `index`, reading what it needs from `source`.
    ///
    /// # Errors
    ///
    /// If `source` fails, the Rust type cannot hold what it gives, there is no such field or element, or `edit` is not
    /// for a field of this shape. [`Edit`] says what is then left in the field.
    #[doc(hidden)]
    fn apply_edit(&mut self, index: usize, edit: Edit, source: &mut dyn Source<'de>) -> Result<(), ReflectError>;

    /// Lets `edit` change the unknown fields. A borrowed message puts the result in `arena`.
    ///
    /// # Errors
    ///
    /// If the type does not keep unknown fields, or needs an arena and has none. `edit` is then not called.
    fn edit_unknown_fields(
        &mut self,
        arena: Option<&'de Arena>,
        edit: &mut dyn FnMut(&mut UnknownFields),
    ) -> Result<(), ReflectError> {
        let _ = (arena, edit);
        Err(ReflectError::no_unknown_fields())
    }

    /// Lends `run` a new, empty message of the same Rust type, on which a change can be tried.
    #[doc(hidden)]
    fn with_empty(&self, run: &mut Editor<'_, 'de>) -> Result<(), ReflectError> {
        run(&mut DynamicMessage::new(self.detached_descriptor()))
    }

    /// Calls the function of its `validate` option. A parser asks once it has merged all its input into the message.
    #[doc(hidden)]
    fn check_whole(&self) -> Result<(), ReflectError> {
        Ok(())
    }

    /// The arena that [`InArena`](super::InArena) pairs with its message.
    #[doc(hidden)]
    fn paired_arena(&self) -> Option<&'de Arena> {
        None
    }
}

/// A closure that changes a message in place.
pub(crate) type Editor<'e, 'de> = dyn FnMut(&mut dyn ReflectMut<'de>) -> Result<(), ReflectError> + 'e;

/// A change to one field, for [`ReflectMut::apply_edit`].
///
/// To *read a value* is to make one typed call on the [`Source`], chosen by the field's protobuf type. On failure,
/// `Merge` may have done part of its work and the `Edit…` forms keep what the source did to the message. The others
/// leave the field as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Unsets or empties the field. For a oneof member, does nothing unless that member is the one set. Fails on a
    /// bare field that has no zero.
    Clear,
    /// Merges as decoding does. A scalar is read and set. A message is created if unset and passed to
    /// [`Source::message`]. A list appends a value while [`Source::next_element`] says so; an element that fails is
    /// not left in it. A map follows [`Source::next_in_map`].
    Merge,
    /// Does `Merge` on an empty field and, if that succeeds, replaces this field with the result.
    Set,
    /// Reads a new value and replaces a list's element with it.
    SetAt(usize),
    /// Passes a list's message to [`Source::message`].
    EditAt(usize),
    /// Removes a list's element, keeping the order of the rest.
    RemoveAt(usize),
    /// Reads a key, and passes the map's message for it, created if there is none, to [`Source::message`].
    EditEntry,
    /// Reads a key, and removes the map's entry for it if there is one.
    RemoveEntry,
}
