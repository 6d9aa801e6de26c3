//! Decides which submessages sit behind a pointer, and which types can derive `Copy`, `Eq` and `Hash`.
//!
//! Sizes are estimates for a 64-bit target that err on the high side, so the output is the same on every machine.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::prelude::rust_2024::*;

use super::Options;
use super::rules::{Rules, Setting, Target};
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
/// Sizes stop here, as unboxed fields can double them at every level.
const HUGE: usize = 1 << 12;
const WORD: usize = 8;

pub(super) struct Layout<'p> {
    options: Options,
    rules: &'p Rules,
    /// The fields that lead back to their message, through no list, map or lazy field.
    recursive: HashSet<FieldDescriptor<'p>>,
    /// The messages that are `Copy` in prost's shape.
    plain: HashSet<MessageDescriptor<'p>>,
    sizes: HashMap<MessageDescriptor<'p>, usize>,
    indirect: HashSet<FieldDescriptor<'p>>,
    /// The messages that reach a float, or a shipped type that is not `Hash`.
    inexact: HashSet<MessageDescriptor<'p>>,
}

impl<'p> Layout<'p> {
    pub(super) fn new(selection: &Selection<'p>, options: Options) -> Self {
        let (recursive, plain, sizes, indirect, inexact) = Default::default();
        let mut layout = Self { options, rules: selection.rules, recursive, plain, sizes, indirect, inexact };
        // How the types of descriptor.proto are laid out is their own affair: they count as large, and not `Hash`.
        let is_opaque = |message| selection.shipped(Item::Message(message)) == Some(Shipped::Descriptor);

        let is_extern = |message| selection.rules.extern_path(Item::Message(message)).is_some();

        let holds_in_place = |field: &FieldDescriptor<'p>| {
            !field.is_list() && !field.is_map() && !selection.rules.is_lazy(*field, options)
        };

