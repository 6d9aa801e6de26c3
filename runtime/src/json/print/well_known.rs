//! Prints the well-known types that have a form of their own. Their descriptors guarantee their fields' indices.

use alloc::string::String;
use core::fmt::Display;

use super::{Printed, Printer};
use crate::Arena;
use crate::format::{ErrorKind, Quoted, any};
use crate::json::{literal, mask};
use crate::reflect::{FieldDescriptor, MessageDescriptor, Reflect, ReflectError, Value, WellKnown};
use crate::well_known::{Duration, Timestamp};

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn well_known(
        &mut self,
        which: WellKnown,
        message: &dyn Reflect,
        descriptor: MessageDescriptor<'_>,
        field: Option<FieldDescriptor<'_>>,
    ) -> Printed {
        match which {
            WellKnown::Timestamp | WellKnown::Duration => {
                let seconds = message.field_value(0).and_then(|value| value.as_i64()).unwrap_or(0);
                let nanos = message.field_value(1).and_then(|value| value.as_i32()).unwrap_or(0);
                let text = match which {
                    WellKnown::Timestamp => Timestamp { seconds, nanos }.text(),
                    _ => Duration { seconds, nanos }.text(),
                };
                let text = text.map_err(|error| self.invalid(error))?;
                self.out.string(text.as_str());
                Ok(())
            }
            WellKnown::Any => self.any(message, field),
            WellKnown::FieldMask => self.field_mask(message),
            WellKnown::Value => self.json_value(message, descriptor),
            _ => self.field_or_default(message, 0),
        }
    }

    fn json_value(&mut self, message: &dyn Reflect, descriptor: MessageDescriptor<'_>) -> Printed {
        match descriptor.fields().find_map(|field| Some((field, message.field_value(field.index())?))) {
            None | Some((_, Value::Enum(_))) => self.out.null(),
            // As `"NaN"` or `"Infinity"`, it would be read back as a string.
            Some((_, Value::F64(number))) if !number.is_finite() => {
                return Err(self.invalid(format_args!("a Value cannot hold {number} in JSON")));
            }
            // A reader that tells integers from floats expects a whole number to be an integer. `-0.0` is not one.
            Some((_, Value::F64(number))) if is_integer(number) => {
                self.out.literal(|to| literal::integer(to, number as i64))
            }
            Some((field, value)) => return self.value(field, &value),
        }
        Ok(())
    }

    fn field_mask(&mut self, message: &dyn Reflect) -> Printed {
        let mut text = String::new();
        if let Some(Value::List(paths)) = message.field_value(0) {
            for path in paths.iter() {
                let path = path.as_str().unwrap_or_default();
                if !text.is_empty() {
                    text.push(',');
                }
                mask::push_json(path, &mut text).ok_or_else(|| {
                    self.invalid(format_args!("the path {} would not come back from lowerCamelCase", Quoted(path)))
                })?;
            }
        }
        self.out.string(&text);
        Ok(())
    }

    #[inline(never)]
    fn any(&mut self, message: &dyn Reflect, field: Option<FieldDescriptor<'_>>) -> Printed {
        let (url, bytes) = (message.field_value(0), message.field_value(1));
        let url = url.as_ref().and_then(Value::as_str).unwrap_or_default();
        let bytes = bytes.as_ref().and_then(Value::as_bytes).unwrap_or_default();
        let opened = self.out.open(b'{');
        if !url.is_empty() || !bytes.is_empty() {
            self.packed(url, bytes, field)?;
        }
        self.out.close(opened, b'}');
        Ok(())
    }

    /// The members of an `Any` that is not empty.
    fn packed(&mut self, url: &str, bytes: &[u8], field: Option<FieldDescriptor<'_>>) -> Printed {
        let descriptor =
            any::type_of(url, self.options.registry, field).ok_or_else(|| self.guard.unknown_type(0, url))?;
        let arena = Arena::new();
        let decoded = self.guard.decode_packed(descriptor, bytes, &arena, self.options.partial);
        let (packed, held) = decoded.map_err(|error| self.guard.undecodable(0, &error))?;
        self.out.key("@type");
        self.out.string(url);
        if descriptor.well_known().is_some_and(|which| which != WellKnown::Empty) {
            self.out.key("value");
            self.message(&packed, || field).map_err(|error| error.in_field("value"))?;
        } else if let Some(clash) = descriptor.field_by_json_name("@type") {
            return Err(self.invalid("its JSON name is the key of an Any's type").in_field(clash.name()));
        } else {
            self.guard.descend(0)?;
            self.fields(&packed, descriptor)?;
            self.guard.ascend();
        }
        self.guard.release(held);
        Ok(())
    }

    #[cold]
    fn invalid(&mut self, reason: impl Display) -> ReflectError {
        self.guard.fail(ErrorKind::InvalidValue, 0, reason)
    }
}

/// Whether `number` is exactly an `i64`.
fn is_integer(number: f64) -> bool {
    // The cast saturates, and `i64::MAX` rounds up to 2^63.
    (number as i64 as f64).to_bits() == number.to_bits() && number as i64 != i64::MAX
}
