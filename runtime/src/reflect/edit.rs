//! The methods that users call to change any message, written once over [`ReflectMut`].
//!
//! Each picks an [`Edit`] that leaves the field as it was if it fails, so an error changes nothing.

use core::ops::ControlFlow;

use super::assign::{Unwritable, ValueSource, merge};
use super::collections::EntryArray;
use super::extension;
use super::stack::Stack;
use super::traits::Editor;
use super::{
    DynamicMessage, Edit, ExtensionDescriptor, FieldDescriptor, FieldKey, MessageDescriptor, OneofKey, Reflect,
    ReflectError, ReflectErrorKind, ReflectMut, Source, Value, Visitor,
};
use crate::{Arena, UnknownFields};

/// Changes the fields of any message, derived, dynamic or `dyn`, by name, number or descriptor.
///
/// Every method fails, and changes nothing, if the message has no such field, the descriptor is another type's, the
/// field has another shape, a value has another type or is one that the field cannot hold, or an index is past the end.
/// Numbers are never converted: a `uint32` field takes `5_u32`.
///
/// ```
/// use tagwire::Message;
/// use tagwire::reflect::prelude::*;
///
/// #[derive(Message)]
/// struct Node {
///     #[field(1)]
///     tags: Vec<String>,
///     #[field(2)]
///     next: Option<Box<Node>>,
/// }
///
/// let mut node = Node::empty();
/// node.edit_field("next", |next| next.add_repeated_field("tags", "last"))?;
/// assert_eq!(node.next.as_ref().unwrap().tags, ["last"]);
///
/// let error = node.add_repeated_field(1, 2.5).unwrap_err();
/// assert_eq!(error.to_string(), "Node.tags: expected a string, found f64");
/// # Ok::<(), tagwire::reflect::ReflectError>(())
/// ```
pub trait ReflectMutExt<'de> {
    /// The message as a trait object.
    fn as_reflect_mut(&mut self) -> &mut dyn ReflectMut<'de>;

    /// Pairs a borrowed message with the arena that is to hold copies of the values set in it.
    fn in_arena(&mut self, arena: &'de Arena) -> InArena<'_, 'de> {
        InArena::new(self.as_reflect_mut(), arena)
    }

    /// Replaces a field with a copy of `value`: for a list or a map, a whole one. Other members of its oneof are unset.
    ///
    /// ```
    /// use tagwire::reflect::prelude::*;
    /// use tagwire::well_known::Api;
    ///
    /// let mut api = Api::default();
    /// api.set_field("name", "shop")?;
    /// assert_eq!(api.name, "shop");
    /// # Ok::<(), ReflectError>(())
    /// ```
    fn set_field<'v>(&mut self, key: impl FieldKey, value: impl Into<Value<'v>>) -> Result<(), ReflectError> {
        FieldMut::of(self.as_reflect_mut(), key)?.apply(Edit::Set, &value.into())
    }

    /// Unsets a field, or empties a list or a map. It fails if the Rust type has no unset state, as for a bare `Uuid`.
    ///
    /// ```
    /// use tagwire::reflect::prelude::*;
    /// use tagwire::well_known::Api;
    ///
    /// let mut api = Api::builder().set_name("shop").build();
    /// api.clear_field("name")?;
    /// assert_eq!(api.name, "");
    /// # Ok::<(), ReflectError>(())
    /// ```
    fn clear_field(&mut self, key: impl FieldKey) -> Result<(), ReflectError> {
        FieldMut::of(self.as_reflect_mut(), key)?.apply(Edit::Clear, &NO_VALUE)
    }

    /// Unsets whichever member of a oneof is set.
    fn clear_oneof(&mut self, key: impl OneofKey) -> Result<(), ReflectError> {
        let message = self.as_reflect_mut();
        let oneof = key.oneof_of(message.detached_descriptor())?;
        oneof.fields().try_for_each(|field| FieldMut::new(message, field, Stack::here()).apply(Edit::Clear, &NO_VALUE))
    }

    /// Appends a copy of `value` to a list.
    fn add_repeated_field<'v>(&mut self, key: impl FieldKey, value: impl Into<Value<'v>>) -> Result<(), ReflectError> {
        FieldMut::of(self.as_reflect_mut(), key)?.list()?.apply(Edit::Merge, &Value::List(&[value.into()]))
    }

    /// Replaces a list's element with a copy of `value`.
    fn set_repeated_field<'v>(
        &mut self,
        key: impl FieldKey,
        index: usize,
        value: impl Into<Value<'v>>,
    ) -> Result<(), ReflectError> {
        FieldMut::of(self.as_reflect_mut(), key)?.list()?.apply(Edit::SetAt(index), &value.into())
    }

    /// Removes a list's element, keeping the order of the rest.
    fn remove_repeated_field(&mut self, key: impl FieldKey, index: usize) -> Result<(), ReflectError> {
        FieldMut::of(self.as_reflect_mut(), key)?.list()?.apply(Edit::RemoveAt(index), &NO_VALUE)
    }

    /// Inserts a copy of an entry into a map, replacing one with the same key.
    ///
    /// ```
    /// use tagwire::reflect::prelude::*;
    /// use tagwire::well_known::{self, Struct};
    ///
    /// let mut object = Struct::default();
    /// object.put_map_field("fields", "retries", &well_known::Value::from(3))?;
    /// assert_eq!(object.fields["retries"], well_known::Value::from(3));
    /// # Ok::<(), ReflectError>(())
    /// ```
    fn put_map_field<'k, 'v>(
        &mut self,
        key: impl FieldKey,
        map_key: impl Into<Value<'k>>,
        value: impl Into<Value<'v>>,
    ) -> Result<(), ReflectError> {
        let entry = EntryArray([(map_key.into(), value.into())]);
        FieldMut::of(self.as_reflect_mut(), key)?.map()?.apply(Edit::Merge, &Value::Map(&entry))
    }

    /// Removes a map's entry, if it has one for `map_key`.
    fn remove_map_field<'k>(&mut self, key: impl FieldKey, map_key: impl Into<Value<'k>>) -> Result<(), ReflectError> {
        FieldMut::of(self.as_reflect_mut(), key)?.map()?.apply(Edit::RemoveEntry, &map_key.into())
    }

    /// Lets `edit` change a message field in place, creating the message if it is unset.
    ///
    /// Here and in the other methods that take a closure, an error from `edit` is returned with the whole path. A
    /// message that was created for it is then dropped, and one that was there keeps the changes made before the error.
    fn edit_field<R>(
        &mut self,
        key: impl FieldKey,
        edit: impl FnOnce(&mut dyn ReflectMut<'de>) -> Result<R, ReflectError>,
    ) -> Result<R, ReflectError> {
        FieldMut::of(self.as_reflect_mut(), key)?.of_messages()?.singular()?.edit_message(edit)
    }

    /// Appends a new message to a list, after `edit` has filled it.
    ///
    /// ```
    /// use tagwire::reflect::prelude::*;
    /// use tagwire::well_known::Api;
    ///
    /// let mut api = Api::default();
    /// api.add_repeated_field_with("methods", |method| method.set_field("name", "Get"))?;
    /// assert_eq!(api.methods[0].name, "Get");
    /// # Ok::<(), ReflectError>(())
    /// ```
    fn add_repeated_field_with<R>(
        &mut self,
        key: impl FieldKey,
        edit: impl FnOnce(&mut dyn ReflectMut<'de>) -> Result<R, ReflectError>,
    ) -> Result<R, ReflectError> {
        let mut field = FieldMut::of(self.as_reflect_mut(), key)?.of_messages()?.list()?;
        run(edit, |editor| field.apply_with(Edit::Merge, &Value::List(&[NO_VALUE]), Some(editor)))
    }

    /// Lets `edit` change a list's message in place.
    fn edit_repeated_field<R>(
        &mut self,
        key: impl FieldKey,
        index: usize,
        edit: impl FnOnce(&mut dyn ReflectMut<'de>) -> Result<R, ReflectError>,
    ) -> Result<R, ReflectError> {
        let mut field = FieldMut::of(self.as_reflect_mut(), key)?.of_messages()?.list()?;
        run(edit, |editor| field.apply_with(Edit::EditAt(index), &NO_VALUE, Some(editor)))
    }

    /// Lets `edit` change a map's message in place, creating the entry if there is none.
    fn edit_map_field<'k, R>(
        &mut self,
        key: impl FieldKey,
        map_key: impl Into<Value<'k>>,
        edit: impl FnOnce(&mut dyn ReflectMut<'de>) -> Result<R, ReflectError>,
    ) -> Result<R, ReflectError> {
        let mut field = FieldMut::of(self.as_reflect_mut(), key)?.of_messages()?.map()?;
        run(edit, |editor| field.edit_entry(&map_key.into(), editor))
    }

    /// Replaces an extension with a copy of `value`.
    ///
    /// # Errors
    ///
    /// Also if it extends another type.
    fn set_dynamic_extension<'v>(
        &mut self,
        extension: ExtensionDescriptor<'_>,
        value: impl Into<Value<'v>>,
    ) -> Result<(), ReflectError> {
        let mut holder = DynamicMessage::new(extension.holder());
        holder.set_field(extension.field(), value)?;
        extension::write(self.as_reflect_mut(), extension, &holder)
    }

    /// Removes an extension.
    ///
    /// # Errors
    ///
    /// If it extends another type.
    fn clear_dynamic_extension(&mut self, extension: ExtensionDescriptor<'_>) -> Result<(), ReflectError> {
        extension::write(self.as_reflect_mut(), extension, &DynamicMessage::new(extension.holder()))
    }

    /// Merges in any message of the same protobuf type, with the result of decoding its bytes into this one.
    ///
    /// ```
    /// use tagwire::reflect::prelude::*;
    /// use tagwire::well_known::Duration;
    ///
    /// let mut duration = Duration { seconds: 5, nanos: 0 };
    /// duration.merge_from_dyn(&DynamicMessage::from_message(&Duration { seconds: 0, nanos: 7 })?)?;
    /// assert_eq!(duration, Duration { seconds: 5, nanos: 7 });
    /// # Ok::<(), ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `other` has another full name; nothing is then changed. Also if it holds a value that this Rust type cannot,
    /// such as three bytes for a `[u8; 4]`, or one that cannot be written, such as a path that is not UTF-8; the fields
    /// before that one are then merged, as when decoding fails.
    fn merge_from_dyn(&mut self, other: &dyn Reflect) -> Result<(), ReflectError> {
        let message = self.as_reflect_mut();
        let arena = message.paired_arena();
        merge(message, other, arena, Stack::here(), Unwritable::Refuse).map_err(|error| rooted(error, message))
    }
}

impl<'de, M: ReflectMut<'de>> ReflectMutExt<'de> for M {
    #[inline]
    fn as_reflect_mut(&mut self) -> &mut dyn ReflectMut<'de> {
        self
    }
}

