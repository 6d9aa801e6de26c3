//! `#[message(transparent)]`.

use super::encoding::{copy_skipped, of_value};
use crate::model::{Item, Role};
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

pub(super) fn expand(item: &Item) -> TokenStream {
    let Some(field) = item.with_role(Role::Numbered).next() else { return quote!() };
    let (ty, inner, member) = (&item.ty, field.ty(), &field.member);
    let (skipped, skipped_types): (Vec<_>, Vec<_>) =
        item.with_role(Role::Skip).map(|field| (&field.member, field.ty())).unzip();
    let mut generics = item.input.generics.clone();
    let defaults =
        skipped_types.iter().map(|ty| -> syn::WherePredicate { parse_quote!(#ty: ::core::default::Default) });
    generics.make_where_clause().predicates.extend(defaults);
    let (parameters, _, predicates) = generics.split_for_impl();
    let copy_skipped = copy_skipped(item);
    let newtype = quote! {
        #[automatically_derived]
        impl #parameters __p::Newtype for #ty #predicates {
            type Inner = #inner;
            #[inline]
            fn wrap(__inner: #inner) -> Self { Self { #member: __inner, #(#skipped: ::core::default::Default::default()),* } }
            #[inline]
            fn inner(&self) -> &#inner { &self.#member }
            #[inline]
            fn inner_mut(&mut self) -> &mut #inner { &mut self.#member }
            #copy_skipped
        }
    };
    // An encoding on the inner field is fixed; without one, the field that uses the newtype chooses.
    let (outer, encoding) = if field.options.keys.0.is_empty() {
        generics.params.push(parse_quote!(__E));
        (quote!(__p::As<__E>), quote!(__p::As<__E>))
    } else {
        (quote!(__p::As<__p::Plain>), of_value(field))
    };
    generics.make_where_clause().predicates.push(parse_quote!(#inner: __p::AsValue<#encoding>));
    let (parameters, _, predicates) = generics.split_for_impl();
    quote! {
        #newtype
        #[automatically_derived]
        impl #parameters __p::AsValue<#outer> for #ty #predicates {
            type Codec = __p::Newtypes<<#inner as __p::AsValue<#encoding>>::Codec>;
        }
    }
}
