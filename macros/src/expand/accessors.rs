//! The methods and constants for each field: getters on the message, and setters on its builder.

use super::encoding::{empty, of_field, of_value};
use super::{builder, ident, oneof};
use crate::attr::About;
use crate::bounds::{self, Level, Mentions};
use crate::errors::Errors;
use crate::guess::{self, Guess};
use crate::model::{Field, Item, Role};
use crate::names::{self, pattern::*};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use std::collections::HashMap;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Type, parse_quote};

const GET_DOCS: &str = "The value of {}, or its default if it is not set.";
const MUT_DOCS: &str = "The value of {}, which is first set to its default if it is not set.";
const MERGE_DOCS: &str = "Merges a value into {}.";
const SELECT_DOCS: &str = "Makes {} the member that is set.";

#[derive(Default)]
pub(super) struct Methods {
    pub(super) on_message: Vec<TokenStream>,
    pub(super) on_builder: Vec<TokenStream>,
    /// The field that has each name, on the builder or not.
    taken: HashMap<(bool, String), String>,
}

/// Adds one field's methods.
struct Adder<'a> {
    methods: &'a mut Methods,
    field: &'a Field,
    place: Span,
    has_builder: bool,
    is_generic: bool,
    errors: &'a mut Errors,
    /// What the field's docs add to each method's.
    summary: String,
    clashed: bool,
}

impl<'a> Adder<'a> {
    fn new(methods: &'a mut Methods, field: &'a Field, item: &Item, errors: &'a mut Errors) -> Self {
        let (has_builder, is_generic) = (!item.has("no_builder"), !item.input.generics.params.is_empty());
        let (place, summary) = (field.place().span(), field.about.summary());
        let summary = if summary.is_empty() { String::new() } else { format!("\n\n{summary}") };
        Self { methods, field, place, has_builder, is_generic, errors, summary, clashed: false }
    }

    /// The name and the docs of a new item, unless another field has that name.
    fn claim(&mut self, on_builder: bool, name: String, docs: &str) -> Option<(Ident, String)> {
        let field = self.field;
        let Some(other) = self.methods.taken.insert((on_builder, name.clone()), field.name.clone()) else {
            let (before, after) = docs.split_once("{}")?;
            return Some((ident(&name, self.place), format!("{before}`{}`{after}{}", field.name, self.summary)));
        };
        if !std::mem::replace(&mut self.clashed, true) {
            let message =
                format!("`{other}` and `{}` both generate `{name}`; add `accessor = another_name` to one", field.name);
            self.errors.on(field.place(), message);
        }
        None
    }

