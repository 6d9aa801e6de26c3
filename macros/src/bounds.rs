//! The generics of generated impls. Bounds go on type parameters, never on field types, which may be recursive.

use crate::expand::encoding;
use crate::guess::{self, Guess};
use crate::model::{Field, Item, Role};
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Generics, Ident, Lifetime, Type, parse_quote};

/// What an impl does with the fields.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Level {
    Encode,
    Decode,
}

/// The paths' first names and the lifetimes in some syntax.
#[derive(Default)]
pub(crate) struct Mentions {
    names: Vec<Ident>,
    pub(crate) lifetimes: Vec<Lifetime>,
}

impl Mentions {
    pub(crate) fn of(ty: &Type) -> Self {
        let mut this = Self::default();
        this.visit_type(ty);
        this
    }

    pub(crate) fn has(&self, name: &Ident) -> bool {
        self.names.contains(name)
    }

    fn parameters<'a>(&self, generics: &'a Generics) -> Vec<&'a Ident> {
        generics.type_params().map(|parameter| &parameter.ident).filter(|ident| self.has(ident)).collect()
    }
}

impl Visit<'_> for Mentions {
    fn visit_path(&mut self, path: &syn::Path) {
        self.names.extend(path.segments.first().map(|segment| segment.ident.clone()));
        visit::visit_path(self, path);
    }

    fn visit_lifetime(&mut self, lifetime: &Lifetime) {
        self.lifetimes.push(lifetime.clone());
    }
}

/// The item's generics with the bounds that `level` needs. Decoding adds the lifetime `'__de`.
pub(crate) fn generics(item: &Item, level: Level) -> Generics {
    let mut generics = item.input.generics.clone();
    if generics.type_params().next().is_some() {
        let predicates: Vec<_> = item.fields.iter().flat_map(|field| predicates(field, item, level)).collect();
        generics
            .make_where_clause()
            .predicates
            .extend(predicates.iter().map(|p| -> syn::WherePredicate { parse_quote!(#p) }));
    }
    if level == Level::Decode {
        let decoded = item.fields.iter().filter(|field| field.role != Role::Skip);
        let used: Vec<_> = decoded.flat_map(|field| Mentions::of(&field.ty()).lifetimes).collect();
        let outlived =
            item.input.generics.lifetimes().map(|param| &param.lifetime).filter(|lifetime| used.contains(lifetime));
        generics.params.insert(0, parse_quote!('__de: #(#outlived +)*));
    }
    generics
}

/// The type parameters that the fields give a protobuf type to, each with its encoding.
pub(crate) fn arguments(item: &Item) -> Vec<(Type, TokenStream)> {
    let all: Vec<_> = item.fields.iter().flat_map(|field| values(field, item)).collect();
    let first = |ident| all.iter().find(|(ty, _)| Mentions::of(ty).has(ident)).cloned();
    item.input.generics.type_params().filter_map(|parameter| first(&parameter.ident)).collect()
}

/// The types in `field` that must be values, each with its encoding.
fn values(field: &Field, item: &Item) -> Vec<(Type, TokenStream)> {
    let (ty, generics) = (field.ty(), &item.input.generics);
    let leaves = match (field.role, guess::shape(&ty)) {
        (Role::Skip | Role::Unknown, _) => vec![],
        (_, Guess::Bare) => vec![(&ty, encoding::of_value(field))],
        (_, Guess::Optional(inner) | Guess::List(inner) | Guess::Slice(inner)) => {
            vec![(inner, encoding::of_value(field))]
        }
        (_, Guess::Map { key, value, .. }) => vec![(key, encoding::of_key(field)), (value, encoding::of_value(field))],
    };
    let mut found = Vec::new();
    for (leaf, encoding) in leaves {
        let leaf = if field.has("with") { leaf } else { guess::pointee(leaf) };
        let parameters = Mentions::of(leaf).parameters(generics);
        let is_parameter = matches!(leaf, Type::Path(path) if path.qself.is_some() || parameters.contains(&&path.path.segments[0].ident));
        if is_parameter || field.has("with") || guess::parts(leaf).0 == "Open" {
            found.extend((!parameters.is_empty() && field.role != Role::Oneof).then(|| (leaf.clone(), encoding)));
        } else {
            found.extend(parameters.iter().map(|parameter| (parse_quote!(#parameter), quote!(__p::Unmarked))));
        }
    }
    found
}

fn predicates(field: &Field, item: &Item, level: Level) -> Vec<TokenStream> {
    let (ty, generics) = (field.ty(), &item.input.generics);
    let is_generic = |ty: &Type| !Mentions::of(ty).parameters(generics).is_empty();
    let bound = |(ty, encoding): (Type, TokenStream)| match level {
        Level::Encode => quote!(#ty: __p::Parameter<#encoding>),
        Level::Decode => quote!(#ty: __p::DecodeParameter<'__de, #encoding>),
    };
    let mut all: Vec<_> = values(field, item).into_iter().map(bound).collect();
    if field.role == Role::Skip {
        all.extend(is_generic(&ty).then(|| quote!(#ty: ::core::default::Default)));
    } else if let Guess::Map { key, hasher, name, .. } = guess::shape(&ty) {
        let (encoding, sorted) = (encoding::of_key(field), name == "BTreeMap" || name == "MapRef");
        let order = if sorted { quote!(::core::cmp::Ord) } else { quote!(::core::cmp::Eq + ::core::hash::Hash) };
        all.extend(is_generic(key).then(|| quote!(#key: __p::MapKey<#encoding> + #order)));
        let hasher = hasher.filter(|hasher| is_generic(hasher));
        all.extend(hasher.map(|hasher| quote!(#hasher: ::core::hash::BuildHasher + ::core::default::Default)));
    }
    all
}