        for component in components(selection, holds_in_place) {
            let members: HashSet<_> = component.iter().copied().collect();
            let singular = component.iter().flat_map(|it| it.fields()).filter(holds_in_place);
            layout
                .recursive
                .extend(singular.filter(|it| it.kind().as_message().is_some_and(|it| members.contains(&it))));
            for message in component.into_iter().filter(|message| !is_opaque(*message)) {
                let size = layout.arrange(message);
                layout.sizes.insert(message, size);
                let is_shipped = selection.shipped(Item::Message(message)).is_some();
                let has_unknown = !is_shipped && layout.keeps_unknown(message);
                if !has_unknown && message.fields().all(|field| layout.is_copy(field)) {
                    layout.plain.insert(message);
                }
            }
        }
        for component in components(selection, |_| true) {
            // Another crate's options may have cost its types `Hash`. prost's rule is narrow enough to hold there too.
            let is_exact = |message: &MessageDescriptor<'p>| {
                !is_opaque(*message)
                    && (options.prost_compatible || !is_extern(*message))
                    && message.fields().all(|field| layout.is_hashable(field))
            };
            if !options.prost_compatible {
                if !component.iter().all(is_exact) {
                    layout.inexact.extend(component);
                }
                continue;
            }
            // Under prost's rule a list cuts a cycle, so one member can be `Hash` while another is not. Each step
            // marks those that hold a message which was marked.
            let mut pending: Vec<_> = component.iter().copied().filter(|it| !is_exact(it)).collect();
            let mut holders = HashMap::<_, Vec<_>>::new();
            for field in component.iter().flat_map(|message| message.fields()) {
                holders.entry(field.kind().as_message()).or_default().push(field.containing_message());
            }
            while let Some(message) = pending.pop() {
                layout.inexact.insert(message);
                pending.extend(holders.remove(&Some(message)).unwrap_or_default());
            }
        }
        layout
    }

    /// Whether the message has a member for unknown fields. Extensions are stored there.
    pub(super) fn keeps_unknown(&self, message: MessageDescriptor<'p>) -> bool {
        let is_dropped = self.rules.reaches(Setting::DropUnknown, Target::Item(Item::Message(message)));
        !(self.options.prost_compatible || is_dropped) || !message.extension_ranges().is_empty()
    }

    pub(super) fn is_recursive(&self, field: FieldDescriptor<'p>) -> bool {
        self.recursive.contains(&field)
    }

    /// Whether the field's Rust type is `Copy`, in prost's shape and by prost's rule.
    pub(super) fn is_copy(&self, field: FieldDescriptor<'p>) -> bool {
        let is_plain = match field.kind() {
            Kind::Scalar(scalar) => !matches!(scalar, Scalar::String | Scalar::Bytes),
            Kind::Enum(_) => true,
            Kind::Message(message) => self.plain.contains(&message) && !self.is_indirect(field) && !field.is_group(),
        };
        is_plain && !field.is_list() && !field.is_map() && self.rules.own_type(field).is_none() && !self.is_lazy(field)
    }

    pub(super) fn is_lazy(&self, field: FieldDescriptor<'p>) -> bool {
        self.rules.is_lazy(field, self.options)
    }

    /// Whether a map field is a `HashMap`.
    pub(super) fn is_hash_map(&self, field: FieldDescriptor<'p>) -> bool {
        match self.rules.closest(&[Setting::HashMap, Setting::BtreeMap], Target::Field(field)) {
            Some(rule) => rule.setting == Setting::HashMap,
            None => field.is_map() && self.options.prost_compatible && !self.options.no_std,
        }
    }

    /// Whether the field's message is in a `Box`, or behind a reference in an arena struct.
    pub(super) fn is_indirect(&self, field: FieldDescriptor<'p>) -> bool {
        self.indirect.contains(&field)
    }

    /// Whether the field's Rust type is `Eq` and `Hash`.
    pub(super) fn is_hashable(&self, field: FieldDescriptor<'p>) -> bool {
        // Users add these derives where prost has none, so prost's shape must have no more of them.
        let is_message = field.kind().as_message().is_some();
        let prost_lacks = field.is_map()
            || is_message && (field.is_list() || field.is_group() || self.is_recursive(field) || self.is_lazy(field));
        if self.options.prost_compatible && prost_lacks
            || self.is_hash_map(field)
            || self.rules.own_type(field).is_some()
        {
            return false;
        }
        !is_float(field.kind()) && field.kind().as_message().is_none_or(|message| !self.inexact.contains(&message))
    }

    /// Whether the item's arena type takes a lifetime. A message does for its unknown fields, if for nothing else.
    pub(super) fn borrows(&self, item: Item<'p>) -> bool {
        if let Item::Message(message) = item {
            return !is_time(message);
        }
        item.fields().into_iter().any(|field| match field.kind() {
            _ if field.is_list() => true,
            _ if self.rules.own_type(field).is_some() => self.rules.own_type(field).is_some_and(|it| it.contains("'a")),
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
            let Some(inner) = field.kind().as_message() else { continue };
            let chosen = self.rules.closest(&[Setting::Boxed, Setting::Unboxed], Target::Field(field));
            match (chosen.map(|rule| rule.setting), self.sizes.get(&inner)) {
                _ if self.rules.own_type(field).is_some() || self.is_lazy(field) => {}
                _ if self.is_recursive(field) => _ = self.indirect.insert(field),
                (Some(Setting::Boxed), _) => _ = self.indirect.insert(field),
                (Some(_), _) => {}
                (None, _) if self.options.prost_compatible => {}
                (None, Some(&size)) if size <= limit => inline.extend(field.oneof().is_none().then_some((size, field))),
                (None, _) => _ = self.indirect.insert(field),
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
        size.next_multiple_of(WORD).min(HUGE)
    }

    fn field_size(&self, field: FieldDescriptor<'p>) -> usize {
        if field.is_list() || field.is_map() {
            return if self.is_hash_map(field) { 6 * WORD } else { self.slice_size() };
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
            _ if self.is_lazy(field) => {
                if self.options.borrowed {
                    4 * WORD
                } else {
                    7 * WORD
                }
            }
            Kind::Message(message) if !self.is_indirect(field) => self.sizes.get(&message).copied().unwrap_or(WORD),
            Kind::Scalar(String | Bytes) if self.options.shared => 4 * WORD,
            Kind::Scalar(Bytes) if self.rules.reaches(Setting::Bytes, Target::Field(field)) => 4 * WORD,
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
pub(super) fn is_time(message: MessageDescriptor<'_>) -> bool {
    matches!(message.well_known(), Some(WellKnown::Timestamp | WellKnown::Duration))
}

fn is_float(kind: Kind<'_>) -> bool {
    matches!(kind, Kind::Scalar(Scalar::Float | Scalar::Double))
}

/// The selected messages, in groups that reach each other through the fields that `count`. A group comes after all
/// those that it reaches.
fn components<'p>(
    selection: &Selection<'p>,
    count: impl Fn(&FieldDescriptor<'p>) -> bool + Copy,
) -> Vec<Vec<MessageDescriptor<'p>>> {
    let messages: Vec<_> = selection.messages().collect();
    let nodes: HashMap<_, _> = messages.iter().copied().zip(0..).collect();
    let node_of = |field: FieldDescriptor<'p>| nodes.get(&field.kind().as_message()?).copied();
    let edges: Vec<_> = messages.iter().map(|it| it.fields().filter(count).filter_map(node_of).collect()).collect();
    graph::components(&edges).iter().map(|nodes| nodes.iter().map(|node| messages[*node]).collect()).collect()
}
