//! Descriptors and reflection. The runtime's `if_reflect!` drops all of it when that feature is off.

use super::encoding::{field_codec, of_value, value_codec};
use super::message::{extendee, most, ranges};
use super::{header, oneof};
use crate::attr::About;
use crate::bounds::{self, Level};
use crate::model::{EnumValue, Field, Item, Role};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

pub(crate) fn header_spec(
    package: &str,
    name: &str,
    about: &About,
    arguments: TokenStream,
    rust_type: TokenStream,
) -> TokenStream {
    let full_name = if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") };
    let (docs, deprecated) = (&about.docs, about.deprecated.is_some());
    quote! {
        __p::HeaderSpec {
            full_name: #full_name,
            package: #package,
            arguments: const { &[#arguments] },
            rust_name: ::core::any::type_name::<#rust_type>,
            docs: #docs,
            deprecated: #deprecated,
        }
    }
}

/// The `FieldSpec` of a field whose kind and shape `typed` gives.
fn field_spec(field: &Field, typed: TokenStream, is_member: bool) -> TokenStream {
    let (name, json_name, number, position) = (&field.name, field.json_name(), field.number(), field.position);
    let (docs, deprecated) = (&field.about.docs, field.about.deprecated.is_some());
    let default = field.options.default.as_ref().map_or(quote!(__p::None), |default| {
        let (ty, encoding) = (super::with_static(field.ty()), of_value(field));
        let value = if is_member { quote!(#ty) } else { quote!(<#ty as __p::IsOption>::Inner) };
        quote!(__p::Some(|| __p::ToDefault::to_default(__p::get_or::<#value, #encoding, _>(__p::None, #default))))
    });
    quote!(__p::field_spec(#typed, #name, #json_name, #number, #position, #docs, #deprecated, #default))
}

/// The reflection of an enum's variants.
pub(super) fn members(item: &Item) -> TokenStream {
    let specs = item.with_role(Role::Numbered).map(|field| {
        let typed = match (&field.value, &field.member) {
            (None, syn::Member::Named(variant)) => {
                let (name, number) = (variant.unraw().to_string(), field.number());
                let header = header_spec("", &name, &field.about, quote!(), quote!((Self, [(); #number as usize])));
                quote!(__p::unit_type(|| const { &__p::MessageDef::new(__p::MessageSpec { unit: true, ..__p::MessageSpec::named(#header) }) }))
            }
            _ => {
                let (ty, codec) = (field.ty(), value_codec(field));
                quote!(__p::member_type::<#ty, _>(#codec))
            }
        };
        field_spec(field, typed, true)
    });
    let view = |field: &Field, codec, value| match field.value {
        Some(_) => quote!(__p::view_member(#codec, #value)),
        None => quote!(__p::view_unit::<Self>(self)),
    };
    let view = oneof::each_member(item, quote!(self), view, quote!(__p::None));
    let edits = item.with_role(Role::Numbered).map(|field| {
        let (codec, member, number) = (value_codec(field), oneof::member(&quote!(Self), field), field.number());
        quote!(#number => __p::edit_member(#codec, __holder, #member, __edit, __source),)
    });
    let viewed = header(item, Level::View, quote!(__p::ViewOneof));
    let edited = header(item, Level::Edit, quote!(__p::EditOneof<'__de>));
    quote! {
        __p::if_reflect! {
            #viewed {
                const SPECS: &'static [__p::FieldSpec] = &[#(#specs),*];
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

fn message_def(item: &Item) -> TokenStream {
    let numbered = item.numbered();
    let oneofs: Vec<_> = item.with_role(Role::Oneof).collect();
    let fields = numbered.iter().map(|&(number, field)| {
        let (codec, ty, position) = (field_codec(field), field.ty(), field.position);
        if item.is_enum() {
            quote!(__p::FieldDef::member(<Self as __p::ViewOneof>::SPECS, #number, 0, 0))
        } else if let Some(index) = oneofs.iter().position(|oneof| oneof.position == position) {
            quote!(__p::member_def(#codec, #number, #index as u32, #position))
        } else {
            let spec = field_spec(field, quote!(__p::field_type::<#ty, _>(#codec)), false);
            quote!(__p::FieldDef::new(#spec))
        }
    });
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
    let arguments = bounds::arguments(item).into_iter().map(|(ty, encoding)| quote!(__p::kind_of::<#ty, #encoding>()));
    let header = header_spec(&item.package, &item.name, &item.about, quote!(#(#arguments),*), quote!(Self));
    let [reserved, extensions] =
        [&item.options.reserved, &item.options.extensions].map(|list| ranges(list, most(item)));
    let (reserved_names, message_set) = (&item.options.reserved_names, item.has("message_set"));
    let extendee = extendee(item)
        .map_or(quote!(__p::None), |ty| quote!(__p::Some(__p::Link::Static(<#ty as __p::Described>::def))));
    quote! {
        __p::MessageDef::new(__p::MessageSpec {
            header: #header,
            fields: const { &[#(#fields),*] },
            oneofs: const { &[#(#oneof_defs),*] },
            reserved_ranges: &#reserved,
            reserved_names: &[#(#reserved_names),*],
            extension_ranges: &#extensions,
            message_set: #message_set,
            extendee: #extendee,
            unit: false,
        })
    }
}

pub(super) fn message(item: &Item) -> TokenStream {
    let numbered = item.numbered();
    let vacant = item.unknown().filter(|_| item.is_enum()).map(oneof::vacant);
    let vacant = vacant.map_or(quote!(__p::None), |vacant| quote!(__p::Some(|| #vacant)));
    let arms = numbered.iter().enumerate().map(|(index, &(number, field))| {
        let (codec, member) = (field_codec(field), &field.member);
        let (view, edit) = match field.role {
            _ if item.is_enum() => (
                quote!(__p::view_sole(self, #number)),
                quote!(__p::edit_sole(self, #vacant, #number, __edit, __source)),
            ),
            Role::Oneof => (
                quote!(__p::view_oneof(#codec, &self.#member, #number)),
                quote!(__p::edit_oneof(#codec, &mut self.#member, #number, __edit, __source)),
            ),
            _ => (
                quote!(__p::ViewField::view(#codec, &self.#member)),
                quote!(__p::EditField::edit(#codec, &mut self.#member, __edit, __source)),
            ),
        };
        let visit = quote!(if __p::visit_stops(__visitor, #index, #view) { return __p::ControlFlow::Break(()); });
        (quote!(#index => #view,), visit, quote!(#index => #edit,))
    });
    let (views, visits, edits): (Vec<_>, Vec<_>, Vec<_>) = arms.collect();
    let edit_unknown = item.unknown().filter(|_| !item.is_enum()).map(|Field { member, .. }| {
        quote! {
            #[inline]
            fn edit_unknown_fields(
                &mut self,
                __arena: __p::Option<&'__de __p::Arena>,
                __edit: &mut dyn ::core::ops::FnMut(&mut __p::UnknownFields),
            ) -> __p::Edited {
                __p::EditUnknown::edit(&mut self.#member, __arena, __edit)
            }
        }
    });
    let def = message_def(item);
    let described = header(item, Level::View, quote!(__p::Described));
    let reflect = header(item, Level::View, quote!(__p::Reflect));
    let reflect_mut = header(item, Level::Edit, quote!(__p::ReflectMut<'__de>));
    quote! {
        __p::if_reflect! {
            #described {
                #[inline]
                fn def() -> &'static __p::MessageDef { const { &#def } }
            }
            #reflect {
                #[inline]
                fn descriptor_for_type(&self) -> __p::MessageDescriptor<'_> { <Self as __p::Message>::descriptor() }
                #[inline]
                fn field_value(&self, __index: usize) -> __p::Option<__p::Viewed<'_>> { match __index { #(#views)* _ => __p::None } }
                #[inline]
                fn unknown_field_bytes(&self) -> &[u8] { __p::Message::unknown_bytes(self) }
                #[inline]
                fn visit_fields<'__a>(&'__a self, __visitor: &mut __p::FieldVisitor<'_, '__a>) -> __p::ControlFlow<()> {
                    #(#visits)*
                    __p::ControlFlow::Continue(())
                }
            }
            #reflect_mut {
                #[inline]
                fn detached_descriptor(&self) -> __p::MessageDescriptor<'__de> { <Self as __p::Message>::descriptor() }
                #[inline]
                fn apply_edit(&mut self, __index: usize, __edit: __p::Edit, __source: &mut dyn __p::Source<'__de>) -> __p::Edited {
                    match __index { #(#edits)* _ => __p::no_field_at(__index) }
                }
                #edit_unknown
            }
        }
    }
}

pub(super) fn enumeration(item: &Item, values: &[EnumValue]) -> TokenStream {
    let defs = values.iter().map(|value| {
        let (name, number, aliases) = (&value.name, value.number.value as i32, &value.options.aliases);
        let (docs, deprecated) = (&value.about.docs, value.about.deprecated.is_some());
        quote!(__p::EnumValueDef::new(#name, #number, #docs, #deprecated), #(__p::EnumValueDef::alias(#aliases, #number),)*)
    });
    let header = header_spec(&item.package, &item.name, &item.about, quote!(), quote!(Self));
    let (ty, closed, reserved_names) = (&item.ty, item.has("closed"), &item.options.reserved_names);
    let reserved = ranges(&item.options.reserved, i32::MAX.into());
    quote! {
        __p::if_reflect! {
            #[automatically_derived]
            impl __p::DescribedEnum for #ty {
                #[inline]
                fn def() -> &'static __p::EnumDef {
                    const {
                        &__p::EnumDef::new(__p::EnumSpec {
                            header: #header,
                            values: const { &[#(#defs)*] },
                            closed: #closed,
                            reserved_ranges: &#reserved,
                            reserved_names: &[#(#reserved_names),*],
                        })
                    }
                }
            }
        }
    }
}
