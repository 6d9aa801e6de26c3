//! The builder of a struct: a wrapper that derefs to the message, with the setters of `accessors`.

use super::accessors::{Methods, parameter_names};
use super::scope::{allowed, runtime};
use crate::bounds::{self, Level};
use crate::model::Item;
use crate::tokens::ident;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

/// The name of the builder of `message`, as the options of `item` give it; or `None` if there is no builder.
pub(super) fn name(item: &Item, message: &Ident) -> Option<Ident> {
    let default = || ident(&format!("{}Builder", message.unraw()), message.span());
    (!item.has("no_builder")).then(|| item.options.builder.clone().unwrap_or_else(default))
}

/// The builder's declaration, and the impls of the builder and of the message's own methods.
pub(super) fn expand(item: &Item, methods: Methods) -> (TokenStream, TokenStream) {
    let (message, vis, declared) = (&item.ty, &item.vis, &item.input.generics);
    let generics = bounds::generics(item, Level::Encode);
    let (parameters, arguments, clause) = generics.split_for_impl();
    let [on_message, on_builder] = [methods.on_message, methods.on_builder].map(TokenStream::from_iter);
    let Some(name) = name(item, &item.input.ident) else {
        return (quote!(), quote!(impl #parameters #message #clause { #on_message }));
    };
    let (builder, predicates, own_clause) =
        (quote!(#name #arguments), clause.map(|clause| &clause.predicates), &declared.where_clause);
    let (krate, allowed, shield) = (runtime(item), allowed(item), parameter_names(item));
    let docs = format!("Builds a `{}`, and derefs to it.", item.input.ident.unraw());
    let hidden =
        item.input.attrs.iter().filter(|a| {
            a.path().is_ident("doc") && a.meta.require_list().is_ok_and(|l| l.tokens.to_string() == "hidden")
        });
    let declaration = quote! {
        #[doc = #docs]
        #(#hidden)*
        #[must_use = "a builder does nothing until `build` is called"]
        #allowed
        #vis struct #name #declared #own_clause { __m: #message, __s: #krate::__private::Progress }
    };
    let unknown = item.unknown().map(|field| {
        let (vis, member, ty) = (&field.vis, &field.member, field.ty());
        quote! {
            /// Replaces the unknown fields.
            #[inline]
            #vis fn set_unknown_fields(mut self, fields: #ty) -> Self { self.__m.#member = fields; self }
            /// Appends to the unknown fields.
            #[inline]
            #vis fn merge_unknown_fields(mut self, fields: &#ty) -> Self {
                __p::merge_unknown(&mut self.__m.#member, fields);
                self
            }
        }
    });
    // A bound is slow to compile, and a message with no parameters needs none.
    let input = (!declared.params.is_empty()).then(|| quote!('__de));
    let (de, decodes) = input.as_ref().map(|de| (quote!(<#de>), quote!(where #message: __p::Decode<#de>))).unzip();
    let impls = quote! {
        #shield
        impl #parameters #message #clause {
            /// A builder that starts from the empty message.
            #[inline]
            #vis fn builder() -> #builder { __p::Builder::empty() }
            /// A builder that starts from a copy of this message.
            #[inline]
            #[allow(clippy::wrong_self_convention)]
            #vis fn to_builder(&self) -> #builder where for<'__x> Self: __p::Clone {
                __p::From::from(__p::Clone::clone(self))
            }
            #on_message
        }
        impl #parameters #builder #clause {
            /// The message, whether or not it has every field that must be present.
            #[inline]
            #[must_use]
            #vis fn build(self) -> #message { self.__m }
            /// The message, once it is checked.
            ///
            /// # Errors
            /// Fails if a field is not set that is `required` or has no zero, or a `validate` function objects, at any
            /// depth.
            #[inline]
            #vis fn try_build(self) -> __p::Result<#message, __p::MissingField> {
                __p::Progress::try_build(self.__s, self.__m)
            }
            /// Unsets every field.
            #[inline]
            #vis fn clear(self) -> Self { __p::Builder::empty() }
            /// Decodes bytes into the message, as `Message::merge` does.
            ///
            /// # Errors
            /// Fails if they are not a valid message.
            #[inline]
            #vis fn merge #de (self, bytes: &#input [u8]) -> __p::Result<Self, __p::DecodeError> #decodes {
                __p::Builder::merged(self, bytes)
            }
            /// Merges another message in, as `Message::merge_from` does.
            #[inline]
            #vis fn merge_from #de (mut self, other: &#message) -> Self #decodes {
                __p::Progress::merge_from(&mut self.__s, &mut self.__m, other);
                self
            }
            #unknown
            #on_builder
        }
        impl #parameters __p::Builder for #builder #clause {
            type Message = #message;
            #[inline]
            fn parts_mut(&mut self) -> (&mut #message, &mut __p::Progress) { (&mut self.__m, &mut self.__s) }
            #[inline]
            fn into_message(self) -> #message { self.__m }
        }
        impl #parameters __p::From<#message> for #builder #clause {
            #[inline]
            fn from(__m: #message) -> Self { Self { __m, __s: __p::Default::default() } }
        }
        impl #parameters __p::Deref for #builder #clause {
            type Target = #message;
            #[inline]
            fn deref(&self) -> &#message { &self.__m }
        }
        impl #parameters __p::DerefMut for #builder #clause {
            #[inline]
            fn deref_mut(&mut self) -> &mut #message { __p::Progress::lend(&mut self.__s); &mut self.__m }
        }
        impl #parameters __p::Clone for #builder where for<'__x> #message: __p::Clone, #predicates {
            #[inline]
            fn clone(&self) -> Self { Self { __m: __p::Clone::clone(&self.__m), __s: __p::Clone::clone(&self.__s) } }
        }
        impl #parameters __p::fmt::Debug for #builder where for<'__x> #message: __p::fmt::Debug, #predicates {
            #[inline]
            fn fmt(&self, __f: &mut __p::fmt::Formatter<'_>) -> __p::fmt::Result {
                __p::fmt::Debug::fmt(&self.__m, __f)
            }
        }
    };
    (declaration, impls)
}