impl<'de> ReflectMutExt<'de> for dyn ReflectMut<'de> + '_ {
    #[inline]
    fn as_reflect_mut(&mut self) -> &mut dyn ReflectMut<'de> {
        self
    }
}

/// Hands `edit` to `apply` in a form that is not generic, and brings its result back.
fn run<'de, R>(
    edit: impl FnOnce(&mut dyn ReflectMut<'de>) -> Result<R, ReflectError>,
    apply: impl FnOnce(&mut Editor<'_, 'de>) -> Result<(), ReflectError>,
) -> Result<R, ReflectError> {
    let (mut edit, mut result) = (Some(edit), None);
    apply(&mut |nested| {
        if let Some(edit) = edit.take() {
            let descriptor = nested.detached_descriptor();
            result = Some(edit(nested).map_err(|error| error.without_root(&descriptor.name_in_package()))?);
        }
        Ok(())
    })?;
    result.ok_or_else(|| ReflectError::new(ReflectErrorKind::WrongType, "the field gave no message to change"))
}

pub(super) fn rooted(error: ReflectError, message: &dyn Reflect) -> ReflectError {
    error.in_field(&message.descriptor_for_type().name_in_package())
}

/// For edits that read no value.
const NO_VALUE: Value<'static> = Value::Bool(false);

