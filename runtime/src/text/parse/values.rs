//! The values of one field, as that field reads them.
//!
//! A list or a map is given all that stands in a row under its name, in brackets or not, so a run costs one edit.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::Parser;
use super::scanner::Scanner;
use crate::Arena;
use crate::format::{ErrorKind, Seen};
use crate::raw::budget::Budget;
use crate::reflect::{FieldDescriptor, MapStep, ReflectError, ReflectMut, Scalar, Source, Value};

/// The field that is being filled, and how far that has come.
#[derive(Clone, Copy)]
pub(super) struct Run<'de> {
    pub(super) field: FieldDescriptor<'de>,
    /// Whether the field's bare name continues the run. That of an extension would mean another field.
    by_name: bool,
    stage: Stage,
    /// The elements that have been started.
    count: usize,
    entry: Entry,
}

/// What the scanner has just taken of a run.
#[derive(Clone, Copy)]
enum Stage {
    AfterName,
    AfterValue,
    InBrackets,
}

/// The map entry that is being read.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// The symbol that will end it, or 0 between entries.
    close: u8,
    has_value: bool,
    /// Where its key starts, or 0 before it has one.
    key: usize,
}

impl<'de> Run<'de> {
    #[inline(always)]
    pub(super) fn new(field: FieldDescriptor<'de>, by_name: bool) -> Self {
        Self { field, by_name, stage: Stage::AfterName, count: 0, entry: Entry::default() }
    }
}

impl<'de> Parser<'de, '_> {
    /// Moves to the next element or entry of the run, if it has one. If not, the field's separator has been taken.
    #[inline(always)]
    fn next_in_run(&mut self) -> Result<bool, ReflectError> {
        let (Some(run), scan) = (&mut self.run, &mut self.scan) else { return Ok(false) };
        loop {
            match run.stage {
                Stage::AfterName if !scan.eat(b'[') => break run.stage = Stage::AfterValue,
                Stage::AfterName if !scan.eat(b']') => break run.stage = Stage::InBrackets,
                Stage::InBrackets if scan.list_goes_on()? => break,
                _ => {}
            }
            scan.eat_separator();
            let (field, start) = (run.field, scan.at);
            if !(run.by_name && scan.is_at(field.name())) {
                return Ok(false);
            }
            scan.advance(field.name().len());
            if !scan.eat_colon() && !field.is_map() && field.kind().as_message().is_none() {
                // The colon is missing, which the loop over the message's fields reports.
                scan.at = start;
                return Ok(false);
            }
            run.stage = Stage::AfterName;
        }
        run.count += 1;
        Ok(true)
    }

    /// Adds the element or entry that was being read to the path of `error`. The list had `before` elements.
    #[cold]
    pub(super) fn locate(&self, error: ReflectError, before: usize) -> ReflectError {
        let Some(run) = &self.run else { return error };
        let Some(key_type) = run.field.map_key() else { return error.in_element(before + run.count.saturating_sub(1)) };
        if run.entry.key == 0 {
            return error;
        }
        let (mut scan, mut buffer) = (Scanner::new(self.scan.input, run.entry.key, self.options.limits), Vec::new());
        let key = match key_type {
            Scalar::String => read_string(&mut scan, &mut buffer).map(Value::from),
            Scalar::Bool => scan.bool().map(Value::from),
            _ if scan.peek() == Some(b'-') => scan.integer("").map(Value::I64),
            _ => scan.integer("").map(Value::U64),
        };
        match key {
            Ok(key) => error.in_entry(&key),
            Err(_) => error,
        }
    }

    /// Moves to the next part of the map entry that `run` is in.
    #[inline(always)]
    fn next_in_entry(&mut self, run: &mut Run<'de>) -> Result<MapStep, ReflectError> {
        let (entry, value_type) = (&mut run.entry, || run.field.kind().as_message());
        while self.scan.peek() != Some(entry.close) {
            let start = self.scan.at;
            let (step, again) = if self.scan.is_at("key") {
                self.scan.advance("key".len());
                self.colon(|| false)?;
                (MapStep::Key, core::mem::replace(&mut entry.key, self.scan.at) != 0)
            } else if self.scan.is_at("value") {
                self.scan.advance("value".len());
                self.colon(|| value_type().is_some())?;
                (MapStep::Value, core::mem::replace(&mut entry.has_value, true))
            } else {
                self.skip_in_entry(entry.close)?;
                continue;
            };
            if again {
                self.refuse_duplicate(start)?;
            }
            return Ok(step);
        }
        if !entry.has_value
            && let Some(message) = value_type()
        {
            self.require_fields(message, &Seen::new())?;
        }
        self.scan.mark = self.scan.at;
        self.scan.eat_close(core::mem::take(&mut entry.close));
        Ok(MapStep::Insert)
    }

    #[cold]
    fn skip_in_entry(&mut self, close: u8) -> Result<(), ReflectError> {
        let name = self.scan.field_name(Some(close))?;
        self.refuse_unknown(self.scan.at, "field", name, ["key", "value"])?;
        self.scan.advance(name.len());
        self.scan.skip_field(&mut self.buffer)
    }
}

