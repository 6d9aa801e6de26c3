//! What prost gives its types and our derives do not: accessors for `i32` enums, getters, and the names of enum values.

use std::{format, prelude::rust_2024::*, vec};

use super::super::identifiers::{Namespace, derived};
use super::super::members::{Member, Members};
use super::{Emitter, Item, Scope};
use crate::reflect::{FieldDescriptor, Kind, MessageDescriptor, Scalar, Shape};

/// The schema chooses the methods' names, so the lints' advice on names cannot be followed.
const ALLOW: &str = "#[allow(dead_code, deprecated, non_snake_case, clippy::all)]";

struct Method {
    name: String,
    docs: String,
    /// The parameters and the result.
    signature: String,
    body: String,
}

impl<'t, 'p> Emitter<'t, 'p> {
    pub(super) fn prost_enum_methods(&self, scope: &mut Scope<'t>, name: &str) {
        let (as_enum, option) = (format!("<Self as {}>", scope.runtime("Enumeration")), scope.option());
        let methods = [
            ("as_str_name", "The value's name in the schema.", "(&self) -> &'static str".into(), "name(*self)"),
            ("from_str_name", "The value of this name.", format!("(name: &str) -> {option}<Self>"), "from_name(name)"),
            (
                "is_valid",
                "Whether a value has this number.",
                "(number: i32) -> bool".into(),
                "from_number(number).is_some()",
            ),
        ];
        let methods = methods.map(|(name, docs, signature, call)| Method {
            name: name.into(),
            docs: docs.into(),
            signature,
            body: format!("{as_enum}::{call}"),
        });
        write_impl(scope, name, methods.into());
    }

    pub(super) fn prost_methods(&self, scope: &mut Scope<'t>, name: &str, members: &Members<'p>) {
        let fields = members.in_order.iter().filter_map(|member| match member {
            Member::Field(field) if self.rules.own_type(*field).is_none() => Some((*field, members.name_of(*member))),
            _ => None,
        });
        let mut methods: Vec<_> = fields.flat_map(|(field, member)| self.field_methods(scope, field, member)).collect();
        let mut taken = Namespace::default();
        methods.retain(|method| taken.try_claim(&method.name));
        write_impl(scope, name, methods);
    }

    fn field_methods(&self, scope: &mut Scope<'t>, field: FieldDescriptor<'p>, member: &str) -> Vec<Method> {
        let (stem, place) = (derived::stem(member), format!("self.{member}"));
        let method = |prefix: &str, docs: &str, signature: String, body: String| Method {
            name: if prefix.is_empty() { member.into() } else { format!("{prefix}_{stem}") },
            docs: docs.replace("{}", &format!("`{}`", field.name())),
            signature,
            body,
        };
        let enumeration = match (field.kind(), field.shape()) {
            (Kind::Enum(enumeration), _) => enumeration,
            (Kind::Scalar(scalar), Shape::Optional) => {
                let (result, read) = match scalar {
                    Scalar::String => ("&str".into(), ".as_deref()"),
                    Scalar::Bytes => ("&[u8]".into(), ".as_deref()"),
                    _ => (self.scalar_type(scope, scalar), ""),
                };
                let default = field.declared_default().map(|value| self.default_expression(scope, field, value));
                let or = default.map_or_else(|| "unwrap_or_default()".into(), |value| format!("unwrap_or({value})"));
                let docs = "The value of {}, or its default if it is not set.";
                return vec![method("", docs, format!("(&self) -> {result}"), format!("{place}{read}.{or}"))];
            }
            _ => return Vec::new(),
        };
        let ty = self.path(scope, Item::Enum(enumeration));
        let listed = format!("<{ty} as {}>::from_number", scope.runtime("Enumeration"));
        let takes_value = format!("(&mut self, value: {ty})");
        match field.shape() {
            Shape::Repeated { .. } => {
                let signature = format!("(&self) -> impl ::core::iter::DoubleEndedIterator<Item = {ty}> + '_");
                let all = format!("{place}.iter().copied().filter_map({listed})");
                vec![
                    method("", "The values in {} that the enum lists.", signature, all),
                    method("push", "Appends to {}.", takes_value, format!("{place}.push(value as i32);")),
                ]
            }
            Shape::Map { key } => {
                let (owned, result) = (self.scalar_type(scope, key), format!("{}<{ty}>", scope.option()));
                let (lent, lend) = if key == Scalar::String { ("&str", "key") } else { (&*owned, "&key") };
                let get = format!("{place}.get({lend}).copied().and_then({listed})");
                let insert = format!("{place}.insert(key, value as i32).and_then({listed})");
                let takes_entry = format!("(&mut self, key: {owned}, value: {ty}) -> {result}");
                vec![
                    method(
                        "get",
                        "A value of {}, if the enum lists it.",
                        format!("(&self, key: {lent}) -> {result}"),
                        get,
                    ),
                    method("insert", "Sets a value of {}, and gives the old one.", takes_entry, insert),
                ]
            }
            _ => {
                let default = self.default_variant(scope, field).unwrap_or_default();
                let (read, value) = match self.is_option(field) {
                    true => (format!("{place}.and_then({listed})"), "(value as i32).into()"),
                    false => (format!("{listed}({place})"), "value as i32"),
                };
                let docs = "The value of {}, or its default if it has none that the enum lists.";
                vec![
                    method("", docs, format!("(&self) -> {ty}"), format!("{read}.unwrap_or({default})")),
                    method("set", "Sets {}.", takes_value, format!("{place} = {value};")),
                ]
            }
        }
    }

