//! The model of a derive's input. Building it reports what is wrong with single fields; `valid` checks them together.

use crate::attr::{About, FieldOptions, Number, TypeOptions, ValueOptions};
use crate::errors::Errors;
use crate::{names, valid};
use heck::ToShoutySnakeCase;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Data, DeriveInput, Fields, Ident, Member, Type, Visibility, parse_quote};

/// A type with a derive on it.
pub(crate) struct Item<'a> {
    pub(crate) input: &'a DeriveInput,
    /// Its name with its generic arguments.
    pub(crate) ty: Type,
    pub(crate) options: TypeOptions,
    pub(crate) about: About,
    pub(crate) package: String,
    /// Its name in protobuf, within the package.
    pub(crate) name: String,
    /// A struct's fields or an enum's variants, as they are declared.
    pub(crate) fields: Vec<Field>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Numbered,
    Oneof,
    Skip,
    Unknown,
    /// Has an error, which is reported. It is left out, and the rest is expanded.
    Broken,
}

/// A struct's field, or a variant of a oneof.
pub(crate) struct Field {
    pub(crate) member: Member,
    /// With `Self` spelt out. `None` for a unit variant.
    pub(crate) value: Option<Type>,
    pub(crate) vis: Visibility,
    pub(crate) role: Role,
    pub(crate) options: FieldOptions,
    pub(crate) about: About,
    /// Its name in protobuf.
    pub(crate) name: String,
    /// Its name in accessors.
    pub(crate) stem: String,
    pub(crate) position: u32,
}

impl<'a> Item<'a> {
    /// The type alone, with the options in `#[attribute]`.
    pub(crate) fn new(input: &'a DeriveInput, attribute: &str, errors: &mut Errors) -> Self {
        let options = TypeOptions::parse(&input.attrs, attribute, errors);
        valid::type_names(&options, errors);
        let (ident, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
        let rust_name = syn::ext::IdentExt::unraw(ident).to_string();
        let own_name = if attribute == "extension" { names::variant_stem(&rust_name) } else { rust_name };
        Self {
            input,
            ty: parse_quote!(#ident #arguments),
            about: About::parse(&input.attrs),
            package: options.package.as_ref().map(syn::LitStr::value).unwrap_or_default(),
            name: options.name.as_ref().map_or(own_name, syn::LitStr::value),
            options,
            fields: Vec::new(),
        }
    }

    /// Adds the fields of a struct, or the variants of an enum.
    pub(crate) fn with_fields(mut self, errors: &mut Errors) -> Option<Self> {
        match &self.input.data {
            Data::Struct(data) => {
                for (field, member) in data.fields.iter().zip(data.fields.members()) {
                    if let Some((_, value)) = &field.default {
                        errors.on(value, "decoding ignores this value; for a default, write `#[field(N, default = ..)]` on an `Option`");
                    }
                    self.add(member, Some(&field.ty), &field.vis, &field.attrs, errors);
                }
            }
            Data::Enum(data) => {
                for variant in &data.variants {
                    let value = variant.fields.iter().next().map(|field| &field.ty);
                    let fits = matches!(variant.fields, Fields::Unit)
                        || matches!(&variant.fields, Fields::Unnamed(f) if f.unnamed.len() == 1);
                    self.add(variant.ident.clone().into(), value, &self.input.vis, &variant.attrs, errors);
                    if let (false, Some(field)) = (fits, self.fields.last_mut()) {
                        errors.on(&variant.fields, "a variant holds one unnamed value or none; move these fields into a struct that derives `Message`");
                        field.role = Role::Broken;
                    }
                }
            }
            Data::Union(data) => {
                errors.on(data.union_token, "a union cannot be a message; use a struct or an enum");
                return None;
            }
        }
        Some(self)
    }

    fn add(
        &mut self,
        member: Member,
        value: Option<&Type>,
        vis: &Visibility,
        attributes: &[syn::Attribute],
        errors: &mut Errors,
    ) {
        let before = errors.count();
        let options = FieldOptions::parse(attributes, errors);
        let own = match &member {
            Member::Named(ident) if self.is_enum() => names::variant_stem(&ident.to_string()),
            Member::Named(ident) => names::stem(&ident.to_string()).to_owned(),
            Member::Unnamed(index) => {
                let numbered = || format!("field_{}", options.number.map_or(index.index.into(), |number| number.value));
                options.name.as_ref().map_or_else(numbered, syn::LitStr::value)
            }
        };
        let mut value = value.cloned();
        value.iter_mut().for_each(|ty| SpellSelf(&self.ty).visit_type_mut(ty));
        let roles = [("skip", Role::Skip), ("unknown", Role::Unknown), ("oneof", Role::Oneof)];
        let mut field = Field {
            member,
            value,
            vis: vis.clone(),
            role: roles.into_iter().find(|(key, _)| options.keys.has(key)).map_or(Role::Numbered, |(_, role)| role),
            about: About::parse(attributes),
            name: options.name.as_ref().map_or(own.clone(), syn::LitStr::value),
            stem: options.accessor.as_ref().map_or(own, |accessor| syn::ext::IdentExt::unraw(accessor).to_string()),
            position: self.fields.len() as u32,
            options,
        };
        if errors.count() == before {
            valid::field(&field, self, errors);
        }
        if errors.count() > before {
            field.role = Role::Broken;
        }
        self.fields.push(field);
    }

    pub(crate) fn is_enum(&self) -> bool {
        matches!(self.input.data, Data::Enum(_))
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        self.options.keys.has(option)
    }

    pub(crate) fn with_role(&self, role: Role) -> impl DoubleEndedIterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    pub(crate) fn unknown(&self) -> Option<&Field> {
        self.with_role(Role::Unknown).next()
    }

    /// Each declared number with the field or the oneof that has it, in ascending order.
    pub(crate) fn numbered(&self) -> Vec<(u32, &Field)> {
        let live = self.fields.iter().filter(|field| field.role != Role::Broken);
        let mut all: Vec<_> =
            live.flat_map(|field| field.numbers().map(move |number| (number.value as u32, field))).collect();
        all.sort_by_key(|(number, _)| *number);
        all
    }

    /// The last part of its name in protobuf.
    pub(crate) fn short_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.with_role(Role::Broken).next().is_some()
    }
}

impl Field {
    pub(crate) fn numbers(&self) -> impl Iterator<Item = Number> {
        self.options.number.iter().chain(&self.options.oneof).copied()
    }

