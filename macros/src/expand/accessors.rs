//! The methods and constants for each field: getters on the message, and setters on its builder.

use crate::attr::About;
use crate::encoding::{empty, is_never_awaited, is_unaligned, of_field, of_value};
use crate::errors::Errors;
use crate::guess::{self, Guess};
use crate::model::{Field, Item, Role};
use crate::names::{self, pattern::*};
use crate::tokens::{Mentions, ident};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::collections::HashMap;

use syn::spanned::Spanned;
use syn::{Type, parse_quote};

const GET_DOCS: &str = "The value of {}, or its default if it is not set.";
const MUT_DOCS: &str = "The value of {}, which is first set to its default if it is not set.";
const MERGE_DOCS: &str = "Merges a value into {}.";

pub(super) struct Methods {
    pub(super) on_message: Vec<TokenStream>,
    pub(super) on_builder: Vec<TokenStream>,
    /// The field that has each name, on the builder or not.
    taken: HashMap<(bool, String), String>,
    /// What the names of the methods' own type parameters start with, so that they hide none of the user's types.
    prefix: &'static str,
}

impl Methods {
    pub(super) fn new(item: &Item) -> Self {
        let mut types = item
            .fields
            .iter()
            .filter_map(|field| field.value.as_ref())
            .chain(item.fields.iter().filter_map(|field| field.options.with.as_ref()))
            .chain([&item.ty]);
        let is_taken = types.any(|ty| {
            let mentions = Mentions::of(ty);
            ["How", "KeyHow", "Later"].iter().any(|name| mentions.has(*name))
        });
        Self {
            on_message: Vec::new(),
            on_builder: Vec::new(),
            taken: HashMap::new(),
            prefix: if is_taken { "__" } else { "" },
        }
    }
}

