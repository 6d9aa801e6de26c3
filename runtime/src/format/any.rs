//! Finding the type of the message in an `Any`, and storing one that has been parsed.

use core::ops::Range;

use super::Guard;
use crate::Arena;
use crate::raw::budget::Budget;
use crate::reflect::{DynamicMessage, FieldDescriptor, MessageDescriptor, ReflectError, ReflectMut, Registry};

/// The type that `url` names: the registry's, or else one that the `field` which holds the `Any` lists.
pub(crate) fn type_of<'p>(
    url: &str,
    registry: &Registry<'p>,
    field: Option<FieldDescriptor<'_>>,
) -> Option<MessageDescriptor<'p>> {
    let (_, name) = url.rsplit_once('/')?;
    registry.message(name).or_else(|| field?.any_types().find(|listed| listed.full_name() == name))
}

/// Encodes `packed`, which was read from the `span` of the input, into the `Any` that is `target`.
///
/// `memory` is what the guard had left before `packed` was read. That is given back, as only the bytes are kept.
pub(crate) fn store<'de>(
    target: &mut dyn ReflectMut<'de>,
    url: &str,
    packed: DynamicMessage<'_>,
    arena: Option<&'de Arena>,
    guard: &mut Guard,
    memory: usize,
    span: Range<usize>,
) -> Result<(), ReflectError> {
    let bytes = packed.try_encode_to_vec()?;
    drop(packed);
    guard.memory = Budget::new(memory);
    // As with any `bytes` field, what is no larger than its own text is not counted.
    guard.charge(bytes.len().saturating_sub(span.len()), span.start)?;
    guard.set_field(target, 0, &url.into(), arena, span.start)?;
    guard.set_field(target, 1, &bytes.into(), arena, span.start)
}
