//! Guesses what a field's type is from its tokens. A guess chooses accessors, bounds, empty values, the words of an error
//! and the variant that is an enum's placeholder. A wrong one may fail to compile, but the bytes come from the real type.

use syn::visit::{self, Visit};
use syn::{GenericArgument, PathArguments, Type};

pub(crate) enum Guess<'a> {
    Bare,
    Optional(&'a Type),
    List(&'a Type),
    /// `&[T]`, `[T; N]`, or a pointer to `[T]`.
    Slice(&'a Type),
    /// A set, a `VecDeque` or another list that can only be appended to.
    Collection {
        item: &'a Type,
        hasher: Option<&'a Type>,
        name: String,
    },
    Map {
        key: &'a Type,
        value: &'a Type,
        hasher: Option<&'a Type>,
        name: String,
    },
}

/// Looks through the invisible groups that `macro_rules!` leaves, and parentheses.
pub(crate) fn peel(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => peel(&group.elem),
        Type::Paren(paren) => peel(&paren.elem),
        _ => ty,
    }
}

/// The last name of a path, and its type arguments.
pub(crate) fn parts(ty: &Type) -> (String, Vec<&Type>) {
    let Some(last) = (if let Type::Path(path) = peel(ty) { path.path.segments.last() } else { None }) else {
        return Default::default();
    };
    let arguments = match &last.arguments {
        PathArguments::AngleBracketed(list) => list
            .args
            .iter()
            .filter_map(|arg| if let GenericArgument::Type(ty) = arg { Some(ty) } else { None })
            .collect(),
        _ => Vec::new(),
    };
    (last.ident.to_string(), arguments)
}

pub(crate) fn shape(ty: &Type) -> Guess<'_> {
    let is_byte = |ty| parts(ty).0 == "u8";
    if let (_, Type::Slice(syn::TypeSlice { elem, .. })) | (Type::Array(syn::TypeArray { elem, .. }), _) =
        (peel(ty), pointee(ty))
        && !is_byte(elem)
    {
        return Guess::Slice(elem);
    }
    let (name, arguments) = parts(ty);
    match (&*name, &*arguments) {
        ("Option", [inner]) => Guess::Optional(inner),
        ("Vec", [item]) if !is_byte(item) => Guess::List(item),
        ("BTreeMap" | "HashMap" | "IndexMap" | "MapRef", [key, value, rest @ ..]) => {
            Guess::Map { key, value, hasher: rest.first().copied(), name }
        }
        ("HashSet" | "BTreeSet" | "IndexSet" | "VecDeque" | "LinkedList", [item, rest @ ..]) => {
            Guess::Collection { item, hasher: rest.first().copied(), name }
        }
        ("SmallVec", [Type::Array(array)]) if !is_byte(&array.elem) => {
            Guess::Collection { item: &array.elem, hasher: None, name }
        }
        _ => Guess::Bare,
    }
}

pub(crate) fn is_reference(ty: &Type) -> bool {
    matches!(peel(ty), Type::Reference(_))
}

/// What a `Box` holds, or else the type itself.
pub(crate) fn unboxed(ty: &Type) -> &Type {
    match parts(ty) {
        (name, arguments) if name == "Box" && arguments.len() == 1 => arguments[0],
        _ => ty,
    }
}

/// What any number of pointers lead to.
pub(crate) fn pointee(ty: &Type) -> &Type {
    match (peel(ty), parts(ty)) {
        (Type::Reference(reference), _) => pointee(&reference.elem),
        (_, (name, arguments)) if matches!(&*name, "Box" | "Arc" | "Rc") && arguments.len() == 1 => {
            pointee(arguments[0])
        }
        (ty, _) => ty,
    }
}

/// Whether the type is a number, or a list or an `Option` of numbers.
pub(crate) fn has_only_numbers(ty: &Type) -> bool {
    match parts(ty) {
        (name, arguments) if matches!(&*name, "Option" | "Vec") && arguments.len() == 1 => {
            has_only_numbers(arguments[0])
        }
        _ => is_number(ty),
    }
}

/// Whether the type is written as the prelude's `String` is.
pub(crate) fn is_string(ty: &Type) -> bool {
    matches!(peel(ty), Type::Path(path) if path.qself.is_none() && path.path.is_ident("String"))
}

const NUMBERS: [&str; 16] = [
    "bool", "char", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize", "f32",
    "f64",
];

/// The name of the type, if it is a number or a `bool`. At the end of a path, such a name may be any type's.
pub(crate) fn number(ty: &Type) -> Option<String> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = peel(ty) else { return None };
    path.get_ident().map(ToString::to_string).filter(|own| NUMBERS.contains(&&**own))
}

pub(crate) fn is_number(ty: &Type) -> bool {
    number(ty).is_some()
}

/// Whether the type is plainly not a message.
pub(crate) fn is_scalar(ty: &Type) -> bool {
    const SCALARS: [&str; 8] = ["str", "String", "Cow", "Vec", "Bytes", "SharedStr", "CompactString", "Open"];
    let (ty, (name, _)) = (pointee(ty), parts(pointee(ty)));
    matches!(ty, Type::Array(_) | Type::Slice(_)) || NUMBERS.contains(&&*name) || SCALARS.contains(&&*name)
}

/// The first thing that `find` makes of the type, or of a type in it.
pub(crate) fn find<T>(ty: &Type, find: impl Fn(&Type) -> Option<T>) -> Option<T> {
    struct Search<F, T>(F, Option<T>);
    impl<F: Fn(&Type) -> Option<T>, T> Visit<'_> for Search<F, T> {
        fn visit_type(&mut self, ty: &Type) {
            self.1 = self.1.take().or_else(|| self.0(ty));
            visit::visit_type(self, ty);
        }
    }
    let mut search = Search(find, None);
    search.visit_type(ty);
    search.1
}

/// Whether the type is or holds a `Cow<'static, _>`.
pub(crate) fn holds_static_cow(ty: &Type) -> bool {
    find(ty, |ty| is_static_cow(ty).then_some(())).is_some()
}

fn is_static_cow(ty: &Type) -> bool {
    let Type::Path(path) = ty else { return false };
    path.path.segments.last().is_some_and(|last| match &last.arguments {
        PathArguments::AngleBracketed(list) if last.ident == "Cow" => {
            matches!(list.args.first(), Some(GenericArgument::Lifetime(lifetime)) if lifetime.ident == "static")
        }
        _ => false,
    })
}
