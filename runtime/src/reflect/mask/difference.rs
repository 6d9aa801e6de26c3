//! The `FieldMask` of the paths at which two messages differ.

use alloc::string::String;
use alloc::vec::Vec;

use super::paths::{ALL, MAX_NESTING};
use crate::reflect::compare::{Equality, require_same_type, values_equal};
use crate::reflect::writable::{is_writable, require_writable};
use crate::reflect::{Reflect, ReflectError, ReflectErrorKind, Value};
use crate::well_known::FieldMask;

impl FieldMask {
    /// The paths at which two messages differ: the mask with which [`replace`](Self::replace) turns `old` into `new`.
    ///
    /// It goes up to 100 levels into a message that both have, unless that is a well-known type. No path can name an
    /// unknown field or an extension, so a message in which those differ is selected whole: by `*`, if it is the
    /// outermost. Floats compare by their bits. A value that cannot be written equals nothing.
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
        require_same_type(old.descriptor_for_type(), new.descriptor_for_type())?;
        let mut paths = Vec::new();
        add_differences(old, new, &mut Vec::new(), &mut paths)?;
        if old.unknown_field_bytes() != new.unknown_field_bytes() {
            paths.push(ALL.into());
        }
        Ok(Self { paths, ..Self::default() }.normalized())
    }
}

/// Adds to `paths` the declared fields that differ. `outer` names the fields that lead to these two messages.
fn add_differences(
    old: &dyn Reflect,
    new: &dyn Reflect,
    outer: &mut Vec<String>,
    paths: &mut Vec<String>,
) -> Result<(), ReflectError> {
    let (ours, theirs) = (old.descriptor_for_type(), new.descriptor_for_type());
    let only_theirs = theirs.fields().filter(|field| ours.field_by_number(field.number()).is_none());
    let all_writable = is_writable(old) && is_writable(new);
    for field in ours.fields().chain(only_theirs) {
        let writable = all_writable || is_field_writable(old, field.number()) && is_field_writable(new, field.number());
        let (before, after) = (value_of(old, field.number()), value_of(new, field.number()));
        if writable && before.is_none() && after.is_none() {
            continue;
        }
        outer.push(field.name().into());
        if ours.field_by_number(field.number()).and(theirs.field_by_number(field.number())).is_none() {
            let reason = "the field is set in one message, and the other's version of the type lacks it";
            return Err(ReflectError::new(ReflectErrorKind::NotFound, reason).in_field(&outer.join(".")));
        }
        match (before, after) {
            _ if !writable => paths.push(outer.join(".")),
            (Some(Value::Message(before)), Some(Value::Message(after)))
                if outer.len() <= MAX_NESTING
                    && before.descriptor_for_type().well_known().is_none()
                    && before.decode_error().or(after.decode_error()).is_none()
                    && before.unknown_field_bytes() == after.unknown_field_bytes() =>
            {
                add_differences(&*before, &*after, outer, paths)?;
            }
            (Some(before), Some(after)) if values_equal(&before, &after, Equality::ByBits) => {}
            _ => paths.push(outer.join(".")),
        }
        outer.pop();
    }
    Ok(())
}

/// The value of the field with this number, if the type has one and it is set.
fn value_of(message: &dyn Reflect, number: u32) -> Option<Value<'_>> {
    message.field_value(message.descriptor_for_type().field_by_number(number)?.index())
}

/// Whether the field with this number can be written, if the type has one.
fn is_field_writable(message: &dyn Reflect, number: u32) -> bool {
    let field = message.descriptor_for_type().field_by_number(number);
    field.is_none_or(|field| require_writable(message, &|index| index == field.index()).is_ok())
}