    pub(crate) fn number(&self) -> u32 {
        self.options.number.map_or(0, |number| number.value as u32)
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        self.options.keys.has(option)
    }

    /// Its type; for a unit variant, the empty message.
    pub(crate) fn ty(&self) -> Type {
        self.value.clone().unwrap_or_else(|| parse_quote!(__p::Unit))
    }

    pub(crate) fn json_name(&self) -> String {
        self.options.json_name.as_ref().map_or_else(|| names::json_name(&self.name), syn::LitStr::value)
    }

    /// The keys that JSON accepts for it. Some may be equal.
    pub(crate) fn json_keys(&self) -> Vec<String> {
        let aliases = self.options.aliases.iter().flat_map(|alias| [alias.value(), names::json_name(&alias.value())]);
        [self.json_name(), self.name.clone()].into_iter().chain(aliases).collect()
    }

    /// Where to report a fault of the field as a whole.
    pub(crate) fn place(&self) -> proc_macro2::TokenStream {
        match (&self.member, &self.value) {
            (Member::Unnamed(_), Some(ty)) => ty.to_token_stream(),
            (member, _) => member.to_token_stream(),
        }
    }
}

/// Replaces `Self`, which would mean something else inside a builder.
struct SpellSelf<'a>(&'a Type);

impl VisitMut for SpellSelf<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(path) if path.qself.is_none() && path.path.is_ident("Self") => *ty = self.0.clone(),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}

/// A variant of an enumeration.
pub(crate) struct EnumValue {
    pub(crate) ident: Ident,
    pub(crate) number: Number,
    pub(crate) name: String,
    pub(crate) options: ValueOptions,
    pub(crate) about: About,
}

impl EnumValue {
    pub(crate) fn new(variant: &syn::Variant, item: &Item, errors: &mut Errors) -> Self {
        let options = ValueOptions::parse(&variant.attrs, errors);
        let written = variant.discriminant.as_ref().map(|(_, value)| syn::parse2::<Number>(value.to_token_stream()));
        let number = written.and_then(Result::ok).filter(|number| i32::try_from(number.value).is_ok());
        if !matches!(variant.fields, Fields::Unit) {
            errors.on(
                &variant.fields,
                "an enumeration's variants hold no data; for variants that do, derive `Oneof` or `Message`",
            );
        } else if number.is_none() {
            let ident = &variant.ident;
            errors.on(variant, format_args!("write the value's number as a literal that fits `i32`: `{ident} = 1`"));
        }
        let own = || {
            let (enum_name, variant) = (item.short_name(), variant.ident.to_string());
            let unprefixed = || names::stem(&variant).to_shouty_snake_case();
            match &item.options.prefix {
                Some(prefix) => prefix.value() + &unprefixed(),
                None if item.has("prefix") => format!("{}_{}", enum_name.to_shouty_snake_case(), unprefixed()),
                None => names::value_name(enum_name, &variant),
            }
        };
        Self {
            ident: variant.ident.clone(),
            number: number.unwrap_or(Number { value: i64::MAX, span: variant.span() }),
            name: options.name.as_ref().map_or_else(own, syn::LitStr::value),
            about: About::parse(&variant.attrs),
            options,
        }
    }

    /// Whether its number was understood.
    pub(crate) fn is_sound(&self) -> bool {
        self.number.value != i64::MAX
    }
}
