//! The fields of a dynamic message that are set, in the order of their indices.
//!
//! A few are kept in a sorted vector, to which input in number order only appends. Many are kept in a tree, so that no
//! order of input takes quadratic time. In both, at most one member of each oneof is set.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::store::{Stored, tree_entry_size};
use crate::reflect::visitor::visit_each;
use crate::reflect::{FieldDescriptor, MessageDescriptor, Value, Visitor};

/// The most slots that a vector holds. A change to it may move or look at them all.
const FEW: usize = 128;

/// The most slots that are allocated before their fields arrive.
const FIRST: usize = 8;

/// The index of a field, and its value.
pub(super) type Slot<'p> = (usize, Stored<'p>);

#[derive(Clone)]
pub(super) enum Slots<'p> {
    Few(Vec<Slot<'p>>),
    Many(Box<Tree<'p>>),
}

#[derive(Clone, Default)]
pub(super) struct Tree<'p> {
    values: BTreeMap<usize, Stored<'p>>,
    /// By the index of a oneof, that of the member which was set last.
    members: BTreeMap<usize, usize>,
    /// How many of the values are those of `required` fields.
    required: usize,
    /// The most values that it has held, which is what has been charged for.
    peak: usize,
}

impl<'p> Tree<'p> {
    /// The memory that one more field takes.
    const FIELD_SIZE: usize = tree_entry_size::<usize, Stored<'static>>() + tree_entry_size::<usize, usize>();

    fn insert(&mut self, field: FieldDescriptor<'p>, value: Stored<'p>) -> &mut Stored<'p> {
        if let Some(rival) = field.oneof().and_then(|oneof| self.members.insert(oneof.index(), field.index())) {
            self.values.remove(&rival);
        }
        self.required += usize::from(field.is_required());
        self.peak = self.peak.max(self.values.len() + 1);
        self.values.entry(field.index()).or_insert(value)
    }

    /// This is apart so that visiting a vector does not save registers for it.
    #[inline(never)]
    fn visit(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        self.values.iter().try_for_each(|(index, value)| value.visit(*index, visitor))
    }
}

