//! The fields that have a name in brackets: extensions, and the message inside an `Any`.
//!
//! Both are read into dynamic messages and stored encoded. Those live only as long as the registry, which the message
//! that is being parsed may outlive, so a parser of their own fills them.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::mem;

use super::scanner::Scanner;
use super::values::Run;
use super::{Parser, Seen};
use crate::Arena;
use crate::format::{ErrorKind, Guard};
use crate::reflect::assign::ValueSource;
use crate::reflect::{DynamicMessage, Edit, ReflectError, ReflectMut, Value, WellKnown, append_extension};

/// The extensions of one message, by number. They are stored once, at its end, however many pieces they come in.
#[derive(Default)]
pub(super) struct Holders<'o>(Option<BTreeMap<u32, DynamicMessage<'o>>>);

impl Holders<'_> {
    #[inline(always)]
    pub(super) fn store<'de>(
        self,
        target: &mut dyn ReflectMut<'de>,
        arena: Option<&'de Arena>,
    ) -> Result<(), ReflectError> {
        let Some(holders) = self.0 else { return Ok(()) };
        holders.values().try_for_each(|holder| append_extension(target, holder, arena))
    }
}

impl<'de, 'o> Parser<'de, 'o> {
    /// Reads a field whose name is in brackets.
    #[inline(never)]
    pub(super) fn bracketed(
        &mut self,
        target: &mut dyn ReflectMut<'de>,
        seen: &mut Seen,
        holders: &mut Holders<'o>,
    ) -> Result<(), ReflectError> {
        let (start, name) = (self.scan.at, self.scan.bracketed_name()?);
        let (descriptor, registry) = (target.detached_descriptor(), self.options.registry);
        if descriptor.well_known() == Some(WellKnown::Any) {
            return self.any(target, seen, start, &name);
        }
        let Some(extension) = registry.extension_by_name(descriptor, &name) else {
            let known = registry.extensions_for(descriptor).map(|extension| extension.text_name());
            self.refuse_unknown(start, "extension", &name, known)?;
            return self.scan.skip_field(&mut self.buffer);
        };
        let holders = holders.0.get_or_insert_default();
        let again = holders.contains_key(&extension.number());
        let holder = holders.entry(extension.number()).or_insert_with(|| DynamicMessage::new(extension.holder()));
        let read = self.with_inner(|inner| inner.field(holder, Run::new(extension.field(), false), start, again));
        read.map_err(|error| error.in_field(&format!("{extension:?}")))
    }

    fn any(
        &mut self,
        target: &mut dyn ReflectMut<'de>,
        seen: &mut Seen,
        start: usize,
        url: &str,
    ) -> Result<(), ReflectError> {
        let Some(descriptor) = self.options.registry.message_for_url(url) else {
            return Err(self.scan.guard.unknown_type(start, url));
        };
        if (seen.insert(0) | seen.insert(1)) && !self.merging {
            return Err(self.scan.guard.fail(ErrorKind::Duplicate, start, "the Any already has a type or a value"));
        }
        self.scan.eat(b':');
        let mut message = DynamicMessage::new(descriptor);
        self.with_inner(|inner| {
            let close = inner.scan.open()?;
            inner.fields(&mut message, Some(close))?;
            if inner.merging { inner.require_initialized(&message) } else { Ok(()) }
        })?;
        self.scan.eat_separator();
        let bytes = message.try_encode_to_vec()?;
        // Each `Any` around this one copies the bytes again.
        self.scan.guard.charge(bytes.len(), start)?;
        target.apply_edit(0, Edit::Merge, &mut ValueSource::new(&Value::from(url), self.arena))?;
        target.apply_edit(1, Edit::Merge, &mut ValueSource::new(&Value::from(&bytes), self.arena))
    }

    /// Lets `read` go on from here with a parser for messages that live no longer than the registry.
    fn with_inner<'i>(
        &mut self,
        read: impl FnOnce(&mut Parser<'i, 'o>) -> Result<(), ReflectError>,
    ) -> Result<(), ReflectError>
    where
        'de: 'i,
    {
        let Scanner { input, at, mark, .. } = self.scan;
        let guard = mem::replace(&mut self.scan.guard, Guard::new(self.options.limits, 0));
        let scan = Scanner { input, at, mark, guard };
        let (options, merging) = (self.options, self.merging);
        let mut inner = Parser { scan, options, merging, arena: None, run: None, buffer: Vec::new() };
        let result = read(&mut inner);
        self.scan = Scanner { input, at: inner.scan.at, mark: inner.scan.mark, guard: inner.scan.guard };
        result
    }
}
