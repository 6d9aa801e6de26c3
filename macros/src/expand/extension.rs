//! `Extension` for a struct with one field.

use super::reflect::extendee;
use super::scope::header;
use crate::bounds::Level;
use crate::model::Item;
use crate::tokens::shown_at;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

pub(super) fn expand(item: &Item) -> TokenStream {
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
