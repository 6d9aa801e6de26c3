//! Reads an object into a message: finds the field for each key, and refuses one that comes twice or is missing.

use alloc::collections::BTreeSet;
use alloc::string::String;

use jiter::{Jiter, Peek};

use super::map::Entries;
use super::source::Values;
use super::{Parsed, Parser};
use crate::format::ErrorKind;
use crate::reflect::{
    DynamicMessage, Edit, FieldDescriptor, Kind, MessageDescriptor, OneofDescriptor, Reflect, ReflectError, ReflectMut,
    Shape, WellKnown, append_extension,
};

/// How many fields after the last one are tried before a key is looked up.
const GUESSES: usize = 24;

/// A set of numbers that allocates only for large ones.
#[derive(Default)]
struct Seen {
    low: u64,
    #[expect(clippy::box_collection, reason = "there is one for each message, and it is nearly always empty")]
    high: Option<alloc::boxed::Box<BTreeSet<usize>>>,
}

impl Seen {
    /// Tells whether `number` is new.
    #[inline(always)]
    fn insert(&mut self, number: usize) -> bool {
        if number >= 64 {
            return self.insert_high(number);
        }
        let before = self.low;
        self.low |= 1 << number;
        self.low != before
    }

    #[inline(never)]
    fn insert_high(&mut self, number: usize) -> bool {
        self.high.get_or_insert_default().insert(number)
    }
}

