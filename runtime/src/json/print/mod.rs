//! Prints any message in one pass over its fields, straight into bytes.
//!
//! A value says what it is, so the descriptor is asked only for keys and for the names of enum values.

mod well_known;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use core::ops::ControlFlow;

use super::PrintOptions;
use super::output::Output;
use crate::format::{Error, Guard};
use crate::reflect::{
    FieldDescriptor, ListAccess, MapAccess, MessageDescriptor, Reflect, ReflectError, Scalars, Value, WellKnown,
};

type Printed = Result<(), ReflectError>;

pub(super) fn print(message: &dyn Reflect, options: &PrintOptions<'_>) -> Result<String, Error> {
    let mut printer =
        Printer { out: Output::new(options.pretty), options, guard: Guard::new(options.limits, 0), failure: None };
    printer.message(message).map_err(|error| printer.guard.finish(error, message.descriptor_for_type(), None))?;
    Ok(printer.out.finish())
}

struct Printer<'o> {
    out: Output,
    options: &'o PrintOptions<'o>,
    guard: Guard,
    /// Why a visit has stopped.
    failure: Option<ReflectError>,
}

impl Printer<'_> {
    // Inlined, a level of nesting takes two frames. Processors predict only so many returns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn message(&mut self, message: &dyn Reflect) -> Printed {
        self.guard.descend(0)?;
        let descriptor = message.descriptor_for_type();
        match descriptor.well_known() {
            None | Some(WellKnown::Empty) => {
                self.out.open(b'{');
                self.fields(message, descriptor)?;
                self.out.close(b'}');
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
            let printer = &mut *self;
            let visit = crate::reflect::visitor::visit_values(message, move |index, value| {
                let Some(field) = descriptor.field(index) else { return ControlFlow::Continue(()) };
                let result = printer.field(field, &value);
                discard(value);
                printer.keep_failure(result)
            });
            self.outcome(visit)?;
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field(&mut self, field: FieldDescriptor<'_>, value: &Value<'_>) -> Printed {
        if self.options.proto_names || !self.out.ready_key(field.json_key()) {
            self.out.key(if self.options.proto_names { field.name() } else { field.json_name() });
        }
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
            self.out.key(&key);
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
        match *value {
            Value::Bool(value) => self.out.bool(value),
            Value::I32(value) => self.out.integer(value.into()),
            Value::U32(value) => self.out.integer(value.into()),
            Value::I64(value) => self.out.quoted_integer(value < 0, value.unsigned_abs()),
            Value::U64(value) => self.out.quoted_integer(false, value),
            Value::F32(value) => self.out.float(value),
            Value::F64(value) => self.out.float(value),
            Value::Enum(number) => self.enum_value(field, number),
            Value::String(ref text) => self.out.string(text),
            Value::Bytes(ref bytes) => self.out.bytes(bytes),
            Value::Message(ref message) => return self.message(&**message),
            Value::List(list) => return self.list(field, list),
            Value::Map(map) => return self.map(field, map),
        }
        Ok(())
    }

    #[inline(never)]
    fn enum_value(&mut self, field: FieldDescriptor<'_>, number: i32) {
        let enumeration = field.kind().as_enum();
        if enumeration.is_some_and(|enumeration| enumeration.is_null_value()) {
            return self.out.null();
        }
        let by_name = enumeration.filter(|_| !self.options.enums_as_numbers);
        match by_name.and_then(|enumeration| enumeration.value_by_number(number)) {
            Some(value) => self.out.string(value.name()),
            None => self.out.integer(number.into()),
        }
    }

    #[inline(never)]
    fn list(&mut self, field: FieldDescriptor<'_>, list: &dyn ListAccess) -> Printed {
        self.out.open(b'[');
        match list.as_scalars() {
            Some(Scalars::I32(values)) => self.out.integers(values),
            Some(Scalars::U32(values)) => self.out.integers(values),
            scalars => {
                for index in 0..list.len() {
                    // Read where it was written: moving it first would stall on those stores.
                    let element = scalars.map_or_else(|| list.get(index), |scalars| scalars.get(index));
                    let Some(value) = &element else { break };
                    self.out.line();
                    self.value(field, value).map_err(|error| error.in_element(index))?;
                }
            }
        }
        self.out.close(b']');
        Ok(())
    }

    #[inline(never)]
    fn map(&mut self, field: FieldDescriptor<'_>, map: &dyn MapAccess) -> Printed {
        self.out.open(b'{');
        if self.options.deterministic {
            map.sorted_entries().into_iter().try_for_each(|(key, value)| self.entry(field, &key, &value))?;
        } else {
            let visit = map.visit_entries(&mut |key, value| {
                let result = self.entry(field, &key, &value);
                discard(key);
                discard(value);
                self.keep_failure(result)
            });
            self.outcome(visit)?;
        }
        self.out.close(b'}');
        Ok(())
    }

    fn entry(&mut self, field: FieldDescriptor<'_>, key: &Value<'_>, value: &Value<'_>) -> Printed {
        let mut digits = itoa::Buffer::new();
        self.out.key(match *key {
            Value::String(ref key) => key,
            Value::Bool(true) => "true",
            Value::Bool(false) => "false",
            Value::I32(key) => digits.format(key),
            Value::I64(key) => digits.format(key),
            Value::U32(key) => digits.format(key),
            Value::U64(key) => digits.format(key),
            _ => return Err(ReflectError::invalid_value("a map's key must be an integer, a bool or a string")),
        });
        self.guard.descend(0).and_then(|()| self.value(field, value)).map_err(|error| error.in_entry(key))?;
        self.guard.ascend();
        Ok(())
    }

    /// Stops a visit at the first error.
    #[inline(always)]
    fn keep_failure(&mut self, result: Printed) -> ControlFlow<()> {
        let Err(error) = result else { return ControlFlow::Continue(()) };
        self.failure = Some(error);
        ControlFlow::Break(())
    }

    #[inline(always)]
    fn outcome(&mut self, visit: ControlFlow<()>) -> Printed {
        if visit.is_break() { self.failure.take().map_or(Ok(()), Err) } else { Ok(()) }
    }
}

#[inline(always)]
fn owns_memory(value: &Value<'_>) -> bool {
    match value {
        Value::String(Cow::Owned(_)) | Value::Bytes(Cow::Owned(_)) => true,
        Value::Message(message) => message.as_borrowed().is_none(),
        _ => false,
    }
}

/// Drops `value`, with no call unless it owns something.
#[inline(always)]
fn discard(value: Value<'_>) {
    if !owns_memory(&value) {
        core::mem::forget(value);
    }
}
