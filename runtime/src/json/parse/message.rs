//! Reads an object into a message: finds the field for each key, and refuses one that comes twice or is missing.

use alloc::string::String;

use jiter::Peek;

use super::Parser;
use super::map::MapSource;
use super::source::FieldSource;
use crate::descriptor::names::camel_case;
use crate::format::{ErrorKind, ExtensionValues, Seen};
use crate::json::scan::GUESSES;
use crate::json::tokens::{Member, Parsed, Tokens};
use crate::reflect::{
    Edit, FieldDescriptor, Kind, MessageDescriptor, Reflect, ReflectError, ReflectMut, Scalar, WellKnown,
};

/// What one object has given so far.
struct Given<'o> {
    /// Its fields by index, then its oneofs, then `@type`.
    seen: Seen,
    /// How many `required` fields it has set.
    required: usize,
    extensions: ExtensionValues<'o>,
}

impl<'de, 'o, T: Tokens<'de>> Parser<'de, 'o, T> {
    /// Reads the object that the cursor is at into a message that has no form of its own.
    ///
    /// While its members come as a printer writes them, in number order, no field can be there twice and one word holds
    /// all that must be remembered. From the first member that does not, [`FieldSource::members`] takes over.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn object<'t>(&mut self, target: &mut dyn ReflectMut<'t>, descriptor: MessageDescriptor<'_>) -> Parsed
    where
        'de: 't,
    {
        let (start, keys) = (self.tokens.offset, descriptor.json_keys());
        self.tokens.guard.descend(start)?;
        let (mut source, mut seen, mut required) = (FieldSource::before_first(self, descriptor), 0u64, 0);
        if keys.len() + descriptor.oneofs().len() > 64 {
            return source.members(target, start, false, seen, required);
        }
        let mut next = 0;
        loop {
            let (index, key, value) = match source.parser.tokens.expected_member(keys, next) {
                Member::Field(index, key, value) => (index, key, value),
                Member::End(after) => {
                    self.tokens.offset = after;
                    return self.close(target, descriptor, start, required);
                }
                Member::Unknown => break,
            };
            let oneof = key.oneof.map_or(0, |oneof| 1 << ((keys.len() + oneof as usize) % 64));
            if seen & oneof != 0 {
                break;
            }
            (source.parser.tokens.start, source.parser.tokens.offset) = (value, value);
            (source.index, next, seen) = (index, index + 1, seen | 1 << (index % 64));
            if !(source.parser.ignoring && key.is_enum) || source.has_value()? {
                (seen, required) = (seen | oneof, required + usize::from(key.is_required));
                source.merge_into(target, key.is_map).map_err(|error| source.in_field(error))?;
            }
        }
        source.members(target, start, false, seen, required)
    }

    /// Reads a message of any type. `field` is the one that holds it, if any.
    #[inline(never)]
    pub(super) fn any_message<'t>(
        &mut self,
        target: &mut dyn ReflectMut<'t>,
        descriptor: MessageDescriptor<'_>,
        field: Option<FieldDescriptor<'_>>,
    ) -> Parsed
    where
        'de: 't,
    {
        let Some(which) = descriptor.well_known().filter(|&which| which != WellKnown::Empty) else {
            self.tokens.expect(Peek::Object, "an object")?;
            return self.fields(target, descriptor, false);
        };
        self.tokens.peek();
        let start = self.tokens.start;
        self.tokens.guard.descend(start)?;
        self.well_known(which, target, descriptor, field)?;
        self.tokens.guard.ascend();
        self.tokens.start = start;
        Ok(())
    }

    /// Reads the object that the cursor is at, one level down. If it is that of an `Any`, it has a `@type` too.
    pub(super) fn fields<'t>(
        &mut self,
        target: &mut dyn ReflectMut<'t>,
        descriptor: MessageDescriptor<'_>,
        in_any: bool,
    ) -> Parsed
    where
        'de: 't,
    {
        let start = self.tokens.offset;
        self.tokens.guard.descend(start)?;
        FieldSource::before_first(self, descriptor).members(target, start, in_any, 0, 0)
    }

    /// Leaves the object at `start`, which has set this many `required` fields.
    #[inline(always)]
    fn close(
        &mut self,
        target: &dyn ReflectMut<'_>,
        descriptor: MessageDescriptor<'_>,
        start: usize,
        required: usize,
    ) -> Parsed {
        self.tokens.start = start;
        self.tokens.guard.ascend();
        // A field that was not given may be set from before a merge.
        if required < descriptor.required_count() { self.tokens.guard.require_fields(target, start) } else { Ok(()) }
    }

    /// Reads any key, and gives the index of its field. If it names none, its value is read too.
    #[inline(never)]
    fn look_up(
        &mut self,
        descriptor: MessageDescriptor<'_>,
        in_any: bool,
        given: &mut Given<'o>,
    ) -> Parsed<Option<usize>> {
        // Among a few fields, trying them all is quicker than finding the key's end.
        if descriptor.fields().len() <= GUESSES
            && let Some(index) = self.tokens.guess(descriptor.json_keys(), 0)
        {
            return Ok(Some(index));
        }
        let key = self.tokens.key()?;
        match descriptor.field_by_json_key(&key) {
            None => self.other_key(&key, descriptor, in_any, given).map(|()| None),
            Some(field) => Ok(Some(field.index())),
        }
    }

    /// Tells whether the next value sets `field`, and steps over it if not.
    fn has_value(&mut self, field: FieldDescriptor<'_>) -> Parsed<bool> {
        let is_singular = !field.is_list() && !field.is_map();
        if self.tokens.peek() != Peek::Null {
            return Ok(!(is_singular && FieldSource::of(self, field).skip_unknown_enum()?));
        }
        let holds_null = match field.kind() {
            Kind::Scalar(_) => false,
            Kind::Enum(enumeration) => enumeration.is_null_value(),
            Kind::Message(message) => message.well_known() == Some(WellKnown::Value),
        };
        if is_singular && holds_null { Ok(true) } else { self.tokens.skip_scalar().map(|()| false) }
    }

    /// Reads the next value into `field` of `target`.
    #[inline(always)]
    pub(super) fn field<'t>(&mut self, target: &mut dyn ReflectMut<'t>, field: FieldDescriptor<'_>) -> Parsed
    where
        'de: 't,
    {
        self.tokens.peek();
        FieldSource::of(self, field).merge_into(target, field.is_map())
    }

    /// Reads the value of a `key` that names no field of the message `descriptor`.
    #[inline(never)]
    fn other_key(
        &mut self,
        key: &str,
        descriptor: MessageDescriptor<'_>,
        in_any: bool,
        given: &mut Given<'o>,
    ) -> Parsed {
        if in_any && key == "@type" {
            let is_new = given.seen.insert(descriptor.fields().len() + descriptor.oneofs().len());
            return if is_new { self.tokens.skip(false) } else { Err(self.given_twice().in_field(key)) };
        }
        let registry = self.options.registry;
        let bracketed = key.strip_prefix('[').and_then(|key| key.strip_suffix(']'));
        if let Some(extension) = bracketed.and_then(|name| registry.extension_by_name(descriptor, name)) {
            let (field, (holder, is_new)) = (extension.field(), given.extensions.holder(extension));
            let has_value = if is_new { self.has_value(field) } else { Err(self.given_twice()) };
            let read = has_value.and_then(|has_value| if has_value { self.field(holder, field) } else { Ok(()) });
            return read.map_err(|error| self.tokens.guard.in_field(error, field));
        }
        if self.ignoring
            || descriptor.reserved_names().any(|name| name == key || camel_case(name, false).eq(key.chars()))
        {
            return self.tokens.skip(false);
        }
        let is_snake_case = key.contains('_');
        let names =
            descriptor.fields().map(|field| if is_snake_case { field.name() } else { field.json_name() }.into());
        let extensions = registry.extensions_for(descriptor).map(|extension| alloc::format!("{extension:?}"));
        Err(self.unknown_key(key, names.chain(extensions)))
    }

    #[cold]
    pub(super) fn unknown_key(&mut self, key: &str, known: impl IntoIterator<Item = String>) -> ReflectError {
        let (what, start) = (if key.starts_with('[') { "extension" } else { "field" }, self.tokens.start);
        self.tokens.guard.unknown(ErrorKind::UnknownField, start, what, key, known)
    }

    #[cold]
    pub(super) fn given_twice(&mut self) -> ReflectError {
        self.tokens.fail(ErrorKind::Duplicate, "the field is given twice")
    }

    /// Whether the value that was read last is a string in the hyphenated form of a UUID.
    fn has_read_uuid(&mut self) -> bool {
        let is_hex = |group: &str| group.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_uuid = |text: &str| text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.split('-').all(is_hex);
        self.tokens.offset = self.tokens.start;
        self.tokens.peek() == Peek::String && self.tokens.string("a string").is_ok_and(|text| is_uuid(&text))
    }
}

