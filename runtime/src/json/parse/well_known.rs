//! Reads the well-known types that have a form of their own. Their descriptors guarantee their fields' indices.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use jiter::{Jiter, Peek};

use super::{Parsed, Parser};
use crate::format::{ErrorKind, Quoted};
use crate::json::mask;
use crate::reflect::assign::ValueSource;
use crate::reflect::{DynamicMessage, Edit, MessageDescriptor, ReflectError, ReflectMut, Value, WellKnown};
use crate::well_known::{Duration, Timestamp};

impl<'de> Parser<'de, '_> {
    #[inline(never)]
    pub(super) fn well_known<'t>(
        &mut self,
        which: WellKnown,
        target: &mut dyn ReflectMut<'t>,
        descriptor: MessageDescriptor<'_>,
    ) -> Parsed
    where
        'de: 't,
    {
        let index = match which {
            WellKnown::Any => return self.any(target),
            WellKnown::FieldMask => return self.field_mask(target),
            WellKnown::Timestamp | WellKnown::Duration => return self.time(which, target),
            WellKnown::Value => match self.peek() {
                Peek::Null => return self.step(Jiter::known_null).and_then(|()| self.set(target, 0, Value::Enum(0))),
                Peek::String => 2,
                Peek::True | Peek::False => 3,
                Peek::Object => 4,
                Peek::Array => 5,
                _ => 1,
            },
            _ => 0,
        };
        self.field(target, descriptor.field(index).ok_or_else(|| ReflectError::no_field_at(index))?)
    }

    fn set<'t>(&self, target: &mut dyn ReflectMut<'t>, index: usize, value: Value<'_>) -> Parsed
    where
        'de: 't,
    {
        target.apply_edit(index, Edit::Merge, &mut ValueSource::new(&value, self.arena))
    }

    fn time<'t>(&mut self, which: WellKnown, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        let (text, parsed);
        if which == WellKnown::Timestamp {
            text = self.string(r#"a string such as "2001-02-03T04:05:06Z""#)?;
            parsed = text.parse().map(|Timestamp { seconds, nanos }| (seconds, nanos));
        } else {
            text = self.string(r#"a string such as "1.5s""#)?;
            parsed = text.parse().map(|Duration { seconds, nanos }| (seconds, nanos));
        }
        let invalid = |error| self.fail(ErrorKind::InvalidValue, format_args!("{}: {error}", Quoted(&text)));
        let (seconds, nanos) = parsed.map_err(invalid)?;
        self.set(target, 0, seconds.into())?;
        self.set(target, 1, nanos.into())
    }

    fn field_mask<'t>(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        let text = self.string("a string of paths with commas between")?;
        let mut paths = Vec::new();
        for json in text.split(',').filter(|json| !json.is_empty()) {
            self.guard.charge(size_of::<String>(), self.start)?;
            paths.push(Value::from(mask::from_json(json).ok_or_else(|| {
                self.fail(ErrorKind::InvalidValue, format_args!("the path {} is not in lowerCamelCase", Quoted(json)))
            })?));
        }
        self.set(target, 0, Value::List(&paths))
    }

    fn any<'t>(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        self.expect(Peek::Object, "an object")?;
        let start = self.start;
        let Some(url) = self.type_url()? else { return Ok(()) };
        let descriptor = self.options.registry.message_for_url(&url);
        let descriptor = descriptor.ok_or_else(|| self.guard.unknown_type(self.start, &url))?;
        (self.start, self.offset) = (start, start);
        let mut packed = DynamicMessage::new(descriptor);
        let merging = mem::take(&mut self.merging);
        if descriptor.well_known().is_some() {
            self.packed_well_known(&mut packed)?;
        } else {
            self.guard.descend(start)?;
            self.other_fields(&mut packed, descriptor, true)?;
            self.guard.ascend();
        }
        (self.start, self.merging) = (start, merging);
        self.set(target, 0, Value::String(url))?;
        self.set(target, 1, packed.try_encode_to_vec()?.into())
    }

    /// Reads an `Any` as far as its `@type`. An empty one has none, and is read whole.
    fn type_url(&mut self) -> Parsed<Option<Cow<'de, str>>> {
        let (start, mut first) = (self.start, true);
        while self.has_key(first)? {
            if self.key()? == "@type" {
                return self.string("a type URL").map(Some);
            }
            self.skip(false)?;
            first = false;
        }
        self.start = start;
        if first { Ok(None) } else { Err(self.fail(ErrorKind::MissingField, r#"an Any needs a "@type""#)) }
    }

    /// Reads an `Any` that has its message under the key `value`, which `Empty` may leave out.
    fn packed_well_known(&mut self, packed: &mut DynamicMessage<'_>) -> Parsed {
        let (start, mut first) = (self.start, true);
        let (mut has_type, mut has_value) = (false, false);
        while self.has_key(mem::take(&mut first))? {
            let key = self.key()?;
            match &*key {
                "@type" if !mem::replace(&mut has_type, true) => self.skip(false)?,
                "value" if !mem::replace(&mut has_value, true) => {
                    self.message(packed).map_err(|error| error.in_field("value"))?;
                }
                "@type" | "value" => return Err(self.given_twice().in_field(&key)),
                _ => self.unknown_key(&key, ["value".into()])?,
            }
        }
        if has_value || packed.descriptor().well_known() == Some(WellKnown::Empty) {
            return Ok(());
        }
        let reason = format!(r#"an Any of {} needs a "value""#, packed.descriptor().full_name());
        Err(self.guard.fail(ErrorKind::MissingField, start, reason))
    }
}
