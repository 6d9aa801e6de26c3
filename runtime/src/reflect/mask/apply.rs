//! Changing a message by a `FieldMask`: copying the fields that it selects, or dropping the rest.
//!
//! A Rust type can refuse a change at any point, so each call is first tried on a scratch message of the target's type,
//! and touches the target only if that succeeds. The scratch message does not share the memory budget of the target's
//! lazy values, so those are all decoded before the first change. Recursion follows the messages, so a long path cannot
//! deepen it.

use alloc::vec::Vec;

use super::paths::inner_type;
use super::selection::Selection;
use crate::reflect::assign::{Unwritable, merge_unknown};
use crate::reflect::compare::require_same_type;
use crate::reflect::edit::{FieldMut, InArena, rooted};
use crate::reflect::stack::Stack;
use crate::reflect::writable::require_writable;
use crate::reflect::{
    DynamicMessage, Edit, FieldDescriptor, FieldKey, MessageDescriptor, MessageRef, OneofDescriptor, Reflect,
    ReflectError, ReflectMut, ReflectMutExt, Value,
};
use crate::well_known::FieldMask;

/// How [`FieldMask::merge_with`] treats a message, list or map at the end of a path. By default they are merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct MergeOptions {
    replace_messages: bool,
    replace_repeated: bool,
}

impl MergeOptions {
    const REPLACE: Self = Self { replace_messages: true, replace_repeated: true };

    /// Messages and maps are merged, and lists appended to.
    pub const fn new() -> Self {
        Self { replace_messages: false, replace_repeated: false }
    }

    /// Whether a message is replaced, and cleared if the source lacks it.
    pub const fn replace_message_fields(self, replace_messages: bool) -> Self {
        Self { replace_messages, ..self }
    }

    /// Whether a list or a map is replaced.
    pub const fn replace_repeated_fields(self, replace_repeated: bool) -> Self {
        Self { replace_repeated, ..self }
    }

    fn replaces(self, field: FieldDescriptor<'_>) -> bool {
        match field.kind().as_message() {
            _ if field.is_list() || field.is_map() => self.replace_repeated,
            Some(_) => self.replace_messages,
            None => true,
        }
    }
}

impl FieldMask {
    /// Merges the selected fields of `source` into `target`. A selected scalar that `source` lacks is cleared.
    ///
    /// A borrowed target is passed [`in_arena`](ReflectMutExt::in_arena).
    ///
    /// ```
    /// use tagwire::well_known::FieldMask;
    ///
    /// let mut target = FieldMask::new(["a"]);
    /// FieldMask::new(["paths"]).merge(&FieldMask::new(["b"]), &mut target)?;
    /// assert_eq!(target.paths, ["a", "b"]);
    /// # Ok::<(), tagwire::reflect::ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the messages have different types, the mask fails to [`validate`](Self::validate), a selected value
    /// cannot be written, or the Rust type of `target` cannot hold the result. Nothing is then changed.
    pub fn merge(&self, source: &dyn Reflect, target: &mut dyn ReflectMut<'_>) -> Result<(), ReflectError> {
        self.merge_with(source, target, MergeOptions::new())
    }

    /// Replaces each selected field of `target` whole with that of `source`. Fails as [`merge`](Self::merge) does.
    ///
    /// ```
    /// use tagwire::well_known::{Api, FieldMask};
    ///
    /// let mut stored = Api::builder().set_name("shop").set_version("1").build();
    /// FieldMask::new(["version"]).replace(&Api::default(), &mut stored)?;
    /// assert_eq!((&*stored.name, &*stored.version), ("shop", ""));
    /// # Ok::<(), tagwire::reflect::ReflectError>(())
    /// ```
    pub fn replace(&self, source: &dyn Reflect, target: &mut dyn ReflectMut<'_>) -> Result<(), ReflectError> {
        self.merge_with(source, target, MergeOptions::REPLACE)
    }

    /// [`merge`](Self::merge) with options.
    pub fn merge_with(
        &self,
        source: &dyn Reflect,
        target: &mut dyn ReflectMut<'_>,
        options: MergeOptions,
    ) -> Result<(), ReflectError> {
        require_same_type(target.descriptor_for_type(), source.descriptor_for_type())?;
        self.validate(source.descriptor_for_type())?;
        self.validate(target.descriptor_for_type())?;
        Copier { options, stack: Stack::here() }.run(&Selection::of(self), source, target)
    }

