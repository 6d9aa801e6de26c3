//! Printing unknown fields by number, as Google's C++ runtime and `protoc --decode_raw` do.

use alloc::format;

use super::Printer;
use crate::reflect::ReflectError;
use crate::{UnknownField, UnknownFieldsRef, UnknownValue};

/// How many levels down bytes are shown as a message because they would decode as one.
const GUESSES: usize = 10;

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn unknown_fields(&mut self, fields: UnknownFieldsRef<'_>) -> Result<(), ReflectError> {
        if self.options.unknown_fields { self.records(fields, GUESSES) } else { Ok(()) }
    }

    fn records(&mut self, fields: UnknownFieldsRef<'_>, guesses: usize) -> Result<(), ReflectError> {
        for UnknownField { number, value } in fields.iter() {
            let mut digits = itoa::Buffer::new();
            let name = digits.format(number);
            if let Some((fields, guesses)) = self.inner_fields(value, guesses) {
                self.nested(name, |printer| printer.records(fields, guesses))?;
                continue;
            }
            self.out.label(name);
            match value {
                UnknownValue::Varint(value) => self.out.integer(value),
                UnknownValue::Fixed32(bits) => self.out.put(&format!("{bits:#010x}")),
                UnknownValue::Fixed64(bits) => self.out.put(&format!("{bits:#018x}")),
                UnknownValue::Bytes(bytes) => self.out.bytes(bytes),
                UnknownValue::Group(fields) => self.out.bytes(fields.as_bytes()),
            }
            self.out.end_line();
        }
        Ok(())
    }

    /// The fields inside `value` if it is to be shown as a message, and the guesses that are left for them.
    fn inner_fields<'a>(&self, value: UnknownValue<'a>, guesses: usize) -> Option<(UnknownFieldsRef<'a>, usize)> {
        // A guess must not run into the limit on depth, so what is too deep for one is shown as bytes.
        let has_room = self.guard.levels_left() > 0;
        match value {
            UnknownValue::Group(fields) if has_room || guesses == GUESSES => Some((fields, guesses)),
            UnknownValue::Bytes(bytes) if has_room && guesses > 0 && !bytes.is_empty() => {
                Some((UnknownFieldsRef::from_bytes(bytes).ok()?, guesses - 1))
            }
            _ => None,
        }
    }
}
