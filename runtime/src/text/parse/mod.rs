//! The parser: one pass over the input, straight into the message, with no tokens or tree in between.
//!
//! This file reads the fields of a message. For each it calls `apply_edit`, and the field pulls its values back through
//! [`Source`](crate::reflect::Source), which `values` implements.

mod bracketed;
mod number;
mod scanner;
mod skip;
mod string;
mod values;

use alloc::format;
use alloc::vec::Vec;

use self::bracketed::Holders;
use self::scanner::Scanner;
use self::values::Run;
use super::ParseOptions;
use super::lexical::text_name;
use crate::Arena;
use crate::format::{Error, ErrorKind, without_bom};
use crate::reflect::{Edit, FieldDescriptor, MessageDescriptor, ReflectError, ReflectExt, ReflectMut, Shape, Value};

/// How many of the fields after the last one are compared with the input itself, and how many more with the name once it
/// has been measured, before that is looked up.
const GUESSES: usize = 6;
const LONG_SHOTS: usize = 256;

pub(super) struct Parser<'de, 'o> {
    scan: Scanner<'de>,
    options: &'o ParseOptions<'o>,
    arena: Option<&'de Arena>,
    /// Whether a field may be set already, and so may be given twice.
    merging: bool,
    /// The field that is being filled. Before the first, the message that is asked for is the outermost.
    run: Option<Run<'de>>,
    buffer: Vec<u8>,
}

impl<'de, 'o> Parser<'de, 'o> {
    #[inline]
    pub(super) fn new(input: &'de str, arena: Option<&'de Arena>, options: &'o ParseOptions<'o>) -> Self {
        let scan = Scanner::new(without_bom(input), 0, options.limits);
        Self { scan, options, arena, merging: false, run: None, buffer: Vec::new() }
    }

    /// Reads the input into `target`, over what it holds.
    pub(super) fn merge(&mut self, target: &mut dyn ReflectMut<'de>) -> Result<(), ReflectError> {
        self.merging = true;
        self.root(target)?;
        self.require_initialized(target)
    }

    /// Reads the input into `target`, which is empty.
    pub(super) fn root(&mut self, target: &mut dyn ReflectMut<'de>) -> Result<(), ReflectError> {
        self.scan.guard.admit()?;
        self.scan.guard.descend(0)?;
        self.fields(target, None)
    }

    /// Completes an error that has come out of the message `root`.
    #[cold]
    pub(super) fn finish(&mut self, error: ReflectError, root: MessageDescriptor<'_>) -> Error {
        self.scan.guard.finish(error, root, Some((self.scan.input.as_bytes(), self.scan.mark)))
    }

    /// Reads fields up to `close`, or to the end of the input.
    fn fields(&mut self, target: &mut dyn ReflectMut<'de>, close: Option<u8>) -> Result<(), ReflectError> {
        let descriptor = target.detached_descriptor();
        let (mut seen, mut holders, mut next) = (Seen::default(), Holders::default(), 0);
        while self.scan.peek() != close {
            let start = self.scan.at;
            let field = match self.guess(descriptor, next) {
                Some(field) => field,
                None if self.scan.peek() == Some(b'[') => {
                    self.bracketed(target, &mut seen, &mut holders)?;
                    continue;
                }
                None => match self.look_up(descriptor, next + GUESSES, close)? {
                    Some(field) => field,
                    None => continue,
                },
            };
            next = field.index() + 1;
            let again = seen.insert(field.index());
            if let Some(oneof) = field.oneof()
                && seen.insert(descriptor.fields().len() + oneof.index())
                && !(again || self.merging)
            {
                return Err(self.second_member(field, &seen, start));
            }
            self.field(target, Run::new(field, true), start, again).map_err(|error| error.in_field(field.name()))?;
        }
        // What a Rust type says of the message as a whole is about this place.
        self.scan.mark = self.scan.at;
        if descriptor.required_count() > 0 {
            self.require_fields(descriptor, &seen)?;
        }
        holders.store(target, self.arena)?;
        if let Some(close) = close {
            self.scan.eat_close(close);
        }
        Ok(())
    }

    /// Takes a name that belongs to one of the fields from index `next` on, as it does in what a printer wrote.
    #[inline(always)]
    fn guess(&mut self, descriptor: MessageDescriptor<'de>, next: usize) -> Option<FieldDescriptor<'de>> {
        let field = descriptor.fields_from(next).take(GUESSES).find(|field| self.scan.is_at(field.name()))?;
        self.scan.advance(field.name().len());
        Some(field)
    }

    /// Takes any name, likeliest that of a field from index `next` on. If it may be skipped, takes its field too.
    #[inline(never)]
    fn look_up(
        &mut self,
        descriptor: MessageDescriptor<'de>,
        next: usize,
        close: Option<u8>,
    ) -> Result<Option<FieldDescriptor<'de>>, ReflectError> {
        let (start, name) = (self.scan.at, self.scan.field_name(close)?);
        self.scan.advance(name.len());
        let later = descriptor.fields_from(next).take(LONG_SHOTS).find(|field| field.name() == name);
        let group = || descriptor.field_by_name(&name.to_ascii_lowercase()).filter(|field| text_name(*field) == name);
        if let Some(field) = later.or_else(|| descriptor.field_by_name(name)).or_else(group) {
            return Ok(Some(field));
        }
        let number = name.parse::<u32>().ok();
        let is_reserved = |number| descriptor.reserved_ranges().iter().any(|range| range.contains(&number));
        let numbered = number.and_then(|number| descriptor.field_by_number(number));
        if let Some(field) = numbered {
            let reason = format!("field {name} must be given by its name, `{}`", text_name(field));
            return Err(self.scan.guard.fail(ErrorKind::UnknownField, start, reason));
        }
        if !(descriptor.is_reserved_name(name) || number.is_some_and(is_reserved)) {
            self.refuse_unknown(start, "field", name, descriptor.fields().map(text_name))?;
        }
        self.scan.skip_field(&mut self.buffer).map(|()| None)
    }

