//! The parser: one pass over the input, straight into the message, with no tokens or tree in between.
//!
//! This file reads the fields of a message. For each it calls `apply_edit`, and the field reads its values back through
//! [`Source`](crate::reflect::Source), which `values` implements.

mod bracketed;
mod number;
mod scanner;
mod skip;
mod string;
mod values;

use alloc::format;
use alloc::vec::Vec;

use self::scanner::Scanner;
use self::values::Run;
use super::ParseOptions;
use super::lexical::text_name;
use crate::Arena;
use crate::format::{Error, ErrorKind, ExtensionValues, Seen, Target, without_bom};
use crate::reflect::{
    Edit, FieldDescriptor, MessageDescriptor, ReflectError, ReflectExt, ReflectMut, Shape, Source, Value,
};

/// How many of the fields after the last one are compared with the input, before the end of the name is searched for.
const GUESSES: usize = 6;
/// How many more are then compared with the name, before it is looked up in the index.
const SCANNED: usize = 256;

struct Parser<'de, 'o> {
    scan: Scanner<'de>,
    options: &'o ParseOptions<'o>,
    arena: Option<&'de Arena>,
    /// Whether a field may be set already, and so may be given twice.
    merging: bool,
    /// The field that is being filled. Before the first, the message that is asked for is the outermost.
    run: Option<Run<'de>>,
    buffer: Vec<u8>,
}

/// Lets `read` read the message `target`, which must be all of `input`.
#[inline]
pub(super) fn parse<'de>(
    input: &'de str,
    options: &ParseOptions<'_>,
    target: Target<'de, '_>,
    read: impl FnOnce(&mut dyn Source<'de>) -> Result<(), ReflectError>,
) -> Result<(), Error> {
    let (Target { descriptor, arena, merging }, input) = (target, without_bom(input));
    let scan = Scanner::new(input, 0, options.limits);
    let mut parser = Parser { scan, options, arena, merging, run: None, buffer: Vec::new() };
    read(&mut parser)
        .map_err(|error| parser.scan.guard.finish(error, descriptor, Some((input.as_bytes(), parser.scan.mark))))
}

impl<'de> Parser<'de, '_> {
    /// Reads the whole input into `target`.
    fn root(&mut self, target: &mut dyn ReflectMut<'de>) -> Result<(), ReflectError> {
        self.scan.guard.admit()?;
        self.scan.guard.descend(0)?;
        self.fields(target, None, None)?;
        if self.merging { self.require_initialized(target) } else { Ok(()) }
    }

    /// Reads fields up to `close`, or to the end of the input. `parent` is the field that holds the message, if any.
    fn fields(
        &mut self,
        target: &mut dyn ReflectMut<'de>,
        close: Option<u8>,
        parent: Option<&FieldDescriptor<'_>>,
    ) -> Result<(), ReflectError> {
        let descriptor = target.detached_descriptor();
        let (mut seen, mut extensions, mut next) = (Seen::new(), ExtensionValues::new(), 0);
        while self.scan.peek() != close {
            let start = self.scan.at;
            let field = match self.guess(descriptor, next) {
                Some(field) => field,
                None if self.scan.peek() == Some(b'[') => {
                    self.bracketed(target, &mut seen, &mut extensions, parent)?;
                    continue;
                }
                None => match self.look_up(descriptor, next + GUESSES, close)? {
                    Some(field) => field,
                    None => continue,
                },
            };
            next = field.index() + 1;
            let again = !seen.insert(field.index());
            if let Some(oneof) = field.oneof()
                && !seen.insert(descriptor.fields().len() + oneof.index())
                && !(again || self.merging)
            {
                return Err(self.second_member(field, &seen, start));
            }
            let read = self.field(target, Run::new(field, true), start, again);
            read.map_err(|error| self.scan.guard.in_field(error, field))?;
        }
        // If the Rust type refuses the message as a whole, the error points at its end.
        self.scan.mark = self.scan.at;
        if descriptor.required_count() > 0 {
            self.require_fields(descriptor, &seen)?;
        }
        extensions.store(target, self.arena)?;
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

    /// Reads any name, trying the fields from index `next` on first. If it is to be skipped, reads its value too.
    #[inline(never)]
    fn look_up(
        &mut self,
        descriptor: MessageDescriptor<'de>,
        next: usize,
        close: Option<u8>,
    ) -> Result<Option<FieldDescriptor<'de>>, ReflectError> {
        let (start, name) = (self.scan.at, self.scan.field_name(close)?);
        self.scan.advance(name.len());
        let later = descriptor.fields_from(next).take(SCANNED).find(|field| field.name() == name);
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
            if again && !self.merging && field.is_array() {
                return Err(self.scan.guard.fail(
                    ErrorKind::InvalidValue,
                    start,
                    "the array already has all its elements",
                ));
            }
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
            Some(field) if !self.merging => Err(self.scan.guard.missing(self.scan.at).in_field(field.name())),
            _ => Ok(()),
        }
    }

    fn require_initialized(&mut self, message: &dyn ReflectMut<'_>) -> Result<(), ReflectError> {
        let Some(missing) = message.missing_field() else { return Ok(()) };
        let root = message.descriptor_for_type().name_in_package().len() + 1;
        let error = self.scan.guard.missing(self.scan.at).in_field(missing.path().get(root..).unwrap_or_default());
        Err(self.scan.guard.in_message(error, message.descriptor_for_type()))
    }
}

fn list_len(value: Option<Value<'_>>) -> usize {
    value.and_then(|value| value.as_list()).map_or(0, |list| list.len())
}
