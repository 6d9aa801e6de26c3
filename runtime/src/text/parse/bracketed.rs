//! The fields that have a name in brackets: extensions, and the message inside an `Any`.
//!
//! Both are read into dynamic messages and stored encoded. Those live only as long as the registry, which the message
//! that is being parsed may outlive, so a parser of their own fills them.

use alloc::vec::Vec;
use core::mem;

use super::Parser;
use super::scanner::Scanner;
use super::values::Run;
use crate::format::{ErrorKind, ExtensionValues, Guard, Seen, any};
use crate::reflect::{DynamicMessage, FieldDescriptor, ReflectError, ReflectMut, WellKnown};

impl<'de, 'o> Parser<'de, 'o> {
    /// Reads a field whose name is in brackets.
    #[inline(never)]
    pub(super) fn bracketed(
        &mut self,
        target: &mut dyn ReflectMut<'de>,
        seen: &mut Seen,
        extensions: &mut ExtensionValues<'o>,
        parent: Option<&FieldDescriptor<'_>>,
    ) -> Result<(), ReflectError> {
        let (start, name) = (self.scan.at, self.scan.bracketed_name()?);
        let (descriptor, registry) = (target.detached_descriptor(), self.options.registry);
        if descriptor.well_known() == Some(WellKnown::Any) {
            return self.any(target, seen, start, &name, parent);
        }
        let Some(extension) = registry.extension_by_name(descriptor, &name) else {
            let known = registry.extensions_for(descriptor).map(|extension| extension.text_name());
            self.refuse_unknown(start, "extension", &name, known)?;
            return self.scan.skip_field(&mut self.buffer);
        };
        let (holder, is_new) = extensions.holder(extension);
        let read = self.with_inner(|inner| inner.field(holder, Run::new(extension.field(), false), start, !is_new));
        read.map_err(|error| self.scan.guard.in_field(error, extension.field()))
    }

    fn any(
        &mut self,
        target: &mut dyn ReflectMut<'de>,
        seen: &mut Seen,
        start: usize,
        url: &str,
        parent: Option<&FieldDescriptor<'_>>,
    ) -> Result<(), ReflectError> {
        let Some(descriptor) = any::type_of(url, self.options.registry, parent.copied()) else {
            return Err(self.scan.guard.unknown_type(start, url));
        };
        if !((seen.insert(0) & seen.insert(1)) || self.merging) {
            return Err(self.scan.guard.fail(ErrorKind::Duplicate, start, "the Any already has a type or a value"));
        }
        self.scan.eat(b':');
        let (mut message, memory) = (DynamicMessage::new(descriptor), self.scan.guard.memory.left());
        self.with_inner(|inner| {
            let close = inner.scan.open()?;
            inner.fields(&mut message, Some(close), parent)?;
            if inner.merging { inner.require_initialized(&message) } else { Ok(()) }
        })?;
        self.scan.eat_separator();
        any::store(target, url, message, self.arena, &mut self.scan.guard, memory, start..self.scan.at)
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