/// The field of `message` that a slot is for.
#[inline(always)]
pub(super) fn field_at(message: MessageDescriptor<'_>, index: usize) -> FieldDescriptor<'_> {
    message.field(index).expect("a slot is for a field of its message")
}

/// The position of the slot for the field at `index`, or the position where it belongs.
#[inline]
fn search(slots: &[Slot<'_>], index: usize) -> Result<usize, usize> {
    match slots.last() {
        None => Err(0),
        Some(last) if last.0 < index => Err(slots.len()),
        Some(last) if last.0 == index => Ok(slots.len() - 1),
        Some(_) => slots.binary_search_by_key(&index, |slot| slot.0),
    }
}

/// How many more slots a full vector gets, in a message of the type `message`.
fn extra_slots(len: usize, message: MessageDescriptor<'_>) -> usize {
    (2 * len).clamp(4, FEW).min(message.fields().len()) - len
}

impl<'p> Slots<'p> {
    pub(super) const fn new() -> Self {
        Self::Few(Vec::new())
    }

    /// If nothing is allocated yet, allocates for the fields of `message` that `len` bytes of input may hold. Gives the
    /// bytes that this took.
    #[inline(always)]
    pub(super) fn prepare(&mut self, message: MessageDescriptor<'p>, len: usize) -> usize {
        let Self::Few(slots) = self else { return 0 };
        if slots.capacity() > 0 {
            return 0;
        }
        // Each field takes at least two bytes of input, and all the members of a oneof share one slot.
        let rivals: usize = message.oneofs().take(FIRST).map(|oneof| oneof.fields().len().saturating_sub(1)).sum();
        *slots = Vec::with_capacity((message.fields().len() - rivals).min(len / 2).min(FIRST));
        slots.capacity() * size_of::<Slot<'_>>()
    }

    /// The vector, if a slot for `field` can be pushed to it with no allocation and no look at the others.
    #[inline(always)]
    pub(super) fn appendable(&mut self, field: FieldDescriptor<'p>) -> Option<&mut Vec<Slot<'p>>> {
        let Self::Few(slots) = self else { return None };
        // The slots of other members of its oneof would be at or after that of the first.
        let first = field.oneof().and_then(|oneof| oneof.def.members.first()).map_or(field.index(), |&it| it as usize);
        let fits = slots.len() < slots.capacity() && slots.last().is_none_or(|last| last.0 < first);
        fits.then_some(slots)
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<&Stored<'p>> {
        match self {
            Self::Few(slots) => Some(&slots[search(slots, index).ok()?].1),
            Self::Many(tree) => tree.values.get(&index),
        }
    }

    #[inline(always)]
    pub(super) fn value(&self, index: usize) -> Option<Value<'_>> {
        let Self::Few(slots) = self else { return self.any_value(index) };
        if slots.last()?.0 < index {
            return None;
        }
        // No field comes later than its index, and it is just there if all those before it are set.
        let slots = &slots[..slots.len().min(index + 1)];
        match &slots.get(search(slots, index).ok()?)?.1 {
            Stored::Unchecked(_) => self.any_value(index),
            value => Some(value.value_with(Value::from)),
        }
    }

    /// The cases of [`value`](Self::value) that make calls, for which the others then need not save registers.
    #[cold]
    #[inline(never)]
    fn any_value(&self, index: usize) -> Option<Value<'_>> {
        Some(self.get(index)?.value())
    }

    #[inline(always)]
    pub(super) fn visit(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        match self {
            Self::Few(slots) => visit_each(slots, visitor, |(index, value), visitor| value.visit(*index, visitor)),
            Self::Many(tree) => tree.visit(visitor),
        }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut Stored<'p>> {
        self.at_mut(self.position(index)?)
    }

    /// Where the field at `index` is, if it is set: its place in a vector, or its key in a tree.
    #[inline]
    pub(super) fn position(&self, index: usize) -> Option<usize> {
        match self {
            Self::Few(slots) => search(slots, index).ok(),
            Self::Many(tree) => tree.values.contains_key(&index).then_some(index),
        }
    }

    /// The value at a [`position`](Self::position).
    #[inline(always)]
    pub(super) fn at_mut(&mut self, position: usize) -> Option<&mut Stored<'p>> {
        match self {
            Self::Few(slots) => Some(&mut slots.get_mut(position)?.1),
            Self::Many(tree) => tree.values.get_mut(&position),
        }
    }

    #[inline]
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &Stored<'p>)> {
        let (few, many) = match self {
            Self::Few(slots) => (&slots[..], Default::default()),
            Self::Many(tree) => (&[][..], tree.values.iter()),
        };
        few.iter().map(|(index, value)| (*index, value)).chain(many.map(|(index, value)| (*index, value)))
    }

    /// Whether one of the `required` fields of `message` itself is unset.
    #[inline]
    pub(super) fn lacks_required(&self, message: MessageDescriptor<'p>) -> bool {
        let set = || match self {
            Self::Few(slots) => slots.iter().filter(|slot| field_at(message, slot.0).is_required()).count(),
            Self::Many(tree) => tree.required,
        };
        message.required_count() > 0 && set() < message.required_count()
    }

    /// The most bytes that [`set`](Self::set) allocates for `field`.
    #[inline]
    pub(super) fn growth(&self, field: FieldDescriptor<'p>) -> usize {
        match self {
            Self::Few(slots) if slots.len() < slots.capacity() => 0,
            _ if self.get(field.index()).is_some() => 0,
            Self::Few(slots) if slots.len() >= FEW => (FEW + 1) * Tree::FIELD_SIZE,
            Self::Few(slots) => extra_slots(slots.len(), field.containing_message()) * size_of::<Slot<'_>>(),
            Self::Many(tree) if tree.values.len() < tree.peak => 0,
            Self::Many(_) => Tree::FIELD_SIZE,
        }
    }

    /// Replaces the value of `field`, and unsets it if the new value does not count as present.
    pub(super) fn set(&mut self, field: FieldDescriptor<'p>, value: Stored<'p>) {
        if !value.is_present(field.shape()) {
            self.remove(field);
        } else if let Some(old) = self.get_mut(field.index()) {
            *old = value;
        } else {
            self.insert(field, value);
        }
    }

    /// Sets `field`, which is unset, and unsets the other members of its oneof.
    pub(super) fn insert(&mut self, field: FieldDescriptor<'p>, value: Stored<'p>) -> &mut Stored<'p> {
        let message = field.containing_message();
        if let Self::Few(slots) = self
            && slots.len() >= FEW
        {
            let mut tree = Tree::default();
            slots.drain(..).for_each(|(index, value)| _ = tree.insert(field_at(message, index), value));
            *self = Self::Many(Box::new(tree));
        }
        let slots = match self {
            Self::Few(slots) => slots,
            Self::Many(tree) => return tree.insert(field, value),
        };
        if slots.len() == slots.capacity() {
            slots.reserve_exact(extra_slots(slots.len(), message));
        }
        if let Some(oneof) = field.oneof()
            && let Some(first) = oneof.fields().next()
        {
            let start = search(slots, first.index()).unwrap_or_else(|at| at);
            let is_rival =
                |slot: &Slot<'p>| field_at(message, slot.0).oneof().is_some_and(|it| it.index() == oneof.index());
            if let Some(offset) = slots[start..].iter().position(is_rival) {
                slots.remove(start + offset);
            }
        }
        let at = search(slots, field.index()).unwrap_or_else(|at| at);
        slots.insert(at, (field.index(), value));
        &mut slots[at].1
    }

    /// Unsets `field`.
    pub(super) fn remove(&mut self, field: FieldDescriptor<'p>) {
        match self {
            Self::Few(slots) => _ = search(slots, field.index()).map(|at| slots.remove(at)),
            Self::Many(tree) => {
                tree.required -= usize::from(tree.values.remove(&field.index()).is_some() && field.is_required());
            }
        }
    }

    /// Unsets every field. A vector keeps its memory.
    pub(super) fn clear(&mut self) {
        match self {
            Self::Few(slots) => slots.clear(),
            Self::Many(_) => *self = Self::new(),
        }
    }
}
