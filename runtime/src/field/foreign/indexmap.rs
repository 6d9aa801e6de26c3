//! `IndexMap` and `IndexSet`, which decode in the order of the input, and encode in their own.

use crate::field::collection::table_cost;
use indexmap::IndexMap;

crate::field::map::hash_map!(IndexMap, extra: 2 * size_of::<usize>(), remove: shift_remove);

crate::field::collection::collection!(
[T: Eq + core::hash::Hash, S: core::hash::BuildHasher + Default] indexmap::IndexSet<T, S>, Set, |this, extra, items, _|
cost: Some(table_cost(this.capacity(), this.len() + extra, size_of::<(T, [usize; 2])>())),
append: {
    this.reserve(items.len());
    items.into_iter().for_each(|item| _ = this.insert(item));
});