impl<'de> Parser<'de, '_> {
    pub(super) fn message<'t>(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        let descriptor = target.detached_descriptor();
        let next = self.peek()?;
        let start = self.start;
        self.guard.descend(start)?;
        match descriptor.well_known() {
            None | Some(WellKnown::Empty) if next == Peek::Object => self.fields(target, descriptor, false)?,
            None | Some(WellKnown::Empty) => return Err(self.wrong_type("an object")),
            Some(which) => self.well_known(which, target, descriptor)?,
        }
        self.guard.ascend();
        self.start = start;
        Ok(())
    }

    /// Reads the object that the parser is at. If it is that of an `Any`, it has a `@type` too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fields<'t>(
        &mut self,
        target: &mut dyn ReflectMut<'t>,
        descriptor: MessageDescriptor<'_>,
        in_any: bool,
    ) -> Parsed
    where
        'de: 't,
    {
        // Fields are in `seen` by index. Extensions, and `@type` as number 0, follow them by number.
        let (mut seen, mut oneofs) = (Seen::default(), Seen::default());
        let (start, mut first, mut next, mut required) = (self.start, true, 0, 0);
        loop {
            let before = self.tokens.current_index();
            let Some(key) = self.key(core::mem::take(&mut first))? else { break };
            let Some(field) = guess(descriptor, next, key).or_else(|| look_up(descriptor, key)) else {
                let key = String::from(key);
                self.point_at_key(before);
                self.other_key(&key, target, in_any, &mut seen)?;
                continue;
            };
            let index = field.index();
            next = index + 1;
            if !seen.insert(index) {
                self.point_at_key(before);
                return Err(self.given_twice().in_field(field.name()));
            }
            if !self.has_value(field).map_err(|error| error.in_field(field.name()))? {
                continue;
            }
            if let Some(oneof) = field.oneof()
                && !oneofs.insert(oneof.index())
            {
                self.point_at_key(before);
                return Err(self.second_member(oneof, &*target).in_field(field.name()));
            }
            required += usize::from(field.is_required());
            self.field(target, field).map_err(|error| error.in_field(field.name()))?;
        }
        if required < descriptor.required_count() {
            self.start = start;
            return self.check_required(&*target);
        }
        Ok(())
    }

    /// Tells whether the next value sets `field`, and steps over it if not.
    #[inline(always)]
    fn has_value(&mut self, field: FieldDescriptor<'_>) -> Parsed<bool> {
        let next = self.peek()?;
        if next != Peek::Null && !self.options.ignore_unknown_fields {
            return Ok(true);
        }
        self.has_unusual_value(field, next)
    }

    #[inline(never)]
    fn has_unusual_value(&mut self, field: FieldDescriptor<'_>, next: Peek) -> Parsed<bool> {
        let is_singular = !field.is_list() && !field.is_map();
        if next != Peek::Null {
            return Ok(!(is_singular && Values::new(self, Some(field)).skip_unknown_enum()?));
        }
        let holds_null = match field.kind() {
            Kind::Scalar(_) => false,
            Kind::Enum(enumeration) => enumeration.is_null_value(),
            Kind::Message(message) => message.well_known() == Some(WellKnown::Value),
        };
        if is_singular && holds_null { Ok(true) } else { self.step(Jiter::known_null).map(|()| false) }
    }

    /// Reads the next value into `field` of `target`.
    #[inline(always)]
    pub(super) fn field<'t>(&mut self, target: &mut dyn ReflectMut<'t>, field: FieldDescriptor<'_>) -> Parsed
    where
        'de: 't,
    {
        if let Shape::Map { .. } = field.shape() {
            return self.map(target, field);
        }
        let mut values = Values::new(self, Some(field));
        target.apply_edit(field.index(), Edit::Merge, &mut values).map_err(|error| values.locate(error))
    }

    #[inline(never)]
    fn map<'t>(&mut self, target: &mut dyn ReflectMut<'t>, field: FieldDescriptor<'_>) -> Parsed
    where
        'de: 't,
    {
        let mut entries = Entries::new(Values::new(self, Some(field)));
        target.apply_edit(field.index(), Edit::Merge, &mut entries).map_err(|error| entries.locate(error))
    }

    /// Reads the value of a `key` that names no field of `target`.
    #[inline(never)]
    fn other_key<'t>(&mut self, key: &str, target: &mut dyn ReflectMut<'t>, in_any: bool, seen: &mut Seen) -> Parsed
    where
        'de: 't,
    {
        let (descriptor, registry) = (target.detached_descriptor(), self.options.registry);
        let mut is_new = |number: u32| seen.insert(descriptor.fields().len() + number as usize);
        if in_any && key == "@type" {
            return if is_new(0) { self.skip(false) } else { Err(self.given_twice().in_field(key)) };
        }
        let bracketed = key.strip_prefix('[').and_then(|key| key.strip_suffix(']'));
        let Some(extension) = bracketed.and_then(|name| registry.extension_by_name(descriptor, name)) else {
            let fields = descriptor.fields();
            let names = fields.map(|field| if key.contains('_') { field.name() } else { field.json_name() }.into());
            let extensions = registry.extensions_for(descriptor).map(|extension| alloc::format!("{extension:?}"));
            return self.unknown_key(key, names.chain(extensions));
        };
        let mut holder = DynamicMessage::new(extension.holder());
        let read = if is_new(extension.number()) { self.has_value(extension.field()) } else { Err(self.given_twice()) };
        read.and_then(|has_value| if has_value { self.field(&mut holder, extension.field()) } else { Ok(()) })
            .and_then(|()| append_extension(target, &holder, self.arena))
            .map_err(|error| error.in_field(key))
    }

    /// Steps over the value of an unknown `key`, or refuses it.
    pub(super) fn unknown_key(&mut self, key: &str, known: impl IntoIterator<Item = String>) -> Parsed {
        if self.options.ignore_unknown_fields {
            return self.skip(false);
        }
        let what = if key.starts_with('[') { "extension" } else { "field" };
        Err(self.guard.unknown(ErrorKind::UnknownField, self.start, what, key, known))
    }

    #[cold]
    pub(super) fn given_twice(&mut self) -> ReflectError {
        self.fail(ErrorKind::Duplicate, "the field is given twice")
    }

    #[cold]
    fn second_member(&mut self, oneof: OneofDescriptor<'_>, target: &dyn Reflect) -> ReflectError {
        let set = oneof.fields().find(|member| target.field_value(member.index()).is_some());
        let rival = set.map_or("another field", |member| member.name());
        self.fail(ErrorKind::Duplicate, format_args!("the oneof `{}` is already set by `{rival}`", oneof.name()))
    }

    /// Refuses `target` if a `required` field is unset. One that was not given may be set from before a merge.
    #[cold]
    fn check_required(&mut self, target: &dyn Reflect) -> Parsed {
        let mut fields = target.descriptor_for_type().fields();
        match fields.find(|field| field.is_required() && target.field_value(field.index()).is_none()) {
            Some(field) => Err(self.fail(ErrorKind::MissingField, "missing required field").in_field(field.name())),
            None => Ok(()),
        }
    }
}

/// Printers write fields in number order, so the key is most likely that of the field at `next` or of one soon after.
#[inline(always)]
fn guess<'p>(descriptor: MessageDescriptor<'p>, next: usize, key: &str) -> Option<FieldDescriptor<'p>> {
    (next..next + GUESSES).map_while(|index| descriptor.field(index)).find(|field| field.json_name() == key)
}

#[inline(never)]
fn look_up<'p>(descriptor: MessageDescriptor<'p>, key: &str) -> Option<FieldDescriptor<'p>> {
    descriptor.field_by_json_name(key).or_else(|| descriptor.field_by_name(key))
}
