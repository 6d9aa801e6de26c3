//! From a field's options to its encoding, and to the expression through which all generated code finds its codec.

use super::shown_at;

use crate::model::{Field, Item, Role};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

fn builtin(has: impl Fn(&str) -> bool) -> TokenStream {
    match ["sint", "fixed", "group"].map(has) {
        [true, ..] => quote!(__p::As<__p::Sint>),
        [_, true, _] => quote!(__p::As<__p::Fixed>),
        [.., true] => quote!(__p::As<__p::Group>),
        _ => quote!(__p::Unmarked),
    }
}

/// The encoding of one of the field's values.
pub(crate) fn of_value(field: &Field) -> TokenStream {
    let own = builtin(|option| field.has(option));
    if let Some(adapter) = &field.options.with { quote!(__p::With<#adapter, #own>) } else { own }
}

pub(crate) fn of_key(field: &Field) -> TokenStream {
    builtin(|option| field.options.key.as_ref().is_some_and(|key| key == option))
}

/// The item `name` of the trait that makes a struct's field one. All generated code reaches the type this way, with
/// one span, so the compiler reports a wrong type once.
pub(super) fn of_field(field: &Field, name: &str) -> TokenStream {
    let (ty, value) = (field.ty(), of_value(field));
    let span = shown_at(ty.span());
    let name = proc_macro2::Ident::new(name, span);
    let encoding = match field.role {
        Role::Oneof => return quote_spanned!(span=> <#ty as __p::OneofField>::#name),
        Role::Unknown => return quote_spanned!(span=> <#ty as __p::UnknownStore>::#name),
        _ if field.has("required") => quote!(__p::Required<#value>),
        _ if field.has("unpacked") => quote!(__p::Unpacked<#value>),
        _ if field.has("key") => {
            let key = of_key(field);
            quote!(__p::Keyed<#key, #value>)
        }
        _ => value,
    };
    quote_spanned!(span=> <#ty as __p::AsField<#encoding, _>>::#name)
}

/// The codec of a variant's value.
pub(super) fn value_codec(field: &Field) -> TokenStream {
    let (ty, encoding) = (field.ty(), of_value(field));
    quote_spanned!(shown_at(ty.span())=> <#ty as __p::AsValue<#encoding>>::CODEC)
}

/// The value of a struct's field in a message that has decoded nothing.
pub(super) fn empty(field: &Field) -> TokenStream {
    let ty = field.ty();
    match field.role {
        Role::Numbered => {
            let empty = of_field(field, "empty_field");
            quote!(#empty())
        }

        Role::Oneof | Role::Unknown => quote!(__p::Default::default()),
        Role::Skip => quote_spanned!(shown_at(ty.span())=> <#ty as __p::Default>::default()),
        Role::Broken => super::unreachable(),
    }
}

/// The method that clones the item's `skip` fields from another value, if it has any.
pub(super) fn copy_skipped(item: &Item) -> Option<TokenStream> {
    let members: Vec<_> = item.with_role(Role::Skip).map(|field| &field.member).collect();
    (!members.is_empty()).then(|| {
        quote! {
            #[inline]
            fn copy_skipped(&mut self, __other: &Self) {
                use __p::NotCloned as _;
                #(__p::Skipped(&__other.#members).copy_skipped_to(&mut self.#members);)*
            }
        }
    })
}
