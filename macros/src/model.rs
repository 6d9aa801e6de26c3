//! The model of a derive's input. Building it reports what cannot be parsed, and `valid` checks the rest.

use crate::attr::{About, FieldOptions, LONG, Number, TypeOptions, ValueOptions};
use crate::errors::Errors;
use crate::tokens::{SpellSelf, visibility};
use crate::{guess, names};
use heck::ToShoutySnakeCase;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use std::cell::OnceCell;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Data, DeriveInput, Fields, Ident, Member, Type, Variant, Visibility, parse_quote};

/// A type with a derive on it, or one of its variants that has fields of its own and so is a message too.
pub(crate) struct Item<'a> {
    pub(crate) input: &'a DeriveInput,
    /// The type's name with its generic arguments.
    pub(crate) ty: Type,
    pub(crate) vis: Visibility,
    pub(crate) options: TypeOptions,
    pub(crate) about: About,
    pub(crate) package: String,
    /// Its name in protobuf, within the package.
    pub(crate) name: String,
    /// A struct's fields or an enum's variants, as they are declared.
    pub(crate) fields: Vec<Field>,
    /// The variants that have fields of their own.
    pub(crate) variants: Vec<Item<'a>>,
    /// The name and the number of the variant, if it is one.
    pub(crate) variant: Option<(Ident, u32)>,
    /// The generic types in its fields that have a bound of their own, as text. `bounds` finds them.
    pub(crate) holders: Vec<String>,
    /// Whether the type uses `#[tagwire(..)]`, and so leaves `#[field]` and `#[value]` to other derives.
    is_long: bool,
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
    /// With `Self` spelt out. `None` for a unit variant. For a variant with fields of its own, it is the enum.
    pub(crate) value: Option<Type>,
    /// Whether it is a variant with fields of its own.
    pub(crate) has_fields: bool,
    /// `<Type as Trait>`, and its span, once `encoding` has worked that out.
    pub(crate) as_trait: OnceCell<(Span, TokenStream)>,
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

/// The attributes of a type, of its variants and of all their fields.
pub(crate) fn all_attributes(input: &DeriveInput) -> impl Iterator<Item = &Attribute> {
    let (variants, fields): (Vec<_>, Vec<_>) = match &input.data {
        Data::Struct(data) => (Vec::new(), data.fields.iter().collect()),
        Data::Enum(data) => {
            (data.variants.iter().collect(), data.variants.iter().flat_map(|variant| &variant.fields).collect())
        }
        Data::Union(_) => Default::default(),
    };
    let inner = variants
        .into_iter()
        .flat_map(|variant| &variant.attrs)
        .chain(fields.into_iter().flat_map(|field| &field.attrs));
    input.attrs.iter().chain(inner)
}

