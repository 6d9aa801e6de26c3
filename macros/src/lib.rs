//! The derive macros of [tagwire](https://docs.rs/tagwire). Depend on that crate, which re-exports them.
//!
//! Each derive parses its input into a small model (`attr`, `model`), checks it (`valid`), and expands it (`expand`),
//! which cannot fail. Errors are collected, and what is sound is still expanded, so that one typo is one error.

mod attr;
#[cfg(feature = "borrowed")]
mod borrowed;
mod bounds;
mod encoding;
mod errors;
mod expand;
mod guess;
mod manual;
mod model;
#[cfg_attr(not(feature = "service"), allow(dead_code))]
mod names;
#[cfg(feature = "service")]
mod service;
mod tokens;
mod valid;

use errors::Errors;
use proc_macro::TokenStream;
use syn::DeriveInput;

fn derive(
    input: TokenStream,
    expand: fn(&DeriveInput, &mut Errors) -> Option<proc_macro2::TokenStream>,
) -> TokenStream {
    let input = syn::parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    let items = expand(&input, &mut errors);
    quote::quote!(#errors #items).into()
}

/// Makes a struct or an enum a protobuf message, and gives a struct accessors and a builder.
#[proc_macro_derive(Message, attributes(message, field, tagwire))]
pub fn derive_message(input: TokenStream) -> TokenStream {
    derive(input, expand::message)
}

/// Makes an enum a oneof: each variant is a member, with a `#[field(N)]`.
///
/// `#[oneof(parent = Order, field = payment)]` also gives the parent and its builder accessors for the members. If the
/// parent has `builder = Name` or `no_builder`, repeat that here. It also takes `no_accessors`, `debug`, `bound`,
/// `legacy_json_conflicts` and `crate`, as `#[message]` does.
#[proc_macro_derive(Oneof, attributes(oneof, field, tagwire))]
pub fn derive_oneof(input: TokenStream) -> TokenStream {
    derive(input, expand::oneof)
}

/// Makes a fieldless `Copy` enum, whose discriminants are written out, a protobuf enum.
///
/// `#[enumeration(..)]` takes `package`, `name`, `file`, `options`, `closed`, `prefix`, `reserved(..)`,
/// `no_conversions` and `crate`. `#[value(..)]` takes `name` and any number of `alias`.
#[proc_macro_derive(Enumeration, attributes(enumeration, value, tagwire))]
pub fn derive_enumeration(input: TokenStream) -> TokenStream {
    derive(input, expand::enumeration)
}

/// Makes a tuple struct with one `#[field(N)]` an extension of another message.
///
/// `#[extension(..)]` takes `extends = Message`, `package`, `name`, `file`, `options` and `crate`.
#[proc_macro_derive(Extension, attributes(extension, field, tagwire))]
pub fn derive_extension(input: TokenStream) -> TokenStream {
    derive(input, expand::extension)
}

/// Makes a trait a gRPC service, with a client and a server from tonic's generator. The crate must depend on `tonic`.
///
/// Each method reads `async fn name(request: A) -> B;`, where either message may be `Stream<_>`. For `trait Shop` this
/// gives the modules `shop_client` and `shop_server`, each with a `descriptor()`, and `Shop` becomes the server's
/// trait.
///
/// | Where | Options |
/// |---|---|
/// | `#[service(..)]` | `package`, `name`, `file`, `options`, `limits = Type`, `no_client`, `no_server`, `no_transport`, `default_stubs`, `arc_self`, `crate` |
/// | `#[rpc(..)]` on a method | `name` |
#[cfg(feature = "service")]
#[proc_macro_attribute]
pub fn service(arguments: TokenStream, input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::ItemTrait);
    let mut errors = Errors::default();
    let items = service::expand(arguments.into(), &input, &mut errors);
    quote::quote!(#errors #items).into()
}

/// The items of `names`, for the importer, which must predict the derives. A crate of macros can export nothing else.
#[doc(hidden)]
#[proc_macro]
pub fn naming_rules(_: TokenStream) -> TokenStream {
    let items: Vec<_> = include_str!("names.rs").lines().filter(|line| !line.starts_with("//!")).collect();
    items.join("\n").parse().expect("this crate compiled the same text")
}

/// The text of a page in the calling crate's docs/, or of one section of it: `manual!("declaring", "Types")`.
#[doc(hidden)]
#[proc_macro]
pub fn manual(input: TokenStream) -> TokenStream {
    let parse = syn::punctuated::Punctuated::<syn::LitStr, syn::Token![,]>::parse_terminated;
    let arguments = syn::parse_macro_input!(input with parse);
    let (name, heading) = (arguments[0].value(), arguments.get(1).map(syn::LitStr::value));
    let path = format!("{}/docs/{name}.md", std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default());
    match std::fs::read_to_string(&path).ok().and_then(|page| manual::for_rustdoc(&name, &page, heading.as_deref())) {
        Some(text) => quote::quote!(#text).into(),
        None => syn::Error::new_spanned(arguments, format!("{path} cannot be read, or has no such section"))
            .into_compile_error()
            .into(),
    }
}

/// For `tagwire-messages`: takes `pub mod name;`, and gives the arena structs of the owned ones in `crate::name`.
#[cfg(feature = "borrowed")]
#[doc(hidden)]
#[proc_macro]
pub fn borrowed_module(input: TokenStream) -> TokenStream {
    let module = syn::parse_macro_input!(input as syn::ItemMod);
    let sources = std::path::PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("src");
    borrowed::module(module, &quote::quote!(crate), &sources).unwrap_or_else(syn::Error::into_compile_error).into()
}
