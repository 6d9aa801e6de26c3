//! The handles of messages and extensions.

use alloc::{borrow::Cow, format, string::String, vec::Vec};
use core::ops::RangeInclusive;

use super::def::{Children, FieldDef, MessageDef};
use super::index::find_name;
use super::names::TYPE_URL_PREFIX;
use super::{EnumDescriptor, FieldDescriptor, FileDescriptor, OneofDescriptor, WellKnown};

declaration! {
    /// A message type, derived or loaded.
    ///
    /// ```
    /// use tagwire::Message;
    /// use tagwire::reflect::{Kind, Scalar};
    ///
    /// #[derive(Message)]
    /// #[message(package = "shop.v1")]
    /// struct Order {
    ///     #[field(1)]
    ///     order_id: u64,
    /// }
    ///
    /// let order = Order::descriptor();
    /// assert_eq!(order.full_name(), "shop.v1.Order");
    /// let id = order.field_by_json_name("orderId").unwrap();
    /// assert_eq!((id.number(), id.kind()), (1, Kind::Scalar(Scalar::Uint64)));
    /// ```
    MessageDescriptor(MessageDef.fields)
}

impl<'p> MessageDescriptor<'p> {
    #[inline]
    fn lend(self, def: &'p FieldDef) -> FieldDescriptor<'p> {
        FieldDescriptor { owner: self, def }
    }

    /// The URL that an `Any` has for this type.
    ///
    /// ```
    /// use tagwire::{Message, well_known::Duration};
    ///
    /// assert_eq!(Duration::descriptor().type_url(), "type.googleapis.com/google.protobuf.Duration");
    /// ```
    pub fn type_url(self) -> String {
        format!("{TYPE_URL_PREFIX}/{}", self.full_name())
    }

    /// The fields in number order, members of oneofs included.
    #[inline]
    pub fn fields(self) -> impl ExactSizeIterator<Item = FieldDescriptor<'p>> + DoubleEndedIterator + Clone {
        self.def.fields.iter().map(move |def| self.lend(def))
    }

