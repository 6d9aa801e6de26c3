//! What the handles of messages, enums and services share: names, docs, identity, and following links.

use alloc::{borrow::Cow, string::String};

use super::def::{Children, EnumDef, Header, KindDef, Link, MessageDef, Origin};
use super::{DescriptorPool, EnumDescriptor, ExtensionDescriptor, Kind, MessageDescriptor};

/// The pool that a handle came from, if any.
pub(crate) type Source<'p> = Option<&'p DescriptorPool>;

fn owner(pool: Source<'_>) -> &DescriptorPool {
    pool.expect("only a pool's descriptors have loaded links")
}

impl Link<MessageDef> {
    #[inline]
    pub(crate) fn resolve(self, pool: Source<'_>) -> MessageDescriptor<'_> {
        match self {
            Self::Static(def) => MessageDescriptor::from_def(def()),
            Self::Loaded(index) => owner(pool).message_at(index),
        }
    }
}

impl KindDef {
    #[inline]
    pub(crate) fn resolve(self, pool: Source<'_>) -> Kind<'_> {
        match self {
            Self::Scalar(scalar) => Kind::Scalar(scalar),
            Self::Enum(Link::<EnumDef>::Static(def)) => Kind::Enum(EnumDescriptor::from_def(def())),
            Self::Enum(Link::Loaded(index)) => Kind::Enum(owner(pool).enum_at(index)),
            Self::Message(link) | Self::Group(link) => Kind::Message(link.resolve(pool)),
        }
    }
}

impl Header {
    /// The full name from byte `start` on, followed by the generic arguments.
    pub(crate) fn name_from(&self, start: usize) -> Cow<'_, str> {
        let mut name = Cow::Borrowed(&self.full_name[start..]);
        if let Origin::Derived { arguments, .. } = self.origin {
            arguments.iter().flatten().for_each(|argument| push_argument(name.to_mut(), argument.resolve(None)));
        }
        name
    }

    pub(crate) fn short_name_start(&self) -> usize {
        self.full_name.rfind('.').map_or(0, |dot| dot + 1)
    }

    pub(crate) fn is_same_derived_type(&self, other: &Self) -> bool {
        match (self.origin, other.origin) {
            (Origin::Derived { rust_name: ours, .. }, Origin::Derived { rust_name: theirs, .. }) => {
                self.full_name == other.full_name && ours() == theirs()
            }
            _ => false,
        }
    }
}

fn push_argument(name: &mut String, argument: Kind<'_>) {
    name.push('_');
    match argument {
        Kind::Scalar(scalar) => {
            let start = name.len();
            name.push_str(scalar.name());
            name[start..=start].make_ascii_uppercase();
        }
        Kind::Enum(enumeration) => name.push_str(&enumeration.name_in_package().replace('.', "_")),
        Kind::Message(message) => name.push_str(&message.name_in_package().replace('.', "_")),
    }
}

impl Children {
    pub(crate) const NONE: &'static Self =
        &Self { messages: alloc::vec::Vec::new(), enums: alloc::vec::Vec::new(), extensions: alloc::vec::Vec::new() };

    pub(crate) fn messages<'p>(&'p self, pool: Source<'p>) -> impl ExactSizeIterator<Item = MessageDescriptor<'p>> {
        self.messages.iter().map(move |&index| owner(pool).message_at(index))
    }

    pub(crate) fn enums<'p>(&'p self, pool: Source<'p>) -> impl ExactSizeIterator<Item = EnumDescriptor<'p>> {
        self.enums.iter().map(move |&index| owner(pool).enum_at(index))
    }

