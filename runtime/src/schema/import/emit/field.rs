//! The Rust type of a field, and the options of its `#[field(..)]`.

use std::{format, prelude::rust_2024::*, vec};

use super::{Emitter, Item, Scope, Setting, Target, string_literal};
use crate::reflect::{DefaultValue, FieldDescriptor, Kind, Scalar, Shape};

impl<'t, 'p> Emitter<'t, 'p> {
    /// The type of a struct's field.
    pub(super) fn field_type(&self, scope: &mut Scope<'t>, field: FieldDescriptor<'p>) -> String {
        let value = self.value_type(scope, field);
        match (field.shape(), self.options.borrowed) {
            (Shape::Implicit, _) => value,
            (Shape::Required, _) if !self.is_option(field) => value,
            (Shape::Optional | Shape::Required, _) => format!("{}<{value}>", scope.option()),
            (Shape::Repeated { .. }, true) => format!("&'a [{value}]"),
            (Shape::Repeated { .. }, false) => format!("{}<{value}>", scope.collection("vec::Vec")),
            (Shape::Map { key }, true) => {
                format!("{}<'a, {}, {value}>", scope.runtime("MapRef"), self.scalar_type(scope, key))
            }
            (Shape::Map { key }, false) => {
                let map = if self.layout.is_hash_map(field) { "collections::HashMap" } else { "collections::BTreeMap" };
                format!("{}<{}, {value}>", scope.collection(map), self.scalar_type(scope, key))
            }
        }
    }

    /// Whether a singular field is an `Option`. prost has a `required` one bare, which a recursive one cannot be.
    pub(super) fn is_option(&self, field: FieldDescriptor<'p>) -> bool {
        field.has_presence() && !(field.is_required() && self.is_prost(field) && !self.layout.is_recursive(field))
    }

    /// Whether the field has prost's shape. prost has no extensions, so those have ours.
    fn is_prost(&self, field: FieldDescriptor<'p>) -> bool {
        self.options.prost_compatible && field.containing_message().extendee().is_none()
    }

    /// The type that stands in for the schema's own, if one does, and the adapter that we give it or nothing.
    fn substitute(&self, scope: &mut Scope<'t>, field: FieldDescriptor<'p>) -> Option<(String, String)> {
        if let Some(rust_type) = self.rules.own_type(field) {
            return Some((rust_type.into(), String::new()));
        }
        match field.kind() {
            _ if !self.is_prost(field) || self.layout.is_indirect(field) || self.layout.is_lazy(field) => None,
            Kind::Scalar(_) => None,
            Kind::Enum(enumeration) => {
                let path = self.path(scope, Item::Enum(enumeration));
                Some(("i32".into(), format!("{}<{path}>", scope.rooted("prost::EnumNumber"))))
            }
            Kind::Message(message) => match (&*self.replaceable(message)?, message.field(0).map(|it| it.kind())) {
                ("Empty", _) if !field.is_group() => Some(("()".into(), String::new())),
                (name, Some(Kind::Scalar(scalar))) if name.ends_with("Value") && message.fields().len() == 1 => {
                    Some((self.scalar_type(scope, scalar), scope.rooted("prost::Wrapper")))
                }
                _ => None,
            },
        }
    }

    /// The type of one value of the field.
    pub(super) fn value_type(&self, scope: &mut Scope<'t>, field: FieldDescriptor<'p>) -> String {
        if let Some((rust_type, _)) = self.substitute(scope, field) {
            return rust_type;
        }
        match field.kind() {
            Kind::Scalar(_) if self.rules.reaches(Setting::Bytes, Target::Field(field)) => scope.runtime("Bytes"),
            Kind::Scalar(scalar) => self.scalar_type(scope, scalar),
            Kind::Enum(enumeration) => {
                let path = self.path(scope, Item::Enum(enumeration));
                if enumeration.is_closed() { path } else { format!("{}<{path}>", scope.runtime("Open")) }
            }
            Kind::Message(message) => {
                let path = self.type_of(scope, Item::Message(message));
                match (self.layout.is_indirect(field), self.options.borrowed) {
                    (_, true) if self.layout.is_lazy(field) => format!("{}<'a, {path}>", scope.runtime("LazyRef")),
                    _ if self.layout.is_lazy(field) => format!("{}<{path}>", scope.runtime("Lazy")),
                    (false, _) => path,
                    (true, true) => format!("&'a {path}"),
                    (true, false) => format!("{}<{path}>", scope.collection("boxed::Box")),
                }
            }
        }
    }

