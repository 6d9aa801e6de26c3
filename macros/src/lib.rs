//! The derive macros of [tagwire](https://docs.rs/tagwire). Depend on that crate, which re-exports them.
//!
//! Each derive parses its input into a small model (`attr`, `model`), checks it (`valid`), and expands it (`expand`),
//! which cannot fail. Errors are collected, and what is sound is still expanded, so that one typo is one error.

mod attr;
mod bounds;
mod encoding;
mod errors;
mod expand;
mod guess;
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
///
/// | Where | Options |
/// |---|---|
/// | `#[message(..)]` | `package`, `name`, `file`, `options`, `reserved(..)`, `extensions(..)`, `message_set`, `deny_unknown`, `legacy_json_conflicts`, `builder`, `no_builder`, `serde`, `transparent`, `crate` |
/// | `#[field(N, ..)]` | `sint`, `fixed`, `group`, `with`, `key`, `unpacked`, `required`, `default`, `name`, `json_name`, `alias`, `redact`, `any(..)`, `accessor`; and `optional`, `repeated` or `map` on a type alias |
/// | `#[field(..)]` with no number | `oneof(N, ..)`, `skip`, `unknown` |
#[proc_macro_derive(Message, attributes(message, field, tagwire))]
pub fn derive_message(input: TokenStream) -> TokenStream {
    derive(input, expand::message)
}

/// Makes an enum a oneof: each variant is a member, with a `#[field(N)]` and one value or none.
///
/// `#[oneof(parent = Order, field = payment)]` also gives the parent and its builder accessors for the members. If the
/// parent has `builder = Name` or `no_builder`, repeat that here.
#[proc_macro_derive(Oneof, attributes(oneof, field, tagwire))]
pub fn derive_oneof(input: TokenStream) -> TokenStream {
    derive(input, expand::oneof)
}

/// Makes a fieldless `Copy` enum, whose discriminants are written out, a protobuf enum.
///
/// `#[enumeration(..)]` takes `package`, `name`, `file`, `options`, `closed`, `prefix`, `reserved(..)` and `crate`. `#[value(..)]` takes `name` and
/// any number of `alias`.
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
/// gives the modules `shop_client` and `shop_server`, each with a `descriptor()`, and `Shop` becomes the server's trait.
///
/// | Where | Options |
/// |---|---|
/// | `#[service(..)]` | `package`, `name`, `file`, `options`, `limits = Type`, `no_client`, `no_server`, `no_transport`, `default_stubs`, `crate` |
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
