//! The plain data behind descriptors. Only generated code and the pool's loader build it.
//!
//! A `…Spec` is `Copy`, so generated code can write it, and copy it from another constant, in a `const`; `…Def::new`
//! turns it into the form that a pool shares. A slice of defs has drop glue, so write it as `const { &[…] }`.
//!
//! Invariants: a message's fields are sorted by number, and a field's index is its place in that order. A
//! `Link::Loaded` appears only inside the pool that it indexes.

#![allow(missing_docs)]

use alloc::{borrow::Cow, boxed::Box, string::String, vec::Vec};
use core::ops::RangeInclusive;

pub use super::kind::{DefaultValue, Scalar, Shape};
use super::{Syntax, WellKnown};
pub(crate) use crate::wire::MAX_FIELD_NUMBER;

pub(super) type Text = Cow<'static, str>;

/// The largest number of an extension of a MessageSet.
pub const MAX_MESSAGE_SET_NUMBER: u32 = i32::MAX as u32 - 1;

/// A reference to a type. A function, unlike a reference, lets constants be recursive.
pub enum Link<T: 'static> {
    Static(fn() -> &'static T),
    Loaded(u32),
}

impl<T> Clone for Link<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Link<T> {}

#[derive(Clone, Copy)]
pub enum KindDef {
    Scalar(Scalar),
    Enum(Link<EnumDef>),
    Message(Link<MessageDef>),
    Group(Link<MessageDef>),
}

/// What messages, enums, extensions and services have in common.
#[derive(Clone, Copy)]
pub struct HeaderSpec {
    /// With the package and without generic arguments: `shop.v1.Order.Item`.
    pub full_name: &'static str,
    /// A prefix of `full_name`, or empty.
    pub package: &'static str,
    /// The type arguments, each of which adds `_Name` to the name.
    pub arguments: &'static [KindDef],
    /// `core::any::type_name::<Self>`. Constants have no stable address, so this is a derived type's identity.
    pub rust_name: fn() -> &'static str,
    /// Lines joined by `\n`, without the space that follows `///`.
    pub docs: &'static str,
    pub deprecated: bool,
}

impl HeaderSpec {
    /// The header of the Rust type `T`, with no type arguments.
    pub const fn of<T: ?Sized>(
        full_name: &'static str,
        package: &'static str,
        docs: &'static str,
        deprecated: bool,
    ) -> Self {
        Self { full_name, package, arguments: &[], rust_name: core::any::type_name::<T>, docs, deprecated }
    }
}

#[derive(Clone)]
pub(super) struct Header {
    pub(super) full_name: Text,
    pub(super) package_len: usize,
    pub(super) docs: Text,
    pub(super) deprecated: bool,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Derived { rust_name: fn() -> &'static str, arguments: &'static [KindDef] },
    Loaded { file: u32, parent: Option<u32> },
}

impl Header {
    const fn new(spec: HeaderSpec) -> Self {
        Self {
            full_name: Cow::Borrowed(spec.full_name),
            package_len: spec.package.len(),
            docs: Cow::Borrowed(spec.docs),
            deprecated: spec.deprecated,
            origin: Origin::Derived { rust_name: spec.rust_name, arguments: spec.arguments },
        }
    }
}

/// Reserved names.
#[derive(Clone)]
pub(super) enum Names {
    Static(&'static [&'static str]),
    Loaded(Vec<String>),
}

