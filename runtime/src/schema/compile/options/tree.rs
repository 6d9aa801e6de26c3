//! The value of an options message while it is being put together, and its encoding.
//!
//! protoc parses each options message and writes it again before it hands a descriptor out. So the fields here are
//! written in the order of their numbers, each message once, and lists packed if their field is.

use std::collections::BTreeMap;
use std::{prelude::rust_2024::*, vec};

use crate::schema::compile::symbols::{FieldId, FieldInfo, MessageId, Symbols};
use crate::well_known::descriptor::field_descriptor_proto::Type;
use crate::wire::{WireType, varint};

pub(super) enum OptionValue {
    /// The bits that go on the wire, as a varint or with a fixed width.
    Number(u64),
    Bytes(Vec<u8>),
    Message(OptionMessage),
}

pub(super) struct OptionMessage {
    pub(super) id: MessageId,
    /// By number. Extensions of different files may share a number, so the key has the field too.
    fields: BTreeMap<(i32, FieldId), Vec<OptionValue>>,
    /// The member that is set in each oneof.
    oneofs: BTreeMap<i32, FieldId>,
}

impl OptionValue {
    /// Whether a field without presence is unset when it has this value.
    pub(super) fn is_zero(&self) -> bool {
        matches!(self, Self::Number(0)) || matches!(self, Self::Bytes(bytes) if bytes.is_empty())
    }
}

impl OptionMessage {
    pub(super) fn new(id: MessageId) -> Self {
        Self { id, fields: BTreeMap::new(), oneofs: BTreeMap::new() }
    }

    /// Whether `field`, or another with its number, is set.
    pub(super) fn has(&self, symbols: &Symbols<'_>, field: FieldId) -> bool {
        let key = (symbols[field].number, field);
        let neighbours = self.fields.range(key..).next().into_iter().chain(self.fields.range(..key).next_back());
        neighbours.into_iter().any(|(&(number, _), _)| number == key.0)
    }

    /// The member that is set in the oneof of `field`.
    pub(super) fn member_beside(&self, field: &FieldInfo) -> Option<FieldId> {
        self.oneofs.get(&field.oneof?).copied()
    }

    /// The values of `field`, which then counts as set. This clears any other member of its oneof.
    pub(super) fn values(&mut self, symbols: &Symbols<'_>, field: FieldId) -> &mut Vec<OptionValue> {
        let other = symbols[field].oneof.and_then(|oneof| self.oneofs.insert(oneof, field));
        if let Some(other) = other.filter(|&other| other != field) {
            self.fields.remove(&(symbols[other].number, other));
        }
        self.fields.entry((symbols[field].number, field)).or_insert_with(|| Vec::with_capacity(1))
    }

    /// The message in the singular `field`, whose type is `id`. It is set if need be.
    pub(super) fn child(&mut self, symbols: &Symbols<'_>, field: FieldId, id: MessageId) -> Option<&mut Self> {
        let values = self.values(symbols, field);
        if values.is_empty() {
            values.push(OptionValue::Message(Self::new(id)));
        }
        if let OptionValue::Message(child) = &mut values[0] { Some(child) } else { None }
    }

    /// Sets the key and the value of a map's entry to their defaults if they are unset, as both are always written.
    pub(super) fn complete_entry(&mut self, symbols: &Symbols<'_>) {
        let id = self.id;
        for field in ["key", "value"].into_iter().filter_map(|name| symbols.field_named(id, name)) {
            let default = match (symbols[field].message(), wire_type(symbols[field].field_type)) {
                (Some(message), _) => OptionValue::Message(Self::new(message)),
                (None, WireType::Len) => OptionValue::Bytes(Vec::new()),
                _ => OptionValue::Number(0),
            };
            self.fields.entry((symbols[field].number, field)).or_insert_with(|| vec![default]);
        }
    }

    /// A required field that is unset, here or in a message inside.
    pub(super) fn missing_field(&self, symbols: &Symbols<'_>) -> Option<FieldId> {
        symbols[self.id].required.iter().copied().find(|&field| !self.has(symbols, field)).or_else(|| {
            self.fields.values().flatten().find_map(|value| match value {
                OptionValue::Message(child) => child.missing_field(symbols),
                _ => None,
            })
        })
    }
}

