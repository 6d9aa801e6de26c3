//! The handles of fields and oneofs.

use alloc::{format, string::String};

use super::def::{DefaultDef, FieldDef, KindDef, OneofDef};
use super::names::{camel_case, split};
use super::{DefaultValue, Kind, MessageDescriptor, Scalar, Shape};
use crate::wire::WireType;

member! {
    /// A field of a message.
    FieldDescriptor(FieldDef) in MessageDescriptor.fields
}

impl<'p> FieldDescriptor<'p> {
    /// The message that has this field.
    #[inline]
    pub fn containing_message(self) -> MessageDescriptor<'p> {
        self.owner
    }

    /// The name after that of its message: `shop.v1.Order.id`. For an extension, the extension's full name.
    pub fn full_name(self) -> String {
        match self.owner.as_extension() {
            Some(extension) => extension.full_name().into_owned(),
            None => format!("{self:?}"),
        }
    }

    /// Its key in JSON.
    #[inline]
    pub fn json_name(self) -> &'p str {
        &self.def.json_name
    }

    /// Whether its key in JSON is other than its name in lowerCamelCase.
    pub fn has_custom_json_name(self) -> bool {
        self.def.has_custom_json_name()
    }

    /// Its field number.
    #[inline]
    pub fn number(self) -> u32 {
        self.def.number
    }

    /// The type of its value, of its elements if it is a list, or of its values if it is a map.
    #[inline]
    pub fn kind(self) -> Kind<'p> {
        self.def.kind.resolve(self.owner.pool)
    }

    /// How many values it holds.
    #[inline]
    pub fn shape(self) -> Shape {
        self.def.shape
    }

    /// Whether it is a message framed by start and end tags: a group, which editions call delimited.
    #[inline]
    pub fn is_group(self) -> bool {
        matches!(self.def.kind, KindDef::Group(_))
    }

    /// Whether its values are messages that are not groups, which is quicker to tell than its [`kind`](Self::kind).
    #[cfg(feature = "json")]
    #[inline]
    pub(crate) fn is_message(self) -> bool {
        matches!(self.def.kind, KindDef::Message(_))
    }

    /// The wire type of one of its values.
    #[inline(always)]
    pub(crate) fn value_wire(self) -> WireType {
        match self.def.kind {
            KindDef::Scalar(scalar) => scalar.wire_type(),
            KindDef::Enum(_) => WireType::Varint,
            KindDef::Message(_) => WireType::Len,
            KindDef::Group(_) => WireType::StartGroup,
        }
    }

    /// Whether it accepts a record with its number and the wire type of `tag`. Any other is an unknown field.
    #[inline(always)]
    pub(crate) fn accepts(self, tag: u32) -> bool {
        let (found, own) = (tag & 7, self.value_wire());
        match self.shape() {
            Shape::Map { .. } => found == WireType::Len as u32,
            Shape::Repeated { .. } => found == own as u32 || (found == WireType::Len as u32 && own.packs()),
            Shape::Implicit | Shape::Optional | Shape::Required => found == own as u32,
        }
    }

    /// Whether it is a group that proto2 could declare: its type is declared beside it, and its name is the type's in
    /// lower case. Text format calls such a field by the name of its type.
    pub fn is_group_like(self) -> bool {
        let KindDef::Group(link) = self.def.kind else { return false };
        let group = link.resolve(self.owner.pool);
        group.name().to_ascii_lowercase() == self.name()
            && group.file() == self.owner.file()
            && (group.is_unit_variant() || split(&group.full_name()).0 == split(&self.full_name()).0)
    }

    /// Whether it is repeated, and not a map.
    #[inline]
    pub fn is_list(self) -> bool {
        matches!(self.shape(), Shape::Repeated { .. })
    }

    /// Whether it is a list that is written packed.
    #[inline]
    pub fn is_packed(self) -> bool {
        self.shape() == Shape::Repeated { packed: true }
    }

    /// Whether it is a map.
    #[inline]
    pub fn is_map(self) -> bool {
        self.map_key().is_some()
    }

    /// The type of its keys, if it is a map.
    #[inline]
    pub fn map_key(self) -> Option<Scalar> {
        if let Shape::Map { key } = self.shape() { Some(key) } else { None }
    }

    /// Whether its absence fails decoding.
    #[inline]
    pub fn is_required(self) -> bool {
        self.shape() == Shape::Required
    }

    /// Whether the wire tells unset from zero: true of optional and required fields, and of any singular message.
    #[inline]
    pub fn has_presence(self) -> bool {
        match self.shape() {
            Shape::Optional | Shape::Required => true,
            Shape::Implicit => matches!(self.def.kind, KindDef::Message(_) | KindDef::Group(_)),
            Shape::Repeated { .. } | Shape::Map { .. } => false,
        }
    }

    /// The oneof that it is a member of.
    #[inline]
    pub fn oneof(self) -> Option<OneofDescriptor<'p>> {
        Some(OneofDescriptor { owner: self.owner, def: self.owner.def.oneofs.get(self.def.oneof? as usize)? })
    }

    /// The default that the schema gives it, if any.
    pub fn declared_default(self) -> Option<DefaultValue<'p>> {
        Some(match self.def.default.as_ref()? {
            DefaultDef::Computed(compute) => compute(),
            DefaultDef::Plain(value) => *value,
            DefaultDef::String(text) => DefaultValue::String(text),
            DefaultDef::Bytes(bytes) => DefaultValue::Bytes(bytes),
        })
    }

    /// The declared default, or else the default of its [`kind`](Self::kind). `None` if that is a message.
    pub fn default_value(self) -> Option<DefaultValue<'p>> {
        self.declared_default().or_else(|| match self.kind() {
            Kind::Scalar(scalar) => Some(scalar.zero()),
            Kind::Enum(enumeration) => Some(DefaultValue::Enum(enumeration.default_number())),
            Kind::Message(_) => None,
        })
    }

    /// Whether its strings, a map's keys included, must be UTF-8. They need not be in a loaded proto2 file, or where
    /// the feature `utf8_validation` is `NONE`.
    #[inline]
    pub fn checks_utf8(self) -> bool {
        self.def.checks_utf8
    }

    /// Whether it is marked as deprecated.
    pub fn is_deprecated(self) -> bool {
        self.def.deprecated
    }

    /// Whether its value is to be kept out of logs: `redact` in Rust, and `debug_redact` in a .proto file.
    #[inline]
    pub fn is_redacted(self) -> bool {
        self.def.redacted
    }

    /// The other names that JSON and text format accept for it. JSON also accepts each in lowerCamelCase.
    pub fn aliases(self) -> impl Iterator<Item = &'p str> + Clone {
        self.def.aliases.iter()
    }

    /// The types that `any(..)` lists, which JSON and text format know in this field's `Any`s with no registry.
    pub fn any_types(self) -> impl ExactSizeIterator<Item = MessageDescriptor<'static>> + Clone + use<> {
        self.def.any_types.iter().map(|link| link.resolve(None))
    }
}

impl FieldDef {
    pub(crate) fn has_custom_json_name(&self) -> bool {
        !self.json_name.chars().eq(camel_case(&self.name, false))
    }
}

member! {
    /// A set of fields of which at most one is set.
    OneofDescriptor(OneofDef) in MessageDescriptor.oneofs
}

impl<'p> OneofDescriptor<'p> {
    /// The message that has this oneof.
    pub fn containing_message(self) -> MessageDescriptor<'p> {
        self.owner
    }

    /// The members, in number order.
    pub fn fields(self) -> impl ExactSizeIterator<Item = FieldDescriptor<'p>> + Clone {
        let owner = self.owner;
        self.def.members.iter().map(move |&index| FieldDescriptor { owner, def: &owner.def.fields[index as usize] })
    }
}
