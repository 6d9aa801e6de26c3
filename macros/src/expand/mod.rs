//! From the model to code. Generated code is a list of fields, not an algorithm: all logic is in the runtime.
//!
//! It has no `unsafe`, needs no prelude, and reaches the runtime through the alias `__p`. Its locals start with `__`,
//! because hygiene does not keep a user's constant from turning a binding into a pattern.

mod accessors;
mod builder;
pub(crate) mod encoding;
mod enumeration;
mod list;
mod message;
mod newtype;
mod oneof;
pub(crate) mod reflect;

use crate::bounds::{self, Level};
use crate::errors::Errors;
use crate::model::{EnumValue, Item, Role};
use crate::valid;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{Data, DeriveInput, Lifetime, Type};

pub(crate) fn message(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let mut item = Item::new(input, "message", errors).with_fields(errors)?;
    if item.has("transparent") {
        return valid::transparent(&item, errors).then(|| scoped(&item, newtype::expand(&item)));
    }
    if item.is_enum() && item.fields.is_empty() {
        errors.on(&input.ident, "an enum with no variants has no values; add one, or use a struct with no fields");
        return None;
    }
    valid::fields(&mut item, errors);
    valid::message(&item, errors);
    let common = message::common(&item);
    if item.is_enum() {
        let parts = [oneof::members(&item, true), oneof::as_message(&item), common, reflect::members(&item)];
        return Some(scoped(&item, parts.into_iter().collect()));
    }
    let methods = accessors::of_struct(&item, errors);
    let (builder_type, builder) = builder::expand(&item, methods);
    let impls = scoped(&item, [message::of_struct(&item), common, builder].into_iter().collect());
    Some(quote!(#builder_type #impls))
}

pub(crate) fn oneof(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    if !matches!(input.data, Data::Enum(_)) {
        errors.on(&input.ident, "a oneof is an enum; for a struct, derive `Message`");
        return None;
    }
    let mut item = Item::new(input, "oneof", errors).with_fields(errors)?;
    for field in item.fields.iter_mut().filter(|field| field.role == Role::Unknown) {
        errors.on(field.place(), "unknown members go to the parent's `#[field(unknown)]`; remove this variant");
        field.role = Role::Broken;
    }
    valid::fields(&mut item, errors);
    let (case, on_parent) = accessors::on_parent(&item, errors).unwrap_or_default();
    let impls = scoped(&item, [oneof::members(&item, false), reflect::members(&item), on_parent].into_iter().collect());
    Some(quote!(#case #impls))
}

pub(crate) fn enumeration(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let item = Item::new(input, "enumeration", errors);
    let variants = if let Data::Enum(data) = &input.data { data.variants.iter().collect() } else { Vec::new() };
    if variants.is_empty() || !input.generics.params.is_empty() {
        errors.on(&input.ident, "an enumeration is an enum with at least one variant and no generic parameters");
        return None;
    }
    let values: Vec<_> = variants.into_iter().map(|variant| EnumValue::new(variant, &item, errors)).collect();
    valid::enumeration(&item, &values, errors);
    Some(scoped(
        &item,
        [enumeration::expand(&item, &values), reflect::enumeration(&item, &values)].into_iter().collect(),
    ))
}

pub(crate) fn extension(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let mut item = Item::new(input, "extension", errors).with_fields(errors)?;
    let name = item.short_name().to_owned();
    match (item.is_enum(), &mut *item.fields, &item.options.parent) {
        (false, [field], Some(_)) if field.role == Role::Numbered => field.name = name,
        (_, [field], _) if field.role == Role::Broken => return None,
        _ => {
            errors.on(
                &input.ident,
                "an extension is a struct with one `#[field(N)]`, and `#[extension(extends = Message)]`",
            );
            return None;
        }
    }
    Some(scoped(&item, [message::of_struct(&item), message::extension(&item)].into_iter().collect()))
}

/// The path of the runtime crate.
fn runtime(item: &Item) -> TokenStream {
    item.options.krate.as_ref().map_or_else(|| quote!(::tagwire), |path| quote!(#path))
}

/// Puts impls where `__p` is the runtime's hidden module.
fn scoped(item: &Item, impls: TokenStream) -> TokenStream {
    let krate = runtime(item);
    quote! {
        #[allow(deprecated, dead_code, rustdoc::all, clippy::missing_errors_doc)]
        const _: () = {
            use #krate::__private as __p;
            #impls
        };
    }
}

/// `impl<..> Trait for Item<..> where ..`, with the bounds of `level`.
fn header(item: &Item, level: Level, of_trait: TokenStream) -> TokenStream {
    let (generics, ty) = (bounds::generics(item, level), &item.ty);
    let (parameters, _, predicates) = generics.split_for_impl();
    quote!(#[automatically_derived] impl #parameters #of_trait for #ty #predicates)
}

/// The macro's own span, shown at `place`: errors point at the user's code, and lints know that it is generated.
fn shown_at(place: Span) -> Span {
    Span::call_site().located_at(place)
}

/// An identifier for a generated item, raw if it has to be.
fn ident(name: &str, place: Span) -> Ident {
    let is_keyword = !name.contains('_') && (name == "gen" || syn::parse_str::<Ident>(name).is_err());
    if is_keyword { Ident::new_raw(name, shown_at(place)) } else { Ident::new(name, shown_at(place)) }
}

/// `ty` with `'static` for each lifetime.
fn with_static(mut ty: Type) -> Type {
    struct Static;
    impl VisitMut for Static {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            *lifetime = Lifetime::new("'static", Span::call_site());
        }
    }
    Static.visit_type_mut(&mut ty);
    ty
}

/// The body of what is never run, because an error was reported.
fn unreachable() -> TokenStream {
    quote!(__p::unexpanded())
}