pub(super) struct Encoder<'e, 'a> {
    symbols: &'e Symbols<'a>,
    /// Whether to leave out the fields that have `retention = RETENTION_SOURCE`.
    strips: bool,
    path: Vec<i32>,
    /// The path of each field that was left out, from the options message on.
    pub(super) stripped: Vec<Vec<i32>>,
    pub(super) bytes: Vec<u8>,
}

impl<'e, 'a> Encoder<'e, 'a> {
    pub(super) fn encode(symbols: &'e Symbols<'a>, message: &OptionMessage, strips: bool) -> Self {
        let mut encoder = Self { symbols, strips, path: Vec::new(), stripped: Vec::new(), bytes: Vec::new() };
        encoder.message(message);
        encoder
    }

    fn message(&mut self, message: &OptionMessage) {
        let owner = &self.symbols[message.id];
        for (&(number, field), values) in &message.fields {
            let field = &self.symbols[field];
            self.path.push(number);
            if self.strips && field.is_source_only {
                self.stripped.push(self.path.clone());
            } else if field.is_packed {
                self.tag(number, WireType::Len);
                self.delimited(|this| values.iter().for_each(|value| this.payload(field, value)));
            } else if field.is_repeated {
                for (index, value) in (0..).zip(values) {
                    self.path.push(index);
                    self.record(number, field, value);
                    self.path.pop();
                }
            } else if owner.is_message_set {
                values.iter().for_each(|value| self.message_set_item(field, value));
            } else {
                let is_written = |value: &&OptionValue| field.has_presence || owner.is_map_entry || !value.is_zero();
                values.iter().filter(is_written).for_each(|value| self.record(number, field, value));
            }
            self.path.pop();
        }
    }

    fn message_set_item(&mut self, field: &FieldInfo, value: &OptionValue) {
        self.tag(1, WireType::StartGroup);
        self.tag(2, WireType::Varint);
        varint::push(field.number as u64, &mut self.bytes);
        self.record(3, field, value);
        self.tag(1, WireType::EndGroup);
    }

    fn record(&mut self, number: i32, field: &FieldInfo, value: &OptionValue) {
        self.tag(number, wire_type(field.field_type));
        self.payload(field, value);
        if field.field_type == Type::Group {
            self.tag(number, WireType::EndGroup);
        }
    }

    fn payload(&mut self, field: &FieldInfo, value: &OptionValue) {
        match (value, wire_type(field.field_type)) {
            (OptionValue::Number(bits), WireType::Fixed32) => self.bytes.extend((*bits as u32).to_le_bytes()),
            (OptionValue::Number(bits), WireType::Fixed64) => self.bytes.extend(bits.to_le_bytes()),
            (OptionValue::Number(bits), _) => varint::push(*bits, &mut self.bytes),
            (OptionValue::Bytes(bytes), _) => self.delimited(|this| this.bytes.extend_from_slice(bytes)),
            (OptionValue::Message(child), WireType::StartGroup) => {
                // protoc strips nothing inside a group.
                let strips = std::mem::take(&mut self.strips);
                self.message(child);
                self.strips = strips;
            }
            (OptionValue::Message(child), _) => self.delimited(|this| this.message(child)),
        }
    }

    fn tag(&mut self, number: i32, wire_type: WireType) {
        varint::push(wire_type.tag(number as u32).into(), &mut self.bytes);
    }

    fn delimited(&mut self, body: impl FnOnce(&mut Self)) {
        let start = self.bytes.len();
        body(self);
        let len = (self.bytes.len() - start) as u64;
        varint::push(len, &mut self.bytes);
        self.bytes[start..].rotate_right(varint::len(len));
    }
}

fn wire_type(field_type: Type) -> WireType {
    match field_type {
        Type::Double | Type::Fixed64 | Type::Sfixed64 => WireType::Fixed64,
        Type::Float | Type::Fixed32 | Type::Sfixed32 => WireType::Fixed32,
        Type::String | Type::Bytes | Type::Message => WireType::Len,
        Type::Group => WireType::StartGroup,
        _ => WireType::Varint,
    }
}
