//! For a oneof that names its parent: the enum of its cases, and accessors for its members on the parent and its
//! builder.

use super::accessors::{Adder, Methods};
use super::scope::allowed;
use super::{builder, variants};
use crate::bounds::{self, Level};
use crate::errors::Errors;
use crate::model::{Field, Item, Role};
use crate::names::{self, pattern::*};
use crate::tokens::{Mentions, ident};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse_quote;

const SELECT_DOCS: &str = "Makes {} the member that is set.";

/// The declaration of the cases, and the impls.
pub(super) fn expand(item: &Item, errors: &mut Errors) -> Option<(TokenStream, TokenStream)> {
    let (parent, slot) = match (&item.options.parent, &item.options.field) {
        (Some(parent), Some(slot)) => (parent, slot),
        (None, None) => return None,
        (parent, slot) => {
            errors.on(quote!(#parent #slot), "give both: `#[oneof(parent = Message, field = its_field)]`");
            return None;
        }
    };
    let (oneof, vis) = (item.input.ident.to_token_stream(), &item.vis);
    let first = item.with_role(Role::Numbered).map(Field::number).min();
    let note = quote!(__p::note_replaced(__p::Builder::parts_mut(&mut self).1, #first));
    let mut methods = Methods::new(item);
    for field in item.with_role(Role::Numbered) {
        let mut adder = Adder::new(&mut methods, field, item, errors);
        let (variant, (pattern, _)) = (&field.member, variants::pattern(&oneof, field));
        adder.number();
        let is_set = quote!(match self.#slot { __p::Some(#oneof::#variant { .. }) => true, _ => false });
        let how = adder.how();
        if field.has_fields {
            adder.has(is_set);
        } else if let Some(ty) = &field.value {
            let (read, member) = (
                quote!(match &self.#slot { __p::Some(#pattern) => __p::Some(__value), _ => __p::None }),
                variants::member(&oneof, field),
            );
            adder.optional(
                ty,
                &read,
                is_set,
                |make| quote!(__p::Member::get_or_insert(#member, &mut self.#slot, #make)),
            );
            let rest = quote! {
                <#how>(mut self, value: impl __p::IntoField<#ty, #how>) -> Self {
                    let (__m, __s) = __p::Builder::parts_mut(&mut self);
                    __m.#slot = __p::Some(#oneof::#variant(__p::to_set(__s, #first, value)));
                    self
                }
            };
            adder.setter(SET, SELECT_DOCS, rest);
            adder.merge(ty, adder.through_mut(quote!(__p::Builder::parts_mut(&mut self).0)), false);
        } else {
            adder.has(is_set);
            adder.setter(
                SET,
                SELECT_DOCS,
                quote!((mut self) -> Self { #note; (*self).#slot = __p::Some(#pattern); self }),
            );
        }
        let clear =
            quote!(if let __p::Some(#oneof::#variant { .. }) = (*self).#slot { #note; (*self).#slot = __p::None });
        adder.setter(CLEAR, "Clears {}, if it is the member that is set.", quote!((mut self) -> Self { #clear self }));
    }

    let case = ident(&format!("{}Case", item.input.ident.unraw()), item.input.ident.span());
    let case_method = ident(&names::method(CASE, names::stem(&slot.to_string())), slot.span());
    let (variants, numbers): (Vec<_>, Vec<_>) =
        item.with_role(Role::Numbered).map(|field| (&field.member, field.number() as isize)).unzip();
    let variant_docs = item.with_role(Role::Numbered).map(|field| format!("`{}` is set.", field.name));
    let docs =
        format!("Which member of a `{}` is set. The discriminant is its field number.", item.input.ident.unraw());
    let open = item.input.attrs.iter().filter(|attribute| attribute.path().is_ident("non_exhaustive"));
    let allowed = allowed(item);
    let declaration = quote! {
        #[doc = #docs]
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
        #[allow(clippy::enum_variant_names, clippy::upper_case_acronyms)]
        #allowed
        #(#open)*
        #vis enum #case { #(#[doc = #variant_docs] #variants = #numbers),* }
    };

    let mut generics = bounds::generics(item, Level::Encode);
    for lifetime in Mentions::of(&parse_quote!(#parent)).lifetimes {
        if lifetime.ident != "static"
            && lifetime.ident != "_"
            && generics.lifetimes().all(|own| own.lifetime != lifetime)
        {
            generics.params.insert(0, parse_quote!(#lifetime));
        }
    }
    let (parameters, _, predicates) = generics.split_for_impl();
    let (shield, Methods { on_message, on_builder, .. }) = (super::accessors::parameter_names(item), methods);
    let mut builder = parent.clone();
    let last = builder.segments.last_mut()?;
    let on_builder = builder::name(item, &last.ident)
        .map(|name| last.ident = name)
        .map(|()| quote!(impl #parameters #builder #predicates { #(#on_builder)* }));
    let impls = quote! {
        #shield
        impl #parameters #parent #predicates {
            /// Which member of the oneof is set.
            #[inline]
            #vis fn #case_method(&self) -> __p::Option<#case> {
                match self.#slot { #(__p::Some(#oneof::#variants { .. }) => __p::Some(#case::#variants),)* _ => __p::None }
            }
            #(#on_message)*
        }
        #on_builder
    };
    Some((declaration, impls))
}
