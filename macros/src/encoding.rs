//! From a field's options to its encoding, and to the expression through which all generated code finds its codec.

use crate::guess::{self, Guess};
use crate::model::{Field, Item, Role};
use crate::tokens::{Mentions, shown_at, unreachable};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Generics, Type};

/// The encoding that the options in `has` give to the values in `ty`.
fn builtin(has: impl Fn(&str) -> bool, ty: Option<&Type>) -> TokenStream {
    match ["sint", "fixed", "group"].map(has) {
        [true, ..] => quote!(__p::As<__p::Sint>),
        [_, true, _] => quote!(__p::As<__p::Fixed>),
        [.., true] => quote!(__p::As<__p::Group>),
        _ if ty.is_some_and(guess::holds_static_cow) => quote!(__p::As<__p::StaticCow>),
        _ => quote!(__p::Unmarked),
    }
}

fn with_depth(field: &Field, depth: TokenStream) -> TokenStream {
    let own = |ty| builtin(|option| field.has(option), ty);
    match &field.options.with {
        Some(adapter) => {
            let own = own(None);
            quote!(__p::With<#adapter, #own #depth>)
        }
        None => own(field.value.as_ref()),
    }
}

/// The encoding of one of the field's values.
pub(crate) fn of_value(field: &Field) -> TokenStream {
    with_depth(field, quote!())
}

/// The same inside an expression, where the compiler can infer how deep in the value an adapter's type lies.
pub(crate) fn inferred(field: &Field) -> TokenStream {
    with_depth(field, quote!(, _))
}

/// The type of the keys, if the field is a map.
fn key_type(field: &Field) -> Option<&Type> {
    if let Guess::Map { key, .. } = guess::shape(field.value.as_ref()?) { Some(key) } else { None }
}

pub(crate) fn of_key(field: &Field) -> TokenStream {
    let own = |ty| builtin(|option| field.options.key.as_ref().is_some_and(|key| key == option), ty);
    match &field.options.key_with {
        Some(adapter) => {
            let own = own(None);
            quote!(__p::With<#adapter, #own>)
        }
        // Where the keys have no encoding of their own, they follow the values.
        None if field.has("key") || has_owned_keys(field) => own(key_type(field)),
        None if ["sint", "fixed", "group", "with"].iter().any(|option| field.has(option)) => own(None),
        None => own(field.value.as_ref()),
    }
}

fn has_owned_keys(field: &Field) -> bool {
    key_type(field).is_some_and(guess::holds_static_cow)
}

/// Whether `ty` is a type parameter, or a type that belongs to one.
pub(crate) fn is_parameter(ty: &Type, generics: &Generics) -> bool {
    let Type::Path(path) = guess::peel(ty) else { return false };
    match &path.qself {
        Some(_) => !Mentions::of(ty).parameters(generics).is_empty(),
        None => generics.type_params().any(|parameter| parameter.ident == path.path.segments[0].ident),
    }
}

/// Whether the field is bare and has a `default`.
pub(crate) fn is_defaulted(item: &Item, field: &Field) -> bool {
    field.role == Role::Numbered && field.has("default") && !item.is_enum() && !field.is_optional()
}

/// What tells the field's default from the others of its type.
pub(crate) fn default_id(item: &Item, field: &Field) -> u64 {
    u64::from(item.variant.as_ref().map_or(0, |(_, number)| *number)) << 32 | u64::from(field.position)
}

/// Whether the field is in a packed struct, and is read and written through a copy.
pub(crate) fn is_unaligned(item: &Item, field: &Field) -> bool {
    field.role == Role::Numbered
        && !field.has("with")
        && item.is_packed()
        && matches!(guess::shape(&field.ty()), Guess::Bare)
}

/// The encoding of a field whose values have the encoding `value`. Generic code cannot see what a type parameter stands
/// for, so such a field must say how to find its shape.
fn whole(item: &Item, field: &Field, ty: &Type, value: TokenStream) -> TokenStream {
    let generics = &item.input.generics;
    let is_generic = generics.type_params().next().is_some()
        && !field.has("with")
        && !Mentions::of(ty).parameters(generics).is_empty();
    let is_opaque =
        |ty: &Type| is_generic && (is_parameter(ty, generics) || item.holders.contains(&quote!(#ty).to_string()));
    let is_pointer = is_opaque(guess::pointee(ty));
    let may_be_list = is_generic
        && match guess::shape(ty) {
            Guess::List(_) | Guess::Bare => true,
            Guess::Slice(_) => matches!(guess::peel(ty), Type::Array(_) | Type::Reference(_)),
            _ => false,
        };
    if is_defaulted(item, field) {
        let (owner, id) = (&item.ty, default_id(item, field));
        quote!(__p::Defaulted<__p::DefaultOf<#owner, #id>, #value>)
    } else if field.has("required") {
        if is_pointer { quote!(__p::Required<__p::Parameter<#value>>) } else { quote!(__p::Required<#value>) }
    } else if field.has("unpacked") {
        if may_be_list { quote!(__p::Unpacked<__p::OfParameter<#value>>) } else { quote!(__p::Unpacked<#value>) }
    } else if field.has("key") || field.has("key_with") || has_owned_keys(field) {
        let key = of_key(field);
        quote!(__p::Keyed<#key, #value>)
    } else if is_opaque(guess::peel(ty)) {
        quote!(__p::Parameter<#value>)
    } else if is_pointer {
        quote!(__p::ToParameter<#value>)
    } else if may_be_list {
        quote!(__p::OfParameter<#value>)
    } else {
        value
    }
}

/// The name for `AsField` under which the compiler says the most useful thing, if `ty` is not a field.
fn hinted(item: &Item, field: &Field, ty: &Type) -> &'static str {
    const BY_OPTION: [(&str, &str); 8] = [
        ("with", "AsAdapted"),
        ("key", "AsKeyed"),
        ("key_with", "AsKeyed"),
        ("required", "AsRequired"),
        ("unpacked", "AsUnpacked"),
        ("sint", "AsSint"),
        ("fixed", "AsFixed"),
        ("group", "AsGroup"),
    ];
    let hint_of = |ty: &Type| match (ty, &*guess::parts(ty).0) {
        (Type::FnPtr(_) | Type::TraitObject(_) | Type::Ptr(_), _) => Some("AsCode"),
        (_, "Cell" | "RefCell" | "OnceCell" | "OnceLock" | "Mutex" | "RwLock") => Some("AsCell"),
        (_, name) if name.starts_with("Atomic") => Some("AsCell"),
        (_, "Instant") => Some("AsInstant"),
        (_, "Open") => Some("AsOpen"),
        _ => None,
    };

    let by_option = BY_OPTION.iter().find(|(option, _)| field.has(option)).map(|(_, name)| *name);
    by_option.or_else(|| guess::find(ty, hint_of)).unwrap_or(if is_defaulted(item, field) {
        "AsDefaulted"
    } else {
        "AsField"
    })
}

/// The item `name` of the trait that makes a struct's field one. All generated code reaches the type this way, with
/// one span, so the compiler reports a wrong type once.
pub(crate) fn of_field(item: &Item, field: &Field, name: &str) -> TokenStream {
    let (span, as_trait) = field.as_trait.get_or_init(|| {
        let span = shown_at(field.ty().span());
        (span, as_trait(item, field, span))
    });
    let name = Ident::new(name, *span);
    quote_spanned!(*span=> #as_trait::#name)
}

/// The codec of a struct's field.
pub(crate) fn codec(item: &Item, field: &Field) -> TokenStream {
    number_codec(item, field).map_or_else(|| of_field(item, field, "CODEC"), |name| quote!(__p::#name))
}

/// The name of the runtime's constant for that codec, if the field has no options and is one of protobuf's own numbers
/// or an `Option` of one.
fn number_codec(item: &Item, field: &Field) -> Option<Ident> {
    let ty = field.value.as_ref().filter(|_| field.options.keys.0.is_empty() && !item.is_packed())?;
    let (prefix, ty) = if let Guess::Optional(inner) = guess::shape(ty) { ("OPTIONAL_", inner) } else { ("", ty) };
    let number = guess::number(ty)?;
    matches!(&*number, "bool" | "i32" | "i64" | "u32" | "u64" | "f32" | "f64")
        .then(|| Ident::new(&[prefix, &number.to_uppercase()].concat(), Span::call_site()))
}

fn as_trait(item: &Item, field: &Field, span: Span) -> TokenStream {
    let ty = field.ty();
    match field.role {
        Role::Oneof => quote_spanned!(span=> <#ty as __p::OneofField>),
        Role::Unknown => quote_spanned!(span=> <#ty as __p::UnknownStore>),
        _ if is_unaligned(item, field) => {
            let value = of_value(field);
            let encoding = whole(item, field, &syn::parse_quote!(()), quote!(__p::With<__p::Aligning<#value>, #value>));
            quote_spanned!(span=> <__p::Unaligned<#ty> as __p::AsPacked<#encoding, _, _>>)
        }
        _ => {
            let (encoding, hinted) = (whole(item, field, &ty, inferred(field)), hinted(item, field, &ty));
            let (as_field, codec) =
                (Ident::new(hinted, span), (hinted != "AsField").then(|| quote_spanned!(span=> , _)));
            quote_spanned!(span=> <#ty as __p::#as_field<#encoding, _ #codec>>)
        }
    }
}

/// The codec of a variant's value.
pub(crate) fn value_codec(field: &Field) -> TokenStream {
    if field.has_fields {
        let (number, framing) = (field.number(), if field.has("group") { quote!(Group) } else { quote!(Plain) });
        return quote!(__p::variant_codec::<#number, __p::#framing>());
    }
    let (ty, encoding) = (field.ty(), inferred(field));
    quote_spanned!(shown_at(ty.span())=> <#ty as __p::AsValue<#encoding>>::CODEC)
}

/// Whether the field's type alone says what it holds when it is absent.
fn has_own_zero(field: &Field) -> bool {
    !["with", "default", "required"].iter().any(|option| field.has(option))
}

/// Whether the field can never hold a placeholder, so that a builder need not keep track of it.
///
/// A user's message may be named `String` or `Open`. Only a bare `String` is sure to be Rust's, since its
/// [`constant_empty`] would not compile otherwise.
pub(crate) fn is_never_awaited(field: &Field) -> bool {
    let has_no_message = |ty| guess::has_only_numbers(ty) || guess::is_string(ty);
    field.role == Role::Numbered && has_own_zero(field) && field.value.as_ref().is_some_and(has_no_message)
}

/// [`empty`] as a constant, for the usual types. That is quicker to compile than a call, which may unwind.
pub(crate) fn constant_empty(field: &Field) -> Option<TokenStream> {
    let ty =
        field.value.as_ref().filter(|_| matches!(field.role, Role::Numbered | Role::Oneof) && has_own_zero(field))?;
    let (name, arguments) = guess::parts(ty);
    Some(match (&*name, arguments.len()) {
        ("Option", 1) => quote!(__p::None),
        ("Vec", 1) => quote!(__p::NoElements::VEC),
        _ if guess::is_string(ty) => quote!(__p::NO_TEXT),
        _ if !guess::is_number(ty) => return None,
        ("bool", _) => quote!(false),
        ("char", _) => quote!('\0'),
        ("f32" | "f64", _) => quote!(0.0),
        _ => quote!(0),
    })
}

/// The value of a struct's field in a message that has decoded nothing.
pub(crate) fn empty(item: &Item, field: &Field) -> TokenStream {
    if let Some(constant) = constant_empty(field) {
        return constant;
    }
    let ty = field.ty();
    match (field.role, &field.options.skip) {
        (Role::Numbered, _) => {
            let empty = of_field(item, field, "empty_field");
            if is_unaligned(item, field) { quote!(#empty().0) } else { quote!(#empty()) }
        }
        (Role::Oneof | Role::Unknown, _) => quote!(__p::Default::default()),
        (Role::Skip, Some(value)) => quote!(#value),
        (Role::Skip, None) => quote_spanned!(shown_at(ty.span())=> <#ty as __p::Default>::default()),
        (Role::Broken, _) => unreachable(),
    }
}