impl Names {
    pub(super) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        let (fixed, loaded): (&[&str], &[String]) = match self {
            Self::Static(names) => (names, &[]),
            Self::Loaded(names) => (&[], names),
        };
        fixed.iter().copied().chain(loaded.iter().map(String::as_str))
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        match self {
            Self::Static(names) => names.contains(&name),
            // The loader sorts them.
            Self::Loaded(names) => names.binary_search_by(|reserved| reserved.as_str().cmp(name)).is_ok(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct MessageSpec {
    pub header: HeaderSpec,
    /// Sorted by number, members of oneofs included.
    pub fields: &'static [FieldDef],
    pub oneofs: &'static [OneofDef],
    pub reserved_ranges: &'static [RangeInclusive<u32>],
    pub reserved_names: &'static [&'static str],
    pub extension_ranges: &'static [RangeInclusive<u32>],
    pub message_set: bool,
    /// Set on the one-field message that stands for an extension, whose name is the extension's.
    pub extendee: Option<Link<MessageDef>>,
    /// The empty message of a unit variant. It is exported inside the message that has the variant as a field, so
    /// only the last part of its name counts.
    pub unit: bool,
}

impl MessageSpec {
    /// A message with nothing in it, to complete with `..MessageSpec::named(header)`.
    pub const fn named(header: HeaderSpec) -> Self {
        Self {
            header,
            fields: &[],
            oneofs: &[],
            reserved_ranges: &[],
            reserved_names: &[],
            extension_ranges: &[],
            message_set: false,
            extendee: None,
            unit: false,
        }
    }
}

#[derive(Clone)]
pub struct MessageDef {
    pub(super) header: Header,
    pub(super) fields: Cow<'static, [FieldDef]>,
    pub(super) oneofs: Cow<'static, [OneofDef]>,
    pub(super) reserved_ranges: Cow<'static, [RangeInclusive<u32>]>,
    pub(super) reserved_names: Names,
    pub(super) extension_ranges: Cow<'static, [RangeInclusive<u32>]>,
    pub(super) message_set: bool,
    pub(super) extendee: Option<Link<MessageDef>>,
    pub(super) unit: bool,
    pub(super) well_known: Option<WellKnown>,
    /// The number of `required` fields.
    pub(super) required: usize,
    pub(super) loaded: Option<Box<LoadedMessage>>,
}

/// What only a pool knows of a message. The sorted indices keep look-ups quick however large a schema is.
#[derive(Clone, Default)]
pub(super) struct LoadedMessage {
    pub(super) children: Children,
    pub(super) by_name: Vec<u32>,
    pub(super) by_json_name: Vec<u32>,
}

/// The declarations directly inside a file or a message, as indices into the pool, in declaration order.
#[derive(Clone, Default)]
pub(super) struct Children {
    pub(super) messages: Vec<u32>,
    pub(super) enums: Vec<u32>,
    pub(super) extensions: Vec<u32>,
}

impl MessageDef {
    pub const fn new(spec: MessageSpec) -> Self {
        Self {
            header: Header::new(spec.header),
            fields: Cow::Borrowed(spec.fields),
            oneofs: Cow::Borrowed(spec.oneofs),
            reserved_ranges: Cow::Borrowed(spec.reserved_ranges),
            reserved_names: Names::Static(spec.reserved_names),
            extension_ranges: Cow::Borrowed(spec.extension_ranges),
            message_set: spec.message_set,
            extendee: spec.extendee,
            unit: spec.unit,
            well_known: WellKnown::recognize(spec.header.full_name, spec.fields),
            required: count_required(spec.fields),
            loaded: None,
        }
    }
}

pub(super) const fn count_required(mut fields: &[FieldDef]) -> usize {
    let mut count = 0;
    while let [field, rest @ ..] = fields {
        count += matches!(field.shape, Shape::Required) as usize;
        fields = rest;
    }
    count
}

#[derive(Clone, Copy)]
pub struct FieldSpec {
    pub name: &'static str,
    /// Always given: the declared one, or the name in lowerCamelCase.
    pub json_name: &'static str,
    pub number: u32,
    pub kind: KindDef,
    /// `Repeated { packed: true }` on a kind that cannot be packed is read as unpacked.
    pub shape: Shape,
    /// The variant must be that of the field's kind.
    pub default: Option<fn() -> DefaultValue<'static>>,
    /// The field's place in its struct, or the member's in its enum.
    pub position: u32,
    pub docs: &'static str,
    pub deprecated: bool,
}

#[derive(Clone)]
pub struct FieldDef {
    pub(super) name: Text,
    pub(super) json_name: Text,
    #[cfg(feature = "json")]
    pub(super) json_key: super::JsonKey,
    pub(super) number: u32,
    pub(super) kind: KindDef,
    pub(super) shape: Shape,
    pub(super) oneof: Option<u32>,
    pub(super) default: Option<DefaultDef>,
    /// Sorts fields into declaration order: the place in the message, then the place in a derived oneof.
    pub(super) position: (u32, u32),
    pub(super) docs: Text,
    pub(super) deprecated: bool,
}

#[derive(Clone)]
pub(super) enum DefaultDef {
    Computed(fn() -> DefaultValue<'static>),
    Plain(DefaultValue<'static>),
    String(Box<str>),
    Bytes(Box<[u8]>),
}

impl FieldDef {
    pub const fn new(spec: FieldSpec) -> Self {
        Self::placed(spec, None, (spec.position, 0))
    }

    /// The one of a oneof's `members` that has `number`, as a field of the message whose oneof of index `oneof` is
    /// declared at `position`.
    pub const fn member(members: &[FieldSpec], number: u32, oneof: u32, position: u32) -> Self {
        let mut i = 0;
        while i < members.len() {
            if members[i].number == number {
                let spec = FieldSpec { shape: Shape::Optional, ..members[i] };
                return Self::placed(spec, Some(oneof), (position, spec.position));
            }
            i += 1;
        }
        panic!("`oneof(..)` lists a number that no variant of the oneof has")
    }

    const fn placed(spec: FieldSpec, oneof: Option<u32>, position: (u32, u32)) -> Self {
        Self {
            name: Cow::Borrowed(spec.name),
            json_name: Cow::Borrowed(spec.json_name),
            #[cfg(feature = "json")]
            json_key: super::JsonKey::new(spec.json_name),
            number: spec.number,
            kind: spec.kind,
            shape: match spec.shape {
                Shape::Repeated { packed } => Shape::Repeated { packed: packed && spec.kind.is_packable() },
                shape => shape,
            },
            oneof,
            default: match spec.default {
                Some(default) => Some(DefaultDef::Computed(default)),
                None => None,
            },
            position,
            docs: Cow::Borrowed(spec.docs),
            deprecated: spec.deprecated,
        }
    }
}

impl KindDef {
    pub(super) const fn is_packable(self) -> bool {
        match self {
            Self::Scalar(scalar) => scalar.is_packable(),
            Self::Enum(_) => true,
            Self::Message(_) | Self::Group(_) => false,
        }
    }
}

#[derive(Clone)]
pub struct OneofDef {
    pub(super) name: Text,
    pub(super) docs: Text,
    pub(super) members: Cow<'static, [u32]>,
}

impl OneofDef {
    /// `members` are field indices, in ascending order.
    pub const fn new(name: &'static str, docs: &'static str, members: &'static [u32]) -> Self {
        Self { name: Cow::Borrowed(name), docs: Cow::Borrowed(docs), members: Cow::Borrowed(members) }
    }
}

#[derive(Clone, Copy)]
pub struct EnumSpec {
    pub header: HeaderSpec,
    /// In declaration order, and never empty. An alias is a later value with the same number.
    pub values: &'static [EnumValueDef],
    pub closed: bool,
    pub reserved_ranges: &'static [RangeInclusive<i32>],
    pub reserved_names: &'static [&'static str],
}

#[derive(Clone)]
pub struct EnumDef {
    pub(super) header: Header,
    pub(super) values: Cow<'static, [EnumValueDef]>,
    pub(super) closed: bool,
    pub(super) reserved_ranges: Cow<'static, [RangeInclusive<i32>]>,
    pub(super) reserved_names: Names,
    pub(super) null_value: bool,
    pub(super) loaded: Option<Box<LoadedEnum>>,
}

/// Indices of a loaded enum's values, sorted for look-up.
#[derive(Clone)]
pub(super) struct LoadedEnum {
    pub(super) by_name: Vec<u32>,
    pub(super) by_number: Vec<u32>,
}

impl EnumDef {
    pub const fn new(spec: EnumSpec) -> Self {
        Self {
            header: Header::new(spec.header),
            values: Cow::Borrowed(spec.values),
            closed: spec.closed,
            reserved_ranges: Cow::Borrowed(spec.reserved_ranges),
            reserved_names: Names::Static(spec.reserved_names),
            null_value: super::well_known::is_null_value(spec.header.full_name),
            loaded: None,
        }
    }
}

#[derive(Clone)]
pub struct EnumValueDef {
    pub(super) name: Text,
    pub(super) number: i32,
    pub(super) docs: Text,
    pub(super) deprecated: bool,
    pub(super) alias: bool,
}

impl EnumValueDef {
    pub const fn new(name: &'static str, number: i32, docs: &'static str, deprecated: bool) -> Self {
        Self { name: Cow::Borrowed(name), number, docs: Cow::Borrowed(docs), deprecated, alias: false }
    }

    /// A further name for the number of an earlier value.
    pub const fn alias(name: &'static str, number: i32) -> Self {
        Self { name: Cow::Borrowed(name), number, docs: Cow::Borrowed(""), deprecated: false, alias: true }
    }
}

#[derive(Clone)]
pub struct ServiceDef {
    pub(super) header: Header,
    pub(super) methods: Cow<'static, [MethodDef]>,
}

impl ServiceDef {
    pub const fn new(header: HeaderSpec, methods: &'static [MethodDef]) -> Self {
        Self { header: Header::new(header), methods: Cow::Borrowed(methods) }
    }
}

#[derive(Clone, Copy)]
pub struct MethodSpec {
    pub name: &'static str,
    pub input: Link<MessageDef>,
    pub output: Link<MessageDef>,
    pub client_streaming: bool,
    pub server_streaming: bool,
    pub docs: &'static str,
    pub deprecated: bool,
}

#[derive(Clone)]
pub struct MethodDef {
    pub(super) name: Text,
    pub(super) input: Link<MessageDef>,
    pub(super) output: Link<MessageDef>,
    pub(super) client_streaming: bool,
    pub(super) server_streaming: bool,
    pub(super) docs: Text,
    pub(super) deprecated: bool,
}

impl MethodDef {
    pub const fn new(spec: MethodSpec) -> Self {
        Self {
            name: Cow::Borrowed(spec.name),
            input: spec.input,
            output: spec.output,
            client_streaming: spec.client_streaming,
            server_streaming: spec.server_streaming,
            docs: Cow::Borrowed(spec.docs),
            deprecated: spec.deprecated,
        }
    }
}

#[derive(Clone)]
pub(super) struct FileDef {
    pub(super) name: String,
    pub(super) package: String,
    pub(super) syntax: Syntax,
    pub(super) docs: String,
    pub(super) imports: Vec<u32>,
    pub(super) children: Children,
    pub(super) services: Vec<u32>,
}
