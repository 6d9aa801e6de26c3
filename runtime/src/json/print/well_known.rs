//! Prints the well-known types that have a form of their own. Their descriptors guarantee their fields' indices.

use alloc::string::String;
use core::fmt::Display;

use super::{Printed, Printer};
use crate::format::{ErrorKind, Quoted};
use crate::json::mask;
use crate::reflect::{MessageDescriptor, Reflect, ReflectError, Value, WellKnown};
use crate::well_known::{Duration, Timestamp};

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn well_known(
        &mut self,
        which: WellKnown,
        message: &dyn Reflect,
        descriptor: MessageDescriptor<'_>,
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
            WellKnown::Any => self.any(message),
            WellKnown::FieldMask => self.field_mask(message),
            WellKnown::Value => self.json_value(message, descriptor),
            _ => self.field_or_default(message, 0),
        }
    }

    fn json_value(&mut self, message: &dyn Reflect, descriptor: MessageDescriptor<'_>) -> Printed {
        match descriptor.fields().find_map(|field| Some((field, message.field_value(field.index())?))) {
            None | Some((_, Value::Enum(_))) => self.out.null(),
            // As a string it would come back as one.
            Some((_, Value::F64(number))) if !number.is_finite() => {
                return Err(self.invalid(format_args!("a Value cannot hold {number} in JSON")));
            }
            Some((field, value)) => return self.value(field, value),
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

    fn any(&mut self, message: &dyn Reflect) -> Printed {
        let (url, bytes) = (message.field_value(0), message.field_value(1));
        let url = url.as_ref().and_then(Value::as_str).unwrap_or_default();
        let bytes = bytes.as_ref().and_then(Value::as_bytes).unwrap_or_default();
        let opened = self.out.open(b'{');
        if !url.is_empty() || !bytes.is_empty() {
            self.packed(url, bytes)?;
        }
        self.out.close(opened, b'}');
        Ok(())
    }

    /// The members of an `Any` that is not empty.
    fn packed(&mut self, url: &str, bytes: &[u8]) -> Printed {
        let descriptor = self.options.registry.message_for_url(url).ok_or_else(|| self.guard.unknown_type(0, url))?;
        let packed = self.guard.decode_options(bytes.len()).decode_dynamic(descriptor, bytes);
        let packed = packed.map_err(|error| self.guard.undecodable(0, &error))?;
        self.out.key("@type");
        self.out.string(url);
        if descriptor.well_known().is_some_and(|which| which != WellKnown::Empty) {
            self.out.key("value");
            return self.message(&packed).map_err(|error| error.in_field("value"));
        }
        self.guard.descend(0)?;
        self.fields(&packed, descriptor)?;
        self.guard.ascend();
        Ok(())
    }

    #[cold]
    fn invalid(&mut self, reason: impl Display) -> ReflectError {
        self.guard.fail(ErrorKind::InvalidValue, 0, reason)
    }
}