    pub(crate) fn extensions<'p>(&'p self, pool: Source<'p>) -> impl ExactSizeIterator<Item = ExtensionDescriptor<'p>> {
        self.extensions.iter().map(move |&index| ExtensionDescriptor(owner(pool).message_at(index)))
    }
}

/// The place of `item` in `items`, which must hold it.
#[inline]
pub(crate) fn index_in<T>(items: &[T], item: &T) -> usize {
    (core::ptr::from_ref(item).addr() - items.as_ptr().addr()) / size_of::<T>()
}

/// Declares the handle of a def that has a header and the list `$members`.
macro_rules! declaration {
    ($(#[$docs:meta])* $handle:ident($def:ident . $members:ident)) => {
        $(#[$docs])*
        #[derive(Clone, Copy)]
        pub struct $handle<'p> {
            pub(crate) def: &'p $def,
            pub(crate) pool: super::declaration::Source<'p>,
        }

        impl $handle<'static> {
            #[doc(hidden)]
            #[inline]
            pub const fn from_def(def: &'static $def) -> Self {
                Self { def, pool: None }
            }
        }

        impl<'p> $handle<'p> {
            /// The last part of the name: `Item`. It is borrowed unless the type is generic.
            pub fn name(self) -> alloc::borrow::Cow<'p, str> {
                self.def.header.name_from(self.def.header.short_name_start())
            }

            /// The name with the enclosing messages: `Order.Item`.
            pub fn name_in_package(self) -> alloc::borrow::Cow<'p, str> {
                let package_len = self.def.header.package_len;
                self.def.header.name_from(package_len + usize::from(package_len > 0))
            }

            /// The name with the package and the enclosing messages: `shop.v1.Order.Item`.
            pub fn full_name(self) -> alloc::borrow::Cow<'p, str> {
                self.def.header.name_from(0)
            }

            /// The package, or `""`.
            pub fn package(self) -> &'p str {
                &self.def.header.full_name[..self.def.header.package_len]
            }

            /// The doc comment, without comment markers, or `""`.
            pub fn docs(self) -> &'p str {
                &self.def.header.docs
            }

            /// Whether it is marked as deprecated.
            pub fn is_deprecated(self) -> bool {
                self.def.header.deprecated
            }

            /// The path of the Rust type, if it was derived.
            pub fn rust_name(self) -> Option<&'static str> {
                match self.def.header.origin {
                    super::def::Origin::Derived { rust_name, .. } => Some(rust_name()),
                    super::def::Origin::Loaded { .. } => None,
                }
            }

            /// The file that declares it, if it was loaded.
            pub fn file(self) -> Option<super::FileDescriptor<'p>> {
                let super::def::Origin::Loaded { file, .. } = self.def.header.origin else { return None };
                Some(self.pool?.file_at(file))
            }

            /// The path of the file that declares it: that of its [`file`](Self::file), or its derive's option `file`.
            pub fn file_name(self) -> Option<&'p str> {
                match self.def.header.origin {
                    super::def::Origin::Derived { file, .. } => Some(file).filter(|file| !file.is_empty()),
                    super::def::Origin::Loaded { .. } => Some(self.file()?.name()),
                }
            }

            /// The message that it is declared in, if it was loaded and is nested.
            pub fn parent(self) -> Option<super::MessageDescriptor<'p>> {
                let super::def::Origin::Loaded { parent, .. } = self.def.header.origin else { return None };
                Some(self.pool?.message_at(parent?))
            }
        }

        /// Handles are equal if they are of one Rust type, or of one declaration in one pool.
        impl PartialEq for $handle<'_> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                core::ptr::eq(self.def, other.def)
                    || self.def.$members.len() == other.def.$members.len()
                        && self.def.header.is_same_derived_type(&other.def.header)
            }
        }

        impl Eq for $handle<'_> {}

        impl core::hash::Hash for $handle<'_> {
            fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
                self.def.header.full_name.hash(state);
            }
        }

        impl core::fmt::Debug for $handle<'_> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(&self.full_name())
            }
        }
    };
}

/// Declares the handle of a def that is in the list `$list` of another.
macro_rules! member {
    ($(#[$docs:meta])* $handle:ident($def:ident) in $owner:ident . $list:ident) => {
        $(#[$docs])*
        #[derive(Clone, Copy)]
        pub struct $handle<'p> {
            pub(crate) owner: $owner<'p>,
            pub(crate) def: &'p $def,
        }

        impl<'p> $handle<'p> {
            /// Its name in the schema.
            #[inline]
            pub fn name(self) -> &'p str {
                &self.def.name
            }

            /// The doc comment, without comment markers, or `""`.
            pub fn docs(self) -> &'p str {
                &self.def.docs
            }

            #[doc = concat!("Its place in [`", stringify!($owner), "::", stringify!($list), "`].")]
            #[inline]
            pub fn index(self) -> usize {
                super::declaration::index_in(&self.owner.def.$list, self.def)
            }
        }

        impl PartialEq for $handle<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.owner == other.owner && self.index() == other.index()
            }
        }

        impl Eq for $handle<'_> {}

        impl core::hash::Hash for $handle<'_> {
            fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
                (self.owner, self.index()).hash(state);
            }
        }

        impl core::fmt::Debug for $handle<'_> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{:?}.{}", self.owner, self.name())
            }
        }
    };
}
