//! Reads the well-known types that have a form of their own. Their descriptors guarantee their fields' indices.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::mem;

use jiter::Peek;

use super::Parser;
use crate::format::{ErrorKind, Quoted, any};
use crate::json::mask;
use crate::json::tokens::{Parsed, Tokens};
use crate::reflect::{DynamicMessage, FieldDescriptor, MessageDescriptor, ReflectError, ReflectMut, Value, WellKnown};
use crate::well_known::{Duration, Timestamp};

impl<'de, T: Tokens<'de>> Parser<'de, '_, T> {
    /// Reads a message of the type `which`. `field` is the one that holds it, if any.
    pub(super) fn well_known<'t>(
        &mut self,
        which: WellKnown,
        target: &mut dyn ReflectMut<'t>,
        descriptor: MessageDescriptor<'_>,
        field: Option<FieldDescriptor<'_>>,
    ) -> Parsed
    where
        'de: 't,
    {
        let index = match which {
            WellKnown::Any => return self.any(target, field),
            WellKnown::FieldMask => return self.field_mask(target),
            WellKnown::Timestamp | WellKnown::Duration => return self.time(which, target),
            WellKnown::Value => match self.tokens.peek() {
                Peek::Null => return self.tokens.skip_scalar().and_then(|()| self.set(target, 0, Value::Enum(0))),
                Peek::String => 2,
                Peek::True | Peek::False => 3,
                Peek::Object => 4,
                Peek::Array => 5,
                _ => return self.number_value(target),
            },
            _ => 0,
        };
        self.field(target, descriptor.field(index).ok_or_else(|| ReflectError::no_field_at(index))?)
    }

    fn set<'t>(&mut self, target: &mut dyn ReflectMut<'t>, index: usize, value: Value<'_>) -> Parsed
    where
        'de: 't,
    {
        let cursor = &mut *self.tokens;
        cursor.guard.set_field(target, index, &value, self.arena, cursor.start)
    }

    /// Reads a `Value` that is a number. Formats such as YAML have numbers that it could not be printed with.
    fn number_value<'t>(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        match self.f64()? {
            number if number.is_finite() => self.set(target, 1, number.into()),
            number => Err(self.tokens.fail(ErrorKind::InvalidValue, format_args!("a Value cannot hold {number}"))),
        }
    }

    fn time<'t>(&mut self, which: WellKnown, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        let (text, parsed);
        if which == WellKnown::Timestamp {
            text = self.tokens.string(r#"a string such as "2001-02-03T04:05:06Z""#)?;
            parsed = text.parse().map(|Timestamp { seconds, nanos }| (seconds, nanos));
        } else {
            text = self.tokens.string(r#"a string such as "1.5s""#)?;
            parsed = text.parse().map(|Duration { seconds, nanos }| (seconds, nanos));
        }
        let invalid = |error| self.tokens.fail(ErrorKind::InvalidValue, format_args!("{}: {error}", Quoted(&text)));
        let (seconds, nanos) = parsed.map_err(invalid)?;
        self.set(target, 0, seconds.into())?;
        self.set(target, 1, nanos.into())
    }

    #[inline(never)]
    fn field_mask<'t>(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        let (text, start) = (self.tokens.string("a string of paths with commas between")?, self.tokens.start);
        let given = || text.split(',').filter(|json| !json.is_empty());
        let count = given().count();
        self.tokens.guard.charge(count.saturating_mul(size_of::<Value<'_>>()), start)?;
        let mut paths = Vec::with_capacity(count);
        for json in given() {
            paths.push(Value::from(mask::from_json(json).ok_or_else(|| {
                let reason = alloc::format!("the path {} is not in lowerCamelCase", Quoted(json));
                self.tokens.fail(ErrorKind::InvalidValue, reason)
            })?));
        }
        self.set(target, 0, Value::List(&paths))
    }

    #[inline(never)]
    fn any<'t>(&mut self, target: &mut dyn ReflectMut<'t>, field: Option<FieldDescriptor<'_>>) -> Parsed
    where
        'de: 't,
    {
        self.tokens.expect(Peek::Object, "an object")?;
        let start = self.tokens.start;
        let Some(url) = self.type_url()? else { return Ok(()) };
        let (descriptor, url_start) = (any::type_of(&url, self.options.registry, field), self.tokens.start);
        let descriptor = descriptor.ok_or_else(|| self.tokens.guard.unknown_type(url_start, &url))?;
        self.tokens.offset = start;
        let (mut packed, memory) = (DynamicMessage::new(descriptor), self.tokens.guard.memory.left());
        let merging = mem::take(&mut self.merging);
        if descriptor.well_known().is_some() {
            self.packed_well_known(&mut packed, field)?;
        } else {
            self.fields(&mut packed, descriptor, true)?;
        }
        (self.tokens.start, self.merging) = (start, merging);
        let span = start..self.tokens.offset;
        any::store(target, &url, packed, self.arena, &mut self.tokens.guard, memory, span)
    }

    /// Reads an `Any` as far as its `@type`. An empty one has none, and is read whole.
    fn type_url(&mut self) -> Parsed<Option<Cow<'de, str>>> {
        let (start, mut first) = (self.tokens.start, true);
        while self.tokens.has_key(first)? {
            if self.tokens.key()? == "@type" {
                return self.tokens.string("a type URL").map(Some);
            }
            self.tokens.skip(false)?;
            first = false;
        }
        self.tokens.start = start;
        if first { Ok(None) } else { Err(self.tokens.fail(ErrorKind::MissingField, r#"an Any needs a "@type""#)) }
    }

    /// Reads an `Any` that has its message under the key `value`, which `Empty` may leave out.
    fn packed_well_known(&mut self, packed: &mut DynamicMessage<'_>, field: Option<FieldDescriptor<'_>>) -> Parsed {
        let (start, descriptor, mut first) = (self.tokens.offset, packed.descriptor(), true);
        let (mut has_type, mut has_value) = (false, false);
        while self.tokens.has_key(mem::take(&mut first))? {
            let key = self.tokens.key()?;
            match &*key {
                "@type" if !mem::replace(&mut has_type, true) => self.tokens.skip(false)?,
                "value" if !mem::replace(&mut has_value, true) => {
                    self.any_message(packed, descriptor, field).map_err(|error| error.in_field("value"))?;
                }
                "@type" | "value" => return Err(self.given_twice().in_field(&key)),
                _ if self.ignoring => self.tokens.skip(false)?,
                _ => return Err(self.unknown_key(&key, ["value".into()])),
            }
        }
        if has_value || descriptor.well_known() == Some(WellKnown::Empty) {
            return Ok(());
        }
        let reason = alloc::format!(r#"an Any of {} needs a "value""#, descriptor.full_name());
        Err(self.tokens.guard.fail(ErrorKind::MissingField, start, reason))
    }
}
