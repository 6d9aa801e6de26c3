//! Reads an object into a message: finds the field for each key, and refuses one that comes twice or is missing.

use alloc::format;
use alloc::string::String;

use jiter::{Jiter, Peek};

use super::map::Entries;
use super::source::Values;
use super::{Parsed, Parser};
use crate::descriptor::JsonKey;
use crate::format::ErrorKind;
use crate::reflect::{
    DynamicMessage, Edit, FieldDescriptor, Kind, MessageDescriptor, Reflect, ReflectError, ReflectMut, WellKnown,
    append_extension,
};

/// How many fields after the last one are tried before a key is looked up.
const GUESSES: usize = 24;

/// What one object has given: fields by index, then oneofs by index, then extensions by number, with `@type` as 0.
struct Seen {
    /// The offset of the object.
    start: usize,
    bits: [u64; 8],
    /// Whether the parser holds numbers that are past those bits.
    spilled: bool,
    /// How many `required` fields it has set.
    required: usize,
}

impl<'de> Parser<'de, '_> {
    pub(super) fn message<'t>(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        let descriptor = target.detached_descriptor();
        let start = self.offset;
        if descriptor.well_known().is_some() || self.byte(start) != b'{' {
            return self.other_message(target, descriptor);
        }
        self.guard.descend(start)?;
        self.fields(target, descriptor, false)?;
        self.guard.ascend();
        self.start = start;
        Ok(())
    }

    /// Reads a message that has a form of its own, or that the parser is not at.
    #[inline(never)]
    fn other_message<'t>(&mut self, target: &mut dyn ReflectMut<'t>, descriptor: MessageDescriptor<'_>) -> Parsed
    where
        'de: 't,
    {
        let next = self.peek();
        let start = self.start;
        if next == Peek::Object && descriptor.well_known().is_none() {
            return self.message(target);
        }
        self.guard.descend(start)?;
        match descriptor.well_known() {
            None | Some(WellKnown::Empty) if next == Peek::Object => self.other_fields(target, descriptor, false)?,
            None | Some(WellKnown::Empty) => return Err(self.wrong_type("an object")),
            Some(which) => self.well_known(which, target, descriptor)?,
        }
        self.guard.ascend();
        self.start = start;
        Ok(())
    }

    /// [`fields`](Self::fields), for the callers that are not worth a copy of it.
    #[inline(never)]
    pub(super) fn other_fields<'t>(
        &mut self,
        target: &mut dyn ReflectMut<'t>,
        descriptor: MessageDescriptor<'_>,
        in_any: bool,
    ) -> Parsed
    where
        'de: 't,
    {
        self.fields(target, descriptor, in_any)
    }

    /// Reads the object that the parser is at. If it is that of an `Any`, it has a `@type` too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields<'t>(&mut self, target: &mut dyn ReflectMut<'t>, descriptor: MessageDescriptor<'_>, in_any: bool) -> Parsed
    where
        'de: 't,
    {
        let mut seen = Seen { start: self.offset, bits: [0; 8], spilled: false, required: 0 };
        let mut values = Values::new(self, descriptor, Values::NO_FIELD);
        let mut more = values.parser.has_key(true)?;
        while more {
            values.member(target, in_any, &mut seen)?;
            more = values.parser.has_key(false)?;
        }
        if seen.spilled || seen.required < descriptor.required_count() { self.close(&*target, &seen) } else { Ok(()) }
    }

    /// Forgets what an object has given, and refuses it if a `required` field is unset. One that was not given may be
    /// set from before a merge.
    #[cold]
    fn close(&mut self, target: &dyn Reflect, seen: &Seen) -> Parsed {
        if let Some(spilled) = &mut self.seen {
            spilled.split_off(&(seen.start, 0));
        }
        let descriptor = target.descriptor_for_type();
        if seen.required >= descriptor.required_count() {
            return Ok(());
        }
        self.start = seen.start;
        match descriptor.fields().find(|field| field.is_required() && target.field_value(field.index()).is_none()) {
            Some(field) => Err(self.fail(ErrorKind::MissingField, "missing required field").in_field(field.name())),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn is_new(&mut self, seen: &mut Seen, number: usize) -> bool {
        let Some(word) = seen.bits.get_mut(number / 64) else { return self.is_new_past_bits(seen, number) };
        let bit = 1 << (number % 64);
        core::mem::replace(word, *word | bit) & bit == 0
    }

    #[cold]
    fn is_new_past_bits(&mut self, seen: &mut Seen, number: usize) -> bool {
        seen.spilled = true;
        self.seen.get_or_insert_default().insert((seen.start, number))
    }

    /// Reads the key if it is that of the field at `next` or of one soon after, as it is from a printer that writes
    /// fields in number order. Gives the field and its index.
    #[inline(always)]
    fn guess<'p>(&mut self, descriptor: MessageDescriptor<'p>, next: usize) -> Option<(usize, FieldDescriptor<'p>)> {
        let window = self.input.window(self.offset);
        let mut index = next;
        while index < descriptor.fields().len().min(next + GUESSES) {
            let field = descriptor.field(index)?;
            let key = field.json_key();
            if key.may_start(window) && key.starts(window) {
                if usize::from(key.len) > window.len() && !self.has_end_of(key) {
                    return None;
                }
                self.offset += usize::from(key.len);
                return Some((index, field));
            }
            index += 1;
        }
        None
    }

    #[inline(never)]
    fn has_end_of(&self, key: &JsonKey) -> bool {
        key.ends_in(self.rest())
    }

    /// Reads any key, and gives the index of its field. If it names none, its value is read too.
    #[inline(never)]
    fn look_up<'t>(
        &mut self,
        target: &mut dyn ReflectMut<'t>,
        descriptor: MessageDescriptor<'_>,
        in_any: bool,
        seen: &mut Seen,
    ) -> Parsed<Option<usize>>
    where
        'de: 't,
    {
        // Among a few fields, trying them all is quicker than finding the key's end.
        if descriptor.fields().len() <= GUESSES
            && let Some((index, _)) = self.guess(descriptor, 0)
        {
            return Ok(Some(index));
        }
        let key = self.key()?;
        match descriptor.field_by_json_key(&key) {
            None => self.other_key(&key, target, in_any, seen).map(|()| None),
            Some(field) => Ok(Some(field.index())),
        }
    }

    /// Tells whether the next value sets `field`, and steps over it if not.
    fn has_value(&mut self, field: FieldDescriptor<'_>) -> Parsed<bool> {
        let next = self.peek();
        let is_singular = !field.is_list() && !field.is_map();
        if next != Peek::Null {
            return Ok(!(is_singular && Values::of(self, field).skip_unknown_enum()?));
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
        self.peek();
        Values::of(self, field).merge_into(target, field.is_map())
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
        if self.ignoring {
            return self.skip(false);
        }
        let what = if key.starts_with('[') { "extension" } else { "field" };
        Err(self.guard.unknown(ErrorKind::UnknownField, self.start, what, key, known))
    }

    #[cold]
    pub(super) fn given_twice(&mut self) -> ReflectError {
        self.fail(ErrorKind::Duplicate, "the field is given twice")
    }
}

