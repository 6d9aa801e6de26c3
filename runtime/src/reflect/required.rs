//! Finding a `required` field that is not set, at any depth of any message.
//!
//! The search keeps its own list of the messages that it is inside, so it takes no stack however deep they are.

use alloc::vec;
use alloc::vec::Vec;

use super::collections::Elements;
use super::{MessageRef, Reflect, Value};
use crate::wire::error::ErrorPath;

/// The path to the first `required` field of `message` that is not set.
///
/// After the declared fields of each message that may have extensions, `in_extensions` is asked about those.
pub(super) fn find_unset(
    message: &dyn Reflect,
    in_extensions: &mut dyn FnMut(&dyn Reflect) -> Option<ErrorPath>,
) -> Option<ErrorPath> {
    let mut levels = vec![Level::new(message)];
    while let Some(level) = levels.last_mut() {
        let found = match level.advance() {
            Next::Unset => Some(ErrorPath::default()),
            // Which fields a lazy value has is not known if it does not decode.
            Next::Inner(inner) if inner.decode_error().is_some() => None,
            Next::Inner(inner) => match inner.as_borrowed() {
                Some(lent) => {
                    levels.push(Level::new(lent));
                    None
                }
                // A message that an adapter made lives only as long as this turn of the loop.
                None => find_unset(&*inner, in_extensions),
            },
            Next::End => {
                let message = level.message;
                levels.pop();
                let is_extendable = !message.descriptor_for_type().extension_ranges().is_empty();
                if is_extendable { in_extensions(message) } else { None }
            }
        };
        if let Some(mut path) = found {
            levels.iter().rev().for_each(|level| level.add_to(&mut path));
            return Some(path);
        }
    }
    None
}

/// How far the search has come in one message.
struct Level<'a> {
    message: &'a dyn Reflect,
    /// The index of the current field.
    index: usize,
    /// How many of that field's values have been looked at.
    seen: usize,
    /// Its remaining elements, if it is a list. A set cannot find one by its index quickly.
    elements: Option<Elements<'a>>,
    /// Its entries, if it is a map.
    entries: Vec<(Value<'a>, Value<'a>)>,
}

enum Next<'a> {
    /// The current field is `required`, and is not set.
    Unset,
    /// The current field holds this message.
    Inner(MessageRef<'a>),
    End,
}

impl<'a> Level<'a> {
    fn new(message: &'a dyn Reflect) -> Self {
        Self { message, index: 0, seen: 0, elements: None, entries: Vec::new() }
    }

    fn advance(&mut self) -> Next<'a> {
        while let Some(field) = self.message.descriptor_for_type().field(self.index) {
            let worth_reading = if field.kind().as_message().is_some() {
                self.seen == 0 || field.is_list() || field.is_map()
            } else {
                field.is_required()
            };
            let value = match worth_reading.then(|| self.message.field_value(self.index)) {
                Some(None) if field.is_required() => return Next::Unset,
                Some(Some(Value::List(list))) => self.elements.get_or_insert_with(|| Elements::of(list)).next(),
                Some(Some(Value::Map(map))) => {
                    if self.seen == 0 {
                        self.entries = map.entries();
                    }
                    self.entries.get_mut(self.seen).map(|entry| core::mem::replace(&mut entry.1, Value::Bool(false)))
                }
                value => value.flatten(),
            };
            if let Some(Value::Message(inner)) = value {
                self.seen += 1;
                return Next::Inner(inner);
            }
            (self.index, self.seen, self.elements) = (self.index + 1, 0, None);
        }
        Next::End
    }

    /// Puts the current field, and the element or entry that was last looked at, in front of `path`.
    fn add_to(&self, path: &mut ErrorPath) {
        let Some(field) = self.message.descriptor_for_type().field(self.index) else { return };
        if field.is_map() {
            path.element(&self.entries[self.seen - 1].0);
        } else if field.is_list() {
            path.element(&(self.seen - 1));
        }
        path.field(&field.name());
    }
}
