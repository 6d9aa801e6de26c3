//! Descriptors and reflection. The runtime's `if_reflect!` drops all of it when that feature is off.

use super::ranges::{most, ranges};
use super::scope::{header, message_type};
use super::variants;
use crate::attr::{About, Range, TypeOptions};
use crate::bounds::{self, Level};
use crate::encoding::{is_defaulted, is_unaligned, of_field, of_value, value_codec};
use crate::model::{EnumValue, Field, Item, Role};
use crate::tokens::{shown_at, with_static};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

pub(crate) fn header_spec(package: &str, name: &str, about: &About, rust_type: TokenStream) -> TokenStream {
    let full_name = if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") };
    let (docs, deprecated) = (&about.docs, about.deprecated.is_some());
    quote!(__p::HeaderSpec::of::<#rust_type>(#full_name, #package, #docs, #deprecated))
}

/// The calls that add the options `file` and `options` to a `HeaderSpec`.
pub(crate) fn source_file(options: &TypeOptions) -> TokenStream {
    let (file, table) = (options.file.iter(), options.table.iter());
    quote!(#(.file(#file))* #(.options(&#table))*)
}

/// The extendee of an extension, with `'static` lifetimes.
pub(super) fn extendee(item: &Item) -> Option<syn::Type> {
    item.options.parent.as_ref().map(|path| with_static(syn::parse_quote!(#path)))
}

/// The call that adds a field's `default` to its `FieldSpec`, if it has one.
fn default(item: &Item, field: &Field) -> Option<TokenStream> {
    if is_defaulted(item, field) {
        let (codec, ty) = (of_field(item, field, "CODEC"), field.ty());
        let ty = if is_unaligned(item, field) { quote!(__p::Unaligned<#ty>) } else { quote!(#ty) };
        let kept = quote!(
            static __KEPT: __p::KeptDefault = __p::KeptDefault::new();
        );
        let make = quote!(|| { #kept __p::bare_default::<#ty, _, _>(#codec, &__KEPT) });
        return Some(quote!(.default_of_kind(__p::bare_kind::<#ty, _, _>(#codec), #make)));
    }
    let default = field.options.default.as_ref()?;
    let (ty, encoding) = (with_static(field.ty()), of_value(field));
    let value = if item.is_enum() { quote!(#ty) } else { quote!(<#ty as __p::IsOption>::Inner) };
    Some(quote!(.default(|| __p::ToDefault::to_default(__p::get_or::<#value, #encoding, _>(__p::None, #default)))))
}

/// The `FieldSpec` of a struct's field or a variant, without its type.
fn field_spec(item: &Item, field: &Field) -> TokenStream {
    let (name, json_name, number, position) = (&field.name, field.json_name(), field.number(), field.position);
    let (docs, aliases) = (&field.about.docs, &field.options.aliases);
    let any_types: Vec<_> = field.options.any.iter().cloned().map(with_static).collect();
    let options = [
        (!docs.is_empty()).then(|| quote!(.docs(#docs))),
        default(item, field),
        (!aliases.is_empty()).then(|| quote!(.aliases(&[#(#aliases),*]))),
        (!any_types.is_empty())
            .then(|| quote!(.any_types(&[#(__p::Link::Static(<#any_types as __p::Message>::def)),*]))),
        field.about.deprecated.is_some().then(|| quote!(.deprecated())),
        field.has("redact").then(|| quote!(.redacted())),
    ];
    quote!(__p::field_spec(#number, #name, #json_name, #position) #(#options)*)
}

/// Every key that JSON accepts for the item's own fields or variants, ordered by length and then by bytes.
fn json_keys(item: &Item) -> TokenStream {
    let mut keys: Vec<_> = item.with_role(Role::Numbered).flat_map(Field::json_keys).collect();
    keys.sort_by(|left, right| (left.len(), left).cmp(&(right.len(), right)));
    keys.dedup();
    quote!(&[#(#keys),*])
}

/// Assertions that no member of a struct's oneof has a key in JSON that another field has. Only the compiler sees both
/// names.
pub(super) fn json_key_checks(item: &Item) -> TokenStream {
    let has_fields = item.with_role(Role::Numbered).next().is_some();
    let mut earlier: Vec<_> = has_fields.then(|| (json_keys(item), "another field".to_owned())).into_iter().collect();
    let mut checks = TokenStream::new();
    for oneof in item.with_role(Role::Oneof).filter(|_| !item.has("legacy_json_conflicts")) {
        let (codec, name) = (of_field(item, oneof, "CODEC"), &oneof.name);
        let keys = quote!(__p::json_keys(#codec));
        for (other_keys, other) in &earlier {
            let message = format!(
                "a member of `{name}` has the same name, JSON name or alias as {other}; rename one, or give it another `json_name`"
            );
            let span = shown_at(oneof.place().span());
            checks.extend(quote_spanned!(span=> ::core::assert!(__p::are_disjoint(#keys, #other_keys), #message);));
        }
        earlier.push((keys, format!("a member of `{name}`")));
    }
    if checks.is_empty() { checks } else { quote!(__p::if_reflect! { #checks }) }
}

/// The reflection of an enum's variants.
pub(super) fn members(item: &Item) -> TokenStream {
    let specs = item.with_role(Role::Numbered).map(|field| {
        let typed = match (&field.value, &field.member) {
            (None, syn::Member::Named(variant)) => {
                let (name, number) = (variant.unraw().to_string(), field.number());
                let header = header_spec("", &name, &field.about, quote!((Self, [(); #number as usize])));
                let spec = quote!(__p::MessageSpec { unit: true, ..__p::MessageSpec::named(#header) });
                quote!(__p::unit_type(|| const { &__p::MessageDef::new(#spec) }))
            }
            _ => {
                let (ty, codec) = (field.ty(), value_codec(field));
                quote!(__p::member_type::<#ty, _>(#codec))
            }
        };
        let spec = field_spec(item, field);
        if item.with_role(Role::Skip).next().is_none() {
            return quote!(#spec.typed(#typed));
        }
        let constraint = quote!(const { &__p::Constraint::All(&[*#typed.constraint, __p::Constraint::BesideSkipped]) });
        quote!(#spec.typed(__p::FieldTypeDef { constraint: #constraint, ..#typed }))
    });
    let view = |field: &Field, codec, value| match field.value {
        Some(_) => quote!(__p::view_member(#codec, #value)),
        None => quote!(__p::view_unit::<Self>(self)),
    };
    let view = variants::each_member(item, quote!(self), view, |_| quote!(__p::None), quote!(__p::None));
    let arms = item.numbered().into_iter().enumerate().map(|(rank, (number, field))| {
        let (codec, member, variant) = (value_codec(field), variants::member(&quote!(Self), field), &field.member);
        (
            quote!(Self::#variant { .. } => #rank,),
            quote!(#number => __p::edit_member(#codec, __holder, #member, __edit, __source),),
        )
    });
    let (ranks, edits): (Vec<_>, Vec<_>) = arms.collect();
    let (past, json_keys) = (ranks.len(), json_keys(item));
    let viewed = header(item, Level::Encode, quote!(__p::ViewOneof));
    let edited = header(item, Level::Decode, quote!(__p::EditOneof<'__de>));
    quote! {
        __p::if_reflect! {
            #viewed {
                const SPECS: &'static [__p::FieldSpec] = &[#(#specs),*];
                const JSON_KEYS: &'static [&'static str] = #json_keys;
                #[inline]
                fn rank(&self) -> usize { match self { #(#ranks)* _ => #past } }
                #[inline]
                fn view_member(&self) -> __p::Option<__p::Viewed<'_>> { #view }
            }
            #edited {
                #[inline]
                fn edit_member(
                    __holder: &mut impl __p::Holder<Self>,
                    __number: u32,
                    __edit: __p::Edit,
                    __source: &mut dyn __p::Source<'__de>,
                ) -> __p::Edited {
                    match __number { #(#edits)* _ => __p::no_field_at(__number as usize) }
                }
            }
        }
    }
}

/// The item of `impl Message` that describes the message. The runtime adds what the fields' types say.
pub(super) fn message(item: &Item) -> TokenStream {
    let numbered = item.numbered();
    let oneofs: Vec<_> = item.with_role(Role::Oneof).collect();
    let specs = numbered.iter().map(|(number, field)| {
        let position = field.position;
        match (0u32..).zip(&oneofs).find(|(_, oneof)| oneof.position == position) {
            _ if item.is_enum() => quote!(__p::FieldSpec::member(#number, 0, 0)),
            Some((oneof, _)) => quote!(__p::FieldSpec::member(#number, #oneof, #position)),
            None => field_spec(item, field),
        }
    });
    let count = numbered.len();
    let oneof_def = |name: &str, docs: &str, is_member: &dyn Fn(&Field) -> bool| {
        let indices = (0u32..).zip(&numbered).filter(|(_, (_, field))| is_member(field)).map(|(index, _)| index);
        quote!(__p::OneofDef::new(#name, #docs, &[#(#indices),*]))
    };
    let mut oneof_defs: Vec<_> =
        oneofs.iter().map(|of| oneof_def(&of.name, &of.about.docs, &|field| field.position == of.position)).collect();
    if item.is_enum() && !numbered.is_empty() {
        let mut name = String::from("kind");
        while item.fields.iter().any(|field| field.name == name) {
            name.push('_');
        }
        oneof_defs.push(oneof_def(&name, "", &|_| true));
    }
    let this = message_type(item);
    let mut header = header_spec(&item.package, &item.name, &item.about, this.clone());
    header.extend(source_file(&item.options));
    let arguments = if item.variant.is_some() { Vec::new() } else { bounds::arguments(item) };
    if !arguments.is_empty() {
        header = quote!(__p::HeaderSpec { arguments: const { &[#(#arguments),*] }, ..#header });
    }
    let ranged = |name: TokenStream, list: &[Range]| {
        (!list.is_empty()).then(|| ranges(list, most(item))).map(|ranges| quote!(#name: &#ranges,))
    };
    let reserved_names = &item.options.reserved_names;
    let more = [
        (!oneof_defs.is_empty()).then(|| quote!(oneofs: &[#(#oneof_defs),*],)),
        ranged(quote!(reserved_ranges), &item.options.reserved),
        ranged(quote!(extension_ranges), &item.options.extensions),
        (!reserved_names.is_empty()).then(|| quote!(reserved_names: &[#(#reserved_names),*],)),
        (item.is_enum() && item.unknown().is_none()).then(|| quote!(needs_member: true,)),
        item.variant.as_ref().map(|_| quote!(unit: true,)),
        item.options.validate.as_ref().map(|path| {
            let name = quote!(#path).to_string().replace(' ', "");
            quote!(validator: __p::Some(#name),)
        }),
        item.has("message_set").then(|| quote!(message_set: true,)),
        item.has("legacy_json_conflicts").then(|| quote!(json_conflicts: true,)),
        extendee(item).map(|ty| quote!(extendee: __p::Some(__p::Link::Static(<#ty as __p::Message>::def)),)),
    ];
    quote! {
        __p::if_reflect! {
            const SPEC: __p::MessageSpec = {
                let __fields = __p::field_defs::<#this, #count>([#(#specs),*]);
                __p::MessageSpec {
                    undeclared: __fields.undeclared,
                    json_keys: &__fields.json_keys(),
                    fields: &__fields.into_fields(),
                    #(#more)*
                    ..__p::MessageSpec::named(#header)
                }
            };
        }
    }
}

pub(super) fn enumeration(item: &Item, values: &[EnumValue]) -> TokenStream {
    let defs = values.iter().map(|value| {
        let (name, number, aliases) = (&value.name, value.number.value as i32, &value.options.aliases);
        let (docs, deprecated) = (&value.about.docs, value.about.deprecated.is_some());
        quote!(__p::EnumValueSpec::new(#name, #number, #docs, #deprecated), #(__p::EnumValueSpec::alias(#aliases, #number),)*)
    });
    let mut header = header_spec(&item.package, &item.name, &item.about, quote!(Self));
    header.extend(source_file(&item.options));
    let (ty, closed, reserved_names) = (&item.ty, item.has("closed"), &item.options.reserved_names);
    let reserved = ranges(&item.options.reserved, i32::MAX.into());
    quote! {
        __p::if_reflect! {
            #[automatically_derived]
            impl __p::DescribedEnum for #ty {
                const SPEC: __p::EnumSpec = __p::EnumSpec {
                    header: #header,
                    values: &__p::value_defs([#(#defs)*]),
                    closed: #closed,
                    reserved_ranges: &#reserved,
                    reserved_names: &[#(#reserved_names),*],
                };
            }
        }
    }
}
