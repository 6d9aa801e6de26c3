//! A message's outline: its numbers and names, which binary decoding needs even without descriptors.

use super::reflect;
use crate::encoding::of_field;
use crate::model::{Field, Item, Role};
use crate::tokens::shown_at;
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

pub(super) fn outline(item: &Item) -> TokenStream {
    let numbered = item.numbered();
    let numbers = numbered.iter().map(|(number, _)| number);
    let low_numbers = numbers.clone().filter_map(|&number| 1u64.checked_shl(number)).sum::<u64>();
    let own_name = |field: &Field| if field.role == Role::Oneof { String::new() } else { field.name.clone() };
    let names: String = numbered.iter().map(|(_, field)| own_name(field) + " ").collect();
    let oneofs = item.with_role(Role::Oneof).map(|field| {
        let (codec, span) = (of_field(item, field, "CODEC"), shown_at(field.options.oneof[0].span));
        let numbers = numbered.iter().filter(|(_, other)| other.position == field.position).map(|(number, _)| number);
        let message = format!("`oneof(..)` on `{}` must list exactly the numbers of its enum's variants", field.name);
        let fits = quote_spanned!(span=> __p::Outline::fits(__p::members(#codec), &[#(#numbers),*]));
        let check = quote_spanned!(span=> ::core::assert!(#fits, #message));
        quote!({ #check; __p::members(#codec) })
    });
    let undeclared = match item.unknown() {
        Some(_) => quote!(Keep),
        None if item.has("deny_unknown") => quote!(Deny),
        None if item.is_enum() => quote!(SkipBesideMember),
        None => quote!(Skip),
    };
    let (package, oneofs) = (&item.package, oneofs.collect::<Vec<_>>());
    let redacted: Vec<_> =
        item.with_role(Role::Numbered).filter(|field| field.has("redact")).map(Field::number).collect();
    let extras = if item.has("extensions") || !oneofs.is_empty() || !redacted.is_empty() {
        let package = if item.has("extensions") { quote!(__p::Some(#package)) } else { quote!(__p::None) };
        let checks = reflect::json_key_checks(item);
        let lists = quote!(redacted: &[#(#redacted),*], oneofs: &[#(#oneofs),*]);
        quote!(__p::Some(const { #checks &__p::Extras { extendee_package: #package, #lists } }))
    } else {
        quote!(__p::None)
    };
    let (count, has_required) = (numbered.len() as u32, item.fields.iter().any(|field| field.has("required")));
    let mut bytes: Vec<_> = numbers.flat_map(|number| number.to_le_bytes()).collect();
    bytes.extend_from_slice(format!("{} {names}", item.name).as_bytes());
    let bytes = Literal::byte_string(&bytes);
    quote! {
        &__p::Outline {
            low_numbers: #low_numbers,
            extras: #extras,
            count: #count,
            undeclared: __p::Undeclared::#undeclared,
            has_required: #has_required,
            bytes: *#bytes,
        }
    }
}
