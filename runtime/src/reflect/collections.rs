//! Reading repeated fields and maps whose types are known only at run time.
//!
//! An element or an entry costs one call, and a list of plain numbers none: it lends its slice.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::ControlFlow;

use super::{Value, Visitor};

/// A repeated field. A `Vec` or an array of [`Value`]s is one too, for setting a whole field.
#[expect(clippy::len_without_is_empty, reason = "it is on the trait object, where it costs no code for each type")]
pub trait ListAccess {
    /// The number of elements.
    fn len(&self) -> usize;

    /// The element at `index`, or `None` past the end.
    fn get(&self, index: usize) -> Option<Value<'_>>;

    /// All the elements at once, if they are stored as a slice of plain scalars.
    fn as_scalars(&self) -> Option<Scalars<'_>> {
        None
    }

    /// All the elements, if [`get`](Self::get) must step through those before the one that it gives, as in a set.
    fn gather(&self) -> Option<Vec<Value<'_>>> {
        None
    }

    /// Passes each element to `visitor`, with its index, until it breaks.
    fn visit_elements(&self, visitor: &mut dyn Visitor) -> ControlFlow<()> {
        visit_by_index(self, visitor)
    }
}

pub(super) fn visit_by_index(list: &(impl ListAccess + ?Sized), visitor: &mut dyn Visitor) -> ControlFlow<()> {
    if let Some(elements) = list.gather() {
        return elements.into_iter().enumerate().try_for_each(|(index, element)| element.visit(index, visitor));
    }
    let mut elements = (0..).map_while(|index| Some((index, list.get(index)?)));
    elements.try_for_each(|(index, element)| element.visit(index, visitor))
}

impl dyn ListAccess + '_ {
    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements, in order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Value<'_>> {
        Elements::of(self)
    }
}

pub(super) struct Elements<'a> {
    list: &'a dyn ListAccess,
    index: usize,
    gathered: Option<alloc::vec::IntoIter<Value<'a>>>,
}

impl<'a> Elements<'a> {
    #[inline]
    pub(super) fn of(list: &'a dyn ListAccess) -> Self {
        Self { list, index: 0, gathered: list.gather().map(Vec::into_iter) }
    }
}

impl<'a> Iterator for Elements<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        self.index += 1;
        match &mut self.gathered {
            Some(gathered) => gathered.next(),
            None => self.list.get(self.index - 1),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.list.len().saturating_sub(self.index);
        (left, Some(left))
    }

    /// Looks at the type of the elements once, and not for each of them.
    #[inline]
    fn fold<B, F: FnMut(B, Value<'a>) -> B>(self, mut state: B, mut step: F) -> B {
        macro_rules! over_scalars {
            ($($variant:ident)*) => {
                match self.list.as_scalars() {
                    $(Some(Scalars::$variant(list)) => {
                        list.iter().skip(self.index).fold(state, |state, &scalar| step(state, Value::$variant(scalar)))
                    })*
                    None => {
                        for element in self {
                            state = step(state, element);
                        }
                        state
                    }
                }
            };
        }
        over_scalars!(Bool I32 I64 U32 U64 F32 F64)
    }
}