    /// Fails unless unknown fields are to be ignored.
    fn refuse_unknown(
        &mut self,
        start: usize,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), ReflectError> {
        if self.options.ignore_unknown_fields {
            return Ok(());
        }
        Err(self.scan.guard.unknown(ErrorKind::UnknownField, start, what, name, known))
    }

    /// Reads what follows the name of the field of `run`, which is at `start`.
    /// `again` says that the message has had the field before.
    #[inline(always)]
    fn field(
        &mut self,
        target: &mut dyn ReflectMut<'de>,
        run: Run<'de>,
        start: usize,
        again: bool,
    ) -> Result<(), ReflectError> {
        let field = run.field;
        self.colon(|| field.is_map() || field.kind().as_message().is_some())?;
        self.run = Some(run);
        if matches!(field.shape(), Shape::Repeated { .. } | Shape::Map { .. }) {
            let before = if again || self.merging { list_len(target.field_value(field.index())) } else { 0 };
            return target.apply_edit(field.index(), Edit::Merge, self).map_err(|error| self.locate(error, before));
        }
        if again {
            self.refuse_duplicate(start)?;
        }
        target.apply_edit(field.index(), Edit::Merge, self)?;
        self.scan.eat_separator();
        Ok(())
    }

    /// Takes the colon after a name, which only a message can do without.
    #[inline(always)]
    fn colon(&mut self, is_message: impl FnOnce() -> bool) -> Result<(), ReflectError> {
        if self.scan.eat_colon() || is_message() { Ok(()) } else { Err(self.scan.expected("`:`")) }
    }

    #[cold]
    fn refuse_duplicate(&mut self, start: usize) -> Result<(), ReflectError> {
        if self.merging {
            return Ok(());
        }
        Err(self.scan.guard.fail(ErrorKind::Duplicate, start, "the field is not repeated, but is given twice"))
    }

    #[cold]
    fn second_member(&mut self, field: FieldDescriptor<'_>, seen: &Seen, start: usize) -> ReflectError {
        let mut members = field.oneof().into_iter().flat_map(|oneof| oneof.fields());
        let first = members.find(|member| *member != field && seen.contains(member.index())).unwrap_or(field);
        let oneof = field.oneof().map_or("", |oneof| oneof.name());
        let reason = format!("the oneof `{oneof}` already has `{}`", first.name());
        self.scan.guard.fail(ErrorKind::Duplicate, start, reason).in_field(field.name())
    }

    /// Checks that a message that ends here has been given its `required` fields. Merging checks at its end instead.
    fn require_fields(&mut self, descriptor: MessageDescriptor<'_>, seen: &Seen) -> Result<(), ReflectError> {
        match descriptor.fields().find(|field| field.is_required() && !seen.contains(field.index())) {
            Some(field) if !self.merging => Err(self.missing().in_field(field.name())),
            _ => Ok(()),
        }
    }

    fn require_initialized(&mut self, message: &dyn ReflectMut<'_>) -> Result<(), ReflectError> {
        let Some(missing) = message.missing_field() else { return Ok(()) };
        let root = message.descriptor_for_type().name_in_package().len() + 1;
        Err(self.missing().in_field(missing.path().get(root..).unwrap_or_default()))
    }

    #[cold]
    fn missing(&mut self) -> ReflectError {
        self.scan.guard.fail(ErrorKind::MissingField, self.scan.at, "missing required field")
    }
}

fn list_len(value: Option<Value<'_>>) -> usize {
    value.and_then(|value| value.as_list()).map_or(0, |list| list.len())
}

/// The fields that one message has been given, by index, and after them its oneofs.
#[derive(Default)]
struct Seen {
    first: u64,
    rest: Vec<u64>,
}

impl Seen {
    /// Adds `index`, and tells whether it was there.
    #[inline(always)]
    fn insert(&mut self, index: usize) -> bool {
        let (word, bit) = (if index < 64 { &mut self.first } else { self.far(index / 64 - 1) }, 1 << (index % 64));
        core::mem::replace(word, *word | bit) & bit != 0
    }

    #[inline(never)]
    fn far(&mut self, word: usize) -> &mut u64 {
        self.rest.resize(self.rest.len().max(word + 1), 0);
        &mut self.rest[word]
    }

    fn contains(&self, index: usize) -> bool {
        let word = if index < 64 { Some(&self.first) } else { self.rest.get(index / 64 - 1) };
        word.is_some_and(|word| word & (1 << (index % 64)) != 0)
    }
}
