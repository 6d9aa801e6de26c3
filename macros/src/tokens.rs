//! Small pieces of syntax that every part of an expansion needs.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprPath, Generics, Lifetime, Type, Visibility, parse_quote};

/// The macro's own span, shown at `place`: errors point at the user's code, and lints know that it is generated.
pub(crate) fn shown_at(place: Span) -> Span {
    Span::call_site().located_at(place)
}

/// An identifier for a generated item, raw if it has to be.
pub(crate) fn ident(name: &str, place: Span) -> Ident {
    let is_keyword = !name.contains('_') && (name == "gen" || syn::parse_str::<Ident>(name).is_err());
    if is_keyword { Ident::new_raw(name, shown_at(place)) } else { Ident::new(name, shown_at(place)) }
}

/// The same visibility in the macro's own span. An item that starts with the user's token would count as the user's
/// dead code.
pub(crate) fn visibility(written: &Visibility) -> Visibility {
    let mut copy = written.clone();
    if let Visibility::Public(token) | Visibility::Restricted(syn::VisRestricted { pub_token: token, .. }) = &mut copy {
        token.span = shown_at(token.span);
    }
    copy
}

/// `ty` with `'static` for each lifetime.
pub(crate) fn with_static(mut ty: Type) -> Type {
    struct Static;
    impl VisitMut for Static {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            *lifetime = Lifetime::new("'static", Span::call_site());
        }
    }
    Static.visit_type_mut(&mut ty);
    ty
}

/// The body of what is never run, because an error was reported.
pub(crate) fn unreachable() -> TokenStream {
    quote!(__p::unexpanded())
}

/// Replaces `Self`, which would mean something else inside a builder.
pub(crate) struct SpellSelf<'a>(pub(crate) &'a Type);

impl VisitMut for SpellSelf<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(path) if path.qself.is_none() && path.path.is_ident("Self") => *ty = self.0.clone(),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_expr_path_mut(&mut self, path: &mut ExprPath) {
        let mut segments = path.path.segments.iter();
        if path.qself.is_none() && segments.len() > 1 && segments.next().is_some_and(|first| first.ident == "Self") {
            let ty = self.0;
            *path = parse_quote!(<#ty>::#(#segments)::*);
        }
        visit_mut::visit_expr_path_mut(self, path);
    }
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

    pub(crate) fn add(&mut self, expression: &Expr) {
        self.visit_expr(expression);
    }

    pub(crate) fn has<Name: ?Sized>(&self, name: &Name) -> bool
    where
        Ident: PartialEq<Name>,
    {
        self.names.iter().any(|own| own == name)
    }

    /// Those of the type parameters in `generics` that it has.
    pub(crate) fn parameters<'a>(&self, generics: &'a Generics) -> Vec<&'a Ident> {
        generics.type_params().map(|parameter| &parameter.ident).filter(|ident| self.has(*ident)).collect()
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
