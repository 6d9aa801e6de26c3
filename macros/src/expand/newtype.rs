//! `#[message(transparent)]`.

use super::scope::copy_skipped;
use crate::encoding::{empty, of_value};
use crate::guess;
use crate::model::{Item, Role};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, parse_quote};

/// An associated type may not name a type that is more private than the struct, as its field's may be. So each impl has
/// a parameter that a bound makes equal to that type.
pub(super) fn expand(item: &Item) -> TokenStream {
    let Some(field) = item.with_role(Role::Numbered).next() else { return quote!() };
    let (ty, inner, member) = (&item.ty, field.ty(), &field.member);
    let mut generics = item.input.generics.clone();
    for skipped in item.with_role(Role::Skip).filter(|field| field.options.skip.is_none()).map(|field| field.ty()) {
        generics.make_where_clause().predicates.push(parse_quote!(#skipped: ::core::default::Default));
    }
    let header = |of_trait: TokenStream, more: Generics, bounds: TokenStream| {
        let mut generics = generics.clone();
        generics.params.extend(more.params);
        let (parameters, _, clause) = generics.split_for_impl();
        let predicates = clause.map(|clause| &clause.predicates);
        quote!(#[automatically_derived] impl #parameters #of_trait for #ty where #bounds #predicates)
    };
    let (skipped, values): (Vec<_>, Vec<_>) =
        item.with_role(Role::Skip).map(|field| (&field.member, empty(item, field))).unzip();
    let (same, copy_skipped) = (quote!(<#inner as __p::SameAs>), copy_skipped(item));
    let newtype = header(quote!(__p::Newtype), parse_quote!(<__I>), quote!(#inner: __p::SameAs<Type = __I>,));

    // An encoding on the inner field is fixed; without one, the field that uses the newtype chooses.
    let is_fixed = !field.options.keys.0.is_empty() || guess::holds_static_cow(&inner);
    let (option, encoding) =
        if is_fixed { (quote!(__E: __p::NoOption), of_value(field)) } else { (quote!(__E), quote!(__p::As<__E>)) };
    let value = header(
        quote!(__p::AsValue<__p::As<__E>>),
        parse_quote!(<#option, __C: __p::EncodeValue<#inner>>),
        quote!(#inner: __p::AsValue<#encoding, Codec = __C>,),
    );
    let (outer, passed) = if is_fixed { (quote!(__p::As<__E>), encoding) } else { (quote!(__E), quote!(__E)) };
    let passes =
        header(quote!(__p::Passes<#outer>), parse_quote!(<#option, __I>), quote!(#passed: __p::SameAs<Type = __I>,));
    quote! {
        #newtype {
            type Inner = __I;
            #[inline]
            fn wrap(__inner: __I) -> Self { Self { #member: #same::from_same(__inner), #(#skipped: #values),* } }
            #[inline]
            fn inner(&self) -> &__I { #same::as_same(&self.#member) }
            #[inline]
            fn inner_mut(&mut self) -> &mut __I { #same::as_same_mut(&mut self.#member) }
            #copy_skipped
        }
        #passes { type Encoding = __I; }
        #value { type Codec = __p::Newtypes<__C>; }
    }
}
