//! Guesses what a field's type is from its tokens. A guess only chooses convenience methods and bounds: a wrong one
//! never changes the bytes, which the compiler decides from the real type.

use syn::{GenericArgument, PathArguments, Type};

pub(crate) enum Guess<'a> {
    Bare,
    Optional(&'a Type),
    List(&'a Type),
    /// `&[T]`.
    Slice(&'a Type),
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
    if let Type::Reference(reference) = peel(ty)
        && let Type::Slice(slice) = peel(&reference.elem)
        && !is_byte(&slice.elem)
    {
        return Guess::Slice(&slice.elem);
    }
    let (name, arguments) = parts(ty);
    match (&*name, &*arguments) {
        ("Option", [inner]) => Guess::Optional(inner),
        ("Vec", [item]) if !is_byte(item) => Guess::List(item),
        ("BTreeMap" | "HashMap" | "IndexMap" | "MapRef", [key, value, rest @ ..]) => {
            Guess::Map { key, value, hasher: rest.first().copied(), name }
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
        (_, (name, arguments)) if matches!(&*name, "Box" | "Arc") && arguments.len() == 1 => pointee(arguments[0]),
        (ty, _) => ty,
    }
}

/// Whether the type is a value whatever surrounds it: a number, a `bool` or a `String`.
pub(crate) fn is_basic(ty: &Type) -> bool {
    is_number(ty) || parts(ty).0 == "String"
}

/// Whether the type is a number or a `bool`. At the end of a path, such a name may be any type's.
pub(crate) fn is_number(ty: &Type) -> bool {
    let is_one_name = matches!(peel(ty), Type::Path(path) if path.qself.is_none() && path.path.get_ident().is_some());
    is_one_name && matches!(&*parts(ty).0, "bool" | "i32" | "i64" | "u32" | "u64" | "f32" | "f64")
}

/// Whether the type is plainly not a message.
pub(crate) fn is_scalar(ty: &Type) -> bool {
    const SCALARS: &str = "bool i32 i64 u32 u64 f32 f64 str String Cow Vec Bytes SharedStr CompactString Open";
    let (ty, (name, _)) = (pointee(ty), parts(pointee(ty)));
    matches!(ty, Type::Array(_) | Type::Slice(_)) || SCALARS.split(' ').any(|scalar| scalar == name)
}
