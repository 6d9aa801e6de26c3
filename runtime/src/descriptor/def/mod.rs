//! The plain data behind descriptors. Only generated code and the pool's loader build it.
//!
//! A `…Spec` is `Copy`, so generated code can write it, and copy it from another constant, in a `const`; `…Def::new`
//! turns it into the form that a pool shares. A slice of defs has drop glue, so write it as `const { &[…] }`.
//!
//! Invariants: a message's fields are sorted by number, and a field's index is its place in that order. A
//! `Link::Loaded` appears only inside the pool that it indexes.

#![allow(missing_docs)]

mod enumeration;
mod field;
mod service;

pub use {enumeration::*, field::*, service::*};

use alloc::{borrow::Cow, boxed::Box, string::String, vec::Vec};
use core::ops::RangeInclusive;

pub use super::constraint::Constraint;
pub use super::index::are_disjoint;
use super::index::{self, IndexEntry};
pub use super::kind::{DefaultValue, Scalar, Shape};
use super::rules::{FieldRules, MessageRules};
use super::{Syntax, WellKnown};
use crate::message::outline::Undeclared;
pub(crate) use crate::wire::MAX_FIELD_NUMBER;

pub(crate) type Text = Cow<'static, str>;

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
    /// The type arguments, each of which adds `_Name` to the name if it has a protobuf type.
    pub arguments: &'static [Option<KindDef>],
    /// `core::any::type_name::<Self>`. Constants have no stable address, so this is a derived type's identity.
    pub rust_name: fn() -> &'static str,
    /// Lines joined by `\n`, without the space that follows `///`.
    pub docs: &'static str,
    pub deprecated: bool,
    /// The path of the .proto file that it is exported in, or empty to leave that to the export.
    pub file: &'static str,
    pub options: OptionsDef,
}

/// The options of some declarations and files, sorted by key. `descriptor::options` has the format.
pub type OptionTable = &'static [(&'static str, &'static [u8])];

/// Where the options of a derived type are.
#[derive(Clone, Copy)]
pub enum OptionsDef {
    None,
    Table(&'static OptionTable),
    /// It has a table, which this build leaves out.
    Dropped,
}

impl HeaderSpec {
    pub const fn file(self, file: &'static str) -> Self {
        Self { file, ..self }
    }

    /// Only a program that asks for options, or can serve its schema over gRPC, links the table.
    pub const fn options(self, table: &'static OptionTable) -> Self {
        let is_wanted = cfg!(any(feature = "options", feature = "tonic"));
        Self { options: if is_wanted { OptionsDef::Table(table) } else { OptionsDef::Dropped }, ..self }
    }