    /// Carries out an update request by the rules of Google's AIP-134.
    ///
    /// A mask with paths [replaces](Self::replace) those fields, and `*` replaces the whole message. An absent or empty
    /// mask replaces the fields that are set in `source`. It goes into a message that both have, unless that is a
    /// well-known type or the form that an [`Adapter`](crate::Adapter) gives a value.
    ///
    /// ```
    /// use tagwire::well_known::{Api, FieldMask};
    ///
    /// let mut stored = Api::builder().set_name("shop").set_version("1").build();
    /// let sent = Api::builder().set_version("2").build();
    /// FieldMask::update(None, &sent, &mut stored)?;
    /// assert_eq!((&*stored.name, &*stored.version), ("shop", "2"));
    /// FieldMask::update(Some(&FieldMask::new(["*"])), &sent, &mut stored)?;
    /// assert_eq!(stored, sent);
    /// # Ok::<(), tagwire::reflect::ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`merge`](Self::merge).
    pub fn update(
        mask: Option<&Self>,
        source: &dyn Reflect,
        target: &mut dyn ReflectMut<'_>,
    ) -> Result<(), ReflectError> {
        if let Some(mask) = mask.filter(|mask| !mask.paths.is_empty()) {
            return mask.replace(source, target);
        }
        require_same_type(target.descriptor_for_type(), source.descriptor_for_type())?;
        Copier { options: MergeOptions::REPLACE, stack: Stack::here() }.run(&Selection::Populated, source, target)
    }

    /// Clears all of `message` that the mask does not select, unknown fields too. An empty mask selects nothing.
    ///
    /// ```
    /// use tagwire::well_known::{Duration, FieldMask};
    ///
    /// let mut duration = Duration { seconds: 5, nanos: 7 };
    /// FieldMask::new(["nanos"]).project(&mut duration)?;
    /// assert_eq!(duration, Duration { seconds: 0, nanos: 7 });
    /// # Ok::<(), tagwire::reflect::ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the mask fails to [`validate`](Self::validate), or leaves out a field that the Rust type cannot unset, such
    /// as a bare `Uuid`. Also if a borrowed message needs to be passed [`in_arena`](ReflectMutExt::in_arena). Nothing
    /// is then changed.
    pub fn project(&self, message: &mut dyn ReflectMut<'_>) -> Result<(), ReflectError> {
        self.validate(message.descriptor_for_type())?;
        let (selection, stack) = (Selection::of(self), Stack::here());
        if matches!(selection, Selection::Whole) {
            return Ok(());
        }
        let mut branches = selection.branches(message, message)?;
        branches.retain(|(_, under)| !matches!(under, Selection::Whole));
        let entered: Vec<_> = branches.into_iter().map(|(field, _)| field).collect();
        let nothing = MessageRef::empty(message.detached_descriptor());
        let open = |message: &mut dyn ReflectMut<'_>| {
            Copier { options: MergeOptions::REPLACE, stack }.open(&selection, &*nothing, message)
        };
        all_or_nothing(message, &entered, stack, &open, &|message| project(&selection, message, stack))
    }
}

/// A change that can be made to any message of one type.
type Change<'c, 'de> = dyn Fn(&mut dyn ReflectMut<'de>) -> Result<(), ReflectError> + 'c;

/// Makes `change` to `target` if it first succeeds on a scratch message of the same Rust type, and if `open`
/// then succeeds on `target`.
///
/// The scratch message has only what the outcome can depend on: the fields that `change` goes into, which are
/// `entered`, the variant of an enum message, and the unknown fields.
fn all_or_nothing<'de>(
    target: &mut dyn ReflectMut<'de>,
    entered: &[FieldDescriptor<'de>],
    stack: Stack,
    open: &Change<'_, 'de>,
    change: &Change<'_, 'de>,
) -> Result<(), ReflectError> {
    let original = &*target;
    let attempt = |scratch: &mut dyn ReflectMut<'de>| {
        let member = |message: &dyn Reflect, oneof: OneofDescriptor<'de>| {
            oneof.fields().find(|field| message.field_value(field.index()).is_some())
        };
        // Only the oneof of an enum message has a member before one is set.
        let oneof = original.detached_descriptor().oneofs().next().filter(|&oneof| member(scratch, oneof).is_some());
        for field in entered.iter().copied().chain(oneof.and_then(|oneof| member(original, oneof))) {
            if let Some(value) = original.field_value(field.index()) {
                FieldMut::new(scratch, field, stack).with_unwritable(Unwritable::Convert).apply(Edit::Set, &value)?;
            }
        }
        // Without an arena this fails, and so does a `change` that reaches the unknown fields.
        _ = merge_unknown(scratch, original, None);
        change(scratch)
    };
    original.with_empty(&mut |scratch| match original.paired_arena() {
        Some(arena) => attempt(&mut InArena::new(scratch, arena)),
        None => attempt(scratch),
    })?;
    open(target)?;
    change(target)
}

/// Copies selected fields from one message to another.
#[derive(Clone, Copy)]
struct Copier {
    options: MergeOptions,
    stack: Stack,
}

impl Copier {
    fn run(
        self,
        selection: &Selection<'_>,
        source: &dyn Reflect,
        target: &mut dyn ReflectMut<'_>,
    ) -> Result<(), ReflectError> {
        let descriptor = target.detached_descriptor();
        if matches!(selection, Selection::Whole) && source.descriptor_for_type() != descriptor {
            // What one version of a type declares may be an unknown field to the other.
            return self.run(selection, &DynamicMessage::transcode(source, descriptor, self.stack)?, target);
        }
        let mut entered = Vec::new();
        for (field, under) in selection.branches(source, target)? {
            if self.entered_type(field, &under).is_some() {
                entered.push(field);
            }
        }
        let open = |target: &mut dyn ReflectMut<'_>| self.open(selection, source, target);
        all_or_nothing(target, &entered, self.stack, &open, &|target| self.copy(selection, source, target))
    }

