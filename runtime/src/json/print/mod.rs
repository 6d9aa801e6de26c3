//! Prints any message in one pass over its fields, straight into bytes.
//!
//! A value says what it is, so the descriptor is asked only for keys and for the names of enum values.

mod buffer;
mod well_known;

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::ControlFlow;

use jiter::{JsonFormat, JsonWriter};

pub(super) use self::buffer::Buffer;
use super::{PrintOptions, bytes};
use crate::format::{Error, Guard};
use crate::reflect::{
    FieldDescriptor, ListAccess, MapAccess, MessageDescriptor, Reflect, ReflectError, Scalars, Value, WellKnown,
};

type Printed = Result<(), ReflectError>;

pub(super) fn print(message: &dyn Reflect, options: &PrintOptions<'_>) -> Result<String, Error> {
    let mut buffer = Buffer::new();
    if options.pretty {
        Printer::run(JsonWriter::pretty(&mut buffer, 2), message, options)?;
    } else {
        Printer::run(JsonWriter::new(&mut buffer), message, options)?;
    }
    Ok(buffer.into_string())
}

struct Printer<'a, F> {
    out: JsonWriter<'a, F, Buffer>,
    options: &'a PrintOptions<'a>,
    guard: Guard,
    /// For base64.
    scratch: Vec<u8>,
}

impl<'a, F: JsonFormat> Printer<'a, F> {
    fn run(out: JsonWriter<'a, F, Buffer>, message: &dyn Reflect, options: &'a PrintOptions<'a>) -> Result<(), Error> {
        let mut printer = Self { out, options, guard: Guard::new(options.limits, 0), scratch: vec![] };
        printer.message(message).map_err(|error| printer.guard.finish(error, message.descriptor_for_type(), None))?;
        printer.out.finish();
        Ok(())
    }

    fn message(&mut self, message: &dyn Reflect) -> Printed {
        self.guard.descend(0)?;
        let descriptor = message.descriptor_for_type();
        match descriptor.well_known() {
            None | Some(WellKnown::Empty) => {
                let Ok(()) = self.out.start_object();
                self.fields(message, descriptor)?;
                let Ok(()) = self.out.end_object();
            }
            Some(which) => self.well_known(which, message, descriptor)?,
        }
        self.guard.ascend();
        Ok(())
    }

    /// The members of a message's object.
    #[inline(always)]
    fn fields(&mut self, message: &dyn Reflect, descriptor: MessageDescriptor<'_>) -> Printed {
        if self.options.print_defaults {
            self.fields_and_defaults(message, descriptor)?;
        } else {
            let mut failure = None;
            let _ = message.visit_fields(&mut |index, value| {
                let field = descriptor.field(index).ok_or_else(|| ReflectError::no_field_at(index));
                keep_failure(field.and_then(|field| self.field(field, &value)), &mut failure)
            });
            failure.map_or(Ok(()), Err)?;
        }
        if descriptor.extension_ranges().is_empty() { Ok(()) } else { self.extensions(message) }
    }

    #[inline(never)]
    fn fields_and_defaults(&mut self, message: &dyn Reflect, descriptor: MessageDescriptor<'_>) -> Printed {
        descriptor.fields().try_for_each(|field| {
            let default = || (!field.has_presence()).then(|| Value::default_of(field));
            message.field_value(field.index()).or_else(default).map_or(Ok(()), |value| self.field(field, &value))
        })
    }

    #[inline(always)]
    fn field(&mut self, field: FieldDescriptor<'_>, value: &Value<'_>) -> Printed {
        let Ok(()) = self.out.write_key(if self.options.proto_names { field.name() } else { field.json_name() });
        self.value(field, value).map_err(|error| error.in_field(field.name()))
    }

    #[inline(never)]
    fn extensions(&mut self, message: &dyn Reflect) -> Printed {
        let len = message.unknown_field_bytes().len();
        if len == 0 {
            return Ok(());
        }
        let found = self.options.registry.extensions_of(message, &self.guard.decode_options(len));
        for holder in found.map_err(|error| self.guard.undecodable(0, &error))?.values {
            let key = format!("[{}]", holder.descriptor().full_name());
            let Ok(()) = self.out.write_key(&key);
            self.field_or_default(&holder, 0).map_err(|error| error.in_field(&key))?;
        }
        Ok(())
    }

    /// The value of the field at `index`, without its key.
    fn field_or_default(&mut self, message: &dyn Reflect, index: usize) -> Printed {
        let field = message.descriptor_for_type().field(index).ok_or_else(|| ReflectError::no_field_at(index))?;
        self.value(field, &message.field_value(index).unwrap_or_else(|| Value::default_of(field)))
    }

