//! Prints the options of a declaration, standard and custom, as a .proto file sets them.

use std::collections::BTreeSet;
use std::{format, string::String, vec, vec::Vec};

use super::Result;
use crate::UnknownFieldsRef;
use crate::descriptor::literal::escape;
use crate::descriptor::{DescriptorPool, ExtensionDescriptor, FieldDescriptor, SchemaError};
use crate::reflect::{DynamicMessage, Reflect, ReflectExt, Value};

/// How deep the value of a custom option may nest, extensions within it included.
const MAX_DEPTH: usize = 100;

/// One `name = value` for each option of the declaration that has the full name `owner`.
pub(super) fn assignments(pool: &DescriptorPool, owner: &str, options: &dyn Reflect) -> Result<Vec<String>> {
    let printer = OptionPrinter { pool, owner };
    let mut standard: Vec<_> = options.present_fields().collect();
    standard.sort_by_key(|(field, _)| (field.name() == "deprecated", field.name() == "features"));
    let mut lines = Vec::new();
    for (field, value) in standard {
        match (field.name(), &value) {
            ("features", Value::Message(features)) => {
                lines.extend(assignments(pool, owner, &**features)?.iter().map(|line| format!("features.{line}")));
            }
            ("uninterpreted_option", _) => refuse!(owner, "it has an option that no compiler has interpreted"),
            (name, _) => lines.extend(printer.values(field, &value, 0)?.iter().map(|text| format!("{name} = {text}"))),
        }
    }
    for (extension, values) in printer.extensions(options, 0)? {
        let name = printer.name_of(extension);
        lines.extend(values.iter().map(|text| format!("({name}) = {text}")));
    }
    Ok(lines)
}

struct OptionPrinter<'p> {
    pool: &'p DescriptorPool,
    owner: &'p str,
}

impl<'p> OptionPrinter<'p> {
    /// The extension's full name, with a dot before it if a nearer scope has the same first part.
    fn name_of(&self, extension: ExtensionDescriptor<'p>) -> String {
        let absolute = format!(".{}", extension.full_name());
        let meaning = |name| self.pool.resolve(self.owner, name, |_| true, |_, _| true);
        if meaning(&absolute[1..]) == meaning(&absolute) { absolute[1..].into() } else { absolute.clone() }
    }

    /// The extensions that are set in `message`, each with the text of its values.
    fn extensions(&self, message: &dyn Reflect, depth: usize) -> Result<Vec<(ExtensionDescriptor<'p>, Vec<String>)>> {
        let extendee = message.descriptor_for_type().full_name();
        let unknown = UnknownFieldsRef::from_bytes(message.unknown_field_bytes()).unwrap_or_default();
        let mut found = Vec::new();
        for number in unknown.iter().map(|field| field.number).collect::<BTreeSet<_>>() {
            let Some(extension) = self.pool.extension_by_number(&extendee, number) else {
                refuse!(Undefined: self.owner, "its options set field {number} of {extendee}; add that extension to the schema");
            };
            let holder: DynamicMessage<'_> = message.get_dynamic_extension(extension).map_err(|error| {
                SchemaError::new(self.owner, format_args!("its option {extension:?} is not valid: {error}"))
            })?;
            if let Some(value) = holder.field_value(0) {
                found.push((extension, self.values(extension.field(), &value, depth)?));
            }
        }
        Ok(found)
    }

    /// The text of a field's value, or of each of its elements or entries.
    fn values(&self, field: FieldDescriptor<'_>, value: &Value<'_>, depth: usize) -> Result<Vec<String>> {
        let one = |value: &Value<'_>| Ok(self.values(field, value, depth)?.concat());
        Ok(vec![match value {
            Value::List(list) => return list.iter().map(|element| one(&element)).collect(),
            Value::Map(map) => {
                let entry = |(key, value): &_| Ok(format!("{{ key: {} value: {} }}", one(key)?, one(value)?));
                return map.sorted_entries().iter().map(entry).collect();
            }
            Value::Message(message) => self.message(&**message, depth + 1)?,
            Value::Bool(flag) => format!("{flag}"),
            Value::I32(number) => format!("{number}"),
            Value::I64(number) => format!("{number}"),
            Value::U32(number) => format!("{number}"),
            Value::U64(number) => format!("{number}"),
            Value::F32(number) => crate::descriptor::literal::float_text(*number),
            Value::F64(number) => format!("{number:?}").to_ascii_lowercase(),
            Value::Enum(number) => (field.kind().as_enum().and_then(|values| values.value_by_number(*number)))
                .map_or_else(|| format!("{number}"), |value| value.name().into()),
            Value::String(text) => super::print::quoted(text),
            Value::Bytes(bytes) => format!("\"{}\"", escape(bytes)),
        }])
    }

    /// A message in text format, on one line.
    fn message(&self, message: &dyn Reflect, depth: usize) -> Result<String> {
        if depth > MAX_DEPTH {
            refuse!(TooLarge: self.owner, "the value of one of its options nests more than {MAX_DEPTH} deep");
        }
        let mut text = String::from("{");
        let mut add =
            |name: &str, values: Vec<String>| values.iter().for_each(|value| text += &format!(" {name}: {value}"));
        for (field, value) in message.present_fields() {
            let group = field.kind().as_message().filter(|_| field.is_group_like());
            add(&group.map_or(field.name().into(), |group| group.name()), self.values(field, &value, depth)?);
        }
        for (extension, values) in self.extensions(message, depth)? {
            add(&format!("[{}]", extension.text_name()), values);
        }
        Ok(text + " }")
    }
}
