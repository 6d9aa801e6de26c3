//! The limits on a set, which are checked before anything is built from it.
//!
//! A short set can describe a large pool, since each declaration has a copy of the names of all that encloses it. One
//! walk adds up an upper bound on that memory, so the passes that allocate need no accounting of their own.

use alloc::vec::Vec;

use super::Result;
use crate::Message;
use crate::descriptor::def::{EnumDef, EnumValueDef, FieldDef, FileDef, MessageDef, MethodDef, OneofDef, ServiceDef};
use crate::well_known::descriptor::{DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, FileDescriptorSet};

// None of these is below protoc's own limit.
const MAX_NAME_BYTES: usize = 1 << 16;
const MAX_NAME_PARTS: usize = 160;
pub(crate) const MAX_NESTING: usize = 64;

/// What any name costs besides its text: its entry in the table of symbols, in nodes that may be half empty.
const SYMBOL: usize = 96;

/// What a type costs while it waits to be linked, and in its parent's list of children.
const PENDING: usize = 320;

/// The length of a full name, its number of parts, and how many of those are messages.
#[derive(Clone, Copy, Default)]
struct Name {
    len: usize,
    parts: usize,
    nesting: usize,
}

/// An upper bound on the bytes that the declarations seen so far will take.
struct Estimate(usize);

pub(super) fn check(set: &FileDescriptorSet, max_memory: Option<usize>) -> Result {
    // Measuring the set's encoding is recursive, so the walk that checks its nesting comes first.
    let mut estimate = Estimate(0);
    estimate.files(set)?;
    let encoded = set.encoded_len();
    // Comments, JSON names and defaults are copied once or twice each.
    estimate.add(encoded.saturating_mul(2));
    let limit = max_memory.unwrap_or_else(|| encoded.saturating_mul(32).saturating_add(128 << 20));
    if estimate.0 > limit {
        refuse!(TooLarge: "", "loading the set may take {} bytes of memory, and the limit is {limit}", estimate.0);
    }
    Ok(())
}

impl Estimate {
    fn add(&mut self, bytes: usize) {
        self.0 = self.0.saturating_add(bytes);
    }

    /// Counts a name inside `scope`, whose full text is kept `copies` times, and `size` bytes besides.
    fn name(&mut self, scope: Name, name: &str, copies: usize, size: usize) -> Result<Name> {
        let full = Name { len: scope.len + 1 + name.len(), parts: scope.parts + 1, ..scope };
        if full.len > MAX_NAME_BYTES || full.parts > MAX_NAME_PARTS {
            refuse!(TooLarge: name, "a full name may have at most {MAX_NAME_BYTES} bytes and {MAX_NAME_PARTS} parts");
        }
        self.add(SYMBOL + copies * full.len + size);
        Ok(full)
    }

    /// Counts a type or an extension. A growing list of them, and the one that it replaces, have room for three times
    /// as many.
    fn declaration<Def>(&mut self, scope: Name, name: &str) -> Result<Name> {
        self.name(scope, name, 3, 3 * size_of::<Def>() + PENDING + 8 * scope.nesting)
    }

    /// Counts the names that resolving `name` tries. They do not last, but each takes as long as a copy that does.
    fn reference(&mut self, scope: Name, name: &str) {
        if !name.is_empty() && !name.starts_with('.') {
            self.add(scope.parts * scope.len / 2);
        }
    }

    fn files(&mut self, set: &FileDescriptorSet) -> Result {
        for file in &set.file {
            let mut count = || {
                let comments = file.source_code_info.iter().flat_map(|info| &info.location);
                let comments = comments.filter(|at| at.leading_comments.is_some() || at.trailing_comments.is_some());
                self.add(3 * (size_of::<FileDef>() + size_of_val(file)) + PENDING);
                self.add(SYMBOL * (comments.count() + file.dependency.len()));
                let mut parts = file.package().split('.').filter(|_| !file.package().is_empty());
                let package = parts.try_fold(Name::default(), |scope, part| self.name(scope, part, 1, 0))?;
                for service in &file.service {
                    let name = self.declaration::<ServiceDef>(package, service.name())?;
                    for method in &service.method {
                        self.name(name, method.name(), 1, 3 * size_of::<MethodDef>())?;
                        self.reference(name, method.input_type());
                        self.reference(name, method.output_type());
                    }
                }
                self.scope(package, &file.enum_type, &file.extension)?;
                self.messages(package, &file.message_type)
            };
            count().map_err(|error| error.in_file(file.name()))?;
        }
        Ok(())
    }

    fn messages(&mut self, package: Name, messages: &[DescriptorProto]) -> Result {
        let mut open: Vec<_> = [(package, messages.iter())].into();
        while let Some((scope, siblings)) = open.last_mut() {
            let (scope, Some(message)) = (*scope, siblings.next()) else {
                open.pop();
                continue;
            };
            if scope.nesting == MAX_NESTING {
                refuse!(TooLarge: message.name(), "messages nest too deeply: a name may have {MAX_NESTING} parts after its package");
            }
            let name = Name { nesting: scope.nesting + 1, ..self.declaration::<MessageDef>(scope, message.name())? };
            for field in &message.field {
                // Sorting the fields takes as much again.
                self.name(name, field.name(), 1, 2 * size_of::<FieldDef>())?;
                self.reference(name, field.type_name());
            }
            for oneof in &message.oneof_decl {
                self.name(name, oneof.name(), 1, 4 * size_of::<OneofDef>())?;
            }
            self.add(32 * (message.reserved_name.len() + message.reserved_range.len() + message.extension_range.len()));
            self.scope(name, &message.enum_type, &message.extension)?;
            open.push((name, message.nested_type.iter()));
        }
        Ok(())
    }

    fn scope(&mut self, scope: Name, enums: &[EnumDescriptorProto], extensions: &[FieldDescriptorProto]) -> Result {
        for enumeration in enums {
            self.declaration::<EnumDef>(scope, enumeration.name())?;
            self.add(32 * (enumeration.reserved_name.len() + enumeration.reserved_range.len()));
            for value in &enumeration.value {
                self.name(scope, value.name(), 1, 2 * size_of::<EnumValueDef>())?;
            }
        }
        for extension in extensions {
            self.declaration::<MessageDef>(scope, extension.name())?;
            self.add(size_of::<FieldDef>() + SYMBOL);
            self.reference(scope, extension.type_name());
            self.reference(scope, extension.extendee());
        }
        Ok(())
    }
}
