//! Finding a `required` field that is not set, at any depth of any message.

use core::fmt::Debug;

use super::{Reflect, Value};
use crate::wire::context::ExtensionCheck;
use crate::wire::error::ErrorPath;

/// The path to the first `required` field of `message` that is not set, also inside the `extensions` that are known.
pub(super) fn find_unset(message: &dyn Reflect, extensions: Option<&dyn ExtensionCheck>) -> Option<ErrorPath> {
    let descriptor = message.descriptor_for_type();
    let in_fields = descriptor.fields().find_map(|field| {
        let mut path = match message.field_value(field.index()) {
            Some(value) if field.kind().as_message().is_some() => find_in_value(&value, extensions)?,
            None if field.is_required() => ErrorPath::default(),
            _ => return None,
        };
        path.field(&field.name());
        Some(path)
    });
    in_fields.or_else(|| {
        let extensions = extensions.filter(|_| !descriptor.extension_ranges().is_empty())?;
        extensions.find_unset(descriptor.package(), &descriptor.name_in_package(), message.unknown_field_bytes())
    })
}

/// The same, inside a message, or the messages of a list or a map.
pub(super) fn find_in_value(value: &Value<'_>, extensions: Option<&dyn ExtensionCheck>) -> Option<ErrorPath> {
    let in_element = |key: &dyn Debug, element: &Value<'_>| {
        let mut path = find_in_value(element, extensions)?;
        path.element(key);
        Some(path)
    };
    match value {
        Value::Message(message) => find_unset(&**message, extensions),
        Value::List(list) => list.iter().enumerate().find_map(|(index, element)| in_element(&index, &element)),
        Value::Map(map) => map.entries().iter().find_map(|(key, element)| in_element(key, element)),
        _ => None,
    }
}