impl<'s, 'de, 'o, T: Tokens<'de>> FieldSource<'s, 'de, 'o, T> {
    #[inline(always)]
    fn of(parser: &'s mut Parser<'de, 'o, T>, field: FieldDescriptor<'s>) -> Self {
        Self::new(parser, field.containing_message(), field.index())
    }

    /// Reads the rest of the object at `start`, which has given what `seen` and `required` say.
    #[inline(never)]
    fn members<'t>(
        &mut self,
        target: &mut dyn ReflectMut<'t>,
        start: usize,
        in_any: bool,
        seen: u64,
        required: usize,
    ) -> Parsed
    where
        'de: 't,
    {
        let mut given = Given { seen: Seen::from_bits(seen), required, extensions: ExtensionValues::new() };
        let mut more = self.parser.tokens.has_key(self.parser.tokens.offset == start)?;
        while more {
            self.member(target, in_any, &mut given)?;
            more = self.parser.tokens.has_key(false)?;
        }
        self.parser.close(target, self.message, start, given.required)?;
        given.extensions.store(target, self.parser.arena)
    }

    /// Reads the key that the cursor is at and its value, and becomes the source of that key's field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member<'t>(&mut self, target: &mut dyn ReflectMut<'t>, in_any: bool, given: &mut Given<'o>) -> Parsed
    where
        'de: 't,
    {
        let (keys, key_start) = (self.message.json_keys(), self.parser.tokens.offset);
        let found = match self.parser.tokens.guess(keys, self.index.wrapping_add(1)) {
            None => self.parser.look_up(self.message, in_any, given)?,
            guessed => guessed,
        };
        let Some((index, key)) = found.and_then(|index| Some((index, keys.get(index)?))) else { return Ok(()) };
        self.index = index;
        if !given.seen.insert(index) {
            return Err(self.parser.given_twice().in_field(self.field().name()));
        }
        if (self.parser.tokens.peek() == Peek::Null || (self.parser.ignoring && key.is_enum)) && !self.has_value()? {
            return Ok(());
        }
        if let Some(oneof) = key.oneof
            && !given.seen.insert(keys.len() + oneof as usize)
        {
            self.parser.tokens.start = key_start;
            return Err(self.second_member(&*target));
        }
        given.required += usize::from(key.is_required);
        self.merge_into(target, key.is_map).map_err(|error| self.in_field(error))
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
        let mut entries = MapSource::new(FieldSource::new(self.parser, self.message, self.index));
        target.apply_edit(self.index, Edit::Merge, &mut entries).map_err(|error| entries.locate(error))
    }

    fn field(&self) -> FieldDescriptor<'s> {
        self.message.field(self.index).expect("a key has named the field")
    }

    #[cold]
    fn in_field(&mut self, mut error: ReflectError) -> ReflectError {
        let field = self.field();
        // A UUID with hyphens is valid base64, of 27 bytes. So it is the field's Rust type that refuses it.
        if field.kind() == Kind::Scalar(Scalar::Bytes)
            && !self.parser.tokens.guard.has_failed()
            && self.parser.has_read_uuid()
        {
            let hint =
                "bytes are base64 in JSON; for a UUID with hyphens, declare the field `with = tagwire::UuidString`";
            let hinted = ReflectError::new(error.kind(), format_args!("{}: {hint}", error.reason()));
            error = if error.path().is_empty() { hinted } else { hinted.in_field(error.path()) };
        }
        self.parser.tokens.guard.in_field(error, field)
    }

    #[cold]
    fn second_member(&mut self, target: &dyn Reflect) -> ReflectError {
        let oneof = self.field().oneof().expect("the field is a member");
        let set = oneof.fields().find(|member| target.field_value(member.index()).is_some());
        let rival = set.map_or("another field", |member| member.name());
        let reason = alloc::format!("the oneof `{}` is already set by `{rival}`", oneof.name());
        self.parser.tokens.fail(ErrorKind::Duplicate, reason).in_field(self.field().name())
    }
}