    pub(super) fn scalar_type(&self, scope: &mut Scope<'t>, scalar: Scalar) -> String {
        let options = self.options;
        match scalar {
            Scalar::Int32 | Scalar::Sint32 | Scalar::Sfixed32 => "i32".into(),
            Scalar::Int64 | Scalar::Sint64 | Scalar::Sfixed64 => "i64".into(),
            Scalar::Uint32 | Scalar::Fixed32 => "u32".into(),
            Scalar::Uint64 | Scalar::Fixed64 => "u64".into(),
            Scalar::Float => "f32".into(),
            Scalar::Double => "f64".into(),
            Scalar::Bool => "bool".into(),
            Scalar::String if options.borrowed => "&'a str".into(),
            Scalar::String if options.shared => scope.runtime("SharedStr"),
            Scalar::String if options.inline_strings => scope.runtime("CompactString"),
            Scalar::String => scope.collection("string::String"),
            Scalar::Bytes if options.borrowed => "&'a [u8]".into(),
            Scalar::Bytes if options.shared => scope.runtime("Bytes"),
            Scalar::Bytes => format!("{}<u8>", scope.collection("vec::Vec")),
        }
    }

    /// The number and options of a field that the derive would call `implied`.
    pub(super) fn field_options(
        &self,
        scope: &mut Scope<'t>,
        field: FieldDescriptor<'p>,
        implied: &str,
    ) -> Vec<String> {
        let mut options = vec![field.number().to_string()];
        if let Kind::Scalar(scalar) = field.kind() {
            options.extend(encoding(scalar).map(String::from));
        }
        options.extend(field.map_key().and_then(encoding).map(|encoding| format!("key = {encoding}")));
        let is_unpacked = field.is_list() && field.kind().is_packable() && !field.is_packed();
        let flags = [
            ("group", field.is_group()),
            ("unpacked", is_unpacked),
            ("required", field.is_required()),
            ("redact", field.is_redacted()),
        ];
        options.extend(flags.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.into()));
        let adapter = match self.rules.field_type(field) {
            Some(rule) => Some(rule.adapter.trim().into()),
            None => self.substitute(scope, field).map(|(_, adapter)| adapter),
        };
        options.extend(adapter.filter(|adapter| !adapter.is_empty()).map(|adapter| format!("with = {adapter}")));
        if let Some(default) = field.declared_default().filter(|_| self.is_option(field)) {
            options.push(format!("default = {}", self.default_expression(scope, field, default)));
        }
        options.extend((field.name() != implied).then(|| format!("name = {:?}", field.name())));
        options
            .extend(field.has_custom_json_name().then(|| format!("json_name = {}", string_literal(field.json_name()))));
        options
    }

    pub(super) fn default_expression(
        &self,
        scope: &mut Scope<'t>,
        field: FieldDescriptor<'p>,
        value: DefaultValue<'p>,
    ) -> String {
        match value {
            DefaultValue::Bool(value) => value.to_string(),
            DefaultValue::I32(value) => value.to_string(),
            DefaultValue::I64(value) => value.to_string(),
            DefaultValue::U32(value) => value.to_string(),
            DefaultValue::U64(value) => value.to_string(),
            DefaultValue::F32(value) => float_expression(scope, "f32", &format!("{value:?}")),
            DefaultValue::F64(value) => float_expression(scope, "f64", &format!("{value:?}")),
            DefaultValue::String(value) => string_literal(value),
            DefaultValue::Bytes(value) => format!("b\"{}\"", value.escape_ascii()),
            DefaultValue::Enum(number) => match field.kind().as_enum() {
                Some(enumeration) => self.variant(scope, enumeration, number),
                None => number.to_string(),
            },
        }
    }
}

fn encoding(scalar: Scalar) -> Option<&'static str> {
    match scalar {
        Scalar::Sint32 | Scalar::Sint64 => Some("sint"),
        Scalar::Fixed32 | Scalar::Fixed64 | Scalar::Sfixed32 | Scalar::Sfixed64 => Some("fixed"),
        _ => None,
    }
}

/// `shown` is the `Debug` form of a value of the type `float`.
fn float_expression(scope: &mut Scope<'_>, float: &str, shown: &str) -> String {
    match shown {
        "inf" => format!("{float}::INFINITY"),
        "-inf" => format!("{float}::NEG_INFINITY"),
        "NaN" => format!("{float}::NAN"),
        _ => {
            // A default of 3.14 is just that.
            if shown.split_once('.').is_some_and(|(_, fraction)| fraction.len() > 1) {
                scope.lints.insert("clippy::approx_constant");
            }
            shown.into()
        }
    }
}
