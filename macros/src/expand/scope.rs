//! What surrounds generated items: their scope, the headers of their impls, and the way from `self` to a field.

use crate::bounds::{self, Level};
use crate::encoding::is_unaligned;
use crate::model::{Field, Item, Role, all_attributes};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The path of the runtime crate.
pub(super) fn runtime(item: &Item) -> TokenStream {
    item.options.krate.as_ref().map_or_else(|| quote!(::tagwire), |path| quote!(#path))
}

/// Allows what the user allows in the type, as generated code repeats its tokens. A lint that the crate forbids cannot
/// be allowed, so there is nothing more unless part of the type is itself deprecated.
pub(super) fn allowed(item: &Item) -> TokenStream {
    let each = all_attributes(item.input).filter_map(|attribute| match attribute.path() {
        path if path.is_ident("deprecated") => Some(quote!(#[allow(deprecated)])),
        path if path.is_ident("allow") || path.is_ident("expect") => {
            let lints = &attribute.meta.require_list().ok()?.tokens;
            Some(quote!(#[allow(#lints)]))
        }
        _ => None,
    });
    let mut all: Vec<_> = each.collect();
    all.sort_by_cached_key(ToString::to_string);
    all.dedup_by_key(|one| one.to_string());
    all.into_iter().collect()
}

/// Puts impls where `__p` is the runtime's hidden module.
pub(super) fn scoped(item: &Item, impls: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let (krate, allowed, impls) = (runtime(item), allowed(item), impls.into_iter());
    quote! {
        #allowed
        #[allow(rustdoc::all, clippy::missing_errors_doc, clippy::len_without_is_empty)]
        const _: () = {
            use #krate::__private as __p;
            #(#impls)*
        };
    }
}

/// `impl<..> Trait for Item<..> where ..`, with the bounds of `level`.
pub(super) fn header(item: &Item, level: Level, of_trait: TokenStream) -> TokenStream {
    let (generics, ty) = (bounds::generics(item, level), &item.ty);
    let (parameters, _, predicates) = generics.split_for_impl();
    quote!(#[automatically_derived] impl #parameters #of_trait for #ty #predicates)
}

/// The type that is the message: the struct or the enum, or the enum seen as one variant.
pub(super) fn message_type(item: &Item) -> TokenStream {
    item.variant.as_ref().map_or_else(|| quote!(Self), |(_, number)| quote!(__p::Tagged<Self, __p::Variant<#number>>))
}

/// A value whose fields generated code reaches.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    This,
    /// The local `__other`.
    Other,
}

impl Subject {
    fn binding(self, field: &Field) -> syn::Ident {
        format_ident!("{}{}", if matches!(self, Self::This) { "__own" } else { "__other" }, field.position)
    }

    fn local(self) -> TokenStream {
        if matches!(self, Self::This) { quote!(self) } else { quote!(__other) }
    }

    /// The statement that must come before [`field`](Self::field): it takes a variant apart.
    pub(super) fn open(self, item: &Item) -> Option<TokenStream> {
        let ((variant, _), local) = (item.variant.as_ref()?, self.local());
        let (members, bindings) =
            (item.fields.iter().map(|field| &field.member), item.fields.iter().map(|field| self.binding(field)));
        Some(quote!(let Self::#variant { #(#members: #bindings),* } = #local else { __p::other_variant() };))
    }

    /// The place of a field.
    pub(super) fn field(self, item: &Item, field: &Field) -> TokenStream {
        let (local, member, binding) = (self.local(), &field.member, self.binding(field));
        if item.variant.is_some() { quote!((*#binding)) } else { quote!(#local.#member) }
    }

    /// A reference to a field, which `mutable` may make `&mut`.
    pub(super) fn lend(self, item: &Item, field: &Field, mutable: TokenStream) -> TokenStream {
        let place = self.field(item, field);
        if is_unaligned(item, field) { quote!(__p::unaligned!(&#mutable #place)) } else { quote!(&#mutable #place) }
    }
}

/// The method that clones the item's `skip` fields from another value, if it has any.
pub(super) fn copy_skipped(item: &Item) -> Option<TokenStream> {
    let skipped = item.with_role(Role::Skip);
    skipped.clone().next().filter(|_| !item.is_enum() && !item.is_packed())?;
    let opened = [Subject::This, Subject::Other].map(|subject| subject.open(item));
    let (own, other) = (
        skipped.clone().map(|field| Subject::This.field(item, field)),
        skipped.map(|field| Subject::Other.field(item, field)),
    );
    Some(quote! {
        #[inline]
        fn copy_skipped(&mut self, __other: &Self) {
            use __p::NotCloned as _;
            #(#opened)*
            #(__p::Skipped(&#other).copy_skipped_to(&mut #own);)*
        }
    })
}
