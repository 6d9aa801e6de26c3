//! The arena structs of `tagwire-messages`, made from the source of its owned ones.
//!
//! It knows only the types that the crate uses. Any other name is taken for a message or a oneof and is given a
//! lifetime, so a type that needs another rule fails to compile.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::{fs, path::Path};
use syn::ext::IdentExt;
use syn::{Attribute, Fields, GenericArgument, Item, ItemMod, Meta, PathArguments, Type, Visibility, parse_quote};

/// The types that are the same in both forms.
const UNCHANGED: [&str; 10] = ["bool", "f32", "f64", "i32", "i64", "u32", "u64", "Open", "Timestamp", "Duration"];

/// The borrowed form of `module`. Its owned form is a child of `parent`, whose children's files are in `folder`.
pub(crate) fn module(mut module: ItemMod, parent: &TokenStream, folder: &Path) -> syn::Result<TokenStream> {
    let (name, vis, folder) = (&module.ident, &module.vis, folder.join(module.ident.unraw().to_string()));
    let items = match module.content {
        Some((_, items)) => items,
        None => {
            let text = fs::read_to_string(folder.with_extension("rs"))
                .or_else(|_| fs::read_to_string(folder.join("mod.rs")))
                .map_err(|error| syn::Error::new_spanned(name, format!("{}: {error}", folder.display())))?;
            let file = syn::parse_file(&text)?;
            module.attrs.extend(file.attrs);
            file.items
        }
    };
    // The parent of a private module re-exports all of it.
    let owned = if matches!(vis, Visibility::Public(_)) { quote!(#parent::#name) } else { parent.clone() };
    let items = items.into_iter().map(|declared| item(declared, &owned, &folder)).collect::<syn::Result<Vec<_>>>()?;
    let attributes = module.attrs.iter().map(|attribute| &attribute.meta);
    Ok(quote!(#(#[#attributes])* #vis mod #name { #(#items)* }))
}

/// The borrowed form of an item whose owned form is in the module `owned`.
fn item(item: Item, owned: &TokenStream, folder: &Path) -> syn::Result<TokenStream> {
    Ok(match item {
        Item::Mod(child) => module(child, owned, folder)?,
        Item::Use(import) => {
            let tokens = import.into_token_stream().into_iter().map(|token| match &token {
                TokenTree::Ident(name) if name == "crate" || name == "well_known" => quote!(#name::borrowed),
                _ => token.into(),
            });
            quote!(#[allow(unused_imports)] #(#tokens)*)
        }
        Item::Enum(values) if values.attrs.iter().any(|attribute| attribute.path().is_ident("enumeration")) => {
            let name = values.ident;
            quote!(pub use #owned::#name;)
        }
        Item::Enum(mut oneof) => {
            oneof.variants.iter_mut().for_each(|variant| fields(&mut variant.fields));
            (oneof.attrs, oneof.generics) = (attributes(oneof.attrs), parse_quote!(<'a>));
            oneof.into_token_stream()
        }
        Item::Struct(mut message) => {
            fields(&mut message.fields);
            (message.attrs, message.generics) = (attributes(message.attrs), parse_quote!(<'a>));
            message.into_token_stream()
        }
        other => return Err(syn::Error::new_spanned(other, "only modules, imports and types have a borrowed form")),
    })
}

/// A type's attributes, with `Copy`. It loses its example, which is of the owned form, and serde, which has no arena.
fn attributes(owned: Vec<Attribute>) -> Vec<Attribute> {
    let (mut kept, mut is_example) = (Vec::new(), false);
    for mut attribute in owned {
        if let Meta::List(list) = &mut attribute.meta
            && list.path.is_ident("oneof")
        {
            // The parent is the first option.
            let mut options = list.tokens.clone().into_iter();
            let parent: TokenStream = options.by_ref().take_while(|token| token.to_string() != ",").collect();
            list.tokens = quote!(#parent<'a>, #(#options)*);
        }
        let is_fence = attribute.path().is_ident("doc") && attribute.to_token_stream().to_string().contains("```");
        if !is_fence && !is_example && !attribute.path().is_ident("cfg_attr") {
            kept.push(attribute);
        }
        is_example ^= is_fence;
    }
    kept.push(parse_quote!(#[derive(Copy)]));
    kept
}

fn fields(fields: &mut Fields) {
    fields.iter_mut().for_each(|field| field.ty = borrowed(&field.ty));
}

fn borrowed(owned: &Type) -> Type {
    let Some(last) = (if let Type::Path(path) = owned { path.path.segments.last() } else { None }) else {
        return owned.clone();
    };
    let mut inner = Vec::new();
    if let PathArguments::AngleBracketed(list) = &last.arguments {
        inner.extend(list.args.iter().filter_map(|argument| match argument {
            GenericArgument::Type(ty) => Some(borrowed(ty)),
            _ => None,
        }));
    }
    match (&*last.ident.to_string(), &inner[..]) {
        (name, _) if UNCHANGED.contains(&name) => owned.clone(),
        ("String", []) => parse_quote!(&'a str),
        ("UnknownFields", []) => parse_quote!(tagwire::UnknownFieldsRef<'a>),
        ("Option", [value]) => parse_quote!(Option<#value>),
        ("Box", [value]) => parse_quote!(&'a #value),
        ("Vec", [element]) => parse_quote!(&'a [#element]),
        ("BTreeMap", [key, value]) => parse_quote!(tagwire::MapRef<'a, #key, #value>),
        (_, []) => parse_quote!(#owned<'a>),
        _ => parse_quote!(compile_error!(concat!(stringify!(#owned), " has no borrowed form"))),
    }
}