/// One field of one message.
pub(super) struct FieldMut<'m, 'de> {
    message: &'m mut dyn ReflectMut<'de>,
    pub(super) field: FieldDescriptor<'de>,
    stack: Stack,
    unwritable: Unwritable,
}

impl<'m, 'de> FieldMut<'m, 'de> {
    /// `field` of `message`, in a walk that started at `stack`.
    pub(super) fn new(message: &'m mut dyn ReflectMut<'de>, field: FieldDescriptor<'de>, stack: Stack) -> Self {
        Self { message, field, stack, unwritable: Unwritable::Refuse }
    }

    pub(super) fn with_unwritable(self, unwritable: Unwritable) -> Self {
        Self { unwritable, ..self }
    }

    fn of(message: &'m mut dyn ReflectMut<'de>, key: impl FieldKey) -> Result<Self, ReflectError> {
        let field = key.field_of(message.detached_descriptor())?;
        Ok(Self::new(message, field, Stack::here()))
    }

    fn singular(self) -> Result<Self, ReflectError> {
        self.require(|field| !field.is_list() && !field.is_map(), "the field is a list or a map")
    }

    fn list(self) -> Result<Self, ReflectError> {
        self.require(FieldDescriptor::is_list, "the field is not a list")
    }

    fn map(self) -> Result<Self, ReflectError> {
        self.require(FieldDescriptor::is_map, "the field is not a map")
    }

    fn of_messages(self) -> Result<Self, ReflectError> {
        self.require(|field| field.kind().as_message().is_some(), "the field does not hold messages")
    }

    fn require(self, test: fn(FieldDescriptor<'de>) -> bool, reason: &str) -> Result<Self, ReflectError> {
        if test(self.field) {
            Ok(self)
        } else {
            Err(self.with_path(ReflectError::new(ReflectErrorKind::WrongType, reason)))
        }
    }

    fn with_path(&self, error: ReflectError) -> ReflectError {
        rooted(error.in_field(self.field.name()), self.message)
    }

    fn value(&self) -> Option<Value<'_>> {
        self.message.field_value(self.field.index())
    }