    /// Adds a function, whose name `rest` follows.
    fn function(&mut self, on_builder: bool, pattern: &str, docs: &str, rest: TokenStream) {
        let Field { stem, vis, about: About { deprecated, .. }, .. } = self.field;
        if let Some((name, docs)) = self.claim(on_builder, names::method(pattern, stem), docs) {
            let target = if on_builder { &mut self.methods.on_builder } else { &mut self.methods.on_message };
            target.push(quote!(#[doc = #docs] #deprecated #[inline] #vis fn #name));
            target.push(rest);
        }
    }

    fn method(&mut self, pattern: &str, docs: &str, rest: TokenStream) {
        self.function(false, pattern, docs, rest);
    }

    fn setter(&mut self, pattern: &str, docs: &str, rest: TokenStream) {
        if self.has_builder {
            self.function(true, pattern, docs, rest);
        }
    }

    fn number(&mut self) {
        let (Field { stem, vis, about: About { deprecated, .. }, .. }, number) = (self.field, self.field.number());
        if let Some((name, docs)) = self.claim(false, names::number_constant(stem), "The field number of {}.") {
            self.methods.on_message.push(quote!(#[doc = #docs] #deprecated #vis const #name: u32 = #number;));
        }
    }

    /// Holds for any sound field. Behind `for`, it is checked only at a call, so a wrong type gets one error in all.
    fn element_bound(&self, ty: &Type) -> TokenStream {
        let encoding = of_value(self.field);
        quote!(for<'__x> #ty: __p::Element<#encoding>)
    }

    /// The getters of a struct's `Option<inner>`.
    fn option(&mut self, inner: &Type) {
        let (field, member) = (self.field, &self.field.member);
        let is_set = quote!(self.#member.is_some());
        // Bounds are slow to compile, so the usual fields do without most of them.
        let is_plain = field.options.keys.0.is_empty();
        if is_plain && guess::is_basic(inner) {
            self.method(GET, GET_DOCS, quote!((&self) -> __p::Ref<'_, #inner> { __p::get_plain(&self.#member) }));
            self.has(is_set);
            let rest = quote!((&mut self) -> &mut #inner { __p::plain_mut(&mut self.#member) });
            return self.method(GET_MUT, MUT_DOCS, rest);
        }
        if is_plain && !self.is_generic && !guess::is_scalar(inner) && std::ptr::eq(guess::pointee(inner), inner) {
            let (codec, bound) = (of_field(field, "CODEC"), quote!(for<'__x> #inner: __p::Gettable<__p::Unmarked>));
            let rest = quote!((&self) -> __p::Ref<'_, #inner> where #bound { __p::get_plain(&self.#member) });
            self.method(GET, GET_DOCS, rest);
            self.has(is_set);
            let rest = quote!((&mut self) -> &mut #inner { __p::get_or_insert(#codec, &mut self.#member) });
            self.method(GET_MUT, MUT_DOCS, rest);
            let body = quote!(__p::merge_optional(#codec, &mut self.__m.#member, __value));
            return self.setter(MERGE, MERGE_DOCS, quote!((mut self, __value: &#inner) -> Self { #body; self }));
        }
        let read = quote!(__p::Option::as_ref(&self.#member));
        self.optional(inner, &read, is_set, |make| quote!(__p::Option::get_or_insert_with(&mut self.#member, #make)));
        self.merge(inner, self.through_mut(quote!(self.__m)), false);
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
    fn merge(&mut self, inner: &Type, value: TokenStream, is_bare: bool) {
        if !guess::is_scalar(inner) && !guess::is_reference(inner) {
            let (target, encoding) =
                (if self.field.has("with") { inner } else { guess::unboxed(inner) }, of_value(self.field));
            let number = self.field.number();
            let call = if is_bare {
                quote!(self.__s.merge_field::<#target, #encoding>(#number, #value, __value))
            } else {
                quote!(__p::merge_value::<#target, #encoding>(#value, __value))
            };
            let bound = (!std::ptr::eq(target, inner)).then(|| self.element_bound(inner)).into_iter();
            let rest = quote! {
                <'__de>(mut self, __value: &#target) -> Self
                where #(#bound,)* for<'__x> #target: __p::DecodeElement<'__de, #encoding> {
                    #call;
                    self
                }
            };
            self.setter(MERGE, MERGE_DOCS, rest);
        }
    }

    /// The value that `x_mut()` gives of `message`.
    fn through_mut(&self, message: TokenStream) -> TokenStream {
        let method = ident(&names::method(GET_MUT, &self.field.stem), self.place);
        quote!(#message.#method())
    }

    fn list(&mut self, item: &Type) {
        let (member, encoding) = (&self.field.member, of_value(self.field));
        let value = quote!(impl __p::IntoField<#item, __H>);
        let number = self.field.number();
        let added = quote!(self.__s.add(#number, __value));
        let rest = quote!(<__H>(mut self, __value: #value) -> Self { self.__m.#member.push(#added); self });
        self.setter(ADD, "Appends to {}.", rest);
        let rest = quote! {
            <__H>(mut self, __values: impl __p::IntoIterator<Item = #value>) -> Self {
                self.__s.add_all::<#item, _>(#number, &mut self.__m.#member, __values);
                self
            }
        };
        self.setter(ADD_ALL, "Appends several values to {}.", rest);
        let indexed = quote!(<__H>(mut self, __index: usize, __value: #value) -> Self);
        let rest = quote!(#indexed { self.__m.#member.insert(__index, #added); self });
        self.setter(INSERT_AT, "Inserts into {}. Panics if the index is past the end.", rest);
        let rest = quote!(#indexed { self.__m.#member[__index] = #added; self });
        self.setter(SET_AT, "Replaces an element of {}. Panics if there is none at the index.", rest);
        let rest = quote!((mut self, __index: usize) -> Self { let _ = self.__m.#member.remove(__index); self });
        self.setter(REMOVE_AT, "Removes an element of {}. Panics if there is none at the index.", rest);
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
        let number = self.field.number();
        let (key_in, value_in) = (quote!(__p::IntoField::into_field(__key)), quote!(self.__s.add(#number, __value)));
        let put = quote!(let _ = __p::MapMut::put(&mut self.__m.#member, #key_in, #value_in));
        let rest = quote!(<__K, __H>(mut self, __key: #key, __value: #value) -> Self #bound { #put; self });
        self.setter(PUT, "Sets the value for a key of {}.", rest);
        let rest = quote! {
            <__K, __H>(mut self, __entries: impl __p::IntoIterator<Item = (#key, #value)>) -> Self #bound {
                for (__key, __value) in __entries { #put; }
                self
            }
        };
        self.setter(PUT_ALL, "Sets several entries of {}.", rest);
        let delete = quote!(__p::MapMut::delete(&mut self.__m.#member, &#key_in));
        self.setter(
            REMOVE,
            "Removes a key from {}.",
            quote!(<__K>(mut self, __key: #key) -> Self #bound { #delete; self }),
        );
    }

    fn of_struct(&mut self) {
        let (field, ty, member) = (self.field, self.field.ty(), &self.field.member);
        // A oneof goes by the number of its first member.
        let number = field.numbers().map(|number| number.value as u32).min();
        let rest = if guess::is_number(&ty) {
            // Nothing else converts to it.
            quote!((mut self, __value: #ty) -> Self { self.__s.replace(#number); self.__m.#member = __value; self })
        } else {
            let value = quote!(impl __p::IntoField<#ty, __H>);
            quote!(<__H>(mut self, __value: #value) -> Self { self.__m.#member = self.__s.set(#number, __value); self })
        };
        self.setter(SET, "Sets {}.", rest);
        let empty = empty(field);
        self.setter(
            CLEAR,
            "Clears {}.",
            quote!((mut self) -> Self { self.__s.clear(#number); self.__m.#member = #empty; self }),
        );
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
            Guess::Bare => self.merge(&ty, quote!(&mut self.__m.#member), true),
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
    let first = item.with_role(Role::Numbered).map(Field::number).min();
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
            let rest = quote! {
                <__H>(mut self, __value: impl __p::IntoField<#ty, __H>) -> Self {
                    let (__m, __s) = __p::Builder::parts_mut(&mut self);
                    __m.#slot = __p::Some(#oneof::#variant(__s.set(#first, __value)));
                    self
                }
            };
            adder.setter(SET, SELECT_DOCS, rest);
            adder.merge(ty, adder.through_mut(quote!(__p::Builder::parts_mut(&mut self).0)), false);
        } else {
            adder.has(is_set);
            adder.setter(SET, SELECT_DOCS, quote!((mut self) -> Self { __p::Builder::parts_mut(&mut self).1.replace(#first); (*self).#slot = __p::Some(#pattern); self }));
        }
        let clear = quote!(if let __p::Some(#oneof::#variant { .. }) = (*self).#slot { __p::Builder::parts_mut(&mut self).1.replace(#first); (*self).#slot = __p::None });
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
        .map(|()| quote!(impl #parameters #builder #predicates { #(#on_builder)* }));
    let impls = quote! {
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
