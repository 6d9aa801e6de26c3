//! From the model to code. Generated code is a list of fields, not an algorithm: all logic is in the runtime.
//!
//! It needs no prelude, and reaches the runtime through the alias `__p`. Its locals start with `__`, because hygiene
//! does not keep a user's constant from turning a binding into a pattern. It calls functions by their paths, because a
//! user's trait could take over a method call. What it calls for each field is mostly a free function, which the
//! compiler finds sooner than a type's method.

mod accessors;
mod builder;
mod debug;
mod enumeration;
mod extension;
mod list;
mod message;
mod newtype;
mod on_parent;
mod oneof;
mod outline;
mod ranges;
pub(crate) mod reflect;
mod scope;
mod variants;

use crate::errors::Errors;
use crate::model::{EnumValue, Item, Role};
use crate::{bounds, valid};
use proc_macro2::TokenStream;
use quote::quote;
use scope::scoped;
use syn::{Data, DeriveInput};

/// The type with its fields, each of which is checked on its own.
fn parse<'a>(input: &'a DeriveInput, attribute: &str, errors: &mut Errors) -> Option<Item<'a>> {
    let mut item = Item::new(input, attribute, errors).with_fields(errors)?;
    valid::each(&mut item, errors);
    bounds::find_holders(&mut item);
    Some(item)
}

pub(crate) fn message(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let mut item = parse(input, "message", errors)?;
    if item.has("transparent") {
        return valid::transparent(&item, errors)
            .then(|| scoped(&item, [newtype::expand(&item), debug::expand(&item)]));
    }
    if item.is_enum() && item.fields.iter().all(|field| field.role == Role::Skip) {
        errors.on(&input.ident, "an enum with no variants has no values; add one, or use a struct with no fields");
        return None;
    }
    valid::fields(&mut item, errors);
    valid::message(&item, errors);
    let (common, debug) = (message::common(&item), debug::expand(&item));
    if item.is_enum() {
        let parts = [oneof::members(&item, true), oneof::as_message(&item), common, reflect::members(&item), debug];
        return Some(scoped(&item, parts));
    }
    let methods = accessors::of_struct(&item, errors);
    let (builder_type, builder) = builder::expand(&item, methods);
    let impls = scoped(&item, [message::of_struct(&item, &item), common, builder, debug]);
    Some(quote!(#builder_type #impls))
}

pub(crate) fn oneof(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    if !matches!(input.data, Data::Enum(_)) {
        errors.on(&input.ident, "a oneof is an enum; for a struct, derive `Message`");
        return None;
    }
    let mut item = parse(input, "oneof", errors)?;
    for field in item.fields.iter_mut().filter(|field| field.role == Role::Unknown) {
        errors.on(field.place(), "unknown members go to the parent's `#[field(unknown)]`; remove this variant");
        field.role = Role::Broken;
    }
    valid::fields(&mut item, errors);
    let (case, on_parent) = on_parent::expand(&item, errors).unwrap_or_default();
    let impls = scoped(&item, [oneof::members(&item, false), reflect::members(&item), on_parent, debug::expand(&item)]);
    Some(quote!(#case #impls))
}

pub(crate) fn enumeration(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let item = Item::new(input, "enumeration", errors);
    let variants = if let Data::Enum(data) = &input.data { data.variants.iter().collect() } else { Vec::new() };
    if variants.is_empty() || !input.generics.params.is_empty() {
        errors.on(&input.ident, "an enumeration is an enum with at least one variant and no generic parameters");
        return None;
    }
    let (mut values, mut next) = (Vec::new(), 0);
    for variant in variants {
        let value = EnumValue::new(variant, &item, next, errors);
        next = 1 + if value.is_sound() { value.number.value } else { next };
        values.push(value);
    }
    valid::enumeration(&item, &values, errors);
    Some(scoped(&item, [enumeration::expand(&item, &values), reflect::enumeration(&item, &values)]))
}

pub(crate) fn extension(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let mut item = parse(input, "extension", errors)?;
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
    Some(scoped(&item, [message::of_struct(&item, &item), extension::expand(&item), debug::expand(&item)]))
}