    fn edit_entry(&mut self, key: &Value<'_>, editor: &mut Editor<'_, 'de>) -> Result<(), ReflectError> {
        if self.value().and_then(|map| map.as_map()?.lookup(key)).is_some() {
            self.apply_with(Edit::EditEntry, key, Some(editor))
        } else {
            self.apply_with(Edit::Merge, &Value::Map(&EntryArray([(key.borrowed(), NO_VALUE)])), Some(editor))
        }
    }

    /// Lets `edit` change the field's one message, which is created if it is unset.
    pub(super) fn edit_message<R>(
        &mut self,
        edit: impl FnOnce(&mut dyn ReflectMut<'de>) -> Result<R, ReflectError>,
    ) -> Result<R, ReflectError> {
        let how = if self.value().is_some() { Edit::Merge } else { Edit::Set };
        run(edit, |editor| self.apply_with(how, &NO_VALUE, Some(editor)))
    }

    /// Lends the field's one message, which is set, to `look`, which changes no value in it.
    pub(super) fn enter(
        &mut self,
        look: impl FnOnce(&mut dyn ReflectMut<'de>) -> Result<(), ReflectError>,
    ) -> Result<(), ReflectError> {
        let mut succeeded = false;
        // An edit that fails is not validated, converted back or encoded again, so this one always does.
        let result = self.edit_message(|message| {
            look(message)?;
            succeeded = true;
            Err(ReflectError::invalid_value("nothing is to be stored"))
        });
        if succeeded { Ok(()) } else { result }
    }

    pub(super) fn apply(&mut self, edit: Edit, value: &Value<'_>) -> Result<(), ReflectError> {
        self.apply_with(edit, value, None)
    }

    /// Applies `edit` with `value`. If there is an `editor`, it fills each message in place of `value`.
    fn apply_with(
        &mut self,
        edit: Edit,
        value: &Value<'_>,
        editor: Option<&mut Editor<'_, 'de>>,
    ) -> Result<(), ReflectError> {
        let mut source =
            ValueSource::within(self.stack, value, self.message.paired_arena()).with_unwritable(self.unwritable);
        if let Some(editor) = editor {
            source = source.with_editor(editor);
        }
        let Err(error) = self.message.apply_edit(self.field.index(), edit, &mut source) else { return Ok(()) };
        Err(self.with_path(match edit {
            Edit::SetAt(index) | Edit::EditAt(index) | Edit::RemoveAt(index) => error.in_element(index),
            Edit::EditEntry | Edit::RemoveEntry => error.in_entry(value),
            // The element that was to be added has no index.
            Edit::Merge if self.field.is_list() => error,
            Edit::Clear | Edit::Merge | Edit::Set => source.locate(error),
        }))
    }
}

/// A borrowed message, paired by [`ReflectMutExt::in_arena`] with the arena that holds what is set in it.
pub struct InArena<'m, 'de> {
    message: &'m mut dyn ReflectMut<'de>,
    arena: &'de Arena,
}

impl<'m, 'de> InArena<'m, 'de> {
    pub(super) fn new(message: &'m mut dyn ReflectMut<'de>, arena: &'de Arena) -> Self {
        Self { message, arena }
    }
}

impl Reflect for InArena<'_, '_> {
    fn descriptor_for_type(&self) -> MessageDescriptor<'_> {
        self.message.descriptor_for_type()
    }

    fn field_value(&self, index: usize) -> Option<Value<'_>> {
        self.message.field_value(index)
    }

    fn unknown_field_bytes(&self) -> &[u8] {
        self.message.unknown_field_bytes()
    }

    fn check_values(&self) -> Result<(), ReflectError> {
        self.message.check_values()
    }

    fn visit_fields(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        self.message.visit_fields(visitor)
    }
}

impl<'de> ReflectMut<'de> for InArena<'_, 'de> {
    fn detached_descriptor(&self) -> MessageDescriptor<'de> {
        self.message.detached_descriptor()
    }

    fn apply_edit(&mut self, index: usize, edit: Edit, source: &mut dyn Source<'de>) -> Result<(), ReflectError> {
        self.message.apply_edit(index, edit, source)
    }

    fn edit_unknown_fields(
        &mut self,
        arena: Option<&'de Arena>,
        edit: &mut dyn FnMut(&mut UnknownFields),
    ) -> Result<(), ReflectError> {
        self.message.edit_unknown_fields(arena.or(Some(self.arena)), edit)
    }

    fn with_empty(&self, run: &mut Editor<'_, 'de>) -> Result<(), ReflectError> {
        self.message.with_empty(run)
    }

    fn paired_arena(&self) -> Option<&'de Arena> {
        Some(self.arena)
    }
}
