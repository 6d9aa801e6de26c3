//! Prints any message in one pass over its fields, straight into bytes.
//!
//! Each value comes to the method for its type, so the descriptor is asked only for keys and for the names of enum
//! values.

mod values;
mod well_known;

use alloc::format;
use alloc::string::String;
use core::{mem, ops::ControlFlow};

use self::values::{ValuePrinter, Within};
use super::output::Output;
use super::{PrintOptions, literal};
use crate::format::{Error, ErrorKind, Guard};
use crate::reflect::{
    FieldDescriptor, ListAccess, MapAccess, MessageDescriptor, Reflect, ReflectError, Scalars, Value, WellKnown,
};

type Printed = Result<(), ReflectError>;

pub(super) fn print(message: &dyn Reflect, options: &PrintOptions<'_>) -> Result<String, Error> {
    let (out, guard) = (Output::new(options.pretty), Guard::new(options.limits, 0));
    let has_ready_keys = !options.pretty && !options.proto_names;
    let is_usual = !options.pretty && !options.print_defaults;
    let mut printer = Printer { out, options, has_ready_keys, is_usual, guard, failure: None };
    let printed =
        printer.message(message, || None).and_then(|()| printer.guard.check_printed(message, printer.out.len()));
    printed.map_err(|error| printer.guard.finish(error, message.descriptor_for_type(), None))?;
    Ok(printer.out.finish())
}

struct Printer<'o> {
    out: Output,
    options: &'o PrintOptions<'o>,
    /// Whether nothing comes before a field's value but the key that its descriptor has ready.
    has_ready_keys: bool,
    /// Whether an object is on one line, and has only the fields that are set.
    is_usual: bool,
    guard: Guard,
    /// Why a visit has stopped.
    failure: Option<ReflectError>,
}

