//! The printer: fields in number order, extensions among them, map entries in the order of their keys, and then unknown
//! fields. So equal messages print alike.

mod output;
mod unknown;

use alloc::format;
use alloc::string::String;
use core::ops::ControlFlow;

use self::output::Output;
use super::PrintOptions;
use super::lexical::{is_type_url, text_name};
use crate::format::{Error, ErrorKind, Guard, any};
use crate::reflect::{FieldDescriptor, Kind, ListAccess, MapAccess, Reflect, ReflectError, Scalars, Value, WellKnown};
use crate::{Arena, DecodeErrorKind, UnknownFieldsRef};

pub(super) fn print(message: &dyn Reflect, options: &PrintOptions<'_>) -> Result<String, Error> {
    let (out, guard) = (Output::new(options.single_line), Guard::new(options.limits, 0));
    let mut printer = Printer { out, guard, options };
    printer.root(message).map_err(|error| printer.guard.finish(error, message.descriptor_for_type(), None))?;
    Ok(printer.out.finish())
}

struct Printer<'o> {
    out: Output,
    guard: Guard,
    options: &'o PrintOptions<'o>,
}

impl Printer<'_> {
    fn root(&mut self, message: &dyn Reflect) -> Result<(), ReflectError> {
        self.guard.descend(0)?;
        self.fields(message, None)?;
        self.guard.check_printed(message, self.out.len())
    }

    /// Prints the fields of `message`. `parent` is the field that holds it, if any.
    fn fields(&mut self, message: &dyn Reflect, parent: Option<&FieldDescriptor<'_>>) -> Result<(), ReflectError> {
        let (descriptor, unknown) = (message.descriptor_for_type(), message.unknown_field_bytes());
        self.guard.admit_printed(message, descriptor, self.options.partial)?;
        if !unknown.is_empty() && !descriptor.extension_ranges().is_empty() {
            return self.extended_fields(message);
        }
        if !(descriptor.well_known() == Some(WellKnown::Any) && self.expand_any(message, parent)?) {
            let mut failure = None;
            let _ = crate::reflect::visitor::visit_values(
                message,
                // Each type of value then has code of its own, with no match and no drop.
                #[cfg_attr(not(debug_assertions), inline(always))]
                |index, value| {
                    let Some(field) = descriptor.field(index) else { return ControlFlow::Continue(()) };
                    let Err(error) = self.field(text_name(field), field, &value) else {
                        return ControlFlow::Continue(());
                    };
                    failure = Some(self.guard.in_field(error, field));
                    ControlFlow::Break(())
                },
            );
            failure.map_or(Ok(()), Err)?;
        }
        if unknown.is_empty() { Ok(()) } else { self.unknown_fields(UnknownFieldsRef::from_checked(unknown)) }
    }

    #[inline(never)]
    fn extended_fields(&mut self, message: &dyn Reflect) -> Result<(), ReflectError> {
        let (found, held) = self.guard.decode_extensions(message, self.options.registry, self.options.partial)?;
        let own = message.descriptor_for_type().fields().map(|field| (field, message));
        let holders =
            found.values.iter().filter_map(|holder| Some((holder.descriptor().field(0)?, holder as &dyn Reflect)));
        let mut all: alloc::vec::Vec<_> = own.chain(holders).collect();
        all.sort_by_key(|(field, _)| field.number());
        for (field, owner) in all {
            let Some(value) = owner.field_value(field.index()) else { continue };
            let printed = match field.containing_message().as_extension() {
                Some(extension) => self.field(&format!("[{}]", extension.text_name()), field, &value),
                None => self.field(text_name(field), field, &value),
            };
            printed.map_err(|error| self.guard.in_field(error, field))?;
        }
        self.guard.release(held);
        self.unknown_fields(found.unknown.borrowed())
    }

    /// Prints the message inside an `Any`, if that can be done, and tells whether it was.
    #[inline(never)]
    fn expand_any(&mut self, any: &dyn Reflect, parent: Option<&FieldDescriptor<'_>>) -> Result<bool, ReflectError> {
        use DecodeErrorKind::{TooDeep, TooLarge, TooMuchMemory};

        let (url, value) = (any.field_value(0), any.field_value(1));
        let url = url.as_ref().and_then(Value::as_str).filter(|url| self.options.expand_any && is_type_url(url));
        let descriptor = url.and_then(|url| any::type_of(url, self.options.registry, parent.copied()));
        let Some((url, descriptor)) = url.zip(descriptor) else { return Ok(false) };
        let bytes = value.as_ref().and_then(Value::as_bytes).unwrap_or_default();
        let arena = Arena::new();
        match self.guard.decode_packed(descriptor, bytes, &arena, self.options.partial) {
            Ok((message, held)) => {
                self.message(&format!("[{url}]"), &message, parent).map(|()| self.guard.release(held))?
            }
            Err(error) if matches!(error.kind(), TooDeep | TooLarge | TooMuchMemory) => {
                return Err(self.guard.undecodable(0, &error));
            }
            Err(_) => return Ok(false),
        }
        Ok(true)
    }

    #[inline(always)]
    fn field(&mut self, name: &str, field: FieldDescriptor<'_>, value: &Value<'_>) -> Result<(), ReflectError> {
        match value {
            Value::List(list) => self.list(name, field, *list),
            Value::Map(map) => self.map(name, field, *map),
            value => self.line(name, field, value),
        }
    }

    /// Prints one value under `name`.
    #[inline(always)]
    fn line(&mut self, name: &str, field: FieldDescriptor<'_>, value: &Value<'_>) -> Result<(), ReflectError> {
        if let Value::Message(message) = value {
            return self.message(name, &**message, Some(&field));
        }
        self.out.label(name);
        self.scalar(field, value)?;
        self.out.end_line();
        Ok(())
    }

    fn message(
        &mut self,
        name: &str,
        message: &dyn Reflect,
        parent: Option<&FieldDescriptor<'_>>,
    ) -> Result<(), ReflectError> {
        self.nested(name, |printer| printer.fields(message, parent))
    }

    /// Prints what `body` does in braces, one level down.
    #[inline(always)]
    fn nested(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut Self) -> Result<(), ReflectError>,
    ) -> Result<(), ReflectError> {
        self.guard.descend(0)?;
        self.out.open(name);
        body(self)?;
        self.out.close();
        self.guard.ascend();
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scalar(&mut self, field: FieldDescriptor<'_>, value: &Value<'_>) -> Result<(), ReflectError> {
        match value {
            Value::Bool(value) => self.out.bool(*value),
            Value::I32(value) => self.out.integer(*value),
            Value::I64(value) => self.out.integer(*value),
            Value::U32(value) => self.out.integer(*value),
            Value::U64(value) => self.out.integer(*value),
            Value::F32(value) => self.out.float(*value),
            Value::F64(value) => self.out.double(*value),
            Value::String(text) => self.out.string(text),
            Value::Bytes(bytes) => self.out.bytes(bytes),
            Value::Enum(number) => match field.kind().as_enum().and_then(|values| values.value_by_number(*number)) {
                Some(value) => self.out.put(value.name()),
                None => self.out.integer(*number),
            },
            Value::Message(_) | Value::List(_) | Value::Map(_) => {
                return Err(self.guard.fail(ErrorKind::WrongType, 0, "the value is not of the field's type"));
            }
        }
        Ok(())
    }

    fn list(&mut self, name: &str, field: FieldDescriptor<'_>, list: &dyn ListAccess) -> Result<(), ReflectError> {
        if self.options.short_lists && Kind::is_packable(field.kind()) {
            return self.short_list(name, field, list);
        }
        match list.as_scalars() {
            Some(Scalars::Bool(values)) => self.out.lines(name, values, Output::bool),
            Some(Scalars::I32(values)) => self.out.lines(name, values, Output::integer),
            Some(Scalars::I64(values)) => self.out.lines(name, values, Output::integer),
            Some(Scalars::U32(values)) => self.out.lines(name, values, Output::integer),
            Some(Scalars::U64(values)) => self.out.lines(name, values, Output::integer),
            Some(Scalars::F32(values)) => self.out.lines(name, values, Output::float),
            Some(Scalars::F64(values)) => self.out.lines(name, values, Output::double),
            None => {
                let gathered = list.gather();
                let list = gathered.as_ref().map_or(list, |elements| elements);
                for index in 0..list.len() {
                    let Some(value) = &list.get(index) else { break };
                    self.line(name, field, value).map_err(|error| error.in_element(index))?;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn short_list(
        &mut self,
        name: &str,
        field: FieldDescriptor<'_>,
        list: &dyn ListAccess,
    ) -> Result<(), ReflectError> {
        self.out.label(name);
        self.out.put("[");
        for (index, value) in list.iter().enumerate() {
            if index > 0 {
                self.out.put(", ");
            }
            self.scalar(field, &value)?;
        }
        self.out.put("]");
        self.out.end_line();
        Ok(())
    }

    fn map(&mut self, name: &str, field: FieldDescriptor<'_>, map: &dyn MapAccess) -> Result<(), ReflectError> {
        for (key, value) in &map.sorted_entries() {
            let printed = self.nested(name, |printer| {
                printer.line("key", field, key)?;
                printer.line("value", field, value)
            });
            printed.map_err(|error| error.in_entry(key))?;
        }
        Ok(())
    }
}
