//! What a mask selects of one message, split by field so that a walk can follow it down.

use alloc::vec::Vec;

use super::paths::{ALL, inner_type, normalize};
use crate::reflect::{FieldDescriptor, FieldKey, Reflect, ReflectError, ReflectExt, ReflectMut, Value};
use crate::well_known::FieldMask;

/// A part of a message.
pub(super) enum Selection<'m> {
    /// All of it, unknown fields included.
    Whole,
    /// The fields that are set in the source, at any depth. This is what an update with no mask selects.
    Populated,
    /// These paths, which are valid and normalized.
    Paths(Vec<&'m str>),
}

/// A selected field of the target, and what is selected of it.
pub(super) type Branch<'m, 'de> = (FieldDescriptor<'de>, Selection<'m>);

impl<'m> Selection<'m> {
    pub(super) fn of(mask: &'m FieldMask) -> Self {
        let paths = normalize(&mask.paths);
        if paths == [ALL] { Self::Whole } else { Self::Paths(paths) }
    }

    /// The selected fields of `target`, in number order.
    pub(super) fn branches<'de>(
        &self,
        source: &dyn Reflect,
        target: &dyn ReflectMut<'de>,
    ) -> Result<Vec<Branch<'m, 'de>>, ReflectError> {
        let descriptor = target.detached_descriptor();
        let mut branches = Vec::new();
        match self {
            Self::Whole => branches.extend(descriptor.fields().map(|field| (field, Self::Whole))),
            Self::Populated => {
                for (field, new) in source.present_fields() {
                    let field = field.name().field_of(descriptor)?;
                    let old = target.field_value(field.index());
                    let goes_in =
                        inner_type(field).is_some() && has_parts(&new) && old.is_some_and(|it| has_parts(&it));
                    branches.push((field, if goes_in { Self::Populated } else { Self::Whole }));
                }
            }
            Self::Paths(paths) => {
                for group in paths.chunk_by(|left, right| first_name(left) == first_name(right)) {
                    let under: Vec<_> = group.iter().filter_map(|path| Some(path.split_once('.')?.1)).collect();
                    let selection = if under.is_empty() { Self::Whole } else { Self::Paths(under) };
                    branches.push((first_name(group[0]).field_of(descriptor)?, selection));
                }
            }
        }
        branches.sort_unstable_by_key(|(field, _)| field.index());
        Ok(branches)
    }
}

fn first_name(path: &str) -> &str {
    path.split_once('.').map_or(path, |(name, _)| name)
}

/// Whether `value` is a message whose fields mean something apart. A well-known type is one value, and so is a message
/// that an adapter made.
fn has_parts(value: &Value<'_>) -> bool {
    let Value::Message(message) = value else { return false };
    message.as_borrowed().is_some_and(|message| message.descriptor_for_type().well_known().is_none())
}