    /// The variant that an enum field has until it is set.
    fn default_variant(&self, scope: &mut Scope<'t>, field: FieldDescriptor<'p>) -> Option<String> {
        field.kind().as_enum()?;
        Some(self.default_expression(scope, field, field.default_value()?))
    }

    /// Whether the message has a bare `required` field that may not start at zero, so that `Default` cannot be derived.
    pub(super) fn has_own_default(&self, message: MessageDescriptor<'p>) -> bool {
        message.fields().any(|field| self.starts_at_default(field))
    }

    fn starts_at_default(&self, field: FieldDescriptor<'p>) -> bool {
        let has_default = field.declared_default().is_some() || field.kind().as_enum().is_some();
        field.is_required() && !self.is_option(field) && has_default && self.rules.own_type(field).is_none()
    }

    pub(super) fn own_default(
        &self,
        scope: &mut Scope<'t>,
        name: &str,
        message: MessageDescriptor<'p>,
        members: &Members<'p>,
    ) {
        scope.separate();
        scope.line(ALLOW);
        scope.block(&format!("impl ::core::default::Default for {name}"), |scope| {
            scope.block("fn default() -> Self", |scope| {
                scope.block("Self", |scope| {
                    for field in message.fields().filter(|field| self.starts_at_default(*field)) {
                        let Some(default) = field.default_value() else { continue };
                        let value = self.default_expression(scope, field, default);
                        let value = match field.kind() {
                            Kind::Enum(_) => format!("{value} as i32"),
                            Kind::Scalar(Scalar::String | Scalar::Bytes) => format!("{value}[..].into()"),
                            _ => value,
                        };
                        scope.line(&format!("{}: {value},", members.name_of(Member::Field(field))));
                    }
                    let as_message = scope.runtime("Message");
                    scope.line(&format!("..<Self as {as_message}>::empty()"));
                });
            });
        });
    }
}

fn write_impl(scope: &mut Scope<'_>, type_name: &str, methods: Vec<Method>) {
    if methods.is_empty() {
        return;
    }
    scope.separate();
    scope.line(ALLOW);
    scope.block(&format!("impl {type_name}"), |scope| {
        for Method { name, docs, signature, body } in methods {
            scope.line(&format!("/// {docs}"));
            scope.block(&format!("pub fn {name}{signature}"), |scope| scope.line(&body));
        }
    });
}
