//! A struct's list of fields: the tuples that the runtime walks to encode, decode and reflect.

use super::encoding::of_field;
use super::message::placed_extensions;
use crate::model::{Field, Item, Role};
use crate::valid::MAX_NUMBER;
use proc_macro2::TokenStream;
use quote::quote;

/// The longest tuple that the runtime walks.
const LONGEST: usize = 12;

/// A longer list is cut into blocks of this many entries, which decoding and encoding can step over.
const BLOCK: usize = 8;

/// In a longer list than this, few fields are likely to be set.
const WIDE: usize = 64;

/// One entry of the list.
enum Step<'a> {
    Field(&'a Field),
    /// The members of a oneof from one number to another, with no other field between them.
    Members(&'a Field, u32, u32),
    /// The unknown fields up to a number.
    Extensions(&'a Field, u32),
}

/// The steps in number order, each with its first number.
fn steps<'a>(item: &'a Item) -> Vec<(u32, Step<'a>)> {
    let fields = item.numbered().into_iter().map(|(number, field)| match field.role {
        Role::Oneof => (number, Step::Members(field, number, number)),
        _ => (number, Step::Field(field)),
    });
    let extensions = placed_extensions(item).iter().filter_map(|range| {
        Some((range.start.value as u32, Step::Extensions(item.unknown()?, range.end.unwrap_or(MAX_NUMBER) as u32)))
    });
    let mut all: Vec<_> = fields.chain(extensions).collect();
    all.sort_by_key(|(number, _)| *number);
    all.dedup_by(|(_, next), (_, kept)| match (kept, next) {
        (Step::Members(field, _, last), Step::Members(other, _, number)) if field.position == other.position => {
            *last = *number;
            true
        }
        _ => false,
    });
    all
}

/// The list of shared references, and that of mutable ones.
pub(super) fn lists(item: &Item) -> (TokenStream, TokenStream) {
    let (mut shared, mut mutable) = (Vec::new(), Vec::new());
    for (first, step) in steps(item) {
        let (field, last, codec) = match step {
            Step::Field(field) => (field, first, of_field(field, "CODEC")),
            Step::Members(field, low, high) => {
                let codec = of_field(field, "CODEC");
                let is_whole = field.numbers().all(|number| (low..=high).contains(&(number.value as u32)));
                (field, high, if is_whole { codec } else { quote!(__p::members_between::<#low, #high, _>(#codec)) })
            }
            Step::Extensions(field, last) => (field, last, quote!(__p::Extensions::<#first, #last>::CODEC)),
        };
        let member = &field.member;
        shared.push(quote!((&self.#member, #last, #codec)));
        // A field can be lent mutably only once, so a oneof stands where its first member does.
        let numbers = || field.numbers().map(|number| number.value as u32);
        if numbers().min() == Some(first) {
            let (last, codec) = (numbers().max(), of_field(field, "CODEC"));
            mutable.push(quote!((&mut self.#member, #last, #codec)));
        }
    }
    let mark = (shared.len() > WIDE).then(|| quote!(__p::Sparse));
    (tree(&shared, LONGEST, mark.as_ref()), tree(&mutable, LONGEST, None))
}

/// One tuple if there are at `most` so many `entries`, and otherwise a balanced tree of blocks, each inside `mark`.
fn tree(entries: &[TokenStream], most: usize, mark: Option<&TokenStream>) -> TokenStream {
    if entries.len() <= most {
        let tuple = quote!(__p::Block((#(#entries,)*)));
        return if mark.is_some() { quote!(#mark(#tuple)) } else { tuple };
    }
    let (left, right) = entries.split_at(entries.len().div_ceil(BLOCK) / 2 * BLOCK);
    let (left, right) = (tree(left, BLOCK, mark), tree(right, BLOCK, mark));
    quote!(__p::Halves(#left, #right))
}
