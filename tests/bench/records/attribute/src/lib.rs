//! Lets tagwire and its peers share one declaration of each record type, though they are built apart.

use proc_macro::TokenStream;

/// `#[record(Message)]`, `#[record(Oneof)]` or `#[record(Enumeration)]` derives that trait of tagwire. With the
/// feature `peers` it derives that of bilrost instead, and the traits of serde and bitcode.
#[proc_macro_attribute]
pub fn record(kind: TokenStream, item: TokenStream) -> TokenStream {
    let kind = kind.to_string();
    let attributes = if cfg!(feature = "peers") {
        format!("#[derive(bilrost::{kind}, serde::Serialize, serde::Deserialize, bitcode::Encode, bitcode::Decode)]")
    } else if kind == "Oneof" {
        "#[derive(tagwire::Oneof)]".into()
    } else {
        format!("#[derive(tagwire::{kind})] #[{}(package = \"records\")]", kind.to_lowercase())
    };
    let attributes = format!("#[derive(PartialEq, record_attribute::Ignored)] {attributes}");
    attributes.parse::<TokenStream>().expect("the attributes are Rust").into_iter().chain(item).collect()
}

/// Accepts the attributes that are meant for the other side.
#[proc_macro_derive(Ignored, attributes(field, bilrost))]
pub fn ignored(_: TokenStream) -> TokenStream {
    TokenStream::new()
}
