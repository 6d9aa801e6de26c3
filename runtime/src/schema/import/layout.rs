//! Decides which submessages sit behind a pointer, and which types can derive `Eq` and `Hash`.
//!
//! Sizes are estimates for a 64-bit target that err on the high side, so the output is the same on every machine.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::prelude::rust_2024::*;

use super::Options;
use super::select::{Item, Selection};
use super::shipped::Shipped;
use crate::descriptor::graph;
use crate::reflect::{FieldDescriptor, Kind, MessageDescriptor, Scalar, WellKnown};

/// The largest submessage that an owned struct holds in place. At 200 clippy starts to mind it in a oneof.
const MAX_INLINE_OWNED: usize = 200;
/// The same for an arena struct, for which a pointer costs only a bump of the arena.
const MAX_INLINE_BORROWED: usize = 64;
/// A struct that would be larger has its largest submessages boxed, whatever their size.
const MAX_STRUCT: usize = 1024;
const WORD: usize = 8;

pub(super) struct Layout<'p> {
    options: Options,
    sizes: HashMap<MessageDescriptor<'p>, usize>,
    indirect: HashSet<FieldDescriptor<'p>>,
    /// The messages that reach a float, or a shipped type that is not `Hash`.
    inexact: HashSet<MessageDescriptor<'p>>,
}

impl<'p> Layout<'p> {
    pub(super) fn new(selection: &Selection<'p>, options: Options) -> Self {
        let mut layout = Self { options, sizes: HashMap::new(), indirect: HashSet::new(), inexact: HashSet::new() };
        // How the types of descriptor.proto are laid out is their own affair: they count as large, and not `Hash`.
        let is_opaque = |message| selection.shipped(Item::Message(message)) == Some(Shipped::Descriptor);

        for component in components(selection, |field| !field.is_list() && !field.is_map()) {
            // The members of a component get their sizes together, so none of them holds another in place.
            let messages = component.into_iter().filter(|message| !is_opaque(*message));
            let sizes: Vec<_> = messages.map(|message| (message, layout.arrange(message))).collect();
            layout.sizes.extend(sizes);
        }
        for component in components(selection, |_| true) {
            let is_exact = |message: &MessageDescriptor<'p>| {
                !is_opaque(*message) && message.fields().all(|field| layout.is_hashable(field))
            };
            if !component.iter().all(is_exact) {
                layout.inexact.extend(component);
            }
        }
        layout
    }

    /// Whether the field's message is in a `Box`, or behind a reference in an arena struct.
    pub(super) fn is_indirect(&self, field: FieldDescriptor<'p>) -> bool {
        self.indirect.contains(&field)
    }

    /// Whether the field's Rust type is `Eq` and `Hash`.
    pub(super) fn is_hashable(&self, field: FieldDescriptor<'p>) -> bool {
        !is_float(field.kind()) && field.kind().as_message().is_none_or(|message| !self.inexact.contains(&message))
    }

    /// Whether the item's arena type takes a lifetime. A message does for its unknown fields, if for nothing else.
    pub(super) fn borrows(&self, item: Item<'p>) -> bool {
        if let Item::Message(message) = item {
            return !is_time(message);
        }
        item.fields().into_iter().any(|field| match field.kind() {
            _ if field.is_list() => true,
            Kind::Scalar(scalar) => matches!(scalar, Scalar::String | Scalar::Bytes),
            Kind::Enum(_) => false,
            Kind::Message(message) => !is_time(message),
        })
    }

    /// Chooses the fields of `message` to box, and gives its size.
    fn arrange(&mut self, message: MessageDescriptor<'p>) -> usize {
        if is_time(message) {
            return 2 * WORD;
        }
        let limit = if self.options.borrowed { MAX_INLINE_BORROWED } else { MAX_INLINE_OWNED };
        let mut inline = Vec::new();
        for field in message.fields().filter(|field| !field.is_list() && !field.is_map()) {
            match field.kind().as_message().map(|inner| self.sizes.get(&inner)) {
                None => {}
                Some(Some(&size)) if size <= limit => inline.extend(field.oneof().is_none().then_some((size, field))),
                Some(_) => _ = self.indirect.insert(field),
            }
        }

        let plain = message.fields().filter(|field| field.oneof().is_none()).map(|field| self.field_size(field));
        let oneofs = message.oneofs().map(|oneof| oneof.fields().map(|field| self.value_size(field)).max());
        let unknown = if self.options.borrowed { 2 * WORD } else { WORD };
        let mut size = plain.chain(oneofs.flatten().map(|size| size + WORD)).sum::<usize>() + unknown;

        inline.sort_by_key(|(size, _)| Reverse(*size));
        for (_, field) in inline.into_iter().take_while(|(size, _)| *size > 4 * WORD) {
            if size > MAX_STRUCT {
                size -= self.field_size(field) - WORD;
                self.indirect.insert(field);
            }
        }
        size.next_multiple_of(WORD)
    }

    fn field_size(&self, field: FieldDescriptor<'p>) -> usize {
        if field.is_list() || field.is_map() {
            return self.slice_size();
        }
        let size = self.value_size(field);
        match field.kind() {
            Kind::Scalar(Scalar::String | Scalar::Bytes | Scalar::Bool) => size,
            Kind::Message(_) if self.is_indirect(field) => size,
            // Few structs lack a spare bit pattern for `None`, but which do is the compiler's choice.
            Kind::Message(_) => size + WORD,
            _ if field.has_presence() => 2 * size,
            _ => size,
        }
    }

    fn value_size(&self, field: FieldDescriptor<'p>) -> usize {
        use Scalar::*;
        match field.kind() {
            Kind::Message(message) if !self.is_indirect(field) => self.sizes.get(&message).copied().unwrap_or(WORD),
            Kind::Scalar(String | Bytes) if self.options.shared => 4 * WORD,
            Kind::Scalar(String | Bytes) => self.slice_size(),
            Kind::Scalar(Bool) => 1,
            Kind::Scalar(Int32 | Uint32 | Sint32 | Fixed32 | Sfixed32 | Float) | Kind::Enum(_) => 4,
            _ => WORD,
        }
    }

    fn slice_size(&self) -> usize {
        if self.options.borrowed { 2 * WORD } else { 3 * WORD }
    }
}

/// `Timestamp` and `Duration` keep no unknown fields, and so borrow nothing.
fn is_time(message: MessageDescriptor<'_>) -> bool {
    matches!(message.well_known(), Some(WellKnown::Timestamp | WellKnown::Duration))
}

fn is_float(kind: Kind<'_>) -> bool {
    matches!(kind, Kind::Scalar(Scalar::Float | Scalar::Double))
}

/// The selected messages, in groups that reach each other through the fields that `count`. A group comes after all
/// those that it reaches.
fn components<'p>(
    selection: &Selection<'p>,
    count: fn(&FieldDescriptor<'p>) -> bool,
) -> Vec<Vec<MessageDescriptor<'p>>> {
    let messages: Vec<_> = selection.messages().collect();
    let nodes: HashMap<_, _> = messages.iter().copied().zip(0..).collect();
    let node_of = |field: FieldDescriptor<'p>| nodes.get(&field.kind().as_message()?).copied();
    let edges: Vec<_> = messages.iter().map(|it| it.fields().filter(count).filter_map(node_of).collect()).collect();
    graph::components(&edges).iter().map(|nodes| nodes.iter().map(|node| messages[*node]).collect()).collect()
}
