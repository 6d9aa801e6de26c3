//! `Message` and `Decode` for a struct or a variant with fields, and what all messages have.

use super::list::lists;
use super::outline::outline;
use super::ranges::{most, placed_extensions, ranges};
use super::reflect;
use super::scope::{Subject, copy_skipped, header, message_type};
use crate::bounds::{self, Level};
use crate::encoding::{self, empty, of_field};
use crate::guess::{self, Guess};
use crate::model::{Field, Item, Role};
use crate::tokens::{Mentions, with_static};
use crate::valid::MAX_NUMBER;
use proc_macro2::TokenStream;
use quote::quote;

/// The impls for `item`, which is the type `whole` or one of its variants.
pub(super) fn of_struct(item: &Item, whole: &Item) -> TokenStream {
    let (fields, fields_mut) = lists(item);
    // A call may panic, as a map's hasher can. What was made before it would be kept aside to be dropped, and then
    // slowly copied.
    let is_map = |field: &Field| field.value.as_ref().is_some_and(|ty| matches!(guess::shape(ty), Guess::Map { .. }));
    let mut in_order: Vec<_> = item.fields.iter().collect();
    in_order.sort_by_cached_key(|field| (!is_map(field), encoding::constant_empty(field).is_some()));
    let values = in_order.into_iter().map(|field| {
        let (member, empty) = (&field.member, empty(item, field));
        quote!(#member: #empty)
    });
    let (open, open_other) = (Subject::This.open(item), Subject::Other.open(item));
    let unknown = item.unknown().map(|field| {
        let [stored, keeper] = ["stored", "keeper"].map(|name| of_field(item, field, name));
        let (own, other) = (Subject::This.field(item, field), Subject::Other.field(item, field));
        let may_borrow = item.input.generics.lifetimes().next().is_some();
        let merge_from = may_borrow.then(|| of_field(item, field, "merge_from_field"));
        UnknownParts {
            bytes: quote!(#open #stored(&#own)),
            store: quote!(#open #keeper(&mut #own)),
            merge_from: merge_from.map(|merge_from| quote!(#open #open_other #merge_from(&mut #own, &#other, __how))),
        }
    });
    let reset = item.with_role(Role::Skip).map(|field| {
        let (place, empty) = (Subject::This.field(item, field), empty(item, field));
        quote!(#open #place = #empty;)
    });
    let variant = item.variant.as_ref().map(|(variant, _)| quote!(::#variant));
    let empty = quote!(Self #variant { #(#values),* });
    let impls = Impls { outline: outline(item), empty, fields, fields_mut, unknown, reset: reset.collect() };
    [impls.expand(item, whole), defaults(item, whole)].into_iter().collect()
}

/// The impls that make the defaults of bare fields.
fn defaults(item: &Item, whole: &Item) -> TokenStream {
    let each = item.fields.iter().filter(|field| encoding::is_defaulted(item, field)).map(|field| {
        let (mut ty, id) = (field.ty(), encoding::default_id(item, field));
        // An expression whose own type is inferred cannot be converted as well.
        let is_inferred = |value: &syn::Expr| {
            matches!(value, syn::Expr::Call(_) | syn::Expr::MethodCall(_))
                && ["default()", "into()", "new()", "collect()"]
                    .iter()
                    .any(|end| quote!(#value).to_string().replace(' ', "").ends_with(end))
        };
        let mut value = match &field.options.default {
            None => quote!(__p::Default::default()),
            Some(value) if is_inferred(value) => quote!(#value),
            Some(value) => quote!(__p::IntoField::<#ty, _>::into_field(#value)),
        };
        if encoding::is_unaligned(item, field) {
            (ty, value) = (syn::parse_quote!(__p::Unaligned<#ty>), quote!(__p::Unaligned(#value)));
        }
        let header = header(whole, Level::Encode, quote!(__p::FieldDefault<#ty, #id>));
        quote!(#header { #[inline] fn make() -> #ty { #value } })
    });
    each.collect()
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
    /// The impls for `item`, which is the type `whole` or one of its variants.
    pub(super) fn expand(self, item: &Item, whole: &Item) -> TokenStream {
        let Self { outline, empty, fields, fields_mut, unknown, reset } = self;
        let reset = (!reset.is_empty()).then(|| quote!(#[inline] fn reset_skipped(&mut self) { #reset }));
        let (message, decode) = match &item.variant {
            Some((_, number)) => {
                (quote!(__p::Layout<__p::Variant<#number>>), quote!(__p::DecodeLayout<'__de, __p::Variant<#number>>))
            }
            None => (quote!(__p::Message), quote!(__p::Decode<'__de>)),
        };
        let (message, decode, this) =
            (header(whole, Level::Encode, message), header(whole, Level::Decode, decode), message_type(item));
        // Naming the outline makes a wrong `oneof(..)` an error even if the message is never used.
        let checked = (item.variant.is_none()
            && has_only_lifetimes(item)
            && item.with_role(Role::Oneof).next().is_some())
        .then(|| {
            let ty = with_static(item.ty.clone());
            quote!(const _: &__p::Outline = <#ty as __p::Message>::OUTLINE;)
        });
        let copy_skipped = copy_skipped(item);
        let validator = item.options.validate.as_ref().map(|path| {
            quote! {
                const IS_VALIDATED: bool = true;
                #[inline]
                fn run_validator(&self) -> __p::Result<(), __p::String> { __p::validated(#path(self)) }
            }
        });
        let extensions = Some(placed_extensions(item)).filter(|all| !all.is_empty()).map(|all| {
            let ranges = ranges(all, MAX_NUMBER);
            quote!(const EXTENSIONS: &'static [::core::ops::RangeInclusive<u32>] = &#ranges;)
        });
        let (on_message, on_decode) = unknown.map(UnknownParts::expand).unzip();
        let (spec, (instances, own_instances)) =
            (reflect::message(item), item.variant.is_none().then(|| instances(item)).unzip());
        // `inline(always)` spares a debug build a code generation unit for each module of messages. But it would leave
        // a wide message's temporaries in the frame of each level of nesting.
        let inline = if item.fields.len() > 24 {
            quote!(#[cfg_attr(debug_assertions, inline)] #[cfg_attr(not(debug_assertions), inline(always))])
        } else {
            quote!(#[inline(always)])
        };
        quote! {
        #checked
        #message {
            const OUTLINE: &'static __p::Outline = #outline;
            #extensions
            #spec
            #instances
            #validator
            #inline
            fn empty() -> Self { #empty }
            #inline
            fn field_list(&self) -> impl __p::FieldList<'_> { #fields }
            #on_message
        }
        #decode {
            #inline
            fn field_list_mut<'__a>(&'__a mut self) -> impl __p::FieldListMut<'__de, &'__a #this> { #fields_mut }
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

/// The item that names what lends the default instance, and its impl if that is the message itself.
fn instances(item: &Item) -> (TokenStream, TokenStream) {
    // One instance serves every lifetime only if the type is covariant, which a skipped field need not be.
    let is_covariant = item.with_role(Role::Skip).all(|field| Mentions::of(&field.ty()).lifetimes.is_empty());
    if item.input.generics.params.is_empty() || !has_only_lifetimes(item) || !is_covariant {
        return (
            quote!(
                type Instances = __p::Table;
            ),
            quote!(),
        );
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
    (
        quote!(
            type Instances = Self;
        ),
        own.into_iter().chain(borrowing(item).unwrap_or_default()).collect(),
    )
}

/// The impls that let a covariant message, whose parameters are all lifetimes, be in an `Owned`. A bound on a lifetime
/// might not hold for all others.
fn borrowing(item: &Item) -> Option<TokenStream> {
    let (generics, ty, ident) = (&item.input.generics, &item.ty, &item.input.ident);
    if generics.where_clause.is_some() || generics.lifetimes().any(|one| !one.bounds.is_empty()) {
        return None;
    }
    let at = |lifetime: TokenStream| {
        let each = generics.lifetimes().map(|_| &lifetime);
        quote!(#ident<#(#each),*>)
    };
    let (any, parameters) = (at(quote!('__x)), generics.split_for_impl().0);
    let (vis, family) =
        (&item.input.vis, quote::format_ident!("__{}Family", ident, span = proc_macro2::Span::call_site()));
    let is_shared = quote!(where for<'__x> #any: ::core::marker::Send + ::core::marker::Sync);
    Some(quote! {
        #[doc(hidden)]
        #vis enum #family {}
        #[automatically_derived]
        impl #parameters __p::Borrowing for #ty #is_shared { type Family = #family; }
        #[automatically_derived]
        impl __p::MessageFamily for #family #is_shared {
            type At<'__x> = #any;
            #[inline]
            fn shorten<'__s, '__x: '__s>(__message: &'__s Self::At<'__x>) -> &'__s Self::At<'__s> { __message }
        }
    })
}

/// What a struct and an enum have alike: being a value, extension ranges and serde.
pub(super) fn common(item: &Item) -> TokenStream {
    let ty = &item.ty;
    let mut generics = bounds::generics(item, Level::Encode);
    generics.params.push(syn::parse_quote!(__F: __p::Framing));
    let (parameters, _, predicates) = generics.split_for_impl();
    let value = quote! {
        #[automatically_derived]
        impl #parameters __p::AsValue<__p::As<__F>> for #ty #predicates { type Codec = __p::Messages<__F>; }
    };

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
    let without_arena = without_arena(item);
    quote!(#value #extendable #serde #without_arena)
}

/// For a message with a field that may live in an arena, a `decode` that hides the trait's. The trait's own finds the
/// mistake only when code is generated, which `cargo check` does not do.
fn without_arena(item: &Item) -> Option<TokenStream> {
    item.input.generics.lifetimes().next()?;
    let decoded = item
        .all_fields()
        .filter(|(_, field)| matches!(field.role, Role::Numbered | Role::Unknown) && !field.has("with"));
    let mut types = decoded
        .filter_map(|(_, field)| field.value.as_ref())
        .map(|ty| if let Guess::Optional(inner) = guess::shape(ty) { inner } else { ty });
    let borrowed = types.find(|ty| match guess::peel(ty) {
        syn::Type::Reference(to) => {
            let target = &to.elem;
            !matches!(&*quote!(#target).to_string(), "str" | "[u8]")
        }
        _ => matches!(&*guess::parts(ty).0, "MapRef" | "UnknownFieldsRef"),
    })?;
    let (generics, ty, vis) = (bounds::generics(item, Level::Encode), &item.ty, &item.vis);
    let (parameters, _, predicates) = generics.split_for_impl();
    Some(quote! {
        impl #parameters #ty #predicates {
            #[doc(hidden)]
            #[inline]
            #vis fn decode<'__de>(__bytes: &'__de [u8]) -> __p::Result<Self, __p::DecodeError>
            where Self: __p::Decode<'__de>, for<'__x> #borrowed: __p::WithoutArena {
                <Self as __p::Message>::decode(__bytes)
            }
        }
    })
}
