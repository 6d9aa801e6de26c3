//! What a `FieldMask` does with messages: copying the fields that it selects, dropping the rest, and naming those that
//! differ.
//!
//! A mask is validated before anything changes. Recursion follows the messages, so a long path cannot deepen it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::paths::{inner_type, normalize};
use crate::reflect::assign::ValueSource;
use crate::reflect::compare::same_type;
use crate::reflect::{
    Edit, FieldKey, MessageRef, Reflect, ReflectError, ReflectErrorKind, ReflectMut, ReflectMutExt, Value,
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
}

impl FieldMask {
    /// Merges the selected fields of `source` into `target`. A selected scalar that `source` lacks is cleared.
    ///
    /// A borrowed target is passed [`in_arena`](ReflectMutExt::in_arena).
    ///
    /// # Errors
    ///
    /// If the messages have different types or the mask fails to [`validate`](Self::validate); nothing is then changed.
    /// Also if the Rust type of `target` cannot hold a value; the fields before that one are then merged.
    pub fn merge(&self, source: &dyn Reflect, target: &mut dyn ReflectMut<'_>) -> Result<(), ReflectError> {
        self.merge_with(source, target, MergeOptions::new())
    }

    /// [`merge`](Self::merge) that replaces each selected field whole, as an update call does.
    pub fn replace(&self, source: &dyn Reflect, target: &mut dyn ReflectMut<'_>) -> Result<(), ReflectError> {
        self.merge_with(source, target, MergeOptions { replace_messages: true, replace_repeated: true })
    }

    /// [`merge`](Self::merge) with options.
    pub fn merge_with(
        &self,
        source: &dyn Reflect,
        target: &mut dyn ReflectMut<'_>,
        options: MergeOptions,
    ) -> Result<(), ReflectError> {
        require_same_type(target, source)?;
        self.validate(source.descriptor_for_type())?;
        self.validate(target.descriptor_for_type())?;
        merge(&normalize(&self.paths), source, target, options)
    }

    /// Clears all of `message` that the mask does not select, unknown fields too. An empty mask selects nothing.
    ///
    /// # Errors
    ///
    /// If the mask fails to [`validate`](Self::validate); nothing is then changed. Also if a borrowed message needs to
    /// be passed [`in_arena`](ReflectMutExt::in_arena).
    pub fn project(&self, message: &mut dyn ReflectMut<'_>) -> Result<(), ReflectError> {
        self.validate(message.descriptor_for_type())?;
        project(&normalize(&self.paths), message)
    }

    /// The paths at which two messages differ: the mask with which [`replace`](Self::replace) turns `old` into `new`.
    ///
    /// It goes into a message that both have, unless that is a well-known type or its unknown fields differ. Floats
    /// compare by their bits. No path can name the unknown fields of `old` and `new` themselves.
    ///
    /// ```
    /// use tagwire::well_known::{Api, FieldMask};
    ///
    /// let old = Api::builder().set_name("shop").set_version("1").build();
    /// let new = old.to_builder().set_version("2").build();
    /// assert_eq!(FieldMask::difference(&old, &new)?.paths, ["version"]);
    /// # Ok::<(), tagwire::reflect::ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they have different types, or one has a field set that the other does not declare.
    pub fn difference(old: &dyn Reflect, new: &dyn Reflect) -> Result<Self, ReflectError> {
        require_same_type(old, new)?;
        let mut mask = Self::default();
        differences(old, new, "", &mut mask.paths)?;
        Ok(mask.normalized())
    }
}

fn require_same_type(expected: &dyn Reflect, found: &dyn Reflect) -> Result<(), ReflectError> {
    let (expected, found) = (expected.descriptor_for_type(), found.descriptor_for_type());
    if same_type(expected, found) {
        Ok(())
    } else {
        Err(ReflectError::wrong_type(expected.full_name(), found.full_name()))
    }
}

/// The first names of normalized `paths`, each with the paths under it: none if the whole field is selected.
fn branches<'a>(paths: &[&'a str]) -> impl Iterator<Item = (&'a str, Vec<&'a str>)> {
    fn head(path: &str) -> &str {
        path.split_once('.').map_or(path, |(name, _)| name)
    }
    let groups = paths.chunk_by(|left, right| head(left) == head(right));
    groups.map(|group| (head(group[0]), group.iter().filter_map(|path| Some(path.split_once('.')?.1)).collect()))
}

