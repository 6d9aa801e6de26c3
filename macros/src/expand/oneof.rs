//! `Oneof` for an enum, and `Message` for an enum that is a whole message.

use super::message::{Impls, UnknownParts, of_struct};
use super::outline::outline;
use super::scope::header;
use super::variants::{each_member, member};
use crate::bounds::{self, Level};
use crate::encoding::{of_field, value_codec};
use crate::guess::{self, Guess};
use crate::model::{Field, Item, Role};
use crate::tokens::{Mentions, unreachable};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// The impls of a oneof. `is_message` says that it is a whole message.
pub(super) fn members(item: &Item, is_message: bool) -> TokenStream {
    // Naming the constant also turns a placeholder that would recurse for ever into a compile error.
    let empty_heap = placeholder(item).filter(|_| is_message && item.unknown().is_none()).and_then(|field| {
        let (ty, codec) = (field.value.as_ref()?, value_codec(field));
        Some(quote!(const EMPTY_HEAP: usize = __p::empty_heap::<#ty, _>(#codec);))
    });
    let this = quote!(Self);
    // A oneof with an error fits any list, so that its parent adds no second error.
    let outline = if item.is_broken() { quote!(__p::Outline::BROKEN) } else { outline(item) };
    let numbers = item.with_role(Role::Numbered).map(|field| {
        let (variant, number) = (&field.member, field.number());
        quote!(Self::#variant { .. } => #number,)
    });
    let encode = |field: &Field, codec, value| {
        let number = field.number();
        quote!(__p::encode_member(#codec, #value, #number, __at, __w))
    };
    let encode = each_member(item, quote!(self), encode, |_| quote!(__p::encode_skipped(__at, __w)), quote!(__at));
    let check = |_: &Field, codec, value| quote!(__p::check_member(#codec, #value, __check));
    let refuse = |field: &Field| {
        let name = field.member.to_token_stream().to_string();
        quote!(__p::check_skipped(#name, __check))
    };
    let check = each_member(item, quote!(self), check, refuse, quote!(false));
    let vacant = item
        .unknown()
        .map(vacant)
        .map(|vacant| quote!(#[inline] fn vacant() -> __p::Option<Self> { __p::Some(#vacant) }));
    let merge_from = |field: &Field, codec, value| {
        let member = member(&this, field);
        quote!(__p::merge_from_member::<__A, _, _, _>(#codec, __holder, #member, #value, __how))
    };
    let copy = |_: &Field| {
        quote!({
            use __p::NotCloned as _;
            __p::set_skipped(__holder, __p::Skipped(__other).copy_variant())
        })
    };
    let merge_from = each_member(item, quote!(__other), merge_from, copy, quote!({}));
    let decodes = item.with_role(Role::Numbered).map(|field| {
        let (codec, member, number) = (value_codec(field), member(&this, field), field.number());
        quote!(#number => __p::decode_member::<__A, _, _, _, _>(#codec, __holder, #member, #number, __at, __cx),)
    });
    let last = item.with_role(Role::Numbered).map(Field::number).max().unwrap_or(0);
    let oneof = header(item, Level::Encode, quote!(__p::Oneof));
    let decode = header(item, Level::Decode, quote!(__p::DecodeOneof<'__de>));
    let variants =
        item.with_role(Role::Numbered).filter_map(|field| item.variant(field)).map(|variant| of_struct(variant, item));
    quote! { #(#variants)*
    #oneof {
                const MEMBERS: &'static __p::Outline = #outline;
                #empty_heap
                #[inline]
                fn field_number(&self) -> u32 { match self { #(#numbers)* _ => 0 } }
                #[inline]
                fn encode_member<'__a, __W: __p::Sink<'__a>>(
                    &'__a self,
                    __at: __p::End<__W::At>,
                    __w: &mut __W,
                ) -> __p::End<__W::At> {
                    #encode
                }
                #[inline]
                fn check_member(&self, __check: &mut __p::Check) -> bool { #check }
                #vacant
            }
            #decode {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn decode_member<__A: __p::Memory>(
                    __holder: &mut impl __p::Holder<Self>,
                    __at: &mut __p::Lookahead<'__de>,
                    __cx: &mut __p::Context<'__de, '_>,
                ) {
                    match __p::Lookahead::number_up_to(__at, #last) { #(#decodes)* _ => {} }
                }
                fn merge_from_member<__A: __p::Memory>(
                    __holder: &mut impl __p::Holder<Self>,
                    __other: &Self,
                    __how: &__p::Merging<'__de, '_, __A>,
                ) {
                    #merge_from
                }
            }
        }
}

/// The variant that stands in until a member is decoded: the one least likely to hold the enum itself.
fn placeholder<'a>(item: &'a Item) -> Option<&'a Field> {
    let rank = |field: &Field| match &field.value {
        None => 0,
        // These have a placeholder only if the type has a `Default`.
        Some(_)
            if field
                .options
                .with
                .as_ref()
                .is_some_and(|adapter| matches!(&*guess::parts(adapter).0, "AsString" | "Via")) =>
        {
            4
        }
        Some(ty)
            if guess::is_scalar(ty) && !matches!(ty, syn::Type::Array(_))
                || !matches!(guess::shape(ty), Guess::Bare | Guess::Slice(_)) =>
        {
            1
        }
        Some(ty) if Mentions::of(ty).has(&item.input.ident) => 5,
        Some(ty) if guess::is_scalar(ty) => 1,
        Some(ty) if std::ptr::eq(guess::pointee(ty), guess::peel(ty)) => 2,
        Some(_) => 3,
    };
    item.with_role(Role::Numbered).min_by_key(|field| match item.variant(field) {
        Some(variant) => variant.with_role(Role::Numbered).map(rank).max().unwrap_or(0),
        None => rank(field),
    })
}

/// The unknown variant with nothing in it.
fn vacant(unknown: &Field) -> TokenStream {
    let (variant, value) =
        (&unknown.member, unknown.value.as_ref().map(|_| quote!((::core::default::Default::default()))));
    quote!(Self::#variant #value)
}

pub(super) fn as_message(item: &Item) -> TokenStream {
    let empty = match (item.unknown(), placeholder(item)) {
        (Some(unknown), _) => vacant(unknown),
        (None, Some(Field { member, value: None, .. })) => quote!(Self::#member),
        (None, Some(field @ Field { member, value: Some(ty), .. })) => {
            let codec = value_codec(field);
            let value = quote!(__p::maker::<#ty, _>(#codec)());
            if field.has_fields { value } else { quote!(Self::#member(#value)) }
        }
        (None, None) => unreachable(),
    };
    let (mut keep, mut change) = (None, None);
    let unknown = item.unknown().map(|unknown @ Field { member, .. }| {
        let store = quote!(__p::Some(self));
        if unknown.value.is_none() {
            keep = Some(quote!(__p::discard_unknown(__cx)));
            return UnknownParts { bytes: quote!(&[]), store, merge_from: None };
        }
        let [stored, merge_from_field] = ["stored", "merge_from_field"].map(|name| of_field(item, unknown, name));
        // A known member wins over unknown fields, whichever came first.
        let merge_from = quote! {
            if let (Self::#member(__store), Self::#member(__from)) = (self, __other) { #merge_from_field(__store, __from, __how) }
        };
        keep = Some(quote! {
            match self {
                Self::#member(__store) => __p::Keep::<__A>::keep(__store, __unknown, __cx),
                _ => __p::discard_unknown(__cx),
            }
        });
        change = Some(quote! {
            fn change(
                &mut self,
                __arena: __p::Option<&'__de __p::Arena>,
                __change: &mut dyn ::core::ops::FnMut(&mut __p::UnknownFields),
            ) -> __p::Result<(), __p::Unchanged> {
                match self {
                    Self::#member(__store) => __p::Keep::<__A>::change(__store, __arena, __change),
                    _ => __p::Err(__p::Unchanged::NoStore),
                }
            }
        });
        let bytes = quote!(match self { Self::#member(__store) => #stored(__store), _ => &[] });
        UnknownParts { bytes, store, merge_from: Some(merge_from) }
    });
    let keep = keep.map(|body| {
        let (mut generics, ty) = (bounds::generics(item, Level::Decode), &item.ty);
        generics.params.push(syn::parse_quote!(__A: __p::Memory));
        let (parameters, _, predicates) = generics.split_for_impl();
        quote! {
            #[automatically_derived]
            impl #parameters __p::Keep<'__de, __A> for #ty #predicates {
                fn keep(&mut self, __unknown: __p::Unknown<'__de>, __cx: &mut __p::Context<'__de, '_>) -> __p::Option<()> { #body }
                #change
            }
        }
    });
    let entries = quote!(((self, 0u32, __p::Whole::CODEC),));
    let (fields, fields_mut) =
        (quote!(__p::Block(#entries)), quote!(__p::BlockMut(#entries, |__other: &'__a Self| (__other,))));
    let outline = quote!(<Self as __p::Oneof>::MEMBERS);
    let impls = Impls { outline, empty, fields, fields_mut, unknown, reset: quote!() };
    impls.expand(item, item).into_iter().chain(keep.into_iter().flatten()).collect()
}
