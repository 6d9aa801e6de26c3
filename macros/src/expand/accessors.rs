//! The methods and constants for each field: getters on the message, and setters on its builder.

use super::encoding::{empty, of_value};
use super::{builder, ident, oneof};
use crate::bounds::{self, Level, Mentions};
use crate::errors::Errors;
use crate::guess::{self, Guess};
use crate::model::{Field, Item, Role};
use crate::names::{self, pattern::*};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::HashMap;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Type, parse_quote};

const GET_DOCS: &str = "The value of {}, or its default if it is not set.";
const MUT_DOCS: &str = "The value of {}, which is first set to its default if it is not set.";

#[derive(Default)]
pub(super) struct Methods {
    pub(super) on_message: TokenStream,
    pub(super) on_builder: TokenStream,
    /// The field that has each name, on the builder or not.
    taken: HashMap<(bool, String), String>,
}

/// Adds one field's methods.
struct Adder<'a> {
    methods: &'a mut Methods,
    field: &'a Field,
    has_builder: bool,
    errors: &'a mut Errors,
    /// The field's docs and deprecation.
    attributes: TokenStream,
    clashed: bool,
}

impl<'a> Adder<'a> {
    fn new(methods: &'a mut Methods, field: &'a Field, item: &Item, errors: &'a mut Errors) -> Self {
        let (summary, deprecated) = (field.about.summary(), &field.about.deprecated);
        let docs = (!summary.is_empty()).then(|| format!("\n\n{summary}")).into_iter();
        let attributes = quote!(#(#[doc = #docs])* #deprecated);
        Self { methods, field, has_builder: !item.has("no_builder"), errors, attributes, clashed: false }
    }

    /// Adds the item `name`, which `rest` follows, unless another field has that name.
    fn add(
        &mut self,
        on_builder: bool,
        name: String,
        docs: &str,
        before: TokenStream,
        keyword: TokenStream,
        rest: TokenStream,
    ) {
        let field = self.field;
        if let Some(other) = self.methods.taken.insert((on_builder, name.clone()), field.name.clone()) {
            if !std::mem::replace(&mut self.clashed, true) {
                let message = format!(
                    "`{other}` and `{}` both generate `{name}`; add `accessor = another_name` to one",
                    field.name
                );
                self.errors.on(field.place(), message);
            }
            return;
        }
        let (docs, attributes, vis) = (docs.replace("{}", &format!("`{}`", field.name)), &self.attributes, &field.vis);
        let name = ident(&name, field.place().span());
        let target = if on_builder { &mut self.methods.on_builder } else { &mut self.methods.on_message };
        target.extend(quote!(#[doc = #docs] #attributes #before #vis #keyword #name #rest));
    }

    fn method(&mut self, pattern: &str, docs: &str, rest: TokenStream) {
        self.add(false, names::method(pattern, &self.field.stem), docs, quote!(#[inline]), quote!(fn), rest);
    }

    /// A chainable method of the builder.
    fn setter(&mut self, pattern: &str, docs: &str, generics: TokenStream, arguments: TokenStream, body: TokenStream) {
        self.bounded_setter(pattern, docs, quote!(<#generics>(mut self, #arguments) -> Self), body);
    }

    fn bounded_setter(&mut self, pattern: &str, docs: &str, signature: TokenStream, body: TokenStream) {
        if self.has_builder {
            let name = names::method(pattern, &self.field.stem);
            self.add(true, name, docs, quote!(#[inline]), quote!(fn), quote!(#signature { #body; self }));
        }
    }

    fn number(&mut self) {
        let (name, number) = (names::number_constant(&self.field.stem), self.field.number());
        self.add(false, name, "The field number of {}.", quote!(), quote!(const), quote!(: u32 = #number;));
    }

    /// Holds for any sound field. Behind `for`, it is checked only at a call, so a wrong type gets one error in all.
    fn element_bound(&self, ty: &Type) -> TokenStream {
        let encoding = of_value(self.field);
        quote!(for<'__x> #ty: __p::Element<#encoding>)
    }

    /// The getters of a struct's `Option<inner>`.
    fn option(&mut self, inner: &Type) {
        let (field, member) = (self.field, &self.field.member);
        let is_set = quote!(__p::Option::is_some(&self.#member));
        // Such a field is sure to be sound, so it needs none of the bounds, which are slow to compile.
        if guess::is_basic(inner) && field.options.keys.0.is_empty() {
            self.method(GET, GET_DOCS, quote!((&self) -> __p::Ref<'_, #inner> { __p::get_plain(&self.#member) }));
            self.has(is_set);
            return self.method(
                GET_MUT,
                MUT_DOCS,
                quote!((&mut self) -> &mut #inner { __p::plain_mut(&mut self.#member) }),
            );
        }
        let read = quote!(__p::Option::as_ref(&self.#member));
        self.optional(inner, &read, is_set, |make| quote!(__p::Option::get_or_insert_with(&mut self.#member, #make)));
        self.merge(inner, self.through_mut(quote!(self.0)));
    }

    fn has(&mut self, is_set: TokenStream) {
        self.method(HAS, "Whether {} is set.", quote!((&self) -> bool { #is_set }));
    }

    /// `x()`, `has_x()` and `x_mut()`, for a value of type `inner` that `read` gives as an `Option<&T>`. `insert` gives
    /// `&mut T` from a function that makes a `T`.
    fn optional(
        &mut self,
        inner: &Type,
        read: &TokenStream,
        is_set: TokenStream,
        insert: impl Fn(TokenStream) -> TokenStream,
    ) {
        let (encoding, default, docs) = (of_value(self.field), &self.field.options.default, GET_DOCS);
        let output = quote!((&self) -> __p::Ref<'_, #inner, #encoding>);
        if let Some(default) = default {
            self.method(GET, docs, quote!(#output { __p::get_or::<#inner, #encoding, _>(#read, #default) }));
        } else if !self.field.has("with") {
            self.method(GET, docs, quote!(#output where for<'__x> #inner: __p::Gettable<#encoding> { __p::get::<#inner, #encoding>(#read) }));
        }
        self.has(is_set);
        if !guess::is_reference(inner) {
            let insert = insert(match default {
                Some(default) => quote!(|| __p::IntoField::into_field(#default)),
                None => quote!(__p::empty::<#inner, #encoding>),
            });
            let bound = self.element_bound(inner);
            let target = if guess::is_scalar(inner) { inner } else { guess::unboxed(inner) };
            let insert = if std::ptr::eq(target, inner) { insert } else { quote!(&mut **#insert) };
            self.method(GET_MUT, MUT_DOCS, quote!((&mut self) -> &mut #target where #bound { #insert }));
        }
    }

    /// `merge_x`, for a value of type `inner` that may be a message. `value` gives `&mut` of it.
    fn merge(&mut self, inner: &Type, value: TokenStream) {
        if !guess::is_scalar(inner) && !guess::is_reference(inner) {
            let (target, encoding) =
                (if self.field.has("with") { inner } else { guess::unboxed(inner) }, of_value(self.field));
            let bound = (!std::ptr::eq(target, inner)).then(|| self.element_bound(inner)).into_iter();
            let signature = quote!(<'__de>(mut self, __value: &#target) -> Self where #(#bound,)* for<'__x> #target: __p::DecodeElement<'__de, #encoding>);
            self.bounded_setter(
                MERGE,
                "Merges a value into {}.",
                signature,
                quote!(__p::merge_value::<#target, #encoding>(#value, __value)),
            );
        }
    }

    /// The value that `x_mut()` gives of `message`.
    fn through_mut(&self, message: TokenStream) -> TokenStream {
        let method = ident(&names::method(GET_MUT, &self.field.stem), self.field.place().span());
        quote!(#message.#method())
    }

    fn list(&mut self, item: &Type) {
        let (member, encoding) = (&self.field.member, of_value(self.field));
        let (value, how) = (quote!(__value: impl __p::IntoField<#item, __H>), quote!(__H));
        let (list, converted) = (quote!(self.0.#member), quote!(__value.into_field()));
        self.setter(ADD, "Appends to {}.", how.clone(), value.clone(), quote!(#list.push(#converted)));
        let values = quote!(__values: impl ::core::iter::IntoIterator<Item = impl __p::IntoField<#item, __H>>);
        self.setter(
            ADD_ALL,
            "Appends several values to {}.",
            how.clone(),
            values,
            quote!(__p::push_all(&mut #list, __values)),
        );
        let indexed = quote!(__index: usize, #value);
        self.setter(
            INSERT_AT,
            "Inserts into {}. Panics if the index is past the end.",
            how.clone(),
            indexed.clone(),
            quote!(#list.insert(__index, #converted)),
        );
        self.setter(
            SET_AT,
            "Replaces an element of {}. Panics if there is none at the index.",
            how,
            indexed,
            quote!(#list[__index] = #converted),
        );
        self.setter(
            REMOVE_AT,
            "Removes an element of {}. Panics if there is none at the index.",
            quote!(),
            quote!(__index: usize),
            quote!(let _ = #list.remove(__index)),
        );
        if !guess::is_reference(item) {
            let bound = self.element_bound(item);
            let body = quote!(__p::push_empty::<#item, #encoding>(&mut self.#member));
            self.method(
                ADD_MUT,
                "Appends an empty value to {}, and lends it.",
                quote!((&mut self) -> &mut #item where #bound { #body }),
            );
        }
    }

    fn map(&mut self, key: &Type, value: &Type) {
        let (member, ty) = (&self.field.member, self.field.ty());
        // An alias's key and value are found through the trait, which a bound on it cannot mention.
        let bound =
            (!self.field.has("map")).then(|| quote!(where for<'__x> #ty: __p::MapMut<Key = #key, Value = #value>));
        let (key, value) = (quote!(impl __p::IntoField<#key, __K>), quote!(impl __p::IntoField<#value, __H>));
        let [key_in, value_in] = [quote!(__key), quote!(__value)].map(|name| quote!(__p::IntoField::into_field(#name)));
        let put = quote!(let _ = __p::MapMut::put(&mut self.0.#member, #key_in, #value_in));
        self.bounded_setter(
            PUT,
            "Sets the value for a key of {}.",
            quote!(<__K, __H>(mut self, __key: #key, __value: #value) -> Self #bound),
            put.clone(),
        );
        let entries = quote!(__entries: impl ::core::iter::IntoIterator<Item = (#key, #value)>);
        self.bounded_setter(
            PUT_ALL,
            "Sets several entries of {}.",
            quote!(<__K, __H>(mut self, #entries) -> Self #bound),
            quote!(for (__key, __value) in __entries { #put; }),
        );
        self.bounded_setter(
            REMOVE,
            "Removes a key from {}.",
            quote!(<__K>(mut self, __key: #key) -> Self #bound),
            quote!(__p::MapMut::delete(&mut self.0.#member, &#key_in)),
        );
    }

    fn of_struct(&mut self) {
        let (field, ty, member) = (self.field, self.field.ty(), &self.field.member);
        if guess::is_number(&ty) {
            // Nothing else converts to it.
            self.setter(SET, "Sets {}.", quote!(), quote!(__value: #ty), quote!(self.0.#member = __value));
        } else {
            let value = quote!(__value: impl __p::IntoField<#ty, __H>);
            self.setter(SET, "Sets {}.", quote!(__H), value, quote!(self.0.#member = __value.into_field()));
        }
        let empty = empty(field);
        self.setter(CLEAR, "Clears {}.", quote!(), quote!(), quote!(self.0.#member = #empty));
        if field.role == Role::Oneof {
            return;
        }
        self.number();
        match guess::shape(&ty) {
            _ if field.has("optional") => self.option(&parse_quote!(<#ty as __p::IsOption>::Inner)),
            _ if field.has("repeated") => self.list(&parse_quote!(<#ty as __p::List>::Item)),
            _ if field.has("map") => {
                self.map(&parse_quote!(<#ty as __p::Map>::Key), &parse_quote!(<#ty as __p::Map>::Value))
            }
            Guess::Optional(inner) => self.option(inner),
            Guess::List(item) => self.list(item),
            Guess::Map { key, value, name, .. } if name != "MapRef" => self.map(key, value),
            Guess::Bare => self.merge(&ty, quote!(&mut self.0.#member)),
            Guess::Slice(_) | Guess::Map { .. } => {}
        }
    }
}

pub(super) fn of_struct(item: &Item, errors: &mut Errors) -> Methods {
    let mut methods = Methods::default();
    for field in item.fields.iter().filter(|field| matches!(field.role, Role::Numbered | Role::Oneof)) {
        Adder::new(&mut methods, field, item, errors).of_struct();
    }
    methods
}

/// For a oneof that names its parent: the enum of its cases, and the impls on the parent and on its builder.
pub(super) fn on_parent(item: &Item, errors: &mut Errors) -> Option<(TokenStream, TokenStream)> {
    let (parent, slot) = match (&item.options.parent, &item.options.field) {
        (Some(parent), Some(slot)) => (parent, slot),
        (None, None) => return None,
        (parent, slot) => {
            errors.on(quote!(#parent #slot), "give both: `#[oneof(parent = Message, field = its_field)]`");
            return None;
        }
    };
    let (oneof, vis) = (item.input.ident.to_token_stream(), &item.input.vis);
    let mut methods = Methods::default();
    for field in item.with_role(Role::Numbered) {
        let mut adder = Adder::new(&mut methods, field, item, errors);
        let (variant, (pattern, _)) = (&field.member, oneof::pattern(&oneof, field));
        adder.number();
        let is_set = quote!(match self.#slot { __p::Some(#oneof::#variant { .. }) => true, _ => false });
        if let Some(ty) = &field.value {
            let (read, member) = (
                quote!(match &self.#slot { __p::Some(#pattern) => __p::Some(__value), _ => __p::None }),
                oneof::member(&oneof, field),
            );
            adder.optional(
                ty,
                &read,
                is_set,
                |make| quote!(__p::Member::get_or_insert(#member, &mut self.#slot, #make)),
            );
            let set = quote!((*self).#slot = __p::Some(#oneof::#variant(__value.into_field())));
            adder.setter(
                SET,
                "Makes {} the member that is set.",
                quote!(__H),
                quote!(__value: impl __p::IntoField<#ty, __H>),
                set,
            );
            adder.merge(ty, adder.through_mut(quote!((*self))));
        } else {
            adder.has(is_set);
            adder.setter(
                SET,
                "Makes {} the member that is set.",
                quote!(),
                quote!(),
                quote!((*self).#slot = __p::Some(#pattern)),
            );
        }
        let clear = quote!(if let __p::Some(#oneof::#variant { .. }) = (*self).#slot { (*self).#slot = __p::None });
        adder.setter(CLEAR, "Clears {}, if it is the member that is set.", quote!(), quote!(), clear);
    }

    let case = ident(&format!("{}Case", item.input.ident.unraw()), item.input.ident.span());
    let case_method = ident(&names::method(CASE, names::stem(&slot.to_string())), slot.span());
    let (variants, numbers): (Vec<_>, Vec<_>) =
        item.with_role(Role::Numbered).map(|field| (&field.member, field.number() as isize)).unzip();
    let variant_docs = item.with_role(Role::Numbered).map(|field| format!("`{}` is set.", field.name));
    let docs =
        format!("Which member of a `{}` is set. The discriminant is its field number.", item.input.ident.unraw());
    let open = item.input.attrs.iter().filter(|attribute| attribute.path().is_ident("non_exhaustive"));
    let declaration = quote! {
        #[doc = #docs]
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
        #[allow(clippy::enum_variant_names, clippy::upper_case_acronyms, dead_code)]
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
    let Methods { on_message, on_builder, .. } = methods;
    let mut builder = parent.clone();
    let last = builder.segments.last_mut()?;
    let on_builder = builder::name(item, &last.ident)
        .map(|name| last.ident = name)
        .map(|()| quote!(impl #parameters #builder #predicates { #on_builder }));
    let impls = quote! {
        impl #parameters #parent #predicates {
            /// Which member of the oneof is set.
            #[inline]
            #vis fn #case_method(&self) -> __p::Option<#case> {
                match self.#slot { #(__p::Some(#oneof::#variants { .. }) => __p::Some(#case::#variants),)* _ => __p::None }
            }
            #on_message
        }
        #on_builder
    };
    Some((declaration, impls))
}