impl Printer<'_> {
    /// Prints a message. `field` gives the one that holds it, if any.
    ///
    /// This is inlined so that a level of nesting takes only two calls, as a processor predicts few nested returns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn message<'f>(&mut self, message: &dyn Reflect, field: impl FnOnce() -> Option<FieldDescriptor<'f>>) -> Printed {
        self.guard.descend(0)?;
        let descriptor = message.descriptor_for_type();
        if self.is_usual && descriptor.def.has_only_fields {
            let opened = self.out.open_compact(b'{');
            let visit = message.visit_fields(&mut ValuePrinter::of_fields(self, descriptor));
            self.outcome(visit)?;
            self.out.close_compact(opened, b'}');
        } else {
            self.any_message(message, descriptor, field())?;
        }
        self.guard.ascend();
        Ok(())
    }

    #[inline(never)]
    fn any_message(
        &mut self,
        message: &dyn Reflect,
        descriptor: MessageDescriptor<'_>,
        field: Option<FieldDescriptor<'_>>,
    ) -> Printed {
        self.guard.admit_printed(message, descriptor, self.options.partial)?;
        if let Some(which) = descriptor.well_known().filter(|&which| which != WellKnown::Empty) {
            return self.well_known(which, message, descriptor, field);
        }
        let opened = self.out.open(b'{');
        self.fields(message, descriptor)?;
        self.out.close(opened, b'}');
        Ok(())
    }

    /// The members of a message's object.
    #[inline(always)]
    fn fields(&mut self, message: &dyn Reflect, descriptor: MessageDescriptor<'_>) -> Printed {
        if descriptor.def.json_conflicts {
            self.refuse_shared_keys(message, descriptor)?;
        }
        if self.options.print_defaults {
            self.fields_and_defaults(message, descriptor)?;
        } else {
            let visit = message.visit_fields(&mut ValuePrinter::of_fields(self, descriptor));
            self.outcome(visit)?;
        }
        if descriptor.extension_ranges().is_empty() { Ok(()) } else { self.extensions(message) }
    }

    /// Fails if a field is to be printed under a key that a parser takes for another field, as old schemas allow.
    #[cold]
    fn refuse_shared_keys(&mut self, message: &dyn Reflect, descriptor: MessageDescriptor<'_>) -> Printed {
        for field in descriptor.fields() {
            let key = if self.options.proto_names { field.name() } else { field.json_name() };
            let is_default = self.options.print_defaults && !field.has_presence();
            if let Some(other) = descriptor.field_by_json_key(key).filter(|other| other.index() != field.index())
                && (is_default || message.field_value(field.index()).is_some())
            {
                let reason = format!("its key {key:?} would be read as the field `{}`", other.name());
                return Err(self.guard.fail(ErrorKind::Duplicate, 0, reason).in_field(field.name()));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn fields_and_defaults(&mut self, message: &dyn Reflect, descriptor: MessageDescriptor<'_>) -> Printed {
        let mut values = ValuePrinter::of_fields(self, descriptor);
        let visit = descriptor.fields().try_for_each(|field| {
            let default = || (!field.has_presence()).then(|| Value::default_of(field));
            let value = message.field_value(field.index()).or_else(default);
            value.map_or(ControlFlow::Continue(()), |value| value.visit(field.index(), &mut values))
        });
        self.outcome(visit)
    }

    #[inline(never)]
    fn extensions(&mut self, message: &dyn Reflect) -> Printed {
        if message.unknown_field_bytes().is_empty() {
            return Ok(());
        }
        let (found, held) = self.guard.decode_extensions(message, self.options.registry, self.options.partial)?;
        for holder in found.values {
            let field = holder.descriptor().field(0).ok_or_else(|| ReflectError::no_field_at(0))?;
            self.out.key(&format!("[{}]", holder.descriptor().full_name()));
            self.field_or_default(&holder, 0).map_err(|error| self.guard.in_field(error, field))?;
        }
        self.guard.release(held);
        Ok(())
    }

    /// The value of the field at `index`, without its key.
    fn field_or_default(&mut self, message: &dyn Reflect, index: usize) -> Printed {
        let field = message.descriptor_for_type().field(index).ok_or_else(|| ReflectError::no_field_at(index))?;
        self.value(field, &message.field_value(index).unwrap_or_else(|| Value::default_of(field)))
    }

    /// The value of `field`, or of one of its entries, without its key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, field: FieldDescriptor<'_>, value: &Value<'_>) -> Printed {
        if let Value::Message(message) = value {
            return self.message(&**message, || Some(field));
        }
        let visit = value.borrowed().visit(0, &mut ValuePrinter::within(self, Within::<false>(field)));
        self.outcome(visit)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn list(&mut self, field: FieldDescriptor<'_>, list: &dyn ListAccess) -> Printed {
        let opened = self.out.open(b'[');
        match list.as_scalars() {
            Some(Scalars::I32(values)) if !self.out.is_pretty() => self.out.integers(values),
            Some(Scalars::U32(values)) if !self.out.is_pretty() => self.out.integers(values),
            Some(Scalars::I64(values)) => self.out.literals(values, literal::i64),
            Some(Scalars::U64(values)) => self.out.literals(values, literal::u64),
            Some(Scalars::F32(values)) => self.out.literals(values, literal::float),
            Some(Scalars::F64(values)) => self.out.literals(values, literal::double),
            // A visitor would add two calls to each level of nesting.
            None if field.is_message() => {
                let gathered = list.gather();
                let list = gathered.as_ref().map_or(list, |elements| elements);
                for index in 0..list.len() {
                    self.out.line();
                    let element = list.get(index);
                    match &element {
                        Some(Value::Message(message)) => self.message(&**message, || Some(field)),
                        _ => Err(ReflectError::invalid_value("the element is not a message")),
                    }
                    .map_err(|error| error.in_element(index))?;
                    if element.as_ref().is_some_and(Value::is_lent) {
                        mem::forget(element);
                    }
                }
            }
            _ => {
                let visit = list.visit_elements(&mut ValuePrinter::within(self, Within::<true>(field)));
                self.outcome(visit)?;
            }
        }
        self.out.close(opened, b']');
        Ok(())
    }

    #[inline(never)]
    fn map(&mut self, field: FieldDescriptor<'_>, map: &dyn MapAccess) -> Printed {
        let opened = self.out.open(b'{');
        if self.options.deterministic {
            map.sorted_entries().into_iter().try_for_each(|(key, value)| self.entry(field, &key, &value))?;
        } else {
            let visit = map.visit_entries(&mut |key, value| {
                let printed = self.entry(field, &key, &value);
                if key.is_lent() {
                    mem::forget(key);
                }
                if value.is_lent() {
                    mem::forget(value);
                }
                printed.map_or_else(|error| self.stop(error), ControlFlow::Continue)
            });
            self.outcome(visit)?;
        }
        self.out.close(opened, b'}');
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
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
            Value::Bytes(_) => return Err(ReflectError::invalid_value("the key is not UTF-8").in_entry(key)),
            _ => return Err(ReflectError::invalid_value("a map's key must be an integer, a bool or a string")),
        });
        self.guard.descend(0).map_err(|error| error.in_entry(key))?;
        self.value(field, value).map_err(|error| error.in_entry(key))?;
        self.guard.ascend();
        Ok(())
    }

    /// Stops a visit.
    #[cold]
    fn stop(&mut self, error: ReflectError) -> ControlFlow<()> {
        self.failure = Some(error);
        ControlFlow::Break(())
    }

    #[inline(always)]
    fn outcome(&mut self, visit: ControlFlow<()>) -> Printed {
        if visit.is_break() { self.failure.take().map_or(Ok(()), Err) } else { Ok(()) }
    }
}
