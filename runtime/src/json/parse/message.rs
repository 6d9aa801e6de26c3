//! Reads an object into a message: finds the field for each key, and refuses one that comes twice or is missing.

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
const GUESSES: usize = 64;

/// What one object has given: fields by index, then oneofs by index, then extensions by number, with `@type` as 0.
struct Seen {
    /// The offset of the object.
    start: usize,
    bits: [u64; 8],
    /// Whether the parser holds numbers that are past those bits.
    spilled: bool,
}

impl<'de> Parser<'de, '_> {
    pub(super) fn message<'t>(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        let descriptor = target.detached_descriptor();
        let next = self.peek();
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
        let mut seen = Seen { start: self.start, bits: [0; 8], spilled: false };
        let (mut first, mut next, mut required) = (true, 0, 0);
        while self.has_key(core::mem::take(&mut first))? {
            let key_start = self.start;
            let (index, field) = match self.guess(descriptor, next) {
                Some(guessed) => guessed,
                None => match self.look_up(target, descriptor, in_any, &mut seen)? {
                    Some(field) => (field.index(), field),
                    None => continue,
                },
            };
            next = index + 1;
            if !self.is_new(&mut seen, index) {
                return Err(self.given_twice().in_field(field.name()));
            }
            if !self.has_value(field).map_err(|error| error.in_field(field.name()))? {
                continue;
            }
            if let Some(oneof) = field.oneof()
                && !self.is_new(&mut seen, descriptor.fields().len() + oneof.index())
            {
                self.start = key_start;
                return Err(self.second_member(oneof, &*target).in_field(field.name()));
            }
            required += usize::from(field.is_required());
            self.field(target, field).map_err(|error| error.in_field(field.name()))?;
        }
        if seen.spilled {
            self.seen.split_off(&(seen.start, 0));
        }
        if required < descriptor.required_count() {
            self.start = seen.start;
            return self.check_required(&*target);
        }
        Ok(())
    }

    #[inline(always)]
    fn is_new(&mut self, seen: &mut Seen, number: usize) -> bool {
        let Some(word) = seen.bits.get_mut(number / 64) else {
            seen.spilled = true;
            return self.seen.insert((seen.start, number));
        };
        core::mem::replace(word, *word | 1 << (number % 64)) != *word
    }

    /// Reads the key if it is that of the field at `next` or of one soon after, as it is from a printer that writes
    /// fields in number order. Gives the field and its index.
    #[inline(always)]
    fn guess<'p>(&mut self, descriptor: MessageDescriptor<'p>, next: usize) -> Option<(usize, FieldDescriptor<'p>)> {
        let rest = self.rest();
        for index in next..descriptor.fields().len().min(next + GUESSES) {
            let field = descriptor.field(index)?;
            if field.json_key().starts(rest) {
                self.offset += usize::from(field.json_key().len);
                return Some((index, field));
            }
        }
        None
    }

    /// Reads any key, and gives its field. If it names none, its value is read too.
    #[inline(never)]
    fn look_up<'t, 'p>(
        &mut self,
        target: &mut dyn ReflectMut<'t>,
        descriptor: MessageDescriptor<'p>,
        in_any: bool,
        seen: &mut Seen,
    ) -> Parsed<Option<FieldDescriptor<'p>>>
    where
        'de: 't,
    {
        let key = self.key()?;
        match descriptor.field_by_json_name(&key).or_else(|| descriptor.field_by_name(&key)) {
            None => self.other_key(&key, target, in_any, seen).map(|()| None),
            found => Ok(found),
        }
    }

    /// Tells whether the next value sets `field`, and steps over it if not.
    #[inline(always)]
    fn has_value(&mut self, field: FieldDescriptor<'_>) -> Parsed<bool> {
        let next = self.peek();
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
        let declared = descriptor.fields().len() + descriptor.oneofs().len();
        if in_any && key == "@type" {
            return if self.is_new(seen, declared) { self.skip(false) } else { Err(self.given_twice().in_field(key)) };
        }
        let bracketed = key.strip_prefix('[').and_then(|key| key.strip_suffix(']'));
        let Some(extension) = bracketed.and_then(|name| registry.extension_by_name(descriptor, name)) else {
            let fields = descriptor.fields();
            let names = fields.map(|field| if key.contains('_') { field.name() } else { field.json_name() }.into());
            let extensions = registry.extensions_for(descriptor).map(|extension| alloc::format!("{extension:?}"));
            return self.unknown_key(key, names.chain(extensions));
        };
        let mut holder = DynamicMessage::new(extension.holder());
        let is_new = self.is_new(seen, declared + extension.number() as usize);
        let read = if is_new { self.has_value(extension.field()) } else { Err(self.given_twice()) };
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