fn merge(
    paths: &[&str],
    source: &dyn Reflect,
    target: &mut dyn ReflectMut<'_>,
    options: MergeOptions,
) -> Result<(), ReflectError> {
    let descriptor = target.detached_descriptor();
    for (name, under) in branches(paths) {
        let (from, field) = (name.field_of(source.descriptor_for_type())?, name.field_of(descriptor)?);
        let value = source.field_value(from.index());
        if let Some(inner) = inner_type(from).filter(|_| !under.is_empty()) {
            if value.is_some() || target.field_value(field.index()).is_some() {
                let empty = MessageRef::empty(inner);
                let source = value.as_ref().and_then(Value::as_message).unwrap_or(&*empty);
                target.edit_field(field, |target| merge(&under, source, target, options))?;
            }
            continue;
        }
        let replace = match field.kind().as_message() {
            _ if field.is_list() || field.is_map() => options.replace_repeated,
            Some(_) => options.replace_messages,
            None => true,
        };
        match (value, replace) {
            (Some(value), true) => target.set_field(field, value)?,
            (None, true) => target.clear_field(field)?,
            (Some(value), false) => {
                let mut source = ValueSource::new(&value, target.paired_arena());
                let merged = target.apply_edit(field.index(), Edit::Merge, &mut source);
                merged.map_err(|error| error.in_field(name).in_field(&descriptor.name_in_package()))?;
            }
            (None, false) => {}
        }
    }
    Ok(())
}

fn project(paths: &[&str], message: &mut dyn ReflectMut<'_>) -> Result<(), ReflectError> {
    let selected: Vec<_> = branches(paths).collect();
    for field in message.detached_descriptor().fields() {
        if message.field_value(field.index()).is_none() {
            continue;
        }
        match selected.binary_search_by_key(&field.name(), |(name, _)| name).map(|at| &selected[at].1) {
            Ok(under) if under.is_empty() => {}
            Ok(under) => message.edit_field(field, |inner| project(under, inner))?,
            Err(_) => message.clear_field(field)?,
        }
    }
    if message.unknown_field_bytes().is_empty() {
        return Ok(());
    }
    message.edit_unknown_fields(None, &mut |unknown| unknown.clear())
}

fn differences(
    old: &dyn Reflect,
    new: &dyn Reflect,
    prefix: &str,
    paths: &mut Vec<String>,
) -> Result<(), ReflectError> {
    let (ours, theirs) = (old.descriptor_for_type(), new.descriptor_for_type());
    let only_theirs = theirs.fields().filter(|field| ours.field_by_number(field.number()).is_none());
    for field in ours.fields().chain(only_theirs) {
        let (before, after) = (numbered(old, field.number()), numbered(new, field.number()));
        let path = || format!("{prefix}{}", field.name());
        match (before.transpose(), after.transpose()) {
            (None, None) | (None, Some(Err(()))) | (Some(Err(())), None) => {}
            (Some(Err(())), _) | (_, Some(Err(()))) => {
                let reason = "the field is set in one message, and the other's version of the type lacks it";
                return Err(ReflectError::new(ReflectErrorKind::NotFound, reason).in_field(&path()));
            }
            (Some(Ok(Value::Message(before))), Some(Ok(Value::Message(after))))
                if before.descriptor_for_type().well_known().is_none()
                    && before.unknown_field_bytes() == after.unknown_field_bytes() =>
            {
                differences(&*before, &*after, &(path() + "."), paths)?;
            }
            (Some(Ok(before)), Some(Ok(after))) if identical(&before, &after) => {}
            _ => paths.push(path()),
        }
    }
    Ok(())
}

/// The value of the field with this number, or an error if the type has none.
fn numbered(message: &dyn Reflect, number: u32) -> Result<Option<Value<'_>>, ()> {
    Ok(message.field_value(message.descriptor_for_type().field_by_number(number).ok_or(())?.index()))
}

/// Equality by which a NaN is itself, and `-0.0` is not `0.0`.
fn identical(left: &Value<'_>, right: &Value<'_>) -> bool {
    match (left, right) {
        (Value::F32(left), Value::F32(right)) => left.to_bits() == right.to_bits(),
        (Value::F64(left), Value::F64(right)) => left.to_bits() == right.to_bits(),
        (Value::Message(left), Value::Message(right)) => {
            let mut paths = Vec::new();
            left.unknown_field_bytes() == right.unknown_field_bytes()
                && differences(&**left, &**right, "", &mut paths).is_ok()
                && paths.is_empty()
        }
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| identical(&left, &right))
        }
        (Value::Map(left), Value::Map(right)) => {
            let pairs = left.sorted_entries().into_iter().zip(right.sorted_entries());
            left.len() == right.len() && { pairs }
                .all(|(left, right)| left.0 == right.0 && identical(&left.1, &right.1))
        }
        _ => left == right,
    }
}
