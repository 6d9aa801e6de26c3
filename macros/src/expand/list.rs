//! A struct's list of fields: the tuples that the runtime walks to encode, decode and reflect.

use super::ranges::placed_extensions;
use super::scope::{Subject, message_type};
use crate::encoding::codec;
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
        let (Step::Field(field) | Step::Members(field, ..) | Step::Extensions(field, _)) = step;
        let numbers = || field.numbers().map(|number| number.value as u32);
        let whole = codec(item, field);
        // A field can be lent mutably only once, so a oneof stands where its first member does.
        if let Some(most) = numbers().max().filter(|_| numbers().min() == Some(first)) {
            mutable.push((field, most, whole.clone()));
        }
        let (last, codec) = match step {
            Step::Extensions(_, last) => (last, quote!(__p::Extensions::<#first, #last>::CODEC)),
            Step::Members(_, low, high) if numbers().any(|number| !(low..=high).contains(&number)) => {
                (high, quote!(__p::members_between::<#low, #high, _>(#whole)))
            }
            Step::Members(_, _, high) => (high, whole),
            Step::Field(_) => (first, whole),
        };
        shared.push((field, last, codec));
    }
    let lent = |entries: &[Entry], mutable: TokenStream| {
        let each = entries.iter().map(|(field, last, codec)| {
            let value = Subject::This.lend(item, field, mutable.clone());
            quote!((#value, #last, #codec))
        });
        quote!((#(#each,)*))
    };
    let block = |entries: &[Entry]| {
        let entries = lent(entries, quote!());
        let block = quote!(__p::Block(#entries));
        if shared.len() > WIDE { quote!(__p::Sparse(#block)) } else { block }
    };
    let block_mut = |entries: &[Entry]| {
        let others = entries.iter().map(|(field, ..)| Subject::Other.lend(item, field, quote!()));
        let is_empty = entries.is_empty();
        let (entries, this) = (lent(entries, quote!(mut)), message_type(item));
        let open = Subject::Other.open(item).map(|open| quote!(let __other = &__other.0; #open));
        let others = quote!((#(#others,)*));
        let body = open.filter(|_| !is_empty).map_or_else(|| others.clone(), |open| quote!({ #open #others }));
        quote!(__p::BlockMut(#entries, |__other: &'__a #this| #body))
    };
    let (open, shared_list, mutable_list) =
        (Subject::This.open(item), tree(&shared, LONGEST, &block), tree(&mutable, LONGEST, &block_mut));
    (quote!(#open #shared_list), quote!(#open #mutable_list))
}

/// A field, its last number and its codec.
type Entry<'a> = (&'a Field, u32, TokenStream);

/// One `block` if there are at `most` so many `entries`, and otherwise a balanced tree of them.
fn tree(entries: &[Entry], most: usize, block: &dyn Fn(&[Entry]) -> TokenStream) -> TokenStream {
    if entries.len() <= most {
        return block(entries);
    }
    let (left, right) = entries.split_at(entries.len().div_ceil(BLOCK) / 2 * BLOCK);
    let (left, right) = (tree(left, BLOCK, block), tree(right, BLOCK, block));
    quote!(__p::Halves(#left, #right))
}
