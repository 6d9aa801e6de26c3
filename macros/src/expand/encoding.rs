//! From a field's options to its encoding, and to the expression through which all generated code finds its codec.

use super::shown_at;
use crate::model::{Field, Role};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

fn builtin(has: impl Fn(&str) -> bool) -> TokenStream {
    let options = [("sint", quote!(Sint)), ("fixed", quote!(Fixed)), ("group", quote!(Group))];
    let name = options.into_iter().find(|(option, _)| has(option)).map_or(quote!(Plain), |(_, name)| name);
    quote!(__p::As<__p::#name>)
}

/// The encoding of one of the field's values.
pub(crate) fn of_value(field: &Field) -> TokenStream {
    let own = builtin(|option| field.has(option));
    field.options.with.as_ref().map_or(own.clone(), |adapter| quote!(__p::With<#adapter, #own>))
}

pub(crate) fn of_key(field: &Field) -> TokenStream {
    builtin(|option| field.options.key.as_ref().is_some_and(|key| key == option))
}

/// The codec of a struct's field.
pub(super) fn field_codec(field: &Field) -> TokenStream {
    let (ty, value, key) = (field.ty(), of_value(field), of_key(field));
    let span = shown_at(ty.span());
    let encoding = match () {
        () if field.role == Role::Oneof => return quote_spanned!(span=> <#ty as __p::OneofField>::CODEC),
        () if field.has("required") => quote!(__p::Required<#value>),
        () if field.has("unpacked") => quote!(__p::Unpacked<#value>),
        () if field.has("key") => quote!(__p::Keyed<#key, #value>),
        () => value,
    };
    quote_spanned!(span=> <#ty as __p::Field<#encoding, _>>::CODEC)
}

/// The codec of a variant's value.
pub(super) fn value_codec(field: &Field) -> TokenStream {
    let (ty, encoding) = (field.ty(), of_value(field));
    quote_spanned!(shown_at(ty.span())=> <#ty as __p::Value<#encoding>>::CODEC)
}
