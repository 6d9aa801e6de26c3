//! `Enumeration` for an enum.

use super::unreachable;
use crate::model::{EnumValue, Item};
use quote::quote;

pub(super) fn expand(item: &Item, all: &[EnumValue]) -> proc_macro2::TokenStream {
    let values: Vec<_> = all.iter().filter(|value| value.is_sound()).collect();
    let idents: Vec<_> = values.iter().map(|value| &value.ident).collect();
    let numbers: Vec<_> = values.iter().map(|value| value.number.value as i32).collect();
    let names: Vec<_> = values.iter().map(|value| &value.name).collect();
    let aliases = values.iter().map(|value| value.options.aliases.as_slice()).map(|aliases| quote!(#(| #aliases)*));
    let (ty, closed, has_zero) = (&item.ty, item.has("closed"), numbers.contains(&0));
    let unreachable = unreachable();
    let others = (values.len() < all.len()).then(|| quote!(_ => #unreachable));
    let open = (!closed).then(|| quote!(#[automatically_derived] impl __p::NotClosed for #ty {}));
    quote! {
        #[automatically_derived]
        impl __p::Enumeration for #ty {
            const VALUES: &'static [Self] = &[#(Self::#idents),*];
            const CLOSED: bool = #closed;
            const HAS_ZERO: bool = #has_zero;
            #[inline(always)]
            fn number(self) -> i32 { match self { #(Self::#idents => #numbers,)* #others } }
            #[inline(always)]
            fn from_number(__number: i32) -> __p::Option<Self> {
                match __number { #(#numbers => __p::Some(Self::#idents),)* _ => __p::None }
            }
            #[inline]
            fn name(self) -> &'static str { match self { #(Self::#idents => #names,)* #others } }
            #[inline]
            fn from_name(__name: &str) -> __p::Option<Self> {
                match __name { #(#names #aliases => __p::Some(Self::#idents),)* _ => __p::None }
            }
        }
        #[automatically_derived]
        impl __p::Value for #ty { type Codec = __p::Enums; }
        #open
    }
}
