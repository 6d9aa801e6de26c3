//! `Debug`, for a type that asks for it or has a field with `redact`.

use crate::model::{Field, Item, Role};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, Fields, Member, parse_quote};

pub(super) fn expand(item: &Item) -> TokenStream {
    let all = item.fields.iter().chain(item.variants.iter().flat_map(|variant| &variant.fields));
    if !item.has("debug") && !all.clone().any(|field| field.has("redact")) {
        return quote!();
    }
    let arms: Vec<_> = match &item.input.data {
        Data::Enum(data) => {
            let each = data.variants.iter().zip(&item.fields).map(|(variant, own)| {
                let ident = &variant.ident;
                let inner = item.variant(own).map_or(&[][..], |inner| &inner.fields);
                arm(quote!(Self::#ident), &ident.unraw().to_string(), &variant.fields, inner, own.has("redact"))
            });
            each.collect()
        }
        Data::Struct(data) => {
            vec![arm(quote!(Self), &item.input.ident.unraw().to_string(), &data.fields, &item.fields, false)]
        }
        Data::Union(_) => Vec::new(),
    };
    let (mut generics, ty) = (item.input.generics.clone(), &item.ty);
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!(__p::fmt::Debug)));
    let (parameters, _, predicates) = generics.split_for_impl();
    // The fields of a packed struct can be copied, and not borrowed.
    let subject = if item.is_packed() || arms.is_empty() { quote!(*self) } else { quote!(self) };
    quote! {
        #[automatically_derived]
        impl #parameters __p::fmt::Debug for #ty #predicates {
            fn fmt(&self, __f: &mut __p::fmt::Formatter<'_>) -> __p::fmt::Result { match #subject { #(#arms)* } }
        }
    }
}

/// The arm for the struct or the variant at `path`. `known` has the options of its `fields`, if they have any.
fn arm(path: TokenStream, name: &str, fields: &Fields, known: &[Field], is_redacted: bool) -> TokenStream {
    let members: Vec<_> = fields.members().collect();
    let bindings: Vec<_> = (0..members.len()).map(|position| format_ident!("__field{position}")).collect();
    let shown = members.iter().zip(&bindings).enumerate().map(|(position, (member, binding))| {
        let value = match known.get(position) {
            field if is_redacted || field.is_some_and(|field| field.has("redact")) => quote!(__p::REDACTED),
            Some(field) if field.role == Role::Unknown => quote!(__p::unless_empty(&#binding)),
            _ => quote!(__p::Some(&#binding)),
        };
        let name = if let Member::Named(name) = member { name.unraw().to_string() } else { String::new() };
        quote!((#name, #value))
    });
    quote!(#path { #(#members: #bindings),* } => __p::debug(__f, #name, &[#(#shown),*]),)
}
