//! `Message` and `Decode` for a struct, and what all messages have.

use super::encoding::{copy_skipped, empty, of_field};
use super::list::lists;
use super::{header, reflect, shown_at, with_static};
use crate::attr::Range;
use crate::bounds::{self, Level, Mentions};
use crate::guess::{self, Guess};
use crate::model::{Field, Item, Role};
use crate::valid::MAX_NUMBER;
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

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
        let (codec, span) = (of_field(field, "CODEC"), shown_at(field.options.oneof[0].span));
        let numbers = numbered.iter().filter(|(_, other)| other.position == field.position).map(|(number, _)| number);
        let message = format!("`oneof(..)` on `{}` must list exactly the numbers of its enum's variants", field.name);
        let check = quote_spanned!(span=> ::core::assert!(__p::members(#codec).fits(&[#(#numbers),*]), #message));
        quote!({ #check; __p::members(#codec) })
    });
    let undeclared = match item.unknown() {
        Some(_) => quote!(Keep),
        None if item.has("deny_unknown") => quote!(Deny),
        None if item.is_enum() => quote!(SkipBesideMember),
        None => quote!(Skip),
    };
    let (package, oneofs) = (&item.package, oneofs.collect::<Vec<_>>());
    let extras = if item.has("extensions") || !oneofs.is_empty() {
        let package = if item.has("extensions") { quote!(__p::Some(#package)) } else { quote!(__p::None) };
        let checks = reflect::json_key_checks(item);
        quote!(__p::Some(const { #checks &__p::Extras { extendee_package: #package, oneofs: &[#(#oneofs),*] } }))
    } else {
        quote!(__p::None)
    };
    let (count, has_required) = (numbered.len() as u32, item.fields.iter().any(|field| field.has("required")));
    let mut bytes: Vec<_> = numbers.flat_map(|number| number.to_le_bytes()).collect();
    bytes.extend_from_slice(format!("{} {names}", item.name).as_bytes());
    let bytes = Literal::byte_string(&bytes);
    quote! {
        &__p::Outline {
            low_numbers: #low_numbers,
            extras: #extras,
            count: #count,
            undeclared: __p::Undeclared::#undeclared,
            has_required: #has_required,
            bytes: *#bytes,
        }
    }
}

pub(super) fn of_struct(item: &Item) -> TokenStream {
    let (fields, fields_mut) = lists(item);
    // A map's hasher may panic. What was made before it would be kept aside to be dropped, and then slowly copied.
    let is_map = |field: &&Field| field.value.as_ref().is_some_and(|ty| matches!(guess::shape(ty), Guess::Map { .. }));
    let (maps, others): (Vec<_>, Vec<_>) = item.fields.iter().partition(is_map);
    let empty = maps.into_iter().chain(others).map(|field| {
        let (member, empty) = (&field.member, empty(field));
        quote!(#member: #empty)
    });

    let unknown = item.unknown().map(|field| {
        let (member, [stored, keeper]) = (&field.member, ["stored", "keeper"].map(|name| of_field(field, name)));
        let may_borrow = item.input.generics.lifetimes().next().is_some();
        let merge_from = may_borrow.then(|| of_field(field, "merge_from_field"));
        UnknownParts {
            bytes: quote!(#stored(&self.#member)),
            store: quote!(#keeper(&mut self.#member)),
            merge_from: merge_from.map(|merge_from| quote!(#merge_from(&mut self.#member, &__other.#member, __how))),
        }
    });
    let reset = item.with_role(Role::Skip).map(|field| {
        let (member, empty) = (&field.member, super::encoding::empty(field));
        quote!(self.#member = #empty;)
    });
    let impls = Impls {
        outline: outline(item),

        empty: quote!(Self { #(#empty),* }),
        fields,
        fields_mut,
        unknown,
        reset: reset.collect(),
    };
    impls.expand(item)
}

/// The ranges of extensions that are encoded among the message's own fields.
pub(super) fn placed_extensions<'a>(item: &'a Item) -> &'a [Range] {
    if item.unknown().is_some() && !item.is_enum() && !item.has("message_set") { &item.options.extensions } else { &[] }
}

/// The bodies of `unknown_bytes`, `unknown_store` and, unless a copy of the bytes serves, `merge_from_unknown`.
pub(super) struct UnknownParts {
    pub(super) bytes: TokenStream,
    pub(super) store: TokenStream,
    pub(super) merge_from: Option<TokenStream>,
}

impl UnknownParts {
    /// The items of `impl Message`, and those of `impl Decode`.
    fn expand(self) -> (TokenStream, TokenStream) {
        let Self { bytes, store, merge_from } = self;
        let merge_from = merge_from.map(|body| {
            let parameters = quote!(&mut self, __other: &Self, __how: &__p::Merging<'__de, '_, __A>);
            quote!(#[inline] fn merge_from_unknown<__A: __p::Memory>(#parameters) { #body })
        });
        let output = quote!(__p::Option<&mut dyn __p::Keep<'__de, __A>>);
        let store =
            quote!(#[inline(always)] fn unknown_store<__A: __p::Memory>(&mut self) -> #output { #store } #merge_from);
        (quote!(#[inline(always)] fn unknown_bytes(&self) -> &[u8] { #bytes }), store)
    }
}

/// The parts of `impl Message` and `impl Decode`.
pub(super) struct Impls {
    pub(super) outline: TokenStream,

    pub(super) empty: TokenStream,
    pub(super) fields: TokenStream,
    pub(super) fields_mut: TokenStream,
    pub(super) unknown: Option<UnknownParts>,
    /// Resets the skipped fields.
    pub(super) reset: TokenStream,
}

impl Impls {
    pub(super) fn expand(self, item: &Item) -> TokenStream {
        let Self { outline, empty, fields, fields_mut, unknown, reset } = self;
        let reset = (!reset.is_empty()).then(|| quote!(#[inline] fn reset_skipped(&mut self) { #reset }));
        let message = header(item, Level::Encode, quote!(__p::Message));
        let decode = header(item, Level::Decode, quote!(__p::Decode<'__de>));
        // Naming the outline makes a wrong `oneof(..)` an error even if the message is never used.
        let checked = (has_only_lifetimes(item) && item.with_role(Role::Oneof).next().is_some()).then(|| {
            let ty = with_static(item.ty.clone());
            quote!(const _: &__p::Outline = <#ty as __p::Message>::OUTLINE;)
        });
        let copy_skipped = (!item.is_enum()).then(|| copy_skipped(item));
        let extensions = Some(placed_extensions(item)).filter(|all| !all.is_empty()).map(|all| {
            let ranges = ranges(all, MAX_NUMBER);
            quote!(const EXTENSIONS: &'static [::core::ops::RangeInclusive<u32>] = &#ranges;)
        });
        let (on_message, on_decode) = unknown.map(UnknownParts::expand).unzip();
        let (spec, (instances, own_instances)) = (reflect::message(item), instances(item));
        // `inline(always)` spares a debug build a code generation unit for each module of messages. But it would leave a
        // wide message's temporaries in the frame of each level of nesting.
        let inline = if item.fields.len() > 24 {
            quote!(#[cfg_attr(not(debug_assertions), inline(always))])
        } else {
            quote!(#[inline(always)])
        };
        quote! {
            #checked
            #message {
                const OUTLINE: &'static __p::Outline = #outline;
                #extensions
                #spec
                type Instances = #instances;
                #inline
                fn empty() -> Self { #empty }
                #inline
                fn field_list(&self) -> impl __p::FieldList<'_> { #fields }
                #on_message
            }
            #decode {
                #inline
                fn field_list_mut<'__a>(&'__a mut self) -> impl __p::FieldListMut<'__de, &'__a Self> { #fields_mut }
                #on_decode
                #reset
                #copy_skipped
            }
            #own_instances
        }
    }
}

fn has_only_lifetimes(item: &Item) -> bool {
    item.input.generics.params.len() == item.input.generics.lifetimes().count()
}

/// The type that lends the default instance, and its impl if that is the message itself.
fn instances(item: &Item) -> (TokenStream, TokenStream) {
    // One instance serves every lifetime only if the type is covariant, which a skipped field need not be.
    let is_covariant = item.with_role(Role::Skip).all(|field| Mentions::of(&field.ty()).lifetimes.is_empty());
    if item.input.generics.params.is_empty() || !has_only_lifetimes(item) || !is_covariant {
        return (quote!(__p::Table), quote!());
    }
    let (ty, family) = (&item.ty, with_static(item.ty.clone()));
    let (parameters, _, predicates) = item.input.generics.split_for_impl();
    let predicates = predicates.map(|clause| &clause.predicates);
    let own = quote! {
        #[automatically_derived]
        impl #parameters __p::Instances<Self> for #ty
        where for<'__x> #family: ::core::marker::Send + ::core::marker::Sync, #predicates {
            #[inline]
            fn get<'__a>() -> &'__a Self { <__p::Table as __p::Instances<#family>>::get() }
        }
    };
    (quote!(Self), own)
}

/// What a struct and an enum have alike: being a value, extension ranges and serde.
pub(super) fn common(item: &Item) -> TokenStream {
    let ty = &item.ty;
    let mut generics = bounds::generics(item, Level::Encode);
    generics.params.push(syn::parse_quote!(__F: __p::Framing));
    let (parameters, _, predicates) = generics.split_for_impl();
    let value = quote!(#[automatically_derived] impl #parameters __p::AsValue<__p::As<__F>> for #ty #predicates { type Codec = __p::Messages<__F>; });

    let extendable = item.has("extensions").then(|| {
        let (header, family) = (header(item, Level::Encode, quote!(__p::Extendable)), with_static(ty.clone()));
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
        let (parameters, _, predicates) = item.input.generics.split_for_impl();
        let predicates = predicates.map(|clause| &clause.predicates);
        let parameters = quote!(#parameters).into_iter().collect::<Vec<_>>();
        let parameters = parameters.get(1..parameters.len().saturating_sub(1)).unwrap_or_default();
        quote!(__p::impl_serde! { [#(#parameters)*] [#ty] [#predicates] })
    });
    quote!(#value #extendable #serde)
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
