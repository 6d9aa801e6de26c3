//! `Enumeration` for an enum.

use crate::model::{EnumValue, Item};
use crate::tokens::unreachable;
use quote::quote;

pub(super) fn expand(item: &Item, all: &[EnumValue]) -> proc_macro2::TokenStream {
    let values: Vec<_> = all.iter().filter(|value| value.is_sound()).collect();
    let idents: Vec<_> = values.iter().map(|value| &value.ident).collect();
    let numbers: Vec<_> = values.iter().map(|value| value.number.value as i32).collect();
    let names: Vec<_> = values.iter().map(|value| &value.name).collect();
    let aliases = values.iter().filter(|value| !value.options.aliases.is_empty()).map(|value| {
        let (aliases, ident) = (&value.options.aliases, &value.ident);
        quote!(#((#aliases, Self::#ident),)*)
    });
    let aliases = Some(aliases.collect::<Vec<_>>()).filter(|all| !all.is_empty());
    let aliases = aliases.map(|all| quote!(const ALIASES: &'static [(&'static str, Self)] = &[#(#all)*];));
    let (ty, closed, has_zero) = (&item.ty, item.has("closed"), numbers.contains(&0));
    let unreachable = unreachable();
    let others = (values.len() < all.len()).then(|| quote!(_ => #unreachable));
    let number = if others.is_some() { unreachable } else { quote!(self as i32) };
    let open = (!closed).then(|| quote!(#[automatically_derived] impl __p::NotClosed for #ty {}));
    let conversions = (!item.has("no_conversions")).then(|| conversions(ty));
    quote! {
        #[automatically_derived]
        impl __p::Enumeration for #ty {
            const VALUES: &'static [Self] = &[#(Self::#idents),*];
            #aliases
            const CLOSED: bool = #closed;
            const HAS_ZERO: bool = #has_zero;
            #[inline(always)]
            fn number(self) -> i32 { #number }
            #[inline(always)]
            fn from_number(__number: i32) -> __p::Option<Self> {
                match __number { #(#numbers => __p::Some(Self::#idents),)* _ => __p::None }
            }
            #[inline]
            fn name(self) -> &'static str { match self { #(Self::#idents => #names,)* #others } }
        }
        #[automatically_derived]
        impl<__E: __p::NoOption> __p::AsValue<__p::As<__E>> for #ty { type Codec = __p::Enums; }
        #conversions
        #open
    }
}

/// The conversions to and from `i32`, and the comparison with `Open`.
fn conversions(ty: &syn::Type) -> proc_macro2::TokenStream {
    let number = quote!(::core::primitive::i32);
    quote! {
        #[automatically_derived]
        impl __p::From<#ty> for #number {
            #[inline]
            fn from(__value: #ty) -> Self { __p::Enumeration::number(__value) }
        }
        #[automatically_derived]
        impl __p::TryFrom<#number> for #ty {
            type Error = __p::UnknownEnumValue;
            #[inline]
            fn try_from(__number: #number) -> __p::Result<Self, __p::UnknownEnumValue> { __p::listed(__number) }
        }
        #[automatically_derived]
        impl ::core::cmp::PartialEq<__p::Open<#ty>> for #ty {
            #[inline]
            fn eq(&self, __other: &__p::Open<#ty>) -> bool { *__other == *self }
        }
    }
}