impl<'a> Item<'a> {
    /// The type alone, with the options in `#[attribute]`.
    pub(crate) fn new(input: &'a DeriveInput, attribute: &str, errors: &mut Errors) -> Self {
        let options = TypeOptions::parse(&input.attrs, attribute, errors);
        let (ident, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
        let rust_name = ident.unraw().to_string();
        let own_name = if attribute == "extension" { names::variant_stem(&rust_name) } else { rust_name };
        Self {
            input,
            ty: parse_quote!(#ident #arguments),
            vis: visibility(&input.vis),
            about: About::parse(&input.attrs),
            package: options.package.as_ref().map(syn::LitStr::value).unwrap_or_default(),
            name: options.name.as_ref().map_or(own_name, syn::LitStr::value),
            options,
            fields: Vec::new(),
            variants: Vec::new(),
            variant: None,
            holders: Vec::new(),
            is_long: all_attributes(input).any(|attribute| attribute.path().is_ident(LONG)),
        }
    }

    /// Adds the fields of a struct, or the variants of an enum.
    pub(crate) fn with_fields(mut self, errors: &mut Errors) -> Option<Self> {
        match &self.input.data {
            Data::Struct(data) => self.add_fields(&data.fields, errors),
            Data::Enum(data) => data.variants.iter().for_each(|variant| self.add_variant(variant, errors)),
            Data::Union(data) => {
                errors.on(data.union_token, "a union cannot be a message; use a struct or an enum");
                return None;
            }
        }
        Some(self)
    }

    /// Those of `attributes` that are ours, if `short` is their short spelling.
    fn ours(&self, attributes: &[Attribute], short: &str) -> Vec<Attribute> {
        let name = if self.is_long { LONG } else { short };
        attributes.iter().filter(|attribute| attribute.path().is_ident(name)).cloned().collect()
    }

    fn add_fields(&mut self, fields: &Fields, errors: &mut Errors) {
        for (field, member) in fields.iter().zip(fields.members()) {
            if let Some((_, value)) = &field.default {
                errors.on(value, "decoding ignores this value; for a default, write `#[field(N, default = ..)]`");
            }
            let mut made = self.field(member, Some(&field.ty), &field.vis, &field.attrs, errors);
            if guess::parts(&field.ty).0 == "PhantomData" && self.ours(&field.attrs, "field").is_empty() {
                made.role = Role::Skip;
            }
            self.fields.push(made);
        }
    }

    fn add_variant(&mut self, variant: &Variant, errors: &mut Errors) {
        let first = variant.fields.iter().next();
        let has_fields = match &variant.fields {
            Fields::Unit => false,
            Fields::Unnamed(list) => list.unnamed.len() != 1 || !self.ours(&list.unnamed[0].attrs, "field").is_empty(),
            Fields::Named(_) => true,
        };
        let value = if has_fields { Some(&self.ty) } else { first.map(|field| &field.ty) };
        let mut field = self.field(variant.ident.clone().into(), value, &self.input.vis, &variant.attrs, errors);
        // A skipped variant's fields are not in the model, so `redact` on one of them hides them all.
        if field.role == Role::Skip {
            for inner in &variant.fields {
                let keys = FieldOptions::parse(&self.ours(&inner.attrs, "field"), errors).keys;
                field.options.keys.0.extend(keys.get("redact").cloned());
            }
        }
        if has_fields && field.role == Role::Numbered {
            let own: Vec<_> =
                variant.attrs.iter().filter(|attribute| attribute.path().is_ident("message")).cloned().collect();
            let mut item = Self {
                input: self.input,
                ty: self.ty.clone(),
                vis: self.vis.clone(),
                options: TypeOptions::parse(&own, "message", errors),
                about: About::parse(&variant.attrs),
                package: String::new(),
                name: variant.ident.unraw().to_string(),
                fields: Vec::new(),
                variants: Vec::new(),
                variant: Some((variant.ident.clone(), field.number())),
                holders: Vec::new(),
                is_long: self.is_long,
            };
            item.add_fields(&variant.fields, errors);
            self.variants.push(item);
        }
        self.fields.push(Field { has_fields, ..field });
    }

    fn field(
        &self,
        member: Member,
        value: Option<&Type>,
        vis: &Visibility,
        attributes: &[Attribute],
        errors: &mut Errors,
    ) -> Field {
        let before = errors.count();
        let mut options = FieldOptions::parse(&self.ours(attributes, "field"), errors);
        let own = match &member {
            Member::Named(ident) if self.is_enum() => names::variant_stem(&ident.to_string()),
            Member::Named(ident) => names::stem(&ident.to_string()).to_owned(),
            Member::Unnamed(index) => {
                let numbered = || format!("field_{}", options.number.map_or(index.index.into(), |number| number.value));
                options.name.as_ref().map_or_else(numbered, syn::LitStr::value)
            }
        };
        let (mut value, mut spell) = (value.cloned(), SpellSelf(&self.ty));
        value.iter_mut().chain(&mut options.with).chain(&mut options.key_with).for_each(|ty| spell.visit_type_mut(ty));
        options.default.iter_mut().chain(&mut options.skip).for_each(|value| spell.visit_expr_mut(value));
        let roles = [("skip", Role::Skip), ("unknown", Role::Unknown), ("oneof", Role::Oneof)];
        let role = roles.into_iter().find(|(key, _)| options.keys.has(key)).map_or(Role::Numbered, |(_, role)| role);
        Field {
            member,
            value,
            has_fields: false,
            as_trait: OnceCell::new(),
            vis: visibility(vis),
            role: if errors.count() > before { Role::Broken } else { role },
            about: About::parse(attributes),
            name: options.name.as_ref().map_or(own.clone(), syn::LitStr::value),
            stem: options.accessor.as_ref().map_or(own, |accessor| accessor.unraw().to_string()),
            position: self.fields.len() as u32,
            options,
        }
    }

    /// Whether its [`fields`](Self::fields) are variants.
    pub(crate) fn is_enum(&self) -> bool {
        matches!(self.input.data, Data::Enum(_)) && self.variant.is_none()
    }

    pub(crate) fn is_packed(&self) -> bool {
        let mut lists = self.input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
        lists.any(|attribute| attribute.meta.to_token_stream().to_string().contains("packed"))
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

    /// The message that the variant `field` is, if it has fields of its own.
    pub(crate) fn variant(&self, field: &Field) -> Option<&Self> {
        let Member::Named(name) = &field.member else { return None };
        self.variants.iter().find(|item| item.variant.as_ref().is_some_and(|(own, _)| own == name))
    }

    /// Its fields and those of its variants, each with the item that it is in. The variants that stand for their
    /// fields, or are skipped, are left out.
    pub(crate) fn all_fields(&self) -> impl Iterator<Item = (&Self, &Field)> {
        let all = [self]
            .into_iter()
            .chain(&self.variants)
            .flat_map(|item| item.fields.iter().map(move |field| (item, field)));
        all.filter(|(item, field)| !(field.has_fields || item.is_enum() && field.role == Role::Skip))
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

    /// Whether its type is an `Option`, as far as the tokens tell.
    pub(crate) fn is_optional(&self) -> bool {
        self.has("optional")
            || self.value.as_ref().is_some_and(|ty| matches!(guess::shape(ty), guess::Guess::Optional(_)))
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

/// A variant of an enumeration.
pub(crate) struct EnumValue {
    pub(crate) ident: Ident,
    pub(crate) number: Number,
    pub(crate) name: String,
    pub(crate) options: ValueOptions,
    pub(crate) about: About,
}

impl EnumValue {
    /// `next` is the number that Rust gives the variant if none is written.
    pub(crate) fn new(variant: &Variant, item: &Item, next: i64, errors: &mut Errors) -> Self {
        let options = ValueOptions::parse(&item.ours(&variant.attrs, "value"), errors);
        let written = variant.discriminant.as_ref().map(|(_, value)| syn::parse2::<Number>(value.to_token_stream()));
        let number = written.and_then(Result::ok).filter(|number| i32::try_from(number.value).is_ok());
        if !matches!(variant.fields, Fields::Unit) {
            errors.on(
                &variant.fields,
                "an enumeration's variants hold no data; for variants that do, derive `Oneof` or `Message`",
            );
        } else if number.is_none() {
            let ident = &variant.ident;
            errors
                .on(variant, format_args!("write the value's number as a literal that fits `i32`: `{ident} = {next}`"));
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
