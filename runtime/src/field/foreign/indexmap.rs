//! `IndexMap`: a map that decodes in the order of the input, and encodes in its own.

use indexmap::IndexMap;

crate::field::map::hash_map!(IndexMap, extra: 2 * size_of::<usize>(), remove: shift_remove);