/// Imports functions with the names of the methods' parameters. They hide any constant of the user's, which would turn
/// a parameter into a pattern. A name that one of the user's own expressions has is left as it is.
pub(super) fn parameter_names(item: &Item) -> TokenStream {
    let mut mentions = Mentions::default();
    item.all_fields()
        .flat_map(|(_, field)| field.options.default.iter().chain(&field.options.skip))
        .for_each(|value| mentions.add(value));
    let all = ["value", "values", "index", "key", "entries", "bytes", "other", "fields"];
    let names: Vec<_> = all.iter().filter(|name| !mentions.has(**name)).map(|name| format_ident!("{name}")).collect();
    // One import is quicker to compile than eight.
    if names.len() == all.len() {
        quote!(
            use __p::parameters::*;
        )
    } else {
        quote!(use __p::parameters::{#(#names),*};)
    }
}

/// Adds one field's methods.
pub(super) struct Adder<'a> {
    item: &'a Item<'a>,
    methods: &'a mut Methods,
    field: &'a Field,
    place: Span,

    errors: &'a mut Errors,
    /// What the field's docs add to each method's.
    summary: String,
    clashed: bool,
}

impl<'a> Adder<'a> {
    pub(super) fn new(methods: &'a mut Methods, field: &'a Field, item: &'a Item<'a>, errors: &'a mut Errors) -> Self {
        let (place, summary) = (field.place().span(), field.about.summary());
        let summary = if summary.is_empty() { String::new() } else { format!("\n\n{summary}") };
        Self { methods, field, item, place, errors, summary, clashed: false }
    }

    /// The type parameter by which a setter converts its value.
    pub(super) fn how(&self) -> Ident {
        format_ident!("{}How", self.methods.prefix)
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
        if !self.item.has("no_accessors") {
            self.function(false, pattern, docs, rest);
        }
    }

    pub(super) fn setter(&mut self, pattern: &str, docs: &str, rest: TokenStream) {
        if !self.item.has("no_builder") {
            self.function(true, pattern, docs, rest);
        }
    }

    pub(super) fn number(&mut self) {
        if self.item.has("no_accessors") {
            return;
        }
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
        let is_set = quote!(__p::is_set(&self.#member));
        // Bounds are slow to compile, so the usual fields do without most of them.
        let is_plain = field.options.keys.0.is_empty();
        if is_plain && guess::is_number(inner) {
            self.method(GET, GET_DOCS, quote!((&self) -> #inner { __p::or_zero(self.#member) }));
            self.has(is_set);
            let rest = quote!((&mut self) -> &mut #inner { __p::or_insert_zero(&mut self.#member) });
            return self.method(GET_MUT, MUT_DOCS, rest);
        }
        let (read, codec) = (quote!(__p::Option::as_ref(&self.#member)), of_field(self.item, field, "CODEC"));
        let insert = quote!(__p::get_or_insert(#codec, &mut self.#member));
        if is_plain && guess::parts(inner).0 == "String" {
            self.method(GET, GET_DOCS, quote!((&self) -> __p::Ref<'_, #inner> { __p::get_plain(&self.#member) }));
            self.has(is_set);
            return self.method(GET_MUT, MUT_DOCS, quote!((&mut self) -> &mut #inner { #insert }));
        }
        let is_named = matches!(inner, Type::Path(_)) && guess::parts(inner).1.is_empty();
        if is_plain && is_named && self.item.input.generics.params.is_empty() && !guess::is_scalar(inner) {
            self.getter(inner, &read);
            self.has(is_set);
            self.method(GET_MUT, MUT_DOCS, quote!((&mut self) -> &mut #inner { #insert }));
            let body = quote!(__p::merge_optional(#codec, &mut self.__m.#member, value));
            return self.setter(MERGE, MERGE_DOCS, quote!((mut self, value: &#inner) -> Self { #body; self }));
        }
        self.optional(inner, &read, is_set, |make| quote!(__p::Option::get_or_insert_with(&mut self.#member, #make)));
        self.merge(inner, self.through_mut(quote!(self.__m)), false);
    }

    /// `x()`, for a value of type `inner` that `read` gives as an `Option<&T>`.
    fn getter(&mut self, inner: &Type, read: &TokenStream) {
        let (later, encoding) = (format_ident!("{}Later", self.methods.prefix), of_value(self.field));
        let encoding = (encoding.to_string() != quote!(__p::Unmarked).to_string()).then(|| quote!(, #encoding));
        let rest = if guess::is_number(inner) {
            quote!((&self) -> #inner { <#inner as __p::Gettable<() #encoding>>::get(#read) })
        } else {
            let gettable = quote!(__p::Gettable<#later #encoding>);
            let output = quote!(__p::Ref<'_, #inner, #later #encoding>);
            quote!(<#later>(&self) -> #output where #inner: #gettable { <#inner as #gettable>::get(#read) })
        };
        self.method(GET, GET_DOCS, rest);
    }

    pub(super) fn has(&mut self, is_set: TokenStream) {
        self.method(HAS, "Whether {} is set.", quote!((&self) -> bool { #is_set }));
    }

    /// `x()`, `has_x()` and `x_mut()`, for a value of type `inner` that `read` gives as an `Option<&T>`. `insert` gives
    /// `&mut T` from a function that makes a `T`.
    pub(super) fn optional(
        &mut self,
        inner: &Type,
        read: &TokenStream,
        is_set: TokenStream,
        insert: impl Fn(TokenStream) -> TokenStream,
    ) {
        let (encoding, default) = (of_value(self.field), &self.field.options.default);
        if let Some(default) = default {
            let body = quote!(__p::get_or::<#inner, #encoding, _>(#read, #default));
            self.method(GET, GET_DOCS, quote!((&self) -> __p::Ref<'_, #inner, (), #encoding> { #body }));
        } else if !self.field.has("with") {
            self.getter(inner, read);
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
    pub(super) fn merge(&mut self, inner: &Type, value: TokenStream, is_bare: bool) {
        if !guess::is_scalar(inner) && !guess::is_reference(inner) && (is_bare || !self.item.has("no_accessors")) {
            let (target, encoding) =
                (if self.field.has("with") { inner } else { guess::unboxed(inner) }, of_value(self.field));
            let number = self.field.number();
            let call = if is_bare {
                quote!(__p::Progress::merge_field::<#target, #encoding>(&mut self.__s, #number, #value, value))
            } else {
                quote!(__p::merge_value::<#target, #encoding>(#value, value))
            };
            let bound = (!std::ptr::eq(target, inner)).then(|| self.element_bound(inner)).into_iter();
            let rest = quote! {
                <'__de>(mut self, value: &#target) -> Self
                where #(#bound,)* for<'__x> #target: __p::DecodeElement<'__de, #encoding> {
                    #call;
                    self
                }
            };
            self.setter(MERGE, MERGE_DOCS, rest);
        }
    }

    /// The value that `x_mut()` gives of `message`.
    pub(super) fn through_mut(&self, message: TokenStream) -> TokenStream {
        let method = ident(&names::method(GET_MUT, &self.field.stem), self.place);
        quote!(#message.#method())
    }

    /// The parameter `value`, converted for the field `number`. `change` is the runtime's function that notes it.
    fn converted(&self, change: TokenStream, number: TokenStream) -> TokenStream {
        match is_never_awaited(self.field) {
            true => quote!(__p::IntoField::into_field(value)),
            false => quote!(__p::#change(&mut self.__s, #number, value)),
        }
    }

    /// `add_x` and `add_all_x`. `bound` is what they need of the field's type.
    fn appenders(&mut self, item: &Type, bound: Option<TokenStream>) {
        let (member, number, how) = (&self.field.member, self.field.number(), self.how());
        let value = quote!(impl __p::IntoField<#item, #how>);
        let list = quote!(&mut self.__m.#member);
        let add_all = |values| quote!(__p::add_all::<#item, _>(&mut self.__s, #number, #list, #values); self);
        let (added, all) = (self.converted(quote!(to_add), quote!(#number)), add_all(quote!(values)));
        let one = if bound.is_none() { quote!(__p::Vec::push(#list, #added); self) } else { add_all(quote!([value])) };
        self.setter(ADD, "Adds a value to {}.", quote!(<#how>(mut self, value: #value) -> Self #bound { #one }));
        let rest = quote!(<#how>(mut self, values: impl __p::IntoIterator<Item = #value>) -> Self #bound { #all });
        self.setter(ADD_ALL, "Adds several values to {}.", rest);
    }

    fn list(&mut self, item: &Type) {
        self.appenders(item, None);
        let (member, number, encoding, how) =
            (&self.field.member, self.field.number(), of_value(self.field), self.how());
        let (value, added) =
            (quote!(impl __p::IntoField<#item, #how>), self.converted(quote!(to_add), quote!(#number)));
        let indexed = quote!(<#how>(mut self, index: usize, value: #value) -> Self);
        let rest = quote!(#indexed { __p::Vec::insert(&mut self.__m.#member, index, #added); self });
        self.setter(INSERT_AT, "Inserts into {}. Panics if the index is past the end.", rest);
        let rest = quote!(#indexed { self.__m.#member[index] = #added; self });
        self.setter(SET_AT, "Replaces an element of {}. Panics if there is none at the index.", rest);
        let rest =
            quote!((mut self, index: usize) -> Self { let _ = __p::Vec::remove(&mut self.__m.#member, index); self });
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
        let (member, ty, how) = (&self.field.member, self.field.ty(), self.how());
        let key_how = format_ident!("{}KeyHow", self.methods.prefix);
        // An alias's key and value are found through the trait, which a bound on it cannot mention.
        let bound =
            (!self.field.has("map")).then(|| quote!(where for<'__x> #ty: __p::MapMut<Key = #key, Value = #value>));
        let (key, value) = (quote!(impl __p::IntoField<#key, #key_how>), quote!(impl __p::IntoField<#value, #how>));
        let number = self.field.number();
        let (key_in, value_in) =
            (quote!(__p::IntoField::into_field(key)), quote!(__p::to_add(&mut self.__s, #number, value)));
        let put = quote!(let _ = __p::MapMut::put(&mut self.__m.#member, #key_in, #value_in));
        let rest = quote!(<#key_how, #how>(mut self, key: #key, value: #value) -> Self #bound { #put; self });
        self.setter(PUT, "Sets the value for a key of {}.", rest);
        let rest = quote! {
            <#key_how, #how>(mut self, entries: impl __p::IntoIterator<Item = (#key, #value)>) -> Self #bound {
                for (key, value) in entries { #put; }
                self
            }
        };
        self.setter(PUT_ALL, "Sets several entries of {}.", rest);
        let delete = quote!(__p::MapMut::delete(&mut self.__m.#member, &#key_in));
        self.setter(
            REMOVE,
            "Removes a key from {}.",
            quote!(<#key_how>(mut self, key: #key) -> Self #bound { #delete; self }),
        );
    }

    fn of_struct(&mut self) {
        let (field, ty, member, how) = (self.field, self.field.ty(), &self.field.member, self.how());
        // A oneof goes by the number of its first member.
        let number = field.numbers().map(|number| number.value as u32).min();
        let is_tracked = !is_never_awaited(field);
        let note = |change: TokenStream| is_tracked.then(|| quote!(__p::#change(&mut self.__s, #number);));
        let rest = if guess::is_number(&ty) {
            // Nothing else converts to it.
            let note = note(quote!(note_replaced));
            quote!((mut self, value: #ty) -> Self { #note self.__m.#member = value; self })
        } else {
            let (value, converted) =
                (quote!(impl __p::IntoField<#ty, #how>), self.converted(quote!(to_set), quote!(#number)));
            quote!(<#how>(mut self, value: #value) -> Self { self.__m.#member = #converted; self })
        };
        self.setter(SET, "Sets {}.", rest);
        let (empty, note) = (empty(self.item, field), note(quote!(note_cleared)));
        self.setter(CLEAR, "Clears {}.", quote!((mut self) -> Self { #note self.__m.#member = #empty; self }));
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
            Guess::Collection { item, .. } if !field.has("with") => {
                self.appenders(item, Some(quote!(where for<'__x> #ty: __p::Extend<#item>)))
            }
            Guess::Bare if is_unaligned(self.item, field) => {}
            Guess::Bare | Guess::Collection { .. } => self.merge(&ty, quote!(&mut self.__m.#member), true),
            Guess::Slice(_) | Guess::Map { .. } => {}
        }
    }
}

pub(super) fn of_struct(item: &Item, errors: &mut Errors) -> Methods {
    let mut methods = Methods::new(item);
    for field in item.fields.iter().filter(|field| matches!(field.role, Role::Numbered | Role::Oneof)) {
        Adder::new(&mut methods, field, item, errors).of_struct();
    }
    methods
}