/// The elements of a list of plain scalars.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalars<'a> {
    /// `bool`.
    Bool(&'a [bool]),
    /// `int32`, `sint32` or `sfixed32`.
    I32(&'a [i32]),
    /// `int64`, `sint64` or `sfixed64`.
    I64(&'a [i64]),
    /// `uint32` or `fixed32`.
    U32(&'a [u32]),
    /// `uint64` or `fixed64`.
    U64(&'a [u64]),
    /// `float`.
    F32(&'a [f32]),
    /// `double`.
    F64(&'a [f64]),
}

impl Scalars<'_> {
    /// The element at `index`, or `None` past the end.
    #[inline]
    pub fn get<'v>(self, index: usize) -> Option<Value<'v>> {
        Some(match self {
            Self::Bool(list) => Value::Bool(*list.get(index)?),
            Self::I32(list) => Value::I32(*list.get(index)?),
            Self::I64(list) => Value::I64(*list.get(index)?),
            Self::U32(list) => Value::U32(*list.get(index)?),
            Self::U64(list) => Value::U64(*list.get(index)?),
            Self::F32(list) => Value::F32(*list.get(index)?),
            Self::F64(list) => Value::F64(*list.get(index)?),
        })
    }
}

/// Receives the keys and values of a map, and can stop the visit.
pub type EntryVisitor<'v, 'a> = dyn FnMut(Value<'a>, Value<'a>) -> ControlFlow<()> + 'v;

/// A map field.
#[expect(clippy::len_without_is_empty, reason = "it is on the trait object, where it costs no code for each type")]
pub trait MapAccess {
    /// The number of entries.
    fn len(&self) -> usize;

    /// The value for `key`, or `None` if there is none or `key` has another type than the map's keys.
    fn lookup(&self, key: &Value<'_>) -> Option<Value<'_>>;

    /// Passes each entry to `visitor`, in the map's own order, until it breaks.
    fn visit_entries<'a>(&'a self, visitor: &mut EntryVisitor<'_, 'a>) -> ControlFlow<()>;
}

impl dyn MapAccess + '_ {
    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value for `key`, or `None` if there is none or `key` has another type than the map's keys.
    pub fn get<'k>(&self, key: impl Into<Value<'k>>) -> Option<Value<'_>> {
        self.lookup(&key.into())
    }

    /// The keys and values, in the map's own order.
    pub fn entries(&self) -> Vec<(Value<'_>, Value<'_>)> {
        let mut entries = Vec::with_capacity(self.len());
        let _ = self.visit_entries(&mut |key, value| {
            entries.push((key, value));
            ControlFlow::Continue(())
        });
        entries
    }

    /// The keys and values, in the order of the keys.
    pub fn sorted_entries(&self) -> Vec<(Value<'_>, Value<'_>)> {
        let mut entries = self.entries();
        entries.sort_unstable_by(|(left, _), (right, _)| compare_keys(left, right));
        entries
    }
}

/// Orders the keys of one map, which all have the same type.
pub(super) fn compare_keys(left: &Value<'_>, right: &Value<'_>) -> Ordering {
    match (left, right) {
        (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
        (Value::I32(left), Value::I32(right)) => left.cmp(right),
        (Value::I64(left), Value::I64(right)) => left.cmp(right),
        (Value::U32(left), Value::U32(right)) => left.cmp(right),
        (Value::U64(left), Value::U64(right)) => left.cmp(right),
        _ => key_bytes(left).cmp(&key_bytes(right)),
    }
}

/// The bytes of a string key, which in a dynamic message may not be UTF-8.
fn key_bytes<'k>(key: &'k Value<'_>) -> Option<&'k [u8]> {
    key.as_str().map(str::as_bytes).or_else(|| key.as_bytes())
}

impl ListAccess for Vec<Value<'_>> {
    fn len(&self) -> usize {
        self.as_slice().len()
    }

    fn get(&self, index: usize) -> Option<Value<'_>> {
        self.as_slice().get(index).map(Value::borrowed)
    }
}

impl<const N: usize> ListAccess for [Value<'_>; N] {
    fn len(&self) -> usize {
        N
    }

    fn get(&self, index: usize) -> Option<Value<'_>> {
        self.as_slice().get(index).map(Value::borrowed)
    }
}

/// Keys and values, of which a later one replaces an earlier one with the same key.
pub(super) struct EntryArray<'a, const N: usize>(pub(super) [(Value<'a>, Value<'a>); N]);

pub(super) const NO_ENTRIES: &EntryArray<'static, 0> = &EntryArray([]);

impl<const N: usize> MapAccess for EntryArray<'_, N> {
    fn len(&self) -> usize {
        N
    }

    fn lookup(&self, key: &Value<'_>) -> Option<Value<'_>> {
        self.0.iter().rfind(|entry| entry.0 == *key).map(|entry| entry.1.borrowed())
    }

    fn visit_entries<'a>(&'a self, visitor: &mut EntryVisitor<'_, 'a>) -> ControlFlow<()> {
        self.0.iter().try_for_each(|(key, value)| visitor(key.borrowed(), value.borrowed()))
    }
}