    /// The type of the message in `field`, if copying what is selected `under` it changes that message in place.
    fn entered_type<'p>(self, field: FieldDescriptor<'p>, under: &Selection<'_>) -> Option<MessageDescriptor<'p>> {
        inner_type(field).filter(|_| !(matches!(under, Selection::Whole) && self.options.replace_messages))
    }

    /// Goes into each message of `target` that [`copy`](Self::copy) will change in place, and so decodes the lazy ones.
    /// It changes no value.
    fn open(
        self,
        selection: &Selection<'_>,
        source: &dyn Reflect,
        target: &mut dyn ReflectMut<'_>,
    ) -> Result<(), ReflectError> {
        self.stack.check()?;
        for (field, under) in selection.branches(source, target)? {
            let Some(inner) = self.entered_type(field, &under) else { continue };
            let from = match selection {
                Selection::Whole => source.descriptor_for_type().field_by_number(field.number()),
                _ => source.descriptor_for_type().field_by_name(field.name()),
            };
            let from = match from.and_then(|from| source.field_value(from.index())) {
                Some(Value::Message(from)) => from,
                _ if matches!(under, Selection::Whole) => continue,
                _ => MessageRef::empty(inner),
            };
            if target.field_value(field.index()).is_some() {
                FieldMut::new(target, field, self.stack).enter(|target| self.open(&under, &*from, target))?;
            }
        }
        Ok(())
    }

    fn copy(
        self,
        selection: &Selection<'_>,
        source: &dyn Reflect,
        target: &mut dyn ReflectMut<'_>,
    ) -> Result<(), ReflectError> {
        self.stack.check()?;
        let (mut branches, mut selected) = (Vec::new(), Vec::new());
        for (field, under) in selection.branches(source, target)? {
            let from = field.name().field_of(source.descriptor_for_type())?;
            branches.push((field, from, under));
            selected.push(from.index());
        }
        selected.sort_unstable();
        require_writable(source, &|index| selected.binary_search(&index).is_ok())
            .map_err(|error| rooted(error, target))?;
        // An enum message cannot be without a variant, so the new one is set before the old one is cleared.
        let mut absent = Vec::new();
        for (field, from, under) in branches {
            match source.field_value(from.index()) {
                Some(value) => self.copy_field(&value, &under, FieldMut::new(target, field, self.stack))?,
                None => absent.push((field, from, under)),
            }
        }
        for (field, from, under) in absent {
            match (inner_type(from), &under) {
                (Some(inner), Selection::Paths(_)) if target.field_value(field.index()).is_some() => {
                    let empty = Value::Message(MessageRef::empty(inner));
                    self.copy_field(&empty, &under, FieldMut::new(target, field, self.stack))?;
                }
                (_, Selection::Whole) if self.options.replaces(field) => target.clear_field(field)?,
                _ => {}
            }
        }
        if matches!(selection, Selection::Whole) {
            if self.options.replace_messages {
                clear_unknown(target)?;
            }
            merge_unknown(target, source, None)?;
        }
        Ok(())
    }

    fn copy_field(
        self,
        value: &Value<'_>,
        under: &Selection<'_>,
        mut to: FieldMut<'_, '_>,
    ) -> Result<(), ReflectError> {
        match (under, value.as_message()) {
            (Selection::Paths(_) | Selection::Populated, Some(source)) => {
                crate::reflect::assign::require_decoded(source)?;
                to.edit_message(|target| self.copy(under, source, target))
            }
            _ => to.apply(if self.options.replaces(to.field) { Edit::Set } else { Edit::Merge }, value),
        }
    }
}

fn project(selection: &Selection<'_>, message: &mut dyn ReflectMut<'_>, stack: Stack) -> Result<(), ReflectError> {
    stack.check()?;
    let mut selected = selection.branches(message, message)?.into_iter().peekable();
    for field in message.detached_descriptor().fields() {
        let under = selected.next_if(|(next, _)| *next == field).map(|(_, under)| under);
        match under {
            _ if message.field_value(field.index()).is_none() => {}
            Some(Selection::Whole) => {}
            Some(under) => FieldMut::new(message, field, stack).edit_message(|inner| project(&under, inner, stack))?,
            None => message.clear_field(field)?,
        }
    }
    clear_unknown(message)
}

fn clear_unknown(message: &mut dyn ReflectMut<'_>) -> Result<(), ReflectError> {
    if message.unknown_field_bytes().is_empty() {
        return Ok(());
    }
    message.edit_unknown_fields(None, &mut |unknown| unknown.clear())
}
