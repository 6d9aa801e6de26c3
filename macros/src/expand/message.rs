//! `Message` and `Decode` for a struct, and what all messages have.

use super::encoding::field_codec;
use super::{header, shown_at, unreachable, with_static};
use crate::attr::Range;
use crate::bounds::{self, Level, Mentions};
use crate::model::{Field, Item, Role};
use crate::valid::MAX_NUMBER;
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

/// A wide message tests whole blocks of this many fields at once, so that a sparse one is quick.
const BLOCK: usize = 8;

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

pub(super) fn outline(item: &Item) -> TokenStream {
    let numbered = item.numbered();
    let numbers = numbered.iter().map(|(number, _)| number);
    let low_numbers = numbers.clone().filter_map(|&number| 1u64.checked_shl(number)).sum::<u64>();
    let own_name = |field: &Field| if field.role == Role::Oneof { String::new() } else { field.name.clone() };
    let names: String = numbered.iter().map(|(_, field)| own_name(field) + " ").collect();
    let oneofs = item.with_role(Role::Oneof).map(|field| {
        let (codec, span) = (field_codec(field), shown_at(field.options.oneof[0].span));
        let numbers = numbered.iter().filter(|(_, other)| other.position == field.position).map(|(number, _)| number);
        let message = format!("`oneof(..)` on `{}` must list exactly the numbers of its enum's variants", field.name);
        let check = quote_spanned!(span=> ::core::assert!(__p::members(#codec).fits(&[#(#numbers),*]), #message));
        quote!({ #check; __p::members(#codec) })
    });
    let undeclared = match item.unknown() {
        Some(_) => quote!(Keep),
        None if item.has("deny_unknown") || item.is_enum() => quote!(Deny),
        None => quote!(Skip),
    };
    let (name, package) = (&item.name, &item.package);
    let extendee_package = if item.has("extensions") { quote!(__p::Some(#package)) } else { quote!(__p::None) };
    let has_required = item.fields.iter().any(|field| field.has("required"));
    quote! {
        &__p::Outline {
            extendee_package: #extendee_package,
            name: #name,
            numbers: &[#(#numbers),*],
            low_numbers: #low_numbers,
            names: #names,
            oneofs: &[#(#oneofs),*],
            undeclared: __p::Undeclared::#undeclared,
            has_required: #has_required,
        }
    }
}

/// One step of encoding or decoding, in number order.
enum Step<'a> {
    Field(&'a Field),
    /// The members of a oneof from one number to another, with no other field between them.
    Members(&'a Field, u32, u32),
    Extensions(Range),
}

/// The steps, each with its first number.
fn steps<'a>(item: &'a Item) -> Vec<(u32, Step<'a>)> {
    let fields = item.numbered().into_iter().map(|(number, field)| match field.role {
        Role::Oneof => (number, Step::Members(field, number, number)),
        _ => (number, Step::Field(field)),
    });
    let extensions = item.options.extensions.iter().filter(|_| item.unknown().is_some() && !item.has("message_set"));
    let mut all: Vec<_> =
        fields.chain(extensions.map(|range| (range.start.value as u32, Step::Extensions(*range)))).collect();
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

fn put_fields(item: &Item, steps: &[(u32, Step)]) -> TokenStream {
    let extensions = |ranges: TokenStream, inside: bool| quote!(__p::put_extensions(__p::Message::unknown_bytes(self), &#ranges, #inside, __at, __w));
    let unknown = item.unknown().map(|Field { member, .. }| {
        match steps.iter().any(|(_, step)| matches!(step, Step::Extensions(_))) {
            true => extensions(ranges(&item.options.extensions, MAX_NUMBER), false),
            false => quote!(__p::UnknownStore::put(&self.#member, __at, __w)),
        }
    });
    let known = steps.iter().rev().map(|(number, step)| match *step {
        Step::Field(field) => {
            let (codec, member) = (field_codec(field), &field.member);
            quote!(__p::FieldCodec::put(#codec, &self.#member, #number, __at, __w))
        }
        Step::Members(field, low, high) => {
            let (codec, member) = (field_codec(field), &field.member);
            let whole = field.numbers().all(|number| (low..=high).contains(&(number.value as u32)));
            let range = if whole { quote!(__p::None) } else { quote!(__p::Some((#low, #high))) };
            quote!(__p::put_oneof(#codec, &self.#member, #range, __at, __w))
        }
        Step::Extensions(range) => extensions(ranges(&[range], MAX_NUMBER), true),
    });
    let known: Vec<_> = known.zip(steps.iter().rev()).collect();
    let blocks = known.chunks(BLOCK).map(|block| {
        let puts = block.iter().map(|(put, _)| put);
        let present = block.iter().map(|(_, (_, step))| match step {
            Step::Field(field) => {
                let (codec, member) = (field_codec(field), &field.member);
                Some(quote!(__p::FieldCodec::is_present(#codec, &self.#member)))
            }
            _ => None,
        });
        match present.collect::<Option<Vec<_>>>().filter(|_| steps.len() > 8 * BLOCK) {
            Some(present) => quote!(let __at = if #(#present)|* { #(let __at = #puts;)* __at } else { __at };),
            None => quote!(#(let __at = #puts;)*),
        }
    });
    let unknown = unknown.into_iter();
    quote!(#(let __at = #unknown;)* #(#blocks)* __at)
}

fn take_fields(steps: &[(u32, Step)]) -> TokenStream {
    let takes = steps.iter().filter_map(|(number, step)| match *step {
        Step::Field(field) => {
            let (codec, member) = (field_codec(field), &field.member);
            Some((*number, quote!(__p::DecodeField::take::<__A>(#codec, &mut self.#member, #number, __at, __cx);)))
        }
        Step::Members(field, _, high) => {
            let (codec, member) = (field_codec(field), &field.member);
            Some((high, quote!(__p::take_oneof::<__A, _>(#codec, &mut self.#member, __at, __cx);)))
        }
        Step::Extensions(_) => None,
    });
    let (numbers, takes): (Vec<_>, Vec<_>) = takes.unzip();
    if takes.len() < 2 * BLOCK {
        return quote!(#(#takes)*);
    }
    let blocks = takes.chunks(BLOCK).zip(numbers.chunks(BLOCK).filter_map(<[u32]>::last));
    blocks.map(|(takes, last)| quote!(if __at.is_at_most(#last) { #(#takes)* })).collect()
}

pub(super) fn of_struct(item: &Item) -> TokenStream {
    let (outline, steps) = (outline(item), steps(item));
    let (put_fields, take_fields) = (put_fields(item, &steps), take_fields(&steps));
    let (mut needed, mut empty, mut check, mut absorb, mut required) = (vec![], vec![], vec![], vec![], vec![]);
    for field in &item.fields {
        let (codec, member, number, ty) = (field_codec(field), &field.member, field.number(), field.ty());
        let span = shown_at(ty.span());
        let value = match field.role {
            Role::Numbered => {
                needed.push(quote!((#number, __p::is_needed::<#ty, _>(#codec))));
                check.push(quote!(__p::FieldCodec::check(#codec, &self.#member, #number, __check);));
                absorb.push(quote!(__p::DecodeField::absorb::<__A>(#codec, &mut self.#member, &__other.#member, __fresh, __arena);));
                required
                    .extend(field.has("required").then(|| quote!(__p::FieldCodec::is_present(#codec, &self.#member))));
                quote!(__p::FieldCodec::empty(#codec))
            }
            Role::Oneof => {
                check.push(quote!(__p::check_oneof(#codec, &self.#member, __check);));
                absorb.push(quote!(__p::absorb_oneof::<__A, _>(#codec, &mut self.#member, &__other.#member, __arena);));
                quote!(::core::default::Default::default())
            }
            Role::Unknown => {
                absorb.push(quote_spanned!(span=> __p::KeepUnknown::absorb::<__A>(&mut self.#member, &__other.#member, __arena);));
                quote!(::core::default::Default::default())
            }
            Role::Skip => quote_spanned!(span=> <#ty as ::core::default::Default>::default()),
            Role::Broken => unreachable(),
        };
        empty.push(quote!(#member: #value));
    }
    let has_required_fields =
        (!required.is_empty()).then(|| quote!(#[inline] fn has_required_fields(&self) -> bool { #(#required)&&* }));
    let unknown = item.unknown().map(|field| &field.member);
    let unknown_bytes = unknown
        .map(|member| quote!(#[inline] fn unknown_bytes(&self) -> &[u8] { __p::UnknownStore::stored(&self.#member) }));
    let keep_unknown =
        unknown.map(|member| keep_unknown(quote!(__p::KeepUnknown::keep::<__A>(&mut self.#member, __unknown, __cx))));
    let message = Impls {
        outline,
        needed: quote!(#(#needed),*),
        empty: quote!(Self { #(#empty),* }),
        put_fields,
        check_fields: quote!(#(#check)*),
        more: quote!(#has_required_fields #unknown_bytes),
        take_fields,
        absorb_fields: quote!(#(#absorb)*),
        keep_unknown,
    };
    message.expand(item)
}

pub(super) fn keep_unknown(body: TokenStream) -> TokenStream {
    quote! {
        #[inline]
        fn keep_unknown<__A: __p::Memory>(
            &mut self,
            __unknown: __p::Unknown<'__de>,
            __cx: &mut __p::Context<'__de, '_>,
        ) -> __p::Option<()> {
            #body
        }
    }
}

/// The parts of `impl Message` and `impl Decode`.
pub(super) struct Impls {
    pub(super) outline: TokenStream,
    pub(super) needed: TokenStream,
    pub(super) empty: TokenStream,
    pub(super) put_fields: TokenStream,
    pub(super) check_fields: TokenStream,
    /// Further methods of `Message`.
    pub(super) more: TokenStream,
    pub(super) take_fields: TokenStream,
    pub(super) absorb_fields: TokenStream,
    pub(super) keep_unknown: Option<TokenStream>,
}

impl Impls {
    pub(super) fn expand(self, item: &Item) -> TokenStream {
        let Self { outline, needed, empty, put_fields, check_fields, more, take_fields, absorb_fields, keep_unknown } =
            self;
        let message = header(item, Level::Encode, quote!(__p::Message));
        let decode = header(item, Level::Decode, quote!(__p::Decode<'__de>));
        // Naming the outline makes a wrong `oneof(..)` an error even if the message is never used.
        let ty = with_static(item.ty.clone());
        let is_concrete = item.input.generics.params.len() == item.input.generics.lifetimes().count();
        let checked = (is_concrete && item.with_role(Role::Oneof).next().is_some())
            .then(|| quote!(const _: &__p::Outline = <#ty as __p::Message>::OUTLINE;));
        quote! {
            #checked
            #message {
                const OUTLINE: &'static __p::Outline = #outline;
                const NEEDED: &'static __p::Needed = &__p::Needed::of(&[#needed]);
                #[inline]
                fn empty() -> Self { #empty }
                fn put_fields<'__a, __W: __p::Sink<'__a>>(&'__a self, __at: __W::At, __w: &mut __W) -> __W::At { #put_fields }
                #[inline]
                fn check_fields(&self, __check: &mut __p::Check) { #check_fields }
                #more
            }
            #decode {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn take_fields<__A: __p::Memory>(&mut self, __at: &mut __p::Cursor<'__de>, __cx: &mut __p::Context<'__de, '_>) {
                    #take_fields
                }
                fn absorb_fields<__A: __p::Memory>(
                    &mut self,
                    __other: &Self,
                    __fresh: bool,
                    __arena: __p::Option<&'__de __p::Arena>,
                ) {
                    #absorb_fields
                }
                #keep_unknown
            }
        }
    }
}

/// What a struct and an enum have alike: being a value, a default instance, extension ranges and serde.
pub(super) fn common(item: &Item) -> TokenStream {
    let (ty, family) = (&item.ty, with_static(item.ty.clone()));
    let mut generics = bounds::generics(item, Level::Encode);
    generics.params.push(syn::parse_quote!(__F: __p::Framing));
    let (parameters, _, predicates) = generics.split_for_impl();
    let value = quote!(#[automatically_derived] impl #parameters __p::Value<__p::As<__F>> for #ty #predicates { type Codec = __p::Messages<__F>; });

    let (parameters, _, predicates) = item.input.generics.split_for_impl();
    let predicates = predicates.map(|clause| &clause.predicates);
    // One instance serves every lifetime only if the type is covariant, which a skipped field need not be.
    let shareable = item.input.generics.params.len() == item.input.generics.lifetimes().count()
        && item.with_role(Role::Skip).all(|field| Mentions::of(&field.ty()).lifetimes.is_empty());
    let instance = shareable.then(|| {
        quote! {
            #[automatically_derived]
            impl #parameters __p::DefaultInstance for #ty
            where for<'__x> #family: ::core::marker::Send + ::core::marker::Sync, #predicates {
                #[inline]
                fn instance<'__a>() -> &'__a Self {
                    static __CELL: __p::InstanceCell = __p::InstanceCell::new();
                    __CELL.get::<#family>()
                }
            }
        }
    });
    let extendable = item.has("extensions").then(|| {
        let header = header(item, Level::Encode, quote!(__p::Extendable));
        let (ranges, message_set) = (ranges(&item.options.extensions, most(item)), item.has("message_set"));
        quote! {
            #header {
                type Family = #family;
                const RANGES: &'static [::core::ops::RangeInclusive<u32>] = &#ranges;
                const MESSAGE_SET: bool = #message_set;
            }
        }
    });
    let serde = item.has("serde").then(|| {
        let parameters = quote!(#parameters).into_iter().collect::<Vec<_>>();
        let parameters = parameters.get(1..parameters.len().saturating_sub(1)).unwrap_or_default();
        quote!(__p::impl_serde! { [#(#parameters)*] [#ty] [#predicates] })
    });
    quote!(#value #instance #extendable #serde)
}

/// The extendee of an extension, with `'static` lifetimes.
pub(super) fn extendee(item: &Item) -> Option<syn::Type> {
    item.options.parent.as_ref().map(|path| with_static(syn::parse_quote!(#path)))
}

pub(super) fn extension(item: &Item) -> TokenStream {
    let (field, extendee) = (&item.fields[0], extendee(item));
    let (header, member, ty, number) =
        (header(item, Level::Encode, quote!(__p::Extension)), &field.member, field.ty(), field.number());
    let span = shown_at(field.options.number.map_or(ty.span(), |number| number.span));
    let check = quote_spanned! {span=>
        ::core::assert!(
            __p::in_ranges(<#extendee as __p::Extendable>::RANGES, #number),
            "this number is outside the extendee's `extensions(..)`"
        )
    };
    quote! {
        const _: () = #check;
        #header {
            type Extendee = #extendee;
            type Value = #ty;
            const NUMBER: u32 = #number;
            #[inline]
            fn from_value(__value: #ty) -> Self { Self { #member: __value } }
            #[inline]
            fn into_value(self) -> #ty { self.#member }
        }
    }
}