    /// The fields from `index` on.
    #[cfg(feature = "text")]
    #[inline]
    pub(crate) fn fields_from(self, index: usize) -> impl Iterator<Item = FieldDescriptor<'p>> {
        self.def.fields.get(index..).unwrap_or_default().iter().map(move |def| self.lend(def))
    }

    /// The fields in the order of their declaration.
    pub fn declared_fields(self) -> Vec<FieldDescriptor<'p>> {
        let mut fields: Vec<_> = self.fields().collect();
        fields.sort_by_key(|field| field.def.position);
        fields
    }

    /// The field at `index` in [`fields`](Self::fields).
    #[inline]
    pub fn field(self, index: usize) -> Option<FieldDescriptor<'p>> {
        self.def.fields.get(index).map(|def| self.lend(def))
    }

    /// The field with this number.
    #[inline]
    pub fn field_by_number(self, number: u32) -> Option<FieldDescriptor<'p>> {
        // Most messages number their fields from 1 without gaps.
        let guess = self.field((number as usize).wrapping_sub(1)).filter(|field| field.number() == number);
        guess.or_else(|| self.field(self.def.fields.binary_search_by_key(&number, |field| field.number).ok()?))
    }

    /// The field with this name in the schema, or else the one with this [alias](FieldDescriptor::aliases).
    pub fn field_by_name(self, name: &str) -> Option<FieldDescriptor<'p>> {
        let found = find_name(&self.def.fields, name, |field| field.by_name, |field| &field.name);
        found.map(|def| self.lend(def)).or_else(|| self.field_by_alias(|alias| alias == name))
    }

    /// The field with this JSON name. Where proto2 lets several share one, it is that with the lowest number.
    pub fn field_by_json_name(self, name: &str) -> Option<FieldDescriptor<'p>> {
        let found = find_name(&self.def.fields, name, |field| field.by_json_name, |field| &field.json_name);
        found.map(|def| self.lend(def))
    }

    /// The JSON key of each field.
    #[cfg(feature = "json")]
    #[inline]
    pub(crate) fn json_keys(self) -> &'p [super::JsonKey] {
        &self.def.json_keys
    }

    /// The field that a key in JSON stands for: its JSON name, its name, or an alias as it is or in lowerCamelCase.
    #[cfg(any(feature = "json", feature = "export"))]
    pub(crate) fn field_by_json_key(self, key: &str) -> Option<FieldDescriptor<'p>> {
        let in_camel_case = |alias: &str| super::names::camel_case(alias, false).eq(key.chars());
        self.field_by_json_name(key).or_else(|| self.field_by_name(key)).or_else(|| self.field_by_alias(in_camel_case))
    }

    /// Whether JSON reads one key as two fields: they have one JSON name, or one's JSON name is the other's name.
    pub fn has_json_conflicts(self) -> bool {
        self.fields().any(|field| {
            let found = [self.field_by_json_name(field.json_name()), self.field_by_json_name(field.name())];
            found.into_iter().flatten().any(|other| other != field)
        })
    }

    fn field_by_alias(self, matches: impl Fn(&str) -> bool) -> Option<FieldDescriptor<'p>> {
        if self.def.has_aliases { self.fields().find(|field| field.aliases().any(&matches)) } else { None }
    }

    /// The number of its own fields that are `required`.
    #[inline]
    pub fn required_count(self) -> usize {
        self.def.required
    }

    /// The oneofs, without those that proto3 invents for `optional` fields.
    #[inline]
    pub fn oneofs(self) -> impl ExactSizeIterator<Item = OneofDescriptor<'p>> + Clone {
        self.def.oneofs.iter().map(move |def| OneofDescriptor { owner: self, def })
    }

    /// The oneof with this name.
    pub fn oneof_by_name(self, name: &str) -> Option<OneofDescriptor<'p>> {
        self.oneofs().find(|oneof| oneof.name() == name)
    }

    /// The numbers that no field may have.
    pub fn reserved_ranges(self) -> &'p [RangeInclusive<u32>] {
        &self.def.reserved_ranges
    }

    /// The names that no field may have.
    pub fn reserved_names(self) -> impl Iterator<Item = &'p str> + Clone {
        self.def.reserved_names.iter()
    }

    /// Whether `name` is one of [`reserved_names`](Self::reserved_names).
    pub fn is_reserved_name(self, name: &str) -> bool {
        self.def.reserved_names.contains(name)
    }

    /// The numbers that extensions may have.
    #[inline]
    pub fn extension_ranges(self) -> &'p [RangeInclusive<u32>] {
        &self.def.extension_ranges
    }

    /// Whether `number` is in one of [`extension_ranges`](Self::extension_ranges).
    pub fn is_extension_number(self, number: u32) -> bool {
        let ranges = self.extension_ranges();
        if self.pool.is_none() {
            return ranges.iter().any(|range| range.contains(&number));
        }
        // The loader sorts them.
        super::names::covers(ranges, number)
    }

    /// Whether its extensions are written in the MessageSet format.
    pub fn is_message_set(self) -> bool {
        self.def.message_set
    }

    /// Which well-known type this is, if it has both the name and the fields of one.
    #[inline]
    pub fn well_known(self) -> Option<WellKnown> {
        self.def.well_known
    }

    /// The message that this extends, if it is the one-field message that stands for an extension.
    pub fn extendee(self) -> Option<MessageDescriptor<'p>> {
        self.def.extendee.map(|link| link.resolve(self.pool))
    }

    /// The extension that this one-field message stands for, if it does.
    pub fn as_extension(self) -> Option<ExtensionDescriptor<'p>> {
        (self.def.extendee.is_some() && self.def.fields.len() == 1).then_some(ExtensionDescriptor(self))
    }

    /// Whether this is the empty message that stands for a unit variant of a Rust enum.
    pub fn is_unit_variant(self) -> bool {
        self.def.unit
    }

    fn children(self) -> &'p Children {
        self.def.children.as_deref().unwrap_or(Children::NONE)
    }

    /// The messages declared inside a loaded message, in order, without map entries. A derived one lists none.
    pub fn nested_messages(self) -> impl ExactSizeIterator<Item = MessageDescriptor<'p>> {
        self.children().messages(self.pool)
    }

    /// The enums declared inside a loaded message, in order. A derived one lists none.
    pub fn nested_enums(self) -> impl ExactSizeIterator<Item = EnumDescriptor<'p>> {
        self.children().enums(self.pool)
    }

    /// The extensions declared inside a loaded message, in order, whatever they extend. A derived one lists none.
    pub fn nested_extensions(self) -> impl ExactSizeIterator<Item = ExtensionDescriptor<'p>> {
        self.children().extensions(self.pool)
    }
}

/// A field that is declared outside the message that it belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExtensionDescriptor<'p>(pub(crate) MessageDescriptor<'p>);

impl<'p> ExtensionDescriptor<'p> {
    /// The name with its package and scope, which JSON and text format write in brackets.
    pub fn full_name(self) -> Cow<'p, str> {
        self.0.full_name()
    }

    /// The message that it extends.
    pub fn extendee(self) -> MessageDescriptor<'p> {
        self.0.extendee().expect("an extension has an extendee")
    }

    /// Its name, number, type and default.
    pub fn field(self) -> FieldDescriptor<'p> {
        self.0.lend(&self.0.def.fields[0])
    }

    /// Its field number in the extendee.
    pub fn number(self) -> u32 {
        self.field().number()
    }

    /// The message that stands for it: it has the extension's name, and the extension as its one field.
    pub fn holder(self) -> MessageDescriptor<'p> {
        self.0
    }

    /// The file that declares it, if it was loaded.
    pub fn file(self) -> Option<FileDescriptor<'p>> {
        self.0.file()
    }
}

impl core::fmt::Debug for ExtensionDescriptor<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "[{}]", self.full_name())
    }
}