#[inline(always)]
fn read_string<'b>(scan: &mut Scanner<'b>, buffer: &'b mut Vec<u8>) -> Result<&'b str, ReflectError> {
    scan.literals(buffer)?.map_or_else(|| scan.utf8(buffer), Ok)
}

impl<'de> Source<'de> for Parser<'de, '_> {
    #[inline]
    fn bool(&mut self) -> Result<bool, ReflectError> {
        self.scan.bool()
    }

    #[inline]
    fn i32(&mut self) -> Result<i32, ReflectError> {
        self.scan.integer("a signed 32-bit integer")
    }

    #[inline]
    fn i64(&mut self) -> Result<i64, ReflectError> {
        self.scan.integer("a signed 64-bit integer")
    }

    #[inline]
    fn u32(&mut self) -> Result<u32, ReflectError> {
        self.scan.integer("an unsigned 32-bit integer")
    }

    #[inline]
    fn u64(&mut self) -> Result<u64, ReflectError> {
        self.scan.integer("an unsigned 64-bit integer")
    }

    fn f32(&mut self) -> Result<f32, ReflectError> {
        self.scan.float()
    }

    fn f64(&mut self) -> Result<f64, ReflectError> {
        self.scan.float()
    }

    fn enum_number(&mut self) -> Result<i32, ReflectError> {
        let Some(enumeration) = self.run.as_ref().and_then(|run| run.field.kind().as_enum()) else { return self.i32() };
        let (start, mut name) = (self.scan.at, self.scan.peek_word());
        self.scan.mark = start;
        if let Some(value) = enumeration.value_by_name(name) {
            self.scan.advance(name.len());
            return Ok(value.number());
        }
        match self.scan.peek() {
            Some(b'-' | b'0'..=b'9') => {
                name = &self.scan.input[start..start + self.scan.token_len()];
                let number = self.scan.integer("an enum")?;
                if enumeration.accepts(number) {
                    return Ok(number);
                }
            }
            _ if name.is_empty() => return Err(self.scan.expected_value("the name or number of an enum value")),
            _ => {}
        }
        let known = enumeration.values().map(|value| value.name());
        Err(self.scan.guard.unknown(ErrorKind::UnknownEnumValue, start, "enum value", name, known))
    }

    fn string(&mut self) -> Result<Cow<'_, str>, ReflectError> {
        let text = self.scan.literals(&mut self.buffer)?;
        text.map_or_else(|| self.scan.utf8(&self.buffer), Ok).map(Cow::Borrowed)
    }

    fn bytes(&mut self) -> Result<Cow<'_, [u8]>, ReflectError> {
        Ok(Cow::Borrowed(self.scan.literals(&mut self.buffer)?.map_or(&self.buffer, str::as_bytes)))
    }

    fn unchecked_string(&mut self) -> Result<Cow<'_, [u8]>, ReflectError> {
        self.bytes()
    }

    fn lasting_string(&mut self) -> Result<Cow<'de, str>, ReflectError> {
        Ok(match self.scan.literals(&mut self.buffer)? {
            Some(text) => Cow::Borrowed(text),
            None => Cow::Owned(self.scan.utf8(&self.buffer)?.into()),
        })
    }

    fn lasting_bytes(&mut self) -> Result<Cow<'de, [u8]>, ReflectError> {
        let text = self.scan.literals(&mut self.buffer)?;
        Ok(text.map_or_else(|| Cow::Owned(self.buffer.clone()), |text| Cow::Borrowed(text.as_bytes())))
    }

    fn message(&mut self, target: &mut dyn ReflectMut<'de>) -> Result<(), ReflectError> {
        let Some(run) = self.run else { return self.root(target) };
        let close = self.scan.open()?;
        let result = self.fields(target, Some(close), Some(&run.field));
        self.run = Some(run);
        result
    }

    #[inline(always)]
    fn next_element(&mut self) -> Result<bool, ReflectError> {
        self.next_in_run()
    }

    fn next_in_map(&mut self) -> Result<MapStep, ReflectError> {
        let entry = match &mut self.run {
            Some(run) if run.entry.close != 0 => {
                self.scan.eat_separator();
                run.entry
            }
            Some(run) => {
                run.entry.key = 0;
                if !self.next_in_run()? {
                    return Ok(MapStep::End);
                }
                Entry { close: self.scan.open()?, ..Entry::default() }
            }
            None => return Ok(MapStep::End),
        };
        let Some(mut run) = self.run else { return Ok(MapStep::End) };
        run.entry = entry;
        let step = self.next_in_entry(&mut run);
        self.run = Some(run);
        step
    }

    fn charge(&mut self, size: usize) -> Result<(), ReflectError> {
        self.scan.guard.charge(size, self.scan.at)
    }

    fn budget(&mut self) -> Option<&mut Budget> {
        Some(&mut self.scan.guard.memory)
    }

    fn convert_again(&mut self, size: usize) -> Result<(), ReflectError> {
        self.scan.guard.convert_again(size, self.scan.at)
    }

    fn require_stack(&mut self, size: usize) -> Result<(), ReflectError> {
        self.scan.guard.require_stack(size, self.scan.at)
    }

    fn short_array_hint(&self) -> &'static str {
        " (no other field may come between the elements of an array)"
    }

    fn arena(&self) -> Option<&'de Arena> {
        self.arena
    }
}
