//! The importer's methods that take a path. They have the names and arguments of prost-build's and tonic-build's.

use std::prelude::rust_2024::*;

use super::Importer;
use super::rules::{Rule, Setting};

macro_rules! methods {
    (
        attributes { $($(#[$attribute_docs:meta])* $attribute:ident: $attribute_setting:ident,)* }
        one { $($(#[$one_docs:meta])* $one:ident: $one_setting:ident,)* }
        several { $($(#[$several_docs:meta])* $several:ident: $several_setting:ident,)* }
    ) => {
        $($(#[$attribute_docs])* pub fn $attribute(self, path: impl AsRef<str>, attribute: impl AsRef<str>) -> Self {
            self.rule(Setting::$attribute_setting, path.as_ref(), attribute.as_ref(), "")
        })*
        $($(#[$one_docs])* pub fn $one(self, path: impl AsRef<str>) -> Self {
            self.rule(Setting::$one_setting, path.as_ref(), "", "")
        })*
        $($(#[$several_docs])* pub fn $several(self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
            paths.into_iter().fold(self, |this, path| this.rule(Setting::$several_setting, path.as_ref(), "", ""))
        })*
    };
}

/// # Options by path
///
/// A path that starts with `.` is a full name, and covers all that is inside it: `.shop.v1`, `.shop.v1.Order.id`. Any
/// other is the end of a full name: `Order.id`. `.` alone covers everything. Any other path that matches nothing fails
/// the import.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # std::fs::write(folder.path().join("shop.proto"), "syntax = 'proto3'; package shop; message Order { bytes id = 1; }")?;
/// let importer = tagwire::schema::Importer::new().include(&folder).file("shop.proto");
/// let source = importer.clone().bytes(["Order.id"]).type_attribute(".shop", "#[non_exhaustive]").generate()?;
/// assert!(source.contains("pub id: Bytes,") && source.contains("#[non_exhaustive]"));
///
/// let error = importer.bytes(["Ordre.id"]).generate().unwrap_err();
/// assert_eq!(error.to_string(), "`bytes`: `Ordre.id` matches no bytes field; did you mean `.shop.Order.id`?");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Importer {
    /// Takes the package or the type of the full name `path` from `rust_path`, and does not declare it. That is how
    /// crates share types: `extern_path(".money.v1", "::money::v1")`.
    pub fn extern_path(self, path: impl AsRef<str>, rust_path: impl AsRef<str>) -> Self {
        self.rule(Setting::ExternPath, path.as_ref(), rust_path.as_ref(), "")
    }

    /// Gives fields your own type, inside any `Option`, list or map that they have. `adapter` is the path of an
    /// [`Adapter`](crate::Adapter) to the schema's type, or `""` if your type needs none. Both are written as they are,
    /// so start them with `crate::` or `::`.
    ///
    /// Your type must be `Clone`, `Debug` and `PartialEq`, and `Default` in a bare field. What holds it is not `Eq` or
    /// `Hash`. In an arena struct it must be `Copy`, and may have the lifetime `'a`.
    ///
    /// If `rust_type` is `""`, fields keep their type and only gain the adapter:
    /// `field_type("trace_id", "", "::tagwire::Hex")`.
    pub fn field_type(self, path: impl AsRef<str>, rust_type: impl AsRef<str>, adapter: impl AsRef<str>) -> Self {
        self.rule(Setting::FieldType, path.as_ref(), rust_type.as_ref(), adapter.as_ref())
    }

    methods! {
        attributes {
            /// Puts an attribute on messages, enums and oneofs.
            type_attribute: TypeAttribute,
            /// Puts an attribute on messages.
            message_attribute: MessageAttribute,
            /// Puts an attribute on enums and oneofs.
            enum_attribute: EnumAttribute,
            /// Puts an attribute on fields, members of oneofs and values of enums.
            field_attribute: FieldAttribute,
            /// Puts an attribute before a service's `#[service]`. A `#[cfg]` there removes all of the service.
            service_attribute: ServiceAttribute,
            /// Puts an attribute on a service's client struct.
            client_attribute: ClientAttribute,
            /// Puts an attribute on a service's server struct.
            server_attribute: ServerAttribute,
            /// Puts an attribute on a service's client module.
            client_mod_attribute: ClientModAttribute,
            /// Puts an attribute on a service's server module.
            server_mod_attribute: ServerModAttribute,
            /// Puts an attribute on the trait that a service's server calls.
            trait_attribute: TraitAttribute,
        }
        one {
            /// Puts singular message fields in a `Box`.
            boxed: Boxed,
            /// Keeps singular message fields out of a `Box`, however large, unless they are recursive. Between this and
            /// [`boxed`](Self::boxed), the closer path wins.
            unboxed: Unboxed,
            /// Makes the values of message fields [`Lazy`](crate::Lazy), or [`LazyRef`](crate::LazyRef) in arena structs,
            /// so that they are decoded only when asked for. That covers lists, maps and members of oneofs.
            ///
            /// A group cannot be lazy, nor can a field that has a [`field_type`](Self::field_type), nor in an arena
            /// struct a `Timestamp` or a `Duration`. Naming one fails the import, and a path around one passes over it.
            lazy: Lazy,
        }
        several {
            /// Makes `bytes` fields `Bytes`, which `decode_shared` slices from its input.
            bytes: Bytes,
            /// Makes maps `HashMap`. Between this and [`btree_map`](Self::btree_map), the closer path wins.
            hash_map: HashMap,
            /// Makes maps `BTreeMap`, which they are anyway without [`prost_compatible`](Self::prost_compatible).
            btree_map: BtreeMap,
            /// Leaves `Debug` for you to write, for a message together with its oneofs. A type that has a `debug_redact`
            /// field keeps it.
            skip_debug: SkipDebug,
            /// Gives messages no member for unknown fields, which decoding then drops. A message with extension ranges
            /// keeps the member, as its extensions are stored there.
            drop_unknown: DropUnknown,
        }
    }

    fn rule(mut self, setting: Setting, path: &str, code: &str, adapter: &str) -> Self {
        self.rules.0.push(Rule { setting, path: path.into(), code: code.into(), adapter: adapter.into() });
        self
    }
}