    /// The value of `field`, or one of its elements, or the value of one of its entries.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, field: FieldDescriptor<'_>, value: &Value<'_>) -> Printed {
        match value {
            Value::Bool(value) => self.bool(*value),
            Value::I32(value) => self.number(*value),
            Value::U32(value) => self.number(*value),
            Value::I64(value) => self.quoted(*value),
            Value::U64(value) => self.quoted(*value),
            Value::F32(value) => self.f32(*value),
            Value::F64(value) => self.f64(*value),
            Value::Enum(number) => self.enum_value(field, *number),
            Value::String(text) => self.string(text),
            Value::Bytes(bytes) => self.bytes(bytes),
            Value::Message(message) => return self.message(&**message),
            Value::List(list) => return self.list(field, *list),
            Value::Map(map) => return self.map(field, *map),
        }
        Ok(())
    }

    #[inline]
    fn bool(&mut self, value: bool) {
        let Ok(()) = self.out.write_bool(value);
    }

    #[inline(always)]
    fn number(&mut self, value: impl Into<i64>) {
        let Ok(()) = self.out.write_i64(value.into());
    }

    fn quoted(&mut self, value: impl itoa::Integer) {
        self.string(itoa::Buffer::new().format(value));
    }

    fn f32(&mut self, value: f32) {
        if value.is_finite() {
            let Ok(()) = self.out.write_f32(value);
        } else {
            self.string(non_finite_name(value.into()));
        }
    }

    fn f64(&mut self, value: f64) {
        if value.is_finite() {
            let Ok(()) = self.out.write_f64(value);
        } else {
            self.string(non_finite_name(value));
        }
    }

    #[inline(never)]
    fn string(&mut self, text: &str) {
        let Ok(()) = self.out.write_str(text);
    }

    fn bytes(&mut self, value: &[u8]) {
        let Ok(()) = self.out.write_raw_ascii(bytes::encode_quoted(value, &mut self.scratch));
    }

    fn null(&mut self) {
        let Ok(()) = self.out.write_null();
    }

    fn enum_value(&mut self, field: FieldDescriptor<'_>, number: i32) {
        let enumeration = field.kind().as_enum();
        if enumeration.is_some_and(|enumeration| enumeration.is_null_value()) {
            return self.null();
        }
        let by_name = enumeration.filter(|_| !self.options.enums_as_numbers);
        match by_name.and_then(|enumeration| enumeration.value_by_number(number)) {
            Some(value) => self.string(value.name()),
            None => self.number(number),
        }
    }

    #[inline(never)]
    fn list(&mut self, field: FieldDescriptor<'_>, list: &dyn ListAccess) -> Printed {
        let Ok(()) = self.out.start_array();
        match list.as_scalars() {
            Some(scalars) => self.scalars(scalars),
            None => {
                for index in 0..list.len() {
                    let Some(element) = &list.get(index) else { break };
                    self.value(field, element).map_err(|error| error.in_element(index))?;
                }
            }
        }
        let Ok(()) = self.out.end_array();
        Ok(())
    }

    #[inline(never)]
    fn scalars(&mut self, scalars: Scalars<'_>) {
        match scalars {
            Scalars::Bool(list) => list.iter().for_each(|&value| self.bool(value)),
            Scalars::I32(list) => list.iter().for_each(|&value| self.number(value)),
            Scalars::U32(list) => list.iter().for_each(|&value| self.number(value)),
            Scalars::I64(list) => list.iter().for_each(|&value| self.quoted(value)),
            Scalars::U64(list) => list.iter().for_each(|&value| self.quoted(value)),
            Scalars::F32(list) => list.iter().for_each(|&value| self.f32(value)),
            Scalars::F64(list) => list.iter().for_each(|&value| self.f64(value)),
        }
    }

    #[inline(never)]
    fn map(&mut self, field: FieldDescriptor<'_>, map: &dyn MapAccess) -> Printed {
        let Ok(()) = self.out.start_object();
        if self.options.deterministic {
            map.sorted_entries().iter().try_for_each(|(key, value)| self.entry(field, key, value))?;
        } else {
            let mut failure = None;
            let _ = map.visit_entries(&mut |key, value| keep_failure(self.entry(field, &key, &value), &mut failure));
            failure.map_or(Ok(()), Err)?;
        }
        let Ok(()) = self.out.end_object();
        Ok(())
    }

    fn entry(&mut self, field: FieldDescriptor<'_>, key: &Value<'_>, value: &Value<'_>) -> Printed {
        let Ok(()) = match key {
            Value::String(key) => self.out.write_key(key),
            Value::Bool(key) => self.out.write_key(if *key { "true" } else { "false" }),
            Value::I32(key) => self.out.write_key_i64((*key).into()),
            Value::I64(key) => self.out.write_key_i64(*key),
            Value::U32(key) => self.out.write_key_u64((*key).into()),
            Value::U64(key) => self.out.write_key_u64(*key),
            _ => return Err(ReflectError::invalid_value("a map's key must be an integer, a bool or a string")),
        };
        self.guard.descend(0).and_then(|()| self.value(field, value)).map_err(|error| error.in_entry(key))?;
        self.guard.ascend();
        Ok(())
    }
}

/// Stops a visit at the first error, and leaves that in `failure`.
#[inline(always)]
fn keep_failure(result: Printed, failure: &mut Option<ReflectError>) -> ControlFlow<()> {
    let Err(error) = result else { return ControlFlow::Continue(()) };
    *failure = Some(error);
    ControlFlow::Break(())
}

#[cold]
pub(super) fn non_finite_name(value: f64) -> &'static str {
    match value {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    }
}
