//! The data behind the descriptors of fields and oneofs.

use super::*;

/// What the derive says of a field. It starts from `new` or `member`, and calls a method for each option.
#[derive(Clone, Copy)]
pub struct FieldSpec {
    pub(crate) name: &'static str,
    pub(crate) json_name: &'static str,
    pub(crate) number: u32,
    pub(crate) kind: KindDef,
    pub(crate) shape: Shape,
    pub(crate) constraint: &'static Constraint,
    /// The field's place in its struct, or the member's in its enum.
    position: u32,
    /// The index of the oneof, if it is a member of one.
    oneof: Option<u32>,
    default: Option<fn() -> DefaultValue<'static>>,
    docs: &'static str,
    aliases: &'static [&'static str],
    any_types: &'static [Link<MessageDef>],
    deprecated: bool,
    redacted: bool,
}

impl FieldSpec {
    /// The field that is declared at `position` in its struct or enum. It has no type until `typed` gives it one.
    pub const fn new(number: u32, name: &'static str, json_name: &'static str, position: u32) -> Self {
        Self {
            name,
            json_name,
            number,
            kind: KindDef::Scalar(Scalar::Bytes),
            shape: Shape::Optional,
            constraint: &Constraint::NONE,
            position,
            oneof: None,
            default: None,
            docs: "",
            aliases: &[],
            any_types: &[],
            deprecated: false,
            redacted: false,
        }
    }

    /// A member of the message's oneof of index `oneof`, which is declared at `position`.
    pub const fn member(number: u32, oneof: u32, position: u32) -> Self {
        Self { oneof: Some(oneof), ..Self::new(number, "", "", position) }
    }

    /// `Repeated { packed: true }` on a kind that cannot be packed is read as unpacked.
    pub const fn typed(self, FieldTypeDef { kind, shape, constraint }: FieldTypeDef) -> Self {
        Self { kind, shape, constraint, ..self }
    }

    /// The variant that `default` gives must be that of the field's kind.
    pub const fn default(self, default: fn() -> DefaultValue<'static>) -> Self {
        Self { default: Some(default), ..self }
    }

    /// A default that only scalars and enums can show. Others have none in their descriptors.
    pub const fn default_of_kind(self, kind: KindDef, default: fn() -> DefaultValue<'static>) -> Self {
        if matches!(kind, KindDef::Scalar(_) | KindDef::Enum(_)) { self.default(default) } else { self }
    }

    pub const fn docs(self, docs: &'static str) -> Self {
        Self { docs, ..self }
    }

    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn any_types(self, any_types: &'static [Link<MessageDef>]) -> Self {
        Self { any_types, ..self }
    }

    pub const fn deprecated(self) -> Self {
        Self { deprecated: true, ..self }
    }

    pub const fn redacted(self) -> Self {
        Self { redacted: true, ..self }
    }

    /// The whole field, with its `FieldDef::position`. It has the type `own`, unless it is one of a oneof's `members`.
    pub(crate) const fn resolve(self, own: FieldTypeDef, mut members: &[Self]) -> (Self, (u32, u32)) {
        if self.oneof.is_none() {
            return (self.typed(own), (self.position, 0));
        }
        while let [member, rest @ ..] = members {
            if member.number == self.number {
                return (Self { oneof: self.oneof, ..*member }, (self.position, member.position));
            }
            members = rest;
        }
        panic!("`oneof(..)` lists a number that no variant of the oneof has")
    }
}

/// [`FieldSpec::new`] as a free function, which generated code is quicker to compile with.
pub const fn field_spec(number: u32, name: &'static str, json_name: &'static str, position: u32) -> FieldSpec {
    FieldSpec::new(number, name, json_name, position)
}

#[derive(Clone)]
pub struct FieldDef {
    pub(crate) name: Text,
    pub(crate) json_name: Text,
    pub(crate) number: u32,
    pub(crate) kind: KindDef,
    pub(crate) shape: Shape,
    pub(crate) oneof: Option<u32>,
    pub(crate) default: Option<DefaultDef>,
    /// Sorts fields into declaration order: the place in the message, then the place in a derived oneof.
    pub(crate) position: (u32, u32),
    pub(crate) docs: Text,
    pub(crate) aliases: Names,
    pub(crate) any_types: &'static [Link<MessageDef>],
    pub(crate) deprecated: bool,
    pub(crate) redacted: bool,
    pub(crate) rules: FieldRulesDef,
    /// Its part of its message's indexes.
    pub(crate) by_name: IndexEntry,
    pub(crate) by_json_name: IndexEntry,
    pub(crate) checks_utf8: bool,
}

#[derive(Clone)]
pub(crate) enum DefaultDef {
    Computed(fn() -> DefaultValue<'static>),
    Plain(DefaultValue<'static>),
    String(Box<str>),
    Bytes(Box<[u8]>),
}

impl FieldDef {
    pub(crate) const fn new(spec: FieldSpec, position: (u32, u32)) -> Self {
        Self {
            name: Cow::Borrowed(spec.name),
            json_name: Cow::Borrowed(spec.json_name),
            number: spec.number,
            kind: spec.kind,
            shape: match spec.shape {
                Shape::Repeated { packed } => Shape::Repeated { packed: packed && spec.kind.is_packable() },
                shape => shape,
            },
            oneof: spec.oneof,
            default: match spec.default {
                Some(default) => Some(DefaultDef::Computed(default)),
                None => None,
            },
            position,
            docs: Cow::Borrowed(spec.docs),
            aliases: Names::Static(spec.aliases),
            any_types: spec.any_types,
            redacted: spec.redacted,
            rules: FieldRulesDef::Derived(spec.constraint),
            by_name: IndexEntry::BLANK,
            by_json_name: IndexEntry::BLANK,
            checks_utf8: true,
            deprecated: spec.deprecated,
        }
    }
}

impl KindDef {
    pub(crate) const fn is_packable(self) -> bool {
        match self {
            Self::Scalar(scalar) => scalar.is_packable(),
            Self::Enum(_) => true,
            Self::Message(_) | Self::Group(_) => false,
        }
    }
}

#[derive(Clone)]
pub struct OneofDef {
    pub(crate) name: Text,
    pub(crate) docs: Text,
    pub(crate) members: Cow<'static, [u32]>,
}

impl OneofDef {
    /// `members` are field indices, in ascending order.
    pub const fn new(name: &'static str, docs: &'static str, members: &'static [u32]) -> Self {
        Self { name: Cow::Borrowed(name), docs: Cow::Borrowed(docs), members: Cow::Borrowed(members) }
    }
}
