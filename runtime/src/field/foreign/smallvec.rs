//! `SmallVec`: a list that holds its first few elements inline.

use crate::field::collection::{collection, doubling_cost};
use smallvec::SmallVec;

collection!([T, const N: usize] SmallVec<[T; N]>, List, |this, extra, items, _|
    cost: (!this.is_empty() || extra <= N).then(|| doubling_cost::<T>(this.capacity(), this.len() + extra)),
    append: if this.is_empty() && items.len() > N { *this = Self::from_vec(items) } else { this.extend(items) },
    slice: Some(this));
