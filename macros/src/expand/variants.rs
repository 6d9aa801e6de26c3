//! The patterns and expressions through which generated code reaches an enum's variants.

use crate::encoding::value_codec;
use crate::model::{Field, Item, Role};
use proc_macro2::TokenStream;
use quote::quote;

/// The pattern of a variant of `oneof`, and the expression for a reference to the value that it binds.
pub(super) fn pattern(oneof: &TokenStream, field: &Field) -> (TokenStream, TokenStream) {
    let variant = &field.member;
    match field.value {
        Some(_) if field.has_fields => (quote!(__value @ #oneof::#variant { .. }), quote!(__value)),
        Some(_) => (quote!(#oneof::#variant(__value)), quote!(__value)),
        None => (quote!(#oneof::#variant), quote!(__p::Unit::lend())),
    }
}

/// The `Member` for a variant of `oneof`.
pub(super) fn member(oneof: &TokenStream, field: &Field) -> TokenStream {
    let (variant, (pattern, value)) = (&field.member, pattern(oneof, field));
    let wrap = match field.value {
        Some(_) if field.has_fields => quote!(|__value| __value),
        Some(_) => quote!(#oneof::#variant),
        None => quote!(|_| #oneof::#variant),
    };
    quote!(__p::Member(#wrap, |__oneof| match __oneof { #pattern => __p::Some(#value), _ => __p::None }))
}

/// `match subject { .. }`, with `arm` for each member and `skipped` for each variant with `skip`. `others` is for an
/// unknown or a broken variant.
pub(super) fn each_member(
    item: &Item,
    subject: TokenStream,
    arm: impl Fn(&Field, TokenStream, TokenStream) -> TokenStream,
    skipped: impl Fn(&Field) -> TokenStream,
    others: TokenStream,
) -> TokenStream {
    let arms = item.with_role(Role::Numbered).map(|field| {
        let (pattern, value) = pattern(&quote!(Self), field);
        let body = arm(field, value_codec(field), value);
        quote!(#pattern => #body,)
    });
    let skipped = item.with_role(Role::Skip).map(|field| {
        let (variant, body) = (&field.member, skipped(field));
        quote!(Self::#variant { .. } => #body,)
    });
    quote!(match #subject { #(#arms)* #(#skipped)* _ => #others })
}
