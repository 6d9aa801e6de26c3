//! The ranges of numbers that a type reserves, or keeps for extensions.

use crate::attr::Range;
use crate::model::Item;
use crate::valid::MAX_NUMBER;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// `[a..=b, ..]`, in which an open range ends at `most`.
pub(super) fn ranges(ranges: &[Range], most: i64) -> TokenStream {
    let each = ranges.iter().map(|range| {
        let [start, end] = [range.start.value, range.end.unwrap_or(most)].map(Literal::i64_unsuffixed);
        quote!(#start..=#end)
    });
    quote!([#(#each),*])
}

/// The largest number that the message's ranges can reach.
pub(super) fn most(item: &Item) -> i64 {
    if item.has("message_set") { i64::from(i32::MAX) - 1 } else { MAX_NUMBER }
}

/// The ranges of extensions that are encoded among the message's own fields.
pub(super) fn placed_extensions<'a>(item: &'a Item) -> &'a [Range] {
    if item.unknown().is_some() && !item.is_enum() && !item.has("message_set") { &item.options.extensions } else { &[] }
}