impl<'s, 'de, 'o> Values<'s, 'de, 'o> {
    #[inline(always)]
    fn of(parser: &'s mut Parser<'de, 'o>, field: FieldDescriptor<'s>) -> Self {
        Self::new(parser, field.containing_message(), field.index())
    }

    /// Reads the key that the parser is at and its value, and becomes the source of that key's field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member<'t>(&mut self, target: &mut dyn ReflectMut<'t>, in_any: bool, seen: &mut Seen) -> Parsed
    where
        'de: 't,
    {
        let (descriptor, key_start) = (self.message, self.parser.offset);
        let (index, field) = match self.parser.guess(descriptor, self.index.wrapping_add(1)) {
            Some(guessed) => guessed,
            None => {
                let found = self.parser.look_up(target, descriptor, in_any, seen)?;
                let Some(found) = found.and_then(|index| Some((index, descriptor.field(index)?))) else {
                    return Ok(());
                };
                found
            }
        };
        self.index = index;
        if !self.parser.is_new(seen, index) {
            let error = self.parser.given_twice();
            return Err(self.in_field(error));
        }
        if (self.parser.peek() == Peek::Null || (self.parser.ignoring && field.is_enum())) && !self.has_value()? {
            return Ok(());
        }
        if let Some(oneof) = field.oneof_index()
            && !self.parser.is_new(seen, descriptor.fields().len() + oneof)
        {
            self.parser.start = key_start;
            return Err(self.second_member(&*target));
        }
        seen.required += usize::from(field.is_required());
        self.merge_into(target, field.is_map()).map_err(|error| self.in_field(error))
    }

    #[inline(never)]
    fn has_value(&mut self) -> Parsed<bool> {
        self.parser.has_value(self.field()).map_err(|error| self.in_field(error))
    }

    /// Reads the next value into this field of `target`.
    #[inline(always)]
    fn merge_into<'t>(&mut self, target: &mut dyn ReflectMut<'t>, is_map: bool) -> Parsed
    where
        'de: 't,
    {
        if is_map {
            return self.merge_map_into(target);
        }
        target.apply_edit(self.index, Edit::Merge, self).map_err(|error| self.locate(error))
    }

    #[inline(never)]
    fn merge_map_into<'t>(&mut self, target: &mut dyn ReflectMut<'t>) -> Parsed
    where
        'de: 't,
    {
        let mut entries = Entries::new(Values::new(self.parser, self.message, self.index));
        target.apply_edit(self.index, Edit::Merge, &mut entries).map_err(|error| entries.locate(error))
    }

    fn field(&self) -> FieldDescriptor<'s> {
        self.message.field(self.index).expect("a key has named the field")
    }

    #[cold]
    fn in_field(&self, error: ReflectError) -> ReflectError {
        error.in_field(self.field().name())
    }

    #[cold]
    fn second_member(&mut self, target: &dyn Reflect) -> ReflectError {
        let oneof = self.field().oneof().expect("the field is a member");
        let set = oneof.fields().find(|member| target.field_value(member.index()).is_some());
        let rival = set.map_or("another field", |member| member.name());
        let reason = format!("the oneof `{}` is already set by `{rival}`", oneof.name());
        let error = self.parser.fail(ErrorKind::Duplicate, reason);
        self.in_field(error)
    }
}