    /// The header of the Rust type `T`, with no type arguments.
    pub const fn of<T: ?Sized>(
        full_name: &'static str,
        package: &'static str,
        docs: &'static str,
        deprecated: bool,
    ) -> Self {
        Self {
            full_name,
            package,
            arguments: &[],
            rust_name: core::any::type_name::<T>,
            docs,
            deprecated,
            file: "",
            options: OptionsDef::None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Header {
    pub(crate) full_name: Text,
    pub(crate) package_len: usize,
    pub(crate) docs: Text,
    pub(crate) deprecated: bool,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Derived {
        rust_name: fn() -> &'static str,
        arguments: &'static [Option<KindDef>],
        file: &'static str,
        options: OptionsDef,
    },
    /// `position` is its place among those of its kind in its parent's proto, or in its file's.
    Loaded { file: u32, parent: Option<u32>, position: u32 },
}

impl Header {
    const fn new(spec: HeaderSpec) -> Self {
        Self {
            full_name: Cow::Borrowed(spec.full_name),
            package_len: spec.package.len(),
            docs: Cow::Borrowed(spec.docs),
            deprecated: spec.deprecated,
            origin: Origin::Derived {
                rust_name: spec.rust_name,
                arguments: spec.arguments,
                file: spec.file,
                options: spec.options,
            },
        }
    }
}

/// Reserved names, or aliases.
#[derive(Clone)]
pub(crate) enum Names {
    Static(&'static [&'static str]),
    Loaded(Vec<String>),
}

impl Names {
    pub(crate) fn sorted(mut names: Vec<String>) -> Self {
        names.sort_unstable();
        names.dedup();
        Self::Loaded(names)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        let (fixed, loaded): (&[&str], &[String]) = match self {
            Self::Static(names) => (names, &[]),
            Self::Loaded(names) => (&[], names),
        };
        fixed.iter().copied().chain(loaded.iter().map(String::as_str))
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        match self {
            Self::Static(names) => names.contains(&name),
            Self::Loaded(names) => names.binary_search_by(|reserved| reserved.as_str().cmp(name)).is_ok(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct MessageSpec {
    pub header: HeaderSpec,
    /// Sorted by number, members of oneofs included.
    pub fields: &'static [FieldDef],
    pub json_keys: &'static [JsonKeyDef],
    pub oneofs: &'static [OneofDef],
    pub reserved_ranges: &'static [RangeInclusive<u32>],
    pub reserved_names: &'static [&'static str],
    pub extension_ranges: &'static [RangeInclusive<u32>],
    pub message_set: bool,
    /// Whether two of its fields are allowed to share a key in JSON.
    pub json_conflicts: bool,
    /// Set on the one-field message that stands for an extension, whose name is the extension's.
    pub extendee: Option<Link<MessageDef>>,
    /// Whether tagwire made it up, for a variant, a tuple or a nested shape. It is then exported inside the message
    /// that has it as a field.
    pub unit: bool,
    /// What it does with a number that it does not declare.
    pub undeclared: Undeclared,
    /// Whether one of its fields must be present, as in an enum with no variant for unknown members.
    pub needs_member: bool,
    /// The name of the function that checks it once it is decoded.
    pub validator: Option<&'static str>,
}

impl MessageSpec {
    /// A message with nothing in it, to complete with `..MessageSpec::named(header)`.
    pub const fn named(header: HeaderSpec) -> Self {
        Self {
            header,
            fields: &[],
            json_keys: &[],
            oneofs: &[],
            reserved_ranges: &[],
            reserved_names: &[],
            extension_ranges: &[],
            message_set: false,
            json_conflicts: false,
            extendee: None,
            unit: false,
            undeclared: Undeclared::Skip,
            needs_member: false,
            validator: None,
        }
    }

    /// A message with only fields.
    pub const fn new<const N: usize>(header: HeaderSpec, fields: &'static IndexedFields<N>) -> Self {
        Self {
            fields: &fields.fields,
            #[cfg(feature = "json")]
            json_keys: &fields.json_keys,
            undeclared: fields.undeclared,
            ..Self::named(header)
        }
    }
}

/// The fields of a derived message, with their indexes.
pub struct IndexedFields<const N: usize> {
    pub(crate) fields: [FieldDef; N],
    #[cfg(feature = "json")]
    pub(crate) json_keys: [super::JsonKey; N],
    pub undeclared: Undeclared,
}

#[cfg(feature = "json")]
type JsonKeyDef = super::JsonKey;
#[cfg(not(feature = "json"))]
type JsonKeyDef = ();

// A derive takes the parts one by one. Lending the whole to `MessageSpec::new` needs an inline constant, and in a type
// that is not generic the compiler evaluates that whether or not the program uses the descriptor.
impl<const N: usize> IndexedFields<N> {
    pub const fn json_keys(&self) -> [JsonKeyDef; N] {
        #[cfg(feature = "json")]
        return self.json_keys;
        #[cfg(not(feature = "json"))]
        [(); N]
    }

    pub const fn into_fields(mut self) -> [FieldDef; N] {
        const BLANK: FieldDef = FieldDef::new(FieldSpec::new(0, "", "", 0), (0, 0));
        let fields = core::mem::replace(&mut self.fields, [BLANK; N]);
        // Constant code cannot drop, and blanks have nothing to free.
        core::mem::forget(self);
        fields
    }
}

#[derive(Clone)]
pub struct MessageDef {
    pub(crate) header: Header,
    pub(crate) fields: Cow<'static, [FieldDef]>,
    /// One for each field.
    #[cfg(feature = "json")]
    pub(crate) json_keys: Cow<'static, [super::JsonKey]>,
    /// Whether any field has an alias.
    pub(crate) has_aliases: bool,
    /// False only if no two fields share a key in JSON.
    pub(crate) json_conflicts: bool,
    /// False only if `Reflect::check_values` can find nothing wrong with the message's own fields.
    #[cfg_attr(not(any(feature = "json", feature = "text")), allow(dead_code))]
    pub(crate) has_checked_values: bool,
    /// Whether JSON prints it as the fields that it has set, with nothing to add or to check.
    #[cfg(feature = "json")]
    pub(crate) has_only_fields: bool,
    pub(crate) oneofs: Cow<'static, [OneofDef]>,
    pub(crate) reserved_ranges: Cow<'static, [RangeInclusive<u32>]>,
    pub(crate) reserved_names: Names,
    pub(crate) extension_ranges: Cow<'static, [RangeInclusive<u32>]>,
    pub(crate) message_set: bool,
    pub(crate) extendee: Option<Link<MessageDef>>,
    pub(crate) unit: bool,
    pub(crate) well_known: Option<WellKnown>,
    /// The number of `required` fields.
    pub(crate) required: usize,
    /// What is declared inside a loaded message.
    pub(crate) children: Option<Box<Children>>,
    pub(crate) rules: MessageRulesDef,
}

/// What a message's Rust type accepts: as its derive says, or as a descriptor set records it, if it does.
#[derive(Clone)]
pub(crate) enum MessageRulesDef {
    Derived { undeclared: Undeclared, needs_member: bool, validator: Option<&'static str> },
    Loaded(Option<Box<MessageRules>>),
}

/// The same for a field.
#[derive(Clone)]
pub(crate) enum FieldRulesDef {
    Derived(&'static Constraint),
    Loaded(Box<FieldRules>),
}

/// What a Rust type says of a field.
#[derive(Clone, Copy)]
pub struct FieldTypeDef {
    pub kind: KindDef,
    pub shape: Shape,
    pub constraint: &'static Constraint,
}

/// The declarations directly inside a file or a message, as indices into the pool, in declaration order.
#[derive(Clone, Default)]
pub(crate) struct Children {
    pub(crate) messages: Vec<u32>,
    pub(crate) enums: Vec<u32>,
    pub(crate) extensions: Vec<u32>,
}

impl MessageDef {
    /// Makes the JSON keys of a loaded message, once its fields are complete.
    pub(crate) fn make_json_keys(&mut self) {
        #[cfg(feature = "json")]
        {
            self.json_keys = self.fields.iter().map(|field| super::JsonKey::new(field, &field.json_name)).collect();
            self.has_only_fields = self.is_only_fields();
        }
    }

    pub const fn new(spec: MessageSpec) -> Self {
        #[allow(unused_mut, reason = "only JSON has more to work out")]
        let mut this = Self {
            header: Header::new(spec.header),
            fields: Cow::Borrowed(spec.fields),
            #[cfg(feature = "json")]
            json_keys: Cow::Borrowed(spec.json_keys),
            has_aliases: has_aliases(spec.fields),
            json_conflicts: spec.json_conflicts,
            has_checked_values: spec.validator.is_some() || has_conversions(spec.fields),
            #[cfg(feature = "json")]
            has_only_fields: false,
            oneofs: Cow::Borrowed(spec.oneofs),
            reserved_ranges: Cow::Borrowed(spec.reserved_ranges),
            reserved_names: Names::Static(spec.reserved_names),
            extension_ranges: Cow::Borrowed(spec.extension_ranges),
            message_set: spec.message_set,
            extendee: spec.extendee,
            unit: spec.unit,
            well_known: WellKnown::recognize(spec.header.full_name, spec.fields),
            required: count_required(spec.fields),
            children: None,
            rules: MessageRulesDef::Derived {
                undeclared: spec.undeclared,
                needs_member: spec.needs_member,
                validator: spec.validator,
            },
        };
        #[cfg(feature = "json")]
        {
            this.has_only_fields = this.is_only_fields();
        }
        this
    }

    #[cfg(feature = "json")]
    const fn is_only_fields(&self) -> bool {
        let ranges = match &self.extension_ranges {
            Cow::Borrowed(ranges) => ranges.len(),
            Cow::Owned(ranges) => ranges.len(),
        };
        !self.json_conflicts
            && !self.has_checked_values
            && self.required == 0
            && self.well_known.is_none()
            && ranges == 0
    }
}

pub(crate) const fn count_required(mut fields: &[FieldDef]) -> usize {
    let mut count = 0;
    while let [field, rest @ ..] = fields {
        count += matches!(field.shape, Shape::Required) as usize;
        fields = rest;
    }
    count
}

const fn has_conversions(mut fields: &[FieldDef]) -> bool {
    while let [field, rest @ ..] = fields {
        if matches!(field.rules, FieldRulesDef::Derived(constraint) if constraint.has_conversion()) {
            return true;
        }
        fields = rest;
    }
    false
}

pub(crate) const fn has_aliases(mut fields: &[FieldDef]) -> bool {
    while let [field, rest @ ..] = fields {
        if !matches!(field.aliases, Names::Static([])) {
            return true;
        }
        fields = rest;
    }
    false
}

#[derive(Clone)]
pub(crate) struct FileDef {
    pub(crate) name: String,
    pub(crate) package: String,
    pub(crate) syntax: Syntax,
    pub(crate) docs: String,
    pub(crate) imports: Vec<u32>,
    pub(crate) children: Children,
    pub(crate) services: Vec<u32>,
}
