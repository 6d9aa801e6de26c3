//! The generics of generated impls. Bounds go on type parameters, and not on field types, which may be recursive.

use crate::encoding::{self, is_parameter};
use crate::guess::{self, Guess};
use crate::model::{Field, Item, Role};
use crate::tokens::Mentions;
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Ident, PathArguments, Type, WherePredicate, parse_quote};

/// What an impl does with the fields.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Level {
    Encode,
    Decode,
}

/// The item's generics with the bounds that `level` needs. Decoding adds the lifetime `'__de`.
pub(crate) fn generics(item: &Item, level: Level) -> Generics {
    let mut generics = item.input.generics.clone();
    if item.has("bound") {
        let mut written = item.options.bound.clone();
        written
            .iter_mut()
            .filter(|_| level == Level::Decode)
            .for_each(|one| ForDecoding.visit_where_predicate_mut(one));
        generics.make_where_clause().predicates.extend(written);
    } else if generics.type_params().next().is_some() {
        let Needs { values, others, .. } = Needs::of(item);
        let values = values.into_iter().map(|Bounded { ty, encoding, .. }| match level {
            Level::Encode => quote!(#ty: __p::FieldType<#encoding>),
            Level::Decode => quote!(#ty: __p::DecodeFieldType<'__de, #encoding>),
        });
        let all = values.chain(others).map(|predicate| -> WherePredicate { parse_quote!(#predicate) });
        generics.make_where_clause().predicates.extend(all);
    }
    if level == Level::Decode {
        let decoded = item.all_fields().filter(|(_, field)| field.role != Role::Skip);
        let used: Vec<_> = decoded.flat_map(|(_, field)| Mentions::of(&field.ty()).lifetimes).collect();
        let outlived =
            item.input.generics.lifetimes().map(|param| &param.lifetime).filter(|lifetime| used.contains(lifetime));
        generics.params.insert(0, parse_quote!('__de: #(#outlived +)*));
    }
    generics
}

/// Turns each `FieldType` in a `bound` into `DecodeFieldType`.
struct ForDecoding;

impl VisitMut for ForDecoding {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        match path.segments.last() {
            Some(last) if last.ident == "FieldType" && matches!(last.arguments, PathArguments::None) => {
                *path = parse_quote!(__p::DecodeFieldType<'__de>);
            }
            _ => visit_mut::visit_path_mut(self, path),
        }
    }
}

/// For each type parameter that the fields give a protobuf type to, the expression for that type.
pub(crate) fn arguments(item: &Item) -> Vec<TokenStream> {
    let values = Needs::of(item).values;
    let is_bounded = |ident: &Ident| {
        item.options.bound.iter().any(|predicate| match predicate {
            WherePredicate::Type(on) => {
                Mentions::of(&on.bounded_ty).has(ident) && quote!(#on).to_string().contains("FieldType")
            }
            _ => false,
        })
    };
    let parameters = item.input.generics.type_params().map(|parameter| &parameter.ident);
    let first = |ident| values.iter().find(|value| Mentions::of(&value.ty).has(ident));
    let each = parameters.filter(|ident| !item.has("bound") || is_bounded(ident)).filter_map(first);
    each.map(|Bounded { ty, encoding, is_holder }| match is_holder {
        true => quote!(__p::argument_of::<#ty, #encoding>()),
        false => quote!(__p::Some(__p::kind_of::<#ty, #encoding>())),
    })
    .collect()
}

/// Tells the item and its variants which generic types have a bound of their own.
pub(crate) fn find_holders(item: &mut Item) {
    if item.input.generics.type_params().next().is_some() {
        let holders = Needs::of(item).values.into_iter().filter(|value| value.is_holder);
        item.holders = holders.map(|Bounded { ty, .. }| quote!(#ty).to_string()).collect();
        item.variants.iter_mut().for_each(|variant| variant.holders.clone_from(&item.holders));
    }
}

/// A generic type that must be a protobuf value.
struct Bounded {
    ty: Type,
    encoding: TokenStream,
    /// Whether it is another generic type, which alone knows what it needs of its argument.
    is_holder: bool,
}

/// What the fields need of the type parameters.
struct Needs<'a> {
    item: &'a Item<'a>,
    values: Vec<Bounded>,
    others: Vec<TokenStream>,
}

impl<'a> Needs<'a> {
    fn of(item: &'a Item<'a>) -> Self {
        let mut this = Self { item, values: Vec::new(), others: Vec::new() };
        for (_, field) in item.all_fields() {
            this.field(field);
        }
        // If a parameter is in one holder and nowhere else, no circle of types can make that bound depend on itself.
        let text = |value: &Bounded| {
            let ty = &value.ty;
            quote!(#ty).to_string()
        };
        let is_alone = |value: &Bounded| {
            let parameters = this.parameters(&value.ty);
            let shares = |other: &&Bounded| this.parameters(&other.ty).iter().any(|ident| parameters.contains(ident));
            !item.has("bound") && this.values.iter().filter(shares).all(|other| text(other) == text(value))
        };
        let alone: Vec<_> = this.values.iter().map(|value| !value.is_holder || is_alone(value)).collect();
        for (value, is_alone) in std::mem::take(&mut this.values).into_iter().zip(alone) {
            if is_alone { this.values.push(value) } else { this.each_parameter(&value.ty) }
        }
        this
    }

    fn parameters(&self, ty: &Type) -> Vec<&'a Ident> {
        Mentions::of(ty).parameters(&self.item.input.generics)
    }

    fn each_parameter(&mut self, ty: &Type) {
        for parameter in self.parameters(ty) {
            self.value(&parse_quote!(#parameter), &quote!(__p::Unmarked));
        }
    }

    fn value(&mut self, ty: &Type, encoding: &TokenStream) {
        if !self.parameters(ty).is_empty() {
            self.values.push(Bounded { ty: ty.clone(), encoding: encoding.clone(), is_holder: false });
        }
    }

    fn other(&mut self, ty: &Type, bound: TokenStream) {
        if !self.parameters(ty).is_empty() {
            self.others.push(quote!(#ty: #bound));
        }
    }

    fn field(&mut self, field: &Field) {
        let (ty, encoding) = (field.ty(), encoding::of_value(field));
        match field.role {
            Role::Skip if field.options.skip.is_none() => self.other(&ty, quote!(::core::default::Default)),
            Role::Skip | Role::Unknown | Role::Broken => {}
            Role::Oneof => self.each_parameter(&ty),
            Role::Numbered => {
                let is_whole =
                    matches!(guess::peel(&ty), Type::Array(_) | Type::Reference(_)) || guess::parts(&ty).0 == "Vec";
                let is_variant = self.item.is_enum() && self.item.fields.iter().any(|own| std::ptr::eq(own, field));
                self.shape(&ty, field, &encoding, is_whole && !is_variant);
                if field.has("default") && !is_variant && !field.is_optional() {
                    self.other(&ty, quote!(__p::AsValue<#encoding, Codec: __p::EncodeValue<#ty, Kind: __p::IsBare>>));
                    if field.options.default.is_none() {
                        self.other(&ty, quote!(::core::default::Default));
                    }
                }
            }
        }
    }

    /// Adds what `ty`, which is in `field`, needs. `holds_bytes` says that it is a list which may be one of `u8`.
    fn shape(&mut self, ty: &Type, field: &Field, encoding: &TokenStream, holds_bytes: bool) {
        let is_adapted = field.has("with");
        let inside = |this: &mut Self, inner: &Type| match is_adapted {
            true => this.value(inner, encoding),
            false => this.shape(inner, field, encoding, false),
        };
        match guess::shape(ty) {
            _ if self.parameters(ty).is_empty() => {}
            Guess::Optional(inner) => inside(self, inner),
            Guess::List(item) | Guess::Slice(item) => {
                inside(self, item);
                if !holds_bytes {
                    self.not_byte(item, encoding);
                }
            }
            Guess::Collection { item, hasher, name } if !is_adapted => {
                inside(self, item);
                if name.ends_with("Set") { self.key(item, hasher, &name) } else { self.not_byte(item, encoding) }
            }
            Guess::Map { key, value, hasher, name } => {
                match field.has("key_with") {
                    true => self.value(key, &encoding::of_key(field)),
                    false => self.leaf(key, field, &encoding::of_key(field)),
                }
                self.key(key, hasher, &name);
                inside(self, value);
            }
            _ if is_adapted => self.value(ty, encoding),
            _ => self.leaf(ty, field, encoding),
        }
    }

    fn leaf(&mut self, ty: &Type, field: &Field, encoding: &TokenStream) {
        let (leaf, generics) = (guess::pointee(ty), &self.item.input.generics);
        let (name, arguments) = guess::parts(leaf);
        match (leaf, &*name, &*arguments) {
            _ if is_parameter(leaf, generics) || name == "Open" => self.value(leaf, encoding),
            (Type::Tuple(tuple), ..) => tuple.elems.iter().for_each(|one| self.shape(one, field, encoding, false)),
            (_, "Result" | "Range" | "RangeInclusive", _) => {
                arguments.iter().for_each(|one| self.shape(one, field, encoding, false))
            }
            _ if !std::ptr::eq(leaf, guess::peel(ty)) => self.shape(leaf, field, encoding, false),
            (_, _, [only])
                if is_parameter(only, generics)
                    && self.item.input.ident != name
                    && Mentions::of(leaf).lifetimes.is_empty() =>
            {
                self.values.push(Bounded { ty: leaf.clone(), encoding: encoding.clone(), is_holder: true });
            }
            _ if self.item.input.ident == name => {}
            _ => self.each_parameter(leaf),
        }
    }

    fn not_byte(&mut self, item: &Type, encoding: &TokenStream) {
        if is_parameter(item, &self.item.input.generics) {
            self.other(item, quote!(__p::AsValue<#encoding, Codec: __p::EncodeValue<#item, Kind: __p::NotByte>>));
        }
    }

    /// Adds what the map or the set `name` needs of its keys and its hasher.
    fn key(&mut self, key: &Type, hasher: Option<&Type>, name: &str) {
        let is_sorted = name.starts_with("BTree") || name == "MapRef";
        self.other(
            key,
            if is_sorted { quote!(::core::cmp::Ord) } else { quote!(::core::cmp::Eq + ::core::hash::Hash) },
        );
        if let Some(hasher) = hasher {
            self.other(hasher, quote!(::core::hash::BuildHasher + ::core::default::Default));
        }
    }
}
